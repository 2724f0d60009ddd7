// Package lower rewrites the shared IR until only what the hardware has is left: scalar
// arithmetic of 32 and 64 bits, accesses of whole dwords through integer addresses, and
// calls that name machine operations. It knows nothing of uniformity or registers.
package lower

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// sharingReach is how many instructions apart two equal values may be and still share a register.
const sharingReach = 512

// Lowered is a function that is ready for package flow.
type Lowered struct {
	*ir.Function
	Interface abi.Interface
	Variables []*ir.Global // those in global memory whose address it takes
}

// Function lowers one of the functions that Module returned.
func Function(f *ir.Function, t *mir.Target) (*Lowered, error) {
	l := &lowerer{Builder: ir.NewBuilder(f), t: t, out: &Lowered{Function: f}}
	for _, pass := range [...]func(){
		l.describe,
		l.survey,
		l.shader,
		l.findInvariantLoads,
		l.prologue,
		l.operations,
		l.memory,
		l.splitWideIntegers,
		l.arithmetic,
		l.sinkAddresses,
		l.tidy,
	} {
		if pass(); l.err != nil {
			return nil, l.err
		}
	}
	return l.out, nil
}

type lowerer struct {
	*ir.Builder
	t   *mir.Target
	out *Lowered
	err error

	hasGlobalLoads, hasImages bool

	invariant map[*ir.Value]bool // loads of memory that nothing has written yet
	demanded  []uint32           // by id, the lanes of each vector that are used
	hiddenAt  int                // where the implicit arguments start
}

// survey notes which passes the function has work for, since on a large one each walk is mostly cache misses.
func (l *lowerer) survey() {
	for v := range l.Func.Instrs() {
		switch callee := v.Callee(); {
		case v.Atomic.Ordering != ir.NotAtomic:
			l.translateScope(v)
		case v.Op == ir.OpLoad && v.Args[0].Type.Space == abi.Global:
			l.hasGlobalLoads = true
		case callee != nil && strings.HasPrefix(callee.Name(), "llvm.amdgcn.image."):
			l.hasImages = true
		}
	}
}

// rewrite is Function.Rewrite with l as the builder.
func (l *lowerer) rewrite(visit func(v *ir.Value) *ir.Value) {
	l.Func.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if l.Builder = b; l.err != nil {
			return v
		}
		return visit(v)
	})
}

// atStart puts what build makes at the start of the function.
func (l *lowerer) atStart(build func()) {
	start := &ir.Block{}
	l.Block, l.Pos, l.Flags = start, l.Func.Pos, 0
	build()
	l.Func.Blocks[0].Insert(0, start.Instrs...)
	l.Func.Sweep()
}

// fail notes the first error, and returns a stand-in of type t.
func (l *lowerer) fail(t *ir.Type, format string, args ...any) *ir.Value {
	if l.err == nil {
		l.err = mir.Errorf(l.Pos, format, args...)
	}
	return l.Undef(t)
}

func (l *lowerer) tidy() {
	f := l.Func
	opt.Simplify(f)
	opt.HoistInvariants(f, isSpeculatable)
	if opt.NumberNearbyValues(f, sharingReach) {
		opt.Simplify(f)
	}
	if l.combineAccesses() {
		opt.NumberNearbyValues(f, sharingReach)
		opt.Simplify(f)
	}
}

// isSpeculatable reports whether v may run where the program would not have run it.
func isSpeculatable(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoad: // reading past the end of a buffer is harmless
		return v.Args[0].Type.Space == abi.InvariantBuffer
	case ir.OpCall:
		return v.Indices() == nil && v.Effects() == 0
	}
	return true
}
