package sm4

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// A scanner reads tokens in any letter case. Its first error sticks, and leaves it at the end of the text.
type scanner struct {
	src    string
	at     int
	braces int // how many are open: inside them a line end is a blank
	err    *source.Error
}

func lower(c byte) byte {
	if c >= 'A' && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}

func (s *scanner) failAt(at int, format string, args ...any) {
	if s.err == nil {
		s.err = source.Errorf("", s.src, at, format, args...)
	}
	s.at = len(s.src)
}

// expected fails, naming the token that stands in the place of what.
func (s *scanner) expected(what string) {
	found := "the end of the line"
	if s.next() != '\n' {
		found = quote(s.upcoming())
	}
	s.failAt(s.at, "expected %s, found %s", what, found)
}

// quote makes a piece of the input fit for a message.
func quote(s string) string {
	const longest = 40
	if len(s) > longest {
		s = s[:longest] + "..."
	}
	return strconv.QuoteToASCII(s)
}

// upcoming returns the word or the character at the current position.
func (s *scanner) upcoming() string {
	ahead := *s
	if word := ahead.take(source.IsWord); word != "" {
		return word
	}
	for _, c := range s.src[s.at:] {
		return string(c)
	}
	return ""
}

// peek returns the current byte. The text behaves as if it ended in line ends.
func (s *scanner) peek() byte {
	if s.at < len(s.src) {
		return s.src[s.at]
	}
	return '\n'
}

// next skips blanks and comments, and returns the byte after them.
func (s *scanner) next() byte {
	for ; s.at < len(s.src); s.at++ {
		switch c := s.src[s.at]; {
		case c == ' ', c == '\t', c == '\r', c == '\n' && s.braces > 0:
		case c == '/' && strings.HasPrefix(s.src[s.at:], "//"), c == '#' && strings.HasPrefix(s.src[s.at:], "#line"):
			s.take(func(c byte) bool { return c != '\n' })
			s.at--
		default:
			return c
		}
	}
	return '\n'
}

// nextLine skips empty lines, and reports whether any text is left.
func (s *scanner) nextLine() bool {
	for s.next() == '\n' && s.at < len(s.src) {
		s.at++
	}
	return s.at < len(s.src)
}

func (s *scanner) endLine() {
	if s.next() != '\n' {
		s.expected("the end of the line")
	}
}

func (s *scanner) take(wanted func(byte) bool) string {
	start := s.at
	for s.at < len(s.src) && wanted(s.src[s.at]) {
		s.at++
	}
	return s.src[start:s.at]
}

func (s *scanner) inWord() bool {
	return s.at > 0 && source.IsWord(s.peek()) && source.IsWord(s.src[s.at-1])
}

// accept reads want if it comes next. Blanks may surround punctuation, and may not split a word.
func (s *scanner) accept(want string) bool {
	at, braces := s.at, s.braces
	if s.match(want) {
		return true
	}
	s.at, s.braces = at, braces
	return false
}

// match is accept without the retreat: it stops at the first difference.
func (s *scanner) match(want string) bool {
	for i := range len(want) {
		c := want[i]
		if c == ' ' || c == '\n' {
			if s.inWord() {
				return false
			}
			continue
		}
		if !source.IsWord(c) || c != '_' && (i == 0 || !source.IsWord(want[i-1])) {
			s.next()
		}
		if lower(s.peek()) != lower(c) {
			return false
		}
		s.at++
		s.braces += int(bit(c == '{')) - int(bit(c == '}'))
	}
	return want == "" || !source.IsLetter(want[len(want)-1]) || !source.IsLetter(s.peek())
}

// numeral returns the characters of a number of any kind, and where they start.
func (s *scanner) numeral() (string, int) {
	s.next()
	start := s.at
	s.accept("-")
	s.take(func(c byte) bool { return source.IsWord(c) || c == '.' })
	if _, hex := cutHex(s.src[start:s.at]); !hex && s.at > start && lower(s.src[s.at-1]) == 'e' {
		if c := s.peek(); c == '+' || c == '-' {
			s.at++
			s.take(source.IsWord)
		}
	}
	if s.at == start {
		s.expected("a number")
	}
	return s.src[start:s.at], start
}

// checkNumber fails if converting a numeral did.
func (s *scanner) checkNumber(numeral string, at int, err error) {
	if err != nil {
		s.failAt(at, "%s %s", quote(numeral), numberProblem(err))
	}
}
