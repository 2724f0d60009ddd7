package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// Unroll writes out, in full, the outermost loops marked [unroll] whose length can be
// found by running them on constants. It reports whether there were any; Simplify then
// tidies up, which may reveal the lengths of inner loops. A loop that cannot
// be unrolled keeps its hint. f must be pruned, and stays so.
func Unroll(f *ir.Function) (bool, error) {
	if !slices.ContainsFunc(f.Blocks, func(b *ir.Block) bool { return b.Hint == ir.HintUnroll }) {
		return false, nil
	}
	f.RenumberBlocks()
	loops, err := chooseLoops(f)
	if len(loops) == 0 {
		return false, err
	}
	spillLiveOut(f, loops)
	c := newCloner(f, f)
	for _, l := range slices.Backward(loops) { // so that an exit into the next loop finds it finished
		l.unroll(c)
	}
	Prune(f)
	Promote(f)
	return true, nil
}

type loop struct {
	blocks []*ir.Block // each after its dominators
	within []*loop     // for the whole function, by block id
	rounds int         // how often the header runs

	lastExit *ir.Block // where the header leads in the last round, if that is straight out
}

func (l *loop) contains(b *ir.Block) bool { return b.ID < len(l.within) && l.within[b.ID] == l }

func chooseLoops(f *ir.Function) (chosen []*loop, err error) {
	sim := newSimulator(f)
	natural, within := sim.dom.Loops(), make([]*loop, len(f.Blocks))
	size, err := measure(f.Blocks)
	if err != nil {
		return nil, err
	}
	for _, header := range f.Blocks {
		if within[header.ID] != nil {
			continue
		}
		if sim.reached[header.ID] = sim.reaches(header); !sim.reached[header.ID] {
			continue
		}
		l := measureLoop(header, natural, within, sim)
		if l == nil {
			sim.run(header)
			continue
		}
		once, _ := measure(l.blocks) // a part of what has just been measured
		size += (l.rounds - 1) * once
		if err := container.FunctionSize.Check(size); err != nil {
			return nil, f.Module.Errorf(header.Terminator().Pos, "cannot unroll this loop: %v", err)
		}
		chosen = append(chosen, l)
	}
	return chosen, nil
}

// measureLoop returns the loop that a block heads, with its blocks claimed, or nil if there is none to unroll.
func measureLoop(header *ir.Block, natural []*ir.Loop, within []*loop, sim *simulator) *loop {
	if header.Hint != ir.HintUnroll || natural[header.ID] == nil || natural[header.ID].Header != header {
		return nil
	}
	l := &loop{blocks: natural[header.ID].Blocks, within: within}
	if header.Continue != nil {
		if header.Continue != header && !fallsInto(header, header.Continue) {
			return nil // a continue statement would have no construct to leave
		}
		l.blocks = slices.Clone(header.Func.Blocks[header.ID:header.Merge.ID])
	}
	l.claim(l)
	if l.rounds = sim.rounds(l); l.rounds == 0 {
		l.claim(nil)
		return nil
	}
	for _, b := range l.blocks { // each copy of a break has its own lanes
		if branch := b.Terminator(); isFalseEdge(branch) && natural[branch.Targets()[1].ID] == natural[header.ID] {
			branch.Args[0] = header.Func.Module.ConstBool(true)
		}
	}
	if n := len(l.blocks); header.Continue == nil && sim.exit != nil {
		if l.addBreakPaths(sim.exit); len(l.blocks) > n { // which have not been run
			sim.forget(l)
		}
	}
	return l
}

// addBreakPaths adds the blocks on the way to a break or return, which lie outside the
// natural loop but inside the source's. exit is where the loop ends if it runs its course.
func (l *loop) addBreakPaths(exit *ir.Block) {
	outside := func(pred *ir.Block) bool { return !l.contains(pred) }
	for i := 0; i < len(l.blocks); i++ {
		for _, succ := range l.blocks[i].Succs() {
			if succ != exit && l.within[succ.ID] == nil && !slices.ContainsFunc(succ.Preds, outside) {
				l.blocks, l.within[succ.ID] = append(l.blocks, succ), l
			}
		}
	}
}

func (l *loop) claim(owner *loop) {
	for _, b := range l.blocks {
		l.within[b.ID] = owner
	}
}

