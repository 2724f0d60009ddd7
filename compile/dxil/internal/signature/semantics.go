package signature

import (
	"strings"

	"github.com/gpuobj/gpuobj/dxbc"
)

// Point is a place in the pipeline where values enter or leave a stage.
type Point uint8

// The points.
const (
	VertexIn Point = iota
	VertexOut
	PatchFuncIn // the system values of a patch constant function
	HullIn      // the system values of a hull shader
	HullPointIn
	HullPointOut
	PatchOut
	DomainIn
	DomainPointIn
	DomainOut
	GeometryVertexIn
	GeometryIn // the system values of a geometry shader
	GeometryOut
	PixelIn
	PixelOut
	ComputeIn
	MeshIn
	MeshOut
	MeshPrimitiveOut
	AmplificationIn
	numPoints
)

func (p Point) String() string {
	return [numPoints]string{
		"a vertex shader input", "a vertex shader output", "a patch constant function input", "a hull shader input",
		"a hull shader's input control point", "a hull shader output", "a patch constant", "a domain shader input",
		"a domain shader's control point", "a domain shader output", "a geometry shader's input vertex",
		"a geometry shader input", "a geometry shader output", "a pixel shader input", "a pixel shader output",
		"a compute shader input", "a mesh shader input", "a mesh shader's vertex output",
		"a mesh shader's primitive output", "an amplification shader input",
	}[p]
}

// interpolates reports whether the elements at p are on their way to the rasteriser, and
// so have an interpolation mode.
func (p Point) interpolates() bool {
	switch p {
	case VertexOut, HullPointIn, HullPointOut, DomainPointIn, DomainOut, GeometryVertexIn, GeometryOut, PixelIn,
		MeshOut, MeshPrimitiveOut:
		return true
	}
	return false
}

// Role is how a semantic is treated at a point.
type Role byte

// The roles.
const (
	Invalid    Role = '.'
	Arbitrary  Role = 'a'
	System     Role = 's'
	Generated  Role = 'g' // a system value that the hardware may supply, so it is packed last
	ClipCull   Role = 'c'
	TessFactor Role = 'f'
	Target     Role = 't'
	Unpacked   Role = 'u' // in the signature, but with no register
	Shadow     Role = 'h' // like Unpacked, and read by an operation of its own
	Outside    Role = 'o' // read by an operation of its own, and not in the signature
)

// scalars is the set of component types that a system value may have.
type scalars uint8

const (
	floats scalars = 1 << iota
	integers
	booleans
	anything = floats | integers | booleans
)

type semantic struct {
	name  string
	roles string // a Role for each Point, grouped by stage
	value dxbc.SystemValue
	types scalars
	model int // the x of the first shader model 6.x that has it
}

