package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// The most instructions that an arm may have and still run unconditionally, by default
// and under [flatten].
const maxSpeculated, maxFlattened = 2, 64

// crowds are the joins with so many edges that flattening one if must not go through them all.
// Each needs dropAbandoned in the end.
type crowds map[*ir.Block]bool

// admit adds a join that is crowded, and sorts its phis so that the edges of one if lie together.
func (c crowds) admit(join *ir.Block) {
	const few = 16
	if len(join.Preds) <= few || c[join] {
		return
	}
	c[join] = true
	type input struct {
		value *ir.Value
		from  *ir.Block
	}
	for _, phi := range join.Phis() {
		inputs := make([]input, len(phi.Targets()))
		for i, from := range phi.Targets() {
			inputs[i] = input{phi.Args[i], from}
		}
		slices.SortFunc(inputs, func(x, y input) int { return x.from.ID - y.from.ID })
		for i, in := range inputs {
			phi.Args[i], phi.Targets()[i] = in.value, in.from
		}
	}
}

// flatten replaces an if whose arms are cheap and harmless with selects.
func flatten(header *ir.Block, crowded crowds) bool {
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
	crowded.admit(join)
	b := ir.Reopen(header)
	for _, arm := range ends {
		if arm != header {
			header.Insert(len(header.Instrs), arm.Instrs[:len(arm.Instrs)-1]...)
			abandon(arm)
		}
	}
	give := (*ir.Value).SetIncoming
	if ends[0] != header && ends[1] != header {
		give, join.Preds = (*ir.Value).AddIncoming, append(join.Preds, header)
	}
	for _, phi := range join.Phis() {
		if !phi.Removed() {
			give(phi, b.Select(branch.Args[0], phi.Incoming(ends[0]), phi.Incoming(ends[1])), header)
		}
	}
	b.Br(join)
	if header.Merge = nil; !crowded[join] {
		dropAbandoned(join)
	}
	if header.Hint >= ir.HintFlatten {
		header.Hint = ir.NoHint
	}
	return true
}

// dropAbandoned takes the edges from abandoned blocks out of a block.
func dropAbandoned(b *ir.Block) {
	b.Preds = slices.DeleteFunc(b.Preds, isAbandoned)
	for _, phi := range b.Phis() {
		filterInputs(phi, func(from *ir.Block) bool { return !isAbandoned(from) })
	}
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
