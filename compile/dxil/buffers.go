package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// wideModel is the x of the first shader model 6.x that reads 64 bits of a buffer at once.
const wideModel = 3

func (l *lowering) lowerBuffer(v *ir.Value) *ir.Value {
	if v.GPU() == ir.NonUniform {
		return v.Args[0]
	} else if v.Args[0].Type.Kind != ir.Handle {
		return l.unsupported(v.Type, v.GPU().String())
	}
	handle := v.Args[0]
	switch r := l.resourceAt(handle); v.GPU() {
	case ir.RawLoad, ir.RawStore:
		if !r.isRawOrStructured() {
			return l.unsupported(v.Type, "a raw access to "+r.String())
		}
		at := position{handle, v.Operand("element"), offset{}.plus(l.word(v.Args[1]), 1)}
		if v.GPU() == ir.RawStore {
			return l.storeRaw(at, l.scalars(v.Args[2]))
		}
		return l.withStatus(v.Type, func(t *ir.Type) fetched {
			return l.loadRaw(at, t.Scalar(), t.Repeats())
		})
	case ir.BufferStatus:
		at := position{handle: handle, element: v.Args[1]}
		if r.kind == dxbc.KindRawBuffer {
			at = position{handle: handle, offset: offset{}.plus(l.word(v.Args[1]), 1)}
		}
		return l.status(l.loadRaw(at, l.I32, 1), v.Type)
	case ir.UpdateCounter:
		if r.kind != dxbc.KindStructuredBuffer && !l.isFixture() {
			l.failf(v.Pos, "%s is not a structured buffer, so it has no counter", r)
		}
		return l.call(dxop.BufferUpdateCounter, nil, v.Type, l.writable(handle), l.byte(int(v.Args[1].Int64())))
	case ir.BufferSize:
		return l.dimension(handle, nil, 0, v.Type)
	}
	return l.unsupported(v.Type, v.GPU().String())
}

// writable is handle for a resource that is about to be changed.
func (l *lowering) writable(v *ir.Value) *ir.Value {
	if r := l.resourceAt(v); r.class != dxbc.ClassUAV && !l.isFixture() {
		l.failf(l.Pos, "%s is read-only", r)
	}
	return l.handle(v)
}

// fetched is the scalars that were read from a resource, and the results that they came from.
type fetched struct{ scalars, results []*ir.Value }

// withStatus builds the result of a read, which may be a pair of the value and whether
// its memory was mapped.
func (l *lowering) withStatus(t *ir.Type, read func(t *ir.Type) fetched) *ir.Value {
	value, isPair := t, t.Kind == ir.Struct && t.Name == ""
	if isPair {
		value = t.Fields[0]
	}
	got := read(value)
	built := l.assemble(value, func(i int, scalar *ir.Type) *ir.Value {
		return l.convert(got.scalars[min(i, len(got.scalars)-1)], scalar)
	})
	if isPair {
		return l.Construct(t, built, l.status(got, t.Fields[1]))
	}
	return built
}

// status returns 1 if a read found all its memory mapped, and else 0. The validator lets
// nothing but this test see the status itself.
func (l *lowering) status(got fetched, t *ir.Type) *ir.Value {
	var all *ir.Value
	for _, result := range got.results {
		mapped := l.call(dxop.CheckAccessFullyMapped, l.I32, l.Bool, l.Extract(result, 4))
		if all != nil {
			mapped = l.Binary(ir.OpAnd, all, mapped)
		}
		all = mapped
	}
	return l.convert(all, t)
}

// position is a place in a raw or structured buffer.
type position struct {
	handle  *ir.Value
	element *ir.Value // nil in a raw buffer
	offset  offset
}

func (at position) add(bytes int) position {
	return position{at.handle, at.element, at.offset.add(bytes)}
}

func (l *lowering) coordinates(at position) []*ir.Value {
	if at.element == nil {
		return []*ir.Value{l.sum(at.offset, 1), l.Undef(l.I32)}
	}
	return []*ir.Value{l.word(at.element), l.sum(at.offset, 1)}
}

// alignmentAt returns what an access to a t may assume. A raw buffer promises only words.
func (l *lowering) alignmentAt(at position, t *ir.Type) *ir.Value {
	if at.element == nil {
		return l.Const32(min(t.Bits/8, 4))
	}
	return l.Const32(t.Bits / 8)
}

func (a *address) position() position {
	return position{a.root.Args[0], a.root.Operand("index"), a.offset}
}

