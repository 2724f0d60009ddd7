package mapping

import (
	"math"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/yamlconv/internal/emit"
)

// Tree points at the fields of a T, which is a value of any shape, such as MessagePack metadata.
type Tree[T any] struct {
	Kind  *TreeKind
	Bits  *uint64 // a boolean as 0 or 1, an integer in two's complement, or a float64's bits
	Text  *string
	Items *[]T    // of a list or a map, in order
	Name  *string // the value's key, in a map
}

// TreeKind says which field of a Tree holds its value.
type TreeKind uint8

// The kinds of Tree.
const (
	NullTree TreeKind = iota
	BoolTree
	UintTree
	IntTree // a negative integer
	FloatTree
	StringTree
	ListTree
	MapTree
)

// Any maps a tree in place. A scalar's type is that of its spelling, so a string that looks
// like a number is quoted. A list of scalars is written on one line. Floats must be
// finite, as JSON has no others.
func Any[T any](fields func(*T) Tree[T]) Func[T] {
	var list, entries Func[[]T]
	value := func(m *Mapper, v *T) {
		t := fields(v)
		if m.Reading() {
			*t.Kind = m.treeKind()
		} else if !m.Writing() {
			m.schema.anything = true
			return
		}
		switch *t.Kind {
		case StringTree:
			String(m, t.Text)
		case ListTree:
			m.at.flow = m.at.flow || len(*t.Items) > 0 && *fields(&(*t.Items)[0]).Kind < ListTree
			list(m, t.Items)
		case MapTree:
			entries(m, t.Items)
		default:
			if bits := m.treeBits(*t.Kind, *t.Bits); m.Reading() {
				*t.Bits = bits
			}
		}
	}
	list, entries = List(value), Entries(func(v *T) *string { return fields(v).Name }, value)
	return value
}

// treeBits maps a scalar that is not a string.
func (m *Mapper) treeBits(kind TreeKind, bits uint64) uint64 {
	switch kind {
	case BoolTree:
		truth := bits != 0
		if Bool(m, &truth); truth {
			return 1
		}
	case UintTree:
		Int(m, &bits)
		return bits
	case IntTree:
		n := int64(bits)
		Int(m, &n)
		return uint64(n)
	case FloatTree:
		f := math.Float64frombits(bits)
		if m.Writing() && f == math.Trunc(f) && math.Abs(f) < 1e21 {
			m.out.Word(strconv.FormatFloat(f, 'f', 1, 64))
		} else {
			Float64(m, &f)
		}
		return math.Float64bits(f)
	default:
		if m.Writing() {
			m.out.Word("null")
		}
	}
	return 0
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
