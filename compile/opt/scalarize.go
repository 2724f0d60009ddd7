package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Scalarize does all lanewise arithmetic, selects and phis on scalars. A composite
// remains only as the result of a load, call, bitcast or GPU operation, which extracts
// take apart, or as a construct that one of those, a store or a return consumes.
// Constructs that nothing consumes are left to DeadCode.
func Scalarize(f *ir.Function) {
	Prune(f)
	splitPhis(f)
	walk(f, scalarize)
}

func scalarize(b *ir.Builder, v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpExtractValue:
		return seeThrough(b, v)
	case v.Op == ir.OpExtractElement:
		if _, known := constantIndex(v); known {
			return seeThrough(b, v)
		}
		parts := Parts(b, v.Args[0])
		for i, part := range parts[1:] {
			parts[0] = b.Select(isIndex(b, v.Args[1], i+1), part, parts[0])
		}
		return parts[0]
	case v.Op == ir.OpInsertValue:
		return withPart(b, v.Args[0], v.Args[1], v.Indices())
	case v.Op == ir.OpInsertElement:
		if i, known := constantIndex(v); known {
			return withPart(b, v.Args[0], v.Args[1], []uint32{uint32(i)})
		}
		parts := Parts(b, v.Args[0])
		for i, part := range parts {
			parts[i] = b.Select(isIndex(b, v.Args[2], i), v.Args[1], part)
		}
		return b.Construct(v.Type, parts...)
	case v.Op == ir.OpShuffle:
		return b.Construct(v.Type, Parts(b, v)...)
	case v.Type.IsComposite() && isLanewise(v):
		return byParts(b, v, v.Type, v.Args)
	}
	return v
}

func isIndex(b *ir.Builder, index *ir.Value, i int) *ir.Value {
	return b.Compare(ir.EQ, index, b.Const(index.Type, uint64(i)))
}

// withPart builds x with the part at the end of path replaced.
func withPart(b *ir.Builder, x, part *ir.Value, path []uint32) *ir.Value {
	if len(path) == 0 {
		return part
	}
	parts := Parts(b, x)
	parts[path[0]] = withPart(b, parts[path[0]], part, path[1:])
	return b.Construct(x.Type, parts...)
}

// byParts builds a t by doing what v does to each scalar of args. Scalar operands serve every part.
func byParts(b *ir.Builder, v *ir.Value, t *ir.Type, args []*ir.Value) *ir.Value {
	if !t.IsComposite() {
		return b.Like(v, t, args...)
	}
	parts, operands := make([]*ir.Value, 0, 4), append(make([]*ir.Value, 0, 4), args...)
	for i := range t.NumParts() {
		for j, arg := range args {
			if arg.Type.IsComposite() {
				operands[j] = Part(b, arg, i)
			}
		}
		parts = append(parts, byParts(b, v, t.Part(i), operands))
	}
	return b.Construct(t, parts...)
}

// splitPhis replaces each phi of a composite with a phi for each scalar in it. The
// predecessors take their values apart with plain extracts, which scalarize sees through.
// A walk has to follow.
func splitPhis(f *ir.Function) {
	b, incoming := ir.NewBuilder(f), make([]*ir.Value, f.NumBlocks())
	for _, block := range f.Blocks {
		old := block.Phis()
		if !slices.ContainsFunc(old, func(phi *ir.Value) bool { return phi.Type.IsComposite() }) {
			continue
		}
		b.Block = &ir.Block{}
		var phis []*ir.Value
		for _, phi := range old {
			if whole := splitPhi(b, phi, &phis, incoming); whole != phi {
				phi.Replace(whole)
			}
		}
		block.Instrs = block.Instrs[len(old):]
		block.Insert(0, append(phis, b.Block.Instrs...)...)
	}
}

// splitPhi adds the scalar phis that make up phi to phis, and builds its value from them.
// incoming is scratch space, by block id.
func splitPhi(b *ir.Builder, phi *ir.Value, phis *[]*ir.Value, incoming []*ir.Value) *ir.Value {
	if !phi.Type.IsComposite() {
		*phis = append(*phis, phi)
		return phi
	}
	parts := make([]*ir.Value, phi.Type.NumParts())
	for i := range parts {
		part := b.Func.NewValue(ir.OpPhi, phi.Type.Part(i), phi.Args...)
		part.Block, part.Pos, part.Flags = phi.Block, phi.Pos, phi.Flags
		part.SetTargets(phi.Targets()...)
		for _, pred := range phi.Targets() {
			incoming[pred.ID] = nil
		}
		for edge, pred := range phi.Targets() {
			if incoming[pred.ID] == nil { // two edges from one block must agree
				incoming[pred.ID] = b.AtEnd(pred, func() *ir.Value { return Part(b, phi.Args[edge], i) })
			}
			part.Args[edge] = incoming[pred.ID]
		}
		parts[i] = splitPhi(b, part, phis, incoming)
	}
	return b.Construct(phi.Type, parts...)
}
