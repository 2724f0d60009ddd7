package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/container"
)

// record is what the checker knows about a struct or an enum besides its type.
type record struct {
	typ     types.Type
	scope   *scope
	methods []*function // its own, and those of the structs inside it
	started bool        // its definition has been reached

	template *template // that it is an instance of, if any
	args     []argument

	unpacked types.Type // once a cast has needed it
}

func (c *checker) newRecord(t types.Type, parent *scope) *record {
	r := &record{typ: t}
	r.scope = &scope{parent: parent, prefix: t.Name + "::", record: r}
	c.records[t.Def] = r
	for s := parent; s != nil && !s.lasting; s = s.parent {
		s.lasting = true
	}
	return r
}

// inTemplate reports whether a scope is inside an instance of a template.
func inTemplate(s *scope) bool {
	for ; s != nil; s = s.parent {
		if s.record != nil && s.record.template != nil {
			return true
		}
	}
	return false
}

// complete reports whether the size and members of t are known. It instantiates a template if that makes them so.
func (c *checker) complete(pos token.Pos, t types.Type) bool {
	if t.Kind != types.KindStruct || t.Complete {
		return true
	}
	if r := c.records[t.Def]; r.template != nil && !r.started {
		c.instantiateRecord(pos, r)
	}
	if !t.Complete {
		c.Errorf(pos, "type '%v' is incomplete here", t)
	}
	return t.Complete
}

// record declares or defines a struct.
func (c *checker) record(d *syntax.Record) types.Type {
	var r *record
	if d.Name == nil {
		r = c.newRecord(types.NewStruct(anonymous), c.scope)
	} else if r = c.declaredRecord(d.Name); r == nil {
		r = c.newRecord(types.NewStruct(c.qualified(d.Name)), c.scope)
		c.declare(d.Name, &typeName{d.Name.At, qualifiedType{Type: r.typ}})
	}
	if d.Defined && r.started {
		c.redefinition(d.Name, r.scope.at)
	} else if d.Defined {
		c.defineRecord(r, d)
	}
	return r.typ
}

const anonymous = "anon"

// declaredRecord returns the struct that an earlier declaration gave this name, or nil.
func (c *checker) declaredRecord(name *syntax.Name) *record {
	e := c.scope.own(name.Sym)
	if name.Scope != nil {
		e = c.resolveType(name)
	}
	if t, ok := e.(*typeName); ok && t.Kind == types.KindStruct {
		return c.records[t.Def]
	}
	return nil
}

func (c *checker) defineRecord(r *record, d *syntax.Record) {
	r.started, r.scope.at = true, d.At
	c.within(r.scope, func() {
		for _, base := range d.Bases {
			c.inherit(r, base)
		}
		c.declarations(d.Members)
	})
	r.typ.Complete = true
	c.Limit(d.At, container.TypeSize, r.typ.NumLeaves())
	c.Limit(d.At, container.StructMembers, r.typ.NumMembers())
	if inTemplate(r.scope) {
		return
	}
	if outer := r.scope.parent.record; outer != nil && !outer.typ.Complete { // they can use all of that too
		outer.methods = append(outer.methods, r.methods...)
		return
	}
	for _, f := range r.methods {
		c.signature(f)
	}
	for _, f := range r.methods {
		if c.refuseDuplicate(f); f.defined {
			c.functionBody(f)
		}
	}
}

func (c *checker) inherit(r *record, spelled *syntax.Type) {
	base := c.typeOf(spelled).Type
	switch {
	case !base.IsValid() || !c.complete(spelled.At, base):
		return
	case base.Kind != types.KindStruct:
		c.Errorf(spelled.At, "base '%v' is not a struct", base)
		return
	case r.typ.Base() == nil:
		f := &types.Field{Type: base}
		f.Name, f.Pos, f.IsBase = base.Name, spelled.At, true
		r.typ.Add(f)
		r.scope.imports = append(r.scope.imports, c.records[base.Def].scope)
	case base.NumLeaves() > 0: // further bases can only be interfaces
		c.Errorf(spelled.At, "a struct can have only one base with fields, and it must come first")
	}
}

