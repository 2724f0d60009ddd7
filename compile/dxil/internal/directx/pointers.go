package directx

import (
	"maps"
	"slices"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

func (im *importer) sizeOf(t *ir.Type) int { return im.layouts.Of(layout.LLVM, t, false).Size }

// term is an index that counts so many bytes.
type term struct {
	index  *ir.Value
	stride int
}

// distance returns how many bytes a pointer is from its root.
func (im *importer) distance(pointer *ir.Value) (constant int, varying []term) {
	step := func(index *ir.Value, stride int) {
		if index.Op == ir.OpConst {
			constant += int(index.Int64()) * stride
		} else {
			varying = append(varying, term{index, stride})
		}
	}
	for root := pointer.Root(); pointer != root; pointer = pointer.Args[0] {
		if pointer.Op != ir.OpGEP || len(pointer.Args) == 1 {
			continue
		}
		part := im.layouts.Of(layout.LLVM, pointer.Elem(), false)
		step(pointer.Args[1], part.Size)
		for _, index := range pointer.Args[2:] {
			if part.Elem != nil {
				step(index, part.Stride)
				part = part.Elem
			} else {
				field := part.Fields[index.Imm]
				constant, part = constant+field.Offset, field.Layout
			}
		}
	}
	return constant, varying
}

// offsetOf appends the computation of that distance. It is a constant if all the indices are.
func (im *importer) offsetOf(b *ir.Builder, pointer *ir.Value) *ir.Value {
	constant, varying := im.distance(pointer)
	sum := b.Const32(constant)
	for _, t := range varying {
		if t.index.Type.Bits < 32 {
			t.index = b.Cast(ir.OpSExt, t.index, b.I32)
		}
		sum = b.Binary(ir.OpAdd, b.Binary(ir.OpMul, opt.Resize(b, t.index, b.I32), b.Const32(t.stride)), sum)
	}
	return sum
}

// indexOf is offsetOf in units of a size.
func (im *importer) indexOf(b *ir.Builder, pointer *ir.Value, size int) *ir.Value {
	offset := im.offsetOf(b, pointer)
	if offset.IsLocal() {
		return b.Binary(ir.OpUDiv, offset, b.Const32(size))
	}
	return b.Const32(int(offset.Int64()) / size)
}

// isChoice reports whether v chooses between pointers.
func isChoice(v *ir.Value) bool {
	return v.Type.Kind == ir.Pointer && (v.Op == ir.OpPhi || v.Op == ir.OpSelect)
}

// options returns the operands that a phi or select chooses between.
func options(choice *ir.Value) []*ir.Value {
	if choice.Op == ir.OpSelect {
		return choice.Args[1:]
	}
	return choice.Args
}

// originsIn finds the choices of pointers that lead into one variable, or into resources of one type.
// It gives for each that variable, or one of the pointers into a resource.
func originsIn(f *ir.Function) map[*ir.Value]*ir.Value {
	var choices []*ir.Value
	for v := range f.Instrs() {
		if isChoice(v) {
			choices = append(choices, v)
		}
	}
	found := map[*ir.Value]*ir.Value{} // nil for a choice between several
	for again := true; again; {
		again = false
		for _, choice := range choices {
			for _, option := range options(choice) {
				root, known := option.Root(), !option.IsUndefined()
				if isChoice(root) {
					root, known = found[root]
				}
				if old, met := found[choice]; known && !met {
					found[choice], again = root, true
				} else if known && old != nil && !sameOrigin(old, root) {
					found[choice], again = nil, true
				}
			}
		}
	}
	maps.DeleteFunc(found, func(_, root *ir.Value) bool {
		return root == nil || root.VariableType() == nil && !isResourcePointer(root)
	})
	return found
}

func sameOrigin(x, y *ir.Value) bool {
	return x == y || y != nil && isResourcePointer(x) && isResourcePointer(y) && x.Callee() == y.Callee() && x.Args[0].Type == y.Args[0].Type
}

// isResourcePointer reports whether v makes a pointer into a resource, whose offsets follow the data layout.
func isResourcePointer(v *ir.Value) bool {
	if v.GPU() == ir.BufferPointer {
		return !hasStatedOffsets(v)
	}
	return v.Callee() != nil &&
		(opt.IsIntrinsic(v.Callee(), "dx.resource.getpointer") || opt.IsIntrinsic(v.Callee(), "dx.resource.getbasepointer"))
}

// partsOf returns what a pointer is made from: an offset and, if its root is in a resource, the handle and any index.
func partsOf(offset, root *ir.Value) []*ir.Value {
	switch {
	case !isResourcePointer(root):
		return []*ir.Value{offset}
	case root.Op == ir.OpCall:
		return append([]*ir.Value{offset}, root.CallArgs()...)
	}
	return append([]*ir.Value{offset}, root.Args...)
}

// split appends the parts of a pointer that leads to origin.
func (im *importer) split(b *ir.Builder, pointer, origin *ir.Value) []*ir.Value {
	if !pointer.IsUndefined() && !isChoice(pointer.Root()) { // a choice that is left has only undefined options
		return partsOf(im.offsetOf(b, pointer), pointer.Root())
	}
	parts := partsOf(b.Const32(0), origin)
	for i, part := range parts {
		parts[i] = b.Undef(part.Type)
	}
	return parts
}

// join undoes split.
func join(b *ir.Builder, parts []*ir.Value, origin *ir.Value) *ir.Value {
	if isResourcePointer(origin) {
		origin = b.Like(origin, origin.Type, slices.Concat(parts[1:], origin.Args[len(parts)-1:])...)
	}
	return b.GEP(b.I8, origin, parts[0])
}

// splitPhi is a phi of pointers, and the phis of their parts that take its place.
type splitPhi struct {
	old            *ir.Value
	options, parts []*ir.Value
	preds          []*ir.Block
}

// splitChoices replaces each choice between pointers, which LLVM makes when it merges two accesses and
// DXIL does not have, with choices between their parts.
func (im *importer) splitChoices(f *ir.Function) {
	origins := originsIn(f)
	if len(origins) == 0 {
		return
	}
	var phis []splitPhi
	joined := 0
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		for ; v.Op != ir.OpPhi && joined < len(phis); joined++ {
			phi := phis[joined]
			phi.old.Replace(join(b, phi.parts, origins[phi.old]))
		}
		v.UpdateArgs()
		switch origin := origins[v]; {
		case origin == nil:
		case v.Op == ir.OpSelect:
			parts := im.split(b, v.Args[1], origin)
			for i, other := range im.split(b, v.Args[2], origin) {
				parts[i] = b.Select(v.Args[0], parts[i], other)
			}
			return join(b, parts, origin)
		default:
			parts := partsOf(b.Const32(0), origin)
			for i, part := range parts {
				parts[i] = b.Phi(part.Type)
			}
			phis = append(phis, splitPhi{v, slices.Clone(v.Args), parts, slices.Clone(v.Targets())})
		}
		return v
	})
	for _, phi := range phis { // only now, since in a loop an option may come from the phi itself
		im.fill(phi, origins[phi.old])
	}
	opt.Simplify(f)
}

func (im *importer) fill(phi splitPhi, origin *ir.Value) {
	b, made := ir.NewBuilder(phi.parts[0].Block.Func), map[*ir.Block][]*ir.Value{}
	for i, pred := range phi.preds {
		if made[pred] == nil {
			b.AtEnd(pred, func() *ir.Value {
				made[pred] = im.split(b, phi.options[i].Current(), origin)
				return nil
			})
		}
		for j, part := range phi.parts {
			part.AddIncoming(made[pred][j], pred)
		}
	}
}
