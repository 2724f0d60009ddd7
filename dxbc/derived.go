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

// slot is a Derived field whose value may not be known until later fields are written.
type slot struct {
	c         *coder
	name      string
	field     *Derived[uint32]
	pos, size int
}

// derived reads d, or leaves room for it.
func (c *coder) derived(name string, d *Derived[uint32], size int) slot {
	s := slot{c, name, d, c.pos(), size}
	if c.reading() {
		*d = Derived[uint32]{Stated: true, At: c.offset + c.pos()}
		number(c, &d.Value, size)
	} else {
		c.skip(size)
	}
	return s
}

// offset32 is derived for an offset or size that cannot be stated.
func (c *coder) offset32() slot { return c.derived("", new(Derived[uint32]), 4) }

// is gives the slot its computed value, and returns the value in the file.
func (s slot) is(computed int) int {
	if s.c.reading() {
		return int(s.field.Value)
	}
	v := resolve(s.c.log, s.name, s.field, uint32(computed))
	s.c.fits(uint64(v), 8*s.size)
	for i := range s.size {
		s.c.out[s.pos+i] = byte(v >> (8 * i))
	}
	return int(v)
}

// leadsTo codes the fields that the slot holds the offset of.
func (s slot) leadsTo(fields func()) { s.c.visit(s.is(s.c.pos()), fields) }

// leadsToAny is leadsTo for n records. A reader does not follow the offset of none, which may be anything.
func (s slot) leadsToAny(n int, fields func()) {
	if n > 0 || !s.c.reading() {
		s.leadsTo(fields)
	}
}

// closes ends a padded record whose size, from start, the slot holds.
func (s slot) closes(start int) {
	s.c.align(start)
	if end := start + s.is(s.c.pos()-start); s.c.reading() && end > s.c.pos() {
		s.c.in.Seek(end)
	}
}
