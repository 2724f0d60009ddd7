package randomshader

import (
	"fmt"
	"math/bits"
)

// shape is a type. Its words lie in the order of the source.
type shape struct {
	name, suffix string // as in "uint" and "[3]"
	words        int
	elem         *shape // of what an index picks from
}

const itemWords = 12

var (
	scalar = &shape{"uint", "", 1, nil}
	signed = &shape{"int", "", 1, nil}
	vector = &shape{"uint4", "", 4, scalar}
	array  = &shape{"uint", "[3]", 3, scalar}
	matrix = &shape{"int2x2", "", 4, &shape{"int2", "", 2, signed}}
	item   = &shape{"Item", "", itemWords, nil}
	items  = &shape{"Item", "[2]", 2 * itemWords, item}
)

// place is a variable or a part of one.
type place struct {
	text  string
	shape *shape
	words func(*frame) []uint32
}

func (g *generator) local(name string, s *shape) place {
	start := g.words
	g.words += s.words
	return place{name, s, func(f *frame) []uint32 { return f.words[start : start+s.words] }}
}

func (p place) part(text string, s *shape, start func(*frame) uint32) place {
	return place{p.text + text, s, func(f *frame) []uint32 { return p.words(f)[start(f):][:s.words] }}
}

func (g *generator) part(p place) place {
	if p.shape == item {
		i := g.rand.IntN(4)
		start := [...]uint32{0, 1, 5, 8}[i]
		return p.part("."+"xvtm"[i:i+1], [...]*shape{scalar, vector, array, matrix}[i], func(*frame) uint32 { return start })
	}
	elem := p.shape.elem
	n := uint32(p.shape.words / elem.words)
	index := constant(g.rand.Uint32N(n))
	if g.rand.IntN(4) == 0 {
		x := g.value(0)
		index = expression[uint32]{fmt.Sprintf("%s %% %d", x.text, n), func(f *frame) uint32 { return x.value(f) % n }}
	}
	return p.part("["+index.text+"]", elem, func(f *frame) uint32 { return index.value(f) * uint32(elem.words) })
}

// place returns a place of the given shape, where a scalar may be signed.
func (g *generator) place(s *shape) place {
	for {
		p := pick(g, g.variables...)
		for p.shape != s && p.shape.words > 1 {
			p = g.part(p)
		}
		if p.shape == s || s == scalar {
			return p
		}
	}
}

type expression[T uint32 | bool] struct {
	text  string
	value func(*frame) T
}

func constant(n uint32) expression[uint32] {
	return expression[uint32]{fmt.Sprint(n, "u"), func(*frame) uint32 { return n }}
}

var operators = [...]struct {
	format string
	apply  func(x, y uint32) uint32
}{
	{"(%s + %s)", func(x, y uint32) uint32 { return x + y }},
	{"(%s - %s)", func(x, y uint32) uint32 { return x - y }},
	{"(%s * %s)", func(x, y uint32) uint32 { return x * y }},
	{"(%s & %s)", func(x, y uint32) uint32 { return x & y }},
	{"(%s ^ %s)", func(x, y uint32) uint32 { return x ^ y }},
	{"(%s << %s)", func(x, y uint32) uint32 { return x << (y & 31) }},
	{"uint(int(%s) >> %s)", func(x, y uint32) uint32 { return uint32(int32(x) >> (y & 31)) }},
	{"(%s / (%s | 1))", func(x, y uint32) uint32 { return x / (y | 1) }},
	{"uint(int(%s) %% int((%s & 7) + 1))", func(x, y uint32) uint32 { return uint32(int32(x) % int32(y&7+1)) }},
	{"min(%s, %s)", func(x, y uint32) uint32 { return min(x, y) }},
	{"uint(max(int(%s), int(%s)))", func(x, y uint32) uint32 { return uint32(max(int32(x), int32(y))) }},
	{"countbits(%s | %s)", func(x, y uint32) uint32 { return uint32(bits.OnesCount32(x | y)) }},
}

func (g *generator) value(depth int) expression[uint32] {
	switch n := g.rand.IntN(4 + 5*min(depth, 1)); {
	case n == 0:
		return constant(g.rand.Uint32N(6) - 1)
	case n == 1 && len(g.counters) > 0:
		return pick(g, g.counters...)
	case n < 4:
		p := g.place(scalar)
		return expression[uint32]{"uint(" + p.text + ")", func(f *frame) uint32 { return p.words(f)[0] }}
	}
	x, y := g.value(depth-1), g.value(depth-1)
	if g.rand.IntN(5) == 0 {
		c := g.comparison()
		return expression[uint32]{fmt.Sprintf("(%s ? %s : %s)", c.text, x.text, y.text), func(f *frame) uint32 {
			if c.value(f) {
				return x.value(f)
			}
			return y.value(f)
		}}
	}
	op := pick(g, operators[:]...)
	return expression[uint32]{fmt.Sprintf(op.format, x.text, y.text), func(f *frame) uint32 {
		return op.apply(x.value(f), y.value(f))
	}}
}

func (g *generator) comparison() expression[bool] {
	x, y, i := g.value(0), g.value(0), g.rand.IntN(4)
	format := [...]string{"%s == %s", "%s < %s", "int(%s) >= int(%s)", "(%s & 2) != (%s & 2)"}[i]
	return expression[bool]{fmt.Sprintf(format, x.text, y.text), func(f *frame) bool {
		x, y := x.value(f), y.value(f)
		return [...]bool{x == y, x < y, int32(x) >= int32(y), x&2 != y&2}[i]
	}}
}

// condition may have an effect that short-circuiting has to skip.
func (g *generator) condition() expression[bool] {
	c, x := g.comparison(), g.value(1)
	return pick(g, c, c,
		expression[bool]{c.text + " && note(" + x.text + ")", func(f *frame) bool { return c.value(f) && f.note(x.value(f)) }},
		expression[bool]{c.text + " || !note(" + x.text + ")", func(f *frame) bool { return c.value(f) || !f.note(x.value(f)) }},
	)
}
