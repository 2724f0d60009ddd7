package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/dxil/internal/directx"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// directOp is a DXIL operation that takes the same operands as a GPU operation.
type directOp struct {
	op dxop.Op
	on overloading
}

// overloading says which type names an operation's function.
type overloading uint8

const (
	onOperand overloading = iota
	onResult
	onNothing
)

var direct = [ir.NumGPUOps]directOp{
	ir.FAbs: {op: dxop.FAbs}, ir.Saturate: {op: dxop.Saturate}, ir.Frac: {op: dxop.Frc},
	ir.Floor: {op: dxop.Round_ni}, ir.Ceil: {op: dxop.Round_pi}, ir.Trunc: {op: dxop.Round_z},
	ir.RoundEven: {op: dxop.Round_ne}, ir.Sqrt: {op: dxop.Sqrt}, ir.Rsqrt: {op: dxop.Rsqrt},
	ir.Exp2: {op: dxop.Exp}, ir.Log2: {op: dxop.Log},
	ir.Sin: {op: dxop.Sin}, ir.Cos: {op: dxop.Cos}, ir.Tan: {op: dxop.Tan},
	ir.Asin: {op: dxop.Asin}, ir.Acos: {op: dxop.Acos}, ir.Atan: {op: dxop.Atan},
	ir.Sinh: {op: dxop.Hsin}, ir.Cosh: {op: dxop.Hcos}, ir.Tanh: {op: dxop.Htan},
	ir.FMin: {op: dxop.FMin}, ir.SMin: {op: dxop.IMin}, ir.UMin: {op: dxop.UMin},
	ir.FMax: {op: dxop.FMax}, ir.SMax: {op: dxop.IMax}, ir.UMax: {op: dxop.UMax},
	ir.FMad: {op: dxop.FMad}, ir.SMad: {op: dxop.IMad}, ir.UMad: {op: dxop.UMad}, ir.Fma: {op: dxop.Fma},
	ir.ReverseBits: {op: dxop.Bfrev}, ir.CountBits: {op: dxop.Countbits}, ir.FirstBitLow: {op: dxop.FirstbitLo},
	ir.MakeDouble: {dxop.MakeDouble, onResult},

	ir.Ddx: {op: dxop.DerivCoarseX}, ir.DdxCoarse: {op: dxop.DerivCoarseX}, ir.DdxFine: {op: dxop.DerivFineX},
	ir.Ddy: {op: dxop.DerivCoarseY}, ir.DdyCoarse: {op: dxop.DerivCoarseY}, ir.DdyFine: {op: dxop.DerivFineY},
	ir.Discard:                 {dxop.Discard, onNothing},
	ir.IsHelperLane:            {dxop.IsHelperLane, onResult},
	ir.RenderTargetSampleCount: {dxop.RenderTargetGetSampleCount, onNothing},

	ir.ThreadID:            {dxop.ThreadId, onResult},
	ir.GroupID:             {dxop.GroupId, onResult},
	ir.ThreadIDInGroup:     {dxop.ThreadIdInGroup, onResult},
	ir.FlatThreadIDInGroup: {dxop.FlattenedThreadIdInGroup, onResult},
	ir.Barrier:             {dxop.Barrier, onNothing},
	ir.WaveLaneIndex:       {dxop.WaveGetLaneIndex, onNothing},
	ir.WaveLaneCount:       {dxop.WaveGetLaneCount, onNothing},
	ir.WaveIsFirstLane:     {dxop.WaveIsFirstLane, onNothing},
	ir.WaveAny:             {dxop.WaveAnyTrue, onNothing},
	ir.WaveAll:             {dxop.WaveAllTrue, onNothing},
	ir.WaveCountBits:       {dxop.WaveAllBitCount, onNothing},
	ir.WavePrefixCountBits: {dxop.WavePrefixBitCount, onNothing},
	ir.WaveAllEqual:        {op: dxop.WaveActiveAllEqual},
	ir.WaveReadFirst:       {op: dxop.WaveReadLaneFirst},
	ir.WaveReadLane:        {op: dxop.WaveReadLaneAt},
	ir.QuadReadLane:        {op: dxop.QuadReadLaneAt},

	ir.SetMeshOutputCounts:   {dxop.SetMeshOutputCounts, onNothing},
	ir.IgnoreHit:             {dxop.IgnoreHit, onNothing},
	ir.AcceptHit:             {dxop.AcceptHitAndEndSearch, onNothing},
	ir.QueryProceed:          {dxop.RayQuery_Proceed, onResult},
	ir.QueryAbort:            {dxop.RayQuery_Abort, onNothing},
	ir.QueryCommitTriangle:   {dxop.RayQuery_CommitNonOpaqueTriangleHit, onNothing},
	ir.QueryCommitProcedural: {dxop.RayQuery_CommitProceduralPrimitiveHit, onNothing},
}

