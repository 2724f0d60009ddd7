package dxbc

// RuntimeData is the RDAT part: what a library exports, and what each export needs.
// The file's cross-referenced tables appear here as one tree.
type RuntimeData struct {
	Revision   Revision
	Resources  []LibraryResource
	Functions  []Function
	Subobjects []Subobject

	// Imports is the order of the functions' dependencies in the string table,
	// where that is not the order of their first use.
	Imports []string
}

// LibraryResource is a resource that a library declares.
type LibraryResource struct {
	Class                  ResourceClass
	Kind                   ResourceKind
	ID                     uint32 // within its class
	Space                  uint32
	LowerBound, UpperBound uint32
	Name                   string
	Flags                  ResourceFlags
}

// Function is a function that a library defines.
type Function struct {
	Name, UnmangledName string
	Resources           []uint32 // indexes into RuntimeData.Resources
	Dependencies        []string // the functions that it calls and the library lacks
	Stage               Stage    // StageLibrary if it is no entry point
	PayloadSize         uint32
	AttributeSize       uint32
	Features            Features
	Stages              Stages // those that may call it

	// The least shader model that it needs.
	MinMajor, MinMinor uint8
	MinStage           Stage

	// From RevisionNodes.
	MinWaveLanes, MaxWaveLanes uint8 // 0 for any
	Flags                      FunctionFlags
	Node                       *Node        // for StageNode
	Entry                      *EntryDetail // for graphics and compute stages; released validators omit it
}

// Node describes a node of a work graph.
type Node struct {
	Launch           NodeLaunch
	GroupSharedBytes uint32
	Attributes       []NodeAttribute
	Inputs, Outputs  []NodePort
}

// NodeAttribute is one property of a node. Its kind says which field holds it.
type NodeAttribute struct {
	Kind  NodeAttributeKind
	ID    NodeID
	Sizes []uint32
	Value uint32 // the other kinds
}

// HoldsID reports whether an attribute of this kind is in the ID field.
func (k NodeAttributeKind) HoldsID() bool { return k == NodeName || k == NodeShareInputOf }

// HoldsSizes reports whether an attribute of this kind is in the Sizes field.
func (k NodeAttributeKind) HoldsSizes() bool {
	return k == NodeNumThreads || k == NodeDispatchGrid || k == NodeMaxDispatchGrid
}

// NodeID names a node, or an element of an array of nodes.
type NodeID struct {
	Name  string
	Index uint32
}

// NodePort is an input or output of a node.
type NodePort struct {
	Flags      PortFlags
	Attributes []PortAttribute
}

// PortAttribute is one property of a port. Its kind says which field holds it.
type PortAttribute struct {
	Kind  PortAttributeKind
	ID    NodeID    // PortOutputID
	Grid  GridField // PortRecordDispatchGrid
	Value uint32    // the rest
}

// GridField is the member of a record that holds SV_DispatchGrid.
type GridField struct {
	Offset     uint16 // in bytes
	Components uint8
	Type       ElementType
}

// EntryDetail repeats, for an entry point in a library, what PSV0 says of a shader.
type EntryDetail struct {
	StageInfo
	Inputs, Outputs, PatchOrPrim []EntryElement
	NumThreads                   []uint32

	// As in PSV, but as bytes.
	ViewIDOutputMask, ViewIDPatchOrPrimMask       []byte
	InputOutputMap, InputPatchMap, PatchOutputMap []byte
}

// EntryElement is a signature element of an EntryDetail.
type EntryElement struct {
	Name                   string
	Indices                []uint32
	Kind                   SemanticKind
	Type                   ElementType
	Interpolation          Interpolation
	StartRow               uint8 // 0xFF if it has no register
	Cols                   uint8 // 1 to 4
	StartCol, Stream       uint8
	UsageMask, DynamicMask uint8
}

// Subobject is a piece of ray tracing state. Its kind says which fields it has.
type Subobject struct {
	Kind SubobjectKind
	Name string

	ConfigFlags   StateObjectFlags // SubobjectStateConfig
	RootSignature RootSignature    // global or local

	Subobject string // SubobjectAssociation
	Exports   []string

	MaxPayloadSize, MaxAttributeSize uint32 // SubobjectShaderConfig

	MaxTraceDepth uint32        // both pipeline configurations
	PipelineFlags PipelineFlags // SubobjectPipelineConfig1

	HitGroup                         HitGroupType // SubobjectHitGroup
	AnyHit, ClosestHit, Intersection string
}

