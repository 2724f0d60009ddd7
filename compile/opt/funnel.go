package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Funnel sends each group of a block's predecessors to it by way of a new block. It takes all the
// groups at once, as there may be very many. The caller gives the new blocks their place in the function.
func Funnel(to *ir.Block, groups ...[]*ir.Block) []*ir.Block {
	ways, groupOf := make([]*ir.Block, len(groups)), map[*ir.Block]int{}
	for i, group := range groups {
		ways[i] = to.Func.NewBlock("")
		ways[i].Preds = group
		for _, pred := range group {
			groupOf[pred] = i
			retarget(pred, to, ways[i])
		}
	}
	to.Preds = append(slices.DeleteFunc(to.Preds, func(pred *ir.Block) bool {
		_, moved := groupOf[pred]
		return moved
	}), ways...)
	b := ir.NewBuilder(to.Func)
	for _, phi := range to.Phis() {
		funnelInputs(b, phi, ways, groupOf)
	}
	for _, way := range ways {
		b.Block = way
		b.Br(to)
	}
	return ways
}

// funnelInputs gives a phi one input for each way, which is a phi there unless its group's inputs are the same.
func funnelInputs(b *ir.Builder, phi *ir.Value, ways []*ir.Block, groupOf map[*ir.Block]int) {
	values, preds := phi.Args, slices.Clone(phi.Targets())
	inputs := make([][]int, len(ways)+1) // positions by group, and last those in none
	for i, pred := range preds {
		group, ok := groupOf[pred]
		if !ok {
			group = len(ways)
		}
		inputs[group] = append(inputs[group], i)
	}
	take := func(phi *ir.Value, positions []int) {
		for _, i := range positions {
			phi.AddIncoming(values[i], preds[i])
		}
	}
	phi.Args = nil
	phi.SetTargets()
	for group, way := range ways {
		value := values[inputs[group][0]]
		if slices.ContainsFunc(inputs[group], func(i int) bool { return values[i] != value }) {
			b.Block = way
			value = b.Phi(phi.Type)
			take(value, inputs[group])
		}
		phi.AddIncoming(value, way)
	}
	take(phi, inputs[len(ways)])
}
