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
		p := e.globalPlace(v.Global())
		e.checkClass(p.class)
		return p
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
		p.base = s.variable(p.class, s.typeID(g.Content), g.Name(), s.constant(g.Init, form{}))
	default:
		p.base = s.relax(s.variable(p.class, s.typeID(g.Content), g.Name()), g.Content)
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
	p, t := e.placeOf(v.Args[0]), v.Elem()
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
	if index.Op == ir.OpConst && index.Int64() < 0 { // it may never run, but a validator refuses it if it has a sign
		i = e.anyIndex(index)
	} else if len(p.path) > 0 || e.choosesHandles {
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
		x, y := e.descriptorIndex(v.Args[1]), e.descriptorIndex(v.Args[2])
		p.path = []id{e.op(spv.OpSelect, e.m.I32, e.of(v.Args[0]), x, y)}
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
	case p.class == spv.StorageClassOutput && e.entry.Stage == ir.Mesh:
		e.failf(e.v.Pos, "in Vulkan, a mesh shader cannot read its outputs")
	}
	return value{id: e.relax(e.raw(spv.OpLoad, e.typeAt(p, t), e.access(p, t)...), t), form: p.form}
}

func (e *emitter) store(x *ir.Value, p *place) {
	switch {
	case x.IsUndefined():
	case p.row != 0:
		for i := range x.Type.Len {
			lane := e.convert(e.extract(e.of(x), x.Type, i), x.Type.Elem, form{}, p.form)
			e.do(spv.OpStore, e.access(e.step(p, x.Type, e.m.Const32(i)), x.Type.Elem, lane)...)
		}
	case x.IsLocal() || p.form.reshapes(x.Type):
		stored := e.convert(e.of(x), x.Type, form{}, p.form)
		e.do(spv.OpStore, e.access(p, x.Type, stored)...)
	default:
		e.do(spv.OpStore, e.access(p, x.Type, e.constant(x, p.form))...)
	}
}
