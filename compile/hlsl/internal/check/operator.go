package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

// numeric returns the type in which an operator sees a value, or reports false if it is not a number.
func numeric(t types.Type) (types.Type, bool) {
	if t.Kind == types.KindEnum && !t.Scoped {
		return types.Of(t.Scalar), true
	}
	return t, t.IsNumeric()
}

// arithmetic returns the scalar that an operator computes in, where booleans count as integers.
func arithmetic(s types.Scalar) types.Scalar {
	if s == types.Bool {
		return types.Int
	}
	return s
}

func (c *checker) unary(e *syntax.Unary) tree.Expr {
	if e.Op == token.Sizeof {
		return c.sizeof(e)
	}
	x := c.value(e.X)
	if x.Type().Kind == types.KindStruct {
		if result := c.overloadedOperator(e.At, e.Op, x); result != nil {
			return result
		}
	}
	t, ok := numeric(x.Type())
	steps := e.Op == token.Increment || e.Op == token.Decrement
	switch {
	case !ok || e.Op == token.Tilde && t.Scalar.IsFloat() || steps && (t.Scalar == types.Bool || t != x.Type()):
		return c.unsuited(x, "operator '"+e.Op.Spelling()+"' cannot be applied to '%v'")
	case steps:
		op := token.Plus + e.Op - token.Increment
		step := c.update(e.At, op, x, c.scalarConst(e.At, types.Of(types.LiteralInt), 1))
		if assign, ok := step.(*tree.Assign); ok {
			assign.GivesOld = e.Postfix
		}
		return step
	case e.Op == token.Not:
		t.Scalar = types.Bool
	default:
		t.Scalar = arithmetic(t.Scalar)
	}
	from := x.Type()
	if x = c.convert(x, t); e.Op == token.Plus {
		return c.keepEnum(fold(&tree.Convert{Typed: node(e.At, t), X: x}), from, from)
	}
	return c.keepEnum(fold(&tree.Unary{Typed: node(e.At, t), Op: e.Op, X: x}), from, from)
}

// keepEnum gives arithmetic on one enum that type, as DXC does and C++ does not. It decides among overloads.
func (c *checker) keepEnum(result tree.Expr, left, right types.Type) tree.Expr {
	if left.Kind == types.KindEnum && left == right && result.Type().Scalar != types.Bool {
		return c.change(result.Pos(), result, left)
	}
	return result
}

func (c *checker) sizeof(e *syntax.Unary) tree.Expr {
	var t types.Type
	if spelled, ok := e.X.(*syntax.Type); ok {
		t = c.typeOf(spelled).Type
	} else {
		t = c.value(e.X).Type()
	}
	switch {
	case !t.IsValid() || !c.complete(e.At, t):
		return bad(e.At)
	case !isData(t) || t.Scalar.IsLiteral():
		return c.fail(e.At, "sizeof cannot be applied to '%v'", t)
	}
	return c.scalarConst(e.At, types.Of(types.Uint), uint64(t.Size()))
}

func (c *checker) binary(e *syntax.Binary) tree.Expr {
	x := c.expr(e.X)
	if list, ok := e.Y.(*syntax.List); ok && e.Op == token.Assign {
		return c.assign(e.At, x, c.initializer(list, x.Type()))
	}
	y := c.expr(e.Y)
	switch {
	case e.Op == token.Comma:
		return fold(c.binaries.New(tree.Binary{Typed: node(e.At, y.Type()), Op: e.Op, X: x, Y: y}))
	case !x.Type().IsValid() || !y.Type().IsValid():
		return bad(e.At)
	case e.Op == token.Assign:
		return c.assign(e.At, x, y)
	case x.Type().Def != nil || y.Type().Def != nil:
		if result := c.overloadedOperator(e.At, e.Op, x, y); result != nil {
			return result
		}
	}
	if e.Op.IsAssignment() {
		return c.update(e.At, e.Op.WithoutAssignment(), x, y)
	}
	return c.operate(e.At, e.Op, x, y)
}

func (c *checker) assign(pos token.Pos, target, value tree.Expr) tree.Expr {
	c.effects++
	if !c.assignable(target) {
		return bad(pos)
	}
	return &tree.Assign{Typed: node(pos, target.Type()), Target: target, Value: c.convert(value, target.Type())}
}

// update checks a compound assignment, which computes in the shape of its target.
func (c *checker) update(pos token.Pos, op token.Sym, target, value tree.Expr) tree.Expr {
	c.effects++
	t, ok := c.operandType(pos, op, target.Type(), value.Type())
	if !ok || !c.assignable(target) {
		return bad(pos)
	}
	shape, _ := numeric(target.Type())
	if logical := op == token.And || op == token.Or || op == token.Xor; shape.Scalar == types.Bool && !logical {
		return c.fail(pos, "operator '%s=' cannot be applied to '%v'", op.Spelling(), shape)
	}
	value = c.convert(value, shape.With(t.Scalar))
	return &tree.Assign{Typed: node(pos, target.Type()), Op: op, Target: target, Value: value}
}

