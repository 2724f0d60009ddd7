// Package intern finds the item that equals a new one. A map would need a key beside each
// item, which for the small parts of a module takes more memory than they do.
package intern

import (
	"hash/maphash"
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

// WithBytes adds bytes to the hash.
func (h Hash) WithBytes(b []byte) Hash { return h.With(maphash.Bytes(textSeed, b)) }
