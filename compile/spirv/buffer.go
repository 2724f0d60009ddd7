package spirv

import (
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// bufferPointer returns the place of a constant buffer's contents, or of an element of another buffer.
func (e *emitter) bufferPointer(handle, index *ir.Value) *place {
	descriptor := e.placeOf(handle)
	p, kind := descriptor.with(descriptor.form), handle.Type.Resource
	if p.inside = true; index == nil {
		p.pointee = p.resource.element
		return p
	}
	p = p.with(form{rule: p.form.rule, rowMajor: kind.RowMajor}, e.number(0), e.of(index))
	if kind.Shape == ir.RawBuffer {
		p.pointee = e.typeID(e.m.I32)
	}
	return p
}

// devicePointer returns the place of the t at a 64-bit address.
func (e *emitter) devicePointer(address *ir.Value, t *ir.Type) *place {
	e.require(spv.CapabilityPhysicalStorageBufferAddresses)
	if scalarSizes(t)&2 != 0 {
		e.require(spv.CapabilityStorageBuffer16BitAccess)
	}
	_, _, storage := e.Layout.rules()
	p, whole := &place{class: spv.StorageClassPhysicalStorageBuffer, form: form{rule: storage}}, t
	if t.Kind != ir.Struct && t.Holds(ir.Matrix) { // only a member can say how a matrix is laid out
		whole = e.m.Tuple(t)
	}
	p.base = e.raw(spv.OpConvertUToPtr, e.pointerType(p.class, e.typeIn(whole, p.form)), e.of(address))
	if whole != t {
		return e.step(p, whole, e.m.Const32(0))
	}
	return p
}

// scalarSizes returns the union of the sizes in bytes of t's scalars in a buffer.
func scalarSizes(t *ir.Type) (sizes uint32) {
	switch {
	case t.IsBool():
		return 4
	case t.Kind == ir.Struct:
		for _, field := range t.Fields {
			sizes |= scalarSizes(field)
		}
		return sizes
	case t.IsComposite():
		return scalarSizes(t.Elem)
	}
	return uint32(t.Bits / 8)
}

// access returns the operands of a load or store of the t at p. Through a device
// address they must state an alignment, and that of the largest scalar always holds.
func (e *emitter) access(p *place, t *ir.Type, stored ...id) []uint32 {
	operands := append([]uint32{e.address(p, t)}, stored...)
	if p.class == spv.StorageClassPhysicalStorageBuffer {
		return append(operands, uint32(spv.MemoryAccessAligned), 1<<bits.Len32(scalarSizes(t)>>1))
	}
	return operands
}

func (e *emitter) bufferSize(v *ir.Value) id {
	if v.Args[0].Type.Resource.Shape == ir.TypedBuffer {
		return e.imageSize(v, e.placeOf(v.Args[0]))
	}
	size := e.op(spv.OpArrayLength, e.m.I32, e.address(e.placeOf(v.Args[0]), nil), 0)
	if v.Args[0].Type.Resource.Shape == ir.RawBuffer {
		size = e.op(spv.OpIMul, e.m.I32, size, e.number(4))
	}
	return e.bitcast(size, e.m.I32, v.Type)
}

func (e *emitter) bufferStride(v *ir.Value) id {
	_, _, storage := e.Layout.rules()
	handle := v.Args[0].Type
	stride := e.extent(e.m.Array(handle.Elem, 1), form{rule: storage, rowMajor: handle.Resource.RowMajor}).stride
	return e.of(e.m.Const(v.Type, uint64(stride)))
}

func (e *emitter) updateCounter(v *ir.Value) id {
	buffer := e.placeOf(v.Args[0])
	if buffer.resource.counter == nil {
		e.failf(v.Pos, "the buffer whose counter is used here is not known when compiling")
		return 0
	}
	t, p := e.m.SignedInt(32, ir.Signed), e.resourcePlace(buffer.resource.counter)
	p.inside, p.nonUniform, p.path = true, buffer.nonUniform, append(slices.Clone(buffer.path), e.number(0))
	step := e.of(e.m.ConstInt(t, v.Args[1].Int64()))
	count := e.op(spv.OpAtomicIAdd, t, e.address(p, t), e.number(uint32(spv.ScopeDevice)), e.number(0), step)
	if v.Args[1].Int64() < 0 {
		count = e.op(spv.OpIAdd, t, count, step)
	}
	return e.bitcast(count, t, v.Type)
}
