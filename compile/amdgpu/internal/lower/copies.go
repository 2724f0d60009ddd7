package lower

import "github.com/gpuobj/gpuobj/compile/ir"

// This file makes loops of a shader's large copies. The optimiser would load every
// scalar before it stored any, and they would not fit the registers. Two objects of one type are the same
// or do not overlap, so the order of the parts does not matter.

// A copy may hold maxCopied scalars at once. One to or from a variable may hold maxPromoted, since a loop
// keeps the variable in memory, where otherwise only the parts that are used would be left of it.
const maxCopied, maxPromoted = 128, 4096

func loopLargeCopies(f *ir.Function) {
	var uses []int32
	loads, copies := map[*ir.Value]bool{}, map[*ir.Value]bool{} // the first since the last write
	for _, b := range f.Blocks {
		clear(loads)
		for _, v := range b.Instrs {
			if v.Op == ir.OpStore && loads[v.Args[0]] && needsLoop(v.Args[0].Type, v.Args[1]) {
				if uses == nil {
					uses = f.UseCounts()
				}
				copies[v] = uses[v.Args[0].ID] == 1
			}
			if v.Op == ir.OpLoad && needsLoop(v.Type, v.Args[0]) {
				loads[v] = true
			} else if len(loads) > 0 && v.Effects()&ir.Writes != 0 {
				clear(loads)
			}
		}
	}
	if len(copies) == 0 {
		return
	}
	l := &lowerer{Builder: ir.NewBuilder(f)}
	l.rewrite(func(v *ir.Value) *ir.Value {
		if !copies[v] {
			return v
		}
		l.copyParts(v.Args[0].Type, v.Args[1], v.Args[0].Args[0])
		v.Args[0].Replace(l.Undef(v.Args[0].Type))
		return nil
	})
}

func needsLoop(t *ir.Type, pointer *ir.Value) bool {
	n := countScalars(t)
	return n > maxPromoted || n > maxCopied && pointer.Type.Space != ir.SpacePrivate
}

// countScalars stops soon after maxPromoted.
func countScalars(t *ir.Type) (n int) {
	switch {
	case t.Kind == ir.Struct:
		for i := 0; i < len(t.Fields) && n <= maxPromoted; i++ {
			n += countScalars(t.Fields[i])
		}
		return n
	case t.IsComposite():
		return min(t.Len, maxPromoted+1) * min(countScalars(t.Elem), maxPromoted+1)
	}
	return 1
}

func (l *lowerer) copyParts(t *ir.Type, to, from *ir.Value) {
	part := func(of *ir.Type, index *ir.Value) {
		l.copyParts(of, l.GEP(t, to, l.Const32(0), index), l.GEP(t, from, l.Const32(0), index))
	}
	switch {
	case countScalars(t) <= maxCopied:
		l.Store(l.Load(t, from), to)
	case t.Kind == ir.Struct:
		for i, field := range t.Fields {
			part(field, l.Const32(i))
		}
	default:
		l.loop([]*ir.Value{l.Const32(0)}, func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
			part(t.Elem, state[0])
			next := l.add(state[0], l.Const32(1))
			return []*ir.Value{next}, l.is(ir.ULT, next, int64(t.Len))
		})
	}
}
