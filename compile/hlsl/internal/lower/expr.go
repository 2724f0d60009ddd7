package lower

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// value evaluates an expression. It returns nil for one of type void.
func (f *function) value(e tree.Expr) *ir.Value { return f.exact(f.loose(e), e.Type()) }

// loose is value, except that a resource keeps the unorm or snorm of its declaration, whatever e's type says.
func (f *function) loose(e tree.Expr) *ir.Value {
	if !tree.IsPlace(e) {
		return f.compute(e)
	}
	p := f.place(e)
	f.Pos = e.Pos()
	return p.load(f)
}

// exact refuses a resource that is of type t only loosely, for a use that is not traced back to its declaration.
func (f *function) exact(v *ir.Value, t types.Type) *ir.Value {
	if t.Kind == types.KindObject && v.Type != f.typeOf(t) {
		f.unit.Fatalf(f.Pos, "storing a resource as a '%v' with another unorm or snorm is not supported; it can be passed", t)
	}
	return v
}

// compute evaluates an expression that names no place.
func (f *function) compute(e tree.Expr) *ir.Value {
	operand := func(x tree.Expr) *ir.Value {
		v := f.value(x)
		f.Pos = e.Pos()
		return v
	}
	switch e := e.(type) {
	case *tree.Const:
		return f.constant(e)
	case *tree.String:
		strings := &f.module.Shader.Strings
		if !slices.Contains(*strings, e.Value) {
			*strings = append(*strings, e.Value)
		}
		return f.Const32(slices.Index(*strings, e.Value))
	case *tree.Heap:
		if index := operand(e.Index); e.T.Kind == types.KindObject {
			return f.GPU(ir.HeapHandle, f.typeOf(e.T), index)
		}
	case *tree.Convert:
		if e.T.Kind == types.KindObject {
			return f.loose(e.X)
		}
		return f.Convert(operand(e.X), f.typeOf(e.T))
	case *tree.Repack:
		return f.repack(operand(e.X), e.X.Type(), e.T)
	case *tree.Construct:
		return f.construct(e)
	case *tree.Fill:
		return f.fill(e.T, operand(e.X))
	case *tree.Fresh:
		return f.Undef(f.typeOf(e.T))
	case *tree.Unary:
		return f.Unary(e.Op, operand(e.X))
	case *tree.Binary:
		switch e.Op {
		case token.Comma:
			f.discard(e.X)
			return f.value(e.Y)
		case token.AndAnd, token.OrOr:
			return f.logical(e)
		}
		return f.Operate(e.Op, operand(e.X), operand(e.Y))
	case *tree.Conditional:
		return f.conditional(e)
	case *tree.Assign:
		target, result := f.assign(e)
		if _, cut := target.(bitField); cut && !e.GivesOld {
			return target.load(f)
		}
		return result
	case *tree.Call:
		return f.call(e)
	case *tree.Builtin:
		return f.builtin(e)
	}
	return nil
}

// discard evaluates an expression for its effects.
func (f *function) discard(e tree.Expr) { f.place(e) }

func (f *function) assign(e *tree.Assign) (target place, result *ir.Value) {
	value, target := f.valueFor(tree.DeclarationOf(e.Target), e.Value), f.place(e.Target)
	f.Pos = e.At
	var old *ir.Value
	if e.Op != token.None {
		old = target.load(f)
		value = f.Convert(f.Operate(e.Op, f.Convert(old, value.Type), value), old.Type)
	}
	if isPrecise(e.Target) {
		value = f.precise(value)
	}
	target.store(f, value)
	if e.GivesOld {
		return target, old
	}
	return target, value
}

// isPrecise reports whether an expression is, or is part of, a precise field or parameter.
func isPrecise(e tree.Expr) bool {
	switch e := e.(type) {
	case *tree.Ref:
		return e.Var.Precise && e.Var.Storage != tree.Local
	case *tree.Field:
		return e.Field.Precise || isPrecise(e.X)
	case *tree.Swizzle:
		return isPrecise(e.X)
	case *tree.Index:
		return isPrecise(e.X)
	}
	return false
}

