package dxbc

import (
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// coder moves a part's fields in one direction or the other. A body lists its
// fields once, by pointer, and that list is both its reader and its writer.
// Errors are sticky. Writing never changes a body's fields.
type coder struct {
	part string
	place

	in     *container.Cursor // nil when writing
	budget int               // bytes that may still be read

	out      container.Writer
	tail     []byte // follows out, and is not copied
	log      *ledger
	programs hasher // empty when a part is written on its own
	err      error
}

// Offsets let records be shared, so a small part could unfold into a huge
// structure. Reading stops at this many times the part's size.
const (
	unfoldFactor    = 64
	unfoldAllowance = 1 << 16
)

func newReader(part string, content []byte, at place) *coder {
	return &coder{
		part:   part,
		place:  at,
		in:     container.NewCursor(part, content, at.offset),
		budget: unfoldAllowance + unfoldFactor*len(content),
	}
}

func (c *coder) reading() bool { return c.in != nil }

func (c *coder) error() error {
	if c.err == nil && c.reading() {
		return c.in.Err()
	}
	return c.err
}

func (c *coder) fail(err error) {
	if c.error() == nil {
		c.err = err
	}
}

func (c *coder) failf(format string, args ...any) {
	if c.reading() {
		c.in.Failf(format, args...)
	} else {
		c.fail(fmt.Errorf(format, args...))
	}
}

func (c *coder) pos() int {
	if c.reading() {
		return c.in.Pos()
	}
	return len(c.out) + len(c.tail)
}

func (c *coder) spend(n int) {
	if c.budget -= n; c.budget < 0 {
		c.failf("shared records unfold to more than %d times the part's size", unfoldFactor)
	}
}

// array codes bytes whose number is fixed.
func (c *coder) array(b []byte) {
	if c.reading() {
		c.spend(len(b))
		copy(b, c.in.Bytes(len(b)))
	} else {
		c.out.Bytes(b)
	}
}

// bytes codes a run of bytes, of which there are n when reading.
func (c *coder) bytes(b *[]byte, n int) {
	if !c.reading() {
		c.out.Bytes(*b)
	} else if n != 0 {
		*b = c.in.Bytes(n)
		c.spend(len(*b))
	}
}

// lastBytes is bytes for a long run that ends a part.
func (c *coder) lastBytes(b *[]byte, n int) {
	if c.reading() {
		c.bytes(b, n)
	} else {
		c.tail = *b
	}
}

// cstring codes a string and the zero that ends it.
func (c *coder) cstring(s *string) {
	switch {
	case c.error() != nil:
	case c.reading():
		*s = c.in.CString()
		c.spend(len(*s) + 1)
	case strings.IndexByte(*s, 0) >= 0:
		c.failf("the string %q contains a zero byte", *s)
	default:
		c.out.CString(*s)
	}
}

type unsigned interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

// number codes v in size bytes.
func number[T unsigned](c *coder, v *T, size int) {
	var b [8]byte
	if c.reading() {
		c.array(b[:size])
		*v = T(binary.LittleEndian.Uint64(b[:]))
		return
	}
	c.fits(uint64(*v), 8*size)
	binary.LittleEndian.PutUint64(b[:], uint64(*v))
	c.array(b[:size])
}

func (c *coder) fits(v uint64, bits int) {
	if v>>bits != 0 {
		c.failf("%d does not fit in a field of %d bits", v, bits)
	}
}

// word codes a 32-bit field.
func word[T ~uint32](c *coder, v *T) { number(c, v, 4) }

func (c *coder) u8(fields ...*uint8)   { numbers(c, fields, 1) }
func (c *coder) u16(fields ...*uint16) { numbers(c, fields, 2) }
func (c *coder) u32(fields ...*uint32) { numbers(c, fields, 4) }

func numbers[T unsigned](c *coder, fields []*T, size int) {
	for _, v := range fields {
		number(c, v, size)
	}
}

func (c *coder) f32(v *float32) {
	bits := math.Float32bits(*v)
	if c.u32(&bits); c.reading() {
		*v = math.Float32frombits(bits)
	}
}

// bitField is a run of bits in a byte.
type bitField struct {
	value *uint8
	width int
}

// packed codes a byte of fields, from the lowest bits up.
func (c *coder) packed(fields ...bitField) {
	var b uint8
	if c.reading() {
		c.u8(&b)
	}
	shift := 0
	for _, f := range fields {
		if c.reading() {
			*f.value = b >> shift & (1<<f.width - 1)
		} else {
			c.fits(uint64(*f.value), f.width)
			b |= *f.value << shift
		}
		shift += f.width
	}
	if !c.reading() {
		c.u8(&b)
	}
}

// implied codes a number that the structure has no field for, such as a count:
// it writes n, and returns what the file says.
func (c *coder) implied(n, size int) int {
	v := uint32(n)
	number(c, &v, size)
	return int(v)
}

// skip passes over n bytes, which are written as zeros.
func (c *coder) skip(n int) {
	if c.reading() {
		c.in.Bytes(n)
	} else {
		c.out.Fill(n, 0)
	}
}

// align pads to a multiple of four bytes from start. A reader does not insist on the padding.
func (c *coder) align(start int) {
	n := (start - c.pos()) & 3
	if c.reading() {
		n = min(n, c.in.Len())
	}
	c.skip(n)
}

// record codes fields in a slot of size bytes, which they need not fill.
func (c *coder) record(size int, fields func()) {
	end := c.pos() + size
	if fields(); c.pos() > end {
		c.failf("a record of %d bytes is too small for its fields", size)
	}
	if !c.reading() {
		c.fail(container.FileSize.Check(end))
	}
	if c.error() == nil {
		c.skip(end - c.pos())
	}
}

// list codes consecutive items of at least size bytes. There are n when reading.
func list[S ~[]T, T any](c *coder, items *S, n, size int, item func(*T)) {
	if c.reading() {
		if n = c.in.Count(uint64(n), size); n > 0 {
			*items = make(S, n)
		}
	}
	for i := 0; i < len(*items) && c.error() == nil; i++ {
		item(&(*items)[i])
	}
}

// words codes a list of 32-bit numbers.
func (c *coder) words(items *[]uint32, n int) { list(c, items, n, 4, func(v *uint32) { word(c, v) }) }

// visit reads fields at pos and comes back. A writer lays them down where it is.
func (c *coder) visit(pos int, fields func()) {
	if !c.reading() {
		fields()
		return
	}
	back := c.pos()
	c.in.Seek(pos)
	fields()
	c.in.Seek(back)
}

// capture returns the bytes that fields writes, and keeps them out of the output.
func (c *coder) capture(fields func()) []byte {
	saved := c.out
	c.out = nil
	fields()
	captured := c.out
	c.out = saved
	return captured
}
