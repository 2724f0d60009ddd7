package parse

import (
	"errors"
	"sort"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// skeleton is text for the library to parse, and the way back to the file.
type skeleton struct {
	doc    *Document
	out    []byte
	shifts []shift // in order

	shapes     map[string]shape // by text
	shapesSize int              // of those texts
	scratch    []byte
}

// placeholder stands for any value in a skeleton.
const placeholder = "'x'"

// shift says that the skeleton's text at one offset came from another in the file.
type shift struct {
	skeleton, file int
	lifted         Node // Empty, unless that text is a placeholder
}

// shape is the library's parse of a text.
type shape struct {
	root  ast.Node
	lines []int // where each line starts
}

// maxShapesSize bounds the memory of the shapes, which is some hundred times their text's.
const maxShapesSize = 16 << 10

// syntaxError is the library's error.
type syntaxError interface {
	error
	GetToken() *token.Token
	GetMessage() string
}

const expectedKey = `expected a key, then ":" and a space`

// explain rewords the library's commonest messages to name their cause.
func explain(message string) string {
	switch {
	case message == "non-map value is specified":
		return expectedKey
	case strings.HasPrefix(message, "value is not allowed in this context"):
		return "nothing is expected here; check the indentation"
	case message == "mapping value is not allowed in this context":
		return `a value that holds ": " needs quotes, and a nested key needs a line of its own`
	}
	return message
}

// take removes the text from an offset on, and returns the tree that it makes between a
// prefix and a suffix, with the lifted nodes in their places.
func (s *skeleton) take(from int, prefix, suffix string) (Node, error) {
	first := sort.Search(len(s.shifts), func(i int) bool { return s.shifts[i].skeleton >= from })
	s.scratch = append(append(append(s.scratch[:0], prefix...), s.out[from:]...), suffix...)
	shape, err := s.shapeOf(s.scratch)
	c := converter{doc: s.doc, lines: shape.lines, shifts: s.shifts[first:], start: from - len(prefix)}
	s.out, s.shifts = s.out[:from], s.shifts[:first]
	if syntax, ok := errors.AsType[syntaxError](err); ok {
		return Node{}, s.doc.Errorf(new(c.node(Empty, syntax.GetToken())).Position(), "%s", explain(syntax.GetMessage()))
	} else if err != nil {
		return Node{}, err
	}
	root := c.convert(shape.root)
	if lost := c.nextLifted(); lost.Kind != Empty { // which would have put later values out of step
		c.unexpected(lost)
	}
	return root, c.err
}

func (s *skeleton) shapeOf(text []byte) (shape, error) {
	found, known := s.shapes[string(text)]
	if known {
		return found, nil
	}
	found.lines = []int{0}
	for i, b := range text {
		if b == '\n' {
			found.lines = append(found.lines, i+1)
		}
	}
	file, err := parser.ParseBytes(text, 0, parser.AllowDuplicateMapKey())
	if err != nil {
		return found, err
	}
	if s.shapesSize += len(text); s.shapes == nil || s.shapesSize > maxShapesSize {
		s.shapes, s.shapesSize = map[string]shape{}, len(text)
	}
	found.root = file.Docs[0].Body
	s.shapes[string(text)] = found
	return found, nil
}

// converter turns the library's tree into Nodes.
type converter struct {
	doc    *Document
	lines  []int
	shifts []shift
	start  int // of the shape's text, as shifts count
	used   int // how many shifts have been passed in the search for placeholders
	err    error
}

// node returns a new node at the place in the file that a token came from.
func (c *converter) node(kind Kind, t *token.Token) Node {
	at := c.start
	if t != nil {
		at += c.lines[min(t.Position.Line, len(c.lines))-1] + t.Position.Column - 1
	}
	i := sort.Search(len(c.shifts), func(i int) bool { return c.shifts[i].skeleton > at })
	return Node{Kind: kind, offset: int32(c.shifts[max(i-1, 0)].file)}
}

// nextLifted returns the node of the next placeholder, or an Empty one after the last.
func (c *converter) nextLifted() (n Node) {
	for ; n.Kind == Empty && c.used < len(c.shifts); c.used++ {
		n = c.shifts[c.used].lifted
	}
	return n
}

func (c *converter) unexpected(n Node) {
	if c.err == nil {
		c.err = c.doc.Errorf(n.Position(), "unexpected text after this value")
	}
}

func (c *converter) convert(from ast.Node) (n Node) {
	switch from := from.(type) {
	case nil:
		n = c.node(Empty, nil)
	case *ast.MappingNode:
		n = c.mapping(from.Start, from.Values)
	case *ast.MappingValueNode:
		n = c.mapping(from.Start, []*ast.MappingValueNode{from})
	case *ast.SequenceNode:
		items := make([]Node, len(from.Values))
		for i, item := range from.Values {
			items[i] = c.convert(item)
		}
		n = c.node(List, from.Start).holding(items...)
	case *ast.TagNode:
		n = c.node(tagged, from.Start).holding(c.convert(from.Value))
		n.Text = strings.TrimPrefix(from.Start.Value, "!")
	case *ast.AnchorNode:
		n = c.node(anchored, from.Start).holding(c.convert(from.Value))
		n.Text = from.Name.GetToken().Value
	case *ast.AliasNode:
		n = c.node(alias, from.Start)
		n.Text = from.Value.GetToken().Value
	default:
		n = c.scalar(from.GetToken())
	}
	return n
}

func (c *converter) scalar(t *token.Token) Node {
	if t.Type == token.ImplicitNullType || t.Value == "" {
		return c.node(Empty, t)
	}
	if t.Type == token.SingleQuoteType && t.Value == placeholder[1:2] {
		return c.nextLifted()
	}
	n := c.node(Scalar, t)
	c.unexpected(n) // the library joined what the lifter saw apart
	return n
}

func (c *converter) mapping(start *token.Token, pairs []*ast.MappingValueNode) Node {
	entries := make([]Node, 0, 2*len(pairs))
	for _, pair := range pairs {
		entries = append(entries, c.convert(pair.Key), c.convert(pair.Value))
	}
	n := c.node(Mapping, start).holding(entries...)
	if start.Type != token.MappingStartType {
		n.offset = entries[0].offset
	}
	return n
}
