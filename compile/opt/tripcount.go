package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// simulator runs loops on the values that are constant in each round. What a loop is sure
// to end with stays known, so the loops that depend on it need not wait until it is unrolled.
type simulator struct {
	m       *ir.Module
	dom     *ir.Dominators
	known   []*ir.Value // by value id; nil if unknown
	reached []bool      // by block id, in this round
	next    []*ir.Block // by block id, where its branch goes if that is known
	exit    *ir.Block   // where a constant led out of the loop in this round
	tested  bool        // a constant had a say in some branch in this round
	bounded bool        // and it was one that can leave the loop
	leaves  bool        // the loop may be left in this round
	steps   int
	args    []*ir.Value
}

func newSimulator(f *ir.Function) *simulator {
	return &simulator{
		m: f.Module, dom: f.Dominators(), known: make([]*ir.Value, f.NumValues()),
		reached: make([]bool, f.NumBlocks()), next: make([]*ir.Block, f.NumBlocks()),
	}
}

// maxGuesses is how long a loop is run while no constant bears on its exits, in case one comes to.
const maxGuesses = 1024

// maxSimulated bounds the time spent on a function's loops, as a multiple of the largest function.
const maxSimulated = 8

// rounds returns how often l's header runs at most, or 0 if the constants do not tell
// within the limit. It sets l's lastExit.
func (s *simulator) rounds(l *loop) int {
	header := l.blocks[0]
	entering := func(pred *ir.Block) bool { return !l.contains(pred) }
	for round, exact := 1, true; ; round, exact = round+1, exact && !s.leaves {
		stuck := s.startRound(header, entering)
		s.runBody(l)
		entering = func(pred *ir.Block) bool { return l.contains(pred) && s.takes(pred, header) }
		switch {
		case !slices.ContainsFunc(header.Preds, entering):
			if next := s.next[header.ID]; next != nil && !l.contains(next) && header.Terminator().Op == ir.OpCondBr {
				l.lastExit = next
			}
			if !exact {
				s.forget(l)
			}
			return round
		case !s.tested, stuck && round > 1, !s.bounded && round > max(maxGuesses, header.UnrollCount),
			round > container.UnrollCount.Max, s.steps > maxSimulated*container.FunctionSize.Max:
			s.forget(l)
			return 0
		}
	}
}

// forget leaves nothing known about a loop, or about the way out of it.
func (s *simulator) forget(l *loop) {
	for _, b := range l.blocks {
		s.reached[b.ID], s.next[b.ID] = true, nil
		for _, v := range b.Instrs {
			s.known[v.ID] = nil
		}
	}
}

// reaches reports whether a block may run, going by those before it. A later one may enter
// a loop in the middle.
func (s *simulator) reaches(b *ir.Block) bool {
	return b.ID == 0 || slices.ContainsFunc(b.Preds, func(pred *ir.Block) bool {
		return pred.ID < b.ID && s.takes(pred, b) || pred.ID > b.ID && s.dom.Reachable(pred) && !s.dom.Dominates(b, pred)
	})
}

// run evaluates a block that is reached. The phis of a loop are left as they are.
func (s *simulator) run(b *ir.Block) {
	entering, header := func(pred *ir.Block) bool { return s.takes(pred, b) }, isLoopHeader(b)
	for _, v := range b.Instrs {
		switch {
		case v.Op != ir.OpPhi:
			s.known[v.ID] = s.evaluate(v)
		case !header:
			s.known[v.ID] = s.meet(v, entering)
		}
	}
	switch branch := b.Terminator(); {
	case len(b.Succs()) < 2:
		s.next[b.ID] = nil
	case isFalseEdge(branch):
		s.next[b.ID] = branch.Targets()[0]
	default:
		s.next[b.ID] = taken(branch, s.value(branch.Args[0]))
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
	s.exit, s.tested, s.bounded, s.leaves = nil, false, false, false
	for i, b := range l.blocks {
		if s.reached[b.ID] = i == 0 || s.reaches(b); s.reached[b.ID] {
			s.steps += len(b.Instrs)
			s.run(b)
			s.observe(l, b)
		}
	}
}

// observe notes what the branch of a block that has run says about its loop.
func (s *simulator) observe(l *loop, b *ir.Block) {
	outside := func(to *ir.Block) bool { return !l.contains(to) }
	branch, next := b.Terminator(), s.next[b.ID]
	mayLeave := slices.ContainsFunc(b.Succs(), outside)
	s.leaves = s.leaves || mayLeave && (next == nil || outside(next))
	if len(b.Succs()) < 2 || isFalseEdge(branch) {
		return
	}
	if next != nil && outside(next) {
		s.exit = next
	}
	if next != nil || s.partlyKnown(branch.Args[0], 3) {
		s.tested, s.bounded = true, s.bounded || mayLeave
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
