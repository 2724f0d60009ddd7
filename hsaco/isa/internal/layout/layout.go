// Package layout says where each encoding keeps its fields, in each generation. It lists every field
// that some opcode of the encoding may have; the generated opcode table says which ones each does have.
package layout

import (
	"slices"
	"strings"
)

// Format is an encoding in one generation, with or without an extension word.
type Format struct {
	Encoding  string
	Extension string // "Plain", "SDWA", "DPP16" or "DPP8"
	Words     int    // without a literal or further image addresses
	Match     Pattern
	Opcode    Bits
	Literal   bool    // a literal may follow
	Fields    []Field // modifiers in the order in which they usually print
}

// Kind says what a field holds.
type Kind uint8

// The kinds of field. The first three hold an operand code: below 256 a scalar register or
// constant, from there a vector register.
const (
	Scalar Kind = iota
	Vector
	Source // either
	Number
	Modifier
	List // a modifier with a bit for each operand
)

// Coding marks the operands that are more than a number in a field.
type Coding uint8

// The codings.
const (
	Direct       Coding = iota
	ScalarOffset        // a register, a number or both; Aux has the bit "is a number", then "has both"
	ImageAddress        // a range or a list; Aux counts the words of further addresses
	CompareDest         // vcc unless Aux is set
	SecondDest          // lacks its lowest bit, which is the opposite of the one in Aux
)

// FirstVGPR is the operand code of v0.
const FirstVGPR = 256

// Field is an operand or a modifier.
type Field struct {
	// Name is the operand's role or the modifier's spelling. After a dot comes whatever tells it
	// from another field of that name.
	Name   string
	Kind   Kind
	Coding Coding
	Bits   Bits
	Signed bool
	Shift  uint8  // the code's low bits, which are zero and left out
	Xor    uint32 // turns the stored number into the code
	Bias   uint32 // is added to a modifier's value
	Off    uint32 // if not zero, the code that stands for no operand

	// The bits that qualify an operand. Acc selects AGPRs; without Enable the operand is off.
	Neg, Abs, Sext, Hi, Acc, Enable Bits
	// Aux and Further serve the Coding.
	Aux     Bits
	Further []Bits
}

// Role is the name up to its dot.
func (f *Field) Role() string {
	role, _, _ := strings.Cut(f.Name, ".")
	return role
}

// Code reads an operand code.
func (f *Field) Code(w *Word) uint32 { return f.Bits.Get(w)<<(f.Shift&31) ^ f.Xor }

// SetCode writes an operand code, and reports whether the field can hold it.
func (f *Field) SetCode(w *Word, code uint32) bool {
	stored := (code ^ f.Xor) >> (f.Shift & 31)
	f.Bits.Set(w, stored)
	return stored&f.Bits.Max()<<(f.Shift&31)^f.Xor == code
}

// Mask returns the bits that the field takes, without those that qualify an operand.
func (f *Field) Mask() Word {
	mask := f.Bits.Mask().Or(f.Aux.Mask())
	for _, b := range f.Further {
		mask = mask.Or(b.Mask())
	}
	return mask
}

// Field finds a field by name, or returns nil.
func (f *Format) Field(name string) *Field {
	for i := range f.Fields {
		if f.Fields[i].Name == name {
			return &f.Fields[i]
		}
	}
	return nil
}

// Formats lists the formats of a generation, 6 to 12. Of two that match a word the first comes first.
func Formats(gen int) []Format {
	g := generation(gen)
	return slices.Concat(g.scalarFormats(), g.vectorFormats(), g.memoryFormats())
}

// NullCode is the operand code of the null register, from gfx10.
func NullCode(gen int) uint32 { return pick[uint32](gen >= 11, 124, 125) }

type generation int

func pick[T uint32 | int | Bits](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

// format makes a format that is known by its highest bits, from 31 down to lo.
func format(encoding string, words, lo int, prefix uint32, opcode Bits, fields ...Field) Format {
	return Format{
		Encoding: encoding, Extension: "Plain", Words: words,
		Match: Pattern{}.With(Range(31, lo), prefix), Opcode: opcode, Fields: fields,
	}
}

func (f Format) withLiteral(allowed bool) Format {
	f.Literal = allowed
	return f
}

func (f Format) matching(b Bits, value uint32) Format {
	f.Match = f.Match.With(b, value)
	return f
}

func (f Format) with(fields ...Field) Format {
	f.Fields = slices.Concat(f.Fields, fields)
	return f
}

func scalar(name string, hi, lo int) Field {
	return Field{Name: name, Kind: Scalar, Bits: Range(hi, lo)}
}
func source(name string, lo int) Field   { return Field{Name: name, Kind: Source, Bits: Range(lo+8, lo)} }
func number(name string, b Bits) Field   { return Field{Name: name, Kind: Number, Bits: b} }
func modifier(name string, b Bits) Field { return Field{Name: name, Kind: Modifier, Bits: b} }
func flag(name string, bit int) Field    { return modifier(name, Bit(bit)) }
func list(name string, b Bits) Field     { return Field{Name: name, Kind: List, Bits: b} }

func vector(name string, lo int) Field {
	return Field{Name: name, Kind: Vector, Bits: Range(lo+7, lo), Xor: FirstVGPR}
}

// Each of these returns the field with one more property.

func (f Field) shift(n uint8) Field   { f.Shift = n; return f }
func (f Field) signed() Field         { f.Signed = true; return f }
func (f Field) off(code uint32) Field { f.Off = code; return f }
func (f Field) neg(bit int) Field     { f.Neg = Bit(bit); return f }
func (f Field) abs(bit int) Field     { f.Abs = Bit(bit); return f }
func (f Field) sext(bit int) Field    { f.Sext = Bit(bit); return f }
func (f Field) hi(bit int) Field      { f.Hi = Bit(bit); return f }
func (f Field) acc(bit int) Field     { f.Acc = Bit(bit); return f }
func (f Field) enable(bit int) Field  { f.Enable = Bit(bit); return f }
func (f Field) coded(c Coding, aux Bits, further ...Bits) Field {
	f.Coding, f.Aux, f.Further = c, aux, further
	return f
}
