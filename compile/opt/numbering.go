package opt

import (
	"math"
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// NumberValues replaces each instruction with an equal one that dominates it, and
// reports whether that has given Simplify something to do. Reads of memory and convergent
// operations are shared only within a block, between two writes. f must be pruned.
func NumberValues(f *ir.Function) bool { return NumberNearbyValues(f, math.MaxInt) }

// NumberNearbyValues is NumberValues for a back end that allocates registers. It computes a
// value again rather than hold it for more than reach instructions since it was last met.
func NumberNearbyValues(f *ir.Function, reach int) bool {
	f.RenumberBlocks()
	count := f.NumInstrs()
	n := &numberer{
		reach: reach, dom: f.Dominators(),
		table: make([]slot, 1<<bits.Len(uint(count*5/4))), entries: make([]numbered, 1, count+1),
	}
	// The walk goes down the dominator tree. An entry that does not dominate the current
	// block is from a subtree that is finished, so it may be overwritten.
	w := newWalker(f, n.visit)
	n.folder.walker = w
	for b := range ir.Forward(n.dom.Subtree(f.Blocks[0])) {
		n.epoch, n.lastWrite = n.epoch+1, nil
		w.block(b)
	}
	if w.finish(); !n.shared || n.foldable {
		return n.foldable
	}
	if simplifyCFG(f) { // an arm may have become short enough
		f.Sweep()
		return true
	}
	return n.folder.hasFoldablePhi()
}

type numberer struct {
	dom          *ir.Dominators
	table        []slot // an open hash table, with a slot to spare for every instruction
	entries      []numbered
	lastWrite    *ir.Value // in this block
	epoch, clock int32
	reach        int
	folder       folder
	shared       bool
	foldable     bool
}

// slot is small, since the table is read at random.
type slot struct {
	hash  uint32
	entry int32 // 0 if the slot is free
}

// numbered is the latest instruction with a hash.
type numbered struct {
	value      *ir.Value
	epoch, met int32 // met is by the clock
}

const prime = 0x9e3779b97f4a7c15

func (n *numberer) lookUp(hash uint64) *numbered {
	hash *= prime
	for i := hash >> 32; ; i++ {
		s := &n.table[i&uint64(len(n.table)-1)]
		if s.entry == 0 {
			s.hash, s.entry, n.entries = uint32(hash), int32(len(n.entries)), append(n.entries, numbered{})
		}
		if s.hash == uint32(hash) {
			return &n.entries[s.entry]
		}
	}
}

func (n *numberer) visit(b *ir.Builder, v *ir.Value) *ir.Value {
	if instrs := b.Block.Instrs; n.shared && !n.foldable { // asking now costs far less than a pass to find out
		n.foldable = n.folder.simpler(v) != nil
		b.Block.Instrs = instrs
	}
	switch effects := v.Effects(); {
	case effects&ir.Writes != 0:
		n.epoch, n.lastWrite = n.epoch+1, v
	case v.Op == ir.OpAlloca, v.Op == ir.OpFreeze:
	case v.Op == ir.OpLoad && readsBack(v, n.lastWrite):
		n.foldable = true
		return n.lastWrite.Args[0]
	case effects != 0 || v.Op == ir.OpPhi:
		return n.share(v, n.epoch)
	default:
		return n.share(v, 0)
	}
	return v
}

// readsBack reports whether a load gives what the write just before it stored. A buffer need not:
// past its end, and for a helper lane, the store is dropped.
func readsBack(load, write *ir.Value) bool {
	return write != nil && write.Op == ir.OpStore && write.Args[1] == load.Args[0] && accessesWhole(write, 1, load.Type) &&
		load.Args[0].Type.Space != ir.SpaceBuffer
}

// share returns v, or an earlier instruction of its epoch that equals it.
func (n *numberer) share(v *ir.Value, epoch int32) *ir.Value {
	if v.Op.IsCommutative() && rank(v.Args[0]) > rank(v.Args[1]) {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	hash := (uint64(v.Op)<<56|uint64(epoch)<<24|uint64(v.Type.ID))*prime + v.Imm
	for _, arg := range v.Args {
		hash = (hash^hash>>29)*prime + rank(arg)
	}
	for _, index := range v.Indices() {
		hash = (hash^hash>>29)*prime + uint64(index)
	}
	entry := n.lookUp(hash ^ hash>>29)
	n.clock++
	old := entry.value
	if old == nil || entry.epoch != epoch || int(n.clock-entry.met) > n.reach || !equal(old, v) ||
		!n.dom.Dominates(old.Block, v.Block) {
		*entry = numbered{v, epoch, n.clock}
		return v
	}
	old.Flags = old.Flags&v.Flags | (old.Flags|v.Flags)&ir.Precise
	n.shared, entry.met = true, n.clock
	return old
}

// rank orders values, with constants last.
func rank(v *ir.Value) uint64 {
	if v.IsLocal() {
		return uint64(v.ID)
	}
	return 1<<32 | uint64(v.ID)
}

func equal(x, y *ir.Value) bool {
	return x.Op == y.Op && x.Type == y.Type && x.Imm == y.Imm && x.Elem() == y.Elem() && (x.Flags^y.Flags)&ir.Volatile == 0 &&
		slices.Equal(x.Args, y.Args) && slices.Equal(x.Indices(), y.Indices()) && slices.Equal(x.Targets(), y.Targets())
}
