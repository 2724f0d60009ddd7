package dxil

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/dxbc"
)

// advancedModel is the x of shader model 6.x, which brought computed offsets, writable
// multisampled textures and the sampling of integers.
const advancedModel = 7

func (l *lowering) lowerTexture(v *ir.Value) *ir.Value {
	handle := v.Args[0]
	switch v.GPU() {
	case ir.FullyMapped:
		return l.convert(v.Args[0], l.Bool) // see status
	case ir.WriteFeedback:
		return l.writeFeedback(v)
	}
	if r := l.resourceAt(handle); (!r.isTyped() || r.elem == nil) && r.Shape != ir.FeedbackTexture {
		return l.unsupported(v.Type, v.GPU().String()+" on "+r.String())
	}
	switch v.GPU() {
	case ir.TexelLoad:
		return l.withStatus(v.Type, func(t *ir.Type) fetched { return l.loadTexel(v, t) })
	case ir.TexelStore:
		return l.storeTexel(v)
	case ir.Sample, ir.SampleBias, ir.SampleLevel, ir.SampleGrad, ir.SampleCmp, ir.SampleCmpLevel, ir.SampleCmpGrad:
		return l.withStatus(v.Type, func(t *ir.Type) fetched { return l.sample(v, t) })
	case ir.Gather, ir.GatherRaw:
		return l.withStatus(v.Type, func(t *ir.Type) fetched { return l.gather(v, t) })
	case ir.QueryLOD:
		axes := l.floats(v.Operand("coordinate"))
		axes = axes[:min(len(axes), l.resourceAt(handle).Dimensions())]
		clamped := l.ConstBool(!v.Operand("clamped").IsZero())
		return l.call(dxop.CalculateLOD, l.F32, v.Type,
			slices.Concat(l.handlesOf(v), l.padded(axes, 3, l.F32), []*ir.Value{clamped})...)
	case ir.TextureSize:
		return l.dimension(handle, v.Operand("level"), 0, v.Type)
	case ir.TextureLevels, ir.TextureSamples:
		return l.dimension(handle, nil, 3, v.Type)
	case ir.SamplePosition:
		return l.samplePosition(v.Type, dxop.Texture2DMSGetSamplePosition, l.handle(handle), l.word(v.Args[1]))
	}
	return l.unsupported(v.Type, v.GPU().String())
}

// coordinate returns v's coordinate as n values of type t.
func (l *lowering) coordinate(v *ir.Value, n int, t *ir.Type) []*ir.Value {
	r, given := l.resourceAt(v.Args[0]), l.scalars(v.Operand("coordinate"))
	if len(given) != r.Coordinates() || given[0].Type.Kind != t.Kind {
		l.failf(v.Pos, "the coordinate does not suit %s", r)
	}
	return l.padded(l.convertAll(given, t), n, t)
}

func (l *lowering) floats(x *ir.Value) []*ir.Value { return l.convertAll(l.scalars(x), l.F32) }

// offsets returns n texel offsets. Those of a load or sample are small constants, until
// advancedModel lets them be computed.
func (l *lowering) offsets(v, given *ir.Value, n int) []*ir.Value {
	r, offsets := l.resourceAt(v.Args[0]), l.scalars(given)
	if r.Shape == ir.TextureCube {
		return l.padded(nil, n, l.I32)
	} else if given == nil || given.IsUndefined() {
		offsets = slices.Repeat([]*ir.Value{l.Const32(0)}, r.Dimensions())
	}
	if len(offsets) != r.Dimensions() {
		l.failf(v.Pos, "an offset into %s needs %d components", r, r.Dimensions())
	}
	for i, x := range offsets {
		switch offsets[i] = l.word(x); {
		case v.GPU() == ir.Gather || v.GPU() == ir.GatherRaw:
		case x.Op != ir.OpConst && l.model < advancedModel:
			l.failf(v.Pos, "an offset that is not constant needs shader model 6.%d", advancedModel)
		case x.Op == ir.OpConst && (x.Int64() < -8 || x.Int64() > 7):
			l.failf(v.Pos, "the offset %d is outside -8 to 7", x.Int64())
		}
	}
	return l.padded(offsets, n, l.I32)
}

// texelScalar returns the type in which the operations pass a resource's components.
// LLVM IR may itself have split 64-bit components into the words of the t that it passes.
func (l *lowering) texelScalar(handle *ir.Value, t *ir.Type) *ir.Type {
	scalar, _ := l.resourceAt(handle).components()
	if scalar.Bits == 64 && t.Scalar().Bits == 32 {
		return l.I32
	}
	return l.types.inRegister(scalar)
}

