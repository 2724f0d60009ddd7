package directx

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// formula is an intrinsic that takes more than one GPU operation to say.
type formula struct {
	name      string
	arguments string // a letter for each: h for a handle, p for a pointer, n for numbers, * for anything that follows
	build     func(c *converter, call *ir.Value) *ir.Value
}

var formulas = [...]formula{
	{"dx.resource.handlefrombinding", "*", func(c *converter, v *ir.Value) *ir.Value { return c.bind(v, false) }},
	{"dx.resource.handlefromimplicitbinding", "*", func(c *converter, v *ir.Value) *ir.Value { return c.bind(v, true) }},
	{"dx.resource.getpointer", "hn", (*converter).elementPointer},
	{"dx.resource.getbasepointer", "h", (*converter).basePointer},
	{"dx.resource.getdimensions.levels.xy", "hn", (*converter).sizeAndLevels},
	{"dx.resource.load.cbufferrow", "hn", (*converter).constantRow},
	{"dx.load.input", "nnn*", (*converter).loadInput},
	{"dx.store.output", "nnnn", (*converter).storeOutput},
	{"dx.dot2", "nnnn", (*converter).dot},
	{"dx.dot3", "nnnnnn", (*converter).dot},
	{"dx.dot4", "nnnnnnnn", (*converter).dot},
	{"dx.dot2add", "nnnnn", (*converter).dotAdd},
	{"dx.all", "n", func(c *converter, v *ir.Value) *ir.Value { return c.truth(v, ir.All) }},
	{"dx.any", "n", func(c *converter, v *ir.Value) *ir.Value { return c.truth(v, ir.Any) }},
	{"dx.interlocked.add", "pn", func(c *converter, v *ir.Value) *ir.Value { return c.interlocked(v, ir.RMWAdd) }},
	{"dx.interlocked.or", "pn", func(c *converter, v *ir.Value) *ir.Value { return c.interlocked(v, ir.RMWOr) }},
	{"dx.sign", "n", (*converter).sign},
	{"dx.splitdouble", "n", (*converter).splitDouble},
	{"dx.firstbituhigh", "n", func(c *converter, v *ir.Value) *ir.Value { return c.fromTop(v, ir.FirstBitHigh) }},
	{"dx.firstbitshigh", "n", func(c *converter, v *ir.Value) *ir.Value { return c.fromTop(v, ir.FirstBitSHigh) }},
	{"matrix.transpose", "nnn", (*converter).transpose},
	{"matrix.multiply", "nnnnn", (*converter).multiply},
	{"memcpy", "*", (*converter).transfer},
	{"memmove", "*", (*converter).transfer},
	{"memset", "*", (*converter).transfer},
}

func (f *formula) accepts(args []*ir.Value) bool {
	letters, open := strings.CutSuffix(f.arguments, "*")
	if len(args) < len(letters) || len(args) > len(letters) && !open {
		return false
	}
	for i, letter := range letters {
		if t := args[i].Type; letter == 'h' && t.Kind != ir.Handle || letter == 'p' && t.Kind != ir.Pointer || letter == 'n' && !isNumeric(t) {
			return false
		}
	}
	return true
}

// convert rewrites what the table of intrinsics does not cover.
func (c *converter) convert(v *ir.Value) *ir.Value {
	switch pointer := v.Address(); {
	case v.Op == ir.OpGEP && hasStatedOffsets(v):
		return c.stepInConstants(v)
	case (v.Op == ir.OpLoad || v.Op == ir.OpStore) && pointer.Root().GPU() == ir.TexelPointer:
		return c.accessTexel(v, pointer.Root())
	case v.Op == ir.OpICmp && v.Args[0].Root().VariableType() != nil && v.Args[0].Root() == v.Args[1].Root() && v.Type == c.Bool:
		return c.Compare(v.Predicate(), c.offsetOf(c.Builder, v.Args[0]), c.offsetOf(c.Builder, v.Args[1]))
	case v.Op.IsTerminator():
		c.readHint(v)
		return v
	case v.Callee() == nil:
		return v
	}
	i := slices.IndexFunc(formulas[:], func(f formula) bool { return opt.IsIntrinsic(v.Callee(), f.name) })
	if i < 0 {
		return v
	} else if !formulas[i].accepts(v.CallArgs()) {
		return c.reject(v, "has the wrong number or types of arguments")
	}
	return formulas[i].build(c, v)
}

