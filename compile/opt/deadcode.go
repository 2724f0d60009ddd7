package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// DeadCode deletes the instructions that no effect depends on, cycles of phis included.
// A store to an alloca counts as an effect only once something else uses that alloca.
func DeadCode(f *ir.Function) {
	live := make([]bool, f.NumValues())
	var work []*ir.Value
	mark := func(v *ir.Value) {
		if v.Block != nil && !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
	waiting := map[*ir.Value][]*ir.Value{}
	for v := range f.Instrs() {
		if v.Op == ir.OpStore && v.Flags&ir.Volatile == 0 && v.Args[1].Root().Op == ir.OpAlloca {
			waiting[v.Args[1].Root()] = append(waiting[v.Args[1].Root()], v)
		} else if v.Effects()&ir.Writes != 0 {
			mark(v)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range v.Args {
			mark(arg)
		}
		if v.Op == ir.OpAlloca {
			for _, store := range waiting[v] {
				mark(store)
			}
		}
	}
	for _, b := range f.Blocks {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool { return !live[v.ID] })
	}
}
