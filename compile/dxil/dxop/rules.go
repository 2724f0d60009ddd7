package dxop

import "github.com/gpuobj/gpuobj/dxbc"

// Sets of stages. One that has dxbc.StageLibrary allows the operation in a library's
// plain functions.
const (
	pixel         dxbc.Stages = 1 << dxbc.StagePixel
	vertex        dxbc.Stages = 1 << dxbc.StageVertex
	geometry      dxbc.Stages = 1 << dxbc.StageGeometry
	hull          dxbc.Stages = 1 << dxbc.StageHull
	domain        dxbc.Stages = 1 << dxbc.StageDomain
	compute       dxbc.Stages = 1 << dxbc.StageCompute
	library       dxbc.Stages = 1 << dxbc.StageLibrary
	rayGeneration dxbc.Stages = 1 << dxbc.StageRayGeneration
	intersection  dxbc.Stages = 1 << dxbc.StageIntersection
	anyHit        dxbc.Stages = 1 << dxbc.StageAnyHit
	closestHit    dxbc.Stages = 1 << dxbc.StageClosestHit
	miss          dxbc.Stages = 1 << dxbc.StageMiss
	callable      dxbc.Stages = 1 << dxbc.StageCallable
	mesh          dxbc.Stages = 1 << dxbc.StageMesh
	amplification dxbc.Stages = 1 << dxbc.StageAmplification
	node          dxbc.Stages = 1 << dxbc.StageNode

	grouped = compute | mesh | amplification | node
	hit     = library | intersection | anyHit | closestHit

	// AllStages is the set of every stage.
	AllStages = node<<1 - 1
)

// Stages returns the stages that have op.
func (op Op) Stages() dxbc.Stages {
	switch op {
	case Sample, SampleBias, SampleCmp, SampleCmpBias, CalculateLOD, DerivCoarseX, DerivCoarseY, DerivFineX,
		DerivFineY, QuadReadLaneAt, QuadOp, QuadVote:
		return library | pixel | grouped
	case RenderTargetGetSamplePosition, RenderTargetGetSampleCount, Discard, EvalSnapped, EvalSampleIndex,
		EvalCentroid, SampleIndex, Coverage, InnerCoverage, AttributeAtVertex:
		return pixel
	case WriteSamplerFeedback, WriteSamplerFeedbackBias:
		return library | pixel
	case ThreadId, GroupId, ThreadIdInGroup, FlattenedThreadIdInGroup:
		return grouped
	case StartVertexLocation, StartInstanceLocation:
		return vertex
	case EmitStream, CutStream, EmitThenCutStream, GSInstanceID:
		return geometry
	case LoadOutputControlPoint, LoadPatchConstant:
		return hull | domain
	case StorePatchConstant, OutputControlPointID:
		return hull
	case DomainLocation:
		return domain
	case PrimitiveID:
		return geometry | hull | domain
	case ViewID:
		return vertex | hull | domain | geometry | pixel | mesh
	case SetMeshOutputCounts, EmitIndices, GetMeshPayload, StoreVertexOutput, StorePrimitiveOutput:
		return mesh
	case DispatchMesh:
		return amplification
	}
	return op.rayStages()
}

func (op Op) rayStages() dxbc.Stages {
	switch op {
	case InstanceID, InstanceIndex, HitKind, ObjectRayOrigin, ObjectRayDirection, ObjectToWorld, WorldToObject,
		PrimitiveIndex, GeometryIndex:
		return hit
	case RayFlags, WorldRayOrigin, WorldRayDirection, RayTMin, RayTCurrent:
		return hit | miss
	case DispatchRaysIndex, DispatchRaysDimensions:
		return hit | miss | rayGeneration | callable
	case IgnoreHit, AcceptHitAndEndSearch:
		return anyHit
	case ReportHit:
		return library | intersection
	case TraceRay:
		return library | rayGeneration | closestHit | miss
	case CallShader:
		return library | rayGeneration | closestHit | miss | callable
	}
	return AllStages
}

