package spirvbin

// This file describes a module's resources and their types, in HLSL's words.

import (
	"cmp"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
)

// variable adds a binding for a global variable, if the application supplies it.
func (s *summarizer) variable(in Instruction) {
	id, t := whole(in.word(1)), s.definition(s.definition(in.word(0)).word(2))
	b := container.Binding{
		Name: s.name(id), Kind: container.OtherBinding, Count: 1,
		Space: s.number(id, DecorationDescriptorSet, container.None), Slot: s.number(id, DecorationBinding, container.None),
	}
	switch class := StorageClass(in.word(2)); class {
	case StorageClassUniform:
		b.Kind = container.ConstantBuffer
	case StorageClassStorageBuffer:
		b.Kind = container.StorageBuffer
	case StorageClassPushConstant:
		b.Kind = container.PushConstants
	case StorageClassShaderRecordBufferKHR:
		b.Kind = container.ShaderRecord
	case StorageClassUniformConstant, StorageClassAtomicCounter:
	default:
		return
	}
	for depth := 0; (t.Op == OpTypeArray || t.Op == OpTypeRuntimeArray) && s.budget.Spend(depth); depth++ {
		b.Count *= s.constant(t.word(2))
		t = s.definition(t.word(1))
	}
	switch b.Type = s.typeName(t.word(0), 0); t.Op {
	case OpTypeStruct:
		s.block(&b, t)
	case OpTypeSampler:
		b.Kind = container.Sampler
	case OpTypeAccelerationStructureKHR:
		b.Kind = container.AccelerationStructure
	case OpTypeSampledImage:
		b.Kind = container.CombinedSampler
	case OpTypeImage:
		b.Kind, b.Writable = container.Texture, isStorage(t)
		if Dim(t.word(2)) == DimBuffer {
			b.Kind = container.TypedBuffer
		} else if Dim(t.word(2)) == DimSubpassData {
			b.Kind, b.Writable = container.InputAttachment, false
		}
	}
	b.Writable = b.Writable && !s.has(id, DecorationNonWritable)
	if b.Kind != container.OtherBinding || b.Slot != container.None { // or it is a kernel's constant data
		s.Bindings = append(s.Bindings, b)
	}
}

func (s *summarizer) block(b *container.Binding, t Instruction) {
	id := t.word(0)
	if b.Kind == container.ConstantBuffer && s.has(whole(id), DecorationBufferBlock) {
		b.Kind = container.StorageBuffer
	}
	contents := s.member(whole(id), id, 0)
	b.Name, b.Size, b.Members = cmp.Or(b.Name, contents.Name), contents.Size, contents.Members
	for i, member := range t.from(1) {
		b.Writable = b.Writable || b.Kind == container.StorageBuffer && !s.has(target{id, uint32(i)}, DecorationNonWritable)
		if s.definition(member).Op == OpTypeRuntimeArray {
			b.Stride = s.number(whole(member), DecorationArrayStride, 0)
		}
	}
}

// member describes a member of a struct, or anything else that has a name and a type.
func (s *summarizer) member(at target, typ uint32, depth int) container.Member {
	m := container.Member{Name: s.name(at), Type: s.typeName(typ, 0), Offset: s.number(at, DecorationOffset, container.None)}
	t, count := s.definition(typ), 1
	for ; (t.Op == OpTypeArray || t.Op == OpTypeRuntimeArray) && s.budget.Spend(depth); depth++ {
		count *= s.constant(t.word(2))
		t = s.definition(t.word(1))
	}
	switch t.Op {
	case OpTypeStruct:
		for i, field := range t.from(1) {
			if !s.budget.Spend(depth) {
				break
			}
			member := s.member(target{t.word(0), uint32(i)}, field, depth+1)
			m.Members, m.Size = append(m.Members, member), max(m.Size, max(member.Offset, 0)+member.Size)
		}
	case OpTypeMatrix:
		// What SPIR-V calls a column, HLSL calls a row.
		vectors, column := int(t.word(2)), s.definition(t.word(1))
		if s.has(at, DecorationRowMajor) {
			vectors = int(column.word(2))
		} else if s.has(at, DecorationColMajor) {
			m.Type = "row_major " + m.Type
		}
		m.Size = vectors * s.number(at, DecorationMatrixStride, 0)
	case OpTypeVector:
		m.Size = int(t.word(2)) * scalarSize(s.definition(t.word(1)))
	default:
		m.Size = scalarSize(t)
	}
	if stride, ok := s.decoration(whole(typ), DecorationArrayStride); ok && s.definition(typ).Op != OpTypePointer {
		m.Size = int(stride.word(0)) * s.constant(s.definition(typ).word(2))
	} else {
		m.Size *= count
	}
	return m
}

