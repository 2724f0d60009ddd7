package spirv

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// emitter turns one function into instructions.
type emitter struct {
	*stage
	values []value // by the id of the IR value
	whole  []bool  // by the same: something other than an extract uses it
	labels []id    // by block id
	exits  []id    // by block id: the label of the last of the SPIR-V blocks that it became
	label  id      // of the current block
	phis   []pendingPhi
	v      *ir.Value // being emitted
	marked ir.Pos    // by the last OpLine of the current block

	interlocked    bool
	choosesHandles bool // a phi or select picks a descriptor, so their indices must have one type
}

// value is what has been emitted for an IR value. Converting a composite is put off
// while it is only taken apart, and an address is put together only when it is used.
type value struct {
	id         id
	form       form           // of a composite that is still as it was loaded
	part       func(i int) id // of a pair that was never built
	place      *place         // of a pointer or a handle
	nonUniform bool
}

// pendingPhi is an OpPhi whose operands are filled in once all blocks are emitted.
type pendingPhi struct {
	v        *ir.Value
	operands []uint32
}

func (s *stage) emitFunction(f *ir.Function) {
	e := &emitter{
		stage: s, values: make([]value, f.NumValues()), whole: make([]bool, f.NumValues()),
		labels: make([]id, f.NumBlocks()), exits: make([]id, f.NumBlocks()), v: f.Value, interlocked: s.isOrdered(f),
	}
	if len(f.Blocks) == 0 {
		s.failf(f.Pos, "%s is called but never defined", f.Name())
		return
	}
	for v := range f.Instrs() {
		e.choosesHandles = e.choosesHandles || v.Type.Kind == ir.Handle && (v.Op == ir.OpPhi || v.Op == ir.OpSelect)
		for _, arg := range v.Args {
			if arg.IsLocal() && v.Op != ir.OpExtractValue {
				e.whole[arg.ID] = true
			}
		}
	}
	e.code = slices.Grow(e.code, f.NumInstrs()+len(f.Blocks))
	e.header(f)
	blocks := f.Graph().ReversePostorder()
	for _, b := range blocks {
		e.labels[b.ID] = e.newID()
	}
	for _, b := range blocks {
		e.start(e.labels[b.ID])
		if b == blocks[0] {
			e.prologue(f)
		}
		if e.block(b); e.err != nil {
			return
		}
	}
	e.finishPhis()
	e.do(spv.OpFunctionEnd)
}

func (e *emitter) header(f *ir.Function) {
	signature := []id{e.typeID(f.Signature.Elem)}
	for _, param := range f.Params {
		signature = append(signature, e.typeID(param.Type))
	}
	t := e.intern(spv.OpTypeFunction, 0, signature...)
	e.do(spv.OpFunction, signature[0], e.funcs[f], uint32(spv.FunctionControlNone), t)
	e.name(e.funcs[f], f.Name())
	for i, param := range f.Params {
		x := value{id: e.raw(spv.OpFunctionParameter, signature[1+i])}
		if e.name(x.id, param.Name()); param.Type.Kind == ir.Pointer {
			x.place = &place{base: x.id, class: spv.StorageClassFunction}
		}
		e.values[param.ID] = x
	}
}

// prologue declares the local variables, which must open the first block.
func (e *emitter) prologue(f *ir.Function) {
	for v := range f.Instrs() {
		if v.Op != ir.OpAlloca {
			continue
		}
		if v.Elem().Holds(ir.Handle) && v.Elem().Innermost().Resource.Shape != ir.RayQuery {
			e.failf(v.Pos, "%s holds resources that are picked at run time, which SPIR-V cannot do", v.Name())
			return
		}
		variable := e.variable(spv.StorageClassFunction, e.typeID(v.Elem()), v.Name())
		e.relax(variable, v.Elem())
		e.values[v.ID].place = &place{base: variable, class: spv.StorageClassFunction}
	}
	if e.interlocked {
		e.do(spv.OpBeginInvocationInterlockEXT)
	}
}

// do emits an instruction that has no result.
func (e *emitter) do(op spv.Op, operands ...uint32) { e.add(&e.code, op, operands...) }

// raw emits an instruction whose result has a SPIR-V type.
func (e *emitter) raw(op spv.Op, resultType id, operands ...uint32) id {
	return e.define(&e.code, op, resultType, operands...)
}

// op emits an instruction whose result is a t.
func (e *emitter) op(op spv.Op, t *ir.Type, operands ...uint32) id {
	return e.relax(e.raw(op, e.typeID(t), operands...), t)
}

func (c *compiler) relax(target id, t *ir.Type) id {
	if isRelaxed(t) {
		c.decorate(target, spv.DecorationRelaxedPrecision)
	}
	return target
}

// of returns the id of an operand.
func (e *emitter) of(v *ir.Value) id {
	if !v.IsLocal() {
		return e.constant(v, form{})
	}
	if e.values[v.ID].id == 0 {
		e.failf(e.v.Pos, "SPIR-V cannot use a resource or an address as a value here")
	}
	return e.values[v.ID].id
}

