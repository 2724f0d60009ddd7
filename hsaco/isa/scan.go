package isa

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// scanner reads the tokens of a line. After the first error it is at the end, and every result is zero.
// Between calls it rests at the start of a token.
type scanner struct {
	line string
	at   int
	wording
	err   SyntaxError // none while its message is empty
	depth int         // of nested expressions
	named bool        // an expression ran into a name
}

// maxDepth bounds the nesting of an expression.
const maxDepth = 64

func (s *scanner) ok() bool { return s.err.Msg == "" }

func (s *scanner) failAt(offset int, message string) {
	if s.ok() {
		s.err = SyntaxError{offset, message}
	}
	s.at = len(s.line)
}

func (s *scanner) fail(message string) { s.failAt(s.at, message) }

// peek returns the next byte, or 0 at the end.
func (s *scanner) peek() byte { return s.peekAt(0) }

func (s *scanner) peekAt(ahead int) byte {
	if s.at+ahead < len(s.line) {
		return s.line[s.at+ahead]
	}
	return 0
}

func (s *scanner) atEnd() bool { return s.at >= len(s.line) }

// advance passes n bytes, and any space and comments after them.
func (s *scanner) advance(n int) {
	for s.at += n; s.at < len(s.line); s.at++ {
		switch c := s.line[s.at]; {
		case c <= ' ' && c != 0:
		case c == ';' || c == '/' && s.peekAt(1) == '/':
			s.line = s.line[:s.at]
			return
		case c == '/' && s.peekAt(1) == '*':
			length := strings.Index(s.line[s.at+2:], "*/")
			if length < 0 {
				s.fail("this comment does not end")
				return
			}
			s.at += length + 3
		default:
			return
		}
	}
}

func (s *scanner) accept(c byte) bool {
	if s.peek() != c {
		return false
	}
	s.advance(1)
	return true
}

func (s *scanner) expect(c byte) {
	if !s.accept(c) {
		s.fail(fmt.Sprintf("expected %q", c))
	}
}

func startsWord(c byte) bool { return source.IsLetter(c) || c == '_' }

// digitValue returns the value of a lower-case hexadecimal digit.
func digitValue(c byte) int { return strings.IndexByte("0123456789abcdef", c) }

// peekWord returns the letters and digits that come next.
func (s *scanner) peekWord() string {
	end := s.at
	for end < len(s.line) && source.IsWord(s.line[end]) {
		end++
	}
	return s.line[s.at:end]
}

func (s *scanner) word() string {
	word := s.peekWord()
	s.advance(len(word))
	return word
}

// placedWord also returns where the word starts.
func (s *scanner) placedWord() (int, string) {
	start := s.at
	return start, s.word()
}

// acceptCall passes "name(".
func (s *scanner) acceptCall(name string) bool {
	if !strings.HasPrefix(s.line[s.at:], name) {
		return false
	}
	start := s.at
	if s.advance(len(name)); s.accept('(') {
		return true
	}
	s.at = min(start, len(s.line))
	return false
}

// choice reads one of some names, and returns its index.
func (s *scanner) choice(names []string) int64 {
	start, word := s.placedWord()
	if i := slices.Index(names, word); i >= 0 {
		return int64(i)
	}
	s.failAt(start, "expected one of "+strings.Join(names, ", "))
	return 0
}

// float reads a number if it is written with a point or an exponent.
func (s *scanner) float() (value float64, ok bool) {
	end := s.at
	digits := func(signed bool) bool {
		if signed && end < len(s.line) && (s.line[end] == '-' || s.line[end] == '+') {
			end++
		}
		start := end
		for end < len(s.line) && source.IsDigit(s.line[end]) {
			end++
		}
		return end > start
	}
	whole := digits(true)
	if end < len(s.line) && s.line[end] == '.' {
		end++
		ok = digits(false) || whole
	}
	if (ok || whole) && end < len(s.line) && s.line[end]|0x20 == 'e' {
		end++
		ok = digits(true)
	}
	if !ok {
		return 0, false
	}
	value, err := strconv.ParseFloat(s.line[s.at:end], 64)
	if err != nil {
		s.fail("this number is out of range")
		return 0, true
	}
	s.advance(end - s.at)
	return value, true
}

