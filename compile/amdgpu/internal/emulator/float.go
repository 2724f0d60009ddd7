package emulator

import "math"

// floatArithmetic works in double precision, which is wide enough for a later rounding to
// half or single precision to be the correct one.
func floatArithmetic() []formula[float64] {
	unary := func(f func(float64) float64) func(o *operands) float64 {
		return func(o *operands) float64 { return f(o.x) }
	}
	ubyte := func(n int) func(o *operands) float64 {
		return func(o *operands) float64 { return float64(uint8(o.a >> (8 * n))) }
	}
	return []formula[float64]{
		{"add", "", func(o *operands) float64 { return o.x + o.y }},
		{"sub", "", func(o *operands) float64 { return o.x - o.y }},
		{"subrev", "", func(o *operands) float64 { return o.y - o.x }},
		{"mul", "", func(o *operands) float64 { return o.x * o.y }},
		{"mul_legacy mul_dx9_zero", "", func(o *operands) float64 { return choose(o.x == 0 || o.y == 0, 0, o.x*o.y) }},
		{"fma fmac fmaak fmamk", "", func(o *operands) float64 { return o.result.fma(o.x, o.y, o.z) }},
		{"fma_mix", "", func(o *operands) float64 { return f32.round(f32.fma(o.x, o.y, o.z)) }},
		{"mad mac madak madmk mad_legacy", "", func(o *operands) float64 {
			return o.result.flush(o.result.round(o.x*o.y)) + o.z
		}},
		{"mad_mix", "", func(o *operands) float64 { return f32.round(f32.flush(f32.round(o.x*o.y)) + o.z) }},
		{"dot2 dot2c dot2acc", "_ b32 b32 =", func(o *operands) float64 {
			a, b := uint64(o.a), uint64(o.b)
			return f16.float(a)*f16.float(b) + f16.float(a>>16)*f16.float(b>>16) + o.z
		}},
		{"ldexp", "_ _ i32", func(o *operands) float64 {
			return math.Ldexp(o.x, int(choose(o.result == f16, int64(int16(o.b)), o.b)))
		}},

		{"min", "", func(o *operands) float64 { return minNum(o.x, o.y) }},
		{"max", "", func(o *operands) float64 { return maxNum(o.x, o.y) }},
		{"min_legacy", "", func(o *operands) float64 { return choose(o.x < o.y, o.x, o.y) }},
		{"max_legacy", "", func(o *operands) float64 { return choose(o.x > o.y, o.x, o.y) }},
		{"min3", "", func(o *operands) float64 { return minNum(minNum(o.x, o.y), o.z) }},
		{"max3", "", func(o *operands) float64 { return maxNum(maxNum(o.x, o.y), o.z) }},
		{"minmax", "", func(o *operands) float64 { return maxNum(minNum(o.x, o.y), o.z) }},
		{"maxmin", "", func(o *operands) float64 { return minNum(maxNum(o.x, o.y), o.z) }},
		{"minimum", "", func(o *operands) float64 { return min(o.x, o.y) }},
		{"maximum", "", func(o *operands) float64 { return max(o.x, o.y) }},
		{"med3", "", func(o *operands) float64 {
			if math.IsNaN(o.x) || math.IsNaN(o.y) || math.IsNaN(o.z) {
				return minNum(minNum(o.x, o.y), o.z)
			}
			return max(min(o.x, o.y), min(max(o.x, o.y), o.z))
		}},

		{"trunc", "", unary(math.Trunc)},
		{"floor", "", unary(math.Floor)},
		{"ceil", "", unary(math.Ceil)},
		{"rndne", "", unary(math.RoundToEven)},
		{"fract", "", func(o *operands) float64 {
			return min(o.x-math.Floor(o.x), o.result.float(o.result.encode(1)-1))
		}},
		{"frexp_mant", "", func(o *operands) float64 { fraction, _ := math.Frexp(o.x); return fraction }},
		{"cvt", "", func(o *operands) float64 { return choose(o.source.kind == 'f', o.x, float64(o.a)) }},
		{"cvt_hi", "_ b32", func(o *operands) float64 { return f16.float(uint64(o.a >> 16)) }},
		{"cvt_ubyte0", "_ b32", ubyte(0)},
		{"cvt_ubyte1", "_ b32", ubyte(1)},
		{"cvt_ubyte2", "_ b32", ubyte(2)},
		{"cvt_ubyte3", "_ b32", ubyte(3)},

		{"rcp rcp_iflag", "", func(o *operands) float64 { return o.estimate(1 / o.x) }},
		{"rsq", "", func(o *operands) float64 { return o.estimate(1 / math.Sqrt(o.x)) }},
		{"sqrt", "", func(o *operands) float64 { return o.estimate(math.Sqrt(o.x)) }},
		{"exp", "", unary(math.Exp2)},
		{"log", "", unary(math.Log2)},
		{"sin", "", func(o *operands) float64 { return sineOfTurns(o.x) }},
		{"cos", "", func(o *operands) float64 { return sineOfTurns(math.Mod(o.x, 1) + 0.25) }},

		{"div_scale", "", scaleForDivision},
		{"div_fmas", "", func(o *operands) float64 {
			undo := choose(math.Abs(o.z) >= 1, o.divisionScale(), 1/o.divisionScale())
			return o.result.fma(o.x, o.y, o.z) * choose(o.carry, undo, 1)
		}},
		{"div_fixup div_fixup_legacy", "", fixUpQuotient},
	}
}

// estimate drops the bits that the hardware gets wrong in double precision, so that code must refine them.
func (o *operands) estimate(x float64) float64 {
	return choose(o.result.bits == 64, math.Float64frombits(math.Float64bits(x)&^(1<<26-1)), x)
}

// sineOfTurns is exactly zero at every half turn.
func sineOfTurns(turns float64) float64 {
	return choose(turns != 0 && math.Mod(turns, 0.5) == 0, 0, math.Sin(2*math.Pi*math.Mod(turns, 1)))
}

func (o *operands) divisionScale() float64 { return choose(o.result.bits == 64, 0x1p128, 0x1p64) }

// scaleForDivision moves x, which is the denominator y or the numerator z, away from the ends of the range.
// The carry says that only one of the two moves, so that the quotient has to be moved back.
func scaleForDivision(o *operands) float64 {
	n, up := o.result, o.divisionScale()
	denominator, numerator := o.y, o.z
	tiny := func(x float64) bool { return x == 0 || n.isDenormal(x) }
	o.carry = false
	switch {
	case numerator == 0 || denominator == 0:
		return math.NaN()
	case n.exponent(numerator)-n.exponent(denominator) >= int(choose[int64](n.bits == 64, 768, 96)):
		o.carry = true
		return choose(o.x == denominator, o.x*up, o.x)
	case n.isDenormal(denominator):
		return o.x * up
	case tiny(1/denominator) && tiny(numerator/denominator):
		o.carry = true
		return choose(o.x == denominator, o.x/up, o.x)
	case tiny(1 / denominator):
		return o.x / up
	case tiny(numerator / denominator):
		o.carry = true
		return choose(o.x == numerator, o.x*up, o.x)
	case n.exponent(numerator) <= n.fractionBits()+1:
		return o.x * up
	}
	return o.x
}

// fixUpQuotient replaces x, which is close to z/y, where that has a special value.
func fixUpQuotient(o *operands) float64 {
	special := func(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }
	quotient := o.z / o.y
	if special(o.y) || special(o.z) || special(o.result.round(quotient)) {
		return quotient
	}
	return math.Copysign(o.x, quotient)
}
