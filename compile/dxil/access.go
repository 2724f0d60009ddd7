package dxil

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// accessVariable lowers a load, store or atomic operation to ones on the scalars that a variable is stored as.
func (l *lowering) accessVariable(v *ir.Value, a address) *ir.Value {
	variable := l.variables[a.root]
	switch v.Op {
	case ir.OpLoad:
		return l.assemble(v.Type, func(i int, t *ir.Type) *ir.Value { return l.loadScalar(variable, a.lane(i), t) })
	case ir.OpStore:
		for i, x := range l.scalars(v.Args[0]) {
			l.storeScalar(variable, a.lane(i), x)
		}
		return nil
	}
	return l.sharedAtomic(v, l.pointerTo(variable, a.offset, v.Args[1].Type))
}

// overlapped returns the scalar that an access to a t meets, and how many bytes into it. LLVM merges
// and narrows accesses, so that may be of another size. Otherwise it is t itself.
func (l *lowering) overlapped(v *variable, at offset, t *ir.Type) (scalar *ir.Type, skipped int) {
	isPlain := func(t *ir.Type) bool { return t.Bits == 8 || t.Bits >= 16 && !isOddInteger(t) }
	if l.fromLLVM && isPlain(t) {
		p, _ := v.locate(at, t)
		n := p.bytes.constant
		if isPlain(p.layout.Type) && p.bytes.terms == nil && n >= 0 && n < p.layout.Size && n%(t.Bits/8) == 0 {
			return p.layout.Type, n
		}
	}
	return t, 0
}

func (l *lowering) loadScalar(v *variable, at offset, t *ir.Type) *ir.Value {
	switch stored, skipped := l.overlapped(v, at, t); {
	case stored.Bits < t.Bits:
		half := l.Int(t.Bits / 2)
		return l.repack(l.Construct(l.Vector(half, 2), l.loadScalar(v, at, half), l.loadScalar(v, at.add(half.Bits/8), half)), t)
	case stored.Bits > t.Bits:
		parts := l.repack(l.loadScalar(v, at.add(-skipped), stored), l.Vector(t, stored.Bits/t.Bits))
		return opt.Part(l.Builder, parts, 8*skipped/t.Bits)
	}
	pointer := l.pointerTo(v, at, t)
	if pointer == nil {
		return l.Zero(t)
	}
	load := l.Load(l.storedAs(pointer, t), pointer)
	load.SetAlign(l.alignment(pointer.Type.Elem))
	return l.convert(load, t)
}

func (l *lowering) storeScalar(v *variable, at offset, x *ir.Value) {
	if stored, _ := l.overlapped(v, at, x.Type); stored.Bits < x.Type.Bits {
		for i, half := range l.scalars(l.repack(x, l.Vector(l.Int(x.Type.Bits/2), 2))) {
			l.storeScalar(v, at.add(i*half.Type.Bits/8), half)
		}
	} else if pointer := l.pointerTo(v, at, x.Type); pointer != nil {
		l.Store(l.convert(x, l.storedAs(pointer, x.Type)), pointer).SetAlign(l.alignment(pointer.Type.Elem))
	}
}

// storedAs returns the type to load or store for an access to a t. It is t itself, sign
// and all, unless the storage has another.
func (l *lowering) storedAs(pointer *ir.Value, t *ir.Type) *ir.Type {
	if stored := pointer.Type.Elem; l.types.value(t) != stored {
		return stored
	}
	return t
}

// sharedAtomic does an atomic operation on groupshared memory, where floats go as integers.
func (l *lowering) sharedAtomic(v, pointer *ir.Value) *ir.Value {
	if pointer == nil || pointer.Type.Space != ir.SpaceShared {
		l.failf(v.Pos, "an atomic operation needs a place in a groupshared variable or a writable resource")
		return v
	}
	t := v.Args[1].Type
	integer := l.atomicInteger(v)
	if pointer.Type.Elem != integer {
		pointer = l.Cast(ir.OpBitcast, pointer, l.Pointer(integer, ir.SpaceShared))
	}
	args := append([]*ir.Value{pointer}, l.convertAll(v.Args[1:], integer)...)
	if v.Op == ir.OpAtomicRMW {
		old := l.Like(v, integer, args...)
		old.Atomic = ir.Atomic{Ordering: ir.Sequential}
		return l.convert(old, t)
	}
	pair := l.Like(v, l.Tuple(integer, l.Bool), args...)
	pair.Atomic, pair.Imm = ir.Atomic{Ordering: ir.Sequential}, uint64(ir.Sequential)
	return l.exchanged(v, l.Extract(pair, 0), args[1])
}