func (e *emitter) ofAll(values []*ir.Value) []id {
	ids := make([]id, len(values))
	for i, v := range values {
		ids[i] = e.of(v)
	}
	return ids
}

func (e *emitter) start(label id) {
	e.label, e.marked = label, 0
	e.do(spv.OpLabel, label)
}

// stop ends the invocation. What follows in the IR block goes into a block that nothing reaches.
func (e *emitter) stop(op spv.Op, operands ...uint32) {
	e.do(op, operands...)
	e.start(e.newID())
}

func (e *emitter) block(b *ir.Block) {
	if e.Unoptimized {
		e.name(e.label, b.Name)
	}
	// A loop's merge instruction must be in the block that the back edge enters.
	loopPending := b.Continue != nil
	for _, v := range b.Instrs {
		if v.Op != ir.OpPhi && v.Op != ir.OpAlloca {
			e.markLine(v.Pos)
		}
		if e.v = v; loopPending && (splitsBlock(v) || v.Op.IsTerminator()) {
			loopPending = false
			e.loopMerge(b, v)
		}
		if v.Op.IsTerminator() {
			e.terminator(b, v)
		} else if v.Op != ir.OpAlloca {
			e.values[v.ID] = e.settle(e.instruction(v))
		}
		if e.err != nil {
			return
		}
	}
	e.exits[b.ID] = e.label
}

func splitsBlock(v *ir.Value) bool {
	op := v.GPU()
	return op == ir.Discard || op == ir.IgnoreHit || op == ir.AcceptHit || op == ir.DispatchMesh
}

func (e *emitter) loopMerge(b *ir.Block, next *ir.Value) {
	control := spv.LoopControlNone
	switch b.Hint {
	case ir.HintUnroll:
		control = spv.LoopControlUnroll
	case ir.HintLoop:
		control = spv.LoopControlDontUnroll
	}
	e.do(spv.OpLoopMerge, e.labels[b.Merge.ID], e.labels[b.Continue.ID], uint32(control))
	if !next.Op.IsTerminator() {
		body := e.newID()
		e.do(spv.OpBranch, body)
		e.start(body)
	}
}

// settle finishes a composite that is needed whole, and passes non-uniformity on.
func (e *emitter) settle(x value) value {
	v := e.v
	switch {
	case !e.whole[v.ID] && v.Type.IsAggregate() && !x.form.transposes(v.Type):
	case x.part != nil:
		x = value{id: e.op(spv.OpCompositeConstruct, v.Type, x.part(0), x.part(1))}
	case x.form != form{}:
		x = value{id: e.convert(x.id, v.Type, x.form, form{})}
	}
	if v.Op != ir.OpLoad && (v.Op != ir.OpGPU || v.GPU() <= ir.Msad) {
		x.nonUniform = x.nonUniform || slices.ContainsFunc(v.Args, e.isNonUniform)
	}
	return x
}

func (e *emitter) isNonUniform(v *ir.Value) bool { return v.IsLocal() && e.values[v.ID].nonUniform }

func (e *emitter) instruction(v *ir.Value) value {
	switch v.Op {
	case ir.OpGEP:
		return value{place: e.gep(v)}
	case ir.OpLoad:
		return e.load(e.placeOf(v.Args[0]), v.Type)
	case ir.OpStore:
		e.store(v.Args[0], e.placeOf(v.Args[1]))
		return value{}
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return e.atomic(v)
	case ir.OpExtractValue:
		return e.extractValue(v)
	case ir.OpPhi, ir.OpSelect:
		if v.Type.Kind == ir.Handle {
			return e.chooseHandle(v)
		} else if v.Op == ir.OpPhi {
			return value{id: e.phi(v, v.Type)}
		}
	case ir.OpCall:
		return e.call(v)
	case ir.OpGPU:
		return e.gpu(v)
	}
	return value{id: e.compute(v)}
}

func (e *emitter) call(v *ir.Value) value {
	for _, in := range e.m.Shader.Instructions {
		if in.Func == v.Callee().Name() {
			return value{id: e.inlineInstruction(in, v)}
		}
	}
	operands := []uint32{e.function(v.Callee())}
	for _, arg := range v.CallArgs() {
		operands = append(operands, e.argument(arg))
	}
	return value{id: e.op(spv.OpFunctionCall, v.Type, operands...)}
}

func (e *emitter) argument(arg *ir.Value) id {
	switch arg.Type.Kind {
	case ir.Pointer:
		return e.address(e.placeOf(arg), arg.Type.Elem)
	case ir.Handle:
		return e.descriptor(e.placeOf(arg))
	}
	return e.of(arg)
}

