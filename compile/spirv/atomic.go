package spirv

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

var atomicOps = [ir.NumRMWs]spv.Op{
	ir.RMWXchg: spv.OpAtomicExchange, ir.RMWAdd: spv.OpAtomicIAdd, ir.RMWSub: spv.OpAtomicISub,
	ir.RMWAnd: spv.OpAtomicAnd, ir.RMWOr: spv.OpAtomicOr, ir.RMWXor: spv.OpAtomicXor,
	ir.RMWMax: spv.OpAtomicSMax, ir.RMWMin: spv.OpAtomicSMin, ir.RMWUMax: spv.OpAtomicUMax, ir.RMWUMin: spv.OpAtomicUMin,
}

func (e *emitter) atomic(v *ir.Value) value {
	p, t := e.placeOf(v.Args[0]), v.Args[1].Type
	stored := v.Args[0].Type.Elem
	if p.resource != nil && p.resource.handle.Resource.Shape == ir.RawBuffer {
		stored = e.m.I32
	}
	scope := spv.ScopeDevice
	switch p.class {
	case spv.StorageClassWorkgroup, spv.StorageClassTaskPayloadWorkgroupEXT:
		scope = spv.ScopeWorkgroup
	case spv.StorageClassFunction, spv.StorageClassPrivate:
		e.failf(v.Pos, "an atomic operation needs groupshared memory or a writable resource")
	}
	if t.Bits == 64 {
		e.require(spv.CapabilityInt64Atomics)
	}
	relaxed := e.number(uint32(spv.MemorySemanticsRelaxed))
	operands := []uint32{e.address(p, stored), e.number(uint32(scope)), relaxed}
	x := e.bitcast(e.of(v.Args[1]), t, stored)
	if v.Op == ir.OpAtomicRMW {
		if atomicOps[v.RMW()] == 0 {
			e.failf(v.Pos, "an atomic %v is not supported in SPIR-V", v.RMW())
		}
		return value{id: e.bitcast(e.op(atomicOps[v.RMW()], stored, append(operands, x)...), stored, t)}
	}
	if stored.Kind != ir.Int {
		e.failf(v.Pos, "SPIR-V has no atomic compare and exchange of floats")
	}
	old := e.op(spv.OpAtomicCompareExchange, stored, append(operands, relaxed, e.bitcast(e.of(v.Args[2]), t, stored), x)...)
	return value{part: func(i int) id {
		if i == 0 {
			return e.bitcast(old, stored, t)
		}
		return e.op(spv.OpIEqual, e.m.Bool, old, x)
	}}
}

func (e *emitter) barrier(flags ir.BarrierFlags) {
	scope, semantics := spv.ScopeInvocation, spv.MemorySemanticsRelaxed
	if flags&ir.FenceShared != 0 && threaded.has(e.entry.Stage) {
		scope, semantics = spv.ScopeWorkgroup, spv.MemorySemanticsAcquireRelease|spv.MemorySemanticsWorkgroupMemory
	}
	if flags&^(ir.FenceShared|ir.SyncGroup) != 0 {
		scope = spv.ScopeDevice
		semantics |= spv.MemorySemanticsAcquireRelease | spv.MemorySemanticsUniformMemory | spv.MemorySemanticsImageMemory
	}
	switch {
	case flags&ir.SyncGroup != 0:
		e.do(spv.OpControlBarrier, e.number(uint32(spv.ScopeWorkgroup)), e.number(uint32(scope)), e.number(uint32(semantics)))
	case semantics != spv.MemorySemanticsRelaxed:
		e.do(spv.OpMemoryBarrier, e.number(uint32(scope)), e.number(uint32(semantics)))
	}
}
