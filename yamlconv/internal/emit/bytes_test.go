package emit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// document has a value between two others, under a key that is some levels deep.
func document(t *testing.T, style Style, depth int, value func(*Emitter)) string {
	e := New(style, "bytes")
	var levels []Level
	for range depth {
		levels = append(levels, e.OpenMapping(false))
		e.Key("Key", "why")
	}
	value(e)
	for _, outer := range slices.Backward(levels) {
		e.Key("After", "")
		e.Int(1)
		e.Close(outer)
	}
	text := e.End()
	if text.Len() != len(text.Bytes()) {
		t.Errorf("counted %d bytes, and wrote %d", text.Len(), len(text.Bytes()))
	}
	return string(text.Bytes())
}

// Long runs of bytes are spelt out late, and must look as if they had been written bit by bit.
func TestBytesOfEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		data, depth := make([]byte, 33+random.IntN(1<<random.IntN(16))), 1+random.IntN(1<<random.IntN(7))
		for i := range data {
			data[i] = byte(random.IntN(256) >> random.IntN(8))
		}
		digits := fmt.Sprintf("%X", data)
		var lines strings.Builder
		for line := range slices.Chunk(data, hexLineLength) {
			fmt.Fprintf(&lines, "%X\n", line)
		}
		list := func(e *Emitter) {
			outer := e.OpenList(true)
			for _, b := range data {
				e.Item()
				e.Hex(uint64(b))
			}
			e.Close(outer)
		}
		for i, c := range []struct {
			style Style
			got   func(*Emitter, []byte)
			want  func(*Emitter)
		}{
			{YAML, (*Emitter).ByteList, list},
			{LLVM, (*Emitter).ByteList, list},
			{YAML, (*Emitter).HexBytes, func(e *Emitter) { e.Text(lines.String()) }},
			{LLVM, (*Emitter).HexBytes, func(e *Emitter) { e.String(digits) }},
			{JSON, (*Emitter).HexBytes, func(e *Emitter) { e.String(digits) }},
		} {
			got, want := document(t, c.style, depth, func(e *Emitter) { c.got(e, data) }), document(t, c.style, depth, c.want)
			if got != want {
				t.Fatalf("case %d, with %d bytes at depth %d: got\n%.600s\nwant\n%.600s", i, len(data), depth, got, want)
			}
		}
	}
}
