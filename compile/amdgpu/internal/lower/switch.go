package lower

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// switches leaves only two-way branches. It comes before the passes that make its comparisons fit the hardware.
func (l *lowerer) switches() {
	if !l.hasSwitches {
		return
	}
	for b := range ir.Branching(l.Func.Blocks) {
		if b.Terminator().Op == ir.OpSwitch {
			lowerSwitch(b)
		}
	}
	opt.Prune(l.Func)
}

// lowerSwitch tests for each target in turn.
func lowerSwitch(block *ir.Block) {
	branch := block.Terminator()
	b := ir.Reopen(block)
	cases := map[*ir.Block][]*ir.Value{}
	var targets []*ir.Block
	for i, target := range branch.Targets()[1:] {
		if cases[target] == nil && target != branch.Targets()[0] {
			targets = append(targets, target)
		}
		cases[target] = append(cases[target], branch.Args[i+1])
	}
	for _, target := range targets {
		test := b.Compare(ir.EQ, branch.Args[0], cases[target][0])
		for _, c := range cases[target][1:] {
			test = b.Binary(ir.OpOr, test, b.Compare(ir.EQ, branch.Args[0], c))
			target.RemoveEdge(block)
		}
		next := block.Func.NewBlock("")
		b.CondBr(test, target, next)
		target.RenamePred(block, b.Block)
		b.Start(next)
	}
	otherwise := branch.Targets()[0]
	for range cases[otherwise] {
		otherwise.RemoveEdge(block)
	}
	b.Br(otherwise)
	otherwise.RenamePred(block, b.Block)
}
