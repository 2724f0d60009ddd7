package ir

import (
	"iter"
	"slices"
)

// Forward visits blocks in order, for a loop that goes through their instructions. In a function
// that is larger than the cache such a loop mostly waits for memory, one value after another.
// So the blocks come in batches, each fetched beforehand by a loop whose waits overlap.
func Forward(blocks []*Block) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i, b := range blocks {
			if i%batch == 0 && i > 0 {
				prefetch(blocks[i:min(i+batch, len(blocks))])
			}
			if !yield(b) {
				return
			}
		}
	}
}

// Backward is Forward from the last block to the first.
func Backward(blocks []*Block) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i, b := range slices.Backward(blocks) {
			if i%batch == 0 && i > 0 {
				prefetch(blocks[i-batch : i])
			}
			if !yield(b) {
				return
			}
		}
	}
}

// A batch fits the second-level cache. The processor reads ahead in a longer block by itself.
const batch, longBlock = 32, 96

// prefetch reads both cache lines of the blocks and of their values, a level of pointers at a time.
// The result, and not being inlined, keep the compiler from dropping the reads.
//
//go:noinline
func prefetch(blocks []*Block) (sum int) { //nolint:unparam // see above
	for _, b := range blocks {
		sum += len(b.Instrs) + int(b.Hint)
	}
	for _, b := range blocks {
		if len(b.Instrs) > 0 {
			sum += b.Instrs[0].ID
		}
	}
	for _, b := range blocks {
		for _, v := range b.Instrs[:min(len(b.Instrs), longBlock)] {
			sum += v.ID + int(v.Pos)
		}
	}
	return sum
}
