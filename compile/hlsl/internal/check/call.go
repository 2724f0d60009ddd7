package check

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// site is a call whose callee is not chosen yet.
type site struct {
	pos      token.Pos
	name     *syntax.Name
	object   tree.Expr // nil for a function
	args     []tree.Expr
	types    []types.Type // of args
	explicit []argument
}

// newSite returns nil if any part of the call has an error.
func (c *checker) newSite(name *syntax.Name, object tree.Expr, args []tree.Expr) *site {
	s := c.sites.New(site{pos: name.At, name: name, object: object, args: args, types: c.typeLists.Make(len(args))})
	for i, arg := range args {
		s.types[i] = arg.Type()
	}
	var ok bool
	if s.explicit, ok = c.templateArguments(name.Args); !ok || slices.Contains(s.types, types.Invalid) {
		return nil
	}
	return s
}

func (c *checker) call(e *syntax.Call) tree.Expr {
	switch callee := e.Callee.(type) {
	case *syntax.Type:
		return c.constructor(e.At, c.typeOf(callee).Type, e.Args)
	case *syntax.Member:
		return c.methodCall(c.value(callee.X), callee.Name, e.Args)
	case *syntax.Name:
		if callee.Sym != token.This {
			return c.namedCall(callee, e.Args)
		}
	}
	return c.objectCall(c.value(e.Callee), e.Args)
}

func (c *checker) namedCall(name *syntax.Name, spelled []syntax.Expr) tree.Expr {
	var e entity
	if name.Scope == nil && !name.Global {
		e = c.lookup(c.scope, name.Sym)
	} else if e = c.resolve(name); e == nil {
		return bad(name.At)
	}
	switch e.(type) {
	case *typeName, *genericType, *template:
		return c.constructor(name.At, c.typeFrom(e, name).Type, spelled)
	case variable, *field, constant, *scope, *descriptorHeap:
		return c.objectCall(c.named(name, e), spelled)
	}
	s := c.newSite(name, nil, c.exprs(spelled))
	set, _ := e.(*overloads)
	standard, _ := e.(*intrinsic)
	if s != nil && name.Scope == nil {
		set = c.withAssociated(set, s)
		if set != nil && !set.inRecord() {
			standard, _ = c.member(c.global.parent, name.Sym).(*intrinsic)
		}
	}
	switch {
	case set == nil && standard == nil:
		c.resolve(name)
	case s == nil:
	case set == nil || standard != nil && c.takes(standard, s):
		return c.callBuiltin(standard.rows, s)
	default:
		return c.callOverloads(set, s)
	}
	return bad(name.At)
}

// withAssociated adds to a set the functions of that name from the namespaces of the arguments' types.
func (c *checker) withAssociated(set *overloads, s *site) *overloads {
	for _, t := range s.types {
		if t.Def == nil || c.records[t.Def] == nil {
			continue
		}
		home := c.records[t.Def].scope.enclosingNamespace()
		switch more, ok := home.own(s.name.Sym).(*overloads); {
		case !ok || more == set:
		case set == nil:
			set = more
		case !set.inRecord():
			set = set.with(more)
		}
	}
	return set
}

// objectCall checks a call of a value, which only operator() allows.
func (c *checker) objectCall(x tree.Expr, spelled []syntax.Expr) tree.Expr {
	if x.Type().Kind == types.KindStruct {
		operands := slices.Insert(c.exprs(spelled), 0, x)
		if result := c.overloadedOperator(x.Pos(), token.LParen, operands...); result != nil {
			return result
		}
	}
	return c.unsuited(x, "a value of type '%v' cannot be called")
}

