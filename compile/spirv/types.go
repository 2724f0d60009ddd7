package spirv

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

type typeKey struct {
	t    *ir.Type
	form form
}

type constantKey struct {
	v    *ir.Value
	form form
}

// typeID returns the type of a value.
func (c *compiler) typeID(t *ir.Type) id { return c.typeIn(t, form{}) }

// typeIn returns the type of a t in some form of memory.
func (c *compiler) typeIn(t *ir.Type, f form) id {
	if t.Kind == ir.Struct {
		f.rowMajor = false // each member has its own
	}
	key := typeKey{t, f}
	result := c.types[key]
	if result == 0 {
		result = c.declareType(t, f)
		c.types[key] = result
	}
	return result
}

func (c *compiler) declareType(t *ir.Type, f form) id {
	switch t.Kind {
	case ir.Void:
		return c.intern(spv.OpTypeVoid, 0)
	case ir.Int, ir.Float:
		return c.scalarType(t, f)
	case ir.Vector, ir.Matrix, ir.Array:
		return c.sequenceType(t, f)
	case ir.Struct:
		return c.structType(t, f, t.Name)
	case ir.Pointer:
		return c.pointerType(spv.StorageClassFunction, c.typeID(t.Elem))
	case ir.Handle:
		if t.Resource.Shape == ir.RayQuery {
			return c.namedType("rayQueryKHR", spv.OpTypeRayQueryKHR)
		}
	}
	c.failf(0, "a resource cannot be kept in a buffer or a variable in SPIR-V")
	return c.newID()
}

func (c *compiler) scalarType(t *ir.Type, f form) id {
	if t.IsBool() {
		if f.rule.has(wideBools) {
			return c.typeID(c.m.I32)
		}
		return c.intern(spv.OpTypeBool, 0)
	}
	// 32 bits give the capability 0, Matrix, which every shader has.
	ints := [...]spv.Capability{1: spv.CapabilityInt8, 2: spv.CapabilityInt16, 8: spv.CapabilityInt64}
	floats := [...]spv.Capability{2: spv.CapabilityFloat16, 8: spv.CapabilityFloat64}
	if t.Kind == ir.Float {
		c.require(floats[t.Bits/8])
		return c.intern(spv.OpTypeFloat, 0, uint32(t.Bits))
	}
	c.require(ints[t.Bits/8])
	return c.intern(spv.OpTypeInt, 0, uint32(t.Bits), bit(t.Sign == ir.Signed))
}

func bit(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// isWrapper reports whether t has one part, and is that part in SPIR-V.
func isWrapper(t *ir.Type) bool { return t.Len == 1 && (t.Kind == ir.Matrix || t.Kind == ir.Vector) }

func (c *compiler) sequenceType(t *ir.Type, f form) id {
	if f.transposes(t) {
		return c.typeIn(c.transposed(t), form{rule: f.rule, rowMajor: true})
	}
	element := c.typeIn(t.Elem, f.part(t, 0))
	switch {
	case isWrapper(t):
		return element
	case f.spread || isThin(t) && f.spreads(t):
		return c.arrayType(element, t.Len, layout.Row)
	case t.Kind == ir.Vector || isThin(t):
		return c.intern(spv.OpTypeVector, 0, element, uint32(t.Len))
	case isMatrix(t):
		return c.intern(spv.OpTypeMatrix, 0, element, uint32(t.Len))
	case f.rule.has(laidOut):
		return c.arrayType(element, t.Len, c.extent(t, f).stride)
	}
	return c.arrayType(element, t.Len, 0)
}

func (c *compiler) transposed(t *ir.Type) *ir.Type { return c.m.Matrix(t.Scalar(), t.Elem.Len, t.Len) }

// structType declares a new struct with t's members.
func (c *compiler) structType(t *ir.Type, f form, name string) id {
	fields := make([]id, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = c.typeIn(field, f.part(t, i))
	}
	result := c.define(&c.globals, spv.OpTypeStruct, 0, fields...)
	c.name(result, name)
	for i, field := range t.Fields {
		c.nameMember(result, i, t.Member(i).Name)
		if f.rule.has(laidOut) {
			c.layOutMember(result, i, c.structLayout(t, f.rule).offsets[i], field, f.part(t, i))
		}
		if isRelaxed(field) {
			c.decorateMember(result, i, spv.DecorationRelaxedPrecision)
		}
	}
	return result
}

func (c *compiler) layOutMember(structure id, i int, offset uint32, t *ir.Type, f form) {
	c.decorateMember(structure, i, spv.DecorationOffset, offset)
	if t = t.Innermost(); !isMatrix(t) {
		return
	}
	c.decorateMember(structure, i, spv.DecorationMatrixStride, c.extent(t, f).stride)
	if f.rowMajor { // HLSL's rows are SPIR-V's columns
		c.decorateMember(structure, i, spv.DecorationColMajor)
	} else {
		c.decorateMember(structure, i, spv.DecorationRowMajor)
	}
}

func isRelaxed(t *ir.Type) bool {
	scalar := t.Repeated()
	return scalar.MinPrecision && scalar.Bits == 32
}

// holdsScalar reports whether any scalar within t has the given width.
func holdsScalar(t *ir.Type, bits int) bool {
	t = t.Repeated()
	return t.Bits == bits || slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return holdsScalar(field, bits) })
}

