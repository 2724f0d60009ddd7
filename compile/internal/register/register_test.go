package register

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEachRangeTakesTheLowestFreeRun(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		var lists [2][]*Range
		for range 12 {
			i := random.IntN(2)
			lists[i] = append(lists[i], &Range{Bank{Space: random.Uint32N(2)}, random.Uint32N(20), 1 + random.Uint32N(4)})
		}
		placed, open := lists[0], lists[1]
		if i := Assign(placed, open); i >= 0 {
			t.Fatalf("%+v does not fit", open[i])
		}
		for _, r := range open {
			want := Range{r.Bank, 0, r.Count}
			for slices.ContainsFunc(placed, func(other *Range) bool {
				return other.Bank == want.Bank && other.First <= want.Last() && want.First <= other.Last()
			}) {
				want.First++
			}
			if placed = append(placed, r); *r != want {
				t.Fatalf("got %+v, want %+v", r, want)
			}
		}
	}
}

func TestOnlyGapsAreLeftAfterAnUnboundedRange(t *testing.T) {
	open := []*Range{{Count: Unbounded}, {Count: 2}, {Count: 1}}
	if i := Assign([]*Range{{First: 2, Count: 1}}, open); i != 2 || open[0].First != 3 || open[1].First != 0 {
		t.Errorf("range %d does not fit, after %+v and %+v", i, open[0], open[1])
	}
}
