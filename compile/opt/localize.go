package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Localize deals with a shader's static variables, after inlining. One that is only
// read becomes constant. One that only entry points use becomes a local variable of
// each, since every invocation starts with its own copy.
func Localize(m *ir.Module) {
	if m.Shader == nil || !slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return static(g.Value) != nil }) {
		return
	}
	entries := entryFuncs(m)
	written, shared := make([]bool, m.NumConstants()), make([]bool, m.NumConstants())
	for _, f := range m.Funcs {
		isEntry := slices.Contains(entries, f)
		for v := range f.Instrs() {
			for _, arg := range v.Args {
				if g := static(arg.Root()); g != nil {
					written[g.ID] = written[g.ID] || v.Op != ir.OpLoad && v.Op != ir.OpGEP
					shared[g.ID] = shared[g.ID] || !isEntry || arg != g.Value && !arg.IsLocal()
				}
			}
		}
	}
	for _, g := range m.Globals {
		if static(g.Value) != nil && !written[g.ID] {
			if g.Constant = true; g.Init == nil {
				g.Init = m.Undef(g.Content)
			}
		}
	}
	for _, f := range entries {
		localize(f, shared)
	}
}

// static returns the changeable private variable whose address v is, or nil.
func static(v *ir.Value) *ir.Global {
	if g := v.Global(); g != nil && g.Type.Space == ir.SpacePrivate && !g.Constant && !g.SpecID.Set {
		return g
	}
	return nil
}

func localize(f *ir.Function, shared []bool) {
	var allocas, stores []*ir.Value
	locals := map[*ir.Global]*ir.Value{}
	for v := range f.Instrs() {
		for i, arg := range v.Args {
			g := static(arg)
			if g == nil || shared[g.ID] {
				continue
			}
			if locals[g] == nil {
				locals[g] = newAlloca(f, g.Value, g.Content)
				if allocas = append(allocas, locals[g]); g.Init != nil {
					stores = append(stores, f.NewValue(ir.OpStore, f.Module.Void, g.Init, locals[g]))
				}
			}
			v.Args[i] = locals[g]
		}
	}
	if len(allocas) == 0 {
		return
	}
	entry := f.Blocks[0]
	entry.Insert(0, slices.Concat(takeAllocas(entry), allocas, stores)...)
	SpreadPrecise(f)
}

// newAlloca returns a variable, not yet in the entry block, that takes over from
// all or part of the one at origin.
func newAlloca(f *ir.Function, origin *ir.Value, t *ir.Type) *ir.Value {
	pointer := origin.Type
	if pointer.Elem != nil {
		pointer = f.Module.Pointer(t, pointer.Space)
	}
	v := f.NewValue(ir.OpAlloca, pointer)
	v.SetElem(t)
	v.SetName(origin.Name())
	v.Pos, v.Flags, v.Block = origin.Pos, origin.Flags, f.Blocks[0]
	return v
}
