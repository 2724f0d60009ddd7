package spirv

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// resource is a descriptor or an array of them. Vulkan's arrays have one dimension.
type resource struct {
	name      string
	pos       ir.Pos
	binding   ir.Binding
	content   *ir.Type // handle, or arrays of it
	handle    *ir.Type
	slot      Slot
	counter   *resource
	isCounter bool // of the buffer that the other fields describe
	isHeap    bool
	elements  map[int]*resource // of a flattened array

	// Set by declareResource.
	variable id
	element  id // the type of one descriptor
	image    id // the same, without a combined sampler
	class    spv.StorageClass
	form     form
}

func (r *resource) addCounter() *resource {
	counter := *r
	counter.name, counter.isCounter = "counter.var."+r.name, true
	r.counter = &counter
	return r.counter
}

// flattens reports whether each element of r has a variable and a binding of its own.
func (c *compiler) flattens(r *resource) bool {
	return c.FlattenArrays && !r.binding.InStruct && r.content.Kind == ir.Array && r.content.Repeats() > 0
}

// at returns an element of a flattened array.
func (r *resource) at(i int) *resource {
	if r.elements[i] == nil {
		element := *r
		element.name, element.content, element.elements = r.name+"["+strconv.Itoa(i)+"]", r.content.Elem, nil
		element.slot.Binding += uint32(i * element.content.Repeats())
		if r.counter != nil {
			element.counter = r.counter.at(i)
		}
		if r.elements == nil {
			r.elements = map[int]*resource{}
		}
		r.elements[i] = &element
	}
	return r.elements[i]
}

func isBuffer(shape ir.Shape) bool { return shape >= ir.RawBuffer && shape <= ir.TextureBuffer }

// declareResource declares r's variable, unless that has been done.
func (c *compiler) declareResource(r *resource) {
	if r.variable != 0 {
		return
	}
	if c.flattens(r) {
		for i := range r.content.Len {
			c.declareResource(r.at(i))
		}
		return
	}
	if c.Reflect && r.counter != nil {
		c.declareResource(r.counter) // before the decoration that names it
	}
	switch shape := r.handle.Resource.Shape; {
	case isBuffer(shape):
		c.declareBlock(r)
	case shape == ir.Sampler:
		r.element = c.namedType("type.sampler", spv.OpTypeSampler)
	case shape == ir.AccelerationStructure:
		r.element = c.namedType("accelerationStructureNV", spv.OpTypeAccelerationStructureKHR)
	default:
		r.image = c.imageType(r)
		if r.element = r.image; r.binding.CombinedSampler || r.handle.Resource.Combined {
			r.element = c.sampledImageType(r.image)
		}
	}
	content := r.element
	if r.content.Kind == ir.Array {
		if content = c.arrayType(content, r.content.Repeats(), 0); r.content.Repeats() == 0 {
			c.require(spv.CapabilityRuntimeDescriptorArray)
		}
	}
	r.variable = c.variable(r.class, content, r.name)
	c.decorateResource(r)
}

func (c *compiler) decorateResource(r *resource) {
	if !r.binding.PushConstant && !r.binding.ShaderRecord {
		c.decorate(r.variable, spv.DecorationDescriptorSet, r.slot.Set)
		c.decorate(r.variable, spv.DecorationBinding, r.slot.Binding)
	}
	if r.binding.VkAttachment.Set {
		c.decorate(r.variable, spv.DecorationInputAttachmentIndex, r.binding.VkAttachment.N)
	}
	if r.binding.Coherent || r.handle.Resource.Ordered {
		c.decorate(r.variable, spv.DecorationCoherent)
	}
	if r.image != 0 && c.err == nil && isRelaxed(r.handle.Elem) {
		c.decorate(r.variable, spv.DecorationRelaxedPrecision)
	}
	if c.Reflect && r.counter != nil {
		c.add(&c.annotations, spv.OpDecorateId, r.variable, uint32(spv.DecorationCounterBuffer), r.counter.variable)
	}
	if c.Reflect && !r.isCounter && r.handle.Resource.Shape != ir.Sampler && !r.binding.PushConstant {
		c.decorateString(r.variable, spv.DecorationUserTypeGOOGLE, userType(r))
	}
}

