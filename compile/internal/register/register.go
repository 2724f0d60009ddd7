// Package register hands out registers as Direct3D does: each resource that names none
// takes the lowest run that is free.
package register

import (
	"cmp"
	"math"
	"slices"
)

// Unbounded is the count of a range that runs to the last register.
const Unbounded = math.MaxUint32

// Bank is the registers of one class in one space.
type Bank struct {
	Space uint32
	Class uint8
}

// Range is a run of registers.
type Range struct {
	Bank
	First, Count uint32
}

// Last returns the last register. It is below First if the range runs past the end.
func (r *Range) Last() uint32 {
	if r.Count == Unbounded {
		return Unbounded
	}
	return r.First + r.Count - 1
}

// Assign sets the First of each open range in turn, around the stated ones, which may
// overlap. It returns the position of one that does not fit, or -1.
func Assign(stated, open []*Range) int {
	if len(open) == 0 {
		return -1
	}
	banks := map[Bank]*free{}
	bankOf := func(r *Range) *free {
		if banks[r.Bank] == nil {
			banks[r.Bank] = &free{tooSmall: map[uint32]int{}}
		}
		return banks[r.Bank]
	}
	for _, r := range slices.SortedFunc(slices.Values(stated), func(a, b *Range) int { return cmp.Compare(a.First, b.First) }) {
		bankOf(r).take(r)
	}
	return slices.IndexFunc(open, func(r *Range) bool { return !bankOf(r).fit(r) })
}

// free is what is left of a bank.
type free struct {
	gaps     []gap          // below top, in order
	top      uint64         // the first register above all that are taken
	tooSmall map[uint32]int // by count, how many gaps are known to be too small for it
}

type gap struct{ first, end uint64 }

// take marks r as taken. It starts no lower than those before it.
func (f *free) take(r *Range) {
	if first := uint64(r.First); first > f.top {
		f.gaps = append(f.gaps, gap{f.top, first})
	}
	f.top = max(f.top, uint64(r.Last())+1)
}

func (f *free) fit(r *Range) bool {
	for i := f.tooSmall[r.Count]; i < len(f.gaps) && r.Count != Unbounded; i++ {
		if g := &f.gaps[i]; g.end-g.first >= uint64(r.Count) {
			r.First, g.first = uint32(g.first), g.first+uint64(r.Count)
			return true
		}
		f.tooSmall[r.Count] = i + 1
	}
	if r.First = uint32(f.top); f.top > Unbounded || r.Last() < r.First {
		return false
	}
	f.take(r)
	return true
}
