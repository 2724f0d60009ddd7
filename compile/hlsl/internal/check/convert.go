package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// converts reports whether a from converts implicitly to a to.
func (c *checker) converts(from, to types.Type) bool {
	switch {
	case from == to || !from.IsValid() || !to.IsValid():
		return true
	case from.IsNumeric() && to.IsNumeric():
		return types.Reshapes(from, to)
	case from.Kind == types.KindEnum:
		return !from.Scoped && to.IsNumeric()
	case to.Kind == types.KindEnum:
		return !to.Scoped && from.Kind == types.KindScalar && from.Scalar.IsInteger() && !from.Scalar.IsLiteral()
	case from.Kind == types.KindHeap:
		return to.Kind == types.KindObject && !to.Is(ir.RayQuery) && to.Is(ir.Sampler) == (from.Name == "SamplerDescriptorHeap")
	case from.IsBlock():
		return c.converts(from.Elem, to)
	case from.Kind == types.KindObject && to.Kind == types.KindObject: // unorm and snorm matter only where it is declared
		r := from.Resource
		r.Norm = to.Resource.Norm
		return r == to.Resource && from.Elem == to.Elem
	case from.Kind == types.KindArray && to.Kind == types.KindArray && from.Elem == to.Elem && from.Elem.HoldsObject():
		return to.Len == 0 || from.Len == 0 || to.Len <= from.Len
	case from.IsOpen() || to.IsOpen():
		holdsObjects := func(t types.Type) bool { return t.Kind == types.KindArray && t.Elem.Kind == types.KindObject }
		return holdsObjects(from) && holdsObjects(to) && c.converts(from.Elem, to.Elem)
	case from.Derives(to):
		return true
	}
	named := func(t types.Type) bool { return t.Kind == types.KindStruct && t.Name != anonymous }
	if c.Version >= version2021 && (named(from) || named(to)) {
		return false
	}
	return from.IsAggregate() && to.IsAggregate() && sameLeaves(from, to)
}

// sameLeaves reports whether two aggregates flatten alike.
func sameLeaves(from, to types.Type) bool {
	if from.NumLeaves() != to.NumLeaves() {
		return false
	}
	for i := range min(from.NumLeaves(), from.Innermost().NumLeaves()*to.Innermost().NumLeaves()) {
		if from.Leaf(i) != to.Leaf(i) {
			return false
		}
	}
	return true
}

// convert converts implicitly.
func (c *checker) convert(x tree.Expr, to types.Type) tree.Expr {
	from := x.Type()
	switch {
	case from == to:
		return x
	case !from.IsValid() || !to.IsValid():
		return &tree.Typed{At: x.Pos(), T: to}
	case !c.converts(from, to):
		c.Errorf(x.Pos(), "cannot implicitly convert from '%v' to '%v'", from, to)
		return &tree.Typed{At: x.Pos(), T: to}
	case from.IsNumeric() && to.NumLeaves() < from.NumLeaves():
		c.Warnf(x.Pos(), "conversion", "implicit truncation from '%v' to '%v'", from, to)
	}
	return c.change(x.Pos(), x, to)
}

// change makes a conversion that is known to be allowed.
func (c *checker) change(pos token.Pos, x tree.Expr, to types.Type) tree.Expr {
	from, typed := x.Type(), node(pos, to)
	switch {
	case from == to:
		return x
	case from.Scalar != types.NoScalar && to.Scalar != types.NoScalar:
		if x = c.settle(x, to.Scalar); x.Type() == to {
			return x
		}
		if leaves, ok := tree.Constant(x); ok && to.Kind == types.KindScalar { // the commonest case
			return c.scalarConst(pos, to, convertLeaf(leaves[0], from.Scalar, to.Scalar))
		}
		return fold(&tree.Convert{Typed: typed, X: x})
	case from.Kind == types.KindHeap:
		switch x := x.(type) {
		case *tree.Heap:
			return &tree.Heap{Typed: typed, Index: x.Index}
		case *tree.Conditional:
			return &tree.Conditional{Typed: typed, If: x.If, Then: c.change(pos, x.Then, to), Else: c.change(pos, x.Else, to)}
		}
		return c.unsuited(x, "an entry of %v must be converted to a resource where it is read")
	case from.IsBlock():
		return c.change(pos, contents(x), to)
	case from.Kind == types.KindObject && to.Kind == types.KindObject:
		return &tree.Convert{Typed: typed, X: x}
	case from.Derives(to):
		return c.asBase(x, to)
	case to.Kind == types.KindArray && (to.Len == 0 || from.IsOpen()):
		return x
	}
	c.Limit(pos, container.FunctionSize, to.NumLeaves())
	if from.NumLeaves() == 1 && !from.IsAggregate() && to.NumLeaves() != 1 {
		return fold(&tree.Fill{Typed: typed, X: x})
	}
	return fold(&tree.Construct{Typed: typed, Args: []tree.Expr{x}})
}

