// Package emit builds IR for operations on numeric values of any shape. It folds
// constructors and conversions of constants, and nothing else.
package emit

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Builder is an ir.Builder that knows HLSL's shapes.
type Builder struct {
	*ir.Builder
	Sint, Uint *ir.Type // of 32 bits

	locals *[]*ir.Value // they wait for Finish, since inserting each on its own takes quadratic time
}

// New returns a builder for f.
func New(f *ir.Function) Builder {
	m := f.Module
	return Builder{ir.NewBuilder(f), m.SignedInt(32, ir.Signed), m.SignedInt(32, ir.Unsigned), new([]*ir.Value)}
}

// Alloca adds a local variable.
func (b Builder) Alloca(name string, t *ir.Type) *ir.Value {
	v := b.Func.NewValue(ir.OpAlloca, b.Pointer(t, ir.SpacePrivate))
	v.SetName(name)
	v.SetElem(t)
	v.Pos, v.Block = b.Pos, b.Func.Blocks[0]
	*b.locals = append(*b.locals, v)
	return v
}

// Finish completes the function, once all its blocks have ended.
func (b Builder) Finish() {
	b.Func.Blocks[0].Insert(0, *b.locals...)
	b.Func.Graph().Link()
}

// UintConst returns n as a uint.
func (b Builder) UintConst(n int) *ir.Value { return b.Const(b.Uint, uint64(n)) }

// Number returns x in every component of a numeric type.
func (b Builder) Number(t *ir.Type, x float64) *ir.Value {
	if t.Scalar().Kind == ir.Float {
		return b.ConstFloat(t, x)
	}
	return b.ConstInt(t, int64(x))
}

func isConstant(v *ir.Value) bool { return !v.IsLocal() }

// Make returns the composite with the given parts, and keeps the slice. A scalar is its own one part.
func (b Builder) Make(t *ir.Type, parts ...*ir.Value) *ir.Value {
	switch {
	case !t.IsComposite():
		return parts[0]
	case slices.ContainsFunc(parts, (*ir.Value).IsLocal):
		return b.Construct(t, parts...)
	}
	return b.Aggregate(t, parts)
}

// Build returns the composite whose part i is part(i).
func (b Builder) Build(t *ir.Type, part func(i int) *ir.Value) *ir.Value {
	if !t.IsComposite() {
		return part(0)
	}
	parts := make([]*ir.Value, t.NumParts())
	for i := range parts {
		parts[i] = part(i)
	}
	return b.Make(t, parts...)
}

// Part returns part i of a composite, or a scalar itself.
func (b Builder) Part(v *ir.Value, i int) *ir.Value {
	switch {
	case !v.Type.IsComposite():
		return v
	case v.Op == ir.OpConstruct:
		return v.Args[i]
	case isConstant(v):
		return b.ConstPart(v, i)
	}
	return b.Extract(v, i)
}

// Components returns the scalars of a numeric value, row by row.
func (b Builder) Components(v *ir.Value) []*ir.Value {
	if !v.Type.IsComposite() {
		return []*ir.Value{v}
	}
	var all []*ir.Value
	for i := range v.Type.Len {
		if part := b.Part(v, i); part.Type.IsComposite() {
			all = append(all, b.Components(part)...)
		} else {
			all = append(all, part)
		}
	}
	return all
}

// FromComponents is the inverse of Components. It ignores any that are left over.
func (b Builder) FromComponents(t *ir.Type, all []*ir.Value) *ir.Value {
	if t.Kind != ir.Matrix {
		return b.Make(t, slices.Clone(all[:t.Lanes()])...)
	}
	return b.Build(t, func(row int) *ir.Value { return b.FromComponents(t.Elem, all[row*t.Elem.Lanes():]) })
}

// splat returns the numeric value of type t that has x in every component.
func (b Builder) splat(x *ir.Value, t *ir.Type) *ir.Value {
	if !t.IsComposite() {
		return x
	}
	return b.Make(t, slices.Repeat([]*ir.Value{b.splat(x, t.Elem)}, t.Len)...)
}

// Pick returns some lanes of a vector or scalar.
func (b Builder) Pick(v *ir.Value, lanes ...int) *ir.Value {
	switch {
	case v.Type.Kind != ir.Vector:
		return b.splat(v, b.VectorOrScalar(v.Type, len(lanes)))
	case len(lanes) == 1:
		return b.Extract(v, lanes[0])
	case len(lanes) == v.Type.Len && slices.Equal(lanes, firstLanes[:len(lanes)]):
		return v
	}
	return b.Shuffle(v, v, lanes...)
}

