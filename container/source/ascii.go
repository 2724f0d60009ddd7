package source

import (
	"encoding/binary"
	"math/bits"
)

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return c|0x20-'a' < 26 }

// IsWord reports whether c can be part of a C identifier: a letter, a digit or an underscore.
func IsWord(c byte) bool { return IsLetter(c) || IsDigit(c) || c == '_' }

// SkipPlain returns the offset of the first byte from i on that is not printable ASCII.
func SkipPlain(s string, i int) int {
	const eachByte = 0x0101010101010101
	for ; i+8 <= len(s); i += 8 {
		word := binary.LittleEndian.Uint64([]byte(s[i : i+8]))
		// A byte's top bit ends up set if it is below ' ' or above '~'. Carries only spoil later bytes.
		if others := ((word - ' '*eachByte) | (word + eachByte)) & (0x80 * eachByte); others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	for i < len(s) && ' ' <= s[i] && s[i] <= '~' {
		i++
	}
	return i
}
