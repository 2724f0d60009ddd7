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
	if f.Module.Shader == nil {
		return false
	}
	dropOverwritten(f)
	copies := findCopies(f)
	if len(copies) == 0 {
		return false
	}
	for _, store := range copies {
		value, variable := store.Args[0], store.Args[1]
		store.Delete()
		if value.IsLocal() {
			variable.Replace(value.Args[0])
		} else {
			variable.Replace(constantTable(f.Module, variable.Name, value))
		}
	}
	f.Sweep()
	for v := range f.Instrs() {
		if v.Op == ir.OpGEP {
			v.Type = f.Module.Pointer(v.Type.Elem, v.Args[0].Type.Space)
		}
	}
	return true
}

// dropOverwritten deletes the stores that a later one in their block hides, such as the
// zeros that a static variable starts with.
func dropOverwritten(f *ir.Function) {
	unread := map[*ir.Value]*ir.Value{} // by variable
	for v := range f.Instrs() {
		if v.Op == ir.OpStore && v.Args[1].Op == ir.OpAlloca {
			if earlier := unread[v.Args[1]]; earlier != nil && earlier.Block == v.Block {
				earlier.Delete()
			}
			unread[v.Args[1]] = v
		} else if v.Op != ir.OpGEP && len(unread) > 0 {
			for _, arg := range v.Args {
				delete(unread, arg.Root())
			}
		}
	}
	f.Sweep()
}

// findCopies returns the stores that are the one write to their variable, and that come
// before all its other uses.
func findCopies(f *ir.Function) []*ir.Value {
	var copies []*ir.Value
	for v := range f.Instrs() {
		if v.Op == ir.OpStore && v.Args[1].Op == ir.OpAlloca && v.Args[0].Type.IsAggregate() {
			if value := v.Args[0]; value.Op == ir.OpAggregate || value.Op == ir.OpLoad && value.Effects() == 0 {
				copies = append(copies, v)
			}
		}
	}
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

// constantTable returns the address of a constant global that holds value.
func constantTable(m *ir.Module, name string, value *ir.Value) *ir.Value {
	for _, g := range m.Globals {
		if g.Constant && g.Init == value && g.Type.Space == ir.SpacePrivate {
			return g.Value
		}
	}
	for slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return g.Name == name }) {
		name += "." + strconv.Itoa(len(m.Globals))
	}
	g := m.NewGlobal(name, value.Type, ir.SpacePrivate)
	g.Linkage, g.Constant, g.Init = ir.Internal, true, value
	return g.Value
}
