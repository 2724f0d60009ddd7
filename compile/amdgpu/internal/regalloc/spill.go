package regalloc

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// spill moves webs out of a file until no more than target of its registers are live at
// once. Those go first that are used least for the time that they are held.
func (a *allocator) spill(file mir.Kind, target int) error {
	type candidate struct {
		*web
		price float32
	}
	var candidates []candidate
	changes := make([]int32, a.end+1)
	for _, w := range a.websOf(file) {
		var cost, held float32
		w.segments(func(s segment) {
			changes[s.start]++
			changes[s.end]--
			held += float32(s.end - s.start)
		})
		brief := true
		for _, first := range w.tuples {
			brief = brief && a.Regs[first].Brief
			for r := range int32(a.Regs[first].Count) {
				cost += a.costs[first+r]
			}
		}
		if !w.pinned && !brief {
			candidates = append(candidates, candidate{w, cost / held})
		}
	}
	pressure := newPressure(changes)
	switch peak := pressure.peak(segment{end: a.end}); { // before the work of placing, which grows with it
	case file == mir.SGPR && peak > a.Limit[mir.VGPR]*a.Target.WaveSize:
		return errTooManyRegisters
	case 4*peak > mir.MaxScratch:
		return errTooMuchScratch
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(x.price, y.price) })
	behind := file + mir.Lane - mir.SGPR
	for _, c := range candidates {
		helps := false
		c.segments(func(s segment) { helps = helps || pressure.peak(s) > target })
		if !helps {
			continue
		}
		c.segments(pressure.relieve)
		for _, first := range c.tuples {
			for r := range int32(a.Regs[first].Count) {
				if !a.Regs[first+r].Brief {
					a.Regs[first+r].File = behind
				}
			}
		}
		a.Spills[behind] += len(c.columns)
	}
	a.reload(file, behind)
	return nil
}

func (w *web) segments(visit func(segment)) {
	for _, column := range w.columns {
		for _, s := range column {
			visit(s)
		}
	}
}

// reloader gives instructions brief registers in place of those that have moved to the file
// behind. A copy needs none: it can reach any file.
type reloader struct {
	*mir.Func
	file, behind  mir.Kind
	recent        []standIn
	before, after []mir.Operand // the copies around the current instruction
}

// standIn is a brief tuple that holds what a spilled one does.
type standIn struct {
	slot, brief mir.Operand
	at          int
}

// standInReach is for how many instructions a stand-in of one or two dwords is used again.
const standInReach = 3

func (a *allocator) reload(file, behind mir.Kind) {
	r := reloader{Func: a.Func, file: file, behind: behind}
	for _, b := range a.Blocks {
		insts := a.moves[:0]
		r.recent = r.recent[:0]
		for at, in := range b.Insts {
			if r.visit(&in, at); r.before != nil {
				insts = append(insts, mir.Inst{Op: mir.Copy, Args: r.before})
			}
			if insts = append(insts, in); r.after != nil {
				insts = append(insts, mir.Inst{Op: mir.Copy, Args: r.after})
			}
		}
		b.Insts, a.moves = append(b.Insts[:0], insts...), insts
	}
}

func (r *reloader) visit(in *mir.Inst, at int) {
	r.before, r.after = nil, nil
	r.recent = slices.DeleteFunc(r.recent, func(s standIn) bool { return at-s.at > standInReach || s.slot.Count > 2 })
	// Sources come first, since a result makes what stood in for its old value stale.
	for i := range in.Args {
		if o := &in.Args[i]; o.Access == isa.Read {
			r.replace(in, o, at)
		}
	}
	for i := range in.Args {
		switch o := &in.Args[i]; {
		case o.Access&isa.Write == 0:
		case o.Kind == mir.Fixed: // exec may gain lanes that nothing was reloaded for
			r.recent = r.recent[:0]
		default:
			r.recent = slices.DeleteFunc(r.recent,
				func(s standIn) bool { return s.slot.Reg < o.End() && o.Reg < s.slot.End() })
			r.replace(in, o, at)
		}
	}
}

func (r *reloader) replace(in *mir.Inst, o *mir.Operand, at int) {
	if o.Kind != r.file || r.Regs[o.Reg].File != r.behind {
		return
	}
	if in.Op == mir.Copy {
		o.Kind = r.behind
		return
	}
	// Sharing also keeps two operands that were one register from overfilling the constant bus.
	slot := mir.Regs(r.behind, int(o.Reg), int(o.Count))
	if i := slices.IndexFunc(r.recent, func(s standIn) bool { return s.slot == slot }); i >= 0 {
		o.Reg = r.recent[i].brief.Reg
		return
	}
	brief := r.NewTuple(r.file, int(o.Count))
	for d := range int(o.Count) {
		reg := &r.Describe(brief)[d]
		reg.Brief, reg.Mutable, reg.Mask = true, true, r.Regs[o.Reg].Mask
		if o.Access&isa.Read != 0 {
			r.before = append(r.before, brief.Dword(d).Written(), slot.Dword(d))
		}
		if o.Access&isa.Write != 0 {
			r.after = append(r.after, slot.Dword(d).Written(), brief.Dword(d))
		}
	}
	o.Reg, r.recent = brief.Reg, append(r.recent, standIn{slot, brief, at})
}
