package parse

import "slices"

// Builder makes a tree that comes from no text. Its nodes are at the start of any
// document that they are put in, and a list with a Text is that many bytes.
type Builder struct {
	pending []Node // the open collections, each followed by its children so far
	starts  []int  // where each open collection is in pending
}

// Add appends a value, or the key of the value that follows it.
func (b *Builder) Add(kind Kind, text string, plain bool) {
	b.pending = append(b.pending, Node{Kind: kind, Text: text, Plain: plain, built: true})
}

// Open appends a list or a mapping, which takes what is added until Close.
func (b *Builder) Open(kind Kind) {
	b.starts = append(b.starts, len(b.pending))
	b.Add(kind, "", false)
}

// Close ends the innermost list or mapping.
func (b *Builder) Close() {
	at := b.starts[len(b.starts)-1]
	b.pending[at] = b.pending[at].holding(slices.Clone(b.pending[at+1:])...)
	b.pending, b.starts = b.pending[:at+1], b.starts[:len(b.starts)-1]
}

// Mark returns a function that drops what is added after the mark. What is open must stay so until then.
func (b *Builder) Mark() (undo func()) {
	pending, starts := len(b.pending), len(b.starts)
	return func() { b.pending, b.starts = b.pending[:pending], b.starts[:starts] }
}

// Root returns the first value.
func (b *Builder) Root() *Node { return &b.pending[0] }
