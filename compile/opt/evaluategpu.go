package opt

import (
	"math"
	"math/bits"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// unaryMaths is the meaning of the float operations of one operand, where that is the same on every host.
var unaryMaths = [ir.NumGPUOps]func(float64) float64{
	ir.FAbs: math.Abs, ir.Floor: math.Floor, ir.Ceil: math.Ceil, ir.Trunc: math.Trunc, ir.RoundEven: math.RoundToEven,
	ir.Sqrt:     math.Sqrt,
	ir.Frac:     func(x float64) float64 { return x - math.Floor(x) },
	ir.Saturate: func(x float64) float64 { return min(max(x, 0), 1) },
	ir.Rsqrt:    func(x float64) float64 { return 1 / math.Sqrt(x) },
	ir.Rcp:      func(x float64) float64 { return 1 / x },
	ir.Degrees:  func(x float64) float64 { return x * (180 / math.Pi) },
	ir.Radians:  func(x float64) float64 { return x * (math.Pi / 180) },
}

// transcendentals have digits to spare for a float. For a double they do not, and the last ones depend on the host.
var transcendentals = [ir.NumGPUOps]func(float64) float64{
	ir.Exp: math.Exp, ir.Exp2: math.Exp2, ir.Log: math.Log, ir.Log2: math.Log2, ir.Log10: math.Log10,
	ir.Sin: math.Sin, ir.Cos: math.Cos, ir.Tan: math.Tan, ir.Asin: math.Asin, ir.Acos: math.Acos, ir.Atan: math.Atan,
	ir.Sinh: math.Sinh, ir.Cosh: math.Cosh, ir.Tanh: math.Tanh,
}

// evaluateGPU computes an operation on scalar constants, or returns nil.
func evaluateGPU(m *ir.Module, op ir.GPUOp, t *ir.Type, args []*ir.Value) *ir.Value {
	if args[0].Type.Kind == ir.Int {
		if n, known := integerMaths(op, args); known {
			return m.ConstInt(t, n)
		}
		return nil
	}
	x, y := args[0].Float64(), args[min(1, len(args)-1)].Float64()
	result := math.NaN()
	switch {
	case op == ir.IsNaN:
		return m.ConstBool(math.IsNaN(x))
	case op == ir.IsInf:
		return m.ConstBool(math.IsInf(x, 0))
	case unaryMaths[op] != nil:
		result = unaryMaths[op](x)
	case transcendentals[op] != nil && t.Bits < 64:
		result = transcendentals[op](x)
	case op == ir.FMin:
		result = min(x, y)
	case op == ir.FMax:
		result = max(x, y)
	case op == ir.FClamp:
		result = min(max(x, y), args[2].Float64())
	case op == ir.FMad:
		result = math.FMA(x, y, args[2].Float64())
	case op == ir.Pow && t.Bits < 64: // as in C, and in DXC: a constant base may be negative
		result = math.Pow(x, y)
	}
	if math.IsNaN(result) { // targets differ in what they make of a NaN
		return nil
	}
	c := m.ConstFloat(t, result)
	if op == ir.Frac && c.Float64() == 1 { // of a tiny negative number, which rounding must not carry to 1
		return m.Const(t, c.Imm-1)
	}
	return c
}

func integerMaths(op ir.GPUOp, args []*ir.Value) (result int64, known bool) {
	x, y, z := args[0], args[min(1, len(args)-1)], args[len(args)-1]
	switch op {
	case ir.SAbs:
		return max(x.Int64(), -x.Int64()), true
	case ir.SSign:
		return min(max(x.Int64(), -1), 1), true
	case ir.SMin:
		return min(x.Int64(), y.Int64()), true
	case ir.SMax:
		return max(x.Int64(), y.Int64()), true
	case ir.UMin:
		return int64(min(x.Imm, y.Imm)), true
	case ir.UMax:
		return int64(max(x.Imm, y.Imm)), true
	case ir.SClamp:
		return min(max(x.Int64(), y.Int64()), z.Int64()), true
	case ir.UClamp:
		return int64(min(max(x.Imm, y.Imm), z.Imm)), true
	case ir.SMad, ir.UMad:
		return int64(x.Imm*y.Imm + z.Imm), true
	case ir.CountBits:
		return int64(bits.OnesCount64(x.Imm)), true
	case ir.ReverseBits:
		return int64(bits.Reverse64(x.Imm) >> (64 - x.Type.Bits)), true
	case ir.FirstBitLow:
		return int64(bits.Len64(x.Imm&-x.Imm)) - 1, true
	case ir.FirstBitHigh:
		return int64(bits.Len64(x.Imm)) - 1, true
	}
	return 0, false
}
