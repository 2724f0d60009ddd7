package dxil

import (
	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// counter is one of the statistics that reflection reports.
type counter uint8

const (
	uncounted counter = iota
	countInstructions
	countFloats
	countInts
	countUints
	countBranches
	countAtomics
	countBarriers
	countEmits
	countCuts
	countSamples
	countBiases
	countGradients
	countComparisons
	countLoads
	countStores
	countLocalBytes // of arrays, like all that follow
	countLocalAccesses
	countStaticBytes
	countStaticAccesses
	countSharedBytes
	countSharedAccesses
	numCounters
)

var counterNames = [numCounters]string{
	"", "insts", "floats", "ints", "uints", "branches", "atomic", "barrier", "gs_emit", "gs_cut",
	"tex_norm", "tex_bias", "tex_grad", "tex_cmp", "tex_load", "tex_store",
	"array_local_bytes", "array_local_ldst", "array_static_bytes", "array_static_ldst",
	"array_tgsm_bytes", "array_tgsm_ldst",
}

// countCode writes the statistics of a shader's code as metadata.
func (p *Program) countCode() {
	var counts [numCounters]int
	for _, g := range p.m.Globals {
		counts[arrayCounter(g.Value)] += p.recordSize(g.Content)
	}
	for _, f := range p.m.Funcs {
		for v := range f.Instrs() {
			counts[countInstructions]++
			if v.Op == ir.OpAlloca {
				counts[arrayCounter(v)] += p.recordSize(v.Elem())
			} else {
				counts[counterOf(v)]++
			}
		}
	}
	var ops []*ir.Metadata
	for c := countInstructions; c < numCounters; c++ {
		if counts[c] > 0 {
			ops = append(ops, p.m.MDString(counterNames[c]), p.number(counts[c]))
		}
	}
	p.m.SetNamedMetadata("dx.counters", p.m.MDTuple(ops...))
}

// arrayCounter returns the counter of a variable's bytes, if it is an array that can change.
func arrayCounter(variable *ir.Value) counter {
	switch g := variable.Global(); {
	case variable.Type.Elem.Kind != ir.Array:
	case variable.Op == ir.OpAlloca:
		return countLocalBytes
	case variable.Type.Space == ir.SpaceShared:
		return countSharedBytes
	case g != nil && !g.Constant:
		return countStaticBytes
	}
	return uncounted
}

func counterOf(v *ir.Value) counter {
	switch v.Op {
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFCmp, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP,
		ir.OpSIToFP, ir.OpFPTrunc, ir.OpFPExt:
		return countFloats
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpTrunc, ir.OpSExt, ir.OpICmp:
		return countInts
	case ir.OpUDiv, ir.OpURem, ir.OpShl, ir.OpLShr, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpZExt:
		return countUints
	case ir.OpCondBr:
		return countBranches
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return countAtomics
	case ir.OpLoad, ir.OpStore:
		if bytes := arrayCounter(v.Address().Root()); bytes != uncounted {
			return bytes + 1
		}
	case ir.OpCall:
		op, _ := operationOf(v)
		return operationCounter(op)
	}
	return uncounted
}

func operationCounter(op dxop.Op) counter {
	switch op {
	case dxop.FMax, dxop.FMin, dxop.Fma, dxop.Dot2, dxop.Dot3, dxop.Dot4, dxop.Dot2AddHalf:
		return countFloats
	case dxop.IMax, dxop.IMin, dxop.IMad, dxop.Dot4AddI8Packed:
		return countInts
	case dxop.Bfrev, dxop.Countbits, dxop.FirstbitLo, dxop.FirstbitHi, dxop.FirstbitSHi, dxop.UMax, dxop.UMin,
		dxop.UAddc, dxop.UMad, dxop.Msad, dxop.Dot4AddU8Packed:
		return countUints
	case dxop.BufferUpdateCounter, dxop.AtomicBinOp, dxop.AtomicCompareExchange:
		return countAtomics
	case dxop.Barrier:
		return countBarriers
	case dxop.EmitStream:
		return countEmits
	case dxop.CutStream:
		return countCuts
	case dxop.Sample, dxop.SampleLevel, dxop.TextureGather, dxop.TextureGatherRaw:
		return countSamples
	case dxop.SampleBias:
		return countBiases
	case dxop.SampleGrad:
		return countGradients
	case dxop.SampleCmp, dxop.SampleCmpLevelZero, dxop.SampleCmpLevel, dxop.SampleCmpGrad, dxop.SampleCmpBias,
		dxop.TextureGatherCmp:
		return countComparisons
	case dxop.TextureLoad, dxop.BufferLoad, dxop.RawBufferLoad:
		return countLoads
	case dxop.TextureStore, dxop.TextureStoreSample, dxop.BufferStore, dxop.RawBufferStore, dxop.WriteSamplerFeedback,
		dxop.WriteSamplerFeedbackBias, dxop.WriteSamplerFeedbackLevel, dxop.WriteSamplerFeedbackGrad:
		return countStores
	}
	if dxop.FAbs <= op && op <= dxop.Round_z {
		return countFloats
	}
	return uncounted
}
