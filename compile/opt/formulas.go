package opt

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// formula says one of LLVM's target-neutral intrinsics in plain arithmetic, for a target that has nothing better.
type formula struct {
	name string
	// types has a letter for the result, or the first of two, and one for each argument that matters. w is an integer of
	// up to 128 bits, f a float and a anything; equal letters are one type. I is another integer, of up to 64 bits.
	types string
	build func(c call) *ir.Value
}

var formulas = [...]formula{
	{"expect", "aa", call.same}, {"arithmetic.fence", "aa", call.same},
	{"launder.invariant.group", "aa", call.same}, {"strip.invariant.group", "aa", call.same},
	{"is.constant", "Ia", func(c call) *ir.Value { return c.ConstBool(c.x.Op == ir.OpConst) }},

	{"uadd.sat", "www", call.saturated}, {"usub.sat", "www", call.saturated},
	{"sadd.sat", "www", call.saturated}, {"ssub.sat", "www", call.saturated},
	{"ushl.sat", "www", call.saturated}, {"sshl.sat", "www", call.saturated},
	{"umul.fix.sat", "www", call.saturatedProduct}, {"smul.fix.sat", "www", call.saturatedProduct},
	{"uadd.with.overflow", "www", call.checked}, {"sadd.with.overflow", "www", call.checked},
	{"usub.with.overflow", "www", call.checked}, {"ssub.with.overflow", "www", call.checked},
	{"umul.with.overflow", "www", call.checked}, {"smul.with.overflow", "www", call.checked},
	{"scmp", "Iww", func(c call) *ir.Value { return c.order(ir.SLT) }},
	{"ucmp", "Iww", func(c call) *ir.Value { return c.order(ir.ULT) }},
	{"fshl", "wwww", call.funnelShift}, {"fshr", "wwww", call.funnelShift},
	{"ctlz", "ww", call.leadingZeros}, {"cttz", "ww", call.trailingZeros}, {"bswap", "ww", call.swapBytes},

	{"copysign", "fff", func(c call) *ir.Value { return c.copySign(c.x, c.y) }},
	{"round", "ff", call.round},
	{"lround", "If", func(c call) *ir.Value { return c.toInteger(c.round()) }},
	{"llround", "If", func(c call) *ir.Value { return c.toInteger(c.round()) }},
	{"lrint", "If", func(c call) *ir.Value { return c.toInteger(c.apply(ir.RoundEven, c.x)) }},
	{"llrint", "If", func(c call) *ir.Value { return c.toInteger(c.apply(ir.RoundEven, c.x)) }},
	{"fptosi.sat", "If", call.convertSaturating}, {"fptoui.sat", "If", call.convertSaturating},
	{"modf", "ff", call.split},
	{"sincos", "ff", func(c call) *ir.Value { return c.pair(c.apply(ir.Sin, c.x), c.apply(ir.Cos, c.x)) }},
	{"powi", "ffI", call.integerPower},
}

// call is a call of an intrinsic, with its first arguments.
type call struct {
	expander
	name    string
	result  *ir.Type
	x, y, z *ir.Value
}

// expandCall is expand for a call. One that does not have its intrinsic's types stays, for the back end to refuse.
func expandCall(b *ir.Builder, v *ir.Value, native func(*ir.Value) bool) *ir.Value {
	callee, args := v.Callee(), v.CallArgs()
	if callee == nil || len(args) == 0 {
		return v
	}
	if name, ok := strings.CutPrefix(callee.Name(), "llvm.vector.reduce."); ok {
		return reduceVector(b, v, name)
	}
	i := slices.IndexFunc(formulas[:], func(f formula) bool { return IsIntrinsic(callee, f.name) })
	if i < 0 || !formulas[i].accepts(v.Type, args) || native(v) {
		return v
	}
	last := len(args) - 1
	result := formulas[i].build(call{expander{b}, formulas[i].name, v.Type, args[0], args[min(1, last)], args[min(2, last)]})
	if result.Type != v.Type {
		return v
	}
	return result
}

func (f *formula) accepts(result *ir.Type, args []*ir.Value) bool {
	if len(args) < len(f.types)-1 {
		return false
	}
	if result.Kind == ir.Struct && len(result.Fields) == 2 {
		result = result.Fields[0]
	}
	types := []*ir.Type{result}
	for _, arg := range args[:len(f.types)-1] {
		types = append(types, arg.Type)
	}
	for i, t := range types {
		letter, scalar := f.types[i], t.Scalar()
		switch {
		case t != types[strings.IndexByte(f.types, letter)]:
			return false
		case letter == 'a':
		case t.IsAggregate(), t.Kind == ir.Vector && (types[1].Kind != ir.Vector || t.Len != types[1].Len),
			letter != 'w' && scalar.Bits > 64, scalar.Bits > 128,
			letter == 'f' && scalar.Kind != ir.Float && scalar.Kind != ir.BFloat, letter != 'f' && scalar.Kind != ir.Int:
			return false
		}
	}
	return true
}

