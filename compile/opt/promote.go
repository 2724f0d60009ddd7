package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// Promote turns each alloca that is only loaded and stored whole into SSA values, and
// reports whether there was one. Phis go on the iterated dominance frontier of the
// stores, unless the variable is plainly dead there. f must be pruned.
func Promote(f *ir.Function) bool {
	p := &promoter{f: f}
	if !p.findVariables() {
		return false
	}
	p.placePhis()
	p.rename()
	return true
}

func hasVariables(f *ir.Function) bool { return slices.ContainsFunc(f.Blocks[0].Instrs, isVariable) }

type variable struct {
	alloca   *ir.Value
	escapes  bool
	stores   []*ir.Block
	reads    []*ir.Block // the blocks that read it before they write
	unscoped bool        // the first store does not dominate all of those
	current  *ir.Value
}

type promoter struct {
	f         *ir.Function
	dom       *ir.Dominators
	variables []variable
	byID      []int32        // an alloca's place in variables, from 1
	phis      [][]assignment // by block id, those that were added
	edges     [][]edge       // by block id, its edges to blocks with such phis
	undo      []assignment
}

type edge struct {
	to    *ir.Block
	index int // in its Preds
}

type assignment struct {
	to    *variable
	value *ir.Value
}

// dominators is put off, as there may be nothing to promote.
func (p *promoter) dominators() *ir.Dominators {
	if p.dom == nil {
		p.dom = p.f.Dominators()
	}
	return p.dom
}

// variableAt returns the variable whose address a value is, or nil. The alloca may have been deleted.
func (p *promoter) variableAt(v *ir.Value) *variable {
	if v == nil || v.Op != ir.OpAlloca && v.Op != ir.OpDeleted || p.byID[v.ID] == 0 {
		return nil
	}
	if x := &p.variables[p.byID[v.ID]-1]; !x.escapes {
		return x
	}
	return nil
}

func (p *promoter) findVariables() bool {
	if !hasVariables(p.f) {
		return false
	}
	p.f.RenumberBlocks()
	p.byID = make([]int32, p.f.NumValues())
	var allocas []*ir.Value
	for _, v := range p.f.Blocks[0].Instrs {
		if isVariable(v) {
			allocas = append(allocas, v)
		}
	}
	p.variables = make([]variable, len(allocas))
	for i, v := range allocas {
		p.variables[i].alloca, p.byID[v.ID] = v, int32(i+1)
	}
	for v := range p.f.Instrs() {
		for i, arg := range v.Args {
			if x := p.variableAt(arg); x != nil {
				p.note(x, v, i)
			}
		}
	}
	return slices.ContainsFunc(p.variables, func(x variable) bool { return !x.escapes })
}

// note records that x is operand i of v.
func (p *promoter) note(x *variable, v *ir.Value, i int) {
	switch n := len(x.stores); {
	case !accessesWhole(v, i, x.alloca.Elem()):
		x.escapes = true
	case n > 0 && x.stores[n-1] == v.Block:
	case v.Op == ir.OpStore:
		x.stores = append(x.stores, v.Block)
	case len(x.reads) == 0 || x.reads[len(x.reads)-1] != v.Block:
		x.reads = append(x.reads, v.Block)
		x.unscoped = x.unscoped || n == 0 || !p.dominators().Dominates(x.stores[0], v.Block)
	}
}

func (p *promoter) assign(x *variable, value *ir.Value) {
	p.undo, x.current = grow.Append(p.undo, assignment{x, x.current}), value
}

// rename goes down the dominator tree, and undoes a block's assignments when it leaves its subtree.
func (p *promoter) rename() {
	type scope struct{ end, mark int } // in the preorder, and in undo
	var open []scope
	w := newWalker(p.f, p.visit)
	i := -1
	for b := range ir.Forward(p.dom.Subtree(p.f.Blocks[0])) {
		i++
		for len(open) > 0 && open[len(open)-1].end == i {
			mark := open[len(open)-1].mark
			for _, old := range slices.Backward(p.undo[mark:]) {
				old.to.current = old.value
			}
			p.undo, open = p.undo[:mark], open[:len(open)-1]
		}
		if end := i + len(p.dom.Subtree(b)); len(open) == 0 || end < open[len(open)-1].end {
			open = append(open, scope{end, len(p.undo)})
		}
		for _, phi := range p.phis[b.ID] {
			p.assign(phi.to, phi.value)
		}
		w.block(b)
		for _, e := range p.edges[b.ID] {
			for _, phi := range p.phis[e.to.ID] {
				phi.value.Args[e.index] = phi.to.current
			}
		}
	}
	w.finish()
}

func (p *promoter) visit(_ *ir.Builder, v *ir.Value) *ir.Value {
	switch x := p.variableAt(v.Address()); {
	case x != nil && v.Op == ir.OpLoad:
		return x.current
	case x != nil:
		p.assign(x, v.Args[0])
		return nil
	case p.variableAt(v) != nil:
		return nil
	}
	return v
}
