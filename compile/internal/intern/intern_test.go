package intern

import (
	"math/rand/v2"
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
	if table.Clear(); len(table.hashes) > 0 {
		t.Errorf("clearing an empty table would go through %d places", len(table.hashes))
	}
}
