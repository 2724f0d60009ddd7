package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Unstructure forgets f's merge and continue blocks, which frees the passes from
// the rules of structured control flow. Hints stay.
func Unstructure(f *ir.Function) {
	for _, b := range f.Blocks {
		b.Merge, b.Continue = nil, nil
	}
}

func isStructured(f *ir.Function) bool {
	return slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.Merge != nil })
}

// landmarks marks, by id, the blocks that are some header's merge or continue block.
func landmarks(f *ir.Function) []bool {
	marked := make([]bool, f.NumBlocks())
	for _, b := range f.Blocks {
		if b.Merge != nil {
			marked[b.Merge.ID] = true
		}
		if b.Continue != nil {
			marked[b.Continue.ID] = true
		}
	}
	return marked
}

// fallsInto reports whether the only way into end is to run off the end of header's
// construct, and not by a break or continue from a construct within it.
func fallsInto(header, end *ir.Block) bool {
	if len(end.Preds) != 1 {
		return false
	}
	for b := header; ; {
		switch succs := b.Succs(); {
		case b != header && b.Merge != nil:
			b = b.Merge
		case len(succs) == 1:
			b = succs[0]
		case len(succs) == 2 && succs[1] == header.Merge:
			b = succs[0]
		case len(succs) == 2 && succs[0] == header.Merge:
			b = succs[1]
		default:
			return false
		}
		if b == header || b == end || b == header.Merge || b == header.Continue {
			return b == end
		}
	}
}

// neverRepeat makes header the head of a loop that runs once, which is how structured
// code jumps forward to merge. It gives the header an unreachable continue block.
func neverRepeat(header, merge *ir.Block) {
	b := ir.NewBuilder(header.Func)
	b.Start(b.Func.NewBlock(""))
	header.Merge, header.Continue, header.Hint = merge, b.Block, ir.NoHint
	closeLoop(b, header)
}

// closeLoop ends an unreachable continue block with the back edge that its loop must have.
func closeLoop(b *ir.Builder, header *ir.Block) {
	b.Br(header)
	for _, phi := range header.Phis() {
		if !phi.Removed() {
			phi.AddIncoming(b.Undef(phi.Type), b.Block)
		}
	}
}

// retarget sends b's edges to old to another block. Phis are the caller's concern.
func retarget(b, old, to *ir.Block) {
	for i, succ := range b.Succs() {
		if succ == old {
			b.Succs()[i] = to
		}
	}
}

// Prune deletes unreachable blocks, puts the rest in reverse postorder and links them.
// An unreachable merge or continue block stays, emptied.
func Prune(f *ir.Function) {
	reached := make([]bool, f.NumBlocks())
	reached[f.Blocks[0].ID] = true
	for work := []*ir.Block{f.Blocks[0]}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		for _, succ := range b.Succs() {
			if !reached[succ.ID] {
				reached[succ.ID], work = true, append(work, succ)
			}
		}
	}
	for _, b := range f.Blocks {
		if !reached[b.ID] {
			empty(b)
		}
	}
	for _, b := range f.Blocks {
		if b.Continue != nil && !reached[b.Continue.ID] {
			closeLoop(ir.Reopen(b.Continue), b)
		}
	}
	f.Blocks = f.ReversePostorder()
	f.Link()
}

// empty leaves nothing but an unreachable instruction in a block that never runs.
func empty(block *ir.Block) {
	for _, succ := range block.Succs() {
		succ.RemoveEdge(block)
	}
	last := block.Terminator()
	last.Op, last.Args, last.Targets = ir.OpUnreachable, nil, nil
	block.Instrs, block.Merge, block.Continue = append(block.Instrs[:0], last), nil, nil
}
