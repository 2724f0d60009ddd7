package finish

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Memory instructions finish in their own time, and counters say how many have yet to.
// Those of one queue finish in order, so one is done once the count is no more than the
// number that have joined its queue since.

// counter is one of gfx12's counters. Earlier generations share some.
type counter uint8

const (
	loadCount counter = iota
	sampleCount
	storeCount
	ldsCount
	scalarCount
	exportCount
	numCounters
)

// queue is a kind of operation.
type queue uint8

const (
	loads queue = iota
	samples
	stores
	lds
	scalars
	exports // they read their sources and exec late, and those to different targets overtake one another
	parameters
	flatLoads // a flat access is counted twice, and may overtake either queue
	flatLDS
	numQueues
)

func (q queue) isOrdered() bool { return q <= lds }

// pending is a range of registers that an operation has yet to write or, for an export, to read.
type pending struct {
	regs  mir.Operand
	queue queue
	later uint8 // how many have joined the queue since
}

type waitState struct {
	pending []pending
	busy    [numCounters]bool
}

// counts says how far each counter must fall.
type counts [numCounters]uint8

const noWait = 255

var noWaits = counts{noWait, noWait, noWait, noWait, noWait, noWait}

type waits struct {
	*mir.Func
	counters [numQueues]counter
	limits   counts // the greatest count that is a wait
}

func newWaits(f *mir.Func) tracker[waitState] {
	w := &waits{Func: f, limits: counts{62, 62, 62, 62, 30, 6}}
	w.counters = [...]counter{
		loads: loadCount, samples: sampleCount, stores: storeCount, lds: ldsCount, scalars: scalarCount,
		exports: exportCount, parameters: exportCount, flatLoads: loadCount, flatLDS: ldsCount,
	}
	if gen := f.Target.Generation; gen < isa.GFX12 {
		none := f.Target.UnpackWaitcnt(-1)
		w.counters[samples], w.counters[scalars] = loadCount, ldsCount
		w.limits[loadCount], w.limits[ldsCount] = uint8(none.VM-1), uint8(none.LGKM-1)
	}
	return w
}

func (w *waits) merge(into, from *waitState) (changed bool) {
	for _, p := range from.pending {
		i := slices.IndexFunc(into.pending, func(o pending) bool { return o.regs == p.regs && o.queue == p.queue })
		if i < 0 {
			into.pending, changed = append(into.pending, p), true
		} else if p.later < into.pending[i].later {
			into.pending[i], changed = p, true
		}
	}
	for c, busy := range from.busy {
		changed = changed || busy && !into.busy[c]
		into.busy[c] = into.busy[c] || busy
	}
	return changed
}

func (w *waits) step(state *waitState, in *mir.Inst, out []mir.Inst) []mir.Inst {
	if need := w.needs(state, in); need != noWaits {
		out = w.appendWaits(out, need)
		state.pending = slices.DeleteFunc(state.pending, func(p pending) bool { return p.later >= need[w.counters[p.queue]] })
		for c, count := range need {
			state.busy[c] = state.busy[c] && count != 0
		}
	}
	switch {
	case in.Op == mir.Drain:
		return out
	case in.Op == mir.Called:
		state.busy[storeCount] = w.Target.Generation >= isa.GFX10
	case in.Op.Is(mir.SMEM | mir.LDS | mir.VMEM | mir.Export | mir.Parameters):
		w.issue(state, in)
	}
	return append(out, *in)
}

func (w *waits) needs(state *waitState, in *mir.Inst) counts {
	need := noWaits
	switch in.Op {
	case mir.Called: // only stores may go on across a call
		need = counts{storeCount: noWait}
	case mir.Drain:
		traffic := mir.Traffic(in.Args[0].Value)
		kinds := [numCounters]mir.Traffic{
			loadCount: mir.LoadTraffic, sampleCount: mir.LoadTraffic, storeCount: mir.StoreTraffic,
			ldsCount: mir.SharedTraffic, scalarCount: mir.SharedTraffic,
		}
		for c, kind := range kinds {
			if state.busy[c] && traffic&kind != 0 {
				need[c] = 0
			}
		}
	}
	for _, p := range state.pending {
		clashes := func(o mir.Operand) bool {
			return o.Kind == p.regs.Kind && o.Reg < p.regs.End() && p.regs.Reg < o.End() &&
				(p.queue != exports || o.Access&isa.Write != 0)
		}
		if c := w.counters[p.queue]; in.Op == mir.Return || slices.ContainsFunc(in.Args, clashes) {
			need[c] = min(need[c], p.later, w.limits[c])
		}
	}
	return need
}

