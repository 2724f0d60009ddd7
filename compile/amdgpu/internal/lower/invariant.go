package lower

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// findInvariantLoads notes the loads of global memory that nothing can have written since
// the dispatch began. Only those may go through the scalar cache, which stores do not reach.
func (l *lowerer) findInvariantLoads() {
	if !l.hasGlobalLoads {
		return
	}
	f := l.Func
	l.invariant = map[*ir.Value]bool{}
	dirty := make([]bool, f.NumBlocks())
	dirty[f.Blocks[0].ID] = l.out.Interface.Kind == abi.Callable
	var spread func(b *ir.Block)
	spread = func(b *ir.Block) {
		for _, succ := range b.Succs() {
			if !dirty[succ.ID] {
				dirty[succ.ID] = true
				spread(succ)
			}
		}
	}
	for _, b := range f.Blocks {
		if dirty[b.ID] || slices.ContainsFunc(b.Instrs, mayChangeGlobalMemory) {
			spread(b)
		}
	}
	for _, b := range f.Blocks {
		written := dirty[b.ID]
		for _, v := range b.Instrs {
			written = written || mayChangeGlobalMemory(v)
			if v.Op == ir.OpLoad && v.Args[0].Type.Space == abi.Global && v.Effects()&ir.Writes == 0 &&
				(!written || v.Attachment("invariant.load") != nil || l.isReadOnlyArgument(v.Args[0].NearRoot())) {
				l.invariant[v] = true
			}
		}
	}
}

// mayChangeGlobalMemory includes what makes other waves' stores visible.
func mayChangeGlobalMemory(v *ir.Value) bool {
	if callee := v.Callee(); callee != nil {
		return slices.ContainsFunc([]string{"store", "atomic", "barrier", "llvm.mem"},
			func(word string) bool { return strings.Contains(callee.Name(), word) })
	}
	if pointer := v.Address(); pointer != nil && v.Atomic.Ordering <= ir.Monotonic {
		return v.Op != ir.OpLoad && pointer.Type.Space != abi.Shared && pointer.Type.Space != abi.Private
	}
	return v.Atomic.Ordering != ir.NotAtomic
}

func (l *lowerer) isReadOnlyArgument(root *ir.Value) bool {
	if root.Op != ir.OpParam || l.out.Interface.Kind == abi.Callable {
		return false
	}
	attrs := l.Func.Attrs.Param(int(root.Imm))
	return attrs.Has("noalias") && attrs.Has("readonly")
}