// maxSpeculated is the most operations that are done in vain to save a branch.
const maxSpeculated = 12

// isCheap reports whether an expression has no effects, cannot fault and is small enough to evaluate always.
func isCheap(e tree.Expr, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	switch e := e.(type) {
	case *tree.Const:
		return true
	case *tree.Ref:
		return e.Var.Storage != tree.Shared
	case *tree.Contents:
		return e.Index == nil && isCheap(e.Handle, budget)
	case *tree.Field:
		*budget++
		return isCheap(e.X, budget)
	case *tree.Swizzle:
		return isCheap(e.X, budget)
	case *tree.Convert:
		return isCheap(e.X, budget)
	case *tree.Unary:
		return isCheap(e.X, budget)
	case *tree.Binary:
		divides := (e.Op == token.Slash || e.Op == token.Percent) && !e.T.Scalar.IsFloat()
		return !divides && isCheap(e.X, budget) && isCheap(e.Y, budget)
	case *tree.Conditional:
		return isCheap(e.If, budget) && isCheap(e.Then, budget) && isCheap(e.Else, budget)
	}
	return false
}

func (f *function) logical(e *tree.Binary) *ir.Value {
	x := f.value(e.X)
	if isCheap(e.Y, new(maxSpeculated)) {
		return f.Operate(e.Op+token.And-token.AndAnd, x, f.value(e.Y))
	}
	rest := func() *ir.Value { return f.value(e.Y) }
	if e.Op == token.OrOr {
		return f.either(x, nil, rest)
	}
	return f.either(x, rest, nil)
}

func (f *function) conditional(e *tree.Conditional) *ir.Value {
	condition := f.value(e.If)
	if e.Eager || e.T.IsNumeric() && isCheap(e.Then, new(maxSpeculated)) && isCheap(e.Else, new(maxSpeculated)) {
		x, y := f.value(e.Then), f.value(e.Else)
		f.Pos = e.At
		return f.Choose(condition, x, y)
	}
	return f.either(condition, func() *ir.Value { return f.value(e.Then) }, func() *ir.Value { return f.value(e.Else) })
}

// either evaluates one of two sides. A side that is nil stands for the value that the condition has there.
func (f *function) either(condition *ir.Value, then, otherwise func() *ir.Value) *ir.Value {
	sides := [2]func() *ir.Value{then, otherwise}
	if condition.Op == ir.OpConst {
		if side := sides[1-condition.Imm]; side != nil {
			return side()
		}
		return condition
	}
	header, merge := f.Block, f.Func.NewBlock("merge")
	targets, ends := [2]*ir.Block{merge, merge}, [2]*ir.Block{header, header}
	values := [2]*ir.Value{f.ConstBool(true), f.ConstBool(false)}
	for i, side := range sides {
		if side != nil {
			targets[i] = f.Func.NewBlock("side")
			f.Start(targets[i])
			values[i] = side()
			ends[i] = f.Block
			f.Br(merge)
		}
	}
	f.Block, header.Merge = header, merge
	f.CondBr(condition, targets[0], targets[1])
	if f.Start(merge); values[0] == nil {
		return nil
	}
	phi := f.Phi(values[0].Type)
	phi.AddIncoming(values[0], ends[0])
	phi.AddIncoming(values[1], ends[1])
	return phi
}

// valueFor is value for what a declaration receives. A heap entry is as coherent as that says.
func (f *function) valueFor(decor *types.Decor, e tree.Expr) *ir.Value {
	v := f.value(e)
	if decor != nil && decor.Coherent {
		cohere(v)
	}
	return v
}

func cohere(handle *ir.Value) {
	if handle.GPU() == ir.HeapHandle {
		handle.Flags |= ir.Volatile
	} else if handle.Op == ir.OpPhi {
		for _, side := range handle.Args {
			cohere(side)
		}
	}
}