// declareBlock sets the type, storage class and form of a buffer.
func (c *compiler) declareBlock(r *resource) {
	kind, elem := r.handle.Resource, r.handle.Elem
	constants, textures, storage := c.Layout.rules()
	name, decoration, storage16 := "type."+className(kind), spv.DecorationBlock, spv.CapabilityStorageBuffer16BitAccess
	r.class, r.form.rule = spv.StorageClassStorageBuffer, storage
	switch {
	case r.isCounter:
		name, elem = "type.ACSBuffer.counter", c.wrap(c.m.SignedInt(32, ir.Signed), ir.Member{Name: "counter"})
	case kind.Shape == ir.RawBuffer:
		elem = c.wrap(c.m.Array(c.m.I32, 0), ir.Member{})
	case kind.Shape == ir.StructuredBuffer:
		name += "." + typeName(elem)
		elem = c.wrap(c.m.Array(elem, 0), ir.Member{RowMajor: kind.RowMajor})
	case r.binding.PushConstant:
		name, r.class = "type.PushConstant."+elem.Name, spv.StorageClassPushConstant
		storage16 = spv.CapabilityStoragePushConstant16
	case r.binding.ShaderRecord:
		name, r.class = name+"."+elem.Name, spv.StorageClassShaderRecordBufferKHR
	case kind.Shape == ir.TextureBuffer:
		name, r.form.rule = name+"."+elem.Name, textures
	default:
		name, r.form.rule = name+"."+elem.Name, constants
		r.class, storage16 = spv.StorageClassUniform, spv.CapabilityUniformAndStorageBuffer16BitAccess
	}
	if r.binding.Block {
		name = "type." + r.name
	}
	if holdsScalar(elem, 16) {
		c.require(storage16)
	}
	readOnly := r.class == spv.StorageClassStorageBuffer && !kind.Writable
	if r.class == spv.StorageClassStorageBuffer && c.version < spv.Version1_3 {
		r.class, decoration = spv.StorageClassUniform, spv.DecorationBufferBlock
	}
	key := blockKey{name, r.handle, r.form}
	if r.isCounter {
		key.handle = nil
	}
	if c.blocks[key] == 0 {
		c.checkLayout(elem, r.form)
		c.blocks[key] = c.structType(elem, r.form, name)
		c.decorate(c.blocks[key], decoration)
		for i := range elem.Fields {
			if readOnly {
				c.decorateMember(c.blocks[key], i, spv.DecorationNonWritable)
			}
		}
	}
	r.element = c.blocks[key]
}

// blockKey tells apart the struct types of buffers.
type blockKey struct {
	name   string
	handle *ir.Type
	form   form
}

// wrap returns a struct of one member.
func (c *compiler) wrap(t *ir.Type, member ir.Member) *ir.Type {
	wrapper := c.m.NewStruct("", t)
	wrapper.SetMembers([]ir.Member{member})
	return wrapper
}

// className returns HLSL's name for a kind of resource.
func className(kind ir.Resource) string {
	name := [...]string{
		ir.Texture1D: "Texture1D", ir.Texture2D: "Texture2D", ir.Texture3D: "Texture3D", ir.TextureCube: "TextureCube",
		ir.TypedBuffer: "Buffer", ir.RawBuffer: "ByteAddressBuffer", ir.StructuredBuffer: "StructuredBuffer",
		ir.ConstantBuffer: "ConstantBuffer", ir.TextureBuffer: "TextureBuffer", ir.Sampler: "SamplerState",
		ir.AccelerationStructure: "RaytracingAccelerationStructure", ir.FeedbackTexture: "FeedbackTexture2D",
		ir.SubpassInput: "SubpassInput", ir.RayQuery: "RayQuery",
	}[kind.Shape]
	if kind.Multisampled {
		name += "MS"
	}
	if kind.Arrayed {
		name += "Array"
	}
	switch {
	case kind.Append:
		return "Append" + name
	case kind.Consume:
		return "Consume" + name
	case kind.Ordered:
		return "RasterizerOrdered" + name
	case kind.Writable && kind.Shape != ir.FeedbackTexture:
		return "RW" + name
	}
	return name
}

// typeName returns the name of an element type within the name of its buffer's type.
func typeName(t *ir.Type) string {
	switch t.Kind {
	case ir.Vector:
		return "v" + strconv.Itoa(t.Len) + typeName(t.Elem)
	case ir.Matrix:
		return "mat" + strconv.Itoa(t.Len) + typeName(t.Elem)
	case ir.Float:
		return [...]string{2: "half", 4: "float", 8: "double"}[t.Bits/8]
	case ir.Int:
		name := [...]string{0: "bool", 1: "char", 2: "short", 4: "int", 8: "int64"}[t.Bits/8]
		if t.Sign == ir.Unsigned {
			return "u" + name
		}
		return name
	}
	return t.Name
}

// userType returns the HLSL type of a resource as -fspv-reflect records it.
func userType(r *resource) string {
	kind, elem := r.handle.Resource, r.handle.Elem
	name := strings.ToLower(className(kind))
	switch {
	case r.binding.Block:
		return name[:1] + "buffer"
	case elem == nil || kind.Shape == ir.RawBuffer:
		return name
	case elem.Kind == ir.Vector:
		return name + ":<" + typeName(elem.Elem) + strconv.Itoa(elem.Len) + ">"
	case elem.Kind == ir.Matrix:
		return name + ":<" + typeName(elem.Scalar()) + strconv.Itoa(elem.Len) + "x" + strconv.Itoa(elem.Elem.Lanes()) + ">"
	}
	return name + ":<" + typeName(elem) + ">"
}

