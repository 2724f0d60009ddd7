package finish

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// hazard is a dependency that the hardware does not interlock. One instruction arms some
// registers, and a later one must not trip over them until time has passed or something has cleared them.
type hazard struct {
	applies     func(t *mir.Target) bool
	arms, trips func(s *seen) mir.RegSet
	// primed means that it arms only registers which the latest hazard without trips has armed.
	primed bool
	// window is how many instructions it lasts, or 0 for until it is cleared. If ticks is set, only those count.
	window int
	ticks  mir.Traits
	clears func(s *seen) bool
	cure   cure
}

// cure is what clears a hazard: the fields of s_waitcnt_depctr that must be zero, or one of the values below.
type cure uint32

const (
	nops cure = 0

	scalarWrites cure = 0x0001
	vccWrites    cure = 0x0002
	memoryReads  cure = 0x001c
	maskWrites   cure = 0x0e00
	vectorWrites cure = 0xf000

	anyScalar cure = 1 << 16 // s_mov_b32 null, 0
	storeWait cure = 1 << 17 // s_waitcnt_vscnt null, 0
)

// seen is an instruction with the registers that it touches.
type seen struct {
	*mir.Inst
	reads, writes mir.RegSet
}

func (s *seen) is(traits mir.Traits) bool { return s.Op.Is(traits) }

func (s *seen) named(prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s.Op.Name, p) })
}

// armed is the state of one hazard for some registers.
type armed struct {
	hazard, left int
	regs         mir.RegSet
}

type hazards struct {
	*mir.Func
	table   []hazard
	current seen
}

func newHazards(f *mir.Func) tracker[[]armed] {
	h := &hazards{Func: f}
	for _, rule := range hazardTable() {
		if rule.applies(f.Target) {
			h.table = append(h.table, rule)
		}
	}
	return h
}

func (h *hazards) merge(into, from *[]armed) (changed bool) {
	for _, a := range *from {
		changed = arm(into, a) || changed
	}
	return changed
}

func arm(state *[]armed, a armed) (changed bool) {
	for i := range *state {
		if old := &(*state)[i]; old.hazard == a.hazard && old.left == a.left {
			both := old.regs.Or(a.regs)
			changed, old.regs = both != old.regs, both
			return changed
		}
	}
	*state = append(*state, a)
	return true
}

func (h *hazards) step(state *[]armed, in *mir.Inst, out []mir.Inst) []mir.Inst {
	if in.Form == nil {
		return append(h.crossBorder(state, in, out), *in)
	}
	s := &h.current
	s.Inst = in
	s.reads, s.writes = in.Touches()
	var cures cure
	waitStates := 0
	for i := range *state {
		a := &(*state)[i]
		if rule := &h.table[a.hazard]; rule.trips != nil {
			if trips := rule.trips(s); trips.Meets(&a.regs) && rule.cure == nops {
				waitStates = max(waitStates, a.left, 1)
			} else if trips.Meets(&a.regs) {
				cures |= rule.cure
			}
		}
	}
	if first := len(out); cures != 0 || waitStates > 0 {
		*state = slices.DeleteFunc(*state, func(a armed) bool { return h.table[a.hazard].cure&cures != 0 })
		out = h.appendCures(out, cures, waitStates)
		for i := range out[first:] {
			h.pass(state, &seen{Inst: &out[first+i]})
		}
	}
	h.pass(state, s)
	var primer mir.RegSet
	for i := range h.table {
		rule := &h.table[i]
		regs := rule.arms(s)
		if rule.primed {
			regs = regs.And(primer)
		}
		if !regs.IsEmpty() {
			arm(state, armed{i, rule.window, regs})
		}
		if rule.trips == nil {
			primer = mir.RegSet{}
			if at := slices.IndexFunc(*state, func(a armed) bool { return a.hazard == i }); at >= 0 {
				primer = (*state)[at].regs
			}
		}
	}
	return append(out, *in)
}

// crossBorder allows for code that another compiler made. That may have primed any SGPR
// before a call, and expects every write to one to have landed at a return.
func (h *hazards) crossBorder(state *[]armed, in *mir.Inst, out []mir.Inst) []mir.Inst {
	switch in.Op {
	case mir.Called:
		for i, rule := range h.table {
			if rule.trips == nil && rule.cure == nops {
				arm(state, armed{hazard: i, regs: everything()})
			}
		}
	case mir.Return:
		var cures cure
		for _, a := range *state {
			cures |= h.table[a.hazard].cure & (scalarWrites | vccWrites | maskWrites)
		}
		out = h.appendCures(out, cures, 0)
	}
	return out
}

// pass lets an instruction go by.
func (h *hazards) pass(state *[]armed, s *seen) {
	elapsed := 1
	if s.Op.Name == "s_nop" {
		elapsed += int(s.Args[0].Value & 7)
	}
	kept := (*state)[:0]
	for _, a := range *state {
		rule := &h.table[a.hazard]
		if rule.window > 0 && (rule.ticks == 0 || s.is(rule.ticks)) {
			a.left -= elapsed
		}
		if (rule.window == 0 || a.left > 0) && (rule.clears == nil || !rule.clears(s)) {
			kept = append(kept, a)
		}
	}
	*state = kept
}

func (h *hazards) appendCures(out []mir.Inst, cures cure, waitStates int) []mir.Inst {
	first, null := len(out), mir.Regs(mir.SGPR, isa.Null, 1)
	if fields := cures & 0xffff; fields != 0 {
		none := cure(0xff9f)
		if h.Target.IsRDNA1() {
			none = 0xff1f
		}
		out = append(out, h.NewInst("s_waitcnt_depctr", mir.Imm(int64(none&^fields))))
	}
	if cures&anyScalar != 0 {
		out = append(out, h.NewInst("s_mov_b32", null.Written(), mir.Imm(0)))
	}
	if cures&storeWait != 0 {
		out = append(out, h.NewInst("s_waitcnt_vscnt", null, mir.Imm(0)))
	}
	if left := waitStates - (len(out) - first); left > 0 {
		out = append(out, h.NewInst("s_nop", mir.Imm(int64(left-1))))
	}
	return out
}
