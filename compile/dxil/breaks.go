package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// breakCondition is the variable that opt.KeepWavesInLoops's condition reads. Drivers know it by its name.
const breakCondition = "dx.break.cond"

// readBreakCondition appends what stands for the call once nothing will be folded.
func readBreakCondition(b *ir.Builder) *ir.Value {
	t := b.Array(b.I32, 1)
	i := slices.IndexFunc(b.Globals, func(g *ir.Global) bool { return g.Name() == breakCondition })
	if i < 0 {
		g := b.NewGlobal(breakCondition, t, ir.SpacePrivate)
		g.Linkage, g.Constant, g.Init, i = ir.Internal, true, b.Zero(t), len(b.Globals)-1
	}
	return b.Compare(ir.EQ, b.Load(b.I32, b.PartPointer(b.Globals[i].Value, b.Const32(0))), b.Const32(0))
}
