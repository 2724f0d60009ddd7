package builtin

import (
	"fmt"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/emit"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

func fmod(c *Call) *ir.Value { return c.Operate(token.Percent, c.Args[0], c.Args[1]) }

func modf(c *Call) *ir.Value {
	whole := c.math(ir.Trunc, c.Args[0])
	c.give("whole", whole)
	return c.Operate(token.Minus, c.Args[0], whole)
}

// frexp gives a mantissa from a half up to one, with no sign.
func frexp(c *Call) *ir.Value {
	const exponentMask, mantissaMask, half = 0x7f800000, 0x007fffff, 0x3f000000
	x := c.Args[0]
	bits := c.ByRow(c.WithScalar(x.Type, c.Sint), c.Args[:1], func(t *ir.Type, v []*ir.Value) *ir.Value {
		return c.Reinterpret(v[0], t)
	})
	nonzero, zero := c.OperateWith(token.NotEqual, x, 0), c.Number(x.Type, 0)
	exponent := c.OperateWith(token.Shr, c.OperateWith(token.Minus, c.OperateWith(token.And, bits, exponentMask), half), 23)
	c.give("exponent", c.Choose(nonzero, c.Convert(exponent, x.Type), zero))
	c.Args = []*ir.Value{c.OperateWith(token.Or, c.OperateWith(token.And, bits, mantissaMask), half)}
	return c.Choose(nonzero, rowwise(reinterpret).lower(c), zero)
}

func isNormal(c *Call, _ *ir.Type, args []*ir.Value) *ir.Value {
	x, least := args[0], 0x1p-126
	if x.Type.Scalar().Bits == 16 {
		least = 0x1p-14
	}
	large := c.OperateWith(token.GreaterEqual, c.math(ir.FAbs, x), least)
	return c.Binary(ir.OpAnd, large, c.GPU(ir.IsFinite, large.Type, x))
}

func sign(c *Call) *ir.Value {
	x := c.Args[0]
	if op := emit.ByClass(x.Type, ir.FSign, ir.SSign, ir.NotGPU); op != ir.NotGPU {
		return c.Convert(c.math(op, x), c.Type)
	}
	return c.Convert(c.OperateWith(token.NotEqual, x, 0), c.Type)
}

func sincos(c *Call) *ir.Value {
	c.give("sine", c.math(ir.Sin, c.Args[0]))
	c.give("cosine", c.math(ir.Cos, c.Args[0]))
	return nil
}

func fwidth(c *Call) *ir.Value {
	x := c.Args[0]
	return c.Operate(token.Plus, c.math(ir.FAbs, c.math(ir.Ddx, x)), c.math(ir.FAbs, c.math(ir.Ddy, x)))
}

func clip(c *Call) *ir.Value {
	return c.GPU(ir.Discard, c.Void, across(ir.Any).of(c, c.OperateWith(token.Less, c.Args[0], 0)))
}

// across is Any or All, on booleans of any shape.
type across ir.GPUOp

func (op across) lower(c *Call) *ir.Value { return op.of(c, c.Args[0]) }

func (op across) of(c *Call, x *ir.Value) *ir.Value {
	if x.Type.Kind == ir.Matrix {
		rows := c.Build(c.VectorOrScalar(c.Bool, x.Type.Len), func(row int) *ir.Value { return op.of(c, c.Part(x, row)) })
		return op.of(c, rows)
	}
	if x.Type.Kind == ir.Vector {
		return c.GPU(ir.GPUOp(op), c.Bool, x)
	}
	return x
}

// logic is one instruction on booleans of any shape.
type logic ir.Op

func (op logic) lower(c *Call) *ir.Value {
	return c.ByRow(c.Type, c.Args, func(_ *ir.Type, v []*ir.Value) *ir.Value { return c.Binary(ir.Op(op), v[0], v[1]) })
}

func choose(c *Call) *ir.Value { return c.Choose(c.Args[0], c.Args[1], c.Args[2]) }

func dot(c *Call) *ir.Value { return c.dot(c.Args[0], c.Args[1]) }

func (c *Call) dot(x, y *ir.Value) *ir.Value {
	if x.Type.Kind != ir.Vector {
		return c.Operate(token.Star, x, y)
	}
	return c.GPU(emit.ByClass(x.Type, ir.FDot, ir.SDot, ir.UDot), x.Type.Elem, x, y)
}

func dst(c *Call) *ir.Value {
	x, y := c.Args[0], c.Args[1]
	product := c.Operate(token.Star, c.Part(x, 1), c.Part(y, 1))
	return c.Make(c.Type, c.Number(c.Type.Elem, 1), product, c.Part(x, 2), c.Part(y, 3))
}

func lit(c *Call) *ir.Value {
	diffuse, specular := c.Args[0], c.Args[1]
	zero, one := c.Number(diffuse.Type, 0), c.Number(diffuse.Type, 1)
	away := c.Operate(token.Less, diffuse, zero)
	dark := c.Operate(token.Or, away, c.Operate(token.Less, specular, zero))
	return c.Make(c.Type, one, c.Select(away, zero, diffuse), c.Select(dark, zero, c.math(ir.Pow, specular, c.Args[2])), one)
}

// mulShape cuts the operands to the inner size that they share.
func mulShape(s *Signature) error {
	x, y := &s.Params[0].Type, &s.Params[1].Type
	scalar := s.Result.Scalar
	switch {
	case x.Kind == types.KindScalar:
		*x, s.Result = *y, *y
	case y.Kind == types.KindScalar:
		*y, s.Result = *x, *x
	case x.Kind == types.KindVector && y.Kind == types.KindVector:
		inner := min(x.Cols, y.Cols)
		x.Cols, y.Cols = inner, inner
		return nil
	case x.Kind == types.KindVector:
		inner := min(x.Cols, y.Rows)
		x.Cols, y.Rows, s.Result = inner, inner, types.Vector(scalar, int(y.Cols))
		return nil
	case y.Kind == types.KindVector:
		inner := min(x.Cols, y.Cols)
		x.Cols, y.Cols, s.Result = inner, inner, types.Vector(scalar, int(x.Rows))
		return nil
	default:
		inner := min(x.Cols, y.Rows)
		x.Cols, y.Rows, s.Result = inner, inner, types.Matrix(scalar, int(x.Rows), int(y.Cols))
		return nil
	}
	s.Row = &scaling
	return nil
}

// scaling is what mul becomes when an operand is a scalar.
var scaling = Row{Name: "mul", how: code(func(c *Call) *ir.Value { return c.Operate(token.Star, c.Args[0], c.Args[1]) })}

// isProper reports whether t is no matrix, or one of floats with at least two rows and columns.
// The matrix operations of the IR take no other.
func isProper(t *ir.Type) bool {
	if t.Kind == ir.Matrix {
		return t.Len > 1 && t.Elem.Kind == ir.Vector && t.Scalar().Kind == ir.Float
	}
	return true
}

func mul(c *Call) *ir.Value {
	x, y := c.Args[0], c.Args[1]
	if x.Type.Kind != ir.Matrix && y.Type.Kind != ir.Matrix {
		return c.dot(x, y)
	}
	if isProper(x.Type) && isProper(y.Type) {
		return c.GPU(ir.MatMul, c.Type, x, y)
	}
	left, right := c.Components(x), c.Components(y)
	inner := int(c.Sig.Params[0].Type.Cols)
	line, columns := c.VectorOrScalar(left[0].Type, inner), len(right)/inner
	var products []*ir.Value
	for ; len(left) > 0; left = left[inner:] {
		row := c.FromComponents(line, left)
		for column := range columns {
			products = append(products, c.dot(row, c.Build(line, func(i int) *ir.Value { return right[i*columns+column] })))
		}
	}
	return c.FromComponents(c.Type, products)
}

func transposeShape(s *Signature) error {
	x := &s.Params[0].Type
	if x.Kind == types.KindVector {
		return fmt.Errorf("argument 1 has type '%v', but must be a matrix", *x)
	}
	x.Kind = types.KindMatrix
	s.Result = types.Matrix(x.Scalar, int(x.Cols), int(x.Rows))
	return nil
}

func transpose(c *Call) *ir.Value { return c.transposed(c.Args[0]) }

func (c *Call) transposed(x *ir.Value) *ir.Value {
	if isProper(x.Type) {
		return c.GPU(ir.Transpose, c.Matrix(x.Type.Scalar(), x.Type.Elem.Lanes(), x.Type.Len), x)
	}
	return c.regrouped(x)
}

// regrouped transposes a matrix one component at a time.
func (c *Call) regrouped(x *ir.Value) *ir.Value {
	all, columns := c.Components(x), x.Type.Elem.Lanes()
	t := c.Matrix(x.Type.Scalar(), columns, x.Type.Len)
	return c.Build(t, func(column int) *ir.Value {
		return c.Build(t.Elem, func(row int) *ir.Value { return all[row*columns+column] })
	})
}

func determinantShape(s *Signature) error {
	if x := s.Params[0].Type; x.Rows != x.Cols {
		return fmt.Errorf("argument 1 has type '%v', but must be a square matrix", x)
	}
	return nil
}

func determinant(c *Call) *ir.Value {
	if c.Sig.Params[0].Type.IsSingle() {
		return c.Convert(c.Args[0], c.Type)
	}
	return c.GPU(ir.Determinant, c.Type, c.Args[0])
}
