package emulator

import (
	"math"
	"strings"
	"sync"
)

// operands is one lane's inputs to an operation of either ALU.
type operands struct {
	result, source number
	a, b, c        int64   // each source's bits, extended as its type says
	x, y, z        float64 // the values of those that are floats
	lane           int
	carry          bool // in and out: a lane's bit of a mask, or SCC
}

// formula is a row of the tables of arithmetic. It holds for every type that its mnemonics come in.
type formula[T int64 | float64] struct {
	stems string
	// types lists the result's and the sources' where the mnemonic does not tell. "_" stands for
	// what it does tell, "=" for the result's type, and "carry" for a lane mask.
	types string
	eval  func(o *operands) T
}

func index[T int64 | float64](tables ...[]formula[T]) map[string]formula[T] {
	byStem := map[string]formula[T]{}
	for _, table := range tables {
		for _, f := range table {
			for stem := range strings.FieldsSeq(f.stems) {
				byStem[stem] = f
			}
		}
	}
	return byStem
}

var (
	integerFormulas = sync.OnceValue(func() map[string]formula[int64] {
		return index(integerArithmetic(), bitOperations(), conversions(), comparisons())
	})
	scalarFormulas = sync.OnceValue(func() map[string]formula[int64] { return index(scalarArithmetic()) })
	floatFormulas  = sync.OnceValue(func() map[string]formula[float64] { return index(floatArithmetic()) })
)

// operation is a formula with its types settled.
type operation struct {
	mnemonic
	sources [3]number // the zero number for a lane mask
	integer func(o *operands) int64
	float   func(o *operands) float64
	// flushes is set for the operations that know no denormals, whatever the mode.
	flushes bool

	clamp bool
	scale float64 // the output modifier
}

func newOperation(m mnemonic, scalar bool) operation {
	op := operation{mnemonic: m, sources: [3]number{m.source, m.source, m.source}, scale: 1}
	integer, ok := scalarFormulas()[m.stem]
	if !ok || !scalar {
		integer = integerFormulas()[m.stem]
	}
	types := integer.types
	if float, ok := floatFormulas()[m.stem]; ok && m.result.kind == 'f' {
		op.float, types = float.eval, float.types
	} else if op.integer = integer.eval; op.integer == nil {
		unknown()
	}
	for i, word := range strings.Fields(types) {
		place := &op.result
		if i > 0 {
			place = &op.sources[i-1]
		}
		switch word {
		case "_":
		case "=":
			*place = op.result
		case "carry":
			*place = number{}
		default:
			*place, _ = parseNumber(word)
		}
	}
	if op.integer != nil && op.result.kind == 'f' {
		unknown()
	}
	switch m.stem {
	case "mad", "mac", "madak", "madmk", "mad_legacy":
		op.flushes = true
	case "rcp", "rcp_iflag", "rsq", "sqrt", "exp", "log":
		op.flushes = m.result == f32
	}
	return op
}

// evaluate returns the bits of the result. The caller sets the lane and the carry in w.operands.
func (op *operation) evaluate(w *wave, raw *[3]uint64) uint64 {
	o := &w.operands
	o.result, o.source = op.result, op.source
	o.a, o.x = op.decode(w, 0, raw[0])
	o.b, o.y = op.decode(w, 1, raw[1])
	o.c, o.z = op.decode(w, 2, raw[2])
	if op.integer != nil {
		v := op.integer(o)
		if op.clamp {
			v = op.result.saturate(v)
		}
		return uint64(v) & op.result.mask()
	}
	x := op.float(o) * op.scale
	if op.clamp {
		x = minNum(maxNum(x, 0), 1)
	}
	if op.flushes || w.denormalMode(op.result)&2 == 0 {
		x = op.result.flush(op.result.round(x))
	}
	return op.result.encode(x)
}

func (op *operation) decode(w *wave, i int, raw uint64) (int64, float64) {
	n := op.sources[i]
	if n.kind != 'f' {
		return n.extend(raw), 0
	}
	x := n.float(raw)
	if op.flushes || w.denormalMode(n)&1 == 0 {
		x = n.flush(x)
	}
	return n.extend(raw), x
}

// denormalMode has bit 0 set if denormal sources of a type are kept, and bit 1 if results are.
func (w *wave) denormalMode(n number) int {
	if n.bits == 32 {
		return field(w.mode, 4, 2)
	}
	return field(w.mode, 6, 2)
}

// minNum and maxNum prefer a number to NaN.
func minNum(x, y float64) float64 {
	switch {
	case math.IsNaN(x):
		return y
	case math.IsNaN(y):
		return x
	}
	return min(x, y)
}

func maxNum(x, y float64) float64 { return -minNum(-x, -y) }