func (l *lowering) loadTexel(v *ir.Value, t *ir.Type) (got fetched) {
	r, scalar := l.resourceAt(v.Args[0]), l.texelScalar(v.Args[0], t)
	read, count := scalar, 4
	if scalar.Bits == 64 {
		read = l.I32
	}
	op, args := dxop.BufferLoad, []*ir.Value{l.handle(v.Args[0])}
	if r.kind == dxbc.KindTypedBuffer {
		args = append(args, l.coordinate(v, 2, l.I32)...)
	} else {
		level, offsets := l.Undef(l.I32), l.padded(nil, 3, l.I32)
		if !r.Writable || r.Multisampled {
			level = l.word(cmp.Or(v.Operand("level"), l.Const32(0)))
		}
		if given := v.Operand("offset"); given != nil && !given.IsZero() && !given.IsUndefined() {
			offsets = l.offsets(v, given, 3)
		}
		op, args = dxop.TextureLoad, slices.Concat(args, []*ir.Value{level}, l.coordinate(v, 3, l.I32), offsets)
	}
	result := l.call(op, read, l.types.texels(read), args...)
	if t.Kind != ir.Struct {
		count = t.Repeats() * scalar.Bits / read.Bits
	}
	if count > 4 {
		l.failf(v.Pos, "an element of %s must fit in four words", r)
		count = 4
	}
	if got = (fetched{l.fields(result, count, read), []*ir.Value{result}}); read != scalar {
		got.scalars = l.joinWords(got.scalars, scalar)
	}
	return got
}

// storeTexel writes all four components, as DXIL requires of a typed resource.
func (l *lowering) storeTexel(v *ir.Value) *ir.Value {
	r, t := l.resourceAt(v.Args[0]), l.texelScalar(v.Args[0], v.Operand("value").Type)
	values := l.convertAll(l.scalars(v.Operand("value")), t)
	if t.Bits == 64 {
		values, t = l.splitWords(values), l.I32
	}
	if len(values) > 4 {
		l.failf(v.Pos, "an element of %s must fit in four words", r)
	}
	for len(values) < 4 {
		values = append(values, values[0])
	}
	op, axes, last := dxop.TextureStore, 3, []*ir.Value{l.byte(0xF)}
	if r.kind == dxbc.KindTypedBuffer {
		op, axes = dxop.BufferStore, 2
	} else if r.Multisampled {
		op, last = dxop.TextureStoreSample, append(last, l.word(cmp.Or(v.Operand("sample"), l.Const32(0))))
	}
	return l.do(op, t, slices.Concat([]*ir.Value{l.writable(v.Args[0])}, l.coordinate(v, axes, l.I32), values, last)...)
}

// handlesOf returns the texture and sampler that an operation takes.
func (l *lowering) handlesOf(v *ir.Value) []*ir.Value {
	texture := l.resourceAt(v.Args[0])
	if !v.Args[1].Present() || v.Args[1].Type.Resource.Shape != ir.Sampler {
		l.unsupported(v.Type, "sampling without a sampler")
		return l.padded(nil, 2, l.types.handle())
	}
	switch sampler, compares := l.resourceAt(v.Args[1]), v.Operand("reference") != nil; {
	case texture.Writable || texture.Multisampled || texture.kind == dxbc.KindTypedBuffer:
		l.failf(v.Pos, "%s cannot be sampled", texture)
	case sampler.Comparison && !compares && (v.GPU() != ir.QueryLOD || l.model < newestModel):
		l.failf(v.Pos, "%s is a comparison sampler, and this operation does not compare", sampler)
	case !sampler.Comparison && compares:
		l.failf(v.Pos, "%s is not a comparison sampler", sampler)
	}
	return []*ir.Value{l.handle(v.Args[0]), l.handle(v.Args[1])}
}

func (l *lowering) sample(v *ir.Value, t *ir.Type) fetched {
	args := slices.Concat(l.handlesOf(v), l.coordinate(v, 4, l.F32), l.offsets(v, v.Operand("offset"), 3))
	args = append(args, l.floats(v.Operand("reference"))...)
	args = append(args, l.levelOfDetail(v)...)
	scalar := l.texelScalar(v.Args[0], t)
	if scalar.Kind != ir.Float && (l.model < advancedModel || v.Operand("reference") != nil) {
		l.failf(v.Pos, "%s holds integers, and sampling those needs shader model 6.%d", l.resourceAt(v.Args[0]),
			advancedModel)
	} else if v.Operand("reference") != nil {
		scalar = t.Scalar()
	}
	result := l.call(samplingOp(v), scalar, l.types.texels(scalar), args...)
	return fetched{l.fields(result, 4, scalar), []*ir.Value{result}}
}

