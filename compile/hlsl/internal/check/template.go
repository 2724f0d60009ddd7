package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/container"
)

// template is a template of a struct, function, alias or variable, or a specialisation of one.
// An instance is its declaration, checked in a scope that binds its parameters.
type template struct {
	name    *syntax.Name
	params  []*syntax.Param
	decl    syntax.Stmt
	scope   *scope
	ordinal int    // of a function's first declaration
	shape   string // which a function's declarations share

	instances       map[*argList]entity
	explicit        map[*argList]*template // the specialisations with no parameters, by identity
	specializations []*template            // the others
	definitions     []*syntax.Template     // of a struct's members, outside it
	defined         []*record              // the instances that those apply to
}

func (t *template) declaredAt() token.Pos { return t.name.At }

// record returns the struct that the template declares, or nil.
func (t *template) record() *syntax.Record {
	if vars, ok := t.decl.(*syntax.Vars); ok {
		return vars.Type.Record
	}
	return nil
}

// alias returns the type that the template is an alias of, or nil.
func (t *template) alias() *syntax.Type {
	if vars, ok := t.decl.(*syntax.Vars); ok && vars.Type.Mods.Has(token.Typedef) {
		return vars.Type
	}
	return nil
}

func (c *checker) template(d *syntax.Template) {
	c.needs2021(d.At, "templates")
	t := &template{name: declaredName(d.Decl), params: d.Params, decl: d.Decl, scope: c.scope, instances: map[*argList]entity{}}
	_, isFunction := d.Decl.(*syntax.Func)
	_, isVars := d.Decl.(*syntax.Vars)
	switch {
	case t.name != nil && t.name.Scope != nil && t.name.Scope.Templated && len(t.params) > 0:
		c.defineOutside(t.name.Scope, d)
	case isFunction:
		c.functionTemplate(t)
	case isVars && t.name != nil && (t.record() != nil || t.name.Scope == nil):
		c.typeTemplate(t)
	default:
		c.Errorf(d.At, "a template of this kind is not supported")
	}
}

// declaredName returns the one name that a template's declaration has, or nil.
func declaredName(d syntax.Stmt) *syntax.Name {
	switch d := d.(type) {
	case *syntax.Template:
		return declaredName(d.Decl)
	case *syntax.Func:
		return d.Name
	case *syntax.Vars:
		if d.Type.Record != nil {
			return d.Type.Record.Name
		} else if len(d.Names) == 1 {
			return d.Names[0].Name
		}
	}
	return nil
}

// typeTemplate declares the template of a struct, alias or variable, or a specialisation.
func (c *checker) typeTemplate(t *template) {
	old, declared := c.scope.own(t.name.Sym).(*template)
	switch {
	case t.name.Templated:
		if declared && old.record() == nil && t.record() == nil {
			c.specialize(old, t)
		} else if primary := c.recordTemplate(t.name); primary != nil && t.record() == nil {
			c.Errorf(t.name.At, "a variable cannot specialize the template of a struct")
		} else if primary != nil {
			c.specialize(primary, t)
		}
	case declared && old.record() != nil && t.record() != nil && !t.record().Defined:
	case declared && old.record() != nil && t.record() != nil && !old.record().Defined && len(old.params) == len(t.params):
		inheritDefaults(t.params, old.params)
		old.params, old.decl = t.params, t.decl
	default:
		c.declare(t.name, t)
	}
}

// inheritDefaults gives a later declaration the defaults of an earlier one, which still hold.
func inheritDefaults(later, earlier []*syntax.Param) {
	for i, p := range later {
		if p.Init == nil {
			p.Init = earlier[i].Init
		}
	}
}

// specialize adds a specialisation. A table may have thousands of explicit ones, so those are not tried in turn.
func (c *checker) specialize(primary, special *template) {
	var args []argument
	if len(special.params) == 0 && c.Try(func() {
		args, _ = c.templateArguments(special.name.Args)
		args, _ = c.bindTemplate(special.name.At, primary, args)
	}) {
		if primary.explicit == nil {
			primary.explicit = map[*argList]*template{}
		}
		// It may be declared before it is defined.
		key := c.identity(args)
		if old := primary.explicit[key]; old == nil || old.record() != nil && !old.record().Defined {
			primary.explicit[key] = special
		}
		return
	}
	primary.specializations = append(primary.specializations, special)
	c.Limit(special.name.At, container.Overloads, len(primary.specializations))
}

// recordTemplate returns the template of a struct that a name stands for, or nil after an error.
func (c *checker) recordTemplate(name *syntax.Name) *template {
	e := c.resolveType(name)
	if t, ok := e.(*template); ok && t.record() != nil {
		return t
	}
	if e != nil {
		c.Errorf(name.At, "'%s' is not the template of a struct", c.Text(name.Sym))
	}
	return nil
}

// defineOutside records the definition of a member outside the template of its struct.
func (c *checker) defineOutside(owner *syntax.Name, d *syntax.Template) {
	if primary := c.recordTemplate(owner); primary != nil {
		primary.definitions = append(primary.definitions, d)
		for _, r := range primary.defined {
			c.applyDefinition(r, d)
		}
	}
}

// applyDefinition gives an instance a static member's value or a member template's body.
// A plain method looks for its own when it is first called.
func (c *checker) applyDefinition(r *record, outside *syntax.Template) {
	if len(outside.Params) != len(r.args) {
		return
	}
	switch d := outside.Decl.(type) {
	case *syntax.Vars:
		c.within(c.bindAll(r.template.scope, outside.Params, r.args), func() { c.variables(d) })
	case *syntax.Template:
		if method, ok := d.Decl.(*syntax.Func); ok {
			home := c.bindAll(r.scope, outside.Params, r.args) // the struct, with its parameters as they are named here
			home.record = r
			member := &template{name: method.Name, params: d.Params, decl: method, scope: home, instances: map[*argList]entity{}}
			c.within(r.scope, func() { c.addFunctionTemplate(member) })
		}
	}
}

// findDefinition gives a method of a template's instance the body that is written outside the template.
func (c *checker) findDefinition(f *function) {
	r := f.scope.record
	if r == nil || r.template == nil {
		return
	}
	for _, outside := range r.template.definitions {
		d, ok := outside.Decl.(*syntax.Func)
		if !ok || d.Name.Sym != f.decl.Name.Sym || len(outside.Params) != len(r.args) {
			continue
		}
		if definition := c.definitionOf(f, d, c.bindAll(r.scope, outside.Params, r.args)); definition != nil {
			f.adopt(definition)
			return
		}
	}
}