// HoldsRootSignature reports whether a subobject of this kind is in the RootSignature field.
func (v SubobjectKind) HoldsRootSignature() bool {
	return v == SubobjectGlobalRootSignature || v == SubobjectLocalRootSignature
}

func (r *RuntimeData) code(c *coder) {
	t := newRuntimeTables(c, r.Revision)
	c.linked(t.directory, func() {
		if c.reading() {
			r.Revision = t.revision
		} else {
			t.heaps[stringBuffer].add([]byte{0}, 1, 0)
		}
		rows(t, resourceTable, &r.Resources, func(v *LibraryResource) { v.code(t) })
		r.codeImports(t)
		rows(t, functionTable, &r.Functions, func(f *Function) { f.code(t) })
		rows(t, subobjectTable, &r.Subobjects, func(s *Subobject) { s.code(t) })
	})
	if c.reading() {
		r.Imports = t.importOrder()
	}
}

// codeImports writes the names of all dependencies ahead of the functions' own.
func (r *RuntimeData) codeImports(t *runtimeTables) {
	if t.reading() {
		return
	}
	var ref uint32
	for i := range r.Imports {
		t.stringAt(&t.heaps[stringBuffer], &ref, &r.Imports[i])
	}
	for _, f := range r.Functions {
		for i := range f.Dependencies {
			t.stringAt(&t.heaps[stringBuffer], &ref, &f.Dependencies[i])
		}
	}
}

func (r *LibraryResource) code(t *runtimeTables) {
	word(t.coder, &r.Class)
	word(t.coder, &r.Kind)
	t.u32(&r.ID, &r.Space, &r.LowerBound, &r.UpperBound)
	t.text(&r.Name)
	word(t.coder, &r.Flags)
}

func (f *Function) code(t *runtimeTables) {
	c := t.coder
	t.text(&f.Name)
	t.text(&f.UnmangledName)
	t.optional(len(f.Resources) > 0, func() { t.indices(&f.Resources) })
	t.optional(len(f.Dependencies) > 0, func() { refs(t, &f.Dependencies, t.dependency) })
	word(c, &f.Stage)
	c.u32(&f.PayloadSize, &f.AttributeSize)
	f.Features.code(c)
	word(c, &f.Stages)
	c.packed(bitField{&f.MinMinor, 4}, bitField{&f.MinMajor, 4})
	c.skip(1)
	number(c, &f.MinStage, 2)
	if t.revision == RevisionRaytracing {
		return
	}
	c.u8(&f.MinWaveLanes, &f.MaxWaveLanes)
	number(c, &f.Flags, 2)
	preview := t.revision == RevisionNodesPreview // it has a field for each of the two
	if preview || f.Stage != StageNode {
		pointer(t, entryTable(f.Stage), &f.Entry, func(e *EntryDetail) { e.code(t, f.Stage) })
	}
	if preview || f.Stage == StageNode {
		pointer(t, nodeTable, &f.Node, func(n *Node) { n.code(t) })
	}
}

func (n *Node) code(t *runtimeTables) {
	word(t.coder, &n.Launch)
	t.u32(&n.GroupSharedBytes)
	refs(t, &n.Attributes, rowOf(t, nodeAttributeTable, func(a *NodeAttribute) { a.code(t) }))
	port := rowOf(t, portTable, func(p *NodePort) {
		word(t.coder, &p.Flags)
		refs(t, &p.Attributes, rowOf(t, portAttributeTable, func(a *PortAttribute) { a.code(t) }))
	})
	var inputs, outputs uint32
	t.linked(func() { t.u32(&outputs, &inputs) }, func() {
		refsAt(t, &inputs, &n.Inputs, port)
		refsAt(t, &outputs, &n.Outputs, port)
	})
}

func (id *NodeID) code(t *runtimeTables) {
	t.row(nodeIDTable, func() {
		t.text(&id.Name)
		t.u32(&id.Index)
	})
}

func (a *NodeAttribute) code(t *runtimeTables) {
	switch word(t.coder, &a.Kind); {
	case a.Kind.HoldsID():
		a.ID.code(t)
	case a.Kind.HoldsSizes():
		t.indices(&a.Sizes)
	default:
		t.u32(&a.Value)
	}
}

