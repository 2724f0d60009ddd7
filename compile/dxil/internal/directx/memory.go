package directx

import (
	"cmp"
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container"
)

// transfer turns a memcpy, memmove or memset of a constant length into loads and stores,
// whose types it takes from what lies at either end.
func (c *converter) transfer(call *ir.Value) *ir.Value {
	if len(call.Args) < 4 || call.Type != c.Void || call.Args[0].Type.Kind != ir.Pointer ||
		call.Args[2].Op != ir.OpConst {
		return c.reject(call, "needs a destination and a constant length")
	}
	to, from, length := call.Args[0], call.Args[1], int(min(call.Args[2].Imm, math.MaxInt32))
	if length == 0 {
		return nil
	} else if from.Type.Kind != ir.Pointer && from.Op != ir.OpConst {
		return c.reject(call, "needs a constant value")
	} else if err := container.FunctionSize.Check(length / 4); err != nil {
		return c.reject(call, "is too long: "+err.Error())
	}
	spans := c.spansAt(to, length) // whose gaps have no storage
	if spans == nil || hasStatedOffsets(from) {
		spans = c.spansAt(from, length)
	}
	if spans == nil {
		return c.reject(call, "must cover whole scalars of a variable")
	}
	values := make([]*ir.Value, len(spans))
	for i, s := range spans { // all are read first, since the two may overlap
		if from.Type.Kind == ir.Pointer {
			values[i] = c.Load(s.t, c.advance(from, s.offset))
		} else {
			values[i] = c.filled(s.t, from.Imm*0x0101010101010101)
		}
	}
	for i, s := range spans {
		c.Store(values[i], c.advance(to, s.offset))
	}
	return nil
}

func (c *converter) advance(pointer *ir.Value, bytes int) *ir.Value {
	if bytes == 0 {
		return pointer
	}
	next := c.GEP(c.I8, pointer, c.Const32(bytes))
	if hasStatedOffsets(next) {
		c.failf(c.Pos, "a copy from a constant buffer with a dx.Layout must take one whole member")
	}
	return next
}

// span is a value at so many bytes from a pointer.
type span struct {
	offset int
	t      *ir.Type
}

// spansAt returns the largest whole values in the length bytes at a pointer, or nil if what lies there is unknown.
func (c *converter) spansAt(pointer *ir.Value, length int) (spans []span) {
	t, start := c.pointee(pointer)
	if t == nil || c.sizeOf(t) == 0 {
		return nil
	}
	var cover func(l *layout.Layout, offset int) bool
	cover = func(l *layout.Layout, offset int) bool {
		switch {
		case offset >= length || offset+l.Size <= 0:
		case offset >= 0 && offset+l.Size <= length:
			spans = append(spans, span{offset, l.Type})
		case !l.Type.IsComposite():
			return false
		case l.Elem != nil:
			for i := max(-offset/l.Stride, 0); i < l.Type.Len && offset+i*l.Stride < length; i++ {
				if !cover(l.Elem, offset+i*l.Stride) {
					return false
				}
			}
		default:
			return !slices.ContainsFunc(l.Fields, func(f layout.Field) bool { return !cover(f.Layout, offset+f.Offset) })
		}
		return true
	}
	size := c.sizeOf(t)
	start = (start%size + size) % size // a varying index may make up for the rest
	if !cover(c.layouts.Of(layout.LLVM, c.Array(t, (start+length)/size+1), false), -start) {
		return nil
	}
	return spans
}

// pointee returns the type that a pointer leads into, and how many bytes. It looks past the bytes that LLVM steps in.
func (c *converter) pointee(pointer *ir.Value) (t *ir.Type, offset int) {
	if pointer.Type.Kind != ir.Pointer {
		return nil, 0
	}
	t = cmp.Or(pointer.Type.Elem, pointer.VariableType())
	if t == nil && pointer.Op == ir.OpGEP && pointer.Root().VariableType() == nil {
		t = pointer.Elem().Index(pointer.Args[1:])
	}
	if root := pointer.Root(); t == nil || t.Innermost() == c.I8 {
		offset, _ = c.distance(pointer)
		if t = cmp.Or(root.Type.Elem, root.VariableType()); t == c.I8 {
			return nil, 0
		}
	}
	return t, offset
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
	accessed, lane := access.AccessedType(), c.indexOf(c.Builder, access.Address(), c.sizeOf(t.Scalar()))
	isWhole := accessed.Lanes() == t.Lanes()
	if !isNumeric(accessed) || accessed.Scalar().Bits != t.Scalar().Bits || !isWhole && accessed.Lanes() > 1 {
		return c.reject(access, "must reach a typed resource's element, or one lane of it")
	}
	load := func() *ir.Value { return c.GPU(ir.TexelLoad, t, handle, index) }
	// LLVM may reach the bits as another type, but the hardware converts to the element's own.
	switch {
	case access.Op == ir.OpLoad && isWhole:
		return opt.Resize(c.Builder, load(), access.Type)
	case access.Op == ir.OpLoad:
		return opt.Resize(c.Builder, c.Emit(ir.OpExtractElement, t.Scalar(), load(), lane), access.Type)
	}
	value := access.Args[0]
	if !isWhole {
		value = c.Emit(ir.OpInsertElement, t, load(), opt.Resize(c.Builder, value, t.Scalar()), lane)
	}
	c.GPU(ir.TexelStore, c.Void, handle, index, opt.Resize(c.Builder, value, t))
	return nil
}
