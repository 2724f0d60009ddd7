package opt

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// rule is a visitor for ir.Function.Rewrite that adds no control flow.
type rule func(b *ir.Builder, v *ir.Value) *ir.Value

// walker applies a rule to blocks, each after its dominators, and at once to whatever the rule
// makes. In that order only a phi can use a value that is yet to be replaced, so a walk needs no
// sweep, and it does the work of one. A large function is far bigger than the processor's
// cache, and its passes cost mostly the number of times that they go through it.
type walker struct {
	*ir.Builder
	apply, visitor rule
	made, phis     []*ir.Value
}

func newWalker(f *ir.Function, apply rule) *walker {
	w := &walker{Builder: ir.NewBuilder(f), apply: apply}
	w.visitor = w.visit
	return w
}

// walk applies a rule to the whole of a pruned function.
func walk(f *ir.Function, apply rule) {
	w := newWalker(f, apply)
	for b := range ir.Forward(f.Blocks) {
		w.block(b)
	}
	w.finish()
}

func (w *walker) block(b *ir.Block) { w.RewriteBlock(b, w.visitor) }

func (w *walker) visit(b *ir.Builder, v *ir.Value) *ir.Value {
	block, start := b.Block, len(b.Block.Instrs)
	result := w.apply(b, v)
	if mark := len(w.made); len(block.Instrs) > start {
		w.made, block.Instrs = append(w.made, block.Instrs[start:]...), block.Instrs[:start]
		for _, made := range w.made[mark:] {
			b.Visit(made, w.visitor)
		}
		w.made = w.made[:mark]
	}
	if v.Op == ir.OpPhi && result == v {
		w.phis = grow.Append(w.phis, v)
	}
	return result
}

func (w *walker) finish() {
	for _, phi := range w.phis {
		phi.UpdateArgs()
	}
}
