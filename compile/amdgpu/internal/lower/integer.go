package lower

import (
	"math/bits"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// arithmetic expands what selection has no instructions for.
func (l *lowerer) arithmetic() {
	l.rewrite(func(v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpFreeze && v.Args[0].IsUndefined():
			return l.Zero(v.Type)
		case v.Op == ir.OpFreeze:
			return v.Args[0]
		case v.Op == ir.OpICmp && v.Args[0].Type.Kind == ir.Pointer:
			v.Args[0], v.Args[1] = l.asInteger(v.Args[0]), l.asInteger(v.Args[1])
			return v
		case v.Op == ir.OpSwitch:
			return l.widenSwitch(v)
		case !v.Op.IsBinary() && !v.Op.IsCast() && v.Op != ir.OpICmp && v.Op != ir.OpFCmp && v.Op != ir.OpGPU,
			v.Op == ir.OpBitcast, v.Op == ir.OpPtrToInt, v.Op == ir.OpIntToPtr:
			return v
		case v.Type.Kind == ir.Int && v.Args[0].Type.Kind == ir.Int:
			return l.integer(v)
		}
		return l.float(v)
	})
}

// widenSwitch makes a switch compare whole registers. It stays a switch until the optimiser is done,
// which would hoist a test for each case out of a loop.
func (l *lowerer) widenSwitch(v *ir.Value) *ir.Value {
	key := v.Args[0]
	if key.Type.Bits > 64 {
		l.tooWide(v)
		return v
	}
	t := l.registerType(key.Type)
	for i, label := range v.Args[1:] {
		v.Args[1+i] = l.Const(t, label.Imm)
	}
	v.Args[0] = l.resize(key, t, false)
	return v
}

// registerType returns the type of the registers that hold an integer.
func (l *lowerer) registerType(t *ir.Type) *ir.Type {
	if t.Bits > 32 {
		return l.I64
	}
	return l.I32
}

// integer lowers integer arithmetic. The bits of a register above a narrow integer are
// arbitrary, so an operation that would see them works on extended operands.
func (l *lowerer) integer(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[len(v.Args)-1]
	signed := false
	switch v.Op {
	case ir.OpTrunc, ir.OpZExt, ir.OpOr, ir.OpXor:
		return v
	case ir.OpSExt:
		return l.resize(x, v.Type, true)
	case ir.OpAnd:
		if y.Op == ir.OpConst && y.Imm&(y.Imm+1) == 0 && known.Max(x) <= y.Imm {
			return x
		}
		return v
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		if v.Op == ir.OpMul && y.Op == ir.OpConst && bits.OnesCount64(y.Imm) == 1 && !v.Type.IsBool() {
			return l.scale(x, int64(y.Imm))
		}
		if v.Type.Bits >= 8 {
			return v
		}
	case ir.OpAShr, ir.OpSDiv, ir.OpSRem:
		signed = true
	case ir.OpICmp:
		signed = v.Predicate() >= ir.SGT
	case ir.OpGPU:
		signed = v.GPU() == ir.SMin || v.GPU() == ir.SMax || v.GPU() == ir.FirstBitSHigh
	}
	t := l.registerType(x.Type)
	if t == l.I64 && fitsDword(v, x, y, signed) {
		t = l.I32
	}
	result := l.wholeRegisters(v, l.resize(x, t, signed), l.resize(y, t, signed))
	if v.GPU() == ir.ReverseBits {
		result = l.lshr(result, t.Bits-v.Type.Bits)
	}
	return l.zext(result, v.Type)
}

// fitsDword reports whether a 64-bit comparison or division gives the same on the low halves.
func fitsDword(v, x, y *ir.Value, signed bool) bool {
	width := 32
	if signed {
		width = 31
	}
	return (v.Op == ir.OpICmp || ir.OpUDiv <= v.Op && v.Op <= ir.OpSRem) && known.Fits(x, width) && known.Fits(y, width)
}

// wholeRegisters does what v does to operands of 32 or 64 bits.
func (l *lowerer) wholeRegisters(v, x, y *ir.Value) *ir.Value {
	switch v.Op {
	case ir.OpUDiv, ir.OpURem:
		return l.divide(x, y, v.Op == ir.OpURem)
	case ir.OpSDiv, ir.OpSRem:
		return l.divideSigned(x, y, v.Op == ir.OpSRem)
	case ir.OpGPU:
		return l.bitOperation(v.GPU(), x, y)
	case ir.OpICmp:
		if x != v.Args[0] {
			return l.Compare(v.Predicate(), x, y)
		}
	}
	if x != v.Args[0] {
		return l.Binary(v.Op, x, y)
	}
	return v
}

