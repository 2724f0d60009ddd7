// Package types describes HLSL's types and the rules that relate them.
package types

import (
	"fmt"
	"sort"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// Kind is the shape of a type.
type Kind uint8

// The kinds. An Invalid type has been reported already, so it fits anywhere in silence.
const (
	KindInvalid Kind = iota
	KindVoid
	KindScalar
	KindVector
	KindMatrix
	KindEnum
	KindAddress // a vk::BufferPointer, which is stored as its address
	KindArray
	KindStruct
	KindObject // a resource, a sampler or a ray query
	KindStream // a geometry shader's output
	KindString
	KindHeap // an entry of a descriptor heap, whose type is that of what it is assigned to
)

// Type is a type, and == compares two. Scalars, vectors and matrices have no Def.
type Type struct {
	Kind       Kind
	Scalar     Scalar // the components, or what underlies an enum or an address
	Rows, Cols uint8  // a vector is one row, and a scalar one column of it
	*Def
}

// Def is the definition of a type that is not numeric. There is one for each type.
type Def struct {
	Name string
	Elem Type // of an array, an object, a stream or an address
	Len  int  // of an array, or 0 if it is unbounded

	Patch    string      // "InputPatch" or "OutputPatch", if the array is one
	Resource ir.Resource // of an object
	Scoped   bool        // an enum class
	Natural  bool        // an enum that states no underlying type and has no negative value, so its bit fields have no sign

	// Fields lists a struct's base, then its own fields. Slots lists those that start a
	// unit of storage, which is all but the bit fields that share one.
	Fields, Slots []*Field
	Complete      bool

	leaves, members, size, align int
	objects, bitFields           bool
	room                         int // bits that are left in the last unit of storage
}

// Field is a member of a struct.
type Field struct {
	Decor
	Type   Type
	Slot   int // its unit of storage
	Leaf   int // how many leaves come before it
	Offset int // in bytes, in a byte address buffer

	Shift, Width int // of a bit field
}

// Decor is what a declaration says besides its type.
type Decor struct {
	ir.Member
	Varying  *ir.Semantic // its semantic, interpolation and location, if it states any
	Precise  bool
	Coherent bool
}

// The types that have no parameters.
var (
	Invalid = Type{}
	Void    = Type{Kind: KindVoid}
	String  = Type{Kind: KindString}
)

// Of returns a scalar type.
func Of(s Scalar) Type { return Type{Kind: KindScalar, Scalar: s, Rows: 1, Cols: 1} }

// Vector returns a vector type.
func Vector(s Scalar, n int) Type { return Type{Kind: KindVector, Scalar: s, Rows: 1, Cols: uint8(n)} }

// VectorOrScalar is Vector, except that one component gives a scalar.
func VectorOrScalar(s Scalar, n int) Type {
	if n == 1 {
		return Of(s)
	}
	return Vector(s, n)
}

// Matrix returns a matrix type.
func Matrix(s Scalar, rows, cols int) Type {
	return Type{Kind: KindMatrix, Scalar: s, Rows: uint8(rows), Cols: uint8(cols)}
}

// With returns the numeric type that has t's shape and the given components.
func (t Type) With(s Scalar) Type {
	t.Scalar = s
	return t
}

// IsValid reports whether t is a type, and not the trace of an error.
func (t Type) IsValid() bool { return t.Kind != KindInvalid }

// IsNumeric reports whether t is a scalar, a vector or a matrix.
func (t Type) IsNumeric() bool { return KindScalar <= t.Kind && t.Kind <= KindMatrix }

// IsAggregate reports whether t is an array or a struct.
func (t Type) IsAggregate() bool { return t.Kind == KindArray || t.Kind == KindStruct }

// IsOpen reports whether t is an array with no size.
func (t Type) IsOpen() bool { return t.Kind == KindArray && t.Len == 0 }

// IsSingle reports whether t is numeric and has one component.
func (t Type) IsSingle() bool { return t.IsNumeric() && t.Rows*t.Cols == 1 }

// Is reports whether t is an object of the given shape.
func (t Type) Is(shape ir.Shape) bool { return t.Kind == KindObject && t.Resource.Shape == shape }

// IsBlock reports whether t is a ConstantBuffer or a TextureBuffer, which stands for its contents.
func (t Type) IsBlock() bool { return t.Is(ir.ConstantBuffer) || t.Is(ir.TextureBuffer) }

// Innermost returns the element of an array of any depth, and any other type itself.
func (t Type) Innermost() Type {
	for t.Kind == KindArray {
		t = t.Elem
	}
	return t
}

// HoldsObject reports whether t or any part of it is an object or a stream.
func (t Type) HoldsObject() bool {
	t = t.Innermost()
	return t.Kind == KindObject || t.Kind == KindStream || t.Kind == KindStruct && t.objects
}

// HoldsBitField reports whether t or any part of it is a struct with a bit field.
func (t Type) HoldsBitField() bool {
	t = t.Innermost()
	return t.Kind == KindStruct && t.bitFields
}

// Part returns what a subscript of an array, matrix or vector gives.
func (t Type) Part() Type {
	switch t.Kind {
	case KindArray:
		return t.Elem
	case KindMatrix:
		return Vector(t.Scalar, int(t.Cols))
	}
	return Of(t.Scalar)
}

// NumParts returns the bound on a subscript.
func (t Type) NumParts() int {
	switch t.Kind {
	case KindArray:
		return t.Len
	case KindMatrix:
		return int(t.Rows)
	}
	return int(t.Cols)
}

// NumLeaves returns how many scalars and objects t flattens to.
func (t Type) NumLeaves() int {
	switch t.Kind {
	case KindArray:
		return t.Len * t.Elem.NumLeaves()
	case KindStruct:
		return t.leaves
	case KindVector, KindMatrix:
		return int(t.Rows * t.Cols)
	}
	return 1
}

// NumMembers returns how many fields a struct, or an array's element, has at every depth.
func (t Type) NumMembers() int {
	if t = t.Innermost(); t.Kind == KindStruct {
		return t.members
	}
	return 0
}

// Leaf returns the type of leaf i.
func (t Type) Leaf(i int) Type {
	switch t.Kind {
	case KindArray:
		return t.Elem.Leaf(i % t.Elem.NumLeaves())
	case KindStruct:
		f := t.Fields[sort.Search(len(t.Fields), func(n int) bool { return t.Fields[n].Leaf > i })-1]
		return f.Type.Leaf(i - f.Leaf)
	case KindVector, KindMatrix:
		return Of(t.Scalar)
	}
	return t
}

// Size returns what sizeof gives: the bytes that t takes in a byte address buffer.
func (t Type) Size() int {
	switch t.Kind {
	case KindArray:
		return t.Len * t.Elem.Size()
	case KindStruct:
		return container.AlignUp(t.size, t.align)
	}
	return t.NumLeaves() * t.Scalar.Bits() / 8
}

func (t Type) alignment() int {
	if t = t.Innermost(); t.Kind == KindStruct {
		return max(t.align, 1)
	}
	return t.Scalar.Bits() / 8
}

// NewStruct returns a struct that has no fields yet.
func NewStruct(name string) Type { return Type{Kind: KindStruct, Def: &Def{Name: name, align: 1}} }

// Add appends a field to a struct. A bit field shares the storage of the one
// before it if that has the same size and enough room.
func (d *Def) Add(f *Field) {
	f.Leaf = d.leaves
	d.leaves += f.Type.NumLeaves()
	d.members += 1 + f.Type.NumMembers()
	d.objects = d.objects || f.Type.HoldsObject()
	d.bitFields = d.bitFields || f.Width > 0 || f.Type.HoldsBitField()
	d.Fields = append(d.Fields, f)
	bits := f.Type.Scalar.Bits()
	if 0 < f.Width && f.Width <= d.room {
		if unit := d.Slots[len(d.Slots)-1]; unit.Type.Scalar.Bits() == bits {
			f.Slot, f.Offset, f.Shift = unit.Slot, unit.Offset, bits-d.room
			d.room -= f.Width
			return
		}
	}
	if d.room = 0; f.Width > 0 {
		d.room = bits - f.Width
	}
	f.Slot, f.Offset = len(d.Slots), container.AlignUp(d.size, f.Type.alignment())
	d.size, d.align = f.Offset+f.Type.Size(), max(d.align, f.Type.alignment())
	d.Slots = append(d.Slots, f)
}

// EndUnit makes the next bit field start a unit of storage.
func (d *Def) EndUnit() { d.room = 0 }

// Base returns the field that holds a struct's base, or nil.
func (t Type) Base() *Field {
	if t.Kind == KindStruct && len(t.Fields) > 0 && t.Fields[0].IsBase {
		return t.Fields[0]
	}
	return nil
}

// Derives reports whether base is a direct or indirect base of t.
func (t Type) Derives(base Type) bool {
	for f := t.Base(); f != nil; f = f.Type.Base() {
		if f.Type == base {
			return true
		}
	}
	return false
}

func (t Type) String() string {
	switch t.Kind {
	case KindInvalid:
		return "<error>"
	case KindVoid:
		return "void"
	case KindString:
		return "string"
	case KindScalar:
		return t.Scalar.String()
	case KindVector:
		return fmt.Sprintf("%v%d", t.Scalar, t.Cols)
	case KindMatrix:
		return fmt.Sprintf("%v%dx%d", t.Scalar, t.Rows, t.Cols)
	case KindArray:
		return t.arrayString()
	case KindObject, KindStream, KindAddress:
		if t.Elem.IsValid() {
			return t.Name + "<" + t.Elem.String() + ">"
		}
	}
	return t.Name
}

func (t Type) arrayString() string {
	if t.Patch != "" {
		return fmt.Sprintf("%s<%v, %d>", t.Patch, t.Elem, t.Len)
	}
	dims := ""
	for ; t.Kind == KindArray && t.Patch == ""; t = t.Elem {
		if t.Len == 0 {
			dims += "[]"
		} else {
			dims += fmt.Sprintf("[%d]", t.Len)
		}
	}
	return t.String() + dims
}

// Table interns arrays, objects and streams.
type Table map[tableKey]*Def

type tableKey struct {
	name, patch string
	elem        Type
	len         int
	resource    ir.Resource
}

// Intern returns the one type of a kind with d's name, element, length, patch and resource.
func (table Table) Intern(kind Kind, d Def) Type {
	key := tableKey{d.Name, d.Patch, d.Elem, d.Len, d.Resource}
	def := table[key]
	if def == nil {
		def = new(d)
		table[key] = def
	}
	return Type{Kind: kind, Def: def}
}

// Array returns an array type.
func (table Table) Array(elem Type, n int) Type {
	return table.Intern(KindArray, Def{Elem: elem, Len: n})
}
