// Package slab allocates small objects in batches, which costs a fraction of allocating each.
package slab

import "unsafe"

// Slab hands out Ts. The zero value is ready. One T that is in use keeps its whole batch alive.
type Slab[T any] struct {
	batch      []T
	used, kept int
	doublings  uint8
}

// Batches are powers of two in size, so that slabs of all types draw on the same few of the allocator's classes.
// The largest get pages of their own, where no header shifts the items off the cache's lines.
const (
	firstSize    = 1 << 10
	maxDoublings = 6
	header       = 8 // that the allocator adds
)

// Make returns n zeroed items. Appending to them never reaches a neighbour.
func (s *Slab[T]) Make(n int) []T {
	if s.used+n > len(s.batch) {
		s.grow(n)
	}
	s.used += n
	return s.batch[s.used-n : s.used : s.used]
}

func (s *Slab[T]) grow(n int) {
	var item T
	s.batch = make([]T, max(n, (firstSize<<s.doublings-header)/int(unsafe.Sizeof(item))))
	s.used, s.kept, s.doublings = 0, 0, min(s.doublings+1, maxDoublings)
}

// New returns a pointer to a copy of item.
func (s *Slab[T]) New(item T) *T {
	if s.used == len(s.batch) {
		s.grow(1)
	}
	p := &s.batch[s.used]
	s.used++
	*p = item
	return p
}

// Clone returns a copy of items, or nil if there are none.
func (s *Slab[T]) Clone(items []T) []T {
	if len(items) == 0 {
		return nil
	}
	clone := s.Make(len(items))
	copy(clone, items)
	return clone
}

// Release settles the fate of the items since the last Release. Unless they are to be
// kept, nothing may refer to them any more, and they may be handed out again.
func (s *Slab[T]) Release(keep bool) {
	if keep {
		s.kept = s.used
	} else if s.used > s.kept {
		clear(s.batch[s.kept:s.used])
		s.used = s.kept
	}
}
