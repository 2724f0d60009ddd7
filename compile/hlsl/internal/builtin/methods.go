package builtin

import (
	"iter"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Method returns the rows of an object's method.
func Method(object types.Type, name string) []*Row {
	var found []*Row
	for _, table := range methodTables(object) {
		found = appendRows(found, table, name)
	}
	return found
}

// MethodNames visits the names of an object's methods.
func MethodNames(object types.Type) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, table := range methodTables(object) {
			for i := range table {
				if !yield(table[i].Name) {
					return
				}
			}
		}
	}
}

func methodTables(object types.Type) [][]Row {
	if object.Kind == types.KindStream {
		return [][]Row{streamMethods}
	}
	r := object.Resource
	texture := types.IsTexture(r)
	mipped := texture && !r.Writable && !r.Multisampled
	structured := r.Shape == ir.StructuredBuffer
	var tables [][]Row
	for _, t := range [...]struct {
		applies bool
		rows    []Row
	}{
		{texture, sizeMethods},
		{mipped, sampleMethods},
		{mipped && r.Shape != ir.TextureCube, levelLoadMethods},
		{mipped && r.Shape != ir.Texture3D, compareMethods},
		{mipped && r.Shape != ir.Texture1D && r.Shape != ir.Texture3D, gatherMethods},
		{mipped && r.Shape == ir.Texture2D, offsetGatherMethods},
		{mipped && r.Shape == ir.Texture2D && object.Elem.IsSingle() && object.Elem.Scalar.IsUnsigned(), rawGatherMethods},
		{texture && !mipped || r.Shape == ir.TypedBuffer, loadMethods},
		{texture && r.Multisampled, multisampleMethods},
		{r.Shape == ir.TypedBuffer || r.Shape == ir.RawBuffer, bufferMethods},
		{r.Shape == ir.RawBuffer, rawMethods},
		{r.Shape == ir.RawBuffer && r.Writable, writableRawMethods},
		{structured, structuredSizeMethods},
		{structured && !r.Append && !r.Consume, structuredMethods},
		{structured && r.Writable && !r.Append && !r.Consume, counterMethods},
		{r.Append, appendMethods},
		{r.Consume, consumeMethods},
		{r.Shape == ir.FeedbackTexture, feedbackMethods},
		{r.Shape == ir.SubpassInput, subpassMethods},
		{r.Shape == ir.RayQuery, queryMethods},
	} {
		if t.applies {
			tables = append(tables, t.rows)
		}
	}
	return tables
}

// Pieces of signatures.
const (
	extent   = "out uint width, out uint height, out uint depth, out uint elements"
	sampled  = "(sampler sampler, floatC coordinate, "
	compared = "(comparison sampler, floatC coordinate, float reference, "
	gradient = "floatD ddx, floatD ddy, "
	clamped  = "intD offset?, float clamp?, out uint status?)"
	shifted  = "intD offset?, out uint status?)"
	fourWays = "int2 offset, int2 offset1, int2 offset2, int2 offset3, out uint status?)"
	feedback = "void(texture texture, sampler sampler, floatC coordinate, "
)

var sizeMethods = []Row{
	{"GetDimensions", "void(" + extent + ", out uint samples)", code(textureDimensions)},
}

var sampleMethods = []Row{
	{"GetDimensions", "void(uint level, " + extent + ", out uint levels)", code(textureDimensions)},
	{"Sample", "E" + sampled + clamped, read{op: ir.Sample}},
	{"SampleBias", "E" + sampled + "float bias, " + clamped, read{op: ir.SampleBias}},
	{"SampleGrad", "E" + sampled + gradient + clamped, read{op: ir.SampleGrad}},
	{"SampleLevel", "E" + sampled + "float level, " + shifted, read{op: ir.SampleLevel}},
	{"CalculateLevelOfDetail", "float(anysampler sampler, floatD coordinate)", read{ir.QueryLOD, 1}},
	{"CalculateLevelOfDetailUnclamped", "float(anysampler sampler, floatD coordinate)", read{ir.QueryLOD, 0}},
}

