package lower

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file merges a block's accesses that differ only in a constant offset. Loads meet at
// the first of them and stores at the last, so nothing between may touch the same memory.

// stream is what such accesses share.
type stream struct {
	op             ir.Op
	space          ir.Space
	resource, base *ir.Value
}

type address = known.Address

// member is one access of a stream.
type member struct {
	*ir.Value
	address
	position, dwords int
	plain            bool      // as Address.IsPlainSum says
	data             *ir.Value // what a store writes
}

func (m member) end() int64 { return m.Offset + 4*int64(m.dwords) }

type run struct {
	stream
	members []member
}

// How many streams are followed at once, and how many accesses of each.
const maxRuns, maxMembers = 16, 64

type combiner struct {
	*lowerer
	open    []run
	merged  map[*ir.Value][]member // by the access where they meet, in order of address
	dropped map[*ir.Value]bool     // the stores among them
}

// combineAccesses reports whether it merged any.
func (l *lowerer) combineAccesses() bool {
	c := combiner{lowerer: l, merged: map[*ir.Value][]member{}, dropped: map[*ir.Value]bool{}}
	for b := range ir.Forward(l.Func.Blocks) {
		for position, v := range b.Instrs {
			c.visit(v, position)
		}
		c.close(func(run) bool { return true })
	}
	if len(c.merged) > 0 {
		l.rewrite(c.merge)
	}
	return len(c.merged) > 0
}

func isInvariant(space ir.Space) bool { return space == abi.Invariant || space == abi.InvariantBuffer }

// mayAlias reports whether two address spaces can hold the same byte.
func mayAlias(x, y ir.Space) bool {
	isWindow := func(s ir.Space) bool { return s == abi.Shared || s == abi.Private }
	return x == y || x == abi.Flat || y == abi.Flat || !isWindow(x) && !isWindow(y)
}

func (c *combiner) visit(v *ir.Value, position int) {
	if v.Op != ir.OpLoad && v.Op != ir.OpStore || v.Flags&ir.Volatile != 0 || v.Atomic.Ordering != ir.NotAtomic {
		if effects := v.Effects(); effects&(ir.Reads|ir.Writes) != 0 {
			c.close(func(r run) bool { return !isInvariant(r.space) && (effects&ir.Writes != 0 || r.op == ir.OpStore) })
		}
		return
	}
	m, t := member{Value: v, address: known.AddressOf(v.Address()), position: position}, v.Type
	if v.Op == ir.OpStore {
		m.data, t = v.Args[0], v.Args[0].Type
	}
	m.dwords, m.plain = max(abi.Bits(t)/32, 1), m.IsPlainSum()
	s := stream{v.Op, m.Space, m.Resource, m.Base}
	c.close(func(r run) bool {
		if r.op == ir.OpLoad && (s.op == ir.OpLoad || isInvariant(r.space)) || !mayAlias(r.space, s.space) {
			return false
		}
		if r.op == ir.OpStore && r.stream == (stream{r.op, s.space, s.resource, s.base}) {
			return slices.ContainsFunc(r.members, func(o member) bool { return o.Offset < m.end() && m.Offset < o.end() })
		}
		return !isInvariant(s.space)
	})
	if abi.Bits(t) < 32 || v.Align() < 4 {
		return
	}
	i := slices.IndexFunc(c.open, func(r run) bool { return r.stream == s })
	if i < 0 {
		if len(c.open) == maxRuns {
			oldest := c.open[0].stream
			c.close(func(r run) bool { return r.stream == oldest })
		}
		i, c.open = len(c.open), append(c.open, run{stream: s})
	}
	if c.open[i].members = append(c.open[i].members, m); len(c.open[i].members) == maxMembers {
		c.close(func(r run) bool { return r.stream == s })
	}
}

// close ends the runs that a test picks, and plans their merging.
func (c *combiner) close(picks func(run) bool) {
	c.open = slices.DeleteFunc(c.open, func(r run) bool {
		if !picks(r) {
			return false
		}
		c.plan(r)
		return true
	})
}

