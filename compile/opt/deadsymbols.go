package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// DeadSymbols deletes the declarations, internal functions and internal variables that
// nothing refers to. A shader's interface stays: what to drop of it is a back end's rule.
func DeadSymbols(m *ir.Module) {
	r := reach{make([]bool, m.NumConstants()), make([]bool, m.NumMetadata())}
	for _, f := range roots(m) {
		r.value(f.Value)
	}
	for _, g := range m.Globals {
		if g.Exported() || g.Type.Space >= ir.SpaceInput || g.SpecID.Set {
			r.value(g.Value)
		}
	}
	for _, named := range m.Named {
		for _, op := range named.Ops {
			r.metadata(op)
		}
	}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *ir.Function) bool { return !r.constants[f.ID] })
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return !r.constants[g.ID] })
}

type reach struct{ constants, nodes []bool }

func (r *reach) value(v *ir.Value) {
	if v == nil || v.IsLocal() || r.constants[v.ID] {
		return
	}
	r.constants[v.ID] = true
	for _, arg := range v.Args {
		r.value(arg)
	}
	if g := v.Global(); g != nil {
		r.value(g.Init)
	}
	if f := v.Func(); f != nil {
		for instr := range f.Instrs() {
			for _, arg := range instr.Args {
				r.value(arg)
			}
		}
	}
}

func (r *reach) metadata(md *ir.Metadata) {
	md.Walk(func(node *ir.Metadata) bool {
		fresh := !r.nodes[node.ID]
		r.nodes[node.ID] = true
		r.value(node.Value)
		return fresh
	}, nil)
}