// settle gives an expression that is made of literals, but is not constant, the precision of its use.
// What stays a literal is computed in 32 bits.
func (c *checker) settle(x tree.Expr, use types.Scalar) tree.Expr {
	t := x.Type()
	if !t.Scalar.IsLiteral() || use.IsLiteral() {
		return x
	}
	if choice, ok := x.(*tree.Conditional); ok {
		choice.T = t.With(use)
		choice.Then, choice.Else = c.change(choice.At, choice.Then, choice.T), c.change(choice.At, choice.Else, choice.T)
		return choice
	}
	if use.IsFloat() != t.Scalar.IsFloat() || !use.IsFloat() && use.Bits() != 64 {
		return x
	}
	if use == types.Uint64 {
		use = types.Int64
	}
	retype := func(operand tree.Expr) tree.Expr {
		if operand.Type().Scalar != t.Scalar {
			return operand
		}
		return c.change(operand.Pos(), operand, operand.Type().With(use))
	}
	switch x := x.(type) {
	case *tree.Unary:
		x.T, x.X = t.With(use), retype(x.X)
	case *tree.Binary:
		x.T, x.X, x.Y = t.With(use), retype(x.X), retype(x.Y)
	case *tree.Builtin:
		if use.Bits() == 64 {
			break
		}
		for i, arg := range x.Args {
			if x.Sig.Params[i].Mode == builtin.In {
				x.Args[i] = retype(arg)
			}
		}
		x.T = t.With(use)
	}
	return x
}

// leavesFit reports whether the first n leaves of from convert to those of to that start at a position.
func leavesFit(from, to types.Type, start, n int) bool {
	if !from.HoldsObject() && !to.HoldsObject() {
		return from.Kind != types.KindVoid && from.Kind != types.KindString && from.Kind != types.KindHeap
	}
	for i := range n {
		a, b := from.Leaf(i), to.Leaf(start+i)
		if a != b && (a.Scalar == types.NoScalar || b.Scalar == types.NoScalar) {
			return false
		}
	}
	return true
}

func countLeaves(items []tree.Expr) int {
	n := 0
	for _, item := range items {
		n += item.Type().NumLeaves()
	}
	return n
}

// construct builds a t from values that flatten to exactly its leaves.
func (c *checker) construct(pos token.Pos, t types.Type, items []tree.Expr) tree.Expr {
	bad := &tree.Typed{At: pos, T: t}
	for i, item := range items {
		if !item.Type().IsValid() {
			return bad
		}
		if item.Type().IsBlock() && !t.HoldsObject() {
			items[i] = contents(item)
		}
	}
	switch have, want := countLeaves(items), t.NumLeaves(); {
	case !t.IsValid():
		return bad
	case have != want:
		c.Errorf(pos, "'%v' needs %d elements, but has %d", t, want, have)
		return bad
	}
	c.Limit(pos, container.FunctionSize, t.NumLeaves())
	start := 0
	for i, item := range items {
		switch from := item.Type(); {
		case from.Scalar.IsLiteral() && from.NumLeaves() == 1 && t.Leaf(start).Scalar != types.NoScalar:
			items[i] = c.change(item.Pos(), item, types.Of(t.Leaf(start).Scalar))
		case from.Kind == types.KindHeap:
			items[i] = c.convert(item, t.Leaf(start))
		case !leavesFit(from, t, start, from.NumLeaves()):
			c.Errorf(item.Pos(), "cannot convert from '%v' to '%v'", from, t.Leaf(start))
			return bad
		}
		start += item.Type().NumLeaves()
	}
	return fold(&tree.Construct{Typed: *bad, Args: items})
}

// constructor checks T(args).
func (c *checker) constructor(pos token.Pos, t types.Type, args []syntax.Expr) tree.Expr {
	items := c.exprs(args)
	switch {
	case len(items) == 1 && (!t.IsNumeric() || t == items[0].Type()),
		len(items) == 1 && t.Kind == types.KindScalar && items[0].Type().NumLeaves() == 1:
		return c.cast(pos, items[0], t)
	case len(items) == 0 && t.Is(ir.RayQuery):
		return &tree.Fresh{Typed: node(pos, t)}
	case t.IsValid() && !t.IsNumeric():
		c.Errorf(pos, "'%v' has no constructor: only scalars, vectors and matrices do", t)
		return &tree.Typed{At: pos, T: t}
	}
	return c.construct(pos, t, items)
}
