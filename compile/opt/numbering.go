package opt

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// NumberValues replaces each instruction with an equal one that dominates it, and
// reports whether it found any. Reads of memory and convergent operations are shared
// only within a block, between two writes. f must be pruned.
func NumberValues(f *ir.Function) bool { return NumberNearbyValues(f, math.MaxInt) }

// NumberNearbyValues is NumberValues for a back end that allocates registers. It computes a
// value again rather than hold it for more than reach instructions since it was last met.
func NumberNearbyValues(f *ir.Function, reach int) bool {
	n := numberer{reach: reach, dom: f.Dominators(), seen: make([]numbered, 1<<bits.Len(uint(f.NumValues()*5/4)))}
	n.walk(f.Blocks[0])
	f.Sweep()
	return n.changed
}

type numberer struct {
	dom          *ir.Dominators
	seen         []numbered // an open hash table, with a slot to spare for every instruction
	epoch        uint64
	clock, reach int
	changed      bool
}

// numbered is the latest instruction with a hash.
type numbered struct {
	hash  uint64
	value *ir.Value
	met   int // by the clock
}

const prime = 0x9e3779b97f4a7c15

func (n *numberer) slot(hash uint64) *numbered {
	for i := hash * prime >> 32; ; i++ {
		if slot := &n.seen[i&uint64(len(n.seen)-1)]; slot.value == nil || slot.hash == hash {
			return slot
		}
	}
}

// walk goes down the dominator tree. An entry that does not dominate the current block
// is from a subtree that is finished, so it may be overwritten.
func (n *numberer) walk(b *ir.Block) {
	n.epoch++
	var lastStore *ir.Value
	for _, v := range b.Instrs {
		v.UpdateArgs()
		effects := v.Effects()
		switch {
		case effects&ir.Writes != 0:
			n.epoch++
			lastStore = v
		case v.Op == ir.OpAlloca, v.Op == ir.OpFreeze:
		case v.Op == ir.OpLoad && lastStore != nil && lastStore.Address() == v.Args[0] && accessesWhole(lastStore, 1, v.Type):
			v.Replace(lastStore.Args[0])
			n.changed = true
		case effects != 0 || v.Op == ir.OpPhi:
			n.share(v, n.epoch)
		default:
			n.share(v, 0)
		}
	}
	for _, child := range n.dom.Children(b) {
		n.walk(child)
	}
}

// share looks v up among the instructions of its epoch. The hash is a bijection of the
// epoch for any one instruction, so equal instructions of different epochs never meet.
func (n *numberer) share(v *ir.Value, epoch uint64) {
	if v.Op.IsCommutative() && rank(v.Args[0]) > rank(v.Args[1]) {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	hash := (uint64(v.Op)<<32|uint64(v.Type.ID))*prime + v.Imm
	for _, arg := range v.Args {
		hash = (hash^hash>>29)*prime + rank(arg)
	}
	for _, index := range v.Indices {
		hash = (hash^hash>>29)*prime + uint64(index)
	}
	hash += epoch * prime
	slot := n.slot(hash)
	n.clock++
	if old := slot.value; old != nil && n.clock-slot.met <= n.reach && equal(old, v) && n.dom.Dominates(old.Block, v.Block) {
		old.Flags = old.Flags&v.Flags | (old.Flags|v.Flags)&ir.Precise
		v.Replace(old)
		n.changed, slot.met = true, n.clock
		return
	}
	*slot = numbered{hash, v, n.clock}
}

// rank orders values, with constants last.
func rank(v *ir.Value) uint64 {
	if v.IsLocal() {
		return uint64(v.ID)
	}
	return 1<<32 | uint64(v.ID)
}

func equal(x, y *ir.Value) bool {
	return x.Op == y.Op && x.Type == y.Type && x.Imm == y.Imm && x.Elem == y.Elem &&
		slices.Equal(x.Args, y.Args) && slices.Equal(x.Indices, y.Indices) && slices.Equal(x.Targets, y.Targets)
}
