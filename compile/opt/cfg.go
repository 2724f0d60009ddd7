package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// SimplifyCFG dissolves constructs that decide nothing, turns small ifs into selects,
// joins blocks that always run together, and skips empty ones. It reports whether
// anything changed. f must be pruned, and stays so.
func SimplifyCFG(f *ir.Function) bool {
	structured, marked, changed := isStructured(f), landmarks(f), false
	for _, b := range f.Blocks {
		merge, next := b.Merge, b.Continue
		if dissolve(b) || (merge != nil || !structured) && flatten(b) {
			changed = true
			for _, freed := range [...]*ir.Block{merge, next} {
				if freed != nil {
					marked[freed.ID] = false
				}
			}
		}
	}
	for _, b := range f.Blocks {
		for absorb(b, marked) {
			changed = true
		}
	}
	// An empty arm may yet be flattened, so it is bypassed only when all else is done.
	if !structured && !changed {
		for _, b := range f.Blocks[1:] {
			changed = bypass(b) || changed
		}
	}
	if changed {
		f.Sweep()
		Prune(f)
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
		empty(header.Continue)
	}
	last := header.Terminator()
	last.Op, last.Args = ir.OpBr, nil
	header.Merge, header.Continue, header.Hint = nil, nil, ir.NoHint
	return true
}

func without(blocks []*ir.Block, b *ir.Block) []*ir.Block {
	return slices.DeleteFunc(blocks, func(other *ir.Block) bool { return other == b })
}

// The most instructions that an arm may have and still run unconditionally, by default
// and under [flatten].
const maxSpeculated, maxFlattened = 2, 64

// flatten replaces an if whose arms are cheap and harmless with selects.
func flatten(header *ir.Block) bool {
	branch := header.Terminator()
	if branch.Op != ir.OpCondBr || header.Continue != nil || branch.Targets[0] == branch.Targets[1] {
		return false
	}
	var ends [2]*ir.Block // the last block of each side
	var join *ir.Block
	for side, next := range branch.Targets {
		if ends[side] = header; next != header.Merge && isCheapArm(next, header.Hint) {
			ends[side], next = next, next.Succs()[0]
		}
		if side == 1 && next != join {
			return false
		}
		join = next
	}
	if header.Merge != nil && join != header.Merge || join == header ||
		slices.ContainsFunc(join.Phis(), func(phi *ir.Value) bool { return !selectable(phi, header.Hint) }) {
		return false
	}
	b := ir.Reopen(header)
	for _, arm := range ends {
		if arm != header {
			header.Insert(len(header.Instrs), arm.Instrs[:len(arm.Instrs)-1]...)
		}
	}
	for _, phi := range join.Phis() {
		if !phi.Removed() {
			phi.AddIncoming(b.Select(branch.Args[0], phi.Incoming(ends[0]), phi.Incoming(ends[1])), header)
		}
	}
	for _, arm := range ends {
		join.RemoveEdge(arm)
		if join.Preds = without(join.Preds, arm); arm != header {
			abandon(arm)
		}
	}
	b.Br(join)
	join.Preds, header.Merge = append(join.Preds, header), nil
	if header.Hint >= ir.HintFlatten {
		header.Hint = ir.NoHint
	}
	return true
}

func isCheapArm(arm *ir.Block, hint ir.Hint) bool {
	limit := maxSpeculated
	switch hint {
	case ir.HintFlatten:
		limit = maxFlattened
	case ir.HintBranch:
		limit = 0
	}
	return len(arm.Preds) == 1 && arm.Terminator().Op == ir.OpBr && arm.Merge == nil && len(arm.Instrs) <= limit+1 &&
		!slices.ContainsFunc(arm.Instrs[:len(arm.Instrs)-1], mayTrap)
}

// mayTrap reports whether v is unsafe to run where the program would not have.
func mayTrap(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoad, ir.OpCall, ir.OpPhi, ir.OpAlloca, ir.OpSDiv, ir.OpUDiv, ir.OpSRem, ir.OpURem:
		return true
	case ir.OpGPU:
		return v.Effects() != 0 || !v.GPU().Info().Lanewise
	}
	return v.Effects() != 0
}

func selectable(phi *ir.Value, hint ir.Hint) bool {
	kind := phi.Type.Scalar().Kind
	return hint != ir.HintBranch && phi.Type.Kind != ir.Matrix && (kind == ir.Int || kind == ir.Float)
}

// abandon cuts off a block whose instructions and edges have moved elsewhere.
func abandon(block *ir.Block) {
	b := ir.NewBuilder(block.Func)
	b.Block, block.Instrs, block.Preds, block.Merge, block.Continue = block, nil, nil, nil, nil
	b.Unreachable()
}

// absorb appends to b the block that it alone leads to.
func absorb(b *ir.Block, marked []bool) bool {
	if b.Terminator().Op != ir.OpBr {
		return false
	}
	next := b.Succs()[0]
	if next == b || len(next.Preds) != 1 || marked[next.ID] || next.Continue != nil {
		return false
	}
	if b.Continue != nil && (next.Merge != nil || len(next.Succs()) == 0) {
		return false // a loop header cannot head a selection too, or return
	}
	for _, phi := range next.Phis() {
		if !phi.Removed() {
			phi.Replace(phi.Args[0])
		}
	}
	for _, succ := range next.Succs() {
		succ.RenamePred(next, b)
		succ.Preds[slices.Index(succ.Preds, next)] = b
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
	return true
}

// bypass sends the predecessors of an empty block straight to its successor, unless
// a phi there has to tell the two ways apart.
func bypass(b *ir.Block) bool {
	if len(b.Instrs) != 1 || b.Instrs[0].Op != ir.OpBr || b.Hint != ir.NoHint || len(b.Preds) == 0 {
		return false
	}
	next := b.Succs()[0]
	alsoDirect := func(pred *ir.Block) bool { return slices.Contains(pred.Succs(), next) }
	if next == b || len(next.Phis()) > 0 && slices.ContainsFunc(b.Preds, alsoDirect) {
		return false
	}
	for _, pred := range b.Preds {
		retarget(pred, b, next)
		for _, phi := range next.Phis() {
			if !phi.Removed() {
				phi.AddIncoming(phi.Incoming(b), pred)
			}
		}
	}
	next.RemoveEdge(b)
	next.Preds = append(without(next.Preds, b), b.Preds...)
	abandon(b)
	return true
}
