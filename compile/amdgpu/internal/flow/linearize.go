package flow

import "github.com/gpuobj/gpuobj/compile/ir"

// leave hands the stops that lie ahead of a block on to the blocks that the wave can run next.
func (p *Plan) leave(b *ir.Block) {
	info, branch := &p.Blocks[b.ID], b.Terminator()
	if info.drains {
		info.ahead = info.ahead.with(stop(2*info.last + 1))
	}
	switch {
	case len(branch.Targets()) == 0: // the one way out comes last
	case branch.Targets()[0].ID <= b.ID:
		// A loop that has only now been found to drain gets its stop in the next round.
		if info.ahead != nil && info.ahead.first() == startOf(b)+1 {
			p.advance(b, info.ahead.rest())
		}
	case p.divergent[branch.ID]:
		p.advance(b, info.ahead.with(startOf(branch.Targets()[0])).with(startOf(branch.Targets()[1])))
	default:
		for _, target := range branch.Targets() {
			p.advance(b, info.ahead.with(startOf(target)))
		}
	}
}

// advance goes from a block to the first of some stops, and leaves lanes waiting at the others.
func (p *Plan) advance(from *ir.Block, ahead *stops) {
	if ahead == nil {
		return
	}
	next, later := ahead.first(), ahead.rest()
	for _, target := range from.Succs() {
		if !later.has(startOf(target)) {
			continue
		}
		p.set(&p.Blocks[target.ID].Waits)
		for loop := p.Blocks[from.ID].loop; loop != nil && !p.holds(loop, target.ID); loop = loop.Parent {
			if p.holds(loop, next.position()) {
				p.set(&p.header(loop).drains)
			}
		}
	}
	if next.endsLoop() {
		later = ahead // the block that repeats the loop keeps the stops beyond it
	}
	to := &p.Blocks[next.position()]
	to.ahead = to.ahead.union(later)
}

// route fills in Next and Idle.
func (p *Plan) route() {
	for b := range ir.Branching(p.Func.Blocks) {
		info, branch := &p.Blocks[b.ID], b.Terminator()
		info.Idle = p.first(info.ahead)
		for i, target := range branch.Targets() {
			if p.divergent[branch.ID] && branch.Targets()[1-i].ID < target.ID {
				target = branch.Targets()[1-i]
			}
			if info.Next[i] = target; info.ahead != nil && info.ahead.first() < startOf(target) {
				info.Next[i] = info.Idle
			}
		}
	}
}

// first returns the first block among some stops. The end of a loop is reached only when
// no lane is left in it, so the wave goes straight on to what waits beyond.
func (p *Plan) first(ahead *stops) *ir.Block {
	for ahead != nil && ahead.first().endsLoop() {
		ahead = p.Blocks[ahead.first().position()].ahead.rest()
	}
	if ahead == nil {
		return nil
	}
	return p.Func.Blocks[ahead.first().position()]
}
