package dxil

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

const (
	triple = "dxil-ms-dx"

	// DXC's layout, but with bytes aligned as current LLVM insists.
	nativeLayout  = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64"
	minimumLayout = "e-m:e-p:32:32-i1:32-i8:8-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
)

// The tags of an entry point's properties.
const (
	tagFlags = iota
	tagGeometry
	tagDomain
	tagHull
	tagThreads
	tagBindingSpace
	tagPayloadSize
	tagAttributeSize
	tagStage
	tagMesh
	tagAmplification
	tagWaveSize
	tagRootSignature
	tagWaveRange = 23
)

// The tags of a resource's properties.
const (
	tagElementType = iota
	tagStride
	tagFeedback
	tagAtomic64
)

// The tags of a signature element's properties.
const (
	tagStream  = 0
	tagDynamic = 2
	tagUsed    = 3
)

func (p *Program) number(n int) *ir.Metadata { return p.m.MDValue(p.m.Const32(n)) }

func (p *Program) byte(n int) *ir.Metadata { return p.m.MDValue(p.m.ConstInt(p.m.I8, int64(n))) }

func (p *Program) boolean(b bool) *ir.Metadata { return p.m.MDValue(p.m.ConstBool(b)) }

func (p *Program) numbers(ns ...uint32) *ir.Metadata {
	ops := make([]*ir.Metadata, len(ns))
	for i, n := range ns {
		ops[i] = p.number(int(n))
	}
	return p.m.MDTuple(ops...)
}

// list returns a tuple, or null if there is nothing in it.
func (p *Program) list(ops ...*ir.Metadata) *ir.Metadata {
	if !slices.ContainsFunc(ops, func(op *ir.Metadata) bool { return op != nil }) {
		return nil
	}
	return p.m.MDTuple(ops...)
}

// tagged is a list of tags, each followed by its value.
type tagged struct {
	p   *Program
	ops []*ir.Metadata
}

func (t *tagged) add(tag int, value *ir.Metadata) { t.ops = append(t.ops, t.p.number(tag), value) }

// addNumber leaves out a zero.
func (t *tagged) addNumber(tag, n int) {
	if n != 0 {
		t.add(tag, t.p.number(n))
	}
}

func (t *tagged) node() *ir.Metadata { return t.p.list(t.ops...) }

func profileName(stage ir.Stage) string {
	return [ir.NumStages]string{
		ir.Pixel: "ps", ir.Vertex: "vs", ir.Geometry: "gs", ir.Hull: "hs", ir.Domain: "ds", ir.Compute: "cs",
		ir.Library: "lib", ir.Mesh: "ms", ir.Amplification: "as",
	}[stage]
}

// writeMetadata leaves the names of a shader's resources to its reflection, as DXC does.
func (p *Program) writeMetadata() {
	m, shader := p.m, p.m.Shader
	m.Named = nil
	m.SetNamedMetadata("llvm.ident", m.MDTuple(m.MDString("gpuobj")))
	m.SetNamedMetadata("dx.shaderModel", m.MDTuple(m.MDString(profileName(shader.Stage)), p.number(shader.Major),
		p.number(shader.Minor)))
	m.SetNamedMetadata("dx.version", p.numbers(1, uint32(p.model)))
	m.SetNamedMetadata("dx.valver", p.numbers(1, uint32(p.validator)))
	resources := p.resourceLists(p.fromLLVM || p.isLibrary())
	if resources != nil {
		m.SetNamedMetadata("dx.resources", resources)
	}
	var entries []*ir.Metadata
	if p.isLibrary() || len(p.entries) == 0 {
		properties := p.flagProperties(p.flags)
		if space := p.options.AutoBindingSpace; space.Set && p.isLibrary() {
			properties.add(tagBindingSpace, p.numbers(space.N))
		}
		entries = append(entries, m.MDTuple(nil, m.MDString(""), nil, resources, properties.node()))
		resources = nil
	} else if state := p.viewIDState(p.entries[0]); state != nil {
		m.SetNamedMetadata("dx.viewIdState", state)
	}
	for _, e := range p.entries {
		signatures := p.list(p.elementList(e.inputs), p.elementList(e.outputs), p.elementList(e.third))
		entries = append(entries, m.MDTuple(m.MDValue(e.Func.Value), m.MDString(e.Func.Name()), signatures, resources,
			p.entryProperties(e)))
	}
	m.SetNamedMetadata("dx.entryPoints", entries...)
	p.describePayloads()
}

