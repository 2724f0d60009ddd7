package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// The most instructions that an arm may have and still run unconditionally, by default
// and under [flatten].
const maxSpeculated, maxFlattened = 2, 64

// flatten replaces an if whose arms are cheap and harmless with selects.
func flatten(header *ir.Block) bool {
	branch := header.Terminator()
	if branch.Op != ir.OpCondBr || header.Continue != nil || branch.Targets()[0] == branch.Targets()[1] {
		return false
	}
	var ends [2]*ir.Block // the last block of each side
	var join *ir.Block
	for side, next := range branch.Targets() {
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
