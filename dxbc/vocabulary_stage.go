package dxbc

// SystemValue is the meaning of a signature row.
type SystemValue uint32

// The values.
const (
	ValueUndefined                  SystemValue = 0
	ValuePosition                   SystemValue = 1
	ValueClipDistance               SystemValue = 2
	ValueCullDistance               SystemValue = 3
	ValueRenderTargetArrayIndex     SystemValue = 4
	ValueViewPortArrayIndex         SystemValue = 5
	ValueVertexID                   SystemValue = 6
	ValuePrimitiveID                SystemValue = 7
	ValueInstanceID                 SystemValue = 8
	ValueIsFrontFace                SystemValue = 9
	ValueSampleIndex                SystemValue = 10
	ValueFinalQuadEdgeTessfactor    SystemValue = 11
	ValueFinalQuadInsideTessfactor  SystemValue = 12
	ValueFinalTriEdgeTessfactor     SystemValue = 13
	ValueFinalTriInsideTessfactor   SystemValue = 14
	ValueFinalLineDetailTessfactor  SystemValue = 15
	ValueFinalLineDensityTessfactor SystemValue = 16
	ValueBarycentrics               SystemValue = 23
	ValueShadingRate                SystemValue = 24
	ValueCullPrimitive              SystemValue = 25
	ValueTarget                     SystemValue = 64
	ValueDepth                      SystemValue = 65
	ValueCoverage                   SystemValue = 66
	ValueDepthGE                    SystemValue = 67
	ValueDepthLE                    SystemValue = 68
	ValueStencilRef                 SystemValue = 69
	ValueInnerCoverage              SystemValue = 70
)

var systemValueNames = []string{
	"Undefined", "Position", "ClipDistance", "CullDistance", "RenderTargetArrayIndex", "ViewPortArrayIndex",
	"VertexID", "PrimitiveID", "InstanceID", "IsFrontFace", "SampleIndex", "FinalQuadEdgeTessfactor",
	"FinalQuadInsideTessfactor", "FinalTriEdgeTessfactor", "FinalTriInsideTessfactor",
	"FinalLineDetailTessfactor", "FinalLineDensityTessfactor", 23: "Barycentrics", "ShadingRate",
	"CullPrimitive", 64: "Target", "Depth", "Coverage", "DepthGE", "DepthLE", "StencilRef", "InnerCoverage",
}

// Names lists the names by value.
func (SystemValue) Names() []string { return systemValueNames }

func (v SystemValue) String() string { return enumString(v) }

// SemanticKind is the meaning of a signature element, as DXIL numbers them.
type SemanticKind uint32

// The values.
const (
	SemanticArbitrary SemanticKind = iota
	SemanticVertexID
	SemanticInstanceID
	SemanticPosition
	SemanticRenderTargetArrayIndex
	SemanticViewPortArrayIndex
	SemanticClipDistance
	SemanticCullDistance
	SemanticOutputControlPointID
	SemanticDomainLocation
	SemanticPrimitiveID
	SemanticGSInstanceID
	SemanticSampleIndex
	SemanticIsFrontFace
	SemanticCoverage
	SemanticInnerCoverage
	SemanticTarget
	SemanticDepth
	SemanticDepthLessEqual
	SemanticDepthGreaterEqual
	SemanticStencilRef
	SemanticDispatchThreadID
	SemanticGroupID
	SemanticGroupIndex
	SemanticGroupThreadID
	SemanticTessFactor
	SemanticInsideTessFactor
	SemanticViewID
	SemanticBarycentrics
	SemanticShadingRate
	SemanticCullPrimitive
	SemanticStartVertexLocation
	SemanticStartInstanceLocation
	SemanticInvalid
)

var semanticKindNames = []string{
	"Arbitrary", "VertexID", "InstanceID", "Position", "RenderTargetArrayIndex", "ViewPortArrayIndex",
	"ClipDistance", "CullDistance", "OutputControlPointID", "DomainLocation", "PrimitiveID", "GSInstanceID",
	"SampleIndex", "IsFrontFace", "Coverage", "InnerCoverage", "Target", "Depth", "DepthLessEqual",
	"DepthGreaterEqual", "StencilRef", "DispatchThreadID", "GroupID", "GroupIndex", "GroupThreadID",
	"TessFactor", "InsideTessFactor", "ViewID", "Barycentrics", "ShadingRate", "CullPrimitive",
	"StartVertexLocation", "StartInstanceLocation", "Invalid",
}

// Names lists the names by value.
func (SemanticKind) Names() []string { return semanticKindNames }

func (v SemanticKind) String() string { return enumString(v) }

// ComponentType is a scalar type as signatures number them.
type ComponentType uint32

// The values.
const (
	ComponentUnknown ComponentType = iota
	ComponentUInt32
	ComponentSInt32
	ComponentFloat32
	ComponentUInt16
	ComponentSInt16
	ComponentFloat16
	ComponentUInt64
	ComponentSInt64
	ComponentFloat64
)

var componentTypeNames = []string{
	"Unknown", "UInt32", "SInt32", "Float32", "UInt16", "SInt16", "Float16", "UInt64", "SInt64", "Float64",
}

// Names lists the names by value.
func (ComponentType) Names() []string { return componentTypeNames }

