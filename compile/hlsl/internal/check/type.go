package check

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/container"
)

// qualifiedType is a type with the modifiers that a typedef or a template argument carries along.
type qualifiedType struct {
	types.Type
	mods syntax.Modifiers
}

// rowMajor reports whether a type is a row-major matrix or an array of them.
func (c *checker) rowMajor(q qualifiedType) bool {
	byRows := q.mods.Has(token.RowMajor) || c.RowMajor && !q.mods.Has(token.ColumnMajor)
	return byRows && q.Innermost().Kind == types.KindMatrix
}

// orderOf reports whether the matrix that an expression gives counts as row major.
func (c *checker) orderOf(e tree.Expr) bool {
	switch e := e.(type) {
	case *tree.Binary:
		return c.orderOf(e.X)
	case *tree.Call:
		return e.Func.Decor.RowMajor
	}
	if decor := tree.DeclarationOf(e); decor != nil {
		return decor.RowMajor
	}
	return c.RowMajor
}

// Sets of modifiers.
const (
	orders syntax.Modifiers = 1<<token.RowMajor | 1<<token.ColumnMajor
	norms  syntax.Modifiers = 1<<token.UNorm | 1<<token.SNorm

	// carried are those that are part of a type, and not of a declaration.
	carried = orders | norms | 1<<token.Const | 1<<token.GloballyCoherent

	interpolations syntax.Modifiers = 1<<token.Linear | 1<<token.NoInterpolation | 1<<token.NoPerspective |
		1<<token.Centroid | 1<<token.Sample | 1<<token.Center
	roles syntax.Modifiers = 1<<token.Point | 1<<token.Line | 1<<token.LineAdj | 1<<token.Triangle | 1<<token.TriangleAdj |
		1<<token.Vertices | 1<<token.Indices | 1<<token.Primitives | 1<<token.Payload | 1<<token.Uniform
)

// typeOf returns the type that t spells, which may be a struct that is not complete yet.
func (c *checker) typeOf(t *syntax.Type) qualifiedType {
	var q qualifiedType
	switch {
	case t.Record != nil:
		q.Type = c.record(t.Record)
	case t.Tagged && t.Name.Scope == nil && c.lookupType(c.scope, t.Name.Sym) == nil:
		q.Type = c.record(&syntax.Record{Node: t.Node, Name: t.Name})
	case t.Enum != nil:
		q.Type = c.enum(t.Enum)
	case t.Of != nil:
		x := c.expr(t.Of)
		if ref, ok := x.(*tree.Ref); ok && ref.Var.Const {
			q.mods = 1 << token.Const
		}
		q.Type = x.Type()
	default:
		q = c.typeFrom(c.resolveType(t.Name), t.Name)
	}
	if t.Mods&orders != 0 {
		q.mods &^= orders
	}
	if q.mods |= t.Mods & carried; q.mods&orders == 0 && q.Innermost().Kind == types.KindMatrix {
		q.mods |= t.Packing
	}
	if t.Mods != 0 && q.IsValid() {
		q.Type = c.modified(t, q.Type)
	}
	q.Type = c.arrayOf(t.At, q.Type, t.Dims)
	return q
}

// modified checks that t's modifiers suit its type, and applies unsigned.
func (c *checker) modified(t *syntax.Type, base types.Type) types.Type {
	element := base.Innermost()
	writable := element.Kind == types.KindObject && element.Resource.Writable
	for _, rule := range [...]struct {
		words syntax.Modifiers
		fits  bool
		what  string
	}{
		{orders, element.Kind == types.KindMatrix, "a matrix"},
		{norms, element.Scalar.IsFloat(), "a floating-point type"},
		{1 << token.Unsigned, base.IsNumeric() && base.Scalar.IsInteger(), "an integer type"},
		{1 << token.GloballyCoherent, writable, "a writable resource"},
	} {
		switch used := t.Mods & rule.words; {
		case used != 0 && !rule.fits:
			c.Errorf(t.At, "'%s' can only be used with %s", used.First().Spelling(), rule.what)
			return base
		case used&(used-1) != 0:
			c.Errorf(t.At, "'%s' conflicts with another modifier", used.First().Spelling())
		}
	}
	if t.Mods.Has(token.Unsigned) {
		return base.With(base.Scalar.Unsigned())
	}
	return base
}

// typeFrom returns the type that an entity and the template arguments of its name stand for.
func (c *checker) typeFrom(e entity, name *syntax.Name) qualifiedType {
	if t, ok := e.(*typeName); ok && name.Templated && c.records[t.Def] != nil && c.records[t.Def].template != nil {
		e = c.records[t.Def].template // inside an instance, the template's name is the instance's too
	}
	switch e := e.(type) {
	case nil:
	case *typeName:
		if name.Templated && e.IsValid() {
			c.Errorf(name.At, "'%s' is not a template", c.Text(name.Sym))
		}
		return e.qualifiedType
	case *genericType:
		return qualifiedType{Type: c.generic(e, name)}
	case *template:
		return c.typeFrom(c.instanceNamed(e, name), &syntax.Name{Node: name.Node, Sym: name.Sym})
	default:
		c.Errorf(name.At, "'%s' is not a type", c.Text(name.Sym))
	}
	return qualifiedType{}
}

// objectType returns the type of a variable, field or parameter, which is complete and not void.
func (c *checker) objectType(base qualifiedType, d *syntax.Declarator) qualifiedType {
	if base.Kind == types.KindVoid {
		c.Errorf(d.At, "a variable cannot have type 'void'")
		return qualifiedType{}
	}
	if base.Type = c.arrayOf(d.At, base.Type, d.Dims); !c.complete(d.At, base.Type) {
		return qualifiedType{}
	}
	return base
}

// arrayOf applies dimensions to an element type. Only the first may be left open.
func (c *checker) arrayOf(pos token.Pos, t types.Type, dims []syntax.Expr) types.Type {
	for i := len(dims) - 1; i >= 0 && t.IsValid(); i-- {
		c.Limit(pos, container.SyntaxDepth, len(dims))
		length, ok := 0, c.complete(pos, t)
		switch {
		case !ok:
		case t.Kind == types.KindVoid || t.IsOpen():
			c.Errorf(pos, "an array cannot have elements of type '%v'", t)
			ok = false
		case dims[i] != nil:
			if length, ok = c.integer(dims[i], "an array size"); ok && length <= 0 {
				c.Errorf(dims[i].Pos(), "an array size must be positive, not %d", length)
				ok = false
			}
		}
		if !ok {
			return types.Invalid
		}
		c.Limit(pos, container.TypeSize, length)
		c.Limit(pos, container.TypeSize, length*t.NumLeaves())
		t = c.table.Array(t, length)
	}
	return t
}

// refuse reports the modifiers of t, other than those of types, that are not allowed.
func (c *checker) refuse(t *syntax.Type, where string, allowed syntax.Modifiers) {
	const always = carried | 1<<token.Unsigned | 1<<token.Precise | 1<<token.Volatile
	if word := (t.Mods &^ always &^ allowed).First(); word != token.None {
		c.Errorf(t.At, "'%s' is not a valid modifier for %s", word.Spelling(), where)
	}
}
