package check

import (
	"math"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

func node(pos token.Pos, t types.Type) tree.Typed { return tree.Typed{At: pos, T: t} }

func bad(pos token.Pos) tree.Expr { return &tree.Typed{At: pos} }

// fail logs an error and returns an expression that causes no more.
func (c *checker) fail(pos token.Pos, format string, args ...any) tree.Expr {
	c.Errorf(pos, format, args...)
	return bad(pos)
}

// unsuited is fail for a message about x's type, unless x has an error already.
func (c *checker) unsuited(x tree.Expr, format string) tree.Expr {
	if !x.Type().IsValid() {
		return x
	}
	return c.fail(x.Pos(), format, x.Type())
}

func (c *checker) exprs(list []syntax.Expr) []tree.Expr {
	checked := c.exprLists.Make(len(list))
	for i, e := range list {
		checked[i] = c.expr(e)
	}
	return checked
}

// value is expr, except that a ConstantBuffer stands for its contents.
func (c *checker) value(e syntax.Expr) tree.Expr {
	x := c.expr(e)
	if x.Type().IsBlock() {
		return contents(x)
	}
	return x
}

func contents(handle tree.Expr) tree.Expr {
	return &tree.Contents{Typed: node(handle.Pos(), handle.Type().Elem), Handle: handle}
}

func (c *checker) expr(e syntax.Expr) tree.Expr {
	switch e := e.(type) {
	case *syntax.Name:
		if e.Sym == token.This {
			return c.this(e.At, "'this'")
		}
		return c.named(e, c.resolve(e))
	case *syntax.Literal:
		return c.literal(e)
	case *syntax.String:
		return &tree.String{Typed: node(e.At, types.String), Value: e.Value}
	case *syntax.Unary:
		return c.unary(e)
	case *syntax.Binary:
		return c.binary(e)
	case *syntax.Conditional:
		return c.conditional(e.At, c.value(e.If), c.expr(e.Then), c.expr(e.Else))
	case *syntax.Call:
		return c.call(e)
	case *syntax.Index:
		return c.index(e)
	case *syntax.Member:
		return c.selector(c.value(e.X), e.Name)
	case *syntax.Cast:
		to := c.typeOf(e.Type).Type
		return c.cast(e.At, c.expr(e.X), to)
	case *syntax.List:
		return c.fail(e.At, "a list in braces can only give a variable its value")
	}
	return c.fail(e.Pos(), "expected a value, not a type")
}

func (c *checker) reference(pos token.Pos, v *tree.Var) tree.Expr {
	return c.refs.New(tree.Ref{Typed: node(pos, v.Type), Var: v})
}

// named returns the value of the entity that a name stands for.
func (c *checker) named(name *syntax.Name, e entity) tree.Expr {
	switch e := e.(type) {
	case nil:
		return bad(name.At)
	case variable:
		if text, ok := e.Init.(*tree.String); ok {
			return text
		}
		if e.Storage <= tree.This && !c.owns(e.Var) {
			if _, constant := tree.Constant(c.reference(name.At, e.Var)); !constant {
				return c.fail(name.At, "'%s' belongs to an enclosing function", e.Name)
			}
		}
		return c.reference(name.At, e.Var)
	case constant:
		return c.scalarConst(name.At, e.T, e.Leaves[0])
	case *field:
		return c.fieldValue(name.At, e)
	case *template:
		if !c.namesType(name) {
			return c.named(name, c.instanceNamed(e, name))
		}
	case *overloads, *intrinsic:
		return c.fail(name.At, "function '%s' must be called", c.Text(name.Sym))
	}
	return c.fail(name.At, "'%s' is not a value", c.Text(name.Sym))
}

// owns reports whether a local variable is the current function's, and not that of one around its struct.
func (c *checker) owns(v *tree.Var) bool {
	if c.body != nil && (c.body.scope.namespace || c.body.scope.parent.namespace) {
		return true
	}
	sym := c.Intern(v.Name)
	for s := c.scope; s != nil && s.record == nil; s = s.parent {
		if s.own(sym) == (variable{v}) {
			return true
		}
	}
	return false
}

// fieldValue returns a field that is named on its own: a uniform, or a member of this.
func (c *checker) fieldValue(pos token.Pos, f *field) tree.Expr {
	if f.buffer != nil {
		return c.selectField(pos, contents(c.reference(pos, f.buffer)), f.Field, f.owner)
	}
	this := c.this(pos, "field '"+f.Name+"'")
	if t := this.Type(); t != f.owner && !t.Derives(f.owner) {
		return c.unsuited(this, "this field is not a member of '%v'")
	}
	return c.selectMember(pos, this, f)
}

func (c *checker) this(pos token.Pos, what string) tree.Expr {
	if c.body == nil || c.body.owner == nil {
		return c.fail(pos, "%s can only be used in a method that is not static", what)
	}
	return c.reference(pos, c.body.Params[0])
}

func (c *checker) literal(e *syntax.Literal) tree.Expr {
	switch e.Kind {
	case token.Ident:
		return c.scalarConst(e.At, types.Of(types.Bool), truth(e.Sym == token.True))
	case token.Char:
		return c.scalarConst(e.At, types.Of(types.Int), token.CharValue(c.Text(e.Sym)))
	}
	known := c.numbers.At(e.Sym)
	if *known != nil {
		return c.consts.New(tree.Const{Typed: node(e.At, (*known).T), Leaves: (*known).Leaves})
	}
	switch n, err := token.ParseNumeral(c.Text(e.Sym)); {
	case err != nil:
		return c.fail(e.At, "%v", err)
	case n.IsFloat:
		s := c.floatLiteralType(n.Suffix)
		*known = c.scalarConst(e.At, types.Of(s), round(s, n.Float))
	default:
		*known = c.scalarConst(e.At, types.Of(c.integerLiteralType(n)), n.Int)
	}
	return *known
}

func (c *checker) floatLiteralType(suffix string) types.Scalar {
	switch {
	case suffix == "h" && c.Native16:
		return types.Float16
	case suffix == "l":
		return types.Double
	case suffix != "" || c.Version >= version202x:
		return types.Float
	}
	return types.LiteralFloat
}

// integerLiteralType returns the first type that a literal's suffix allows and its value fits.
func (c *checker) integerLiteralType(n token.Numeral) types.Scalar {
	unsigned, long := strings.Contains(n.Suffix, "u"), strings.Contains(n.Suffix, "ll")
	switch long = long || c.Version >= version202x && strings.Contains(n.Suffix, "l"); {
	case n.Suffix == "" && c.Version < version202x && n.Int <= math.MaxInt64:
		return types.LiteralInt
	case !long && !unsigned && n.Int <= math.MaxInt32:
		return types.Int
	case !long && (unsigned || !n.Decimal || c.Version < version202x) && n.Int <= math.MaxUint32:
		return types.Uint
	case !unsigned && n.Int <= math.MaxInt64:
		return types.Int64
	}
	return types.Uint64
}
