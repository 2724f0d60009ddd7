package grow

import (
	"slices"
	"testing"
)

func TestTablesGrowWithZeros(t *testing.T) {
	table := Extend(Append([]int{1}, 2), 4)
	if !slices.Equal(table, []int{1, 2, 0, 0}) || len(Extend(table, 1)) != 4 {
		t.Errorf("extended to %v", table)
	}
	if again := Reuse(table, 3); !slices.Equal(again, []int{0, 0, 0}) || &again[0] != &table[0] {
		t.Errorf("reused as %v, or moved", again)
	}
}
