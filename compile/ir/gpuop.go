package ir

// GPUOp is an operation that GPUs have and LLVM has no instruction for. HLSL's
// built-in functions and LLVM's intrinsics both map onto these.
type GPUOp uint16

// The GPU operations. Their operands are listed in gpuOps.
const (
	NotGPU GPUOp = iota

	// Arithmetic, lane by lane. Operands have the result's type unless a comment says otherwise.
	FAbs
	SAbs
	FSign // gives floats
	SSign
	Floor
	Ceil
	Trunc
	RoundEven
	Frac
	Saturate
	Sqrt
	Rsqrt
	Rcp
	Exp
	Exp2
	Log
	Log2
	Log10
	Pow
	Ldexp // the exponent is a float, as in HLSL
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Atan2
	Sinh
	Cosh
	Tanh
	Degrees
	Radians
	FMin
	FMax
	SMin
	SMax
	UMin
	UMax
	FClamp
	SClamp
	UClamp
	FMad // fused or not
	SMad
	UMad
	Fma // fused
	Lerp
	Step
	SmoothStep
	IsNaN // gives booleans
	IsInf
	IsFinite
	ReverseBits
	CountBits   // gives 32-bit integers, like the next three
	FirstBitLow // counts from bit 0 and gives -1 for none, like the next two
	FirstBitHigh
	FirstBitSHigh
	F32ToF16 // gives the bits in a 32-bit integer
	F16ToF32
	MakeDouble
	DoubleLow
	DoubleHigh

	// Arithmetic across a vector or matrix.
	FDot
	SDot
	UDot
	Any
	All
	Length
	Distance
	Normalize
	Cross
	Reflect
	Refract
	FaceForward
	MatMul // a vector is a row on the left and a column on the right
	Transpose
	Determinant
	Dot2AddHalf
	Dot4AddI8
	Dot4AddU8
	Msad

	// Pixels.
	Ddx
	Ddy
	DdxCoarse
	DdyCoarse
	DdxFine
	DdyFine
	Discard // the lane goes on as a helper
	IsHelperLane
	// The input of the next four is a value that was read from a stage variable. The optimiser
	// replaces it with the pointer that it came through, which is what back ends need.
	EvalCentroid
	EvalSample
	EvalSnapped
	AttributeAtVertex
	RenderTargetSampleCount
	RenderTargetSamplePosition

	// Threads and waves.
	ThreadID // for LLVM IR; HLSL reads stage variables
	GroupID
	ThreadIDInGroup
	FlatThreadIDInGroup
	Barrier // a constant BarrierFlags
	WaveLaneIndex
	WaveLaneCount
	WaveIsFirstLane
	WaveAny
	WaveAll
	WaveAllEqual
	WaveBallot
	WaveCountBits
	WavePrefixCountBits
	WaveReadFirst
	WaveReadLane
	WaveReduce // a constant Reduction
	WavePrefix
	WaveMatch
	WaveMultiPrefix
	WaveMultiPrefixCountBits
	QuadReadLane
	QuadSwap // a constant: 0 across x, 1 across y, 2 diagonal
	QuadAny
	QuadAll

	// Handles and buffers.
	NonUniform
	HeapHandle    // the result's type says which heap; Volatile if it is globally coherent
	BufferPointer // to an element, or with no index to a constant buffer's contents
	RawPointer    // for atomics
	TexelPointer  // for atomics
	RawLoad       // a scalar or vector at a byte offset, in an element if structured; may add a status
	RawStore
	RawOffset     // of a part of a struct or of an array of structs, given as undef, where a back end decides that
	UpdateCounter // 1 gives the old count, -1 the new
	BufferSize    // in elements, or bytes if raw
	BufferStride
	BufferStatus   // the residency status of an element, or of a byte offset if raw
	AddressPointer // to what lies at a 64-bit device address, laid out as in a structured buffer

	// Textures and typed buffers. A coordinate includes the array layer. A read gives the
	// handle's element type (a float if it compares, four components if it gathers), or a
	// struct of that and a 32-bit residency status.
	TexelLoad // level is the sample of a multisampled texture
	TexelStore
	Sample
	SampleBias
	SampleLevel
	SampleGrad
	SampleCmp
	SampleCmpLevel // level zero if absent
	SampleCmpGrad
	Gather // offset may be an array of four
	GatherRaw
	QueryLOD
	TextureSize // one component for each of the coordinate's, but two for a cube's three
	TextureLevels
	TextureSamples
	SamplePosition
	FullyMapped
	SubpassLoad
	WriteFeedback // at most one of bias, level and the gradients is present

	// Geometry and mesh stages.
	EmitVertex // of the outputs as last stored
	CutStrip
	SetMeshOutputCounts
	DispatchMesh // payload is a pointer

	// Ray tracing. Payloads, attributes and queries are pointers.
	TraceRay
	ReportHit
	CallShader
	IgnoreHit // does not return, like the next
	AcceptHit
	RayValue   // a constant RayProperty
	QueryStart // flags lacks those of the query's type
	QueryProceed
	QueryAbort
	QueryCommitTriangle
	QueryCommitProcedural
	QueryValue // a constant RayProperty and a constant boolean

	// Debugging.
	Printf    // a constant index into Shader.Strings, and a construct of the values
	ReadClock // a constant scope, numbered as in SPIR-V

	NumGPUOps
)

// BarrierFlags say what a Barrier waits for.
type BarrierFlags uint32

// The flags, numbered as in DXIL.
const (
	SyncGroup   BarrierFlags = 1
	FenceDevice BarrierFlags = 2
	FenceShared BarrierFlags = 8
)

// Reduction is how a wave operation combines its lanes.
type Reduction uint32

// The reductions. Floats use the signed ones.
const (
	ReduceSum Reduction = iota
	ReduceProduct
	ReduceMin
	ReduceMax
	ReduceUSum
	ReduceUProduct
	ReduceUMin
	ReduceUMax
	ReduceAnd
	ReduceOr
	ReduceXor
)

// RayProperty is a fact about the current ray or hit.
type RayProperty uint32

// The properties.
const (
	RayLaunchIndex RayProperty = iota
	RayLaunchSize
	RayFlags
	RayNear
	RayDistance
	RayWorldOrigin
	RayWorldDirection
	RayObjectOrigin
	RayObjectDirection
	RayObjectToWorld // three rows of four, like the next
	RayWorldToObject
	RayInstanceIndex
	RayInstanceID
	RayHitGroupOffset
	RayGeometryIndex
	RayPrimitiveIndex
	RayHitKind
	RayStatus // a query's committed status or candidate type
	RayBarycentrics
	RayFrontFace
	RayProceduralNonOpaque
)
