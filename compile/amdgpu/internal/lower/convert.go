package lower

import (
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// convert turns a float into any number, or an integer into a float, rounding once.
func (l *lowerer) convert(x *ir.Value, to *ir.Type, signed bool) *ir.Value {
	flags := l.Flags
	defer func() { l.Flags = flags }()
	l.Flags = 0
	switch from := x.Type; {
	case from == to:
		return x
	case x.Op == ir.OpConst && from.Kind != ir.Int && to.Kind != ir.Int:
		return l.ConstFloat(to, x.Float64())
	case from.Kind == ir.Int:
		return l.integerToFloat(x, to, signed)
	case from.Kind == ir.BFloat:
		return l.convert(l.fromInteger(l.shl(l.zext(l.asInteger(x), l.I32), 16), l.F32), to, signed)
	case from == l.F16 && to.Kind == ir.Int && to.Bits == 16 && l.t.Generation >= isa.GFX8:
		// It saturates. LLVM promises nothing out of range, but ROCm's library relies on that.
		return l.op("v_cvt"+integerSuffix(signed)[:2]+"16_f16", to, x)
	case from == l.F16:
		return l.convert(l.op("v_cvt_f32_f16", l.F32, x), to, signed)
	case to.Kind == ir.Int:
		return l.zext(l.floatToInteger(x, l.registerType(to), signed), to)
	case from == l.F64 && to != l.F32:
		return l.convert(l.roundToOdd(x), to, signed)
	case to.Kind == ir.BFloat:
		bits := l.asInteger(x)
		nearest := l.add(l.add(bits, l.and(l.lshr(bits, 16), l.Const32(1))), l.Const32(0x7fff))
		bits = l.Select(l.Compare(ir.FUNO, x, x), l.or(bits, l.Const32(1<<22)), nearest)
		return l.fromInteger(l.zext(l.lshr(bits, 16), l.I16), to)
	}
	return l.op("v_cvt"+floatSuffix(to)+floatSuffix(x.Type), to, x)
}

// atLeastSingle widens a float of 16 bits, and leaves any other as it is.
func (l *lowerer) atLeastSingle(x *ir.Value) *ir.Value {
	if x.Type.Bits < 32 {
		return l.convert(x, l.F32, false)
	}
	return x
}

// roundToOdd narrows a double to a float so that rounding that again is like rounding once.
func (l *lowerer) roundToOdd(x *ir.Value) *ir.Value {
	near := l.convert(x, l.F32, false)
	back, bits := l.convert(near, l.F64, false), l.asInteger(near)
	towardZero := l.sub(bits, l.zext(l.Compare(ir.FOGT, l.fabs(back), l.fabs(x)), l.I32))
	return l.fromInteger(l.or(towardZero, l.zext(l.Compare(ir.FONE, back, x), l.I32)), l.F32)
}

func integerSuffix(signed bool) string {
	if signed {
		return "_i32"
	}
	return "_u32"
}

func (l *lowerer) floatToInteger(x *ir.Value, to *ir.Type, signed bool) *ir.Value {
	if to == l.I32 {
		return l.op("v_cvt"+integerSuffix(signed)+floatSuffix(x.Type), to, x)
	}
	whole := l.round(ir.Trunc, l.convert(x, l.F64, false))
	high := l.round(ir.Floor, l.fmul(whole, l.number(whole, 0x1p-32)))
	low := l.fma(high, l.number(whole, -(1<<32)), whole)
	return l.joined(l.floatToInteger(low, l.I32, false), l.floatToInteger(high, l.I32, signed))
}

func (l *lowerer) integerToFloat(x *ir.Value, to *ir.Type, signed bool) *ir.Value {
	if signed && known.IsNonNegative(x) {
		signed = false
	}
	switch {
	case x.Type.IsBool() && signed:
		return l.Select(x, l.ConstFloat(to, -1), l.Zero(to))
	case x.Type.IsBool():
		return l.Select(x, l.ConstFloat(to, 1), l.Zero(to))
	case to.Kind == ir.BFloat && x.Type.Bits > 24:
		return l.convert(l.integerToFloat(x, l.F64, signed), to, signed)
	case to.Bits == 16: // whatever a float would round is too large for a half
		return l.convert(l.integerToFloat(x, l.F32, signed), to, signed)
	case x.Type.Bits <= 32 || !signed && known.Fits(x, 32):
		return l.op("v_cvt"+floatSuffix(to)+integerSuffix(signed), to, l.resize(x, l.I32, signed))
	}
	x = l.resize(x, l.I64, signed)
	low, high := l.halves(x)
	switch {
	case to == l.F64:
		return l.fadd(l.ldexp(l.integerToFloat(high, to, signed), l.Const32(32)), l.integerToFloat(low, to, false))
	case signed:
		sign := l.signOf(x)
		return l.copySign(l.integerToFloat(l.sub(l.xor(x, sign), sign), to, false), high)
	}
	// The top 32 bits decide, if the lowest of them also says whether any other is set.
	shift := l.apply(ir.UMin, l.findBit(high, true), l.Const32(32))
	low, high = l.halves(l.Binary(ir.OpShl, x, l.zext(shift, l.I64)))
	top := l.or(high, l.apply(ir.UMin, low, l.Const32(1)))
	return l.ldexp(l.integerToFloat(top, to, false), l.sub(l.Const32(32), shift))
}
