package ir

import "strings"

// GPUInfo is a GPU operation's row in the table.
type GPUInfo struct {
	Name     string
	Operands string // their names; one that ends in "?" may be Absent
	Effects  Effects

	// Lanewise means that the operation on vectors is the same operation on each lane
	// of its vector operands.
	Lanewise bool
}

// Info returns op's row.
func (op GPUOp) Info() *GPUInfo { return &gpuOps[op] }

func (op GPUOp) String() string { return gpuOps[op].Name }

// Rereads reports whether op reads a pixel's input at another position or vertex.
func (op GPUOp) Rereads() bool { return EvalCentroid <= op && op <= AttributeAtVertex }

// NumOperands returns how many operands the operation has, optional ones included.
func (info *GPUInfo) NumOperands() int {
	return strings.Count(info.Operands, " ") + min(len(info.Operands), 1)
}

// Operand returns the operand that v's row in the table gives this name, or nil if
// the row has no such name or the operand is Absent.
func (v *Value) Operand(name string) *Value {
	rest := v.GPU().Info().Operands
	for _, arg := range v.Args {
		var operand string
		if operand, rest, _ = strings.Cut(rest, " "); arg.Present() && strings.TrimSuffix(operand, "?") == name {
			return arg
		}
	}
	return nil
}

const lanewise, whole = true, false