var firstLanes = [...]int{0, 1, 2, 3}

// First returns the first n lanes of a vector.
func (b Builder) First(v *ir.Value, n int) *ir.Value { return b.Pick(v, firstLanes[:n]...) }

// ByRow applies f, which takes scalars and vectors, to operands of any shape. Where the result
// is a matrix, f makes each of its rows from that row of every operand that is a matrix too.
func (b Builder) ByRow(t *ir.Type, operands []*ir.Value, f func(t *ir.Type, operands []*ir.Value) *ir.Value) *ir.Value {
	if t.Kind != ir.Matrix {
		return f(t, operands)
	}
	return b.Build(t, func(row int) *ir.Value {
		rows := slices.Clone(operands)
		for i, v := range rows {
			if v.Type.Kind == ir.Matrix {
				rows[i] = b.Part(v, row)
			}
		}
		return f(t.Elem, rows)
	})
}

// Convert converts a numeric value to a type that types.Reshapes allows.
func (b Builder) Convert(v *ir.Value, to *ir.Type) *ir.Value {
	from := v.Type
	switch {
	case from == to:
		return v
	case count(from) == 1:
		return b.splat(b.convertLanes(b.Components(v)[0], to.Scalar()), to)
	case from.Kind == ir.Vector && to.Kind != ir.Matrix:
		return b.convertLanes(b.First(v, to.Lanes()), to)
	case from.Kind == ir.Matrix && to.Kind == ir.Matrix:
		return b.Build(to, func(row int) *ir.Value { return b.Convert(b.Part(v, row), to.Elem) })
	}
	return b.Convert(b.FromComponents(b.WithScalar(to, from.Scalar()), b.Components(v)), to)
}

func count(t *ir.Type) int {
	if t.Kind == ir.Matrix {
		return t.Len * t.Elem.Lanes()
	}
	return t.Lanes()
}

// convertLanes converts a scalar or vector to another with as many lanes.
func (b Builder) convertLanes(v *ir.Value, to *ir.Type) *ir.Value {
	source, target := v.Type.Scalar(), to.Scalar()
	switch {
	case source == target:
		return v
	case target.IsBool():
		return b.notZero(v)
	case source.IsBool():
		return b.Select(v, b.Number(to, 1), b.Number(to, 0))
	case v.Op == ir.OpConst && source.Kind == ir.Int && target.Kind == ir.Int && source.Bits >= target.Bits:
		return b.Const(to, v.Imm)
	}
	return b.Cast(castOp(source, target), v, to)
}

func castOp(from, to *ir.Type) ir.Op {
	switch {
	case from.Kind == ir.Int && to.Kind == ir.Float:
		return ByClass(from, 0, ir.OpSIToFP, ir.OpUIToFP)
	case from.Kind == ir.Float && to.Kind == ir.Int:
		return ByClass(to, 0, ir.OpFPToSI, ir.OpFPToUI)
	case from.Bits < to.Bits:
		return ByClass(from, ir.OpFPExt, ir.OpSExt, ir.OpZExt)
	case from.Bits > to.Bits:
		return ByClass(from, ir.OpFPTrunc, ir.OpTrunc, ir.OpTrunc)
	}
	return ir.OpBitcast
}

// ByClass chooses by the components of t. Booleans count as unsigned.
func ByClass[T any](t *ir.Type, float, signed, unsigned T) T {
	switch scalar := t.Scalar(); {
	case scalar.Kind == ir.Float:
		return float
	case scalar.Sign == ir.Signed:
		return signed
	}
	return unsigned
}

// Reinterpret returns the bits of a scalar or vector as another type of the same width.
func (b Builder) Reinterpret(v *ir.Value, to *ir.Type) *ir.Value {
	if v.Type == to {
		return v
	}
	return b.Cast(ir.OpBitcast, v, to)
}

// notZero converts a scalar or vector to booleans.
func (b Builder) notZero(v *ir.Value) *ir.Value {
	if v.Type.Scalar().IsBool() {
		return v
	}
	return b.Compare(ByClass(v.Type, ir.FUNE, ir.NE, ir.NE), v, b.Number(v.Type, 0))
}

// AtAddress returns a pointer to the t at a device address.
func (b Builder) AtAddress(address *ir.Value, t *ir.Type) *ir.Value {
	return b.GPU(ir.AddressPointer, b.Pointer(t, ir.SpaceBuffer), address)
}
