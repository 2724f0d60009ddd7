package parallel_test

import (
	"slices"
	"testing"

	"github.com/gpuobj/gpuobj/container/parallel"
)

func TestEachCallsOnceForEachNumber(t *testing.T) {
	for _, n := range []int{0, 1, 2, 1000} {
		calls := make([]int, n)
		parallel.Each(n, func(i int) { calls[i]++ })
		if !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("of %d: got %v", n, calls)
		}
	}
}
