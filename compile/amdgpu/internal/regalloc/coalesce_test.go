package regalloc

import (
	"math/rand/v2"
	"testing"
)

// A long column takes new segments late, and must answer for them all along.
func TestLongColumnsKeepEverySegment(t *testing.T) {
	const positions = 60_000
	r := rand.New(rand.NewPCG(1, 2))
	w, values := web{columns: make([][]segment, 1)}, make([]int32, positions)
	batched := false
	for range 8000 {
		var added []segment
		conflicts := false
		for at, n := r.Int32N(positions), 1+r.IntN(1+12*r.IntN(2)); n > 0 && at < positions-3; n-- {
			s := segment{at, at + 1 + r.Int32N(3), 1 + r.Int32N(2)}
			for _, value := range values[s.start:s.end] {
				conflicts = conflicts || value != 0 && value != s.value
			}
			added, at = append(added, s), s.end+r.Int32N(20)
		}
		if got := w.conflicts(0, added); got != conflicts {
			t.Fatalf("adding %v conflicts: %v, want %v", added, got, conflicts)
		} else if got {
			continue
		}
		w.add(0, added)
		batched = batched || w.late != nil
		for _, s := range added {
			for at := s.start; at < s.end; at++ {
				values[at] = s.value
			}
		}
	}
	if w.settle(); !batched {
		t.Fatal("the column never got long")
	}
	end := int32(0)
	for _, s := range append(w.columns[0], segment{start: positions, end: positions}) {
		if s.start < end {
			t.Fatalf("%v starts before %d, where the last ends", s, end)
		}
		for at := end; at < s.end; at++ {
			if inside := at >= s.start; inside && values[at] != s.value || !inside && values[at] != 0 {
				t.Fatalf("position %d has the value %d, but the next segment is %v", at, values[at], s)
			}
		}
		end = s.end
	}
}
