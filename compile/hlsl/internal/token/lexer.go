package token

import (
	"strings"
	"unicode/utf8"

	"github.com/gpuobj/gpuobj/container/source"
)

// Lexer splits one file into preprocessing tokens.
type Lexer struct {
	File *File

	unit    *Unit
	text    string
	at      int
	flags   Flags // for the next token
	spliced bool  // the token that is being read may span lines
}

// NewLexer returns a lexer at the start of a file.
func NewLexer(unit *Unit, file *File) *Lexer {
	return &Lexer{File: file, unit: unit, text: file.Text, flags: LineStart}
}

// Pos returns the position of the next byte.
func (l *Lexer) Pos() Pos { return l.File.Base + Pos(l.at) }

func (l *Lexer) byteAt(i int) byte {
	if i < len(l.text) {
		return l.text[i]
	}
	return 0
}

// isWordByte leaves out the first bytes of the UTF-8 blocks that hold blanks and punctuation.
func isWordByte(c byte) bool {
	return source.IsWord(c) || c == '$' || c >= 0x80 && c != 0xc2 && c != 0xe2 && c != 0xef
}

// spliceEnd returns the offset after a backslash at i that joins two lines, or i if there is none.
func (l *Lexer) spliceEnd(i int) int {
	if l.byteAt(i) != '\\' {
		return i
	}
	end := i + 1
	for l.byteAt(end) == ' ' || l.byteAt(end) == '\t' {
		end++
	}
	if l.byteAt(end) != '\n' {
		return i
	}
	return end + 1
}

// AtLineEnd skips blanks and comments, and reports whether the line has no more tokens.
func (l *Lexer) AtLineEnd() bool {
	for l.at < len(l.text) {
		switch l.text[l.at] {
		case '\n':
			return true
		case ' ', '\t', '\f', '\v', 0, 0x1a: // the last ends a file in DOS
			l.at++
		case '/':
			if !l.skipComment() {
				return false
			}
		case '\\':
			end := l.spliceEnd(l.at)
			if end == l.at {
				return false
			}
			l.at = end
			continue
		case 0xc2, 0xef:
			const noBreakSpace, byteOrderMark = '\u00a0', '\ufeff'
			r, size := utf8.DecodeRuneInString(l.text[l.at:])
			if r != noBreakSpace && r != byteOrderMark {
				return false
			}
			l.at += size
		default:
			return false
		}
		l.flags |= AfterSpace
	}
	return true
}

func (l *Lexer) skipComment() bool {
	switch l.byteAt(l.at + 1) {
	case '/':
		l.skipRawLine()
	case '*':
		length := strings.Index(l.text[l.at+2:], "*/")
		if length < 0 {
			l.unit.Fatalf(l.Pos(), "unterminated /* comment")
		}
		l.at += length + len("/**/")
	default:
		return false
	}
	return true
}

// skipRawLine moves to the first line end that no backslash hides.
func (l *Lexer) skipRawLine() {
	for {
		l.at += len(l.rawLine())
		last := l.at - 1 // the comment's slashes stop this
		for l.text[last] == ' ' || l.text[last] == '\t' {
			last--
		}
		if l.at == len(l.text) || l.text[last] != '\\' {
			return
		}
		l.at++
	}
}

// rawLine returns the text up to the next line end, hidden or not.
func (l *Lexer) rawLine() string {
	rest := l.text[l.at:]
	if n := strings.IndexByte(rest, '\n'); n >= 0 {
		return rest[:n]
	}
	return rest
}

// RestOfLine returns the text from here to the end of the line, and moves there.
func (l *Lexer) RestOfLine() string {
	start := l.at
	if line := l.rawLine(); strings.IndexByte(line, '/') < 0 && strings.IndexByte(line, '\\') < 0 {
		l.at += len(line) // nothing can hide its end
	}
	for l.at < len(l.text) && l.text[l.at] != '\n' {
		switch c := l.text[l.at]; {
		case c == '/' && l.skipComment():
		case c == '"':
			l.quoted()
		case c == '\\':
			l.at = max(l.spliceEnd(l.at), l.at+1)
		default:
			l.at++
		}
	}
	return l.text[start:l.at]
}

// SkipToDirective passes over lines until the next token is a # that starts one, or the end.
func (l *Lexer) SkipToDirective() {
	for l.RestOfLine(); l.at < len(l.text); l.RestOfLine() {
		l.at++
		if !l.AtLineEnd() && l.text[l.at] == '#' {
			l.flags = LineStart
			return
		}
	}
}

// HeaderName reads "name" or <name>, in which a backslash is an ordinary character.
func (l *Lexer) HeaderName() (name string, angled, ok bool) {
	if l.AtLineEnd() || l.text[l.at] != '"' && l.text[l.at] != '<' {
		return "", false, false
	}
	closer := `"`
	if angled = l.text[l.at] == '<'; angled {
		closer = ">"
	}
	if name, _, ok = strings.Cut(l.rawLine()[1:], closer); ok {
		l.at += len(name) + 2
	}
	return name, angled, ok
}

