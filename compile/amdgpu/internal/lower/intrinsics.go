package lower

import (
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has the intrinsics that LLVM has for every target, as far as the optimiser leaves them.

// beatsFormula reports whether the target has instructions for an intrinsic that the optimiser can expand.
func beatsFormula(t *mir.Target, call *ir.Value) bool {
	switch width := call.Type.Scalar().Bits; withoutTypes(call.Callee().Name()) {
	case "llvm.ctlz", "llvm.cttz", "llvm.copysign":
		return width <= 64
	case "llvm.bswap":
		return width%32 == 0 && width <= 64 && t.Generation >= isa.GFX8
	case "llvm.fshl", "llvm.fshr":
		return width == 32 || width == 64 && call.Args[2].Op == ir.OpConst
	case "llvm.sadd.sat", "llvm.ssub.sat":
		return width < 32 || width == 32 && t.Generation >= isa.GFX9
	case "llvm.fptosi.sat", "llvm.fptoui.sat": // that conversion saturates as it is
		return width == 32
	}
	return false
}

func (l *lowerer) neutralIntrinsic(c *intrinsic) *ir.Value {
	switch c.name {
	case "memcpy", "memcpy.inline", "memmove", "memset", "memset.inline":
		if !c.takes(4) || c.Args[0].Type.Kind != ir.Pointer || c.Args[2].Type.Kind != ir.Int || c.constant(3) > 1 {
			return c.malformed()
		}
		l.transfer(c.Value, c.name)
		return nil
	case "trap", "ubsantrap":
		if l.t.ABI != hsaco.HSA { // no other has a handler
			return l.t.Call(l.Builder, mir.End, l.Void)
		} else if l.t.Generation < isa.GFX9 { // the handler cannot find the queue by itself
			return l.t.Call(l.Builder, mir.Trap, l.Void, l.input(abi.QueuePtr))
		}
		return l.t.Call(l.Builder, mir.Trap, l.Void)
	case "debugtrap":
		if l.t.ABI != hsaco.HSA {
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
	case "ptrmask":
		if c.Type.Kind != ir.Pointer || c.arg(0).Type != c.Type || c.arg(1).Type.Kind != ir.Int {
			return c.unsupported()
		}
		address := l.asInteger(c.arg(0))
		return l.fromInteger(l.and(address, l.resize(c.arg(1), address.Type, true)), c.Type)
	}
	if c.Type == l.Void || len(c.Args) == 1 || c.Type.Kind == ir.Array {
		return c.unsupported()
	}
	if c.Type.Kind == ir.Struct {
		return l.frexp(c)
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

// frexp lowers the intrinsic that gives the fractions and the exponents of floats.
func (l *lowerer) frexp(c *intrinsic) *ir.Value {
	kind := c.arg(0).Type.Scalar().Kind
	if c.name != "frexp" || len(c.Type.Fields) != 2 || kind != ir.Float && kind != ir.BFloat || l.t.Generation == isa.GFX6 {
		return c.unsupported()
	}
	if exponents := c.Type.Fields[1]; c.Type.Fields[0] != c.arg(0).Type || exponents.Scalar().Kind != ir.Int ||
		exponents.Lanes() != c.arg(0).Type.Lanes() {
		return c.malformed()
	}
	var first, second []*ir.Value
	for lane := range c.Type.Fields[0].Lanes() {
		x := l.laneOf(c, lane)[0]
		wide := l.atLeastSingle(x)
		first = append(first, l.convert(l.floatOp("v_frexp_mant", wide), x.Type, false))
		second = append(second, l.resize(l.exponent(wide), c.Type.Fields[1].Scalar(), true))
	}
	all := append(first, second...)
	return l.assemble(c.Type, false, func(*ir.Type) (next *ir.Value) {
		next, all = all[0], all[1:]
		return next
	})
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
		words := l.words(x)
		return l.eachWord(x, func(_ *ir.Value, i int) *ir.Value {
			return l.op("v_perm_b32", l.I32, l.Const32(0), words[len(words)-1-i], l.Const32(0x00010203))
		})
	case "fshl", "fshr":
		return l.funnelShift(c.name == "fshl", x, y, z)
	case "sadd.sat", "ssub.sat":
		return l.saturated(c.name == "sadd.sat", x, y)
	}
	return c.unsupported()
}

func (l *lowerer) saturated(adds bool, x, y *ir.Value) *ir.Value {
	op, name, width := ir.OpSub, "v_sub_i32", x.Type.Bits
	if adds {
		op, name = ir.OpAdd, "v_add_i32"
	}
	if width == 32 {
		return with(l.op(name, l.I32, x, y), mir.Mod(isa.Clamp, 1))
	}
	exact := l.Binary(op, l.resize(x, l.I32, true), l.resize(y, l.I32, true))
	return l.zext(l.op("v_med3_i32", l.I32, exact, l.ConstInt(l.I32, -1<<(width-1)), l.Const32(1<<(width-1)-1)), x.Type)
}

// funnelShift shifts x and y as one number, and gives the upper half if it shifts left.
func (l *lowerer) funnelShift(left bool, x, y, amount *ir.Value) *ir.Value {
	align := func(x, y, n *ir.Value) *ir.Value { return l.op("v_alignbit_b32", l.I32, x, y, n) }
	if amount.Op != ir.OpConst && left {
		return align(l.lshr(x, 1), align(x, y, l.Const32(1)), l.Not(amount))
	} else if amount.Op != ir.OpConst {
		return align(x, y, amount)
	}
	width := x.Type.Bits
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
	}
	words := l.pack(y, x)[n/32:]
	return l.joined(align(words[1], words[0], l.Const32(n%32)), align(words[2], words[1], l.Const32(n%32)))
}

func (l *lowerer) floatIntrinsic(c *intrinsic, t *ir.Type, x, y *ir.Value) *ir.Value {
	if x.Type.Kind != ir.Float && x.Type.Kind != ir.BFloat {
		return c.unsupported()
	}
	switch l.Flags = 0; c.name {
	case "copysign":
		return l.copySign(x, y)
	case "canonicalize":
		return l.quiet(x)
	case "minimumnum":
		return l.apply(ir.FMin, l.quiet(x), l.quiet(y))
	case "maximumnum":
		return l.apply(ir.FMax, l.quiet(x), l.quiet(y))
	case "minimum":
		return l.keepingNaN(ir.FMin, x, y)
	case "maximum":
		return l.keepingNaN(ir.FMax, x, y)
	case "ldexp":
		if y.Type.Kind != ir.Int || y.Type.Bits > 32 {
			return c.unsupported()
		}
		y = l.resize(y, l.I32, true)
		return l.convert(l.ldexp(l.atLeastSingle(x), y), t, false)
	case "is.fpclass":
		return l.isClass(x, c.constant(1))
	case "fptosi.sat", "fptoui.sat":
		if t == l.I32 {
			return l.convert(x, t, c.name == "fptosi.sat")
		}
	}
	return c.unsupported()
}

// quiet turns a signalling NaN, which the hardware's minimum and maximum pass on, into one that they ignore.
func (l *lowerer) quiet(x *ir.Value) *ir.Value { return l.apply(ir.FMax, x, x) }

// keepingNaN is a minimum or maximum that gives a NaN if either operand is one.
func (l *lowerer) keepingNaN(op ir.GPUOp, x, y *ir.Value) *ir.Value {
	return l.Select(l.Compare(ir.FUNO, x, y), l.nan(x), l.apply(op, x, y))
}