// levelOfDetail returns the last arguments of a sampling operation, which pick the level.
func (l *lowering) levelOfDetail(v *ir.Value) []*ir.Value {
	if level := v.Operand("level"); level != nil || v.GPU() == ir.SampleCmpLevel {
		return l.floats(level)
	}
	args := l.floats(v.Operand("bias"))
	if args != nil && args[0].Op == ir.OpConst { // the hardware clamps, and the validator wants it done
		args[0] = l.ConstFloat(l.F32, min(max(args[0].Float64(), -16), 15.99))
	}
	if v.Operand("ddx") != nil {
		args = append(l.padded(l.floats(v.Operand("ddx")), 3, l.F32), l.padded(l.floats(v.Operand("ddy")), 3, l.F32)...)
	}
	return append(args, l.padded(l.floats(v.Operand("clamp")), 1, l.F32)...)
}

func (l *lowering) writeFeedback(v *ir.Value) *ir.Value {
	if !l.options.Validator.Set {
		l.validator = validatorFeedback
	}
	op := dxop.WriteSamplerFeedback
	for i, name := range [...]string{"bias", "level", "ddx"} {
		if v.Operand(name) != nil {
			op = dxop.WriteSamplerFeedbackBias + dxop.Op(i)
		}
	}
	return l.do(op, nil, slices.Concat(l.flatten(v.Args[:3]), l.coordinate(v, 4, l.F32), l.levelOfDetail(v))...)
}

func samplingOp(v *ir.Value) dxop.Op {
	switch op := v.GPU(); {
	case op == ir.SampleCmp && v.Operand("bias") != nil:
		return dxop.SampleCmpBias
	case op == ir.SampleCmpLevel && v.Operand("level") != nil:
		return dxop.SampleCmpLevel
	case op == ir.SampleCmpGrad:
		return dxop.SampleCmpGrad
	default:
		return dxop.Sample + dxop.Op(op-ir.Sample) // the two families are in the same order
	}
}

// gather reads the four texels of a footprint. With four offsets, each texel takes an
// operation of its own.
func (l *lowering) gather(v *ir.Value, t *ir.Type) (got fetched) {
	op, scalar, last := dxop.TextureGatherRaw, t.Scalar(), []*ir.Value(nil)
	if v.GPU() == ir.Gather {
		op, scalar = dxop.TextureGather, l.types.inRegister(scalar)
		last = append([]*ir.Value{l.Const32(l.immediate(v.Operand("channel"), "the channel", 4))},
			l.floats(v.Operand("reference"))...)
	}
	if v.Operand("reference") != nil {
		op = dxop.TextureGatherCmp
	}
	if shape := l.resourceAt(v.Args[0]).Shape; shape != ir.Texture2D && shape != ir.TextureCube {
		l.failf(v.Pos, "only 2D and cube textures can be gathered")
	}
	start, offsets := append(l.handlesOf(v), l.coordinate(v, 4, l.F32)...), []*ir.Value{v.Operand("offset")}
	if offsets[0] != nil && offsets[0].Type.Kind == ir.Array {
		offsets = opt.Parts(l.Builder, offsets[0])
	}
	for i := range 4 {
		if i < len(offsets) {
			args := slices.Concat(start, l.offsets(v, offsets[i], 2), last)
			got.results = append(got.results, l.call(op, scalar, l.types.texels(scalar), args...))
		}
		got.scalars = append(got.scalars, l.field(got.results[len(got.results)-1], i, scalar))
	}
	return got
}

// dimension returns a t of a resource's dimensions, from the first on.
func (l *lowering) dimension(handle, level *ir.Value, first int, t *ir.Type) *ir.Value {
	if r := l.resourceAt(handle); level == nil && r.kind < dxbc.KindTypedBuffer && !r.Multisampled {
		level = l.Const32(0)
	}
	result := l.call(dxop.GetDimensions, nil, l.types.words("Dimensions", 4), l.handle(handle), l.word(level))
	return l.assemble(t, func(i int, scalar *ir.Type) *ir.Value {
		return l.fromWord(l.Extract(result, min(first+i, 3)), scalar)
	})
}

// fromWord converts the value of an unsigned word to any scalar type.
func (l *lowering) fromWord(x *ir.Value, t *ir.Type) *ir.Value {
	if t.Kind == ir.Float {
		return l.Cast(ir.OpUIToFP, x, t)
	}
	return l.convert(x, t)
}

func (l *lowering) samplePosition(t *ir.Type, op dxop.Op, args ...*ir.Value) *ir.Value {
	result := l.call(op, nil, l.types.named("SamplePos", l.F32, l.F32), args...)
	return l.assemble(t, func(i int, scalar *ir.Type) *ir.Value { return l.convert(l.Extract(result, i), scalar) })
}
