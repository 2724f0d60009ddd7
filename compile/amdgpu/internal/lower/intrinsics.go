package lower

import (
	"math"
	"math/bits"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has the intrinsics that LLVM has for every target.

func (l *lowerer) neutralIntrinsic(c *intrinsic) *ir.Value {
	switch c.name {
	case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline":
		if !c.takes(4) || c.Args[0].Type.Kind != ir.Pointer || c.Args[2].Type.Kind != ir.Int || c.constant(3) > 1 {
			return c.malformed()
		}
		l.transfer(c.Value, c.name)
		return nil
	case "trap", "ubsantrap":
		if l.t.ABI == hsaco.HSA && l.t.Generation < isa.GFX9 { // the handler cannot find the queue by itself
			return l.t.Call(l.Builder, mir.Trap, l.Void, l.input(abi.QueuePtr))
		}
		return l.t.Call(l.Builder, mir.Trap, l.Void)
	case "debugtrap":
		if l.t.ABI != hsaco.HSA { // no other has a handler
			return nil
		}
		return l.op("s_trap", l.Void, l.Const32(3))
	case "objectsize": // unknown, which is the least or the greatest
		if c.Type.Kind == ir.Int {
			return l.ConstInt(c.Type, int64(c.constant(1)-1))
		}
	case "sideeffect", "prefetch", "invariant.end", "fake.use":
		return nil
	case "invariant.start", "experimental.convergence.entry", "experimental.convergence.anchor",
		"experimental.convergence.loop":
		return l.Undef(c.Type)
	case "expect", "expect.with.probability", "launder.invariant.group", "strip.invariant.group", "arithmetic.fence":
		return c.arg(0)
	case "is.constant":
		return l.ConstBool(c.arg(0).Op == ir.OpConst)
	case "ptrmask":
		if c.Type.Kind != ir.Pointer || c.arg(0).Type != c.Type || c.arg(1).Type.Kind != ir.Int {
			return c.unsupported()
		}
		address := l.asInteger(c.arg(0))
		return l.fromInteger(l.and(address, l.resize(c.arg(1), address.Type, true)), c.Type)
	}
	if reduction, ok := strings.CutPrefix(c.name, "vector.reduce."); ok {
		return l.reduceVector(c, reduction)
	}
	if c.Type == l.Void || len(c.Args) == 1 || c.Type.Kind == ir.Array {
		return c.unsupported()
	}
	if c.Type.Kind == ir.Struct {
		return l.pairOfResults(c)
	}
	lane := 0
	return l.assemble(c.Type, false, func(t *ir.Type) *ir.Value {
		result := l.scalarIntrinsic(c, t, l.laneOf(c, lane))
		if lane++; result.Type != t {
			c.malformed()
		}
		return result
	})
}

// laneOf returns one lane of each of the first three arguments.
func (l *lowerer) laneOf(c *intrinsic, lane int) (args [3]*ir.Value) {
	for i := range args {
		if args[i] = c.arg(min(i, len(c.Args)-2)); args[i].Type.Kind == ir.Vector && lane < args[i].Type.Len {
			args[i] = opt.Part(l.Builder, args[i], lane)
		}
	}
	return args
}

func reductionNamed(name string) (ir.Reduction, bool) {
	spellings := [...][]string{
		ir.ReduceSum: {"add", "fadd"}, ir.ReduceProduct: {"mul", "fmul"},
		ir.ReduceMin: {"min", "smin", "fmin"}, ir.ReduceMax: {"max", "smax", "fmax"},
		ir.ReduceUMin: {"umin"}, ir.ReduceUMax: {"umax"}, ir.ReduceAnd: {"and"}, ir.ReduceOr: {"or"}, ir.ReduceXor: {"xor"},
	}
	kind := slices.IndexFunc(spellings[:], func(names []string) bool { return slices.Contains(names, name) })
	return ir.Reduction(kind), kind >= 0
}

func (l *lowerer) reduceVector(c *intrinsic, name string) *ir.Value {
	kind, ok := reductionNamed(name)
	if !ok {
		return c.unsupported()
	}
	terms := l.scalars(c.arg(0))
	if len(c.Args) > 2 { // the first is the value to start from
		terms = append(terms, l.scalars(c.arg(1))...)
	}
	for _, term := range terms[1:] {
		terms[0] = l.reduce(kind, terms[0], term)
	}
	return terms[0]
}

// pairOfResults lowers the intrinsics that give two scalars or two vectors.
func (l *lowerer) pairOfResults(c *intrinsic) *ir.Value {
	if len(c.Type.Fields) != 2 {
		return c.unsupported()
	}
	var first, second []*ir.Value
	for lane := range c.Type.Fields[0].Lanes() {
		args := l.laneOf(c, lane)
		x, y := args[0], args[1]
		switch name, overflows := strings.CutSuffix(c.name, ".with.overflow"); {
		case overflows && x.Type.Kind == ir.Int && len(name) == len("uadd"):
			x, y = l.overflow(name, x, y)
		case name == "frexp" && (x.Type.Kind == ir.Float || x.Type.Kind == ir.BFloat) && l.t.Generation > isa.GFX6:
			wide := l.atLeastSingle(x)
			x, y = l.convert(l.floatOp("v_frexp_mant", wide), x.Type, false), l.resize(l.exponent(wide), c.Type.Fields[1].Scalar(), true)
		default:
			return c.unsupported()
		}
		first, second = append(first, x), append(second, y)
	}
	all := append(first, second...)
	return l.assemble(c.Type, false, func(*ir.Type) (next *ir.Value) {
		next, all = all[0], all[1:]
		return next
	})
}

// overflow does an operation such as "sadd", and says whether its result wrapped round.
func (l *lowerer) overflow(name string, x, y *ir.Value) (result, wrapped *ir.Value) {
	signed := name[0] == 's'
	switch name[1:] {
	case "add":
		if result = l.add(x, y); !signed {
			return result, l.Compare(ir.ULT, result, x)
		}
		return result, l.xor(l.Compare(ir.SLT, result, x), l.is(ir.SLT, y, 0))
	case "sub":
		if result = l.sub(x, y); !signed {
			return result, l.Compare(ir.ULT, x, y)
		}
		return result, l.xor(l.Compare(ir.SLT, result, x), l.is(ir.SGT, y, 0))
	}
	double := l.Int(2 * x.Type.Bits)
	exact := l.mul(l.resize(x, double, signed), l.resize(y, double, signed))
	result = l.zext(exact, x.Type)
	return result, l.Compare(ir.NE, exact, l.resize(result, double, signed))
}

func (l *lowerer) scalarIntrinsic(c *intrinsic, t *ir.Type, args [3]*ir.Value) *ir.Value {
	x, y, z := args[0], args[1], args[2]
	if l.err != nil || x.Type.Bits > 64 {
		return c.unsupported()
	}
	if x.Type.Kind != ir.Int {
		return l.floatIntrinsic(c, t, x, y)
	}
	if counts := c.name == "ctlz" || c.name == "cttz"; !counts && (y.Type != x.Type || z.Type != x.Type) || t.Kind != ir.Int {
		return c.unsupported()
	}
	width := x.Type.Bits
	switch c.name {
	case "ctlz", "cttz":
		whole, spare := l.zext(x, l.registerType(t)), l.registerType(t).Bits-width
		if c.name == "ctlz" {
			whole = l.shl(whole, spare)
		}
		count := l.findBit(whole, c.name == "ctlz")
		if y.IsZero() { // zero has a defined count
			count = l.apply(ir.UMin, count, l.Const32(width))
		}
		return l.zext(count, t)
	case "bswap":
		bytes := l.scalars(l.Cast(ir.OpBitcast, x, l.Vector(l.I8, max(width/8, 1))))
		if l.t.Generation >= isa.GFX8 && width%32 == 0 {
			words := l.words(x)
			return l.eachWord(x, func(_ *ir.Value, i int) *ir.Value {
				return l.op("v_perm_b32", l.I32, l.Const32(0), words[len(words)-1-i], l.Const32(0x00010203))
			})
		}
		slices.Reverse(bytes)
		return l.fromWords(l.pack(bytes...), t)
	case "fshl", "fshr":
		return l.funnelShift(c.name == "fshl", x, y, z)
	case "uadd.sat":
		return l.add(l.apply(ir.UMin, x, l.Not(y)), y)
	case "usub.sat":
		return l.sub(l.apply(ir.UMax, x, y), y)
	case "sadd.sat", "ssub.sat":
		return l.saturated(c.name[:4], x, y)
	case "scmp", "ucmp":
		less := ir.ULT
		if c.name == "scmp" {
			less = ir.SLT
		}
		return l.Select(l.Compare(less, x, y), l.ConstInt(t, -1), l.zext(l.Compare(ir.NE, x, y), t))
	}
	return c.unsupported()
}

func (l *lowerer) saturated(name string, x, y *ir.Value) *ir.Value {
	width := x.Type.Bits
	switch {
	case width < 32:
		exact, _ := l.overflow(name, l.resize(x, l.I32, true), l.resize(y, l.I32, true))
		return l.zext(l.op("v_med3_i32", l.I32, exact, l.ConstInt(l.I32, -1<<(width-1)), l.Const32(1<<(width-1)-1)), x.Type)
	case width == 32 && l.t.Generation >= isa.GFX9:
		return with(l.op("v_"+name[1:]+"_i32", l.I32, x, y), mir.Mod(isa.Clamp, 1))
	}
	result, wrapped := l.overflow(name, x, y)
	return l.Select(wrapped, l.xor(l.signOf(result), l.Const(x.Type, 1<<(width-1))), result)
}

// funnelShift shifts x and y as one number, and gives the upper half if it shifts left.
func (l *lowerer) funnelShift(left bool, x, y, amount *ir.Value) *ir.Value {
	width := x.Type.Bits
	align := func(x, y, n *ir.Value) *ir.Value { return l.op("v_alignbit_b32", l.I32, x, y, n) }
	if amount.Op == ir.OpConst {
		n := int(amount.Imm % uint64(width))
		if left {
			n = width - n
		}
		switch {
		case n == 0:
			return y
		case n == width:
			return x
		case width == 32:
			return align(x, y, l.Const32(n))
		case width == 64:
			words := l.pack(y, x)[n/32:]
			return l.joined(align(words[1], words[0], l.Const32(n%32)), align(words[2], words[1], l.Const32(n%32)))
		}
		return l.or(l.shl(x, width-n), l.lshr(y, n))
	}
	switch {
	case width == 32 && left:
		return align(l.lshr(x, 1), align(x, y, l.Const32(1)), l.Not(amount))
	case width == 32:
		return align(x, y, amount)
	}
	n := l.Binary(ir.OpURem, amount, l.like(x, int64(width)))
	if bits.OnesCount(uint(width)) == 1 {
		n = l.and(amount, l.like(x, int64(width-1)))
	}
	rest := l.sub(l.like(x, int64(width-1)), n)
	if left {
		return l.or(l.Binary(ir.OpShl, x, n), l.Binary(ir.OpLShr, l.lshr(y, 1), rest))
	}
	return l.or(l.Binary(ir.OpShl, l.shl(x, 1), rest), l.Binary(ir.OpLShr, y, n))
}

func (l *lowerer) floatIntrinsic(c *intrinsic, t *ir.Type, x, y *ir.Value) *ir.Value {
	if x.Type.Kind != ir.Float && x.Type.Kind != ir.BFloat {
		return c.unsupported()
	}
	switch l.Flags = 0; c.name {
	case "copysign":
		return l.copySign(x, y)
	case "canonicalize":
		return l.apply(ir.FMax, x, x)
	case "round":
		whole := l.apply(ir.Trunc, x)
		up := l.Compare(ir.FOGE, l.fabs(l.fsub(x, whole)), l.number(x, 0.5))
		return l.fadd(whole, l.copySign(l.Select(up, l.number(x, 1), l.number(x, 0)), x))
	case "minimum":
		return l.Select(l.Compare(ir.FUNO, x, y), l.nan(x), l.apply(ir.FMin, x, y))
	case "maximum":
		return l.Select(l.Compare(ir.FUNO, x, y), l.nan(x), l.apply(ir.FMax, x, y))
	case "ldexp":
		if y.Type.Kind != ir.Int || y.Type.Bits > 32 {
			return c.unsupported()
		}
		y = l.resize(y, l.I32, true)
		return l.convert(l.ldexp(l.atLeastSingle(x), y), t, false)
	case "is.fpclass":
		return l.isClass(x, c.constant(1))
	case "fptosi.sat", "fptoui.sat":
		if t.Kind == ir.Int && t.Bits <= 64 {
			return l.convertSaturating(x, t, c.name == "fptosi.sat")
		}
	}
	return c.unsupported()
}

// convertSaturating gives the nearest integer that a t holds, and zero for a NaN.
func (l *lowerer) convertSaturating(x *ir.Value, t *ir.Type, signed bool) *ir.Value {
	if t == l.I32 { // that conversion saturates as it is
		return l.convert(x, t, signed)
	}
	x = l.atLeastSingle(x) // so that it can hold the limit
	most, least, limit, floor := l.ConstInt(t, -1), l.Zero(t), math.Ldexp(1, t.Bits), 0.0
	if signed {
		most, least, limit, floor = l.Const(t, 1<<(t.Bits-1)-1), l.Const(t, 1<<(t.Bits-1)), limit/2, -limit/2
	}
	result := l.Select(l.Compare(ir.FOGE, x, l.number(x, limit)), most, l.convert(x, t, signed))
	result = l.Select(l.Compare(ir.FOLE, x, l.number(x, floor)), least, result)
	return l.Select(l.Compare(ir.FUNO, x, x), l.Zero(t), result)
}
