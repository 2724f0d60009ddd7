package emit

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// A long document fills several buffers, and may move on to the next in the middle of a line or after a mark.
func TestLongDocument(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	e := New(YAML, "long")
	var want strings.Builder
	want.WriteString("--- !long\n")
	outer := e.OpenMapping(false)
	for range 3000 {
		undo := e.Mark()
		key, value := strings.Repeat("\t", 1+random.IntN(400)), strings.Repeat("\t", 1+random.IntN(1<<random.IntN(18)))
		e.Key(key, "")
		if e.String(value); random.IntN(4) == 0 {
			undo()
			continue
		}
		fmt.Fprintf(&want, "%-*s %q\n", keyWidth, fmt.Sprintf("%q:", key), value)
	}
	if e.Close(outer); len(e.done.pieces) < 10 {
		t.Fatalf("the document fills only %d buffers", len(e.done.pieces))
	}
	if got := string(e.End().Bytes()); got != want.String() {
		t.Errorf("got %d bytes that differ from the %d wanted", len(got), want.Len())
	}
}

// A long block is indented only when the document is written, and must come out as a short one does.
func TestLongBlock(t *testing.T) {
	const lines = "first\n\n\n  indented\nlast\n"
	for _, repeats := range []int{1, longValue} {
		e := New(YAML, "block")
		outer := e.OpenMapping(false)
		undo := e.Mark()
		e.Key("Dropped", "")
		e.Text(strings.Repeat(lines, repeats))
		undo()
		e.Key("Code", "why")
		e.Text(strings.Repeat(lines, repeats) + "\n")
		e.Key("After", "")
		e.Int(1)
		e.Close(outer)
		text := e.End()

		want := "--- !block\nCode:            |+ # why\n" + strings.Repeat("  first\n\n\n    indented\n  last\n", repeats) +
			"\nAfter:           1\n"
		var written strings.Builder
		n, err := text.WriteTo(&written)
		if err != nil || written.String() != want || string(text.Bytes()) != want {
			t.Errorf("%d repeats: got %.200q, %v", repeats, written.String(), err)
		}
		if int(n) != len(want) || text.Len() != len(want) {
			t.Errorf("%d repeats: wrote %d bytes and counted %d, want %d", repeats, n, text.Len(), len(want))
		}
	}
}