// isNative reports whether DXIL has a GPU operation or an intrinsic, or it must be expanded into others.
func isNative(v *ir.Value) bool {
	switch v.GPU() {
	case ir.NotGPU:
		return isAddWithCarry(v)
	case ir.IsNaN, ir.IsInf, ir.IsFinite, ir.Dot2AddHalf, ir.Dot4AddI8, ir.Dot4AddU8:
		return true
	case ir.FDot:
		lanes := v.Args[0].Type.Lanes()
		return v.Type.Bits < 64 && 2 <= lanes && lanes <= 4
	}
	return direct[v.GPU()].op != 0
}

func isAddWithCarry(call *ir.Value) bool {
	return opt.IsIntrinsic(call.Callee(), "uadd.with.overflow") && len(call.Args) == 3 && len(call.Type.Fields) == 2 &&
		call.Args[0].Type.Scalar().Bits == 32 && call.Type.Fields[1].Scalar().Bits == 1
}

func (l *lowering) lowerDirect(v *ir.Value, row directOp) *ir.Value {
	var on *ir.Type
	switch row.on {
	case onOperand:
		on = v.Args[0].Type
	case onResult:
		on = v.Type
	}
	if v.Type == l.Void {
		return l.do(row.op, on, v.Args...)
	}
	return l.call(row.op, on, v.Type, v.Args...)
}

func (l *lowering) lowerArithmetic(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch op := v.GPU(); op {
	case ir.IsNaN, ir.IsInf, ir.IsFinite:
		return l.special(dxop.IsNaN+dxop.Op(op-ir.IsNaN), x)
	case ir.FirstBitHigh, ir.FirstBitSHigh:
		fromTop := l.call(dxop.FirstbitHi+dxop.Op(op-ir.FirstBitHigh), x.Type, v.Type, x)
		return directx.Mirror(l.Builder, fromTop, x.Type.Bits)
	case ir.F32ToF16:
		return l.call(dxop.LegacyF32ToF16, nil, v.Type, l.convert(x, l.F32))
	case ir.F16ToF32:
		return l.convert(l.call(dxop.LegacyF16ToF32, nil, l.F32, l.word(x)), v.Type)
	case ir.DoubleLow, ir.DoubleHigh:
		return l.field(l.splitDouble(x), int(op-ir.DoubleLow), v.Type)
	case ir.FDot:
		return l.call(dxop.Dot2+dxop.Op(x.Type.Len-2), v.Type, v.Type, append(l.scalars(x), l.scalars(v.Args[1])...)...)
	case ir.Dot2AddHalf:
		halves := l.convertAll(append(l.scalars(x), l.scalars(v.Args[1])...), l.F16)
		return l.call(dxop.Dot2AddHalf, v.Type, v.Type, append(v.Args[2:], halves...)...)
	case ir.Dot4AddI8, ir.Dot4AddU8:
		return l.call(dxop.Dot4AddI8Packed+dxop.Op(op-ir.Dot4AddI8), v.Type, v.Type, v.Args[2], x, v.Args[1])
	case ir.Msad:
		return l.absoluteDifferences(v)
	}
	return l.unsupported(v.Type, v.GPU().String())
}

func (l *lowering) splitDouble(x *ir.Value) *ir.Value {
	return l.call(dxop.SplitDouble, x.Type, l.types.words("splitdouble", 2), x)
}

