package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// DeadCode deletes the instructions that no effect depends on, cycles of phis included.
// A store to an alloca counts as an effect only once something else uses that alloca.
func DeadCode(f *ir.Function) {
	// One walk backwards meets nearly every use before its definition. The rest go to work,
	// which is done while their loop is still in the cache.
	d := liveness{states: make([]state, f.NumValues())}
	type place struct {
		block     *ir.Block
		index, id int32
	}
	var doubtful []place
	for b := range ir.Backward(f.Blocks) {
		for i, v := range slices.Backward(b.Instrs) {
			if !d.pass(v) {
				doubtful = grow.Append(doubtful, place{b, int32(i), v.ID})
			}
		}
		d.catchUp()
		for len(doubtful) > 0 && d.states[doubtful[len(doubtful)-1].id] == live {
			doubtful = doubtful[:len(doubtful)-1]
		}
	}
	// The instructions themselves have long left the cache, and need not come back.
	doubtful = slices.DeleteFunc(doubtful, func(p place) bool { return d.states[p.id] == live })
	for i, p := range doubtful {
		if p.block.Instrs[p.index] = nil; i+1 == len(doubtful) || doubtful[i+1].block != p.block {
			p.block.Instrs = slices.DeleteFunc(p.block.Instrs, func(v *ir.Value) bool { return v == nil })
		}
	}
}

type state uint8

const (
	unmet  state = iota
	passed       // and not live so far
	live
)

type liveness struct {
	states  []state // by id
	work    []*ir.Value
	waiting map[*ir.Value][]*ir.Value // by alloca, the stores that were met before it was live
}

func (d *liveness) mark(values []*ir.Value) {
	for _, v := range values {
		if v.Block == nil {
			continue
		}
		if d.states[v.ID] == passed {
			d.work = append(d.work, v)
		}
		d.states[v.ID] = live
	}
}

// catchUp marks what is needed by the values that have turned out to be live after all.
func (d *liveness) catchUp() {
	for len(d.work) > 0 {
		v := d.work[len(d.work)-1]
		d.work = d.work[:len(d.work)-1]
		if d.mark(v.Args); v.Op == ir.OpAlloca {
			d.mark(d.waiting[v])
		}
	}
}

// pass meets v in the walk, and reports whether it is live so far.
func (d *liveness) pass(v *ir.Value) bool {
	switch isLive := d.states[v.ID] == live; {
	case isLive && v.Op == ir.OpAlloca:
		d.work = append(d.work, v)
	case !isLive && (v.Effects()&ir.Writes == 0 || d.waits(v)):
		d.states[v.ID] = passed
		return false
	}
	d.states[v.ID] = live
	d.mark(v.Args)
	return true
}

// waits reports whether v is a store to an alloca that is not live yet, and if so notes it.
func (d *liveness) waits(v *ir.Value) bool {
	if v.Op != ir.OpStore || v.Flags&ir.Volatile != 0 {
		return false
	}
	root := v.Args[1].NearRoot()
	if root.Op != ir.OpAlloca || d.states[root.ID] == live {
		return false
	}
	if d.waiting == nil {
		d.waiting = map[*ir.Value][]*ir.Value{}
	}
	d.waiting[root] = append(d.waiting[root], v)
	return true
}
