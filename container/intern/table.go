package intern

import (
	"iter"
	"math/bits"
)

// Table is a set of items. The zero value is empty.
//
// It probes linearly through places that lie in pages, so that it grows by adding pages.
// One array would leave as much again behind as garbage.
type Table[T comparable] struct {
	pages       []page[T]
	size, count int // the size is a power of two
}

type page[T comparable] struct {
	hashes []uint32 // zero where a place is free
	items  []T
}

const smallest, pageSize = 64, 1 << 12

func (t *Table[T]) place(i int) (hash *uint32, item *T) {
	p := &t.pages[uint(i)/pageSize]
	return &p.hashes[uint(i)%pageSize], &p.items[uint(i)%pageSize]
}

func (h Hash) short() uint32 { return uint32(h>>32) | 1<<31 }

// search returns the place of an item, or the free one where it belongs.
func (t *Table[T]) search(short uint32, equal func(T) bool) (*uint32, *T) {
	for i := int(short); ; i++ {
		if hash, item := t.place(i & (t.size - 1)); *hash == 0 || *hash == short && equal(*item) {
			return hash, item
		}
	}
}

// Find returns the place of the item that has the hash and satisfies equal. If there is
// none, the place holds a zero T, which the caller replaces before it uses the table again.
func (t *Table[T]) Find(hash Hash, equal func(T) bool) *T {
	if 5*t.count >= 4*t.size {
		t.resize(max(2*t.size, smallest))
	}
	short, item := t.search(hash.short(), equal)
	if *short == 0 {
		*short = hash.short()
		t.count++
	}
	return item
}

// Get returns the item that Find would, or a zero T, and adds nothing.
func (t *Table[T]) Get(hash Hash, equal func(T) bool) (none T) {
	if t.count == 0 {
		return none
	}
	_, item := t.search(hash.short(), equal)
	return *item
}

// Reserve makes room for n items in all.
func (t *Table[T]) Reserve(n int) {
	if 5*n > 4*t.size {
		t.resize(max(1<<bits.Len(uint(n*5/4)), smallest))
	}
}

func (t *Table[T]) resize(size int) {
	old := t.size
	for i := old / pageSize; i*pageSize < size; i++ {
		fresh := page[T]{make([]uint32, min(size, pageSize)), make([]T, min(size, pageSize))}
		if i < len(t.pages) { // the first, which was short
			copy(fresh.hashes, t.pages[i].hashes)
			copy(fresh.items, t.pages[i].items)
		}
		t.pages = append(t.pages[:i], fresh)
	}
	t.size = size

	// Each item is put in again. One that had wrapped around may land past the old end while its
	// own place is still taken, so the run that starts there gets a second turn.
	var none T
	for i := 0; i < size; i++ {
		hash, item := t.place(i)
		if short, moved := *hash, *item; short != 0 {
			*hash, *item = 0, none
			hash, item = t.search(short, func(T) bool { return false })
			*hash, *item = short, moved
		} else if i >= old {
			return
		}
	}
}

// All visits the items, in an order that differs from run to run.
func (t *Table[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i := range t.size {
			if hash, item := t.place(i); *hash != 0 && !yield(*item) {
				return
			}
		}
	}
}

// Clear empties the table, in time that is in proportion to its items.
func (t *Table[T]) Clear() {
	const cheap = 256
	if t.size > 4*t.count+cheap {
		*t = Table[T]{}
	}
	for _, p := range t.pages {
		clear(p.hashes)
		clear(p.items)
	}
	t.count = 0
}
