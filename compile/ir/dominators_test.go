package ir_test

import (
	"math/rand/v2"
	"testing"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// reached marks the blocks that a path from the entry finds without passing one of them.
func reached(f *ir.Function, avoid *ir.Block) []bool {
	seen := make([]bool, f.NumBlocks())
	var visit func(*ir.Block)
	visit = func(b *ir.Block) {
		if b != avoid && !seen[b.ID] {
			seen[b.ID] = true
			for _, succ := range b.Succs() {
				visit(succ)
			}
		}
	}
	visit(f.Blocks[0])
	return seen
}

// The graphs are deep, and many have loops with several entries.
func TestDominatorsOfRandomGraphs(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		m := ir.NewModule()
		f := m.NewFunction("f", m.FuncType(m.Void))
		blocks, reach := make([]*ir.Block, 2+r.IntN(60)), 2+r.IntN(20)
		for i := range blocks {
			blocks[i] = f.NewBlock("")
		}
		b := ir.NewBuilder(f)
		for i, block := range blocks {
			near := func() *ir.Block { return blocks[min(max(i+r.IntN(2*reach)-reach+1, 1), len(blocks)-1)] }
			if b.Start(block); r.IntN(3) == 0 {
				b.CondBr(m.Undef(m.Bool), near(), near())
			} else {
				b.Br(blocks[min(i+1, len(blocks)-1)])
			}
		}
		d, all := f.Dominators(), reached(f, nil)
		for _, x := range blocks {
			without := reached(f, x)
			for _, y := range blocks {
				if got, want := d.Dominates(x, y), all[y.ID] && !without[y.ID]; got != want {
					t.Fatalf("block %d dominates block %d: got %t, want %t", x.ID, y.ID, got, want)
				}
			}
		}
	}
}
