package lower

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// place is an expression whose subscripts have been evaluated, so that it can be read and
// written any number of times. The checker has made sure that only writable ones are written.
type place interface {
	load(f *function) *ir.Value
	store(f *function, v *ir.Value)
}

// The places, besides those of stage variables.
type (
	memory struct{ pointer *ir.Value }

	// held is a value that is in no memory.
	held struct{ value *ir.Value }

	// piece is a part of something that has no address. Writing it rewrites the whole.
	piece struct {
		whole place
		index *ir.Value
	}

	// lanes are some components of a vector or matrix, counted row by row.
	lanes struct {
		whole place
		shape types.Type // of the whole
		picks []int
	}

	bitField struct {
		unit  place
		field *types.Field
	}

	// recast is a place seen through a cast.
	recast struct {
		whole    place
		from, to types.Type
	}

	texel struct{ handle, coordinate, level *ir.Value }
)

func (m memory) load(f *function) *ir.Value     { return f.Load(m.pointer.Type.Elem, m.pointer) }
func (m memory) store(f *function, v *ir.Value) { f.Store(v, m.pointer) }

func (h held) load(*function) *ir.Value { return h.value }
func (held) store(*function, *ir.Value) {}

func (p piece) load(f *function) *ir.Value { return f.extract(p.whole.load(f), p.index) }

func (p piece) store(f *function, v *ir.Value) {
	switch whole := p.whole.load(f); {
	case p.index.Op == ir.OpConst:
		p.whole.store(f, f.Insert(whole, v, int(p.index.Imm)))
	case whole.Type.Kind == ir.Vector:
		p.whole.store(f, f.Emit(ir.OpInsertElement, whole.Type, whole, v, p.index))
	default:
		copied := f.spill(whole)
		f.Store(v, f.PartPointer(copied.pointer, p.index))
		p.whole.store(f, copied.load(f))
	}
}

func (f *function) extract(whole, index *ir.Value) *ir.Value {
	switch {
	case index.Op == ir.OpConst:
		return f.Part(whole, int(index.Imm))
	case whole.Type.Kind == ir.Vector:
		return f.Emit(ir.OpExtractElement, whole.Type.Elem, whole, index)
	}
	return memory{f.PartPointer(f.readable(whole).pointer, index)}.load(f)
}

// spill copies a value into a new variable.
func (f *function) spill(v *ir.Value) memory {
	m := memory{f.Alloca("", v.Type)}
	m.store(f, v)
	return m
}

// readable gives a value an address that is never written through.
func (f *function) readable(v *ir.Value) memory {
	if v.IsLocal() {
		return f.spill(v)
	}
	if f.tables[v] == nil {
		g := f.NewGlobal(f.unique("table"), v.Type, ir.SpacePrivate)
		g.Linkage, g.Init, g.Constant, f.tables[v] = ir.Internal, v, true, g
	}
	return memory{f.tables[v].Value}
}

func (p lanes) load(f *function) *ir.Value {
	if p.shape.Kind != types.KindMatrix {
		return f.Pick(p.whole.load(f), p.picks...)
	}
	return f.Build(f.vector(p.shape.Scalar, len(p.picks)), func(i int) *ir.Value { return p.lane(f, i).load(f) })
}

// store leaves the other components alone in memory that other threads can see.
func (p lanes) store(f *function, v *ir.Value) {
	if isShared(p.whole) || p.shape.Kind == types.KindMatrix || len(p.picks) == 1 {
		for i := range p.picks {
			p.lane(f, i).store(f, f.Part(v, i))
		}
		return
	}
	t := f.typeOf(p.shape)
	parts := make([]*ir.Value, t.Len)
	for i, lane := range p.picks {
		parts[lane] = f.Part(v, i)
	}
	var old *ir.Value
	if len(p.picks) < t.Len {
		old = p.whole.load(f)
	}
	p.whole.store(f, f.Build(t, func(lane int) *ir.Value {
		if parts[lane] == nil {
			return f.Part(old, lane)
		}
		return parts[lane]
	}))
}