// operandType returns the type that a binary operator converts both its operands to.
func (c *checker) operandType(pos token.Pos, op token.Sym, left, right types.Type) (types.Type, bool) {
	x, okX := numeric(left)
	y, okY := numeric(right)
	if left == right && left.Kind == types.KindEnum && op.IsComparison() {
		return types.Of(left.Scalar), true
	}
	t, fits := types.CommonShape(x, y)
	if !okX || !okY || !fits || op.IsBitwise() && (x.Scalar.IsFloat() || y.Scalar.IsFloat()) {
		c.Errorf(pos, "operator '%s' cannot be applied to '%v' and '%v'", op.Spelling(), left, right)
		return t, false
	}
	switch t.Scalar = types.Combine(x.Scalar, y.Scalar); {
	case op == token.AndAnd || op == token.OrOr:
		t.Scalar = types.Bool
	case op != token.Shl && op != token.Shr:
		if op != token.Equal && op != token.NotEqual {
			t.Scalar = arithmetic(t.Scalar)
		}
	case x.Scalar != types.LiteralInt || y.Scalar == types.LiteralInt:
		t.Scalar = arithmetic(x.Scalar)
	case y.Scalar != types.Uint: // a literal that is shifted takes its sign from the amount
		t.Scalar = types.Int
	}
	return t, true
}

func (c *checker) operate(pos token.Pos, op token.Sym, x, y tree.Expr) tree.Expr {
	t, ok := c.operandType(pos, op, x.Type(), y.Type())
	if !ok {
		return bad(pos)
	}
	if op == token.AndAnd || op == token.OrOr {
		switch {
		case c.Version < version2021: // both sides are evaluated
			op += token.And - token.AndAnd
		case !t.IsSingle():
			return c.fail(pos, "the operands of '%s' must be scalars; for '%v' use and() or or()", op.Spelling(), t)
		default:
			t = types.Of(types.Bool)
		}
	}
	operand := func(e tree.Expr) tree.Expr {
		if e.Type().Kind == types.KindEnum {
			return c.change(e.Pos(), e, t)
		}
		return c.convert(e, t)
	}
	e := c.binaries.New(tree.Binary{Typed: node(pos, t), Op: op, X: operand(x), Y: operand(y)})
	if op.IsComparison() {
		e.T.Scalar = types.Bool
	}
	return c.keepEnum(fold(e), x.Type(), y.Type())
}

func (c *checker) conditional(pos token.Pos, condition, x, y tree.Expr) tree.Expr {
	test, ok := numeric(condition.Type())
	switch {
	case !ok:
		return c.unsuited(condition, "a condition must be a number, not '%v'")
	case !x.Type().IsValid() || !y.Type().IsValid():
		return bad(pos)
	case !test.IsSingle() && c.Version >= version2021:
		return c.fail(pos, "the condition of '?:' must be a scalar; for '%v' use select()", test)
	}
	t, ok := c.commonType(x.Type(), y.Type())
	if ok && t.IsAggregate() {
		c.needs2021(pos, "structs and arrays in '?:'")
	}
	if test.IsSingle() {
		test = types.Of(types.Bool)
	} else if ok = ok && t.IsNumeric(); ok {
		test, ok = types.CommonShape(test, t)
		t = test.With(t.Scalar)
	}
	if !ok {
		return c.fail(pos, "the operands of '?:' have no type in common: '%v' and '%v'", x.Type(), y.Type())
	}
	_, decided := tree.Constant(condition)
	decided = decided && t.Kind == types.KindScalar && !c.Vulkan // only then does DXC skip a side before 2021
	return fold(&tree.Conditional{
		Typed: node(pos, t), Eager: c.Version < version2021 && t.IsNumeric() && !decided,
		If: c.convert(condition, test.With(types.Bool)), Then: c.convert(x, t), Else: c.convert(y, t),
	})
}

func (c *checker) commonType(x, y types.Type) (types.Type, bool) {
	a, okA := numeric(x)
	b, okB := numeric(y)
	switch {
	case x == y:
		return x, x.Kind != types.KindString && x.Kind != types.KindStream
	case okA && okB:
		t, ok := types.CommonShape(a, b)
		return t.With(types.Combine(a.Scalar, b.Scalar)), ok
	case c.converts(x, y):
		return y, true
	}
	return x, c.converts(y, x)
}
