package dxil

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// unbound is the space and register of a library's resource that the linker is to place.
const unbound = ^uint32(0)

// looseGlobals names the constant buffer of the variables that are in no other.
const looseGlobals = "$Globals"

// bindResources lists the resources that are used, and gives a register to each that has
// none: the first that is free, in the order of declaration.
func (p *Program) bindResources(pool resourcePool) {
	for _, g := range p.m.Globals {
		if handle, _ := repeated(g.Content); g.Binding != nil {
			if r := pool[resourceKey{g, handle, g.Binding.Coherent}]; r != nil {
				p.resources = append(p.resources, r)
			}
		}
	}
	slices.SortStableFunc(p.resources, func(a, b *resource) int { return a.turn() - b.turn() })

	var counts [4]int
	var placed, waiting []*resource
	for _, r := range p.resources {
		binding := r.variable.Binding
		r.id, r.first, r.space = counts[r.class], binding.Register.N, binding.Space.N
		counts[r.class]++
		switch automatic := p.options.AutoBindingSpace; {
		case binding.Register.Set:
			placed = append(placed, r)
		case p.isLibrary() && !automatic.Set && !p.fromLLVM:
			r.first, r.space = unbound, r.spaceOr(unbound)
		default:
			r.space = r.spaceOr(automatic.N)
			waiting = append(waiting, r)
		}
	}
	slices.SortStableFunc(placed, byRegister)
	p.checkOverlaps(placed)
	if p.options.ReserveUnused {
		placed = append(placed, p.statedRegisters()...)
		slices.SortStableFunc(placed, byRegister)
	}
	p.allocate(waiting, placed)
	p.makeSymbols()
}

func byRegister(a, b *resource) int { return cmp.Compare(a.first, b.first) }

// statedRegisters returns a resource for each variable that names a register, used or not.
func (p *Program) statedRegisters() (stated []*resource) {
	for _, g := range p.m.Globals {
		if handle, _ := repeated(g.Content); g.Binding != nil && g.Binding.Register.Set {
			r := p.resourceOf(resourcePool{}, resourceKey{variable: g, handle: handle})
			r.first, r.space = g.Binding.Register.N, g.Binding.Space.N
			stated = append(stated, r)
		}
	}
	return stated
}

// turn orders resources for allocation: the buffer of loose globals first, and tbuffers last.
func (r *resource) turn() int {
	switch {
	case r.name == looseGlobals:
		return 0
	case r.kind == dxbc.KindTBuffer:
		return 2
	}
	return 1
}

func (r *resource) spaceOr(usual uint32) uint32 {
	if space := r.variable.Binding.Space; space.Set || r.name == looseGlobals {
		return space.N
	}
	return usual
}

// bank is the registers of one class in one space.
type bank struct {
	class dxbc.ResourceClass
	space uint32
}

// checkOverlaps refuses two resources on one register, if one entry point uses both.
// They come in the order of their first registers.
func (p *Program) checkOverlaps(placed []*resource) {
	type scope struct {
		bank
		user *ir.Function // nil in a shader, whose functions all count as one
	}
	highest := map[scope]*resource{}
	for _, r := range placed {
		if r.last() < r.first {
			p.failf(r.variable.Pos, "%s runs past the last register", r)
		}
		users := r.users
		if !p.isLibrary() {
			users = []*ir.Function{nil}
		}
		for _, user := range users {
			key := scope{bank{r.class, r.space}, user}
			if other := highest[key]; other != nil && r.first <= other.last() && !p.isFixture() {
				p.failOverlap(other, r)
			}
			highest[key] = r
		}
	}
}

func (p *Program) failOverlap(earlier, later *resource) {
	if earlier.id > later.id {
		earlier, later = later, earlier
	}
	p.failf(later.variable.Pos, "%s (%s) overlaps %s (%s): one entry point cannot bind two resources to a register",
		cmp.Or(later.name, "a resource"), later.register(), cmp.Or(earlier.name, "another"), earlier.register())
}

// freeRegisters is what is left of a bank.
type freeRegisters struct {
	gaps    []struct{ first, end uint64 } // below top, in order
	top     uint64                        // the first register above all that are taken
	highest *resource
	tooFew  map[uint32]int // by count, how many gaps are known to be too small for it
}

// take marks r's registers as taken. It starts at or above all that were taken before.
func (f *freeRegisters) take(r *resource) {
	if first := uint64(r.first); first > f.top {
		f.gaps = append(f.gaps, struct{ first, end uint64 }{f.top, first})
	}
	if end := uint64(r.last()) + 1; end > f.top {
		f.top, f.highest = end, r
	}
}

// fit gives r the lowest registers that are free, and reports whether there are any.
func (f *freeRegisters) fit(r *resource) bool {
	for i := f.tooFew[r.count]; i < len(f.gaps); i++ {
		if gap := &f.gaps[i]; gap.end-gap.first >= uint64(r.count) {
			r.first, gap.first = uint32(gap.first), gap.first+uint64(r.count)
			return true
		}
		f.tooFew[r.count] = i + 1
	}
	if r.first = uint32(f.top); f.top > dxbc.Unbounded || r.last() < r.first {
		return false
	}
	f.take(r)
	return true
}

func (p *Program) allocate(waiting, placed []*resource) {
	if len(waiting) == 0 {
		return
	}
	banks := map[bank]*freeRegisters{}
	bankOf := func(r *resource) *freeRegisters {
		key := bank{r.class, r.space}
		if banks[key] == nil {
			banks[key] = &freeRegisters{tooFew: map[uint32]int{}}
		}
		return banks[key]
	}
	for _, r := range placed {
		bankOf(r).take(r)
	}
	for _, r := range waiting {
		if free := bankOf(r); !free.fit(r) {
			p.failf(r.variable.Pos, "no register is left for %s after %s", cmp.Or(r.name, "a resource"), free.highest)
		}
	}
}