// special tests for a class of floats. Halves have to be widened first.
func (l *lowering) special(op dxop.Op, x *ir.Value) *ir.Value {
	if x.Type.Bits < 64 {
		x = l.convert(x, l.F32)
	}
	return l.call(op, x.Type, l.Bool, x)
}

// absoluteDifferences compares a reference with the four windows of four bytes in a
// source of eight.
func (l *lowering) absoluteDifferences(v *ir.Value) *ir.Value {
	source, sums := l.scalars(v.Args[1]), l.scalars(v.Args[2])
	return l.assemble(v.Type, func(i int, t *ir.Type) *ir.Value {
		window := source[0]
		if i > 0 {
			low := l.Binary(ir.OpLShr, window, l.Const(window.Type, uint64(8*i)))
			window = l.Binary(ir.OpOr, low, l.Binary(ir.OpShl, source[1], l.Const(window.Type, uint64(32-8*i))))
		}
		return l.call(dxop.Msad, t, t, v.Args[0], window, sums[i])
	})
}

// repack does a bitcast between types whose lanes differ in width.
func (l *lowering) repack(x *ir.Value, t *ir.Type) *ir.Value {
	from, to := x.Type.Scalar().Bits, t.Scalar().Bits
	if max(from, to)%min(from, to) != 0 {
		return l.unsupported(t, "a bitcast between these types")
	}
	lanes, wide, narrow := l.scalars(x), l.Int(max(from, to)), l.Int(min(from, to))
	return l.assemble(t, func(i int, scalar *ir.Type) *ir.Value {
		if from >= to {
			bits := l.Binary(ir.OpLShr, l.convert(lanes[i*to/from], wide), l.Const(wide, uint64(i*to%from)))
			return l.convert(opt.Resize(l.Builder, bits, narrow), scalar)
		}
		bits := l.Zero(wide)
		for j := range to / from {
			piece := l.convert(l.convert(lanes[i*to/from+j], narrow), wide)
			bits = l.Binary(ir.OpOr, l.Binary(ir.OpShl, piece, l.Const(wide, uint64(j*from))), bits)
		}
		return l.convert(bits, scalar)
	})
}

// addWithCarry lowers llvm.uadd.with.overflow.
func (l *lowering) addWithCarry(call *ir.Value) *ir.Value {
	xs, ys := l.scalars(call.Args[0]), l.scalars(call.Args[1])
	results := make([]*ir.Value, len(xs))
	return l.assemble(call.Type, func(i int, t *ir.Type) *ir.Value {
		if i < len(xs) {
			results[i] = l.call(dxop.UAddc, t, l.types.named("i32c", l.I32, l.Bool), xs[i], ys[i])
		}
		return l.field(results[i%len(xs)], i/len(xs), t)
	})
}

// The sets of floats that llvm.is.fpclass can ask for.
const (
	classNaN          = 0x3
	classNegativeZero = 0x20
	classNormal       = 0x108
	classFinite       = 0x1F8
	classInfinite     = 0x204
)

// classify lowers llvm.is.fpclass.
func (l *lowering) classify(call *ir.Value) *ir.Value {
	xs, class := l.scalars(call.Args[0]), call.Args[1].Imm
	test := slices.Index([]uint64{classNaN, classInfinite, classFinite, classNormal}, class)
	return l.assemble(call.Type, func(i int, t *ir.Type) *ir.Value {
		x := xs[i]
		switch {
		case class == classNegativeZero:
			bits := l.convert(x, l.Int(x.Type.Bits))
			return l.Compare(ir.EQ, bits, l.Const(bits.Type, 1<<(x.Type.Bits-1)))
		case class == classNormal && x.Type.Bits == 16: // widening would make a subnormal normal
			exponent := l.Binary(ir.OpAnd, l.convert(x, l.I16), l.Const(l.I16, 0x7C00))
			return l.Compare(ir.ULT, l.Binary(ir.OpSub, exponent, l.Const(l.I16, 0x400)), l.Const(l.I16, 0x7800))
		case test < 0:
			return l.unsupported(t, "this class in llvm.is.fpclass")
		}
		return l.special(dxop.IsNaN+dxop.Op(test), x)
	})
}
