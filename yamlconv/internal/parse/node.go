package parse

import (
	"iter"
	"slices"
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
)

func (k Kind) String() string { return [...]string{"nothing", "a scalar", "a list", "a mapping"}[k] }

// Node is a value in a document. Scalars stay text, for the mapping to type.
type Node struct {
	Kind    Kind
	Plain   bool    // a scalar with no quotes, which may thus be a number
	literal bool    // a scalar whose lines are those of the file, less indent
	indent  int32   // of a literal block
	offset  int     // in the document's text
	Tag     string  // without the "!"
	Text    string  // of a scalar
	Entries []Entry // of a mapping; the keys are distinct scalars
	Bytes   []byte  // in place of items, for a long list of numbers below 256
	items   []*Node
}

// Entry is a key and its value.
type Entry struct{ Key, Value *Node }

// Len returns the number of items in a list.
func (n *Node) Len() int { return len(n.items) + len(n.Bytes) }

// Document is a tree and the text that it came from.
type Document struct {
	Root *Node
	file string
	text string
}

// Items returns the items of a list.
func (d *Document) Items(list *Node) iter.Seq2[int, *Node] {
	if list.Bytes == nil {
		return slices.All(list.items)
	}
	return func(yield func(int, *Node) bool) {
		at := list.offset
		for i := range list.Bytes {
			at += strings.IndexAny(d.text[at:], "0123456789")
			end := at + strings.IndexAny(d.text[at:], ",] \n")
			if !yield(i, &Node{Kind: Scalar, Plain: true, offset: at, Text: d.text[at:end]}) {
				return
			}
			at = end
		}
	}
}

// Errorf returns an error at a node.
func (d *Document) Errorf(n *Node, format string, args ...any) error {
	return source.Errorf(d.file, d.text, n.offset, format, args...)
}

// Move takes an error that counts from the start of a scalar's text to its place in the file.
func (d *Document) Move(inner *source.Error, n *Node) error {
	if !n.literal {
		// Escapes and folding leave no way back to a column, so show the line itself.
		moved := source.Errorf(d.file, d.text, n.offset, "%s", inner.Msg)
		if strings.Contains(n.Text, "\n") {
			moved.Msg += " (in line " + strconv.Itoa(inner.Line) + " of the string: " + strings.TrimSpace(inner.Text) + ")"
		}
		return moved
	}
	at := n.offset
	for range inner.Line {
		at += strings.IndexByte(d.text[at:], '\n') + 1
	}
	line, _, _ := strings.Cut(d.text[at:], "\n")
	return source.Errorf(d.file, d.text, at+min(int(n.indent)+inner.Column-1, len(line)), "%s", inner.Msg)
}

// RawBytes is where Unicode's private use area holds bytes that are not UTF-8: the
// byte 0x80 is written U+EF80, and so on to 0xFF. Neither YAML nor JSON has an
// escape for a byte, and every parser carries these code points unharmed.
const RawBytes = 0xEF00

// IsRawByte reports whether r stands for a byte.
func IsRawByte(r rune) bool { return RawBytes+0x80 <= r && r <= RawBytes+0xFF }
