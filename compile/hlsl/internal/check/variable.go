package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

// variables checks a declaration of variables, fields or typedefs.
func (c *checker) variables(decl *syntax.Vars) tree.Block {
	if c.subobjects(decl) || c.effectObjects(decl) {
		return nil
	}
	if decl.Attrs != nil {
		decl = &syntax.Vars{Node: decl.Node, Attrs: c.usable(decl.Attrs), Type: decl.Type, Names: decl.Names}
	}
	var base qualifiedType
	inferred := c.isAuto(decl.Type)
	if !inferred {
		base = c.typeOf(decl.Type)
	}
	if r := decl.Type.Record; r != nil && r.Name == nil && decl.Names == nil && c.scope.record != nil {
		c.anonymousField(decl.At, base.Type)
	}
	var stmts tree.Block
	for _, d := range decl.Names {
		switch mods := decl.Type.Mods; {
		case mods.Has(token.Typedef):
			c.typedef(decl.Type, base, d)
		case d.Name != nil && d.Name.Scope != nil:
			c.defineStaticMember(base, d)
		case c.body != nil:
			c.refuse(decl.Type, "a local variable", 1<<token.Static)
			if d.Annotations != nil && d.Annotations[0].Args == nil {
				c.Errorf(d.Annotations[0].At, "a local variable cannot have a semantic")
			}
			stmts = append(stmts, tree.Declare{Var: c.variable(decl, base, d, inferred)})
		case mods.Has(token.Static) || mods.Has(token.GroupShared):
			c.refuse(decl.Type, "a static variable", 1<<token.Static|1<<token.GroupShared|1<<token.Inline)
			c.variable(decl, base, d, inferred)
		case c.scope.record != nil:
			c.refuse(decl.Type, "a field", interpolations)
			c.field(decl, base, d)
		default:
			c.refuse(decl.Type, "a global variable", 1<<token.Extern|1<<token.Uniform|1<<token.Shared|1<<token.NoInterpolation)
			c.external(decl, base, d)
		}
	}
	return stmts
}

// effectObjects reports whether a declaration is of objects that only the effects framework had, which it ignores.
func (c *checker) effectObjects(decl *syntax.Vars) bool {
	name := decl.Type.Name
	if name == nil || name.Scope != nil {
		return false
	}
	switch c.Text(name.Sym) {
	case "texture", "Texture", "BlendState", "DepthStencilState", "RasterizerState", "DepthStencilView", "RenderTargetView",
		"VertexShader", "HullShader", "DomainShader", "GeometryShader", "PixelShader", "ComputeShader",
		"vertexshader", "pixelshader", "vertexfragment", "pixelfragment":
		if c.lookupType(c.scope, name.Sym) == nil && c.scope.record == nil {
			c.Warnf(decl.At, "effects-syntax", "effect object ignored: effect syntax is deprecated")
			return true
		}
	}
	return false
}

// isAuto reports whether the variables of a declaration take the types of their values.
func (c *checker) isAuto(t *syntax.Type) bool {
	return t.Name != nil && c.Text(t.Name.Sym) == "auto" && (c.body != nil || t.Mods.Has(token.Static))
}

func (c *checker) typedef(spelled *syntax.Type, t qualifiedType, d *syntax.Declarator) {
	c.refuse(spelled, "a typedef", 1<<token.Typedef)
	if d.Name == nil || d.Init != nil {
		c.Errorf(d.At, "a typedef takes a name and no value")
		return
	}
	if spelled.Record != nil && t.Name == anonymous {
		t.Name = c.qualified(d.Name)
	}
	t.Type = c.arrayOf(d.At, t.Type, d.Dims)
	c.declare(d.Name, &typeName{d.At, t})
}

