package check

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/container"
)

// overloads are the functions that share a name in one scope.
type overloads struct {
	at        token.Pos
	funcs     []*function
	templates []*template
}

func (o *overloads) declaredAt() token.Pos { return o.at }

// with returns a new set that also has the other's functions, each once.
func (o *overloads) with(other *overloads) *overloads {
	return &overloads{o.at, union(o.funcs, other.funcs), union(o.templates, other.templates)}
}

// inRecord reports whether the functions are members of a struct.
func (o *overloads) inRecord() bool {
	return len(o.funcs) > 0 && o.funcs[0].scope.record != nil || len(o.templates) > 0 && o.templates[0].scope.record != nil
}

func union[T comparable](a, b []T) []T {
	return slices.Concat(a, slices.DeleteFunc(slices.Clone(b), func(x T) bool { return slices.Contains(a, x) }))
}

// function is a function with what it takes to check it later.
type function struct {
	*tree.Func
	decl     *syntax.Func // outside templates, valid only until the parser's next declaration
	scope    *scope       // around its parameters
	owner    *record      // if it is a method that is not static
	template *template    // that it is an instance of, if any

	ordinal int            // of its first declaration
	isConst bool           // a const method
	defined bool           // it has a body
	typed   bool           // its signature is known
	checked bool           // its body has been checked or queued
	reasons []token.Reason // why its body is wanted
}

func (f *function) declaredAt() token.Pos { return f.Pos }

// params returns the parameters that a call has arguments for.
func (f *function) params() []*tree.Var {
	if f.owner != nil {
		return f.Params[1:]
	}
	return f.Params
}

// isInstance reports whether the function comes from a template: its own, or that of a struct.
func (f *function) isInstance() bool { return f.template != nil || inTemplate(f.scope) }

func (f *function) String() string {
	var list []string
	for _, p := range f.params() {
		list = append(list, [...]string{tree.OutParam: "out ", tree.InOutParam: "inout "}[p.Storage]+p.Type.String())
	}
	return f.Result.String() + " " + f.Name + "(" + strings.Join(list, ", ") + ")"
}

// matches reports whether two functions declare the same overload.
func (f *function) matches(g *function) bool {
	return f.isConst == g.isConst && slices.EqualFunc(f.params(), g.params(), func(p, q *tree.Var) bool {
		return p.Type == q.Type && (p.Storage == tree.InParam) == (q.Storage == tree.InParam)
	})
}

func (c *checker) overloadSet(name *syntax.Name) *overloads {
	set, ok := c.scope.own(name.Sym).(*overloads)
	if !ok {
		set = &overloads{at: name.At}
		c.declare(name, set)
	}
	return set
}

// limitOverloads follows each addition to a set, since each call tries them all.
func (c *checker) limitOverloads(at token.Pos, set *overloads) {
	c.Limit(at, container.Overloads, len(set.funcs)+len(set.templates))
}

func declaredBy(d *syntax.Func, name string, s *scope) *function {
	return &function{
		Func: &tree.Func{Name: name, Pos: d.At}, decl: d, scope: s, ordinal: d.Ordinal, isConst: d.Const, defined: d.Body != nil,
	}
}

// newFunction returns a function whose names are looked up in s, and that is a member of home.
func (c *checker) newFunction(d *syntax.Func, s, home *scope) *function {
	f := declaredBy(d, home.prefix+c.Text(d.Name.Sym), s)
	if !d.Result.Mods.Has(token.Static) {
		f.owner = home.record
	}
	return f
}

func (c *checker) function(d *syntax.Func) {
	if name := c.Text(d.Name.Sym); strings.HasPrefix(name, "operator") && strings.ContainsAny(name, "+-*/%&|^~!=<>[(,") {
		c.needs2021(d.At, "operator overloads")
	}
	switch {
	case c.body != nil && d.Body != nil:
		c.Errorf(d.At, "a function cannot be defined inside another")
	case c.body != nil:
		c.within(c.scope.enclosingNamespace(), func() { c.function(d) })
	case d.Name.Scope != nil:
		c.defineMember(d)
	case c.scope.record != nil:
		f, set := c.newFunction(d, c.scope, c.scope), c.overloadSet(d.Name)
		set.funcs, c.scope.record.methods = append(set.funcs, f), append(c.scope.record.methods, f)
		c.limitOverloads(d.Name.At, set)
	default:
		f := c.newFunction(d, c.scope, c.scope)
		c.signature(f)
		set := c.overloadSet(d.Name)
		if i := slices.IndexFunc(set.funcs, f.matches); i >= 0 {
			c.redeclare(set.funcs[i], f)
			return
		}
		c.refuseGapInDefaults(f)
		set.funcs, c.program.Funcs = append(set.funcs, f), append(c.program.Funcs, f.Func)
		c.limitOverloads(d.Name.At, set)
		if d.Body != nil {
			c.functionBody(f)
		}
	}
}

