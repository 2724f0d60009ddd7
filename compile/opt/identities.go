package opt

import (
	"math"
	"math/bits"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// splat returns the scalar constant in every lane of v, or nil.
func splat(m *ir.Module, v *ir.Value) *ir.Value {
	if v.Op == ir.OpConst {
		return v
	}
	if v.Type.Kind != ir.Vector || v.IsLocal() {
		return nil
	}
	first := m.ConstPart(v, 0)
	for i := range v.Type.Len {
		if first == nil || first.Op != ir.OpConst || m.ConstPart(v, i) != first {
			return nil
		}
	}
	return first
}

func (s *folder) binary(v *ir.Value) *ir.Value {
	if v.Op.IsCommutative() && !v.Args[0].IsLocal() && v.Args[1].IsLocal() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	x, y := v.Args[0], v.Args[1]
	switch c := splat(s.Module, y); {
	case x == y && (v.Op == ir.OpAnd || v.Op == ir.OpOr):
		return x
	case x == y && (v.Op == ir.OpSub || v.Op == ir.OpXor):
		return s.Zero(v.Type)
	case c == nil:
		if v.Op == ir.OpFDiv && x.IsZero() && allows(v, ir.NoNaNs|ir.NoSignedZeros) {
			return x
		}
		return nil
	case c.Type.Kind == ir.Int:
		return s.withInteger(v, c)
	default:
		return s.withFloat(v, c.Float64())
	}
}

// withInteger simplifies an operation whose second operand is c in every lane.
func (s *folder) withInteger(v, c *ir.Value) *ir.Value {
	x, y, op := v.Args[0], v.Args[1], v.Op
	divides := op == ir.OpUDiv || op == ir.OpSDiv || op == ir.OpURem || op == ir.OpSRem
	switch {
	case c.Type.Bits > 64:
		return nil
	case c.Imm == 0 && (op == ir.OpMul || op == ir.OpAnd), c.Int64() == -1 && op == ir.OpOr:
		return y
	case c.Imm == 0 && !divides, c.Int64() == -1 && op == ir.OpAnd,
		c.Imm == 1 && (op == ir.OpMul || op == ir.OpUDiv || op == ir.OpSDiv):
		return x
	case op == ir.OpUDiv && bits.OnesCount64(c.Imm) == 1:
		return s.Binary(ir.OpLShr, x, s.Const(v.Type, uint64(bits.TrailingZeros64(c.Imm))))
	case op == ir.OpURem && bits.OnesCount64(c.Imm) == 1:
		return s.Binary(ir.OpAnd, x, s.Const(v.Type, c.Imm-1))
	case op == ir.OpXor && c.Type.IsBool() && x.Op == ir.OpICmp:
		return s.Compare(x.Predicate().Inverse(), x.Args[0], x.Args[1])
	case op.IsCommutative() && x.Op == op:
		if both := Evaluate(s.Module, v, []*ir.Value{x.Args[1], y}); both != nil {
			return s.Binary(op, x.Args[0], both)
		}
	}
	return nil
}

// withFloat simplifies an operation whose second operand is c in every lane.
func (s *folder) withFloat(v *ir.Value, c float64) *ir.Value {
	x := v.Args[0]
	switch {
	case v.Flags&ir.Precise != 0:
	case c == 1 && (v.Op == ir.OpFMul || v.Op == ir.OpFDiv):
		return x
	case c == 0 && (v.Op == ir.OpFAdd || v.Op == ir.OpFSub) && allows(v, ir.NoSignedZeros):
		return x
	case c == 0 && v.Op == ir.OpFMul && allows(v, ir.NoNaNs|ir.NoSignedZeros):
		return v.Args[1]
	case v.Op == ir.OpFDiv && allows(v, ir.AllowReciprocal) && hasExactInverse(c):
		return s.Binary(ir.OpFMul, x, s.ConstFloat(v.Type, 1/c))
	}
	return nil
}

func allows(v *ir.Value, flags ir.Flags) bool { return v.Flags&(flags|ir.Precise) == flags }

// multiplyAdd simplifies one with a factor of 0 or 1, as in the product of a matrix and a position.
func (s *folder) multiplyAdd(v *ir.Value) *ir.Value {
	op := v.GPU()
	if op != ir.FMad && op != ir.SMad && op != ir.UMad || v.Flags&ir.Precise != 0 {
		return nil
	}
	for i, factor := range v.Args[:2] {
		switch c, other := splat(s.Module, factor), v.Args[1-i]; {
		case c == nil:
		case c.Imm == 0 && (op != ir.FMad || allows(v, ir.NoNaNs|ir.NoSignedZeros)):
			return v.Args[2]
		case op == ir.FMad && c.Float64() == 1:
			return s.Binary(ir.OpFAdd, other, v.Args[2])
		case op != ir.FMad && c.Imm == 1:
			return s.Binary(ir.OpAdd, other, v.Args[2])
		}
	}
	return nil
}

// hasExactInverse reports whether c is a power of two whose inverse even a half holds.
func hasExactInverse(c float64) bool {
	fraction, exponent := math.Frexp(c)
	return math.Abs(fraction) == 0.5 && -13 <= exponent && exponent <= 15
}

func (s *folder) cast(v *ir.Value) *ir.Value {
	x := v.Args[0]
	if v.Op == ir.OpBitcast && x.Type == v.Type {
		return x
	}
	undoes := v.Op == ir.OpBitcast && x.Op == ir.OpBitcast ||
		v.Op == ir.OpTrunc && (x.Op == ir.OpZExt || x.Op == ir.OpSExt) ||
		v.Op == ir.OpFPTrunc && x.Op == ir.OpFPExt
	switch {
	case undoes && x.Args[0].Type == v.Type:
		return x.Args[0]
	case v.Op == ir.OpZExt && x.Op == ir.OpTrunc && x.Args[0].Type == v.Type && v.Type.Scalar().Bits <= 64:
		return s.Binary(ir.OpAnd, x.Args[0], s.Const(v.Type, 1<<x.Type.Scalar().Bits-1))
	case v.Op == ir.OpSExt && x.Op == ir.OpTrunc && x.Args[0].Type == v.Type && s.Shader != nil:
		// A shader that no longer has 16-bit values does not ask the device for them.
		spare := s.Const(v.Type, uint64(v.Type.Scalar().Bits-x.Type.Scalar().Bits))
		return s.Binary(ir.OpAShr, s.Binary(ir.OpShl, x.Args[0], spare), spare)
	case undoes && v.Op == ir.OpBitcast, v.Op == x.Op && (v.Op == ir.OpZExt || v.Op == ir.OpSExt || v.Op == ir.OpTrunc):
		return s.Cast(v.Op, x.Args[0], v.Type)
	}
	return nil
}

func (s *folder) compare(v *ir.Value) *ir.Value {
	x, y, p := v.Args[0], v.Args[1], v.Predicate()
	if x == y {
		return s.Const(v.Type, boolBit(compareInts(p, s.Const32(0), s.Const32(0))))
	}
	if y.IsZero() && (p == ir.ULT || p == ir.UGE) {
		return s.Const(v.Type, boolBit(p == ir.UGE))
	}
	// A comparison of a widened or selected boolean is that boolean, or its complement.
	var whenTrue, whenFalse *ir.Value
	switch {
	case x.Op == ir.OpZExt && x.Args[0].Type == v.Type:
		whenTrue, whenFalse = s.Const(x.Type, 1), s.Const(x.Type, 0)
	case x.Op == ir.OpSelect && x.Args[0].Type == v.Type:
		whenTrue, whenFalse = x.Args[1], x.Args[2]
	default:
		return nil
	}
	whenTrue, whenFalse = Evaluate(s.Module, v, []*ir.Value{whenTrue, y}), Evaluate(s.Module, v, []*ir.Value{whenFalse, y})
	if whenTrue == nil || whenFalse == nil {
		return nil
	}
	return s.Select(x.Args[0], whenTrue, whenFalse)
}

func (s *folder) choose(v *ir.Value) *ir.Value {
	condition, x, y := v.Args[0], v.Args[1], v.Args[2]
	if c := splat(s.Module, condition); c != nil {
		return v.Args[2-c.Imm]
	}
	switch {
	case x == y, y.IsUndefined():
		return x
	case x.IsUndefined():
		return y
	case v.Type != condition.Type:
		return nil
	}
	switch cx, cy := splat(s.Module, x), splat(s.Module, y); {
	case cy != nil && cy.Imm == 0:
		return s.Binary(ir.OpAnd, condition, x)
	case cx != nil && cx.Imm == 1:
		return s.Binary(ir.OpOr, condition, y)
	case cx != nil && cy != nil:
		return s.Not(condition)
	}
	return nil
}
