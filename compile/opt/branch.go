package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// taken returns the block that a branch goes to when its operand is the given value,
// or nil if that does not settle it. An undefined operand may be taken as zero.
func taken(branch, operand *ir.Value) *ir.Block {
	switch {
	case branch.Op == ir.OpBr:
		return branch.Targets()[0]
	case operand == nil || operand.Op != ir.OpConst && !operand.IsUndefined():
		return nil
	case branch.Op == ir.OpCondBr:
		return branch.Targets()[1-operand.Imm]
	}
	return branch.Targets()[1+slices.Index(branch.Args[1:], operand)]
}

// branch leaves one target to a conditional branch or switch that can only go one way.
func (s *folder) branch(block *ir.Block) {
	branch := block.Terminator()
	if len(branch.Targets()) < 2 && (branch.Op != ir.OpSwitch || block.Merge != nil) {
		return
	}
	target := taken(branch, branch.Args[0])
	if goesOneWay(branch) {
		target = branch.Targets()[0]
	}
	if target == nil {
		if branch.Op == ir.OpSwitch && block.Merge == nil {
			s.narrow(branch)
		}
		return
	}
	if header := loopClosedBy(block); header != nil && target != header {
		// The loop never repeats, so its continue block becomes ordinary code. No continue
		// statement may be left to jump there.
		if header.Continue == header || !fallsInto(header, header.Continue) {
			s.deferred = true
			return
		}
		neverRepeat(header, header.Merge)
	}
	kept := slices.Index(branch.Targets(), target)
	for i, succ := range branch.Targets() {
		if i != kept {
			s.drop(succ)
		}
	}
	if slices.Contains(branch.Targets()[kept+1:], target) {
		s.thin(target)
	}
	branch.SetTargets(target)
	if branch.Op == ir.OpSwitch && block.Merge != nil {
		branch.Args = branch.Args[:1] // breaks still need the construct
		return
	}
	if branch.Op, branch.Args = ir.OpBr, nil; block.Continue == nil {
		block.Merge = nil
	}
	if block.Hint >= ir.HintFlatten {
		block.Hint = ir.NoHint
	}
}

// narrow drops the cases of a switch that lead to its default. If one is left, it becomes a comparison.
func (s *folder) narrow(branch *ir.Value) {
	targets := branch.Targets()
	otherwise, kept := targets[0], 1
	for i := 1; i < len(targets); i++ {
		if targets[i] == otherwise {
			s.drop(otherwise)
			continue
		}
		branch.Args[kept], targets[kept] = branch.Args[i], targets[i]
		kept++
	}
	if kept < len(targets) {
		s.thin(otherwise)
		branch.Args = branch.Args[:kept]
		branch.SetTargets(targets[:kept]...)
	}
	if kept == 2 {
		equal := s.AtEnd(branch.Block, func() *ir.Value { return s.Compare(ir.EQ, branch.Args[0], branch.Args[1]) })
		branch.Op, branch.Args = ir.OpCondBr, append(branch.Args[:0], equal)
		branch.SetTargets(targets[1], otherwise)
	}
}

func goesOneWay(branch *ir.Value) bool {
	return !slices.ContainsFunc(branch.Targets(), func(b *ir.Block) bool { return b != branch.Targets()[0] })
}

// loopClosedBy returns the structured loop whose back edge leaves b, or nil.
func loopClosedBy(b *ir.Block) *ir.Block {
	for _, succ := range b.Succs() {
		if succ.Continue != nil && succ.ID <= b.ID {
			return succ
		}
	}
	return nil
}
