package sm4

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// A parser is the direction from text to an instruction.
type parser struct {
	scanner
	start  int  // where the instruction's mnemonic is
	depth  int  // of operands inside indices
	spaces bool // whether the profile has register spaces
}

func (p *parser) text(s string) {
	switch {
	case p.accept(s):
	case p.inWord() && s[0] == ' ':
		p.unknownSuffix()
	default:
		p.expected(quote(strings.TrimSpace(s)))
	}
}

// unknownSuffix fails in the middle of a word, whose start has been understood.
func (p *parser) unknownSuffix() {
	if strings.ContainsAny(p.src[p.start:p.at], " \t") {
		p.failAt(p.at, "unexpected %s", quote(p.upcoming()))
		return
	}
	p.take(source.IsWord)
	p.unknown(p.start, "instruction", mnemonicNames())
}

// unknown fails on the name that runs from start to the current position.
func (p *parser) unknown(start int, what string, known []string) {
	name := p.src[start:p.at]
	p.failAt(start, "unknown %s %s%s", what, quote(name), source.Suggest(name, slices.Values(known)))
}

func (p *parser) optional(_ bool, s string) bool { return p.accept(s) }

func (p *parser) more(bool) bool {
	if p.inWord() {
		return true
	}
	return p.next() != '\n' && p.peek() != '}'
}

func (p *parser) named(_ bool, names []string) bool {
	n, _ := p.longest(names)
	return n >= 0
}

func (p *parser) reject(why string) { p.failAt(p.start, "%s", why) }

func (p *parser) integer(_, least, most int64) int64 {
	numeral, at := p.numeral()
	digits, negative := strings.CutPrefix(numeral, "-")
	magnitude, err := parseUnsigned(digits, 63)
	p.checkNumber(numeral, at, err)
	n := int64(magnitude)
	if negative {
		n = -n
	}
	if n < least || n > most {
		p.failAt(at, "%d is not between %d and %d", n, least, most)
	}
	return n
}

// longest returns the index of the longest name that comes next, or -1, and where that name ends.
func (p *parser) longest(names []string) (n, end int) {
	start := p.at
	n, end = -1, start
	for i, name := range names {
		if name != "" && p.accept(name) && p.at > end {
			n, end = i, p.at
		}
		p.at = start
	}
	return n, end
}

func (p *parser) name(_, most uint32, names []string) uint32 {
	if n, end := p.longest(names); n >= 0 {
		p.at = end
		return uint32(n)
	}
	if source.IsDigit(p.next()) {
		return uint32(p.integer(0, 0, int64(most)))
	}
	known := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" })
	if start := p.at; p.take(source.IsWord) != "" {
		p.unknown(start, "name", known)
	}
	p.expected("a name such as " + known[0])
	return 0
}

func (p *parser) components(uint32) uint32 {
	p.next()
	start := p.at
	return uint32(p.selected(p.take(source.IsLetter), start, Mask))
}

// selected returns the Components that some letters stand for.
func (p *parser) selected(letters string, at int, selection Selection) (components uint8) {
	for i := range len(letters) {
		c := strings.IndexByte(componentLetters, lower(letters[i]))
		switch {
		case c < 0:
			p.failAt(at+i, "a component is x, y, z or w, not %s", quote(letters[i:i+1]))
			return 0
		case selection != Mask:
			components |= uint8(c) << (2 * i)
		case components>>c != 0:
			p.failAt(at, "a mask names each component once, in the order xyzw")
		default:
			components |= 1 << c
		}
	}
	switch n := len(letters); {
	case selection < Mask && n > 0:
		p.failAt(at, "{%s} takes no components", selectionNames[selection])
	case selection == Swizzle && n != 4, selection == Select && n != 1:
		p.failAt(at, "a source has one component or a swizzle of four, not %d", n)
	}
	return components
}

func (p *parser) value(_ uint32, r role) uint32 {
	numeral, at := p.numeral()
	bits, err := parseValue(numeral, r)
	p.checkNumber(numeral, at, err)
	return bits
}

func (p *parser) quoted(string) string {
	if p.next() != '"' {
		p.expected("a quoted string")
		return ""
	}
	literal, _ := strconv.QuotedPrefix(p.src[p.at:]) // empty on failure, which Unquote reports
	s, err := strconv.Unquote(literal)
	if err != nil {
		p.failAt(p.at, "the string is not closed, or has a bad escape")
	}
	p.at += len(literal)
	return s
}
