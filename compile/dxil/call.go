package dxil

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// operations holds the declarations of the dx.op functions.
type operations struct {
	byOverload map[overload]*ir.Function
	byName     map[string]*ir.Function
}

type overload struct {
	op dxop.Op
	t  *ir.Type
}

// operationOf returns the DXIL operation that v performs, if it performs one.
func operationOf(v *ir.Value) (dxop.Op, bool) {
	if callee := v.Callee(); callee != nil && strings.HasPrefix(callee.Name(), dxop.Prefix) {
		return dxop.Op(v.Args[0].Imm), true
	}
	return 0, false
}

// maxOperands is room for the arguments of any operation, so that they fit on the stack.
const maxOperands = 20

// call appends an operation. on is the type that it is overloaded on, or nil.
func (l *lowering) call(op dxop.Op, on, result *ir.Type, args ...*ir.Value) *ir.Value {
	args = append(append(make([]*ir.Value, 0, maxOperands), l.Const32(int(op))), args...)
	f := l.operations.byOverload[overload{op, on}]
	if f == nil {
		f = l.declare(op, on, result, args)
	}
	v := l.Call(f, args...)
	if v.Type = result; l.Flags&ir.Precise != 0 && result.Kind == ir.Float && !result.MinPrecision {
		v.SetAttached([]ir.Attachment{{Kind: "dx.precise", Node: l.MDTuple(l.MDValue(l.Const32(1)))}})
	}
	return v
}

// do appends an operation that gives no result.
func (l *lowering) do(op dxop.Op, on *ir.Type, args ...*ir.Value) *ir.Value {
	l.call(op, on, l.Void, args...)
	return nil
}

func (l *lowering) declare(op dxop.Op, on, result *ir.Type, args []*ir.Value) *ir.Function {
	name := dxop.Prefix + op.Info().Class
	if on != nil {
		spelled := suffix(on)
		if known := op.Overloads(); known != "" && !slices.Contains(strings.Fields(known), spelled) {
			l.failf(l.Pos, "DXIL has %s for %s, and not for this type", op.Info().Name,
				strings.ReplaceAll(known, " ", ", "))
		}
		name += "." + spelled
	}
	ops := &l.operations
	if ops.byName == nil {
		ops.byName, ops.byOverload = map[string]*ir.Function{}, map[overload]*ir.Function{}
	}
	if ops.byName[name] == nil {
		params := make([]*ir.Type, len(args))
		for i, arg := range args {
			if params[i] = arg.Type; arg.Type != l.I8 { // bytes are for immediates
				params[i] = l.types.value(arg.Type)
			}
		}
		ops.byName[name] = l.NewFunction(name, l.FuncType(l.types.value(result), params...))
		ops.byName[name].Attrs = &ir.Attributes{Func: attributes(op)}
	}
	ops.byOverload[overload{op, on}] = ops.byName[name]
	return ops.byName[name]
}

func attributes(op dxop.Op) ir.AttributeSet {
	switch attribute := op.Info().Attribute; attribute {
	case dxop.Impure:
		return ir.AttributeSet{{Key: "nounwind"}}
	case dxop.ReadNone, dxop.ReadOnly:
		return ir.AttributeSet{{Key: "nounwind"}, {Key: string(attribute)}}
	default:
		return ir.AttributeSet{{Key: string(attribute)}, {Key: "nounwind"}}
	}
}

// whileConstant runs a pass with the operations that read only what never changes
// declared as reading nothing, so that the pass may share their results.
func (ops *operations) whileConstant(pass func()) {
	mark := func(attributesOf func(dxop.Op) ir.AttributeSet) {
		for key, f := range ops.byOverload {
			switch key.op {
			case dxop.CBufferLoadLegacy, dxop.CreateHandle, dxop.CreateHandleForLib, dxop.GetDimensions:
				f.Attrs = &ir.Attributes{Func: attributesOf(key.op)}
			}
		}
	}
	mark(func(dxop.Op) ir.AttributeSet { return attributes(dxop.FAbs) })
	pass()
	mark(attributes)
}

func (l *lowering) byte(n int) *ir.Value { return l.ConstInt(l.I8, int64(n)) }

// field appends the reading of part of an operation's result, as the t that it stands for.
func (l *lowering) field(result *ir.Value, i int, t *ir.Type) *ir.Value {
	v := l.Extract(result, i)
	v.Type = t
	return v
}

