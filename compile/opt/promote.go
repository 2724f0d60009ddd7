package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Promote turns each alloca that is only loaded and stored whole into SSA values, and
// reports whether there was one. Phis go on the iterated dominance frontier of the
// stores, for variables that some block reads before it writes. f must be pruned.
func Promote(f *ir.Function) bool {
	p := promoter{f: f}
	if !p.findVariables() {
		return false
	}
	p.dom = f.Dominators()
	p.placePhis()
	p.rename(f.Blocks[0])
	for i := range p.variables {
		p.variables[i].alloca.Delete()
	}
	f.Sweep()
	return true
}

type variable struct {
	alloca  *ir.Value
	stores  []*ir.Block
	liveIn  bool
	current *ir.Value
}

type promoter struct {
	f         *ir.Function
	dom       *ir.Dominators
	variables []variable
	byID      []*variable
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

// accessed returns the promoted variable that v loads or stores, or nil.
func (p *promoter) accessed(v *ir.Value) *variable {
	if pointer := v.Address(); pointer != nil && pointer.Op == ir.OpAlloca {
		return p.byID[pointer.ID]
	}
	return nil
}

func (p *promoter) findVariables() bool {
	if !slices.ContainsFunc(p.f.Blocks[0].Instrs, isVariable) {
		return false
	}
	escapes := make([]bool, p.f.NumValues())
	for v := range p.f.Instrs() {
		for i, arg := range v.Args {
			if arg.Op == ir.OpAlloca && !accessesWhole(v, i, arg.Elem) {
				escapes[arg.ID] = true
			}
		}
	}
	for _, v := range p.f.Blocks[0].Instrs {
		if isVariable(v) && !escapes[v.ID] {
			p.variables = append(p.variables, variable{alloca: v, current: p.f.Module.Undef(v.Elem)})
		}
	}
	p.byID = make([]*variable, p.f.NumValues())
	for i := range p.variables {
		p.byID[p.variables[i].alloca.ID] = &p.variables[i]
	}
	for v := range p.f.Instrs() {
		x := p.accessed(v)
		if x == nil || len(x.stores) > 0 && x.stores[len(x.stores)-1] == v.Block {
			continue
		}
		if v.Op == ir.OpStore {
			x.stores = append(x.stores, v.Block)
		} else {
			x.liveIn = true
		}
	}
	return len(p.variables) > 0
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
	frontiers := p.frontiers()
	latest := make([]*variable, p.f.NumBlocks())
	p.phis, p.edges = make([][]assignment, p.f.NumBlocks()), make([][]edge, p.f.NumBlocks())
	for i := range p.variables {
		x := &p.variables[i]
		for work := x.stores; x.liveIn && len(work) > 0; work = work[1:] {
			for _, join := range frontiers[work[0].ID] {
				if latest[join.ID] == x {
					continue
				}
				phi := p.f.NewValue(ir.OpPhi, x.alloca.Elem)
				phi.Args, phi.Targets = slices.Repeat([]*ir.Value{x.current}, len(join.Preds)), slices.Clone(join.Preds)
				phi.Pos, latest[join.ID] = x.alloca.Pos, x
				p.phis[join.ID], work = append(p.phis[join.ID], assignment{x, phi}), append(work, join)
			}
		}
	}
	for _, b := range p.f.Blocks {
		if len(p.phis[b.ID]) == 0 {
			continue
		}
		added := make([]*ir.Value, len(p.phis[b.ID]))
		for i, phi := range p.phis[b.ID] {
			added[i] = phi.value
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

func (p *promoter) rename(b *ir.Block) {
	mark := len(p.undo)
	for _, phi := range p.phis[b.ID] {
		p.assign(phi.to, phi.value)
	}
	for _, v := range b.Instrs {
		switch x := p.accessed(v); {
		case x != nil && v.Op == ir.OpLoad:
			v.Replace(x.current)
		case x != nil:
			p.assign(x, v.Args[0])
			v.Delete()
		}
	}
	for _, e := range p.edges[b.ID] {
		for _, phi := range p.phis[e.to.ID] {
			phi.value.Args[e.index] = phi.to.current
		}
	}
	for _, child := range p.dom.Children(b) {
		p.rename(child)
	}
	for _, old := range slices.Backward(p.undo[mark:]) {
		old.to.current = old.value
	}
	p.undo = p.undo[:mark]
}
