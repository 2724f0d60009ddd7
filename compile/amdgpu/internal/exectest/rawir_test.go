package exectest

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"strings"
)

// rawIR writes LLVM IR that no optimiser has been over, so it has what clang never leaves: constants on the left, odd
// widths, and values that are constant in one half. Every operation takes integers and gives one, with nothing undefined.
type rawIR struct {
	draft
	integers []rawValue // that the next instruction may use
	names    int
	block    string
}

type rawValue struct {
	name, typ string
	width     int
}

func (v rawValue) String() string { return v.typ + " " + v.name }

func number(width, n int) rawValue { return rawValue{fmt.Sprint(n), fmt.Sprint("i", width), width} }

func (p *rawIR) oneOf(words string) string { return pick(p, strings.Fields(words)) }

func (p *rawIR) oneIn(numbers ...int) int { return pick(p, numbers) }

func (p *rawIR) name() string {
	p.names++
	return fmt.Sprintf("v%d", p.names)
}

// define adds an instruction whose result has the type of like.
func (p *rawIR) define(like rawValue, instruction string) rawValue {
	like.name = "%" + p.name()
	if p.line("%s = %s", like.name, instruction); like.typ[0] == 'i' {
		p.integers = append(p.integers, like)
	}
	return like
}

func (p *rawIR) binary(op string, x, y rawValue) rawValue {
	return p.define(x, op+" "+x.String()+", "+y.name)
}

func (p *rawIR) cast(op string, x, like rawValue) rawValue {
	return p.define(like, op+" "+x.String()+" to "+like.typ)
}

func (p *rawIR) call(intrinsic string, like rawValue, args ...rawValue) rawValue {
	var list []string
	for _, arg := range args {
		list = append(list, arg.String())
	}
	return p.define(like, "call "+like.typ+" @llvm."+intrinsic+"("+strings.Join(list, ", ")+")")
}

func (p *rawIR) choose(test, x, y rawValue) rawValue {
	return p.define(x, fmt.Sprintf("select %v, %v, %v", test, x, y))
}

// field takes one part of a struct, whose types are given.
func (p *rawIR) field(whole rawValue, parts ...rawValue) rawValue {
	i := p.IntN(len(parts))
	return p.define(parts[i], fmt.Sprintf("extractvalue %v, %d", whole, i))
}

// constant is made of dwords that are often zero, all ones or one bit.
func (p *rawIR) constant(width int) rawValue {
	n := new(big.Int)
	for range 4 {
		word := []uint32{0, 0, 1, 1<<32 - 1, 1 << p.IntN(32), 1<<p.IntN(32) - 1, p.Uint32()}[p.IntN(7)]
		n.Lsh(n, 32).Or(n, big.NewInt(int64(word)))
	}
	c := number(width, 0)
	c.name = n.Mod(n, new(big.Int).Lsh(big.NewInt(1), uint(width))).String()
	return c
}

func (p *rawIR) resize(v rawValue, width int, extension string) rawValue {
	switch {
	case v.width == width:
		return v
	case v.width > width:
		extension = "trunc"
	}
	return p.cast(extension, v, number(width, 0))
}

func (p *rawIR) operand(width int) rawValue {
	choices := [][]rawValue{nil, p.integers[:4], p.integers[max(len(p.integers)-3, 0):], p.integers}[p.IntN(4)]
	if choices == nil {
		return p.constant(width)
	}
	return p.resize(pick(p, choices), width, p.oneOf("zext zext sext"))
}

// below returns a number that is less than a limit of up to 128.
func (p *rawIR) below(limit, width int) rawValue {
	if p.chance(3) {
		return p.resize(p.binary("urem", p.operand(8), number(8, limit)), width, "zext")
	}
	return number(width, p.oneIn(p.IntN(limit), 32%limit, 16%limit))
}

// index is below, in any type. It may be cut from a wider number, whose other bits stay in the register.
func (p *rawIR) index(limit int) rawValue {
	width := p.oneIn(8, 16, 24, 32, 32, 48, 64)
	if width == 64 || p.chance(2) {
		return p.below(limit, width)
	}
	return p.resize(p.binary("or", p.binary("shl", p.operand(64), number(64, width)), p.below(limit, 64)), width, "")
}

const comparisons = "eq ne ult ule ugt uge slt sle sgt sge"

func (p *rawIR) compare(x rawValue) rawValue {
	return p.define(number(1, 0), "icmp "+p.oneOf(comparisons)+" "+x.String()+", "+p.operand(x.width).name)
}

