package check

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

func (c *checker) functionTemplate(t *template) {
	if len(t.params) == 0 {
		c.specializeFunction(t.decl.(*syntax.Func))
		return
	}
	if t.name.Scope != nil {
		t.scope = c.scopeNamed(t.name.Scope)
	}
	if t.scope != nil {
		c.within(t.scope, func() { c.addFunctionTemplate(t) })
	}
}

// addFunctionTemplate adds an overload, or the body of one that has only been declared.
func (c *checker) addFunctionTemplate(t *template) {
	set, d := c.overloadSet(t.name), t.decl.(*syntax.Func)
	t.shape = c.shape(t)
	for _, old := range set.templates {
		if declared := old.decl.(*syntax.Func); (declared.Body == nil || d.Body == nil) && old.shape == t.shape {
			if declared.Body == nil {
				c.redeclareTemplate(old, t)
			}
			return
		}
	}
	set.templates, t.ordinal = append(set.templates, t), d.Ordinal
	c.limitOverloads(t.name.At, set)
}

// redeclareTemplate gives a function template, and the instances that calls have made of it, a later declaration.
func (c *checker) redeclareTemplate(old, t *template) {
	declared, d := old.decl.(*syntax.Func), t.decl.(*syntax.Func)
	d.Result.Mods |= declared.Result.Mods & (1 << token.Static)
	inheritDefaults(t.params, old.params)
	inheritDefaults(d.Params, declared.Params)
	old.params, old.decl, old.scope = t.params, d, t.scope
	for args, instance := range old.instances {
		if f, ok := instance.(*function); ok && f.decl == declared {
			f.decl, f.scope, f.defined = d, c.bindAll(t.scope, t.params, args.all()), d.Body != nil
		}
	}
}

// shape returns a text that two declarations of one function template share.
func (c *checker) shape(t *template) string {
	text := strconv.Itoa(len(t.params))
	for _, p := range t.decl.(*syntax.Func).Params {
		text += "(" + c.patternShape(t, p.Type) + "[" + c.patternShape(t, p.Dims...)
	}
	return text
}

// patternShape numbers the template's parameters, since each declaration may name them anew.
func (c *checker) patternShape(t *template, patterns ...syntax.Expr) string {
	var text strings.Builder
	for _, e := range patterns {
		if i := t.param(e); i >= 0 {
			text.WriteString("#" + strconv.Itoa(i))
		} else if name := patternName(e); name != nil {
			text.WriteString(c.meaning(t.scope, name) + "<" + c.patternShape(t, name.Args...) + ">")
		} else if number, ok := e.(*syntax.Literal); ok {
			text.WriteString(strings.TrimRight(c.Text(number.Sym), "uU"))
		}
		text.WriteByte(',')
	}
	return text.String()
}

// meaning spells the type that a plain name stands for, or else the name.
func (c *checker) meaning(s *scope, name *syntax.Name) string {
	if name.Scope == nil && !name.Templated {
		if t, ok := c.lookup(s, name.Sym).(*typeName); ok {
			return t.Type.String()
		}
	}
	return c.Text(name.Sym)
}

// specializeFunction makes a definition the instance of a template, or of a template's method.
func (c *checker) specializeFunction(d *syntax.Func) {
	e := c.resolve(d.Name)
	set, _ := e.(*overloads)
	explicit, ok := c.templateArguments(d.Name.Args)
	if e == nil || !ok {
		return
	}
	if set != nil {
		spelled := c.newFunction(d, c.scope, c.global)
		c.signature(spelled)
		var given []types.Type
		for _, p := range spelled.Params {
			given = append(given, p.Type)
		}
		candidates := set.funcs
		for _, t := range set.templates {
			if instance := c.deduceCall(d.At, t, explicit, given, spelled.Result); instance != nil {
				candidates = append([]*function{instance}, candidates...)
			}
		}
		for _, old := range candidates {
			if f := c.definitionOf(old, d, old.scope); f != nil {
				old.adopt(f)
				return
			}
		}
	}
	c.Errorf(d.At, "no template matches this specialization of '%s'", c.Text(d.Name.Sym))
}
