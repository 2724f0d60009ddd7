package container

import "encoding/binary"

// Writer appends little-endian fields to itself. The zero value is ready to use.
type Writer []byte

// U8 appends a byte.
func (w *Writer) U8(v uint8) { *w = append(*w, v) }

// U16 appends a 16-bit number.
func (w *Writer) U16(v uint16) { *w = binary.LittleEndian.AppendUint16(*w, v) }

// U32 appends a 32-bit number.
func (w *Writer) U32(v uint32) { *w = binary.LittleEndian.AppendUint32(*w, v) }

// U64 appends a 64-bit number.
func (w *Writer) U64(v uint64) { *w = binary.LittleEndian.AppendUint64(*w, v) }

// Bytes appends b.
func (w *Writer) Bytes(b []byte) { *w = append(*w, b...) }

// Text appends s with no terminator.
func (w *Writer) Text(s string) { *w = append(*w, s...) }

// CString appends s and a zero byte.
func (w *Writer) CString(s string) { *w = append(append(*w, s...), 0) }

// Fill appends n copies of b, and nothing if n is negative. A length from a
// document is checked against FileSize first.
func (w *Writer) Fill(n int, b byte) {
	start := len(*w)
	*w = append(*w, make([]byte, max(n, 0))...)
	for i := start; b != 0 && i < len(*w); i++ {
		(*w)[i] = b
	}
}

// Align pads with b up to a multiple of n.
func (w *Writer) Align(n int, b byte) { w.Fill(AlignUp(len(*w), n)-len(*w), b) }

// Patch32 overwrites the 32-bit number at pos.
func (w *Writer) Patch32(pos int, v uint32) { binary.LittleEndian.PutUint32((*w)[pos:], v) }

// AlignUp rounds n up to a multiple of align. An alignment of 0 means 1.
func AlignUp[T ~int | ~uint32 | ~uint64](n, align T) T {
	if align <= 1 {
		return n
	}
	return (n + align - 1) / align * align
}
