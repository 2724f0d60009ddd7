package finish

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// layOut puts the blocks end to end, and removes the branches and changes of exec that then do nothing.
func (c *Code) layOut(f *mir.Func) {
	count := len(f.Blocks)
	for _, b := range f.Blocks {
		count += len(b.Insts)
	}
	c.insts = make([]mir.Inst, 0, withWaits(count))
	for _, b := range f.Blocks {
		c.insts, b.Insts = append(append(c.insts, mir.Inst{Op: mir.Label, Target: b}), b.Insts...), nil
	}
	for c.dropUnreached(); c.labels > 0 && c.shortenBranches(); {
		c.dropUnreached()
	}
	c.dropExecWrites()
}

// withWaits returns room enough for most code of some length, once its waits are in.
func withWaits(length int) int { return length + length/6 + 2 }

func isBranch(in *mir.Inst) bool { return in.Target != nil && in.Op != mir.Label }

func isJump(in *mir.Inst) bool { return in.Op.Name == "s_branch" }

func fallsThrough(in *mir.Inst) bool {
	return in.Form == nil || in.Form.Flow != isa.Branch && in.Form.Flow != isa.End && in.Form.Flow != isa.SetPC
}

// dropUnreached deletes the labels that nothing names and the code that nothing reaches, and numbers the other labels.
func (c *Code) dropUnreached() {
	const named = -1 // as an Index
	for i := range c.insts {
		if in := &c.insts[i]; in.Op != nil && isBranch(in) {
			in.Target.Index = named
		}
	}
	kept, reached := c.insts[:0], true
	c.labels = 0
	for _, in := range c.insts {
		switch {
		case in.Op == mir.Label && in.Target.Index == named:
			kept, reached, in.Target.Index = append(kept, in), true, c.labels
			c.labels++
		case in.Op != nil && in.Op != mir.Label && reached:
			kept, reached = append(kept, in), fallsThrough(&in)
		}
	}
	c.insts = kept
}

// positions returns where each label is.
func (c *Code) positions() []int {
	at := make([]int, c.labels)
	for i := range c.insts {
		if in := &c.insts[i]; in.Op == mir.Label {
			at[in.Target.Index] = i
		}
	}
	return at
}

// next returns the position of the first instruction from i on that is no label and not deleted.
func (c *Code) next(i int) int {
	for i < len(c.insts)-1 && (c.insts[i].Op == mir.Label || c.insts[i].Op == nil) {
		i++
	}
	return i
}

var opposites = [...][2]string{{"s_cbranch_scc0", "s_cbranch_scc1"}, {"s_cbranch_execz", "s_cbranch_execnz"}}

// maxUnskipped is how many instructions cost less with no active lane than a branch over them.
const maxUnskipped = 6

// shortenBranches reports whether it changed any. It leaves a deleted instruction without an Op.
func (c *Code) shortenBranches() (changed bool) {
	at := c.positions()
	for label := len(at) - 2; label >= 0; label-- { // very many can stand together
		if at[label]+1 < len(c.insts) && c.insts[at[label]+1].Op == mir.Label {
			at[label] = at[label+1]
		}
	}
	landing := func(in *mir.Inst) int { return c.next(at[in.Target.Index]) }
	for i := range c.insts {
		in := &c.insts[i]
		if in.Op == nil || !isBranch(in) {
			continue
		}
		to, after := landing(in), c.next(i+1)
		switch {
		case to == after && to > i, in.Op.Name == "s_cbranch_execz" && to > i && isHarmless(c.insts[after:to]):
			in.Op = nil
		case isJump(&c.insts[to]) && to > i && c.insts[to].Target != in.Target:
			in.Target = c.insts[to].Target
		case !isJump(in) && after == i+1 && isJump(&c.insts[after]) && to == c.next(after+1) && to > after:
			for _, pair := range &opposites {
				if side := slices.Index(pair[:], in.Op.Name); side >= 0 {
					in.Op = c.target.Op(pair[1-side])
					break
				}
			}
			in.Form, in.Target, c.insts[after].Op = in.Op.Long, c.insts[after].Target, nil
		default:
			continue
		}
		changed = true
	}
	return changed
}

// isHarmless reports whether some code may as well run with no active lane.
func isHarmless(insts []mir.Inst) bool {
	count := 0
	for i := range insts {
		switch op := insts[i].Op; {
		case op == nil || op == mir.Label:
		case count == maxUnskipped || !op.Is(mir.SALU|mir.VALU) || op.Is(mir.Writes|mir.Convergent):
			return false
		default:
			count++
		}
	}
	return true
}

// dropExecWrites deletes the restoring of exec just before it is set again or the wave ends.
func (c *Code) dropExecWrites() {
	restores := func(in *mir.Inst) bool { return in.Op.Name == "s_mov_mask" && in.Args[0].Reg == isa.ExecLo }
	for i, after := len(c.insts)-2, len(c.insts)-1; i >= 0; i-- {
		switch in := &c.insts[i]; {
		case in.Op == mir.Label:
		case restores(in) && (restores(&c.insts[after]) || c.insts[after].Op.Name == "s_endpgm"):
			in.Op = nil
		default:
			after = i
		}
	}
	c.dropUnreached()
}
