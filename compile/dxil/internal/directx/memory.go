package directx

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container"
)

// slot is a place in memory that holds a handle.
type slot struct {
	variable *ir.Value
	path     string // the indices that lead to it, less the zeros at the end
}

func slotAt(pointer *ir.Value) slot {
	var path []byte
	for ; pointer.Op == ir.OpGEP; pointer = pointer.Args[0] {
		for _, index := range slices.Backward(pointer.Args[1:]) {
			if index.Op != ir.OpConst {
				return slot{}
			}
			if len(path) > 0 || index.Imm != 0 {
				path = append(path, byte(index.Imm), byte(index.Imm>>8))
			}
		}
	}
	return slot{pointer, string(path)}
}

// forwardHandles takes handles out of memory, where unoptimised code keeps them. A load
// repeats the call that made the one handle ever stored in its slot.
func (im *importer) forwardHandles() {
	im.stored = map[slot][]*ir.Value{}
	for _, f := range im.Definitions() {
		if slices.ContainsFunc(f.Blocks[0].Instrs, holdsReference) {
			opt.Prune(f)
			for opt.Promote(f) {
			}
		}
		for v := range f.Instrs() {
			if v.Op == ir.OpStore && v.Args[0].Type.Kind == ir.Target {
				at := slotAt(v.Args[1])
				im.stored[at] = append(im.stored[at], v.Args[0])
				v.Delete()
			}
		}
	}
	im.forwardLoads()
}

// handleIn makes the handle that a pointer leads to, or returns nil.
func (im *importer) handleIn(b *ir.Builder, pointer *ir.Value) *ir.Value {
	for range len(im.stored) {
		at := slotAt(pointer)
		if len(im.stored[at]) != 1 || at.variable == nil {
			break
		}
		handle := im.stored[at][0]
		if handle.Op == ir.OpCall && !slices.ContainsFunc(handle.Args, (*ir.Value).IsLocal) {
			return b.Like(handle, handle.Type, handle.Args...)
		} else if handle.Op != ir.OpLoad {
			break
		}
		pointer = handle.Args[0]
	}
	im.failf(b.Pos, "this handle does not come from one binding with a constant index")
	return nil
}

// holdsReference reports whether v is a variable that DXIL cannot keep in memory.
func holdsReference(v *ir.Value) bool {
	return v.Op == ir.OpAlloca && (v.Elem().Holds(ir.Target) || v.Elem().Holds(ir.Pointer))
}

// member is a variable that lives in a constant buffer.
type member struct {
	buffer *ir.Global // holds the handle
	field  int
}

// readConstantBuffers reads !hlsl.cbs, which lists each buffer with its members.
func (im *importer) readConstantBuffers() {
	im.members = map[*ir.Global]member{}
	for _, node := range im.NamedMetadata("hlsl.cbs") {
		r := im.record(node, "an entry of !hlsl.cbs")
		buffer := r.value().Global()
		if buffer == nil || buffer.Content.Name != "dx.CBuffer" || im.convertType(buffer.Content) == nil ||
			len(r.ops) > 1+len(im.convertType(buffer.Content).Elem.Fields) {
			r.expected("a constant buffer with a field for each member")
			return
		}
		for field := 0; r.more(); field++ {
			if g := r.value().Global(); g != nil {
				im.members[g] = member{buffer, field}
			}
		}
	}
}

// forwardLoads replaces the loads of handles, and the addresses of constant buffers' members.
func (im *importer) forwardLoads() {
	var loads, handles []*ir.Value
	for _, f := range im.Definitions() {
		f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
			for i, arg := range v.Args {
				if _, isMember := im.members[arg.Root().Global()]; isMember && !arg.IsLocal() {
					v.Args[i] = im.memberAddress(b, arg)
				}
			}
			if v.Op == ir.OpLoad && v.Type.Kind == ir.Target {
				loads, handles = append(loads, v), append(handles, im.handleIn(b, v.Args[0]))
			}
			return v
		})
	}
	for i, load := range loads { // only now, since one load may lead to the slot of another
		if handles[i] != nil {
			load.Replace(handles[i])
		}
	}
}

// memberAddress turns a constant address in a member into one in its buffer.
func (im *importer) memberAddress(b *ir.Builder, address *ir.Value) *ir.Value {
	g := address.Global()
	if g == nil {
		return b.Like(address, address.Type,
			append([]*ir.Value{im.memberAddress(b, address.Args[0])}, address.Args[1:]...)...)
	}
	at := im.members[g]
	handle, contents := im.handleIn(b, at.buffer.Value), im.convertType(at.buffer.Content).Elem
	if handle == nil {
		return address
	}
	return b.PartPointer(b.GPU(ir.BufferPointer, b.Pointer(contents, ir.SpaceConstants), handle), b.Const32(at.field))
}

// stepInConstants rewrites a GEP within a constant buffer. One that counts bytes into an
// array does so as if the elements were not padded to rows.
func (c *converter) stepInConstants(gep *ir.Value) *ir.Value {
	base, offset := gep.Args[0], gep.Args[len(gep.Args)-1]
	array := base.Type.Elem
	if gep.Elem() != c.I8 || array == nil || array.Kind != ir.Array {
		gep.SetElem(c.constants(gep.Elem()))
		return gep
	}
	size := c.layouts.Of(layout.Padded, array.Elem, false).Size
	if offset.Op != ir.OpConst || size == 0 {
		return c.reject(gep, "needs a constant offset into an array in a constant buffer")
	}
	element := c.PartPointer(base, c.Const32(int(offset.Imm)/size))
	return c.GEP(c.I8, element, c.Const32(int(offset.Imm)%size))
}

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
	case pointer.Type.Elem != nil:
		t = pointer.Type.Elem
	case pointer.Global() != nil:
		t = pointer.Global().Content
	case pointer.Op == ir.OpAlloca:
		t = pointer.Elem()
	case pointer.Op == ir.OpGEP && pointer.Elem() != c.I8:
		t = pointer.Elem().Index(pointer.Args[2:])
	}
	for t != nil {
		size := c.layouts.Of(layout.Padded, t, false).Size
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
	lane := c.laneAt(access.Address(), t)
	switch {
	case lane == nil:
		return c.reject(access, "must reach a typed resource's element, or one lane of it")
	case access.Op == ir.OpLoad && access.Type.Lanes() == t.Lanes():
		return c.GPU(ir.TexelLoad, access.Type, handle, index)
	case access.Op == ir.OpLoad:
		return c.Emit(ir.OpExtractElement, access.Type, c.GPU(ir.TexelLoad, t, handle, index), lane)
	}
	value := access.Args[0]
	if value.Type.Lanes() != t.Lanes() {
		value = c.Emit(ir.OpInsertElement, t, c.GPU(ir.TexelLoad, t, handle, index), value, lane)
	}
	c.GPU(ir.TexelStore, c.Void, handle, index, value)
	return nil
}

func (c *converter) laneAt(pointer *ir.Value, vector *ir.Type) *ir.Value {
	if pointer.Op != ir.OpGEP {
		return c.Const32(0)
	}
	switch last := pointer.Args[len(pointer.Args)-1]; {
	case pointer.Args[0].Op == ir.OpGEP:
	case pointer.Elem() == c.I8 && last.Op == ir.OpConst:
		return c.Const32(int(last.Imm) * 8 / vector.Scalar().Bits)
	case pointer.Elem() == vector && len(pointer.Args) == 3, pointer.Elem() == vector.Scalar():
		return last
	}
	return nil
}
