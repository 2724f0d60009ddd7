package isa

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// counter is a field of a wait instruction. At its greatest value there is no wait, and it is not printed.
type counter struct {
	name string
	bits layout.Bits
}

func (c *counter) get(value int64) int64 { return int64(c.bits.Get(&layout.Word{uint32(value)})) }

func (c *counter) set(value, count int64) int64 {
	w := layout.Word{uint32(value)}
	c.bits.Set(&w, uint32(count))
	return int64(w[0])
}

func (c *counter) greatest() int64 { return int64(c.bits.Max()) }

func waitCounters(gen Generation) []counter {
	vm, exp, lgkm := layout.Range(3, 0), layout.Range(6, 4), layout.Range(11, 8)
	switch {
	case gen >= GFX11:
		vm, exp, lgkm = layout.Range(15, 10), layout.Range(2, 0), layout.Range(9, 4)
	case gen == GFX10:
		vm, lgkm = vm.Then(15, 14), layout.Range(13, 8)
	case gen == GFX9:
		vm = vm.Then(15, 14)
	}
	return []counter{{"vmcnt", vm}, {"expcnt", exp}, {"lgkmcnt", lgkm}}
}

func dependencyCounters(set instructionSet) []counter {
	counters := []counter{
		{"depctr_hold_cnt", layout.Bit(7)}, {"depctr_sa_sdst", layout.Bit(0)}, {"depctr_va_vdst", layout.Range(15, 12)},
		{"depctr_va_sdst", layout.Range(11, 9)}, {"depctr_va_ssrc", layout.Bit(8)}, {"depctr_va_vcc", layout.Bit(1)},
		{"depctr_vm_vsrc", layout.Range(4, 2)},
	}
	if set&allGFX101 != 0 {
		return counters[1:]
	}
	return counters
}

// counterMask returns the value that waits for nothing.
func counterMask(counters []counter) (value int64) {
	for i := range counters {
		value = counters[i].set(value, counters[i].greatest())
	}
	return value
}

// Waitcnt is the operand of s_waitcnt: how many operations of each kind may still be under way.
type Waitcnt struct{ VM, Exp, LGKM int }

// PackWaitcnt returns the operand's value. A count too large for its field means no wait.
func (t *Target) PackWaitcnt(w Waitcnt) (value int64) {
	for i, count := range [...]int{w.VM, w.Exp, w.LGKM} {
		c := &t.counters[i]
		value = c.set(value, min(int64(count), c.greatest()))
	}
	return value
}

// UnpackWaitcnt is the inverse of PackWaitcnt. For -1 it returns the counts that mean no wait.
func (t *Target) UnpackWaitcnt(value int64) Waitcnt {
	return Waitcnt{int(t.counters[0].get(value)), int(t.counters[1].get(value)), int(t.counters[2].get(value))}
}

func appendCounters(dst []byte, counters []counter, value int64) []byte {
	mask := counterMask(counters)
	if value&^mask != 0 {
		return appendHex(dst, uint64(value))
	}
	separator := ""
	for i := range counters {
		if c := &counters[i]; c.get(value) != c.greatest() || value == mask {
			dst = append(append(append(dst, separator...), c.name...), '(')
			dst, separator = append(appendDecimal(dst, c.get(value)), ')'), " "
		}
	}
	return dst
}

// counts reads terms such as vmcnt(0), or vmcnt_sat(99), which may be too large.
func (p *parser) counts(counters []counter) int64 {
	value, seen := counterMask(counters), 0
	for !p.atEnd() {
		start := p.at
		name, saturates := strings.CutSuffix(p.word(), "_sat")
		i := slices.IndexFunc(counters, func(c counter) bool { return c.name == name })
		if i < 0 {
			p.failAt(start, "expected a counter such as "+counters[0].name+"(0)")
			break
		}
		if seen&(1<<i) != 0 {
			p.failAt(start, name+" is given twice")
		}
		seen |= 1 << i
		c := &counters[i]
		limit := c.greatest()
		if saturates {
			limit = 1<<63 - 1
		}
		p.expect('(')
		value = c.set(value, min(p.between(0, limit), c.greatest()))
		p.expect(')')
		if (p.accept('&') || p.accept(',')) && p.atEnd() {
			p.fail("expected a counter")
		}
	}
	return value
}
