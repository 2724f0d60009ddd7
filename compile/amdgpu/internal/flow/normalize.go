package flow

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container/grow"
)

// Normalize leaves only two-way branches, and one return that every block leads to. It gives each
// loop a block that does nothing but enter it and one that does nothing but repeat it.
func Normalize(f *ir.Function) error {
	for b := range ir.Branching(f.Blocks) {
		if b.Terminator().Op == ir.OpSwitch {
			lowerSwitch(b)
		}
	}
	joinReturns(f)
	opt.Prune(f)
	if endEndlessLoops(f) {
		joinReturns(f)
		opt.Prune(f)
	}
	if len(f.Blocks) > 1 {
		f.Rewrite(besideUse)
	}
	return isolateLoops(f)
}

// besideUse gives an access a pointer of its own in its own block, so that only integers and
// descriptors cross edges.
func besideUse(b *ir.Builder, v *ir.Value) *ir.Value {
	if pointer := v.Address(); pointer != nil && pointer.Block != b.Block {
		v.Args[slices.Index(v.Args, pointer)] = b.Like(pointer, pointer.Type, pointer.Args...)
	}
	return v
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

// endEndlessLoops gives an exit to each loop of a pruned function that has none, and reports whether it found any.
// No lane takes that, but the wave's own way must lead on from a loop that it reaches with no lanes, or skips.
func endEndlessLoops(f *ir.Function) (found bool) {
	leadsOut := make([]bool, f.NumBlocks())
	markBefore := func(work ...*ir.Block) {
		for len(work) > 0 {
			b := work[len(work)-1]
			if work = work[:len(work)-1]; !leadsOut[b.ID] {
				leadsOut[b.ID], work = true, append(work, b.Preds...)
			}
		}
	}
	markBefore(exitsOf(f)...)
	for _, block := range slices.Backward(f.Blocks) {
		if !leadsOut[block.ID] {
			markBefore(block)
			addExit(block)
			found = true
		}
	}
	return found
}

func exitsOf(f *ir.Function) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(f.Blocks), func(b *ir.Block) bool { return len(b.Succs()) > 0 })
}

// addExit puts a test that always holds before a block's branch, and a way out for when it fails.
func addExit(block *ir.Block) {
	branch, rest, exit := block.Terminator(), block.Func.NewBlock(""), block.Func.NewBlock("")
	b := ir.Reopen(block)
	b.CondBr(b.ConstBool(true), rest, exit)
	b.Start(rest)
	rest.Append(branch)
	for _, succ := range branch.Targets() {
		succ.RenamePred(block, rest)
	}
	b.Start(exit)
	b.Emit(ir.OpUnreachable, b.Void)
}

// joinReturns makes every way out lead to one block, where all the lanes meet.
func joinReturns(f *ir.Function) {
	exits := exitsOf(f)
	if len(exits) < 2 {
		return
	}
	b := ir.NewBuilder(f)
	b.Start(f.NewBlock(""))
	i := slices.IndexFunc(exits, func(exit *ir.Block) bool { return len(exit.Terminator().Args) > 0 })
	if i < 0 {
		opt.JoinExits(b, exits, b.Void)
		b.Ret()
	} else {
		b.Ret(opt.JoinExits(b, exits, exits[i].Terminator().Args[0].Type))
	}
}

func isolateLoops(f *ir.Function) error {
	if len(f.Blocks) == 1 {
		return nil
	}
	dom := f.Dominators()
	seen := make([]bool, f.NumBlocks())
	type loop struct {
		header           *ir.Block
		entries, repeats []*ir.Block
	}
	var loops []loop
	for _, b := range dom.Order {
		l := loop{header: b}
		for _, pred := range b.Preds {
			switch {
			case seen[pred.ID]:
				l.entries = append(l.entries, pred)
			case dom.Dominates(b, pred):
				l.repeats = append(l.repeats, pred)
			default:
				return mir.Errorf(b.Terminator().Pos, "irreducible control flow (a loop with two entries) is not supported")
			}
		}
		if seen[b.ID] = true; l.repeats != nil {
			loops = grow.Append(loops, l)
		}
	}
	for _, l := range loops {
		f.Blocks = append(f.Blocks, opt.Funnel(l.header, l.entries, l.repeats)...)
	}
	return nil
}