// between reads an integer that must lie in a range.
func (s *scanner) between(least, greatest int64) int64 {
	start := s.at
	n := s.integer()
	if n < least || n > greatest {
		s.failAt(start, fmt.Sprintf("expected a number from %d to %d", least, greatest))
		return least
	}
	return n
}

// integer reads a constant expression.
func (s *scanner) integer() int64 { return s.binary(1) }

// operator returns the binary operator that comes next, with the GNU assembler's precedence, or 0.
func (s *scanner) operator() (op byte, length, precedence int) {
	switch op = s.peek(); op {
	case '+', '-':
		return op, 1, 1
	case '|', '&', '^':
		return op, 1, 2
	case '*', '/', '%':
		return op, 1, 3
	case '<', '>':
		if s.peekAt(1) == op {
			return op, 2, 3
		}
	}
	return 0, 0, 0
}

func (s *scanner) binary(least int) int64 {
	left := s.unary()
	for {
		op, length, precedence := s.operator()
		if precedence < least {
			return left
		}
		s.advance(length)
		start := s.at
		right := s.binary(precedence + 1)
		if right == 0 && (op == '/' || op == '%') {
			s.failAt(start, "division by zero")
			return 0
		}
		left = apply(op, left, right)
	}
}

func apply(op byte, a, b int64) int64 {
	switch op {
	case '+':
		return a + b
	case '-':
		return a - b
	case '|':
		return a | b
	case '&':
		return a & b
	case '^':
		return a ^ b
	case '*':
		return a * b
	case '/':
		return a / b
	case '%':
		return a % b
	case '<':
		return a << uint64(b)
	}
	return int64(uint64(a) >> uint64(b))
}

func (s *scanner) unary() (value int64) {
	if s.depth++; s.depth > maxDepth {
		s.fail("this expression is nested too deeply")
	}
	switch c := s.peek(); {
	case source.IsDigit(c):
		digits := s.peekWord()
		n, err := strconv.ParseUint(digits, 0, 64)
		if value = int64(n); err != nil {
			s.fail("this is not a number of up to 64 bits")
		} else {
			s.advance(len(digits))
		}
	case s.accept('-'):
		value = -s.unary()
	case s.accept('+'):
		value = s.unary()
	case s.accept('~'):
		value = ^s.unary()
	case s.accept('('):
		value = s.integer()
		s.expect(')')
	default:
		var ok bool
		if value, ok = versionConstant(s.peekWord()); ok {
			s.word()
			break
		}
		s.named = s.named || s.ok() && startsName(c)
		s.fail("expected a number")
	}
	s.depth--
	return value
}

func startsName(c byte) bool { return startsWord(c) || c == '.' || c == '$' || c == '"' || c >= 0x80 }

// expressionText reads up to the comma that ends an operand, to a closing mark that it did not open, or to the end.
func (s *scanner) expressionText() string {
	start, end, depth := s.at, s.at, 0
	for !s.atEnd() {
		length := 1
		switch c := s.peek(); {
		case c == '"':
			for length < len(s.line)-s.at && s.peekAt(length) != '"' {
				if length++; s.peekAt(length-1) == '\\' {
					length++
				}
			}
			length = min(length+1, len(s.line)-s.at)
		case c == '(':
			depth++
		case depth == 0 && (c == ',' || c == ')' || c == ':' && s.peekAt(1) == ':'):
			return s.line[start:end]
		case c == ')':
			depth--
		}
		end = s.at + length
		s.advance(length)
	}
	return s.line[start:end]
}
