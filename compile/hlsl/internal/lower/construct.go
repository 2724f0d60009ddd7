package lower

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// typedValue keeps what the IR's type forgets, such as bit fields.
type typedValue struct {
	t types.Type
	v *ir.Value
}

// supply hands out the leaves of some values in order. It takes a value apart only when it must.
type supply struct {
	*function
	stack []typedValue // the next is last
}

func (f *function) construct(e *tree.Construct) *ir.Value {
	s := supply{f, make([]typedValue, len(e.Args), len(e.Args)+4)}
	for i, arg := range e.Args {
		s.stack[len(e.Args)-1-i] = typedValue{arg.Type(), f.value(arg)}
	}
	f.Pos = e.At
	return s.take(e.T)
}

func isLeaf(t types.Type) bool {
	return !t.IsAggregate() && t.Kind != types.KindMatrix && (t.Kind != types.KindVector || t.Cols == 1)
}

// take builds a t from the next leaves.
func (s *supply) take(t types.Type) *ir.Value {
	if t.NumLeaves() == 0 {
		return s.Undef(s.typeOf(t))
	}
	for {
		next := s.stack[len(s.stack)-1]
		have, want := next.t.NumLeaves(), t.NumLeaves()
		switch {
		case next.t == t || have == want && (isLeaf(next.t) && isLeaf(t) || next.t.IsNumeric() && t.IsNumeric() && types.Reshapes(next.t, t)):
			s.stack = s.stack[:len(s.stack)-1]
			return s.Convert(next.v, s.typeOf(t))
		case have > want || have == 0 || isLeaf(t):
			s.split()
		default:
			return s.assemble(t, s.take)
		}
	}
}

// split replaces the next value with its parts.
func (s *supply) split() {
	whole := s.stack[len(s.stack)-1]
	s.stack = s.stack[:len(s.stack)-1]
	start := len(s.stack)
	if whole.t.Kind != types.KindStruct {
		for i := range whole.t.NumParts() {
			s.stack = append(s.stack, typedValue{whole.t.Part(), s.Part(whole.v, i)})
		}
	} else {
		for _, field := range whole.t.Fields {
			part := s.Part(whole.v, field.Slot)
			if field.Width > 0 {
				part = s.readBits(part, field)
			}
			s.stack = append(s.stack, typedValue{field.Type, part})
		}
	}
	slices.Reverse(s.stack[start:])
}

// assemble builds a composite from a value for each of its parts or fields.
func (f *function) assemble(t types.Type, next func(types.Type) *ir.Value) *ir.Value {
	as := f.typeOf(t)
	if t.Kind != types.KindStruct {
		return f.Build(as, func(int) *ir.Value { return next(t.Part()) })
	}
	slots := make([]*ir.Value, len(t.Slots))
	for _, field := range t.Fields {
		v := next(field.Type)
		if field.Width > 0 {
			if field.Shift == 0 {
				slots[field.Slot] = f.Zero(as.Fields[field.Slot])
			}
			v = f.writeBits(slots[field.Slot], field, v)
		}
		slots[field.Slot] = v
	}
	return f.Make(as, slots...)
}

// fill puts a scalar in every leaf of a t.
func (f *function) fill(t types.Type, x *ir.Value) *ir.Value {
	switch as := f.typeOf(t); {
	case !t.IsAggregate():
		return f.Convert(x, as)
	case x.IsZero() || t.NumLeaves() == 0:
		return f.Zero(as)
	case t.Kind == types.KindArray:
		return f.Make(as, slices.Repeat([]*ir.Value{f.fill(t.Elem, x)}, t.Len)...)
	}
	return f.assemble(t, func(part types.Type) *ir.Value { return f.fill(part, x) })
}

// repack converts between twins, whose fields correspond. Of the fields that share a unit of storage, the last counts.
func (f *function) repack(v *ir.Value, from, to types.Type) *ir.Value {
	switch as := f.typeOf(to); {
	case from == to || !to.IsAggregate():
		return v
	case to.Kind == types.KindArray:
		return f.Build(as, func(i int) *ir.Value { return f.repack(f.Part(v, i), from.Elem, to.Elem) })
	}
	slots := make([]*ir.Value, len(to.Slots))
	for i, field := range to.Fields {
		slots[field.Slot] = f.repack(f.Part(v, from.Fields[i].Slot), from.Fields[i].Type, field.Type)
	}
	return f.Make(f.typeOf(to), slots...)
}

// overlay returns whole, with v in place of the leaves that a cast to v's type gives.
func (f *function) overlay(whole, v typedValue) *ir.Value {
	if whole.t.Kind == types.KindMatrix && v.t.Kind == types.KindMatrix {
		all := f.Components(whole.v)
		for i, x := range f.Components(v.v) {
			all[types.SourceLane(whole.t, v.t, i)] = f.Convert(x, all[0].Type)
		}
		return f.FromComponents(whole.v.Type, all)
	}
	s := supply{f, []typedValue{whole}}
	s.take(v.t)
	s.stack = append(s.stack, v)
	return s.take(whole.t)
}

// convert makes a conversion that the checker has allowed but left out, as for an out argument.
func (f *function) convert(v *ir.Value, from, to types.Type) *ir.Value {
	if (from.IsAggregate() || to.IsAggregate()) && from != to {
		return (&supply{f, []typedValue{{from, v}}}).take(to)
	}
	return f.Convert(v, f.typeOf(to))
}
