package dxil

import (
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// The limits of resources.
const (
	maxConstantBytes = 4096 * 16
	maxStride        = 2048
)

// check applies the validator's rules that lowering has not.
func (p *Program) check() {
	shader := p.m.Shader
	if shader.Major != 6 || p.model > newestModel {
		p.failf(0, "shader model %d.%d is not supported: DXIL is written for 6.0 to 6.%d", shader.Major, shader.Minor,
			newestModel)
	}
	if p.validator > validatorFeedback {
		p.failf(0, "validator version 1.%d is not supported: the newest is 1.%d", p.validator, validatorFeedback)
	}
	if shader.Stage.TracesRays() {
		p.failf(0, "a %s shader belongs in a library", shader.Stage)
	}
	if p.isFixture() && p.isLibrary() {
		return // its RDAT part says which stages and models each function suits
	}
	if p.isLibrary() && (p.model < dxop.CreateHandleForLib.Model() || p.validator < validatorUsage) {
		p.failf(0, "a library needs shader model 6.%d and validator 1.%d", dxop.CreateHandleForLib.Model(),
			validatorUsage)
	}
	for _, f := range p.m.Definitions() {
		stage := shader.Stage
		if e := p.entryOf(f); e != nil {
			stage = e.Stage
		}
		for v := range f.Instrs() {
			if op, ok := operationOf(v); ok {
				p.checkOperation(v, op, stage)
			} else if !p.isFixture() {
				p.checkInstruction(v, stage)
			}
		}
	}
	if p.isFixture() {
		return
	}
	defined := map[string]bool{}
	for _, f := range p.m.Definitions() {
		if defined[f.Name()] {
			p.failf(f.Pos, "%s is exported twice under one name", plainName(f))
		}
		if p.fromLLVM && slices.ContainsFunc(f.Signature.Fields, (*ir.Type).IsAggregate) {
			p.failf(f.Pos, "%s takes an aggregate, which no function in DXIL can", f.Name())
		}
		defined[f.Name()] = true
		p.checkFlow(f)
	}
	for _, r := range p.resources {
		p.checkResource(r)
	}
	for _, e := range p.entries {
		p.checkEntry(e)
	}
}

func hasGroup(stage ir.Stage) bool { return groupStages&(1<<stage) != 0 }

func (p *Program) checkOperation(v *ir.Value, op dxop.Op, stage ir.Stage) {
	name, model := op.Info().Name, op.Model()
	if op == dxop.Dot2AddHalf && p.isFixture() { // LLVM has that in every model
		model = 0
	} else if op.TakesDerivatives() && hasGroup(stage) {
		model = max(model, flagMeshDerivatives.model())
	}
	switch {
	case op.Stages()&(1<<stage) == 0 && op.TakesDerivatives():
		p.failf(v.Pos, "%s takes derivatives, which a %s shader does not have", name, stage)
	case op.Stages()&(1<<stage) == 0:
		p.failf(v.Pos, "%s is not available in a %s shader", name, stage)
	case p.model < model && model > op.Model():
		p.failf(v.Pos, "%s takes derivatives, which need shader model 6.%d in a %s shader", name, model, stage)
	case model > op.Model() && p.validator < validatorPerFunction:
		p.failf(v.Pos, "%s takes derivatives, which need validator 1.%d in a %s shader", name, validatorPerFunction, stage)
	case p.model < model:
		p.failf(v.Pos, "%s needs shader model 6.%d", name, model)
	case isIndefinite(op, v):
		p.failf(v.Pos, "the operand of %s is a constant that is not finite", name)
	case op >= dxop.ThreadId && op <= dxop.ThreadIdInGroup && (v.Args[1].IsLocal() || v.Args[1].Imm > 2) &&
		!p.isFixture():
		p.failf(v.Pos, "the axis of %s must be the constant 0, 1 or 2", name)
	case op == dxop.CreateHandle && p.handles[v].lacks(v.Args[3]), op == dxop.CreateHandleFromBinding && p.handles[v].lacks(v.Args[2]):
		p.failf(v.Pos, "this index is past the end of its array of resources")
	case op == dxop.Barrier && ir.BarrierFlags(v.Args[1].Imm) != ir.FenceDevice && stage != ir.Library &&
		!hasGroup(stage):
		p.failf(v.Pos, "a %s shader has no thread group, so only DeviceMemoryBarrier is available", stage)
	}
}

// lacks reports whether a register is a constant that r, if it is known, does not have.
func (r *resource) lacks(register *ir.Value) bool {
	n := uint32(register.Imm)
	return r != nil && register.Op == ir.OpConst && (n < r.First || n-r.First >= r.Count)
}

func isIndefinite(op dxop.Op, v *ir.Value) bool {
	fussy := op == dxop.Log || op == dxop.Asin || op == dxop.Acos || op >= dxop.DerivCoarseX && op <= dxop.DerivFineY
	return fussy && v.Args[1].Op == ir.OpConst && math.IsNaN(v.Args[1].Float64()*0)
}

func (p *Program) checkInstruction(v *ir.Value, stage ir.Stage) {
	switch {
	case v.Op >= ir.OpUDiv && v.Op <= ir.OpSRem && v.Args[1].IsZero():
		p.failf(v.Pos, "this divides an integer by zero")
	case v.Op == ir.OpGEP && isPastEnd(v):
		p.failf(v.Pos, "this index is outside its array")
	case v.Op == ir.OpCall && !p.isLibrary():
		p.failf(v.Pos, "%s has no body, and only a library can leave a function to the linker", v.Callee().Name())
	case v.Op == ir.OpPtrToInt || v.Op == ir.OpIntToPtr || v.Op == ir.OpInsertValue:
		p.failf(v.Pos, "DXIL has no %s", v.Op)
	case v.Op == ir.OpCall && v.Type.IsAggregate() && p.fromLLVM:
		p.failf(v.Pos, "%s gives an aggregate, which no function in DXIL can", v.Callee().Name())
	case v.Type.Kind == ir.BFloat, v.Op == ir.OpFRem && v.Type.Bits == 64:
		p.failf(v.Pos, "DXIL has no %s of this type", v.Op)
	case v.Op == ir.OpBitcast && p.fromLLVM && !p.m.Shader.Native16Bit && v.Type.Bits == 16:
		p.failf(v.Pos, "taking 16 bits as another type needs the module flag dx.nativelowprec")
	case v.Op == ir.OpStore && v.Args[1].Root().Global() != nil && v.Args[1].Root().Global().Constant:
		p.failf(v.Pos, "%s is constant", v.Args[1].Root().Name())
	case v.Address() != nil && v.Address().Type.Space == ir.SpaceShared && stage != ir.Library && !hasGroup(stage):
		p.failf(v.Pos, "a %s shader has no groupshared memory", stage)
	case !p.isLibrary() && v.Address() != nil && isUndefined(v.Address().Root().Global()):
		p.failf(v.Pos, "%s is not defined, and only a library can leave a variable to the linker", v.Address().Root().Name())
	case p.fromLLVM && v.Address() != nil && v.Address().Type.Space != ir.SpacePrivate && v.Address().Type.Space != ir.SpaceShared:
		p.failf(v.Pos, "DXIL has no variables in address space %d", v.Address().Type.Space)
	case !p.isLibrary() && v.AccessedType().Kind == ir.Vector, v.Type.Kind == ir.Pointer && p.isStray(v):
		p.failf(v.Pos, "DXIL cannot choose between the addresses of variables at run time, or reach any other address")
	}
}

func isUndefined(g *ir.Global) bool { return g != nil && g.Init == nil }

// isStray reports whether lowering has failed to trace a pointer, and has left it in a form that the validator refuses.
func (p *Program) isStray(pointer *ir.Value) bool {
	size := func(pointer *ir.Value) int { return p.layouts.Of(layout.Packed, pointer.Type.Elem, false).Size }
	return pointer.Type.Elem.Holds(ir.Pointer) && !p.isLibrary() || pointer.Type.Elem.Innermost() == p.m.I8 ||
		pointer.Op == ir.OpBitcast && size(pointer) != size(pointer.Args[0])
}

// isPastEnd reports whether an address has constant indices, and one of them is too large.
func isPastEnd(gep *ir.Value) bool {
	if len(gep.Args) < 3 || slices.ContainsFunc(gep.Args[1:], (*ir.Value).IsLocal) {
		return false
	}
	t := gep.Elem()
	for _, index := range gep.Args[2:] {
		if index.Imm >= uint64(t.NumParts()) {
			return true
		}
		t = t.Part(int(index.Imm))
	}
	return false
}

// checkFlow refuses a loop that has two ways in, or none out.
func (p *Program) checkFlow(f *ir.Function) {
	if len(f.Blocks) == 1 {
		return
	}
	dom := f.Dominators()
	loops, rank := dom.Loops(), make([]int, f.NumBlocks())
	for i, block := range dom.Order {
		rank[block.ID] = i
	}
	left := map[*ir.Loop]bool{}
	for _, block := range dom.Order {
		for _, succ := range block.Succs() {
			if rank[succ.ID] <= rank[block.ID] && !dom.Dominates(succ, block) {
				p.failf(block.Terminator().Pos,
					"this branches into the middle of a loop, and DXIL's control flow must be reducible")
			}
			for loop := loops[block.ID]; loop != nil && !loop.Contains(loops[succ.ID]); loop = loop.Parent {
				left[loop] = true
			}
		}
	}
	for _, block := range dom.Order {
		if loop := loops[block.ID]; loop != nil && !left[loop] {
			p.failf(block.Terminator().Pos, "this loop never ends")
		}
	}
}

func (p *Program) checkResource(r *resource) {
	pos := r.variable.Pos
	scalar, count := r.components()
	switch stage := p.m.Shader.Stage; {
	case r.Ordered && stage != ir.Pixel && stage != ir.Library:
		p.failf(pos, "%s is rasterizer ordered, which only a pixel shader allows", r)
	case r.coherent && r.counterStep != 0:
		p.failf(pos, "%s has a counter, so it cannot be globallycoherent", r)
	case r.Writable && r.Shape == ir.TextureCube:
		p.failf(pos, "%s is a cube, which cannot be written", r)
	case r.Writable && r.Multisampled && p.model < advancedModel:
		p.failf(pos, "%s is multisampled and writable, which needs shader model 6.%d", r, advancedModel)
	case r.isTyped() && (scalar == nil || count*max(scalar.Bits, 32) > 128):
		p.failf(pos, "an element of %s must fit in four words", r)
	case r.isTyped() && r.Norm != ir.NoNorm && scalar.Bits == 16:
		p.failf(pos, "%s is unorm or snorm, which DXIL allows only for 32-bit floats", r)
	case r.kind == dxbc.KindStructuredBuffer && r.contents.Size > maxStride:
		p.failf(pos, "an element of %s has %d bytes, and at most %d are allowed", r, r.contents.Size, maxStride)
	case r.kind == dxbc.KindStructuredBuffer && r.contents.Size%4 != 0 && !p.m.Shader.Native16Bit:
		p.failf(pos, "an element of %s has %d bytes, which without 16-bit types must be a multiple of 4", r,
			r.contents.Size)
	case r.kind == dxbc.KindCBuffer && r.contents.Size > maxConstantBytes:
		p.failf(pos, "%s has %d bytes, and at most %d are allowed", r, r.contents.Size, maxConstantBytes)
	case r.kind == dxbc.KindCBuffer:
		p.checkPackOffsets(r)
	}
}

// checkPackOffsets lets members start at one offset, as DXC does. Decompilers use that to view a buffer in several types.
func (p *Program) checkPackOffsets(r *resource) {
	fields, order := r.contents.Fields, r.contents.ByOffset()
	for i := 1; i < len(order); i++ {
		before, after := order[i-1], order[i]
		if gap := fields[after].Offset - fields[before].Offset; gap > 0 && gap < fields[before].Size {
			member := r.elem.Member(after)
			p.failf(member.Pos, "%s overlaps %s in %s", member.Name, r.elem.Member(before).Name, r)
		}
	}
}
