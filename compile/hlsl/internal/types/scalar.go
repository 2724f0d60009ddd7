package types

import "strings"

// Scalar is the type of a component.
type Scalar uint8

// The scalars.
const (
	NoScalar Scalar = iota
	Bool
	LiteralInt // takes the type of what it is combined with, like LiteralFloat
	Min16Int
	Min16Uint
	Int16
	Uint16
	Int
	Uint
	Int64
	Uint64
	LiteralFloat
	Min16Float
	Float16
	WideHalf // half, where it is stored as a float
	Float
	Double
)

var scalars = [...]struct {
	name     string
	bits     int // 0 for those that have no width of their own
	unsigned bool
}{
	Bool:         {"bool", 0, false},
	LiteralInt:   {"literal int", 0, false},
	Min16Int:     {"min16int", 16, false},
	Min16Uint:    {"min16uint", 16, true},
	Int16:        {"int16_t", 16, false},
	Uint16:       {"uint16_t", 16, true},
	Int:          {"int", 32, false},
	Uint:         {"uint", 32, true},
	Int64:        {"int64_t", 64, false},
	Uint64:       {"uint64_t", 64, true},
	LiteralFloat: {"literal float", 0, false},
	Min16Float:   {"min16float", 16, false},
	Float16:      {"half", 16, false},
	WideHalf:     {"half", 32, false},
	Float:        {"float", 32, false},
	Double:       {"double", 64, false},
}

func (s Scalar) String() string { return scalars[s].name }

// IsFloat reports whether s is a floating-point type.
func (s Scalar) IsFloat() bool { return s >= LiteralFloat }

// IsInteger reports whether s is an integer type, which bool is not.
func (s Scalar) IsInteger() bool { return LiteralInt <= s && s <= Uint64 }

// IsUnsigned reports whether s is an unsigned integer type.
func (s Scalar) IsUnsigned() bool { return scalars[s].unsigned }

// IsLiteral reports whether s is the type of a number with no suffix.
func (s Scalar) IsLiteral() bool { return s == LiteralInt || s == LiteralFloat }

// IsMinimum reports whether s promises only 16 bits of precision, and is stored in 32.
func (s Scalar) IsMinimum() bool { return s == Min16Int || s == Min16Uint || s == Min16Float }

// Bits returns the width of s in memory.
func (s Scalar) Bits() int {
	if scalars[s].bits == 0 || s.IsMinimum() {
		return 32
	}
	return scalars[s].bits
}

// Concrete returns the type that a literal has when nothing else decides, and any other type itself.
func (s Scalar) Concrete() Scalar {
	switch s {
	case LiteralInt:
		return Int
	case LiteralFloat:
		return Float
	}
	return s
}

// Unsigned returns the unsigned integer type of s's width.
func (s Scalar) Unsigned() Scalar {
	if s.IsUnsigned() {
		return s
	}
	return s.Concrete() + 1
}

// Combine returns the type in which an operator works on an a and a b.
func Combine(a, b Scalar) Scalar {
	low, high := min(a, b), max(a, b)
	switch {
	case low == high || low == LiteralInt && high == LiteralFloat:
		return high
	case high.IsLiteral():
		return high.Concrete()
	case high.IsInteger() && low.IsUnsigned():
		return high.Unsigned()
	}
	return high
}

// Numeric returns the scalar, vector or matrix type that a predeclared name such
// as min16float3x4 stands for. Native16 says that 16-bit types are enabled.
func Numeric(name string, native16 bool) (Type, bool) {
	n := len(name)
	isSize := func(i int) bool { return i > 0 && '1' <= name[i] && name[i] <= '4' }
	t := Type{Kind: KindScalar, Rows: 1, Cols: 1}
	switch {
	case isSize(n-3) && name[n-2] == 'x' && isSize(n-1):
		t, name = Matrix(NoScalar, int(name[n-3]-'0'), int(name[n-1]-'0')), name[:n-3]
	case isSize(n - 1):
		t, name = Vector(NoScalar, int(name[n-1]-'0')), name[:n-1]
	}
	t.Scalar = scalarNamed(name, native16)
	return t, t.Scalar != NoScalar
}

func scalarNamed(name string, native16 bool) Scalar {
	choose := func(native, otherwise Scalar) Scalar {
		if native16 {
			return native
		}
		return otherwise
	}
	switch name {
	case "bool":
		return Bool
	case "int", "int32_t":
		return Int
	case "uint", "dword", "uint32_t", "int8_t4_packed", "uint8_t4_packed":
		return Uint
	case "int64_t":
		return Int64
	case "uint64_t":
		return Uint64
	case "float", "float32_t":
		return Float
	case "double", "float64_t":
		return Double
	case "half":
		return choose(Float16, WideHalf)
	case "min16float", "min10float":
		return choose(Float16, Min16Float)
	case "min16int", "min12int":
		return choose(Int16, Min16Int)
	case "min16uint":
		return choose(Uint16, Min16Uint)
	case "float16_t":
		return choose(Float16, NoScalar)
	case "int16_t":
		return choose(Int16, NoScalar)
	case "uint16_t":
		return choose(Uint16, NoScalar)
	}
	return NoScalar
}

// Needs16Bit reports whether a name is a type only if 16-bit types are enabled.
func Needs16Bit(name string) bool {
	_, ok := Numeric(name, true)
	return ok && strings.Contains(name, "16_t")
}

// Widened is Concrete, except that it also turns a minimum precision into full precision.
func (s Scalar) Widened() Scalar {
	switch s {
	case Min16Int:
		return Int
	case Min16Uint:
		return Uint
	case Min16Float:
		return Float
	}
	return s.Concrete()
}
