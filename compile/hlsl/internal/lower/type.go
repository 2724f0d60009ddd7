package lower

import (
	"math"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// typeOf returns a type's IR. A vector of one component is a scalar there, and an enum an integer.
func (l *lowerer) typeOf(t types.Type) *ir.Type {
	switch t.Kind {
	case types.KindScalar, types.KindEnum, types.KindAddress:
		return l.vector(t.Scalar, 1)
	case types.KindVector:
		return l.vector(t.Scalar, int(t.Cols))
	case types.KindMatrix:
		return l.module.Matrix(l.vector(t.Scalar, 1), int(t.Rows), int(t.Cols))
	case types.KindArray, types.KindStruct, types.KindObject:
		if l.defs[t.Def] == nil {
			l.defs[t.Def] = l.defined(t)
		}
		return l.defs[t.Def]
	}
	return l.module.Void
}

func (l *lowerer) vector(s types.Scalar, n int) *ir.Type {
	cached := &l.scalars[s][n]
	switch {
	case *cached != nil:
	case n > 1:
		*cached = l.module.Vector(l.vector(s, 1), n)
	case s == types.Bool:
		*cached = l.module.Bool
	default:
		t := ir.Type{Kind: ir.Int, Sign: ir.Signed, Bits: s.Bits(), MinPrecision: s.IsMinimum()}
		if s.IsFloat() {
			t.Kind, t.Sign = ir.Float, ir.Signless
		} else if s.IsUnsigned() {
			t.Sign = ir.Unsigned
		}
		if t.MinPrecision && l.NarrowMinimum {
			t.Bits = 16
		}
		*cached = l.module.Intern(t)
	}
	return *cached
}

func (l *lowerer) defined(t types.Type) *ir.Type {
	switch {
	case t.Kind == types.KindArray:
		return l.module.Array(l.typeOf(t.Elem), t.Len)
	case t.Kind == types.KindObject && t.Elem.IsValid():
		return l.module.HandleType(t.Resource, l.typeOf(t.Elem))
	case t.Kind == types.KindObject:
		return l.module.HandleType(t.Resource, nil)
	}
	fields, members := make([]*ir.Type, len(t.Slots)), make([]ir.Member, len(t.Slots))
	for i, f := range t.Slots {
		fields[i], members[i] = l.typeOf(f.Type), f.Member
		members[i].Reduced = l.packsAsMinimum(f.Type)
		if f.Width > 0 && fields[i].IsBool() {
			fields[i] = l.vector(types.Uint, 1)
		}
	}
	made := l.module.NewStruct(l.unique("%" + t.Name)[1:], fields...) // structs have names of their own
	made.SetMembers(members)
	return made
}

// packsAsMinimum reports whether a member of type t is Reduced.
func (l *lowerer) packsAsMinimum(t types.Type) bool {
	return t.Scalar.IsNativeMinimum() || t.Kind == types.KindEnum && t.Scalar.Bits() == 16 ||
		t.Kind == types.KindMatrix && t.Scalar == types.Bool && !l.Shader.Native16Bit
}

func (l *lowerer) constant(c *tree.Const) *ir.Value {
	if !c.T.IsAggregate() {
		return l.fromLeaves(c.T, c.Leaves)
	}
	if l.constants[c] == nil {
		l.constants[c] = l.fromLeaves(c.T, c.Leaves)
	}
	return l.constants[c]
}

// fromLeaves returns the constant that the first of the leaves make.
func (l *lowerer) fromLeaves(t types.Type, leaves []uint64) *ir.Value {
	as := l.typeOf(t)
	switch {
	case as.Kind == ir.Void:
		return nil
	case t.NumLeaves() == 0:
		return l.module.Zero(as)
	case as.Kind == ir.Float:
		return l.module.ConstFloat(as, math.Float64frombits(leaves[0]))
	case as.Kind == ir.Int:
		return l.module.Const(as, leaves[0])
	}
	parts := make([]*ir.Value, as.NumParts())
	if t.Kind != types.KindStruct {
		part := t.Part()
		for i, each := 0, part.NumLeaves(); i < len(parts); i++ {
			parts[i] = l.fromLeaves(part, leaves[i*each:])
		}
		return l.module.Aggregate(as, parts)
	}
	for _, f := range t.Fields {
		switch bits := func() uint64 { return leaves[f.Leaf] & widthMask(f) << f.Shift }; {
		case f.Width == 0:
			parts[f.Slot] = l.fromLeaves(f.Type, leaves[f.Leaf:])
		case f.Shift == 0:
			parts[f.Slot] = l.module.Const(as.Fields[f.Slot], bits())
		default:
			parts[f.Slot] = l.module.Const(as.Fields[f.Slot], parts[f.Slot].Imm|bits())
		}
	}
	return l.module.Aggregate(as, parts)
}

func widthMask(f *types.Field) uint64 { return 1<<f.Width - 1 }
