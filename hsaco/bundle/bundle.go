// Package bundle reads and writes clang offload bundles, which hold one code object for
// each GPU that a program supports. A bundle is a file of its own or part of a host
// binary's .hip_fatbin section, and may be compressed as a whole.
package bundle

import (
	"bytes"
	"cmp"
	"math/bits"

	"github.com/gpuobj/gpuobj/container"
)

// DefaultAlign is the alignment that HIP gives each entry.
const DefaultAlign = 4096

// Bundle is an offload bundle.
type Bundle struct {
	Entries []Entry
	// Align is the alignment of each entry's data. Zero means DefaultAlign.
	Align uint64
	// Trailer is whatever follows the last entry.
	Trailer []byte
	// Compression is nil in a plain bundle.
	Compression *Compression
}

// Entry is one member of a bundle.
type Entry struct {
	// ID is the offload kind and the target, such as "hipv4-amdgcn-amd-amdhsa--gfx1100".
	ID   string
	Data []byte
	// Padding comes before the zeros that align Data.
	Padding []byte
}

// Parse reads a bundle that fills data. The result shares memory with data.
func Parse(data []byte) (*Bundle, error) {
	b, size, err := parse(data, 0, 0)
	if err != nil {
		return nil, err
	}
	if b.Compression != nil {
		b.Compression.Trailer = data[size:]
	} else {
		b.Trailer = data[size:]
	}
	return b, nil
}

// parse reads the bundle that data starts with, and returns its size. Errors count from base.
func parse(data []byte, base, unpacked int) (*Bundle, int, error) {
	if !bytes.HasPrefix(data, []byte(container.MagicCompressedBundle)) {
		return parsePlain(data, base)
	}
	compression, plain, size, err := decompress(data, base, unpacked)
	if err != nil {
		return nil, 0, err
	}
	b, plainSize, err := parsePlain(plain, 0)
	if err != nil {
		return nil, 0, container.Errorf("compressed bundle", base, "once unpacked: %v", err)
	}
	b.Trailer, b.Compression = plain[plainSize:], compression
	return b, size, nil
}

// entryHeaderSize counts an entry's offset, its size and the length of its ID.
const entryHeaderSize = 24

func parsePlain(data []byte, base int) (*Bundle, int, error) {
	c := container.NewCursor("offload bundle", data, base)
	if string(c.Bytes(len(container.MagicBundle))) != container.MagicBundle {
		return nil, 0, container.Errorf("offload bundle", base, "the magic number is missing")
	}
	b := &Bundle{Entries: make([]Entry, c.Count(c.U64(), entryHeaderSize))}
	offsets, sizes := make([]uint64, len(b.Entries)), make([]uint64, len(b.Entries))
	var offsetBits uint64 = 1 << 16
	for i := range b.Entries {
		offsets[i], sizes[i] = c.U64(), c.U64()
		b.Entries[i].ID = string(c.Bytes(c.Count(c.U64(), 1)))
		offsetBits |= offsets[i]
	}
	b.Align = 1 << bits.TrailingZeros64(offsetBits)
	if b.Align >= DefaultAlign {
		b.Align = 0
	}
	for i := range b.Entries {
		e, end := &b.Entries[i], uint64(c.Pos())
		if offsets[i] < end {
			c.Failf("entry %d starts at %d, inside what comes before it", i, offsets[i])
		}
		gap := c.Bytes(c.Count(offsets[i]-end, 1))
		if e.Padding = bytes.TrimRight(gap, "\x00"); b.align(end+uint64(len(e.Padding))) != offsets[i] {
			e.Padding = gap
		}
		e.Data = c.Bytes(c.Count(sizes[i], 1))
	}
	return b, c.Pos(), c.Err()
}

func (b *Bundle) align(offset uint64) uint64 {
	return container.AlignUp(offset, cmp.Or(b.Align, DefaultAlign))
}

// MarshalBinary returns the bundle's bytes.
func (b *Bundle) MarshalBinary() ([]byte, error) { return b.marshal(0) }

// marshal returns the bundle's bytes. A new compressed stream is stretched to fill room, if it can be.
func (b *Bundle) marshal(room int) ([]byte, error) {
	end := uint64(len(container.MagicBundle) + 8)
	for _, e := range b.Entries {
		end += entryHeaderSize + uint64(len(e.ID))
	}
	if err := container.FileSize.Check(int(b.Align)); err != nil {
		return nil, err
	}
	var w container.Writer
	w.Text(container.MagicBundle)
	w.U64(uint64(len(b.Entries)))
	for _, e := range b.Entries {
		start := b.align(end + uint64(len(e.Padding)))
		end = start + uint64(len(e.Data))
		w.U64(start)
		w.U64(uint64(len(e.Data)))
		w.U64(uint64(len(e.ID)))
		w.Text(e.ID)
	}
	if err := container.FileSize.Check(int(end)); err != nil {
		return nil, err
	}
	w = append(make(container.Writer, 0, int(end)+len(b.Trailer)), w...)
	for _, e := range b.Entries {
		w.Bytes(e.Padding)
		w.Align(int(cmp.Or(b.Align, DefaultAlign)), 0)
		w.Bytes(e.Data)
	}
	w.Bytes(b.Trailer)
	if b.Compression != nil {
		return b.Compression.compress(w, room)
	}
	return w, nil
}
