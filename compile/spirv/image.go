package spirv

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// imageOperands is the tail of an image instruction. Operands are added in the order of their bits.
type imageOperands struct {
	mask spv.ImageOperands
	ids  []id
}

func (o *imageOperands) add(which spv.ImageOperands, ids ...id) {
	o.mask, o.ids = o.mask|which, append(o.ids, ids...)
}

// after returns all of an instruction's operands.
func (o imageOperands) after(first ...uint32) []uint32 {
	if o.mask == 0 {
		return first
	}
	return append(append(first, uint32(o.mask)), o.ids...)
}

// sparse returns the twin that also gives a residency status.
func sparse(op spv.Op) spv.Op {
	if op == spv.OpImageRead {
		return spv.OpImageSparseRead
	}
	return op - spv.OpImageSampleImplicitLod + spv.OpImageSparseSampleImplicitLod // in the same order
}

func (e *emitter) image(v *ir.Value) value {
	p := e.placeOf(v.Args[0])
	if e.err != nil {
		return value{}
	}
	switch v.GPU() {
	case ir.TexelLoad, ir.SubpassLoad:
		return e.loadTexel(v, p)
	case ir.TexelStore:
		e.storeTexel(v, p)
		return value{}
	case ir.Gather:
		return e.gather(v, p)
	case ir.GatherRaw:
		e.failf(v.Pos, "GatherRaw is not supported in SPIR-V")
		return value{}
	case ir.QueryLOD:
		e.needDerivatives()
		t := e.m.Vector(e.m.F32, 2)
		levels := e.op(spv.OpImageQueryLod, t, e.sampledImage(v, p), e.operand(v, "coordinate"))
		return value{id: e.extract(levels, t, int(bit(v.Operand("clamped").IsZero())))}
	case ir.TextureSize:
		return value{id: e.imageSize(v, p)}
	case ir.TextureLevels:
		if kind := v.Args[0].Type.Resource; kind.Writable || kind.Multisampled {
			return value{id: e.of(e.m.Const(v.Type, 1))}
		}
		return value{id: e.op(spv.OpImageQueryLevels, v.Type, e.bareImage(p))}
	case ir.TextureSamples:
		return value{id: e.op(spv.OpImageQuerySamples, v.Type, e.bareImage(p))}
	}
	return e.sample(v, p)
}

// operand returns a named operand at the 32 bits that Vulkan asks for, or 0 if it is absent.
func (e *emitter) operand(v *ir.Value, name string) id {
	x := v.Operand(name)
	if x == nil {
		return 0
	}
	if scalar := x.Type.Scalar(); scalar.Bits != 32 {
		wide := e.m.Intern(ir.Type{Kind: scalar.Kind, Sign: scalar.Sign, Bits: 32})
		return e.changeWidth(e.of(x), x.Type, e.m.WithScalar(x.Type, wide))
	}
	return e.of(x)
}

// addOperand adds a named operand, unless it is absent.
func (e *emitter) addOperand(o *imageOperands, which spv.ImageOperands, v *ir.Value, name string) {
	if x := e.operand(v, name); x != 0 {
		o.add(which, x)
	}
}

func (e *emitter) bareImage(p *place) id {
	if p.resource.element == p.resource.image {
		return e.descriptor(p)
	}
	image := e.raw(spv.OpImage, p.resource.image, e.descriptor(p))
	e.markNonUniform(image, p)
	return image
}

func (e *emitter) sampledImage(v *ir.Value, p *place) id {
	image := e.descriptor(p)
	if p.resource.element != p.resource.image {
		return image
	}
	sampler := e.placeOf(v.Args[1])
	if sampler.resource.binding.CombinedSampler {
		e.failf(v.Pos, "%s is combined with another texture than %s", sampler.resource.name, p.resource.name)
	}
	both := e.raw(spv.OpSampledImage, e.sampledImageType(p.resource.image), image, e.descriptor(sampler))
	if p.nonUniform || sampler.nonUniform {
		e.decorate(both, spv.DecorationNonUniform)
	}
	return both
}

