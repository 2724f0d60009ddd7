package lower

import (
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// isNative tells the optimiser which of the operations that it can expand are better left to this package.
func isNative(m *ir.Module, t *mir.Target, v *ir.Value) bool {
	switch v.GPU() {
	case ir.NotGPU:
		return beatsFormula(t, v)
	case ir.FMad, ir.Saturate:
		return true
	case ir.Rsqrt, ir.Frac:
		return v.Type.Scalar().Bits == 32
	case ir.Pow:
		return m.Shader == nil
	case ir.Exp, ir.Log, ir.Log10:
		return m.Shader == nil && v.Flags&ir.Approximate == 0
	}
	return hasRoughFormula(v.GPU()) && m.Shader == nil && (v.Flags&ir.Approximate == 0 || v.Type.Scalar().Bits == 64)
}

// hasRoughFormula reports whether an operation's formula suits a shader, but not LLVM's meaning, which is C's.
// Where that matters the operation stays, and is refused.
func hasRoughFormula(op ir.GPUOp) bool {
	return slices.Contains([]ir.GPUOp{ir.Tan, ir.Asin, ir.Acos, ir.Atan, ir.Atan2, ir.Sinh, ir.Cosh, ir.Tanh}, op)
}

// The bits of v_cmp_class's mask.
const (
	classNaN      = 0x003
	classZero     = 0x060
	classInfinity = 0x204
	classPlusInf  = 0x200
)

func (l *lowerer) isClass(x *ir.Value, mask int) *ir.Value { return l.inClasses(x, l.Const32(mask)) }

// inClasses goes by the bits of a 16-bit float that the target cannot test: widening it would change its class.
func (l *lowerer) inClasses(x, mask *ir.Value) *ir.Value {
	normal, infinity := int64(0x400), int64(0x7c00)
	switch {
	case x.Type.Kind == ir.BFloat:
		normal, infinity = 0x80, 0x7f80
	case x.Type != l.F16 || l.t.Generation >= isa.GFX8:
		return l.op("v_cmp_class"+floatSuffix(x.Type), l.Bool, x, mask)
	}
	bits := l.zext(l.asInteger(x), l.I32)
	size := l.and(bits, l.Const32(0x7fff))
	reaches := func(n int64) *ir.Value { return l.zext(l.is(ir.UGE, size, n), l.I32) }
	rank := l.add(l.add(reaches(1), reaches(normal)), reaches(infinity))
	class := l.Select(l.Compare(ir.EQ, bits, size), l.add(rank, l.Const32(6)), l.sub(l.Const32(5), rank))
	class = l.Select(l.is(ir.UGT, size, infinity), reaches(infinity+normal/2), class)
	return l.zext(l.Binary(ir.OpLShr, mask, class), l.Bool)
}

// nan returns the NaN without a payload, in the type of x.
func (l *lowerer) nan(x *ir.Value) *ir.Value { return l.number(x, math.Float64frombits(0x7ff8<<48)) }

func (l *lowerer) ldexp(x, exponent *ir.Value) *ir.Value { return l.floatOp("v_ldexp", x, exponent) }

func (l *lowerer) exponent(x *ir.Value) *ir.Value {
	return l.op("v_frexp_exp_i32"+floatSuffix(x.Type), l.I32, x)
}

// copySign returns the magnitude of x with the sign of y.
func (l *lowerer) copySign(x, y *ir.Value) *ir.Value {
	words, signs := l.words(x), l.words(y)
	top := len(words) - 1
	words[top] = l.op("v_bfi_b32", l.I32, l.Const32(1<<min(x.Type.Bits-1, 31)-1), words[top], signs[top])
	return l.fromWords(words, x.Type)
}

// needsPromotion reports whether v computes with 16-bit floats in a way that only 32-bit ones can.
func (l *lowerer) needsPromotion(v *ir.Value) bool {
	switch t := v.Args[0].Type; {
	case t.Bits != 16 || v.GPU() == ir.FAbs:
		return false
	case t.Kind == ir.BFloat || l.t.Generation < isa.GFX8:
		return true
	}
	return v.Op == ir.OpFDiv || v.Op == ir.OpFRem ||
		slices.Contains([]ir.GPUOp{ir.Pow, ir.Exp, ir.Log, ir.Log10, ir.Sin, ir.Cos}, v.GPU())
}

// float lowers arithmetic that takes or gives floats.
func (l *lowerer) float(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	switch {
	case max(x.Type.Bits, v.Type.Bits) > 64:
		return l.fail(v.Type, "floats of %d bits are not supported", max(x.Type.Bits, v.Type.Bits))
	case v.Op.IsCast():
		return l.convert(x, v.Type, v.Op == ir.OpFPToSI || v.Op == ir.OpSIToFP)
	case x.Type.Kind != ir.Int && l.needsPromotion(v):
		args := make([]*ir.Value, len(v.Args))
		for i, arg := range v.Args {
			args[i] = l.convert(arg, l.F32, false)
		}
		if v.Op == ir.OpFCmp {
			return l.Like(v, v.Type, args...)
		}
		return l.convert(l.float(l.Like(v, l.F32, args...)), v.Type, false)
	case v.Op == ir.OpFDiv:
		return l.divideFloats(v, x, y)
	case v.Op == ir.OpFRem:
		return l.remainder(v, x, y)
	case v.Op == ir.OpGPU:
		return l.floatFunction(v, x, y)
	}
	return v
}

// isRough reports whether v's result may be off by so many units in the last place.
func (l *lowerer) isRough(v *ir.Value, ulps float64) bool {
	if limit := v.Attachment("fpmath"); limit != nil && len(limit.Ops) > 0 && limit.Ops[0] != nil &&
		limit.Ops[0].Value != nil {
		return limit.Ops[0].Value.Float64() >= ulps
	}
	return false
}

// isApproximate reports whether the hardware's own function will do, denormals aside.
func (l *lowerer) isApproximate(v *ir.Value) bool {
	return l.Shader != nil || v.Flags&ir.Approximate != 0
}

// divideFloats leaves a correctly rounded division to selection.
func (l *lowerer) divideFloats(v, x, y *ir.Value) *ir.Value {
	if y.Op == ir.OpConst {
		if fraction, exponent := math.Frexp(y.Float64()); math.Abs(fraction) == 0.5 && -100 < exponent && exponent < 100 {
			return l.fmul(x, l.number(y, 1/y.Float64()))
		}
	}
	l.Flags = 0
	switch {
	case v.Type != l.F32:
		return v
	case l.Shader != nil && v.Flags&ir.Precise == 0:
		// One step of correction makes the quotients exact that people expect to be.
		r := l.floatOp("v_rcp", y)
		q := l.fmul(x, r)
		better := l.fma(l.fma(l.fneg(y), q, x), r, q)
		return l.Select(l.Compare(ir.FUNO, better, better), q, better)
	case l.Shader == nil && v.Flags&ir.Approximate != 0:
		if x == l.number(x, 1) {
			return l.floatOp("v_rcp", y)
		}
		return l.fmul(x, l.floatOp("v_rcp", y))
	case !l.isRough(v, 2.5) || l.t.Generation == isa.GFX6:
		return v
	}
	r := l.floatOp("v_rcp", l.floatOp("v_frexp_mant", y))
	if x == l.number(x, 1) {
		return l.ldexp(r, l.sub(l.Const32(0), l.exponent(y)))
	}
	return l.ldexp(l.fmul(l.floatOp("v_frexp_mant", x), r), l.sub(l.exponent(x), l.exponent(y)))
}

// remainder subtracts the divisor, scaled by a power of two, until less than it is left. Each step is exact.
func (l *lowerer) remainder(v, x, y *ir.Value) *ir.Value {
	if l.Flags = 0; l.isApproximate(v) {
		whole := l.round(ir.Trunc, l.float(l.Binary(ir.OpFDiv, x, y)))
		return l.fma(l.fneg(whole), y, x)
	}
	divisor := l.fabs(y)
	undefined := l.or(l.isClass(x, classNaN|classInfinity), l.Compare(ir.FUEQ, y, l.number(y, 0)))
	left := l.Select(undefined, l.nan(x), l.fabs(x))
	left = l.when(l.Compare(ir.FOGE, left, divisor), left, func() *ir.Value {
		return l.loop([]*ir.Value{left}, func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
			step := l.ldexp(divisor, l.sub(l.exponent(state[0]), l.exponent(divisor)))
			next := l.fsub(state[0], l.Select(l.Compare(ir.FOGT, step, state[0]), l.fmul(step, l.number(x, 0.5)), step))
			return []*ir.Value{next}, l.Compare(ir.FOGE, next, divisor)
		})[0]
	})
	return l.copySign(left, x)
}

