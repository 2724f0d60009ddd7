package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// simplifyCFG joins blocks that always run together, dissolves constructs that decide nothing,
// turns small ifs into selects, and skips empty blocks. It reports whether it has left something
// to fold, which also sweeps. f must be pruned, and stays so: the blocks that remain keep their order.
func simplifyCFG(f *ir.Function) bool {
	if len(f.Blocks) == 1 {
		return false
	}
	f.RenumberBlocks()
	structured := isStructured(f)
	again := joinChains(f) || collapse(f, structured)
	// An empty arm may yet be flattened, so it is bypassed only when all else is done.
	if !structured && !again {
		if changed, settled := bypassEmpty(f); changed {
			again = settled || collapse(f, structured)
		}
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, isAbandoned)
	return again
}

// abandon cuts off a block whose instructions and edges have moved elsewhere.
func abandon(b *ir.Block) { b.Instrs, b.Preds, b.Merge, b.Continue = nil, nil, nil, nil }

func isAbandoned(b *ir.Block) bool { return b.Instrs == nil }

// collapse dissolves and flattens, and reports whether it did.
func collapse(f *ir.Function, structured bool) (changed bool) {
	crowded := crowds{}
	for b := range ir.Branching(f.Blocks) {
		if !isAbandoned(b) && (dissolve(b) || (b.Merge != nil || !structured) && flatten(b, crowded)) {
			changed = true
		}
	}
	for join := range crowded {
		dropAbandoned(join)
	}
	return changed
}

// dissolve removes a loop that never repeats, or a switch with no cases, if nothing
// breaks out of it.
func dissolve(header *ir.Block) bool {
	if header.Merge == nil || len(header.Succs()) != 1 || header.Continue != nil && len(header.Continue.Preds) > 0 ||
		!fallsInto(header, header.Merge) {
		return false
	}
	if header.Continue != nil {
		header.Preds = without(header.Preds, header.Continue)
		header.RemoveEdge(header.Continue)
		abandon(header.Continue)
	}
	last := header.Terminator()
	last.Op, last.Args = ir.OpBr, nil
	header.Merge, header.Continue, header.Hint = nil, nil, ir.NoHint
	return true
}

func without(blocks []*ir.Block, b *ir.Block) []*ir.Block {
	return slices.DeleteFunc(blocks, func(other *ir.Block) bool { return other == b })
}

// joinChains appends to each block those that it alone leads to, and reports whether that replaced a phi.
func joinChains(f *ir.Function) (replaced bool) {
	marked := landmarks(f)
	var into []*ir.Block // by block id, what has absorbed it
	var grown []*ir.Block
	for b := range ir.Branching(f.Blocks) {
		var last *ir.Block
		for next := follower(b, marked); next != nil; next = follower(b, marked) {
			replaced, last = absorb(b, next) || replaced, next
		}
		if last != nil {
			if into == nil {
				into = make([]*ir.Block, f.NumBlocks())
			}
			into[last.ID], grown = b, append(grown, b)
		}
	}
	// Each successor learns of all the new names at once, as it may have very many predecessors.
	told := marked
	clear(told)
	for _, b := range grown {
		for _, succ := range b.Succs() {
			if !told[succ.ID] {
				told[succ.ID] = true
				rename(succ.Preds, into)
				for _, phi := range succ.Phis() {
					rename(phi.Targets(), into)
				}
			}
		}
	}
	return replaced
}

// rename replaces each block that has an entry in the table, again and again.
func rename(blocks, table []*ir.Block) {
	for i := range blocks {
		for table[blocks[i].ID] != nil {
			blocks[i] = table[blocks[i].ID]
		}
	}
}

// follower returns the block that b can absorb, or nil.
func follower(b *ir.Block, marked []bool) *ir.Block {
	last := b.Terminator()
	if last == nil || last.Op != ir.OpBr {
		return nil
	}
	next := last.Targets()[0]
	if next == b || len(next.Preds) != 1 || marked[next.ID] || next.Continue != nil {
		return nil
	}
	if b.Continue != nil && (next.Merge != nil || len(next.Succs()) == 0) {
		return nil // a loop header cannot head a selection too, or return
	}
	return next
}

func absorb(b, next *ir.Block) (replaced bool) {
	for _, phi := range next.Phis() {
		if replaced = true; !phi.Removed() {
			phi.Replace(phi.Args[0])
		}
	}
	b.Instrs = b.Instrs[:len(b.Instrs)-1]
	b.Insert(len(b.Instrs), next.Instrs...)
	if b.Continue == nil {
		b.Merge = next.Merge
	}
	if b.Hint != ir.HintUnroll && b.Hint != ir.HintLoop && next.Hint >= ir.HintFlatten {
		b.Hint = next.Hint
	}
	abandon(next)
	return replaced
}
