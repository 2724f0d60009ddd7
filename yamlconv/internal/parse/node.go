package parse

import (
	"iter"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// Kind is the form of a Node.
type Kind uint8

// The kinds.
const (
	Empty Kind = iota // a key with nothing after it
	Scalar
	List
	Mapping
	released // a list or a mapping that has been read

	// These last only until the tree is resolved.
	tagged   // Text is the tag of the one child
	anchored // Text names the one child
	alias    // Text is an anchor's name
	piece    // a run of items of the enclosing list
)

func (k Kind) String() string {
	return [...]string{"nothing", "a scalar", "a list", "a mapping", "a value that was read already"}[k]
}

// Node is a value in a document. Scalars stay text, for the mapping to type.
type Node struct {
	Kind    Kind
	Plain   bool  // a scalar with no quotes, which may thus be a number
	literal bool  // a scalar whose lines are those of the file, less indent
	built   bool  // by a Builder, so that there is no text at its offset
	offset  int32 // in the document's text

	// Text is a scalar's value. The other kinds have a use for it too, to keep nodes small.
	Text  string
	inner *[]Node // behind a pointer, since most nodes are scalars
}

// children returns items, or keys and values in turn.
func (n *Node) children() []Node {
	if n.inner == nil {
		return nil
	}
	return *n.inner
}

// holding returns a copy of n that has other children.
func (n Node) holding(children ...Node) Node {
	n.inner = &children
	return n
}

// Tag returns the tag, without its "!", of a mapping or an empty value.
func (n *Node) Tag() string {
	if n.Kind == Scalar || n.Kind == List {
		return ""
	}
	return n.Text
}

// Bytes returns the items of a long list of numbers below 256, and otherwise nil.
func (n *Node) Bytes() []byte {
	if n.Kind != List || n.Text == "" {
		return nil
	}
	return []byte(n.Text)
}

// Len returns the number of items in a list.
func (n *Node) Len() int {
	if n.Kind != List {
		return 0
	}
	return len(n.children()) + len(n.Text)
}

// Keys returns the number of entries in a mapping.
func (n *Node) Keys() int {
	if n.Kind != Mapping {
		return 0
	}
	return len(n.children()) / 2
}

// Entry returns an entry of a mapping. The keys are distinct scalars.
func (n *Node) Entry(i int) (key, value *Node) { return n.child(2 * i), n.child(2*i + 1) }

// Item returns an item of a list that is not Bytes.
func (n *Node) Item(i int) *Node { return n.child(i) }

func (n *Node) child(i int) *Node { return &(*n.inner)[i] }

// Entries returns the entries of a mapping, in order.
func (n *Node) Entries() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		for i := 0; i < n.Keys() && yield(n.Entry(i)); i++ {
		}
	}
}

// Document is a tree and the text that it came from.
type Document struct {
	Root *Node
	file string
	text string

	unshared bool // no node has two parents
}

// Release frees what is under a node that will not be read again, since a tree can take
// as much memory as all that is made of it. Each node keeps its place in the text.
func (d *Document) Release(n *Node) {
	if d.unshared && n.inner != nil {
		for i := range n.children() {
			d.Release(n.child(i))
		}
		n.Kind, n.inner = released, nil
	}
}

// ReleaseList releases a list that cannot be read again, since its first item has been released.
func (d *Document) ReleaseList(list *Node) {
	if items := list.children(); len(items) > 0 && items[0].Kind == released {
		d.Release(list)
	}
}

// Items returns the items of a list.
func (d *Document) Items(list *Node) iter.Seq2[int, *Node] {
	if list.Text == "" {
		return func(yield func(int, *Node) bool) {
			for i := 0; i < list.Len() && yield(i, list.Item(i)); i++ {
			}
		}
	}
	return func(yield func(int, *Node) bool) {
		at := int(list.offset)
		for i := range list.Len() {
			item := &Node{Kind: Scalar, Plain: true, offset: int32(at), Text: strconv.Itoa(int(list.Text[i]))}
			if !list.built {
				item.offset += int32(strings.IndexAny(d.text[at:], "0123456789"))
				at = int(item.offset) + strings.IndexAny(d.text[item.offset:], ",] \n")
				item.Text = d.text[item.offset:at]
			}
			if !yield(i, item) {
				return
			}
		}
	}
}

// Position is where a node is. Unlike a pointer to the node, it keeps none of the tree in memory.
type Position struct {
	offset  int32
	literal bool
	several bool // lines, in a scalar that is not literal
}

// Position returns where n is.
func (n *Node) Position() Position {
	return Position{n.offset, n.literal, n.Kind == Scalar && !n.literal && strings.Contains(n.Text, "\n")}
}

// Errorf returns an error at a position.
func (d *Document) Errorf(at Position, format string, args ...any) error {
	return source.Errorf(d.file, d.text, int(at.offset), format, args...)
}

// Move takes an error that counts from the start of a scalar's text to its place in the file.
func (d *Document) Move(inner *source.Error, scalar Position) error {
	at := int(scalar.offset)
	if !scalar.literal {
		// Escapes and folding leave no way back to a column, so show the line itself.
		moved := source.Errorf(d.file, d.text, at, "%s", inner.Msg)
		if scalar.several {
			moved.Msg += " (in line " + strconv.Itoa(inner.Line) + " of the string: " + strings.TrimSpace(inner.Text) + ")"
		}
		return moved
	}
	for range inner.Line {
		at += strings.IndexByte(d.text[at:], '\n') + 1
	}
	line, _, _ := strings.Cut(d.text[at:], "\n")
	spaces := func(s string) int { return len(s) - len(strings.TrimLeft(s, " ")) }
	indent := max(spaces(line)-spaces(inner.Text), 0)
	return source.Errorf(d.file, d.text, at+min(indent+inner.Column-1, len(line)), "%s", inner.Msg)
}

// RawBytes is where Unicode's private use area holds bytes that are not UTF-8: the
// byte 0x80 is written U+EF80, and so on to 0xFF. Neither YAML nor JSON has an
// escape for a byte, and every parser carries these code points unharmed.
const RawBytes = 0xEF00

// IsRawByte reports whether r stands for a byte.
func IsRawByte(r rune) bool { return RawBytes+0x80 <= r && r <= RawBytes+0xFF }
