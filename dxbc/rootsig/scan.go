package rootsig

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/dxbc"
)

const (
	punctuation = "(),=|"
	spaces      = " \t\r\n"
)

// scanner holds one token of the text. After the first error the token stays empty.
type scanner struct {
	text  string
	token string // empty at the end
	at    int    // where the token starts
	err   error
}

func (s *scanner) next() {
	if s.err != nil {
		return
	}
	rest := strings.TrimLeft(s.text[s.at+len(s.token):], spaces)
	s.at, s.token = len(s.text)-len(rest), rest
	if end := strings.IndexAny(rest, punctuation+spaces); end >= 0 {
		s.token = rest[:max(end, 1)]
	}
}

func (s *scanner) failAt(at int, format string, args ...any) {
	if s.err == nil {
		s.err, s.token = source.Errorf("", s.text, at, format, args...), ""
	}
}

// expected fails at the token, and suggests the nearest of the known words.
func (s *scanner) expected(what string, known ...string) {
	if s.token == "" {
		s.failAt(s.at, "expected %s, but the root signature ends", what)
		return
	}
	s.failAt(s.at, "expected %s, found %q%s", what, s.token, source.Suggest(s.token, slices.Values(known)))
}

// accept passes over the token if it is word, in any letter case.
func (s *scanner) accept(word string) bool {
	found := strings.EqualFold(s.token, word)
	if found {
		s.next()
	}
	return found
}

func (s *scanner) expect(mark string) {
	if !s.accept(mark) {
		s.expected("'" + mark + "'")
	}
}

func (s *scanner) number() uint32 {
	n, err := strconv.ParseUint(strings.TrimPrefix(s.token, "+"), 10, 32)
	if err != nil {
		s.expected("a decimal number below 2^32")
	}
	s.next()
	return uint32(n)
}

// numberOr takes a number, or the word that stands for the largest.
func (s *scanner) numberOr(word string) uint32 {
	if s.accept(word) {
		return math.MaxUint32
	}
	return s.number()
}

func (s *scanner) float() float32 {
	digits := strings.TrimSuffix(strings.ToLower(s.token), "f")
	v, err := strconv.ParseFloat(digits, 64)
	if err != nil || math.Abs(v) > math.MaxFloat32 || strings.Trim(digits, "0123456789+-.e") != "" {
		s.expected("a number within the range of a float")
	}
	if s.next(); v == 0 && !strings.ContainsAny(digits, ".e") {
		return 0 // an integer has no sign at zero
	}
	return float32(v)
}

// register returns the class and number of a token such as t3, and whether it is one.
func (s *scanner) register() (class dxbc.ResourceClass, n uint32, ok bool) {
	for class, c := range classes {
		if digits, found := strings.CutPrefix(s.token, string(c.letter)); found {
			n, err := strconv.ParseUint(digits, 10, 32)
			return dxbc.ResourceClass(class), uint32(n), err == nil
		}
	}
	return 0, 0, false
}

// index takes one of T's keywords, and returns its place among T's names.
func index[T dxbc.Vocabulary](s *scanner, what, prefix string) int {
	var known []string
	for i, word := range keywords[T](prefix) {
		if s.accept(word) {
			return i
		}
		known = append(known, word)
	}
	s.expected(what, known...)
	return 0
}

func enum[T dxbc.Vocabulary](s *scanner, v *T, what, prefix string) func() {
	return func() { *v = T(index[T](s, what, prefix)) }
}

// flags takes 0, or keywords joined by bars.
func flags[T dxbc.Vocabulary](s *scanner) (set T) {
	if s.accept("0") {
		return 0
	}
	for more := true; more; more = s.accept("|") {
		set |= 1 << index[T](s, "a flag", "")
	}
	return set
}
