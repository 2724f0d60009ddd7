package flow

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestStopsAreSortedSetsThatNeverChange(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	sets, wanted := []*stops{nil}, [][]stop{nil}
	for range 2000 {
		i, j, x := r.IntN(len(sets)), r.IntN(len(sets)), stop(r.IntN(300))
		set := sets[i].union(sets[j]).with(x)
		want := slices.Compact(slices.Sorted(slices.Values(slices.Concat(wanted[i], wanted[j], []stop{x}))))
		if r.IntN(2) == 0 {
			set, want = set.rest(), want[1:]
		}
		sets, wanted = append(sets, set), append(wanted, want)
	}
	for i, set := range sets {
		if x := stop(r.IntN(300)); set.has(x) != slices.Contains(wanted[i], x) {
			t.Fatalf("%v has %d: %t", wanted[i], x, set.has(x))
		}
		var got []stop
		for ; set != nil; set = set.rest() {
			got = append(got, set.first())
		}
		if !slices.Equal(got, wanted[i]) {
			t.Fatalf("got %v, want %v", got, wanted[i])
		}
	}
}
