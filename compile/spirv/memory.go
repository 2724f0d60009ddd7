package spirv

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// place is an address: a variable, and the indices that one access chain will apply to it.
type place struct {
	base  id
	path  []id
	class spv.StorageClass
	form  form

	resource   *resource // if the variable is one; path[0] then picks from an array of them
	inside     bool      // the place lies within a buffer, and is not its descriptor
	nonUniform bool
	pointee    id   // the SPIR-V type, where the IR's would be wrong
	row        id   // if the place is a row of a transposed matrix, which path leads to, its index
	constant   bool // base is a specialisation constant, and not its address

	chain, loaded cached
}

// cached is an id that may be used again in the block that made it.
type cached struct{ id, label id }

// with returns the place of a part of p.
func (p *place) with(f form, indices ...id) *place {
	return &place{
		base: p.base, path: slices.Concat(p.path, indices), class: p.class, form: f,
		resource: p.resource, inside: p.inside, nonUniform: p.nonUniform,
	}
}

// placeOf returns the place of a pointer, or the descriptor of a handle.
func (e *emitter) placeOf(v *ir.Value) *place {
	switch {
	case v.IsLocal() && e.values[v.ID].place != nil:
		return e.values[v.ID].place
	case v.Op == ir.OpGlobal:
		return e.globalPlace(v.Global())
	case v.Op == ir.OpGEP && !v.IsLocal():
		return e.gep(v)
	}
	e.failf(e.v.Pos, "the resource or address used here is not known when compiling")
	return &place{resource: &resource{content: v.Type, handle: v.Type}}
}

func (s *stage) resourcePlace(r *resource) *place {
	if !s.flattens(r) {
		s.declareResource(r)
		s.use(r.variable, r.class)
	}
	return &place{base: r.variable, class: r.class, form: r.form, resource: r}
}

// globalPlace declares a variable if need be, and lists it as used.
func (s *stage) globalPlace(g *ir.Global) *place {
	if r := s.resources[g]; r != nil {
		return s.resourcePlace(r)
	}
	if g.SpecID.Set {
		return &place{base: s.specConstant(g), constant: true}
	}
	p, port := &place{base: s.variables[g], class: s.classOf(g)}, s.ports[g]
	if port != nil {
		p.form = port.form()
	}
	switch {
	case p.base != 0:
	case port != nil:
		p.base = s.declarePort(g, port)
	case g.Init != nil && !g.Init.IsUndefined() && p.class == spv.StorageClassPrivate:
		p.base = s.variable(p.class, s.typeID(g.Content), g.Name, s.constant(g.Init, form{}))
	default:
		p.base = s.relax(s.variable(p.class, s.typeID(g.Content), g.Name), g.Content)
	}
	if location, isPayload := s.payloads[g]; isPayload && s.variables[g] == 0 {
		s.decorate(p.base, spv.DecorationLocation, location)
	}
	s.variables[g] = p.base
	s.use(p.base, p.class)
	return p
}

func (c *compiler) classOf(g *ir.Global) spv.StorageClass {
	if class, found := c.classes[g]; found {
		return class
	}
	switch g.Type.Space {
	case ir.SpaceInput:
		return spv.StorageClassInput
	case ir.SpaceOutput:
		return spv.StorageClassOutput
	case ir.SpaceShared:
		return spv.StorageClassWorkgroup
	}
	return spv.StorageClassPrivate
}

func (e *emitter) gep(v *ir.Value) *place {
	if g := v.Root().Global(); g != nil && g.Semantic != nil && e.ports[g] == nil {
		return nil // its loads and stores were rewritten
	}
	p, t := e.placeOf(v.Args[0]), v.Elem
	if !v.Args[1].IsZero() {
		e.failf(v.Pos, "SPIR-V has no pointer arithmetic")
	}
	for _, index := range v.Args[2:] {
		p, t = e.step(p, t, index), t.Part(int(index.Imm))
	}
	return p
}

