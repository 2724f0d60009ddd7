package dxinfo

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/rootsig"
	"github.com/gpuobj/gpuobj/dxbc/sm4"
)

// Summarize describes a container, apart from those inside it. Where it also returns an
// error, the summary is of the parts that could be read.
func Summarize(c *dxbc.Container, read Reader) (*container.Summary, error) {
	var budget container.Budget
	p, err := programOf(c, read)
	if p == nil {
		p = fromParts(c)
	}
	if d := dxbc.Find[*dxbc.Definitions](c, "RDEF"); d != nil {
		p.Resources = definedResources(d, &budget)
		p.Properties.Set("Compiler", d.Creator)
	}
	s := &container.Summary{Properties: p.Properties, Sections: sections(c)}
	if p.Major > 0 {
		s.Target = profile(p.Stage, p.Major, p.Minor)
	}
	describeParts(s, c)
	if stated := dxbc.Find[*dxbc.Features](c, "SFI0"); stated != nil {
		p.Features = *stated
	}
	if p.Features != 0 {
		s.Features = strings.Split(p.Features.String(), "|")
	}
	s.Entries = entries(c, p)
	for i := range p.Resources {
		s.Bindings = append(s.Bindings, p.Resources[i].summary())
	}
	for _, file := range sources(c, p) {
		s.Sources = append(s.Sources, file.Name)
	}
	err = cmp.Or(budget.Err, c.Damage, err)
	for i := range c.Parts {
		err = cmp.Or(err, c.Parts[i].Damage)
	}
	return s, err
}

// programOf reads the container's code, or returns nil. A stripped DXIL module leaves the
// names and layouts of its resources to another part.
func programOf(c *dxbc.Container, read Reader) (*Program, error) {
	if tokens := dxbc.Find[dxbc.Raw](c, "SHEX", "SHDR"); tokens != nil {
		d, err := sm4.Declarations(tokens)
		if err != nil {
			return nil, err
		}
		return fromTokens(d), nil
	}
	var p *Program
	for _, name := range [...]string{"DXIL", "STAT", "ILDB"} {
		module := dxbc.Find[*dxbc.Program](c, name)
		if module == nil {
			continue
		}
		other, err := read(module.Bitcode, Layouts)
		switch {
		case err != nil:
			return p, fmt.Errorf("%s: %w", name, err)
		case p == nil:
			p = other
		default:
			p.adopt(other)
		}
	}
	return p, nil
}

// adopt takes what p lacks from another module of the same shader.
func (p *Program) adopt(other *Program) {
	if p.Sources == nil {
		p.Sources = other.Sources
	}
	for i := range min(len(p.Resources), len(other.Resources)) {
		mine, theirs := &p.Resources[i], &other.Resources[i]
		alike := mine.Type.Class() == theirs.Type.Class() && mine.Kind == theirs.Kind
		if alike && (mine.Name == "" || mine.Name == theirs.Name && mine.Members == nil) {
			mine.Name, mine.Element, mine.Members = theirs.Name, theirs.Element, theirs.Members
		}
	}
}

// fromParts stands in for code that is absent or cannot be read.
func fromParts(c *dxbc.Container) *Program {
	p := &Program{}
	if module := dxbc.Find[*dxbc.Program](c, "DXIL"); module != nil {
		p.Stage, p.Major, p.Minor = module.Stage, int(module.Major), int(module.Minor)
	}
	if psv := dxbc.Find[*dxbc.PSV](c, "PSV0"); psv != nil {
		p.Entries = []Entry{{Name: psv.EntryName, State: *psv}}
		for _, b := range psv.Resources {
			p.Resources = append(p.Resources, Resource{Binding: b})
		}
	} else if c.Part(slices.Concat(signatureParts[:]...)...) != nil {
		p.Entries = []Entry{{State: dxbc.PSV{Stage: unknownStage}}}
	}
	if data := dxbc.Find[*dxbc.RuntimeData](c, "RDAT"); data != nil {
		for _, r := range data.Resources {
			p.Resources = append(p.Resources, Resource{Name: r.Name, Binding: libraryBinding(r)})
		}
	}
	return p
}

const unknownStage = ^dxbc.Stage(0)

func libraryBinding(r dxbc.LibraryResource) dxbc.Binding {
	return dxbc.Binding{
		Type: dxbc.TypeOf(r.Class, r.Kind, r.Flags&dxbc.ResourceHasCounter != 0), Kind: r.Kind,
		Space: r.Space, LowerBound: r.LowerBound, UpperBound: r.UpperBound,
	}
}

func sections(c *dxbc.Container) (list []container.Section) {
	for i := range c.Parts {
		list = append(list, container.Section{Name: c.Parts[i].Name, Size: int(c.Parts[i].Size.Value)})
	}
	return list
}

