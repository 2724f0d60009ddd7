package lower

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// atomic lowers an atomicrmw or a cmpxchg. A lowered cmpxchg gives only the old value.
func (l *lowerer) atomic(v *ir.Value, p place) *ir.Value {
	operand, out := v.Args[1], &l.out.Interface
	bits := abi.Bits(operand.Type)
	var old *ir.Value
	switch {
	case bits > 64 || p.align < bits/8:
		return l.fail(v.Type, "an atomic of %d bits that is aligned to %d bytes is not supported", bits, p.align)
	case p.space == abi.Private:
		old = l.privateAtomic(v, p)
	case p.space == abi.Flat && bits == 64 && (out.FlatScratch || out.Kind == abi.Callable):
		isPrivate := l.leadsTo(abi.Private, p.address) // where the hardware has only those of 32 bits
		old = l.when(isPrivate, l.Undef(operand.Type), func() *ir.Value { return l.privateAtomic(v, p) })
		old = l.when(l.Not(isPrivate), old, func() *ir.Value { return l.publicAtomic(v, p) })
	default:
		old = l.publicAtomic(v, p)
	}
	if v.Op == ir.OpCmpXchg {
		return l.Construct(v.Type, old, l.Compare(ir.EQ, old, operand))
	}
	return old
}

// privateAtomic is for memory that no other lane can see.
func (l *lowerer) privateAtomic(v *ir.Value, p place) *ir.Value {
	old := l.load(l.Func.NewValue(ir.OpLoad, v.Args[1].Type, v.Args[0]), p)
	l.store(l.Func.NewValue(ir.OpStore, l.Void, l.updated(v, old), v.Args[0]), p)
	return old
}

// publicAtomic keeps an atomic that the hardware has, and makes any other a loop round a compare-and-swap.
func (l *lowerer) publicAtomic(v *ir.Value, p place) *ir.Value {
	switch operand := v.Args[1]; {
	case abi.Bits(operand.Type) < 32:
	case v.Op == ir.OpCmpXchg:
		return l.access(v, operand.Type, p, l.pointer(p), operand, v.Args[2])
	case l.hasAtomic(v, p.space):
		return l.access(v, operand.Type, p, l.pointer(p), operand)
	}
	return l.swapUntilDone(v, p)
}

// hasAtomic allows for PCIe, which carries only integer additions and swaps. The newest
// processors do the others in their own cache if the scope ends at the device.
func (l *lowerer) hasAtomic(v *ir.Value, space ir.Space) bool {
	isNew, isCoarse := l.t.IsCDNA3() || l.t.Generation >= isa.GFX12, v.Attachment("amdgpu.no.fine.grained.memory") != nil
	switch op, t := v.RMW(), v.Type; {
	case t.Kind == ir.Vector:
		return false
	case space == abi.Shared:
		return l.t.Op(mir.AtomicName("ds", op, abi.Bits(t), true)) != nil && (op != ir.RMWFAdd || t == l.F32)
	case op == ir.RMWFAdd: // older ones flush denormals
		return space == abi.Global && t == l.F32 && isNew && isCoarse
	case l.t.Op(mir.AtomicName("buffer", op, abi.Bits(t), true)) == nil:
		return false
	default:
		return op == ir.RMWAdd || op == ir.RMWXchg || space == abi.Buffer || isCoarse ||
			v.Attachment("amdgpu.no.remote.memory") != nil || isNew && v.Atomic.Scope != mir.ScopeSystem
	}
}

