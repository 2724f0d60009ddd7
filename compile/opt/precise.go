package opt

import "github.com/gpuobj/gpuobj/compile/ir"

// SpreadPrecise marks as precise, and takes the fast-math flags from, everything that feeds a
// precise value or variable, or that chooses between its values. It runs before promotion hides
// the variables. Inlining carries the mark on from a parameter to its argument, and from a call
// to its result. f must be pruned.
func SpreadPrecise(f *ir.Function) {
	var s spreader
	for v := range f.Instrs() {
		if v.Flags&ir.Precise != 0 || v.Op == ir.OpStore && v.Args[1].Root().Flags&ir.Precise != 0 {
			s.work = append(s.work, v)
		}
	}
	if len(s.work) == 0 {
		return
	}
	s.dom, s.tracedTo = f.Dominators(), make([]*ir.Block, f.NumBlocks())
	stores, scopes := s.findStores(f)
	seen := make([]bool, f.NumValues())
	for len(s.work) > 0 {
		v := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		if !v.IsLocal() || seen[v.ID] {
			continue
		}
		seen[v.ID], v.Flags = true, v.Flags&^ir.Fast|ir.Precise
		s.work = append(append(s.work, v.Args...), stores[v]...)
		switch v.Op {
		case ir.OpPhi:
			s.addChoices(route{s.dom.Parent(v.Block), v.Block})
		case ir.OpStore:
			s.addChoices(route{scopes[v.Args[1].Root()], v.Block})
		}
	}
}

type spreader struct {
	dom      *ir.Dominators
	work     []*ir.Value
	tracedTo []*ir.Block // by block id, the start of the longest route to it whose choices are added
}

// route stands for all the paths to a block from one that dominates it.
type route struct{ from, to *ir.Block }

// findStores returns each variable's stores, and the last block that comes before them all.
func (s *spreader) findStores(f *ir.Function) (stores map[*ir.Value][]*ir.Value, scopes map[*ir.Value]*ir.Block) {
	stores, scopes = map[*ir.Value][]*ir.Value{}, map[*ir.Value]*ir.Block{}
	for v := range f.Instrs() {
		if v.Op != ir.OpStore || !s.dom.Reachable(v.Block) {
			continue
		}
		root := v.Args[1].Root()
		if stores[root] = append(stores[root], v); scopes[root] == nil {
			scopes[root] = v.Block
		}
		if g := root.Global(); g != nil && g.Init != nil { // which counts as a store at the start
			scopes[root] = f.Blocks[0]
		}
		for !s.dom.Dominates(scopes[root], v.Block) {
			scopes[root] = s.dom.Parent(scopes[root])
		}
	}
	return stores, scopes
}

// addChoices adds the condition of every branch along a route.
func (s *spreader) addChoices(first route) {
	for routes := []route{first}; len(routes) > 0; {
		r := routes[len(routes)-1]
		routes = routes[:len(routes)-1]
		for b := r.to; b != r.from && s.dom.Reachable(b); b = s.dom.Parent(b) {
			earlier := s.tracedTo[b.ID]
			if earlier != nil && s.dom.Dominates(earlier, r.from) {
				break
			}
			if s.tracedTo[b.ID] = r.from; earlier != nil {
				continue
			}
			for _, pred := range b.Preds {
				if branch := pred.Terminator(); len(branch.Args) > 0 {
					s.work = append(s.work, branch.Args[0])
				}
				routes = append(routes, route{s.dom.Parent(b), pred})
			}
		}
	}
}