// readHint takes [branch] and [flatten] from where clang puts them.
func (c *converter) readHint(branch *ir.Value) {
	if node := branch.Attachment("hlsl.controlflow.hint"); node != nil && len(node.Ops) == 2 {
		switch number, _ := node.Ops[1].Int(); number {
		case 1:
			c.Block.Hint = ir.HintBranch
		case 2:
			c.Block.Hint = ir.HintFlatten
		}
	}
}

func (c *converter) elementPointer(call *ir.Value) *ir.Value {
	handle, index := call.Args[0], call.Args[1]
	switch t := handle.Type.Elem; handle.Type.Resource.Shape {
	case ir.StructuredBuffer:
		return c.GPU(ir.BufferPointer, c.Pointer(t, ir.SpaceBuffer), handle, index)
	case ir.RawBuffer:
		return c.GPU(ir.RawPointer, c.Pointer(c.I8, ir.SpaceBuffer), handle, index)
	case ir.ConstantBuffer:
		return c.GEP(c.I8, contentsOf(c.Builder, handle), index)
	case ir.TypedBuffer, ir.Texture1D, ir.Texture2D, ir.Texture3D:
		if t.Scalar().Kind == ir.Int {
			t = c.WithScalar(t, c.Int(t.Scalar().Bits))
		}
		return c.GPU(ir.TexelPointer, c.Pointer(t, ir.SpaceTexel), handle, index)
	}
	return c.reject(call, "cannot point into this kind of resource")
}

func (c *converter) constantRow(call *ir.Value) *ir.Value {
	handle, fields := call.Args[0], call.Type.Fields
	if handle.Type.Resource.Shape != ir.ConstantBuffer || len(fields) == 0 || len(fields)*fields[0].Bits != 128 {
		return c.reject(call, "must read the 16 bytes of a constant buffer's row")
	}
	row := c.Vector(fields[0], len(fields))
	contents := contentsOf(c.Builder, handle)
	return c.Construct(call.Type, opt.Parts(c.Builder, c.Load(row, c.GEP(row, contents, call.Args[1])))...)
}

func (c *converter) loadInput(call *ir.Value) *ir.Value {
	return c.Load(call.Type, c.component(call, false, call.Type))
}

func (c *converter) storeOutput(call *ir.Value) *ir.Value {
	c.Store(call.Args[3], c.component(call, true, call.Args[3].Type))
	return nil
}

func (c *converter) vector(scalars []*ir.Value) *ir.Value {
	return c.Construct(c.Vector(scalars[0].Type, len(scalars)), scalars...)
}

func (c *converter) dotOf(x, y []*ir.Value) *ir.Value {
	op := ir.FDot
	if x[0].Type.Kind == ir.Int {
		op = ir.UDot
	}
	return c.GPU(op, x[0].Type, c.vector(x), c.vector(y))
}

func (c *converter) dot(call *ir.Value) *ir.Value {
	args := call.CallArgs()
	if slices.ContainsFunc(args, func(arg *ir.Value) bool { return arg.Type != call.Type }) {
		return c.reject(call, "has the wrong number or types of arguments")
	}
	return c.dotOf(args[:len(args)/2], args[len(args)/2:])
}

func (c *converter) dotAdd(call *ir.Value) *ir.Value {
	return c.GPU(ir.Dot2AddHalf, call.Type, c.vector(call.Args[1:3]), c.vector(call.Args[3:5]), call.Args[0])
}

// truth takes any number but zero for true.
func (c *converter) truth(call *ir.Value, op ir.GPUOp) *ir.Value {
	x, differs := call.Args[0], ir.NE
	if call.Type != c.Bool {
		return c.reject(call, "has the wrong type of result")
	} else if x.Type.Scalar().Kind == ir.Float {
		differs = ir.FUNE
	}
	return c.GPU(op, c.Bool, c.Compare(differs, x, c.Zero(x.Type)))
}

