package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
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
	lastRead *ir.Block // the last block that reads it before it writes, if any does
	unscoped bool      // the first store does not dominate all those blocks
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
	case !accessesWhole(v, i, x.alloca.Elem):
		x.escapes = true
	case n > 0 && x.stores[n-1] == v.Block:
	case v.Op == ir.OpStore:
		x.stores = append(x.stores, v.Block)
	default:
		x.lastRead, x.unscoped = v.Block, x.unscoped || n == 0 || !p.dominators().Dominates(x.stores[0], v.Block)
	}
}

// earliest returns, by block id, a bound on how early a block can be that each leads to.
func earliest(f *ir.Function) []int32 {
	bounds := make([]int32, len(f.Blocks))
	for i, end := 0, -1; i < len(f.Blocks); i++ { // end is the last block of the loops that are open
		if bounds[i] = int32(i); i <= end {
			bounds[i] = bounds[i-1]
		}
		for _, pred := range f.Blocks[i].Preds {
			end = max(end, pred.ID)
		}
	}
	return bounds
}

func (p *promoter) frontiers() [][]*ir.Block {
	frontiers := make([][]*ir.Block, p.f.NumBlocks())
	for _, join := range p.dom.Order {
		for _, b := range join.Preds {
			for ; p.dom.Reachable(b) && b != p.dom.Parent(join); b = p.dom.Parent(b) {
				if n := len(frontiers[b.ID]); n > 0 && frontiers[b.ID][n-1] == join {
					break
				}
				frontiers[b.ID] = append(frontiers[b.ID], join)
			}
		}
	}
	return frontiers
}

func (p *promoter) placePhis() {
	p.phis, p.edges = make([][]assignment, p.f.NumBlocks()), make([][]edge, p.f.NumBlocks())
	p.dominators()
	frontiers, bounds := p.frontiers(), earliest(p.f)
	latest := make([]*variable, p.f.NumBlocks())
	var undefined []*ir.Value
	for i := range p.variables {
		x := &p.variables[i]
		if x.escapes {
			continue
		}
		x.current = p.f.Module.Undef(x.alloca.Elem)
		for work := x.stores; x.lastRead != nil && len(work) > 0; work = work[1:] {
			for _, join := range frontiers[work[0].ID] {
				// Where many returns or breaks meet, a phi for every variable would take quadratic space.
				outOfScope := !x.unscoped && (join == x.stores[0] || !p.dom.Dominates(x.stores[0], join))
				if latest[join.ID] == x || outOfScope || int(bounds[join.ID]) > x.lastRead.ID {
					continue
				}
				undefined = undefined[:0]
				for range join.Preds {
					undefined = append(undefined, x.current)
				}
				phi := p.f.NewValue(ir.OpPhi, x.alloca.Elem, undefined...)
				phi.Targets, phi.Pos, latest[join.ID] = p.f.Module.CopyTargets(join.Preds), x.alloca.Pos, x
				p.phis[join.ID], work = append(p.phis[join.ID], assignment{x, phi}), append(work, join)
			}
		}
	}
	var added []*ir.Value
	for _, b := range p.f.Blocks {
		if len(p.phis[b.ID]) == 0 {
			continue
		}
		added = added[:0]
		for _, phi := range p.phis[b.ID] {
			added = append(added, phi.value)
		}
		b.Insert(0, added...)
		for i, pred := range b.Preds {
			p.edges[pred.ID] = append(p.edges[pred.ID], edge{b, i})
		}
	}
}

func (p *promoter) assign(x *variable, value *ir.Value) {
	p.undo, x.current = append(p.undo, assignment{x, x.current}), value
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
