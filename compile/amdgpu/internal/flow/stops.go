package flow

import "github.com/gpuobj/gpuobj/compile/ir"

// A stop is a place that the wave may not pass: twice a block's position for its start, and
// one more for the end of the loop that the block repeats.
type stop int

func startOf(b *ir.Block) stop { return stop(2 * b.ID) }

func (s stop) position() int { return int(s / 2) }

func (s stop) endsLoop() bool { return s%2 == 1 }

// rank scatters the stops, so that a tree with the highest ranks on top is shallow.
func (s stop) rank() uint32 { return uint32(s) * 0x9e3779b1 }

// stops is a sorted set, or nil if it is empty. Each block has one much like that of the block before,
// and a loop with thousands of exits has thousands in each. So it is a treap that shares its unchanged parts.
type stops struct {
	stop
	before, after *stops
}

// first returns the earliest stop of a set that is not empty.
func (s *stops) first() stop {
	for s.before != nil {
		s = s.before
	}
	return s.stop
}

// rest returns all but the first.
func (s *stops) rest() *stops {
	_, after := s.split(s.first())
	return after
}

func (s *stops) has(x stop) bool {
	for s != nil && s.stop != x {
		if x < s.stop {
			s = s.before
		} else {
			s = s.after
		}
	}
	return s != nil
}

func (s *stops) with(x stop) *stops { return s.union(&stops{stop: x}) }

func (s *stops) union(t *stops) *stops {
	switch {
	case s == nil:
		return t
	case t == nil || t == s:
		return s
	case t.rank() > s.rank():
		s, t = t, s
	}
	before, after := t.split(s.stop)
	return s.between(s.before.union(before), s.after.union(after))
}

func (s *stops) split(at stop) (before, after *stops) {
	switch {
	case s == nil:
		return nil, nil
	case s.stop < at:
		before, after = s.after.split(at)
		return s.between(s.before, before), after
	case s.stop > at:
		before, after = s.before.split(at)
		return before, s.between(after, s.after)
	}
	return s.before, s.after
}

// between returns the set with s's top stop between two others.
func (s *stops) between(before, after *stops) *stops {
	if before == s.before && after == s.after {
		return s
	}
	return &stops{s.stop, before, after}
}
