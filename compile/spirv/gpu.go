package spirv

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// glslOps are the GPU operations that are one instruction of GLSL.std.450, on the same operands.
var glslOps = [ir.NumGPUOps]spv.GLSL{
	ir.FAbs: spv.GLSLFAbs, ir.SAbs: spv.GLSLSAbs, ir.FSign: spv.GLSLFSign, ir.SSign: spv.GLSLSSign,
	ir.Floor: spv.GLSLFloor, ir.Ceil: spv.GLSLCeil, ir.Trunc: spv.GLSLTrunc, ir.RoundEven: spv.GLSLRoundEven,
	ir.Frac: spv.GLSLFract, ir.Sqrt: spv.GLSLSqrt, ir.Rsqrt: spv.GLSLInverseSqrt,
	ir.Exp: spv.GLSLExp, ir.Exp2: spv.GLSLExp2, ir.Log: spv.GLSLLog, ir.Log2: spv.GLSLLog2, ir.Pow: spv.GLSLPow,
	ir.Sin: spv.GLSLSin, ir.Cos: spv.GLSLCos, ir.Tan: spv.GLSLTan,
	ir.Asin: spv.GLSLAsin, ir.Acos: spv.GLSLAcos, ir.Atan: spv.GLSLAtan, ir.Atan2: spv.GLSLAtan2,
	ir.Sinh: spv.GLSLSinh, ir.Cosh: spv.GLSLCosh, ir.Tanh: spv.GLSLTanh,
	ir.Degrees: spv.GLSLDegrees, ir.Radians: spv.GLSLRadians,
	ir.FMin: spv.GLSLNMin, ir.FMax: spv.GLSLNMax, ir.FClamp: spv.GLSLFClamp,
	ir.SMin: spv.GLSLSMin, ir.SMax: spv.GLSLSMax, ir.SClamp: spv.GLSLSClamp,
	ir.UMin: spv.GLSLUMin, ir.UMax: spv.GLSLUMax, ir.UClamp: spv.GLSLUClamp,
	ir.FMad: spv.GLSLFma, ir.Fma: spv.GLSLFma,
	ir.Lerp: spv.GLSLFMix, ir.Step: spv.GLSLStep, ir.SmoothStep: spv.GLSLSmoothStep,
	ir.FirstBitLow: spv.GLSLFindILsb, ir.FirstBitHigh: spv.GLSLFindUMsb, ir.FirstBitSHigh: spv.GLSLFindSMsb,
	ir.Length: spv.GLSLLength, ir.Distance: spv.GLSLDistance, ir.Normalize: spv.GLSLNormalize, ir.Cross: spv.GLSLCross,
	ir.Reflect: spv.GLSLReflect, ir.Refract: spv.GLSLRefract, ir.FaceForward: spv.GLSLFaceForward,
	ir.Determinant: spv.GLSLDeterminant,
}

// coreOps are the GPU operations that are one core instruction, on the same operands.
var coreOps = [ir.NumGPUOps]spv.Op{
	ir.IsNaN: spv.OpIsNan, ir.IsInf: spv.OpIsInf, ir.ReverseBits: spv.OpBitReverse, ir.CountBits: spv.OpBitCount,
	ir.FDot: spv.OpDot, ir.Any: spv.OpAny, ir.All: spv.OpAll, ir.Transpose: spv.OpTranspose,
	ir.Ddx: spv.OpDPdx, ir.DdxCoarse: spv.OpDPdxCoarse, ir.DdxFine: spv.OpDPdxFine,
	ir.Ddy: spv.OpDPdy, ir.DdyCoarse: spv.OpDPdyCoarse, ir.DdyFine: spv.OpDPdyFine,
	ir.IsHelperLane: spv.OpIsHelperInvocationEXT, ir.FullyMapped: spv.OpImageSparseTexelsResident,
}

// isNative reports whether a GPU operation is emitted as it is, and not expanded by the optimiser.
func (c *compiler) isNative(v *ir.Value) bool {
	switch op, t := v.GPU(), v.Args[0].Type; op {
	case ir.FMad:
		return v.Flags&ir.Precise == 0
	case ir.FDot, ir.Any, ir.All:
		return t.Kind == ir.Vector && t.Len > 1
	case ir.Transpose, ir.Determinant:
		return isMatrix(t)
	case ir.MatMul:
		fits := func(t *ir.Type) bool { return isMatrix(t) || t.Kind == ir.Vector }
		return (isMatrix(t) || isMatrix(v.Args[1].Type)) && fits(t) && fits(v.Args[1].Type) && fits(v.Type)
	case ir.Dot4AddI8, ir.Dot4AddU8:
		return c.version >= spv.Version1_6
	case ir.Degrees, ir.Radians:
		return t.Scalar().Bits < 64
	default:
		return glslOps[op] != 0 || coreOps[op] != 0
	}
}

