package lower

import (
	"strconv"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container"
)

// This file has the shorthand in which the other files write their formulas.

// op calls a machine operation, which is an error if the target lacks it.
func (l *lowerer) op(name string, result *ir.Type, args ...*ir.Value) *ir.Value {
	if l.t.Op(name) == nil {
		return l.fail(result, "%s has no instruction %s", l.t.Name, name)
	}
	return l.t.Call(l.Builder, name, result, args...)
}

// floatOp calls the member of a family such as v_floor that suits the first operand.
func (l *lowerer) floatOp(family string, args ...*ir.Value) *ir.Value {
	return l.op(family+floatSuffix(args[0].Type), args[0].Type, args...)
}

func floatSuffix(t *ir.Type) string { return "_f" + strconv.Itoa(t.Bits) }

// with gives a machine operation its modifiers.
func with(call *ir.Value, mods ...uint32) *ir.Value {
	if call.Op == ir.OpCall {
		call.SetIndices(mods)
	}
	return call
}

func (l *lowerer) add(x, y *ir.Value) *ir.Value  { return l.Binary(ir.OpAdd, x, y) }
func (l *lowerer) sub(x, y *ir.Value) *ir.Value  { return l.Binary(ir.OpSub, x, y) }
func (l *lowerer) mul(x, y *ir.Value) *ir.Value  { return l.Binary(ir.OpMul, x, y) }
func (l *lowerer) and(x, y *ir.Value) *ir.Value  { return l.Binary(ir.OpAnd, x, y) }
func (l *lowerer) or(x, y *ir.Value) *ir.Value   { return l.Binary(ir.OpOr, x, y) }
func (l *lowerer) xor(x, y *ir.Value) *ir.Value  { return l.Binary(ir.OpXor, x, y) }
func (l *lowerer) fadd(x, y *ir.Value) *ir.Value { return l.Binary(ir.OpFAdd, x, y) }
func (l *lowerer) fsub(x, y *ir.Value) *ir.Value { return l.Binary(ir.OpFSub, x, y) }
func (l *lowerer) fmul(x, y *ir.Value) *ir.Value { return l.Binary(ir.OpFMul, x, y) }
func (l *lowerer) fneg(x *ir.Value) *ir.Value    { return l.Emit(ir.OpFNeg, x.Type, x) }
func (l *lowerer) fabs(x *ir.Value) *ir.Value    { return l.apply(ir.FAbs, x) }

func (l *lowerer) fma(x, y, z *ir.Value) *ir.Value { return l.apply(ir.Fma, x, y, z) }

// apply appends a GPU operation whose result has the type of its first operand.
func (l *lowerer) apply(op ir.GPUOp, args ...*ir.Value) *ir.Value {
	return l.GPU(op, args[0].Type, args...)
}

// like returns n in the integer type of x, and number in its float type.
func (l *lowerer) like(x *ir.Value, n int64) *ir.Value     { return l.ConstInt(x.Type, n) }
func (l *lowerer) number(x *ir.Value, n float64) *ir.Value { return l.ConstFloat(x.Type, n) }

func (l *lowerer) shift(op ir.Op, x *ir.Value, n int) *ir.Value {
	if n == 0 {
		return x
	}
	return l.Binary(op, x, l.like(x, int64(n)))
}

func (l *lowerer) shl(x *ir.Value, n int) *ir.Value  { return l.shift(ir.OpShl, x, n) }
func (l *lowerer) lshr(x *ir.Value, n int) *ir.Value { return l.shift(ir.OpLShr, x, n) }
func (l *lowerer) ashr(x *ir.Value, n int) *ir.Value { return l.shift(ir.OpAShr, x, n) }

// signOf returns all ones if x is negative, and otherwise zero.
func (l *lowerer) signOf(x *ir.Value) *ir.Value { return l.ashr(x, x.Type.Bits-1) }

// is compares an integer with a constant.
func (l *lowerer) is(p ir.Predicate, x *ir.Value, n int64) *ir.Value {
	return l.Compare(p, x, l.like(x, n))
}