func (l *lowering) storeBuffer(a address, value *ir.Value) *ir.Value {
	scalars := l.scalars(value)
	if !a.isScattered() {
		l.storeColumns()
		return l.storeRaw(a.position(), scalars)
	}
	l.storeRow(a, scalars)
	return nil
}

func (l *lowering) loadBuffer(a address, t *ir.Type) *ir.Value {
	var scalars []*ir.Value
	if !a.isScattered() {
		scalars = l.loadRaw(a.position(), t.Scalar(), t.Lanes()).scalars
	}
	return l.assemble(t, func(i int, scalar *ir.Type) *ir.Value {
		if a.isScattered() {
			return l.convert(l.loadFromColumn(a, i, scalar), scalar)
		}
		return l.convert(scalars[i], scalar)
	})
}

// loadRaw reads n adjacent scalars, four at a time.
func (l *lowering) loadRaw(at position, scalar *ir.Type, n int) (got fetched) {
	t := l.types.inBuffer(scalar)
	if t.Bits == 64 && l.model < wideModel {
		words := l.loadRaw(at, l.I32, 2*n)
		return fetched{l.joinWords(words.scalars, t), words.results}
	}
	size := t.Bits / 8
	for ; len(got.scalars) < n; at = at.add(4 * size) {
		count := min(n-len(got.scalars), 4)
		op, args := dxop.BufferLoad, append([]*ir.Value{l.handle(at.handle)}, l.coordinates(at)...)
		if l.model >= dxop.RawBufferLoad.Model() {
			op, args = dxop.RawBufferLoad, append(args, l.byte(1<<count-1), l.alignmentAt(at, t))
		}
		result := l.call(op, t, l.types.texels(t), args...)
		got = fetched{append(got.scalars, l.fields(result, count, t)...), append(got.results, result)}
	}
	return got
}

func (l *lowering) storeRaw(at position, scalars []*ir.Value) *ir.Value {
	t := l.types.inBuffer(scalars[0].Type)
	if scalars = l.convertAll(scalars, t); t.Bits == 64 && l.model < wideModel {
		scalars, t = l.splitWords(scalars), l.I32
	}
	for values := range slices.Chunk(scalars, 4) {
		op, args := dxop.BufferStore, append([]*ir.Value{l.writable(at.handle)}, l.coordinates(at)...)
		args = append(append(args, l.padded(values, 4, t)...), l.byte(1<<len(values)-1))
		if l.model >= dxop.RawBufferStore.Model() {
			op, args = dxop.RawBufferStore, append(args, l.alignmentAt(at, t))
		}
		l.do(op, t, args...)
		at = at.add(t.Bits / 2)
	}
	return nil
}

// joinWords makes a 64-bit value of each two words.
func (l *lowering) joinWords(words []*ir.Value, t *ir.Type) (values []*ir.Value) {
	for pair := range slices.Chunk(words, 2) {
		if t.Kind == ir.Float {
			values = append(values, l.call(dxop.MakeDouble, t, t, pair...))
			continue
		}
		high := l.Binary(ir.OpShl, l.Cast(ir.OpZExt, pair[1], t), l.Const(t, 32))
		values = append(values, l.Binary(ir.OpOr, l.Cast(ir.OpZExt, pair[0], t), high))
	}
	return values
}

func (l *lowering) splitWords(values []*ir.Value) (words []*ir.Value) {
	for _, x := range values {
		if x.Type.Kind == ir.Float {
			words = append(words, l.fields(l.splitDouble(x), 2, l.I32)...)
		} else {
			words = append(words, l.word(x), l.word(l.Binary(ir.OpLShr, x, l.Const(x.Type, 32))))
		}
	}
	return words
}

// loadConstants reads from a cbuffer or tbuffer, which gives a whole row at a time.
func (l *lowering) loadConstants(a address, t *ir.Type) *ir.Value {
	r, handle := l.resourceAt(a.root.Args[0]), l.handle(a.root.Args[0])
	if i := r.contents.FieldAt(a.offset.constant); i >= 0 {
		r.fieldsRead[r.contents.Fields[i].Offset] = true
	}
	stored := l.types.inBuffer(t.Scalar())
	if stored.Bits == 16 && !l.Shader.Native16Bit && !l.isFixture() {
		l.failf(l.Pos, "reading 16 bits of %s needs the module flag dx.nativelowprec", r)
	}
	size := stored.Bits / 8
	var columns func(i int) *ir.Value
	var current offset
	return l.assemble(t, func(i int, scalar *ir.Type) *ir.Value {
		row, column := a.lane(i).divide(layout.Row)
		if column.terms != nil && (size == 8 || l.fromLLVM) { // a vector of these, or an offset in bytes, may span rows
			bytes := l.sum(a.lane(i), 1)
			row = offset{}.plus(l.Binary(ir.OpLShr, bytes, l.Const32(4)), 1)
			column = offset{}.plus(l.Binary(ir.OpAnd, bytes, l.Const32(layout.Row-1)), 1)
		}
		if row.terms == nil && (row.constant < 0 || row.constant*layout.Row >= r.contents.Size) && !l.isFixture() {
			l.failf(l.Pos, "this reads past the end of %s", r)
		}
		if columns == nil || !row.equals(current) {
			columns, current = l.constantRow(r, handle, l.sum(row, 1), stored), row
		}
		return l.convert(l.pick(column, size, layout.Row/size, columns), scalar)
	})
}

