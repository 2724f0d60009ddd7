package waitcheck

import (
	"math"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// counter counts operations that are under way. These are gfx12's; earlier generations merge some.
type counter uint8

const (
	loadCounter counter = iota
	sampleCounter
	bvhCounter
	storeCounter
	ldsCounter
	scalarCounter
	exportCounter
	counterCount
)

// counters knows how a generation counts and waits.
type counters struct{ *isa.Target }

// merged returns the counter that stands for c.
func (t counters) merged(c counter) counter {
	switch {
	case t.Generation >= isa.GFX12:
	case c == sampleCounter, c == bvhCounter, c == storeCounter && t.Generation < isa.GFX10:
		return loadCounter
	case c == scalarCounter:
		return ldsCounter
	}
	return c
}

// kind returns the counter that gfx12 would give a vector memory instruction.
func (in *instruction) kind() counter {
	switch {
	case in.contains("bvh"):
		return bvhCounter
	case in.Op.Slot("ssamp") >= 0 || in.contains("msaa_load"):
		return sampleCounter
	case in.hasResult() || in.is("global_inv"):
		return loadCounter
	}
	return storeCounter
}

// mayBeLDS reports whether a vector memory instruction may go to LDS. Before gfx9 flat instructions
// serve for global memory too, and nothing in the code tells the two uses apart.
func (t counters) mayBeLDS(in *instruction) bool { return in.isFlat() && t.Generation >= isa.GFX9 }

// raises reports whether an instruction counts on c until it is done.
func (t counters) raises(in *instruction, c counter) bool {
	switch {
	case in.isVMEM():
		invalidates := in.is("buffer") && in.contains("inv")
		return !invalidates && t.merged(in.kind()) == c || t.mayBeLDS(in) && c == ldsCounter ||
			c == exportCounter && t.Generation == isa.GFX6 && in.isStore()
	case in.isLDS():
		return c == ldsCounter
	case in.isSMEM():
		return c == t.merged(scalarCounter)
	}
	return c == exportCounter && (in.isExport() || in.Op.Encoding == isa.LDSDIR)
}

// inOrder reports whether two operations on one counter finish in the order of their issue.
func (t counters) inOrder(a, b *instruction) bool {
	switch {
	case a.isSMEM() || b.isSMEM():
		return false
	case a.isExport() && b.isExport():
		return exportClass(a) == exportClass(b)
	case t.mayBeLDS(a) || t.mayBeLDS(b):
		return t.Generation >= isa.GFX10
	}
	return a.isVMEM() == b.isVMEM() && a.isExport() == b.isExport()
}

// exportClass tells colours, positions and parameters apart.
func exportClass(in *instruction) int {
	const firstPosition, firstParameter = 12, 32
	switch target := in.Args[0].Value; {
	case target < firstPosition:
		return 0
	case target < firstParameter:
		return 1
	}
	return 2
}

const noWait = math.MaxInt

// allows returns how many operations on c an instruction leaves under way before it goes on.
func (t counters) allows(in *instruction, c counter) int {
	switch name := in.Op.Name; {
	case in.Op.Encoding == isa.VINTERP && c == exportCounter:
		return int(in.Mods[isa.WaitExp])
	case name == "s_waitcnt":
		// A field at its greatest waits for nothing.
		if n := fieldFor(c, t.UnpackWaitcnt(in.Args[0].Value)); n != fieldFor(c, t.UnpackWaitcnt(-1)) {
			return n
		}
	case name == singleWaits[c][0] || name == singleWaits[c][1]:
		return in.immediate()
	case name == "s_wait_loadcnt_dscnt" || name == "s_wait_storecnt_dscnt":
		if c == ldsCounter {
			return in.immediate() & 63
		}
		if in.is(singleWaits[c][0]) {
			return in.immediate() >> 8
		}
	}
	return noWait
}

func fieldFor(c counter, w isa.Waitcnt) int {
	return [counterCount]int{loadCounter: w.VM, ldsCounter: w.LGKM, exportCounter: w.Exp}[c]
}

// singleWaits names the instructions that wait on one counter, on gfx12 and before it.
var singleWaits = [counterCount][2]string{
	loadCounter:   {"s_wait_loadcnt", "s_waitcnt_vmcnt"},
	sampleCounter: {"s_wait_samplecnt"},
	bvhCounter:    {"s_wait_bvhcnt"},
	storeCounter:  {"s_wait_storecnt", "s_waitcnt_vscnt"},
	ldsCounter:    {"s_wait_dscnt", "s_waitcnt_lgkmcnt"},
	scalarCounter: {"s_wait_kmcnt"},
	exportCounter: {"s_wait_expcnt", "s_waitcnt_expcnt"},
}

// whileUnderWay makes a judge of a test of each instruction that may run before first is done. A wait
// proves it done if it leaves no more operations than have been issued since and must finish after it.
func (t counters) whileUnderWay(c counter, violates func(first, next *instruction) bool) judgement {
	// A full counter stalls the wave, so no more than this are ever under way.
	capacity := 64
	if c == exportCounter {
		capacity = 8
	}
	return func(first, next *instruction, p *progress) verdict {
		if t.allows(next, c) <= p.count {
			return closed
		}
		if t.raises(next, c) && t.inOrder(first, next) {
			p.count++
		}
		return decide(violates(first, next), p.count >= capacity-1)
	}
}

func counterRules(target *isa.Target) (rules []rule) {
	t := counters{target}
	for c := range counterCount {
		rules = append(rules, rule{
			"result not yet loaded", true,
			func(in *instruction) bool {
				return in.hasResult() && t.raises(in, c) && (c != exportCounter || !in.isVMEM())
			},
			t.whileUnderWay(c, func(first, next *instruction) bool {
				return next.reads.meets(first.writes) || next.writes.meets(first.writes) && !t.writesInOrder(first, next)
			}),
		})
	}
	return append(rules, rule{
		"data or exec overwritten before it is sent", true,
		func(in *instruction) bool { return t.raises(in, exportCounter) },
		t.whileUnderWay(exportCounter, func(first, next *instruction) bool {
			data := first.role("vdata")
			if first.isExport() {
				data = first.reads.or(exec)
			}
			return next.writes.meets(data)
		}),
	})
}

// writesInOrder reports whether the later of two loads into one register is sure to win.
func (t counters) writesInOrder(a, b *instruction) bool {
	if a.isVMEM() && b.isVMEM() {
		return t.Generation < isa.GFX12 && a.kind() == b.kind() && !t.mayBeLDS(a) && !t.mayBeLDS(b)
	}
	return a.isLDS() && b.isLDS()
}

// fenceRules are the memory model's demands around a barrier. From gfx10 on, a workgroup's waves may sit
// on two compute units, each with its own cache.
func fenceRules(target *isa.Target) []rule {
	t, twoCaches := counters{target}, target.Generation >= isa.GFX10
	arrives := func(_, next *instruction) bool { return next.Op.Name == "s_barrier" || next.is("s_barrier_signal") }
	isGlobal := func(in *instruction) bool { return in.Op.Encoding == isa.GLOBAL || in.isFlat() }
	return []rule{{
		"LDS access under way at a barrier", true,
		func(in *instruction) bool { return in.isLDS() && !in.contains("permute", "swizzle") },
		t.whileUnderWay(ldsCounter, arrives),
	}, {
		"store under way at a barrier", twoCaches,
		func(in *instruction) bool { return isGlobal(in) && in.isStore() && !in.hasResult() },
		t.whileUnderWay(storeCounter, arrives),
	}, {
		"load from a stale cache after a barrier", twoCaches,
		func(in *instruction) bool { return in.Op.Name == "s_barrier" || in.is("s_barrier_wait") },
		func(_, next *instruction, _ *progress) verdict {
			return decide(isGlobal(next) && next.contains("load"), next.is("buffer_gl0_inv", "global_inv"))
		},
	}}
}