var compareMethods = []Row{
	{"SampleCmp", "float" + compared + clamped, read{op: ir.SampleCmp}},
	{"SampleCmpBias", "float" + compared + "float bias, " + clamped, read{op: ir.SampleCmp}},
	{"SampleCmpGrad", "float" + compared + gradient + clamped, read{op: ir.SampleCmpGrad}},
	{"SampleCmpLevel", "float" + compared + "float level, " + shifted, read{op: ir.SampleCmpLevel}},
	{"SampleCmpLevelZero", "float" + compared + shifted, read{op: ir.SampleCmpLevel}},
}

var gatherMethods = []Row{
	{"Gather", "E4" + sampled + shifted, read{ir.Gather, 0}},
	{"GatherRed", "E4" + sampled + shifted, read{ir.Gather, 0}},
	{"GatherGreen", "E4" + sampled + shifted, read{ir.Gather, 1}},
	{"GatherBlue", "E4" + sampled + shifted, read{ir.Gather, 2}},
	{"GatherAlpha", "E4" + sampled + shifted, read{ir.Gather, 3}},
	{"GatherCmp", "E4" + compared + shifted, read{ir.Gather, 0}},
	{"GatherCmpRed", "E4" + compared + shifted, read{ir.Gather, 0}},
	{"GatherCmpGreen", "E4" + compared + shifted, read{ir.Gather, 1}},
	{"GatherCmpBlue", "E4" + compared + shifted, read{ir.Gather, 2}},
	{"GatherCmpAlpha", "E4" + compared + shifted, read{ir.Gather, 3}},
}

var rawGatherMethods = []Row{
	{"GatherRaw", "E4" + sampled + shifted, read{op: ir.GatherRaw}},
}

var offsetGatherMethods = []Row{
	{"GatherRed", "E4" + sampled + fourWays, read{ir.Gather, 0}},
	{"GatherGreen", "E4" + sampled + fourWays, read{ir.Gather, 1}},
	{"GatherBlue", "E4" + sampled + fourWays, read{ir.Gather, 2}},
	{"GatherAlpha", "E4" + sampled + fourWays, read{ir.Gather, 3}},
	{"GatherCmpRed", "E4" + compared + fourWays, read{ir.Gather, 0}},
	{"GatherCmpGreen", "E4" + compared + fourWays, read{ir.Gather, 1}},
	{"GatherCmpBlue", "E4" + compared + fourWays, read{ir.Gather, 2}},
	{"GatherCmpAlpha", "E4" + compared + fourWays, read{ir.Gather, 3}},
}

var levelLoadMethods = []Row{
	{"Load", "E(intL location, " + shifted, code(texelLoad)},
}

var loadMethods = []Row{
	{"Load", "E(intC coordinate, int sample, " + shifted, code(texelLoad)},
}

var multisampleMethods = []Row{
	{"GetSamplePosition", "float2(int sample)", gpu(ir.SamplePosition)},
}

var feedbackMethods = []Row{
	{"WriteSamplerFeedback", feedback + "float clamp?)", read{op: ir.WriteFeedback}},
	{"WriteSamplerFeedbackBias", feedback + "float bias, float clamp?)", read{op: ir.WriteFeedback}},
	{"WriteSamplerFeedbackGrad", feedback + gradient + "float clamp?)", read{op: ir.WriteFeedback}},
	{"WriteSamplerFeedbackLevel", feedback + "float level)", read{op: ir.WriteFeedback}},
}

var subpassMethods = []Row{
	{"SubpassLoad", "E(int sample)", gpu(ir.SubpassLoad)},
}

var bufferMethods = []Row{
	{"GetDimensions", "void(out uint count)", code(bufferDimensions)},
}

