package llvm

import (
	"math"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

// Parse reads and verifies a module for the compiler. It takes LLVM 3.7 text, current
// LLVM text, and all that [Print] writes. A fault in the text is a [*source.Error],
// and so are those that later phases report through the module's Errorf.
//
// If the text uses ptr anywhere, all its pointers become opaque. Intrinsics need no
// declaration, and each signature that one is called with gets a function of its
// own, under the name as written. Debug info is dropped.
func Parse(file, text string) (*ir.Module, error) {
	m, err := parse(file, text, typedPointers)
	if err == errOpaque { //nolint:errorlint // never wrapped
		return parse(file, text, opaquePointers)
	}
	return m, err
}

// mode is what a parser takes the text to be.
type mode uint8

const (
	typedPointers mode = iota
	opaquePointers
	exactDXIL // keep debug info, and supply nothing that the text leaves out
)

type parser struct {
	lexer
	tok  token
	file string
	mode mode
	m    *ir.Module

	structs   scope[*ir.Type]
	symbols   scope[*ir.Value]
	nodes     scope[*ir.Metadata]
	groups    map[int]ir.AttributeSet
	groupUses []groupUse
	onlyGroup map[int]*ir.Attributes // see keepAttributes
	intrinsic []intrinsicCall
	deferred  []func() // what needs every symbol to be defined
	body      body

	typeDepth, valueDepth int
	args                  []*ir.Value    // a stack of operands being gathered
	ops                   []*ir.Metadata // and one for metadata
	instrs                []*ir.Value    // of the block being parsed
	params                []token        // and the names of its function's parameters
	types                 []*ir.Type     // a stack of types being gathered
}

// bailout unwinds the parser at the first fault.
type bailout struct{ err error }

func parse(file, text string, mode mode) (m *ir.Module, err error) {
	p := &parser{lexer: lexer{text: text}, file: file, mode: mode, m: ir.NewModule(), groups: map[int]ir.AttributeSet{}}
	p.m.Locator, p.onlyGroup = locator{file, text}, map[int]*ir.Attributes{}
	defer func() {
		switch r := recover().(type) {
		case nil:
		case bailout:
			m, err = nil, r.err
		default:
			panic(r)
		}
	}()
	for p.next(); p.tok.kind != tokEnd; {
		p.topLevel()
	}
	p.finish()
	if err := ir.Verify(p.m); err != nil {
		return nil, err
	}
	return p.m, nil
}

// locator takes a position to be a byte offset plus one.
type locator struct{ file, text string }

func (l locator) ErrorAt(pos ir.Pos, msg string) error {
	return source.Errorf(l.file, l.text, int(pos)-1, "%s", msg)
}

func (t token) place() ir.Pos { return ir.Pos(t.pos + 1) }

func (p *parser) failAt(pos int, msg string) {
	panic(bailout{source.Errorf(p.file, p.text, pos, "%s", msg)})
}

func (p *parser) fail(msg string) { p.failAt(p.tok.pos, msg) }

// spelling returns the token at pos as it is written.
func (p *parser) spelling(pos int) string {
	l := lexer{text: p.text, at: pos}
	l.scan()
	return source.Printable(p.text[pos:min(l.at, pos+100)])
}

func (p *parser) expected(what string, known ...string) {
	switch p.tok.kind {
	case tokEnd:
		p.fail("expected " + what + ", found the end of the text")
	case tokUnclosed:
		p.fail("this string has no closing quote")
	}
	p.fail("expected " + what + ", found '" + p.spelling(p.tok.pos) + "'" + source.Suggest(p.tok.text, slices.Values(known)))
}

// here is a call so that Go evaluates it before any call to its right.
func (p *parser) here() int { return p.tok.pos }

func (p *parser) next() token {
	t := p.tok
	p.tok = p.scan()
	return t
}

func (p *parser) accept(kind tokenKind) bool {
	if p.tok.kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(mark tokenKind) {
	if !p.accept(mark) {
		p.expected("'" + string(rune(mark)) + "'")
	}
}

// word returns the current token if it is a word, and otherwise "".
func (p *parser) word() string {
	if p.tok.kind != tokWord {
		return ""
	}
	return p.tok.text
}

func (p *parser) acceptWord(word string) bool { return p.word() == word && p.accept(tokWord) }

func (p *parser) expectWord(word string) {
	if !p.acceptWord(word) {
		p.expected("'" + word + "'")
	}
}

// acceptOneOf takes one of the words and returns it, or returns "".
func (p *parser) acceptOneOf(words ...string) string {
	if !slices.Contains(words, p.word()) {
		return ""
	}
	return p.next().text
}

func acceptKeyword[T comparable](p *parser, words keywords[T]) (T, bool) {
	value, ok := words.value(p.word())
	return value, ok && p.accept(tokWord)
}

// enum is a small number that prints as a keyword.
type enum interface {
	~uint8 | ~uint16
	String() string
}

// acceptEnum takes the keyword of a value from 1 to last, or returns zero.
func acceptEnum[T enum](p *parser, last T) T {
	for v := last; v > 0; v-- {
		if p.acceptWord(v.String()) {
			return v
		}
	}
	return 0
}

// expectEnum takes the keyword of a value from first to last.
func expectEnum[T enum](p *parser, what string, first, last T) T {
	for v, word := first, p.word(); v <= last && word != ""; v++ {
		if v.String() == word {
			p.next()
			return v
		}
	}
	var known []string
	for v := first; v <= last; v++ {
		known = append(known, v.String())
	}
	p.expected(what, known...)
	return first
}

func (p *parser) quoted() string {
	if p.tok.kind != tokString {
		p.expected("a string")
	}
	return p.next().text
}

func (p *parser) unsigned(most uint64) uint64 {
	n, err := strconv.ParseUint(p.tok.text, 10, 64)
	if p.tok.kind != tokNumber || err != nil || n > most {
		p.expected("a number from 0 to " + strconv.FormatUint(most, 10))
	}
	p.next()
	return n
}

func (p *parser) alignment() uint32 {
	at, n := p.here(), p.unsigned(math.MaxUint32)
	if n == 0 || n&(n-1) != 0 {
		p.failAt(at, "the alignment must be a power of two")
	}
	return uint32(n)
}

// list parses items with commas between them, up to and including the closing mark.
func (p *parser) list(closing tokenKind, item func()) {
	for more := p.tok.kind != closing; more; more = p.accept(',') {
		item()
	}
	p.expect(closing)
}

// parenthesised skips balanced parentheses and returns the text between them.
func (p *parser) parenthesised() string {
	start := p.tok.pos + 1
	p.expect('(')
	for depth := 0; depth > 0 || p.tok.kind != ')'; p.next() {
		switch p.tok.kind {
		case '(':
			depth++
		case ')':
			depth--
		case tokEnd, tokUnclosed:
			p.expected("')'")
		}
	}
	return p.text[start:p.next().pos]
}

// descend counts one more level of nesting, which the caller takes off again.
func (p *parser) descend(depth *int) {
	*depth++
	if err := container.SyntaxDepth.Check(*depth); err != nil {
		p.fail(err.Error())
	}
}

// name returns the name that the IR keeps for a token: none for a number.
func (t token) name() string {
	if t.number >= 0 {
		return ""
	}
	return t.text
}

func (t token) String() string {
	if t.number >= 0 {
		return strconv.Itoa(t.number)
	}
	return source.Printable(t.text)
}
