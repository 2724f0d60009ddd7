package check

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

// deduction finds a template's arguments by laying the types that it spells over actual ones.
type deduction struct {
	*checker
	template *template
	args     []argument // invalid until found
	explicit int        // how many of them were written out
}

func typeArgument(t types.Type) argument { return argument{qualifiedType: qualifiedType{Type: t}} }

func numberArgument(n int) argument {
	return argument{qualifiedType{Type: types.Of(types.Int)}, true, uint64(n)}
}

// param returns the position of the parameter that e names, or -1.
func (t *template) param(e syntax.Expr) int {
	name := patternName(e)
	if name == nil || name.Scope != nil {
		return -1
	}
	return slices.IndexFunc(t.params, func(p *syntax.Param) bool { return p.Name != nil && p.Name.Sym == name.Sym })
}

func patternName(e syntax.Expr) *syntax.Name {
	if t, ok := e.(*syntax.Type); ok {
		return t.Name
	}
	name, _ := e.(*syntax.Name)
	return name
}

// match reports false only for a contradiction. What it cannot see through, such as T::type, it lets pass.
func (d *deduction) match(pattern syntax.Expr, dims []syntax.Expr, actual argument) bool {
	if t, ok := pattern.(*syntax.Type); ok {
		dims = slices.Concat(dims, t.Dims)
		actual.mods &^= t.Mods
	}
	for _, dim := range dims {
		if actual.Kind != types.KindArray || dim != nil && !d.match(dim, nil, numberArgument(actual.Len)) {
			return false
		}
		actual.Type = actual.Elem
	}
	if i := d.template.param(pattern); i >= 0 {
		if !d.args[i].IsValid() {
			d.args[i] = actual
		}
		return i < d.explicit || d.args[i].same(actual)
	}
	name := patternName(pattern)
	if name == nil || !name.Templated || actual.isValue {
		return true
	}
	for i, arg := range d.argumentsOf(name, actual.Type) {
		if i < len(name.Args) && arg.IsValid() && !d.match(name.Args[i], nil, arg) {
			return false
		}
	}
	return true
}

// argumentsOf returns the arguments that make t, or a base of it, from the template that name stands for.
func (d *deduction) argumentsOf(name *syntax.Name, t types.Type) []argument {
	var e entity
	d.Try(func() { d.within(d.template.scope, func() { e = d.resolveType(name) }) })
	if injected, ok := e.(*typeName); ok && d.records[injected.Def] != nil {
		e = d.records[injected.Def].template
	}
	switch e := e.(type) {
	case *template:
		if e != nil && e.alias() != nil {
			inner := deduction{d.checker, e, make([]argument, len(e.params)), 0}
			d.instantiating(name.At, d.Text(name.Sym), func() { inner.match(e.alias(), nil, typeArgument(t)) })
			return inner.args
		}
		for t.Kind == types.KindStruct {
			if r := d.records[t.Def]; r != nil && r.template != nil && r.template == e {
				return r.args
			}
			if t.Base() == nil {
				break
			}
			t = t.Base().Type
		}
	case *genericType:
		scalar := typeArgument(types.Of(t.Scalar))
		switch {
		case e.name == "vector" && t.Kind == types.KindVector:
			return []argument{scalar, numberArgument(int(t.Cols))}
		case e.name == "matrix" && t.Kind == types.KindMatrix:
			return []argument{scalar, numberArgument(int(t.Rows)), numberArgument(int(t.Cols))}
		case t.Def != nil && t.Patch == e.name:
			return []argument{typeArgument(t.Elem), numberArgument(t.Len)}
		case t.Def != nil && t.Name == e.name && t.Elem.IsValid():
			return []argument{typeArgument(t.Elem), numberArgument(int(t.Resource.Param))}
		case t.Def != nil && t.Name == e.name:
			return []argument{numberArgument(int(t.Resource.Param))}
		}
	}
	return nil
}

// deduceCall returns the instance of a function template for arguments of the given types, or
// nil. The result's type takes part only if it is valid.
func (c *checker) deduceCall(pos token.Pos, t *template, explicit []argument, given []types.Type, result types.Type) *function {
	decl := t.decl.(*syntax.Func)
	if len(explicit) > len(t.params) || len(given) > len(decl.Params) {
		return nil
	}
	d := deduction{c, t, make([]argument, len(t.params)), len(explicit)}
	copy(d.args, explicit)
	for _, literals := range [...]bool{false, true} { // a literal gives way to any other argument
		for i, actual := range given {
			if p := decl.Params[i]; actual.Scalar.IsLiteral() == literals &&
				!d.match(p.Type, p.Dims, typeArgument(actual.With(actual.Scalar.Concrete()))) && !literals {
				return nil
			}
		}
	}
	if result.IsValid() && !d.match(decl.Result, nil, typeArgument(result)) {
		return nil
	}
	return c.instantiateFunction(pos, t, d.args)
}

// deduceSpecialization returns a scope that binds the parameters of a specialisation if it fits an instance, or else nil.
func (c *checker) deduceSpecialization(pos token.Pos, special, primary *template, given []argument) (bound *scope) {
	d := deduction{c, special, make([]argument, len(special.params)), 0}
	for i, pattern := range special.name.Args {
		if i >= len(given) || !d.match(pattern, nil, given[i]) {
			return nil
		}
	}
	var args []argument
	fits := c.Try(func() {
		if _, bound = c.bindTemplate(pos, special, d.args); bound != nil {
			c.within(bound, func() { args, _ = c.templateArguments(special.name.Args) })
			args, _ = c.bindTemplate(pos, primary, args)
		}
	})
	if !fits || !slices.EqualFunc(args, given, argument.same) {
		return nil
	}
	return bound
}

// weight says how specialised a template is: the more its patterns spell out,
// and then the fewer parameters it has, the more.
func (t *template) weight() int {
	const perDetail = 64
	details := t.details(t.name.Args...)
	if decl, ok := t.decl.(*syntax.Func); ok {
		for _, p := range decl.Params {
			details += t.details(p.Type) + len(p.Dims)
		}
	}
	return (details+1)*perDetail - min(len(t.params), perDetail-1)
}

func (t *template) details(patterns ...syntax.Expr) int {
	n := 0
	for _, pattern := range patterns {
		if typ, ok := pattern.(*syntax.Type); ok {
			n += len(typ.Dims) + int(truth(typ.Mods.Has(token.Const)))
		}
		if t.param(pattern) < 0 {
			n++
		}
		if name := patternName(pattern); name != nil {
			n += t.details(name.Args...)
		}
	}
	return n
}