// defineMember checks the definition of a function outside its struct or namespace.
func (c *checker) defineMember(d *syntax.Func) {
	e := c.resolve(d.Name)
	if e == nil {
		return
	}
	home := c.scopeNamed(d.Name.Scope)
	if set, ok := e.(*overloads); ok {
		for _, old := range set.funcs {
			if f := c.definitionOf(old, d, home); f != nil {
				c.redeclare(old, f)
				return
			}
		}
	}
	c.Errorf(d.At, "this definition of '%s' matches no declaration in '%s'", c.Text(d.Name.Sym), home.name())
}

// definitionOf returns d as a function in scope s if it has old's signature, or else nil.
func (c *checker) definitionOf(old *function, d *syntax.Func, s *scope) *function {
	f := declaredBy(d, old.Name, s)
	f.owner = old.owner
	c.signature(old)
	if c.signature(f); !f.matches(old) {
		return nil
	}
	return f
}

// redeclare merges a later declaration into the first, which calls already refer to.
func (c *checker) redeclare(old, f *function) {
	switch {
	case old.Result != f.Result && old.Result.IsValid() && f.Result.IsValid():
		c.Errorf(f.Pos, "functions that differ only in their result cannot be overloaded")
		c.Notef(old.Pos, "previous declaration is here")
	case !f.defined:
		old.takeDefaults(f)
	case old.defined:
		c.redefinition(f.decl.Name, old.Pos)
	default:
		old.adopt(f)
		c.functionBody(old)
	}
}

func (c *checker) refuseGapInDefaults(f *function) {
	for i := 1; i < len(f.Params); i++ {
		if f.Params[i].Init == nil && f.Params[i-1].Init != nil {
			c.Errorf(f.Params[i].Pos, "a parameter after one with a default value needs one too")
		}
	}
}

func (f *function) takeDefaults(other *function) {
	for i, p := range f.Params {
		if p.Init == nil {
			p.Init = other.Params[i].Init
		}
	}
}

// adopt gives a declaration the body and parameters of its definition.
func (f *function) adopt(definition *function) {
	definition.takeDefaults(f)
	if definition.Attributes == nil {
		definition.Attributes = f.Attributes
	}
	definition.Exported = definition.Exported || f.Exported
	*f.Func, f.decl, f.scope, f.defined = *definition.Func, definition.decl, definition.scope, definition.defined
}

func (c *checker) refuseDuplicate(f *function) {
	if set, ok := f.scope.own(f.decl.Name.Sym).(*overloads); ok {
		if first := set.funcs[slices.IndexFunc(set.funcs, f.matches)]; first != f {
			c.redefinition(f.decl.Name, first.Pos)
		}
	}
}

// signature finds the types of a function's result and parameters, once.
func (c *checker) signature(f *function) {
	if f.typed {
		return
	}
	f.typed = true
	d := f.decl
	if f.Params = make([]*tree.Var, 0, len(d.Params)+1); f.owner != nil {
		this := c.vars.New(tree.Var{Type: f.owner.typ, Storage: tree.This, Const: d.Const})
		this.Name, this.Pos = "this", d.At
		f.Params = append(f.Params, this)
	}
	c.within(f.scope, func() {
		c.refuse(d.Result, "a function", interpolations|1<<token.Static|1<<token.Inline|1<<token.Export|1<<token.Extern)
		result, attrs := c.typeOf(d.Result), c.usable(d.Attrs)
		if result.Type = c.arrayOf(d.At, result.Type, d.Dims); result.IsOpen() {
			c.Errorf(d.At, "an array that a function returns needs a size")
		}
		f.Result, f.Decor = result.Type, c.decor(attrs, d.Result, result, &d.Declarator)
		local := d.Result.Mods.Has(token.Static) || d.Result.Mods.Has(token.Inline)
		f.Exported = d.Result.Mods.Has(token.Export) || c.ExportAll && !local
		for _, p := range d.Params {
			f.Params = append(f.Params, c.parameter(f, p))
		}
		for _, a := range attrs {
			if f.Attributes == nil {
				f.Attributes = &tree.Attributes{}
			}
			c.entryAttribute(f.Attributes, a)
		}
	})
}

