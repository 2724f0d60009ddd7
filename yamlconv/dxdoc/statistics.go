package dxdoc

import (
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/sm4"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// recount is a STAT part that follows its container's code. fxc's figures cannot all be
// had from the finished code, so each moves by as much as gpuobj's own count has.
type recount struct {
	holder     *dxbc.Container
	statistics *dxbc.Statistics
	baseline   []uint32
	key        mapping.Key
}

// count returns gpuobj's counts for c's code, or nil if it has none. A container may repeat its STAT part.
func (d *document) count(c *dxbc.Container) dxbc.Statistics {
	counts, known := d.counts[c]
	if !known {
		if counts, _ = sm4.Count(dxbc.Find[dxbc.Raw](c, "SHEX", "SHDR")); d.counts == nil {
			d.counts = map[*dxbc.Container]dxbc.Statistics{}
		}
		d.counts[c] = counts
	}
	return counts
}

func (r recount) apply(now dxbc.Statistics) {
	if now == nil {
		r.key.Failf("the container has no model 4 or 5 code to count")
		return
	}
	before := make([]uint32, len(now))
	copy(before, r.baseline)
	for i, stated := range *r.statistics {
		(*r.statistics)[i] = uint32(max(int64(stated)+int64(now[i])-int64(before[i]), 0))
	}
}

// baselineOf returns counts without the zeros at their end, or nil if s is of other code.
func baselineOf(counts, s dxbc.Statistics) []uint32 {
	if counts == nil || len(s) == 0 || counts[dxbc.CounterInstructions] != s[dxbc.CounterInstructions] {
		return nil
	}
	for len(counts) > 1 && counts[len(counts)-1] == 0 {
		counts = counts[:len(counts)-1]
	}
	return counts
}

func (d *document) mapStatistics(m *mapping.Mapper, holder *dxbc.Container, s *dxbc.Statistics) {
	n := dxbc.Counter(len(*s))
	mapping.Optional(m, "Counters", &n, dxbc.NumCounters, mapping.AtMost(dxbc.NumCounters, mapping.Int[dxbc.Counter])).
		Doc("How many counters the part has: 29 in model 4. The default is all 37.")
	r := recount{holder: holder, statistics: s}
	if m.Writing() {
		r.baseline = baselineOf(d.count(holder), *s)
	} else {
		*s = make(dxbc.Statistics, n)
	}
	for i, name := range n.Names() {
		if m.When(i < len(*s)) {
			counter := new(uint32)
			if i < len(*s) {
				counter = &(*s)[i]
			}
			optional(m, name, counter, mapping.Int).Doc("One of fxc's counts.")
		}
	}
	r.key = mapping.NonEmpty(m, "Baseline", &r.baseline, numbers).
		Doc("What gpuobj counted in the code, in the order of the counters. Each counter moves as far as that count does.")
	if m.Reading() && r.key.Present {
		d.recounts = append(d.recounts, r)
	}
}
