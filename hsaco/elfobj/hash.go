package elfobj

import (
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// Hash is a System V symbol hash table.
type Hash struct{ Buckets, Chains []uint32 }

// NewHash indexes the names in a dynamic symbol table. There must be at least one bucket.
func NewHash(names []string, buckets uint32) Hash {
	t := Hash{make([]uint32, buckets), make([]uint32, len(names))}
	for i := 1; i < len(names); i++ {
		var h uint32
		for _, b := range []byte(names[i]) {
			h = h<<4 + uint32(b)
			h = (h ^ h>>24&0xf0) & 0x0fffffff
		}
		t.Chains[i], t.Buckets[h%buckets] = t.Buckets[h%buckets], uint32(i)
	}
	return t
}

// Hash decodes a SHT_HASH section.
func (s *Section) Hash() (Hash, error) {
	c := s.cursor()
	buckets, chains := c.U32(), c.U32()
	return Hash{words(c, buckets), words(c, chains)}, c.Err()
}

func words(c *container.Cursor, n uint32) []uint32 {
	list := make([]uint32, c.Count(uint64(n), 4))
	for i := range list {
		list[i] = c.U32()
	}
	return list
}

// Encode returns the section's bytes.
func (t Hash) Encode() []byte {
	return EncodeWords([]uint32{uint32(len(t.Buckets)), uint32(len(t.Chains))}, t.Buckets, t.Chains)
}

// GNUHash is a GNU symbol hash table.
type GNUHash struct {
	First, Shift    uint32 // the first symbol that is indexed, and the shift for the filter's second bit
	Bloom           []uint64
	Buckets, Values []uint32
}

// GNUHashShape holds a GNUHash's free parameters. Any positive sizes work, if BloomWords is a power of two.
type GNUHashShape struct{ Buckets, BloomWords, Shift uint32 }

// UsualGNUHashShape returns what ld.lld chooses for n symbols: four a bucket, and twelve bits of filter each.
func UsualGNUHashShape(n int) GNUHashShape {
	return GNUHashShape{uint32(max(n/4, 1)), 1 << bits.Len(uint(n*12/64)), 26}
}

// GNUHashOf returns the hash of a symbol's name.
func GNUHashOf(name string) uint32 {
	h := uint32(5381)
	for _, b := range []byte(name) {
		h = h*33 + uint32(b)
	}
	return h
}

// NewGNUHash indexes names[first:], which must be sorted by bucket.
func NewGNUHash(names []string, first int, shape GNUHashShape) GNUHash {
	t := GNUHash{uint32(first), shape.Shift, make([]uint64, shape.BloomWords), make([]uint32, shape.Buckets), nil}
	t.Values = slices.Grow(t.Values, len(names)-first)
	for i := first; i < len(names); i++ {
		h := GNUHashOf(names[i])
		t.Bloom[h/64%shape.BloomWords] |= 1<<(h%64) | 1<<(h>>shape.Shift%64)
		// The low bit of a value ends its bucket's chain.
		if bucket := &t.Buckets[h%shape.Buckets]; *bucket == 0 {
			*bucket = uint32(i)
		} else {
			t.Values[len(t.Values)-1] &^= 1
		}
		t.Values = append(t.Values, h|1)
	}
	return t
}

// GNUHash decodes a SHT_GNU_HASH section.
func (s *Section) GNUHash() (GNUHash, error) {
	c := s.cursor()
	buckets, first, bloomWords, shift := c.U32(), c.U32(), c.U32(), c.U32()
	t := GNUHash{First: first, Shift: shift, Bloom: make([]uint64, c.Count(uint64(bloomWords), 8))}
	for i := range t.Bloom {
		t.Bloom[i] = c.U64()
	}
	t.Buckets = words(c, buckets)
	t.Values = words(c, uint32(c.Len()/4))
	return t, c.Err()
}

// Encode returns the section's bytes.
func (t GNUHash) Encode() []byte {
	w := container.Writer(EncodeWords([]uint32{uint32(len(t.Buckets)), t.First, uint32(len(t.Bloom)), t.Shift}))
	put64(&w, t.Bloom...)
	w.Bytes(EncodeWords(t.Buckets, t.Values))
	return w
}
