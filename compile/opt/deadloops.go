package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// DeadLoops skips each loop of a shader that has no effect and computes nothing that is used after it,
// and reports whether there was one. Such a loop is taken to end, unless it has no way out or reads memory
// that another thread could change. f must be pruned and free of dead code, and stays pruned.
func DeadLoops(f *ir.Function) (found bool) {
	if f.Module.Shader == nil || !hasLoops(f) {
		return false
	}
	dom := f.Dominators()
	loops := dom.Loops()
	needed := neededLoops(f, loops)
	for _, header := range dom.Order {
		loop := loops[header.ID]
		if loop == nil || loop.Header != header || needed[header.ID] || loop.Parent != nil && !needed[loop.Parent.Header.ID] {
			continue
		}
		if exit, from := soleExit(loop, loops); exit != nil {
			skipLoop(header, exit, from)
			found = true
		} else {
			needed[header.ID] = true
		}
	}
	if found {
		Prune(f)
	}
	return found
}

func hasLoops(f *ir.Function) bool {
	f.RenumberBlocks()
	return slices.ContainsFunc(f.Blocks, isLoopHeader)
}

// neededLoops marks, by the id of its header, each loop that touches memory or whose values are used outside it.
func neededLoops(f *ir.Function, loops []*ir.Loop) []bool {
	needed := make([]bool, f.NumBlocks())
	need := func(loop, user *ir.Loop) {
		for ; loop != nil && !loop.Contains(user); loop = loop.Parent {
			needed[loop.Header.ID] = true
		}
	}
	for b := range ir.Forward(f.Blocks) {
		loop, touches := loops[b.ID], false
		for _, v := range b.Instrs {
			touches = touches || loop != nil && !v.Op.IsTerminator() && v.Effects()&(ir.Reads|ir.Writes) != 0
			for _, arg := range v.Args {
				if arg.Block != nil && arg.Block != b {
					need(loops[arg.Block.ID], loop)
				}
			}
		}
		if touches {
			need(loop, nil)
		}
	}
	return needed
}

// soleExit returns the block that every way out of a loop leads to, with nothing done on the way and
// nothing there to tell them apart, and one of the blocks that it is entered from. Otherwise it returns nil.
func soleExit(loop *ir.Loop, loops []*ir.Loop) (exit, from *ir.Block) {
	merge := loop.Header.Merge
	for _, b := range loop.Blocks {
		for _, to := range b.Succs() {
			if loop.Contains(loops[to.ID]) {
				continue
			}
			last := b
			for merge != nil && to != merge && isEmpty(to) {
				last, to = to, to.Succs()[0]
			}
			if exit == nil {
				exit, from = to, last
			}
			differs := func(phi *ir.Value) bool { return phi.Incoming(last) != phi.Incoming(from) }
			if to != exit || merge != nil && to != merge || slices.ContainsFunc(exit.Phis(), differs) {
				return nil, nil
			}
		}
	}
	return exit, from
}

// skipLoop leads from a loop's header straight to its exit, as if by way of the given block.
func skipLoop(header, exit, from *ir.Block) {
	for _, phi := range exit.Phis() {
		phi.AddIncoming(phi.Incoming(from), header)
	}
	keepOneInput(exit, header)
	if ir.Reopen(header).Br(exit); header.Continue != nil {
		neverRepeat(header, exit)
	}
	dropLostInputs(header)
	header.Hint = ir.NoHint
}
