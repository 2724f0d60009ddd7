package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// maxHoisted is how many instructions may leave one loop. Each may hold a register throughout
// it, and spilling that costs more than computing it again.
const maxHoisted = 128

// HoistInvariants moves each instruction that has no effect out of the loops that do not
// change its operands. speculatable says which may run although the loop might not have
// run them. f must be pruned.
func HoistInvariants(f *ir.Function, speculatable func(*ir.Value) bool) {
	if len(f.Blocks) == 1 {
		return
	}
	dom := f.Dominators()
	loops, hoisted := dom.Loops(), make([]int32, f.NumBlocks()) // by header
	for _, b := range dom.Order {
		if loops[b.ID] == nil {
			continue
		}
		b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool {
			if v.Op == ir.OpPhi || v.Op == ir.OpAlloca || v.Effects() != 0 || !speculatable(v) {
				return false
			}
			to := b
			for loop := loops[b.ID]; loop != nil && isInvariant(v, loop, loops); loop = loops[to.ID] {
				before := dom.Parent(loop.Header)
				if !loops[before.ID].Contains(loop) { // it ends another loop, which would run v instead
					break
				}
				if hoisted[loop.Header.ID]++; hoisted[loop.Header.ID] > maxHoisted {
					break
				}
				to = before
			}
			if to != b {
				to.Insert(len(to.Instrs)-1, v)
			}
			return to != b
		})
	}
}

func isInvariant(v *ir.Value, loop *ir.Loop, loops []*ir.Loop) bool {
	within := func(arg *ir.Value) bool { return arg.Block != nil && loop.Contains(loops[arg.Block.ID]) }
	return !slices.ContainsFunc(v.Args, within)
}