func (c *compiler) sampledImageType(image id) id {
	return c.namedType("type.sampled.image", spv.OpTypeSampledImage, image)
}

// texelScalar returns the type that an image reads and writes for an element type.
func (c *compiler) texelScalar(elem *ir.Type) *ir.Type {
	switch scalar := elem.Scalar(); {
	case scalar.Bits == 64 || scalar.Bits == 32:
		return scalar
	case scalar.Kind == ir.Float:
		return c.m.F32
	default:
		return c.m.SignedInt(32, scalar.Sign)
	}
}

func (c *compiler) imageType(r *resource) id {
	kind, elem := r.handle.Resource, r.handle.Elem
	if kind.Shape == ir.FeedbackTexture {
		c.failf(r.pos, "%s is not supported in SPIR-V", className(kind))
		return c.newID()
	}
	if elem.IsAggregate() || elem.Scalar() == c.m.F64 {
		c.failf(r.pos, "a %s of structs, matrices or doubles is not supported in SPIR-V", className(kind))
		return c.newID()
	}
	shape := [...]struct {
		dim  spv.Dim
		name string
	}{
		ir.Texture1D: {spv.Dim1D, "1d"}, ir.Texture2D: {spv.Dim2D, "2d"}, ir.Texture3D: {spv.Dim3D, "3d"},
		ir.TextureCube: {spv.DimCube, "cube"}, ir.TypedBuffer: {spv.DimBuffer, "buffer"},
		ir.SubpassInput: {spv.DimSubpassData, "subpass"},
	}[kind.Shape]
	name := "type." + shape.name + ".image"
	if kind.Arrayed {
		name += ".array"
	}
	c.requireForImage(kind, elem)
	depth := 2 * bit(!kind.Combined) // unknown, or else none
	sampled := 1 + bit(kind.Writable || kind.Shape == ir.SubpassInput)
	return c.namedType(name, spv.OpTypeImage, c.typeID(c.texelScalar(elem)), uint32(shape.dim),
		depth, bit(kind.Arrayed), bit(kind.Multisampled), sampled, uint32(c.imageFormat(r)))
}

func (c *compiler) requireForImage(kind ir.Resource, elem *ir.Type) {
	for _, row := range [...]struct {
		applies    bool
		capability spv.Capability
	}{
		{kind.Writable && kind.Shape == ir.Texture1D, spv.CapabilityImage1D},
		{kind.Writable && kind.Shape == ir.TypedBuffer, spv.CapabilityImageBuffer},
		{kind.Writable && kind.Multisampled, spv.CapabilityStorageImageMultisample},
		{kind.Writable && kind.Multisampled && kind.Arrayed, spv.CapabilityImageMSArray},
		{kind.Arrayed && kind.Shape == ir.TextureCube, spv.CapabilitySampledCubeArray},
		{elem.Scalar().Bits == 64, spv.CapabilityInt64ImageEXT},
	} {
		if row.applies {
			c.require(row.capability)
		}
	}
}

// imageFormat returns the stated format of an image, or else the one that its element type spells out.
func (c *compiler) imageFormat(r *resource) spv.ImageFormat {
	name, kind, scalar := r.binding.VkFormat, r.handle.Resource, r.handle.Elem.Scalar()
	if name == "" {
		if c.UnknownImageFormat || !kind.Writable && kind.Shape != ir.TypedBuffer {
			return spv.ImageFormatUnknown
		}
		bits, suffix := scalar.Bits, [...]string{ir.Signless: "f", ir.Signed: "i", ir.Unsigned: "ui"}[scalar.Sign]
		if scalar.MinPrecision || r.binding.HalfTexels {
			bits = 16
		}
		name = "r" + "gba"[:r.handle.Elem.Lanes()-1] + strconv.Itoa(bits) + suffix
	}
	for _, format := range spv.KindImageFormat.Entries() {
		if !strings.EqualFold(format.Name, name) {
			continue
		}
		integer, wide := strings.HasSuffix(format.Name, "i"), strings.HasPrefix(format.Name, "R64")
		if format.Name != "Unknown" && (integer != (scalar.Kind != ir.Float) || wide != (scalar.Bits == 64)) {
			c.failf(r.pos, "the image format %s does not suit the element type of %s", name, r.name)
		}
		return spv.ImageFormat(format.Value)
	}
	if r.binding.VkFormat != "" {
		c.failf(r.pos, "unknown image format %q", name)
	}
	return spv.ImageFormatUnknown
}
