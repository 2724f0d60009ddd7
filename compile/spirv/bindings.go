package spirv

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// bindResources gives every resource a slot, used or not, so that the entry points
// of one source agree. Stated slots are taken first; the others fill the gaps in
// order of declaration, with the counters of RWStructuredBuffers and the heaps last.
func (c *compiler) bindResources() {
	b := binder{compiler: c, taken: map[Slot]bool{}, searched: map[[3]uint32]uint32{}}
	declared := c.declaredResources()
	b.spreads = c.FlattenArrays || slices.ContainsFunc(declared, func(r *resource) bool { return r.binding.InStruct })
	for _, heap := range [...]*Slot{c.ResourceHeap, c.SamplerHeap, c.CounterHeap} {
		if heap != nil {
			b.taken[*heap] = true
		}
	}
	var open []*resource
	for _, r := range declared {
		if r.binding.PushConstant || r.binding.ShaderRecord {
			continue
		}
		var stated bool
		if r.slot, stated = b.stated(r); stated {
			b.take(r.slot, b.width(r))
		} else {
			open = append(open, r)
		}
	}
	for _, r := range open {
		if len(c.Registers) > 0 {
			c.failf(r.pos, "with -fvk-bind-register, %s needs a register", r.name)
		}
		r.slot = b.next(r.slot.Set, b.autoShift(r, r.slot.Set), b.width(r))
	}
	b.bindHeaps()
	if (c.Unoptimized || c.PreserveBindings) && c.err == nil {
		for _, r := range declared {
			c.declareResource(r)
		}
	}
}

// declaredResources lists the resources and the counters that they need.
func (c *compiler) declaredResources() []*resource {
	var all []*resource
	for _, g := range c.m.Globals {
		if g.Binding == nil {
			continue
		}
		r := &resource{name: g.SourceName(), pos: g.Pos, binding: *g.Binding, content: g.Content, handle: g.Content.Innermost()}
		c.resources[g] = r
		if all = append(all, r); r.handle.Resource.Append || r.handle.Resource.Consume {
			all = append(all, r.addCounter())
		}
	}
	for _, f := range c.m.Funcs {
		for v := range f.Instrs() {
			if v.GPU() == ir.HeapHandle {
				c.heap(v.Type)
			}
			if v.GPU() != ir.UpdateCounter {
				continue
			}
			if r := c.sourceOf(v.Args[0]); r != nil && r.counter == nil {
				if counter := r.addCounter(); !r.isHeap {
					all = append(all, counter)
				}
			}
		}
	}
	return all
}

// sourceOf returns the one resource, or array of them, that a handle can come from.
func (c *compiler) sourceOf(handle *ir.Value) *resource {
	var source *resource
	seen := map[*ir.Value]bool{}
	for work := []*ir.Value{handle}; len(work) > 0; work = work[1:] {
		v, found := work[0], source
		switch {
		case seen[v] || v.IsUndefined():
		case v.Op == ir.OpPhi:
			work = append(work, v.Args...)
		case v.Op == ir.OpSelect:
			work = append(work, v.Args[1:]...)
		case v.Op == ir.OpExtractValue || v.Op == ir.OpLoad || v.Op == ir.OpGEP:
			work = append(work, v.Args[0])
		case v.GPU() == ir.HeapHandle:
			found = c.heap(v.Type)
		default:
			found = c.resources[v.Global()]
		}
		if seen[v] = true; found != source && (source != nil || found == nil) {
			return nil
		}
		source = found
	}
	return source
}

// heap returns the unbounded array through which a descriptor heap is seen as one type.
func (c *compiler) heap(handle *ir.Type) *resource {
	if c.heaps[handle] == nil {
		name := "ResourceDescriptorHeap"
		if handle.Resource.Shape == ir.Sampler {
			name = "SamplerDescriptorHeap"
		}
		c.heaps[handle] = &resource{name: name, content: c.m.Array(handle, 0), handle: handle, isHeap: true}
	}
	return c.heaps[handle]
}

type binder struct {
	*compiler
	spreads  bool // an array keeps a binding free for each element
	taken    map[Slot]bool
	searched map[[3]uint32]uint32 // where next last ended, by its arguments
}

