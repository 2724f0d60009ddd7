package isel

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// This file carries out the plan of package flow: it keeps the masks of waiting lanes, sets
// exec from them, and turns phis into copies before the branches that lead to them.

func (s *selector) makeBlocks() {
	f := s.plan.Func
	s.blocks, s.masks = make([]*mir.Block, len(f.Blocks)), make([]value, len(f.Blocks))
	s.anchored = make([][]*ir.Block, len(f.Blocks))
	for i, b := range f.Blocks {
		info := &s.plan.Blocks[i]
		s.blocks[i] = &mir.Block{Name: b.Name, Depth: info.Depth}
		if info.Waits {
			s.masks[i] = s.mutableMask()
			s.anchored[info.Anchor.ID] = append(s.anchored[info.Anchor.ID], b)
		}
	}
}

func (s *selector) mutableMask() value {
	o := s.NewTuple(mir.SGPR, s.t.MaskDwords())
	for i := range o.Count {
		s.Describe(o)[i].Mutable = true
	}
	return s.spread(o)
}

func (s *selector) start(block *mir.Block) {
	// All the blocks share one list, as long as it has room.
	if s.block != nil {
		block.Insts, s.block.Insts = s.block.Insts[len(s.block.Insts):], slices.Clip(s.block.Insts)
	} else {
		block.Insts = make([]mir.Inst, 0, 8+len(s.values)+3*len(s.blocks))
	}
	block.Index, s.block = len(s.Blocks), block
	s.Blocks = grow.Append(s.Blocks, block)
	clear(s.copies)
	clear(s.bases)
}

// enter wakes the lanes that wait at a block, and skips it if there turn out to be none.
func (s *selector) enter(b *ir.Block) {
	s.start(s.blocks[b.ID])
	info := &s.plan.Blocks[b.ID]
	if info.Waits {
		s.assign(s.exec(), "s_mov_mask", s.masks[b.ID])
	}
	mayBeEmpty := info.Waits && !info.Rejoins || !info.Waits && s.followsDivergence(b)
	if mayBeEmpty && info.Idle != nil && !s.plan.Drains(b) {
		s.branch("s_cbranch_execz", s.blocks[info.Idle.ID])
	}
}

func (s *selector) followsDivergence(b *ir.Block) bool {
	for _, pred := range s.blocks[b.ID].LanePreds {
		if s.diverged[pred] {
			return true
		}
	}
	return false
}

func (s *selector) branch(name string, to *mir.Block) {
	in := s.NewInst(name, mir.Imm(0))
	in.Target = to
	s.append(in)
}

// jump is a branch that is one of the wave's edges.
func (s *selector) jump(name string, to *ir.Block) {
	target := s.blocks[to.ID]
	s.branch(name, target)
	target.WavePreds = append(target.WavePreds, s.block)
}

func (s *selector) leave(b *ir.Block) {
	info, branch := &s.plan.Blocks[b.ID], s.at
	if len(branch.Targets()) == 0 {
		s.epilogue(branch)
		return
	}
	var to, from value
	for _, succ := range branch.Targets() {
		s.blocks[succ.ID].LanePreds = append(s.blocks[succ.ID].LanePreds, s.block)
		for _, phi := range succ.Phis() {
			to, from = append(to, s.values[phi.ID]...), append(from, s.value(phi.Incoming(b))...)
		}
	}
	s.copy(to, from)
	switch {
	case s.plan.Drains(b):
		if s.jump("s_cbranch_execnz", branch.Targets()[0]); info.Idle != nil {
			s.jump("s_branch", info.Idle)
		}
	case s.plan.Divergent(branch):
		s.diverge(b)
	default:
		s.startMasks(b, nil)
		s.branchUniformly(b)
	}
}

// gathers reports whether the lanes that go to a block must add themselves to its mask.
func (s *selector) gathers(b *ir.Block) bool {
	return s.plan.Blocks[b.ID].Waits && !s.plan.Blocks[b.ID].Rejoins
}

// startMasks sets the masks of the blocks that b anchors, but for those that skip picks.
func (s *selector) startMasks(b *ir.Block, skip func(*ir.Block) bool) {
	for _, later := range s.anchored[b.ID] {
		switch {
		case skip != nil && skip(later):
		case s.gathers(later):
			s.assign(s.masks[later.ID], "s_mov_mask", s.imm(0))
		default:
			s.assign(s.masks[later.ID], "s_mov_mask", s.exec())
		}
	}
}

func (s *selector) branchUniformly(b *ir.Block) {
	info, targets := &s.plan.Blocks[b.ID], s.at.Targets()
	follow := func(side int) {
		if mask := s.masks[targets[side].ID]; s.gathers(targets[side]) {
			s.assign(mask, "s_or_mask", mask, s.exec())
		}
		s.jump("s_branch", info.Next[side])
	}
	if len(targets) == 1 {
		follow(0)
		return
	}
	// Each side gets a block for its work on masks. Those that stay empty are removed later.
	s.test(s.at.Args[0])
	fork := s.block
	sides := [2]*mir.Block{{Depth: fork.Depth}, {Depth: fork.Depth}}
	s.branch("s_cbranch_scc0", sides[1])
	s.branch("s_branch", sides[0])
	for side, block := range sides {
		s.start(block)
		block.WavePreds = []*mir.Block{fork}
		follow(side)
	}
}

// diverge leaves each side's lanes waiting at its block, unless the wave goes there at once.
func (s *selector) diverge(b *ir.Block) {
	next, targets, condition := s.plan.Blocks[b.ID].Next[0], s.at.Targets(), s.at.Args[0]
	s.diverged[s.block] = true
	// With the condition turned round to suit the side that runs first, one instruction saves and narrows exec.
	mask, names := s.value(condition), [2]string{"s_and_mask", "s_andn2_mask"}
	if next == targets[1] && (s.absorbable(condition, ir.OpICmp) || s.absorbable(condition, ir.OpFCmp)) {
		mask, names = s.compareAs(condition, condition.Predicate().Inverse()), [2]string{names[1], names[0]}
	}
	var saved *ir.Block
	for side, target := range targets {
		if target == next && !s.plan.Blocks[next.ID].Waits && names[side] == "s_and_mask" {
			for _, later := range s.anchored[b.ID] {
				if !s.gathers(later) {
					saved = later
				}
			}
		}
	}
	s.startMasks(b, func(later *ir.Block) bool {
		return later == saved || s.gathers(later) && (later == targets[0] || later == targets[1])
	})
	for side, target := range targets {
		if waiting := s.masks[target.ID]; s.gathers(target) && s.plan.Blocks[target.ID].Anchor == b {
			s.assign(waiting, names[side], s.exec(), mask)
		} else if s.gathers(target) {
			s.assign(waiting, "s_or_mask", waiting, s.emit(names[side], s.exec(), mask))
		}
	}
	for side, target := range targets {
		switch {
		case target != next || s.plan.Blocks[next.ID].Waits:
		case saved != nil:
			s.assign(s.masks[saved.ID], "s_and_saveexec_mask", mask)
			s.last().Args = append(s.last().Args, s.t.Exec().Written(), s.t.Exec())
		default:
			s.assign(s.exec(), names[side], s.exec(), mask)
		}
	}
	s.jump("s_branch", next)
}