func (c *converter) interlocked(call *ir.Value, op ir.RMW) *ir.Value {
	if call.Type.Kind != ir.Int || call.Type != call.Args[1].Type {
		return c.reject(call, "needs an integer, and gives one of its type")
	}
	old := c.Emit(ir.OpAtomicRMW, call.Type, call.CallArgs()...)
	old.Imm, old.Atomic.Ordering = uint64(op), ir.Monotonic
	return old
}

func (c *converter) sizeAndLevels(call *ir.Value) *ir.Value {
	if call.Type != c.Vector(c.I32, 3) {
		return c.reject(call, "must give a width, a height and a count of levels")
	}
	size := opt.Parts(c.Builder, c.GPU(ir.TextureSize, c.Vector(c.I32, 2), call.CallArgs()...))
	return c.Construct(call.Type, size[0], size[1], c.GPU(ir.TextureLevels, c.I32, call.Args[0]))
}

func (c *converter) sign(call *ir.Value) *ir.Value {
	x, less := call.Args[0], ir.SLT
	if x.Type.Scalar().Kind == ir.Float {
		less = ir.FOLT
	}
	holds := func(x, y *ir.Value) *ir.Value { return c.Cast(ir.OpZExt, c.Compare(less, x, y), call.Type) }
	return c.Binary(ir.OpSub, holds(c.Zero(x.Type), x), holds(x, c.Zero(x.Type)))
}

// columns returns the columns of a matrix that is held in a vector, or nil if that has not so many of them and of rows.
func (c *converter) columns(x, rows, count *ir.Value) [][]*ir.Value {
	if lanes := uint64(x.Type.Lanes()); rows.Op != ir.OpConst || count.Op != ir.OpConst || rows.Imm > lanes || rows.Imm*count.Imm != lanes {
		return nil
	}
	return slices.Collect(slices.Chunk(opt.Parts(c.Builder, x), int(rows.Imm)))
}

func (c *converter) transpose(call *ir.Value) *ir.Value {
	columns := c.columns(call.Args[0], call.Args[1], call.Args[2])
	if columns == nil || call.Type != call.Args[0].Type || call.Type.Kind != ir.Vector {
		return c.reject(call, "needs a vector of as many rows and columns as it is told")
	}
	return c.Construct(call.Type, slices.Concat(opt.Transposed(columns)...)...)
}

func (c *converter) multiply(call *ir.Value) *ir.Value {
	x, y := c.columns(call.Args[0], call.Args[2], call.Args[3]), c.columns(call.Args[1], call.Args[3], call.Args[4])
	if x == nil || y == nil || x[0][0].Type != y[0][0].Type || call.Type != c.Vector(x[0][0].Type, len(x[0])*len(y)) {
		return c.reject(call, "needs vectors of as many rows and columns as it is told")
	}
	var products []*ir.Value
	rows := opt.Transposed(x)
	for _, column := range y {
		for _, row := range rows {
			products = append(products, c.dotOf(row, column))
		}
	}
	return c.Construct(call.Type, products...)
}

func (c *converter) splitDouble(call *ir.Value) *ir.Value {
	x := call.Args[0]
	t := c.WithScalar(x.Type, c.I32)
	if call.Type != c.Tuple(t, t) {
		return c.reject(call, "must give two 32-bit halves")
	}
	return c.Construct(call.Type, c.GPU(ir.DoubleLow, t, x), c.GPU(ir.DoubleHigh, t, x))
}

// fromTop finds a bit, and counts from the most significant one as these intrinsics do.
func (c *converter) fromTop(call *ir.Value, op ir.GPUOp) *ir.Value {
	return Mirror(c.Builder, c.GPU(op, call.Type, call.Args[0]), call.Args[0].Type.Scalar().Bits)
}

// Mirror counts the position of a bit from the other end of an integer. It keeps -1,
// which stands for no bit.
func Mirror(b *ir.Builder, position *ir.Value, bits int) *ir.Value {
	none := b.ConstInt(position.Type, -1)
	mirrored := b.Binary(ir.OpSub, b.ConstInt(position.Type, int64(bits-1)), position)
	return b.Select(b.Compare(ir.EQ, position, none), none, mirrored)
}
