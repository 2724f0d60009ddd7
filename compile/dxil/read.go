package dxil

// This file goes the other way: from the metadata of a finished module, whoever made it,
// to the entries and resources from which the back end would write its parts.

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/dxinfo"
)

// node is metadata from a file, in which whatever is missing or of another kind reads as zero.
type node struct{ md *ir.Metadata }

func named(m *ir.Module, name string) node {
	return node{&ir.Metadata{Kind: ir.MDTuple, Ops: m.NamedMetadata(name)}}
}

func (n node) len() int {
	if n.md == nil {
		return 0
	}
	return len(n.md.Ops)
}

func (n node) at(i int) node {
	if i >= n.len() {
		return node{}
	}
	return node{n.md.Ops[i]}
}

func (n node) all(yield func(node) bool) {
	for i := 0; i < n.len() && yield(n.at(i)); i++ {
	}
}

// tag returns a value from a list of tags and values.
func (n node) tag(tag int) node {
	for i := 0; i < n.len(); i += 2 {
		if n.at(i).md != nil && n.at(i).int() == tag {
			return n.at(i + 1)
		}
	}
	return node{}
}

func (n node) int() int       { v, _ := n.md.Int(); return int(v) }
func (n node) uint32() uint32 { return uint32(n.int()) }
func (n node) bool() bool     { return n.int() != 0 }

func (n node) text() string {
	if n.md == nil || n.md.Kind != ir.MDString {
		return ""
	}
	return n.md.Text
}

// typ returns the type of the value that n holds, or nil.
func (n node) typ() *ir.Type {
	if n.md == nil || n.md.Kind != ir.MDValue {
		return nil
	}
	return n.md.Value.Type
}

// words returns the array of numbers that n holds, or nil. One of only zeros may be empty.
func (n node) words() []uint32 {
	if n.typ() == nil || n.md.Value.Op != ir.OpData && n.md.Value.Op != ir.OpAggregate {
		return nil
	}
	words := make([]uint32, n.typ().NumParts())
	for i := range words {
		words[i] = uint32(n.md.Value.Datum(i))
	}
	return words
}

// reading is a module that is being described.
type reading struct {
	m         *ir.Module
	out       dxinfo.Program
	flags     flags
	validator int
	budget    container.Budget // since metadata may be shared without end
}

// Read describes the bitcode of a DXIL module. It is a [dxinfo.Reader].
func Read(code []byte, depth dxinfo.Depth) (_ *dxinfo.Program, err error) {
	r := &reading{}
	if depth != dxinfo.Code {
		r.m, err = bitcode.ReadDeclarations(code)
	} else if r.m, _, err = bitcode.Read(code); err == nil {
		err = ir.Verify(r.m)
	}
	if err == nil {
		err = r.header()
	}
	if err != nil {
		return nil, err
	}
	entries := named(r.m, "dx.entryPoints")
	r.flags = flags(entries.at(0).at(4).tag(tagFlags).int())
	r.out.Features, r.out.Used = r.flags.features(), r.usedFeatures()
	for n := range entries.all {
		if n.at(0).md == nil { // the entry that stands for a whole library
			continue
		}
		r.out.Entries = append(r.out.Entries, r.entry(n))
	}
	for _, name := range [...]string{"dx.source.contents", "llvm.dbg.contents"} {
		for file := range named(r.m, name).all {
			r.out.Sources = append(r.out.Sources, container.File{Name: r.text(file.at(0)), Data: []byte(r.text(file.at(1)))})
		}
	}
	r.out.ViewIDState = named(r.m, "dx.viewIdState").at(0).at(0).words()
	r.resources(depth == dxinfo.Layouts)
	return &r.out, r.budget.Err
}

func (r *reading) text(n node) string { return r.budget.Name(n.text()) }

func (r *reading) header() error {
	model, validator := named(r.m, "dx.shaderModel").at(0), named(r.m, "dx.valver").at(0)
	stage := ir.Stage(0)
	for stage < ir.NumStages && (profileName(stage) == "" || profileName(stage) != model.at(0).text()) {
		stage++
	}
	if stage == ir.NumStages {
		return fmt.Errorf("!dx.shaderModel names the profile %q, which does not exist", model.at(0).text())
	}
	r.out.Stage, r.out.Major, r.out.Minor = dxbc.Stage(stage), model.at(1).int(), model.at(2).int()
	r.out.Properties.Set("Compiler", named(r.m, "llvm.ident").at(0).at(0).text())
	if r.validator = validator.at(1).int(); validator.at(0).bool() {
		r.out.Properties.Set("Validator", strconv.Itoa(validator.at(0).int())+"."+strconv.Itoa(r.validator))
	} else if validator.md != nil { // version 0.0 asks for none, and for the newest of everything
		r.validator = math.MaxInt
	}
	return nil
}