// The roles' groups are the vertex, hull, domain, geometry, pixel, compute, mesh and amplification stages.
var semantics = [dxbc.SemanticInvalid]semantic{
	dxbc.SemanticArbitrary:              {"", "aa ..aaa aaa a.a a. . .aa .", 0, anything, 0},
	dxbc.SemanticVertexID:               {"SV_VertexID", "s. ..... ... ... .. . ... .", dxbc.ValueVertexID, integers, 0},
	dxbc.SemanticInstanceID:             {"SV_InstanceID", "sa ..aa. .aa a.a a. . ... .", dxbc.ValueInstanceID, integers, 0},
	dxbc.SemanticPosition:               {"SV_Position", "as ..ssa ass s.s s. . .s. .", dxbc.ValuePosition, floats, 0},
	dxbc.SemanticRenderTargetArrayIndex: {"SV_RenderTargetArrayIndex", "as ..ssa ass s.s s. . ..s .", dxbc.ValueRenderTargetArrayIndex, integers, 0},
	dxbc.SemanticViewPortArrayIndex:     {"SV_ViewportArrayIndex", "as ..ssa ass s.s s. . ..s .", dxbc.ValueViewPortArrayIndex, integers, 0},
	dxbc.SemanticClipDistance:           {"SV_ClipDistance", "ac ..cca acc c.c c. . .c. .", dxbc.ValueClipDistance, floats, 0},
	dxbc.SemanticCullDistance:           {"SV_CullDistance", "ac ..cca acc c.c c. . .c. .", dxbc.ValueCullDistance, floats, 0},
	dxbc.SemanticOutputControlPointID:   {"SV_OutputControlPointID", ".. .o... ... ... .. . ... .", 0, integers, 0},
	dxbc.SemanticDomainLocation:         {"SV_DomainLocation", ".. ..... o.. ... .. . ... .", 0, floats, 0},
	dxbc.SemanticPrimitiveID:            {"SV_PrimitiveID", ".. oo... o.. .hg g. . ..s .", dxbc.ValuePrimitiveID, integers, 0},
	dxbc.SemanticGSInstanceID:           {"SV_GSInstanceID", ".. ..... ... .o. .. . ... .", 0, integers, 0},
	dxbc.SemanticSampleIndex:            {"SV_SampleIndex", ".. ..... ... ... h. . ... .", dxbc.ValueSampleIndex, integers, 0},
	dxbc.SemanticIsFrontFace:            {"SV_IsFrontFace", ".. ..... ... ..g g. . ... .", dxbc.ValueIsFrontFace, integers | booleans, 0},
	dxbc.SemanticCoverage:               {"SV_Coverage", ".. ..... ... ... ou . ... .", dxbc.ValueCoverage, integers, 0},
	dxbc.SemanticInnerCoverage:          {"SV_InnerCoverage", ".. ..... ... ... o. . ... .", dxbc.ValueInnerCoverage, integers, 0},
	dxbc.SemanticTarget:                 {"SV_Target", ".. ..... ... ... .t . ... .", dxbc.ValueTarget, anything, 0},
	dxbc.SemanticDepth:                  {"SV_Depth", ".. ..... ... ... .u . ... .", dxbc.ValueDepth, floats, 0},
	dxbc.SemanticDepthLessEqual:         {"SV_DepthLessEqual", ".. ..... ... ... .u . ... .", dxbc.ValueDepthLE, floats, 0},
	dxbc.SemanticDepthGreaterEqual:      {"SV_DepthGreaterEqual", ".. ..... ... ... .u . ... .", dxbc.ValueDepthGE, floats, 0},
	dxbc.SemanticStencilRef:             {"SV_StencilRef", ".. ..... ... ... .u . ... .", dxbc.ValueStencilRef, integers, 0},
	dxbc.SemanticDispatchThreadID:       {"SV_DispatchThreadID", ".. ..... ... ... .. o o.. o", 0, anything, 0},
	dxbc.SemanticGroupID:                {"SV_GroupID", ".. ..... ... ... .. o o.. o", 0, anything, 0},
	dxbc.SemanticGroupIndex:             {"SV_GroupIndex", ".. ..... ... ... .. o o.. o", 0, anything, 0},
	dxbc.SemanticGroupThreadID:          {"SV_GroupThreadID", ".. ..... ... ... .. o o.. o", 0, anything, 0},
	dxbc.SemanticTessFactor:             {"SV_TessFactor", ".. ....f f.. ... .. . ... .", 0, floats, 0},
	dxbc.SemanticInsideTessFactor:       {"SV_InsideTessFactor", ".. ....f f.. ... .. . ... .", 0, floats, 0},
	dxbc.SemanticViewID:                 {"SV_ViewID", "o. oo... o.. .o. o. . o.. .", 0, integers, 1},
	dxbc.SemanticBarycentrics:           {"SV_Barycentrics", ".. ..... ... ... u. . ... .", dxbc.ValueBarycentrics, floats, 1},
	dxbc.SemanticShadingRate:            {"SV_ShadingRate", ".s ..ss. .ss s.s s. . ..s .", dxbc.ValueShadingRate, integers, 4},
	dxbc.SemanticCullPrimitive:          {"SV_CullPrimitive", ".. ..... ... ... o. . ..u .", dxbc.ValueCullPrimitive, booleans, 0},
	dxbc.SemanticStartVertexLocation:    {"SV_StartVertexLocation", "o. ..... ... ... .. . ... .", 0, integers, 8},
	dxbc.SemanticStartInstanceLocation:  {"SV_StartInstanceLocation", "o. ..... ... ... .. . ... .", 0, integers, 8},
}

// KindOf returns the meaning of a semantic's name, in any case. It is
// dxbc.SemanticInvalid for an unknown name that starts with SV_.
func KindOf(name string) dxbc.SemanticKind {
	if len(name) < 3 || !strings.EqualFold(name[:3], "SV_") {
		return dxbc.SemanticArbitrary
	}
	for kind := range semantics {
		if strings.EqualFold(semantics[kind].name, name) {
			return dxbc.SemanticKind(kind)
		}
	}
	return dxbc.SemanticInvalid
}

func roleOf(kind dxbc.SemanticKind, p Point) Role {
	at := int(p)
	for _, first := range [...]Point{PatchFuncIn, DomainIn, GeometryVertexIn, PixelIn, ComputeIn, MeshIn, AmplificationIn} {
		if p >= first { // a space comes before each stage's group
			at++
		}
	}
	return Role(semantics[kind].roles[at])
}
