package dxinfo

// This file reads what fxc makes: model 4 and 5 code, and the RDEF part.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/sm4"
)

// flagFeatures is the features that dcl_globalFlags has a bit for.
const flagFeatures = dxbc.FeatureDoubles | dxbc.FeatureMinimumPrecision | dxbc.FeatureDoubleExtensions |
	dxbc.FeatureShaderExtensions

// fromTokens restates the declarations of model 4 or 5 code.
func fromTokens(d *sm4.Declared) *Program {
	p := &Program{Stage: dxbc.Stage(d.Profile.Stage), Major: int(d.Profile.Major), Minor: int(d.Profile.Minor)}
	if d.Profile.Stage == sm4.Library {
		p.Stage = dxbc.StageLibrary
	}
	if d.Doubles {
		p.Features |= dxbc.FeatureDoubles
	}
	if d.MinPrecision {
		p.Features |= dxbc.FeatureMinimumPrecision
	}
	if d.DoubleExtensions {
		p.Features |= dxbc.FeatureDoubleExtensions
	}
	if d.ShaderExtensions {
		p.Features |= dxbc.FeatureShaderExtensions
	}
	e := Entry{State: dxbc.PSV{Stage: p.Stage, NumThreads: d.Threads, StageInfo: dxbc.StageInfo{
		InputPrimitive: dxbc.InputPrimitive(d.InputPrimitive), OutputTopology: dxbc.OutputTopology(d.Topology),
		InputControlPoints: d.InputPoints, OutputControlPoints: d.OutputPoints, Domain: dxbc.TessellatorDomain(d.Domain),
		OutputPrimitive: dxbc.TessellatorOutput(d.TessellatorOutput), MaxVertexCount: uint16(d.MaxVertices),
	}, TotalGroupShared: d.SharedBytes}}
	e.Properties.Set("Temps", nonzero(d.Temps))
	for _, v := range d.Varyings {
		if column, columns := span(v.Mask); !v.Output && p.Stage == dxbc.StagePixel {
			e.State.Inputs = append(e.State.Inputs, dxbc.Element{
				Indices: []uint32{0}, Allocated: true,
				StartRow: uint8(v.Register), StartCol: uint8(column), Cols: uint8(columns),
				Interpolation: dxbc.Interpolation(v.Interpolation),
			})
		}
	}
	for _, r := range d.Resources {
		p.Resources = append(p.Resources, declaredResource(r))
	}
	p.Entries = []Entry{e}
	return p
}

func declaredResource(d sm4.DeclaredResource) Resource {
	kinds := [...]dxbc.ResourceKind{
		1: dxbc.KindTypedBuffer, dxbc.KindTexture1D, dxbc.KindTexture2D, dxbc.KindTexture2DMS, dxbc.KindTexture3D,
		dxbc.KindTextureCube, dxbc.KindTexture1DArray, dxbc.KindTexture2DArray, dxbc.KindTexture2DMSArray,
		dxbc.KindTextureCubeArray,
	}
	class, kind := dxbc.ClassSRV, dxbc.KindStructuredBuffer
	if d.Register == sm4.UnorderedAccessView {
		class = dxbc.ClassUAV
	}
	switch {
	case d.Register == sm4.Sampler:
		class, kind = dxbc.ClassSampler, dxbc.KindSampler
	case d.Register == sm4.ConstantBuffer:
		class, kind = dxbc.ClassCBuffer, dxbc.KindCBuffer
	case d.Raw:
		kind = dxbc.KindRawBuffer
	case d.Dimension != 0:
		kind = kinds[min(int(d.Dimension), len(kinds)-1)]
	}
	return Resource{
		Binding: dxbc.Binding{
			Type: dxbc.TypeOf(class, kind, d.Counter), Kind: kind, Space: d.Space, LowerBound: d.First, UpperBound: d.Last,
		},
		Element: texelType(dxbc.ReturnType(d.ReturnType), 4), Size: int(d.Size), Ordered: d.Ordered, Comparison: d.Comparison,
	}
}

func texelType(t dxbc.ReturnType, components int) string {
	if scalar := pick(t, "", "unorm float", "snorm float", "int", "uint", "float", "", "double"); scalar != "" {
		return TypeName(scalar, 0, components)
	}
	return ""
}