// read emits an instruction that gives some lanes of the image's own scalar type, and
// cuts that down to v's type. If v is a pair, its second part is the residency status.
func (e *emitter) read(v *ir.Value, op spv.Op, lanes int, operands []uint32) value {
	texel := e.m.VectorOrScalar(e.texelScalar(v.Args[0].Type.Elem), lanes)
	if v.Type.Kind != ir.Struct {
		return value{id: e.narrow(e.op(op, texel, operands...), texel, v.Type)}
	}
	pair := e.raw(sparse(op), e.residencyType(texel), operands...)
	return value{part: func(i int) id {
		if i == 1 {
			return e.op(spv.OpCompositeExtract, v.Type.Fields[1], pair, 0)
		}
		return e.narrow(e.op(spv.OpCompositeExtract, texel, pair, 1), texel, v.Type.Fields[0])
	}}
}

func (e *emitter) residencyType(texel *ir.Type) id {
	result, isNew := e.internVariant(0, spv.OpTypeStruct, 0, e.typeID(e.m.I32), e.typeID(texel))
	if isNew {
		e.name(result, "SparseResidencyStruct")
		e.nameMember(result, 0, "Residency.Code")
		e.nameMember(result, 1, "Result.Type")
	}
	return result
}

func (e *emitter) narrow(x id, texel, to *ir.Type) id {
	cut := e.m.VectorOrScalar(texel.Scalar(), to.Lanes())
	switch {
	case cut == texel:
	case to.Lanes() == 1:
		x = e.extract(x, texel, 0)
	default:
		x = e.op(spv.OpVectorShuffle, cut, []uint32{x, x, 0, 1, 2}[:2+to.Len]...)
	}
	if to.Scalar().IsBool() {
		return e.convert(x, to, form{rule: wideBools}, form{})
	}
	return e.changeWidth(x, cut, to)
}

// offsetOf returns the texel offset of v, or nil if it has none to speak of.
func offsetOf(v *ir.Value) *ir.Value {
	if offset := v.Operand("offset"); offset != nil && !offset.IsZero() && !offset.IsUndefined() {
		return offset
	}
	return nil
}

func (e *emitter) loadTexel(v *ir.Value, p *place) value {
	var o imageOperands
	kind, op := v.Args[0].Type.Resource, spv.OpImageFetch
	if kind.Writable || kind.Shape == ir.SubpassInput {
		op = spv.OpImageRead
	}
	coordinate, offset := e.operand(v, "coordinate"), offsetOf(v)
	switch {
	case kind.Shape == ir.SubpassInput:
		coordinate = e.of(e.m.Const(e.m.Vector(e.m.SignedInt(32, ir.Signed), 2), 0))
	case offset != nil && (offset.IsLocal() || kind.Writable):
		coordinate, offset = e.addOffset(coordinate, v.Operand("coordinate").Type, offset), nil
	}
	if hasLevels(kind) {
		o.add(spv.ImageOperandsLod, e.level(v))
	}
	if offset != nil {
		o.add(spv.ImageOperandsConstOffset, e.of(offset))
	}
	if kind.Multisampled {
		o.add(spv.ImageOperandsSample, e.level(v))
	}
	if kind.Writable && e.imageFormat(p.resource) == spv.ImageFormatUnknown {
		e.require(spv.CapabilityStorageImageReadWithoutFormat)
	}
	return e.read(v, op, 4, o.after(e.bareImage(p), coordinate))
}

func hasLevels(kind ir.Resource) bool {
	return kind.Shape <= ir.TextureCube && !kind.Writable && !kind.Multisampled
}

// level returns the integer level or sample that v names, or else zero.
func (e *emitter) level(v *ir.Value) id {
	for _, name := range [...]string{"level", "sample"} {
		if x := e.operand(v, name); x != 0 {
			return x
		}
	}
	return e.number(0)
}

// addOffset moves an integer coordinate, whose last lane may be an array layer.
func (e *emitter) addOffset(coordinate id, t *ir.Type, offset *ir.Value) id {
	by, scalar := e.of(offset), offset.Type.Scalar()
	moved := e.m.VectorOrScalar(scalar, t.Lanes())
	if t.Lanes() > offset.Type.Lanes() {
		by = e.op(spv.OpCompositeConstruct, moved, by, e.of(e.m.Zero(scalar)))
	}
	return e.op(spv.OpIAdd, moved, coordinate, by)
}