func (p *rawIR) integer() rawValue {
	width := p.oneIn(1, 8, 16, 24, 32, 32, 33, 48, 64, 64, 64, 64, 65, 77, 96, 128)
	x := p.operand(width)
	switch n := p.IntN(18); {
	case n < 3:
		return p.binary(p.oneOf("shl lshr ashr"), x, p.below(width, width))
	case n < 5:
		return p.choose(p.compare(x), p.operand(width), p.operand(width))
	case width == 1:
	case n == 5 && width <= 64: // by a number that is neither 0 nor -1
		divisor := p.binary("or", p.binary("shl", p.operand(width), number(width, 2)), number(width, 1+p.IntN(2)))
		return p.binary(p.oneOf("udiv urem sdiv srem"), x, divisor)
	case n == 6:
		return p.call(p.oneOf("umin umax smin smax uadd.sat usub.sat sadd.sat ssub.sat"), x, x, p.operand(width))
	case n == 7:
		return p.call(p.oneOf("abs ctlz cttz"), x, x, number(1, 0))
	case n == 8 && width%16 == 0:
		return p.call(p.oneOf("ctpop bitreverse bswap"), x, x)
	case n == 9 && (width <= 64 || width == 128):
		return p.call(p.oneOf("fshl fshr"), x, x, p.operand(width), p.below(width, width))
	case n == 10:
		return p.call(p.oneOf("ushl.sat sshl.sat"), x, x, p.below(width, width))
	case n == 11 && width <= 64:
		pair := rawValue{typ: "{ " + x.typ + ", i1 }"}
		return p.field(p.call(p.oneOf("uadd sadd usub ssub umul smul")+".with.overflow", pair, x, p.operand(width)), x, number(1, 0))
	case n == 12:
		return p.call(p.oneOf("scmp ucmp"), number(p.oneIn(2, 8, 32), 0), x, p.operand(width))
	}
	return p.binary(p.oneOf("add sub mul and or or xor"), x, p.operand(width))
}

var floatTypes = []rawValue{{"", "half", 16}, {"", "float", 32}, {"", "double", 64}}

// floatValue has only operations that IEEE 754 defines exactly, but for the bits of a NaN.
func (p *rawIR) floatValue(like rawValue, depth int) rawValue {
	next := func() rawValue { return p.floatValue(like, depth-1) }
	switch n, other := p.IntN(4+9*min(depth, 1)), pick(p, floatTypes); {
	case n == 0:
		like.name = p.oneOf("0.0 -0.0 1.0 -1.0 0.5 2.0 -4.0 3.0 -0.375 1024.0 0x7FF0000000000000")
		return like
	case n == 1:
		return p.cast(p.oneOf("sitofp uitofp"), p.operand(p.oneIn(1, 8, 16, 24, 32, 64)), like)
	case n < 4:
		return p.cast("bitcast", p.operand(like.width), like)
	case n == 4:
		return p.define(like, "fneg "+next().String())
	case n == 5:
		return p.call(p.oneOf("fabs fabs sqrt floor ceil trunc rint round roundeven nearbyint"), like, next())
	case n == 6 && other.width < like.width:
		return p.cast("fpext", p.floatValue(other, depth-1), like)
	case n == 6 && other.width > like.width:
		return p.cast("fptrunc", p.floatValue(other, depth-1), like)
	case n == 7 && like.width > 16: // the CPU may round one of halves twice
		return p.call("fma", like, next(), next(), next())
	case n == 8:
		return p.choose(p.compareFloats(next(), next()), next(), next())
	case n == 9:
		return p.call("copysign", like, next(), p.cast("bitcast", p.operand(like.width), like))
	case n == 10 && like.width < 64: // from the emulator's coarse reciprocal, a few quotients of doubles are one off
		return p.binary("fdiv", next(), next())
	case n == 11:
		return p.call("ldexp", like, next(), p.resize(p.operand(p.oneIn(4, 8, 12, 32)), p.oneIn(16, 32), "sext"))
	}
	return p.binary(p.oneOf("fadd fsub fmul"), next(), next())
}

func (p *rawIR) compareFloats(x, y rawValue) rawValue {
	return p.define(number(1, 0), "fcmp "+p.oneOf("oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno")+" "+x.String()+", "+y.name)
}

