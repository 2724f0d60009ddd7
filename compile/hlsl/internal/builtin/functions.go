package builtin

import (
	"iter"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Function returns the rows of a built-in function. Those in namespace vk have that prefix.
func Function(name string) []*Row { return appendRows(nil, functions[:], name) }

func appendRows(found []*Row, table []Row, name string) []*Row {
	for i := range table {
		if table[i].Name == name {
			found = append(found, &table[i])
		}
	}
	return found
}

// FunctionNames visits the names of the built-in functions.
func FunctionNames() iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 0; i < len(functions) && yield(functions[i].Name); i++ {
		}
	}
}

// Signatures that many rows share.
const (
	real1    = "real: T#(T# x)"
	real2    = "real: T#(T# x, T# y)"
	real3    = "real: T#(T# x, T# y, T# z)"
	realTest = "real: bool#(T# x)"
	number1  = "number: T#(T# x)"
	number2  = "number: T#(T# x, T# y)"
	number3  = "number: T#(T# x, T# y, T# z)"
	bitScan  = "integer: uint#(T# x)"
	atomic   = "atomic: void(ref T dest, T value, out T original?)"

	multiPrefix     = "number: T#(T# x, uint4 mask)"
	multiPrefixBits = "integer: T#(T# x, uint4 mask)"

	triFactors    = "void(float3 raw, float scale, out float3 edges, out float inside, out float unrounded)"
	quadFactors   = "void(float4 raw, float scale, out float4 edges, out float2 inside, out float2 unrounded)"
	quad2DFactors = "void(float4 raw, float2 scale, out float4 edges, out float2 inside, out float2 unrounded)"
)

