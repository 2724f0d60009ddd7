package slab

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestKeptItemsAreNeverOverwritten(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var s Slab[int]
	var live [][]int
	kept := 0
	for range 5000 {
		if r.IntN(4) == 0 {
			keep := r.IntN(2) == 0
			if s.Release(keep); keep {
				kept = len(live)
			}
			live = live[:kept]
		}
		items := s.Make(r.IntN(1 << r.IntN(13)))
		if slices.ContainsFunc(items, func(n int) bool { return n != 0 }) || cap(items) != len(items) {
			t.Fatal("new items are not zero, or have room to grow")
		}
		for i := range items {
			items[i] = len(live) + 1
		}
		live = append(live, items)
		s.New(-1)
		s.Clone([]int{-1, -1})
	}
	for i, items := range live {
		if slices.ContainsFunc(items, func(n int) bool { return n != i+1 }) {
			t.Fatalf("allocation %d was overwritten", i)
		}
	}
}
