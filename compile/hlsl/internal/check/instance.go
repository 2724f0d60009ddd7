package check

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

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

// essence returns the argument without what does not tell two instances apart.
func (a argument) essence() argument {
	if a.isValue {
		return argument{isValue: true, bits: a.bits}
	}
	return argument{qualifiedType: qualifiedType{Type: a.Type, mods: a.mods & (1 << token.Const)}}
}

// same reports whether two arguments name one instance.
func (a argument) same(b argument) bool { return a.essence() == b.essence() }

// argList is an interned list of arguments, so that a pointer identifies an instance.
type argList struct {
	before *argList
	last   argument
}

func (l *argList) all() []argument {
	if l == nil {
		return nil
	}
	return append(l.before.all(), l.last)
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

// identity returns a list that all the same arguments share.
func (c *checker) identity(args []argument) *argList {
	essences := make([]argument, len(args))
	for i, arg := range args {
		essences[i] = arg.essence()
	}
	return c.intern(essences)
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
		return e.record() != nil || e.alias() != nil
	}
	return true
}

func (c *checker) bindOne(s *scope, p *syntax.Param, arg argument) {
	switch {
	case p.Name == nil:
	case arg.isValue:
		s.add(p.Name.Sym, constant{c.scalarConst(p.At, arg.Type, arg.bits)})
	default:
		s.add(p.Name.Sym, &typeName{p.At, arg.qualifiedType})
	}
}

func (c *checker) bindAll(parent *scope, params []*syntax.Param, args []argument) *scope {
	s := parent.nested()
	for i, p := range params {
		c.bindOne(s, p, args[i])
	}
	return s
}

// bindTemplate matches arguments to a template's parameters. Those that are missing or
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
			c.bindOne(s, t.params[i], args[i])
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
		if leaves, ok := tree.Constant(c.convert(c.scalarConst(pos, arg.Type, arg.bits), want)); ok && len(leaves) == 1 {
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
	c.instantiating(name.At, c.instanceName(t, args), func() {
		var chosen *template
		chosen, s = c.mostSpecialized(name.At, t, args)
		s.namespace = true
		c.within(s, func() { c.declaration(chosen.decl) })
	})
	if c.Errors == before {
		t.instances[key] = s.own(t.name.Sym)
	}
	return t.instances[key]
}

// mostSpecialized returns the declaration that defines an instance, and a scope that binds its parameters.
func (c *checker) mostSpecialized(pos token.Pos, primary *template, args []argument) (*template, *scope) {
	if primary.explicit != nil {
		if special := primary.explicit[c.identity(args)]; special != nil {
			return special, special.scope.nested()
		}
	}
	chosen, s, best := primary, c.bindAll(primary.scope, primary.params, args), -1
	for _, special := range primary.specializations {
		if bound := c.deduceSpecialization(pos, special, primary, args); bound != nil && special.weight() > best {
			chosen, s, best = special, bound, special.weight()
		}
	}
	return chosen, s
}

// instantiateRecord defines an instance of a struct.
func (c *checker) instantiateRecord(pos token.Pos, r *record) {
	c.instantiating(pos, r.typ.Name, func() {
		chosen, s := c.mostSpecialized(pos, r.template, r.args)
		if d := chosen.record(); d.Defined {
			r.scope.parent = s.nested()
			r.scope.parent.add(r.template.name.Sym, &typeName{d.At, qualifiedType{Type: r.typ}})
			c.Aloud(func() { c.defineRecord(r, d) })
		}
		if t := r.template; chosen == t && r.typ.Complete {
			t.defined = append(t.defined, r)
			for _, outside := range t.definitions {
				c.Aloud(func() { c.applyDefinition(r, outside) })
			}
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
		f.Name, f.template, f.ordinal = c.instanceName(t, args), t, t.ordinal
		if c.instantiating(pos, f.Name, func() { c.signature(f) }); c.Errors == before {
			t.instances[key] = f
		}
	})
	if !formed {
		return nil
	}
	return f
}