// preference returns the comparison by which an integer minimum or maximum is its first operand.
func preference(op ir.GPUOp) ir.Predicate {
	return [...]ir.Predicate{ir.SLT, ir.SGT, ir.ULT, ir.UGT}[op-ir.SMin]
}

func (l *lowerer) bitOperation(op ir.GPUOp, x, y *ir.Value) *ir.Value {
	wide := x.Type == l.I64
	switch op {
	case ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		if !wide {
			return l.apply(op, x, y)
		}
		return l.Select(l.Compare(preference(op), x, y), x, y)
	case ir.CountBits:
		if !wide {
			return l.GPU(op, l.I32, x)
		}
		low, high := l.halves(x)
		return l.add(l.GPU(op, l.I32, low), l.GPU(op, l.I32, high))
	case ir.ReverseBits:
		if !wide {
			return l.op("v_bfrev_b32", l.I32, x)
		}
		low, high := l.halves(x)
		return l.joined(l.op("v_bfrev_b32", l.I32, high), l.op("v_bfrev_b32", l.I32, low))
	case ir.FirstBitLow:
		return l.findBit(x, false)
	case ir.FirstBitSHigh:
		return l.bitOperation(ir.FirstBitHigh, l.xor(x, l.signOf(x)), nil)
	case ir.FirstBitHigh:
		fromTop := l.findBit(x, true)
		return l.Select(l.is(ir.EQ, fromTop, -1), fromTop, l.sub(l.Const32(x.Type.Bits-1), fromTop))
	}
	return l.fail(x.Type, "the operation %v is not supported", op)
}

// findBit counts the zeros before the first set bit from either end of 32 or 64, and gives -1 for none.
func (l *lowerer) findBit(x *ir.Value, fromTop bool) *ir.Value {
	name := "v_ffbl_b32"
	if fromTop {
		name = "v_ffbh_u32"
	}
	if x.Type == l.I32 {
		return l.op(name, l.I32, x)
	}
	first, second := l.halves(x)
	if fromTop {
		first, second = second, first
	}
	return l.apply(ir.UMin, l.op(name, l.I32, first), l.or(l.op(name, l.I32, second), l.Const32(32)))
}

// mulHigh returns the upper half of an unsigned product.
func (l *lowerer) mulHigh(x, y *ir.Value) *ir.Value {
	if x.Type == l.I32 {
		return l.op("v_mul_hi_u32", l.I32, x, y)
	}
	x0, x1 := l.halves(x)
	y0, y1 := l.halves(y)
	wide := func(x *ir.Value) *ir.Value { return l.zext(x, l.I64) }
	mad := func(x, y, z *ir.Value) *ir.Value { return l.add(l.mul(wide(x), wide(y)), z) }
	low, high := l.halves(mad(x1, y0, wide(l.mulHigh(x0, y0))))
	return l.add(mad(x1, y1, wide(high)), l.lshr(mad(x0, y1, wide(low)), 32))
}

// divide returns an unsigned quotient or remainder. Value numbering shares the work between the two.
func (l *lowerer) divide(n, d *ir.Value, remainder bool) *ir.Value {
	if d.Op == ir.OpConst && d.Imm != 0 {
		q := l.divideByConstant(n, d.Imm)
		if remainder {
			return l.sub(n, l.scale(q, d.Int64()))
		}
		return q
	}
	// The estimate is never too large, and at most two too small.
	q := l.mulHigh(n, l.reciprocal(d))
	r := l.sub(n, l.mul(q, d))
	for range 2 {
		short := l.Compare(ir.UGE, r, d)
		q, r = l.Select(short, l.add(q, l.like(q, 1)), q), l.Select(short, l.sub(r, d), r)
	}
	if remainder {
		return r
	}
	return q
}