func (p *rawIR) float() rawValue {
	x := p.floatValue(pick(p, floatTypes), 3)
	if p.chance(8) {
		const nans = 3 // which kind an operation gives is not defined
		return p.call("is.fpclass", number(1, 0), x, number(32, p.IntN(1024)&^nans|p.oneIn(0, nans)))
	} else if p.chance(4) {
		return p.call(p.oneOf("fptosi.sat fptoui.sat"), number(p.oneIn(8, 16, 32, 64), 0), x)
	}
	zero := x
	zero.name = "0.0"
	return p.cast("bitcast", p.choose(p.define(number(1, 0), "fcmp ord "+x.String()+", 0.0"), x, zero), number(x.width, 0))
}

func (p *rawIR) vector() rawValue {
	part := number(p.oneIn(8, 16, 32, 64), 0)
	lanes := 2 + p.IntN(min(128/part.width, 8)-1)
	of := func(width int) rawValue { return rawValue{"", fmt.Sprintf("<%d x i%d>", lanes, width), lanes * width} }
	next := func() rawValue { return p.cast("bitcast", p.operand(lanes*part.width), of(part.width)) }
	x := next()
	for range 1 + p.IntN(3) {
		switch p.IntN(12) {
		case 0:
			x = p.define(x, fmt.Sprintf("insertelement %v, %v, %v", x, p.operand(part.width), p.index(lanes)))
		case 1:
			mask := generate(lanes, func(int) string { return number(32, p.IntN(2*lanes)).String() })
			x = p.define(x, fmt.Sprintf("shufflevector %v, %v, %s <%s>", x, next(), of(32).typ, strings.Join(mask, ", ")))
		case 2:
			test := p.define(of(1), "icmp "+p.oneOf(comparisons)+" "+x.String()+", "+next().name)
			x = p.choose(test, x, next())
			p.cast("bitcast", test, number(lanes, 0))
		case 3:
			x = p.call(p.oneOf("umin smax uadd.sat ssub.sat"), x, x, next())
		case 4:
			wider := p.cast(p.oneOf("zext sext"), x, of(2*part.width))
			amounts := generate(lanes, func(int) string { return number(2*part.width, p.IntN(2*part.width)).String() })
			x = p.cast("trunc", p.binary(p.oneOf("shl lshr ashr"), wider, rawValue{name: "<" + strings.Join(amounts, ", ") + ">"}), x)
		case 5:
			floats := rawValue{typ: fmt.Sprintf("<%d x %s>", lanes, pick(p, floatTypes).typ)}
			result := p.binary(p.oneOf("fadd fmul"), p.cast("sitofp", x, floats), p.cast("uitofp", next(), floats))
			x = p.call("fptosi.sat", x, result)
		case 6:
			x = p.choose(p.compare(p.operand(16)), x, next())
		case 7:
			x = p.call(p.oneOf("ctpop bitreverse"), x, x)
		case 8:
			test := func() rawValue { return p.cast("trunc", next(), of(1)) }
			x = p.cast(p.oneOf("zext sext"), p.binary(p.oneOf("and or xor add"), test(), test()), x)
		default:
			x = p.binary(p.oneOf("add sub mul and or xor"), x, next())
		}
	}
	switch p.IntN(4) {
	case 0:
		return p.define(part, fmt.Sprintf("extractelement %v, %v", x, p.index(lanes)))
	case 1:
		return p.call("vector.reduce."+p.oneOf("add mul and or xor umin umax smin smax"), part, x)
	}
	return p.cast("bitcast", x, number(x.width, 0))
}

var laneBuffers = []rawValue{{"%private", "ptr addrspace(5)", 0}, {"%shared", "ptr addrspace(3)", 0}, {"%own", "ptr addrspace(1)", 0}}

