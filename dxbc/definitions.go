package dxbc

// Definitions is the RDEF part: fxc's reflection of a shader's bindings and buffers.
type Definitions struct {
	Target       Target
	Major, Minor uint8 // the shader model
	Flags        uint32
	Creator      string
	Bindings     []NamedBinding
	Buffers      []Buffer

	InterfaceSlots uint32 // see Extended
}

// Extended reports whether the part has the fields that Direct3D 11 added: texture
// and sampler ranges, type names, classes and interfaces.
func (d *Definitions) Extended() bool { return d.Major >= 5 || d.Target == TargetLibrary }

// HasSpaces reports whether the bindings have a space and an ID.
func (d *Definitions) HasSpaces() bool { return d.Major > 5 || d.Major == 5 && d.Minor >= 1 }

// NamedBinding is a resource and its registers.
type NamedBinding struct {
	Name       string
	Type       InputType
	ReturnType ReturnType
	Dimension  Dimension
	Samples    uint32 // or a structured buffer's stride
	Register   uint32
	Count      uint32
	Flags      InputFlags
	Space, ID  uint32 // see HasSpaces
}

// Buffer is a constant or texture buffer, or the element of a structured one.
type Buffer struct {
	Name      string
	Variables []Variable
	Size      uint32
	Flags     uint32
	Kind      BufferKind
}

// Variable is a member of a Buffer.
type Variable struct {
	Name         string
	Offset, Size uint32
	Flags        VariableFlags
	Type         Type
	Default      []byte // Size bytes, or none

	// See Extended. A start is NoSlot where there are none.
	TextureStart, TextureCount uint32
	SamplerStart, SamplerCount uint32
}

// NoSlot stands where there is no register.
const NoSlot = 0xFFFFFFFF

// Type is the type of a Variable.
type Type struct {
	Class         VariableClass
	Base          VariableType
	Rows, Columns uint16
	Elements      uint16 // 0 if it is no array
	Members       []Member

	// See Extended.
	Name       string
	Pointee    *Type // of an interface pointer
	Parent     *Type // of a class
	Interfaces []Type

	// Copy picks among equal records. fxc keeps apart types that differ in ways
	// that the part does not show.
	Copy uint32
}

// Member is a field of a struct or class.
type Member struct {
	Name   string
	Type   Type
	Offset uint32
}

// maxTypeDepth bounds the nesting of types, which offsets could make circular.
const maxTypeDepth = 24

// definitionSizes holds the sizes of the records, which an extended header repeats.
type definitionSizes struct{ header, buffer, binding, variable, typ, member int }

// definitionsCoder codes the records of an RDEF part.
type definitionsCoder struct {
	*coder
	heap             *heap
	sizes            definitionSizes
	extended, spaces bool
	nesting          int
	copies           map[string]uint32 // how many records with these bytes have been read
	copyAt           map[uint32]uint32
}

func (d *Definitions) sizes() definitionSizes {
	switch {
	case d.HasSpaces():
		return definitionSizes{60, 24, 40, 40, 36, 12}
	case d.Extended():
		return definitionSizes{60, 24, 32, 40, 36, 12}
	}
	return definitionSizes{28, 24, 32, 24, 16, 12}
}

func (d *Definitions) code(c *coder) {
	c.selfContained(d.sizes().header, func(h *heap) {
		var buffers, bindings span
		var creator uint32
		c.linked(func() {
			c.span(&buffers)
			c.span(&bindings)
			c.u8(&d.Minor, &d.Major)
			number(c, &d.Target, 2)
			c.u32(&d.Flags, &creator)
			if d.Extended() {
				d.codeExtension(c)
			}
		}, func() {
			k := &definitionsCoder{coder: c, heap: h, sizes: d.sizes(), extended: d.Extended(), spaces: d.HasSpaces()}
			k.copies, k.copyAt = map[string]uint32{}, map[uint32]uint32{}
			if !c.reading() {
				bindings.offset = uint32(k.sizes.header) // even if there are none
			}
			table(c, h, &bindings, &d.Bindings, k.sizes.binding, k.binding)
			table(c, h, &buffers, &d.Buffers, k.sizes.buffer, k.buffer)
			c.stringAt(h, &creator, &d.Creator)
		})
	})
}

func (d *Definitions) codeExtension(c *coder) {
	tag := "RD11"
	if d.HasSpaces() {
		tag = "\x13\x13\x44\x25"
	}
	c.array([]byte(tag))
	s := d.sizes()
	for _, size := range [...]int{s.header, s.buffer, s.binding, s.variable, s.typ, s.member} {
		if stated := c.implied(size, 4); stated != size {
			c.failf("a record has %d bytes, not %d", stated, size)
		}
	}
	c.u32(&d.InterfaceSlots)
}