// usedFeatures returns the features that every release of the validator infers from an instruction alone.
func (r *reading) usedFeatures() dxbc.Features {
	var used flags
	for _, f := range r.m.Funcs {
		for v := range f.Instrs() {
			used |= typeFlags(v.Type) & flagDoubles
			if op, ok := operationOf(v); ok && v.Type.Kind != ir.Vector { // no validator looks at long vectors
				used |= flagWaves.when(op.IsWave()) | operationFlags(op)&^flagInnerCoverage
			}
		}
	}
	return used.features()
}

func (r *reading) entry(n node) dxinfo.Entry {
	properties := n.at(4)
	e := &entry{Entry: &ir.Entry{Name: r.text(n.at(1)), Stage: ir.Stage(r.out.Stage)}}
	if r.out.Stage == dxbc.StageLibrary {
		e.Stage = ir.Stage(properties.tag(tagStage).int())
	}
	for i, s := range [...]*signature.Signature{&e.inputs, &e.outputs, &e.third} {
		for n := range n.at(2).at(i).all {
			if !r.budget.Spend(0) {
				break
			}
			*s = append(*s, r.element(n))
		}
	}
	out := dxinfo.Entry{Name: e.Name, State: e.signatureState()}
	if r.flags&flagViewID != 0 {
		out.State.UsesViewID = 1
	}
	readProperties(&out, properties)
	out.Signatures = e.signatureBodies(r.validator, out.State.Domain)
	return out
}

// signatureState returns what PSV0 says of an entry point that has only a name and signatures.
func (e *entry) signatureState() dxbc.PSV {
	psv := dxbc.PSV{
		Stage: dxbc.Stage(e.Stage), StageInfo: e.signatureInfo(), EntryName: e.Name, MaxWaveLanes: math.MaxUint32,
		Inputs: e.inputs.PSV(), Outputs: e.outputs.PSV(), PatchOrPrim: e.third.PSV(),
	}
	e.countVectors(&psv)
	return psv
}

func (e *entry) signatureBodies(validator int, domain dxbc.TessellatorDomain) (bodies [3]*dxbc.Signature) {
	for i, part := range e.signatureParts(validator, domain) {
		bodies[i] = part.Body.(*dxbc.Signature)
	}
	return bodies
}

func (r *reading) element(n node) *signature.Element {
	properties := n.at(10)
	e := &signature.Element{
		Var:  &ir.Global{Content: r.scalar(dxbc.ElementType(n.at(2).int()))},
		Name: r.text(n.at(1)), Kind: dxbc.SemanticKind(n.at(3).int()), Interpolation: dxbc.Interpolation(n.at(5).int()),
		Cols: min(max(n.at(7).int(), 0), 4), Row: max(n.at(8).int(), signature.Unplaced), Col: n.at(9).int(),
		Stream: properties.tag(tagStream).int(),
		Used:   uint8(properties.tag(tagUsed).int()), Dynamic: uint8(properties.tag(tagDynamic).int()),
	}
	if isNormalized(dxbc.ElementType(n.at(2).int())) { // the parts have no number for such a type
		e.Var.Content = r.m.Void
	}
	for i := 0; i < n.at(4).len() && r.budget.Spend(0); i++ {
		e.Indices = append(e.Indices, n.at(4).at(i).uint32())
	}
	if e.Kind >= dxbc.SemanticInvalid {
		e.Kind = dxbc.SemanticArbitrary
	} else if e.Kind == dxbc.SemanticTessFactor || e.Kind == dxbc.SemanticInsideTessFactor {
		e.Role = signature.TessFactor
	}
	return e
}

func isNormalized(t dxbc.ElementType) bool {
	return t >= dxbc.ElementSNormF16 && t <= dxbc.ElementUNormF64
}

// scalar is the reverse of elementTypeOf. It takes an unknown type for a float.
func (r *reading) scalar(t dxbc.ElementType) *ir.Type {
	scalar := ir.Type{Kind: ir.Float, Bits: 32}
	switch {
	case t == dxbc.ElementI1:
		return r.m.Int(1)
	case t >= dxbc.ElementI16 && t <= dxbc.ElementU64:
		scalar = ir.Type{Kind: ir.Int, Bits: 16 << ((t - dxbc.ElementI16) / 2), Sign: ir.Signed + ir.Sign((t-dxbc.ElementI16)%2)}
	case t >= dxbc.ElementF16 && t <= dxbc.ElementF64:
		scalar.Bits = 16 << (t - dxbc.ElementF16)
	case isNormalized(t):
		scalar.Bits = 16 << ((t - dxbc.ElementSNormF16) / 2)
	case t >= dxbc.ElementPackedS8x32:
		scalar = ir.Type{Kind: ir.Int, Bits: 32, Sign: ir.Unsigned}
	}
	scalar.MinPrecision = scalar.Bits == 16 && r.flags&flagNativeLowPrecision == 0
	return r.m.Intern(scalar)
}