// variable declares a local, static or groupshared variable.
func (c *checker) variable(decl *syntax.Vars, base qualifiedType, d *syntax.Declarator, inferred bool) *tree.Var {
	t := c.objectType(base, d)
	v, mods := c.vars.New(tree.Var{Type: t.Type, Decor: c.decor(decl.Attrs, decl.Type, t, d)}), decl.Type.Mods
	v.Const = (t.mods | mods).Has(token.Const)
	switch {
	case mods.Has(token.GroupShared):
		v.Storage = tree.Shared
	case mods.Has(token.Static):
		v.Storage = tree.Static
	}
	if v.Storage != tree.Local {
		v.Name, v.InFunction = c.scope.prefix+v.Name, c.body != nil
		c.program.Globals = append(c.program.Globals, v)
		c.builtInVariable(v, decl.Attrs)
	}
	if inferred && d.Init != nil {
		value := c.value(d.Init)
		v.Type = value.Type().With(value.Type().Scalar.Concrete())
		v.Init = c.convert(value, v.Type)
	}
	if c.declare(d.Name, variable{v}); !inferred {
		c.initialize(v, d)
	}
	switch {
	case d.Init != nil && v.Storage == tree.Shared:
		c.Warnf(d.At, "ignored-initializer", "the initial value of a groupshared variable is ignored")
		v.Init = nil
	case d.Init != nil:
	case inferred:
		c.Errorf(d.At, "a variable of type 'auto' needs a value")
	case v.Type.IsOpen():
		c.Errorf(d.At, "an array needs a size or a value")
		v.Type = types.Invalid
	}
	return v
}

func (c *checker) initialize(v *tree.Var, d *syntax.Declarator) {
	if d.Init != nil {
		before := c.effects
		v.Init = c.initializer(d.Init, v.Type)
		v.Type, v.Effects = v.Init.Type(), c.effects != before
		if leaves, ok := tree.Constant(v.Init); ok { // it may be the name of another constant
			v.Init = &tree.Const{Typed: node(d.At, v.Type), Leaves: leaves}
		}
	}
}

// defineStaticMember gives a value to a static variable that a struct has declared.
func (c *checker) defineStaticMember(base qualifiedType, d *syntax.Declarator) {
	e := c.resolve(d.Name)
	v, ok := e.(variable)
	switch t := c.objectType(base, d).Type; {
	case e == nil || !t.IsValid():
	case !ok || v.Storage != tree.Static:
		c.Errorf(d.At, "'%s' is not a static member", c.Text(d.Name.Sym))
	case v.Init != nil && d.Init != nil:
		c.redefinition(d.Name, v.Pos)
	case t.Innermost() != v.Type.Innermost():
		c.Errorf(d.At, "'%s' was declared with type '%v', not '%v'", v.Name, v.Type, t)
	default:
		c.within(c.scopeNamed(d.Name.Scope), func() { c.initialize(v.Var, d) })
	}
}

// initializer returns the value that an expression or a list in braces gives to a
// variable of type t. Its type is t, with the size filled in if t leaves that open.
func (c *checker) initializer(init syntax.Expr, t types.Type) tree.Expr {
	open := t.IsOpen()
	list, ok := init.(*syntax.List)
	if !ok {
		value := c.expr(init)
		if open && value.Type().Kind == types.KindArray && value.Type().Elem == t.Elem {
			return value
		}
		return c.convert(value, t)
	}
	items := c.flattenList(nil, list)
	if open && t.Elem.NumLeaves() > 0 {
		each := t.Elem.NumLeaves()
		t = c.table.Array(t.Elem, max((countLeaves(items)+each-1)/each, 1))
	}
	return c.construct(list.At, t, items)
}

// flattenList appends the values in a list. Inner braces mean nothing in HLSL.
func (c *checker) flattenList(items []tree.Expr, list *syntax.List) []tree.Expr {
	for _, item := range list.Items {
		if inner, ok := item.(*syntax.List); ok {
			items = c.flattenList(items, inner)
		} else {
			items = append(items, c.expr(item))
		}
	}
	return items
}