// resize changes an integer's width, and extends it with its sign if asked to.
func (l *lowerer) resize(x *ir.Value, to *ir.Type, signed bool) *ir.Value {
	switch {
	case x.Op == ir.OpConst && signed && to.Bits <= 64:
		return l.ConstInt(to, x.Int64())
	case x.Op == ir.OpConst && to.Bits <= 64:
		return l.Const(to, x.Imm)
	case signed && x.Type.Bits < to.Bits && !known.IsNonNegative(x):
		return l.Cast(ir.OpSExt, x, to)
	}
	return opt.Resize(l.Builder, x, to)
}

func (l *lowerer) zext(x *ir.Value, to *ir.Type) *ir.Value { return l.resize(x, to, false) }

// halves returns the low and high dwords of a 64-bit value.
func (l *lowerer) halves(x *ir.Value) (low, high *ir.Value) {
	x = l.asInteger(x)
	return l.zext(x, l.I32), l.zext(l.lshr(x, 32), l.I32)
}

// joined is the inverse of halves.
func (l *lowerer) joined(low, high *ir.Value) *ir.Value {
	return l.or(l.zext(low, l.I64), l.shl(l.zext(high, l.I64), 32))
}

// asInteger returns the bits of a scalar.
func (l *lowerer) asInteger(x *ir.Value) *ir.Value {
	t := l.Int(abi.Bits(x.Type))
	switch {
	case x.Type.Kind == ir.Int:
		return x
	case x.IsUndefined():
		return l.Undef(t)
	case x.Op == ir.OpConst, x.Op == ir.OpZero:
		return l.Const(t, x.Imm)
	case x.Op == ir.OpIntToPtr && x.Args[0].Type == t, x.Op == ir.OpBitcast && x.Args[0].Type == t:
		return x.Args[0].Current()
	case x.Type.Kind == ir.Pointer:
		return l.Cast(ir.OpPtrToInt, x, t)
	}
	return l.Cast(ir.OpBitcast, x, t)
}

// fromInteger is the inverse of asInteger.
func (l *lowerer) fromInteger(x *ir.Value, t *ir.Type) *ir.Value {
	switch t.Kind {
	case ir.Int:
		return x
	case ir.Pointer:
		return l.Cast(ir.OpIntToPtr, x, t)
	}
	return l.Cast(ir.OpBitcast, x, t)
}

// scalars returns every scalar in a value, in order.
func (l *lowerer) scalars(x *ir.Value) (all []*ir.Value) {
	for _, part := range opt.Parts(l.Builder, x) {
		if part.Type.IsComposite() {
			all = append(all, l.scalars(part)...)
		} else {
			all = append(all, part)
		}
	}
	return all
}

// assemble builds a value of any type from the leaves that next gives. A leaf is a scalar,
// or a vector if vectors is set.
func (l *lowerer) assemble(t *ir.Type, vectors bool, next func(*ir.Type) *ir.Value) *ir.Value {
	if !t.IsComposite() || vectors && t.Kind == ir.Vector {
		return next(t)
	}
	parts := make([]*ir.Value, t.NumParts())
	for i := range parts {
		parts[i] = l.assemble(t.Part(i), vectors, next)
	}
	return l.Construct(t, parts...)
}

// tilesWords reports whether a width divides 32, or is a multiple of it.
func tilesWords(bits int) bool { return 32%bits == 0 || bits%32 == 0 }

const oddLanes = "vectors of %d-bit integers are not supported in memory or in a bitcast"

// pack returns the bits of some scalars, end to end, as dwords. Their widths must tile words, unless there is only one.
func (l *lowerer) pack(scalars ...*ir.Value) (words []*ir.Value) {
	at := 0
	for _, x := range scalars {
		x = l.asInteger(x)
		switch bits := x.Type.Bits; {
		case !tilesWords(bits) && len(scalars) > 1:
			return []*ir.Value{l.fail(l.I32, oddLanes, bits)}
		case bits > 32:
			words = append(words, l.wordsOfWide(x)...)
		case at%32 == 0 && x.IsUndefined():
			words = append(words, l.Undef(l.I32))
		case at%32 == 0 && x.Op == ir.OpTrunc && x.Args[0].Type == l.I32 && len(scalars) == 1:
			words = append(words, x.Args[0].Current())
		case at%32 == 0:
			words = append(words, l.zext(x, l.I32))
		case x.IsUndefined():
		default:
			last, placed := &words[len(words)-1], l.shl(l.zext(x, l.I32), at%32)
			if !(*last).IsUndefined() {
				placed = l.or(*last, placed)
			}
			*last = placed
		}
		at += x.Type.Bits
	}
	return words
}

