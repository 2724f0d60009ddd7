// Package bitstream reads and writes LLVM's bitstream container: nested blocks of
// records, each a code and a list of numbers, packed by abbreviations that the
// stream itself defines.
package bitstream

import "strings"

// The ids that every block has. Abbreviations follow them.
const (
	idEndBlock = iota
	idEnterBlock
	idDefineAbbrev

	Unabbreviated // selects no abbreviation
	FirstAbbrev   // the id of a block's first abbreviation
)

// The block that holds abbreviations for other blocks, and the record that says for which.
const (
	blockInfo  = 0
	setBlockID = 1
)

// topWidth is the width of ids outside any block.
const topWidth = 2

// encoding is how an operand of an abbreviation is written, numbered as in the stream.
type encoding uint8

const (
	literal encoding = iota
	fixed
	vbr
	array
	char6
	blob
)

// Operand is one part of an abbreviation.
type Operand struct {
	encoding encoding
	value    uint64 // a literal, or a width in bits
}

// Abbrev says how a record's code and then its fields are packed.
type Abbrev []Operand

// Literal is a field that always has the given value.
func Literal(value uint64) Operand { return Operand{literal, value} }

// Fixed is a field of the given number of bits.
func Fixed(width int) Operand { return Operand{fixed, uint64(width)} }

// VBR is a field in chunks of the given number of bits, whose top bit says that more follow.
func VBR(width int) Operand { return Operand{vbr, uint64(width)} }

// Array stands for all remaining fields. The next and last operand says how each is packed.
func Array() Operand { return Operand{encoding: array} }

// Char6 is a character that [IsChar6] accepts.
func Char6() Operand { return Operand{encoding: char6} }

const char6Alphabet = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

// IsChar6 reports whether s has only letters, digits, dots and underscores.
func IsChar6(s string) bool { return strings.TrimLeft(s, char6Alphabet) == "" }

// Signed encodes a number with its sign in the lowest bit.
func Signed(n int64) uint64 {
	if n < 0 {
		return uint64(-n)<<1 | 1
	}
	return uint64(n) << 1
}

// Unsign undoes [Signed]. Minus zero stands for the least number.
func Unsign(field uint64) int64 {
	switch {
	case field == 1:
		return -1 << 63
	case field&1 == 1:
		return -int64(field >> 1)
	}
	return int64(field >> 1)
}
