package lower

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container"
)

// This file does arithmetic on integers of 65 to 128 bits as two halves of 64. Selection
// can move and regroup such integers, but not compute with them.

func isWide(v *ir.Value) bool { return v.Type.Kind == ir.Int && v.Type.Bits > 64 }

type wideInt struct{ low, high *ir.Value }

func (l *lowerer) splitWideIntegers() {
	computes := func(v *ir.Value) bool {
		return (isWide(v) || slices.ContainsFunc(v.Args, isWide)) &&
			(v.Op.IsBinary() || v.Op == ir.OpICmp || v.Op == ir.OpGPU ||
				v.Op.IsCast() && v.Op != ir.OpBitcast && v.Op != ir.OpPtrToInt && v.Op != ir.OpIntToPtr)
	}
	for v := range l.Func.Instrs() {
		if computes(v) {
			l.rewrite(func(v *ir.Value) *ir.Value {
				if !computes(v) {
					return v
				}
				return l.wideOperation(v)
			})
			return
		}
	}
}

// split extends x to 128 bits.
func (l *lowerer) split(x *ir.Value, signed bool) wideInt {
	if !isWide(x) || x.Op == ir.OpConst {
		low := l.resize(x, l.I64, signed)
		switch {
		case signed:
			return wideInt{low, l.signOf(low)}
		case isWide(x): // a wide constant is sign-extended, as far as its own width
			return wideInt{low, l.lshr(l.signOf(low), 128-x.Type.Bits)}
		}
		return wideInt{low, l.Zero(l.I64)}
	}
	words := opt.Parts(l.Builder, l.Cast(ir.OpBitcast, x, l.dwords(container.AlignUp(x.Type.Bits, 32)/32)))
	high := l.fromWords(words[2:], l.Int(x.Type.Bits-64))
	return wideInt{l.joined(words[0], words[1]), l.resize(high, l.I64, signed)}
}

// unsplit truncates x to t.
func (l *lowerer) unsplit(x wideInt, t *ir.Type) *ir.Value {
	if t.Bits <= 64 {
		return l.zext(x.low, t)
	}
	return l.Cast(ir.OpBitcast, l.tuple(l.pack(x.low, x.high)[:container.AlignUp(t.Bits, 32)/32]), t)
}

func (l *lowerer) wideOperation(v *ir.Value) *ir.Value {
	switch op := v.GPU(); {
	case max(v.Type.Bits, v.Args[0].Type.Bits) > 128 || v.Args[0].Type.Kind != ir.Int || v.Type.Kind != ir.Int:
		return l.tooWide(v)
	case ir.SMin <= op && op <= ir.UMax:
		test := l.Func.NewValue(ir.OpICmp, l.Bool, v.Args...)
		test.Imm = uint64(preference(op))
		return l.Select(l.wideOperation(test), v.Args[0], v.Args[1])
	case op == ir.CountBits, op == ir.FirstBitLow, op == ir.FirstBitHigh, op == ir.ReverseBits:
		return l.wideBits(op, l.split(v.Args[0], false), v.Type)
	}
	signed := v.Op == ir.OpSExt || v.Op == ir.OpAShr || v.Op == ir.OpICmp && v.Predicate() >= ir.SGT
	x, y := l.split(v.Args[0], signed), l.split(v.Args[len(v.Args)-1], signed)
	carry := func(less, greater *ir.Value) *ir.Value { return l.zext(l.Compare(ir.ULT, less, greater), l.I64) }
	switch v.Op {
	case ir.OpTrunc, ir.OpZExt, ir.OpSExt:
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		x = wideInt{l.Binary(v.Op, x.low, y.low), l.Binary(v.Op, x.high, y.high)}
	case ir.OpAdd:
		low := l.add(x.low, y.low)
		x = wideInt{low, l.add(l.add(x.high, y.high), carry(low, x.low))}
	case ir.OpSub:
		x = wideInt{l.sub(x.low, y.low), l.sub(l.sub(x.high, y.high), carry(x.low, y.low))}
	case ir.OpMul:
		x = wideInt{l.mul(x.low, y.low), l.add(l.add(l.mulHigh(x.low, y.low), l.mul(x.low, y.high)), l.mul(x.high, y.low))}
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		x = l.wideShift(v.Op, x, y.low)
	case ir.OpICmp:
		unsigned := v.Predicate()
		if signed {
			unsigned -= ir.SGT - ir.UGT
		}
		return l.Select(l.Compare(ir.EQ, x.high, y.high), l.Compare(unsigned, x.low, y.low),
			l.Compare(v.Predicate(), x.high, y.high))
	default:
		return l.tooWide(v)
	}
	return l.unsplit(x, v.Type)
}

func (l *lowerer) wideBits(op ir.GPUOp, x wideInt, t *ir.Type) *ir.Value {
	if op == ir.ReverseBits {
		reversed := wideInt{l.apply(op, x.high), l.apply(op, x.low)}
		return l.unsplit(l.wideShift(ir.OpLShr, reversed, l.ConstInt(l.I64, int64(128-t.Bits))), t)
	}
	low, high := l.GPU(op, t, x.low), l.GPU(op, t, x.high)
	if op == ir.CountBits {
		return l.add(low, high)
	}
	high = l.or(high, l.like(high, 64)) // which leaves -1, for no bit, as it is
	if op == ir.FirstBitLow {
		return l.apply(ir.UMin, low, high)
	}
	return l.apply(ir.SMax, low, high)
}

func (l *lowerer) tooWide(v *ir.Value) *ir.Value {
	name := v.Op.String()
	if v.Op == ir.OpGPU {
		name = v.GPU().String()
	}
	return l.fail(v.Type, "%s on an integer of %d bits is not supported", name, max(v.Type.Bits, v.Args[0].Type.Bits))
}

func (l *lowerer) wideShift(op ir.Op, x wideInt, amount *ir.Value) wideInt {
	// Bits leave the half "from" for the half "to".
	from, to, onward, back, fill := x.high, x.low, ir.OpLShr, ir.OpShl, l.Zero(l.I64)
	switch op {
	case ir.OpShl:
		from, to, onward, back = x.low, x.high, ir.OpShl, ir.OpLShr
	case ir.OpAShr:
		fill = l.signOf(x.high)
	}
	n, far := l.and(amount, l.like(amount, 63)), l.is(ir.UGE, amount, 64)
	moved := l.Binary(op, from, n)
	crossing := l.Binary(back, l.shift(back, from, 1), l.xor(n, l.like(n, 63)))
	from, to = l.Select(far, fill, moved), l.Select(far, moved, l.or(l.Binary(onward, to, n), crossing))
	if op == ir.OpShl {
		return wideInt{from, to}
	}
	return wideInt{to, from}
}
