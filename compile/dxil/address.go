package dxil

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// offset is a constant plus multiples of indices. It stays symbolic until an access
// knows what it needs: bytes, a row and a column, or an element of an array.
type offset struct {
	constant int
	terms    []term
}

type term struct {
	index  *ir.Value // an i32
	stride int
}

func (o offset) plus(index *ir.Value, stride int) offset {
	if index.Op == ir.OpConst {
		o.constant += int(index.Int64()) * stride
	} else if stride != 0 {
		o.terms = append(slices.Clip(o.terms), term{index, stride})
	}
	return o
}

func (o offset) add(n int) offset { return offset{o.constant + n, o.terms} }

func (o offset) equals(other offset) bool {
	return o.constant == other.constant && slices.Equal(o.terms, other.terms)
}

// divide splits o into a number of whole units, and the offset within one.
func (o offset) divide(unit int) (whole, rest offset) {
	rest.constant = (o.constant%unit + unit) % unit
	whole.constant = (o.constant - rest.constant) / unit
	for _, t := range o.terms {
		if t.stride%unit == 0 {
			whole.terms = append(whole.terms, term{t.index, t.stride / unit})
		} else {
			rest.terms = append(rest.terms, t)
		}
	}
	return whole, rest
}

// scaled returns o*factor + inner.
func (o offset) scaled(factor int, inner offset) offset {
	inner.constant += o.constant * factor
	for _, t := range o.terms {
		inner = inner.plus(t.index, t.stride*factor)
	}
	return inner
}

// sum appends the computation of o, in units whose size is a power of two.
func (l *lowering) sum(o offset, unit int) *ir.Value {
	whole, rest := o.divide(unit)
	if rest.terms != nil {
		return l.Binary(ir.OpLShr, l.sum(o, 1), l.Const32(bits.TrailingZeros(uint(unit))))
	}
	var total *ir.Value
	add := func(x *ir.Value) {
		if total != nil {
			x = l.Binary(ir.OpAdd, total, x)
		}
		total = x
	}
	for _, t := range whole.terms {
		switch {
		case t.stride == 1:
			add(t.index)
		case t.stride&(t.stride-1) == 0:
			add(l.Binary(ir.OpShl, t.index, l.Const32(bits.TrailingZeros(uint(t.stride)))))
		default:
			add(l.Binary(ir.OpMul, t.index, l.Const32(t.stride)))
		}
	}
	if total == nil || whole.constant != 0 {
		add(l.Const32(whole.constant))
	}
	return total
}

// address is a pointer, traced back to where it starts.
type address struct {
	root   *ir.Value      // a variable, a parameter, or a GPU operation that points into a resource
	layout *layout.Layout // of the pointee
	offset offset         // in bytes
	vertex *ir.Value      // the first index into a stage variable that is Arrayed
	row    int            // the last index, or -1 if that is not constant
}

// lane returns the offset of lane i of the vector at a.
func (a *address) lane(i int) offset { return a.offset.add(i * a.layout.Stride) }

// isTraceable reports whether lowering replaces the accesses through a pointer. Others
// are left to legalize.
func (l *lowering) isTraceable(pointer *ir.Value) bool {
	root := pointer.Root()
	return root.Type.Space >= ir.SpaceInput && (root.Op == ir.OpGPU || root.Op == ir.OpGlobal) || l.variables[root] != nil
}

// trace finds where a pointer leads. t is the type that is accessed there.
func (l *lowering) trace(pointer *ir.Value, t *ir.Type) address {
	a, rule := l.walk(pointer)
	if a.layout.Type != t && (l.fromLLVM || a.layout.Type.Lanes() != t.Lanes()) {
		a.layout = l.layouts.Of(rule, t, false) // an opaque pointer says nothing of its pointee
	}
	return a
}