func (a *PortAttribute) code(t *runtimeTables) {
	switch word(t.coder, &a.Kind); a.Kind {
	case PortOutputID:
		a.ID.code(t)
	case PortRecordDispatchGrid:
		t.u16(&a.Grid.Offset)
		t.packed(bitField{&a.Grid.Components, 2}, bitField{(*uint8)(&a.Grid.Type), 6})
	default:
		t.u32(&a.Value)
	}
}

func (e *EntryDetail) code(t *runtimeTables, stage Stage) {
	c := t.coder
	signatures := func(all ...*[]EntryElement) {
		for _, elements := range all {
			refs(t, elements, rowOf(t, elementTable, func(e *EntryElement) { e.code(t) }))
		}
	}
	switch stage {
	case StagePixel:
		signatures(&e.Inputs, &e.Outputs)
	case StageVertex:
		signatures(&e.Inputs, &e.Outputs)
		t.blobs(&e.ViewIDOutputMask)
	case StageGeometry:
		signatures(&e.Inputs, &e.Outputs)
		t.blobs(&e.ViewIDOutputMask, &e.InputOutputMap)
		number(c, &e.InputPrimitive, 1)
		number(c, &e.OutputTopology, 1)
		number(c, &e.MaxVertexCount, 1)
		number(c, &e.OutputStreamMask, 1)
	case StageHull:
		signatures(&e.Inputs, &e.Outputs, &e.PatchOrPrim)
		t.blobs(&e.ViewIDOutputMask, &e.ViewIDPatchOrPrimMask, &e.InputOutputMap, &e.InputPatchMap)
		number(c, &e.InputControlPoints, 1)
		number(c, &e.OutputControlPoints, 1)
		number(c, &e.Domain, 1)
		number(c, &e.OutputPrimitive, 1)
	case StageDomain:
		signatures(&e.Inputs, &e.Outputs, &e.PatchOrPrim)
		t.blobs(&e.ViewIDOutputMask, &e.InputOutputMap, &e.PatchOutputMap)
		number(c, &e.InputControlPoints, 1)
		number(c, &e.Domain, 1)
	case StageCompute:
		t.indices(&e.NumThreads)
		c.u32(&e.GroupSharedBytes)
	case StageMesh:
		signatures(&e.Outputs, &e.PatchOrPrim)
		t.blobs(&e.ViewIDOutputMask, &e.ViewIDPatchOrPrimMask)
		t.indices(&e.NumThreads)
		c.u32(&e.GroupSharedBytes, &e.ViewIDGroupSharedBytes, &e.PayloadSize)
		c.u16(&e.MaxOutputVertices, &e.MaxOutputPrimitives)
		number(c, &e.MeshTopology, 1)
	case StageAmplification:
		t.indices(&e.NumThreads)
		c.u32(&e.GroupSharedBytes, &e.PayloadSize)
	}
}

func (e *EntryElement) code(t *runtimeTables) {
	t.text(&e.Name)
	t.indices(&e.Indices)
	number(t.coder, &e.Kind, 1)
	number(t.coder, &e.Type, 1)
	number(t.coder, &e.Interpolation, 1)
	t.u8(&e.StartRow)
	further := e.Cols - 1
	if t.packed(bitField{&further, 2}, bitField{&e.StartCol, 2}, bitField{&e.Stream, 2}); t.reading() {
		e.Cols = further + 1
	}
	t.packed(bitField{&e.UsageMask, 4}, bitField{&e.DynamicMask, 4})
}

func (s *Subobject) code(t *runtimeTables) {
	word(t.coder, &s.Kind)
	t.text(&s.Name)
	switch s.Kind {
	case SubobjectStateConfig:
		word(t.coder, &s.ConfigFlags)
	case SubobjectGlobalRootSignature, SubobjectLocalRootSignature:
		t.embedded(&s.RootSignature)
	case SubobjectAssociation:
		t.text(&s.Subobject)
		refs(t, &s.Exports, t.text)
	case SubobjectShaderConfig:
		t.u32(&s.MaxPayloadSize, &s.MaxAttributeSize)
	case SubobjectPipelineConfig:
		t.u32(&s.MaxTraceDepth)
	case SubobjectPipelineConfig1:
		t.u32(&s.MaxTraceDepth)
		word(t.coder, &s.PipelineFlags)
	case SubobjectHitGroup:
		word(t.coder, &s.HitGroup)
		t.text(&s.AnyHit)
		t.text(&s.ClosestHit)
		t.text(&s.Intersection)
	default:
		t.failf("subobject kind %d is unknown", s.Kind)
	}
}
