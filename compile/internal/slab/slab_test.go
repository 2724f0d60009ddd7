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

func TestTablesGrowWithZeros(t *testing.T) {
	table := Extend(Append([]int{1}, 2), 4)
	if !slices.Equal(table, []int{1, 2, 0, 0}) || len(Extend(table, 1)) != 4 {
		t.Errorf("extended to %v", table)
	}
	if again := Reuse(table, 3); !slices.Equal(again, []int{0, 0, 0}) || &again[0] != &table[0] {
		t.Errorf("reused as %v, or moved", again)
	}
}
