package opt_test

import (
	"math/rand/v2"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// generator writes a random structured program in the style of a front end: variables
// in allocas, with ifs, loops, switches, early exits and calls. The program reports
// values through calls of the declared function "emit".
type generator struct {
	*ir.Builder
	rand    *rand.Rand
	emit    *ir.Function
	callees []*ir.Function
	statics []*ir.Value

	variables         []*ir.Value
	counters          []*ir.Value
	onBreak, onRepeat *ir.Block
}

func randomModule(seed uint64) (*ir.Module, *ir.Function) {
	m := ir.NewModule()
	g := generator{rand: rand.New(rand.NewPCG(seed, 1)), emit: m.NewFunction("emit", m.FuncType(m.Void, m.I32))}
	for i, t := range []*ir.Type{m.I32, m.Array(m.I32, 4)} {
		static := m.NewGlobal("static"+strconv.Itoa(i), t, ir.SpacePrivate)
		static.Linkage, static.Init = ir.Internal, m.Const(t, uint64(i+5))
		g.statics = append(g.statics, static.Value)
	}
	for i := range 3 {
		f := m.NewFunction("f"+strconv.Itoa(i), m.FuncType(m.I32, m.I32, m.I32))
		f.Linkage = ir.Internal
		g.function(f)
		g.callees = append(g.callees, f)
	}
	main := g.callees[len(g.callees)-1]
	m.Shader = &ir.Shader{Entries: []*ir.Entry{{Name: main.Name(), Func: main}}}
	return m, main
}

func pick[T any](g *generator, items ...T) T { return items[g.rand.IntN(len(items))] }

func (g *generator) function(f *ir.Function) {
	g.Builder = ir.NewBuilder(f)
	g.Start(f.NewBlock(""))
	vector, array := g.Vector(g.I32, 4), g.Array(g.I32, 4)
	g.variables, g.counters = append([]*ir.Value(nil), g.statics...), nil
	for _, t := range []*ir.Type{g.I32, g.I32, vector, vector, array, array, g.Tuple(g.I32, array, vector)} {
		variable := g.Alloca("", t)
		g.Store(g.initial(t), variable)
		g.variables = append(g.variables, variable)
	}
	g.statements(3)
	g.Ret(g.expression(2))
}

func (g *generator) initial(t *ir.Type) *ir.Value {
	if !t.IsComposite() {
		return pick(g, g.Func.Params[0], g.Func.Params[1], g.small(), g.small(), g.small(), g.small())
	}
	parts := make([]*ir.Value, t.NumParts())
	for i := range parts {
		parts[i] = g.initial(t.Part(i))
	}
	return g.Construct(t, parts...)
}

func (g *generator) small() *ir.Value { return g.Const32(g.rand.IntN(6) - 1) }

// place returns the address of an integer in some variable.
func (g *generator) place() *ir.Value {
	pointer := pick(g, g.variables...)
	for t := pointer.Type.Elem; t.IsComposite(); t = pointer.Type.Elem {
		index := g.Const32(g.rand.IntN(t.NumParts()))
		if t.Kind != ir.Struct && g.rand.IntN(4) == 0 {
			index = g.Binary(ir.OpAnd, g.expression(0), g.Const32(3))
		}
		pointer = g.PartPointer(pointer, index)
	}
	return pointer
}

func (g *generator) expression(depth int) *ir.Value {
	switch n := g.rand.IntN(4 + 6*min(depth, 1)); {
	case n == 0:
		return g.small()
	case n == 1 && len(g.counters) > 0:
		return g.Load(g.I32, pick(g, g.counters...))
	case n < 4:
		return g.Load(g.I32, g.place())
	case n == 4:
		return g.Select(g.condition(depth-1), g.expression(depth-1), g.expression(depth-1))
	case n == 5:
		return g.Cast(ir.OpZExt, g.condition(depth-1), g.I32)
	case n == 6 && len(g.callees) > 0 && g.rand.IntN(3) == 0:
		return g.Call(pick(g, g.callees...), g.expression(0), g.expression(0))
	}
	return g.Binary(g.operation(), g.expression(depth-1), g.expression(depth-1))
}

func (g *generator) operation() ir.Op {
	return pick(g, ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor)
}

func (g *generator) condition(depth int) *ir.Value {
	return g.Compare(ir.EQ+ir.Predicate(g.rand.IntN(10)), g.expression(depth), g.expression(0))
}

func (g *generator) statements(depth int) {
	for range g.rand.IntN(4) + depth/3 {
		switch n := g.rand.IntN(5 + 5*min(depth, 1)); n {
		case 0, 1:
			g.Store(g.expression(2), g.place())
		case 2:
			g.Call(g.emit, g.expression(2))
		case 3, 4:
			g.copyWhole()
		case 5, 6:
			g.ifElse(depth - 1)
		case 7, 8:
			g.loop(depth - 1)
		default:
			g.switchCases(depth - 1)
		}
	}
}

func (g *generator) copyWhole() {
	from, to := pick(g, g.variables...), pick(g, g.variables...)
	if from.Type != to.Type {
		to = from
	}
	value := g.Load(from.Type.Elem, from)
	if value.Type.Kind == ir.Vector {
		lane := func() int { return g.rand.IntN(8) }
		value = g.Binary(g.operation(), value, g.Shuffle(value, g.Load(value.Type, to), lane(), lane(), lane(), lane()))
	}
	g.Store(value, to)
}

// arm fills a block and leaves it for next, or sometimes by a jump.
func (g *generator) arm(block, next *ir.Block, depth int) {
	defer func(outer []*ir.Value) { g.counters = outer }(g.counters)
	g.Start(block)
	g.statements(depth)
	switch n := g.rand.IntN(12); {
	case n == 0:
		g.Ret(g.expression(1))
	case n == 1 && g.onBreak != nil:
		g.Br(g.onBreak)
	case n == 2 && g.onRepeat != nil:
		g.Br(g.onRepeat)
	default:
		g.Br(next)
	}
}

func (g *generator) ifElse(depth int) {
	then, merge := g.Func.NewBlock(""), g.Func.NewBlock("")
	otherwise := pick(g, merge, g.Func.NewBlock(""))
	g.CondBr(g.condition(1), then, otherwise)
	g.Block.Merge, g.Block.Hint = merge, pick(g, ir.NoHint, ir.NoHint, ir.HintFlatten, ir.HintBranch)
	if g.arm(then, merge, depth); otherwise != merge {
		g.arm(otherwise, merge, depth)
	}
	g.Start(merge)
}

func (g *generator) switchCases(depth int) {
	first, second, merge := g.Func.NewBlock(""), g.Func.NewBlock(""), g.Func.NewBlock("")
	branch := g.Switch(g.expression(1), merge)
	branch.AddIncoming(g.Const32(0), first)
	branch.AddIncoming(g.Const32(1), first)
	branch.AddIncoming(g.Const32(2), second)
	g.Block.Merge = merge
	outer := g.onBreak
	g.onBreak = merge
	g.arm(first, pick(g, second, merge), depth)
	g.arm(second, merge, depth)
	g.onBreak = outer
	g.Start(merge)
}

func (g *generator) loop(depth int) {
	header, body, next, merge := g.Func.NewBlock(""), g.Func.NewBlock(""), g.Func.NewBlock(""), g.Func.NewBlock("")
	counter, earlier, testFirst := g.Alloca("", g.I32), g.counters, g.rand.IntN(3) > 0
	test := func() *ir.Value {
		length := pick(g, g.small(), g.expression(0))
		if len(earlier) > 0 && g.rand.IntN(2) == 0 {
			length = g.Binary(ir.OpSub, g.small(), g.Load(g.I32, earlier[len(earlier)-1]))
		}
		return g.Compare(ir.SLT, g.Load(g.I32, counter), g.Binary(ir.OpAnd, length, g.Const32(3)))
	}
	g.Store(g.Const32(0), counter)
	g.Br(header)
	g.Start(header)
	header.Merge, header.Continue, header.Hint = merge, next, pick(g, ir.NoHint, ir.HintUnroll, ir.HintUnroll)
	if testFirst {
		g.CondBr(test(), body, merge)
	} else {
		g.Br(body)
	}
	outer := *g
	g.onBreak, g.onRepeat, g.counters = merge, next, append(g.counters, counter)
	g.arm(body, next, depth)
	g.onBreak, g.onRepeat = outer.onBreak, outer.onRepeat
	g.Start(next)
	g.Store(g.Binary(ir.OpAdd, g.Load(g.I32, counter), g.Const32(1)), counter)
	if testFirst {
		g.Br(header)
	} else {
		g.CondBr(test(), header, merge)
	}
	g.Start(merge) // the counter stays in scope, so a later loop's length may depend on how this one ended
}
