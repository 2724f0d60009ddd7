package emulator

import (
	"cmp"
	"math"
	"math/bits"
)

// The formulas in this file give integers. Sources narrower than 64 bits leave room for the
// exact result, so that clamping can follow.

func integerArithmetic() []formula[int64] {
	return []formula[int64]{
		{"add", "", func(o *operands) int64 { return o.add(o.a, o.b, false) }},
		{"sub", "", func(o *operands) int64 { return o.subtract(o.a, o.b, false) }},
		{"subrev", "", func(o *operands) int64 { return o.subtract(o.b, o.a, false) }},
		{"addc add_ci", "_ _ _ carry", func(o *operands) int64 { return o.add(o.a, o.b, o.carry) }},
		{"subb sub_ci", "_ _ _ carry", func(o *operands) int64 { return o.subtract(o.a, o.b, o.carry) }},
		{"subbrev subrev_ci", "_ _ _ carry", func(o *operands) int64 { return o.subtract(o.b, o.a, o.carry) }},
		{"add3", "", func(o *operands) int64 { return o.a + o.b + o.c }},
		{"mul mul_lo", "", func(o *operands) int64 { return o.a * o.b }},
		{"mul_hi", "", func(o *operands) int64 { return o.a * o.b >> 32 }},
		{"mad mad_legacy", "_ _ _ =", func(o *operands) int64 { return o.add(o.a*o.b, o.c, false) }},
		{"min", "", func(o *operands) int64 { o.carry = o.a < o.b; return min(o.a, o.b) }},
		{"max", "", func(o *operands) int64 { o.carry = o.a > o.b; return max(o.a, o.b) }},
		{"min3", "", func(o *operands) int64 { return min(o.a, o.b, o.c) }},
		{"max3", "", func(o *operands) int64 { return max(o.a, o.b, o.c) }},
		{"med3", "", func(o *operands) int64 { return max(min(o.a, o.b), min(max(o.a, o.b), o.c)) }},
		{"minmax", "", func(o *operands) int64 { return max(min(o.a, o.b), o.c) }},
		{"maxmin", "", func(o *operands) int64 { return min(max(o.a, o.b), o.c) }},
		{"sad", "u32 u32 u32 u32", func(o *operands) int64 {
			return o.c + o.sumOfElements(func(a, b int64) int64 { return max(a-b, b-a) })
		}},
		{"msad", "u32 u32 u32 u32", func(o *operands) int64 {
			return o.c + o.sumOfElements(func(a, reference int64) int64 { return max(a-reference, reference-a) * min(reference, 1) })
		}},
		{"dot2 dot4 dot8 dot2c dot4c dot8c", "_ b32 b32 =", func(o *operands) int64 {
			return o.c + o.sumOfElements(func(a, b int64) int64 { return a * b })
		}},
	}
}

// add and subtract set the carry as for unsigned numbers, whatever the type.
func (o *operands) add(a, b int64, carry bool) int64 {
	up := 64 - o.result.bits
	_, out := bits.Add64(uint64(a)<<up|(1<<up-1), uint64(b)<<up, bit(carry))
	o.carry = out != 0
	return a + b + int64(bit(carry))
}

func (o *operands) subtract(a, b int64, borrow bool) int64 {
	_, out := bits.Sub64(uint64(a)&o.result.mask(), uint64(b)&o.result.mask(), bit(borrow))
	o.carry = out != 0
	return a - b - int64(bit(borrow))
}

// sumOfElements takes the first two sources for vectors of the mnemonic's last type.
func (o *operands) sumOfElements(f func(a, b int64) int64) (sum int64) {
	for at := 0; at < 32; at += o.source.bits {
		sum += f(o.source.extend(uint64(o.a>>at)), o.source.extend(uint64(o.b>>at)))
	}
	return sum
}

