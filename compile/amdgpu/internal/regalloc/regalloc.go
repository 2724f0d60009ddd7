// Package regalloc gives virtual registers physical ones.
//
// Each dword has a live range: a list of segments of the code, which has holes. Vector
// registers live along the lanes' edges and scalar ones along the wave's. Tuples that a
// copy joins are merged into webs wherever they never hold different values at once, and the
// webs are placed first-fit, the widest first. If a file is too small, the cheapest webs
// move to the file behind it, lanes of a VGPR or private memory, which is allocated in
// turn. What remains of each parallel copy then becomes moves.
package regalloc

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// ErrNeedsScratch says that a function which has no private memory must spill there.
var ErrNeedsScratch = errors.New("it needs private memory for spilled registers")

var (
	errTooManyRegisters = errors.New("the values that are held at once need more registers than there are")
	errTooMuchScratch   = errors.New("the values that are held at once need more private memory than a lane can have")
)

// spares are the registers that moves between memory and memory go through.
type spares struct {
	through, aside [mir.NumFiles]mir.Operand // for one move, and for breaking a cycle
	offset         mir.Operand               // for a slot that is too far for an instruction's field
	firstLanes     int                       // the VGPR with the first Lane slots
}

type allocator struct {
	*mir.Func
	live
	webs   []web
	homes  []home // by the first register of each tuple
	used   [mir.NumFiles]int
	spares spares

	// Room that one function leaves for the next.
	order  []*web
	firsts []int32
	taken  occupancy
	moves  []mir.Inst
}

var allocators = sync.Pool{New: func() any { return new(allocator) }}

// Allocate rewrites f with physical registers and without copies.
func Allocate(f *mir.Func) error {
	a := allocators.Get().(*allocator)
	defer allocators.Put(a)
	a.Func = f
	var slack [mir.NumFiles]int
	for {
		a.analyze(f)
		a.coalesce(slack == [mir.NumFiles]int{})
		full, limit := a.placeAll()
		switch {
		case a.ScratchSize+4*a.used[mir.Scratch] > mir.MaxScratch:
			return errTooMuchScratch
		case full == mir.None:
			a.rewrite()
			return nil
		case full == mir.VGPR && !f.HasScratch:
			return ErrNeedsScratch
		case slack[full] > limit:
			return errTooManyRegisters
		case slack[full] > 0:
			if err := a.spill(full, limit-slack[full]); err != nil {
				return err
			}
		}
		// Tuples leave gaps, so each round aims further below the limit.
		slack[full] += 1 + slack[full]/2
	}
}

// placeAll returns the file that is too small, if any, and how many registers it has to give.
func (a *allocator) placeAll() (full mir.Kind, limit int) {
	spare := [mir.NumFiles]int{}
	if a.Spills[mir.Lane]+a.Spills[mir.Scratch] > 0 {
		spare[mir.SGPR] = 3
	}
	if a.Spills[mir.Scratch] > 0 {
		spare[mir.VGPR] = 2
	}
	const manyLanes = 512
	if !a.place(mir.Lane, manyLanes) {
		a.placeWhole(mir.Lane)
	}
	a.placeWhole(mir.Scratch)
	laneVGPRs := (a.used[mir.Lane] + a.Target.WaveSize - 1) / a.Target.WaveSize
	spare[mir.VGPR] += laneVGPRs
	for _, file := range [...]mir.Kind{mir.SGPR, mir.VGPR} {
		if limit = a.Limit[file] - spare[file]; !a.place(file, limit) {
			return file, limit
		}
	}
	sgpr, vgpr := max(a.used[mir.SGPR], int(a.ScratchBuffer.End())), a.used[mir.VGPR]+laneVGPRs
	a.spares = spares{offset: mir.Regs(mir.SGPR, sgpr+2, 1), firstLanes: a.used[mir.VGPR]}
	for file, first := range [...]int{mir.SGPR: sgpr, mir.VGPR: vgpr} {
		a.spares.through[file], a.spares.aside[file] = mir.Regs(mir.Kind(file), first, 1),
			mir.Regs(mir.Kind(file), first+1, 1)
	}
	return mir.None, 0
}