func (c call) same() *ir.Value { return c.x }

func (c call) pair(x, y *ir.Value) *ir.Value { return c.Construct(c.Tuple(x.Type, y.Type), x, y) }

func (c call) width() int { return c.x.Type.Scalar().Bits }

// integer returns n in the type of x.
func (c call) integer(n int) *ir.Value { return c.ConstInt(c.x.Type, int64(n)) }

// toInteger converts x to the result's scalar type, with the sign that the name says.
func (c call) toInteger(x *ir.Value) *ir.Value {
	op := ir.OpFPToSI
	if c.name == "fptoui.sat" {
		op = ir.OpFPToUI
	}
	return c.Cast(op, x, c.WithScalar(x.Type, c.result.Scalar()))
}

// overflow does the operation that the name starts with, such as sadd, and says whether its result wrapped round.
func (c call) overflow() (result, wrapped *ir.Value) {
	x, y, zero := c.x, c.y, c.Zero(c.x.Type)
	extension := ir.OpZExt
	switch c.name[:len("sadd")] {
	case "uadd":
		result = c.add(x, y)
		return result, c.Compare(ir.ULT, result, x)
	case "usub":
		return c.sub(x, y), c.Compare(ir.ULT, x, y)
	case "sadd":
		result = c.add(x, y)
		return result, c.Binary(ir.OpXor, c.Compare(ir.SLT, result, x), c.Compare(ir.SLT, y, zero))
	case "ssub":
		result = c.sub(x, y)
		return result, c.Binary(ir.OpXor, c.Compare(ir.SLT, result, x), c.Compare(ir.SGT, y, zero))
	case "ushl":
		result = c.Binary(ir.OpShl, x, y)
		return result, c.Compare(ir.NE, c.Binary(ir.OpLShr, result, y), x)
	case "sshl":
		result = c.Binary(ir.OpShl, x, y)
		return result, c.Compare(ir.NE, c.Binary(ir.OpAShr, result, y), x)
	case "smul":
		extension = ir.OpSExt
	}
	widen := func(x *ir.Value) *ir.Value { return c.Cast(extension, x, c.WithScalar(x.Type, c.Int(2*c.width()))) }
	exact := c.mul(widen(x), widen(y))
	result = c.Cast(ir.OpTrunc, exact, x.Type)
	return result, c.Compare(ir.NE, exact, widen(result))
}

func (c call) checked() *ir.Value { return c.pair(c.overflow()) }

func (c call) saturated() *ir.Value {
	result, wrapped := c.overflow()
	signed := c.x // has the sign of the exact result, if that has wrapped
	switch {
	case c.name == "usub.sat":
		return c.Select(wrapped, c.integer(0), result)
	case c.name[0] == 'u':
		return c.Select(wrapped, c.integer(-1), result)
	case c.name == "smul.fix.sat":
		signed = c.Binary(ir.OpXor, c.x, c.y)
	}
	most := c.Binary(ir.OpLShr, c.integer(-1), c.integer(1))
	if c.width() == 1 { // where that shift is undefined
		most = c.integer(0)
	}
	return c.Select(wrapped, c.Binary(ir.OpXor, c.Binary(ir.OpAShr, signed, c.integer(c.width()-1)), most), result)
}

// saturatedProduct does only integers: fixed-point numbers whose scale is zero.
func (c call) saturatedProduct() *ir.Value {
	if !c.z.IsZero() {
		return c.Absent() // which is not of the result's type, so the call stays
	}
	return c.saturated()
}

func (c call) order(less ir.Predicate) *ir.Value {
	t := c.WithScalar(c.x.Type, c.result.Scalar())
	return c.Select(c.Compare(less, c.x, c.y), c.ConstInt(t, -1), Resize(c.Builder, c.Compare(ir.NE, c.x, c.y), t))
}

// funnelShift shifts x and y as one number, and gives the upper half if it shifts left. The other
// half moves in two steps, since a shift by the whole width is undefined.
func (c call) funnelShift() *ir.Value {
	n := c.Binary(ir.OpAnd, c.z, c.integer(c.width()-1))
	if bits.OnesCount(uint(c.width())) != 1 {
		n = c.Binary(ir.OpURem, c.z, c.integer(c.width()))
	}
	rest, one := c.sub(c.integer(c.width()-1), n), c.integer(1)
	switch {
	case c.width() == 1 && c.name == "fshl":
		return c.x
	case c.width() == 1:
		return c.y
	case c.name == "fshl":
		return c.Binary(ir.OpOr, c.Binary(ir.OpShl, c.x, n), c.Binary(ir.OpLShr, c.Binary(ir.OpLShr, c.y, one), rest))
	}
	return c.Binary(ir.OpOr, c.Binary(ir.OpShl, c.Binary(ir.OpShl, c.x, one), rest), c.Binary(ir.OpLShr, c.y, n))
}