func bitOperations() []formula[int64] {
	return []formula[int64]{
		{"mov accvgpr_read accvgpr_write accvgpr_mov sext", "", func(o *operands) int64 { return o.a }},
		{"cndmask", "_ _ _ carry", func(o *operands) int64 { return choose(o.carry, o.b, o.a) }},
		{"not", "", func(o *operands) int64 { return ^o.a }},
		{"and", "", func(o *operands) int64 { return o.a & o.b }},
		{"or", "", func(o *operands) int64 { return o.a | o.b }},
		{"xor", "", func(o *operands) int64 { return o.a ^ o.b }},
		{"xnor", "", func(o *operands) int64 { return ^(o.a ^ o.b) }},
		{"or3", "", func(o *operands) int64 { return o.a | o.b | o.c }},
		{"xor3", "", func(o *operands) int64 { return o.a ^ o.b ^ o.c }},
		{"and_or", "", func(o *operands) int64 { return o.a&o.b | o.c }},
		{"xad", "", func(o *operands) int64 { return (o.a ^ o.b) + o.c }},
		{"bfi", "", func(o *operands) int64 { return o.a&o.b | ^o.a&o.c }},

		{"lshl", "", func(o *operands) int64 { return o.a << o.count(o.b) }},
		{"lshr", "", func(o *operands) int64 { return int64(uint64(o.a) >> o.count(o.b)) }},
		{"ashr", "", func(o *operands) int64 { return o.a >> o.count(o.b) }},
		{"lshlrev", "", func(o *operands) int64 { return o.b << o.count(o.a) }},
		{"lshrrev", "", func(o *operands) int64 { return int64(uint64(o.b) >> o.count(o.a)) }},
		{"ashrrev", "", func(o *operands) int64 { return o.b >> o.count(o.a) }},
		{"lshl_or", "", func(o *operands) int64 { return o.a<<o.count(o.b) | o.c }},
		{"add_lshl", "", func(o *operands) int64 { return (o.a + o.b) << o.count(o.c) }},
		{"lshl_add", "", func(o *operands) int64 {
			if o.result.bits == 64 && o.b&7 > 4 {
				faultf("the shift count is above 4")
			}
			return o.a<<o.count(o.b) + o.c
		}},
		{"alignbit", "", func(o *operands) int64 { return (o.a<<32 | o.b) >> (o.c & 31) }},
		{"alignbyte", "", func(o *operands) int64 { return (o.a<<32 | o.b) >> (o.c & 3 * 8) }},
		{"bfe", "", func(o *operands) int64 { return o.extract(o.b&31, o.c&31) }},
		{"bfm", "", func(o *operands) int64 { return (1<<o.count(o.a) - 1) << o.count(o.b) }},
		{"perm", "", permuteBytes},

		{"bfrev brev", "", func(o *operands) int64 { return int64(bits.Reverse64(uint64(o.a)) >> (64 - o.source.bits)) }},
		{"bcnt bcnt1", "", func(o *operands) int64 { return ones(o.a) + o.b }},
		{"mbcnt_lo", "", func(o *operands) int64 { return ones(o.a&(1<<o.lane-1)) + o.b }},
		{"mbcnt_hi", "", func(o *operands) int64 { return ones(o.a<<32&(1<<o.lane-1)) + o.b }},
		{"ffbl ff1 ctz", "", func(o *operands) int64 { return choose(o.a == 0, -1, ones(o.a&-o.a-1)) }},
		{"ffbh flbit clz cls", "", func(o *operands) int64 {
			a := choose(o.source.kind == 'i' && o.a < 0, ^o.a, o.a)
			return choose(a == 0, -1, int64(o.source.bits-bits.Len64(uint64(a))))
		}},
	}
}

