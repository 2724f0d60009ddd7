package flow

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// A stop is a place that the wave may not pass: twice a block's position for its start, and
// one more for the end of the loop that the block repeats.
type stop int

func startOf(b *ir.Block) stop { return stop(2 * b.ID) }

func (s stop) position() int { return int(s / 2) }

func (s stop) endsLoop() bool { return s%2 == 1 }

// stops is a sorted set. Sets share memory, so none is changed in place.
type stops []stop

func (s stops) with(more ...stop) stops {
	if len(s) == 0 && len(more) < 2 {
		return more
	}
	union := slices.Concat(s, more)
	slices.Sort(union)
	return slices.Compact(union)
}

// leave hands the stops that lie ahead of a block on to the blocks that the wave can run next.
func (p *Plan) leave(b *ir.Block) {
	info, branch := &p.Blocks[b.ID], b.Terminator()
	if info.drains {
		info.ahead = info.ahead.with(stop(2*info.last + 1))
	}
	switch {
	case len(branch.Targets()) == 0:
		p.advance(b, info.ahead)
	case branch.Targets()[0].ID <= b.ID:
		// A loop that has only now been found to drain gets its stop in the next round.
		if len(info.ahead) > 0 && info.ahead[0] == startOf(b)+1 {
			p.advance(b, info.ahead[1:])
		}
	case p.divergent[branch.ID]:
		p.advance(b, info.ahead.with(startOf(branch.Targets()[0]), startOf(branch.Targets()[1])))
	default:
		for _, target := range branch.Targets() {
			p.advance(b, info.ahead.with(startOf(target)))
		}
	}
}

// advance goes from a block to the first of some stops, and leaves lanes waiting at the others.
func (p *Plan) advance(from *ir.Block, ahead stops) {
	if len(ahead) == 0 {
		return
	}
	next, later := ahead[0], ahead[1:]
	for _, target := range from.Succs() {
		if _, waits := slices.BinarySearch(later, startOf(target)); !waits {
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
	to.ahead = to.ahead.with(later...)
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
			if info.Next[i] = target; len(info.ahead) > 0 && info.ahead[0] < startOf(target) {
				info.Next[i] = info.Idle
			}
		}
	}
}

// first returns the first block among some stops. The end of a loop is reached only when
// no lane is left in it, so the wave goes straight on to what waits beyond.
func (p *Plan) first(ahead stops) *ir.Block {
	for len(ahead) > 0 && ahead[0].endsLoop() {
		ahead = p.Blocks[ahead[0].position()].ahead[1:]
	}
	if len(ahead) == 0 {
		return nil
	}
	return p.Func.Blocks[ahead[0].position()]
}
