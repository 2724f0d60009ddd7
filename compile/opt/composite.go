package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// constantIndex returns the part that an extract or insert names, if it names just one.
func constantIndex(v *ir.Value) (int, bool) {
	switch v.Op {
	case ir.OpExtractValue, ir.OpInsertValue:
		return int(v.Indices()[0]), len(v.Indices()) == 1
	case ir.OpExtractElement, ir.OpInsertElement:
		index := v.Args[len(v.Args)-1]
		return int(index.Imm), index.Op == ir.OpConst && index.Imm < uint64(v.Args[0].Type.Len)
	}
	return 0, false
}

// maxSteps is how far origin looks. Folding keeps the chains of small composites shorter than that.
const maxSteps = 4 * maxRebuilt

// origin follows part i of x back through constructs, inserts and shuffles. It gives the
// part itself with -1, or else the earliest composite that it found to hold it, and where.
func origin(m *ir.Module, x *ir.Value, i int) (from *ir.Value, at, steps int) {
	for ; steps < maxSteps; steps++ {
		x = x.Current()
		if part := m.ConstPart(x, i); part != nil {
			return part, -1, steps
		}
		switch x.Op {
		case ir.OpConstruct:
			return x.Args[i].Current(), -1, steps
		case ir.OpInsertElement, ir.OpInsertValue:
			at, known := constantIndex(x)
			if !known {
				return x, i, steps
			} else if at == i {
				return x.Args[1].Current(), -1, steps
			}
			x = x.Args[0]
		case ir.OpShuffle:
			lane, width := x.Lane(i), x.Args[0].Type.Len
			if lane < 0 {
				return m.Undef(x.Type.Elem), -1, steps
			}
			x, i = x.Args[lane/width], lane%width
		default:
			return x, i, steps
		}
	}
	return x.Current(), i, steps
}

// Part returns part i of a composite, and appends an extract only if it has to.
func Part(b *ir.Builder, x *ir.Value, i int) *ir.Value {
	x, i, _ = origin(b.Module, x, i)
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

// seeThrough returns what an extract gives, from as near its origin as it can, or else the extract.
func seeThrough(b *ir.Builder, v *ir.Value) *ir.Value {
	x := v.Args[0]
	if path := v.Indices(); len(path) > 1 {
		for _, i := range path {
			x = Part(b, x, int(i))
		}
		return x
	}
	i, known := constantIndex(v)
	if !known {
		return v
	}
	switch from, at, steps := origin(b.Module, x, i); {
	case at < 0:
		return from
	case from != x && steps < maxSteps:
		return b.Extract(from, at)
	}
	return v
}

func (s *folder) extract(v *ir.Value) *ir.Value {
	if w := seeThrough(s.Builder, v); w != v {
		return w
	}
	x := v.Args[0]
	// Memory that never changes can be read later, and only where it is needed.
	if x.Op == ir.OpLoad && x.Effects() == 0 && (x.Type.Kind == ir.Struct || x.Type.Kind == ir.Array) {
		part := s.Load(v.Type, s.GEP(x.Type, x.Args[0], s.Const32(0), s.Const32(int(v.Indices()[0]))))
		part.SetAlign(partAlign(x, x.Type, v.Type))
		return part
	}
	return nil
}

// maxRebuilt is the most parts that a composite may have for an insert or shuffle to rebuild it.
const maxRebuilt = 16

// trace appends the origin of each part of an insert or shuffle. It counts those that are the part itself,
// and reports whether some lie behind so many steps that most of those must have been overwritten.
func (s *folder) trace(v *ir.Value, lanes []lane) (_ []lane, known int, far bool) {
	for i := range v.Type.NumParts() {
		of, index, steps := origin(s.Module, v, i)
		if lanes, far = append(lanes, lane{of, index}), far || steps > min(2*v.Type.NumParts()+2, maxSteps-1); index < 0 {
			known++
		}
	}
	return lanes, known, far
}

// rebuild returns a construct of the lanes.
func (s *folder) rebuild(t *ir.Type, lanes []lane) *ir.Value {
	parts := make([]*ir.Value, 0, maxRebuilt)
	for _, l := range lanes {
		if parts = append(parts, l.of); l.index >= 0 {
			parts[len(parts)-1] = s.Extract(l.of, l.index)
		}
	}
	return s.Construct(t, parts...)
}

// insert turns an insert into a construct once all the parts are known, or the chain has grown long.
func (s *folder) insert(v *ir.Value) *ir.Value {
	if _, known := constantIndex(v); !known || v.Type.NumParts() > maxRebuilt {
		return nil
	}
	if lanes, known, far := s.trace(v, make([]lane, 0, maxRebuilt)); far || known == len(lanes) {
		return s.rebuild(v.Type, lanes)
	}
	return nil
}

// lane is one part of a composite, or with index -1 the part itself.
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
	lanes, known, far := s.trace(v, make([]lane, 0, maxRebuilt))
	moved := slices.ContainsFunc(lanes, func(l lane) bool { return l.of != v.Args[0] && l.of != v.Args[1] })
	switch {
	case known == len(lanes), far && len(lanes) <= maxRebuilt:
		return s.rebuild(v.Type, lanes)
	case known > 0 || far || !moved && !isWhole(v.Type, lanes):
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
