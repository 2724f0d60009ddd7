package dxbc

// PSV is the PSV0 part: what the runtime needs to validate a pipeline without
// reading the program. Fields that Version or Stage lacks are not written.
type PSV struct {
	Version uint32 // 0 to MaxPSVVersion
	Stage   Stage  // version 0 takes it from the DXIL part
	StageInfo
	MinWaveLanes, MaxWaveLanes uint32 // 0 and 0xFFFFFFFF for any
	Resources                  []Binding

	// From version 1.
	UsesViewID         uint8
	InputVectors       uint8
	OutputVectors      [4]uint8 // by stream
	PatchOrPrimVectors uint8    // hull, domain and mesh
	Inputs             []Element
	Outputs            []Element
	PatchOrPrim        []Element

	// Dependencies, from version 1. A mask has a bit for each output component,
	// 4*row + column; a map has a mask for each input component. The vector counts
	// fix their lengths, and one that is nil is written as zeros.
	ViewIDOutputMasks     [4][]uint32
	ViewIDPatchOrPrimMask []uint32 // hull and mesh
	InputOutputMaps       [4][]uint32
	InputPatchMap         []uint32 // hull
	PatchOutputMap        []uint32 // domain

	NumThreads       [3]uint32 // from version 2
	EntryName        string    // from version 3
	TotalGroupShared uint32    // from version 4, in bytes
	Extra            []byte    // runtime information past what Version defines

	NameLayout     NameLayout
	StringTable    []TableString // if not nil, replaces NameLayout
	IndexTable     []uint32      // the start of the table of semantic indices, where it has unused ones
	InfoSize       Derived[uint32]
	ResourceStride Derived[uint32]
}

// MaxPSVVersion is the newest version of the PSV0 part.
const MaxPSVVersion = 4

// psvInfoSizes holds the size of the runtime information by version.
var psvInfoSizes = [MaxPSVVersion + 1]int{24, 36, 48, 52, 56}

// StageInfo holds the properties that only some stages have.
type StageInfo struct {
	DepthOutput, SampleFrequency uint8 // pixel
	OutputPositionPresent        uint8 // vertex, geometry, domain

	InputPrimitive   InputPrimitive // geometry
	OutputTopology   OutputTopology
	OutputStreamMask uint32
	MaxVertexCount   uint16

	InputControlPoints  uint32            // hull, domain
	Domain              TessellatorDomain // hull, domain
	OutputControlPoints uint32            // hull
	OutputPrimitive     TessellatorOutput // hull

	GroupSharedBytes       uint32 // mesh
	ViewIDGroupSharedBytes uint32
	MaxOutputVertices      uint16
	MaxOutputPrimitives    uint16
	MeshTopology           MeshTopology
	PayloadSize            uint32 // mesh, amplification
}

// Binding is a range of registers that a shader uses.
type Binding struct {
	Type                   ResourceType
	Space                  uint32
	LowerBound, UpperBound uint32       // inclusive
	Kind                   ResourceKind // from version 2
	Flags                  BindingFlags // from version 2
}

// Element is a signature element, which may take several rows.
type Element struct {
	Name          string   // empty for a system value
	Indices       []uint32 // the semantic index of each row
	StartRow      uint8
	Cols          uint8
	StartCol      uint8
	Allocated     bool
	Kind          SemanticKind
	Type          ComponentType
	Interpolation Interpolation
	DynamicMask   uint8
	Stream        uint8
}

const (
	stageInfoSize = 16
	elementSize   = 16
	// Bindings gained their kind and flags in version 2.
	shortBindingSize = 16
	longBindingSize  = 24
)

// Signatures returns the addresses of Inputs, Outputs and PatchOrPrim.
func (p *PSV) Signatures() [3]*[]Element {
	return [...]*[]Element{&p.Inputs, &p.Outputs, &p.PatchOrPrim}
}

func (p *PSV) code(c *coder) {
	if p.Version > MaxPSVVersion {
		c.failf("version %d is not supported; the newest is %d", p.Version, MaxPSVVersion)
		return
	}
	var tables psvTables
	if !c.reading() {
		tables = p.tables(c)
	}
	counts := p.codeInfo(c, &tables)
	p.codeResources(c)
	if p.Version == 0 {
		return
	}
	tables.code(c)
	if c.reading() && p.Version >= 3 {
		p.EntryName = tables.name(c, tables.entry)
	}
	if counts != [3]int{} {
		stride := c.implied(elementSize, 4)
		for i, elements := range p.Signatures() {
			list(c, elements, counts[i], elementSize, func(e *Element) {
				c.record(stride, func() { e.code(c, &tables) })
			})
		}
	}
	p.codeDependencies(c)
	if c.reading() {
		tables.describe(p)
	}
}

// codeInfo codes the runtime information, and returns the number of elements in each signature.
func (p *PSV) codeInfo(c *coder, tables *psvTables) (counts [3]int) {
	size := c.derived("RuntimeInfoSize", &p.InfoSize, 4).is(psvInfoSizes[p.Version] + len(p.Extra))
	start := c.pos()
	if c.reading() {
		for p.Version < MaxPSVVersion && size >= psvInfoSizes[p.Version+1] {
			p.Version++
		}
		if p.Stage = c.stage; p.Version >= 1 { // the stage follows the fields that depend on it
			c.visit(start+psvInfoSizes[0], func() { number(c, &p.Stage, 1) })
		}
	}
	c.record(stageInfoSize, func() { p.codeStage(c) })
	c.u32(&p.MinWaveLanes, &p.MaxWaveLanes)
	if p.Version >= 1 {
		number(c, &p.Stage, 1)
		c.u8(&p.UsesViewID)
		c.record(2, func() { p.codeStageCounts(c) })
		for i, elements := range p.Signatures() {
			counts[i] = c.implied(len(*elements), 1)
		}
		c.u8(&p.InputVectors)
		c.array(p.OutputVectors[:])
	}
	if p.Version >= 2 {
		c.u32(&p.NumThreads[0], &p.NumThreads[1], &p.NumThreads[2])
	}
	if p.Version >= 3 {
		c.u32(&tables.entry)
	}
	if p.Version >= 4 {
		c.u32(&p.TotalGroupShared)
	}
	c.bytes(&p.Extra, start+size-c.pos())
	return counts
}