// describePayloads tells the driver which stages use each field of a ray's payload.
func (p *Program) describePayloads() {
	const tagStructs, tagAccess, firstModel = 0, 0, 6
	o := p.options
	if o.PayloadQualifiers && p.model < firstModel {
		p.failf(0, "payload access qualifiers need shader model 6.%d", firstModel)
	}
	if o.NoPayloadQualifiers || !o.PayloadQualifiers && p.model == firstModel || p.model < firstModel {
		return
	}
	ops := []*ir.Metadata{p.number(tagStructs)}
	for _, t := range p.m.Structs {
		if record := p.types.linkeds[t]; record != nil && isQualified(t) {
			fields := make([]*ir.Metadata, len(t.Members()))
			for i, member := range t.Members() {
				fields[i] = p.numbers(tagAccess, uint32(member.Access))
			}
			ops = append(ops, p.m.MDValue(p.m.Undef(record)), p.m.MDTuple(fields...))
		}
	}
	if len(ops) > 1 {
		p.m.SetNamedMetadata("dx.dxrPayloadAnnotations", p.m.MDTuple(ops...))
	}
}

func isQualified(t *ir.Type) bool {
	return slices.ContainsFunc(t.Members(), func(member ir.Member) bool { return member.Access != 0 }) ||
		slices.ContainsFunc(t.Fields, isQualified)
}

// nameResources adds the names that writeMetadata left out.
func (p *Program) nameResources() {
	if len(p.resources) == 0 || p.isLibrary() {
		return
	}
	m, resources := p.m, p.resourceLists(true)
	entry := slices.Clone(m.NamedMetadata("dx.entryPoints")[0].Ops)
	entry[3] = resources
	m.SetNamedMetadata("dx.resources", resources)
	m.SetNamedMetadata("dx.entryPoints", m.MDTuple(entry...))
}

func (p *Program) flagProperties(f flags) *tagged {
	properties := &tagged{p: p}
	if f != 0 {
		properties.add(tagFlags, p.m.MDValue(p.m.Const(p.m.I64, uint64(f))))
	}
	return properties
}

func (p *Program) entryProperties(e *entry) *ir.Metadata {
	m, info, threads := p.m, p.stageInfo(e), p.numbers(e.Threads[:]...)
	properties := p.flagProperties(p.flags.when(!p.isLibrary()) | flagEarlyDepth.when(e.EarlyDepthStencil))
	if p.isLibrary() {
		properties.add(tagStage, p.number(int(e.Stage)))
	}
	switch stated := e.Threads[0] != 0; {
	case e.Stage == ir.Geometry:
		properties.add(tagGeometry, p.numbers(
			uint32(info.InputPrimitive), e.MaxVertices, info.OutputStreamMask, uint32(info.OutputTopology),
			max(e.Instances, 1)))
	case e.Stage == ir.Domain:
		properties.add(tagDomain, p.numbers(uint32(info.Domain), e.InputPoints))
	case e.Stage == ir.Hull && e.PatchFunc != nil:
		partitioning := numbered(e.Partitioning, "integer", "pow2", "fractional_odd", "fractional_even")
		state := p.numbers(e.InputPoints, e.OutputPoints, uint32(info.Domain), uint32(partitioning),
			uint32(info.OutputPrimitive))
		factor := m.ConstFloat(m.F32, float64(cmp.Or(e.MaxTessFactor, 64)))
		ops := append([]*ir.Metadata{m.MDValue(e.PatchFunc.Value)}, state.Ops...)
		properties.add(tagHull, m.MDTuple(append(ops, m.MDValue(factor))...))
	case e.Stage == ir.Compute && stated:
		properties.add(tagThreads, threads)
		p.addWaveSize(properties, e)
	case e.Stage == ir.Mesh && stated:
		state := p.numbers(e.MaxVertices, e.MaxPrimitives, uint32(info.MeshTopology), info.PayloadSize)
		properties.add(tagMesh, m.MDTuple(append([]*ir.Metadata{threads}, state.Ops...)...))
	case e.Stage == ir.Amplification && stated:
		properties.add(tagAmplification, m.MDTuple(threads, p.number(e.payloadSize)))
	case e.Payload != nil:
		properties.add(tagPayloadSize, p.number(e.payloadSize))
		if e.HitAttributes != nil {
			properties.add(tagAttributeSize, p.number(p.recordSize(e.HitAttributes.Content)))
		}
	}
	return properties.node()
}