// spillLiveOut passes each value that outlives its loop through a variable, so that
// uses after the loop see the copy that ran last. A phi on an exit edge needs none.
func spillLiveOut(f *ir.Function, loops []*loop) {
	within, variables := loops[0].within, make([]*ir.Value, f.NumValues())
	var spilled, allocas []*ir.Value
	b := ir.NewBuilder(f)
	outlives := func(value *ir.Value, user *ir.Block) bool {
		return value.Block != nil && within[value.Block.ID] != nil && within[value.Block.ID] != within[user.ID]
	}
	reload := func(value *ir.Value) *ir.Value {
		if variables[value.ID] == nil {
			variable := f.NewValue(ir.OpAlloca, b.Pointer(value.Type, ir.SpacePrivate))
			variable.SetElem(value.Type)
			variables[value.ID] = variable
			spilled, allocas = append(spilled, value), append(allocas, variable)
		}
		return b.Load(value.Type, variables[value.ID])
	}
	reloadArgs := func(_ *ir.Builder, v *ir.Value) *ir.Value {
		for i, arg := range v.Args {
			if v.Op != ir.OpPhi && outlives(arg, v.Block) {
				v.Args[i] = reload(arg)
			}
		}
		return v
	}
	for block := range ir.Forward(f.Blocks) {
		b.RewriteBlock(block, reloadArgs)
		for _, phi := range block.Phis() {
			for i, pred := range phi.Targets() {
				if outlives(phi.Args[i], pred) {
					phi.Args[i] = b.AtEnd(pred, func() *ir.Value { return reload(phi.Args[i]) })
				}
			}
		}
	}
	for i, value := range spilled {
		b.AtEnd(value.Block, func() *ir.Value { return b.Store(value, allocas[i]) })
	}
	f.Blocks[0].Insert(0, allocas...)
}

// unroll chains copies of the loop behind its header. The header keeps only its phis,
// and in structured code heads a loop that runs once, for the breaks to leave.
func (l *loop) unroll(c *cloner) {
	f, header := c.into, l.blocks[0]
	phis, exits := header.Phis(), l.exitPhis()
	gate := f.NewBlock("")
	b := ir.NewBuilder(f)
	b.Start(gate)
	b.Br(header)
	latches := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *ir.Block) bool { return !l.contains(pred) })
	// from holds the edges into the next copy of the header, and values what they carry.
	from, values := []*ir.Block{gate}, make([][]*ir.Value, len(phis))
	for i, phi := range phis {
		values[i] = []*ir.Value{phi}
	}
	for round := 1; round <= l.rounds; round++ {
		blocks := l.blocks
		if round == l.rounds && l.lastExit != nil {
			blocks, latches = blocks[:1], nil
			exits = slices.DeleteFunc(exits, func(exit exitEdge) bool { return exit.from != header || exit.phi.Block != l.lastExit })
		}
		head := c.clone(blocks)[0]
		if latches == nil {
			ir.Reopen(head).Br(l.lastExit)
		}
		head.Merge, head.Continue, head.Hint = nil, nil, ir.NoHint
		for _, pred := range from {
			retarget(pred, header, head)
		}
		for i, phi := range phis {
			twin := c.value(phi)
			twin.Args, values[i] = values[i], nil
			twin.SetTargets(from...)
			for _, latch := range latches {
				values[i] = append(values[i], c.value(phi.Incoming(latch)))
			}
		}
		from = from[:0]
		for _, latch := range latches {
			from = append(from, c.block(latch))
			retarget(c.block(latch), head, header)
		}
		for _, exit := range exits {
			exit.phi.AddIncoming(c.value(exit.value), c.block(exit.from))
		}
	}
	// The last copy's back edges are never taken.
	b.Start(f.NewBlock(""))
	b.Unreachable()
	for _, pred := range from {
		retarget(pred, header, b.Block)
	}
	l.retire(c, gate)
}

type exitEdge struct {
	phi, value *ir.Value
	from       *ir.Block
}

func (l *loop) exitPhis() (exits []exitEdge) {
	for _, b := range l.blocks {
		for _, succ := range b.Succs() {
			if l.contains(succ) {
				continue
			}
			for _, phi := range succ.Phis() {
				exits = append(exits, exitEdge{phi, phi.Incoming(b), b})
			}
		}
	}
	return exits
}

// retire cuts off the original body, and leads from the header to the first copy.
func (l *loop) retire(c *cloner, first *ir.Block) {
	header := l.blocks[0]
	for _, b := range l.blocks {
		for _, v := range b.Instrs {
			c.values[v.ID] = nil
		}
		c.blocks[b.ID] = nil
	}
	for _, succ := range header.Succs() {
		succ.RemoveEdge(header)
	}
	phis := header.Phis()
	b := ir.Reopen(header)
	header.Instrs, header.Hint = phis, ir.NoHint
	b.Br(first)
	if header.Continue != nil {
		neverRepeat(header, header.Merge)
	}
}
