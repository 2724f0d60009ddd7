package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// reductions numbers each reduction for the plain wave operations, and for those that
// take a mask of lanes.
var reductions = [...]struct{ plain, masked, unsigned int }{
	ir.ReduceSum: {0, 0, 0}, ir.ReduceProduct: {1, 4, 0}, ir.ReduceMin: {plain: 2}, ir.ReduceMax: {plain: 3},
	ir.ReduceUSum: {0, 0, 1}, ir.ReduceUProduct: {1, 4, 1}, ir.ReduceUMin: {2, 0, 1}, ir.ReduceUMax: {3, 0, 1},
	ir.ReduceAnd: {0, 1, 1}, ir.ReduceOr: {1, 2, 1}, ir.ReduceXor: {2, 3, 1},
}

func (l *lowering) lowerWave(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch op := v.GPU(); op {
	case ir.WaveBallot:
		return l.laneMask(v.Type, l.call(dxop.WaveActiveBallot, nil, l.types.words("fouri32", 4), x))
	case ir.WaveMatch:
		return l.match(v)
	case ir.WaveReduce, ir.WavePrefix, ir.WaveMultiPrefix:
		return l.reduce(v)
	case ir.WaveMultiPrefixCountBits:
		return l.call(dxop.WaveMultiPrefixBitCount, nil, v.Type, append(v.Args[:1:1], l.scalars(v.Args[1])...)...)
	case ir.QuadSwap:
		return l.quadSwap(x, l.immediate(v.Args[1], "the direction", 3))
	case ir.QuadAny, ir.QuadAll:
		if l.model >= dxop.QuadVote.Model() {
			return l.call(dxop.QuadVote, l.Bool, l.Bool, x, l.byte(int(op-ir.QuadAny)))
		}
		vote, combine := x, [...]ir.Op{ir.OpOr, ir.OpAnd}[op-ir.QuadAny]
		for direction := range 3 {
			vote = l.Binary(combine, vote, l.quadSwap(x, direction))
		}
		return vote
	}
	return l.unsupported(v.Type, v.GPU().String())
}

func (l *lowering) laneMask(t *ir.Type, words *ir.Value) *ir.Value {
	return l.assemble(t, func(i int, word *ir.Type) *ir.Value { return l.field(words, i, word) })
}

// match finds the lanes that agree in every component.
func (l *lowering) match(v *ir.Value) *ir.Value {
	var matches []*ir.Value
	for _, x := range l.scalars(v.Args[0]) {
		x = l.convert(x, l.types.inRegister(x.Type))
		matches = append(matches, l.call(dxop.WaveMatch, x.Type, l.types.words("fouri32", 4), x))
	}
	return l.assemble(v.Type, func(i int, t *ir.Type) *ir.Value {
		word := l.field(matches[0], i, t)
		for _, match := range matches[1:] {
			word = l.Binary(ir.OpAnd, word, l.field(match, i, t))
		}
		return word
	})
}

func (l *lowering) reduce(v *ir.Value) *ir.Value {
	reduction := ir.Reduction(v.Operand("reduction").Imm)
	numbers, xs, mask := reductions[reduction], l.scalars(v.Args[0]), l.scalars(v.Operand("mask"))
	op, immediates := dxop.WaveActiveOp, []*ir.Value{l.byte(numbers.plain), l.byte(numbers.unsigned)}
	switch {
	case v.GPU() == ir.WaveMultiPrefix:
		op, immediates[0] = dxop.WaveMultiPrefixOp, l.byte(numbers.masked)
	case v.GPU() == ir.WavePrefix:
		op = dxop.WavePrefixOp
	case reduction >= ir.ReduceAnd:
		op, immediates = dxop.WaveActiveBit, immediates[:1]
	}
	return l.assemble(v.Type, func(i int, t *ir.Type) *ir.Value {
		x := l.convert(xs[i], l.types.inRegister(t))
		return l.convert(l.call(op, x.Type, x.Type, slices.Concat([]*ir.Value{x}, mask, immediates)...), t)
	})
}

func (l *lowering) quadSwap(x *ir.Value, direction int) *ir.Value {
	wide := l.convert(x, l.types.inRegister(x.Type))
	return l.convert(l.call(dxop.QuadOp, wide.Type, wide.Type, wide, l.byte(direction)), x.Type)
}