// definedResources returns the resources that an RDEF part names.
func definedResources(d *dxbc.Definitions, budget *container.Budget) []Resource {
	buffers := map[string]*dxbc.Buffer{}
	for i := range slices.Backward(d.Buffers) {
		buffers[d.Buffers[i].Name] = &d.Buffers[i]
	}
	resources := make([]Resource, len(d.Bindings))
	for i, b := range d.Bindings {
		r := &resources[i]
		*r = definedResource(b)
		switch buffer := buffers[b.Name]; {
		case buffer == nil:
		case r.Kind == dxbc.KindCBuffer || r.Kind == dxbc.KindTBuffer:
			r.Size = int(buffer.Size)
			for _, v := range buffer.Variables {
				member := definedMember(v.Name, v.Offset, &v.Type, false, budget, 1)
				member.Size = int(v.Size)
				r.Members = append(r.Members, member)
			}
		case r.Kind == dxbc.KindStructuredBuffer && len(buffer.Variables) > 0:
			element := definedMember("", 0, &buffer.Variables[0].Type, true, budget, 0)
			r.Element, r.Members = element.Type, element.Members
		}
	}
	return resources
}

func definedResource(b dxbc.NamedBinding) Resource {
	const comparison, componentsShift = 2, 2
	kinds := [...]dxbc.ResourceKind{
		1: dxbc.KindTypedBuffer, dxbc.KindTexture1D, dxbc.KindTexture1DArray, dxbc.KindTexture2D, dxbc.KindTexture2DArray,
		dxbc.KindTexture2DMS, dxbc.KindTexture2DMSArray, dxbc.KindTexture3D, dxbc.KindTextureCube, dxbc.KindTextureCubeArray,
		dxbc.KindRawBuffer,
	}
	r := Resource{Name: b.Name, Comparison: b.Flags&comparison != 0}
	class := dxbc.ClassUAV
	switch b.Type {
	case dxbc.InputCBuffer:
		class, r.Kind = dxbc.ClassCBuffer, dxbc.KindCBuffer
	case dxbc.InputTBuffer:
		class, r.Kind = dxbc.ClassSRV, dxbc.KindTBuffer
	case dxbc.InputSampler:
		class, r.Kind = dxbc.ClassSampler, dxbc.KindSampler
	case dxbc.InputTexture, dxbc.InputRWTyped:
		r.Kind = kinds[min(int(b.Dimension), len(kinds)-1)]
		r.Element = texelType(b.ReturnType, int(b.Flags>>componentsShift&3)+1)
	case dxbc.InputByteAddress, dxbc.InputRWByteAddress:
		r.Kind = dxbc.KindRawBuffer
	default:
		r.Kind, r.Size = dxbc.KindStructuredBuffer, int(b.Samples)
	}
	if b.Type == dxbc.InputTexture || b.Type == dxbc.InputStructured || b.Type == dxbc.InputByteAddress {
		class = dxbc.ClassSRV
	}
	r.Type = dxbc.TypeOf(class, r.Kind, b.Type >= dxbc.InputAppendStructured)
	r.Space, r.LowerBound, r.UpperBound = b.Space, b.Register, b.Register+b.Count-1
	if b.Count == 0 || b.Count == dxbc.Unbounded {
		r.UpperBound = dxbc.Unbounded
	}
	return r
}

// definedMember describes a variable or a field. The part has no sizes for fields, so
// they follow from the rules of constant buffers, or of packed ones.
func definedMember(
	name string, offset uint32, t *dxbc.Type, packed bool, budget *container.Budget, depth int,
) container.Member {
	m := container.Member{Name: name, Offset: int(offset)}
	if !budget.Spend(depth) {
		return m
	}
	repeat := func(size, n int) int {
		if packed {
			return n * size
		}
		return max(n-1, 0)*container.AlignUp(size, 16) + size
	}
	scalar, rows, columns, width := scalarName(t.Base), int(t.Rows), int(t.Columns), 4
	if scalar == "double" {
		width = 8
	}
	switch t.Class {
	case dxbc.ClassScalar, dxbc.ClassVector:
		m.Type, m.Size = TypeName(scalar, 0, columns), columns*width
	case dxbc.ClassRowMajorMatrix:
		m.Type, m.Size = "row_major "+TypeName(scalar, rows, columns), repeat(columns*width, rows)
	case dxbc.ClassColumnMajorMatrix:
		m.Type, m.Size = TypeName(scalar, rows, columns), repeat(rows*width, columns)
	case dxbc.ClassStruct:
		m.Type = cmp.Or(t.Name, "struct")
	default:
		m.Type = cmp.Or(t.Name, t.Base.String())
	}
	for i := range t.Members {
		field := definedMember(t.Members[i].Name, t.Members[i].Offset, &t.Members[i].Type, packed, budget, depth+1)
		m.Members, m.Size = append(m.Members, field), max(m.Size, field.Offset+field.Size)
	}
	if t.Elements > 0 {
		m.Type, m.Size = m.Type+"["+strconv.Itoa(int(t.Elements))+"]", repeat(m.Size, int(t.Elements))
	}
	return m
}

func scalarName(t dxbc.VariableType) string { return strings.ToLower(t.String()) }
