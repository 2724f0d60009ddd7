package parse

import (
	"errors"
	"sort"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// skeleton is text for the library to parse, and the way back to the file.
type skeleton struct {
	out    []byte
	shifts []shift // in order
}

// shift says that the skeleton's text at one offset came from another in the file.
type shift struct{ skeleton, file int }

// cut removes the text from an offset on, and returns it between a prefix and a suffix.
func (s *skeleton) cut(from int, prefix, suffix string) skeleton {
	first := sort.Search(len(s.shifts), func(i int) bool { return s.shifts[i].skeleton >= from })
	piece := skeleton{out: append(append([]byte(prefix), s.out[from:]...), suffix...), shifts: make([]shift, 0, len(s.shifts)-first)}
	for _, moved := range s.shifts[first:] {
		piece.shifts = append(piece.shifts, shift{moved.skeleton - from + len(prefix), moved.file})
	}
	s.out, s.shifts = s.out[:from], s.shifts[:first]
	return piece
}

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

// parse returns the skeleton's tree, with the lifted nodes in place of their numbers.
func (s *skeleton) parse(doc *Document, lifted []*Node) (*Node, error) {
	c := converter{skeleton: s, doc: doc, lifted: lifted, lines: []int{0}}
	for i, b := range s.out {
		if b == '\n' {
			c.lines = append(c.lines, i+1)
		}
	}
	file, err := parser.ParseBytes(s.out, 0, parser.AllowDuplicateMapKey())
	if syntax, ok := errors.AsType[syntaxError](err); ok {
		return nil, doc.Errorf(c.node(Empty, syntax.GetToken()), "%s", explain(syntax.GetMessage()))
	} else if err != nil {
		return nil, err
	}
	return c.convert(file.Docs[0].Body), c.err
}

// converter turns the library's tree into Nodes.
type converter struct {
	*skeleton
	doc    *Document
	lifted []*Node
	lines  []int // where each line of the skeleton starts
	err    error
}

// node returns a new node at the place in the file that a token came from.
func (c *converter) node(kind Kind, t *token.Token) *Node {
	at := 0
	if t != nil {
		at = c.lines[min(t.Position.Line, len(c.lines))-1] + t.Position.Column - 1
	}
	i := sort.Search(len(c.shifts), func(i int) bool { return c.shifts[i].skeleton > at })
	return &Node{Kind: kind, offset: c.shifts[max(i-1, 0)].file}
}

func (c *converter) convert(from ast.Node) (n *Node) {
	switch from := from.(type) {
	case nil:
		n = c.node(Empty, nil)
	case *ast.MappingNode:
		n = c.mapping(from.Start, from.Values)
	case *ast.MappingValueNode:
		n = c.mapping(from.Start, []*ast.MappingValueNode{from})
	case *ast.SequenceNode:
		n = c.node(List, from.Start)
		n.children = make([]*Node, len(from.Values))
		for i, item := range from.Values {
			n.children[i] = c.convert(item)
		}
	case *ast.TagNode:
		n = c.node(tagged, from.Start)
		n.Text, n.children = strings.TrimPrefix(from.Start.Value, "!"), []*Node{c.convert(from.Value)}
	case *ast.AnchorNode:
		n = c.node(anchored, from.Start)
		n.Text, n.children = from.Name.GetToken().Value, []*Node{c.convert(from.Value)}
	case *ast.AliasNode:
		n = c.node(alias, from.Start)
		n.Text = from.Value.GetToken().Value
	default:
		n = c.scalar(from.GetToken())
	}
	return n
}

// scalar takes the token's text, since the library would type 00112233 as octal.
func (c *converter) scalar(t *token.Token) *Node {
	if t.Type == token.SingleQuoteType && t.Value != "" {
		if i, err := strconv.Atoi(t.Value); err == nil {
			return c.lifted[i]
		}
	}
	if t.Type == token.ImplicitNullType || t.Value == "" {
		return c.node(Empty, t)
	}
	n := c.node(Scalar, t)
	if n.Plain, n.Text = true, t.Value; !isWord(n.Text) && c.err == nil { // the library joined what the lifter saw apart
		c.err = c.doc.Errorf(n, "unexpected text after this value")
	}
	return n
}

func (c *converter) mapping(start *token.Token, pairs []*ast.MappingValueNode) *Node {
	n := c.node(Mapping, start)
	n.children = make([]*Node, 0, 2*len(pairs))
	for _, pair := range pairs {
		n.children = append(n.children, c.convert(pair.Key), c.convert(pair.Value))
	}
	if start.Type != token.MappingStartType {
		n.offset = n.children[0].offset
	}
	return n
}
