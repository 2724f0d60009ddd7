// Package intern finds the item that equals a new one. A map would need a key beside each
// item, which for the small parts of a module takes more memory than they do.
package intern

import (
	"hash/maphash"
	"iter"
	"math/bits"
	"math/rand/v2"
)

// Hash sums up what tells an item from others. It differs from run to run, so no input can count on collisions.
type Hash uint64

var textSeed, numberSeed = maphash.MakeSeed(), rand.Uint64()

// With adds a number to the hash.
func (h Hash) With(n uint64) Hash {
	high, low := bits.Mul64(uint64(h)^n^numberSeed, 0x9e3779b97f4a7c15)
	return Hash(high ^ low)
}

// WithText adds a string to the hash.
func (h Hash) WithText(s string) Hash {
	if s == "" {
		return h
	}
	return h.With(maphash.String(textSeed, s))
}

// Table is a set of items. The zero value is empty.
type Table[T comparable] struct {
	hashes []uint32 // zero where a place is free; the length is a power of two
	items  []T
	count  int
}

// Find returns the place of the item that has the hash and satisfies equal. If there is
// none, the place holds a zero T, which the caller replaces before it uses the table again.
func (t *Table[T]) Find(hash Hash, equal func(T) bool) *T {
	if 5*t.count >= 4*len(t.hashes) {
		t.resize(2 * len(t.hashes))
	}
	i, found := t.search(hash, equal)
	if !found {
		t.hashes[i] = hash.short()
		t.count++
	}
	return &t.items[i]
}

// Get returns the item that Find would, or a zero T, and adds nothing.
func (t *Table[T]) Get(hash Hash, equal func(T) bool) (item T) {
	if t.count > 0 {
		i, _ := t.search(hash, equal)
		item = t.items[i]
	}
	return item
}

func (h Hash) short() uint32 { return uint32(h>>32) | 1<<31 }

// search returns the place of an item, or the free one where it belongs.
func (t *Table[T]) search(hash Hash, equal func(T) bool) (i uint32, found bool) {
	short, mask := hash.short(), uint32(len(t.hashes)-1)
	for i = short & mask; t.hashes[i] != 0; i = (i + 1) & mask {
		if t.hashes[i] == short && equal(t.items[i]) {
			return i, true
		}
	}
	return i, false
}

// Reserve makes room for n items in all, which spares the table its smaller sizes.
func (t *Table[T]) Reserve(n int) {
	if size := 1 << bits.Len(uint(n*5/4)); size > len(t.hashes) {
		t.resize(size)
	}
}

func (t *Table[T]) resize(size int) {
	const smallest = 64
	old, size := *t, max(size, smallest)
	t.hashes, t.items = make([]uint32, size), make([]T, size)
	for from, short := range old.hashes {
		if short == 0 {
			continue
		}
		to := int(short) & (size - 1)
		for t.hashes[to] != 0 {
			to = (to + 1) & (size - 1)
		}
		t.hashes[to], t.items[to] = short, old.items[from]
	}
}

// All visits the items, in an order that differs from run to run.
func (t *Table[T]) All() iter.Seq[T] {
	return func(yield func(T) bool) {
		for i, short := range t.hashes {
			if short != 0 && !yield(t.items[i]) {
				return
			}
		}
	}
}

// Clear empties the table, in time that is in proportion to its items.
func (t *Table[T]) Clear() {
	const cheap = 256
	if len(t.hashes) > 4*t.count+cheap {
		t.hashes, t.items = nil, nil
	}
	clear(t.hashes)
	clear(t.items)
	t.count = 0
}