// fields is field for the first n parts.
func (l *lowering) fields(result *ir.Value, n int, t *ir.Type) []*ir.Value {
	values := make([]*ir.Value, n)
	for i := range values {
		values[i] = l.field(result, i, t)
	}
	return values
}

// scalars takes x apart. The validator refuses undefined operands, so those become zero.
func (l *lowering) scalars(x *ir.Value) []*ir.Value {
	if x == nil {
		return nil
	}
	return l.appendScalars(make([]*ir.Value, 0, x.Type.Lanes()), x)
}

func (l *lowering) appendScalars(scalars []*ir.Value, x *ir.Value) []*ir.Value {
	switch {
	case x.Type.IsComposite():
		for i := range x.Type.NumParts() {
			scalars = l.appendScalars(scalars, opt.Part(l.Builder, x, i))
		}
		return scalars
	case x.IsUndefined():
		x = l.Zero(x.Type)
	}
	return append(scalars, x)
}

// padded returns n values, with undefined ones of type t after those given.
func (l *lowering) padded(values []*ir.Value, n int, t *ir.Type) []*ir.Value {
	for len(values) < n {
		values = append(values, l.Undef(t))
	}
	return values[:n]
}

// assemble builds a t from its scalars, which it gets from next in order.
func (l *lowering) assemble(t *ir.Type, next func(i int, scalar *ir.Type) *ir.Value) *ir.Value {
	count := 0
	var build func(t *ir.Type) *ir.Value
	build = func(t *ir.Type) *ir.Value {
		if !t.IsComposite() {
			count++
			return next(count-1, t)
		}
		parts := make([]*ir.Value, t.NumParts())
		for i := range parts {
			parts[i] = build(t.Part(i))
		}
		return l.Construct(t, parts...)
	}
	return build(t)
}

// convert changes a scalar between its type and the one that it is stored or passed as.
// Integers keep their value, and floats of one width keep their bits.
func (l *lowering) convert(x *ir.Value, t *ir.Type) *ir.Value {
	from := x.Type
	switch {
	case from == t:
		return x
	case x.IsUndefined():
		return l.Undef(t)
	case t.IsBool():
		return l.Compare(ir.NE, x, l.Zero(from))
	case from.Bits == t.Bits:
		return l.Cast(ir.OpBitcast, x, t)
	case from.Kind == ir.Float && t.Kind == ir.Float && from.Bits < t.Bits:
		return l.Cast(ir.OpFPExt, x, t)
	case from.Kind == ir.Float && t.Kind == ir.Float:
		return l.Cast(ir.OpFPTrunc, x, t)
	case from.Kind != ir.Int || t.Kind != ir.Int:
		return l.unsupported(t, "reading or writing a value as a type of another size")
	case from.Bits > t.Bits:
		return l.Cast(ir.OpTrunc, x, t)
	case from.Sign == ir.Signed:
		return l.Cast(ir.OpSExt, x, t)
	}
	return l.Cast(ir.OpZExt, x, t)
}

// convertAll converts each value in place.
func (l *lowering) convertAll(values []*ir.Value, t *ir.Type) []*ir.Value {
	for i, x := range values {
		values[i] = l.convert(x, t)
	}
	return values
}

// word returns an integer as an i32. A missing one is undefined.
func (l *lowering) word(x *ir.Value) *ir.Value {
	switch {
	case x == nil:
		return l.Undef(l.I32)
	case x.Op == ir.OpConst && (x.Type.Sign == ir.Unsigned || x.Type.IsBool()):
		return l.Const(l.I32, x.Imm)
	case x.Op == ir.OpConst:
		return l.ConstInt(l.I32, x.Int64())
	}
	return l.convert(l.scalars(x)[0], l.I32)
}

// immediate returns an operand that has to be a constant below limit.
func (l *lowering) immediate(x *ir.Value, what string, limit int) int {
	if x.Op != ir.OpConst || x.Imm >= uint64(limit) {
		l.failf(l.Pos, "%s must be a constant from 0 to %d", what, limit-1)
		return 0
	}
	return int(x.Imm)
}

// unsupported reports an error, and returns a t to go on with.
func (l *lowering) unsupported(t *ir.Type, what string) *ir.Value {
	l.failf(l.Pos, "%s is not supported in DXIL", what)
	return l.Undef(t)
}
