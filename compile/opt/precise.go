package opt

import "github.com/gpuobj/gpuobj/compile/ir"

// SpreadPrecise marks as precise, and takes the fast-math flags from, everything that
// feeds a precise value or variable. It runs before promotion hides the variables.
// Inlining carries the mark on from a parameter to its argument, and from a call to its result.
func SpreadPrecise(f *ir.Function) {
	var work []*ir.Value
	for v := range f.Instrs() {
		if v.Flags&ir.Precise != 0 || v.Op == ir.OpStore && v.Args[1].Root().Flags&ir.Precise != 0 {
			work = append(work, v)
		}
	}
	if len(work) == 0 {
		return
	}
	stores := map[*ir.Value][]*ir.Value{}
	for v := range f.Instrs() {
		if v.Op == ir.OpStore {
			stores[v.Args[1].Root()] = append(stores[v.Args[1].Root()], v)
		}
	}
	seen := make([]bool, f.NumValues())
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if !v.IsLocal() || seen[v.ID] {
			continue
		}
		seen[v.ID], v.Flags = true, v.Flags&^ir.Fast|ir.Precise
		work = append(append(work, v.Args...), stores[v]...)
	}
}
