package emit

import (
	"bufio"
	"bytes"
	"io"
)

// Text is a document in pieces. Writing it out takes no more memory, where joining it would take its size again.
type Text struct {
	pieces []piece
	size   int
}

// piece is finished bytes, and after them perhaps a long value that is spelt out only on its way to the output.
type piece struct {
	bytes []byte
	spell func(*bufio.Writer)
}

func (t *Text) add(p piece) { t.pieces, t.size = append(t.pieces, p), t.size+len(p.bytes) }

// longValue is the size from which a value is not copied until the document is written.
// It must not change before then.
const longValue = 16 << 10

// postpone stands for so many bytes, which spell will write. Columns then count from their end.
func (e *Emitter) postpone(size int, spell func(*bufio.Writer)) {
	e.done.add(piece{e.buf, spell})
	e.done.size += size
	e.buf, e.lineStart = e.buf[len(e.buf):], 0
}

// Len returns the document's size.
func (t Text) Len() int { return t.size }

// Bytes returns the document whole.
func (t Text) Bytes() []byte {
	if len(t.pieces) == 1 { // the last piece has only bytes
		return t.pieces[0].bytes
	}
	whole := bytes.NewBuffer(make([]byte, 0, t.size))
	_, _ = t.WriteTo(whole) // a Buffer has no errors
	return whole.Bytes()
}

// WriteTo writes the document.
func (t Text) WriteTo(w io.Writer) (int64, error) {
	if len(t.pieces) == 1 {
		n, err := w.Write(t.pieces[0].bytes)
		return int64(n), err
	}
	counted := &counter{Writer: w}
	out := bufio.NewWriterSize(counted, min(max(t.size/16, longValue), 128<<10)) // it keeps the first error
	for _, p := range t.pieces {
		if _, _ = out.Write(p.bytes); p.spell != nil {
			p.spell(out)
		}
	}
	err := out.Flush()
	return counted.n, err
}

type counter struct {
	io.Writer
	n int64
}

func (c *counter) Write(p []byte) (int, error) {
	n, err := c.Writer.Write(p)
	c.n += int64(n)
	return n, err
}
