package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// simulator runs loops on the values that are constant in each round.
type simulator struct {
	m       *ir.Module
	known   []*ir.Value // by value id; nil if unknown
	reached []bool      // by block id, in this round
	next    []*ir.Block // by block id, where its branch goes if that is known
	exit    *ir.Block   // where a constant led out of the loop in this round
	tested  bool        // a constant had a say in some branch in this round
	bounded bool        // and it was one that can leave the loop
	steps   int
	args    []*ir.Value
}

func newSimulator(f *ir.Function) *simulator {
	return &simulator{
		m: f.Module, known: make([]*ir.Value, f.NumValues()),
		reached: make([]bool, f.NumBlocks()), next: make([]*ir.Block, f.NumBlocks()),
	}
}

// maxGuesses is how long a loop is run while no constant bears on its exits, in case one comes to.
const maxGuesses = 1024

// maxSimulated bounds the time spent on a function's loops, as a multiple of the largest function.
const maxSimulated = 8

// rounds returns how often l's header runs at most, or 0 if the constants do not tell
// within the limit.
func (s *simulator) rounds(l *loop) int {
	header := l.blocks[0]
	defer s.forget(l)
	entering := func(pred *ir.Block) bool { return !l.contains(pred) }
	for round := 1; ; round++ {
		stuck := s.startRound(header, entering)
		s.runBody(l)
		entering = func(pred *ir.Block) bool { return l.contains(pred) && s.takes(pred, header) }
		switch {
		case !slices.ContainsFunc(header.Preds, entering):
			return round
		case !s.tested, stuck && round > 1, !s.bounded && round > max(maxGuesses, header.UnrollCount),
			round > container.UnrollCount.Max, s.steps > maxSimulated*container.FunctionSize.Max:
			return 0
		}
	}
}

func (s *simulator) forget(l *loop) {
	for _, b := range l.blocks {
		for _, v := range b.Instrs {
			s.known[v.ID] = nil
		}
	}
}

// startRound sets the header's phis, all at once, and reports whether none changed.
func (s *simulator) startRound(header *ir.Block, entering func(*ir.Block) bool) (same bool) {
	var values []*ir.Value
	for _, phi := range header.Phis() {
		values = append(values, s.meet(phi, entering))
	}
	same = true
	for i, phi := range header.Phis() {
		same = same && s.known[phi.ID] == values[i]
		s.known[phi.ID] = values[i]
	}
	return same
}

// runBody runs one round.
func (s *simulator) runBody(l *loop) {
	s.exit, s.tested, s.bounded = nil, false, false
	for i, b := range l.blocks {
		// An edge from a later block belongs to an inner loop, of which nothing is known.
		inner := isLoopHeader(b)
		entering := func(pred *ir.Block) bool { return pred.ID < b.ID && s.takes(pred, b) }
		if s.reached[b.ID] = i == 0 || slices.ContainsFunc(b.Preds, entering); !s.reached[b.ID] {
			continue
		}
		s.steps += len(b.Instrs)
		for _, v := range b.Instrs {
			switch {
			case v.Op != ir.OpPhi:
				s.known[v.ID] = s.evaluate(v)
			case !inner:
				s.known[v.ID] = s.meet(v, entering)
			}
		}
		if s.next[b.ID] = nil; len(b.Succs()) > 1 {
			s.branch(l, b)
		}
	}
}

func (s *simulator) branch(l *loop, b *ir.Block) {
	branch := b.Terminator()
	if isFalseEdge(branch) {
		s.next[b.ID] = branch.Targets()[0]
		return
	}
	next := taken(branch, s.value(branch.Args[0]))
	if s.next[b.ID] = next; next != nil && !l.contains(next) {
		s.exit = next
	}
	if next != nil || s.partlyKnown(branch.Args[0], 3) {
		s.tested = true
		s.bounded = s.bounded || slices.ContainsFunc(branch.Targets(), func(to *ir.Block) bool { return !l.contains(to) })
	}
}

// partlyKnown reports whether a constant is among the terms of a condition, as in i < 4 && unknown.
func (s *simulator) partlyKnown(v *ir.Value, depth int) bool {
	if s.value(v) != nil {
		return true
	}
	return depth > 0 && v.Type.IsBool() && (v.Op == ir.OpAnd || v.Op == ir.OpOr || v.Op == ir.OpPhi) &&
		slices.ContainsFunc(v.Args, func(term *ir.Value) bool { return term.IsLocal() && s.partlyKnown(term, depth-1) })
}

func (s *simulator) takes(from, to *ir.Block) bool {
	return s.reached[from.ID] && (s.next[from.ID] == nil || s.next[from.ID] == to)
}

func (s *simulator) value(v *ir.Value) *ir.Value {
	if v.IsLocal() {
		return s.known[v.ID]
	}
	return v
}

// meet returns the constant that a phi gets on every edge that is taken, or nil.
func (s *simulator) meet(phi *ir.Value, entering func(*ir.Block) bool) (only *ir.Value) {
	for i, pred := range phi.Targets() {
		if entering(pred) {
			value := s.value(phi.Args[i])
			if value == nil || only != nil && value != only {
				return nil
			}
			only = value
		}
	}
	return only
}

func (s *simulator) evaluate(v *ir.Value) *ir.Value {
	s.args = s.args[:0]
	for _, arg := range v.Args {
		s.args = append(s.args, s.value(arg))
	}
	if (v.Op == ir.OpAnd || v.Op == ir.OpOr) && v.Type.IsBool() {
		if decisive := s.m.ConstBool(v.Op == ir.OpOr); slices.Contains(s.args, decisive) {
			return decisive
		}
	}
	if slices.Contains(s.args, nil) {
		return nil
	}
	return Evaluate(s.m, v, s.args)
}
