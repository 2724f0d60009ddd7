package opt

import (
	"math/bits"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// SplitAccesses turns each load or store of an aggregate into loads or stores of the
// scalars, vectors and handles in it.
func SplitAccesses(f *ir.Function) {
	Prune(f)
	walk(f, splitAccess)
}

func splitAccess(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Op != ir.OpLoad && v.Op != ir.OpStore {
		return v
	}
	t := v.AccessedType()
	if !t.IsAggregate() {
		return v
	}
	return accessParts(b, v, func(i int) (*ir.Value, uint32) {
		return b.GEP(t, v.Address(), b.Const32(0), b.Const32(i)), partAlign(v, t, t.Part(i))
	})
}

// accessParts does the work of a load or store of a composite, one part at a time.
func accessParts(b *ir.Builder, v *ir.Value, place func(i int) (address *ir.Value, align uint32)) *ir.Value {
	if v.Op == ir.OpStore {
		for i := range v.Args[0].Type.NumParts() {
			part := Part(b, v.Args[0], i)
			address, align := place(i)
			store := b.Store(part, address)
			store.Flags = v.Flags
			store.SetAlign(align)
		}
		return nil
	}
	parts := make([]*ir.Value, v.Type.NumParts())
	for i := range parts {
		address, align := place(i)
		parts[i] = b.Load(v.Type.Part(i), address)
		parts[i].Flags = v.Flags
		parts[i].SetAlign(align)
	}
	return b.Construct(v.Type, parts...)
}

// partAlign returns the alignment of a part of what an access reaches, or 0 if it is the natural one.
func partAlign(access *ir.Value, whole, part *ir.Type) uint32 {
	switch {
	case whole.Packed:
		return 1
	case access.Align() != 0 && access.Align() < naturalAlign(part):
		return access.Align()
	}
	return 0
}

func naturalAlign(t *ir.Type) (align uint32) {
	switch {
	case t.Kind == ir.Pointer:
		return 8
	case t.IsAggregate() && t.Kind != ir.Struct:
		return naturalAlign(t.Elem)
	case t.Kind == ir.Struct && !t.Packed:
		for _, field := range t.Fields {
			align = max(align, naturalAlign(field))
		}
		return align
	}
	return 1 << bits.Len(uint(max(t.Scalar().Bits*t.Lanes()-1, 0)/8))
}