func (k *definitionsCoder) binding(b *NamedBinding) {
	k.name(k.heap, &b.Name)
	word(k.coder, &b.Type)
	word(k.coder, &b.ReturnType)
	word(k.coder, &b.Dimension)
	k.u32(&b.Samples, &b.Register, &b.Count)
	word(k.coder, &b.Flags)
	if k.spaces {
		k.u32(&b.Space, &b.ID)
	}
}

func (k *definitionsCoder) buffer(b *Buffer) {
	k.name(k.heap, &b.Name)
	var variables span
	k.linked(func() { k.span(&variables) }, func() {
		table(k.coder, k.heap, &variables, &b.Variables, k.sizes.variable, k.variable)
	})
	k.u32(&b.Size, &b.Flags)
	word(k.coder, &b.Kind)
}

func (k *definitionsCoder) variable(v *Variable) {
	k.name(k.heap, &v.Name)
	k.u32(&v.Offset, &v.Size)
	word(k.coder, &v.Flags)
	var typ, value uint32
	k.linked(func() { k.u32(&typ, &value) }, func() {
		k.typeAt(&typ, &v.Type)
		if len(v.Default) > 0 && len(v.Default) != int(v.Size) {
			k.failf("the default of %s has %d bytes, but its size is %d", v.Name, len(v.Default), v.Size)
		}
		if value != 0 || len(v.Default) > 0 {
			k.item(k.heap, &value, 4, 0, func() { k.bytes(&v.Default, int(v.Size)) })
		}
	})
	if k.extended {
		k.u32(&v.TextureStart, &v.TextureCount, &v.SamplerStart, &v.SamplerCount)
	}
}

// typeAt codes the type at ref.
func (k *definitionsCoder) typeAt(ref *uint32, t *Type) {
	if k.nesting++; k.nesting > maxTypeDepth {
		k.failf("types nest more than %d deep", maxTypeDepth)
	} else {
		k.item(k.heap, ref, 4, t.Copy, func() { k.typ(t) })
	}
	if k.nesting--; k.reading() {
		t.Copy = k.copyOf(*ref)
	}
}

// copyOf tells which of the equal type records is at ref.
func (k *definitionsCoder) copyOf(ref uint32) uint32 {
	if _, seen := k.copyAt[ref]; !seen {
		k.visit(int(ref), func() {
			record := string(k.in.Bytes(k.sizes.typ))
			k.copyAt[ref] = k.copies[record]
			k.copies[record]++
		})
	}
	return k.copyAt[ref]
}

// typeRef codes a reference to a type, and the type.
func (k *definitionsCoder) typeRef(t *Type) {
	var ref uint32
	k.linked(func() { k.u32(&ref) }, func() { k.typeAt(&ref, t) })
}

func (k *definitionsCoder) optionalTypeAt(ref *uint32, t **Type) {
	if *ref != 0 {
		*t = new(Type)
	}
	if *t != nil {
		k.typeAt(ref, *t)
	}
}

func (k *definitionsCoder) typ(t *Type) {
	members, interfaces := span{count: uint32(len(t.Members))}, span{count: uint32(len(t.Interfaces))}
	var pointee, parent, name uint32
	k.linked(func() {
		number(k.coder, &t.Class, 2)
		number(k.coder, &t.Base, 2)
		k.u16(&t.Rows, &t.Columns, &t.Elements)
		number(k.coder, &members.count, 2)
		k.u32(&members.offset)
		if k.extended {
			k.u32(&pointee, &parent, &interfaces.count, &interfaces.offset, &name)
		}
	}, func() {
		if k.extended {
			if name != 0 || t.Name != "" {
				k.stringAt(k.heap, &name, &t.Name)
			}
			k.optionalTypeAt(&pointee, &t.Pointee)
			k.optionalTypeAt(&parent, &t.Parent)
			if interfaces.count > 0 {
				k.item(k.heap, &interfaces.offset, 4, 0, func() {
					list(k.coder, &t.Interfaces, int(interfaces.count), 4, k.typeRef)
				})
			}
		}
		// A struct or interface points at its members even when it has none.
		if members.count > 0 || !k.reading() && (t.Class == ClassStruct || t.Class == ClassInterface) {
			k.item(k.heap, &members.offset, 4, 0, func() {
				list(k.coder, &t.Members, int(members.count), k.sizes.member, k.member)
			})
		}
	})
}

func (k *definitionsCoder) member(m *Member) {
	k.name(k.heap, &m.Name)
	k.typeRef(&m.Type)
	k.u32(&m.Offset)
}