// describeParts adds what the small parts say.
func describeParts(s *container.Summary, c *dxbc.Container) {
	switch {
	case c.Unsigned():
		s.Properties.Set("Checksum", "unsigned")
	case c.Checksum.Value.IsBypass():
		s.Properties.Set("Checksum", "bypass")
	case c.Checksum.Stated:
		s.Properties.Set("Checksum", "wrong")
	default:
		s.Properties.Set("Checksum", "signed")
	}
	if h := dxbc.Find[*dxbc.Hash](c, "HASH"); h != nil {
		s.Properties.Set("Hash", h.Digest.Value.String())
	}
	if n := dxbc.Find[*dxbc.DebugName](c, "ILDN"); n != nil {
		s.Properties.Set("PDB", n.Name)
	}
	if h := dxbc.Find[*dxbc.LibraryHeader](c, "LIBH"); h != nil {
		s.Properties.Set("Compiler", h.Creator)
	}
	if r := dxbc.Find[*dxbc.RootSignature](c, "RTS0"); r != nil {
		s.RootSignature = rootsig.Format(r)
		s.Properties.Set("RootSignatureVersion", "1."+strconv.Itoa(int(r.Version)-dxbc.RootSignature1_0))
	}
	if data := dxbc.Find[*dxbc.RuntimeData](c, "RDAT"); data != nil {
		var names []string
		for i := range data.Subobjects {
			names = append(names, data.Subobjects[i].Name+" ("+data.Subobjects[i].Kind.String()+")")
		}
		s.Properties.Set("Subobjects", strings.Join(names, ", "))
	}
}

func entries(c *dxbc.Container, p *Program) (list []container.Entry) {
	var functions []dxbc.Function
	if data := dxbc.Find[*dxbc.RuntimeData](c, "RDAT"); data != nil {
		functions = data.Functions
	}
	unmangled := map[string]string{}
	for i := range functions {
		unmangled[functions[i].Name] = functions[i].UnmangledName
	}
	if len(p.Entries) == 1 { // the parts are what the runtime reads
		e := &p.Entries[0]
		for i, names := range signatureParts {
			e.Signatures[i] = cmp.Or(dxbc.Find[*dxbc.Signature](c, names...), e.Signatures[i])
		}
		if f := dxbc.Find[*dxbc.FunctionSignature](c, "LFS0"); f != nil && len(f.Parameters) > 0 {
			e.Name = f.Parameters[0].Name
		}
	}
	for _, e := range p.Entries {
		e.Name = cmp.Or(unmangled[e.Name], e.Name)
		list = append(list, e.summary())
	}
	for i := range functions {
		if f := &functions[i]; f.Stage == dxbc.StageLibrary || p.Entries == nil {
			list = append(list, container.Entry{Name: f.UnmangledName, Stage: f.Stage.String()})
		}
	}
	return list
}

func (e *Entry) summary() container.Entry {
	state := &e.State
	out := container.Entry{Name: e.Name, Properties: e.Properties}
	if state.Stage != unknownStage {
		out.Stage = state.Stage.String()
	}
	if t := state.NumThreads; t != [3]uint32{} {
		out.Threads = []int{int(t[0]), int(t[1]), int(t[2])}
	}
	set := out.Properties.Set
	set("SharedBytes", nonzero(max(state.TotalGroupShared, state.GroupSharedBytes)))
	set("PayloadBytes", nonzero(state.PayloadSize))
	if least, most := state.MinWaveLanes, state.MaxWaveLanes; least == most {
		set("WaveSize", nonzero(least))
	} else if least != 0 {
		set("WaveSize", nonzero(least)+" to "+nonzero(most))
	}
	switch state.Stage {
	case dxbc.StageGeometry:
		set("InputPrimitive", state.InputPrimitive.String())
		set("OutputTopology", state.OutputTopology.String())
		set("MaxVertices", nonzero(uint32(state.MaxVertexCount)))
	case dxbc.StageHull:
		set("OutputPoints", nonzero(state.OutputControlPoints))
		set("OutputTopology", state.OutputPrimitive.String())
		fallthrough
	case dxbc.StageDomain:
		set("InputPoints", nonzero(state.InputControlPoints))
		set("Domain", state.Domain.String())
	case dxbc.StageMesh:
		set("OutputTopology", state.MeshTopology.String())
		set("MaxVertices", nonzero(uint32(state.MaxOutputVertices)))
		set("MaxPrimitives", nonzero(uint32(state.MaxOutputPrimitives)))
	}
	for i, to := range [...]*[]container.Varying{&out.Inputs, &out.Outputs, &out.Patch} {
		if e.Signatures[i] == nil {
			continue
		}
		for _, row := range e.Signatures[i].Parameters {
			v := varying(row)
			if i == 0 && state.Stage == dxbc.StagePixel {
				v.Interpolation = interpolation(v, state.Inputs)
			}
			*to = append(*to, v)
		}
	}
	return out
}