func (e *emitter) glsl(instruction spv.GLSL, t *ir.Type, operands ...id) id {
	return e.op(spv.OpExtInst, t, append([]uint32{e.imported(spv.KindGLSL), uint32(instruction)}, operands...)...)
}

func (e *emitter) gpu(v *ir.Value) value {
	e.checkOperation(v)
	switch op := v.GPU(); {
	case op >= ir.Ddx && op <= ir.DdyFine:
		return value{id: e.derivative(v)}
	case glslOps[op] != 0:
		return value{id: e.glsl(glslOps[op], v.Type, e.ofAll(v.Args)...)}
	case op == ir.FDot:
		return value{id: e.keepPrecise(e.op(spv.OpDot, v.Type, e.ofAll(v.Args)...))}
	case coreOps[op] != 0:
		return value{id: e.op(coreOps[op], v.Type, e.ofAll(v.Args)...)}
	case op >= ir.WaveIsFirstLane && op <= ir.QuadAll:
		return value{id: e.wave(v)}
	case op >= ir.TexelLoad && op <= ir.SubpassLoad:
		return e.image(v)
	case op >= ir.TraceRay && op <= ir.QueryValue:
		return value{id: e.ray(v)}
	case op == ir.NonUniform:
		return value{id: e.of(v.Args[0]), nonUniform: true}
	case op == ir.HeapHandle:
		r := e.heap(v.Type)
		p := e.pickDescriptor(e.resourcePlace(r), r.content, v.Args[0])
		return value{place: p, nonUniform: p.nonUniform}
	case op == ir.BufferPointer:
		return value{place: e.bufferPointer(v.Args[0], v.Operand("index"))}
	case op == ir.AddressPointer:
		return value{place: e.devicePointer(v.Args[0], v.Type.Elem)}
	case op == ir.TexelPointer:
		return value{place: e.texelPointer(v)}
	}
	return value{id: e.otherGPU(v)}
}

func (e *emitter) otherGPU(v *ir.Value) id {
	switch v.GPU() {
	case ir.MatMul:
		return e.matrixProduct(v)
	case ir.Dot4AddI8:
		return e.packedDot(spv.OpSDot, v)
	case ir.Dot4AddU8:
		return e.packedDot(spv.OpUDot, v)
	case ir.F32ToF16, ir.F16ToF32, ir.MakeDouble, ir.DoubleLow, ir.DoubleHigh:
		return e.eachLane(v.Type, v.Args, func(lanes []id) id { return e.repack(v, lanes) })
	case ir.EvalCentroid, ir.EvalSample, ir.EvalSnapped:
		return e.interpolate(v)
	case ir.UpdateCounter:
		return e.updateCounter(v)
	case ir.BufferSize:
		return e.bufferSize(v)
	case ir.BufferStride:
		return e.bufferStride(v)
	case ir.ReadClock:
		return e.op(spv.OpReadClockKHR, v.Type, e.index(v.Args[0]))
	case ir.Printf:
		e.printf(e.m.Shader.Strings[v.Args[0].Imm], v.Args[1])
	case ir.Discard:
		e.discard(v.Args[0])
	case ir.Barrier:
		e.barrier(ir.BarrierFlags(v.Args[0].Imm))
	case ir.EmitVertex:
		e.stream(spv.OpEmitVertex, spv.OpEmitStreamVertex, v.Args[0])
	case ir.CutStrip:
		e.stream(spv.OpEndPrimitive, spv.OpEndStreamPrimitive, v.Args[0])
	case ir.SetMeshOutputCounts:
		e.do(spv.OpSetMeshOutputsEXT, e.as(v.Args[0], e.m.I32), e.as(v.Args[1], e.m.I32))
	case ir.DispatchMesh:
		e.barrier(ir.SyncGroup | ir.FenceShared)
		e.stop(spv.OpEmitMeshTasksEXT, append(e.ofAll(v.Args[:3]), e.placeOf(v.Args[3]).base)...)
	default:
		e.failf(v.Pos, "%v is not supported in SPIR-V", v.GPU())
	}
	return 0
}

func (e *emitter) printf(format string, values *ir.Value) {
	if e.version < spv.Version1_6 {
		e.extensions = append(e.extensions, "SPV_KHR_non_semantic_info")
	}
	operands := []uint32{e.imported(spv.KindPrintf), uint32(spv.PrintfDebugPrintf), e.text(format)}
	for i := range values.Type.Fields {
		operands = append(operands, e.extract(e.of(values), values.Type, i))
	}
	e.op(spv.OpExtInst, e.m.Void, operands...)
}