// lane returns the place of the component that is picked at position i.
func (p lanes) lane(f *function, i int) place {
	whole, shape, columns := p.whole, p.shape, int(p.shape.Cols)
	if shape.Kind == types.KindMatrix {
		whole, shape = f.part(whole, shape, f.Const32(p.picks[i]/columns)), shape.Part()
	}
	return f.part(whole, shape, f.Const32(p.picks[i]%columns))
}

func isShared(p place) bool {
	m, ok := p.(memory)
	return ok && m.pointer.Type.Space != ir.SpacePrivate
}

func (b bitField) load(f *function) *ir.Value { return f.readBits(b.unit.load(f), b.field) }

func (b bitField) store(f *function, v *ir.Value) {
	b.unit.store(f, f.writeBits(b.unit.load(f), b.field, v))
}

func (f *function) readBits(unit *ir.Value, field *types.Field) *ir.Value {
	t := f.typeOf(field.Type)
	if t.Sign == ir.Signed && (field.Type.Kind != types.KindEnum || !field.Type.Natural) {
		top := f.OperateWith(token.Shl, f.Convert(unit, t), float64(t.Bits-field.Shift-field.Width))
		return f.OperateWith(token.Shr, top, float64(t.Bits-field.Width))
	}
	low := f.Binary(ir.OpLShr, unit, f.Const(unit.Type, uint64(field.Shift)))
	return f.Convert(f.Binary(ir.OpAnd, low, f.Const(unit.Type, widthMask(field))), t)
}

func (f *function) writeBits(unit *ir.Value, field *types.Field, v *ir.Value) *ir.Value {
	mask := widthMask(field) << field.Shift
	moved := f.OperateWith(token.Shl, f.Convert(v, unit.Type), float64(field.Shift))
	kept := f.Binary(ir.OpAnd, unit, f.Const(unit.Type, ^mask))
	return f.Binary(ir.OpOr, kept, f.Binary(ir.OpAnd, moved, f.Const(unit.Type, mask)))
}

func (r recast) load(f *function) *ir.Value { return f.convert(r.whole.load(f), r.from, r.to) }

func (r recast) store(f *function, v *ir.Value) {
	if r.to.NumLeaves() < r.from.NumLeaves() {
		r.whole.store(f, f.overlay(typedValue{r.from, r.whole.load(f)}, typedValue{r.to, v}))
	} else {
		r.whole.store(f, f.convert(v, r.to, r.from))
	}
}

func (t texel) load(f *function) *ir.Value {
	return f.GPU(ir.TexelLoad, t.handle.Type.Elem, t.handle, t.coordinate, t.level)
}

func (t texel) store(f *function, v *ir.Value) {
	f.GPU(ir.TexelStore, f.Void, t.handle, t.coordinate, v, t.level)
}

// part returns the place of an element, row, component or unit of storage of a whole of type t.
func (f *function) part(whole place, t types.Type, index *ir.Value) place {
	isVector := t.Kind == types.KindVector || t.Kind == types.KindScalar
	if isVector && t.Cols == 1 {
		return whole
	}
	switch whole := whole.(type) {
	case memory:
		if !isVector || isShared(whole) {
			return memory{f.PartPointer(whole.pointer, index)}
		}
	case held:
		if index.Op == ir.OpConst || isVector {
			return held{f.extract(whole.value, index)}
		}
		return memory{f.PartPointer(f.readable(whole.value).pointer, index)}
	case lanes:
		if index.Op == ir.OpConst {
			return whole.lane(f, int(index.Imm))
		}
	case stagePlace:
		if p := whole.part(f, index); p != nil {
			return p
		}
	}
	return piece{whole, index}
}

