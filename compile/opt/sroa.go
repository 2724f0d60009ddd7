package opt

import "github.com/gpuobj/gpuobj/compile/ir"

// maxSplit is the most elements that an array may have and still be split.
const maxSplit = 4096

// SplitVariables replaces each aggregate alloca whose parts are picked by constant
// indices with one alloca for each part, all the way down. An access to one lane of a
// vector alloca becomes an access to the whole. It reports whether anything changed.
func SplitVariables(f *ir.Function) bool {
	changed := false
	for {
		s := splitter{f: f, parts: splittable(f)}
		if s.parts == nil {
			return changed
		}
		f.Rewrite(s.visit)
		for v := range f.Instrs() {
			if isLanePointer(v) && s.splits(v.Args[0]) || s.splits(v) && v.Elem.Kind != ir.Vector {
				v.Delete()
			}
		}
		f.Sweep()
		f.Blocks[0].Insert(0, s.allocas...)
		changed = true
	}
}

// splittable returns, by id, room for the parts of each alloca that can be split now.
func splittable(f *ir.Function) [][]*ir.Value {
	var candidates []*ir.Value
	for _, v := range f.Blocks[0].Instrs {
		if isVariable(v) && v.Elem.IsComposite() && v.Elem.NumParts() <= maxSplit {
			candidates = append(candidates, v)
		}
	}
	if candidates == nil {
		return nil
	}
	stuck, indexed := make([]bool, f.NumValues()), make([]bool, f.NumValues())
	for v := range f.Instrs() {
		for i, arg := range v.Args {
			switch {
			case arg.Op == ir.OpAlloca && picksPart(v, arg):
				indexed[arg.ID] = true
			case arg.Op == ir.OpAlloca && !accessesWhole(v, i, arg.Elem):
				stuck[arg.ID] = true
			case arg.Op == ir.OpGEP && arg.Root().Op == ir.OpAlloca && !staysWithin(v, i, pointee(arg)):
				stuck[arg.Root().ID] = true
			}
		}
	}
	var parts [][]*ir.Value
	for _, v := range candidates {
		if indexed[v.ID] && !stuck[v.ID] {
			if parts == nil {
				parts = make([][]*ir.Value, f.NumValues())
			}
			parts[v.ID] = make([]*ir.Value, v.Elem.NumParts())
		}
	}
	return parts
}

// isVariable reports whether v is an alloca of a single item.
func isVariable(v *ir.Value) bool {
	return v.Op == ir.OpAlloca && (len(v.Args) == 0 || v.Args[0].Op == ir.OpConst && v.Args[0].Imm == 1)
}

// accessesWhole reports whether v plainly loads or stores a t through its operand i.
func accessesWhole(v *ir.Value, i int, t *ir.Type) bool {
	return v.Flags&ir.Volatile == 0 &&
		(v.Op == ir.OpLoad && v.Type == t || v.Op == ir.OpStore && i == 1 && v.Args[0].Type == t)
}

// stepsInto reports whether v is a GEP to within the t that its pointer points to.
func stepsInto(v *ir.Value, t *ir.Type) bool {
	return v.Op == ir.OpGEP && v.Elem == t && len(v.Args) > 2 && v.Args[1].IsZero()
}

// staysWithin reports whether v, given the address of a t as its operand i, cannot
// reach the memory next to it. Shaders have no pointer arithmetic.
func staysWithin(v *ir.Value, i int, t *ir.Type) bool {
	handsOver := v.Op == ir.OpGPU || v.Op == ir.OpCall && v.Block.Func.Module.Shader != nil
	return accessesWhole(v, i, t) || stepsInto(v, t) || handsOver && !isLanePointer(v.Args[i])
}

// pointee returns the type that a GEP points to, even if its pointer is opaque.
func pointee(gep *ir.Value) *ir.Type {
	t := gep.Elem
	for _, index := range gep.Args[min(2, len(gep.Args)):] {
		t = t.Part(int(index.Imm))
	}
	return t
}

// picksPart reports whether v is a GEP that stays within one known part of a variable.
func picksPart(v, variable *ir.Value) bool {
	t := variable.Elem
	if !stepsInto(v, t) {
		return false
	}
	return t.Kind == ir.Vector || v.Args[2].Op == ir.OpConst && v.Args[2].Imm < uint64(t.NumParts())
}

func isLanePointer(v *ir.Value) bool {
	return v.Op == ir.OpGEP && v.Elem.Kind == ir.Vector && v.Args[0].Op == ir.OpAlloca
}

type splitter struct {
	f       *ir.Function
	parts   [][]*ir.Value
	allocas []*ir.Value
}

func (s *splitter) splits(v *ir.Value) bool {
	return v.Op == ir.OpAlloca && v.ID < len(s.parts) && s.parts[v.ID] != nil
}

func (s *splitter) part(variable *ir.Value, i int) *ir.Value {
	parts := s.parts[variable.ID]
	if parts[i] == nil {
		parts[i] = newAlloca(s.f, variable, variable.Elem.Part(i))
		s.allocas = append(s.allocas, parts[i])
	}
	return parts[i]
}

func (s *splitter) visit(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op == ir.OpGEP && s.splits(v.Args[0]) && v.Elem.Kind != ir.Vector {
		part := s.part(v.Args[0], int(v.Args[2].Imm))
		if len(v.Args) == 3 {
			return part
		}
		return b.GEP(part.Elem, part, append(v.Args[1:2:2], v.Args[3:]...)...)
	}
	switch pointer := v.Address(); {
	case pointer == nil:
		return v
	case isLanePointer(pointer) && s.splits(pointer.Args[0]):
		return s.accessLane(b, v, pointer.Args[0], pointer.Args[2])
	case s.splits(pointer) && pointer.Elem.Kind != ir.Vector:
		return accessParts(b, v, func(i int) *ir.Value { return s.part(pointer, i) })
	}
	return v
}

func (s *splitter) accessLane(b *ir.Builder, v, variable, lane *ir.Value) *ir.Value {
	whole := b.Load(variable.Elem, variable)
	if v.Op == ir.OpLoad {
		return b.Emit(ir.OpExtractElement, v.Type, whole, lane)
	}
	b.Store(b.Emit(ir.OpInsertElement, whole.Type, whole, v.Args[0], lane), variable)
	return nil
}

// accessParts does the work of a load or store of a composite, one part at a time.
func accessParts(b *ir.Builder, v *ir.Value, address func(i int) *ir.Value) *ir.Value {
	if v.Op == ir.OpStore {
		for i := range v.Args[0].Type.NumParts() {
			b.Store(Part(b, v.Args[0], i), address(i)).Flags = v.Flags
		}
		return nil
	}
	parts := make([]*ir.Value, v.Type.NumParts())
	for i := range parts {
		parts[i] = b.Load(v.Type.Part(i), address(i))
		parts[i].Flags = v.Flags
	}
	return b.Construct(v.Type, parts...)
}

// SplitAccesses turns each load or store of an aggregate into loads or stores of the
// scalars, vectors and handles in it.
func SplitAccesses(f *ir.Function) {
	for again := true; again; {
		again = false
		f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
			t := v.Type
			if v.Op == ir.OpStore {
				t = v.Args[0].Type
			}
			if v.Op != ir.OpLoad && v.Op != ir.OpStore || !t.IsAggregate() {
				return v
			}
			again = true
			return accessParts(b, v, func(i int) *ir.Value { return b.GEP(t, v.Address(), b.Const32(0), b.Const32(i)) })
		})
	}
}
