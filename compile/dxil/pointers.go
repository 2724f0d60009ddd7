package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// LLVM 3.7's pointers have a pointee. This file gives one to the pointers of LLVM IR
// that lowering could not trace to a variable: each is an i8* wherever it is held, and
// is cast for an instruction that needs another.

// typed returns t with a pointee for each pointer in it.
func (ts *types) typed(t *ir.Type) *ir.Type {
	switch {
	case !t.Holds(ir.Pointer):
		return t
	case t.Kind == ir.Array:
		return ts.Array(ts.typed(t.Elem), t.Len)
	}
	return ts.value(t)
}

// firstAccess guesses the pointee of a parameter.
func (p *Program) firstAccess(f *ir.Function, param *ir.Value) *ir.Type {
	for v := range f.Instrs() {
		switch {
		case v.Op == ir.OpGEP && v.Args[0] == param:
			return p.types.typed(v.Elem())
		case v.Address() == param:
			return p.types.typed(v.AccessedType())
		}
	}
	return p.m.I8
}

func (p *Program) typePointers(f *ir.Function) {
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if _, isOperation := operationOf(v); isOperation {
			return v
		}
		if v.Op == ir.OpAlloca || v.Op == ir.OpGEP {
			v.SetElem(p.types.typed(v.Elem()))
		}
		for i, arg := range v.Args {
			if arg.Type.Kind != ir.Pointer || arg.Op == ir.OpFunc && v.Op == ir.OpCall && i == len(v.Args)-1 {
				continue
			}
			if v.Op != ir.OpPhi {
				v.Args[i] = p.pointAt(b, arg, p.wantedPointee(v, i))
			}
		}
		switch v.Op {
		case ir.OpAlloca:
			v.Type = b.Pointer(v.Elem(), v.Type.Space)
		case ir.OpGEP:
			v.Type = b.GEPType(v.Elem(), v.Args)
		default:
			v.Type = p.types.typed(v.Type)
		}
		return v
	})
	for _, block := range f.Blocks {
		for _, phi := range block.Phis() {
			p.typeIncoming(phi)
		}
	}
}

// typeIncoming casts each pointer that a phi takes, in the block that it comes from.
func (p *Program) typeIncoming(phi *ir.Value) {
	if phi.Type.Kind != ir.Pointer {
		return
	}
	b := ir.NewBuilder(phi.Block.Func)
	for i, pred := range phi.Targets() {
		if first := slices.Index(phi.Targets(), pred); first < i {
			phi.Args[i] = phi.Args[first]
			continue
		}
		phi.Args[i] = b.AtEnd(pred, func() *ir.Value {
			b.Pos = phi.Pos // which is to blame if DXIL cannot have the cast
			return p.pointAt(b, phi.Args[i], phi.Type.Elem)
		})
	}
}

// wantedPointee returns what operand i of v has to point to, or nil if anything will do.
func (p *Program) wantedPointee(v *ir.Value, i int) *ir.Type {
	switch {
	case v.Op == ir.OpGEP:
		return v.Elem()
	case v.Op.IsCast():
		return nil
	case v.Address() == v.Args[i] && (v.Op == ir.OpStore) == (i == 1):
		return p.types.value(v.AccessedType())
	case v.Op == ir.OpCall && i < len(v.Callee().Signature.Fields):
		return v.Callee().Signature.Fields[i].Elem
	case v.Op == ir.OpRet:
		return v.Block.Func.Signature.Elem.Elem
	case v.Op == ir.OpSelect:
		return p.types.typed(v.Type).Elem
	case v.Op == ir.OpStore && v.Args[1].Type.Elem != nil && v.Args[1].Type.Elem.Kind == ir.Pointer:
		return v.Args[1].Type.Elem.Elem
	}
	return p.m.I8
}

// pointAt returns a pointer with the given pointee.
func (p *Program) pointAt(b *ir.Builder, pointer *ir.Value, pointee *ir.Type) *ir.Value {
	switch g := pointer.Global(); {
	case g != nil:
		if g.Content.Holds(ir.Pointer) && g.Init != nil && !g.Init.IsZero() {
			p.failf(g.Pos, "DXIL cannot keep pointers in the initialiser of %s", g.Name())
		} else if g.Content = p.types.typed(g.Content); g.Init != nil && g.Init.IsZero() {
			g.Init = b.Zero(g.Content)
		}
		pointer.Type = b.Pointer(g.Content, pointer.Type.Space)
	case pointer.Op == ir.OpGEP && !pointer.IsLocal():
		elem := p.types.typed(pointer.Elem())
		pointer = b.GEP(elem, p.pointAt(b, pointer.Args[0], elem), pointer.Args[1:]...)
	case pointer.Op.IsCast() && !pointer.IsLocal() && pointer.Args[0].Type.Kind == ir.Pointer:
		pointer = b.Cast(pointer.Op, p.pointAt(b, pointer.Args[0], nil), p.types.value(pointer.Type))
	case !pointer.IsLocal() && pointer.Op != ir.OpFunc:
		pointer = p.types.constant(pointer)
	}
	if pointee == nil || pointer.Type.Elem == pointee {
		return pointer
	}
	return b.Cast(ir.OpBitcast, pointer, b.Pointer(pointee, pointer.Type.Space))
}
