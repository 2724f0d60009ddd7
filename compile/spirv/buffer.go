package spirv

import (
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

// devicePointer turns a 64-bit address into a pointer to a scalar or vector.
func (e *emitter) devicePointer(address *ir.Value, t *ir.Type) (pointer id, alignment uint32) {
	if e.require(spv.CapabilityPhysicalStorageBufferAddresses); t.Scalar().Bits == 16 {
		e.require(spv.CapabilityStorageBuffer16BitAccess)
	}
	pointerType := e.pointerType(spv.StorageClassPhysicalStorageBuffer, e.typeID(t))
	return e.raw(spv.OpConvertUToPtr, pointerType, e.of(address)), uint32(t.Scalar().Bits / 8)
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