// readProperties is the reverse of entryProperties.
func readProperties(e *dxinfo.Entry, properties node) {
	s, threads := &e.State, properties.tag(tagThreads)
	number := func(name string, n node) {
		if n.bool() {
			e.Properties.Set(name, strconv.Itoa(n.int()))
		}
	}
	switch s.Stage {
	case dxbc.StagePixel:
		if flags(properties.tag(tagFlags).int())&flagEarlyDepth != 0 {
			e.Properties.Set("EarlyDepthStencil", "true")
		}
	case dxbc.StageGeometry:
		n := properties.tag(tagGeometry)
		s.InputPrimitive, s.MaxVertexCount = dxbc.InputPrimitive(n.at(0).int()), uint16(n.at(1).int())
		s.OutputStreamMask, s.OutputTopology = n.at(2).uint32(), dxbc.OutputTopology(n.at(3).int())
		number("Instances", n.at(4))
	case dxbc.StageDomain:
		n := properties.tag(tagDomain)
		s.Domain, s.InputControlPoints = dxbc.TessellatorDomain(n.at(0).int()), n.at(1).uint32()
	case dxbc.StageHull:
		n := properties.tag(tagHull)
		s.InputControlPoints, s.OutputControlPoints = n.at(1).uint32(), n.at(2).uint32()
		s.Domain, s.OutputPrimitive = dxbc.TessellatorDomain(n.at(3).int()), dxbc.TessellatorOutput(n.at(5).int())
	case dxbc.StageMesh:
		n := properties.tag(tagMesh)
		threads, s.MaxOutputVertices, s.MaxOutputPrimitives = n.at(0), uint16(n.at(1).int()), uint16(n.at(2).int())
		s.MeshTopology, s.PayloadSize = dxbc.MeshTopology(n.at(3).int()), n.at(4).uint32()
	case dxbc.StageAmplification:
		n := properties.tag(tagAmplification)
		threads, s.PayloadSize = n.at(0), n.at(1).uint32()
	}
	number("PayloadBytes", properties.tag(tagPayloadSize))
	number("AttributeBytes", properties.tag(tagAttributeSize))
	s.NumThreads = [3]uint32{threads.at(0).uint32(), threads.at(1).uint32(), threads.at(2).uint32()}
	for _, size := range [...]node{properties.tag(tagWaveSize), properties.tag(tagWaveRange)} {
		if size.at(0).bool() {
			s.MinWaveLanes, s.MaxWaveLanes = size.at(0).uint32(), max(size.at(0).uint32(), size.at(1).uint32())
		}
	}
}

// resources is the reverse of resourceLists.
func (r *reading) resources(withLayouts bool) {
	lists, types := named(r.m, "dx.resources").at(0), r.newAnnotations(withLayouts)
	for _, class := range [...]dxbc.ResourceClass{dxbc.ClassCBuffer, dxbc.ClassSampler, dxbc.ClassSRV, dxbc.ClassUAV} {
		r.out.Resources = slices.Grow(r.out.Resources, lists.at(int(class)).len())
		for n := range lists.at(int(class)).all {
			own := resource{class: class}
			own.Space, own.First, own.Count = n.at(3).uint32(), n.at(4).uint32(), n.at(5).uint32()
			out := dxinfo.Resource{Name: r.text(n.at(2)), Count: int(own.Count)}
			var properties node
			switch own.kind = dxbc.ResourceKind(n.at(6).int()); class {
			case dxbc.ClassCBuffer:
				own.kind, out.Size = dxbc.KindCBuffer, n.at(6).int()
			case dxbc.ClassSampler:
				own.kind, out.Comparison = dxbc.KindSampler, n.at(6).int() == 1
			case dxbc.ClassSRV:
				properties = n.at(8)
			case dxbc.ClassUAV:
				own.counterStep, out.Ordered, properties = int64(n.at(8).int()), n.at(9).bool(), n.at(10)
			}
			own.atomic64 = properties.tag(tagAtomic64).bool()
			if out.Binding = own.binding(); own.kind == dxbc.KindStructuredBuffer {
				out.Size = properties.tag(tagStride).int()
			}
			if withLayouts {
				types.describe(&out, n.at(1).typ(), dxbc.ElementType(properties.tag(tagElementType).int()))
			}
			r.out.Resources = append(r.out.Resources, out)
		}
	}
}
