package directx

import (
	"cmp"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container"
)

// transfer turns a memcpy, memmove or memset of a constant length into a store of an
// aggregate, whose type it takes from the variable at either end.
func (c *converter) transfer(call *ir.Value) *ir.Value {
	if len(call.Args) < 4 || call.Type != c.Void || call.Args[0].Type.Kind != ir.Pointer ||
		call.Args[2].Op != ir.OpConst {
		return c.reject(call, "needs a destination and a constant length")
	}
	to, from, length := call.Args[0], call.Args[1], int(call.Args[2].Imm)
	if length == 0 {
		return nil
	}
	t := cmp.Or(c.typeAt(from, length), c.typeAt(to, length))
	switch {
	case t == nil:
		return c.reject(call, "must cover whole elements of a variable")
	case from.Type.Kind == ir.Pointer:
		c.Store(c.Load(t, from), to)
	case from.Op == ir.OpConst:
		c.Store(c.filled(t, from.Imm*0x0101010101010101), to)
	default:
		return c.reject(call, "needs a constant value")
	}
	return nil
}

// typeAt returns the type of the length bytes at a pointer, or nil if it is unknown.
func (c *converter) typeAt(pointer *ir.Value, length int) *ir.Type {
	var t *ir.Type
	switch {
	case pointer.Type.Kind != ir.Pointer:
	case pointer.Type.Elem != nil && pointer.Type.Elem != c.I8:
		t = pointer.Type.Elem
	case contentOf(pointer) != nil:
		t = contentOf(pointer)
	case pointer.Op == ir.OpGEP && pointer.Elem() != c.I8:
		t = pointer.Elem().Index(pointer.Args[2:])
	}
	for t != nil {
		size := c.sizeOf(t)
		switch {
		case size == length:
			return t
		case size > 0 && length%size == 0 && container.FunctionSize.Check(length/size) == nil:
			return c.Array(t, length/size)
		case !t.IsAggregate() || t.NumParts() == 0:
			return nil
		}
		t = t.Part(0)
	}
	return nil
}

func (c *converter) filled(t *ir.Type, bits uint64) *ir.Value {
	if bits == 0 || t.Kind == ir.Pointer {
		return c.Zero(t)
	} else if !t.IsAggregate() {
		return c.Const(t, bits)
	}
	parts := make([]*ir.Value, t.NumParts())
	for i := range parts {
		parts[i] = c.filled(t.Part(i), bits)
	}
	return c.Aggregate(t, parts)
}

// accessTexel turns a load or store through the address of a typed buffer's element, or
// of one lane of it, into operations on the whole element.
func (c *converter) accessTexel(access, texel *ir.Value) *ir.Value {
	handle, index, t := texel.Args[0], texel.Args[1], texel.Type.Elem
	value, lane := access, c.indexOf(c.Builder, access.Address(), c.sizeOf(t.Scalar()))
	if access.Op == ir.OpStore {
		value = access.Args[0]
	}
	isWhole := value.Type.Lanes() == t.Lanes()
	if !isNumeric(value.Type) || value.Type.Scalar().Bits != t.Scalar().Bits || !isWhole && value.Type.Lanes() > 1 {
		return c.reject(access, "must reach a typed resource's element, or one lane of it")
	}
	// LLVM may reach the bits as another type, but the hardware converts to the element's own.
	as := func(x *ir.Value, t *ir.Type) *ir.Value { return opt.Resize(c.Builder, x, t) }
	load := func() *ir.Value { return c.GPU(ir.TexelLoad, t, handle, index) }
	switch {
	case access.Op == ir.OpLoad && isWhole:
		return as(load(), access.Type)
	case access.Op == ir.OpLoad:
		return as(c.Emit(ir.OpExtractElement, t.Scalar(), load(), lane), access.Type)
	case !isWhole:
		value = c.Emit(ir.OpInsertElement, t, load(), as(value, t.Scalar()), lane)
	}
	c.GPU(ir.TexelStore, c.Void, handle, index, as(value, t))
	return nil
}
