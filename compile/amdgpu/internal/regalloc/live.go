package regalloc

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// segment is a stretch of code in which a register is live. Instruction i reads at position
// 2i and writes at 2i+1. Segments with the same value hold the same bits, so they may overlap.
type segment struct{ start, end, value int32 }

// unique is the value of a segment that shares with no other.
const unique = -1

// live is what the allocator knows of each virtual register.
type live struct {
	ranges [][]segment // in order
	costs  []float32   // of spilling it
	end    int32       // the position after the last

	first []segment // of each range, most of which need no more room
	until []int32   // while going backwards, where each live register's segment ends; 0 if it is dead
}

// registers visits each virtual register that an instruction accesses in a given way.
func registers(in *mir.Inst, access isa.Access, visit func(r int32, operand int)) {
	for i := range in.Args {
		if o := &in.Args[i]; o.Access&access != 0 && o.Kind.IsAllocated() {
			for r := o.Reg; r < o.End(); r++ {
				visit(r, i)
			}
		}
	}
}

// liveOut returns the registers that are live at the end of each block. It walks back from
// each use to the definitions, which takes no longer than the answer is.
func liveOut(f *mir.Func) [][]int32 {
	type event struct {
		reg, block int32
		defines    bool
	}
	out := make([][]int32, len(f.Blocks))
	if len(f.Blocks) == 1 {
		return out
	}
	defined, crosses := make([]int32, len(f.Regs)), make([]bool, len(f.Regs))
	var events []event
	for _, b := range f.Blocks {
		mark := int32(b.Index + 1)
		for i := range b.Insts {
			registers(&b.Insts[i], isa.Read, func(r int32, _ int) {
				if defined[r] != mark {
					events, crosses[r], defined[r] = append(events, event{r, mark - 1, false}), true, mark
				}
			})
			registers(&b.Insts[i], isa.Write, func(r int32, _ int) { defined[r] = mark })
		}
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			registers(&b.Insts[i], isa.Write, func(r int32, _ int) {
				if crosses[r] {
					events = append(events, event{r, int32(b.Index), true})
				}
			})
		}
	}
	slices.SortFunc(events, func(x, y event) int { return cmp.Compare(x.reg, y.reg) })
	defines, leaves := make([]int32, len(f.Blocks)), make([]int32, len(f.Blocks)) // the register last seen to, plus one
	var work []*mir.Block
	for len(events) > 0 {
		r := events[0].reg
		for ; len(events) > 0 && events[0].reg == r; events = events[1:] {
			if e := events[0]; e.defines {
				defines[e.block] = r + 1
			} else {
				work = append(work, f.Blocks[e.block])
			}
		}
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			preds := b.WavePreds
			if f.Regs[r].File.PerLane() {
				preds = b.LanePreds
			}
			for _, pred := range preds {
				if leaves[pred.Index] == r+1 {
					continue
				}
				leaves[pred.Index], out[pred.Index] = r+1, append(out[pred.Index], r)
				if defines[pred.Index] != r+1 {
					work = append(work, pred)
				}
			}
		}
	}
	return out
}

// values numbers what each register holds: a copy that is its only definition has its source's number.
type values struct {
	*mir.Func
	number []int32
}

func numberValues(f *mir.Func) values {
	v, definitions := values{f, make([]int32, len(f.Regs))}, make([]uint8, len(f.Regs))
	for r, reg := range f.Regs {
		if v.number[r] = int32(r); reg.Mutable {
			v.number[r] = unique
		}
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			registers(&b.Insts[i], isa.Write, func(r int32, _ int) { definitions[r] = min(definitions[r]+1, 2) })
		}
	}
	for _, b := range f.Blocks {
		for i := range b.Insts {
			if in := &b.Insts[i]; in.Op == mir.Copy {
				registers(in, isa.Write, func(r int32, operand int) {
					if definitions[r] == 1 {
						v.number[r] = v.definedBy(in, operand, r)
					}
				})
			}
		}
	}
	return v
}

// definedBy returns the number of what an instruction's operand puts in register r.
func (v values) definedBy(in *mir.Inst, operand int, r int32) int32 {
	if in.Op == mir.Copy && v.number[r] != unique {
		if source := in.Args[operand+1]; source.Kind == v.Regs[r].File && v.number[source.Reg] != unique {
			return v.number[source.Reg]
		}
	}
	return v.number[r]
}

func (l *live) analyze(f *mir.Func) {
	n := len(f.Regs)
	*l = live{ranges: zeroed(l.ranges, n), costs: zeroed(l.costs, n), first: zeroed(l.first, n), until: zeroed(l.until, n)}
	for _, b := range f.Blocks {
		l.end += 2 * int32(len(b.Insts))
	}
	out, values := liveOut(f), numberValues(f)
	add := func(r int32, s segment) {
		if l.ranges[r] == nil {
			l.ranges[r] = l.first[r : r : r+1]
		}
		if n := len(l.ranges[r]); n > 0 && l.ranges[r][n-1].start == s.end && l.ranges[r][n-1].value == s.value {
			l.ranges[r][n-1].start = s.start
		} else if s.start < s.end {
			l.ranges[r] = append(l.ranges[r], s)
		}
	}
	until, at := l.until, l.end
	var open []int32
	for _, b := range slices.Backward(f.Blocks) {
		open = append(open[:0], out[b.Index]...)
		for _, r := range open {
			until[r] = at
		}
		cost := float32(int(1) << min(3*b.Depth, 24))
		for i := len(b.Insts) - 1; i >= 0; i-- {
			in := &b.Insts[i]
			at -= 2
			registers(in, isa.Write, func(r int32, operand int) {
				s := segment{at + 1, max(until[r], at+2), values.definedBy(in, operand, r)}
				if in.Op.Is(mir.EarlyClobber) {
					s.start--
				}
				add(r, s)
				until[r], l.costs[r] = 0, l.costs[r]+cost
			})
			registers(in, isa.Read, func(r int32, _ int) {
				if l.costs[r] += cost; until[r] == 0 {
					until[r], open = at+1, append(open, r)
				}
			})
		}
		for _, r := range open {
			if until[r] != 0 {
				add(r, segment{at, until[r], values.number[r]})
				until[r] = 0
			}
		}
	}
	for _, segments := range l.ranges {
		slices.Reverse(segments)
	}
}