func nonzero(n uint32) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(int(n))
}

// span returns the first column of a mask, and how many it reaches over.
func span(mask uint8) (column, columns int) {
	if mask &= 0xF; mask == 0 {
		return 0, 0
	}
	column = bits.TrailingZeros8(mask)
	return column, bits.Len8(mask) - column
}

func varying(row dxbc.Parameter) container.Varying {
	v := container.Varying{
		Name: row.Name, Index: int(row.Index), Stream: int(row.Stream), Register: orNone(row.Register), Rows: 1,
	}
	v.Column, v.Columns = span(row.Mask)
	scalar := cmp.Or(
		pick(row.MinPrecision, "", "min16float", "min10float", "", "min16int", "min16uint"),
		pick(row.Type, "", "uint", "int", "float", "uint16_t", "int16_t", "half", "uint64_t", "int64_t", "double"),
		"unknown")
	if v.Type = TypeName(scalar, 0, v.Columns); row.SystemValue != dxbc.ValueUndefined {
		v.SystemValue = row.SystemValue.String()
	} else if name := strings.ToUpper(row.Name); name == "SV_TARGET" || name == "SV_DEPTH" { // fxc goes by the name
		v.SystemValue = name[3:4] + strings.ToLower(name[4:])
	}
	return v
}

func interpolation(v container.Varying, elements []dxbc.Element) string {
	const most = 32 * 4 // a component each
	for _, e := range elements[:min(len(elements), most)] {
		row, column := v.Register-int(e.StartRow), int(e.StartCol)
		if e.Allocated && row >= 0 && row < len(e.Indices) && column < v.Column+v.Columns && v.Column < column+int(e.Cols) &&
			e.Interpolation != dxbc.InterpolateUndefined {
			return e.Interpolation.String()
		}
	}
	return ""
}

func orNone(n uint32) int {
	if n == dxbc.NoSlot {
		return container.None
	}
	return int(n)
}

func (r *Resource) summary() container.Binding {
	class := r.Type.Class()
	b := container.Binding{
		Name: r.Name, Kind: container.Texture, Type: r.Kind.String(), Writable: class == dxbc.ClassUAV,
		Class: classLetter(class), Space: orNone(r.Space), Slot: orNone(r.LowerBound), Members: r.Members,
	}
	if b.Count = int(r.UpperBound-r.LowerBound) + 1; r.UpperBound == dxbc.Unbounded && b.Slot != container.None {
		b.Count = 0
	}
	if r.Count > 0 {
		b.Count = r.Count % dxbc.Unbounded
	}
	switch {
	case class == dxbc.ClassCBuffer:
		b.Kind, b.Type, b.Size = container.ConstantBuffer, "cbuffer", r.Size
	case class == dxbc.ClassSampler && r.Comparison:
		b.Kind, b.Type = container.Sampler, "SamplerComparisonState"
	case class == dxbc.ClassSampler:
		b.Kind, b.Type = container.Sampler, "SamplerState"
	case r.Kind == dxbc.KindTBuffer:
		b.Kind, b.Type, b.Size = container.TypedBuffer, "tbuffer", r.Size
		return b
	case r.Kind == dxbc.KindRTAccelerationStructure:
		b.Kind, b.Type = container.AccelerationStructure, "RaytracingAccelerationStructure"
		return b
	case r.Kind == dxbc.KindFeedbackTexture2D || r.Kind == dxbc.KindFeedbackTexture2DArray:
		return b
	case r.Kind == dxbc.KindTypedBuffer:
		b.Kind, b.Type = container.TypedBuffer, "Buffer"
	case r.Type == dxbc.ResourceSRVRaw || r.Type == dxbc.ResourceUAVRaw:
		b.Kind, b.Type = container.StorageBuffer, "ByteAddressBuffer"
	case r.Type == dxbc.ResourceSRVStructured || r.Type >= dxbc.ResourceUAVStructured:
		b.Kind, b.Type, b.Stride = container.StorageBuffer, "StructuredBuffer", r.Size
	case r.Kind == dxbc.KindInvalid: // an early PSV0 has no more to say
		b.Kind, b.Type = container.OtherBinding, "Texture or Buffer"
	}
	if r.Ordered {
		b.Type = "RasterizerOrdered" + b.Type
	} else if b.Writable {
		b.Type = "RW" + b.Type
	}
	if r.Element != "" {
		b.Type += "<" + r.Element + ">"
	}
	return b
}
