package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// KeepWavesInLoops is for targets without merge blocks, and runs on the front end's structured code.
//
// Code on the way to a break runs only with the lanes that leave in that iteration, but in a plain
// control-flow graph it lies after the loop, where all the lanes meet again. So a break that follows a
// wave operation gets a second edge, back into the loop, under a condition that never holds. That is a
// call, so that it is not folded, of a function with the given name. The function is returned, if any
// break needed it, and the caller replaces its calls with true.
func KeepWavesInLoops(m *ir.Module, condition string) (opaqueTrue *ir.Function) {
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
	for _, f := range m.Definitions() {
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
				if opaqueTrue == nil {
					opaqueTrue = m.NewFunction(condition, m.FuncType(m.Bool))
					opaqueTrue.Attrs.Func = ir.AttributeSet{{Key: "readnone"}}
				}
				addFalseEdges(header, leaving, opaqueTrue)
			}
		}
	}
	return opaqueTrue
}

func addFalseEdges(header *ir.Block, leaving []*ir.Block, opaqueTrue *ir.Function) {
	b := ir.NewBuilder(header.Func)
	for _, block := range leaving {
		if last := block.Terminator(); last.Op == ir.OpBr && last.Targets[0] == header.Merge {
			b.Block, block.Instrs = block, block.Instrs[:len(block.Instrs)-1]
			b.CondBr(b.Call(opaqueTrue), header.Merge, header.Continue)
			for _, phi := range header.Continue.Phis() {
				phi.AddIncoming(b.Undef(phi.Type), block)
			}
		}
	}
}