// field adds a field to the struct that is being defined.
func (c *checker) field(decl *syntax.Vars, base qualifiedType, d *syntax.Declarator) {
	owner, t := c.scope.record.typ, c.objectType(base, d)
	d = c.separateWidth(d, t.Type)
	f := &types.Field{Type: t.Type, Decor: c.decor(decl.Attrs, decl.Type, t, d)}
	switch {
	case decl.Type.Mods.Has(token.Const):
		c.Errorf(decl.At, "a field cannot be const")
	case d.Init != nil:
		c.Errorf(d.Init.Pos(), "a field cannot have a default value")
	case t.IsOpen():
		c.Errorf(d.At, "an array in a struct needs a size")
	case d.Width != nil && t.IsValid():
		if c.needs2021(d.At, "bit fields"); d.Annotations != nil {
			c.Errorf(d.At, "a bit field cannot have a semantic")
		}
		width, ok := c.integer(d.Width, "the width of a bit field")
		if bits := t.Scalar.Bits(); t.NumLeaves() != 1 || t.Scalar == types.NoScalar || t.Scalar.IsFloat() {
			c.Errorf(d.At, "a bit field cannot have type '%v'", t.Type)
		} else if ok && width == 0 && d.Name == nil {
			owner.EndUnit()
			return
		} else if f.Width = width; ok && (width < 1 || width > bits) {
			c.Errorf(d.Width.Pos(), "the width of this bit field must be from 1 to %d, not %d", bits, width)
		}
	}
	owner.Add(f)
	c.declare(d.Name, &field{Field: f, owner: owner})
}

// anonymousField adds a struct with no name and no declarator as a field, whose members become the owner's.
func (c *checker) anonymousField(pos token.Pos, t types.Type) {
	owner, f := c.scope.record.typ, &types.Field{Type: t}
	f.Pos = pos
	owner.Add(f)
	for _, e := range c.records[t.Def].scope.entries {
		if inner, ok := e.entity.(*field); ok {
			c.declare(&syntax.Name{Node: syntax.Node{At: inner.Pos}, Sym: e.sym}, &field{Field: f, owner: owner, inner: inner})
		}
	}
}

// separateWidth tells a bit field whose width is a named constant from a field with a semantic.
func (c *checker) separateWidth(d *syntax.Declarator, t types.Type) *syntax.Declarator {
	if len(d.Annotations) != 1 || c.Version < version2021 || t.NumLeaves() != 1 || !t.Scalar.IsInteger() {
		return d
	}
	name := &syntax.Name{Node: d.Annotations[0].Node, Sym: c.Intern(d.Annotations[0].Name)}
	isWidth := false
	switch e := c.lookup(c.scope, name.Sym).(type) {
	case variable:
		_, isWidth = tree.Constant(c.reference(name.At, e.Var))
	case constant:
		isWidth = e.T.Kind == types.KindScalar // a template's parameter; an enumerator may well share a semantic's name
	}
	if isWidth {
		return &syntax.Declarator{Node: d.Node, Name: d.Name, Dims: d.Dims, Width: name}
	}
	return d
}

func (c *checker) enum(d *syntax.Enum) types.Type {
	t := types.Type{Kind: types.KindEnum, Scalar: types.Int, Def: &types.Def{Name: anonymous, Scoped: d.Scoped}}
	t.Natural = !d.Scoped && d.Underlying == nil
	if d.Underlying != nil {
		if under := c.typeOf(d.Underlying).Type; under.Kind == types.KindScalar && !under.Scalar.IsFloat() {
			t.Scalar = under.Scalar
		} else if under.IsValid() {
			c.Errorf(d.Underlying.At, "'%v' cannot underlie an enum", under)
		}
	}
	if d.Name != nil {
		t.Name = c.qualified(d.Name)
		c.declare(d.Name, &typeName{d.Name.At, qualifiedType{Type: t}})
	}
	// Inside the braces an enumerator is a plain integer, even that of an enum class.
	inside, outside := c.scope.nested(), c.newRecord(t, c.scope).scope
	next := uint64(0)
	for _, v := range d.Values {
		c.within(inside, func() {
			if v.Init != nil {
				n, _ := c.integer(v.Init, "an enumerator")
				next = normalize(t.Scalar, uint64(n))
			}
			c.declare(v.Name, constant{c.scalarConst(v.At, types.Of(t.Scalar), next)})
		})
		t.Natural = t.Natural && int64(next) >= 0
		value := constant{c.scalarConst(v.At, t, next)}
		if outside.add(v.Name.Sym, value); !d.Scoped && inside.own(v.Name.Sym).declaredAt() == v.At {
			c.declare(v.Name, value)
		}
		next = normalize(t.Scalar, next+1)
	}
	return t
}

// selectMember is selectField for what a name stands for.
func (c *checker) selectMember(pos token.Pos, x tree.Expr, f *field) tree.Expr {
	for ; f != nil; f = f.inner {
		x = c.selectField(pos, x, f.Field, f.owner)
	}
	return x
}

// selectField returns a field of x, which is a struct or derives from the one that has the field.
func (c *checker) selectField(pos token.Pos, x tree.Expr, f *types.Field, owner types.Type) tree.Expr {
	return fold(c.fields.New(tree.Field{Typed: node(pos, f.Type), X: c.asBase(x, owner), Field: f}))
}

// asBase returns the part of x that has the type of one of its bases, or x itself.
func (c *checker) asBase(x tree.Expr, base types.Type) tree.Expr {
	for t := x.Type(); t != base && t.Base() != nil; t = x.Type() {
		x = c.selectField(x.Pos(), x, t.Base(), t)
	}
	return x
}
