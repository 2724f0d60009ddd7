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
		groups := sharedExits(join, loops)
		if groups == nil {
			continue
		}
		for _, exit := range Funnel(join, groups...) {
			last := slices.MaxFunc(exit.Preds, func(a, b *ir.Block) int { return a.ID - b.ID })
			added[last.ID] = append(added[last.ID], exit)
		}
	}
	blocks := make([]*ir.Block, 0, f.NumBlocks())
	for _, b := range f.Blocks {
		blocks = append(append(blocks, b), added[b.ID]...)
	}
	f.Blocks = blocks
}

// sharedExits groups the edges into join by the loop that they leave, unless all come from one loop.
func sharedExits(join *ir.Block, loops []*ir.Loop) (groups [][]*ir.Block) {
	if !slices.ContainsFunc(join.Preds, func(pred *ir.Block) bool { return loops[pred.ID] != loops[join.Preds[0].ID] }) {
		return nil
	}
	groupOf := map[*ir.Loop]int{}
	for _, pred := range join.Preds {
		loop := loops[pred.ID]
		if loop == nil || loop.Contains(loops[join.ID]) {
			continue
		}
		if _, seen := groupOf[loop]; !seen {
			groupOf[loop], groups = len(groups), append(groups, nil)
		}
		groups[groupOf[loop]] = append(groups[groupOf[loop]], pred)
	}
	return groups
}
