package ir

// Stage is a pipeline stage, numbered as DXIL's shader kinds.
type Stage uint8

// The stages.
const (
	Pixel Stage = iota
	Vertex
	Geometry
	Hull
	Domain
	Compute
	Library
	RayGeneration
	Intersection
	AnyHit
	ClosestHit
	Miss
	Callable
	Mesh
	Amplification
	NumStages
)

// String returns the stage's name in triples and in the shader attribute.
func (s Stage) String() string {
	return [NumStages]string{
		"pixel", "vertex", "geometry", "hull", "domain", "compute", "library", "raygeneration",
		"intersection", "anyhit", "closesthit", "miss", "callable", "mesh", "amplification",
	}[s]
}

// TracesRays reports whether s is one of the ray tracing stages.
func (s Stage) TracesRays() bool { return RayGeneration <= s && s <= Callable }

// RowMajorAttribute marks a parameter or result of a library's export or import whose
// matrices lie in memory by rows.
const RowMajorAttribute = "row_major"

// Shader is what a module says about itself as a shader.
type Shader struct {
	Stage         Stage // of the profile
	Major, Minor  int   // the shader model
	Native16Bit   bool
	WholePowers   bool // Pow multiplies for any small whole constant, as in fxc, and not only for 2
	LoosePointers bool // as in LLVM IR, a pointer may step out of its part of a variable, or reach it as another type
	Entries       []*Entry
	Strings       []string // the formats of Printf
	Subobjects    []Subobject
	Instructions  []Instruction

	// Extensions and Capabilities are what [[vk::ext_extension]] and [[vk::ext_capability]] ask for.
	Extensions   []string
	Capabilities []uint32
}

// Instruction says that a call of a declared function is one SPIR-V instruction, on the same operands.
type Instruction struct {
	Func     string
	Opcode   uint32
	Set      string   // the extended instruction set, if any
	Literals []uint32 // the positions of the arguments that are written as numbers and not as ids
}

// Subobject is a piece of ray tracing pipeline state that a library declares.
type Subobject struct {
	Kind    string // its type in HLSL, such as TriangleHitGroup
	Name    string
	Pos     Pos
	Strings []string // its fields, in order
	Numbers []uint32
}

// Entry is an entry point. Words keep their HLSL spelling, in lower case.
type Entry struct {
	Name  string
	Stage Stage
	Func  *Function

	// The stage variables in the order of the source, used or not. A patch constant
	// function has inputs of its own for system values, and reads the control points
	// from the same variables as Func.
	Inputs, Outputs []*Global

	// Payload and HitAttributes stand for the parameters of a ray tracing or mesh
	// stage. They are globals in SpacePayload.
	Payload, HitAttributes *Global

	Threads           [3]uint32
	WaveSize          [3]uint32 // least, most, preferred
	EarlyDepthStencil bool
	HelperLanes       bool            // wave operations include helper lanes
	Modes             []ExecutionMode // for SPIR-V
	RootSignature     string
	RootSignaturePos  Pos

	InputPrimitive string // geometry: point, line, triangle, lineadj or triangleadj
	OutputTopology string // geometry, hull, mesh: point, line, triangle, triangle_cw or triangle_ccw
	MaxVertices    uint32 // geometry, mesh
	MaxPrimitives  uint32 // mesh
	Instances      uint32 // geometry
	Streams        uint32 // geometry

	Domain                    string // tri, quad or isoline
	Partitioning              string // integer, pow2, fractional_even or fractional_odd
	InputPoints, OutputPoints uint32
	MaxTessFactor             float32
	PatchFunc                 *Function // hull: runs once a patch, after Func has run for every point
}

// ExecutionMode is a SPIR-V execution mode that the source asks for.
type ExecutionMode struct {
	Mode     uint32
	Literals []uint32
}

// Interpolation is the set of modifiers on a stage variable.
type Interpolation uint8

// The modifiers.
const (
	Linear Interpolation = 1 << iota
	NoInterpolation
	NoPerspective
	Centroid
	PerSample
)

// MeshIndices is the semantic of the vertex indices of a mesh's primitives. No source can spell it.
const MeshIndices = "(indices)"

// Semantic describes a stage variable, whose type is a scalar, vector or matrix or
// an array of them. Structs are split by the front end.
type Semantic struct {
	Name          string // as the source spells it, without the index
	Index         uint32
	Spelling      string // with the index, if the source writes one or implies one
	Interpolation Interpolation
	RowMajor      bool
	Stream        uint32
	Field         int // nonzero, and shared by the copies of one field in an array of structs

	// Arrayed means that the type has one more, outermost, dimension that picks a
	// vertex, control point or primitive.
	Arrayed      bool
	PerPatch     bool
	PerPrimitive bool

	VkLocation, VkIndex Optional
	VkBuiltIn           string
	VkBuiltInID         Optional // [[vk::ext_builtin_input]] or its output, on a variable of no entry
}