func (e *emitter) storeTexel(v *ir.Value, p *place) {
	var o imageOperands
	x := v.Operand("value")
	texel := e.convert(e.of(x), x.Type, form{}, form{rule: wideBools})
	if !x.Type.Scalar().IsBool() {
		texel = e.changeWidth(texel, x.Type, e.m.WithScalar(x.Type, e.texelScalar(x.Type)))
	}
	if v.Args[0].Type.Resource.Multisampled {
		o.add(spv.ImageOperandsSample, e.level(v))
	}
	if e.imageFormat(p.resource) == spv.ImageFormatUnknown {
		e.require(spv.CapabilityStorageImageWriteWithoutFormat)
	}
	e.do(spv.OpImageWrite, o.after(e.bareImage(p), e.operand(v, "coordinate"), texel)...)
}

func (e *emitter) texelPointer(v *ir.Value) *place {
	p := e.placeOf(v.Args[0])
	t := e.pointerType(spv.StorageClassImage, e.typeID(v.Type.Elem))
	pointer := e.raw(spv.OpImageTexelPointer, t, e.address(p, nil), e.operand(v, "coordinate"), e.number(0))
	e.markNonUniform(pointer, p)
	return &place{base: pointer, class: spv.StorageClassImage}
}

func (e *emitter) sample(v *ir.Value, p *place) value {
	var o imageOperands
	op, lanes := spv.OpImageSampleImplicitLod, 4
	operands := []uint32{e.sampledImage(v, p), e.operand(v, "coordinate")}
	if reference := e.operand(v, "reference"); reference != 0 {
		if v.Args[0].Type.Elem.Scalar().Kind != ir.Float {
			e.failf(v.Pos, "only a texture of floats can be sampled with a comparison")
		}
		op, lanes, operands = spv.OpImageSampleDrefImplicitLod, 1, append(operands, reference)
	}
	e.addOperand(&o, spv.ImageOperandsBias, v, "bias")
	e.addOperand(&o, spv.ImageOperandsLod, v, "level")
	if v.GPU() == ir.SampleCmpLevel && o.mask == 0 {
		o.add(spv.ImageOperandsLod, e.of(e.m.Zero(e.m.F32)))
	}
	if v.Operand("ddx") != nil {
		o.add(spv.ImageOperandsGrad, e.operand(v, "ddx"), e.operand(v, "ddy"))
	}
	if o.mask&(spv.ImageOperandsLod|spv.ImageOperandsGrad) != 0 {
		op++ // each explicit form follows its implicit one
	} else {
		e.needDerivatives()
	}
	if offset := offsetOf(v); offset != nil {
		if o.add(spv.ImageOperandsConstOffset, e.of(offset)); offset.IsLocal() {
			e.failf(v.Pos, "the offset of a sample must be a constant")
		}
	}
	e.addOperand(&o, spv.ImageOperandsMinLod, v, "clamp")
	return e.read(v, op, lanes, o.after(operands...))
}

func (e *emitter) gather(v *ir.Value, p *place) value {
	op, last := spv.OpImageDrefGather, e.operand(v, "reference")
	if last == 0 {
		op, last = spv.OpImageGather, e.index(v.Operand("channel"))
	}
	operands := []uint32{e.sampledImage(v, p), e.operand(v, "coordinate"), last}
	gather := func(which spv.ImageOperands, offset ...id) value {
		return e.read(v, op, 4, imageOperands{which, offset}.after(operands...))
	}
	switch offset := offsetOf(v); {
	case offset == nil:
		return gather(spv.ImageOperandsNone)
	case offset.Type.Kind != ir.Array && !offset.IsLocal():
		return gather(spv.ImageOperandsConstOffset, e.of(offset))
	case offset.Type.Kind != ir.Array:
		return gather(spv.ImageOperandsOffset, e.of(offset))
	case !offset.IsLocal():
		return gather(spv.ImageOperandsConstOffsets, e.of(offset))
	case v.Type.Kind == ir.Struct:
		e.failf(v.Pos, "a gather with both a status and four offsets that vary is not supported in SPIR-V")
		return value{}
	default: // each lane comes from a gather of its own
		var lanes [4]id
		for i := range lanes {
			lanes[i] = e.extract(gather(spv.ImageOperandsOffset, e.extract(e.of(offset), offset.Type, i)).id, v.Type, i)
		}
		return value{id: e.construct(v.Type, lanes[:]...)}
	}
}

func (e *emitter) imageSize(v *ir.Value, p *place) id {
	if hasLevels(v.Args[0].Type.Resource) {
		return e.op(spv.OpImageQuerySizeLod, v.Type, e.bareImage(p), e.level(v))
	}
	return e.op(spv.OpImageQuerySize, v.Type, e.bareImage(p))
}
