package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// constantIndex returns the part that an extract or insert names, if it names just one.
func constantIndex(v *ir.Value) (int, bool) {
	switch v.Op {
	case ir.OpExtractValue, ir.OpInsertValue:
		return int(v.Indices[0]), len(v.Indices) == 1
	case ir.OpExtractElement, ir.OpInsertElement:
		index := v.Args[len(v.Args)-1]
		return int(index.Imm), index.Op == ir.OpConst && index.Imm < uint64(v.Args[0].Type.Len)
	}
	return 0, false
}

// origin follows part i of x back through constructs, inserts and shuffles. It gives the
// part itself with -1, or else the earliest composite that holds it, and where.
func origin(m *ir.Module, x *ir.Value, i int) (*ir.Value, int) {
	for {
		x = x.Current()
		if part := m.ConstPart(x, i); part != nil {
			return part, -1
		}
		switch x.Op {
		case ir.OpConstruct:
			return x.Args[i].Current(), -1
		case ir.OpInsertElement, ir.OpInsertValue:
			at, known := constantIndex(x)
			if !known {
				return x, i
			} else if at == i {
				return x.Args[1].Current(), -1
			}
			x = x.Args[0]
		case ir.OpShuffle:
			lane, width := x.Lane(i), x.Args[0].Type.Len
			if lane < 0 {
				return m.Undef(x.Type.Elem), -1
			}
			x, i = x.Args[lane/width], lane%width
		default:
			return x, i
		}
	}
}

// Part returns part i of a composite, and appends an extract only if it has to.
func Part(b *ir.Builder, x *ir.Value, i int) *ir.Value {
	x, i = origin(b.Module, x, i)
	if i < 0 {
		return x
	}
	return b.Extract(x, i)
}

// Parts returns every part of a composite, or a scalar as its own one part.
func Parts(b *ir.Builder, x *ir.Value) []*ir.Value {
	if !x.Type.IsComposite() {
		return []*ir.Value{x}
	}
	parts := make([]*ir.Value, x.Type.NumParts())
	for i := range parts {
		parts[i] = Part(b, x, i)
	}
	return parts
}

func (s *folder) extract(v *ir.Value) *ir.Value {
	x := v.Args[0]
	if len(v.Indices) > 1 {
		for _, i := range v.Indices {
			x = Part(s.Builder, x, int(i))
		}
		return x
	}
	i, known := constantIndex(v)
	if !known {
		return nil
	}
	if from, _ := origin(s.Module, x, i); from != x {
		return Part(s.Builder, x, i)
	}
	// Memory that never changes can be read later, and only where it is needed.
	if x.Op == ir.OpLoad && x.Effects() == 0 && (x.Type.Kind == ir.Struct || x.Type.Kind == ir.Array) {
		return s.Load(v.Type, s.GEP(x.Type, x.Args[0], s.Const32(0), s.Const32(i)))
	}
	return nil
}

// maxRebuilt is the most parts that a composite may have for an insert to rebuild it.
const maxRebuilt = 16

// insert turns an insert into a construct once all the parts are known.
func (s *folder) insert(v *ir.Value) *ir.Value {
	if v.Type.NumParts() > maxRebuilt {
		return nil
	}
	parts := make([]*ir.Value, 0, maxRebuilt)
	for i := range v.Type.NumParts() {
		part, at := origin(s.Module, v, i)
		if at >= 0 {
			return nil
		}
		parts = append(parts, part)
	}
	return s.Construct(v.Type, parts...)
}

// lane is one part of a composite.
type lane struct {
	of    *ir.Value
	index int
}

// construct sees whether all the parts come from one or two other composites.
func (s *folder) construct(v *ir.Value) *ir.Value {
	lanes := make([]lane, 0, 4)
	for _, part := range v.Args {
		i, known := constantIndex(part)
		if !known || part.Op != ir.OpExtractElement && part.Op != ir.OpExtractValue {
			return nil
		}
		lanes = append(lanes, lane{part.Args[0].Current(), i})
	}
	return s.gather(v, lanes)
}

func (s *folder) shuffle(v *ir.Value) *ir.Value {
	lanes := make([]lane, v.Type.Len)
	known, moved := 0, false
	for i := range lanes {
		of, index := origin(s.Module, v, i)
		lanes[i], moved = lane{of, index}, moved || of != v.Args[0] && of != v.Args[1]
		if index < 0 {
			known++
		}
	}
	switch {
	case known == len(lanes):
		return s.Construct(v.Type, Parts(s.Builder, v)...)
	case known > 0 || !moved && !isWhole(v.Type, lanes):
		return nil
	}
	return s.gather(v, lanes)
}

// isWhole reports whether the lanes are all those of one value of type t, in order.
func isWhole(t *ir.Type, lanes []lane) bool {
	for i, l := range lanes {
		if l != (lane{lanes[0].of, i}) {
			return false
		}
	}
	return len(lanes) > 0 && lanes[0].of.Type == t
}

// gather returns v's value, which is the given lanes, as one shuffle or less, or nil.
func (s *folder) gather(v *ir.Value, lanes []lane) *ir.Value {
	if isWhole(v.Type, lanes) {
		return lanes[0].of
	}
	if v.Type.Kind != ir.Vector || v.Op == ir.OpConstruct { // a scalarised construct stays one
		return nil
	}
	x, y := lanes[0].of, lanes[0].of
	if i := slices.IndexFunc(lanes, func(l lane) bool { return l.of != x }); i >= 0 {
		y = lanes[i].of
	}
	mask := make([]int, len(lanes))
	for i, l := range lanes {
		if mask[i] = l.index; l.of != x {
			mask[i] += x.Type.Len
		}
		if l.of != x && l.of != y || l.of.Type != x.Type || x.Type.Kind != ir.Vector {
			return nil
		}
	}
	return s.Shuffle(x, y, mask...)
}
