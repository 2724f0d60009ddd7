package spirvbin

import (
	"math/bits"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// AppendString appends the words of a string literal.
func AppendString(words []uint32, s string) []uint32 {
	for ; len(s) >= 4; s = s[4:] {
		words = append(words, uint32(s[0])|uint32(s[1])<<8|uint32(s[2])<<16|uint32(s[3])<<24)
	}
	var last uint32
	for i := range len(s) {
		last |= uint32(s[i]) << (8 * i)
	}
	return append(words, last)
}

// String returns the string literal at the start of words.
func String(words []uint32) string { return string(appendStringBytes(nil, words)) }

func appendStringBytes(dst []byte, words []uint32) []byte {
	for _, word := range words {
		for range 4 {
			if byte(word) == 0 {
				return dst
			}
			dst = append(dst, byte(word))
			word >>= 8
		}
	}
	return dst
}

// stringWords returns the size of the string at the start of words, or 0 if it
// has no end or its padding is not zero.
func stringWords(words []uint32) int {
	for i, word := range words {
		zeroBytes := (word - 0x01010101) &^ word & 0x80808080 // exact for the lowest one
		if zeroBytes == 0 {
			continue
		}
		if word>>(bits.TrailingZeros32(zeroBytes)&^7) != 0 {
			break
		}
		return i + 1
	}
	return 0
}

const hexDigits = "0123456789abcdef"

// appendQuoted writes a string as spirv-dis does, line ends and tabs included,
// but escapes the bytes that a document or a terminal could not hold.
func appendQuoted(dst, s []byte) []byte {
	dst = append(dst, '"')
	for len(s) > 0 {
		r, size := utf8.DecodeRune(s)
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', s[0])
		case r >= ' ' && r <= '~' || r == '\n' || r == '\t':
			dst = append(dst, s[0])
		case r == '\r':
			dst = append(dst, `\r`...)
		case r != utf8.RuneError && unicode.IsGraphic(r):
			dst = append(dst, s[:size]...)
		default:
			for _, b := range s[:size] {
				dst = append(dst, '\\', 'x', hexDigits[b>>4], hexDigits[b&15])
			}
		}
		s = s[size:]
	}
	return append(dst, '"')
}

// unquote reads a string token. A backslash starts \r, \n, \t or \xHH, and
// otherwise stands for the next byte, as it does in spirv-as.
func unquote(token string) string {
	s := token[1 : len(token)-1]
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for len(s) > 0 {
		b, rest := s[0], s[1:]
		if b == '\\' {
			b, rest = s[1], s[2:]
			if strings.IndexByte("rntx", b) >= 0 {
				if r, _, tail, err := strconv.UnquoteChar(s, '"'); err == nil {
					b, rest = byte(r), tail
				}
			}
		}
		out, s = append(out, b), rest
	}
	return string(out)
}