var structuredSizeMethods = []Row{
	{"GetDimensions", "void(out uint count, out uint stride)", code(bufferDimensions)},
}

var structuredMethods = []Row{
	{"Load", "E(uint index, out uint status?)", code(elementLoad)},
}

var counterMethods = []Row{
	{"IncrementCounter", "uint()", fixed{ir.UpdateCounter, 1}},
	{"DecrementCounter", "uint()", fixed{ir.UpdateCounter, -1}},
}

var appendMethods = []Row{{"Append", "void(E value)", code(appendElement)}}

var consumeMethods = []Row{{"Consume", "E()", code(consumeElement)}}

var rawMethods = []Row{
	{"Load", "X(uint address, out uint status?)", code(rawLoad)},
	{"Load2", "uint2(uint address, out uint status?)", code(rawLoad)},
	{"Load3", "uint3(uint address, out uint status?)", code(rawLoad)},
	{"Load4", "uint4(uint address, out uint status?)", code(rawLoad)},
}

const (
	rawAtomic   = "void(uint address, uint value, out uint original?)"
	rawAtomic64 = "void(uint address, uint64_t value, out uint64_t original?)"
	rawOrdered  = "void(uint address, T value, out T original?)"
)

var writableRawMethods = []Row{
	{"Store", "void(uint address, X value)", code(rawStore)},
	{"Store2", "void(uint address, uint2 value)", code(rawStore)},
	{"Store3", "void(uint address, uint3 value)", code(rawStore)},
	{"Store4", "void(uint address, uint4 value)", code(rawStore)},
	{"InterlockedAdd", rawAtomic, update(ir.RMWAdd)},
	{"InterlockedAnd", rawAtomic, update(ir.RMWAnd)},
	{"InterlockedOr", rawAtomic, update(ir.RMWOr)},
	{"InterlockedXor", rawAtomic, update(ir.RMWXor)},
	{"InterlockedMax", "ordered32: " + rawOrdered, update(ir.RMWMax)},
	{"InterlockedMin", "ordered32: " + rawOrdered, update(ir.RMWMin)},
	{"InterlockedExchange", "void(uint address, uint value, out uint original)", update(ir.RMWXchg)},
	{"InterlockedCompareStore", "void(uint address, uint compare, uint value)", code(compareExchange)},
	{"InterlockedCompareExchange", "void(uint address, uint compare, uint value, out uint original)", code(compareExchange)},
	{"InterlockedAdd64", rawAtomic64, update(ir.RMWAdd)},
	{"InterlockedAnd64", rawAtomic64, update(ir.RMWAnd)},
	{"InterlockedOr64", rawAtomic64, update(ir.RMWOr)},
	{"InterlockedXor64", rawAtomic64, update(ir.RMWXor)},
	{"InterlockedMax64", "ordered64: " + rawOrdered, update(ir.RMWMax)},
	{"InterlockedMin64", "ordered64: " + rawOrdered, update(ir.RMWMin)},
	{"InterlockedExchange64", "void(uint address, uint64_t value, out uint64_t original)", update(ir.RMWXchg)},
	{"InterlockedCompareStore64", "void(uint address, uint64_t compare, uint64_t value)", code(compareExchange)},
	{"InterlockedCompareExchange64", "void(uint address, uint64_t compare, uint64_t value, out uint64_t original)",
		code(compareExchange)},
	{"InterlockedExchangeFloat", "void(uint address, float value, out float original)", update(ir.RMWXchg)},
	{"InterlockedCompareStoreFloatBitwise", "void(uint address, float compare, float value)", code(compareExchange)},
	{"InterlockedCompareExchangeFloatBitwise", "void(uint address, float compare, float value, out float original)",
		code(compareExchange)},
}

var streamMethods = []Row{
	{"Append", "void(E vertex)", code(appendVertex)},
	{"RestartStrip", "void()", code(restartStrip)},
}

