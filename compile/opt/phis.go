package opt

import "github.com/gpuobj/gpuobj/compile/ir"

// placer finds the joins at which variables need phis. Where many returns or breaks meet, a phi for
// every variable would take quadratic space, and a full liveness analysis quadratic time. So it
// makes three cheap tests for a variable being dead. Its tables are by block id.
type placer struct {
	dom       *ir.Dominators
	frontiers [][]*ir.Block
	earliest  []int32
	marks     []marks
	work      []*ir.Block
}

// marks are the latest variable of which each is true.
type marks struct{ hasPhi, stored, live *variable }

// placePhis adds phis whose inputs are all undefined.
func (p *promoter) placePhis() {
	f, dom := p.f, p.dominators()
	p.phis, p.edges = make([][]assignment, f.NumBlocks()), make([][]edge, f.NumBlocks())
	pl := placer{dom: dom, frontiers: frontiers(f, dom), earliest: earliest(f), marks: make([]marks, f.NumBlocks())}
	var values []*ir.Value
	for i := range p.variables {
		x := &p.variables[i]
		if x.escapes {
			continue
		}
		x.current = f.Module.Undef(x.alloca.Elem())
		for _, join := range pl.joins(x) {
			values = values[:0]
			for range join.Preds {
				values = append(values, x.current)
			}
			phi := f.NewValue(ir.OpPhi, x.alloca.Elem(), values...)
			phi.SetTargets(join.Preds...)
			phi.Pos = x.alloca.Pos
			p.phis[join.ID] = append(p.phis[join.ID], assignment{x, phi})
		}
	}
	for _, b := range f.Blocks {
		if len(p.phis[b.ID]) == 0 {
			continue
		}
		values = values[:0]
		for _, phi := range p.phis[b.ID] {
			values = append(values, phi.value)
		}
		b.Insert(0, values...)
		for i, pred := range b.Preds {
			p.edges[pred.ID] = append(p.edges[pred.ID], edge{b, i})
		}
	}
}

// joins returns the blocks that need a phi for x, until the next call.
func (p *placer) joins(x *variable) []*ir.Block {
	if len(x.reads) == 0 || len(x.stores) == 0 {
		return nil
	}
	traced, first, lastRead := x.unscoped && p.traceLiveness(x), x.stores[0], x.reads[len(x.reads)-1]
	p.work = append(p.work[:0], x.stores...)
	for i := 0; i < len(p.work); i++ {
		for _, join := range p.frontiers[p.work[i].ID] {
			switch m := &p.marks[join.ID]; {
			case m.hasPhi == x:
			case traced && m.live != x:
			case !x.unscoped && (join == first || !p.dom.Dominates(first, join)):
			case int(p.earliest[join.ID]) > lastRead.ID:
			default:
				m.hasPhi, p.work = x, append(p.work, join)
			}
		}
	}
	return p.work[len(x.stores):]
}

// stepsPerAccess is how far traceLiveness goes, in edges for each block that reads or writes.
const stepsPerAccess = 16

// traceLiveness marks the blocks where x is live on entry, and reports whether it got to them all.
func (p *placer) traceLiveness(x *variable) bool {
	for _, b := range x.stores {
		p.marks[b.ID].stored = x
	}
	for _, b := range x.reads {
		p.marks[b.ID].live = x
	}
	steps := stepsPerAccess * (len(x.reads) + len(x.stores))
	p.work = append(p.work[:0], x.reads...)
	for i := 0; i < len(p.work); i++ {
		if steps -= len(p.work[i].Preds); steps < 0 {
			return false
		}
		for _, pred := range p.work[i].Preds {
			if m := &p.marks[pred.ID]; m.live != x && m.stored != x {
				m.live, p.work = x, append(p.work, pred)
			}
		}
	}
	return true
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

// frontiers returns each block's dominance frontier.
func frontiers(f *ir.Function, dom *ir.Dominators) [][]*ir.Block {
	frontiers := make([][]*ir.Block, f.NumBlocks())
	for _, join := range dom.Order {
		for _, b := range join.Preds {
			for ; dom.Reachable(b) && b != dom.Parent(join); b = dom.Parent(b) {
				if n := len(frontiers[b.ID]); n > 0 && frontiers[b.ID][n-1] == join {
					break
				}
				frontiers[b.ID] = append(frontiers[b.ID], join)
			}
		}
	}
	return frontiers
}
