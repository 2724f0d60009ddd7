package dxil

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/internal/register"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// unbound is the space and register of a library's resource that the linker is to place.
const unbound = ^uint32(0)

// bindResources lists the resources that are used, and gives a register to each that has
// none: the first that is free, in the order of declaration.
func (p *Program) bindResources(pool resourcePool) {
	for _, g := range p.m.Globals {
		if handle := g.Content.Repeated(); g.Binding != nil {
			if r := pool[resourceKey{g, handle, g.Binding.Coherent}]; r != nil {
				p.resources = append(p.resources, r)
			}
		}
	}
	slices.SortStableFunc(p.resources, func(a, b *resource) int { return a.turn() - b.turn() })

	p.numberResources()
	var placed, waiting []*resource
	for _, r := range p.resources {
		binding := r.variable.Binding
		r.First, r.Space = binding.Register.N, binding.Space.N
		switch automatic := p.options.AutoBindingSpace; {
		case binding.Register.Set:
			placed = append(placed, r)
		case p.isLibrary() && !automatic.Set && !p.fromLLVM:
			r.First, r.Space = unbound, r.spaceOr(unbound)
		default:
			r.Space = r.spaceOr(automatic.N)
			waiting = append(waiting, r)
		}
	}
	slices.SortStableFunc(placed, func(a, b *resource) int { return cmp.Compare(a.First, b.First) })
	p.checkOverlaps(placed)
	if p.options.ReserveUnused {
		placed = append(placed, p.statedRegisters()...)
	}
	p.allocate(waiting, placed)
	p.makeSymbols()
}

func (p *Program) numberResources() {
	var counts [4]int
	for _, r := range p.resources {
		r.id = counts[r.class]
		counts[r.class]++
	}
}

// statedRegisters returns a resource for each variable that names a register, used or not.
func (p *Program) statedRegisters() (stated []*resource) {
	for _, g := range p.m.Globals {
		if handle := g.Content.Repeated(); g.Binding != nil && g.Binding.Register.Set {
			r := p.resourceOf(resourcePool{}, resourceKey{variable: g, handle: handle})
			r.First, r.Space = g.Binding.Register.N, g.Binding.Space.N
			stated = append(stated, r)
		}
	}
	return stated
}

// turn orders resources for allocation: the buffer of loose globals first, and last the
// members of structs and then tbuffers.
func (r *resource) turn() int {
	switch {
	case r.name == ir.LooseGlobals:
		return 0
	case r.kind == dxbc.KindTBuffer:
		return 3
	case r.variable.Binding.InStruct:
		return 2
	}
	return 1
}

func (r *resource) spaceOr(usual uint32) uint32 {
	if space := r.variable.Binding.Space; space.Set || r.name == ir.LooseGlobals {
		return space.N
	}
	return usual
}

// checkOverlaps refuses two resources in use on one register, as the validator does even if
// a library's entry points each use only one. They come in the order of their first registers.
func (p *Program) checkOverlaps(placed []*resource) {
	highest := map[register.Bank]*resource{}
	for _, r := range placed {
		if r.Last() < r.First {
			p.failf(r.variable.Pos, "%s runs past the last register", r)
		}
		if other := highest[r.Bank]; other != nil && r.First <= other.Last() && !p.isFixture() {
			p.failOverlap(other, r)
		}
		highest[r.Bank] = r
	}
}

func (p *Program) failOverlap(earlier, later *resource) {
	if earlier.id > later.id {
		earlier, later = later, earlier
	}
	p.failf(later.variable.Pos, "%s (%s) overlaps %s (%s): a shader or library cannot bind two resources to a register",
		cmp.Or(later.name, "a resource"), later.register(), cmp.Or(earlier.name, "another"), earlier.register())
}

func (p *Program) allocate(waiting, placed []*resource) {
	ranges := func(resources []*resource) (list []*register.Range) {
		for _, r := range resources {
			list = append(list, &r.Range)
		}
		return list
	}
	if i := register.Assign(ranges(placed), ranges(waiting)); i >= 0 {
		p.failf(waiting[i].variable.Pos, "no register is left for %s, since another array runs to the end of its space",
			cmp.Or(waiting[i].name, "a resource"))
	}
}
