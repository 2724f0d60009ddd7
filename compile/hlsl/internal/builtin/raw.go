package builtin

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// rawPlace is where data lies in a byte address buffer. It moves one scalar or vector at a time.
type rawPlace struct {
	*Call
	handle, start *ir.Value
	offset        int // from start
	rowMajor      bool
}

func rawLoad(c *Call) *ir.Value {
	handle := c.Receiver()
	c.giveResidency(handle)
	return rawPlace{c, handle, c.Args[0], 0, c.RawRowMajor(c.Sig.RowMajor) || c.givesRows()}.read(c.Sig.Result, c.Type)
}

func rawStore(c *Call) *ir.Value {
	rawPlace{c, c.Receiver(), c.Args[0], 0, c.RawRowMajor(c.Sig.RowMajor)}.write(c.Sig.Params[1].Type, c.Args[1])
	return nil
}

func (p rawPlace) address() *ir.Value {
	if p.offset == 0 {
		return p.start
	}
	return p.OperateWith(token.Plus, p.start, float64(p.offset))
}

// stored returns the type that a scalar or vector has in memory.
func (p rawPlace) stored(t *ir.Type) *ir.Type {
	switch scalar := t.Scalar(); {
	case scalar.IsBool():
		return p.WithScalar(t, p.Uint)
	case scalar.MinPrecision:
		return p.WithScalar(t, p.Intern(ir.Type{Kind: scalar.Kind, Sign: scalar.Sign, Bits: 32}))
	}
	return t
}

// part returns the place and type of part i of a struct, an array or a row-major matrix.
func (p rawPlace) part(t types.Type, as *ir.Type, i int) (rawPlace, types.Type) {
	var offset int
	if t.Kind == types.KindStruct {
		f := t.Slots[i]
		t, offset, p.rowMajor = f.Type, f.Offset, p.RawRowMajor(f.RowMajor)
	} else {
		t, offset = t.Part(), i*t.Part().Size()
	}
	if p.PlacesStructs() && as.Innermost().Kind == ir.Struct {
		p.start = p.Binary(ir.OpAdd, p.start, p.GPU(ir.RawOffset, p.start.Type, p.Undef(as), p.Const32(i)))
	} else {
		p.offset += offset
	}
	return p, t
}

func flipped(t types.Type) types.Type { return types.Matrix(t.Scalar, int(t.Cols), int(t.Rows)) }

func (p rawPlace) read(t types.Type, as *ir.Type) *ir.Value {
	switch {
	case t.Kind == types.KindMatrix && !p.rowMajor:
		// Mesa crashes on a product of two OpTranspose that are not square.
		p.rowMajor = true
		return p.regrouped(p.read(flipped(t), p.Matrix(as.Scalar(), int(t.Cols), int(t.Rows))))
	case as.IsAggregate():
		return p.Build(as, func(i int) *ir.Value {
			place, t := p.part(t, as, i)
			return place.read(t, as.Part(i))
		})
	}
	return p.Convert(p.GPU(ir.RawLoad, p.stored(as), p.handle, p.address()), as)
}

func (p rawPlace) write(t types.Type, v *ir.Value) {
	switch {
	case t.Kind == types.KindMatrix && !p.rowMajor:
		p.rowMajor = true
		p.write(flipped(t), p.transposed(v))
	case v.Type.IsAggregate():
		for i := range v.Type.NumParts() {
			place, t := p.part(t, v.Type, i)
			place.write(t, p.Part(v, i))
		}
	default:
		p.GPU(ir.RawStore, p.Void, p.handle, p.address(), p.Convert(v, p.stored(v.Type)))
	}
}
