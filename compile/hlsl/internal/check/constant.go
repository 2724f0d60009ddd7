package check

import (
	"math"

	"github.com/x448/float16"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

func (c *checker) scalarConst(pos token.Pos, t types.Type, bits uint64) *tree.Const {
	leaves := c.leaves.Make(1)
	leaves[0] = bits
	return c.consts.New(tree.Const{Typed: node(pos, t), Leaves: leaves})
}

// integer returns the value of an expression that must be an integer constant.
func (c *checker) integer(e syntax.Expr, what string) (int, bool) {
	x := c.value(e)
	leaves, ok := tree.Constant(x)
	switch t := x.Type(); {
	case !t.IsValid():
	case t.NumLeaves() != 1 || t.Scalar == types.NoScalar || t.Scalar.IsFloat():
		c.Errorf(x.Pos(), "%s must be an integer, not '%v'", what, t)
	case !ok:
		c.Errorf(x.Pos(), "%s must be a constant", what)
	default:
		return int(leaves[0]), true
	}
	return 0, false
}

// constantAs returns the value of an expression that must be a constant, converted to a scalar type.
func (c *checker) constantAs(e syntax.Expr, t types.Type, what string) (uint64, bool) {
	x := c.convert(c.value(e), t)
	leaves, ok := tree.Constant(x)
	if !ok {
		if x.Type().IsValid() {
			c.Errorf(x.Pos(), "%s must be a constant", what)
		}
		return 0, false
	}
	return leaves[0], true
}

// normalize cuts an integer to a type's width and extends it again.
func normalize(s types.Scalar, n uint64) uint64 {
	shift := 64 - s.Bits()
	switch {
	case s == types.Bool:
		return min(n, 1)
	case s == types.LiteralInt:
		return n
	case s.IsUnsigned():
		return n << shift >> shift
	}
	return uint64(int64(n) << shift >> shift)
}

// round returns the value of a float type that is nearest to x.
func round(s types.Scalar, x float64) uint64 {
	switch {
	case s.Bits() == 16:
		x = float64(float16.Fromfloat32(float32(x)).Float32())
	case s.Bits() == 32 && !s.IsLiteral():
		x = float64(float32(x))
	}
	return math.Float64bits(x)
}

func truth(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

func convertLeaf(bits uint64, from, to types.Scalar) uint64 {
	switch x := math.Float64frombits(bits); {
	case !from.IsFloat() && !to.IsFloat():
		return normalize(to, bits)
	case !from.IsFloat() && from.IsUnsigned():
		return round(to, float64(bits))
	case !from.IsFloat():
		return round(to, float64(int64(bits)))
	case to.IsFloat():
		return round(to, x)
	case to == types.Bool:
		return truth(x != 0)
	default:
		return saturate(x, to)
	}
}

// saturate converts a float to an integer type as GPUs do: to the nearest end of its range, and NaN to zero.
func saturate(x float64, to types.Scalar) uint64 {
	most := uint64(math.MaxUint64) >> (64 - to.Bits())
	least := uint64(0)
	if !to.IsUnsigned() {
		most >>= 1
		least = ^most
	}
	switch {
	case math.IsNaN(x):
		return 0
	case x >= float64(most):
		return most
	case x <= float64(int64(least)):
		return least
	case x < 0:
		return uint64(int64(x))
	}
	return uint64(x)
}
