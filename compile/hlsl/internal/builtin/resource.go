package builtin

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// read is a texture operation whose operands are the parameters of the same names.
// The constant is the one operand that no parameter gives.
type read struct {
	op       ir.GPUOp
	constant int
}

func (r read) lower(c *Call) *ir.Value {
	return c.withStatus(r.op, c.Type, c.operands(r.op, r.constant, func(name string) *ir.Value {
		first := c.named(name)
		if name == "offset" && c.named("offset1") != nil {
			return c.Make(c.Array(first.Type, 4), first, c.named("offset1"), c.named("offset2"), c.named("offset3"))
		}
		if name == "sampler" && first == nil {
			return c.Absent()
		}
		return first
	})...)
}

// withStatus builds a read, and gives its residency status if the call asks for that.
func (c *Call) withStatus(op ir.GPUOp, t *ir.Type, args ...*ir.Value) *ir.Value {
	if c.named("status") == nil {
		return c.GPU(op, t, args...)
	}
	pair := c.GPU(op, c.Tuple(t, c.Uint), args...)
	c.give("status", c.Extract(pair, 1))
	return c.Extract(pair, 0)
}

func texelLoad(c *Call) *ir.Value {
	coordinate, level := c.named("coordinate"), c.named("sample")
	if location := c.named("location"); location != nil {
		last := location.Type.Len - 1
		coordinate = c.First(location, last)
		level = c.Extract(location, last)
	}
	return c.withStatus(ir.TexelLoad, c.Type, c.Receiver(), coordinate, c.optional(level), c.optional(c.named("offset")))
}

func (c *Call) optional(v *ir.Value) *ir.Value {
	if v == nil {
		return c.Absent()
	}
	return v
}

func textureDimensions(c *Call) *ir.Value {
	var names []string
	for _, name := range [...]string{"width", "height", "depth", "elements"} {
		if c.named(name) != nil {
			names = append(names, name)
		}
	}
	handle := c.Receiver()
	size := c.GPU(ir.TextureSize, c.VectorOrScalar(c.Uint, len(names)), handle, c.optional(c.named("level")))
	for i, name := range names {
		c.give(name, c.Part(size, i))
	}
	c.giveProperty("levels", ir.TextureLevels, handle)
	c.giveProperty("samples", ir.TextureSamples, handle)
	return nil
}

func (c *Call) giveProperty(name string, op ir.GPUOp, handle *ir.Value) {
	if c.named(name) != nil {
		c.give(name, c.GPU(op, c.Uint, handle))
	}
}

func bufferDimensions(c *Call) *ir.Value {
	handle := c.Receiver()
	c.giveProperty("count", ir.BufferSize, handle)
	c.giveProperty("stride", ir.BufferStride, handle)
	return nil
}

func (c *Call) element(handle, index *ir.Value) *ir.Value {
	return c.GPU(ir.BufferPointer, c.Pointer(handle.Type.Elem, ir.SpaceBuffer), handle, index)
}

func elementLoad(c *Call) *ir.Value {
	handle := c.Receiver()
	c.giveResidency(handle)
	element := c.Load(c.Type, c.element(handle, c.Args[0]))
	if !c.givesRows() || handle.Type.Resource.RowMajor {
		return element
	}
	inMemory := c.Components(c.transposed(element))
	return c.Build(c.Type, func(row int) *ir.Value {
		return c.Build(c.Type.Elem, func(column int) *ir.Value { return inMemory[row*c.Type.Elem.Lanes()+column] })
	})
}

func (c *Call) givesRows() bool { return c.Sig.Result.Kind == types.KindMatrix && c.LoadsRows() }

func (c *Call) giveResidency(handle *ir.Value) {
	if c.named("status") != nil {
		c.give("status", c.GPU(ir.BufferStatus, c.Uint, handle, c.Args[0]))
	}
}

func appendElement(c *Call) *ir.Value {
	handle := c.Receiver()
	return c.Store(c.Args[0], c.element(handle, c.GPU(ir.UpdateCounter, c.Uint, handle, c.Const32(1))))
}

func consumeElement(c *Call) *ir.Value {
	handle := c.Receiver()
	return c.Load(c.Type, c.element(handle, c.GPU(ir.UpdateCounter, c.Uint, handle, c.Const32(-1))))
}

func addressLoad(c *Call) *ir.Value { return c.Load(c.Type, c.AtAddress(c.Args[0], c.Type)) }

func addressStore(c *Call) *ir.Value {
	return c.Store(c.Args[1], c.AtAddress(c.Args[0], c.Args[1].Type))
}
