package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/container"
)

// cast converts explicitly.
func (c *checker) cast(pos token.Pos, x tree.Expr, to types.Type) tree.Expr {
	from := x.Type()
	switch {
	case !from.IsValid() || !to.IsValid() || !c.complete(pos, to):
		return &tree.Typed{At: pos, T: to}
	case to.Kind == types.KindVoid:
		return c.binaries.New(tree.Binary{Typed: node(pos, to), Op: token.Comma, X: x, Y: &tree.Const{Typed: node(pos, to)}})
	case from.IsBlock() && from != to:
		return c.cast(pos, contents(x), to)
	case from.Kind == types.KindVector && to.Kind == types.KindVector && from.Scalar == to.Scalar && to.Cols < from.Cols:
		return fold(c.swizzles.New(tree.Swizzle{Typed: node(pos, to), X: x, Lanes: []int{0, 1, 2}[:to.Cols]}))
	}
	if !c.converts(from, to) && (from.HoldsBitField() || to.HoldsBitField()) && !isZero(x) {
		return c.repack(c.cast(pos, c.repack(x, c.unpacked(from)), c.unpacked(to)), to)
	}
	if !c.converts(from, to) && !casts(from, to) {
		c.Errorf(pos, "cannot convert from '%v' to '%v'", from, to)
		return &tree.Typed{At: pos, T: to}
	}
	return c.change(pos, x, to)
}

// isZero reports whether x is the 0 of (T)0, which stays a constant whatever T holds.
func isZero(x tree.Expr) bool {
	leaves, ok := tree.Constant(x)
	return ok && x.Type().IsSingle() && leaves[0] == 0
}

// unpacked returns a type as a cast sees it: each bit field stands for its whole unit of storage.
func (c *checker) unpacked(t types.Type) types.Type {
	switch {
	case !t.HoldsBitField():
		return t
	case t.Kind == types.KindArray:
		return c.table.Array(c.unpacked(t.Elem), t.Len)
	}
	r := c.records[t.Def]
	if !r.unpacked.IsValid() {
		r.unpacked = c.newRecord(types.NewStruct(t.Name), c.global).typ
		for _, f := range t.Fields {
			unit := c.unpacked(f.Type)
			if f.Width > 0 {
				unit = types.Of(t.Slots[f.Slot].Type.Scalar)
			}
			if f.Width > 0 && unit.Scalar == types.Bool {
				unit.Scalar = types.Uint
			}
			r.unpacked.Add(&types.Field{Decor: f.Decor, Type: unit})
		}
		r.unpacked.Complete = true
	}
	return r.unpacked
}

func (c *checker) repack(x tree.Expr, to types.Type) tree.Expr {
	if x.Type() == to {
		return x
	}
	c.Limit(x.Pos(), container.FunctionSize, to.NumLeaves())
	return &tree.Repack{Typed: node(x.Pos(), to), X: x}
}

// casts reports whether a cast can flatten a from into a to.
func casts(from, to types.Type) bool {
	switch {
	case from.IsNumeric() && to.IsNumeric():
		return false // converts has said all there is
	case to.IsOpen() || to.Kind == types.KindString:
		return false
	case from.Scalar != types.NoScalar && from.NumLeaves() == 1:
		return !to.HoldsObject()
	case !from.IsAggregate() && !from.IsNumeric() || to.NumLeaves() > from.NumLeaves():
		return false
	}
	return leavesFit(from, to, 0, to.NumLeaves())
}