func choose[T int64 | float64](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func ones(v int64) int64 { return int64(bits.OnesCount64(uint64(v))) }

func pair(low, high int64) int64 { return low&0xffff | high<<16 }

// count reduces a shift count to the result's width.
func (o *operands) count(n int64) int64 { return n & int64(o.result.bits-1) }

// extract returns a bit field of the first source.
func (o *operands) extract(offset, width int64) int64 {
	shifted := uint64(o.a) >> offset
	if o.result.kind == 'i' {
		shifted = uint64(o.a >> offset)
	}
	return number{o.result.kind, int(min(width, 64))}.extend(shifted)
}

func permuteBytes(o *operands) (result int64) {
	both := o.a<<32 | o.b
	for at := 0; at < 32; at += 8 {
		var b int64
		switch selector := o.c >> at & 0xff; {
		case selector < 8:
			b = both >> (8 * selector)
		case selector < 12: // the sign of one of the four halves
			b = -(both >> (16*(selector-8) + 15) & 1)
		case selector > 12:
			b = 0xff
		}
		result |= b & 0xff << at
	}
	return result
}

func conversions() []formula[int64] {
	half := func(o *operands) number { return number{o.source.kind, 16} }
	return []formula[int64]{
		{"cvt", "", func(o *operands) int64 { return choose(o.source.kind == 'f', o.result.truncate(o.x), o.a) }},
		{"cvt_flr cvt_floor", "", func(o *operands) int64 { return o.result.truncate(math.Floor(o.x)) }},
		{"cvt_rpi cvt_nearest", "", func(o *operands) int64 { return o.result.truncate(math.Floor(o.x + 0.5)) }},
		{"cvt_pk", "b32", func(o *operands) int64 {
			if o.source.kind == 'f' {
				unknown()
			}
			return pair(half(o).saturate(o.a), half(o).saturate(o.b))
		}},
		{"cvt_pkrtz cvt_pk_rtz", "b32", func(o *operands) int64 {
			return pair(int64(f16.encodeTowardZero(o.x)), int64(f16.encodeTowardZero(o.y)))
		}},
		{"pack", "", func(o *operands) int64 { return pair(o.a, o.b) }},
		{"frexp_exp", "", func(o *operands) int64 { _, exponent := math.Frexp(o.x); return int64(exponent) }},
	}
}

// The ways in which two numbers can compare.
const (
	less = 1 << iota
	equal
	greater
	unordered
)

func comparisons() []formula[int64] {
	holds := func(relations int) func(o *operands) int64 {
		return func(o *operands) int64 { o.carry = o.relation()&relations != 0; return 0 }
	}
	return []formula[int64]{
		{"cmp_f", "b32", holds(0)},
		{"cmp_lt", "b32", holds(less)},
		{"cmp_eq", "b32", holds(equal)},
		{"cmp_le", "b32", holds(less | equal)},
		{"cmp_gt", "b32", holds(greater)},
		{"cmp_lg cmp_ne", "b32", holds(less | greater)},
		{"cmp_ge", "b32", holds(greater | equal)},
		{"cmp_o", "b32", holds(^unordered)},
		{"cmp_u", "b32", holds(unordered)},
		{"cmp_nge", "b32", holds(^(greater | equal))},
		{"cmp_nlg", "b32", holds(^(less | greater))},
		{"cmp_ngt", "b32", holds(^greater)},
		{"cmp_nle", "b32", holds(^(less | equal))},
		{"cmp_neq", "b32", holds(^equal)},
		{"cmp_nlt", "b32", holds(^less)},
		{"cmp_t cmp_tru", "b32", holds(-1)},
		{"cmp_class", "b32 _ u32", func(o *operands) int64 {
			o.carry = o.b>>classOf(o.source, uint64(o.a))&1 != 0
			return 0
		}},
	}
}

func (o *operands) relation() int {
	switch {
	case o.source.kind == 'i':
		return less << (1 + cmp.Compare(o.a, o.b))
	case o.source.kind != 'f':
		return less << (1 + cmp.Compare(uint64(o.a), uint64(o.b)))
	case math.IsNaN(o.x) || math.IsNaN(o.y):
		return unordered
	}
	return less << (1 + cmp.Compare(o.x, o.y))
}

// classOf numbers the classes of floats: signalling and quiet NaN, then from -Inf up to +Inf.
func classOf(n number, raw uint64) int {
	x, magnitude := n.float(raw), 2
	switch {
	case math.IsNaN(x):
		return field(raw, n.fractionBits()-1, 1)
	case x == 0:
		magnitude = 0
	case n.isDenormal(x):
		magnitude = 1
	case math.IsInf(x, 0):
		magnitude = 3
	}
	if math.Signbit(x) {
		return 5 - magnitude
	}
	return 6 + magnitude
}