// swapUntilDone works on the aligned dword that holds a value of fewer bits.
func (l *lowerer) swapUntilDone(v *ir.Value, p place) *ir.Value {
	t := v.Args[1].Type
	unit, position := l.Int(max(abi.Bits(t), 32)), l.Const32(0)
	if p.align < 4 {
		position = l.shl(l.and(l.zext(p.address, l.I32), l.Const32(3)), 3)
		p.address, p.align = l.and(p.address, l.like(p.address, -4)), 4
	}
	position = l.zext(position, unit)
	valueIn := func(word *ir.Value) *ir.Value { return l.fromWords(l.words(l.Binary(ir.OpLShr, word, position)), t) }
	first := l.load(l.Func.NewValue(ir.OpLoad, unit, v.Args[0]), p)
	found := l.loop([]*ir.Value{first}, func(state []*ir.Value) ([]*ir.Value, *ir.Value) {
		expected := state[0]
		next := l.fromWords(l.words(l.updated(v, valueIn(expected))), l.Int(abi.Bits(t)))
		if next.Type != unit {
			field := l.Binary(ir.OpShl, l.Const(unit, 1<<abi.Bits(t)-1), position)
			next = l.or(l.and(expected, l.Not(field)), l.Binary(ir.OpShl, l.zext(next, unit), position))
		}
		swap := l.access(v, unit, p, l.pointer(p), expected, next)
		swap.Op, swap.Imm = ir.OpCmpXchg, 0
		return []*ir.Value{swap}, l.Compare(ir.NE, swap, expected)
	})
	return valueIn(found[0])
}

// updated returns what an atomic stores when it finds old.
func (l *lowerer) updated(v, old *ir.Value) *ir.Value {
	if v.Op == ir.OpCmpXchg {
		return l.Select(l.Compare(ir.EQ, old, v.Args[1]), v.Args[2], old)
	}
	olds, operands := l.scalars(old), l.scalars(v.Args[1])
	return l.assemble(old.Type, false, func(*ir.Type) *ir.Value {
		x, y := olds[0], operands[0]
		olds, operands = olds[1:], operands[1:]
		return l.modified(v.RMW(), x, y)
	})
}

func (l *lowerer) modified(op ir.RMW, old, x *ir.Value) *ir.Value {
	switch op {
	case ir.RMWXchg:
		return x
	case ir.RMWNand:
		return l.Not(l.and(old, x))
	case ir.RMWUIncWrap:
		return l.Select(l.Compare(ir.UGE, old, x), l.like(x, 0), l.add(old, l.like(x, 1)))
	case ir.RMWUDecWrap:
		return l.Select(l.or(l.is(ir.EQ, old, 0), l.Compare(ir.UGT, old, x)), x, l.sub(old, l.like(x, 1)))
	case ir.RMWUSubCond:
		return l.Select(l.Compare(ir.UGE, old, x), l.sub(old, x), old)
	case ir.RMWUSubSat:
		return l.sub(old, l.apply(ir.UMin, old, x))
	case ir.RMWFMaximum:
		return l.keepingNaN(ir.FMax, old, x)
	case ir.RMWFMinimum:
		return l.keepingNaN(ir.FMin, old, x)
	}
	extremes := [ir.NumRMWs]ir.GPUOp{
		ir.RMWMax: ir.SMax, ir.RMWMin: ir.SMin, ir.RMWUMax: ir.UMax, ir.RMWUMin: ir.UMin, ir.RMWFMax: ir.FMax,
		ir.RMWFMin: ir.FMin,
	}
	if extremes[op] != ir.NotGPU {
		return l.apply(extremes[op], old, x)
	}
	return l.Binary([...]ir.Op{
		ir.RMWAdd: ir.OpAdd, ir.RMWSub: ir.OpSub, ir.RMWAnd: ir.OpAnd, ir.RMWOr: ir.OpOr, ir.RMWXor: ir.OpXor,
		ir.RMWFAdd: ir.OpFAdd, ir.RMWFSub: ir.OpFSub,
	}[op], old, x)
}

// translateScope replaces the module's number for a scope with the target's.
func (l *lowerer) translateScope(v *ir.Value) {
	name := l.Scopes[v.Atomic.Scope]
	switch strings.TrimSuffix(name, "-one-as") {
	case "singlethread", "wavefront":
		v.Atomic.Scope = mir.ScopeWave
	case "workgroup":
		v.Atomic.Scope = mir.ScopeGroup
	case "agent", "cluster":
		v.Atomic.Scope = mir.ScopeDevice
	case "", "one-as":
		v.Atomic.Scope = mir.ScopeSystem
	default:
		l.Pos = v.Pos
		l.fail(l.Void, "unknown synchronisation scope %q", name)
	}
}
