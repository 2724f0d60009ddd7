package emit

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// The operations of each operator: on floats, signed integers and unsigned ones.
var (
	arithmetic = [...][3]ir.Op{
		token.Plus:    {ir.OpFAdd, ir.OpAdd, ir.OpAdd},
		token.Minus:   {ir.OpFSub, ir.OpSub, ir.OpSub},
		token.Star:    {ir.OpFMul, ir.OpMul, ir.OpMul},
		token.Slash:   {ir.OpFDiv, ir.OpSDiv, ir.OpUDiv},
		token.Percent: {ir.OpFRem, ir.OpSRem, ir.OpURem},
		token.And:     {0, ir.OpAnd, ir.OpAnd},
		token.Or:      {0, ir.OpOr, ir.OpOr},
		token.Xor:     {0, ir.OpXor, ir.OpXor},
		token.Shl:     {0, ir.OpShl, ir.OpShl},
		token.Shr:     {0, ir.OpAShr, ir.OpLShr},
	}
	comparisons = [...][3]ir.Predicate{
		token.Equal:        {ir.FOEQ, ir.EQ, ir.EQ},
		token.NotEqual:     {ir.FUNE, ir.NE, ir.NE},
		token.Less:         {ir.FOLT, ir.SLT, ir.ULT},
		token.Greater:      {ir.FOGT, ir.SGT, ir.UGT},
		token.LessEqual:    {ir.FOLE, ir.SLE, ir.ULE},
		token.GreaterEqual: {ir.FOGE, ir.SGE, ir.UGE},
	}
)

// Operate applies a binary operator, other than && and ||, to two values of one numeric type.
func (b Builder) Operate(op token.Sym, x, y *ir.Value) *ir.Value {
	if x.Type.Kind == ir.Matrix {
		t := x.Type
		if op.IsComparison() {
			t = b.WithScalar(t, b.Bool)
		}
		return b.Build(t, func(row int) *ir.Value { return b.Operate(op, b.Part(x, row), b.Part(y, row)) })
	}
	class := ByClass(x.Type, 0, 1, 2)
	if op.IsComparison() {
		return b.Compare(comparisons[op][class], x, y)
	}
	if op == token.Shl || op == token.Shr { // only the low bits of the amount count
		if mask := uint64(x.Type.Scalar().Bits - 1); y.Op == ir.OpConst {
			y = b.Const(y.Type, y.Imm&mask)
		} else {
			y = b.Binary(ir.OpAnd, y, b.Const(y.Type, mask))
		}
	}
	return b.Binary(arithmetic[op][class], x, y)
}

// OperateWith is Operate with a number as its second operand.
func (b Builder) OperateWith(op token.Sym, x *ir.Value, y float64) *ir.Value {
	return b.Operate(op, x, b.Number(x.Type, y))
}

// Unary applies -, ~ or !, the last to booleans.
func (b Builder) Unary(op token.Sym, x *ir.Value) *ir.Value {
	switch {
	case x.Type.Kind == ir.Matrix:
		return b.Build(x.Type, func(row int) *ir.Value { return b.Unary(op, b.Part(x, row)) })
	case op != token.Minus:
		return b.Not(x)
	case x.Type.Scalar().Kind == ir.Float:
		return b.Emit(ir.OpFNeg, x.Type, x)
	}
	return b.Binary(ir.OpSub, b.Number(x.Type, 0), x)
}

// Choose selects between two values. The condition is one boolean, or has their shape.
func (b Builder) Choose(condition, x, y *ir.Value) *ir.Value {
	return b.ByRow(x.Type, []*ir.Value{condition, x, y}, func(_ *ir.Type, v []*ir.Value) *ir.Value {
		return b.Select(v[0], v[1], v[2])
	})
}
