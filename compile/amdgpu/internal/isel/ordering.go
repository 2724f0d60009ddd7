package isel

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has the memory model. A compute unit's first cache writes through but is not
// kept coherent, so a release waits for stores, an acquire empties the caches below the
// scope, and an atomic access goes past them. From gfx10 on a workgroup spans two such units.

func (s *selector) drain(traffic mir.Traffic) {
	s.append(mir.Inst{Op: mir.Drain, Args: s.List(mir.Imm(int64(traffic)))})
}

// cachePolicy returns the modifiers that an access needs for being volatile or atomic.
func (s *selector) cachePolicy(v *ir.Value) []uint32 {
	modifies := v.Op != ir.OpLoad && v.Op != ir.OpStore
	switch {
	case v.Flags&ir.Volatile != 0 && !modifies:
		return s.volatilePolicy(v.Op == ir.OpLoad)
	case v.Atomic.Ordering == ir.NotAtomic || v.Atomic.Scope == mir.ScopeWave:
		return nil
	}
	return s.scopePolicy(int(v.Atomic.Scope), v.Op == ir.OpLoad, modifies)
}

func (s *selector) volatilePolicy(isLoad bool) []uint32 {
	mods := s.scopePolicy(mir.ScopeSystem, isLoad, false)
	if s.t.Generation == isa.GFX11 { // it goes past the last cache too
		mods = append(mods, mir.Mod(isa.DLC, 1))
	}
	return mods
}

// scopePolicy returns the modifiers that take a load, a store or a modification to a scope.
func (s *selector) scopePolicy(scope int, isLoad, modifies bool) (mods []uint32) {
	set := func(mod isa.Mod, on bool) {
		if on {
			mods = append(mods, mir.Mod(mod, 1))
		}
	}
	switch gen := s.t.Generation; {
	case gen >= isa.GFX12:
		return []uint32{mir.Mod(isa.Scope, scope)}
	case s.t.IsCDNA3() && modifies:
		set(isa.SCCB, scope == mir.ScopeSystem)
	case s.t.IsCDNA3():
		set(isa.GLC, scope != mir.ScopeDevice)
		set(isa.SCCB, scope >= mir.ScopeDevice)
	default:
		set(isa.GLC, isLoad && (gen >= isa.GFX10 || scope >= mir.ScopeDevice))
		set(isa.DLC, isLoad && gen == isa.GFX10 && scope >= mir.ScopeDevice)
	}
	return mods
}

// beforeStore keeps a store at gfx12's system scope from overtaking earlier accesses.
func (s *selector) beforeStore(mods []uint32) {
	if slices.Contains(mods, mir.Mod(isa.Scope, mir.ScopeSystem)) {
		s.drain(mir.AllTraffic)
	}
}

// waitAt waits for the accesses that other waves in a scope could not see yet.
func (s *selector) waitAt(scope uint8) {
	if scope == mir.ScopeGroup && s.t.Generation < isa.GFX10 {
		s.drain(mir.SharedTraffic)
	} else {
		s.drain(mir.AllTraffic)
	}
}

// cacheControl emits an instruction that writes back or empties caches, as far as a scope.
func (s *selector) cacheControl(name string, scope uint8) {
	r := request{name: name}
	switch {
	case s.t.Generation >= isa.GFX12:
		r.mods, r.sources = []uint32{mir.Mod(isa.Scope, int(scope))}, make([]value, len(s.t.Op(name).Long.Slots))
	case s.t.IsCDNA3():
		r.mods = []uint32{mir.Mod(isa.SCCB, 1), mir.Mod(isa.GLC, int(scope-mir.ScopeDevice))}
	}
	s.make(r)
}

func (s *selector) release(v *ir.Value) {
	a := v.Atomic
	if a.Ordering < ir.Release && v.Failure() < ir.Release || a.Scope == mir.ScopeWave {
		return
	}
	switch {
	case s.t.Generation >= isa.GFX12 && a.Scope == mir.ScopeSystem:
		s.waitAt(a.Scope)
		s.cacheControl("global_wb", a.Scope)
	case s.t.IsCDNA3() && a.Scope >= mir.ScopeDevice, s.t.IsCDNA2() && a.Scope == mir.ScopeSystem:
		s.cacheControl("buffer_wbl2", a.Scope)
	}
	s.waitAt(a.Scope)
}

func (s *selector) acquire(v *ir.Value) {
	a := v.Atomic
	acquires := func(o ir.Ordering) bool { return o >= ir.Acquire && o != ir.Release }
	if !acquires(a.Ordering) && !acquires(v.Failure()) || a.Scope == mir.ScopeWave {
		return
	}
	s.waitAt(a.Scope)
	switch gen := s.t.Generation; {
	case gen >= isa.GFX12:
		s.cacheControl("global_inv", a.Scope)
	case gen >= isa.GFX10:
		if a.Scope >= mir.ScopeDevice {
			s.emit("buffer_gl1_inv")
		}
		s.emit("buffer_gl0_inv")
	case a.Scope == mir.ScopeGroup:
	case s.t.IsCDNA3():
		s.cacheControl("buffer_inv", a.Scope)
	default:
		if s.t.IsCDNA2() && a.Scope == mir.ScopeSystem {
			s.emit("buffer_invl2")
		}
		s.emit("buffer_wbinvl1")
	}
}

func (s *selector) barrier() {
	switch gen := s.t.Generation; {
	case s.iface.MaxGroupSize != 0 && s.iface.MaxGroupSize <= s.t.WaveSize:
	case gen >= isa.GFX12:
		s.emit("s_barrier_signal", s.imm(-1))
		s.emit("s_barrier_wait", s.imm(0xffff))
	case gen < isa.GFX10 && !s.t.Has(isa.UnifiedVGPRs): // a fault cannot be served while the wave waits
		s.drain(mir.AllTraffic)
		fallthrough
	default:
		s.emit("s_barrier")
	}
}