var queryMethods = []Row{
	{"TraceRayInline", "void(scene scene, uint flags, uint mask, ray ray)", withRay(ir.QueryStart)},
	{"Proceed", "bool()", gpu(ir.QueryProceed)},
	{"Abort", "void()", gpu(ir.QueryAbort)},
	{"CommitNonOpaqueTriangleHit", "void()", gpu(ir.QueryCommitTriangle)},
	{"CommitProceduralPrimitiveHit", "void(float distance)", gpu(ir.QueryCommitProcedural)},
	{"RayFlags", "uint()", candidate(ir.RayFlags)},
	{"RayTMin", "float()", candidate(ir.RayNear)},
	{"WorldRayDirection", "float3()", candidate(ir.RayWorldDirection)},
	{"WorldRayOrigin", "float3()", candidate(ir.RayWorldOrigin)},

	{"CandidateType", "uint()", candidate(ir.RayStatus)},
	{"CandidateGeometryIndex", "uint()", candidate(ir.RayGeometryIndex)},
	{"CandidateInstanceContributionToHitGroupIndex", "uint()", candidate(ir.RayHitGroupOffset)},
	{"CandidateInstanceID", "uint()", candidate(ir.RayInstanceID)},
	{"CandidateInstanceIndex", "uint()", candidate(ir.RayInstanceIndex)},
	{"CandidateObjectRayDirection", "float3()", candidate(ir.RayObjectDirection)},
	{"CandidateObjectRayOrigin", "float3()", candidate(ir.RayObjectOrigin)},
	{"CandidateObjectToWorld3x4", "float3x4()", candidate(ir.RayObjectToWorld)},
	{"CandidateObjectToWorld4x3", "float4x3()", candidate(ir.RayObjectToWorld)},
	{"CandidatePrimitiveIndex", "uint()", candidate(ir.RayPrimitiveIndex)},
	{"CandidateProceduralPrimitiveNonOpaque", "bool()", candidate(ir.RayProceduralNonOpaque)},
	{"CandidateTriangleBarycentrics", "float2()", candidate(ir.RayBarycentrics)},
	{"CandidateTriangleFrontFace", "bool()", candidate(ir.RayFrontFace)},
	{"CandidateTriangleRayT", "float()", candidate(ir.RayDistance)},
	{"CandidateWorldToObject3x4", "float3x4()", candidate(ir.RayWorldToObject)},
	{"CandidateWorldToObject4x3", "float4x3()", candidate(ir.RayWorldToObject)},

	{"CommittedStatus", "uint()", committed(ir.RayStatus)},
	{"CommittedGeometryIndex", "uint()", committed(ir.RayGeometryIndex)},
	{"CommittedInstanceContributionToHitGroupIndex", "uint()", committed(ir.RayHitGroupOffset)},
	{"CommittedInstanceID", "uint()", committed(ir.RayInstanceID)},
	{"CommittedInstanceIndex", "uint()", committed(ir.RayInstanceIndex)},
	{"CommittedObjectRayDirection", "float3()", committed(ir.RayObjectDirection)},
	{"CommittedObjectRayOrigin", "float3()", committed(ir.RayObjectOrigin)},
	{"CommittedObjectToWorld3x4", "float3x4()", committed(ir.RayObjectToWorld)},
	{"CommittedObjectToWorld4x3", "float4x3()", committed(ir.RayObjectToWorld)},
	{"CommittedPrimitiveIndex", "uint()", committed(ir.RayPrimitiveIndex)},
	{"CommittedRayT", "float()", committed(ir.RayDistance)},
	{"CommittedTriangleBarycentrics", "float2()", committed(ir.RayBarycentrics)},
	{"CommittedTriangleFrontFace", "bool()", committed(ir.RayFrontFace)},
	{"CommittedWorldToObject3x4", "float3x4()", committed(ir.RayWorldToObject)},
	{"CommittedWorldToObject4x3", "float4x3()", committed(ir.RayWorldToObject)},
}
