package opt

import "github.com/gpuobj/gpuobj/compile/ir"

// maxSplit is the most elements that an array may have and still be split.
const maxSplit = 4096

// SplitVariables replaces each aggregate alloca whose parts are picked by constant
// indices with one alloca for each part, all the way down. An access to one lane of a
// vector alloca becomes an access to the whole. It reports whether anything changed.
// f must be pruned.
func SplitVariables(f *ir.Function) bool {
	changed := false
	for {
		s := splitter{f: f, parts: splittable(f)}
		if s.parts == nil {
			return changed
		}
		walk(f, s.visit)
		for _, v := range s.spent {
			v.Delete()
		}
		for i, v := range s.spent {
			if i == 0 || v.Block != s.spent[i-1].Block {
				v.Block.Sweep()
			}
		}
		f.Blocks[0].Insert(0, s.allocas...)
		changed = true
	}
}

// splittable returns room for the parts of each alloca that can be split now.
func splittable(f *ir.Function) map[*ir.Value][]*ir.Value {
	var candidates []*ir.Value
	for _, v := range f.Blocks[0].Instrs {
		if isVariable(v) && v.Elem().IsComposite() && v.Elem().NumParts() <= maxSplit {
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
			case arg.Op == ir.OpAlloca && !accessesWhole(v, i, arg.Elem()):
				stuck[arg.ID] = true
			case arg.Op == ir.OpGEP:
				if root := arg.NearRoot(); root.Op == ir.OpAlloca && !staysWithin(v, i, root) {
					stuck[root.ID] = true
				}
			}
		}
	}
	var parts map[*ir.Value][]*ir.Value
	for _, v := range candidates {
		if indexed[v.ID] && !stuck[v.ID] {
			if parts == nil {
				parts = map[*ir.Value][]*ir.Value{}
			}
			parts[v] = make([]*ir.Value, v.Elem().NumParts())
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
	return v.Op == ir.OpGEP && v.Elem() == t && len(v.Args) > 2 && v.Args[1].IsZero()
}

// hasStrictPointers reports whether each pointer keeps to the part of a variable that it was made for, as in HLSL.
func hasStrictPointers(f *ir.Function) bool {
	return f.Module.Shader != nil && !f.Module.Shader.LoosePointers
}

// staysWithin reports whether v, whose operand i is a GEP into a variable, cannot reach the memory
// next to what that points to.
func staysWithin(v *ir.Value, i int, variable *ir.Value) bool {
	t := pointee(v.Args[i])
	handsOver := v.Op == ir.OpGPU || v.Op == ir.OpCall && hasStrictPointers(v.Block.Func)
	return accessesWhole(v, i, t) || handsOver && !isLanePointer(v.Args[i]) ||
		stepsInto(v, t) && isBounded(v) && v.NearRoot() == variable // or else its uses go unchecked
}

// isBounded reports whether each index of a GEP that steps into something stays within its
// array. It has to in a shader, but in LLVM IR it may run on into the next one.
func isBounded(gep *ir.Value) bool {
	if hasStrictPointers(gep.Block.Func) {
		return true
	}
	t := gep.Elem()
	for _, index := range gep.Args[2:] {
		if index.Op != ir.OpConst || index.Imm >= uint64(t.NumParts()) {
			return false
		}
		t = t.Part(int(index.Imm))
	}
	return true
}

// pointee returns the type that a GEP points to, even if its pointer is opaque.
func pointee(gep *ir.Value) *ir.Type {
	t := gep.Elem()
	for _, index := range gep.Args[min(2, len(gep.Args)):] {
		t = t.Part(int(index.Imm))
	}
	return t
}

// picksPart reports whether v is a GEP that stays within one known part of a variable.
func picksPart(v, variable *ir.Value) bool {
	t := variable.Elem()
	if !stepsInto(v, t) {
		return false
	}
	return t.Kind == ir.Vector || v.Args[2].Op == ir.OpConst && v.Args[2].Imm < uint64(t.NumParts()) && isBounded(v)
}

func isLanePointer(v *ir.Value) bool {
	return v.Op == ir.OpGEP && v.Elem().Kind == ir.Vector && v.Args[0].Op == ir.OpAlloca
}

type splitter struct {
	f       *ir.Function
	parts   map[*ir.Value][]*ir.Value
	allocas []*ir.Value
	spent   []*ir.Value // to be deleted once their uses have been rewritten
}

func (s *splitter) splits(v *ir.Value) bool {
	return v.Op == ir.OpAlloca && s.parts[v] != nil
}

func (s *splitter) part(variable *ir.Value, i int) *ir.Value {
	parts := s.parts[variable]
	if parts[i] == nil {
		parts[i] = newAlloca(s.f, variable, variable.Elem().Part(i))
		s.allocas = append(s.allocas, parts[i])
	}
	return parts[i]
}

func (s *splitter) visit(b *ir.Builder, v *ir.Value) *ir.Value {
	if isLanePointer(v) && s.splits(v.Args[0]) || s.splits(v) && v.Elem().Kind != ir.Vector {
		s.spent = append(s.spent, v)
	}
	if v.Op == ir.OpGEP && s.splits(v.Args[0]) && v.Elem().Kind != ir.Vector {
		part := s.part(v.Args[0], int(v.Args[2].Imm))
		if len(v.Args) == 3 {
			return part
		}
		return b.GEP(part.Elem(), part, append(v.Args[1:2:2], v.Args[3:]...)...)
	}
	switch pointer := v.Address(); {
	case pointer == nil:
		return v
	case isLanePointer(pointer) && s.splits(pointer.Args[0]):
		return s.accessLane(b, v, pointer.Args[0], pointer.Args[2])
	case s.splits(pointer) && pointer.Elem().Kind != ir.Vector:
		return accessParts(b, v, func(i int) (*ir.Value, uint32) { return s.part(pointer, i), 0 })
	}
	return v
}

func (s *splitter) accessLane(b *ir.Builder, v, variable, lane *ir.Value) *ir.Value {
	whole := b.Load(variable.Elem(), variable)
	if v.Op == ir.OpLoad {
		return b.Emit(ir.OpExtractElement, v.Type, whole, lane)
	}
	b.Store(b.Emit(ir.OpInsertElement, whole.Type, whole, v.Args[0], lane), variable)
	return nil
}