func (l *lowerer) floatFunction(v, x, y *ir.Value) *ir.Value {
	switch op := v.GPU(); op {
	case ir.FAbs, ir.Fma:
		return v
	case ir.FMad:
		if x.Type == l.F32 && l.t.Generation < isa.GFX9 { // there a fused one takes up to 16 times as long
			l.Flags &^= ir.Contract
			return l.fadd(l.fmul(x, v.Args[1]), y)
		}
		return l.fma(x, v.Args[1], y)
	case ir.FMin:
		return l.floatOp("v_min", x, y)
	case ir.FMax:
		return l.floatOp("v_max", x, y)
	case ir.Saturate:
		if l.t.Generation >= isa.GFX12 { // its clamp keeps a NaN
			x = l.floatOp("v_max", x, l.number(x, 0))
		}
		return with(l.floatOp("v_max", x, x), mir.Mod(isa.Clamp, 1))
	case ir.Floor, ir.Ceil, ir.Trunc, ir.RoundEven:
		return l.round(op, x)
	case ir.Frac:
		return l.floatOp("v_fract", x)
	case ir.Rsqrt:
		return l.floatOp("v_rsq", x)
	case ir.Sqrt:
		return l.sqrt(v, x)
	case ir.F32ToF16:
		return l.zext(l.asInteger(l.convert(x, l.F16, false)), v.Type)
	case ir.F16ToF32:
		return l.op("v_cvt_f32_f16", l.F32, x)
	case ir.MakeDouble:
		return l.fromInteger(l.joined(x, y), v.Type)
	case ir.DoubleLow, ir.DoubleHigh:
		return l.words(x)[op-ir.DoubleLow]
	}
	if x.Type == l.F64 {
		return l.fail(v.Type, "%v of a double is not supported", v.GPU())
	}
	if v.GPU() == ir.Pow { // in this product 0 times anything is 0, so that x⁰ and 1ʸ are always 1
		step := func(op ir.GPUOp, x *ir.Value) *ir.Value {
			l.Flags = v.Flags
			return l.transcendental(l.apply(op, x), x)
		}
		return step(ir.Exp2, l.op("v_mul_legacy_f32", l.F32, step(ir.Log2, x), y))
	}
	return l.transcendental(v, x)
}