func (v ComponentType) String() string { return enumString(v) }

// MinPrecision is the least precision that a signature row may be held in.
type MinPrecision uint32

// The values.
const (
	PrecisionDefault  MinPrecision = 0
	PrecisionFloat16  MinPrecision = 1
	PrecisionFloat2_8 MinPrecision = 2
	PrecisionReserved MinPrecision = 3
	PrecisionSInt16   MinPrecision = 4
	PrecisionUInt16   MinPrecision = 5
	PrecisionAny16    MinPrecision = 0xF0
	PrecisionAny10    MinPrecision = 0xF1
)

var minPrecisionNames = []string{
	"Default", "Float16", "Float2_8", "Reserved", "SInt16", "UInt16", 0xF0: "Any16", "Any10",
}

// Names lists the names by value.
func (MinPrecision) Names() []string { return minPrecisionNames }

func (v MinPrecision) String() string { return enumString(v) }

// Interpolation is the way that a pixel shader's input varies over a primitive.
type Interpolation uint32

// The values.
const (
	InterpolateUndefined Interpolation = iota
	InterpolateConstant
	InterpolateLinear
	InterpolateLinearCentroid
	InterpolateLinearNoperspective
	InterpolateLinearNoperspectiveCentroid
	InterpolateLinearSample
	InterpolateLinearNoperspectiveSample
	InterpolateInvalid
)

var interpolationNames = []string{
	"Undefined", "Constant", "Linear", "LinearCentroid", "LinearNoperspective", "LinearNoperspectiveCentroid",
	"LinearSample", "LinearNoperspectiveSample", "Invalid",
}

// Names lists the names by value.
func (Interpolation) Names() []string { return interpolationNames }

func (v Interpolation) String() string { return enumString(v) }

// InputPrimitive is what a geometry shader takes. A patch of n control points is
// PrimitivePatch1 + n - 1.
type InputPrimitive uint32

// The values.
const (
	PrimitiveUndefined             InputPrimitive = 0
	PrimitivePoint                 InputPrimitive = 1
	PrimitiveLine                  InputPrimitive = 2
	PrimitiveTriangle              InputPrimitive = 3
	PrimitiveLineWithAdjacency     InputPrimitive = 6
	PrimitiveTriangleWithAdjacency InputPrimitive = 7
	PrimitivePatch1                InputPrimitive = 8
)

var inputPrimitiveNames = []string{
	"Undefined", "Point", "Line", "Triangle", 6: "LineWithAdjacency", "TriangleWithAdjacency", "Patch1",
	"Patch2", "Patch3", "Patch4", "Patch5", "Patch6", "Patch7", "Patch8", "Patch9", "Patch10", "Patch11",
	"Patch12", "Patch13", "Patch14", "Patch15", "Patch16", "Patch17", "Patch18", "Patch19", "Patch20", "Patch21",
	"Patch22", "Patch23", "Patch24", "Patch25", "Patch26", "Patch27", "Patch28", "Patch29", "Patch30", "Patch31", "Patch32",
}

// Names lists the names by value.
func (InputPrimitive) Names() []string { return inputPrimitiveNames }

func (v InputPrimitive) String() string { return enumString(v) }

// OutputTopology is what a geometry shader emits.
type OutputTopology uint32

// The values.
const (
	TopologyUndefined OutputTopology = iota
	TopologyPointList
	TopologyLineList
	TopologyLineStrip
	TopologyTriangleList
	TopologyTriangleStrip
)

var outputTopologyNames = []string{
	"Undefined", "PointList", "LineList", "LineStrip", "TriangleList", "TriangleStrip",
}

// Names lists the names by value.
func (OutputTopology) Names() []string { return outputTopologyNames }

func (v OutputTopology) String() string { return enumString(v) }

// TessellatorDomain is the shape of a patch.
type TessellatorDomain uint32

// The values.
const (
	DomainUndefined TessellatorDomain = iota
	DomainIsoLine
	DomainTri
	DomainQuad
)

var tessellatorDomainNames = []string{"Undefined", "IsoLine", "Tri", "Quad"}

// Names lists the names by value.
func (TessellatorDomain) Names() []string { return tessellatorDomainNames }

func (v TessellatorDomain) String() string { return enumString(v) }

// TessellatorOutput is what the tessellator emits.
type TessellatorOutput uint32

// The values.
const (
	TessellateUndefined TessellatorOutput = iota
	TessellatePoint
	TessellateLine
	TessellateTriangleCW
	TessellateTriangleCCW
)

var tessellatorOutputNames = []string{"Undefined", "Point", "Line", "TriangleCW", "TriangleCCW"}

// Names lists the names by value.
func (TessellatorOutput) Names() []string { return tessellatorOutputNames }

func (v TessellatorOutput) String() string { return enumString(v) }

// MeshTopology is what a mesh shader emits.
type MeshTopology uint32

// The values.
const (
	MeshUndefined MeshTopology = iota
	MeshLine
	MeshTriangle
)

var meshTopologyNames = []string{"Undefined", "Line", "Triangle"}

// Names lists the names by value.
func (MeshTopology) Names() []string { return meshTopologyNames }

func (v MeshTopology) String() string { return enumString(v) }
