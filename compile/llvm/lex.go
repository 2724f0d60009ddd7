package llvm

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// tokenKind is a kind of token. A punctuation mark's kind is its own character.
type tokenKind byte

const (
	tokEnd tokenKind = iota
	tokWord
	tokNumber
	tokString
	tokLabel    // name:
	tokLocal    // %name
	tokGlobal   // @name
	tokComdat   // $name
	tokMetadata // !name
	tokHash     // #0 or #dbg_value
	tokUnclosed // a string with no end
)

type token struct {
	kind   tokenKind
	text   string // without its sigil, quotes or colon, and with escapes decoded
	number int    // of a numbered name; otherwise -1
	pos    int
}

type lexer struct {
	text string
	at   int

	// labelComment is N if "; <label>:N" came just before the last token, and otherwise -1.
	labelComment int
}

const labelComment = "; <label>:"

// nameBytes has a bit for each ASCII character that may be in a name without quotes.
const (
	lowNameBytes  uint64 = 1<<'$' | 1<<'-' | 1<<'.' | 0x3ff<<'0'
	highNameBytes uint64 = (1<<26-1)<<('A'-64) | 1<<('_'-64) | (1<<26-1)<<('a'-64)
)

func isNameByte(c byte) bool { return (lowNameBytes>>c|highNameBytes>>(c-64))&1 != 0 }

// peek skips blanks and comments, and returns the first byte of the next token.
func (l *lexer) peek() byte {
	for l.at < len(l.text) {
		switch c := l.text[l.at]; c {
		case ' ', '\n', '\t', '\r':
			l.at++
		case ';':
			comment, _, _ := strings.Cut(l.text[l.at:], "\n")
			l.at += len(comment)
			if rest, ok := strings.CutPrefix(comment, labelComment); ok {
				l.labelComment = numbered(rest[:nameLength(rest)])
			}
		default:
			return c
		}
	}
	return 0
}

func (l *lexer) scan() token {
	l.labelComment = -1
	c := l.peek()
	t := token{kind: tokenKind(c), number: -1, pos: l.at}
	switch {
	case l.at == len(l.text):
	case c == '%':
		l.sigil(&t, tokLocal)
	case c == '@':
		l.sigil(&t, tokGlobal)
	case c == '#':
		l.sigil(&t, tokHash)
	case c == '!':
		l.metadataName(&t)
	case c == '"' || c == '+' || isNameByte(c):
		l.bare(&t)
	default:
		l.at++
		t.kind = max(t.kind, ' ') // control characters are not to be taken for other kinds
	}
	return t
}

func (l *lexer) sigil(t *token, kind tokenKind) {
	l.at++
	t.kind = kind
	l.name(t)
}

func (l *lexer) name(t *token) {
	rest := l.text[l.at:]
	if !strings.HasPrefix(rest, `"`) {
		t.text = rest[:nameLength(rest)]
		t.number = numbered(t.text)
		l.at += len(t.text)
		return
	}
	quoted, _, closed := strings.Cut(rest[1:], `"`)
	if !closed {
		t.kind, l.at = tokUnclosed, len(l.text)
		return
	}
	t.text = unescape(quoted)
	l.at += len(quoted) + 2
}

func (l *lexer) metadataName(t *token) {
	l.at++
	start := l.at
	for l.at < len(l.text) && (isNameByte(l.text[l.at]) || l.text[l.at] == '\\') {
		l.at++
	}
	if name := l.text[start:l.at]; name != "" {
		t.kind, t.text, t.number = tokMetadata, unescape(name), numbered(name)
	}
}

// bare scans a word, number or string, any of which a colon turns into a label.
func (l *lexer) bare(t *token) {
	switch c := l.text[l.at]; {
	case c == '"':
		t.kind = tokString
	case c == '+':
		t.kind = tokNumber
		l.at++
	case c == '-' || source.IsDigit(c):
		t.kind = tokNumber
	default:
		t.kind = tokWord
	}
	l.name(t)
	switch rest := l.text[l.at:]; {
	case strings.HasPrefix(rest, ":"):
		t.kind = tokLabel
		l.at++
	case t.kind == tokNumber && strings.HasPrefix(rest, "+"): // in an exponent
		l.at += 1 + nameLength(rest[1:])
		t.text, t.number = l.text[t.pos:l.at], -1
	case t.kind == tokWord && t.text[0] == '$':
		l.at = t.pos
		l.sigil(t, tokComdat)
	}
}

func nameLength(s string) int {
	n := 0
	for n < len(s) && isNameByte(s[n]) {
		n++
	}
	return n
}

// numbered returns the number that s is, or -1.
func numbered(s string) int {
	if s == "" || len(s) > 9 {
		return -1
	}
	n := 0
	for _, c := range []byte(s) {
		if !source.IsDigit(c) {
			return -1
		}
		n = 10*n + int(c-'0')
	}
	return n
}

// unescape decodes \\ and \XX. Any other backslash stands for itself.
func unescape(s string) string {
	if !strings.Contains(s, `\`) {
		return s
	}
	out := make([]byte, 0, len(s))
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && strings.HasPrefix(s[i+1:], `\`) {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}