func (l *lowering) walk(pointer *ir.Value) (address, layout.Rule) {
	switch pointer.Op {
	case ir.OpBitcast, ir.OpAddrSpaceCast:
		return l.walk(pointer.Args[0])
	case ir.OpGEP:
		a, rule := l.walk(pointer.Args[0])
		if a.layout.Type != pointer.Elem() {
			a.layout = l.layouts.Of(rule, pointer.Elem(), false)
		}
		if len(pointer.Args) > 1 {
			a.offset = a.offset.plus(l.index(pointer.Args[1]), a.layout.Size)
		}
		for _, index := range pointer.Args[min(2, len(pointer.Args)):] {
			l.step(&a, l.index(index))
		}
		return a, rule
	}
	a := address{root: pointer}
	rule, rowMajor := l.memoryRule(), false
	switch g := pointer.Global(); {
	case pointer.GPU() == ir.BufferPointer:
		r := l.resourceAt(pointer.Args[0])
		a.layout, rule = r.contents, r.rule
	case pointer.GPU() == ir.RawPointer:
		a.offset = a.offset.plus(l.word(pointer.Args[1]), 1)
	case g != nil && g.Semantic != nil:
		rule, rowMajor = layout.Registers, g.Semantic.RowMajor
	case l.variables[pointer] != nil:
		a.layout = l.variables[pointer].layout
	}
	if a.layout == nil {
		a.layout = l.layouts.Of(rule, pointer.Type.Elem, rowMajor)
	}
	return a, rule
}

func (l *lowering) step(a *address, index *ir.Value) {
	switch g := a.root.Global(); {
	case g != nil && g.Semantic != nil && g.Semantic.Arrayed && a.vertex == nil:
		a.vertex, a.layout = index, a.layout.Elem
	case a.layout.Elem == nil:
		at, field := a.layout.Part(int(index.Imm))
		a.offset, a.layout = a.offset.add(at), field
	default:
		if a.row = -1; index.Op == ir.OpConst && index.Imm < uint64(a.layout.Type.Len) {
			a.row = int(index.Imm)
		}
		a.offset, a.layout = a.offset.plus(index, a.layout.Stride), a.layout.Elem
	}
}

// index returns a GEP's index as an i32. LLVM's are signed, and often widened to 64 bits.
func (l *lowering) index(x *ir.Value) *ir.Value {
	switch {
	case (x.Op == ir.OpZExt || x.Op == ir.OpSExt) && x.Args[0].Type == l.I32:
		return x.Args[0]
	case x.IsLocal() && x.Type.Sign == ir.Signless && x.Type.Bits < 32:
		return l.Cast(ir.OpSExt, x, l.I32)
	}
	return l.word(x)
}

// access lowers a load, store or atomic operation.
func (l *lowering) access(v *ir.Value) *ir.Value {
	t := v.AccessedType()
	if t.Holds(ir.Handle) || t.Holds(ir.Pointer) {
		return l.unsupported(v.Type, "a resource or pointer in memory that is indexed at run time")
	}
	a := l.trace(v.Address(), t)
	switch space := a.root.Type.Space; {
	case l.variables[a.root] != nil:
		return l.accessVariable(v, a)
	case v.Op == ir.OpLoad && (space == ir.SpaceInput || space == ir.SpaceOutput):
		return l.loadStage(a, t)
	case v.Op == ir.OpStore && space == ir.SpaceOutput:
		return l.storeStage(a, v.Args[0])
	case a.root.Op != ir.OpGPU:
	case isOddInteger(t.Scalar()), l.fromLLVM && t.Kind == ir.Vector && t.Elem.IsBool(): // LLVM packs those lanes as bits
		return l.unsupported(v.Type, "reaching a resource in pieces of "+strconv.Itoa(t.Scalar().Bits)+" bits")
	case v.Op != ir.OpLoad && v.Op != ir.OpStore:
		return l.atomic(v, a)
	case v.Op == ir.OpLoad && l.resourceAt(a.root.Args[0]).kind >= dxbc.KindCBuffer:
		return l.loadConstants(a, t)
	case !l.resourceAt(a.root.Args[0]).isRawOrStructured():
	case v.Op == ir.OpLoad:
		return l.loadBuffer(a, t)
	default:
		return l.storeBuffer(a, v.Args[0])
	}
	return l.unsupported(v.Type, "this "+v.Op.String())
}

// pick returns the choice that a column within a row names.
func (l *lowering) pick(column offset, size, columns int, choice func(i int) *ir.Value) *ir.Value {
	if column.terms == nil {
		return choice(column.constant / size)
	}
	index, picked := l.sum(column, size), choice(0)
	for i := 1; i < columns; i++ {
		picked = l.Select(l.Compare(ir.EQ, index, l.Const32(i)), choice(i), picked)
	}
	return picked
}
