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
	if e.Close(outer); len(e.full) < 10 {
		t.Fatalf("the document fills only %d buffers", len(e.full))
	}
	if got := string(e.End()); got != want.String() {
		t.Errorf("got %d bytes that differ from the %d wanted", len(got), want.Len())
	}
}