func scalarSize(t Instruction) int {
	switch t.Op {
	case OpTypeInt, OpTypeFloat:
		return int(t.word(1) / 8)
	case OpTypePointer:
		return 8
	}
	return 0
}

// locations returns how many locations an input or output takes, and how many components of each.
func (s *summarizer) locations(typ uint32, depth int) (rows, columns int) {
	t := s.definition(typ)
	if !s.budget.Spend(depth) {
		return 0, 0
	}
	switch t.Op {
	case OpTypeArray:
		rows, columns = s.locations(t.word(1), depth+1)
		return rows * s.constant(t.word(2)), columns
	case OpTypeMatrix:
		rows, columns = s.locations(t.word(1), depth+1)
		return rows * int(t.word(2)), columns
	case OpTypeStruct:
		for _, field := range t.from(1) {
			r, c := s.locations(field, depth+1)
			rows, columns = rows+r, max(columns, c)
		}
		return rows, columns
	case OpTypeVector:
		columns = int(t.word(2)) * max(scalarSize(s.definition(t.word(1)))/4, 1)
		return (columns + 3) / 4, min(columns, 4)
	}
	return 1, min(max(scalarSize(t)/4, 1), 4)
}

func (s *summarizer) typeName(id uint32, depth int) string {
	if container.MemberDepth.Check(depth) != nil {
		return "..."
	}
	t, suffix := s.definition(id), ""
	for ; (t.Op == OpTypeArray || t.Op == OpTypeRuntimeArray) && container.MemberDepth.Check(depth) == nil; depth++ {
		if length := s.constant(t.word(2)); length > 0 {
			suffix += "[" + strconv.Itoa(length) + "]"
		} else {
			suffix += "[]"
		}
		t = s.definition(t.word(1))
	}
	inner := func(word int) string { return s.typeName(t.word(word), depth+1) }
	switch t.Op {
	case OpTypeInt, OpTypeFloat:
		return numberName(t) + suffix
	case OpTypeBool:
		return "bool" + suffix
	case OpTypeVector:
		return inner(1) + strconv.Itoa(int(t.word(2))) + suffix
	case OpTypeMatrix:
		column := s.definition(t.word(1))
		return s.typeName(column.word(1), depth+1) + strconv.Itoa(int(t.word(2))) + "x" + strconv.Itoa(int(column.word(2))) + suffix
	case OpTypeStruct:
		return cmp.Or(s.name(whole(t.word(0))), "struct") + suffix
	case OpTypePointer:
		return inner(2) + "*" + suffix
	case OpTypeSampler:
		return "SamplerState" + suffix
	case OpTypeAccelerationStructureKHR:
		return "RaytracingAccelerationStructure" + suffix
	case OpTypeSampledImage:
		return "Sampled" + inner(1) + suffix
	case OpTypeImage:
		return imageName(t) + "<" + inner(1) + "4>" + suffix
	}
	return t.Op.String() + suffix
}

func numberName(t Instruction) string {
	width, name := t.word(1), "uint"
	if t.Op == OpTypeFloat {
		for _, known := range &floatTypes {
			if known.format == formatOfType(t) {
				return known.name
			}
		}
		name = "float"
	} else if t.word(2) != 0 {
		name = "int"
	}
	if width == 32 {
		return name
	}
	return name + strconv.Itoa(int(width)) + "_t"
}

func isStorage(image Instruction) bool { return image.word(6) == 2 }

func imageName(t Instruction) (name string) {
	switch dim := Dim(t.word(2)); dim {
	case DimSubpassData:
		return "SubpassInput"
	case DimBuffer:
		name = "Buffer"
	default:
		name = "Texture" + dim.String()
	}
	if t.word(5) != 0 {
		name += "MS"
	}
	if t.word(4) != 0 {
		name += "Array"
	}
	if isStorage(t) {
		name = "RW" + name
	}
	return name
}
