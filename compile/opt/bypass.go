package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// bypassEmpty sends the predecessors of each empty block straight to its successor, unless a phi
// there has to tell the two ways apart. It reports whether it did, and whether some branch now
// has only one target. f is not structured, and its blocks are numbered in order.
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

// isEmpty reports whether b only passes control on. A loop's header does more: without it the loop
// would be one with the first that it holds, and lanes would no longer wait for each other there.
func isEmpty(b *ir.Block) bool {
	return len(b.Instrs) == 1 && b.Instrs[0].Op == ir.OpBr && b.Hint == ir.NoHint && len(b.Preds) > 0 && !isLoopHeader(b)
}

// bypasser's tables are by block id.
type bypasser struct {
	to         []*ir.Block // where the edges into a bypassed block go
	via        []*ir.Block // for the block in hand, the predecessor that another now stands for
	inputs     []*ir.Value // scratch for a phi
	edges      []*ir.Block
	retargeted []*ir.Block
}

// into bypasses the empty blocks that lead to join, all at once, as there may be very many.
func (p *bypasser) into(join *ir.Block) {
	phis := join.Phis()
	p.edges, join.Preds = append(p.edges[:0], join.Preds...), join.Preds[:0]
	for _, pred := range p.edges {
		p.via[pred.ID] = pred
	}
	for i := 0; i < len(p.edges); i++ {
		from := p.edges[i]
		via := p.via[from.ID]
		differs := func(pred *ir.Block) bool { return p.via[pred.ID] != nil && p.via[pred.ID] != via }
		if !isEmpty(from) || len(phis) > 0 && slices.ContainsFunc(from.Preds, differs) {
			join.Preds = append(join.Preds, from)
			continue
		}
		for _, pred := range from.Preds {
			p.via[pred.ID] = via
		}
		p.edges, p.retargeted, p.to[from.ID] = append(p.edges, from.Preds...), append(p.retargeted, from.Preds...), join
		abandon(from)
	}
	for _, phi := range phis {
		for i, from := range phi.Targets() {
			p.inputs[from.ID] = phi.Args[i]
		}
		phi.Args = phi.Args[:0]
		phi.SetTargets()
		for _, pred := range join.Preds {
			phi.AddIncoming(p.inputs[p.via[pred.ID].ID], pred)
		}
	}
	for _, pred := range p.edges {
		p.via[pred.ID] = nil
	}
}