// reciprocal returns a little less than 2^width / d: the float unit's estimate, scaled down so
// that it errs low, and then Newton's method in fixed point.
func (l *lowerer) reciprocal(d *ir.Value) *ir.Value {
	l.Flags = 0
	toFloat := func(x *ir.Value) *ir.Value { return l.op("v_cvt_f32_u32", l.F32, x) }
	toInt := func(x *ir.Value) *ir.Value { return l.op("v_cvt_u32_f32", l.I32, x) }
	number := func(n float64) *ir.Value { return l.ConstFloat(l.F32, n) }
	var r *ir.Value
	if d.Type == l.I32 {
		r = toInt(l.fmul(l.op("v_rcp_iflag_f32", l.F32, toFloat(d)), number(1<<32-1<<9)))
	} else {
		low, high := l.halves(d)
		estimate := l.fmul(l.floatOp("v_rcp", l.fma(toFloat(high), number(1<<32), toFloat(low))), number(1<<64-1<<42))
		upper := l.floatOp("v_trunc", l.fmul(estimate, number(0x1p-32)))
		r = l.joined(toInt(l.fma(upper, number(-(1<<32)), estimate)), toInt(upper))
	}
	negated := l.sub(l.like(d, 0), d)
	for range d.Type.Bits / 32 {
		r = l.add(r, l.mulHigh(r, l.mul(negated, r)))
	}
	return r
}

// scaledQuotient returns the quotient and remainder of n * 2^width / d, for n below d.
func scaledQuotient(n, d uint64, width int) (q, r uint64) {
	if width == 32 {
		return n << 32 / d, n << 32 % d
	}
	return bits.Div64(n, 0, d)
}

// divideByConstant multiplies by the reciprocal, rounded up (Granlund and Montgomery, 1994).
func (l *lowerer) divideByConstant(n *ir.Value, d uint64) *ir.Value {
	width, log := n.Type.Bits, bits.Len64(d)-1
	if d == 1<<log {
		return l.lshr(n, log)
	}
	q, r := scaledQuotient(1<<log, d, width)
	excess, low := bits.Mul64(d-r, known.Max(n))
	if width == 32 {
		excess = low >> 32
	}
	if excess < 1<<log { // the rounding never adds up to a whole unit
		return l.lshr(l.mulHigh(n, l.Const(n.Type, q+1)), log)
	}
	// The multiplier needs one more bit, which is added by hand.
	q, _ = scaledQuotient(2<<log-d, d, width)
	t := l.mulHigh(n, l.Const(n.Type, q+1))
	return l.lshr(l.add(l.lshr(l.sub(n, t), 1), t), log)
}

func (l *lowerer) divideSigned(n, d *ir.Value, remainder bool) *ir.Value {
	if known.IsNonNegative(n) && known.IsNonNegative(d) {
		return l.divide(n, d, remainder)
	}
	if q := l.divideSignedByConstant(n, d); q != nil && remainder {
		return l.sub(n, l.scale(q, d.Int64()))
	} else if q != nil {
		return q
	}
	negateIf := func(x, sign *ir.Value) *ir.Value { return l.sub(l.xor(x, sign), sign) }
	magnitude := func(x *ir.Value) *ir.Value {
		switch {
		case x.Op == ir.OpConst:
			return l.like(x, max(x.Int64(), -x.Int64()))
		case x.Type == l.I32:
			return l.apply(ir.SMax, x, l.sub(l.like(x, 0), x))
		}
		return negateIf(x, l.signOf(x))
	}
	sign := l.signOf(n)
	if !remainder {
		sign = l.signOf(l.xor(n, d))
	}
	return negateIf(l.divide(magnitude(n), magnitude(d), remainder), sign)
}

// divideSignedByConstant returns nil unless d is a constant that has a short sequence.
func (l *lowerer) divideSignedByConstant(n, d *ir.Value) *ir.Value {
	if d.Op != ir.OpConst || d.Int64() < 2 {
		return nil
	}
	width, log := n.Type.Bits, bits.Len64(d.Imm)-1
	if d.Imm == 1<<log {
		return l.ashr(l.add(n, l.lshr(l.signOf(n), width-log)), log)
	}
	if width != 32 {
		return nil
	}
	q, _ := scaledQuotient(1<<log, d.Imm, width)
	product := l.add(l.op("v_mul_hi_i32", l.I32, n, l.Const(l.I32, q+1)), n)
	return l.add(l.ashr(product, log), l.lshr(n, width-1))
}
