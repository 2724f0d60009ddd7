package flow

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// order sorts the blocks so that every edge but a loop's back edge leads forward, and both
// loops and the regions that a block dominates are unbroken runs. A block that leaves
// loops behind counts as dominated by the entry to the outermost, which is its anchor.
func (p *Plan) order() {
	f := p.Func
	dom := f.Dominators()
	loops := dom.Loops()
	anchors := make([]*ir.Block, f.NumBlocks())
	children := make([][]*ir.Block, f.NumBlocks())
	for _, b := range dom.Order[1:] {
		anchor := dom.Parent(b)
		for loop := loops[anchor.ID]; !loop.Contains(loops[b.ID]); loop = loop.Parent {
			anchor = dom.Parent(loop.Header)
		}
		anchors[b.ID], children[anchor.ID] = anchor, append(children[anchor.ID], b)
	}
	smallSideFirst(dom.Order, anchors, children)
	f.Blocks, p.Blocks = f.Blocks[:0], make([]Block, 0, len(dom.Order))
	for stack := dom.Order[:1:1]; len(stack) > 0; {
		b := stack[len(stack)-1]
		slices.Reverse(children[b.ID])
		stack = append(stack[:len(stack)-1], children[b.ID]...)
		f.Blocks = append(f.Blocks, b)
		p.Blocks = append(p.Blocks, Block{Anchor: anchors[b.ID], loop: loops[b.ID]})
	}
	f.Renumber()
	for i, b := range f.Blocks {
		info := &p.Blocks[i]
		for loop := info.loop; loop != nil; loop = loop.Parent {
			info.Depth++
		}
		if info.loop != nil && info.loop.Header == b {
			info.last = slices.MaxFunc(b.Preds, func(x, y *ir.Block) int { return cmp.Compare(x.ID, y.ID) }).ID
		}
	}
}

// smallSideFirst orders the two sides of each branch, if neither leads to the other. Lanes then
// wait for the short side only, so a chain of tests needs few masks however long it is.
func smallSideFirst(blocks, anchors []*ir.Block, children [][]*ir.Block) {
	sizes := make([]int, len(anchors))
	for _, b := range slices.Backward(blocks) {
		if sizes[b.ID]++; anchors[b.ID] != nil {
			sizes[anchors[b.ID].ID] += sizes[b.ID]
		}
		size := func(child *ir.Block) int {
			if len(child.Preds) == 1 && child.Preds[0] == b && len(b.Succs()) == 2 {
				return sizes[child.ID]
			}
			return len(blocks)
		}
		slices.SortStableFunc(children[b.ID], func(x, y *ir.Block) int { return size(x) - size(y) })
	}
}