// findBit returns the position of a set bit of x, or -1.
func (c call) findBit(op ir.GPUOp) *ir.Value {
	whole := c.WithScalar(c.x.Type, c.Int(max(32, 1<<bits.Len(uint(c.width()-1)))))
	return c.GPU(op, c.WithScalar(whole, c.I32), Resize(c.Builder, c.x, whole))
}

func (c call) leadingZeros() *ir.Value {
	position := c.findBit(ir.FirstBitHigh)
	return Resize(c.Builder, c.sub(c.ConstInt(position.Type, int64(c.width()-1)), position), c.x.Type)
}

func (c call) trailingZeros() *ir.Value {
	position := c.findBit(ir.FirstBitLow)
	return Resize(c.Builder, c.apply(ir.UMin, position, c.ConstInt(position.Type, int64(c.width()))), c.x.Type)
}

func (c call) swapBytes() *ir.Value {
	result := c.Zero(c.x.Type)
	for at := 0; at+8 <= c.width(); at += 8 {
		b := c.Binary(ir.OpAnd, c.Binary(ir.OpLShr, c.x, c.integer(at)), c.integer(0xff))
		result = c.Binary(ir.OpOr, result, c.Binary(ir.OpShl, b, c.integer(c.width()-8-at)))
	}
	return result
}

// copySign returns the magnitude of x with the sign of y.
func (c call) copySign(x, y *ir.Value) *ir.Value {
	t, sign := c.WithScalar(x.Type, c.Int(c.width())), uint64(1)<<(c.width()-1)
	keep := func(x *ir.Value, mask uint64) *ir.Value {
		return c.Binary(ir.OpAnd, c.Cast(ir.OpBitcast, x, t), c.Const(t, mask))
	}
	return c.Cast(ir.OpBitcast, c.Binary(ir.OpOr, keep(x, sign-1), keep(y, sign)), x.Type)
}

// round takes halves away from zero.
func (c call) round() *ir.Value {
	c.Flags = 0
	x, whole := c.x, c.apply(ir.Trunc, c.x)
	away := c.Select(c.Compare(ir.FOLT, x, c.number(x, 0)), c.number(x, -1), c.number(x, 1))
	return c.Select(c.Compare(ir.FOGE, c.apply(ir.FAbs, c.sub(x, whole)), c.number(x, 0.5)), c.add(whole, away), whole)
}

// convertSaturating gives the nearest integer that the result holds, and zero for a NaN.
func (c call) convertSaturating() *ir.Value {
	c.Flags = 0
	x := c.x
	if c.width() < 32 { // so that it can hold the limit
		x = c.Cast(ir.OpFPExt, x, c.WithScalar(x.Type, c.F32))
	}
	result := c.toInteger(x)
	t, width := result.Type, result.Type.Scalar().Bits
	most, least, limit, floor := c.ConstInt(t, -1), c.Zero(t), math.Ldexp(1, width), 0.0
	if c.name == "fptosi.sat" {
		most, least, limit, floor = c.Const(t, 1<<(width-1)-1), c.Const(t, 1<<(width-1)), limit/2, -limit/2
	}
	result = c.Select(c.Compare(ir.FOGE, x, c.number(x, limit)), most, result)
	result = c.Select(c.Compare(ir.FOLE, x, c.number(x, floor)), least, result)
	return c.Select(c.Compare(ir.FUNO, x, x), c.Zero(t), result)
}

// split gives the fraction and the whole part, both with the sign of x.
func (c call) split() *ir.Value {
	c.Flags = 0
	whole := c.apply(ir.Trunc, c.x)
	fraction := c.Select(c.Compare(ir.FOEQ, c.x, whole), c.number(c.x, 0), c.sub(c.x, whole)) // an infinity has none
	return c.pair(c.copySign(fraction, c.x), whole)
}

// integerPower works on the size of x, since Pow goes by the logarithm.
func (c call) integerPower() *ir.Value {
	x, n := c.x, c.y
	if n.Type.Kind != x.Type.Kind && x.Type.Kind == ir.Vector {
		n = c.assemble(c.WithScalar(x.Type, n.Type), slices.Repeat([]*ir.Value{n}, x.Type.Len))
	}
	power := c.apply(ir.Pow, c.apply(ir.FAbs, x), c.Cast(ir.OpSIToFP, n, c.WithScalar(n.Type, x.Type.Scalar())))
	isOdd := c.Compare(ir.NE, c.Binary(ir.OpAnd, n, c.ConstInt(n.Type, 1)), c.Zero(n.Type))
	power = c.Select(c.Binary(ir.OpAnd, isOdd, c.Compare(ir.FOLT, x, c.number(x, 0))), c.neg(power), power)
	return c.Select(c.Compare(ir.EQ, n, c.Zero(n.Type)), c.number(x, 1), power)
}
