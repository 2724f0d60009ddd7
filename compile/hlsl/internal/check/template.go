package check

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

// template is a template of a struct, function, alias or variable, or a specialisation of a struct's.
// An instance is its declaration, checked in a scope that binds its parameters.
type template struct {
	name   *syntax.Name
	params []*syntax.Param
	decl   syntax.Stmt
	scope  *scope

	instances       map[*argList]entity
	specializations []*template
	definitions     []*syntax.Template // of a struct's methods, outside it
}

func (t *template) declaredAt() token.Pos { return t.name.At }

// record returns the struct that the template declares, or nil.
func (t *template) record() *syntax.Record {
	if vars, ok := t.decl.(*syntax.Vars); ok {
		return vars.Type.Record
	}
	return nil
}

// argument is a template argument: a type, or a value of that type.
type argument struct {
	qualifiedType
	isValue bool
	bits    uint64
}

func (a argument) String() string {
	if a.isValue {
		return strconv.FormatInt(int64(a.bits), 10)
	}
	return a.Type.String()
}

// same reports whether two arguments name one instance.
func (a argument) same(b argument) bool {
	return a.isValue == b.isValue && a.bits == b.bits && (a.isValue || a.Type == b.Type)
}

// argList is an interned list of arguments, so that a pointer identifies an instance.
type argList struct {
	before *argList
	last   argument
}

func (c *checker) intern(args []argument) (list *argList) {
	if c.lists == nil {
		c.lists = map[argList]*argList{}
	}
	for _, arg := range args {
		key := argList{list, arg}
		if c.lists[key] == nil {
			c.lists[key] = &key
		}
		list = c.lists[key]
	}
	return list
}

// maxNameLength bounds the name of an instance, which nesting could double at every level.
const maxNameLength = 256

func (c *checker) instanceName(t *template, args []argument) string {
	var list []string
	for _, arg := range args {
		list = append(list, arg.String())
	}
	text := strings.Join(list, ", ")
	if len(text) > maxNameLength {
		text = text[:maxNameLength] + "..."
	}
	return t.scope.prefix + c.Text(t.name.Sym) + "<" + text + ">"
}