// Model returns the x of the first shader model 6.x that has op. Each model's
// operations are numbered after those of the one before.
func (op Op) Model() int {
	firsts := [...]Op{
		1: AttributeAtVertex, 2: RawBufferLoad, 3: InstanceID, 4: Dot2AddHalf, 5: WaveMatch, 6: AnnotateHandle,
		7: QuadVote, 8: AllocateNodeOutputRecords, 9: AllocateRayQuery2,
	}
	minor := len(firsts) - 1
	for op < firsts[minor] {
		minor--
	}
	return minor
}

// LinkedModel is Model for a library, where the linker can put older operations in
// the place of some.
func (op Op) LinkedModel() int {
	switch op {
	case RawBufferLoad, RawBufferStore, CreateHandleForLib, AnnotateHandle, CreateHandleFromBinding, QuadVote:
		return 0
	}
	return op.Model()
}

// IsWave reports whether op needs hardware with wave operations.
func (op Op) IsWave() bool {
	return WaveIsFirstLane <= op && op <= QuadOp || op == WaveAllBitCount || op == WavePrefixBitCount ||
		WaveMatch <= op && op <= WaveMultiPrefixBitCount || op == QuadVote
}

// TakesDerivatives reports whether op compares a value across the lanes of a quad.
func (op Op) TakesDerivatives() bool {
	return op == Sample || op == SampleBias || op == SampleCmp || op == SampleCmpBias || op == CalculateLOD ||
		DerivCoarseX <= op && op <= DerivFineY
}

// Overloads returns the suffixes of the scalar types that op works on, with spaces
// between. It is empty for an operation that has one form, or takes any struct.
func (op Op) Overloads() string {
	switch op {
	case LoadInput, StoreOutput, Sample, SampleBias, SampleLevel, SampleGrad, TextureLoad, TextureStore,
		TextureStoreSample, BufferLoad, BufferStore, TextureGather, TextureGatherCmp, LoadOutputControlPoint,
		LoadPatchConstant, StorePatchConstant, StoreVertexOutput, StorePrimitiveOutput, AttributeAtVertex:
		return "f16 f32 i16 i32"
	case FAbs, Saturate, FMax, FMin, FMad:
		return "f16 f32 f64"
	case Fma, MakeDouble, SplitDouble:
		return "f64"
	case IsNaN, IsInf, IsFinite, IsNormal, Cos, Sin, Tan, Acos, Asin, Atan, Hcos, Hsin, Htan, Exp, Frc, Log, Sqrt,
		Rsqrt, Round_ne, Round_ni, Round_pi, Round_z, DerivCoarseX, DerivCoarseY, DerivFineX, DerivFineY, Dot2, Dot3,
		Dot4, SampleCmp, SampleCmpLevelZero, SampleCmpLevel, SampleCmpGrad, SampleCmpBias, EvalSnapped,
		EvalSampleIndex, EvalCentroid:
		return "f16 f32"
	case Bfrev, Countbits, FirstbitLo, FirstbitHi, FirstbitSHi, IMax, IMin, UMax, UMin, IMad, UMad, WaveActiveBit,
		TextureGatherRaw:
		return "i16 i32 i64"
	case UAddc, Msad, Dot4AddI8Packed, Dot4AddU8Packed:
		return "i32"
	case AtomicBinOp, AtomicCompareExchange:
		return "i32 i64"
	case CBufferLoadLegacy, RawBufferLoad, RawBufferStore, WavePrefixOp, QuadOp, WaveMatch, WaveMultiPrefixOp:
		return "f16 f32 f64 i16 i32 i64"
	case WaveActiveAllEqual, WaveReadLaneAt, WaveReadLaneFirst, WaveActiveOp, QuadReadLaneAt:
		return "f16 f32 f64 i1 i16 i32 i64"
	}
	return ""
}
