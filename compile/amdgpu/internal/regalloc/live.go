package regalloc

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/container/grow"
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
	*l = live{ranges: grow.Reuse(l.ranges, n), costs: grow.Reuse(l.costs, n), first: grow.Reuse(l.first, n), until: grow.Reuse(l.until, n)}
	for _, b := range f.Blocks {
		l.end += 2 * int32(len(b.Insts))
	}
	borders, values := findBorders(f), numberValues(f)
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
	enter := func(r int32) {
		add(r, segment{at, until[r], values.number[r]})
		until[r] = 0
	}
	for _, b := range slices.Backward(f.Blocks) {
		for _, r := range borders[b.Index].leaving {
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
					until[r] = at + 1
				}
			})
		}
		for _, r := range borders[b.Index].entering {
			enter(r)
		}
	}
	for r := range int32(n) {
		if until[r] != 0 { // a lone block is given no border
			enter(r)
		}
		slices.Reverse(l.ranges[r])
	}
}