// memory changes one of the lane's own buffers and reads some of it, at any alignment.
func (p *rawIR) memory() rawValue {
	buffer := pick(p, laneBuffers)
	if flat := (rawValue{typ: "ptr"}); p.chance(4) {
		buffer = p.choose(p.compare(p.operand(32)), p.cast("addrspacecast", buffer, flat), p.cast("addrspacecast", pick(p, laneBuffers), flat))
	}
	place := func() (rawValue, int) {
		align := p.oneIn(1, 2, 4, 4, 8, 16)
		from, index := buffer, p.index(16/align+1)
		if p.chance(3) { // backwards from the last place
			from = p.define(buffer, fmt.Sprintf("getelementptr i8, %v, i32 16", buffer))
			index = p.binary("sub", number(index.width, 0), index)
		}
		return p.define(buffer, fmt.Sprintf("getelementptr [%d x i8], %v, %v", align, from, index)), align
	}
	for range p.IntN(4) {
		switch to, align := place(); p.IntN(6) {
		case 0:
			from, _ := place()
			p.line("call void @llvm.memmove(%v, %v, %v, i1 false)", to, from, p.below(17, p.oneIn(32, 64)))
		case 1:
			p.line("call void @llvm.memset(%v, %v, %v, i1 false)", to, p.operand(8), p.below(17, p.oneIn(32, 64)))
		default:
			p.line("store %v, %v, align %d", p.operand(8*p.oneIn(1, 2, 3, 4, 4, 6, 8, 12, 16)), to, align)
		}
	}
	from, align := place()
	if p.chance(6) {
		other, _ := place()
		if p.chance(2) {
			return p.define(number(1, 0), "icmp "+p.oneOf("eq ne ult uge")+" "+from.String()+", "+other.name)
		}
		like, known := number(p.oneIn(8, 16, 32, 64), 0), p.integers
		x, y := p.cast("ptrtoint", from, like), p.cast("ptrtoint", other, like)
		p.integers = known // the addresses themselves differ from the CPU's
		return p.binary("sub", x, y)
	}
	if record := (rawValue{typ: "<{ i8, [3 x i16], <2 x i32>, i8 }>"}); p.chance(4) { // with no padding, whose bytes would be undefined
		old := p.define(record, fmt.Sprintf("load %s, %v, align %d", record.typ, from, align))
		changed := p.define(record, fmt.Sprintf("insertvalue %v, %v, 1, %d", old, p.operand(16), p.IntN(3)))
		to, align := place()
		p.line("store %v, %v, align %d", p.choose(p.compare(p.operand(8)), changed, old), to, align)
	}
	like := number(8*p.oneIn(1, 2, 3, 4, 4, 6, 8, 12, 16), 0)
	return p.define(like, fmt.Sprintf("load %s, %v, align %d", like.typ, from, align))
}

// atomic changes one of the lane's own buffers, and gives the old value or what a load then finds.
func (p *rawIR) atomic() rawValue {
	x, buffer := p.operand(p.oneIn(8, 16, 32, 32, 64)), pick(p, laneBuffers)
	at := p.define(buffer, fmt.Sprintf("getelementptr %s, %v, %v", x.typ, buffer, p.below(4, 32)))
	order := p.oneOf(`syncscope("agent") syncscope("workgroup") syncscope("")`) + " " + p.oneOf("monotonic seq_cst")
	if p.chance(4) {
		old, pair := p.define(x, fmt.Sprintf("load %s, %v", x.typ, at)), rawValue{typ: "{ " + x.typ + ", i1 }"}
		expected := p.choose(p.compare(x), old, p.operand(x.width))
		return p.field(p.define(pair, fmt.Sprintf("cmpxchg %v, %v, %v %s monotonic", at, expected, x, order)), x, number(1, 0))
	}
	op := p.oneOf("xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat")
	old := p.define(x, fmt.Sprintf("atomicrmw %s %v, %v %s", op, at, x, order))
	return p.binary("xor", p.binary("shl", old, number(x.width, 1)), p.define(x, fmt.Sprintf("load %s, %v", x.typ, at)))
}

func (p *rawIR) start(block string) {
	p.line("%s:", block)
	p.block = block
}

// branch has an if or a loop round an operation.
func (p *rawIR) branch(depth int) rawValue {
	before, body, after := p.block, p.name(), p.name()
	first, test, rounds := p.operand(p.oneIn(1, 16, 32, 64, 77)), p.compare(p.operand(32)), p.below(4, 32)
	known := len(p.integers)
	p.line("br %v, label %%%s, label %%%s", test, body, after)
	p.start(body)
	var last rawValue
	if p.chance(2) {
		last = p.resize(p.operation(depth-1), first.width, "sext")
		p.line("br label %%%s", after)
	} else {
		latch, carried, next := p.name(), p.name(), p.name()
		p.define(first, fmt.Sprintf("phi %s [ %s, %%%s ], [ %%%s, %%%s ]", first.typ, first.name, before, carried, latch))
		counter := p.define(rounds, fmt.Sprintf("phi i32 [ 0, %%%s ], [ %%%s, %%%s ]", before, next, latch))
		last = p.binary("xor", p.integers[known], p.resize(p.operation(depth-1), first.width, "zext"))
		p.line("br label %%%s", latch)
		p.start(latch)
		p.line("%%%s = freeze %v\n  %%%s = add %v, 1", carried, last, next, counter)
		again := p.define(test, fmt.Sprintf("icmp ult %v, %s", counter, rounds.name))
		p.line("br %v, label %%%s, label %%%s", again, body, after)
	}
	from := p.block
	p.integers = p.integers[:known]
	p.start(after)
	return p.define(first, fmt.Sprintf("phi %s [ %s, %%%s ], [ %s, %%%s ]", first.typ, first.name, before, last.name, from))
}

