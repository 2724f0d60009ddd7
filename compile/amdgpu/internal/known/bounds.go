// Package known works out facts about integers from the instructions that compute them:
// how large they can be, how they are aligned, and what an address is made of.
package known

import (
	"math/bits"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// reach is how many instructions back a question is followed.
const reach = 6

// Assume notes that a 32-bit parameter is at most limit.
func Assume(param *ir.Value, limit int) { param.SetIndices([]uint32{uint32(limit)}) }

// ones returns the greatest number of so many bits.
func ones(n int) uint64 { return 1<<min(n, 64) - 1 }

// Max returns a bound on an integer, taken as unsigned.
func Max(v *ir.Value) uint64 { return bound(v, reach) }

// Fits reports whether an integer, taken as unsigned, needs no more than n bits.
func Fits(v *ir.Value, n int) bool { return Max(v) <= ones(n) }

// IsNonNegative reports whether an integer's sign bit is clear.
func IsNonNegative(v *ir.Value) bool { return Fits(v, v.Type.Bits-1) }

// NeverWraps reports whether an add, mul or shl gives the exact result for unsigned operands.
func NeverWraps(v *ir.Value) bool {
	if v.Flags&(ir.NoUnsignedWrap|ir.Disjoint) != 0 {
		return true
	}
	n, exact := arithmetic(v, reach)
	return exact && n <= ones(v.Type.Bits)
}

func bound(v *ir.Value, depth int) uint64 {
	v = v.Current()
	all := ones(abi.Bits(v.Type))
	switch {
	case v.Op == ir.OpConst:
		return v.Imm
	case v.Op == ir.OpParam && v.Indices() != nil:
		return uint64(v.Indices()[0])
	case depth == 0 || v.Type.Kind != ir.Int || v.Type.Bits > 64:
		return all
	}
	arg := func(i int) uint64 { return bound(v.Args[i], depth-1) }
	switch v.Op {
	case ir.OpZExt:
		if v.Flags&ir.NonNegative != 0 {
			all = ones(v.Args[0].Type.Bits - 1)
		}
		return min(bound(v.Args[0], depth), all)
	case ir.OpSExt:
		if n := bound(v.Args[0], depth); n <= ones(v.Args[0].Type.Bits-1) {
			return n
		}
	case ir.OpTrunc, ir.OpUDiv, ir.OpFreeze:
		return min(arg(0), all)
	case ir.OpAnd:
		return min(arg(0), arg(1))
	case ir.OpURem:
		return min(arg(0), arg(1)-1)
	case ir.OpOr, ir.OpXor:
		return ones(bits.Len64(arg(0) | arg(1)))
	case ir.OpLShr:
		if amount := v.Args[1]; amount.Op == ir.OpConst {
			return arg(0) >> amount.Imm
		}
		return arg(0)
	case ir.OpAdd, ir.OpMul, ir.OpShl:
		if n, exact := arithmetic(v, depth); exact {
			return min(n, all)
		}
	case ir.OpSelect:
		return max(arg(1), arg(2))
	case ir.OpGPU:
		switch v.GPU() {
		case ir.UMin:
			return min(arg(0), arg(1))
		case ir.UMax:
			return max(arg(0), arg(1))
		case ir.CountBits:
			return 64
		}
	}
	return all
}

// arithmetic bounds the exact result of an add, mul or shl, if that fits 64 bits.
func arithmetic(v *ir.Value, depth int) (n uint64, exact bool) {
	x, y := bound(v.Args[0], depth-1), bound(v.Args[1], depth-1)
	var carry uint64
	switch {
	case v.Op == ir.OpAdd:
		n, carry = bits.Add64(x, y, 0)
	case v.Op == ir.OpMul:
		carry, n = bits.Mul64(x, y)
	case v.Op == ir.OpShl && y < 64:
		carry, n = bits.Mul64(x, 1<<y)
	default:
		return 0, false
	}
	return n, carry == 0
}

// Alignment returns a power of two, up to 64, that divides an integer.
func Alignment(v *ir.Value) int { return 1 << min(trailingZeros(v, reach), 6) }

func trailingZeros(v *ir.Value, depth int) int {
	switch v = v.Current(); {
	case v.Op == ir.OpConst:
		return bits.TrailingZeros64(v.Imm)
	case v.Op == ir.OpParam:
		return bits.TrailingZeros32(max(v.Align(), 1))
	case depth == 0:
		return 0
	}
	arg := func(i int) int { return trailingZeros(v.Args[i], depth-1) }
	switch v.Op {
	case ir.OpZExt, ir.OpSExt, ir.OpTrunc:
		return arg(0)
	case ir.OpAdd, ir.OpSub, ir.OpOr, ir.OpXor:
		return min(arg(0), arg(1))
	case ir.OpAnd:
		return max(arg(0), arg(1))
	case ir.OpMul:
		return arg(0) + arg(1)
	case ir.OpShl:
		if amount := v.Args[1]; amount.Op == ir.OpConst {
			return arg(0) + int(min(amount.Imm, 64))
		}
		return arg(0)
	}
	return 0
}
