package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// unstructure forgets f's merge and continue blocks, which frees the passes from
// the rules of structured control flow. Hints stay.
func unstructure(f *ir.Function) {
	for _, b := range f.Blocks {
		b.Merge, b.Continue = nil, nil
	}
}

func isStructured(f *ir.Function) bool {
	return slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.Merge != nil })
}

// isLoopHeader reports whether an edge leads back to b, in a function whose blocks are numbered in order.
func isLoopHeader(b *ir.Block) bool {
	return slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool { return pred.ID >= b.ID })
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
