package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// geometric expands the operations that work across a vector or matrix.
func (e expander) geometric(v *ir.Value) *ir.Value {
	x, y, z := v.Args[0], v.Args[min(1, len(v.Args)-1)], v.Args[len(v.Args)-1]
	switch v.GPU() {
	case ir.FDot, ir.SDot, ir.UDot:
		return e.sumOfProducts(Parts(e.Builder, x), Parts(e.Builder, y), v.GPU())
	case ir.Any:
		return e.reduce(ir.OpOr, e.scalars(x))
	case ir.All:
		return e.reduce(ir.OpAnd, e.scalars(x))
	case ir.Length:
		if x.Type.Kind != ir.Vector {
			return e.apply(ir.FAbs, x)
		}
		return e.apply(ir.Sqrt, e.dot(x, x))
	case ir.Distance:
		return e.GPU(ir.Length, v.Type, e.sub(x, y))
	case ir.Normalize:
		return e.times(x, e.apply(ir.Rsqrt, e.dot(x, x)))
	case ir.Cross:
		turn := func(x *ir.Value, by int) *ir.Value { return e.Shuffle(x, x, by, (by+1)%3, (by+2)%3) }
		return e.sub(e.mul(turn(x, 1), turn(y, 2)), e.mul(turn(x, 2), turn(y, 1)))
	case ir.Reflect:
		return e.sub(x, e.times(y, e.scale(e.dot(x, y), 2)))
	case ir.Refract:
		return e.refract(x, y, z)
	case ir.FaceForward:
		facing := e.dot(y, z)
		return e.Select(e.Compare(ir.FOLT, facing, e.Zero(facing.Type)), x, e.neg(x))
	case ir.MatMul:
		return e.product(v.Type, x, y)
	case ir.Transpose:
		return e.assemble(v.Type, slices.Concat(Transposed(e.rows(x))...))
	case ir.Determinant:
		return e.determinant(e.rows(x))
	case ir.Dot2AddHalf:
		wide := e.WithScalar(x.Type, v.Type)
		return e.add(z, e.dot(e.Cast(ir.OpFPExt, x, wide), e.Cast(ir.OpFPExt, y, wide)))
	case ir.Dot4AddI8:
		return e.add(z, e.sumOfProducts(e.bytes(x, ir.OpAShr, v.Type), e.bytes(y, ir.OpAShr, v.Type), ir.SDot))
	case ir.Dot4AddU8:
		return e.add(z, e.sumOfProducts(e.bytes(x, ir.OpLShr, v.Type), e.bytes(y, ir.OpLShr, v.Type), ir.UDot))
	}
	return nil
}

func (e expander) dot(x, y *ir.Value) *ir.Value {
	if x.Type.Kind != ir.Vector {
		return e.mul(x, y)
	}
	return e.GPU(ir.FDot, x.Type.Elem, x, y)
}

// times multiplies each lane of x by a scalar.
func (e expander) times(x, scalar *ir.Value) *ir.Value {
	return e.mul(x, e.assemble(x.Type, slices.Repeat([]*ir.Value{scalar}, x.Type.Lanes())))
}

func (e expander) sumOfProducts(xs, ys []*ir.Value, dot ir.GPUOp) *ir.Value {
	mad := ir.FMad + dot - ir.FDot // the two families are in the same order
	sum := e.mul(xs[0], ys[0])
	for i := 1; i < len(xs); i++ {
		sum = e.apply(mad, xs[i], ys[i], sum)
	}
	return sum
}

func (e expander) reduce(op ir.Op, xs []*ir.Value) *ir.Value {
	result := xs[0]
	for _, x := range xs[1:] {
		result = e.Binary(op, result, x)
	}
	return result
}

// bytes returns the four bytes of x, widened to t by the given right shift.
func (e expander) bytes(x *ir.Value, shift ir.Op, t *ir.Type) []*ir.Value {
	x = e.Cast(ir.OpBitcast, x, t)
	bytes := make([]*ir.Value, 4)
	for i := range bytes {
		bytes[i] = e.Binary(shift, e.Binary(ir.OpShl, x, e.Const(t, uint64(24-8*i))), e.Const(t, 24))
	}
	return bytes
}

func (e expander) refract(incident, normal, ratio *ir.Value) *ir.Value {
	one, cosine := e.number(ratio, 1), e.dot(normal, incident)
	k := e.sub(one, e.mul(e.mul(ratio, ratio), e.sub(one, e.mul(cosine, cosine))))
	bent := e.sub(e.times(incident, ratio), e.times(normal, e.add(e.mul(ratio, cosine), e.apply(ir.Sqrt, k))))
	return e.Select(e.Compare(ir.FOGE, k, e.number(k, 0)), bent, e.Zero(bent.Type))
}

// rows returns the scalars of a matrix by rows. A vector is one row.
func (e expander) rows(x *ir.Value) (rows [][]*ir.Value) {
	if x.Type.Kind != ir.Matrix {
		return [][]*ir.Value{Parts(e.Builder, x)}
	}
	for _, row := range Parts(e.Builder, x) {
		rows = append(rows, Parts(e.Builder, row))
	}
	return rows
}

func (e expander) scalars(x *ir.Value) []*ir.Value { return slices.Concat(e.rows(x)...) }

// Transposed turns the rows of a matrix into its columns.
func Transposed(rows [][]*ir.Value) [][]*ir.Value {
	columns := make([][]*ir.Value, len(rows[0]))
	for _, row := range rows {
		for i, x := range row {
			columns[i] = append(columns[i], x)
		}
	}
	return columns
}

// assemble builds a scalar, vector or matrix from its scalars, given by rows.
func (e expander) assemble(t *ir.Type, scalars []*ir.Value) *ir.Value {
	if !t.IsComposite() {
		return scalars[0]
	}
	var parts []*ir.Value
	for part := range slices.Chunk(scalars, len(scalars)/t.Len) {
		parts = append(parts, e.assemble(t.Elem, part))
	}
	return e.Construct(t, parts...)
}

func (e expander) product(t *ir.Type, x, y *ir.Value) *ir.Value {
	columns := e.rows(y)
	if y.Type.Kind == ir.Matrix {
		columns = Transposed(columns)
	}
	dot := ir.FDot
	if scalar := t.Scalar(); scalar.Sign == ir.Unsigned {
		dot = ir.UDot
	} else if scalar.Kind == ir.Int {
		dot = ir.SDot
	}
	var scalars []*ir.Value
	for _, row := range e.rows(x) {
		for _, column := range columns {
			scalars = append(scalars, e.sumOfProducts(row, column, dot))
		}
	}
	return e.assemble(t, scalars)
}

// determinant expands along the first row. Value numbering shares the repeated minors.
func (e expander) determinant(rows [][]*ir.Value) (sum *ir.Value) {
	if len(rows) == 1 {
		return rows[0][0]
	}
	for i, x := range rows[0] {
		var minor [][]*ir.Value
		for _, row := range rows[1:] {
			minor = append(minor, slices.Concat(row[:i], row[i+1:]))
		}
		switch term := e.mul(x, e.determinant(minor)); {
		case i == 0:
			sum = term
		case i%2 == 1:
			sum = e.sub(sum, term)
		default:
			sum = e.add(sum, term)
		}
	}
	return sum
}
