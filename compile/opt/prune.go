package opt

import "github.com/gpuobj/gpuobj/compile/ir"

// Prune deletes unreachable blocks, puts the rest in reverse postorder and links them.
// An unreachable merge or continue block stays, emptied.
func Prune(f *ir.Function) {
	g := f.Graph()
	order := g.Reachable()
	if len(order) < len(f.Blocks) {
		emptyOthers(f, order)
		g = f.Graph()
	}
	if isStructured(f) {
		order = g.ReversePostorder()
	}
	f.Blocks = order
	g.Link()
}

func emptyOthers(f *ir.Function, reachable []*ir.Block) {
	reached, bereft := make([]bool, f.NumBlocks()), make([]bool, f.NumBlocks())
	for _, b := range reachable {
		reached[b.ID] = true
	}
	for _, b := range f.Blocks {
		if !reached[b.ID] {
			for _, succ := range b.Succs() {
				bereft[succ.ID] = true
			}
			empty(b)
		}
	}
	for _, b := range reachable {
		if bereft[b.ID] {
			dropLostInputs(b)
		}
		if b.Continue != nil && !reached[b.Continue.ID] {
			closeLoop(ir.Reopen(b.Continue), b)
		}
	}
}

// empty leaves nothing but an unreachable instruction in a block that never runs. Its
// successors then need dropLostInputs.
func empty(block *ir.Block) {
	last := block.Terminator()
	last.Op, last.Args = ir.OpUnreachable, nil
	last.SetTargets()
	block.Instrs, block.Merge, block.Continue = append(block.Instrs[:0], last), nil, nil
}

// dropLostInputs takes from b's phis the blocks that have been emptied, or whose branch now goes
// only elsewhere. One edge at a time, that would take quadratic time at the end of a long switch.
func dropLostInputs(b *ir.Block) {
	for _, phi := range b.Phis() {
		filterInputs(phi, func(from *ir.Block) bool {
			succs := from.Succs()
			return len(succs) > 1 || len(succs) == 1 && succs[0] == b
		})
	}
}

// keepOneInput tells b's phis that only one of the edges from each of preds is left.
func keepOneInput(b *ir.Block, preds ...*ir.Block) {
	keptBy := make(map[*ir.Block]*ir.Value, len(preds)) // the latest phi to keep a block's input
	for _, pred := range preds {
		keptBy[pred] = nil
	}
	for _, phi := range b.Phis() {
		filterInputs(phi, func(from *ir.Block) bool {
			latest, listed := keptBy[from]
			if listed {
				keptBy[from] = phi
			}
			return latest != phi
		})
	}
}

func filterInputs(phi *ir.Value, keep func(from *ir.Block) bool) {
	if phi.Removed() {
		return
	}
	args, targets := phi.Args, phi.Targets()
	phi.Args = args[:0]
	phi.SetTargets()
	for i, from := range targets {
		if keep(from) {
			phi.AddIncoming(args[i], from)
		}
	}
}
