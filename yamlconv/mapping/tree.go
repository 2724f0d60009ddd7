package mapping

import (
	"math"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/yamlconv/internal/emit"
)

// Tree is a value of any shape, such as MessagePack metadata.
type Tree struct {
	Kind   TreeKind
	Bool   bool
	Int    int64  // a negative integer, when read
	Uint   uint64 // any other integer
	Float  float64
	String string
	Items  []Tree // of a list or a map, in order
	Name   string // this value's key, in a map
	Key    Key    // where it was read
}

// TreeKind says which field of a Tree holds its value.
type TreeKind uint8

// The kinds of Tree.
const (
	NullTree TreeKind = iota
	BoolTree
	IntTree
	UintTree
	FloatTree
	StringTree
	ListTree
	MapTree
)

// Any maps a Tree. A scalar's type is that of its spelling, so a string that looks
// like a number is quoted. A list of scalars is written on one line. Floats must be
// finite, as JSON has no others.
func Any(m *Mapper, t *Tree) {
	if m.Reading() {
		t.Kind, t.Key = m.treeKind(), m.Here()
	} else if !m.Writing() {
		m.schema.anything = true
		return
	}
	switch t.Kind {
	case NullTree:
		if m.Writing() {
			m.out.Word("null")
		}
	case BoolTree:
		Bool(m, &t.Bool)
	case IntTree:
		Int(m, &t.Int)
	case UintTree:
		Int(m, &t.Uint)
	case FloatTree:
		if m.Writing() && t.Float == math.Trunc(t.Float) && math.Abs(t.Float) < 1e21 {
			m.out.Word(strconv.FormatFloat(t.Float, 'f', 1, 64))
		} else {
			Float64(m, &t.Float)
		}
	case StringTree:
		String(m, &t.String)
	case ListTree:
		m.at.flow = m.at.flow || len(t.Items) > 0 && t.Items[0].Kind < ListTree
		List(Any)(m, &t.Items)
	case MapTree:
		Entries(func(t *Tree) *string { return &t.Name }, Any)(m, &t.Items)
	}
}

func (m *Mapper) treeKind() TreeKind {
	node := m.at.node
	switch text := node.Text; {
	case node.Kind == MappingShape:
		return MapTree
	case node.Kind == ListShape:
		return ListTree
	case node.Kind == NoShape:
		return NullTree
	case !node.Plain:
		return StringTree
	case text == "~" || emit.IsKeyword(text, "null"):
		return NullTree
	case emit.IsKeyword(text, "true") || emit.IsKeyword(text, "false"):
		return BoolTree
	case !emit.IsNumber(text):
		return StringTree
	case !strings.Contains(text, "0x") && strings.ContainsAny(text, ".eE"):
		return FloatTree
	case text[0] == '-':
		return IntTree
	}
	return UintTree
}
