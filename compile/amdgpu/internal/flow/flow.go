// Package flow plans how one wave runs a function whose lanes may branch apart.
//
// The wave goes through the blocks in one fixed order. At a divergent branch it takes the
// earlier side and leaves the other lanes waiting at their block; it never passes a block
// where lanes may wait. A uniform branch stays a jump. This is partial linearisation (Moll
// and Hack, 2018), and it needs no structure but reducibility. Which values are uniform and
// where lanes wait depend on each other, so they are found together.
package flow

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Plan is the wave's way through a function. Its tables are indexed by id.
type Plan struct {
	Func      *ir.Function
	Blocks    []Block
	divergent []bool

	target *mir.Target
	params *abi.Interface
	grew   bool
}

// Block says how the wave enters and leaves a block.
type Block struct {
	Depth int // of loop nesting

	// Waits says that lanes may wait here, in a mask that the Anchor block starts. If
	// Rejoins is set, all the anchor's lanes come, so that its own mask serves.
	Waits, Rejoins bool
	Anchor         *ir.Block

	// Next is where the wave goes for each of the terminator's targets. A divergent branch has
	// the same twice. Idle is where it goes if no lane is active here; nil if one always is.
	Next [2]*ir.Block
	Idle *ir.Block

	loop *ir.Loop
	// For a loop's header: the position of the block that repeats it, and whether lanes
	// may leave while others go on.
	last   int
	drains bool
	ahead  *stops
}

// Analyze plans a normalised function, and rewrites what the hardware cannot do for divergent values.
func Analyze(f *ir.Function, t *mir.Target, params *abi.Interface) (*Plan, error) {
	p := &Plan{Func: f, target: t, params: params}
	if p.solve(); p.addWaterfalls() {
		if err := isolateLoops(f); err != nil {
			return nil, err
		}
		p.solve()
	}
	p.findRejoins()
	p.widenBooleanPhis()
	p.closeLoops()
	return p, nil
}

// Divergent reports whether v may differ between the lanes that compute it together.
func (p *Plan) Divergent(v *ir.Value) bool { return v.IsLocal() && p.divergent[v.ID] }

// Drains reports whether b repeats a loop that runs until its last lane has left.
func (p *Plan) Drains(b *ir.Block) bool {
	loop := p.Blocks[b.ID].loop
	return loop != nil && p.header(loop).last == b.ID && p.header(loop).drains
}

func (p *Plan) header(loop *ir.Loop) *Block { return &p.Blocks[loop.Header.ID] }

func (p *Plan) set(flag *bool) {
	p.grew = p.grew || !*flag
	*flag = true
}

// solve starts from everything being uniform, and goes over the function until nothing more diverges.
func (p *Plan) solve() {
	p.order()
	f := p.Func
	p.divergent = make([]bool, f.NumValues())
	for i, param := range f.Params {
		p.divergent[param.ID] = p.params.IsVector(i)
	}
	for p.grew = true; p.grew; {
		p.grew = false
		for i := range p.Blocks {
			p.Blocks[i].ahead = nil
		}
		for b := range ir.Forward(f.Blocks) {
			for _, v := range b.Instrs {
				if !p.divergent[v.ID] && p.diverges(v) {
					p.set(&p.divergent[v.ID])
				}
			}
			p.leave(b)
		}
		p.grew = p.grew && len(f.Blocks) > 1
	}
	p.route()
}

func (p *Plan) diverges(v *ir.Value) bool {
	switch v.Op {
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		return true
	case ir.OpLoad:
		if space := v.Args[0].Type.Space; space == abi.Private || space == abi.Flat {
			return true
		}
	case ir.OpPhi:
		if p.Blocks[v.Block.ID].Waits {
			return true
		}
	case ir.OpCall:
		if traits := p.target.TraitsOf(v.Callee().Name()); traits&(mir.Gathers|mir.Varies) != 0 {
			return traits&mir.Varies != 0
		}
	}
	return slices.ContainsFunc(v.Args, func(arg *ir.Value) bool { return p.divergentAt(arg, v.Block) })
}

func (p *Plan) divergentAt(v *ir.Value, b *ir.Block) bool { return p.Divergent(v) || p.escapes(v, b) }

// escapes reports whether lanes may bring v to a block from different iterations of a loop.
func (p *Plan) escapes(v *ir.Value, to *ir.Block) bool {
	if v.Block == nil || v.Block == to {
		return false
	}
	for loop := p.Blocks[v.Block.ID].loop; loop != nil && !p.holds(loop, to.ID); loop = loop.Parent {
		if p.header(loop).drains {
			return true
		}
	}
	return false
}

func (p *Plan) holds(loop *ir.Loop, position int) bool {
	return loop.Header.ID <= position && position <= p.header(loop).last
}

// findRejoins marks the blocks that no lane can get past once it has been at their anchor.
func (p *Plan) findRejoins() {
	for i := range p.Blocks {
		info := &p.Blocks[i]
		if !info.Waits {
			continue
		}
		passes := func(to *ir.Block) bool { return to.ID > i }
		info.Rejoins = !slices.ContainsFunc(p.Func.Blocks[info.Anchor.ID:i], func(b *ir.Block) bool {
			return slices.ContainsFunc(b.Succs(), passes)
		})
	}
}