// step returns the place of one part of the t at p.
func (e *emitter) step(p *place, t *ir.Type, index *ir.Value) *place {
	switch {
	case p.resource != nil && !p.inside && e.flattens(p.resource):
		if index.Op != ir.OpConst || index.Imm >= uint64(t.Len) {
			e.failf(e.v.Pos, "%s is flattened, so its index must be a constant within bounds", p.resource.name)
			return p
		}
		return e.resourcePlace(p.resource.at(int(index.Imm)))
	case p.resource != nil && !p.inside:
		return e.pickDescriptor(p, t, index)
	case isWrapper(t):
		return p.with(p.form.part(t, 0))
	}
	i := e.anyIndex(index)
	switch {
	case p.form.transposes(t):
		row := p.with(p.form.part(t, 0))
		row.row = i
		return row
	case p.row != 0:
		return p.with(p.form, i, p.row)
	}
	return p.with(p.form.part(t, int(index.Imm)), i)
}

// anyIndex returns an index of any integer type, but a constant as the word that a struct needs.
func (e *emitter) anyIndex(x *ir.Value) id {
	if x.Op == ir.OpConst {
		return e.number(uint32(x.Imm))
	}
	return e.of(x)
}

// pickDescriptor indexes an array of resources, whose dimensions are folded into one.
func (e *emitter) pickDescriptor(p *place, array *ir.Type, index *ir.Value) *place {
	i := e.of(index)
	if len(p.path) > 0 || e.choosesHandles {
		i = e.resize(i, index.Type, e.m.I32)
	}
	if len(p.path) > 0 {
		i = e.op(spv.OpIAdd, e.m.I32, e.op(spv.OpIMul, e.m.I32, p.path[0], e.number(uint32(array.Len))), i)
	}
	picked := p.with(p.form)
	picked.path, picked.nonUniform = []id{i}, p.nonUniform || e.isNonUniform(index)
	return picked
}

// chooseHandle picks one of several handles by picking its index.
func (e *emitter) chooseHandle(v *ir.Value) value {
	r := e.sourceOf(v)
	if r == nil || e.flattens(r) {
		e.failf(v.Pos, "SPIR-V can pick a resource at run time only from within one array")
		return value{}
	}
	p := e.resourcePlace(r)
	switch {
	case r.content.Kind != ir.Array:
	case v.Op == ir.OpPhi:
		p.path = []id{e.phi(v, e.m.I32)}
	default:
		p.path = []id{e.op(spv.OpSelect, e.m.I32, e.of(v.Args[0]), e.descriptorIndex(v.Args[1]), e.descriptorIndex(v.Args[2]))}
	}
	p.nonUniform = slices.ContainsFunc(v.Args, e.isNonUniform)
	return value{place: p}
}

func (e *emitter) descriptorIndex(handle *ir.Value) id {
	if handle.IsUndefined() {
		return e.number(0)
	}
	return e.placeOf(handle).path[0]
}

// address returns a pointer to the t at p.
func (e *emitter) address(p *place, t *ir.Type) id {
	if len(p.path) == 0 {
		return p.base
	}
	if p.chain.label != e.label {
		pointer := e.pointerType(p.class, e.typeAt(p, t))
		p.chain = cached{e.raw(spv.OpAccessChain, pointer, append([]id{p.base}, p.path...)...), e.label}
		e.markNonUniform(p.chain.id, p)
	}
	return p.chain.id
}

func (e *emitter) typeAt(p *place, t *ir.Type) id {
	switch {
	case p.pointee != 0:
		return p.pointee
	case p.resource != nil && !p.inside:
		return p.resource.element
	}
	return e.typeIn(t, p.form)
}

