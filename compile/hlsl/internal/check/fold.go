package check

import (
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
)

// maxFilled is the most leaves that a scalar is spread over at compile time.
const maxFilled = 256

// fold returns the constant that e computes, if its operands are constants, or else e.
func fold(e tree.Expr) tree.Expr {
	if leaves, ok := evaluate(e); ok {
		return &tree.Const{Typed: node(e.Pos(), e.Type()), Leaves: leaves}
	}
	return e
}

func evaluate(e tree.Expr) ([]uint64, bool) {
	t := e.Type()
	switch e := e.(type) {
	case *tree.Field:
		if x, ok := tree.Constant(e.X); ok && e.Field.Width == 0 {
			return x[e.Field.Leaf:][:t.NumLeaves()], true
		}
	case *tree.Index:
		x, known := tree.Constant(e.X)
		if i, ok := tree.Constant(e.Index); ok && known {
			return x[int(i[0])*t.NumLeaves():][:t.NumLeaves()], true
		}
	case *tree.Swizzle:
		if x, ok := tree.Constant(e.X); ok {
			return build(t, func(i int) uint64 { return x[e.Lanes[i]] }), true
		}
	case *tree.Convert:
		if x, ok := tree.Constant(e.X); ok {
			from := e.X.Type()
			return build(t, func(i int) uint64 { return convertLeaf(x[types.SourceLane(from, t, i)], from.Scalar, t.Scalar) }), true
		}
	case *tree.Fill:
		if x, ok := tree.Constant(e.X); ok && t.NumLeaves() <= maxFilled {
			return build(t, func(i int) uint64 { return convertLeaf(x[0], e.X.Type().Scalar, t.Leaf(i).Scalar) }), true
		}
	case *tree.Construct:
		return evaluateConstruct(e)
	case *tree.Unary:
		if x, ok := tree.Constant(e.X); ok {
			return build(t, func(i int) uint64 { return unaryLeaf(e.Op, t.Scalar, x[i]) }), true
		}
	case *tree.Binary:
		return evaluateBinary(e)
	case *tree.Builtin:
		return evaluateBuiltin(e)
	case *tree.Conditional:
		condition, known := tree.Constant(e.If)
		x, okX := tree.Constant(e.Then)
		if y, okY := tree.Constant(e.Else); known && okX && okY {
			return build(t, func(i int) uint64 { return [...]uint64{y[i], x[i]}[condition[i%len(condition)]] }), true
		}
	}
	return nil, false
}

func build(t types.Type, leaf func(i int) uint64) []uint64 {
	leaves := make([]uint64, t.NumLeaves())
	for i := range leaves {
		leaves[i] = leaf(i)
	}
	return leaves
}

func evaluateConstruct(e *tree.Construct) ([]uint64, bool) {
	if slices.ContainsFunc(e.Args, func(arg tree.Expr) bool { _, ok := tree.Constant(arg); return !ok }) {
		return nil, false
	}
	leaves := make([]uint64, 0, e.T.NumLeaves())
	for _, arg := range e.Args {
		x, _ := tree.Constant(arg)
		for i := 0; i < len(x) && len(leaves) < cap(leaves); i++ {
			leaves = append(leaves, convertLeaf(x[i], arg.Type().Leaf(i).Scalar, e.T.Leaf(len(leaves)).Scalar))
		}
	}
	return leaves, true
}

// evaluateBuiltin computes the few built-in functions that an array size or an attribute may use.
func evaluateBuiltin(e *tree.Builtin) ([]uint64, bool) {
	var args [][]uint64
	for _, arg := range e.Args {
		leaves, ok := tree.Constant(arg)
		// A NaN would lose its bits on the way through float64.
		if !ok || arg.Type().Scalar.IsFloat() && slices.ContainsFunc(leaves, isNaN) {
			return nil, false
		}
		args = append(args, leaves)
	}
	switch name := e.Sig.Name; {
	case name == "min" || name == "max":
		return build(e.T, func(i int) uint64 {
			less, _ := binaryLeaf(token.Less, e.T.Scalar, args[0][i], args[1][i])
			return args[less^truth(name == "min")][i]
		}), true
	case len(args) == 1 && (name == "asfloat" || name == "asint" || name == "asuint"):
		leaves := build(e.T, func(i int) uint64 { return reinterpretLeaf(args[0][i], e.Args[0].Type().Scalar, e.T.Scalar) })
		return leaves, !e.T.Scalar.IsFloat() || !slices.ContainsFunc(leaves, isNaN)
	}
	return nil, false
}

func isNaN(leaf uint64) bool { return math.IsNaN(math.Float64frombits(leaf)) }

func reinterpretLeaf(leaf uint64, from, to types.Scalar) uint64 {
	if from.IsFloat() {
		leaf = uint64(math.Float32bits(float32(math.Float64frombits(leaf))))
	}
	if to.IsFloat() {
		return math.Float64bits(float64(math.Float32frombits(uint32(leaf))))
	}
	return normalize(to, leaf)
}

func unaryLeaf(op token.Sym, s types.Scalar, x uint64) uint64 {
	switch {
	case s == types.Bool:
		return x ^ 1
	case s.IsFloat():
		return x ^ 1<<63
	case op == token.Minus:
		return normalize(s, -x)
	}
	return normalize(s, ^x)
}

func evaluateBinary(e *tree.Binary) ([]uint64, bool) {
	x, okX := tree.Constant(e.X)
	y, okY := tree.Constant(e.Y)
	switch {
	case okX && (e.Op == token.AndAnd && x[0] == 0 || e.Op == token.OrOr && x[0] == 1):
		return x, true
	case !okX || !okY:
		return nil, false
	case e.Op == token.AndAnd || e.Op == token.OrOr || e.Op == token.Comma:
		return y, true
	}
	defined := true
	leaves := build(e.T, func(i int) uint64 {
		leaf, ok := binaryLeaf(e.Op, e.X.Type().Scalar, x[i], y[i])
		defined = defined && ok
		return leaf
	})
	return leaves, defined
}

func binaryLeaf(op token.Sym, s types.Scalar, x, y uint64) (uint64, bool) {
	a, b := math.Float64frombits(x), math.Float64frombits(y)
	switch {
	case op.IsComparison() && s.IsFloat():
		return truth(token.Compare(op, a, b)), true
	case op.IsComparison() && s.IsUnsigned():
		return truth(token.Compare(op, x, y)), true
	case op.IsComparison():
		return truth(token.Compare(op, int64(x), int64(y))), true
	case s.IsFloat():
		return round(s, floatArithmetic(op, a, b)), true
	case (op == token.Shl || op == token.Shr) && s != types.LiteralInt:
		y &= uint64(s.Bits() - 1)
	}
	n, ok := token.Arithmetic(op, x, y, s.IsUnsigned())
	return normalize(s, n), ok
}

func floatArithmetic(op token.Sym, x, y float64) float64 {
	switch op {
	case token.Plus:
		return x + y
	case token.Minus:
		return x - y
	case token.Star:
		return x * y
	case token.Slash:
		return x / y
	}
	return math.Mod(x, y)
}