// skipSpaces and startsToken spare Next nearly every call of AtLineEnd.
func (l *Lexer) skipSpaces() {
	text, at := l.text, l.at
	for ; at < len(text) && text[at] == ' '; at++ {
		l.flags |= AfterSpace
	}
	l.at = at
}

func startsToken(c byte) bool { return ' ' < c && c < 0x80 && c != '/' && c != '\\' }

// Next returns the next token.
func (l *Lexer) Next() Token {
	for l.skipSpaces(); !startsToken(l.byteAt(l.at)) && l.AtLineEnd(); l.skipSpaces() {
		if l.at == len(l.text) {
			return Token{Pos: l.Pos(), Flags: LineStart}
		}
		l.at++
		l.flags = LineStart
	}
	t, start := Token{Pos: l.Pos(), Flags: l.flags}, l.at
	l.flags = 0
	switch c := l.text[l.at]; {
	case source.IsDigit(c) || c == '.' && source.IsDigit(l.byteAt(l.at+1)):
		t.Kind = Number
		l.number()
	case isWordByte(c):
		t.Kind = Ident
		l.word()
	case c == '"' || c == '\'':
		t.Kind, l.spliced = l.quoted(), true
	default:
		if t.Sym = l.punctuation(); t.Sym != None {
			t.Kind = Punct
			l.at += len(spellings[t.Sym])
			return t
		}
		_, size := utf8.DecodeRuneInString(l.text[l.at:])
		t.Kind = Stray
		l.at += size
	}
	text := l.text[start:l.at]
	if l.spliced {
		text, l.spliced = strings.ReplaceAll(text, "\\\n", ""), false
	}
	t.Sym = l.unit.Intern(text)
	return t
}

func (l *Lexer) word() {
	for {
		text, at := l.text, l.at
		for at < len(text) && isWordByte(text[at]) {
			at++
		}
		if l.at = at; l.byteAt(l.at) != '\\' || l.byteAt(l.at+1) != '\n' || !isWordByte(l.byteAt(l.at+2)) {
			return
		}
		l.at, l.spliced = l.at+2, true
	}
}

// number reads a preprocessing number, but stops before a swizzle as in 0.5.xxx.
func (l *Lexer) number() {
	exponent := byte('e')
	if l.byteAt(l.at+1)|0x20 == 'x' {
		exponent = 'p'
	}
	for {
		l.word()
		c, next := l.byteAt(l.at), l.byteAt(l.at+1)
		switch {
		case c == '.' && next != 'x' && next != 'r':
		case (c == '+' || c == '-') && l.text[l.at-1]|0x20 == exponent:
		case c == '#' && strings.HasPrefix(l.text[l.at-1:], ".#INF"):
		default:
			return
		}
		l.at++
	}
}

func (l *Lexer) quoted() Kind {
	quote := l.text[l.at]
	for i := l.at + 1; i < len(l.text) && l.text[i] != '\n'; i++ {
		switch l.text[i] {
		case '\\':
			i++
		case quote:
			if l.at = i + 1; quote == '"' {
				return String
			}
			return Char
		}
	}
	l.at++
	return Stray
}

// punctuation returns the longest punctuator that starts here.
func (l *Lexer) punctuation() Sym {
	// The forms of one character: alone, doubled, before =, and doubled before =.
	var forms [4]Sym
	c := l.text[l.at]
	switch c {
	case '(':
		return LParen
	case ')':
		return RParen
	case '[':
		return LBracket
	case ']':
		return RBracket
	case '{':
		return LBrace
	case '}':
		return RBrace
	case ',':
		return Comma
	case ';':
		return Semicolon
	case '?':
		return Question
	case '~':
		return Tilde
	case '.':
		if strings.HasPrefix(l.text[l.at:], "...") {
			return Ellipsis
		}
		return Dot
	case '-':
		if l.byteAt(l.at+1) == '>' {
			return Arrow
		}
		forms = [4]Sym{Minus, Decrement, MinusAssign}
	default:
		if int(c) >= len(operatorForms) {
			return None
		}
		forms = operatorForms[c]
	}
	switch next := l.byteAt(l.at + 1); {
	case next == c && forms[3] != None && l.byteAt(l.at+2) == '=':
		return forms[3]
	case next == c && forms[1] != None:
		return forms[1]
	case next == '=' && forms[2] != None:
		return forms[2]
	}
	return forms[0]
}

var operatorForms = [...][4]Sym{
	':': {Colon, ColonColon},
	'#': {Hash, HashHash},
	'=': {Assign, Equal},
	'!': {Not, None, NotEqual},
	'+': {Plus, Increment, PlusAssign},
	'*': {Star, None, StarAssign},
	'/': {Slash, None, SlashAssign},
	'%': {Percent, None, PercentAssign},
	'^': {Xor, None, XorAssign},
	'&': {And, AndAnd, AndAssign},
	'|': {Or, OrOr, OrAssign},
	'<': {Less, Shl, LessEqual, ShlAssign},
	'>': {Greater, Shr, GreaterEqual, ShrAssign},
}