func (l *lowerer) round(op ir.GPUOp, x *ir.Value) *ir.Value {
	if x.Type != l.F64 || l.t.Generation > isa.GFX6 {
		return l.floatOp([...]string{"v_floor", "v_ceil", "v_trunc", "v_rndne"}[op-ir.Floor], x)
	}
	// Adding 2^52 leaves no room for a fraction.
	l.Flags = 0
	size, large, one := l.fabs(x), l.number(x, 1<<52), l.number(x, 1)
	near := l.Select(l.Compare(ir.FOLT, size, large), l.fsub(l.fadd(size, large), large), size)
	if op == ir.Trunc {
		near = l.Select(l.Compare(ir.FOGT, near, size), l.fsub(near, one), near)
	}
	switch near = l.copySign(near, x); op {
	case ir.Floor:
		return l.Select(l.Compare(ir.FOGT, near, x), l.fsub(near, one), near)
	case ir.Ceil:
		return l.copySign(l.Select(l.Compare(ir.FOLT, near, x), l.fadd(near, one), near), x)
	}
	return near
}

// scaledIf returns x times 2^n where a condition holds, and otherwise x.
func (l *lowerer) scaledIf(condition, x *ir.Value, n int) *ir.Value {
	return l.ldexp(x, l.Select(condition, l.ConstInt(l.I32, int64(n)), l.Const32(0)))
}