func (c *checker) template(d *syntax.Template) {
	c.needs2021(d.At, "templates")
	t := &template{params: d.Params, decl: d.Decl, scope: c.scope, instances: map[*argList]entity{}}
	switch decl := d.Decl.(type) {
	case *syntax.Func:
		t.name = decl.Name
		c.functionTemplate(t, d)
		return
	case *syntax.Vars:
		if r := t.record(); r != nil {
			t.name = r.Name
		} else if len(decl.Names) == 1 {
			t.name = decl.Names[0].Name
		}
	}
	if t.name == nil || t.record() == nil && (t.name.Scope != nil || t.name.Templated) {
		c.Errorf(d.At, "a template of this kind is not supported")
		return
	}
	old, declared := c.scope.own(t.name.Sym).(*template)
	switch {
	case t.name.Templated:
		if primary := c.recordTemplate(t.name); primary != nil {
			primary.specializations = append(primary.specializations, t)
		}
	case declared && old.record() != nil && t.record() != nil && !t.record().Defined:
	case declared && old.record() != nil && t.record() != nil && !old.record().Defined && len(old.params) == len(t.params):
		for i, p := range t.params { // the defaults of the first declaration still hold
			if p.Init == nil {
				p.Init = old.params[i].Init
			}
		}
		old.params, old.decl = t.params, t.decl
	default:
		c.declare(t.name, t)
	}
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

func (c *checker) functionTemplate(t *template, d *syntax.Template) {
	switch owner := t.name.Scope; {
	case len(t.params) == 0:
		c.specializeFunction(d.Decl.(*syntax.Func))
	case owner != nil && owner.Templated:
		if primary := c.recordTemplate(owner); primary != nil {
			primary.definitions = append(primary.definitions, d)
		}
	default:
		if owner != nil {
			t.scope = c.scopeNamed(owner)
		}
		if t.scope != nil {
			c.within(t.scope, func() { c.addFunctionTemplate(t) })
		}
	}
}

// addFunctionTemplate adds an overload, or the body of one that has only been declared.
func (c *checker) addFunctionTemplate(t *template) {
	set, d := c.overloadSet(t.name), t.decl.(*syntax.Func)
	for _, old := range set.templates {
		if declared := old.decl.(*syntax.Func); declared.Body == nil && c.shape(old) == c.shape(t) {
			d.Result.Mods |= declared.Result.Mods & syntax.Modifier(token.Static)
			old.params, old.decl = t.params, d
			for _, instance := range old.instances {
				if f, ok := instance.(*function); ok && f.decl == declared {
					f.decl = d
				}
			}
			return
		}
	}
	set.templates = append(set.templates, t)
}

// shape returns a text that two declarations of one function template share.
func (c *checker) shape(t *template) string {
	text := strconv.Itoa(len(t.params))
	for _, p := range t.decl.(*syntax.Func).Params {
		if text += "," + strconv.Itoa(len(p.Dims)); p.Type.Name != nil {
			text += c.Text(p.Type.Name.Sym)
		}
	}
	return text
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

// findDefinition gives a method of a template's instance the body that is written outside the template.
func (c *checker) findDefinition(f *function) {
	r := f.scope.record
	if r == nil || r.template == nil {
		return
	}
	for _, outside := range r.template.definitions {
		d := outside.Decl.(*syntax.Func)
		if d.Name.Sym != f.decl.Name.Sym || len(outside.Params) != len(r.args) {
			continue
		}
		if definition := c.definitionOf(f, d, bindAll(r.scope, outside.Params, r.args)); definition != nil {
			f.adopt(definition)
			return
		}
	}
}

// templateArguments evaluates arguments before it is known which parameters they are for.
func (c *checker) templateArguments(spelled []syntax.Expr) (args []argument, ok bool) {
	for _, e := range spelled {
		arg := c.templateArgument(e)
		if !arg.IsValid() {
			return nil, false
		}
		args = append(args, arg)
	}
	return args, true
}

func (c *checker) templateArgument(e syntax.Expr) argument {
	name, _ := e.(*syntax.Name)
	if t, ok := e.(*syntax.Type); ok {
		if name = t.Name; name == nil || t.Mods != 0 || t.Dims != nil || c.namesType(name) {
			return argument{qualifiedType: c.typeOf(t)}
		}
		e = name
	} else if name != nil && c.namesType(name) {
		return argument{qualifiedType: c.typeOf(&syntax.Type{Node: name.Node, Name: name})}
	}
	value := c.expr(e)
	leaves, ok := tree.Constant(value)
	if t := value.Type(); !ok || len(leaves) != 1 || t.Scalar.IsFloat() {
		c.unsuited(value, "a template argument of type '%v' must be an integer constant")
		return argument{}
	}
	return argument{qualifiedType{Type: value.Type()}, true, leaves[0]}
}

// namesType reports whether a name that could be a type or a value is not a value.
func (c *checker) namesType(name *syntax.Name) bool {
	var e entity
	c.Try(func() { e = c.resolve(name) })
	switch e := e.(type) {
	case variable, constant, *field:
		return false
	case *template:
		vars, ok := e.decl.(*syntax.Vars)
		return ok && (vars.Type.Record != nil || vars.Type.Mods.Has(token.Typedef))
	}
	return true
}

func bindOne(s *scope, p *syntax.Param, arg argument) {
	switch {
	case p.Name == nil:
	case arg.isValue:
		s.add(p.Name.Sym, constant{scalarConst(p.At, arg.Type, arg.bits)})
	default:
		s.add(p.Name.Sym, &typeName{p.At, arg.qualifiedType})
	}
}

func bindAll(parent *scope, params []*syntax.Param, args []argument) *scope {
	s := parent.nested()
	for i, p := range params {
		bindOne(s, p, args[i])
	}
	return s
}

// bind matches arguments to a template's parameters. Those that are missing or
// invalid take their defaults. It returns them all and a scope that has them, or nil.
func (c *checker) bindTemplate(pos token.Pos, t *template, given []argument) (args []argument, s *scope) {
	if len(given) > len(t.params) {
		c.Errorf(pos, "too many template arguments for '%s'", c.Text(t.name.Sym))
		return nil, nil
	}
	args, s = make([]argument, len(t.params)), t.scope.nested()
	copy(args, given)
	before := c.Errors
	c.within(s, func() {
		for i := 0; i < len(args) && c.Errors == before; i++ {
			args[i] = c.fitArgument(pos, t, t.params[i], args[i])
			bindOne(s, t.params[i], args[i])
		}
	})
	if c.Errors != before {
		return nil, nil
	}
	return args, s
}

func (c *checker) fitArgument(pos token.Pos, t *template, p *syntax.Param, arg argument) argument {
	if !arg.IsValid() && p.Init != nil {
		c.instantiating(pos, c.Text(t.name.Sym), func() { arg = c.templateArgument(p.Init) })
	}
	switch {
	case !arg.IsValid():
		c.Errorf(pos, "too few template arguments for '%s'", c.Text(t.name.Sym))
	case arg.isValue && p.Type == nil:
		c.Errorf(pos, "'%s' takes a type where it has the value %v", c.Text(t.name.Sym), arg)
	case !arg.isValue && p.Type != nil:
		c.Errorf(pos, "'%s' takes a value where it has the type '%v'", c.Text(t.name.Sym), arg)
	case arg.isValue:
		want := c.typeOf(p.Type).Type
		if leaves, ok := tree.Constant(c.convert(scalarConst(pos, arg.Type, arg.bits), want)); ok && len(leaves) == 1 {
			arg.Type, arg.bits = want, leaves[0]
		}
	}
	return arg
}

// instanceNamed returns the instance of a struct, alias or variable that a name asks for, or nil.
func (c *checker) instanceNamed(t *template, name *syntax.Name) entity {
	if !name.Templated {
		c.Errorf(name.At, "template '%s' needs arguments", c.Text(name.Sym))
		return nil
	}
	given, ok := c.templateArguments(name.Args)
	if !ok {
		return nil
	}
	args, s := c.bindTemplate(name.At, t, given)
	if s == nil {
		return nil
	}
	key := c.intern(args)
	if e := t.instances[key]; e != nil {
		return e
	}
	if t.record() != nil {
		r := c.newRecord(types.NewStruct(c.instanceName(t, args)), s)
		r.template, r.args = t, args
		t.instances[key] = &typeName{t.name.At, qualifiedType{Type: r.typ}}
		return t.instances[key]
	}
	before := c.Errors
	s.namespace = true
	c.instantiating(name.At, c.instanceName(t, args), func() { c.within(s, func() { c.declaration(t.decl) }) })
	if c.Errors == before {
		t.instances[key] = s.own(t.name.Sym)
	}
	return t.instances[key]
}

// instantiateRecord defines an instance by the most specialised declaration that fits it.
func (c *checker) instantiateRecord(pos token.Pos, r *record) {
	chosen, s, best := r.template, bindAll(r.template.scope, r.template.params, r.args), -1
	c.instantiating(pos, r.typ.Name, func() {
		for _, special := range r.template.specializations {
			if bound := c.deduceSpecialization(pos, special, r); bound != nil && special.weight() > best {
				chosen, s, best = special, bound, special.weight()
			}
		}
		if d := chosen.record(); d.Defined {
			r.scope.parent = s.nested()
			r.scope.parent.add(r.template.name.Sym, &typeName{d.At, qualifiedType{Type: r.typ}})
			c.Aloud(func() { c.defineRecord(r, d) })
		}
	})
}

// instantiateFunction returns the instance of a function template, or nil if its signature cannot be formed.
func (c *checker) instantiateFunction(pos token.Pos, t *template, given []argument) (f *function) {
	formed := c.Try(func() {
		args, s := c.bindTemplate(pos, t, given)
		if s == nil {
			return
		}
		key, before := c.intern(args), c.Errors
		if f, _ = t.instances[key].(*function); f != nil {
			return
		}
		f = c.newFunction(t.decl.(*syntax.Func), s, t.scope)
		f.Name, f.template = c.instanceName(t, args), t
		if c.instantiating(pos, f.Name, func() { c.signature(f) }); c.Errors == before {
			t.instances[key] = f
		}
	})
	if !formed {
		return nil
	}
	return f
}
