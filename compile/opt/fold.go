package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Fold evaluates constants, applies identities and settles constant branches, in one
// pass in which each result feeds the next. It reports whether another pass may find
// more. f must be pruned, and stays so.
func Fold(f *ir.Function) bool {
	f.Renumber()
	s := folder{Builder: ir.NewBuilder(f), edges: make([]int, len(f.Blocks))}
	for _, b := range f.Blocks {
		s.edges[b.ID] = len(b.Preds)
	}
	for _, b := range f.Blocks {
		if s.edges[b.ID] == 0 && len(b.Preds) > 0 {
			for _, succ := range b.Succs() {
				s.drop(succ)
			}
			empty(b)
			continue
		}
		s.block(b)
		foldBranch(b, loopClosedBy(b), s.drop)
	}
	if s.removed {
		f.Sweep()
	}
	if s.cut {
		Prune(f)
	}
	return s.cut || s.again
}

// loopClosedBy returns the structured loop whose back edge leaves b, or nil.
func loopClosedBy(b *ir.Block) *ir.Block {
	for _, succ := range b.Succs() {
		if succ.Continue != nil && succ.ID <= b.ID {
			return succ
		}
	}
	return nil
}

type folder struct {
	*ir.Builder
	edges   []int // how many still lead to each block
	pending []*ir.Value
	removed bool // an instruction was replaced or deleted
	cut     bool // an edge was removed
	again   bool // an instruction was made that has not been folded itself
}

func (s *folder) drop(to *ir.Block) {
	s.edges[to.ID]--
	s.cut = true
}

func (s *folder) block(b *ir.Block) {
	s.pending = append(s.pending[:0], b.Instrs...)
	s.Block, b.Instrs = b, b.Instrs[:0]
	for _, v := range s.pending {
		v.UpdateArgs()
		s.Pos, s.Flags = v.Pos, v.Flags&(ir.Fast|ir.Precise)
		before := len(b.Instrs)
		if w := s.simpler(v); w != nil {
			// A loop's phis are met before the values that come round to them.
			s.again = s.again || len(b.Instrs) > before || v.Op == ir.OpPhi
			v.Replace(w)
		} else if v.Op == ir.OpStore && v.Args[0].IsUndefined() && v.Flags&ir.Volatile == 0 && v.Args[1].Type.Space != ir.SpaceOutput {
			v.Delete()
		} else {
			b.Append(v)
		}
		s.removed = s.removed || v.Removed()
	}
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
		return s.constantAt(v.Args[0], v.Type)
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
		switch from := v.Targets[i]; {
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
	if len(v.Args) == 2 && v.Args[1].IsZero() && v.Type == base.Type {
		return base
	}
	if base.Op == ir.OpGEP && base.IsLocal() && stepsInto(v, pointee(base)) {
		joined := s.Like(v, v.Type, slices.Concat(base.Args, v.Args[2:])...)
		joined.Elem, joined.Flags = base.Elem, v.Flags&base.Flags
		return joined
	}
	return nil
}

// constantAt returns the t at a pointer into a constant global, or nil.
func (s *folder) constantAt(pointer *ir.Value, t *ir.Type) *ir.Value {
	if g := pointer.Global(); g != nil && g.Constant && g.Content == t && !g.ExternallyInitialized {
		return g.Init
	}
	if !stepsInto(pointer, pointer.Elem) || pointee(pointer) != t {
		return nil
	}
	c := s.constantAt(pointer.Args[0], pointer.Elem)
	for _, index := range pointer.Args[2:] {
		if c == nil || index.Op != ir.OpConst || index.Imm >= uint64(c.Type.NumParts()) {
			return nil
		}
		c = s.ConstPart(c, int(index.Imm))
	}
	return c
}
