package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// needs is what a function and those it calls ask of the hardware. The validator works
// the same out from the code and wants an exact match, so its oddities are followed.
type needs struct {
	flags  flags
	stages dxbc.Stages // those that may run it
	model  int         // the x of the least shader model 6.x
	shared set[*ir.Global]

	// These are of the function alone.
	callees   set[*ir.Function]
	resources set[*resource]
}

// set is a map that is made on first use.
type set[T comparable] map[T]bool

func (s *set[T]) add(item T) {
	if *s == nil {
		*s = set[T]{}
	}
	(*s)[item] = true
}

const groupStages dxbc.Stages = 1<<dxbc.StageCompute | 1<<dxbc.StageMesh | 1<<dxbc.StageAmplification | 1<<dxbc.StageNode

// The x of the validators 1.x that changed a rule.
const (
	validatorPatchLayers = 4 // a layer or viewport counts as an input of the tessellation stages
	validatorUsage       = signature.ValidatorUsage
	validatorArrayCounts = 6 // each element of an array counts as a UAV
	validatorPerFunction = 8 // flags follow what a function uses, and not the module
	validatorFeedback    = 9 // sampler feedback sets its flag
)

func (p *Program) findNeeds() {
	p.needs = map[*ir.Function]*needs{}
	functions := p.m.Definitions()
	common := p.optionFlags() | p.legacyFlags()
	for _, f := range functions {
		n := &needs{flags: common, stages: dxop.AllStages}
		for v := range f.Instrs() {
			p.noteInstruction(n, v)
		}
		if e := p.entryOf(f); e != nil && e.Func == f {
			n.flags |= p.signatureFlags(e)
		}
		p.needs[f] = n
	}
	for again := true; again; {
		again = false
		for _, f := range functions {
			for callee := range p.needs[f].callees {
				again = p.needs[f].inherit(p.needs[callee]) || again
			}
		}
	}
	p.flags = p.optionFlags() | p.resourceFlags()
	for _, f := range functions {
		n, e := p.needs[f], p.entryOf(f)
		if e != nil && n.flags&flagDerivatives != 0 && (e.Stage == ir.Mesh || e.Stage == ir.Amplification) {
			n.flags |= flagMeshDerivatives
		}
		p.flags |= n.flags &^ (flagDerivatives | flagNeedsGroup)
	}
}

// inherit adds what a callee needs, and reports whether that was news.
func (n *needs) inherit(callee *needs) bool {
	if callee == nil {
		return false
	}
	before, count := *n, len(n.shared)
	n.flags, n.stages, n.model = n.flags|callee.flags, n.stages&callee.stages, max(n.model, callee.model)
	for g := range callee.shared {
		n.shared.add(g)
	}
	return n.flags != before.flags || n.stages != before.stages || n.model != before.model || len(n.shared) != count
}

func (p *Program) optionFlags() flags {
	return flagNoOptimization.when(p.extras.Unoptimized || p.options.Unoptimized && !p.fromLLVM) |
		flagAllResourcesBound.when(p.options.AllResourcesBound) | flagNativeLowPrecision.when(p.m.Shader.Native16Bit)
}

// unaliased is flagNoAliasing, if the module may promise that.
func (p *Program) unaliased() flags {
	return flagNoAliasing.when(p.model >= advancedModel && !p.options.ResourcesMayAlias && !p.extras.ResourcesMayAlias)
}

// legacyFlags returns what older validators say of every function because of the module that it is in.
func (p *Program) legacyFlags() (f flags) {
	if p.validator >= validatorPerFunction {
		return 0
	}
	for _, r := range p.resources {
		f |= (p.unaliased() | flagWritableMSAA.when(r.Multisampled)).when(r.class == dxbc.ClassUAV)
	}
	for _, s := range p.m.Shader.Subobjects {
		const allowAdditions = 4
		f |= flagRaytracing1_1.when(s.Kind == "RaytracingPipelineConfig1" ||
			s.Kind == "StateObjectConfig" && len(s.Numbers) > 0 && s.Numbers[0]&allowAdditions != 0)
	}
	return f
}

