package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// bypassEmpty sends the predecessors of each empty block straight to its successor, unless a phi
// there has to tell the two ways apart. So the arms of a chain of else-ifs all meet in one place.
// It reports whether it did, and whether some branch now has only one target. f is swept and not
// structured, and its blocks are numbered in order.
func bypassEmpty(f *ir.Function) (changed, settled bool) {
	var p bypasser
	for _, b := range slices.Backward(f.Blocks) {
		if slices.ContainsFunc(b.Preds, isEmpty) {
			if p.to == nil {
				n := f.NumBlocks()
				p.to, p.via, p.inputs = make([]*ir.Block, n), make([]*ir.Block, n), make([]*ir.Value, n)
			}
			p.into(b)
		}
	}
	for _, b := range p.retargeted {
		if branch := b.Terminator(); branch != nil && p.via[b.ID] == nil {
			p.via[b.ID] = b // it may be listed many times
			rename(branch.Targets(), p.to)
			settled = settled || len(branch.Targets()) > 1 && goesOneWay(branch)
		}
	}
	return len(p.retargeted) > 0, settled
}

// isEmpty reports whether b only passes on control, and the values of its phis. A loop's header does more: without
// it the loop would be one with the first that it holds, and lanes would no longer wait for each other there.
func isEmpty(b *ir.Block) bool {
	n := len(b.Instrs)
	return len(b.Preds) > 0 && (n == 1 || n > 1 && b.Instrs[n-2].Op == ir.OpPhi) && b.Instrs[n-1].Op == ir.OpBr &&
		b.Hint == ir.NoHint && !isLoopHeader(b)
}

// bypasser's tables are by block id.
type bypasser struct {
	to         []*ir.Block // where the edges into a bypassed block go
	via        []*ir.Block // for the block in hand, the block whose inputs to its phis another now brings
	inputs     []*ir.Value // scratch for a phi
	merged     []*ir.Value // a phi of each block with phis that the block in hand takes over, outermost first
	edges      []*ir.Block
	retargeted []*ir.Block
}

// into bypasses the empty blocks that lead to join, all at once, as there may be very many.
func (p *bypasser) into(join *ir.Block) {
	phis := join.Phis()
	// No block that leads only to such a join dominates it, so only phis on the way can use that block's own.
	takesPhis := len(join.Preds) > 1 && !isLoopHeader(join)
	p.edges, p.merged, join.Preds = append(p.edges[:0], join.Preds...), p.merged[:0], join.Preds[:0]
	for _, pred := range p.edges {
		p.via[pred.ID] = pred
	}
	for i := 0; i < len(p.edges); i++ {
		from := p.edges[i]
		via, hasPhis := p.via[from.ID], len(from.Instrs) > 1
		differs := func(pred *ir.Block) bool { return p.via[pred.ID] != nil && (hasPhis || p.via[pred.ID] != via) }
		if from == join || !isEmpty(from) || hasPhis && !takesPhis || len(phis) > 0 && slices.ContainsFunc(from.Preds, differs) {
			join.Preds = append(join.Preds, from)
			continue
		}
		for _, pred := range from.Preds {
			if p.via[pred.ID] = via; hasPhis {
				p.via[pred.ID] = pred
			}
		}
		if hasPhis {
			p.merged = append(p.merged, from.Instrs[0])
		}
		p.edges, p.retargeted, p.to[from.ID] = append(p.edges, from.Preds...), append(p.retargeted, from.Preds...), join
		abandon(from)
	}
	for _, phi := range phis {
		p.refill(phi)
	}
	for _, pred := range p.edges {
		p.via[pred.ID] = nil
	}
}

// refill gives a phi an input for each of its block's new predecessors.
func (p *bypasser) refill(phi *ir.Value) {
	for i, from := range phi.Targets() {
		p.inputs[from.ID] = phi.Args[i]
	}
	for _, merged := range p.merged {
		v := p.inputs[p.via[merged.Block.ID].ID]
		for _, pred := range merged.Targets() {
			if p.inputs[pred.ID] = v; v.Block == merged.Block {
				p.inputs[pred.ID] = v.Incoming(pred)
			}
		}
	}
	phi.Args = phi.Args[:0]
	phi.SetTargets()
	for _, pred := range phi.Block.Preds {
		phi.AddIncoming(p.inputs[p.via[pred.ID].ID], pred)
	}
}
