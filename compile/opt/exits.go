package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// DedicateExits makes sure that a block which a loop leaves for has no predecessor outside that
// loop. f is pruned and not structured. The pass comes last, since Simplify undoes it.
func DedicateExits(f *ir.Function) {
	if f.RenumberBlocks(); !slices.ContainsFunc(f.Blocks, isLoopHeader) {
		return
	}
	loops, added := f.Dominators().Loops(), make([][]*ir.Block, len(f.Blocks))
	for _, join := range f.Blocks {
		for _, exit := range splitExits(f, join, loops) {
			last := slices.MaxFunc(exit.Preds, func(a, b *ir.Block) int { return a.ID - b.ID })
			added[last.ID] = append(added[last.ID], exit)
		}
	}
	blocks := make([]*ir.Block, 0, f.NumBlocks())
	for _, b := range f.Blocks {
		blocks = append(append(blocks, b), added[b.ID]...)
	}
	f.Blocks = blocks
	f.Sweep()
}

// splitExits puts a new block before join for each loop that shares it, and returns those blocks.
func splitExits(f *ir.Function, join *ir.Block, loops []*ir.Loop) (exits []*ir.Block) {
	if !slices.ContainsFunc(join.Preds, func(pred *ir.Block) bool { return loops[pred.ID] != loops[join.Preds[0].ID] }) {
		return nil
	}
	exitOf, kept := map[*ir.Loop]*ir.Block{}, join.Preds[:0]
	for _, pred := range join.Preds {
		loop := loops[pred.ID]
		if loop == nil || loop.Contains(loops[join.ID]) {
			kept = append(kept, pred)
			continue
		}
		if exitOf[loop] == nil {
			exitOf[loop] = f.NewBlock("")
			exits = append(exits, exitOf[loop])
		}
		exitOf[loop].Preds = append(exitOf[loop].Preds, pred)
		retarget(pred, join, exitOf[loop])
	}
	if join.Preds = append(kept, exits...); exits == nil {
		return nil
	}
	for _, phi := range join.Phis() {
		handInputs(f, phi, exits, func(pred *ir.Block) *ir.Block { return exitOf[loops[pred.ID]] })
	}
	b := ir.NewBuilder(f)
	for _, exit := range exits {
		b.Block = exit
		b.Br(join)
	}
	return exits
}

// handInputs gives each input that now comes by way of an exit to a phi there.
func handInputs(f *ir.Function, phi *ir.Value, exits []*ir.Block, exitOf func(pred *ir.Block) *ir.Block) {
	values, preds := phi.Args, slices.Clone(phi.Targets())
	phi.Args = nil
	phi.SetTargets()
	for _, exit := range exits {
		inner := f.NewValue(ir.OpPhi, phi.Type)
		exit.Append(inner)
		phi.AddIncoming(inner, exit)
	}
	for i, pred := range preds {
		to := phi
		if exit := exitOf(pred); exit != nil {
			to = exit.Instrs[len(exit.Instrs)-1]
		}
		to.AddIncoming(values[i], pred)
	}
	for _, inner := range phi.Args[:len(exits)] {
		if !slices.ContainsFunc(inner.Args, func(v *ir.Value) bool { return v != inner.Args[0] }) {
			inner.Replace(inner.Args[0])
		}
	}
}