func (c *checker) methodCall(object tree.Expr, name *syntax.Name, spelled []syntax.Expr) tree.Expr {
	t, text := object.Type(), c.Text(name.Sym)
	switch t.Kind {
	case types.KindObject, types.KindStream:
		rows := builtin.Method(t, text)
		if rows == nil {
			return c.fail(name.At, "no method named '%s' in '%v'%s", text, t, c.suggest(text, builtin.MethodNames(t)))
		}
		args := c.exprs(spelled)
		if (text == "InterlockedMin" || text == "InterlockedMax") && len(args) > 1 && isNegatedLiteral(spelled[1], args[1]) {
			args[1] = c.convert(args[1], types.Of(types.Int)) // any other literal compares as unsigned
		}
		if s := c.newSite(name, object, args); s != nil {
			return c.callBuiltin(rows, s)
		}
	case types.KindStruct:
		e := c.structMember(t, name)
		if set, ok := e.(*overloads); ok {
			if s := c.newSite(name, object, c.exprs(spelled)); s != nil {
				return c.callOverloads(set, s)
			}
		} else if e != nil {
			return c.objectCall(c.selector(object, name), spelled)
		}
	case types.KindInvalid:
	default:
		if t.Kind == types.KindAddress && text == "Get" && len(spelled) == 0 && c.complete(name.At, t.Elem) {
			return contents(object)
		}
		return c.fail(name.At, "no method named '%s' in '%v'", text, t)
	}
	return bad(name.At)
}

// operators returns a struct's overloads of an operator, or nil.
func (c *checker) operators(t types.Type, op token.Sym) *overloads {
	if t.Kind != types.KindStruct || c.records[t.Def] == nil {
		return nil
	}
	set, _ := c.member(c.records[t.Def].scope, syntax.OperatorName(c.Unit, op)).(*overloads)
	return set
}

// overloadedOperator calls the overload of an operator for its operands, or returns nil if there is none.
func (c *checker) overloadedOperator(pos token.Pos, op token.Sym, operands ...tree.Expr) tree.Expr {
	name := &syntax.Name{Node: syntax.Node{At: pos}, Sym: syntax.OperatorName(c.Unit, op)}
	free := c.newSite(name, nil, operands)
	if free == nil {
		return bad(pos)
	}
	object := operands[0]
	if object.Type().IsBlock() {
		object = contents(object)
	}
	c.complete(pos, object.Type())
	members, method := c.operators(object.Type(), op), c.newSite(name, object, operands[1:])
	if members != nil && c.best(members, method).function != nil {
		return c.callOverloads(members, method)
	}
	set, _ := c.lookup(c.scope.enclosingNamespace(), name.Sym).(*overloads)
	if set = c.withAssociated(set, free); set != nil && c.best(set, free).function != nil {
		return c.callOverloads(set, free)
	}
	if members != nil {
		return c.callOverloads(members, method)
	}
	return nil
}

func (c *checker) callOverloads(set *overloads, s *site) tree.Expr {
	best := c.best(set, s)
	if best.function == nil || best.rival != nil {
		c.explain(set, s, best)
		return bad(s.pos)
	}
	object := s.object
	if owner := best.owner; owner != nil && object == nil {
		object = c.this(s.pos, "method '"+c.Text(s.name.Sym)+"'")
		if t := object.Type(); t != owner.typ && !t.Derives(owner.typ) {
			return c.unsuited(object, "this method is not a member of '%v'")
		}
	}
	return c.callFunction(s.pos, best.function, object, s.args)
}

func (c *checker) callFunction(pos token.Pos, f *function, object tree.Expr, args []tree.Expr) tree.Expr {
	c.effects++
	c.want(pos, f)
	c.complete(pos, f.Result)
	call := &tree.Call{Typed: node(pos, f.Result), Func: f.Func, Args: c.exprLists.Make(len(f.Params))[:0]}
	if f.owner != nil {
		call.Args = append(call.Args, c.asBase(object, f.owner.typ))
		if v, this := tree.Root(object), f.Params[0]; v != nil && !v.Const && !this.Const && (this.Written || f.Body == nil) {
			v.Written = true
		}
	}
	for i, p := range f.params() {
		arg := p.Init
		switch {
		case i >= len(args) && p.Storage == tree.InParam:
			arg = c.defaultArgument(pos, f, p)
		case i >= len(args):
			c.Errorf(pos, "the default value of out parameter '%s' cannot be written", p.Name)
		case p.Storage == tree.InParam:
			arg = c.convert(args[i], p.Type)
		default:
			arg = c.outArgument(args[i], p.Type)
		}
		if v := tree.Root(arg); v != nil && p.Reference && !v.Const {
			v.Written = true
		}
		call.Args = append(call.Args, arg)
	}
	return call
}

