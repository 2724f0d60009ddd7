package regalloc

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPressure(t *testing.T) {
	const positions = 77
	r := rand.New(rand.NewPCG(1, 1))
	random := func() segment {
		start := r.Int32N(positions)
		return segment{start: start, end: start + 1 + r.Int32N(positions-start)}
	}
	var live []segment
	changes, counts := make([]int32, positions+1), make([]int, positions)
	count := func(s segment, n int) {
		for i := s.start; i < s.end; i++ {
			counts[i] += n
		}
	}
	for range 200 {
		s := random()
		live = append(live, s)
		changes[s.start]++
		changes[s.end]--
		count(s, 1)
	}
	p := newPressure(changes)
	for _, s := range live {
		p.relieve(s)
		count(s, -1)
		if asked := random(); p.peak(asked) != slices.Max(counts[asked.start:asked.end]) {
			t.Fatalf("the peak of %v is %d in %v", asked, p.peak(asked), counts)
		}
	}
}