// markNonUniform says of something derived from a descriptor that lanes may have picked different ones.
func (e *emitter) markNonUniform(target id, p *place) {
	if !p.nonUniform {
		return
	}
	e.decorate(target, spv.DecorationNonUniform)
	switch kind := p.resource.handle.Resource; {
	case kind.Shape == ir.AccelerationStructure:
	case kind.Shape == ir.ConstantBuffer:
		e.require(spv.CapabilityUniformBufferArrayNonUniformIndexing)
	case isBuffer(kind.Shape):
		e.require(spv.CapabilityStorageBufferArrayNonUniformIndexing)
	case kind.Shape == ir.SubpassInput:
		e.require(spv.CapabilityInputAttachmentArrayNonUniformIndexing)
	case kind.Shape == ir.TypedBuffer && kind.Writable:
		e.require(spv.CapabilityStorageTexelBufferArrayNonUniformIndexing)
	case kind.Shape == ir.TypedBuffer:
		e.require(spv.CapabilityUniformTexelBufferArrayNonUniformIndexing)
	case kind.Writable:
		e.require(spv.CapabilityStorageImageArrayNonUniformIndexing)
	default:
		e.require(spv.CapabilitySampledImageArrayNonUniformIndexing)
	}
}

// descriptor loads an image, a sampler or an acceleration structure.
func (e *emitter) descriptor(p *place) id {
	if p.loaded.label != e.label {
		p.loaded = cached{e.raw(spv.OpLoad, p.resource.element, e.address(p, nil)), e.label}
		e.markNonUniform(p.loaded.id, p)
	}
	return p.loaded.id
}

func (e *emitter) load(p *place, t *ir.Type) value {
	switch {
	case p.constant:
		return value{id: p.base}
	case p.resource != nil && !p.inside:
		return value{place: p, nonUniform: p.nonUniform}
	case p.row != 0:
		lanes := make([]id, t.Len)
		for i := range lanes {
			lanes[i] = e.convert(e.load(e.step(p, t, e.m.Const32(i)), t.Elem).id, t.Elem, p.form, form{})
		}
		return value{id: e.construct(t, lanes...)}
	case t.Holds(ir.Handle):
		e.failf(e.v.Pos, "SPIR-V cannot copy a ray query, or keep a resource in a variable")
	}
	return value{id: e.relax(e.raw(spv.OpLoad, e.typeAt(p, t), e.address(p, t)), t), form: p.form}
}

func (e *emitter) store(x *ir.Value, p *place) {
	switch {
	case x.IsUndefined():
	case p.row != 0:
		for i := range x.Type.Len {
			lane := e.convert(e.extract(e.of(x), x.Type, i), x.Type.Elem, form{}, p.form)
			e.do(spv.OpStore, e.address(e.step(p, x.Type, e.m.Const32(i)), x.Type.Elem), lane)
		}
	case x.IsLocal() || p.form.reshapes(x.Type):
		stored := e.convert(e.of(x), x.Type, form{}, p.form)
		e.do(spv.OpStore, e.address(p, x.Type), stored)
	default:
		e.do(spv.OpStore, e.address(p, x.Type), e.constant(x, p.form))
	}
}

// convert changes the form of a value, from or to the plain one.
func (e *emitter) convert(x id, t *ir.Type, from, to form) id {
	byRows := form{rule: from.rule | to.rule, rowMajor: true}
	switch {
	case from.transposes(t):
		return e.transpose(e.convert(x, e.transposed(t), byRows, to), e.transposed(t))
	case to.transposes(t):
		return e.convert(e.transpose(x, t), e.transposed(t), from, byRows)
	case from == to || t.Kind != ir.Struct && e.typeIn(t, from) == e.typeIn(t, to):
		return x
	case isWrapper(t):
		return e.convert(x, t.Elem, from.part(t, 0), to.part(t, 0))
	case from.reshapes(t) || to.reshapes(t):
	case t.Scalar().IsBool() && t.Kind != ir.Matrix:
		wide := e.m.WithScalar(t, e.m.I32)
		if to.rule.has(wideBools) {
			return e.op(spv.OpSelect, wide, x, e.of(e.m.Const(wide, 1)), e.of(e.m.Const(wide, 0)))
		}
		return e.op(spv.OpINotEqual, t, x, e.of(e.m.Const(wide, 0)))
	case e.version >= spv.Version1_4 && !holdsScalar(t, 1):
		return e.raw(spv.OpCopyLogical, e.typeIn(t, to), x)
	}
	parts := make([]id, t.NumParts())
	for i := range parts {
		part := e.raw(spv.OpCompositeExtract, e.typeIn(t.Part(i), from.part(t, i)), x, uint32(i))
		parts[i] = e.convert(part, t.Part(i), from.part(t, i), to.part(t, i))
	}
	return e.raw(spv.OpCompositeConstruct, e.typeIn(t, to), parts...)
}

