package ir

import "github.com/gpuobj/gpuobj/container/grow"

// targets is the blocks that one phi or terminator names. It lies beside the extra that
// first pointed to it, and a short list lies inside it, which saves cache misses.
type targets struct {
	owner  extra
	blocks []*Block
	short  [2]*Block
	last   int // where edge last found a block
}

// Targets returns where a terminator leads, or where a phi's values come from.
// The caller may change them in place.
func (v *Value) Targets() []*Block {
	if t, ok := v.subject().(*targets); ok {
		return t.blocks
	}
	return nil
}

// SetTargets overwrites v's targets with a copy of the given ones.
func (v *Value) SetTargets(blocks ...*Block) {
	if len(blocks) > 0 || v.Targets() != nil {
		t := v.ownTargets(blocks)
		t.blocks = append(t.blocks[:0], blocks...)
	}
}

// AddTarget gives v one more target.
func (v *Value) AddTarget(b *Block) {
	t := v.ownTargets([]*Block{b})
	t.blocks = grow.Append(t.blocks, b)
}

// ownTargets returns v's list. If it has none, it gets one with room for the given blocks.
func (v *Value) ownTargets(blocks []*Block) *targets {
	if t, ok := v.subject().(*targets); ok {
		return t
	}
	m := blocks[0].Func.Module
	t := m.targets.New(targets{owner: v.extras()})
	t.owner.subject, t.blocks, v.extra = t, t.short[:0], &t.owner
	if len(blocks) > len(t.short) {
		t.blocks = m.longTargets.Make(len(blocks))[:0]
	}
	return t
}

// dropTargets parts a copy of a value from the original's targets, and returns those.
func (v *Value) dropTargets() []*Block {
	blocks := v.Targets()
	if blocks != nil {
		v.setExtras(extra{name: v.extra.name, rare: v.extra.rare})
	}
	return blocks
}

// Incoming returns the value that a phi takes when entered from pred, or nil.
func (v *Value) Incoming(pred *Block) *Value {
	if i := v.edge(pred); i >= 0 {
		return v.Args[i]
	}
	return nil
}

// SetIncoming changes a phi's value for the one edge that it has from pred.
func (v *Value) SetIncoming(value *Value, pred *Block) { v.Args[v.edge(pred)] = value }

// edge returns the position of one of a phi's blocks, or -1. It looks outwards from its
// last answer, so that asking about each of very many edges in turn takes linear time.
func (v *Value) edge(pred *Block) int {
	t, ok := v.subject().(*targets)
	for step := 0; ok && step < max(len(t.blocks), t.last+1); step++ {
		for _, i := range [...]int{t.last + step, t.last - step} {
			if i >= 0 && i < len(t.blocks) && t.blocks[i] == pred {
				t.last = i
				return i
			}
		}
	}
	return -1
}

// AddIncoming gives a phi its value for one more edge.
func (v *Value) AddIncoming(value *Value, pred *Block) {
	v.Args = append(v.Args, value)
	v.AddTarget(pred)
}
