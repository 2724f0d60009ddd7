package randomshader

import "fmt"

// outcome is how a statement ends.
type outcome int

const (
	finished outcome = iota
	broke
	continued
	returned
)

type statement func(*frame) outcome

func sequence(list ...statement) statement {
	return func(f *frame) outcome {
		for _, s := range list {
			if end := s(f); end != finished {
				return end
			}
		}
		return finished
	}
}

func simple(do func(*frame)) statement {
	return func(f *frame) outcome {
		do(f)
		return finished
	}
}

func (g *generator) statements(depth int) statement {
	var list []statement
	for range g.rand.IntN(4) + depth/3*2 {
		if depth > 0 && g.rand.IntN(2) == 0 {
			list = append(list, pick(g, g.ifElse, g.ifElse, g.loop, g.loop, g.switchCases)(depth-1))
		} else {
			list = append(list, pick(g, g.assign, g.assign, g.note, g.note, g.copyWhole, g.swizzle, g.call)())
		}
	}
	return sequence(list...)
}

func (g *generator) assign() statement {
	p, x := g.place(scalar), g.value(2)
	g.linef("%s = %s;", p.text, x.text)
	return simple(func(f *frame) { p.words(f)[0] = x.value(f) })
}

func (g *generator) note() statement {
	x := g.value(2)
	g.linef("note(%s);", x.text)
	return simple(func(f *frame) { f.note(x.value(f)) })
}

func (g *generator) copyWhole() statement {
	s := pick(g, vector, array, matrix, item)
	to, from := g.place(s), g.place(s)
	g.linef("{ %s copy%s = %s; %s = copy; }", s.name, s.suffix, from.text, to.text)
	return simple(func(f *frame) { copy(to.words(f), from.words(f)) })
}

func (g *generator) swizzle() statement {
	const names = "xyzw"
	to, from, written, read := g.place(vector), g.place(vector), g.rand.Perm(4), g.rand.Perm(4)
	g.linef("%s.%c%c += %s.%c%c;", to.text, names[written[0]], names[written[1]], from.text, names[read[0]], names[read[1]])
	return simple(func(f *frame) {
		target, x, y := to.words(f), from.words(f)[read[0]], from.words(f)[read[1]]
		target[written[0]] += x
		target[written[1]] += y
	})
}

func (g *generator) call() statement {
	if len(g.functions) == 0 {
		return g.note()
	}
	callee, x, p := pick(g, g.functions...), g.value(1), pick(g, g.variables[:3]...)
	g.linef("note(%s(%s, %s));", callee.name, x.text, p.text)
	return simple(func(f *frame) { f.note(callee.call(f.thread, x.value(f), &p.words(f)[0])) })
}

// block writes statements in braces, and sometimes a jump after them.
func (g *generator) block(depth int) statement {
	g.linef("{")
	defer g.linef("}")
	body, end := g.statements(depth), finished
	switch n := g.rand.IntN(12); {
	case n == 0:
		x := g.value(1)
		g.linef("return %s;", x.text)
		body, end = sequence(body, simple(func(f *frame) { f.result = x.value(f) })), returned
	case n == 1 && (g.inLoop || g.inSwitch):
		g.linef("break;")
		end = broke
	case n == 2 && g.inLoop:
		g.linef("continue;")
		end = continued
	}
	return sequence(body, func(*frame) outcome { return end })
}

func (g *generator) ifElse(depth int) statement {
	c := g.condition()
	g.linef("%sif (%s)", pick(g, "", "", "[branch] ", "[flatten] "), c.text)
	then, otherwise := g.block(depth), sequence()
	if g.rand.IntN(2) == 0 {
		g.linef("else")
		otherwise = g.block(depth)
	}
	return func(f *frame) outcome {
		if c.value(f) {
			return then(f)
		}
		return otherwise(f)
	}
}

func (g *generator) switchCases(depth int) statement {
	x, outer := g.value(1), g.inSwitch
	g.inSwitch = true
	g.linef("switch (%s & 3) {\ncase 0: case 3:", x.text)
	first := g.block(depth)
	g.linef("break;\ncase 1:")
	second := g.block(depth)
	g.linef("default:")
	last := g.block(depth)
	g.linef("break;\n}")
	g.inSwitch = outer
	cases := [...]statement{first, sequence(second, last), last, first}
	return func(f *frame) outcome {
		if end := cases[x.value(f)&3](f); end != broke {
			return end
		}
		return finished
	}
}

func (g *generator) loop(depth int) statement {
	counter := g.local(fmt.Sprint("i", g.words), scalar)
	bound, attribute := g.value(0), pick(g, "", "", "[loop] ", "[unroll(3)] ") // no loop is longer
	if g.rand.IntN(2) == 0 {
		bound, attribute = constant(g.rand.Uint32N(4)), pick(g, "", "[unroll] ", "[unroll] ")
	}
	testFirst := g.rand.IntN(3) > 0
	if testFirst {
		g.linef("%sfor (uint %s = 0; %[2]s < (%s & 3); %[2]s++)", attribute, counter.text, bound.text)
	} else {
		g.linef("uint %s = 0;\n%sdo", counter.text, attribute)
	}
	inLoop, counters := g.inLoop, g.counters
	g.inLoop = true
	g.counters = append(counters, expression[uint32]{counter.text, func(f *frame) uint32 { return counter.words(f)[0] }})
	body := g.block(depth)
	g.inLoop, g.counters = inLoop, counters
	if !testFirst {
		g.linef("while (++%s < (%s & 3));", counter.text, bound.text)
	}
	return func(f *frame) outcome {
		i := &counter.words(f)[0]
		for *i = 0; *i == 0 && !testFirst || *i < bound.value(f)&3; *i++ {
			switch body(f) {
			case broke:
				return finished
			case returned:
				return returned
			}
		}
		return finished
	}
}
