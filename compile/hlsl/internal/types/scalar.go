package types

import "strings"

// Scalar is the type of a component.
type Scalar uint8

// The scalars, in the order in which one gives way to another. With 16-bit types enabled, each
// minimum precision has a native twin: a true 16-bit type that is still distinct for overloading.
const (
	NoScalar Scalar = iota
	Bool
	LiteralInt // takes the type of what it is combined with, like LiteralFloat
	Min12Int
	Min16Int
	Min16Uint
	nativeMin12Int
	nativeMin16Int
	nativeMin16Uint
	Int16
	Uint16
	Int
	Uint
	Int64
	Uint64
	LiteralFloat
	Min10Float
	Min16Float
	nativeMin10Float
	nativeMin16Float
	Float16
	WideHalf // half, where it is stored as a float
	Float
	Double
	NumScalars
)

var scalars = [NumScalars]struct {
	name     string
	bits     int    // in memory
	unsigned Scalar // the unsigned integer of the same width
	full     Scalar // what a literal or a minimum precision widens to
}{
	NoScalar:         {bits: 32},
	Bool:             {"bool", 32, NoScalar, Bool},
	LiteralInt:       {"literal int", 32, Uint, Int},
	Min12Int:         {"min12int", 32, Min16Uint, Int},
	Min16Int:         {"min16int", 32, Min16Uint, Int},
	Min16Uint:        {"min16uint", 32, Min16Uint, Uint},
	nativeMin12Int:   {"min12int", 16, nativeMin16Uint, Int16},
	nativeMin16Int:   {"min16int", 16, nativeMin16Uint, Int16},
	nativeMin16Uint:  {"min16uint", 16, nativeMin16Uint, Uint16},
	Int16:            {"int16_t", 16, Uint16, Int16},
	Uint16:           {"uint16_t", 16, Uint16, Uint16},
	Int:              {"int", 32, Uint, Int},
	Uint:             {"uint", 32, Uint, Uint},
	Int64:            {"int64_t", 64, Uint64, Int64},
	Uint64:           {"uint64_t", 64, Uint64, Uint64},
	LiteralFloat:     {"literal float", 32, NoScalar, Float},
	Min10Float:       {"min10float", 32, NoScalar, Float},
	Min16Float:       {"min16float", 32, NoScalar, Float},
	nativeMin10Float: {"min10float", 16, NoScalar, Float16},
	nativeMin16Float: {"min16float", 16, NoScalar, Float16},
	Float16:          {"half", 16, NoScalar, Float16},
	WideHalf:         {"half", 32, NoScalar, Float},
	Float:            {"float", 32, NoScalar, Float},
	Double:           {"double", 64, NoScalar, Double},
}

func (s Scalar) String() string { return scalars[s].name }

// IsFloat reports whether s is a floating-point type.
func (s Scalar) IsFloat() bool { return s >= LiteralFloat }

// IsInteger reports whether s is an integer type, which bool is not.
func (s Scalar) IsInteger() bool { return LiteralInt <= s && s <= Uint64 }

// IsUnsigned reports whether s is an unsigned integer type.
func (s Scalar) IsUnsigned() bool { return s != NoScalar && scalars[s].unsigned == s }

// IsLiteral reports whether s is the type of a number with no suffix.
func (s Scalar) IsLiteral() bool { return s == LiteralInt || s == LiteralFloat }

// IsMinimum reports whether s promises only 16 bits of precision, and is stored in 32.
func (s Scalar) IsMinimum() bool {
	return Min12Int <= s && s <= Min16Uint || s == Min10Float || s == Min16Float
}

// IsNativeMinimum reports whether s is a true 16-bit type that is spelt as a minimum precision.
func (s Scalar) IsNativeMinimum() bool { return s.Bits() == 16 && s.Widened() != s }

// Bits returns the width of s in memory.
func (s Scalar) Bits() int { return scalars[s].bits }

// Concrete returns the type that a literal has when nothing else decides, and any other type itself.
func (s Scalar) Concrete() Scalar {
	if s.IsLiteral() {
		return s.Widened()
	}
	return s
}

// Widened is Concrete, except that it also turns a minimum precision into full precision.
func (s Scalar) Widened() Scalar { return scalars[s].full }

// Unsigned returns the unsigned integer type of s's width.
func (s Scalar) Unsigned() Scalar { return scalars[s].unsigned }

// Combine returns the type in which an operator works on an a and a b.
func Combine(a, b Scalar) Scalar {
	low, high := min(a, b), max(a, b)
	switch {
	case low == high || low == NoScalar || low == LiteralInt && high == LiteralFloat:
		return high
	case high.IsLiteral():
		return high.Concrete()
	case high == WideHalf && low > LiteralInt && low != LiteralFloat:
		return Float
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
	case "RAY_FLAG", "RAYQUERY_FLAG", "COMMITTED_STATUS", "CANDIDATE_TYPE", "MEMORY_TYPE_FLAG", "BARRIER_SEMANTIC_FLAG":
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
	case "min10float":
		return choose(nativeMin10Float, Min10Float)
	case "min16float":
		return choose(nativeMin16Float, Min16Float)
	case "min12int":
		return choose(nativeMin12Int, Min12Int)
	case "min16int":
		return choose(nativeMin16Int, Min16Int)
	case "min16uint":
		return choose(nativeMin16Uint, Min16Uint)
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