func (c *checker) outArgument(arg tree.Expr, t types.Type) tree.Expr {
	if v := tree.Root(arg); arg.Type().Kind != types.KindStream && (v == nil || v.Storage != tree.Resource) {
		c.assignable(arg)
	}
	if arg.Type().Derives(t) {
		return c.asBase(arg, t)
	}
	return arg
}

func isNegatedLiteral(spelled syntax.Expr, e tree.Expr) bool {
	unary, ok := spelled.(*syntax.Unary)
	return ok && unary.Op == token.Minus && e.Type().Scalar == types.LiteralInt
}

func isWideLiteral(e tree.Expr) bool {
	if e.Type().Scalar != types.LiteralInt {
		return false
	}
	leaves, _ := tree.Constant(e)
	return slices.ContainsFunc(leaves, func(leaf uint64) bool { return int64(leaf) != int64(int32(leaf)) })
}

func (c *checker) resolveBuiltin(rows []*builtin.Row, s *site) (*builtin.Signature, error) {
	given := builtin.Site{Args: s.types, Native16: c.Native16}
	if name := rows[0].Name; name != "min" && name != "max" { // which fold, and give a literal again
		given.Wide = slices.ContainsFunc(s.args, isWideLiteral)
	}
	if s.object != nil {
		given.Object = s.object.Type()
	}
	if len(s.explicit) > 0 {
		given.Template = s.explicit[0].Type
		if c.complete(s.pos, given.Template); given.Template.IsOpen() {
			c.Errorf(s.pos, "an array that '%s' gives needs a size", rows[0].Name)
		}
	}
	return builtin.Resolve(rows, given)
}

func (c *checker) callBuiltin(rows []*builtin.Row, s *site) tree.Expr {
	for i, t := range s.types {
		if t.IsBlock() {
			s.args[i], s.types[i] = contents(s.args[i]), t.Elem
		}
	}
	if rows[0].Name == "select" && len(s.args) == 3 && s.types[1].Is(ir.Sampler) {
		return c.conditional(s.pos, s.args[0], s.args[1], s.args[2])
	}
	sig, err := c.resolveBuiltin(rows, s)
	if err != nil {
		return c.fail(s.pos, "no matching call to '%s': %v", rows[0].Name, err)
	}
	if len(s.explicit) > 0 {
		sig.RowMajor = c.rowMajor(s.explicit[0].qualifiedType)
	} else if len(s.args) == 2 && s.object != nil { // such as Store
		sig.RowMajor = c.orderOf(s.args[1])
	}
	for i, p := range sig.Params {
		switch arg := s.args[i]; {
		case p.Mode == builtin.In:
			s.args[i] = c.convert(arg, p.Type)
		case p.Mode == builtin.Ref && arg.Type().Kind == types.KindStruct:
			if v := tree.Root(arg); v != nil && !v.Const {
				v.Written = true
			}
		case p.Mode == builtin.Ref && (!arg.Type().IsSingle() || arg.Type().Scalar != p.Type.Scalar),
			!c.converts(p.Type, arg.Type()):
			c.Errorf(arg.Pos(), "'%s' gives a '%v', which cannot be stored in a '%v'", sig.Name, p.Type, arg.Type())
		default:
			c.assignable(arg)
		}
	}
	if s.object != nil || sig.Result.Kind == types.KindVoid {
		c.effects++
	}
	return fold(&tree.Builtin{Typed: node(s.pos, sig.Result), Sig: sig, Object: s.object, Args: s.args})
}
