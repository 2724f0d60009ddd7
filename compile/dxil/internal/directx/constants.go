package directx

import "github.com/gpuobj/gpuobj/compile/ir"

// LLVM 21 states a constant buffer's offsets beside its type, in a dx.Layout, and leaves the padding
// out of its arrays. Later releases put a dx.Padding in each gap, so the data layout tells all.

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
		if buffer == nil || buffer.Content.Name != "dx.CBuffer" || im.convertType(buffer.Content) == nil {
			r.expected("a constant buffer")
			return
		}
		for field, t := range im.convertType(buffer.Content).Elem.Fields {
			if t.Name == "dx.Padding" {
				continue
			} else if g := r.value().Global(); g != nil {
				im.members[g] = member{buffer, field}
			}
		}
		if r.more() {
			im.failf(0, "!hlsl.cbs lists more members than %s has fields", buffer.Name())
		}
	}
}

// addressMembers turns the addresses of members into ones in their buffers, which it makes at the start of f.
func (im *importer) addressMembers(f *ir.Function) {
	if len(im.members) == 0 {
		return
	}
	b := ir.NewBuilder(f)
	b.Block = &ir.Block{}
	for v := range f.Instrs() {
		for i, arg := range v.Args {
			if _, isMember := im.members[arg.Root().Global()]; isMember && !arg.IsLocal() {
				b.Pos = v.Pos
				v.Args[i] = im.memberAddress(b, arg)
			}
		}
	}
	f.Blocks[0].Insert(0, b.Block.Instrs...)
}

func (im *importer) memberAddress(b *ir.Builder, address *ir.Value) *ir.Value {
	g := address.Global()
	if g == nil {
		return b.Like(address, address.Type,
			append([]*ir.Value{im.memberAddress(b, address.Args[0])}, address.Args[1:]...)...)
	}
	at := im.members[g]
	handle := im.remake(b, at.buffer.Value, im.convertType(at.buffer.Content))
	return b.PartPointer(contentsOf(b, handle), b.Const32(at.field))
}

// hasStatedOffsets reports whether a pointer is into a constant buffer that has a dx.Layout.
func hasStatedOffsets(pointer *ir.Value) bool {
	t := pointer.Root().Type
	return t.Space == ir.SpaceConstants && t.Elem != nil && t.Elem.Members() != nil
}

func contentsOf(b *ir.Builder, handle *ir.Value) *ir.Value {
	return b.GPU(ir.BufferPointer, b.Pointer(handle.Type.Elem, ir.SpaceConstants), handle)
}

// stepInConstants rewrites a GEP within a constant buffer that has a dx.Layout. One that
// counts bytes into an array does so as if the elements were not padded to rows.
func (c *converter) stepInConstants(gep *ir.Value) *ir.Value {
	base, offset := gep.Args[0], gep.Args[len(gep.Args)-1]
	array := base.Type.Elem
	if gep.Elem() != c.I8 || array == nil || array.Kind != ir.Array {
		gep.SetElem(c.constants(gep.Elem()))
		return gep
	}
	size := c.sizeOf(array.Elem)
	if offset.Op != ir.OpConst || size == 0 {
		return c.reject(gep, "needs a constant offset into an array in a constant buffer")
	}
	element := c.PartPointer(base, c.Const32(int(offset.Imm)/size))
	return c.GEP(c.I8, element, c.Const32(int(offset.Imm)%size))
}

func (c *converter) basePointer(call *ir.Value) *ir.Value {
	if call.Args[0].Type.Resource.Shape != ir.ConstantBuffer {
		return c.reject(call, "needs a constant buffer")
	}
	return contentsOf(c.Builder, call.Args[0])
}
