package ir

// Kind is the shape of a type.
type Kind uint8

// The kinds of type.
const (
	Void Kind = iota
	Int
	Float
	BFloat
	Pointer
	Vector
	Matrix
	Array
	Struct
	Func
	Label
	Meta // the type of metadata used as an operand
	Token
	Target // LLVM's target extension type
	Handle // a shader resource
)

// Sign is an integer type's signedness. LLVM's integers have none.
type Sign uint8

// The signs.
const (
	Signless Sign = iota
	Signed
	Unsigned
)

// Space is an address space. LLVM's numbers stand for themselves, and the
// shader-only spaces lie above them.
type Space uint32

// The address spaces of shaders.
const (
	SpacePrivate Space = 0 // allocas and static globals
	SpaceShared  Space = 3 // groupshared, numbered as in DXIL and on AMDGPU
)

// Spaces that LLVM lacks.
const (
	SpaceInput     Space = MaxSpace + 1 + iota // stage inputs
	SpaceOutput                                // stage outputs
	SpaceResource                              // globals that hold handles
	SpaceConstants                             // the contents of constant buffers
	SpaceBuffer                                // the contents of other buffers
	SpaceTexel                                 // a texel, for atomics only
	SpacePayload                               // what ray tracing stages and mesh stages hand to each other
)

// Type is an interned type. Only a named struct is ever changed, to give it a body.
type Type struct {
	Kind         Kind
	Sign         Sign // Int
	MinPrecision bool // Int, Float: 16 bits are enough, whatever Bits says
	Identified   bool // Struct: it is from NewStruct, with or without a name
	Packed       bool // Struct
	Opaque       bool // Struct with no body
	Variadic     bool // Func
	Space        Space
	ID           int32 // dense in the module
	Bits         int   // Int, Float, BFloat
	Len          int   // Vector, Array (0 if unbounded); the rows of a Matrix

	// Elem is the element of a Vector or Array, the row of a Matrix, the result of a
	// Func, what a Handle holds, and a Pointer's pointee (nil if it is opaque).
	Elem *Type

	Fields   []*Type  // Struct fields, Func parameters, Target type parameters
	Name     string   // a named Struct; Target
	Resource Resource // Handle
	rare     *rareLists
	asElem   *extra // of the values that have nothing but this type as their Elem
}

// rareLists is what few types have. No type has both.
type rareLists struct {
	ints    []uint32
	members []Member
}

// Ints returns the integer parameters of a Target.
func (t *Type) Ints() []uint32 {
	if t.rare == nil {
		return nil
	}
	return t.rare.ints
}

// SetInts keeps the slice as what Ints returns. It is for a type that is yet to be interned.
func (t *Type) SetInts(ints []uint32) { t.rare = &rareLists{ints: ints} }

// Members returns what the source says about each field of a named struct from a shader.
func (t *Type) Members() []Member {
	if t.rare == nil {
		return nil
	}
	return t.rare.members
}

// SetMembers keeps the slice as what Members returns.
func (t *Type) SetMembers(members []Member) { t.rare = &rareLists{members: members} }

// IsBool reports whether t is i1.
func (t *Type) IsBool() bool { return t.Kind == Int && t.Bits == 1 }

// IsAggregate reports whether extractvalue takes t apart.
func (t *Type) IsAggregate() bool { return t.Kind == Struct || t.Kind == Array || t.Kind == Matrix }

// IsComposite reports whether t is an aggregate or a vector.
func (t *Type) IsComposite() bool { return t.IsAggregate() || t.Kind == Vector }

// Scalar returns the component type of a vector or matrix, and any other type itself.
func (t *Type) Scalar() *Type {
	for t.Kind == Vector || t.Kind == Matrix {
		t = t.Elem
	}
	return t
}

// Innermost returns the element of an array of any depth, and any other type itself.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// Repeated returns what a nest of arrays, matrices and vectors holds. Any other type holds itself.
func (t *Type) Repeated() *Type { return t.Innermost().Scalar() }

// Repeats returns how often t holds that, which is zero if it is unbounded.
func (t *Type) Repeats() int {
	count := 1
	for ; t.IsComposite() && t.Kind != Struct; t = t.Elem {
		count *= t.Len
	}
	return count
}

// Member returns what the source says about field i of a struct, if anything.
func (t *Type) Member(i int) Member {
	if members := t.Members(); i < len(members) {
		return members[i]
	}
	return Member{}
}

// Lanes returns the length of a vector, and 1 for any other type.
func (t *Type) Lanes() int {
	if t.Kind == Vector {
		return t.Len
	}
	return 1
}

// NumParts returns the number of elements, rows or fields of a composite type.
func (t *Type) NumParts() int {
	if t.Kind == Struct {
		return len(t.Fields)
	}
	return t.Len
}

// Part returns the type of element, row or field i of a composite type.
func (t *Type) Part(i int) *Type {
	if t.Kind == Struct {
		return t.Fields[i]
	}
	return t.Elem
}

// Holds reports whether t, or any part of it, is of the given kind.
func (t *Type) Holds(kind Kind) bool {
	for t.Kind != kind && t.IsComposite() && t.Kind != Struct {
		t = t.Elem
	}
	if t.Kind == Struct && kind != Struct {
		for _, field := range t.Fields {
			if field.Holds(kind) {
				return true
			}
		}
	}
	return t.Kind == kind
}