// constant returns the id of a constant in some form.
func (c *compiler) constant(v *ir.Value, f form) id {
	key := constantKey{v, f}
	result := c.constants[key]
	if result == 0 {
		result = c.declareConstant(v, f)
		c.constants[key] = result
	}
	return result
}

func (c *compiler) declareConstant(v *ir.Value, f form) id {
	t := c.typeIn(v.Type, f)
	switch {
	case v.IsUndefined():
		return c.intern(spv.OpUndef, t)
	case v.Op == ir.OpConst && v.Type.IsBool() && !f.rule.has(wideBools):
		return c.intern(spv.OpConstantFalse-spv.Op(v.Imm), t)
	case v.Op == ir.OpConst:
		return c.intern(spv.OpConstant, t, literal(v)...)
	case v.Op == ir.OpZero && v.Type.Kind != ir.Vector:
		return c.intern(spv.OpConstantNull, t)
	case v.Op != ir.OpZero && v.Op != ir.OpAggregate:
		c.failf(v.Pos, "a constant %v is not supported in SPIR-V", v.Op)
		return t
	}
	parts := make([]id, v.Type.NumParts())
	for i := range parts {
		parts[i] = c.constant(c.m.ConstPart(v, i), f.part(v.Type, i))
	}
	if isWrapper(v.Type) {
		return parts[0]
	}
	return c.intern(spv.OpConstantComposite, t, parts...)
}

// literal returns the words of an integer or float constant.
func literal(v *ir.Value) []uint32 {
	bits := v.Imm
	if v.Type.Sign == ir.Signed {
		bits = uint64(v.Int64())
	}
	if v.Type.Bits > 32 {
		return []uint32{uint32(bits), uint32(bits >> 32)}
	}
	return []uint32{uint32(bits)}
}

// specConstant declares a specialisation constant, with its initial value as the default.
func (c *compiler) specConstant(g *ir.Global) id {
	if c.variables[g] != 0 {
		return c.variables[g]
	}
	var result id
	switch t := c.typeID(g.Content); {
	case g.Init == nil || g.Init.Op != ir.OpConst:
		c.failf(g.Pos, "a specialisation constant must be a scalar with a constant default")
	case g.Content.IsBool():
		result = c.define(&c.globals, spv.OpSpecConstantFalse-spv.Op(g.Init.Imm), t)
	default:
		result = c.define(&c.globals, spv.OpSpecConstant, t, literal(g.Init)...)
	}
	c.name(result, g.Name())
	c.decorate(result, spv.DecorationSpecId, g.SpecID.N)
	c.variables[g] = result
	return result
}