var gpuOps = [NumGPUOps]GPUInfo{
	FAbs:          {"FAbs", "x", 0, lanewise},
	SAbs:          {"SAbs", "x", 0, lanewise},
	FSign:         {"FSign", "x", 0, lanewise},
	SSign:         {"SSign", "x", 0, lanewise},
	Floor:         {"Floor", "x", 0, lanewise},
	Ceil:          {"Ceil", "x", 0, lanewise},
	Trunc:         {"Trunc", "x", 0, lanewise},
	RoundEven:     {"RoundEven", "x", 0, lanewise},
	Frac:          {"Frac", "x", 0, lanewise},
	Saturate:      {"Saturate", "x", 0, lanewise},
	Sqrt:          {"Sqrt", "x", 0, lanewise},
	Rsqrt:         {"Rsqrt", "x", 0, lanewise},
	Rcp:           {"Rcp", "x", 0, lanewise},
	Exp:           {"Exp", "x", 0, lanewise},
	Exp2:          {"Exp2", "x", 0, lanewise},
	Log:           {"Log", "x", 0, lanewise},
	Log2:          {"Log2", "x", 0, lanewise},
	Log10:         {"Log10", "x", 0, lanewise},
	Pow:           {"Pow", "x y", 0, lanewise},
	Ldexp:         {"Ldexp", "x exponent", 0, lanewise},
	Sin:           {"Sin", "x", 0, lanewise},
	Cos:           {"Cos", "x", 0, lanewise},
	Tan:           {"Tan", "x", 0, lanewise},
	Asin:          {"Asin", "x", 0, lanewise},
	Acos:          {"Acos", "x", 0, lanewise},
	Atan:          {"Atan", "x", 0, lanewise},
	Atan2:         {"Atan2", "y x", 0, lanewise},
	Sinh:          {"Sinh", "x", 0, lanewise},
	Cosh:          {"Cosh", "x", 0, lanewise},
	Tanh:          {"Tanh", "x", 0, lanewise},
	Degrees:       {"Degrees", "x", 0, lanewise},
	Radians:       {"Radians", "x", 0, lanewise},
	FMin:          {"FMin", "x y", 0, lanewise},
	FMax:          {"FMax", "x y", 0, lanewise},
	SMin:          {"SMin", "x y", 0, lanewise},
	SMax:          {"SMax", "x y", 0, lanewise},
	UMin:          {"UMin", "x y", 0, lanewise},
	UMax:          {"UMax", "x y", 0, lanewise},
	FClamp:        {"FClamp", "x low high", 0, lanewise},
	SClamp:        {"SClamp", "x low high", 0, lanewise},
	UClamp:        {"UClamp", "x low high", 0, lanewise},
	FMad:          {"FMad", "x y z", 0, lanewise},
	SMad:          {"SMad", "x y z", 0, lanewise},
	UMad:          {"UMad", "x y z", 0, lanewise},
	Fma:           {"Fma", "x y z", 0, lanewise},
	Lerp:          {"Lerp", "x y t", 0, lanewise},
	Step:          {"Step", "edge x", 0, lanewise},
	SmoothStep:    {"SmoothStep", "low high x", 0, lanewise},
	IsNaN:         {"IsNaN", "x", 0, lanewise},
	IsInf:         {"IsInf", "x", 0, lanewise},
	IsFinite:      {"IsFinite", "x", 0, lanewise},
	ReverseBits:   {"ReverseBits", "x", 0, lanewise},
	CountBits:     {"CountBits", "x", 0, lanewise},
	FirstBitLow:   {"FirstBitLow", "x", 0, lanewise},
	FirstBitHigh:  {"FirstBitHigh", "x", 0, lanewise},
	FirstBitSHigh: {"FirstBitSHigh", "x", 0, lanewise},
	F32ToF16:      {"F32ToF16", "x", 0, lanewise},
	F16ToF32:      {"F16ToF32", "x", 0, lanewise},
	MakeDouble:    {"MakeDouble", "low high", 0, lanewise},
	DoubleLow:     {"DoubleLow", "x", 0, lanewise},
	DoubleHigh:    {"DoubleHigh", "x", 0, lanewise},

	FDot:        {"FDot", "x y", 0, whole},
	SDot:        {"SDot", "x y", 0, whole},
	UDot:        {"UDot", "x y", 0, whole},
	Any:         {"Any", "x", 0, whole},
	All:         {"All", "x", 0, whole},
	Length:      {"Length", "x", 0, whole},
	Distance:    {"Distance", "x y", 0, whole},
	Normalize:   {"Normalize", "x", 0, whole},
	Cross:       {"Cross", "x y", 0, whole},
	Reflect:     {"Reflect", "incident normal", 0, whole},
	Refract:     {"Refract", "incident normal ratio", 0, whole},
	FaceForward: {"FaceForward", "normal incident reference", 0, whole},
	MatMul:      {"MatMul", "x y", 0, whole},
	Transpose:   {"Transpose", "x", 0, whole},
	Determinant: {"Determinant", "x", 0, whole},
	Dot2AddHalf: {"Dot2AddHalf", "x y sum", 0, whole},
	Dot4AddI8:   {"Dot4AddI8", "x y sum", 0, whole},
	Dot4AddU8:   {"Dot4AddU8", "x y sum", 0, whole},
	Msad:        {"Msad", "reference source sum", 0, whole},

	Ddx:                        {"Ddx", "x", Convergent, lanewise},
	Ddy:                        {"Ddy", "x", Convergent, lanewise},
	DdxCoarse:                  {"DdxCoarse", "x", Convergent, lanewise},
	DdyCoarse:                  {"DdyCoarse", "x", Convergent, lanewise},
	DdxFine:                    {"DdxFine", "x", Convergent, lanewise},
	DdyFine:                    {"DdyFine", "x", Convergent, lanewise},
	Discard:                    {"Discard", "condition", Reads | Writes, whole},
	IsHelperLane:               {"IsHelperLane", "", Reads, whole},
	EvalCentroid:               {"EvalCentroid", "input", 0, whole},
	EvalSample:                 {"EvalSample", "input sample", 0, whole},
	EvalSnapped:                {"EvalSnapped", "input offset", 0, whole},
	AttributeAtVertex:          {"AttributeAtVertex", "input vertex", 0, whole},
	RenderTargetSampleCount:    {"RenderTargetSampleCount", "", 0, whole},
	RenderTargetSamplePosition: {"RenderTargetSamplePosition", "sample", 0, whole},

	ThreadID:                 {"ThreadID", "axis", 0, whole},
	GroupID:                  {"GroupID", "axis", 0, whole},
	ThreadIDInGroup:          {"ThreadIDInGroup", "axis", 0, whole},
	FlatThreadIDInGroup:      {"FlatThreadIDInGroup", "", 0, whole},
	Barrier:                  {"Barrier", "flags", Reads | Writes | Convergent, whole},
	WaveLaneIndex:            {"WaveLaneIndex", "", Reads, whole}, // tracing a ray may move the thread
	WaveLaneCount:            {"WaveLaneCount", "", 0, whole},
	WaveIsFirstLane:          {"WaveIsFirstLane", "", Convergent, whole},
	WaveAny:                  {"WaveAny", "condition", Convergent, whole},
	WaveAll:                  {"WaveAll", "condition", Convergent, whole},
	WaveAllEqual:             {"WaveAllEqual", "x", Convergent, lanewise},
	WaveBallot:               {"WaveBallot", "condition", Convergent, whole},
	WaveCountBits:            {"WaveCountBits", "condition", Convergent, whole},
	WavePrefixCountBits:      {"WavePrefixCountBits", "condition", Convergent, whole},
	WaveReadFirst:            {"WaveReadFirst", "x", Convergent, lanewise},
	WaveReadLane:             {"WaveReadLane", "x lane", Convergent, lanewise},
	WaveReduce:               {"WaveReduce", "x reduction", Convergent, lanewise},
	WavePrefix:               {"WavePrefix", "x reduction", Convergent, lanewise},
	WaveMatch:                {"WaveMatch", "x", Convergent, whole},
	WaveMultiPrefix:          {"WaveMultiPrefix", "x mask reduction", Convergent, whole},
	WaveMultiPrefixCountBits: {"WaveMultiPrefixCountBits", "condition mask", Convergent, whole},
	QuadReadLane:             {"QuadReadLane", "x lane", Convergent, lanewise},
	QuadSwap:                 {"QuadSwap", "x direction", Convergent, lanewise},
	QuadAny:                  {"QuadAny", "condition", Convergent, whole},
	QuadAll:                  {"QuadAll", "condition", Convergent, whole},

	NonUniform:     {"NonUniform", "index", 0, whole},
	HeapHandle:     {"HeapHandle", "index", 0, whole},
	BufferPointer:  {"BufferPointer", "handle index?", 0, whole},
	RawPointer:     {"RawPointer", "handle offset", 0, whole},
	TexelPointer:   {"TexelPointer", "handle coordinate", 0, whole},
	RawLoad:        {"RawLoad", "handle offset element?", Reads, whole},
	RawStore:       {"RawStore", "handle offset value element?", Reads | Writes, whole},
	RawOffset:      {"RawOffset", "whole part", 0, whole},
	UpdateCounter:  {"UpdateCounter", "handle step", Reads | Writes, whole},
	BufferSize:     {"BufferSize", "handle", 0, whole},
	BufferStride:   {"BufferStride", "handle", 0, whole},
	BufferStatus:   {"BufferStatus", "handle index", Reads, whole},
	AddressPointer: {"AddressPointer", "address", 0, whole},

	TexelLoad:      {"TexelLoad", "handle coordinate level? offset?", Reads, whole},
	TexelStore:     {"TexelStore", "handle coordinate value sample?", Reads | Writes, whole},
	Sample:         {"Sample", "handle sampler coordinate offset? clamp?", Convergent, whole},
	SampleBias:     {"SampleBias", "handle sampler coordinate offset? clamp? bias", Convergent, whole},
	SampleLevel:    {"SampleLevel", "handle sampler coordinate offset? level", 0, whole},
	SampleGrad:     {"SampleGrad", "handle sampler coordinate offset? clamp? ddx ddy", 0, whole},
	SampleCmp:      {"SampleCmp", "handle sampler coordinate offset? clamp? reference bias?", Convergent, whole},
	SampleCmpLevel: {"SampleCmpLevel", "handle sampler coordinate offset? reference level?", 0, whole},
	SampleCmpGrad:  {"SampleCmpGrad", "handle sampler coordinate offset? clamp? reference ddx ddy", 0, whole},
	Gather:         {"Gather", "handle sampler coordinate offset? channel reference?", 0, whole},
	GatherRaw:      {"GatherRaw", "handle sampler coordinate offset?", 0, whole},
	QueryLOD:       {"QueryLOD", "handle sampler coordinate clamped", Convergent, whole},
	TextureSize:    {"TextureSize", "handle level?", 0, whole},
	TextureLevels:  {"TextureLevels", "handle", 0, whole},
	TextureSamples: {"TextureSamples", "handle", 0, whole},
	SamplePosition: {"SamplePosition", "handle sample", 0, whole},
	FullyMapped:    {"FullyMapped", "status", 0, whole},
	SubpassLoad:    {"SubpassLoad", "handle sample?", Reads, whole},
	WriteFeedback:  {"WriteFeedback", "handle texture sampler coordinate clamp? bias? level? ddx? ddy?", Reads | Writes | Convergent, whole},

	EmitVertex:          {"EmitVertex", "stream", Reads | Writes, whole},
	CutStrip:            {"CutStrip", "stream", Reads | Writes, whole},
	SetMeshOutputCounts: {"SetMeshOutputCounts", "vertices primitives", Reads | Writes | Convergent, whole},
	DispatchMesh:        {"DispatchMesh", "x y z payload", Reads | Writes | Convergent, whole},

	TraceRay:              {"TraceRay", "scene flags mask hitGroup stride miss origin near direction far payload", Reads | Writes, whole},
	ReportHit:             {"ReportHit", "distance kind attributes", Reads | Writes, whole},
	CallShader:            {"CallShader", "index payload", Reads | Writes, whole},
	IgnoreHit:             {"IgnoreHit", "", Reads | Writes, whole},
	AcceptHit:             {"AcceptHit", "", Reads | Writes, whole},
	RayValue:              {"RayValue", "property", Reads, whole},
	QueryStart:            {"QueryStart", "query scene flags mask origin near direction far", Reads | Writes, whole},
	QueryProceed:          {"QueryProceed", "query", Reads | Writes, whole},
	QueryAbort:            {"QueryAbort", "query", Reads | Writes, whole},
	QueryCommitTriangle:   {"QueryCommitTriangle", "query", Reads | Writes, whole},
	QueryCommitProcedural: {"QueryCommitProcedural", "query distance", Reads | Writes, whole},
	QueryValue:            {"QueryValue", "query property committed", Reads, whole},

	Printf:    {"Printf", "format values", Reads | Writes, whole},
	ReadClock: {"ReadClock", "scope", Reads | Writes, whole},
}
