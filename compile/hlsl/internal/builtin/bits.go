package builtin

import (
	"fmt"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/ir"
)

func reinterpret(c *Call, t *ir.Type, args []*ir.Value) *ir.Value { return c.Reinterpret(args[0], t) }

func splitDouble(c *Call) *ir.Value {
	c.Type = c.WithScalar(c.Args[0].Type, c.Uint)
	for i, op := range [...]ir.GPUOp{ir.DoubleLow, ir.DoubleHigh} {
		half := c.ByRow(c.Type, c.Args[:1], func(t *ir.Type, x []*ir.Value) *ir.Value { return c.GPU(op, t, x[0]) })
		c.Store(half, c.Args[1+i])
	}
	return nil
}

func pairsShape(s *Signature) error {
	if s.Result.Cols%2 != 0 {
		return fmt.Errorf("it takes uint2 or uint4, not '%v'", s.Result)
	}
	return nil
}

func addUint64(c *Call) *ir.Value {
	x := c.Args[0]
	sum := c.Components(c.Operate(token.Plus, x, c.Args[1]))
	for low := 0; low < len(sum); low += 2 {
		carry := c.Convert(c.Operate(token.Less, sum[low], c.Part(x, low)), c.Uint)
		sum[low+1] = c.Operate(token.Plus, sum[low+1], carry)
	}
	return c.Make(c.Type, sum...)
}

func colorToBytes(c *Call) *ir.Value {
	const scale = 255.001953 // a little over 255, so that truncation gives back each byte
	return c.Convert(c.OperateWith(token.Star, c.Pick(c.Args[0], 2, 1, 0, 3), scale), c.Type)
}

func dot2add(c *Call) *ir.Value {
	if c.Args[0].Type.Elem.Bits == 16 {
		return c.apply(ir.Dot2AddHalf)
	}
	return c.Operate(token.Plus, dot(c), c.Args[2])
}

// msad4 compares the reference with the four bytes at each of the first four offsets of the source.
func msad4(c *Call) *ir.Value {
	low, high := c.Part(c.Args[1], 0), c.Part(c.Args[1], 1)
	return c.Build(c.Type, func(i int) *ir.Value {
		window, shift := low, float64(8*i)
		if i > 0 {
			window = c.Operate(token.Or, c.OperateWith(token.Shr, low, shift), c.OperateWith(token.Shl, high, 32-shift))
		}
		return c.GPU(ir.Msad, c.Uint, c.Args[0], window, c.Part(c.Args[2], i))
	})
}

// pack puts the low bytes of four integers into one, after clamping them unless the range is empty.
type pack struct{ least, most float64 }

func (p pack) lower(c *Call) *ir.Value {
	x := c.Args[0]
	if p.least != p.most {
		x = c.math(ir.SClamp, x, c.Number(x.Type, p.least), c.Number(x.Type, p.most))
	}
	bytes := c.Components(c.OperateWith(token.And, x, 0xff))
	packed := bytes[0]
	for i := 1; i < len(bytes); i++ {
		packed = c.Operate(token.Or, packed, c.OperateWith(token.Shl, bytes[i], float64(8*i)))
	}
	return c.Convert(packed, c.Type)
}

// unpack extends each byte as the sign of the parameter says.
func unpack(c *Call) *ir.Value {
	return c.Build(c.Type, func(i int) *ir.Value {
		top := c.OperateWith(token.Shl, c.Args[0], float64(24-8*i))
		return c.Convert(c.OperateWith(token.Shr, top, 24), c.Type.Elem)
	})
}
