package spirvbin

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// lexer cuts assembly into tokens, one ahead of the assembler. As in spirv-as, a
// line end is only white space: an instruction runs until the next one starts.
type lexer struct {
	text  string
	pos   int    // after token
	token string // empty at the end
	at    int    // offset of token

	startsLine   bool   // token is the first on its line
	defines      bool   // token is an id, and the "=" after it has been passed
	unterminated bool   // token is a string with no closing quote
	pin          uint32 // the number in a "; id %N" comment that ended the line before token
}

// tokenLength counts the bytes before the first space, control character, ';' or '='.
func tokenLength(s string) (n int) {
	const ones = 0x0101010101010101
	for ; n+8 <= len(s); n += 8 {
		w := binary.LittleEndian.Uint64([]byte(s[n : n+8]))
		// Each subtraction borrows first at the lowest byte that it is looking for.
		if found := ((w - '!'*ones) | ((w ^ ';'*ones) - ones) | ((w ^ '='*ones) - ones)) &^ w & (0x80 * ones); found != 0 {
			return n + bits.TrailingZeros64(found)/8
		}
	}
	for n < len(s) && s[n] > ' ' && s[n] != ';' && s[n] != '=' {
		n++
	}
	return n
}

func (l *lexer) advance() {
	l.skipSpace()
	text, end := l.text, l.pos
	l.at, l.defines = end, false
	switch {
	case end == len(text):
	case text[end] == '"':
		for end++; end < len(text) && text[end] != '"'; end++ {
			if text[end] == '\\' {
				end++
			}
		}
		l.unterminated, end = end >= len(text), min(end+1, len(text))
	default:
		end += 1 + tokenLength(text[end+1:])
	}
	l.token, l.pos = text[l.at:end], end
	for end < len(text) && (text[end] == ' ' || text[end] == '\t') {
		end++
	}
	if end < len(text) && text[end] == '=' && l.token[0] == '%' {
		l.defines, l.pos = true, end+1
	}
}

func (l *lexer) skipSpace() {
	text, pos := l.text, l.pos
	l.startsLine, l.pin = pos == 0, 0
	for ; pos < len(text); pos++ {
		switch text[pos] {
		case ' ', '\t', '\r':
		case '\n':
			l.startsLine = true
		case ';':
			comment, _, _ := strings.Cut(text[pos:], "\n")
			if !l.startsLine {
				l.pin = pinnedNumber(comment)
			}
			pos += len(comment) - 1
		default:
			l.pos = pos
			return
		}
	}
	l.pos = pos
}

// pinnedNumber returns N if a comment has the part "; id %N", and otherwise 0.
func pinnedNumber(comment string) uint32 {
	_, rest, _ := strings.Cut(comment, numberComment)
	n, ok := decimal(rest)
	if !ok {
		digits, _, _ := strings.Cut(rest, ";")
		n, _ = decimal(strings.TrimSpace(digits))
	}
	return n
}

// decimal reads a 32-bit number that is all digits.
func decimal(s string) (uint32, bool) {
	var n uint64
	for i := range len(s) {
		if n = 10*n + uint64(s[i]-'0'); !source.IsDigit(s[i]) || n > math.MaxUint32 {
			return 0, false
		}
	}
	return uint32(n), s != ""
}

// endsInstruction reports whether the token belongs to the next instruction, or the text has ended.
func (l *lexer) endsInstruction() bool {
	t := l.token
	return t == "" || l.defines || t[0] == '!' && l.startsLine ||
		len(t) > 2 && t[:2] == "Op" && t[2] >= 'A' && t[2] <= 'Z'
}
