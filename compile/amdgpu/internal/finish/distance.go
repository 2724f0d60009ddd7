package finish

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file deals with the distances that the hardware cannot branch. Distances are in dwords.

const (
	faultyDistance = 0x3f // on gfx10.1
	branchReach    = 1<<15 - 1

	// A branch that is too long goes by way of islands, which are jumps that need no register.
	// They stand so far apart, which leaves room for the islands themselves.
	islandSpacing = 12 << 10
)

// router adds to code whose instructions are at known offsets.
type router struct {
	*Code
	offsets, labelAt []int
	inserted         map[int][]mir.Inst // before each position
	hops             map[hop]*mir.Block
}

// hop is the jump on one island that leads towards a label.
type hop struct {
	island int
	target *mir.Block
}

// fixBranches returns the new offsets if it had to change the code, and otherwise nil.
func (c *Code) fixBranches(offsets []int) []int {
	if !c.target.IsRDNA1() && offsets[len(offsets)-1] <= branchReach {
		return nil
	}
	r := router{c, offsets, c.positions(), map[int][]mir.Inst{}, map[hop]*mir.Block{}}
	for i := range c.insts {
		if in := &c.insts[i]; isBranch(in) {
			switch distance := r.offsetOf(in.Target) - offsets[i] - 1; {
			case distance == faultyDistance && c.target.IsRDNA1():
				r.inserted[i+1] = slices.Insert(r.inserted[i+1], 0, c.plain("s_nop", nil))
			case max(distance, -distance) > branchReach:
				in.Target = r.towards(in.Target, offsets[i])
			}
		}
	}
	if len(r.inserted) == 0 {
		return nil
	}
	old := c.insts
	c.insts = make([]mir.Inst, 0, len(old)+4*len(r.hops)+len(r.inserted))
	moved, added := make([]int, 0, cap(c.insts)), 0
	for i, in := range old {
		for _, extra := range r.inserted[i] {
			if c.insts, moved = append(c.insts, extra), append(moved, offsets[i]+added); extra.Op != mir.Label {
				added++ // none has a literal
			}
		}
		c.insts, moved = append(c.insts, in), append(moved, offsets[i]+added)
	}
	return moved
}

func (r *router) offsetOf(label *mir.Block) int { return r.offsets[r.labelAt[label.Index]] }

// towards returns a label within reach of an offset, from which jumps lead to a target.
func (r *router) towards(target *mir.Block, from int) *mir.Block {
	next := hop{from/islandSpacing + 1, target}
	if to := r.offsetOf(target); max(to-from, from-to) <= 2*islandSpacing {
		return target
	} else if to < from {
		next.island -= 2
	}
	if r.hops[next] == nil {
		at, _ := slices.BinarySearch(r.offsets, next.island*islandSpacing)
		onward := r.plain("s_branch", r.towards(target, next.island*islandSpacing))
		if len(r.inserted[at]) <= 1 { // the island is new, so the code that runs into it must jump over
			past := r.newLabel()
			if r.target.IsRDNA1() { // or LDS and vector memory might swap places across the new branch
				wait := r.plain("s_waitcnt_vscnt", nil)
				wait.Args = []mir.Operand{mir.Regs(mir.SGPR, isa.Null, 1), mir.Imm(0)}
				r.inserted[at] = append(r.inserted[at], wait)
			}
			r.inserted[at] = append(r.inserted[at], r.plain("s_branch", past.Target), past)
		}
		label := r.newLabel()
		r.inserted[at], r.hops[next] = slices.Insert(r.inserted[at], len(r.inserted[at])-1, label, onward), label.Target
	}
	return r.hops[next]
}

func (c *Code) newLabel() mir.Inst {
	c.labels++
	return mir.Inst{Op: mir.Label, Target: &mir.Block{Index: c.labels - 1}}
}

// plain returns an instruction whose one operand is zero, or a label.
func (c *Code) plain(name string, target *mir.Block) mir.Inst {
	op := c.target.Op(name)
	return mir.Inst{Op: op, Form: op.Long, Args: []mir.Operand{mir.Imm(0)}, Target: target}
}
