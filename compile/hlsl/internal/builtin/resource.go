package builtin

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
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

// rawAccess moves data laid out as types.Type.Size says, one scalar or vector at a time.
type rawAccess struct {
	*Call
	handle *ir.Value
}

func rawLoad(c *Call) *ir.Value {
	handle := c.Receiver()
	c.giveResidency(handle)
	rowMajor := c.RawRowMajor(c.Sig.RowMajor) || c.givesRows()
	return rawAccess{c, handle}.read(c.Sig.Result, c.Type, 0, rowMajor)
}

func rawStore(c *Call) *ir.Value {
	rawAccess{c, c.Receiver()}.write(c.Sig.Params[1].Type, c.Args[1], 0, c.RawRowMajor(c.Sig.RowMajor))
	return nil
}

func (a rawAccess) address(offset int) *ir.Value {
	if offset == 0 {
		return a.Args[0]
	}
	return a.OperateWith(token.Plus, a.Args[0], float64(offset))
}

// stored returns the type that a scalar or vector has in memory.
func (a rawAccess) stored(t *ir.Type) *ir.Type {
	switch scalar := t.Scalar(); {
	case scalar.IsBool():
		return a.WithScalar(t, a.Uint)
	case scalar.MinPrecision:
		return a.WithScalar(t, a.Intern(ir.Type{Kind: scalar.Kind, Sign: scalar.Sign, Bits: 32}))
	}
	return t
}

// part returns the type, offset and matrix order of part i of a struct, an array or a row-major matrix.
func (a rawAccess) part(t types.Type, i int, rowMajor bool) (types.Type, int, bool) {
	if t.Kind == types.KindStruct {
		f := t.Slots[i]
		return f.Type, f.Offset, a.RawRowMajor(f.RowMajor)
	}
	return t.Part(), i * t.Part().Size(), rowMajor
}

func flipped(t types.Type) types.Type { return types.Matrix(t.Scalar, int(t.Cols), int(t.Rows)) }

func (a rawAccess) read(t types.Type, as *ir.Type, offset int, rowMajor bool) *ir.Value {
	switch {
	case t.Kind == types.KindMatrix && !rowMajor:
		return a.transposed(a.read(flipped(t), a.Matrix(as.Scalar(), int(t.Cols), int(t.Rows)), offset, true))
	case as.IsAggregate():
		return a.Build(as, func(i int) *ir.Value {
			t, at, rowMajor := a.part(t, i, rowMajor)
			return a.read(t, as.Part(i), offset+at, rowMajor)
		})
	}
	return a.Convert(a.GPU(ir.RawLoad, a.stored(as), a.handle, a.address(offset)), as)
}

func (a rawAccess) write(t types.Type, v *ir.Value, offset int, rowMajor bool) {
	switch {
	case t.Kind == types.KindMatrix && !rowMajor:
		a.write(flipped(t), a.transposed(v), offset, true)
	case v.Type.IsAggregate():
		for i := range v.Type.NumParts() {
			t, at, rowMajor := a.part(t, i, rowMajor)
			a.write(t, a.Part(v, i), offset+at, rowMajor)
		}
	default:
		a.GPU(ir.RawStore, a.Void, a.handle, a.address(offset), a.Convert(v, a.stored(v.Type)))
	}
}
