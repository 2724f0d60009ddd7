package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// scalarize leaves only scalar arithmetic that DXIL has.
func (p *Program) scalarize() {
	if !p.optimize {
		if p.err = opt.CheckSize(p.m.Funcs...); p.err != nil {
			return
		}
		for _, f := range p.m.Definitions() {
			opt.LimitRounds(f)
			opt.Expand(f, isNative)
			opt.SplitAccesses(f)
			opt.Scalarize(f)
		}
		return
	}
	p.foldStrides()
	p.opaqueTrue = opt.KeepWavesInLoops(p.m, breakCondition)
	if p.isLibrary() && !p.fromLLVM {
		if p.wrapLinkage(); p.err != nil {
			return
		}
	}
	options := opt.Options{Native: isNative, Scalar: true}
	if p.err = opt.Optimize(p.m, options); p.err == nil && p.unrollForOffsets() {
		p.err = opt.Optimize(p.m, options)
	}
}

// foldStrides answers GetDimensions's stride early, since a buffer that is asked no more is unused.
func (p *Program) foldStrides() {
	for _, f := range p.m.Funcs {
		found := false
		for v := range f.Instrs() {
			if v.GPU() == ir.BufferStride {
				handle := v.Args[0].Type
				v.Replace(p.m.ConstInt(v.Type, int64(p.layouts.Of(layout.Packed, handle.Elem, handle.Resource.RowMajor).Size)))
				found = true
			}
		}
		if found {
			f.Sweep()
		}
	}
}

// unrollForOffsets marks for unrolling the loops that a texel offset depends on, since
// only some hardware takes one that is not constant. It reports whether there are any.
func (p *Program) unrollForOffsets() (found bool) {
	for _, f := range p.m.Definitions() {
		var work []*ir.Value
		for v := range f.Instrs() {
			if op := v.GPU(); op >= ir.TexelLoad && op <= ir.SampleCmpGrad && v.Operand("offset") != nil {
				work = append(work, v.Operand("offset"))
			}
		}
		if !slices.ContainsFunc(work, (*ir.Value).IsLocal) {
			continue
		}
		loops, seen := f.Dominators().Loops(), make([]bool, f.NumValues())
		for len(work) > 0 {
			v := work[len(work)-1]
			if work = work[:len(work)-1]; v.Block == nil || seen[v.ID] {
				continue
			}
			seen[v.ID], work = true, append(work, v.Args...)
			loop := loops[v.Block.ID]
			if v.Op == ir.OpPhi && loop != nil && loop.Header == v.Block && v.Block.Hint == ir.NoHint {
				v.Block.Hint, found = ir.HintUnroll, true
			}
		}
	}
	return found
}

// emulateHelperLanes answers IsHelperLane where DXIL cannot. A pixel is a helper if it
// covers no sample or has been discarded, and no other stage has any.
func (l *lowering) emulateHelperLanes() {
	f := l.Func
	asks := func(b *ir.Block) bool {
		return slices.ContainsFunc(b.Instrs, func(v *ir.Value) bool { return v.GPU() == ir.IsHelperLane })
	}
	if l.model >= dxop.IsHelperLane.Model() || l.entry == nil || !slices.ContainsFunc(f.Blocks, asks) {
		return
	}
	var helper *ir.Value
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if l.Builder = b; helper == nil {
			uncovered := l.ConstBool(false)
			if helper = l.Alloca("", l.Bool); l.entry.Stage == ir.Pixel {
				uncovered = l.Compare(ir.EQ, l.call(dxop.Coverage, l.I32, l.I32), l.Const32(0))
			}
			l.Store(uncovered, helper)
		}
		switch v.GPU() {
		case ir.IsHelperLane:
			return l.Load(l.Bool, helper)
		case ir.Discard:
			l.Store(l.Binary(ir.OpOr, l.Load(l.Bool, helper), v.Args[0]), helper)
		}
		return v
	})
	opt.Promote(f)
}
