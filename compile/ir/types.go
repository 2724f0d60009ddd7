package ir

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/internal/slab"
	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/container/intern"
)

// Types makes and interns a module's types.
type Types struct {
	Void, Bool, I8, I16, I32, I64, F16, F32, F64 *Type

	// Structs lists the named structs in the order they were made.
	Structs []*Type

	interned intern.Table[*Type]
	all      slab.Slab[Type]
	fields   slab.Slab[*Type]
	count    int
}

func (ts *Types) init() {
	ts.Void, ts.Bool = ts.Simple(Void), ts.Int(1)
	ts.I8, ts.I16, ts.I32, ts.I64 = ts.Int(8), ts.Int(16), ts.Int(32), ts.Int(64)
	ts.F16, ts.F32, ts.F64 = ts.Float(16), ts.Float(32), ts.Float(64)
}

// NumTypes returns a bound on the ids of the types made so far.
func (ts *Types) NumTypes() int { return ts.count }

// Intern returns the module's one type that equals t, which is no named struct.
func (ts *Types) Intern(t Type) *Type {
	place := ts.interned.Find(t.hash(), t.equals)
	if *place == nil {
		t.Fields = ts.fields.Clone(t.Fields)
		*place = ts.add(t)
	}
	return *place
}

func (t *Type) hash() intern.Hash {
	h := intern.Hash(t.Kind).With(uint64(t.Space)<<32 ^ uint64(t.Bits)<<8).With(uint64(t.Len)<<32 ^ t.Elem.number())
	for _, field := range t.Fields {
		h = h.With(field.number())
	}
	for _, n := range t.Ints() {
		h = h.With(uint64(n))
	}
	if t.Kind == Handle {
		h = h.With(uint64(t.Resource.Param)<<8 | uint64(t.Resource.Shape))
	}
	return h.WithText(t.Name)
}

// number tells t from the module's other types, and from nil.
func (t *Type) number() uint64 {
	if t == nil {
		return 0
	}
	return uint64(t.ID) + 1
}

func (t *Type) equals(u *Type) bool {
	return t.Kind == u.Kind && t.Sign == u.Sign && t.MinPrecision == u.MinPrecision && t.Packed == u.Packed &&
		t.Variadic == u.Variadic && t.Space == u.Space && t.Bits == u.Bits && t.Len == u.Len && t.Elem == u.Elem &&
		t.Name == u.Name && t.Resource == u.Resource && slices.Equal(t.Fields, u.Fields) && slices.Equal(t.Ints(), u.Ints())
}

func (ts *Types) add(t Type) *Type {
	t.ID, t.asElem = int32(ts.count), nil
	ts.count++
	return ts.all.New(t)
}

// Simple returns the type of a kind that has no parameters, such as Label.
func (ts *Types) Simple(kind Kind) *Type { return ts.Intern(Type{Kind: kind}) }

// Int returns LLVM's integer type of the given width.
func (ts *Types) Int(bits int) *Type { return ts.SignedInt(bits, Signless) }

// SignedInt returns an integer type that knows its sign.
func (ts *Types) SignedInt(bits int, sign Sign) *Type {
	return ts.Intern(Type{Kind: Int, Bits: bits, Sign: sign})
}

// Float returns the IEEE type of the given width.
func (ts *Types) Float(bits int) *Type { return ts.Intern(Type{Kind: Float, Bits: bits}) }

// Pointer returns a pointer type. A nil pointee makes it opaque.
func (ts *Types) Pointer(pointee *Type, space Space) *Type {
	return ts.Intern(Type{Kind: Pointer, Elem: pointee, Space: space})
}

// Vector returns a vector type.
func (ts *Types) Vector(elem *Type, n int) *Type {
	return ts.Intern(Type{Kind: Vector, Elem: elem, Len: n})
}

// VectorOrScalar is Vector, except that one lane gives elem itself.
func (ts *Types) VectorOrScalar(elem *Type, n int) *Type {
	if n == 1 {
		return elem
	}
	return ts.Vector(elem, n)
}

// Matrix returns a matrix type. The rows of a one-column matrix are scalars.
func (ts *Types) Matrix(scalar *Type, rows, columns int) *Type {
	return ts.Intern(Type{Kind: Matrix, Elem: ts.VectorOrScalar(scalar, columns), Len: rows})
}

// Array returns an array type.
func (ts *Types) Array(elem *Type, n int) *Type {
	return ts.Intern(Type{Kind: Array, Elem: elem, Len: n})
}

// Tuple returns the unnamed struct of the given fields.
func (ts *Types) Tuple(fields ...*Type) *Type { return ts.Intern(Type{Kind: Struct, Fields: fields}) }

// NewStruct returns a named struct, distinct from every other type.
func (ts *Types) NewStruct(name string, fields ...*Type) *Type {
	t := ts.add(Type{Kind: Struct, Identified: true, Name: name, Fields: fields})
	ts.Structs = grow.Append(ts.Structs, t)
	return t
}

// FuncType returns a function type.
func (ts *Types) FuncType(result *Type, params ...*Type) *Type {
	return ts.Intern(Type{Kind: Func, Elem: result, Fields: params})
}

// HandleType returns the type of a resource that holds elem, which is nil for
// resources with no element type.
func (ts *Types) HandleType(r Resource, elem *Type) *Type {
	return ts.Intern(Type{Kind: Handle, Resource: r, Elem: elem})
}

// WithScalar returns the scalar, vector or matrix of scalar that has shape's dimensions.
func (ts *Types) WithScalar(shape, scalar *Type) *Type {
	if shape.Kind != Vector && shape.Kind != Matrix {
		return scalar
	}
	return ts.Intern(Type{Kind: shape.Kind, Len: shape.Len, Elem: ts.WithScalar(shape.Elem, scalar)})
}
