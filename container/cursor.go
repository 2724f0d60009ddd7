package container

import (
	"bytes"
	"encoding/binary"
)

// Cursor reads little-endian fields. After its first error every read gives
// zero, so a decoder lists a record's fields and checks Err once.
type Cursor struct {
	where string
	data  []byte
	base  int // offset of data in the file
	pos   int
	err   error
}

// NewCursor reads data, which starts at offset base of its file. Errors name where.
func NewCursor(where string, data []byte, base int) *Cursor {
	return &Cursor{where: where, data: data, base: base}
}

// Err returns the first error, which is an *Error.
func (c *Cursor) Err() error { return c.err }

// Failf records an error at the current position, unless there is one already.
func (c *Cursor) Failf(format string, args ...any) {
	if c.err == nil {
		c.err = Errorf(c.where, c.base+c.pos, format, args...)
	}
}

// Pos returns the position, from the start of the cursor's data.
func (c *Cursor) Pos() int { return c.pos }

// Len returns the number of unread bytes, which is zero after an error.
func (c *Cursor) Len() int {
	if c.err != nil {
		return 0
	}
	return len(c.data) - c.pos
}

// Seek moves to pos, from the start of the cursor's data.
func (c *Cursor) Seek(pos int) {
	if pos < 0 || pos > len(c.data) {
		c.Failf("position %#x is outside the %d bytes of data", pos, len(c.data))
		return
	}
	c.pos = pos
}

// Bytes returns the next n bytes without copying them, or nil after an error.
func (c *Cursor) Bytes(n int) []byte {
	if c.err != nil || n < 0 || n > c.Len() {
		c.Failf("%d bytes are needed, but %d remain", uint(n), c.Len())
		return nil
	}
	c.pos += n
	return c.data[c.pos-n : c.pos : c.pos]
}

// Rest returns all unread bytes.
func (c *Cursor) Rest() []byte { return c.Bytes(c.Len()) }

// Count returns n if that many records of size bytes remain, and otherwise fails
// and returns 0. A count from a file passes through here before it sizes anything.
func (c *Cursor) Count(n uint64, size int) int {
	if n > uint64(c.Len()/max(size, 1)) {
		c.Failf("%d records of %d bytes are needed, but %d bytes remain", n, size, c.Len())
		return 0
	}
	return int(n)
}

var zeros [8]byte

func (c *Cursor) field(n int) []byte {
	if b := c.Bytes(n); b != nil {
		return b
	}
	return zeros[:n]
}

// U8 reads a byte.
func (c *Cursor) U8() uint8 { return c.field(1)[0] }

// U16 reads a 16-bit number.
func (c *Cursor) U16() uint16 { return binary.LittleEndian.Uint16(c.field(2)) }

// U32 reads a 32-bit number.
func (c *Cursor) U32() uint32 { return binary.LittleEndian.Uint32(c.field(4)) }

// U64 reads a 64-bit number.
func (c *Cursor) U64() uint64 { return binary.LittleEndian.Uint64(c.field(8)) }

// CString reads a string and the zero byte that ends it.
func (c *Cursor) CString() string {
	n := bytes.IndexByte(c.data[c.pos:], 0)
	if c.err != nil || n < 0 {
		c.Failf("a string has no terminating zero")
		return ""
	}
	return string(c.Bytes(n + 1)[:n])
}