func (e *emitter) stream(only, oneOfSeveral spv.Op, stream *ir.Value) {
	if e.entry.Streams > 1 {
		e.do(oneOfSeveral, e.of(stream))
	} else {
		e.do(only)
	}
}

// matrixProduct swaps the operands, because a matrix's rows are SPIR-V's columns.
func (e *emitter) matrixProduct(v *ir.Value) id {
	op := spv.OpMatrixTimesMatrix
	if v.Args[0].Type.Kind == ir.Vector {
		op = spv.OpMatrixTimesVector
	} else if v.Args[1].Type.Kind == ir.Vector {
		op = spv.OpVectorTimesMatrix
	}
	return e.keepPrecise(e.op(op, v.Type, e.of(v.Args[1]), e.of(v.Args[0])))
}

func (e *emitter) packedDot(op spv.Op, v *ir.Value) id {
	e.require(spv.CapabilityDotProductInput4x8BitPacked)
	dot := e.op(op, v.Type, e.of(v.Args[0]), e.of(v.Args[1]), uint32(spv.PackedVectorFormatPackedVectorFormat4x8Bit))
	return e.op(spv.OpIAdd, v.Type, dot, e.of(v.Args[2]))
}

// repack converts one lane between a float and the words that hold its bits.
func (e *emitter) repack(v *ir.Value, lanes []id) id {
	t, floats := v.Type.Scalar(), e.m.Vector(e.m.F32, 2)
	switch v.GPU() {
	case ir.F32ToF16:
		return e.glsl(spv.GLSLPackHalf2x16, t, e.construct(floats, lanes[0], e.of(e.m.Zero(e.m.F32))))
	case ir.F16ToF32:
		return e.extract(e.glsl(spv.GLSLUnpackHalf2x16, floats, lanes[0]), floats, 0)
	case ir.MakeDouble:
		return e.op(spv.OpBitcast, t, e.construct(e.m.Vector(v.Args[0].Type.Scalar(), 2), lanes...))
	}
	words := e.m.Vector(t, 2)
	return e.extract(e.op(spv.OpBitcast, words, lanes[0]), words, int(v.GPU()-ir.DoubleLow))
}

// needDerivatives notes that neighbouring lanes must form quads.
func (e *emitter) needDerivatives() {
	if e.derivatives = true; !(ps | threaded).has(e.entry.Stage) {
		e.failf(e.v.Pos, "%v needs derivatives, which the %v stage does not have", e.v.GPU(), e.entry.Stage)
	}
}

// inSingle returns the 32-bit type in which a float operation on a t must be done.
func (e *emitter) inSingle(t *ir.Type) *ir.Type {
	if t.Scalar().Bits == 32 {
		return t
	}
	return e.m.WithScalar(t, e.m.F32)
}

// changeWidth converts a number to another width of the same kind.
func (e *emitter) changeWidth(x id, from, to *ir.Type) id {
	switch scalar := from.Scalar(); {
	case scalar.Kind == ir.Float && scalar.Bits != to.Scalar().Bits:
		return e.op(spv.OpFConvert, to, x)
	case scalar.Sign == ir.Signed && scalar.Bits != to.Scalar().Bits:
		return e.op(spv.OpSConvert, to, x)
	}
	return e.resize(x, from, to)
}

func (e *emitter) derivative(v *ir.Value) id {
	e.needDerivatives()
	t := e.inSingle(v.Type)
	return e.changeWidth(e.op(coreOps[v.GPU()], t, e.changeWidth(e.of(v.Args[0]), v.Type, t)), t, v.Type)
}

func (e *emitter) interpolate(v *ir.Value) id {
	if p := e.ports[v.Args[0].Root().Global()]; p == nil || v.Type.IsAggregate() || v.Type.Scalar().Kind != ir.Float ||
		v.Type.Scalar().Bits != 32 {
		e.failf(v.Pos, "in SPIR-V, only an input that is a scalar or vector of 32-bit floats can be evaluated")
		return 0
	}
	input := e.address(e.placeOf(v.Args[0]), v.Type)
	switch v.GPU() {
	case ir.EvalCentroid:
		return e.glsl(spv.GLSLInterpolateAtCentroid, v.Type, input)
	case ir.EvalSample:
		return e.glsl(spv.GLSLInterpolateAtSample, v.Type, input, e.of(v.Args[1]))
	}
	t := e.m.Vector(e.m.F32, 2)
	offset := e.op(spv.OpFMul, t, e.op(spv.OpConvertSToF, t, e.of(v.Args[1])), e.of(e.m.ConstFloat(t, 1.0/16)))
	return e.glsl(spv.GLSLInterpolateAtOffset, v.Type, input, offset)
}
