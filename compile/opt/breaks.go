package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// KeepWavesInLoops is for targets without merge blocks, and runs on the front end's structured code.
//
// Code on the way to a break or return runs only with the lanes that leave in that iteration, but in a
// plain control-flow graph it lies after the loop, where all the lanes meet again. So a way out that follows
// a wave operation gets a second edge, back into the loop, under a condition that never holds. That is a
// call, so that it is not folded, of a function with the given name. The function is returned, if any
// loop needed it, and the caller replaces its calls with true.
func KeepWavesInLoops(m *ir.Module, condition string) (opaqueTrue *ir.Function) {
	usesWaves := map[*ir.Function]bool{}
	var isWave func(v *ir.Value) bool
	hasWave := func(b *ir.Block) bool { return slices.ContainsFunc(b.Instrs, isWave) }
	isWave = func(v *ir.Value) bool {
		callee := v.Callee()
		if callee == nil {
			return v.GPU() >= ir.WaveIsFirstLane && v.GPU() <= ir.QuadAll
		}
		if _, seen := usesWaves[callee]; !seen {
			usesWaves[callee] = false
			usesWaves[callee] = slices.ContainsFunc(callee.Blocks, hasWave)
		}
		return usesWaves[callee]
	}
	for _, f := range m.Definitions() {
		if !slices.ContainsFunc(f.Blocks, hasWave) {
			continue
		}
		dom := f.Dominators()
		loops := dom.Loops()
		for _, header := range slices.Backward(dom.Order) { // so that a return is tied to its innermost loop
			loop := loops[header.ID]
			if loop == nil || loop.Header != header || header.Continue == nil {
				continue
			}
			leaving := waysOut(loop, loops, dom)
			if slices.ContainsFunc(leaving, hasWave) {
				if opaqueTrue == nil {
					opaqueTrue = m.NewFunction(condition, m.FuncType(m.Bool))
					opaqueTrue.Attrs = &ir.Attributes{Func: ir.AttributeSet{{Key: "readnone"}, {Key: alwaysTrue, Quoted: true}}}
				}
				addFalseEdges(header, leaving, opaqueTrue)
			}
		}
	}
	return opaqueTrue
}

// alwaysTrue is the attribute by which Unroll knows the function.
const alwaysTrue = "always-true"

// isFalseEdge reports whether the second edge of a branch is one that KeepWavesInLoops added.
func isFalseEdge(branch *ir.Value) bool {
	if branch.Op != ir.OpCondBr {
		return false
	}
	callee := branch.Args[0].Callee()
	return callee != nil && callee.Attrs.OfFunc().Has(alwaysTrue)
}

// waysOut returns the blocks that lie within a loop in the source, but never lead back to its header.
func waysOut(loop *ir.Loop, loops []*ir.Loop, dom *ir.Dominators) (leaving []*ir.Block) {
	for blocks := dom.Subtree(loop.Header); len(blocks) > 0; {
		b := blocks[0]
		if b == loop.Header.Merge {
			blocks = blocks[len(dom.Subtree(b)):]
		} else if blocks = blocks[1:]; !loop.Contains(loops[b.ID]) {
			leaving = append(leaving, b)
		}
	}
	return leaving
}

func addFalseEdges(header *ir.Block, leaving []*ir.Block, opaqueTrue *ir.Function) {
	// Code that is in SSA form already may use values from the body on its way round.
	back := header.Continue
	if len(header.Phis()) > 0 || usesOtherBlocks(back) {
		back = header
	}
	for _, block := range leaving {
		last, out := block.Terminator(), header.Merge
		if last.Op != ir.OpRet && (last.Op != ir.OpBr || last.Targets()[0] != out) {
			continue
		}
		b := ir.Reopen(block)
		if last.Op == ir.OpRet {
			out = b.Func.NewBlock("")
			out.Append(last)
			b.Func.Blocks = append(b.Func.Blocks, out)
		}
		b.CondBr(b.Call(opaqueTrue), out, back)
		for _, phi := range back.Phis() {
			phi.AddIncoming(b.Undef(phi.Type), block)
		}
	}
}

// usesOtherBlocks reports whether b has an operand, other than a variable, from another block.
func usesOtherBlocks(b *ir.Block) bool {
	foreign := func(arg *ir.Value) bool { return arg.Block != nil && arg.Block != b && arg.Op != ir.OpAlloca }
	return slices.ContainsFunc(b.Instrs, func(v *ir.Value) bool { return slices.ContainsFunc(v.Args, foreign) })
}