// stated returns the slot that the source or the options give r, or else only its set.
func (b *binder) stated(r *resource) (Slot, bool) {
	source := r.binding
	set := cmp.Or(source.Space, ir.Some(b.DefaultSet)).N
	if source.VkBinding.Set {
		set = cmp.Or(source.VkSet, ir.Some(b.DefaultSet)).N
	}
	switch {
	case r.isCounter:
		return Slot{set, source.VkCounter.N}, source.VkCounter.Set
	case r.name == ir.LooseGlobals && b.Globals != nil:
		return Slot{b.Globals.Set, b.Globals.Binding + b.autoShift(r, b.Globals.Set)}, true
	case len(b.Registers) > 0 && source.Register.Set:
		return b.mapped(r), true
	case source.VkBinding.Set:
		return Slot{set, source.VkBinding.N}, true
	case source.CombinedSampler:
		source.Class = 't' // the pair shares the texture's slot
	}
	return Slot{set, source.Register.N + b.shift(source.Class, set)}, source.Register.Set
}

func (b *binder) mapped(r *resource) Slot {
	space := cmp.Or(r.binding.Space, ir.Some(b.DefaultSet)).N
	for _, to := range slices.Backward(b.Registers) {
		if to.Class == r.binding.Class && to.Register == r.binding.Register.N && to.Space == space {
			return to.Slot
		}
	}
	b.failf(r.pos, "no -fvk-bind-register maps %c%d, space%d", r.binding.Class, r.binding.Register.N, space)
	return Slot{}
}

func (b *binder) shift(class byte, set uint32) (amount uint32) {
	for _, forAll := range [...]bool{true, false} {
		for _, s := range b.Shifts {
			if s.Class == class && s.AllSets == forAll && (forAll || s.Set == set) {
				amount = s.Amount
			}
		}
	}
	return amount
}

// autoShift returns the shift of the register class that r's type implies. DXC knows none for some types.
func (b *binder) autoShift(r *resource, set uint32) uint32 {
	class := byte('t')
	switch kind := r.handle.Resource; {
	case !b.AutoShift || len(b.Registers) > 0:
		return 0
	case r.isCounter, kind.Combined, kind.Shape == ir.TextureBuffer && !r.binding.Block,
		kind.Shape == ir.AccelerationStructure, kind.Shape == ir.SubpassInput:
		return 0
	case kind.Writable:
		class = 'u'
	case kind.Shape == ir.Sampler:
		class = 's'
	case kind.Shape == ir.ConstantBuffer:
		class = 'b'
	}
	return b.shift(class, set)
}

// width returns how many bindings r takes. Once any resource is in a struct, an array
// that is not flattened still uses one, but keeps one free for each element.
func (b *binder) width(r *resource) uint32 {
	if !b.spreads || r.content.Repeats() == 0 {
		return 1
	}
	if err := container.UnrollCount.Check(r.content.Repeats()); err != nil {
		b.failf(r.pos, "%s is too long to flatten: %v", r.name, err)
		return 1
	}
	return uint32(r.content.Repeats())
}

func (b *binder) take(first Slot, n uint32) {
	for i := range n {
		b.taken[Slot{first.Set, first.Binding + i}] = true
	}
}

// next takes the lowest run of n free bindings in a set that starts at from or later.
func (b *binder) next(set, from, n uint32) Slot {
	search := [3]uint32{set, from, n}
	first := max(from, b.searched[search])
	for at := first; at-first < n; at++ {
		if b.taken[Slot{set, at}] {
			first = at + 1
		}
	}
	b.take(Slot{set, first}, n)
	b.searched[search] = first
	return Slot{set, first}
}

// bindHeaps gives one slot to all views of the resource heap, then one to the samplers and one to the counters.
func (b *binder) bindHeaps() {
	var groups [3][]*resource
	for handle, r := range b.heaps {
		group := bit(handle.Resource.Shape == ir.Sampler)
		if groups[group] = append(groups[group], r); r.counter != nil {
			groups[2] = append(groups[2], r.counter)
		}
	}
	for i, slot := range [...]*Slot{b.ResourceHeap, b.SamplerHeap, b.CounterHeap} {
		if slot == nil && len(groups[i]) > 0 {
			slot = new(b.next(0, 0, 1))
		}
		for _, r := range groups[i] {
			r.slot = *slot
		}
	}
}