func (p *Program) addWaveSize(properties *tagged, e *entry) {
	switch size := e.WaveSize; {
	case size[0] == 0:
	case p.model < newestModel:
		properties.add(tagWaveSize, p.numbers(size[0]))
	case size[1] > size[0]:
		properties.add(tagWaveRange, p.numbers(size[:]...))
	default:
		properties.add(tagWaveRange, p.numbers(size[0], 0, 0))
	}
}

func (p *Program) elementList(s signature.Signature) *ir.Metadata {
	var elements []*ir.Metadata
	for _, e := range s {
		properties := &tagged{p: p}
		properties.addNumber(tagStream, e.Stream)
		if properties.addNumber(tagDynamic, int(e.Dynamic)); p.validator >= validatorUsage {
			properties.addNumber(tagUsed, int(e.Used))
		}
		scalar := e.Scalar()
		if e.Kind != dxbc.SemanticCullPrimitive {
			scalar = p.types.inRegister(scalar)
		}
		elements = append(elements, p.m.MDTuple(
			p.number(e.ID), p.m.MDString(e.Name), p.byte(int(elementTypeOf(scalar))), p.byte(int(e.Kind)),
			p.numbers(e.Indices...), p.byte(int(e.Interpolation)), p.number(e.Rows()), p.byte(e.Cols), p.number(e.Row),
			p.byte(e.Col), properties.node(),
		))
	}
	return p.list(elements...)
}

// viewIDState returns the tables of the PSV0 part, each after the count of its components.
func (p *Program) viewIDState(e *entry) *ir.Metadata {
	if len(e.inputs)+len(e.outputs)+len(e.third) == 0 {
		return nil
	}
	var psv dxbc.PSV
	p.dependencies(e, &psv)
	count := func(vectors uint8) []uint32 { return []uint32{4 * uint32(vectors)} }
	words := count(psv.InputVectors)
	for stream := range e.streams() {
		words = slices.Concat(words, count(psv.OutputVectors[stream]), psv.ViewIDOutputMasks[stream],
			psv.InputOutputMaps[stream])
	}
	if e.Stage == ir.Hull || e.Stage == ir.Domain || e.Stage == ir.Mesh {
		words = slices.Concat(words, count(psv.PatchOrPrimVectors), psv.ViewIDPatchOrPrimMask, psv.InputPatchMap,
			psv.PatchOutputMap)
	}
	if !slices.ContainsFunc(words, func(word uint32) bool { return word != 0 }) {
		return nil
	}
	parts := make([]*ir.Value, len(words))
	for i, word := range words {
		parts[i] = p.m.Const32(int(word))
	}
	return p.m.MDTuple(p.m.MDValue(p.m.Aggregate(p.m.Array(p.m.I32, len(parts)), parts)))
}

func (p *Program) resourceLists(withNames bool) *ir.Metadata {
	var classes [4][]*ir.Metadata
	for _, r := range p.resources {
		name := ""
		if withNames {
			name = r.name
		}
		common := []*ir.Metadata{
			p.number(r.id), p.m.MDValue(r.symbol), p.m.MDString(name), p.number(int(r.Space)), p.number(int(r.First)),
			p.number(int(r.Count)),
		}
		classes[r.class] = append(classes[r.class], p.m.MDTuple(append(common, p.resourceDetails(r)...)...))
	}
	return p.list(p.list(classes[0]...), p.list(classes[1]...), p.list(classes[2]...), p.list(classes[3]...))
}

func (p *Program) resourceDetails(r *resource) []*ir.Metadata {
	properties := &tagged{p: p}
	properties.addNumber(tagElementType, int(p.elementType(r)))
	switch {
	case r.kind == dxbc.KindStructuredBuffer:
		properties.add(tagStride, p.number(r.contents.Size))
	case r.kind == dxbc.KindRTAccelerationStructure:
		properties.add(tagElementType, p.number(int(dxbc.ElementI32)))
	case r.Shape == ir.FeedbackTexture:
		properties.add(tagFeedback, p.number(int(r.Param)))
	}
	if r.atomic64 {
		properties.addNumber(tagAtomic64, 1)
	}
	switch kind := p.number(int(r.kind)); r.class {
	case dxbc.ClassSRV:
		return []*ir.Metadata{kind, p.number(int(r.Param)), properties.node()}
	case dxbc.ClassUAV:
		return []*ir.Metadata{kind, p.boolean(r.coherent), p.boolean(r.counterStep != 0), p.boolean(r.Ordered),
			properties.node()}
	case dxbc.ClassCBuffer:
		return []*ir.Metadata{p.number(r.contents.Size), nil}
	}
	mode := 0
	if r.Comparison {
		mode = 1
	}
	return []*ir.Metadata{p.number(mode), nil}
}
