package opt

import (
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// ForwardCopies removes a shader's local aggregates that are written once, with a
// constant or with a copy of memory that never changes, and reads the source in their
// place. Arrays of resources, which no target can copy, pass through functions this
// way. It reports whether anything changed. f must be pruned.
func ForwardCopies(f *ir.Function) bool {
	if !hasStrictPointers(f) || !slices.ContainsFunc(f.Blocks[0].Instrs, isAggregateVariable) {
		return false
	}
	copies := findCopies(f, dropOverwritten(f))
	if len(copies) == 0 {
		return false
	}
	tables := findTables(f.Module)
	for _, store := range copies {
		value, variable := store.Args[0], store.Args[1]
		store.Delete()
		if value.IsLocal() {
			variable.Replace(value.Args[0])
		} else {
			variable.Replace(tables.holding(value, variable.Name()))
		}
	}
	walk(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op == ir.OpGEP && v.Type.Space != v.Args[0].Type.Space {
			v.Type = b.Pointer(v.Type.Elem, v.Args[0].Type.Space)
		}
		return v
	})
	return true
}

func isAggregateVariable(v *ir.Value) bool { return isVariable(v) && v.Elem().IsAggregate() }

// storesWhole reports whether v writes all of an aggregate variable.
func storesWhole(v *ir.Value) bool {
	return v.Op == ir.OpStore && isAggregateVariable(v.Args[1]) && accessesWhole(v, 1, v.Args[1].Elem())
}

// dropOverwritten deletes the stores of a whole aggregate that a later one in their block hides, such
// as the zeros that a static variable starts with. It returns the stores of that kind that remain.
func dropOverwritten(f *ir.Function) (stores []*ir.Value) {
	type history struct {
		unread  int32 // the place in stores, from 1, of the last store if nothing has used the variable since
		aliased bool  // its address has become another value, through which it may be read
	}
	histories := make([]history, f.NumValues())
	var hidden []*ir.Value
	for v := range f.Instrs() {
		if storesWhole(v) {
			h := &histories[v.Args[1].ID]
			if h.unread > 0 && stores[h.unread-1].Block == v.Block {
				hidden = append(hidden, stores[h.unread-1])
			}
			stores = append(stores, v)
			h.unread = int32(len(stores))
			continue
		}
		for i, arg := range v.Args {
			if root := arg.Root(); root.Op == ir.OpAlloca && v.Op != ir.OpGEP {
				h := &histories[root.ID]
				h.unread, h.aliased = 0, h.aliased || v.Op < ir.OpLoad || v.Op == ir.OpStore && i == 0
			}
		}
	}
	for _, store := range hidden {
		if !histories[store.Args[1].ID].aliased {
			store.Delete()
		}
	}
	if len(hidden) > 0 {
		f.Sweep()
	}
	return slices.DeleteFunc(stores, (*ir.Value).Removed)
}

// findCopies returns those of the stores that copy what never changes, that are the one
// write to their variable, and that come before all its other uses.
func findCopies(f *ir.Function, stores []*ir.Value) []*ir.Value {
	copies := slices.DeleteFunc(stores, func(store *ir.Value) bool {
		value := store.Args[0]
		return value.Op != ir.OpAggregate && (value.Op != ir.OpLoad || value.Effects() != 0)
	})
	if len(copies) == 0 {
		return nil
	}
	dom := f.Dominators()
	first, spoiled, indexed := make([]*ir.Value, f.NumValues()), make([]bool, f.NumValues()), make([]bool, f.NumValues())
	for v := range f.Instrs() {
		for _, arg := range v.Args {
			switch root := arg.Root(); {
			case root.Op != ir.OpAlloca:
			case first[root.ID] == nil:
				first[root.ID] = v
			case v.Op != ir.OpLoad && v.Op != ir.OpGEP, !dom.Dominates(first[root.ID].Block, v.Block):
				spoiled[root.ID] = true
			case v.Op == ir.OpGEP && slices.ContainsFunc(v.Args[1:], (*ir.Value).IsLocal):
				indexed[root.ID] = true
			}
		}
	}
	// With only constant indices, a variable is better off in registers.
	return slices.DeleteFunc(copies, func(store *ir.Value) bool {
		id := store.Args[1].ID
		return first[id] != store || spoiled[id] || !indexed[id]
	})
}

// tables finds and makes constant globals.
type tables struct {
	m       *ir.Module
	byValue map[*ir.Value]*ir.Global
	names   map[string]bool
}

func findTables(m *ir.Module) tables {
	t := tables{m, map[*ir.Value]*ir.Global{}, map[string]bool{}}
	for _, g := range slices.Backward(m.Globals) {
		if t.names[g.Name()] = true; g.Constant && g.Type.Space == ir.SpacePrivate {
			t.byValue[g.Init] = g
		}
	}
	return t
}

// holding returns the address of a constant global that holds value.
func (t tables) holding(value *ir.Value, name string) *ir.Value {
	if t.byValue[value] == nil {
		for t.names[name] {
			name += "." + strconv.Itoa(len(t.m.Globals))
		}
		g := t.m.NewGlobal(name, value.Type, ir.SpacePrivate)
		g.Linkage, g.Constant, g.Init = ir.Internal, true, value
		t.byValue[value], t.names[name] = g, true
	}
	return t.byValue[value].Value
}