// transpose turns over a matrix that is an array in SPIR-V.
func (e *emitter) transpose(x id, t *ir.Type) id {
	columns, lanes := make([]id, t.Elem.Len), make([]id, t.Len)
	for j := range columns {
		for i := range lanes {
			lanes[i] = e.op(spv.OpCompositeExtract, t.Scalar(), x, uint32(i), uint32(j))
		}
		columns[j] = e.construct(e.transposed(t).Elem, lanes...)
	}
	return e.construct(e.transposed(t), columns...)
}

// bufferPointer returns the place of a constant buffer's contents, or of an element of another buffer.
func (e *emitter) bufferPointer(handle, index *ir.Value) *place {
	descriptor := e.placeOf(handle)
	p, kind := descriptor.with(descriptor.form), handle.Type.Resource
	if p.inside = true; index == nil {
		p.pointee = p.resource.element
		return p
	}
	p = p.with(form{rule: p.form.rule, rowMajor: kind.RowMajor}, e.number(0), e.of(index))
	if kind.Shape == ir.RawBuffer {
		p.pointee = e.typeID(e.m.I32)
	}
	return p
}

// devicePointer turns a 64-bit address into a pointer to a scalar or vector.
func (e *emitter) devicePointer(address *ir.Value, t *ir.Type) (pointer id, alignment uint32) {
	if e.require(spv.CapabilityPhysicalStorageBufferAddresses); t.Scalar().Bits == 16 {
		e.require(spv.CapabilityStorageBuffer16BitAccess)
	}
	pointerType := e.pointerType(spv.StorageClassPhysicalStorageBuffer, e.typeID(t))
	return e.raw(spv.OpConvertUToPtr, pointerType, e.of(address)), uint32(t.Scalar().Bits / 8)
}

func (e *emitter) bufferSize(v *ir.Value) id {
	if v.Args[0].Type.Resource.Shape == ir.TypedBuffer {
		return e.imageSize(v, e.placeOf(v.Args[0]))
	}
	size := e.op(spv.OpArrayLength, e.m.I32, e.address(e.placeOf(v.Args[0]), nil), 0)
	if v.Args[0].Type.Resource.Shape == ir.RawBuffer {
		size = e.op(spv.OpIMul, e.m.I32, size, e.number(4))
	}
	return e.bitcast(size, e.m.I32, v.Type)
}

func (e *emitter) bufferStride(v *ir.Value) id {
	_, _, storage := e.Layout.rules()
	handle := v.Args[0].Type
	stride := e.extent(e.m.Array(handle.Elem, 1), form{rule: storage, rowMajor: handle.Resource.RowMajor}).stride
	return e.of(e.m.Const(v.Type, uint64(stride)))
}

func (e *emitter) updateCounter(v *ir.Value) id {
	buffer := e.placeOf(v.Args[0])
	if buffer.resource.counter == nil {
		e.failf(v.Pos, "the buffer whose counter is used here is not known when compiling")
		return 0
	}
	t, p := e.m.SignedInt(32, ir.Signed), e.resourcePlace(buffer.resource.counter)
	p.inside, p.nonUniform, p.path = true, buffer.nonUniform, append(slices.Clone(buffer.path), e.number(0))
	step := e.of(e.m.ConstInt(t, v.Args[1].Int64()))
	count := e.op(spv.OpAtomicIAdd, t, e.address(p, t), e.number(uint32(spv.ScopeDevice)), e.number(0), step)
	if v.Args[1].Int64() < 0 {
		count = e.op(spv.OpIAdd, t, count, step)
	}
	return e.bitcast(count, t, v.Type)
}