var functions = [...]Row{
	// Arithmetic.
	{"abs", number1, byClass{ir.FAbs, ir.SAbs, ir.NotGPU}},
	{"acos", real1, gpu(ir.Acos)},
	{"asin", real1, gpu(ir.Asin)},
	{"atan", real1, gpu(ir.Atan)},
	{"atan2", real2, gpu(ir.Atan2)},
	{"ceil", real1, gpu(ir.Ceil)},
	{"clamp", number3, byClass{ir.FClamp, ir.SClamp, ir.UClamp}},
	{"cos", real1, gpu(ir.Cos)},
	{"cosh", real1, gpu(ir.Cosh)},
	{"degrees", real1, gpu(ir.Degrees)},
	{"exp", real1, gpu(ir.Exp)},
	{"exp2", real1, gpu(ir.Exp2)},
	{"floor", real1, gpu(ir.Floor)},
	{"fma", "double: T#(T# x, T# y, T# z)", gpu(ir.Fma)},
	{"fmod", real2, code(fmod)},
	{"frac", real1, gpu(ir.Frac)},
	{"frexp", "float#(float# x, out float# exponent)", code(frexp)},
	{"isfinite", realTest, gpu(ir.IsFinite)},
	{"isinf", realTest, gpu(ir.IsInf)},
	{"isnan", realTest, gpu(ir.IsNaN)},
	{"isnormal", realTest, rowwise(isNormal)},
	{"ldexp", real2, gpu(ir.Ldexp)},
	{"lerp", real3, gpu(ir.Lerp)},
	{"log", real1, gpu(ir.Log)},
	{"log10", real1, gpu(ir.Log10)},
	{"log2", real1, gpu(ir.Log2)},
	{"mad", number3, byClass{ir.FMad, ir.SMad, ir.UMad}},
	{"max", number2, byClass{ir.FMax, ir.SMax, ir.UMax}},
	{"min", number2, byClass{ir.FMin, ir.SMin, ir.UMin}},
	{"modf", "real: T#(T# x, out T# whole)", code(modf)},
	{"pow", real2, gpu(ir.Pow)},
	{"radians", real1, gpu(ir.Radians)},
	{"rcp", "anyreal: T#(T# x)", gpu(ir.Rcp)},
	{"round", real1, gpu(ir.RoundEven)},
	{"rsqrt", real1, gpu(ir.Rsqrt)},
	{"saturate", "anyreal: T#(T# x)", gpu(ir.Saturate)},
	{"sign", "number: int#(T# x)", code(sign)},
	{"sin", real1, gpu(ir.Sin)},
	{"sincos", "real: void(T# x, out T# sine, out T# cosine)", code(sincos)},
	{"sinh", real1, gpu(ir.Sinh)},
	{"smoothstep", real3, gpu(ir.SmoothStep)},
	{"sqrt", real1, gpu(ir.Sqrt)},
	{"step", real2, gpu(ir.Step)},
	{"tan", real1, gpu(ir.Tan)},
	{"tanh", real1, gpu(ir.Tanh)},
	{"trunc", real1, gpu(ir.Trunc)},

	// Logic.
	{"all", "bool(bool# x)", across(ir.All)},
	{"any", "bool(bool# x)", across(ir.Any)},
	{"and", "bool#(bool# x, bool# y)", logic(ir.OpAnd)},
	{"or", "bool#(bool# x, bool# y)", logic(ir.OpOr)},
	{"select", "any: T#(bool# condition, T# x, T# y)", code(choose)},

	// Vectors and matrices.
	{"cross", "real: T3(T3 x, T3 y)", gpu(ir.Cross)},
	{"determinant", "real: T(T~ x)", shaped{determinantShape, determinant}},
	{"distance", "real: T(T* x, T* y)", gpu(ir.Distance)},
	{"dot", "number: T(T* x, T* y)", code(dot)},
	{"dst", "number: T4(T4 x, T4 y)", code(dst)},
	{"faceforward", "real: T*(T* normal, T* incident, T* reference)", gpu(ir.FaceForward)},
	{"length", "real: T(T* x)", gpu(ir.Length)},
	{"lit", "real: T4(T diffuse, T specular, T exponent)", code(lit)},
	{"mul", "number: T(T~ x, T~ y)", shaped{mulShape, mul}},
	{"normalize", "real: T*(T* x)", gpu(ir.Normalize)},
	{"reflect", "real: T*(T* incident, T* normal)", gpu(ir.Reflect)},
	{"refract", "real: T*(T* incident, T* normal, T ratio)", gpu(ir.Refract)},
	{"transpose", "any: T(T~ x)", shaped{transposeShape, transpose}},

	// Bits.
	{"asdouble", "double#(uint# low, uint# high)", gpu(ir.MakeDouble)},
	{"asfloat", "bits32: float#(T# x)", rowwise(reinterpret)},
	{"asint", "bits32: int#(T# x)", rowwise(reinterpret)},
	{"asuint", "bits32: uint#(T# x)", rowwise(reinterpret)},
	{"asuint", "void(double# x, out uint# low, out uint# high)", code(splitDouble)},
	{"asfloat16", "bits16: float16_t#(T# x)", rowwise(reinterpret)},
	{"asint16", "bits16: int16_t#(T# x)", rowwise(reinterpret)},
	{"asuint16", "bits16: uint16_t#(T# x)", rowwise(reinterpret)},
	{"countbits", bitScan, gpu(ir.CountBits)},
	{"firstbithigh", bitScan, byClass{ir.NotGPU, ir.FirstBitSHigh, ir.FirstBitHigh}},
	{"firstbitlow", bitScan, gpu(ir.FirstBitLow)},
	{"reversebits", "integer: T#(T# x)", gpu(ir.ReverseBits)},
	{"f16tof32", "float#(uint# x)", gpu(ir.F16ToF32)},
	{"f32tof16", "uint#(float# x)", gpu(ir.F32ToF16)},
	{"AddUint64", "uint*(uint* x, uint* y)", shaped{pairsShape, addUint64}},
	{"D3DCOLORtoUBYTE4", "int4(float4 color)", code(colorToBytes)},
	{"dot2add", "float(half2 x, half2 y, float sum)", code(dot2add)},
	{"dot4add_i8packed", "int(uint x, uint y, int sum)", gpu(ir.Dot4AddI8)},
	{"dot4add_u8packed", "uint(uint x, uint y, uint sum)", gpu(ir.Dot4AddU8)},
	{"msad4", "uint4(uint reference, uint2 source, uint4 sum)", code(msad4)},
	{"pack_s8", "uint(int4 x)", pack{}},
	{"pack_u8", "uint(int4 x)", pack{}},
	{"pack_clamp_s8", "uint(int4 x)", pack{-128, 127}},
	{"pack_clamp_u8", "uint(int4 x)", pack{0, 255}},
	{"unpack_s8s16", "int16_t4(int x)", code(unpack)},
	{"unpack_s8s32", "int4(int x)", code(unpack)},
	{"unpack_u8u16", "uint16_t4(uint x)", code(unpack)},
	{"unpack_u8u32", "uint4(uint x)", code(unpack)},

	// Pixels.
	{"clip", "void(float# x)", code(clip)},
	{"ddx", real1, gpu(ir.Ddx)},
	{"ddx_coarse", real1, gpu(ir.DdxCoarse)},
	{"ddx_fine", real1, gpu(ir.DdxFine)},
	{"ddy", real1, gpu(ir.Ddy)},
	{"ddy_coarse", real1, gpu(ir.DdyCoarse)},
	{"ddy_fine", real1, gpu(ir.DdyFine)},
	{"fwidth", real1, code(fwidth)},
	{"EvaluateAttributeAtSample", "number: T#(T# x, uint sample)", gpu(ir.EvalSample)},
	{"EvaluateAttributeCentroid", "number: T#(T# x)", gpu(ir.EvalCentroid)},
	{"EvaluateAttributeSnapped", "number: T#(T# x, int2 offset)", gpu(ir.EvalSnapped)},
	{"GetAttributeAtVertex", "any: T#(T# x, uint vertex)", gpu(ir.AttributeAtVertex)},
	{"GetRenderTargetSampleCount", "uint()", gpu(ir.RenderTargetSampleCount)},
	{"GetRenderTargetSamplePosition", "float2(int sample)", gpu(ir.RenderTargetSamplePosition)},
	{"IsHelperLane", "bool()", gpu(ir.IsHelperLane)},

	// Memory.
	{"AllMemoryBarrier", "void()", barrier(ir.FenceDevice | ir.FenceShared)},
	{"AllMemoryBarrierWithGroupSync", "void()", barrier(ir.FenceDevice | ir.FenceShared | ir.SyncGroup)},
	{"DeviceMemoryBarrier", "void()", barrier(ir.FenceDevice)},
	{"DeviceMemoryBarrierWithGroupSync", "void()", barrier(ir.FenceDevice | ir.SyncGroup)},
	{"GroupMemoryBarrier", "void()", barrier(ir.FenceShared)},
	{"GroupMemoryBarrierWithGroupSync", "void()", barrier(ir.FenceShared | ir.SyncGroup)},
	{"Barrier", "void(memory memory, uint semantics)", code(barrierByFlags)},
	{"CheckAccessFullyMapped", "bool(uint status)", gpu(ir.FullyMapped)},
	{"NonUniformResourceIndex", "integer32: T#(T# index)", gpu(ir.NonUniform)},
	{"InterlockedAdd", atomic, update(ir.RMWAdd)},
	{"InterlockedAnd", atomic, update(ir.RMWAnd)},
	{"InterlockedMax", atomic, update(ir.RMWMax)},
	{"InterlockedMin", atomic, update(ir.RMWMin)},
	{"InterlockedOr", atomic, update(ir.RMWOr)},
	{"InterlockedXor", atomic, update(ir.RMWXor)},
	{"InterlockedExchange", "exchange: void(ref T dest, T value, out T original)", update(ir.RMWXchg)},
	{"InterlockedCompareStore", "atomic: void(ref T dest, T compare, T value)", code(compareExchange)},
	{"InterlockedCompareExchange", "atomic: void(ref T dest, T compare, T value, out T original)", code(compareExchange)},
	{"InterlockedCompareStoreFloatBitwise", "void(ref float dest, float compare, float value)", code(compareExchange)},
	{"InterlockedCompareExchangeFloatBitwise", "void(ref float dest, float compare, float value, out float original)",
		code(compareExchange)},

	// Waves and quads.
	{"WaveGetLaneCount", "uint()", gpu(ir.WaveLaneCount)},
	{"WaveGetLaneIndex", "uint()", gpu(ir.WaveLaneIndex)},
	{"WaveIsFirstLane", "bool()", gpu(ir.WaveIsFirstLane)},
	{"WaveActiveAllEqual", "any: bool#(T# x)", gpu(ir.WaveAllEqual)},
	{"WaveActiveAllTrue", "bool(bool condition)", gpu(ir.WaveAll)},
	{"WaveActiveAnyTrue", "bool(bool condition)", gpu(ir.WaveAny)},
	{"WaveActiveBallot", "uint4(bool condition)", gpu(ir.WaveBallot)},
	{"WaveActiveCountBits", "uint(bool condition)", gpu(ir.WaveCountBits)},
	{"WaveActiveBitAnd", "unsigned: T#(T# x)", reduce{ir.WaveReduce, ir.ReduceAnd}},
	{"WaveActiveBitOr", "unsigned: T#(T# x)", reduce{ir.WaveReduce, ir.ReduceOr}},
	{"WaveActiveBitXor", "unsigned: T#(T# x)", reduce{ir.WaveReduce, ir.ReduceXor}},
	{"WaveActiveMax", number1, reduce{ir.WaveReduce, ir.ReduceMax}},
	{"WaveActiveMin", number1, reduce{ir.WaveReduce, ir.ReduceMin}},
	{"WaveActiveProduct", number1, reduce{ir.WaveReduce, ir.ReduceProduct}},
	{"WaveActiveSum", number1, reduce{ir.WaveReduce, ir.ReduceSum}},
	{"WavePrefixCountBits", "uint(bool condition)", gpu(ir.WavePrefixCountBits)},
	{"WavePrefixProduct", number1, reduce{ir.WavePrefix, ir.ReduceProduct}},
	{"WavePrefixSum", number1, reduce{ir.WavePrefix, ir.ReduceSum}},
	{"WaveMatch", "number: uint4(T# x)", code(waveMatch)},
	{"WaveMultiPrefixBitAnd", multiPrefixBits, reduce{ir.WaveMultiPrefix, ir.ReduceAnd}},
	{"WaveMultiPrefixBitOr", multiPrefixBits, reduce{ir.WaveMultiPrefix, ir.ReduceOr}},
	{"WaveMultiPrefixBitXor", multiPrefixBits, reduce{ir.WaveMultiPrefix, ir.ReduceXor}},
	{"WaveMultiPrefixCountBits", "uint(bool condition, uint4 mask)", gpu(ir.WaveMultiPrefixCountBits)},
	{"WaveMultiPrefixProduct", multiPrefix, reduce{ir.WaveMultiPrefix, ir.ReduceProduct}},
	{"WaveMultiPrefixSum", multiPrefix, reduce{ir.WaveMultiPrefix, ir.ReduceSum}},
	{"WaveReadLaneAt", "any: T#(T# x, uint lane)", gpu(ir.WaveReadLane)},
	{"WaveReadLaneFirst", "any: T#(T# x)", gpu(ir.WaveReadFirst)},
	{"QuadAll", "bool(bool condition)", gpu(ir.QuadAll)},
	{"QuadAny", "bool(bool condition)", gpu(ir.QuadAny)},
	{"QuadReadAcrossX", "any: T#(T# x)", fixed{ir.QuadSwap, 0}},
	{"QuadReadAcrossY", "any: T#(T# x)", fixed{ir.QuadSwap, 1}},
	{"QuadReadAcrossDiagonal", "any: T#(T# x)", fixed{ir.QuadSwap, 2}},
	{"QuadReadLaneAt", "any: T#(T# x, uint lane)", gpu(ir.QuadReadLane)},

	// Tessellation and mesh stages.
	{"ProcessIsolineTessFactors", "void(float detail, float density, out float roundedDetail, out float roundedDensity)",
		code(isolineFactors)},
	{"ProcessTriTessFactorsAvg", triFactors, patchFactors(average)},
	{"ProcessTriTessFactorsMax", triFactors, patchFactors(ir.FMax)},
	{"ProcessTriTessFactorsMin", triFactors, patchFactors(ir.FMin)},
	{"ProcessQuadTessFactorsAvg", quadFactors, patchFactors(average)},
	{"ProcessQuadTessFactorsMax", quadFactors, patchFactors(ir.FMax)},
	{"ProcessQuadTessFactorsMin", quadFactors, patchFactors(ir.FMin)},
	{"Process2DQuadTessFactorsAvg", quad2DFactors, patchFactors(average)},
	{"Process2DQuadTessFactorsMax", quad2DFactors, patchFactors(ir.FMax)},
	{"Process2DQuadTessFactorsMin", quad2DFactors, patchFactors(ir.FMin)},
	{"DispatchMesh", "void(uint x, uint y, uint z, ref struct payload)", gpu(ir.DispatchMesh)},
	{"SetMeshOutputCounts", "void(uint vertices, uint primitives)", gpu(ir.SetMeshOutputCounts)},

	// Ray tracing.
	{"TraceRay", "void(scene scene, uint flags, uint mask, uint hitGroup, uint stride, uint miss, ray ray, ref struct payload)",
		withRay(ir.TraceRay)},
	{"ReportHit", "bool(float distance, uint kind, struct attributes)", code(reportHit)},
	{"CallShader", "void(uint index, ref struct payload)", gpu(ir.CallShader)},
	{"IgnoreHit", "void()", gpu(ir.IgnoreHit)},
	{"AcceptHitAndEndSearch", "void()", gpu(ir.AcceptHit)},
	{"DispatchRaysDimensions", "uint3()", rayValue(ir.RayLaunchSize)},
	{"DispatchRaysIndex", "uint3()", rayValue(ir.RayLaunchIndex)},
	{"GeometryIndex", "uint()", rayValue(ir.RayGeometryIndex)},
	{"HitKind", "uint()", rayValue(ir.RayHitKind)},
	{"InstanceID", "uint()", rayValue(ir.RayInstanceID)},
	{"InstanceIndex", "uint()", rayValue(ir.RayInstanceIndex)},
	{"ObjectRayDirection", "float3()", rayValue(ir.RayObjectDirection)},
	{"ObjectRayOrigin", "float3()", rayValue(ir.RayObjectOrigin)},
	{"ObjectToWorld", "float3x4()", rayValue(ir.RayObjectToWorld)},
	{"ObjectToWorld3x4", "float3x4()", rayValue(ir.RayObjectToWorld)},
	{"ObjectToWorld4x3", "float4x3()", rayValue(ir.RayObjectToWorld)},
	{"PrimitiveIndex", "uint()", rayValue(ir.RayPrimitiveIndex)},
	{"RayFlags", "uint()", rayValue(ir.RayFlags)},
	{"RayTCurrent", "float()", rayValue(ir.RayDistance)},
	{"RayTMin", "float()", rayValue(ir.RayNear)},
	{"WorldRayDirection", "float3()", rayValue(ir.RayWorldDirection)},
	{"WorldRayOrigin", "float3()", rayValue(ir.RayWorldOrigin)},
	{"WorldToObject", "float3x4()", rayValue(ir.RayWorldToObject)},
	{"WorldToObject3x4", "float3x4()", rayValue(ir.RayWorldToObject)},
	{"WorldToObject4x3", "float4x3()", rayValue(ir.RayWorldToObject)},

	// Vulkan only.
	{"printf", "void(string format, ... arguments)", code(printf)},
	{"vk::ext_execution_mode", "void(uint mode, ... literals)", code(executionMode)},
	{"vk::ReadClock", "uint64_t(uint scope)", gpu(ir.ReadClock)},
	{"vk::RawBufferLoad", "X(uint64_t address, uint alignment?)", code(addressLoad)},
	{"vk::RawBufferStore", "void(uint64_t address, X value, uint alignment?)", code(addressStore)},
}

// IsUnsupported reports whether a name is predeclared by DXC, but not here.
func IsUnsupported(name string) bool {
	for known := range strings.FieldsSeq(unsupported) {
		if prefix, open := strings.CutSuffix(known, "*"); name == known || open && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

// unsupported lists names, and prefixes that end in a star.
const unsupported = `abort DebugBreak source_mark tex1D* tex2D* tex3D* texCUBE* sampler1D sampler2D sampler3D samplerCUBE
	GetGroupWaveIndex GetGroupWaveCount ClusterID TriangleObjectPositions GetRemainingRecursionLevels
	NodeOutput* EmptyNode* DispatchNodeInputRecord RWDispatchNodeInputRecord GroupNode* RWGroupNodeInputRecords
	ThreadNode* RWThreadNodeInputRecord dx vk::*`
