package check

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// selector checks x.name, where that is not called.
func (c *checker) selector(x tree.Expr, name *syntax.Name) tree.Expr {
	t, text := x.Type(), c.Text(name.Sym)
	switch {
	case !t.IsValid():
		return x
	case t.IsNumeric():
		return c.swizzle(name.At, x, text)
	case t.Kind == types.KindArray && text == "Length":
		return c.scalarConst(name.At, types.Of(types.Uint), uint64(t.Len))
	case t.Kind == types.KindObject && builtin.Method(t, text) != nil:
		return c.fail(name.At, "method '%s' must be called", text)
	case t.Kind != types.KindStruct:
		return c.fail(name.At, "no member named '%s' in '%v'", text, t)
	}
	e := c.structMember(t, name)
	if f, ok := e.(*field); ok {
		return c.selectMember(name.At, x, f)
	}
	return c.named(name, e)
}

// structMember finds a member of a struct, or reports that it has none and returns nil.
func (c *checker) structMember(t types.Type, name *syntax.Name) entity {
	if !c.complete(name.At, t) {
		return nil
	}
	s := c.records[t.Def].scope
	if name.Scope != nil {
		named := c.scopeNamed(name.Scope)
		if named != nil && named != s && (named.record == nil || !t.Derives(named.record.typ)) {
			c.Errorf(name.At, "'%s' is not a base of '%v'", named.name(), t)
			return nil
		}
		if s = named; s == nil {
			return nil
		}
	}
	e := c.member(s, name.Sym)
	if text := c.Text(name.Sym); e == nil {
		c.Errorf(name.At, "no member named '%s' in '%v'%s", text, t, c.suggest(text, c.names(s)))
	}
	return e
}

func (c *checker) swizzle(pos token.Pos, x tree.Expr, text string) tree.Expr {
	t, lanes := x.Type(), c.lanes.Make(min(len(text), 4))[:0]
	if t.Kind == types.KindMatrix {
		lanes = matrixLanes(lanes, text, t)
	} else {
		letters := "xyzw"
		if strings.IndexByte(letters, text[0]) < 0 {
			letters = "rgba"
		}
		for _, letter := range []byte(text) {
			lanes = append(lanes, strings.IndexByte(letters[:t.Cols], letter))
		}
	}
	if len(lanes) > 4 || slices.Contains(lanes, -1) {
		return c.fail(pos, "'%s' is not a valid swizzle of '%v'", text, t)
	}
	return fold(c.swizzles.New(tree.Swizzle{Typed: node(pos, types.VectorOrScalar(t.Scalar, len(lanes))), X: x, Lanes: lanes}))
}

// matrixLanes appends the components that a swizzle such as _m00_m11 or _11_22 names, or -1 for a wrong one.
func matrixLanes(lanes []int, text string, t types.Type) []int {
	prefix, first := "_", byte('1')
	if strings.HasPrefix(text, "_m") {
		prefix, first = "_m", '0'
	}
	for text != "" {
		rest, ok := strings.CutPrefix(text, prefix)
		if !ok || len(rest) < 2 || rest[0]-first >= t.Rows || rest[1]-first >= t.Cols {
			return append(lanes, -1)
		}
		lanes, text = append(lanes, int((rest[0]-first)*t.Cols+rest[1]-first)), rest[2:]
	}
	return lanes
}

func (c *checker) index(e *syntax.Index) tree.Expr {
	switch base := e.X.(type) {
	case *syntax.Name:
		if heap, ok := c.lookup(c.scope, base.Sym).(*descriptorHeap); ok && base.Scope == nil {
			t := c.table.Intern(types.KindHeap, types.Def{Name: heap.name})
			return &tree.Heap{Typed: node(e.At, t), Index: c.convert(c.expr(e.Index), types.Of(types.Uint))}
		}
	case *syntax.Index:
		if member, ok := base.X.(*syntax.Member); ok && (member.Name.Sym == token.Sample || c.Text(member.Name.Sym) == "mips") {
			return c.levelIndex(c.value(member.X), member.Name, base, e)
		}
	}
	return c.subscript(e.At, c.expr(e.X), c.expr(e.Index))
}

// levelIndex checks x.mips[level][coordinate] and x.sample[sample][coordinate].
func (c *checker) levelIndex(x tree.Expr, name *syntax.Name, first, second *syntax.Index) tree.Expr {
	t := x.Type()
	if t.Kind != types.KindObject || !types.IsTexture(t.Resource) || t.Resource.Multisampled != (name.Sym == token.Sample) ||
		t.Resource.Writable && !t.Resource.Multisampled {
		return c.subscript(second.At, c.subscript(first.At, c.selector(x, name), c.expr(first.Index)), c.expr(second.Index))
	}
	level := c.coordinate(c.expr(first.Index), 1)
	element := c.subscript(second.At, x, c.expr(second.Index))
	if texel, ok := element.(*tree.Texel); ok {
		texel.Level = level
	}
	return element
}