var atomicOps = [ir.NumRMWs]spv.Op{
	ir.RMWXchg: spv.OpAtomicExchange, ir.RMWAdd: spv.OpAtomicIAdd, ir.RMWSub: spv.OpAtomicISub,
	ir.RMWAnd: spv.OpAtomicAnd, ir.RMWOr: spv.OpAtomicOr, ir.RMWXor: spv.OpAtomicXor,
	ir.RMWMax: spv.OpAtomicSMax, ir.RMWMin: spv.OpAtomicSMin, ir.RMWUMax: spv.OpAtomicUMax, ir.RMWUMin: spv.OpAtomicUMin,
}

func (e *emitter) atomic(v *ir.Value) value {
	p, t := e.placeOf(v.Args[0]), v.Args[1].Type
	stored := v.Args[0].Type.Elem
	if p.resource != nil && p.resource.handle.Resource.Shape == ir.RawBuffer {
		stored = e.m.I32
	}
	scope := spv.ScopeDevice
	switch p.class {
	case spv.StorageClassWorkgroup, spv.StorageClassTaskPayloadWorkgroupEXT:
		scope = spv.ScopeWorkgroup
	case spv.StorageClassFunction, spv.StorageClassPrivate:
		e.failf(v.Pos, "an atomic operation needs groupshared memory or a writable resource")
	}
	if t.Bits == 64 {
		e.require(spv.CapabilityInt64Atomics)
	}
	relaxed := e.number(uint32(spv.MemorySemanticsRelaxed))
	operands := []uint32{e.address(p, stored), e.number(uint32(scope)), relaxed}
	x := e.bitcast(e.of(v.Args[1]), t, stored)
	if v.Op == ir.OpAtomicRMW {
		if atomicOps[v.RMW()] == 0 {
			e.failf(v.Pos, "an atomic %v is not supported in SPIR-V", v.RMW())
		}
		return value{id: e.bitcast(e.op(atomicOps[v.RMW()], stored, append(operands, x)...), stored, t)}
	}
	if stored.Kind != ir.Int {
		e.failf(v.Pos, "SPIR-V has no atomic compare and exchange of floats")
	}
	old := e.op(spv.OpAtomicCompareExchange, stored, append(operands, relaxed, e.bitcast(e.of(v.Args[2]), t, stored), x)...)
	return value{part: func(i int) id {
		if i == 0 {
			return e.bitcast(old, stored, t)
		}
		return e.op(spv.OpIEqual, e.m.Bool, old, x)
	}}
}

func (e *emitter) barrier(flags ir.BarrierFlags) {
	scope, semantics := spv.ScopeInvocation, spv.MemorySemanticsRelaxed
	if flags&ir.FenceShared != 0 && threaded.has(e.entry.Stage) {
		scope, semantics = spv.ScopeWorkgroup, spv.MemorySemanticsAcquireRelease|spv.MemorySemanticsWorkgroupMemory
	}
	if flags&^(ir.FenceShared|ir.SyncGroup) != 0 {
		scope = spv.ScopeDevice
		semantics |= spv.MemorySemanticsAcquireRelease | spv.MemorySemanticsUniformMemory | spv.MemorySemanticsImageMemory
	}
	switch {
	case flags&ir.SyncGroup != 0:
		e.do(spv.OpControlBarrier, e.number(uint32(spv.ScopeWorkgroup)), e.number(uint32(scope)), e.number(uint32(semantics)))
	case semantics != spv.MemorySemanticsRelaxed:
		e.do(spv.OpMemoryBarrier, e.number(uint32(scope)), e.number(uint32(semantics)))
	}
}
