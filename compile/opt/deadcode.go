package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// DeadCode deletes the instructions that no effect depends on, cycles of phis included.
// A store to an alloca counts as an effect only once something else uses that alloca.
func DeadCode(f *ir.Function) {
	// One walk backwards meets nearly every use before its definition. The rest go to work.
	live, passed := make([]bool, f.NumValues()), make([]bool, f.NumValues())
	var work []*ir.Value
	mark := func(values []*ir.Value) {
		for _, v := range values {
			if v.Block != nil && !live[v.ID] {
				if live[v.ID] = true; passed[v.ID] {
					work = append(work, v)
				}
			}
		}
	}
	waiting := map[*ir.Value][]*ir.Value{}
	var doubtful []*ir.Block
	for _, b := range slices.Backward(f.Blocks) {
		allLive := true
		for _, v := range slices.Backward(b.Instrs) {
			switch passed[v.ID] = true; {
			case v.Op == ir.OpStore && v.Flags&ir.Volatile == 0 && v.Args[1].Root().Op == ir.OpAlloca:
				waiting[v.Args[1].Root()] = append(waiting[v.Args[1].Root()], v)
			case v.Op == ir.OpAlloca && live[v.ID]:
				work = append(work, v)
			case live[v.ID] || v.Effects()&ir.Writes != 0:
				live[v.ID] = true
				mark(v.Args)
			}
			allLive = allLive && live[v.ID]
		}
		if !allLive {
			doubtful = append(doubtful, b)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if mark(v.Args); v.Op == ir.OpAlloca {
			mark(waiting[v])
		}
	}
	for _, b := range doubtful {
		b.Instrs = slices.DeleteFunc(b.Instrs, func(v *ir.Value) bool { return !live[v.ID] })
	}
}