func (p *PSV) codeStage(c *coder) {
	switch p.Stage {
	case StagePixel:
		c.u8(&p.DepthOutput, &p.SampleFrequency)
	case StageVertex:
		c.u8(&p.OutputPositionPresent)
	case StageGeometry:
		word(c, &p.InputPrimitive)
		word(c, &p.OutputTopology)
		c.u32(&p.OutputStreamMask)
		c.u8(&p.OutputPositionPresent)
	case StageHull:
		c.u32(&p.InputControlPoints, &p.OutputControlPoints)
		word(c, &p.Domain)
		word(c, &p.OutputPrimitive)
	case StageDomain:
		c.u32(&p.InputControlPoints)
		c.u8(&p.OutputPositionPresent)
		c.skip(3)
		word(c, &p.Domain)
	case StageMesh:
		c.u32(&p.GroupSharedBytes, &p.ViewIDGroupSharedBytes, &p.PayloadSize)
		c.u16(&p.MaxOutputVertices, &p.MaxOutputPrimitives)
	case StageAmplification:
		c.u32(&p.PayloadSize)
	}
}

func (p *PSV) codeStageCounts(c *coder) {
	switch p.Stage {
	case StageGeometry:
		c.u16(&p.MaxVertexCount)
	case StageHull, StageDomain:
		c.u8(&p.PatchOrPrimVectors)
	case StageMesh:
		c.u8(&p.PatchOrPrimVectors)
		number(c, &p.MeshTopology, 1)
	}
}

func (p *PSV) codeResources(c *coder) {
	count := c.implied(len(p.Resources), 4)
	if count == 0 {
		return
	}
	usual := shortBindingSize
	if p.Version >= 2 {
		usual = longBindingSize
	}
	stride := c.derived("ResourceStride", &p.ResourceStride, 4).is(usual)
	list(c, &p.Resources, count, max(stride, shortBindingSize), func(b *Binding) {
		c.record(stride, func() {
			word(c, &b.Type)
			c.u32(&b.Space, &b.LowerBound, &b.UpperBound)
			if stride >= longBindingSize {
				word(c, &b.Kind)
				word(c, &b.Flags)
			}
		})
	})
}

func (e *Element) code(c *coder, tables *psvTables) {
	refs := tables.next()
	c.u32(&refs.name, &refs.indices)
	rows := c.implied(len(e.Indices), 1)
	var allocated uint8
	if e.Allocated {
		allocated = 1
	}
	c.u8(&e.StartRow)
	c.packed(bitField{&e.Cols, 4}, bitField{&e.StartCol, 2}, bitField{&allocated, 1})
	number(c, &e.Kind, 1)
	number(c, &e.Type, 1)
	number(c, &e.Interpolation, 1)
	c.packed(bitField{&e.DynamicMask, 4}, bitField{&e.Stream, 2})
	if c.reading() {
		e.Allocated = allocated != 0
		e.Name, e.Indices = tables.name(c, refs.name), tables.rows(c, refs.indices, rows)
		tables.elements = append(tables.elements, refs)
	}
}

// MaskWords returns the length of a mask over that many output vectors.
func MaskWords(vectors uint8) int { return (int(vectors) + 7) / 8 }

// MapWords returns the length of a map between those many input and output vectors.
func MapWords(inputs, outputs uint8) int { return 4 * int(inputs) * MaskWords(outputs) }

func (p *PSV) codeDependencies(c *coder) {
	table := func(name string, words *[]uint32, n int) {
		switch {
		case c.reading() && n == 0:
		case c.reading(): // LLVM writes tables that stop short, so a part may end in one
			*words = []uint32{}
			c.words(words, min(n, c.in.Len()/4))
		case *words == nil:
			c.skip(4 * n)
		default:
			length := State(uint32(len(*words)))
			length.At = p.InfoSize.At
			resolve(c.log, "the length of "+name, &length, uint32(n))
			c.words(words, n)
		}
	}
	if p.UsesViewID != 0 {
		for i, vectors := range p.OutputVectors {
			table("OutputVectorMasks", &p.ViewIDOutputMasks[i], MaskWords(vectors))
		}
		if p.Stage == StageHull || p.Stage == StageMesh {
			table("PatchOrPrimMasks", &p.ViewIDPatchOrPrimMask, MaskWords(p.PatchOrPrimVectors))
		}
	}
	for i, vectors := range p.OutputVectors {
		table("InputOutputMap", &p.InputOutputMaps[i], MapWords(p.InputVectors, vectors))
	}
	switch p.Stage {
	case StageHull:
		table("InputPatchMap", &p.InputPatchMap, MapWords(p.InputVectors, p.PatchOrPrimVectors))
	case StageDomain:
		table("PatchOutputMap", &p.PatchOutputMap, MapWords(p.PatchOrPrimVectors, p.OutputVectors[0]))
	}
}
