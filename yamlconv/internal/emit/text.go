package emit

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// Text is a document in pieces. Writing it out takes no more memory, where joining it would take its size again.
type Text struct {
	pieces []piece
	size   int
}

// piece is finished bytes, and after them any lines of a long block, which are indented on their way out.
type piece struct {
	bytes  []byte
	lines  string // each but the last ends in a newline
	indent int
}

func (t *Text) add(p piece) {
	t.pieces, t.size = append(t.pieces, p), t.size+len(p.bytes)
	if p.lines == "" {
		return
	}
	t.size += len("\n") + len(p.lines)
	for line := range strings.SplitSeq(p.lines, "\n") {
		t.size += p.indent * min(len(line), 1)
	}
}

// Len returns the document's size.
func (t Text) Len() int { return t.size }

// Bytes returns the document whole.
func (t Text) Bytes() []byte {
	if len(t.pieces) == 1 {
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
	out := bufio.NewWriterSize(counted, min(t.size, 128<<10)) // it keeps the first error
	for _, p := range t.pieces {
		if _, _ = out.Write(p.bytes); p.lines == "" {
			continue
		}
		start := "\n" + strings.Repeat(" ", p.indent)
		for line := range strings.SplitSeq(p.lines, "\n") {
			_, _ = out.WriteString(start[:1+p.indent*min(len(line), 1)])
			_, _ = out.WriteString(line)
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
