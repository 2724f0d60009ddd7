package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
)

// entry is an entry point with its signatures.
type entry struct {
	*ir.Entry
	inputs, outputs signature.Signature
	third           signature.Signature           // patch constants, or a mesh's primitive attributes
	rows            map[*ir.Global][]signatureRow // of each stage variable
	flow            *flow
	payloadSize     int // of a mesh or amplification shader
}

// signatureRow is the row of an element that holds a row of a variable.
type signatureRow struct {
	*signature.Element
	row int
}

// entryOf returns the entry point that a function belongs to, or nil.
func (p *Program) entryOf(f *ir.Function) *entry {
	return p.entryFuncs[f]
}

func (p *Program) layOutSignatures() {
	p.entryFuncs = map[*ir.Function]*entry{}
	for _, source := range p.m.Shader.Entries {
		e := &entry{Entry: source, rows: map[*ir.Global][]signatureRow{}}
		if e.Stage == ir.Hull {
			e.InputPoints = max(e.InputPoints, 1) // even with no input patch
		}
		for _, variables := range [...][]*ir.Global{e.Inputs, e.Outputs} {
			for _, g := range variables {
				if !isIndexList(g) && e.rows[g] == nil && p.err == nil {
					p.addElement(e, copiesOf(g, variables))
				}
			}
		}
		for _, s := range e.signatures() {
			if p.err == nil {
				p.failElement(s.Pack(p.options.PackOptimized))
			}
		}
		if e.Payload != nil {
			e.payloadSize = p.recordSize(e.Payload.Content)
		}
		p.entries = append(p.entries, e)
		for _, f := range [...]*ir.Function{e.Func, e.PatchFunc} {
			if f != nil && p.entryFuncs[f] == nil {
				p.entryFuncs[f] = e
			}
		}
	}
}

// copiesOf returns the variables that share an element with g: in an array of structs,
// all the copies of one field do.
func copiesOf(g *ir.Global, variables []*ir.Global) []*ir.Global {
	return slices.DeleteFunc(slices.Clone(variables), func(other *ir.Global) bool {
		return other != g && (g.Semantic.Field == 0 || other.Semantic.Field != g.Semantic.Field)
	})
}

// addElement makes the element that holds the variables, one after another. An array of
// render targets takes an element for each.
func (p *Program) addElement(e *entry, variables []*ir.Global) {
	whole, point := p.extras.Elements[variables[0]], e.pointOf(variables[0])
	if whole == nil {
		whole = p.newElement(variables[0])
		for _, g := range variables[1:] {
			whole.Indices = append(whole.Indices, p.newElement(g).Indices...)
		}
	}
	element := whole
	for i := range whole.Indices {
		row := i
		if point == signature.PixelOut && whole.Rows() > 1 && signature.KindOf(whole.Name) == dxbc.SemanticTarget {
			single := *whole
			if element, single.Indices, row = &single, whole.Indices[i:i+1], 0; whole.Row != signature.Unplaced {
				single.Row += i
			}
		}
		if row == 0 {
			p.failElement(e.signatureAt(point).Add(element, point, p.model))
		}
		g := variables[i*len(variables)/whole.Rows()]
		e.rows[g] = append(e.rows[g], signatureRow{element, row})
	}
}

func (p *Program) failElement(err *signature.Error) {
	if err != nil {
		p.failf(err.Element.Var.Pos, "%v", err)
	}
}

// recordSize returns the bytes that a t takes in memory.
func (p *Program) recordSize(t *ir.Type) int {
	return p.layouts.Of(layout.Packed, p.widened(t), false).Size
}

// widened returns t as the data layout sizes it: 16 bits take a word unless they are native.
// The structs of the source know that already.
func (p *Program) widened(t *ir.Type) *ir.Type {
	switch {
	case p.m.Shader.Native16Bit || t.Members() != nil:
	case t.Kind == ir.Array:
		return p.m.Array(p.widened(t.Elem), t.Len)
	case t.Kind == ir.Struct:
		fields := slices.Clone(t.Fields)
		for i, field := range fields {
			fields[i] = p.widened(field)
		}
		return p.m.Tuple(fields...)
	case t.Bits == 16:
		return p.m.I32
	}
	return t
}

// isIndexList reports whether g holds the vertex indices of a mesh's primitives.
func isIndexList(g *ir.Global) bool { return g.Semantic.Name == ir.MeshIndices }

func (p *Program) newElement(g *ir.Global) *signature.Element {
	s := g.Semantic
	shape := p.layouts.Of(layout.Registers, g.Content, s.RowMajor)
	if s.Arrayed {
		shape = shape.Elem
	}
	e := &signature.Element{
		Var: g, Name: s.Name, Interpolation: signature.Mode(s.Interpolation), Stream: int(s.Stream),
		Cols: (shape.Size-1)%layout.Row/4 + 1, Row: signature.Unplaced, Col: signature.Unplaced,
	}
	for row := range min(max(container.AlignUp(shape.Size, layout.Row)/layout.Row, 1), container.UnrollCount.Max) {
		e.Indices = append(e.Indices, s.Index+uint32(row))
	}
	return e
}

