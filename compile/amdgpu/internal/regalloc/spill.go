package regalloc

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// spill moves webs out of a file until no more than target of its registers are live at
// once. Those go first that are used least for the time that they are held.
func (a *allocator) spill(file mir.Kind, target int) {
	type candidate struct {
		*web
		price float32
	}
	var candidates []candidate
	pressure := make([]int32, a.end+1)
	for _, w := range a.websOf(file) {
		var cost, held float32
		w.segments(func(s segment) {
			pressure[s.start]++
			pressure[s.end]--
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
	for i := range a.end {
		pressure[i+1] += pressure[i]
	}
	slices.SortStableFunc(candidates, func(x, y candidate) int { return cmp.Compare(x.price, y.price) })
	behind := file + mir.Lane - mir.SGPR
	for _, c := range candidates {
		helps := false
		c.segments(func(s segment) { helps = helps || int(slices.Max(pressure[s.start:s.end])) > target })
		if !helps {
			continue
		}
		c.segments(func(s segment) {
			for i := s.start; i < s.end; i++ {
				pressure[i]--
			}
		})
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
}

func (w *web) segments(visit func(segment)) {
	for _, column := range w.columns {
		for _, s := range column {
			visit(s)
		}
	}
}

// reload gives each instruction brief registers in place of those that have moved to the file
// behind. A copy needs none: it can reach any file.
func (a *allocator) reload(file, behind mir.Kind) {
	for _, b := range a.Blocks {
		insts := a.moves[:0]
		for _, in := range b.Insts {
			var before, after []mir.Operand
			for i := range in.Args {
				o := &in.Args[i]
				if o.Kind != file || a.Regs[o.Reg].File != behind {
					continue
				}
				if in.Op == mir.Copy {
					o.Kind = behind
					continue
				}
				slot := mir.Regs(behind, int(o.Reg), int(o.Count))
				brief := a.briefTuple(file, slot)
				for d := range int(o.Count) {
					if o.Access&isa.Read != 0 {
						before = append(before, brief.Dword(d).Written(), slot.Dword(d))
					}
					if o.Access&isa.Write != 0 {
						after = append(after, slot.Dword(d).Written(), brief.Dword(d))
					}
				}
				// Operands that were one register stay one, or they might overfill the constant bus.
				for j := len(in.Args) - 1; j >= i; j-- {
					if other := &in.Args[j]; other.Kind == file && other.Reg == slot.Reg && other.Count == slot.Count && other.Access == o.Access {
						other.Reg = brief.Reg
					}
				}
			}
			if before != nil {
				insts = append(insts, mir.Inst{Op: mir.Copy, Args: before})
			}
			if insts = append(insts, in); after != nil {
				insts = append(insts, mir.Inst{Op: mir.Copy, Args: after})
			}
		}
		b.Insts, a.moves = append(b.Insts[:0], insts...), insts
	}
}

func (a *allocator) briefTuple(file mir.Kind, like mir.Operand) mir.Operand {
	o := a.NewTuple(file, int(like.Count))
	for i := range int32(o.Count) {
		reg := &a.Regs[o.Reg+i]
		reg.Brief, reg.Mutable, reg.Mask = true, true, a.Regs[like.Reg].Mask
	}
	return o
}
