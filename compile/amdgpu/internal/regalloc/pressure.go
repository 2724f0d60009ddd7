package regalloc

import "math/bits"

// pressure is how many registers are live at each position. It is a binary tree over the positions, with
// the root at 1, so that a long segment costs no more than a short one.
type pressure struct {
	leaves int32
	// peaks has the most under each node. relief is how much less that is than its children say.
	peaks, relief []int32
}

// newPressure takes how much the count changes at each position.
func newPressure(changes []int32) *pressure {
	leaves := 1 << bits.Len(uint(len(changes)))
	p := &pressure{int32(leaves), make([]int32, 2*leaves), make([]int32, 2*leaves)}
	count := int32(0)
	for i, change := range changes {
		count += change
		p.peaks[leaves+i] = count
	}
	for node := leaves - 1; node > 0; node-- {
		p.peaks[node] = max(p.peaks[2*node], p.peaks[2*node+1])
	}
	return p
}

// peak returns the most that are live at once during a segment.
func (p *pressure) peak(s segment) int { return int(p.visit(s, 0, 1, 0, p.leaves)) }

// relieve counts one register less during a segment.
func (p *pressure) relieve(s segment) { p.visit(s, 1, 1, 0, p.leaves) }

// visit subtracts from the part of a segment under a node, which spans start to end, and returns that part's peak.
func (p *pressure) visit(s segment, less, node, start, end int32) int32 {
	switch {
	case s.end <= start || end <= s.start:
		return 0
	case s.start <= start && end <= s.end:
		p.peaks[node] -= less
		p.relief[node] += less
		return p.peaks[node]
	}
	middle := (start + end) / 2
	peak := max(p.visit(s, less, 2*node, start, middle), p.visit(s, less, 2*node+1, middle, end))
	p.peaks[node] = max(p.peaks[2*node], p.peaks[2*node+1]) - p.relief[node]
	return peak - p.relief[node]
}