// sqrt scales a tiny operand up first, since the hardware takes denormals for zero.
func (l *lowerer) sqrt(v, x *ir.Value) *ir.Value {
	l.Flags = 0
	switch {
	case x.Type == l.F16, x.Type == l.F32 && l.isApproximate(v):
		return l.floatOp("v_sqrt", x)
	case x.Type == l.F32 && l.isRough(v, 1):
		tiny := l.Compare(ir.FOLT, x, l.number(x, 0x1p-126))
		return l.scaledIf(tiny, l.floatOp("v_sqrt", l.scaledIf(tiny, x, 32)), -16)
	}
	threshold, shift := 0x1p-96, 32
	if x.Type == l.F64 {
		threshold, shift = 0x1p-767, 256
	}
	tiny := l.Compare(ir.FOLT, x, l.number(x, threshold))
	x = l.scaledIf(tiny, x, shift)
	// Goldschmidt's iteration brings root towards the root, and half towards half its inverse.
	estimate, oneHalf := l.floatOp("v_rsq", x), l.number(x, 0.5)
	root, half := l.fmul(x, estimate), l.fmul(estimate, oneHalf)
	e := l.fma(l.fneg(half), root, oneHalf)
	root, half = l.fma(root, e, root), l.fma(half, e, half)
	for range x.Type.Bits / 32 {
		root = l.fma(l.fma(l.fneg(root), root, x), half, root)
	}
	return l.Select(l.isClass(x, classZero|classPlusInf), x, l.scaledIf(tiny, root, -shift/2))
}

// timesConstant returns a product as a rounded part and what that lacks.
func (l *lowerer) timesConstant(x *ir.Value, c float64) (rounded, rest *ir.Value) {
	head := float64(float32(c))
	rounded = l.fmul(x, l.number(x, head))
	return rounded, l.fma(x, l.number(x, c-head), l.fma(x, l.number(x, head), l.fneg(rounded)))
}

func (l *lowerer) transcendental(v, x *ir.Value) *ir.Value {
	l.Flags = 0
	direct := x.Type == l.F16 || l.isApproximate(v) || l.out.Interface.SingleDenormals == abi.FlushAll
	switch op := v.GPU(); op {
	case ir.Sin, ir.Cos:
		turns := l.fmul(x, l.number(x, 0.5/math.Pi))
		if l.t.Generation < isa.GFX10 { // these take at most 256 turns
			turns = l.floatOp("v_fract", turns)
		}
		return l.floatOp([...]string{"v_sin", "v_cos"}[op-ir.Sin], turns)
	case ir.Exp2:
		if direct {
			return l.floatOp("v_exp", x)
		}
		tiny := l.Compare(ir.FOLT, x, l.number(x, -126))
		return l.scaledIf(tiny, l.floatOp("v_exp", l.fadd(x, l.Select(tiny, l.number(x, 64), l.number(x, 0)))), -64)
	case ir.Exp:
		power, rest := l.timesConstant(x, math.Log2E)
		whole := l.floatOp("v_rndne", power)
		result := l.ldexp(l.floatOp("v_exp", l.fadd(l.fsub(power, whole), rest)), l.op("v_cvt_i32_f32", l.I32, whole))
		result = l.Select(l.Compare(ir.FOLT, x, l.number(x, -104)), l.number(x, 0), result)
		return l.Select(l.Compare(ir.FOGT, x, l.number(x, 89)), l.number(x, math.Inf(1)), result)
	case ir.Log2, ir.Log, ir.Log10:
		log := l.floatOp("v_log", x)
		if !direct {
			tiny := l.Compare(ir.FOLT, x, l.number(x, 0x1p-126))
			log = l.fsub(l.floatOp("v_log", l.scaledIf(tiny, x, 32)), l.Select(tiny, l.number(x, 32), l.number(x, 0)))
		}
		if op == ir.Log2 {
			return log
		}
		factor := math.Ln2
		if op == ir.Log10 {
			factor /= math.Ln10
		}
		return l.Select(l.isClass(log, classInfinity), log, l.fadd(l.timesConstant(log, factor)))
	}
	if hasRoughFormula(v.GPU()) {
		return l.fail(v.Type, "%v is supported only as an approximation, which needs the flag afn", v.GPU())
	}
	return l.fail(v.Type, "the operation %v is not supported", v.GPU())
}
