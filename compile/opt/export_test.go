package opt

import "github.com/gpuobj/gpuobj/compile/ir"

// SimplifyCFG is the pass alone, with the sweep that folding would give it.
func SimplifyCFG(f *ir.Function) {
	for simplifyCFG(f) {
		f.Sweep()
	}
}