func (l *lowerer) wordsOfWide(x *ir.Value) []*ir.Value {
	if x.Type.Bits <= 64 && !x.IsUndefined() {
		low, high := l.halves(l.zext(x, l.I64))
		return []*ir.Value{low, high}
	}
	n := container.AlignUp(x.Type.Bits, 32) / 32
	return opt.Parts(l.Builder, l.Cast(ir.OpBitcast, l.zext(x, l.Int(32*n)), l.Vector(l.I32, n)))
}

// words returns the bits of a scalar or vector as dwords. Those beyond its end are arbitrary.
func (l *lowerer) words(x *ir.Value) []*ir.Value { return l.pack(l.scalars(x)...) }

// fromWords is the inverse of words.
func (l *lowerer) fromWords(words []*ir.Value, t *ir.Type) *ir.Value {
	if bits := abi.Bits(t.Scalar()); t.Kind == ir.Vector && !tilesWords(bits) || l.err != nil {
		return l.fail(t, oddLanes, bits)
	}
	if abi.Bits(t) > 32*len(words) {
		return l.fail(t, "the operation gives %d bits, too few for its type", 32*len(words))
	}
	at := 0
	return l.assemble(t, false, func(scalar *ir.Type) *ir.Value {
		bits, x := abi.Bits(scalar), words[at/32]
		if n := container.AlignUp(bits, 32) / 32; n > 1 {
			x = l.Cast(ir.OpBitcast, l.tuple(words[at/32:][:n]), l.Int(32*n))
		}
		x = l.zext(l.lshr(x, at%32), l.Int(bits))
		at += bits
		return l.fromInteger(x, scalar)
	})
}

// dwords returns the type of n dwords, and tuple a value of it.
func (l *lowerer) dwords(n int) *ir.Type { return l.VectorOrScalar(l.I32, n) }

func (l *lowerer) tuple(words []*ir.Value) *ir.Value {
	if len(words) == 1 {
		return words[0]
	}
	return l.Construct(l.dwords(len(words)), words...)
}

// eachWord applies an operation on dwords, such as a move between lanes, to a value of any size.
func (l *lowerer) eachWord(x *ir.Value, do func(word *ir.Value, i int) *ir.Value) *ir.Value {
	words := l.words(x)
	for i, word := range words {
		words[i] = do(word, i)
	}
	return l.fromWords(words, x.Type)
}

// loop builds a loop that runs at least once, and returns its last state.
func (l *lowerer) loop(initial []*ir.Value, body func(state []*ir.Value) (next []*ir.Value, again *ir.Value)) []*ir.Value {
	before, header, exit := l.Block, l.Func.NewBlock(""), l.Func.NewBlock("")
	l.Br(header)
	l.Start(header)
	state := make([]*ir.Value, len(initial))
	for i, x := range initial {
		state[i] = l.Phi(x.Type)
		state[i].AddIncoming(x, before)
	}
	next, again := body(state)
	for i, phi := range state {
		phi.AddIncoming(next[i], l.Block)
	}
	l.CondBr(again, header, exit)
	l.Start(exit)
	return next
}

// when builds code that runs only if a condition holds. It returns that code's value, or
// otherwise; both are nil for none.
func (l *lowerer) when(condition, otherwise *ir.Value, then func() *ir.Value) *ir.Value {
	before, body, join := l.Block, l.Func.NewBlock(""), l.Func.NewBlock("")
	l.CondBr(condition, body, join)
	l.Start(body)
	result, after := then(), l.Block
	l.Br(join)
	if l.Start(join); otherwise == nil {
		return nil
	}
	phi := l.Phi(otherwise.Type)
	phi.AddIncoming(otherwise, before)
	phi.AddIncoming(result, after)
	return phi
}