// resourceFlags returns the flags that follow from the module's bindings.
func (p *Program) resourceFlags() (f flags) {
	uavs := 0
	for _, r := range p.resources {
		f |= flagRawBuffers.when(r.isRawOrStructured()) | flagROVs.when(r.Ordered)
		if r.class != dxbc.ClassUAV {
			continue
		}
		if uavs++; p.validator >= validatorArrayCounts {
			uavs += int(r.Count) - 1
		}
	}
	stage := p.m.Shader.Stage
	beforePixels := ir.Vertex <= stage && stage <= ir.Domain || p.validator < validatorPerFunction && stage > ir.Compute
	return f | flag64UAVs.when(uavs > 8) | flagUAVsAtEveryStage.when(uavs > 0 && beforePixels)
}

func (p *Program) signatureFlags(e *entry) flags {
	has := func(s signature.Signature, kinds ...dxbc.SemanticKind) bool {
		return slices.ContainsFunc(s, func(e *signature.Element) bool { return slices.Contains(kinds, e.Kind) })
	}
	layered := func(s signature.Signature) bool {
		return has(s, dxbc.SemanticRenderTargetArrayIndex, dxbc.SemanticViewPortArrayIndex)
	}
	tessellates := e.Stage == ir.Hull || e.Stage == ir.Domain
	return flagArrayIndex.when((tessellates && p.validator >= validatorPatchLayers || e.Stage == ir.Geometry) &&
		layered(e.inputs)) |
		flagArrayIndex.when((tessellates || e.Stage == ir.Vertex) && layered(e.outputs)) |
		flagShadingRate.when(has(e.inputs, dxbc.SemanticShadingRate) || has(e.outputs, dxbc.SemanticShadingRate)) |
		flagBarycentrics.when(has(e.inputs, dxbc.SemanticBarycentrics) && p.validator >= validatorArrayCounts) |
		flagStencilRef.when(has(e.outputs, dxbc.SemanticStencilRef))
}

func typeFlags(t *ir.Type) flags {
	switch {
	case t.Kind == ir.Pointer:
		return flagNeedsGroup.when(t.Space == ir.SpaceShared)
	case t.Bits == 16:
		return flagLowPrecision
	case t.Bits != 64:
		return 0
	case t.Kind == ir.Float:
		return flagDoubles
	}
	return flagInt64
}

func (p *Program) noteInstruction(n *needs, v *ir.Value) {
	op, isOperation := operationOf(v)
	if v.Op == ir.OpCall && !isOperation {
		n.callees.add(v.Callee())
		return
	}
	if v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement {
		return
	}
	f := typeFlags(v.Type)
	for _, arg := range v.Args {
		if f |= typeFlags(arg.Type); arg.Type.Space == ir.SpaceShared && arg.Root().Global() != nil {
			n.shared.add(arg.Root().Global())
		}
	}
	switch v.Op {
	case ir.OpFDiv, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPToUI, ir.OpFPToSI:
		f |= flagDoubleExtensions.when(f&flagDoubles != 0)
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		f |= flagAtomic64Shared.when(f&flagInt64 != 0)
	}
	if n.flags |= f; isOperation {
		p.noteOperation(n, v, op)
	}
}