func (w *waits) issue(state *waitState, in *mir.Inst) {
	var result mir.Operand
	if len(in.Args) > 0 && in.Args[0].Access&isa.Write != 0 {
		result = in.Args[0]
	}
	gen, op := w.Target.Generation, in.Op
	vector := loads
	switch {
	case gen < isa.GFX10:
	case result.Kind == mir.None:
		vector = stores
	case op.Is(mir.Sampler):
		vector = samples
	}
	switch {
	case op.Is(mir.SMEM):
		w.join(state, scalars, result)
	case op.Is(mir.Parameters):
		w.join(state, parameters, result)
	case op.Is(mir.Export):
		w.join(state, exports, in.Args[1:]...)
		w.join(state, exports, mir.Regs(mir.SGPR, isa.ExecLo, 2))
	case op.Is(mir.Flat):
		if vector == loads {
			vector = flatLoads
		}
		w.join(state, vector, result)
		w.join(state, flatLDS, result)
	case op.Is(mir.LDS):
		w.join(state, lds, result)
	case !slices.ContainsFunc(in.Args, func(o mir.Operand) bool { return o.Kind != mir.None }):
		// Of the instructions that control caches, only a write-back has to be waited for.
		c := w.counters[vector]
		state.busy[c] = state.busy[c] || !strings.Contains(op.Name, "inv")
	default:
		if w.join(state, vector, result); gen == isa.GFX6 && op.Is(mir.Writes) {
			w.join(state, exports, in.Args[0])
		}
	}
}

// join adds one operation to a queue.
func (w *waits) join(state *waitState, q queue, regs ...mir.Operand) {
	state.busy[w.counters[q]] = true
	for i := range state.pending {
		if p := &state.pending[i]; p.queue == q && q.isOrdered() {
			p.later = min(p.later+1, w.limits[w.counters[q]])
		}
	}
	for _, o := range regs {
		p := pending{regs: mir.Regs(o.Kind, int(o.Reg), int(o.Count)), queue: q}
		if o.Kind != mir.None && !slices.Contains(state.pending, p) {
			state.pending = append(state.pending, p)
		}
	}
}

func (w *waits) appendWaits(out []mir.Inst, need counts) []mir.Inst {
	number := func(c counter) mir.Operand { return mir.Imm(int64(need[c])) }
	if w.Target.Generation >= isa.GFX12 {
		if need[loadCount] != noWait && need[ldsCount] != noWait {
			out = append(out, w.NewInst("s_wait_loadcnt_dscnt", mir.Imm(int64(need[loadCount])<<8|int64(need[ldsCount]))))
			need[loadCount], need[ldsCount] = noWait, noWait
		}
		names := [...]string{"s_wait_loadcnt", "s_wait_samplecnt", "s_wait_storecnt", "s_wait_dscnt", "s_wait_kmcnt",
			"s_wait_expcnt"}
		for c, name := range names {
			if need[c] != noWait {
				out = append(out, w.NewInst(name, number(counter(c))))
			}
		}
		return out
	}
	if min(need[loadCount], need[exportCount], need[ldsCount]) != noWait {
		wait := isa.Waitcnt{VM: int(need[loadCount]), Exp: int(need[exportCount]), LGKM: int(need[ldsCount])}
		out = append(out, w.NewInst("s_waitcnt", mir.Imm(w.Target.PackWaitcnt(wait))))
	}
	if need[storeCount] != noWait {
		out = append(out, w.NewInst("s_waitcnt_vscnt", mir.Regs(mir.SGPR, isa.Null, 1), number(storeCount)))
	}
	return out
}
