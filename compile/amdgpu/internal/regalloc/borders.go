package regalloc

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// border lists the registers that are live at the start of a block, and at its end. It leaves out those that
// just carry on from one block in the code to the next, since thousands may do so through thousands of blocks.
type border struct{ entering, leaving []int32 }

// access is a block's read of a register that it has not written yet, or its write of one that some block reads so.
type access struct {
	reg, block int32
	writes     bool
}

// accesses returns those of a function, in the order of their registers.
func accesses(f *mir.Func) (all []access) {
	seen, crosses := make([]int32, len(f.Regs)), make([]bool, len(f.Regs))
	for _, b := range f.Blocks {
		mark := int32(b.Index + 1)
		for i := range b.Insts {
			registers(&b.Insts[i], isa.Read, func(r int32, _ int) {
				if seen[r] != mark {
					all, crosses[r], seen[r] = grow.Append(all, access{r, mark - 1, false}), true, mark
				}
			})
			registers(&b.Insts[i], isa.Write, func(r int32, _ int) { seen[r] = mark })
		}
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			registers(&b.Insts[i], isa.Write, func(r int32, _ int) {
				if crosses[r] {
					all = grow.Append(all, access{r, int32(b.Index), true})
				}
			})
		}
	}
	slices.SortFunc(all, func(x, y access) int { return cmp.Compare(x.reg, y.reg) })
	return all
}

// findBorders returns each block's border. It walks back from uses to definitions, for 64 registers at a time.
func findBorders(f *mir.Func) []border {
	borders := make([]border, len(f.Blocks))
	if len(f.Blocks) == 1 {
		return borders
	}
	g := group{blocks: make([]liveBits, len(f.Blocks)+1)}
	// Thousands of values may each be dead in thousands of blocks. Most of them are spilled anyway.
	const mostRegisters = 256
	room := mostRegisters*len(f.Blocks) + 2*len(f.Regs)
	for rest := accesses(f); len(rest) > 0; {
		rest = g.take(f, rest)
		if g.spread(f); room < 0 {
			g.fillHoles()
		}
		room -= g.drain(borders)
	}
	return borders
}

// group is up to 64 registers, which have a bit each.
type group struct {
	regs        []int32
	perLane     uint64
	blocks      []liveBits
	first, last int // the blocks outside these have no bit set
}

type liveBits struct {
	in, out, written uint64
	fresh            uint64 // those of in that the predecessors have yet to hear of
	later            uint64 // those that a later block in the code needs before any writes them
}

// take starts a group with the first of some accesses, and returns the rest.
func (g *group) take(f *mir.Func, all []access) []access {
	g.regs, g.perLane, g.first, g.last = g.regs[:0], 0, len(f.Blocks), 0
	for len(all) > 0 && len(g.regs) < 64 {
		r, bit := all[0].reg, uint64(1)<<len(g.regs)
		if g.regs = append(g.regs, r); f.Regs[r].File.PerLane() {
			g.perLane |= bit
		}
		for ; len(all) > 0 && all[0].reg == r; all = all[1:] {
			if b := g.touch(int(all[0].block)); all[0].writes {
				b.written |= bit
			} else {
				b.in, b.fresh = b.in|bit, b.fresh|bit
			}
		}
	}
	return all
}

func (g *group) touch(block int) *liveBits {
	g.first, g.last = min(g.first, block), max(g.last, block)
	return &g.blocks[block]
}

// spread goes backwards through the code, and returns to the end of a loop when its header has news for it.
func (g *group) spread(f *mir.Func) {
	for i := g.last; i >= g.first; {
		fresh, next := g.blocks[i].fresh, i-1
		tell := func(preds []*mir.Block, live uint64) {
			for _, pred := range preds {
				b := g.touch(pred.Index)
				more := live &^ (b.written | b.in)
				if b.out, b.in, b.fresh = b.out|live, b.in|more, b.fresh|more; more != 0 {
					next = max(next, pred.Index)
				}
			}
		}
		if g.blocks[i].fresh = 0; fresh&g.perLane != 0 {
			tell(f.Blocks[i].LanePreds, fresh&g.perLane)
		}
		if fresh&^g.perLane != 0 {
			tell(f.Blocks[i].WavePreds, fresh&^g.perLane)
		}
		i = next
	}
}

// fillHoles keeps each register live through the blocks between its uses, up to the next that writes it.
func (g *group) fillHoles() {
	var needed, held uint64
	for i := g.last; i >= g.first; i-- {
		b := &g.blocks[i]
		b.later, needed = needed, needed&^b.written|b.in
	}
	for i := g.first; i <= g.last; i++ {
		b := &g.blocks[i]
		through := (held | b.in) & b.later &^ b.written
		b.in, b.out = b.in|through, b.out|through
		held = b.out
	}
}

// drain adds the group's registers to the borders, and clears its bits. It returns how many it added.
func (g *group) drain(borders []border) (added int) {
	list := func(regs *[]int32, set uint64) {
		for added += bits.OnesCount64(set); set != 0; set &= set - 1 {
			*regs = append(*regs, g.regs[bits.TrailingZeros64(set)])
		}
	}
	var carried uint64
	for i := g.first; i <= g.last; i++ {
		b := g.blocks[i]
		list(&borders[i].entering, b.in&^carried)
		carried = b.out & g.blocks[i+1].in &^ b.written // a write may give its own block another value's number
		list(&borders[i].leaving, b.out&^carried)
		g.blocks[i] = liveBits{}
	}
	return added
}