func (c *combiner) plan(r run) {
	widest := 4
	if isKernarg := r.base != nil && r.base.Op == ir.OpParam && r.base.Type.Bits == 64; isKernarg {
		widest = maxDwords
	} else if r.space == abi.Shared && c.t.Generation == isa.GFX6 {
		return
	}
	slices.SortStableFunc(r.members, func(x, y member) int { return cmp.Compare(x.Offset, y.Offset) })
	var single []member
	for rest := r.members; len(rest) > 0; {
		n, size := 1, rest[0].dwords
		for ; n < len(rest) && rest[n].Offset == rest[n-1].end() && size+rest[n].dwords <= widest; n++ {
			size += rest[n].dwords
		}
		if n > 1 {
			c.meet(rest[:n])
		} else if r.space == abi.Shared && r.base != nil && rest[0].dwords == 1 {
			single = append(single, rest[0])
		}
		rest = rest[n:]
	}
	for i := 0; i+1 < len(single); i++ {
		if _, _, ok := pairing(single[i].Offset, single[i+1].Offset); ok {
			c.meet(single[i : i+2])
			i++
		}
	}
}

func (c *combiner) meet(members []member) {
	earlier := func(x, y member) int { return cmp.Compare(x.position, y.position) }
	at := slices.MinFunc(members, earlier)
	if at.Op == ir.OpStore {
		at = slices.MaxFunc(members, earlier)
		for _, m := range members {
			c.dropped[m.Value] = true
		}
	}
	c.merged[at.Value] = members
}

// pairing returns how one LDS instruction reaches two dwords: each is up to 255 steps from
// an origin. The origin is round where it can be, so that other pairs share it.
func pairing(first, second int64) (origin, step int64, ok bool) {
	for _, step := range [...]int64{4, 256} {
		for _, origin := range [...]int64{0, first &^ (256*step - 1), first % step} {
			if origin <= first && (first-origin)%step == 0 && (second-origin)%step == 0 && second-origin < 256*step {
				return origin, step, true
			}
		}
	}
	return first, 4, (second-first)%4 == 0 && second-first < 256*4
}

func (c *combiner) merge(v *ir.Value) *ir.Value {
	members := c.merged[v]
	if members == nil {
		if c.dropped[v] {
			return nil
		}
		return v
	}
	var words []*ir.Value
	size := 0
	for _, m := range members {
		if size += m.dwords; v.Op == ir.OpStore {
			words = append(words, opt.Parts(c.Builder, m.data.Current())...)
		}
	}
	var whole *ir.Value
	if first := members[0]; members[1].Offset != first.end() {
		whole = c.pair(first, members[1], words)
	} else if p := c.placeOfFirst(first); v.Op == ir.OpStore {
		c.access(v, c.Void, p, c.tuple(words), c.pointer(p))
	} else {
		whole = c.access(v, c.dwords(size), p, c.pointer(p))
	}
	if v.Op == ir.OpStore {
		return nil
	}
	var own *ir.Value
	words = opt.Parts(c.Builder, whole)
	for _, m := range members {
		if part := c.tuple(words[:m.dwords]); m.Value == v {
			own = part
		} else {
			m.Replace(part)
		}
		words = words[m.dwords:]
	}
	return own
}

// placeOfFirst computes the lowest address afresh, since its own instruction may come later.
func (c *combiner) placeOfFirst(m member) place {
	p := place{space: m.Space, address: c.like(m.Whole, m.Offset), align: int(m.Align())}
	if m.Base != nil {
		p.address = c.add(m.Base.Current(), p.address)
		if m.plain {
			p.address.Flags = ir.NoUnsignedWrap
		}
	}
	if m.Resource != nil {
		p.resource = m.Resource.Current()
	}
	return p
}

func (c *combiner) pair(first, second member, data []*ir.Value) *ir.Value {
	origin, step, _ := pairing(first.Offset, second.Offset)
	name, result := "ds_read2", c.dwords(2)
	if data != nil {
		name, result = "ds_write2", c.Void
	}
	if step > 4 {
		name += "st64"
	}
	address := c.add(first.Base.Current(), c.ConstInt(c.I32, origin))
	return with(c.op(name+"_b32", result, append([]*ir.Value{address}, data...)...),
		mir.Mod(isa.Offset0, int((first.Offset-origin)/step)), mir.Mod(isa.Offset1, int((second.Offset-origin)/step)))
}
