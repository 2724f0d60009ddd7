package parse

import (
	"errors"
	"sort"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/gpuobj/gpuobj/container"
)

// skeleton is what remains of a document after lifting, and the way back.
type skeleton struct {
	doc    *Document
	out    []byte
	lines  []int   // where each line of out starts
	shifts []shift // in order
	lifted []*Node // by placeholder
}

// shift says that the skeleton's text at one offset came from another in the file.
type shift struct{ skeleton, file int }

// syntaxError is the library's error.
type syntaxError interface {
	error
	GetToken() *token.Token
	GetMessage() string
}

func (s *skeleton) parse() (*Node, error) {
	file, err := parser.ParseBytes(s.out, 0, parser.AllowDuplicateMapKey())
	if syntax, ok := errors.AsType[syntaxError](err); ok {
		return nil, s.doc.Errorf(s.node(Empty, syntax.GetToken()), "%s", syntax.GetMessage())
	} else if err != nil {
		return nil, err
	}
	c := converter{skeleton: s}
	return c.convert(file.Docs[0].Body, 0), c.err
}

// node returns a new node at the place in the file that a token came from.
func (s *skeleton) node(kind Kind, t *token.Token) *Node {
	at := 0
	if t != nil {
		at = s.lines[min(t.Position.Line, len(s.lines))-1] + t.Position.Column - 1
	}
	i := sort.Search(len(s.shifts), func(i int) bool { return s.shifts[i].skeleton > at })
	return &Node{Kind: kind, offset: s.shifts[max(i-1, 0)].file}
}

// converter turns the library's tree into Nodes. An alias shares its anchor's node.
type converter struct {
	*skeleton
	anchors  map[string]anchor
	size     int // of all that was converted, counting each use of an anchor
	repeated int // the part of size that came from aliases
	deepest  int
	err      error
}

type anchor struct {
	node         *Node
	size, height int
}

// nodeSize is about what a value takes in memory once it is mapped.
const nodeSize = 128

func (c *converter) failf(n *Node, format string, args ...any) {
	if c.err == nil {
		c.err = c.doc.Errorf(n, format, args...)
	}
}

func (c *converter) convert(from ast.Node, depth int) (n *Node) {
	switch from := from.(type) {
	case nil:
		n = c.node(Empty, nil)
	case *ast.MappingNode:
		n = c.mapping(from.Start, from.Values, depth)
	case *ast.MappingValueNode:
		n = c.mapping(from.Start, []*ast.MappingValueNode{from}, depth)
	case *ast.SequenceNode:
		n = c.node(List, from.Start)
		n.items = make([]*Node, len(from.Values))
		for i, item := range from.Values {
			n.items[i] = c.convert(item, depth+1)
		}
	case *ast.TagNode:
		tagged := *c.convert(from.Value, depth)
		tagged.Tag = strings.TrimPrefix(from.Start.Value, "!")
		tagged.Plain = tagged.Plain && strings.TrimPrefix(tagged.Tag, "!") != "str"
		if tagged.Kind != Scalar && tagged.Bytes == nil {
			tagged.offset = c.node(Empty, from.Start).offset
		}
		return &tagged
	case *ast.AnchorNode:
		return c.anchor(from, depth)
	case *ast.AliasNode:
		return c.alias(from, depth)
	default:
		n = c.scalar(from.GetToken())
	}
	c.size += nodeSize + len(n.Text) + len(n.Bytes)
	c.deepest = max(c.deepest, depth)
	return n
}

// scalar takes the token's text, since the library would type 00112233 as octal.
func (c *converter) scalar(t *token.Token) *Node {
	if t.Type == token.SingleQuoteType {
		if i, err := strconv.Atoi(t.Value); err == nil {
			return c.lifted[i]
		}
	}
	if t.Type == token.SingleQuoteType || t.Type == token.ImplicitNullType {
		return c.node(Empty, t)
	}
	n := c.node(Scalar, t)
	if n.Plain, n.Text = true, t.Value; !isWord(n.Text) { // the library has joined what the lifter saw apart
		c.failf(n, "unexpected text after this value")
	}
	return n
}

func (c *converter) mapping(start *token.Token, pairs []*ast.MappingValueNode, depth int) *Node {
	n := c.node(Mapping, start)
	if err := container.MappingKeys.Check(len(pairs)); err != nil {
		c.failf(n, "%v", err)
		return n
	}
	n.Entries = make([]Entry, 0, len(pairs))
	seen := map[string]bool{}
	var merged []*Node
	for i, pair := range pairs {
		key, value := c.convert(pair.Key, depth+1), c.convert(pair.Value, depth+1)
		if i == 0 && start.Type != token.MappingStartType {
			n.offset = key.offset
		}
		switch {
		case key.Kind != Scalar:
			c.failf(key, "expected a key, found %v", key.Kind)
		case key.Plain && key.Text == "<<" && value.Kind == List && value.Bytes == nil:
			merged = append(merged, value.items...)
		case key.Plain && key.Text == "<<":
			merged = append(merged, value)
		case seen[key.Text]:
			c.failf(key, "duplicate key %q", key.Text)
		default:
			n.Entries, seen[key.Text] = append(n.Entries, Entry{key, value}), true
		}
	}
	for _, other := range merged {
		if other.Kind != Mapping {
			c.failf(other, "expected a mapping to merge, found %v", other.Kind)
		} else if err := container.MappingKeys.Check(len(n.Entries)); err != nil {
			c.failf(n, "%v", err)
			break
		}
		for _, entry := range other.Entries {
			if !seen[entry.Key.Text] {
				n.Entries, seen[entry.Key.Text] = append(n.Entries, entry), true
			}
		}
	}
	return n
}

func (c *converter) anchor(from *ast.AnchorNode, depth int) *Node {
	size, deepest := c.size, c.deepest
	c.deepest = depth
	n := c.convert(from.Value, depth)
	if c.anchors == nil {
		c.anchors = map[string]anchor{}
	}
	c.anchors[from.Name.GetToken().Value] = anchor{n, c.size - size, c.deepest - depth}
	c.deepest = max(c.deepest, deepest)
	return n
}

func (c *converter) alias(from *ast.AliasNode, depth int) *Node {
	name, here := from.Value.GetToken().Value, c.node(Empty, from.Start)
	a, ok := c.anchors[name]
	c.size += a.size
	c.repeated += a.size
	c.deepest = max(c.deepest, depth+a.height)
	if err := errors.Join(container.AliasExpansion.Check(c.repeated), container.DocumentDepth.Check(c.deepest)); err != nil {
		c.failf(here, "%v", err)
	} else if !ok {
		c.failf(here, "no anchor &%s comes before this alias", name)
	}
	if c.err != nil {
		return here
	}
	return a.node
}