// cases has a switch, some of whose values share an arm or go straight to its end.
func (p *rawIR) cases(depth int) rawValue {
	width := p.oneIn(2, 8, 16, 32, 33, 64)
	key, first := p.resize(p.operand(p.oneIn(2, 3)), width, "sext"), p.operand(p.oneIn(1, 32, 64))
	blocks, known := []string{p.name(), p.name(), p.name()}, len(p.integers)
	after, targets := blocks[0], generate(4, func(int) string { return pick(p, blocks) })
	var labels, incoming []string
	for i, target := range targets {
		if i > 0 {
			labels = append(labels, fmt.Sprintf("%v, label %%%s", number(width, i-3), target))
		}
		if target == after {
			incoming = append(incoming, fmt.Sprintf("[ %s, %%%s ]", first.name, p.block))
		}
	}
	p.line("switch %v, label %%%s [ %s ]", key, targets[0], strings.Join(labels, " "))
	for _, arm := range blocks[1:] {
		p.start(arm)
		last := p.resize(p.operation(depth-1), first.width, "zext")
		p.line("br label %%%s", after)
		incoming, p.integers = append(incoming, fmt.Sprintf("[ %s, %%%s ]", last.name, p.block)), p.integers[:known]
	}
	p.start(after)
	return p.define(first, "phi "+first.typ+" "+strings.Join(incoming, ", "))
}

func (p *rawIR) operation(depth int) rawValue {
	switch n := p.IntN(12); {
	case n == 0 && depth > 0:
		return p.branch(depth)
	case n == 10 && depth > 0:
		return p.cases(depth)
	case n == 11:
		return p.atomic()
	case n < 3:
		return p.float()
	case n == 3:
		return p.vector()
	case n == 4:
		return p.memory()
	}
	return p.integer()
}

const laneResults = 60

// randomLane returns a function for one lane. It has inputs that differ between lanes, and two that do not.
func randomLane(r *rand.Rand) string {
	p := rawIR{draft: draft{Rand: r}, block: "entry"}
	fmt.Fprintf(&p.text, `@table = addrspace(1) constant [2 x i77] [%v, %v]
@lds = addrspace(3) global [%[3]d x i256] undef, align 16
@scratch = addrspace(1) global [%[3]d x i256] zeroinitializer, align 16
define internal void @lane(ptr addrspace(1) %%out, ptr addrspace(1) %%in, i64 %%long, i32 %%word, i32 %%id) {
entry:
  %%private = alloca i256, align 16, addrspace(5)
  %%shared = getelementptr i256, ptr addrspace(3) @lds, i32 %%id
  %%own = getelementptr i256, ptr addrspace(1) @scratch, i32 %%id
  store i256 0, ptr addrspace(5) %%private
  store i256 -1, ptr addrspace(3) %%shared
  %%input = getelementptr i128, ptr addrspace(1) %%in, i32 %%id
  %%row = and i32 %%id, 1
  %%listed = getelementptr i77, ptr addrspace(1) @table, i32 %%row
`, p.constant(77), p.constant(77), group)
	p.define(number(128, 0), "load i128, ptr addrspace(1) %input")
	p.define(number(32, 0), "load i32, ptr addrspace(1) %input")
	p.define(number(64, 0), "freeze i64 %long")
	p.define(number(32, 0), "freeze i32 %word")
	p.define(number(77, 0), "load i77, ptr addrspace(1) %listed")
	for i := range laneResults {
		result := p.resize(p.operation(3), 128, "zext")
		p.line("%%to%d = getelementptr [%d x i128], ptr addrspace(1) %%out, i32 %[1]d, i32 %%id", i, group)
		p.line("store %v, ptr addrspace(1) %%to%d", result, i)
	}
	return p.text.String() + "  ret void\n}\n"
}