// place finds room for the webs of a file, and reports whether all fit below a limit.
func (a *allocator) place(file mir.Kind, limit int) bool {
	webs := a.websOf(file)
	for _, w := range webs {
		w.findExtent()
	}
	slices.SortFunc(webs, func(x, y *web) int {
		return cmp.Or(y.width()-x.width(), int(x.start-y.start), int(x.tuples[0]-y.tuples[0]))
	})
	taken := &a.taken
	taken.words, taken.bits, a.used[file] = int(a.end)/64+1, taken.bits[:0], 0
	for _, w := range webs {
		switch {
		case w.pinned:
		case w.mask && file == mir.SGPR && len(w.columns) == a.Target.MaskDwords() && taken.admits(w, isa.VCCLo):
			w.place = isa.VCCLo
		default:
			for w.place = 0; !taken.admits(w, w.place) || a.isReserved(file, w.place, len(w.columns)); w.place += w.align {
			}
			if w.place+len(w.columns) > limit {
				return false
			}
		}
		for i, column := range w.columns {
			if taken.add(w.place+i, column); column != nil && (file != mir.SGPR || w.place+i < isa.VCCLo) {
				a.used[file] = max(a.used[file], w.place+i+1)
			}
		}
	}
	return a.used[file] <= limit
}

// placeWhole gives a web its slots from its first segment to its last. Filling the holes between would
// take time and memory for each slot at each position, and there can be thousands of slots.
func (a *allocator) placeWhole(file mir.Kind) {
	starting := a.websOf(file)
	if a.used[file] = 0; len(starting) == 0 {
		return
	}
	for _, w := range starting {
		w.findExtent()
	}
	slices.SortStableFunc(starting, func(x, y *web) int { return cmp.Compare(x.start, y.start) })
	ending := slices.Clone(starting)
	slices.SortStableFunc(ending, func(x, y *web) int { return cmp.Compare(x.end, y.end) })
	free := map[int][]int{} // places, by their width
	for _, w := range starting {
		for ; ending[0].end <= w.start; ending = ending[1:] {
			free[ending[0].width()] = append(free[ending[0].width()], ending[0].place)
		}
		if places := free[w.width()]; len(places) > 0 {
			w.place, free[w.width()] = places[len(places)-1], places[:len(places)-1]
		} else {
			w.place = a.used[file]
			a.used[file] += w.width()
		}
	}
}

func (a *allocator) isReserved(file mir.Kind, first, count int) bool {
	for r := first; r < min(first+count, 256); r++ {
		if a.Reserved.Has(file, r) {
			return true
		}
	}
	return false
}

// occupancy has a bit for each position at which each register is taken.
type occupancy struct {
	words int
	bits  []uint64 // words for each register
}

// span returns the bits of word i that a segment covers.
func (s segment) span(i int32) uint64 {
	mask := ^uint64(0)
	if s.start/64 == i {
		mask <<= s.start % 64
	}
	if (s.end-1)/64 == i {
		mask &= ^uint64(0) >> (63 - (s.end-1)%64)
	}
	return mask
}

func (o *occupancy) admits(w *web, first int) bool {
	for i, column := range w.columns {
		bits := o.bits[min((first+i)*o.words, len(o.bits)):]
		if len(bits) == 0 {
			break
		}
		for _, s := range column {
			for word := s.start / 64; word <= (s.end-1)/64; word++ {
				if bits[word]&s.span(word) != 0 {
					return false
				}
			}
		}
	}
	return true
}

func (o *occupancy) add(register int, column []segment) {
	if column == nil {
		return
	}
	o.bits = grow.Extend(o.bits, (register+1)*o.words)
	for _, s := range column {
		for word := s.start / 64; word <= (s.end-1)/64; word++ {
			o.bits[register*o.words+int(word)] |= s.span(word)
		}
	}
}

// rewrite puts the places into the operands, and turns copies into moves.
func (a *allocator) rewrite() {
	m := mover{Func: a.Func, spares: &a.spares, slotsAt: a.ScratchSize}
	a.ScratchSize += 4 * a.used[mir.Scratch]
	for _, b := range a.Blocks {
		m.out = a.moves[:0]
		for _, in := range b.Insts {
			for i := range in.Args {
				o := &in.Args[i]
				if o.Kind == mir.Fixed {
					o.Kind = mir.SGPR
				} else if o.Kind.IsAllocated() {
					if reg := a.Regs[o.Reg]; in.Op == mir.Copy && reg.Count == 2 && reg.Index == 1 {
						o.Flags = upperHalf
					}
					w, column := a.find(o.Reg)
					o.Reg = int32(w.place + column)
				}
			}
			if in.Op == mir.Copy {
				m.parallel(in.Args)
			} else if in.Op != mir.Entry {
				m.out = append(m.out, in)
			}
		}
		b.Insts, a.moves = append(b.Insts[:0], m.out...), m.out
	}
}