// constantRow reads a row, and returns a function that gives each t in it.
func (l *lowering) constantRow(r *resource, handle, row *ir.Value, t *ir.Type) func(i int) *ir.Value {
	if r.kind == dxbc.KindCBuffer {
		result := l.call(dxop.CBufferLoadLegacy, t, l.types.constantRow(t), handle, row)
		return func(i int) *ir.Value { return l.field(result, i, t) }
	}
	words := l.fields(l.call(dxop.BufferLoad, l.I32, l.types.texels(l.I32), handle, row, l.Undef(l.I32)), 4, l.I32)
	return func(i int) *ir.Value {
		if t.Bits == 64 {
			return l.joinWords(words[2*i:2*i+2], t)[0]
		}
		word := l.Binary(ir.OpLShr, words[i*t.Bits/32], l.Const32(i*t.Bits%32))
		return l.convert(l.convert(word, l.Int(t.Bits)), t)
	}
}

// atomicOps numbers the operations of AtomicBinOp from 1.
var atomicOps = [ir.NumRMWs]int{
	ir.RMWAdd: 1, ir.RMWAnd: 2, ir.RMWOr: 3, ir.RMWXor: 4, ir.RMWMin: 5, ir.RMWMax: 6, ir.RMWUMin: 7, ir.RMWUMax: 8,
	ir.RMWXchg: 9,
}

// atomicInteger returns the integer type that an atomic operation works on.
func (l *lowering) atomicInteger(v *ir.Value) *ir.Type {
	t := v.Args[1].Type
	if v.Op == ir.OpAtomicRMW && v.RMW() == ir.RMWSub {
		v.Imm, v.Args[1] = uint64(ir.RMWAdd), l.Binary(ir.OpSub, l.Zero(t), v.Args[1])
	}
	switch {
	case v.Op == ir.OpAtomicRMW && atomicOps[v.RMW()] == 0:
		l.unsupported(t, "atomicrmw "+v.RMW().String())
	case t.Bits == 64 && !l.annotatesHandles():
		l.failf(v.Pos, "a 64-bit atomic operation needs shader model 6.6")
	case t.Bits < 32 || isOddInteger(t):
		l.unsupported(t, "an atomic operation on fewer than 32 bits")
	}
	return l.Int(t.Bits)
}

func (l *lowering) atomic(v *ir.Value, a address) *ir.Value {
	handle, t := l.writable(a.root.Args[0]), v.Args[1].Type
	integer := l.atomicInteger(v)
	var at []*ir.Value
	if a.root.GPU() == ir.TexelPointer {
		at = l.padded(l.convertAll(l.scalars(a.root.Args[1]), l.I32), 3, l.I32)
	} else {
		at = l.padded(l.coordinates(a.position()), 3, l.I32)
	}
	if r := l.resourceAt(a.root.Args[0]); integer.Bits == 64 && !l.isSeenAsHeap(r) {
		r.atomic64 = true
	}
	operands := l.convertAll(v.Args[1:], integer)
	if v.Op == ir.OpAtomicRMW {
		args := slices.Concat([]*ir.Value{handle, l.Const32(atomicOps[v.RMW()] - 1)}, at, operands)
		return l.convert(l.call(dxop.AtomicBinOp, integer, integer, args...), t)
	}
	old := l.call(dxop.AtomicCompareExchange, integer, integer, slices.Concat([]*ir.Value{handle}, at, operands)...)
	return l.exchanged(v, old, operands[0])
}

// exchanged builds the result of a cmpxchg.
func (l *lowering) exchanged(v, old, expected *ir.Value) *ir.Value {
	return l.Construct(v.Type, l.convert(old, v.Type.Fields[0]), l.Compare(ir.EQ, old, expected))
}
