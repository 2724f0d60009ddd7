package ir

import (
	"iter"
	"slices"
)

// Forward visits blocks in order, for a loop that goes through their instructions. In a function
// that is larger than the cache such a loop mostly waits for memory, one value after another.
// So the blocks come in batches, each fetched beforehand by a loop whose waits overlap.
func Forward(blocks []*Block) iter.Seq[*Block] { return batched(blocks, fetchCode) }

// Branching is Forward for a loop that looks only at where the blocks lead.
func Branching(blocks []*Block) iter.Seq[*Block] { return batched(blocks, fetchBranches) }

func batched(blocks []*Block, fetch func([]*Block) int) iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for i, b := range blocks {
			if i%batch == 0 && len(blocks) > cached {
				fetch(blocks[i:min(i+batch, len(blocks))])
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
			if i%batch == 0 && i > 0 && len(blocks) > cached {
				fetchCode(blocks[i-batch : i])
			}
			if !yield(b) {
				return
			}
		}
	}
}

// A batch fits the second-level cache, and so does a function of cached blocks. The processor
// reads ahead in a long block by itself.
const batch, cached, longBlock = 32, 256, 96

// fetchCode reads the blocks, their values and the lists of their operands, a level of pointers
// at a time. The result, and not being inlined, keep the compiler from dropping the reads.
//
//go:noinline
func fetchCode(blocks []*Block) (sum int) {
	for _, b := range blocks {
		sum += len(b.Instrs) + int(b.Hint)
	}
	for _, b := range blocks {
		if len(b.Instrs) > 0 && b.Instrs[0] != nil {
			sum++
		}
	}
	for _, b := range blocks {
		for _, v := range b.Instrs[:min(len(b.Instrs), longBlock)] {
			sum += int(v.ID)
		}
	}
	for _, b := range blocks {
		for _, v := range b.Instrs[:min(len(b.Instrs), longBlock)] {
			if len(v.Args) > 0 && v.Args[0] != nil {
				sum++
			}
		}
	}
	return sum
}

// fetchBranches is fetchCode for the terminators and the lists of their targets.
//
//go:noinline
func fetchBranches(blocks []*Block) (sum int) {
	var last [batch]*Value
	for _, b := range blocks {
		sum += len(b.Instrs) + int(b.Hint)
	}
	for i, b := range blocks {
		if n := len(b.Instrs); n > 0 {
			last[i] = b.Instrs[n-1]
		}
	}
	for _, v := range last[:len(blocks)] {
		if v != nil {
			sum += int(v.ID) + len(v.Targets())
		}
	}
	for _, v := range last[:len(blocks)] {
		if v != nil && len(v.Targets()) > 0 && v.Targets()[0] != nil {
			sum++
		}
	}
	return sum
}
