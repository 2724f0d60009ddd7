package intern

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestTableAgreesWithAMap(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var table Table[int]
	for range 60 {
		// Few hashes make unequal items collide.
		seen, items, hashes := map[int]bool{}, 1<<r.IntN(13), 1<<(4+r.IntN(12))
		for range items {
			item := 1 + r.IntN(items)
			place := table.Find(Hash(0).With(uint64(item%hashes)), func(old int) bool { return old == item })
			if *place != 0 && *place != item || (*place != 0) != seen[item] {
				t.Fatalf("looking for %d, which was added (%v), gave %d", item, seen[item], *place)
			}
			*place, seen[item] = item, true
		}
		table.Clear()
	}
}

func TestClearDropsRoomThatIsNotUsed(t *testing.T) {
	var table Table[int]
	for i := 1; i < 10_000; i++ {
		*table.Find(Hash(0).With(uint64(i)), func(int) bool { return false }) = i
	}
	table.Clear()
	if table.Clear(); table.size > 0 {
		t.Errorf("clearing an empty table would go through %d places", table.size)
	}
}

// Growing moves items in place, and those that had wrapped around the end are the ones that could get lost.
func TestGrowingLosesNothing(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for round := range 3000 {
		var table Table[int]
		hashes := make([]Hash, 60+r.IntN(200))
		if round%500 == 0 {
			hashes = make([]Hash, 5*pageSize)
		}
		for i := range hashes {
			hashes[i] = Hash(r.Uint64())
			if i < 200 && r.IntN(3) == 0 { // near the end of the table, at one size or at several
				hashes[i] |= (1<<(6+r.IntN(9)) - 8) << 32
			}
			if *table.Find(hashes[i], func(int) bool { return false }) = i + 1; r.IntN(300) == 0 {
				table.Reserve(r.IntN(4 * len(hashes)))
			}
		}
		for i, hash := range hashes {
			if got := table.Get(hash, func(item int) bool { return item == i+1 }); got != i+1 {
				t.Fatalf("round %d: item %d of %d is lost", round, i+1, len(hashes))
			}
		}
		if all := slices.Collect(table.All()); len(all) != len(hashes) {
			t.Fatalf("round %d: the table has %d items, want %d", round, len(all), len(hashes))
		}
	}
}