// lateDefault is a default argument in a template. It has to suit only the instances whose calls leave it out.
type lateDefault struct {
	tree.Typed
	value syntax.Expr
	scope *scope
}

func (c *checker) defaultArgument(pos token.Pos, f *function, p *tree.Var) tree.Expr {
	arg := p.Init
	if late, ok := arg.(*lateDefault); ok {
		c.instantiating(pos, f.Name, func() { c.within(late.scope, func() { arg = c.initializer(late.value, p.Type) }) })
	}
	return arg
}

func (c *checker) parameter(f *function, p *syntax.Param) *tree.Var {
	mods, attrs := p.Type.Mods, c.usable(p.Attrs)
	c.refuse(p.Type, "a parameter", interpolations|roles|1<<token.In|1<<token.Out|1<<token.InOut|1<<token.GroupShared)
	t := c.typeOf(p.Type)
	if t.Kind != types.KindStruct || p.Dims != nil { // a struct need not be complete until the body or a call
		t = c.objectType(t, &p.Declarator)
	}
	v := c.vars.New(tree.Var{Type: t.Type, Decor: c.decor(attrs, p.Type, t, &p.Declarator), Const: t.mods.Has(token.Const)})
	isPatch := t.Kind == types.KindArray && t.Patch != ""
	v.Role = (mods & roles).First()
	switch {
	case mods.Has(token.InOut) || mods.Has(token.In) && mods.Has(token.Out) || mods.Has(token.GroupShared):
		v.Storage = tree.InOutParam
	case mods.Has(token.Out):
		v.Storage = tree.OutParam
	default:
		v.Storage, v.Const = tree.InParam, v.Const || isPatch
	}
	if v.Const && v.Storage == tree.OutParam {
		c.Errorf(p.At, "an out parameter cannot be const")
	}
	if t.Kind == types.KindString {
		c.Errorf(p.At, "a parameter cannot be a string")
	}
	for _, a := range attrs {
		v.Literal = v.Literal || a.Name == "vk::ext_literal"
		v.Reference = v.Reference || a.Name == "vk::ext_reference"
	}
	if p.Init != nil && f.isInstance() {
		v.Init = &lateDefault{node(p.At, v.Type), p.Init, c.scope}
	} else if p.Init != nil {
		v.Init = c.initializer(p.Init, v.Type)
	}
	return v
}

// body is the state of the function that is being checked.
type body struct {
	*function
	loops, switches int // around the current statement
}

func (c *checker) functionBody(f *function) {
	f.checked = true
	c.within(f.scope, func() {
		c.open()
		defer c.close()
		c.body, c.scope.prefix = &body{function: f}, f.Name+"."
		c.complete(f.Pos, f.Result)
		for i, p := range f.params() {
			c.complete(p.Pos, p.Type)
			c.declare(f.decl.Params[i].Name, variable{p})
		}
		stmts := c.statements(f.decl.Body.Stmts)
		mustReturn := f.Result.Kind != types.KindVoid && f.Result.IsValid() && !slices.Contains(c.Silenced, "return-type")
		if mustReturn && exits(stmts)&fallsThrough != 0 {
			c.Errorf(f.decl.Body.End, "control may reach the end of '%s', which must return a value", f.Name)
		}
		f.Body = stmts
	})
}

// want queues the body of a template's function, now that something calls it.
func (c *checker) want(pos token.Pos, f *function) {
	if f.checked || !f.isInstance() || c.Trying() {
		return
	}
	f.checked = true
	c.instantiating(pos, f.Name, func() { f.reasons = c.Context })
	c.queue = append(c.queue, f)
}