// place evaluates an expression as far as it can without reading it.
func (f *function) place(e tree.Expr) place {
	switch e := e.(type) {
	case *tree.Ref:
		return f.variable(e.Var)
	case *tree.Field:
		unit := f.part(f.place(e.X), e.X.Type(), f.Const32(e.Field.Slot))
		if e.Field.Width > 0 {
			return bitField{unit, e.Field}
		}
		return unit
	case *tree.Index:
		return f.element(e)
	case *tree.Swizzle:
		return f.swizzle(e)
	case *tree.Contents:
		if e.Handle.Type().Kind == types.KindAddress {
			return memory{f.AtAddress(f.value(e.Handle), f.typeOf(e.T))}
		}
		handle, index, space := f.loose(e.Handle), f.optional(e.Index), ir.SpaceBuffer
		if e.Index == nil {
			space = ir.SpaceConstants
		}
		f.Pos = e.At
		return memory{f.GPU(ir.BufferPointer, f.Pointer(handle.Type.Elem, space), handle, index)}
	case *tree.Texel:
		return texel{f.loose(e.Handle), f.value(e.Coordinate), f.optional(e.Level)}
	case *tree.Assign:
		if !e.GivesOld {
			target, _ := f.assign(e)
			return target
		}
	case *tree.Convert:
		return f.recast(e.X, e.T)
	case *tree.Construct:
		if len(e.Args) == 1 && e.T.IsAggregate() {
			return f.recast(e.Args[0], e.T)
		}
	}
	return held{f.compute(e)}
}

func (f *function) recast(e tree.Expr, to types.Type) place {
	whole, from := f.place(e), e.Type()
	if from.IsNumeric() && to.NumLeaves() == 1 {
		whole, from = lanes{whole, from, []int{0}}.lane(f, 0), types.Of(from.Scalar)
	}
	if to.Kind == types.KindObject && from.Kind == types.KindObject || f.typeOf(from) == f.typeOf(to) {
		return whole
	}
	return recast{whole, from, to}
}

func (f *function) optional(e tree.Expr) *ir.Value {
	if e == nil {
		return f.Absent()
	}
	return f.value(e)
}

func (f *function) element(e *tree.Index) place {
	whole, index, t := f.place(e.X), f.value(e.Index), e.X.Type()
	if n := t.NumParts(); index.Op == ir.OpConst && n > 0 && index.Imm >= uint64(n) {
		if _, written := tree.Constant(e.Index); written {
			f.unit.Errorf(e.Index.Pos(), "index %d is out of bounds for '%v'", index.Int64(), t)
		}
		index = f.Const32(0) // reading there is undefined
	}
	f.Pos = e.At
	return f.part(whole, t, index)
}

func (f *function) swizzle(e *tree.Swizzle) place {
	p := lanes{f.place(e.X), e.X.Type(), e.Lanes}
	if inner, ok := p.whole.(lanes); ok {
		p = lanes{inner.whole, inner.shape, make([]int, len(e.Lanes))}
		for i, lane := range e.Lanes {
			p.picks[i] = inner.picks[lane]
		}
	}
	if len(p.picks) == 1 {
		return p.lane(f, 0)
	}
	return p
}

// variable returns a variable's place. One that only ever has its constant first value needs no memory.
func (f *function) variable(v *tree.Var) place {
	if p := f.places[v]; p != nil {
		return p
	}
	value, constant := v.Init.(*tree.Const)
	switch {
	case constant && (v.Storage == tree.Local || v.Storage == tree.Static) && (v.Const || !v.Written && !f.Plain):
		return held{f.constant(value)}
	case v.Storage == tree.Local:
		f.places[v] = f.allocate(v, f.typeOf(v.Type))
		return f.places[v]
	}
	return memory{f.global(v).Value}
}

func (f *function) allocate(v *tree.Var, t *ir.Type) memory {
	pointer := f.Alloca(v.Name, t)
	if v.Precise {
		pointer.Flags |= ir.Precise
	}
	return memory{pointer}
}

// bind gives a variable its first value. If that is also its last, the variable is just a name for it.
func (f *function) bind(v *tree.Var, value *ir.Value) {
	if v.Written {
		f.exact(value, v.Type)
	}
	if f.Plain || v.Written || v.Precise || v.Type.IsAggregate() {
		f.places[v] = f.allocate(v, value.Type)
		f.places[v].store(f, value)
	} else {
		f.places[v] = held{value}
	}
}

// precise marks a value, and so all that feeds it, as one that may not be computed in any other way.
func (f *function) precise(v *ir.Value) *ir.Value {
	m := f.spill(v)
	m.pointer.Flags |= ir.Precise
	return m.load(f)
}
