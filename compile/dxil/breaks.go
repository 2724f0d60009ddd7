package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Code on the way to a break runs only with the lanes that leave in that iteration. DXIL
// has no merge blocks to say so, and to a driver such code lies after the loop, where all
// the lanes meet again. So a break that follows a wave operation gets a second edge, back
// into the loop, under a condition that never holds. Drivers know the variable by its name.
const breakCondition = "dx.break.cond"

// keepWavesInLoops runs on the front end's structured code, before optimisation. The
// condition is a call until then, so that it is not folded.
func (p *Program) keepWavesInLoops() {
	usesWaves := map[*ir.Function]bool{}
	var isWave func(v *ir.Value) bool
	hasWave := func(b *ir.Block) bool { return slices.ContainsFunc(b.Instrs, isWave) }
	isWave = func(v *ir.Value) bool {
		callee := v.Callee()
		if _, seen := usesWaves[callee]; callee != nil && !seen {
			usesWaves[callee] = false
			usesWaves[callee] = slices.ContainsFunc(callee.Blocks, hasWave)
		}
		return usesWaves[callee] || v.GPU() >= ir.WaveIsFirstLane && v.GPU() <= ir.QuadAll
	}
	for _, f := range p.m.Definitions() {
		if !slices.ContainsFunc(f.Blocks, hasWave) {
			continue
		}
		dom := f.Dominators()
		loops := dom.Loops()
		for _, header := range dom.Order {
			loop := loops[header.ID]
			if loop == nil || loop.Header != header || header.Continue == nil || header.Hint == ir.HintUnroll {
				continue
			}
			leaving := slices.DeleteFunc(slices.Clone(dom.Order), func(b *ir.Block) bool {
				return !dom.Dominates(header, b) || dom.Dominates(header.Merge, b) || loop.Contains(loops[b.ID])
			})
			if slices.ContainsFunc(leaving, hasWave) {
				p.addFalseEdges(header, leaving)
			}
		}
	}
}

func (p *Program) addFalseEdges(header *ir.Block, leaving []*ir.Block) {
	if p.opaqueTrue == nil {
		p.opaqueTrue = p.m.NewFunction(breakCondition, p.m.FuncType(p.m.Bool))
		p.opaqueTrue.Attrs.Func = ir.AttributeSet{{Key: "readnone"}}
	}
	b := ir.NewBuilder(header.Func)
	for _, block := range leaving {
		if last := block.Terminator(); last.Op == ir.OpBr && last.Targets[0] == header.Merge {
			b.Block, block.Instrs = block, block.Instrs[:len(block.Instrs)-1]
			b.CondBr(b.Call(p.opaqueTrue), header.Merge, header.Continue)
			for _, phi := range header.Continue.Phis() {
				phi.AddIncoming(b.Undef(phi.Type), block)
			}
		}
	}
}

// readBreakCondition appends what stands for the call once nothing will be folded.
func readBreakCondition(b *ir.Builder) *ir.Value {
	t := b.Array(b.I32, 1)
	i := slices.IndexFunc(b.Globals, func(g *ir.Global) bool { return g.Name == breakCondition })
	if i < 0 {
		g := b.NewGlobal(breakCondition, t, ir.SpacePrivate)
		g.Linkage, g.Constant, g.Init, i = ir.Internal, true, b.Zero(t), len(b.Globals)-1
	}
	return b.Compare(ir.EQ, b.Load(b.I32, b.PartPointer(b.Globals[i].Value, b.Const32(0))), b.Const32(0))
}