func (e *entry) pointOf(g *ir.Global) signature.Point {
	var points [3]signature.Point // for a plain input, an Arrayed input, and an output
	switch e.Stage {
	case ir.Vertex:
		points = [...]signature.Point{signature.VertexIn, signature.VertexIn, signature.VertexOut}
	case ir.Hull:
		points = [...]signature.Point{signature.HullIn, signature.HullPointIn, signature.HullPointOut}
	case ir.Domain:
		points = [...]signature.Point{signature.DomainIn, signature.DomainPointIn, signature.DomainOut}
	case ir.Geometry:
		points = [...]signature.Point{signature.GeometryIn, signature.GeometryVertexIn, signature.GeometryOut}
	case ir.Pixel:
		points = [...]signature.Point{signature.PixelIn, signature.PixelIn, signature.PixelOut}
	case ir.Mesh:
		points = [...]signature.Point{signature.MeshIn, signature.MeshIn, signature.MeshOut}
	case ir.Amplification:
		return signature.AmplificationIn
	default:
		return signature.ComputeIn
	}
	switch s, output := g.Semantic, g.Type.Space == ir.SpaceOutput; {
	case output && s.PerPatch:
		return signature.PatchOut
	case output && s.PerPrimitive:
		return signature.MeshPrimitiveOut
	case output:
		return points[2]
	case s.Arrayed:
		return points[1]
	}
	return points[0]
}

func (e *entry) signatureAt(point signature.Point) *signature.Signature {
	switch point {
	case signature.PatchOut, signature.DomainIn, signature.MeshPrimitiveOut:
		return &e.third
	case signature.VertexOut, signature.HullPointOut, signature.DomainOut, signature.GeometryOut, signature.PixelOut,
		signature.MeshOut:
		return &e.outputs
	}
	return &e.inputs
}

func (e *entry) signatures() [3]signature.Signature {
	return [...]signature.Signature{e.inputs, e.outputs, e.third}
}

// numbered returns the position from 1 of a word among those that DXIL numbers, or 0.
func numbered(word string, words ...string) int { return slices.Index(words, word) + 1 }

func (e *entry) domain() dxbc.TessellatorDomain {
	return dxbc.TessellatorDomain(numbered(e.Domain, "isoline", "tri", "quad"))
}

func (e *entry) inputPrimitive() dxbc.InputPrimitive {
	if e.InputPrimitive == "" {
		return dxbc.PrimitivePatch1 + dxbc.InputPrimitive(e.InputPoints) - 1
	}
	return dxbc.InputPrimitive(numbered(e.InputPrimitive, "point", "line", "triangle", "-", "-", "lineadj",
		"triangleadj"))
}

// signatureInfo returns the properties of the stage that follow from its signatures.
func (e *entry) signatureInfo() dxbc.StageInfo {
	flag := func(set bool) uint8 {
		if set {
			return 1
		}
		return 0
	}
	perSample := func(in *signature.Element) bool {
		return in.Interpolation >= dxbc.InterpolateLinearSample || in.Kind == dxbc.SemanticSampleIndex
	}
	return dxbc.StageInfo{
		DepthOutput:           flag(slices.ContainsFunc(e.outputs, (*signature.Element).IsDepth)),
		SampleFrequency:       flag(slices.ContainsFunc(e.inputs, perSample)),
		OutputPositionPresent: flag(e.outputs.Find(dxbc.SemanticPosition) != nil),
	}
}

// stageInfo returns the properties of the stage, for the metadata and the PSV0 part.
func (p *Program) stageInfo(e *entry) dxbc.StageInfo {
	implied := e.signatureInfo()
	return dxbc.StageInfo{
		DepthOutput: implied.DepthOutput, SampleFrequency: implied.SampleFrequency,
		OutputPositionPresent: implied.OutputPositionPresent,

		InputPrimitive:   e.inputPrimitive(),
		OutputTopology:   dxbc.OutputTopology(numbered(e.OutputTopology, "point", "-", "line", "-", "triangle")),
		OutputStreamMask: 1<<max(e.Streams, 1) - 1,
		MaxVertexCount:   uint16(e.MaxVertices),

		InputControlPoints:  e.InputPoints,
		OutputControlPoints: e.OutputPoints,
		Domain:              e.domain(),
		OutputPrimitive: dxbc.TessellatorOutput(numbered(e.OutputTopology, "point", "line", "triangle_cw",
			"triangle_ccw")),

		GroupSharedBytes:    uint32(p.sharedBytes(e)),
		MaxOutputVertices:   uint16(e.MaxVertices),
		MaxOutputPrimitives: uint16(e.MaxPrimitives),
		MeshTopology:        dxbc.MeshTopology(numbered(e.OutputTopology, "line", "triangle")),
		PayloadSize:         uint32(e.payloadSize),
	}
}

// sharedBytes returns the size of the groupshared memory that an entry point uses.
func (p *Program) sharedBytes(e *entry) (size int) {
	for g := range p.needs[e.Func].shared {
		size += p.recordSize(g.Content)
	}
	return size
}

func (e *entry) streams() int {
	if e.Stage == ir.Geometry {
		return 4
	}
	return 1
}

func (e *entry) countVectors(psv *dxbc.PSV) {
	psv.InputVectors, psv.PatchOrPrimVectors = uint8(e.inputs.Vectors(0)), uint8(e.third.Vectors(0))
	for stream := range e.streams() {
		psv.OutputVectors[stream] = uint8(e.outputs.Vectors(stream))
	}
}
