package opt

import (
	"cmp"
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Evaluate returns the constant that the instruction v gives for the operands args, or
// nil if they are not all constants, or if the result is up to the hardware.
func Evaluate(m *ir.Module, v *ir.Value, args []*ir.Value) *ir.Value {
	if len(args) == 0 || slices.ContainsFunc(args, (*ir.Value).IsLocal) {
		return nil
	}
	switch {
	case v.Op == ir.OpConstruct:
		if !slices.ContainsFunc(args, func(part *ir.Value) bool { return !part.IsUndefined() }) {
			return m.Undef(v.Type)
		}
		return m.Aggregate(v.Type, slices.Clone(args))
	case v.Op == ir.OpExtractElement && args[1].Op == ir.OpConst && args[1].Imm < uint64(args[0].Type.Len):
		return m.ConstPart(args[0], int(args[1].Imm))
	case !isLanewise(v) || v.Op == ir.OpGPU && v.Effects() != 0:
		return nil
	case v.Type.Kind != ir.Vector:
		return evaluateScalar(m, v, v.Type, args)
	}
	results, lanes := make([]*ir.Value, v.Type.Len), slices.Clone(args)
	for i := range results {
		for j, arg := range args {
			if arg.Type.Kind == ir.Vector {
				if lanes[j] = m.ConstPart(arg, i); lanes[j] == nil {
					return nil
				}
			}
		}
		if results[i] = evaluateScalar(m, v, v.Type.Elem, lanes); results[i] == nil {
			return nil
		}
	}
	return m.Aggregate(v.Type, results)
}

// isLanewise reports whether each lane of v depends only on that lane of its operands.
func isLanewise(v *ir.Value) bool {
	switch v.Op {
	case ir.OpFNeg, ir.OpFreeze, ir.OpICmp, ir.OpFCmp, ir.OpSelect:
		return true
	case ir.OpGPU:
		return v.GPU().Info().Lanewise
	}
	return v.Op.IsBinary() ||
		v.Op.IsCast() && v.Type.Lanes() == v.Args[0].Type.Lanes() && v.Type.IsComposite() == v.Args[0].Type.IsComposite()
}

func evaluateScalar(m *ir.Module, v *ir.Value, t *ir.Type, args []*ir.Value) *ir.Value {
	x, y := args[0], args[len(args)-1]
	if v.Op == ir.OpSelect && x.Op == ir.OpConst {
		return args[2-x.Imm]
	}
	if x.IsUndefined() && (v.Op == ir.OpBitcast || v.Op == ir.OpTrunc) {
		return m.Undef(t)
	}
	if t.Bits == 0 || t.Bits > 64 ||
		slices.ContainsFunc(args, func(arg *ir.Value) bool { return arg.Op != ir.OpConst || arg.Type.Bits > 64 }) {
		return nil
	}
	switch {
	case v.Op == ir.OpGPU:
		return evaluateGPU(m, v.GPU(), t, args)
	case v.Op == ir.OpFreeze:
		return x
	case v.Op == ir.OpFNeg:
		return m.Const(t, x.Imm^1<<(t.Bits-1))
	case v.Op == ir.OpICmp:
		return m.ConstBool(compareInts(v.Predicate(), x, y))
	case v.Op == ir.OpFCmp:
		return m.ConstBool(v.Predicate()&floatRelation(x.Float64(), y.Float64()) != 0)
	case v.Op.IsCast():
		return evaluateCast(m, v.Op, x, t)
	case t.Kind != ir.Int:
		return floatResult(m, t, floatArithmetic(v.Op, x.Float64(), y.Float64()))
	}
	if n, defined := intArithmetic(v.Op, x, y); defined {
		return m.Const(t, n)
	}
	return nil
}

// floatResult gives every NaN the same bits, whichever machine compiles.
func floatResult(m *ir.Module, t *ir.Type, x float64) *ir.Value {
	if math.IsNaN(x) {
		x = math.Float64frombits(0x7ff8 << 48)
	}
	return m.ConstFloat(t, x)
}

func boolBit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func intArithmetic(op ir.Op, x, y *ir.Value) (result uint64, defined bool) {
	inRange := y.Imm < uint64(x.Type.Bits)
	switch op {
	case ir.OpAdd:
		return x.Imm + y.Imm, true
	case ir.OpSub:
		return x.Imm - y.Imm, true
	case ir.OpMul:
		return x.Imm * y.Imm, true
	case ir.OpAnd:
		return x.Imm & y.Imm, true
	case ir.OpOr:
		return x.Imm | y.Imm, true
	case ir.OpXor:
		return x.Imm ^ y.Imm, true
	case ir.OpShl:
		return x.Imm << y.Imm, inRange
	case ir.OpLShr:
		return x.Imm >> y.Imm, inRange
	case ir.OpAShr:
		return uint64(x.Int64() >> y.Imm), inRange
	}
	switch {
	case y.Imm == 0:
		return 0, false
	case op == ir.OpUDiv:
		return x.Imm / y.Imm, true
	case op == ir.OpURem:
		return x.Imm % y.Imm, true
	case op == ir.OpSDiv:
		return uint64(x.Int64() / y.Int64()), true
	}
	return uint64(x.Int64() % y.Int64()), true
}

// floatArithmetic works in double precision, which has enough bits that rounding the
// result to a float or half gives the correctly rounded answer.
func floatArithmetic(op ir.Op, x, y float64) float64 {
	switch op {
	case ir.OpFAdd:
		return x + y
	case ir.OpFSub:
		return x - y
	case ir.OpFMul:
		return x * y
	case ir.OpFDiv:
		return x / y
	}
	return math.Mod(x, y)
}

func compareInts(p ir.Predicate, x, y *ir.Value) bool {
	order := cmp.Compare(x.Imm, y.Imm)
	if p >= ir.SGT {
		order = cmp.Compare(x.Int64(), y.Int64())
	}
	switch p {
	case ir.EQ:
		return order == 0
	case ir.NE:
		return order != 0
	case ir.UGT, ir.SGT:
		return order > 0
	case ir.UGE, ir.SGE:
		return order >= 0
	case ir.ULT, ir.SLT:
		return order < 0
	}
	return order <= 0
}

// floatRelation returns the one of the four basic predicates that holds.
func floatRelation(x, y float64) ir.Predicate {
	switch {
	case x == y:
		return ir.FOEQ
	case x > y:
		return ir.FOGT
	case x < y:
		return ir.FOLT
	}
	return ir.FUNO
}

func evaluateCast(m *ir.Module, op ir.Op, x *ir.Value, t *ir.Type) *ir.Value {
	switch op {
	case ir.OpTrunc, ir.OpZExt, ir.OpBitcast:
		return m.Const(t, x.Imm)
	case ir.OpSExt:
		return m.ConstInt(t, x.Int64())
	case ir.OpFPTrunc, ir.OpFPExt:
		return m.ConstFloat(t, x.Float64())
	case ir.OpUIToFP:
		if t.Bits == 32 { // by way of a double, a 64-bit integer would be rounded twice
			return m.ConstFloat(t, float64(float32(x.Imm)))
		}
		return m.ConstFloat(t, float64(x.Imm))
	case ir.OpSIToFP:
		if t.Bits == 32 {
			return m.ConstFloat(t, float64(float32(x.Int64())))
		}
		return m.ConstFloat(t, float64(x.Int64()))
	case ir.OpFPToUI:
		if whole := math.Trunc(x.Float64()); whole >= 0 && whole < math.Ldexp(1, t.Bits) {
			return m.Const(t, uint64(whole))
		}
	case ir.OpFPToSI:
		if whole, limit := math.Trunc(x.Float64()), math.Ldexp(1, t.Bits-1); whole >= -limit && whole < limit {
			return m.ConstInt(t, int64(whole))
		}
	}
	return nil
}
