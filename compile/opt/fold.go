package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// fold evaluates constants, applies identities and settles constant branches, in one pass in which
// each result feeds the next. Unless lower is nil, that has the first look at every instruction.
// It reports whether another pass may find more. f must be pruned, and stays so, but need not be swept.
func fold(f *ir.Function, lower rule) bool {
	if f.NumValues() > 2*f.NumInstrs() {
		f.Renumber()
	} else {
		f.RenumberBlocks()
	}
	s := &folder{lower: lower, lost: make([]int32, len(f.Blocks)), thinned: map[*ir.Block][]*ir.Block{}}
	s.walker = newWalker(f, s.step)
	for b := range ir.Forward(f.Blocks) {
		lost := int(s.lost[b.ID])
		if s.Block = b; lost > 0 && lost == len(b.Preds) {
			for _, succ := range b.Succs() {
				s.drop(succ)
			}
			empty(b)
			continue
		}
		if lost > 0 {
			s.updatePhis(b)
		}
		s.block(b)
		s.branch(b)
	}
	for _, header := range s.headers {
		s.updatePhis(header)
	}
	if s.finish(); s.cut {
		Prune(f)
	}
	return s.cut && s.deferred || s.hasFoldablePhi()
}

// hasFoldablePhi looks at the phis again after a walk, which met a loop's before the values that come round to them.
func (s *folder) hasFoldablePhi() bool {
	return slices.ContainsFunc(s.phis, func(phi *ir.Value) bool { return s.phi(phi) != nil })
}

type folder struct {
	*walker
	lower    rule
	lost     []int32     // by block id, how many of the edges into it are gone
	headers  []*ir.Block // of the loops that have lost a back edge
	cut      bool        // an edge was removed
	deferred bool        // a constant branch had to stay, as long as other edges did

	thinned map[*ir.Block][]*ir.Block // for a block, those that have only one of several edges to it left
}

// drop notes that an edge from the current block is gone.
func (s *folder) drop(to *ir.Block) {
	if n := len(s.headers); to.ID <= s.Block.ID && (n == 0 || s.headers[n-1] != to) {
		s.headers = append(s.headers, to)
	}
	s.lost[to.ID]++
	s.cut = true
}

// thin notes that drop has left only one of the edges from the current block to another.
func (s *folder) thin(to *ir.Block) { s.thinned[to] = append(s.thinned[to], s.Block) }

// updatePhis takes from b's phis the inputs of all the edges that are gone.
func (s *folder) updatePhis(b *ir.Block) {
	dropLostInputs(b)
	if preds := s.thinned[b]; preds != nil {
		keepOneInput(b, preds...)
		delete(s.thinned, b)
	}
}

func (s *folder) step(b *ir.Builder, v *ir.Value) *ir.Value {
	if s.lower != nil {
		if w := s.lower(b, v); w != v {
			return w
		}
	}
	if v.Op == ir.OpStore && v.Args[0].IsUndefined() && v.Flags&ir.Volatile == 0 && v.Args[1].Type.Space != ir.SpaceOutput {
		return nil
	}
	if w := s.simpler(v); w != nil {
		return w
	}
	return v
}

// simpler returns a better value for v, or nil.
func (s *folder) simpler(v *ir.Value) *ir.Value {
	if c := Evaluate(s.Module, v, v.Args); c != nil {
		return c
	}
	switch {
	case v.Op.IsBinary():
		return s.binary(v)
	case v.Op.IsCast():
		return s.cast(v)
	}
	switch v.Op {
	case ir.OpPhi:
		return s.phi(v)
	case ir.OpFNeg:
		if v.Args[0].Op == ir.OpFNeg {
			return v.Args[0].Args[0]
		}
	case ir.OpGPU:
		if v.GPU().Rereads() {
			return s.reread(v)
		}
		return s.multiplyAdd(v)
	case ir.OpICmp:
		return s.compare(v)
	case ir.OpSelect:
		return s.choose(v)
	case ir.OpExtractElement, ir.OpExtractValue:
		return s.extract(v)
	case ir.OpInsertElement, ir.OpInsertValue:
		return s.insert(v)
	case ir.OpConstruct:
		return s.construct(v)
	case ir.OpShuffle:
		return s.shuffle(v)
	case ir.OpGEP:
		return s.gep(v)
	case ir.OpLoad:
		if v.Flags&ir.Volatile == 0 {
			return s.constantAt(v.Args[0], v.Type)
		}
	}
	return nil
}

// phi returns the one value that a phi can have. Only a constant may stand in for an
// undefined input: an instruction would not dominate the phi. Nor does one that comes
// round a loop whose way in has just been cut.
func (s *folder) phi(v *ir.Value) *ir.Value {
	var only *ir.Value
	undefined := false
	for i, arg := range v.Args {
		switch from := v.Targets()[i]; {
		case arg == v, from == v.Block.Continue && len(from.Preds) == 0:
		case arg.IsUndefined():
			undefined = true
		case only != nil && arg != only:
			return nil
		default:
			only = arg
		}
	}
	if only == nil {
		return s.Undef(v.Type)
	}
	if only.Block != nil && (undefined || only.Block.ID >= v.Block.ID) {
		return nil
	}
	return only
}

func (s *folder) gep(v *ir.Value) *ir.Value {
	base := v.Args[0]
	if (len(v.Args) == 1 || len(v.Args) == 2 && v.Args[1].IsZero()) && v.Type == base.Type {
		return base
	}
	if base.Op == ir.OpGEP && base.IsLocal() && stepsInto(v, pointee(base)) {
		joined := s.Like(v, v.Type, append(append(make([]*ir.Value, 0, 8), base.Args...), v.Args[2:]...)...)
		joined.SetElem(base.Elem())
		joined.Flags = v.Flags & base.Flags
		return joined
	}
	return nil
}

// constantAt returns the t at a pointer into a constant global, or nil.
func (s *folder) constantAt(pointer *ir.Value, t *ir.Type) *ir.Value {
	if g := pointer.Global(); g != nil && g.Constant && g.Content == t && !g.ExternallyInitialized {
		return g.Init
	}
	if !stepsInto(pointer, pointer.Elem()) || pointee(pointer) != t {
		return nil
	}
	c := s.constantAt(pointer.Args[0], pointer.Elem())
	for _, index := range pointer.Args[2:] {
		if c == nil || index.Op != ir.OpConst || index.Imm >= uint64(c.Type.NumParts()) {
			return nil
		}
		c = s.ConstPart(c, int(index.Imm))
	}
	return c
}
