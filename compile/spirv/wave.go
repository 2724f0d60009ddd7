package spirv

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// reductions gives the instruction for integers, floats and booleans.
var reductions = [...][3]spv.Op{
	ir.ReduceSum:      {spv.OpGroupNonUniformIAdd, spv.OpGroupNonUniformFAdd},
	ir.ReduceUSum:     {spv.OpGroupNonUniformIAdd},
	ir.ReduceProduct:  {spv.OpGroupNonUniformIMul, spv.OpGroupNonUniformFMul},
	ir.ReduceUProduct: {spv.OpGroupNonUniformIMul},
	ir.ReduceMin:      {spv.OpGroupNonUniformSMin, spv.OpGroupNonUniformFMin},
	ir.ReduceMax:      {spv.OpGroupNonUniformSMax, spv.OpGroupNonUniformFMax},
	ir.ReduceUMin:     {spv.OpGroupNonUniformUMin, 0, spv.OpGroupNonUniformLogicalAnd},
	ir.ReduceUMax:     {spv.OpGroupNonUniformUMax, 0, spv.OpGroupNonUniformLogicalOr},
	ir.ReduceAnd:      {spv.OpGroupNonUniformBitwiseAnd, 0, spv.OpGroupNonUniformLogicalAnd},
	ir.ReduceOr:       {spv.OpGroupNonUniformBitwiseOr, 0, spv.OpGroupNonUniformLogicalOr},
	ir.ReduceXor:      {spv.OpGroupNonUniformBitwiseXor, 0, spv.OpGroupNonUniformLogicalXor},
}

// waveOps are the wave operations that are one instruction, on the subgroup and the same operands.
var waveOps = [ir.NumGPUOps]spv.Op{
	ir.WaveIsFirstLane: spv.OpGroupNonUniformElect, ir.WaveBallot: spv.OpGroupNonUniformBallot,
	ir.WaveAny: spv.OpGroupNonUniformAny, ir.WaveAll: spv.OpGroupNonUniformAll,
	ir.WaveReadFirst: spv.OpGroupNonUniformBroadcastFirst, ir.WaveReadLane: spv.OpGroupNonUniformShuffle,
	ir.QuadReadLane: spv.OpGroupNonUniformQuadBroadcast, ir.QuadSwap: spv.OpGroupNonUniformQuadSwap,
}

func (e *emitter) subgroup(op spv.Op, t *ir.Type, operands ...uint32) id {
	return e.op(op, t, slices.Insert(operands, 0, e.number(uint32(spv.ScopeSubgroup)))...)
}

func (e *emitter) wave(v *ir.Value) id {
	e.needs(Vulkan1_1, v.Pos, "a wave operation")
	e.quads = e.quads || v.GPU() >= ir.QuadReadLane
	switch op := v.GPU(); op {
	case ir.WaveAllEqual:
		return e.eachLane(v.Type, v.Args, func(lanes []id) id {
			return e.subgroup(spv.OpGroupNonUniformAllEqual, e.m.Bool, lanes...)
		})
	case ir.WaveCountBits:
		return e.countBallot(v, spv.GroupOperationReduce)
	case ir.WavePrefixCountBits, ir.WaveMultiPrefixCountBits:
		return e.countBallot(v, spv.GroupOperationExclusiveScan)
	case ir.WaveReduce:
		return e.reduce(v, spv.GroupOperationReduce)
	case ir.WavePrefix:
		return e.reduce(v, spv.GroupOperationExclusiveScan)
	case ir.WaveMultiPrefix:
		return e.reduce(v, spv.GroupOperationPartitionedExclusiveScanEXT, e.of(v.Operand("mask")))
	case ir.WaveMatch:
		return e.op(spv.OpGroupNonUniformPartitionEXT, v.Type, e.of(v.Args[0]))
	case ir.QuadAny, ir.QuadAll:
		x, join := e.of(v.Args[0]), [...]spv.Op{spv.OpLogicalOr, spv.OpLogicalAnd}[op-ir.QuadAny]
		for direction := range uint32(2) {
			x = e.op(join, v.Type, x, e.subgroup(spv.OpGroupNonUniformQuadSwap, v.Type, x, e.number(direction)))
		}
		return x
	case ir.WaveReadLane, ir.QuadReadLane, ir.QuadSwap:
		return e.subgroup(waveOps[op], v.Type, e.of(v.Args[0]), e.index(v.Args[1]))
	default:
		return e.subgroup(waveOps[op], v.Type, e.ofAll(v.Args)...)
	}
}

// index returns x as an unsigned word, and as a constant if it is one.
func (e *emitter) index(x *ir.Value) id {
	if x.Op == ir.OpConst {
		return e.number(uint32(x.Imm))
	}
	return e.resize(e.of(x), x.Type, e.m.I32)
}

func (e *emitter) countBallot(v *ir.Value, over spv.GroupOperation) id {
	t := e.m.Vector(e.m.I32, 4)
	ballot := e.subgroup(spv.OpGroupNonUniformBallot, t, e.of(v.Args[0]))
	if mask := v.Operand("mask"); mask != nil {
		ballot = e.op(spv.OpBitwiseAnd, t, ballot, e.of(mask))
	}
	return e.subgroup(spv.OpGroupNonUniformBallotBitCount, v.Type, uint32(over), ballot)
}

func (e *emitter) reduce(v *ir.Value, over spv.GroupOperation, mask ...id) id {
	scalar := v.Type.Scalar()
	op := reductions[v.Operand("reduction").Imm][bit(scalar.Kind == ir.Float)+2*bit(scalar.IsBool())]
	if op == 0 {
		e.failf(v.Pos, "this wave operation is not supported for a %s in SPIR-V", typeName(scalar))
	}
	return e.subgroup(op, v.Type, append([]uint32{uint32(over), e.of(v.Args[0])}, mask...)...)
}
