package opt

import (
	"cmp"
	"math"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Expand rewrites the GPU arithmetic and the intrinsics that a back end does not have in terms of
// simpler operations, which are expanded in turn. Operations with no expansion stay, native or not.
func Expand(f *ir.Function, native func(*ir.Value) bool) {
	Prune(f)
	walk(f, Options{Native: native}.lower)
}

func expand(b *ir.Builder, v *ir.Value, native func(*ir.Value) bool) *ir.Value {
	if v.Op == ir.OpCall {
		return expandCall(b, v, native)
	}
	if len(v.Args) == 0 || native(v) {
		return v
	}
	e := expander{b}
	if simpler := e.lanewise(v); simpler != nil {
		return simpler
	}
	return cmp.Or(e.geometric(v), v)
}

// expander writes formulas. Its arithmetic suits the type of the operands.
type expander struct{ *ir.Builder }

func (e expander) arithmetic(float, integer ir.Op, x, y *ir.Value) *ir.Value {
	if x.Type.Scalar().Kind == ir.Int {
		return e.Binary(integer, x, y)
	}
	return e.Binary(float, x, y)
}

func (e expander) add(x, y *ir.Value) *ir.Value { return e.arithmetic(ir.OpFAdd, ir.OpAdd, x, y) }
func (e expander) sub(x, y *ir.Value) *ir.Value { return e.arithmetic(ir.OpFSub, ir.OpSub, x, y) }
func (e expander) mul(x, y *ir.Value) *ir.Value { return e.arithmetic(ir.OpFMul, ir.OpMul, x, y) }
func (e expander) div(x, y *ir.Value) *ir.Value { return e.Binary(ir.OpFDiv, x, y) }
func (e expander) neg(x *ir.Value) *ir.Value    { return e.Emit(ir.OpFNeg, x.Type, x) }

// number returns n in the float type of like.
func (e expander) number(like *ir.Value, n float64) *ir.Value { return e.ConstFloat(like.Type, n) }

func (e expander) scale(x *ir.Value, n float64) *ir.Value { return e.mul(x, e.number(x, n)) }

// apply appends an operation whose result has the type of its first operand.
func (e expander) apply(op ir.GPUOp, args ...*ir.Value) *ir.Value {
	return e.GPU(op, args[0].Type, args...)
}

func (e expander) lanewise(v *ir.Value) *ir.Value {
	x, y, z := v.Args[0], v.Args[min(1, len(v.Args)-1)], v.Args[len(v.Args)-1]
	switch v.GPU() {
	case ir.SAbs:
		return e.apply(ir.SMax, x, e.sub(e.Zero(x.Type), x))
	case ir.FSign:
		return e.Cast(ir.OpSIToFP, e.sign(x, ir.FOLT, e.WithScalar(x.Type, e.I32)), v.Type)
	case ir.SSign:
		return e.sign(x, ir.SLT, v.Type)
	case ir.Frac:
		return e.sub(x, e.apply(ir.Floor, x))
	case ir.Saturate:
		return e.apply(ir.FClamp, x, e.number(x, 0), e.number(x, 1))
	case ir.FClamp:
		return e.apply(ir.FMin, e.apply(ir.FMax, x, y), z)
	case ir.SClamp:
		return e.apply(ir.SMin, e.apply(ir.SMax, x, y), z)
	case ir.UClamp:
		return e.apply(ir.UMin, e.apply(ir.UMax, x, y), z)
	case ir.FMad, ir.SMad, ir.UMad:
		return e.add(e.mul(x, y), z)
	case ir.Lerp:
		return e.add(e.mul(z, e.sub(y, x)), x)
	case ir.Step:
		return e.Select(e.Compare(ir.FOLT, y, x), e.number(x, 0), e.number(x, 1))
	case ir.SmoothStep:
		t := e.apply(ir.Saturate, e.div(e.sub(z, x), e.sub(y, x)))
		return e.mul(e.mul(t, t), e.sub(e.number(t, 3), e.scale(t, 2)))
	case ir.IsNaN:
		return e.Compare(ir.FUNO, x, x)
	case ir.IsInf:
		return e.exactly(e.Compare(ir.FOEQ, e.apply(ir.FAbs, x), e.number(x, math.Inf(1))))
	case ir.IsFinite:
		return e.exactly(e.Compare(ir.FOLT, e.apply(ir.FAbs, x), e.number(x, math.Inf(1))))
	}
	return e.transcendental(v.GPU(), x, y)
}

// exactly keeps a test for special values from being assumed away.
func (e expander) exactly(test *ir.Value) *ir.Value {
	test.Flags &^= ir.Fast
	return test
}

func (e expander) sign(x *ir.Value, less ir.Predicate, t *ir.Type) *ir.Value {
	zero := e.Zero(x.Type)
	return e.sub(e.Cast(ir.OpZExt, e.Compare(less, zero, x), t), e.Cast(ir.OpZExt, e.Compare(less, x, zero), t))
}

func (e expander) transcendental(op ir.GPUOp, x, y *ir.Value) *ir.Value {
	switch op {
	case ir.Rcp:
		return e.div(e.number(x, 1), x)
	case ir.Rsqrt:
		return e.apply(ir.Rcp, e.apply(ir.Sqrt, x))
	case ir.Exp:
		return e.apply(ir.Exp2, e.scale(x, math.Log2E))
	case ir.Log:
		return e.scale(e.apply(ir.Log2, x), math.Ln2)
	case ir.Log10:
		return e.scale(e.apply(ir.Log2, x), math.Ln2/math.Ln10)
	case ir.Pow:
		if n, ok := e.multiplies(y); ok {
			return e.power(x, n)
		}
		return e.apply(ir.Exp2, e.mul(e.apply(ir.Log2, x), y))
	case ir.Ldexp:
		return e.mul(e.apply(ir.Exp2, y), x)
	case ir.Degrees:
		return e.scale(x, 180/math.Pi)
	case ir.Radians:
		return e.scale(x, math.Pi/180)
	case ir.Tan:
		return e.div(e.apply(ir.Sin, x), e.apply(ir.Cos, x))
	case ir.Sinh:
		return e.scale(e.sub(e.apply(ir.Exp, x), e.apply(ir.Exp, e.neg(x))), 0.5)
	case ir.Cosh:
		return e.scale(e.add(e.apply(ir.Exp, x), e.apply(ir.Exp, e.neg(x))), 0.5)
	case ir.Tanh:
		one := e.number(x, 1)
		return e.sub(one, e.div(e.number(x, 2), e.add(e.apply(ir.Exp, e.scale(x, 2)), one)))
	case ir.Asin:
		return e.apply(ir.Atan2, x, e.otherSide(x))
	case ir.Acos:
		return e.apply(ir.Atan2, e.otherSide(x), x)
	case ir.Atan:
		return e.atan(x)
	case ir.Atan2:
		return e.atan2(x, y)
	}
	return nil
}

// multiplies reports whether HLSL raises to this power by multiplying, which suits a negative number too.
func (e expander) multiplies(exponent *ir.Value) (n int, ok bool) {
	const most = 1024
	c := splat(e.Module, exponent)
	if c == nil || e.Shader == nil || math.Abs(c.Float64()) > most {
		return 0, false
	}
	n = int(c.Float64())
	return n, (n == 2 || e.Shader.WholePowers) && c == e.number(c, float64(n))
}

func (e expander) power(x *ir.Value, n int) *ir.Value {
	switch {
	case n < 0:
		return e.apply(ir.Rcp, e.power(x, -n))
	case n == 0:
		return e.number(x, 1)
	case n == 1:
		return x
	case n%2 == 1:
		return e.mul(x, e.power(x, n-1))
	}
	return e.power(e.mul(x, x), n/2)
}

// otherSide returns sqrt(1 - x*x), factored so that it stays accurate near 1.
func (e expander) otherSide(x *ir.Value) *ir.Value {
	one := e.number(x, 1)
	return e.apply(ir.Sqrt, e.mul(e.sub(one, x), e.add(one, x)))
}

// atanSeries is an odd minimax polynomial for atan on [0, 1], highest power first, with
// an error below 2e-8 (Abramowitz and Stegun, 4.4.49).
var atanSeries = [...]float64{
	0.0028662257, -0.0161657367, 0.0429096138, -0.0752896400, 0.1065626393, -0.1420889944, 0.1999355085, -0.3333314528, 1,
}

func (e expander) atan(x *ir.Value) *ir.Value {
	steep := e.Compare(ir.FOGT, e.apply(ir.FAbs, x), e.number(x, 1))
	t := e.Select(steep, e.apply(ir.Rcp, x), x)
	square, sum := e.mul(t, t), e.number(x, atanSeries[0])
	for _, c := range atanSeries[1:] {
		sum = e.apply(ir.FMad, sum, square, e.number(x, c))
	}
	angle := e.mul(sum, t)
	quarter := e.Select(e.Compare(ir.FOLT, x, e.number(x, 0)), e.number(x, -math.Pi/2), e.number(x, math.Pi/2))
	return e.Select(steep, e.sub(quarter, angle), angle)
}

func (e expander) atan2(y, x *ir.Value) *ir.Value {
	zero := e.number(x, 0)
	angle := e.apply(ir.Atan, e.div(y, x))
	half := e.Select(e.Compare(ir.FOLT, y, zero), e.number(x, -math.Pi), e.number(x, math.Pi))
	angle = e.Select(e.Compare(ir.FOLT, x, zero), e.add(angle, half), angle)
	return e.Select(e.Compare(ir.FOEQ, x, zero), e.scale(half, 0.5), angle)
}
