package dxbc

import "fmt"

// Derived is a field that the writer computes unless it is Stated. Parse always
// fills Value, but states it only where the file disagrees with the computation.
type Derived[T comparable] struct {
	Value  T
	Stated bool
	At     int // where the value came from, for messages: Parse stores its file offset
}

// State returns a field that is written as v, whatever the writer computes.
func State[T comparable](v T) Derived[T] { return Derived[T]{Value: v, Stated: true} }

// Mismatch is a stated value that differs from the computed one.
type Mismatch struct {
	Field            string
	At               int // of the Derived field
	Stated, Computed string
	Short            bool // a file size or part offset that leaves too little room
}

func (m Mismatch) String() string {
	return m.Field + " is stated as " + m.Stated + ", but computes to " + m.Computed
}

// policy is what a write does with stated values.
type policy uint8

const (
	honour  policy = iota // write them, and list those that differ
	settle                // write them, and unstate those that agree
	unstate               // write the computed values, and unstate every field
)

// ledger applies a policy through one write.
type ledger struct {
	policy     policy
	mismatches []Mismatch
}

// resolve returns the value to write for d.
func resolve[T comparable](l *ledger, field string, d *Derived[T], computed T) T {
	switch {
	case !d.Stated:
		return computed
	case l.policy == unstate:
		d.Stated = false
		return computed
	case l.policy == settle:
		d.Stated = d.Value != computed
	case d.Value != computed:
		l.mismatches = append(l.mismatches, Mismatch{
			Field: field, At: d.At, Stated: fmt.Sprint(d.Value), Computed: fmt.Sprint(computed),
		})
	}
	return d.Value
}

// room resolves a position that has to be at least needed.
func (l *ledger) room(field string, d *Derived[uint32], needed int) uint32 {
	value := resolve(l, field, d, uint32(needed))
	if int(value) < needed {
		l.mismatches[len(l.mismatches)-1].Short = true
	}
	return value
}

// size resolves the size of a part. A part with no content is all that its size says.
func (l *ledger) size(p *Part, content int) uint32 {
	if content == 0 && p.Size.Stated {
		return p.Size.Value
	}
	return resolve(l, "the Size of "+p.Name, &p.Size, uint32(content))
}