// inlineInstruction emits the instruction that the source spells out for a call.
func (e *emitter) inlineInstruction(in ir.Instruction, call *ir.Value) id {
	op, operands := spv.Op(in.Opcode), []uint32(nil)
	if in.Set != "" {
		op, operands = spv.OpExtInst, []uint32{e.intern(spv.OpExtInstImport, 0, spv.AppendString(nil, in.Set)...), in.Opcode}
	}
	for i, arg := range call.CallArgs() {
		switch {
		case !slices.Contains(in.Literals, uint32(i)):
			operands = append(operands, e.argument(arg))
		case arg.Op != ir.OpConst:
			e.failf(call.Pos, "argument %d is a literal operand, so it must be a constant scalar", i+1)
		case arg.Type.Bits == 64:
			operands = append(operands, uint32(arg.Imm), uint32(arg.Imm>>32))
		default:
			operands = append(operands, uint32(arg.Imm))
		}
	}
	if call.Type.Kind == ir.Void && op != spv.OpExtInst {
		e.do(op, operands...)
		return 0
	}
	return e.op(op, call.Type, operands...)
}

// firstEdges visits a phi's edges, but only the first from each block.
func firstEdges(phi *ir.Value, visit func(x *ir.Value, from *ir.Block)) {
	seen := make(map[*ir.Block]bool, 8)
	for i, from := range phi.Targets() {
		if !seen[from] {
			seen[from] = true
			visit(phi.Args[i], from)
		}
	}
}

func (e *emitter) phi(v *ir.Value, t *ir.Type) id {
	edges := 0
	firstEdges(v, func(*ir.Value, *ir.Block) { edges++ })
	if t.Kind == ir.Pointer {
		e.failf(v.Pos, "SPIR-V cannot pick an address at run time")
	}
	result := e.op(spv.OpPhi, t, make([]uint32, 2*edges)...)
	e.phis = grow.Append(e.phis, pendingPhi{v, e.code[len(e.code)-1].Operands[2:2]})
	return result
}

func (e *emitter) finishPhis() {
	for _, phi := range e.phis {
		e.v = phi.v
		firstEdges(phi.v, func(x *ir.Value, from *ir.Block) {
			if x.Type.Kind == ir.Handle {
				phi.operands = append(phi.operands, e.descriptorIndex(x), e.exits[from.ID])
			} else {
				phi.operands = append(phi.operands, e.of(x), e.exits[from.ID])
			}
		})
	}
}

func (e *emitter) terminator(b *ir.Block, v *ir.Value) {
	if b.Merge != nil && b.Continue == nil && (v.Op == ir.OpCondBr || v.Op == ir.OpSwitch) {
		control := spv.SelectionControlNone
		switch b.Hint {
		case ir.HintFlatten:
			control = spv.SelectionControlFlatten
		case ir.HintBranch:
			control = spv.SelectionControlDontFlatten
		}
		e.do(spv.OpSelectionMerge, e.labels[b.Merge.ID], uint32(control))
	}
	target := func(i int) id { return e.labels[v.Targets()[i].ID] }
	switch {
	case v.Op == ir.OpBr:
		e.do(spv.OpBranch, target(0))
	case v.Op == ir.OpCondBr && target(0) == target(1) && b.Merge != nil && b.Continue == nil:
		e.do(spv.OpSwitch, e.number(0), target(0)) // the two sides of a branch must differ
	case v.Op == ir.OpCondBr && target(0) == target(1):
		e.do(spv.OpBranch, target(0))
	case v.Op == ir.OpCondBr:
		e.do(spv.OpBranchConditional, e.of(v.Args[0]), target(0), target(1))
	case v.Op == ir.OpSwitch:
		operands := []uint32{e.of(v.Args[0]), target(0)}
		for i := 1; i < len(v.Args); i++ {
			operands = append(append(operands, literal(v.Args[i])...), target(i))
		}
		e.do(spv.OpSwitch, operands...)
	case v.Op == ir.OpUnreachable:
		e.do(spv.OpUnreachable)
	case len(v.Args) > 0:
		e.do(spv.OpReturnValue, e.of(v.Args[0]))
	default:
		if e.interlocked {
			e.do(spv.OpEndInvocationInterlockEXT)
		}
		e.do(spv.OpReturn)
	}
}

// demotes reports whether a discarded pixel goes on as a helper, as in Direct3D.
func (c *compiler) demotes() bool {
	return c.Target >= Vulkan1_3 || slices.Contains(c.Extensions, "SPV_EXT_demote_to_helper_invocation")
}

func (e *emitter) discard(condition *ir.Value) {
	if e.entry.Stage != ir.Pixel {
		e.failf(e.v.Pos, "only a pixel shader can discard")
	}
	if condition == e.m.ConstBool(true) {
		if e.demotes() {
			e.do(spv.OpDemoteToHelperInvocation)
		} else {
			e.stop(spv.OpKill)
		}
		return
	}
	then, after := e.newID(), e.newID()
	e.do(spv.OpSelectionMerge, after, uint32(spv.SelectionControlNone))
	e.do(spv.OpBranchConditional, e.of(condition), then, after)
	if e.start(then); e.demotes() {
		e.do(spv.OpDemoteToHelperInvocation)
		e.do(spv.OpBranch, after)
	} else {
		e.do(spv.OpKill)
	}
	e.start(after)
}
