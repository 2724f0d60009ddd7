package builtin

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// partitioning returns that of the hull shader that is being lowered.
func (c *Call) partitioning() string {
	if c.entry().Stage != ir.Hull {
		c.Errorf("%s can only be used in a hull shader", c.Sig.Name)
	}
	return c.entry().Partitioning
}

// clampFactor keeps a tessellation factor in the range that the partitioning allows.
func (c *Call) clampFactor(x *ir.Value, partitioning string) *ir.Value {
	least, most := 1.0, 64.0
	switch partitioning {
	case "fractional_even":
		least = 2
	case "fractional_odd":
		most = 63
	}
	return c.math(ir.FMin, c.math(ir.FMax, x, c.Number(x.Type, least)), c.Number(x.Type, most))
}

// roundFactor rounds a clamped factor up to one that the partitioning allows.
func (c *Call) roundFactor(x *ir.Value, partitioning string) *ir.Value {
	const mantissa = 1<<23 - 1
	switch partitioning {
	case "integer":
		return c.math(ir.Ceil, x)
	case "pow2":
		bits := c.OperateWith(token.Plus, c.Reinterpret(x, c.WithScalar(x.Type, c.Sint)), mantissa)
		return c.Reinterpret(c.OperateWith(token.And, bits, ^mantissa), x.Type)
	}
	return x
}

func isolineFactors(c *Call) *ir.Value {
	partitioning := c.partitioning()
	for i := range 2 {
		c.Store(c.roundFactor(c.clampFactor(c.Args[i], partitioning), partitioning), c.Args[2+i])
	}
	return nil
}

// patchFactors derives the inside factors of a triangle or quad from its edges, by FMin, FMax or their average.
type patchFactors ir.GPUOp

const average = ir.NotGPU

// combine reduces the edges to n values, each from its share of them in order.
func (how patchFactors) combine(c *Call, edges *ir.Value, n int) *ir.Value {
	all, each := c.Components(edges), edges.Type.Len/n
	return c.Build(c.VectorOrScalar(edges.Type.Elem, n), func(i int) *ir.Value {
		total := all[i*each]
		for _, edge := range all[i*each+1 : (i+1)*each] {
			if ir.GPUOp(how) == average {
				total = c.Operate(token.Plus, total, edge)
			} else {
				total = c.math(ir.GPUOp(how), total, edge)
			}
		}
		if ir.GPUOp(how) == average {
			return c.OperateWith(token.Star, total, 1/float64(each))
		}
		return total
	})
}

func (how patchFactors) lower(c *Call) *ir.Value {
	raw, scale, partitioning := c.Args[0], c.Args[1], c.partitioning()
	c.give("edges", c.roundFactor(c.clampFactor(raw, partitioning), partitioning))
	edges, axes := c.math(ir.FMax, raw, c.Number(raw.Type, 1)), scale.Type.Lanes()
	inside := c.clampFactor(c.Operate(token.Star, how.combine(c, edges, axes), c.math(ir.Saturate, scale)), partitioning)
	if partitioning == "fractional_odd" {
		// Below three segments the inside would collapse, so there it follows the edges and not the scale.
		if ir.GPUOp(how) != ir.FMax {
			how = patchFactors(average)
		}
		three := c.Number(inside.Type, 3)
		atLeast := func(other *ir.Value) {
			inside = c.Select(c.Operate(token.Less, inside, three), c.math(ir.FMin, other, three), inside)
		}
		if atLeast(c.clampFactor(how.combine(c, edges, axes), partitioning)); axes == 2 {
			atLeast(c.math(ir.FMax, inside, c.Pick(inside, 1, 0)))
		}
	}
	c.give("unrounded", inside)
	c.give("inside", c.roundFactor(inside, partitioning))
	return nil
}