func (c *checker) subscript(pos token.Pos, x, index tree.Expr) tree.Expr {
	t := x.Type()
	switch {
	case !t.IsValid() || !index.Type().IsValid():
		return bad(pos)
	case t.Kind == types.KindArray || t.Kind == types.KindMatrix || t.Kind == types.KindVector:
		return c.part(pos, x, index)
	case t.Kind == types.KindStruct:
		if result := c.overloadedOperator(pos, token.LBracket, x, index); result != nil {
			return result
		}
	case t.Kind != types.KindObject:
	case t.Is(ir.StructuredBuffer) && !t.Resource.Append && !t.Resource.Consume:
		return &tree.Contents{Typed: node(pos, t.Elem), Handle: x, Index: c.coordinate(index, 1)}
	case t.Is(ir.TypedBuffer) || types.IsTexture(t.Resource) && !t.Is(ir.TextureCube):
		texel := &tree.Texel{Typed: node(pos, t.Elem), Handle: x}
		texel.Coordinate = c.coordinate(index, t.Resource.Coordinates())
		if r := t.Resource; r.Multisampled || r.Shape != ir.TypedBuffer && !r.Writable {
			texel.Level = c.scalarConst(pos, types.Of(types.Uint), 0)
		}
		return texel
	}
	return c.fail(pos, "a value of type '%v' cannot be subscripted", t)
}

// coordinate converts the subscript of a resource, which is neither spread nor truncated.
func (c *checker) coordinate(index tree.Expr, components int) tree.Expr {
	want := types.VectorOrScalar(types.Uint, components)
	if t := index.Type(); t.IsNumeric() && t.NumLeaves() != components {
		return c.fail(index.Pos(), "the subscript of this resource must be a '%v', not '%v'", want, t)
	}
	return c.convert(index, want)
}

// part checks a subscript of an array, a matrix or a vector.
func (c *checker) part(pos token.Pos, x, index tree.Expr) tree.Expr {
	t, indexType := x.Type(), index.Type()
	if indexType.NumLeaves() != 1 || indexType.Scalar == types.NoScalar {
		return c.unsuited(index, "a subscript must be a scalar, not '%v'")
	}
	if s := indexType.Scalar; s.IsFloat() || s.IsUnsigned() || s == types.Bool {
		index = c.convert(index, types.Of(types.Uint))
	} else {
		index = c.convert(index, types.Of(types.Int))
	}
	typed := node(pos, t.Part())
	if i, ok := tree.Constant(index); ok && t.NumParts() > 0 && i[0] >= uint64(t.NumParts()) {
		// Code that a constant condition guards may be out of range, so only lowering refuses an array's index.
		if t.Kind != types.KindArray {
			return c.fail(index.Pos(), "index %d is out of bounds for '%v'", int64(i[0]), t)
		}
		return &tree.Index{Typed: typed, X: x, Index: index}
	}
	return fold(&tree.Index{Typed: typed, X: x, Index: index})
}

// assignable reports whether x can be written, with an error if not. It marks the variable as written.
func (c *checker) assignable(x tree.Expr) bool {
	pos := x.Pos()
	for why := "this expression is not assignable"; ; {
		switch e := x.(type) {
		case *tree.Typed:
			return false
		case *tree.Field:
			x = e.X
			continue
		case *tree.Index:
			x = e.X
			continue
		case *tree.Assign:
			if !e.GivesOld {
				return true
			}
		case *tree.Convert:
			if x = e.X; e.T.Kind != types.KindObject && (keepsOrOwns(x, e.T) || e.T.NumLeaves() == 1) {
				continue
			}
		case *tree.Construct:
			if x = e.Args[0]; e.T.IsAggregate() && len(e.Args) == 1 && keepsOrOwns(x, e.T) {
				continue
			}
		case *tree.Swizzle:
			if x = e.X; len(slices.Compact(slices.Sorted(slices.Values(e.Lanes)))) == len(e.Lanes) {
				continue
			}
			why = "a swizzle that repeats a component is not assignable"
		case *tree.Ref:
			if !e.Var.Const {
				e.Var.Written = true
				return true
			}
			why = "cannot assign to '" + e.Var.Name + "', which is const"
		case *tree.Contents:
			if why = readOnly(e.Handle); why == "" {
				return true
			}
		case *tree.Texel:
			if why = readOnly(e.Handle); why == "" {
				return true
			}
		}
		c.Errorf(pos, "%s", why)
		return false
	}
}

// keepsOrOwns reports whether a write through a cast of x is safe: it covers all
// of x, or else no other thread can see that the rest is rewritten.
func keepsOrOwns(x tree.Expr, to types.Type) bool {
	have, v := x.Type().NumLeaves(), tree.Root(x)
	private := v != nil && (v.Storage == tree.Local || v.Storage == tree.InParam || v.Storage == tree.Static)
	return have == to.NumLeaves() || have > to.NumLeaves() && private
}

// readOnly says why a resource cannot be written, or returns "" if it can.
func readOnly(handle tree.Expr) string {
	switch t := handle.Type(); {
	case t.Resource.Writable:
		return ""
	case t.IsBlock():
		return "cannot assign to a uniform: a global variable is constant unless it is static or groupshared"
	default:
		return "cannot assign to an element of '" + t.String() + "', which is read-only"
	}
}