func (p *Program) noteOperation(n *needs, v *ir.Value, op dxop.Op) {
	n.stages, n.model = n.stages&op.Stages(), max(n.model, op.LinkedModel())
	if op.TakesDerivatives() && p.validator < validatorPerFunction {
		n.stages &^= groupStages
	}
	if op == dxop.AnnotateHandle && p.validator == op.Model() {
		n.model = max(n.model, op.Model())
	}
	n.flags |= flagWaves.when(op.IsWave()) | flagDerivatives.when(op.TakesDerivatives()) | operationFlags(op)
	if r := p.handles[v]; r != nil {
		n.resources.add(r)
		n.flags |= flagRawBuffers.when(r.variable != nil && r.isRawOrStructured())
		if p.isSeenAsUAV(r) && p.validator >= validatorPerFunction {
			n.flags |= p.unaliased() | flagWritableMSAA.when(r.Multisampled)
		}
	}
	switch op {
	case dxop.AttributeAtVertex:
		n.flags |= flagBarycentrics.when(p.validator >= validatorArrayCounts)
	case dxop.CreateHandleFromHeap:
		n.flags |= flagResourceHeap << v.Args[2].Imm
	case dxop.WriteSamplerFeedback, dxop.WriteSamplerFeedbackBias, dxop.WriteSamplerFeedbackLevel,
		dxop.WriteSamplerFeedbackGrad:
		n.flags |= flagSamplerFeedback.when(p.validator >= validatorFeedback)
	case dxop.Barrier:
		if ir.BarrierFlags(v.Args[1].Imm)&^ir.FenceDevice != 0 {
			n.flags, n.stages = n.flags|flagNeedsGroup, n.stages&(groupStages|1<<dxbc.StageLibrary)
		}
	case dxop.AtomicBinOp, dxop.AtomicCompareExchange:
		if r := p.handles[v.Args[1]]; v.Type.Bits == 64 {
			n.flags |= flagAtomic64Typed.when(r.isTyped()) | flagAtomic64Heap.when(p.isSeenAsHeap(r))
			n.model = max(n.model, flagAtomic64Typed.model())
		}
	case dxop.BufferLoad, dxop.TextureLoad:
		r := p.handles[v.Args[1]]
		_, count := r.components()
		n.flags |= flagTypedUAVLoads.when(p.isSeenAsUAV(r) && (r.isTyped() && count > 1 || p.validator == 0))
		n.flags |= flagAdvancedTextureOps.when(op == dxop.TextureLoad && hasComputedOffset(v.Args[6:9]))
	case dxop.Sample, dxop.SampleBias, dxop.SampleGrad, dxop.SampleCmp, dxop.SampleCmpBias, dxop.SampleCmpGrad:
		clamp := v.Args[len(v.Args)-2]
		if p.validator >= validatorPerFunction && !p.isFixture() { // the validator counts a clamp, and LLVM does not
			n.flags |= flagTiledResources.when(!clamp.IsUndefined() && !clamp.IsZero())
		}
		n.flags &^= flagCompareGradientOrBias // the last such operation decides
		n.flags |= flagCompareGradientOrBias.when(op >= dxop.SampleCmpGrad)
		fallthrough
	case dxop.SampleLevel, dxop.SampleCmpLevelZero:
		n.flags |= flagAdvancedTextureOps.when(hasComputedOffset(v.Args[7:10]))
	}
}

func hasComputedOffset(offsets []*ir.Value) bool {
	return slices.ContainsFunc(offsets, (*ir.Value).IsLocal)
}

// isSeenAsUAV reports whether the validator can tell that r is a UAV. In a library without
// annotations it does not look through an array.
func (p *Program) isSeenAsUAV(r *resource) bool {
	return r.class == dxbc.ClassUAV && (r.Count == 1 || !p.isLibrary() || p.annotatesHandles())
}

// isSeenAsHeap reports whether the validator finds no binding for a handle of r, as it does not for a library's arrays.
func (p *Program) isSeenAsHeap(r *resource) bool {
	return r.variable == nil || p.isLibrary() && r.Count != 1
}

// operationFlags returns the flags that follow from an operation whatever its operands.
func operationFlags(op dxop.Op) flags {
	switch op {
	case dxop.CheckAccessFullyMapped:
		return flagTiledResources
	case dxop.Msad:
		return flagMsad
	case dxop.Fma:
		return flagDoubleExtensions
	case dxop.InnerCoverage:
		return flagInnerCoverage
	case dxop.ViewID:
		return flagViewID
	case dxop.AllocateRayQuery, dxop.GeometryIndex:
		return flagRaytracing1_1
	case dxop.TextureStoreSample:
		return flagWritableMSAA | flagAdvancedTextureOps
	case dxop.SampleCmpLevel, dxop.TextureGatherRaw:
		return flagAdvancedTextureOps
	case dxop.StartVertexLocation, dxop.StartInstanceLocation:
		return flagExtendedCommandInfo
	}
	return 0
}
