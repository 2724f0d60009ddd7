package isel

import (
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has whole-quad mode. A derivative reads all four pixels of a quad, so a pixel
// shader that takes any runs helper lanes for those that the triangle misses, from its start
// until the last derivative. Helpers are switched off around whatever has an effect.

type pixelState struct {
	live        value // the lanes whose effects count
	derivatives int   // how many are still to come
	helpers     bool  // exec may hold helper lanes
	kills       bool  // the killed lanes come back at the end
}

func (s *selector) startPixels() {
	if s.iface.Kind == abi.Shader && s.iface.Stage != hsaco.CS && s.ranksExports() {
		s.emit("s_setprio", s.imm(usualPriority))
	}
	if s.iface.Stage != hsaco.PS {
		return
	}
	for v := range s.plan.Func.Instrs() {
		if v.Op == ir.OpCall && s.t.TraitsOf(v.Callee().Name())&mir.Quad != 0 {
			s.pixels.derivatives++
		}
		s.pixels.kills = s.pixels.kills || v.Op == ir.OpCall && v.Callee().Name() == mir.Kill
	}
	if s.pixels.derivatives > 0 || s.pixels.kills {
		s.pixels.live = s.mutableMask()
		s.assign(s.pixels.live, "s_mov_mask", s.exec())
	}
	if s.pixels.helpers = s.pixels.derivatives > 0; s.pixels.helpers {
		s.assign(s.exec(), "s_wqm_mask", s.exec())
	}
}

// tookDerivative ends whole-quad mode after the last one, if every lane passes here just once.
func (s *selector) tookDerivative() {
	if s.pixels.derivatives--; s.pixels.derivatives == 0 && s.at.Block.ID == 0 {
		s.leaveWholeQuads()
		s.pixels.helpers = false
	}
}

func (s *selector) leaveWholeQuads() {
	if s.pixels.helpers || s.pixels.kills {
		s.assign(s.exec(), "s_and_mask", s.exec(), s.pixels.live)
	}
}

// exactly runs emit, and without the helper lanes if what it makes has effects.
func (s *selector) exactly(effects bool, emit func()) {
	if !effects || !s.pixels.helpers {
		emit()
		return
	}
	all := s.emit("s_mov_mask", s.exec())
	s.leaveWholeQuads()
	emit()
	s.assign(s.exec(), "s_mov_mask", all)
	// What was copied meanwhile did not reach the helpers.
	clear(s.copies)
	clear(s.bases)
}

// kill takes the active lanes outside a mask off the live ones, and ends the wave if none is left.
func (s *selector) kill(keep value) {
	live := s.pixels.live
	s.assign(live, "s_andn2_mask", live, s.emit("s_andn2_mask", s.exec(), keep))
	goOn := &mir.Block{}
	s.branch("s_cbranch_scc1", goOn)
	// A wave must export something before it ends, except from gfx10 on if the pipeline expects nothing.
	if s.t.Generation < isa.GFX10 || s.iface.ExportsColour || s.iface.ExportsDepth {
		s.exportNothing()
	}
	s.append(s.NewInst("s_endpgm", mir.Operand{}))
	s.append(mir.Inst{Op: mir.Label, Target: goOn})
}

func (s *selector) exportNothing() {
	const colour, depth, null = 0, 8, 9
	target, mods := int64(colour), []uint32{mir.Mod(isa.Done, 1)}
	if s.t.Generation < isa.GFX11 {
		target, mods = null, append(mods, mir.Mod(isa.VM, 1))
	} else if !s.iface.ExportsColour {
		target = depth
	}
	s.assign(s.exec(), "s_mov_mask", s.imm(0))
	s.make(request{name: "exp", mods: mods, sources: []value{s.imm(target), nil, nil, nil, nil}})
	s.afterExport()
}

// ranksExports reports whether exports can deadlock unless the wave that waits for one has a
// lower priority than the others.
func (s *selector) ranksExports() bool {
	return s.t.Generation == isa.GFX11 && (s.t.Minor == 5 || s.t.Has(isa.Generic))
}

const usualPriority = 2

func (s *selector) afterExport() {
	if s.ranksExports() {
		s.emit("s_setprio", s.imm(0))
		s.emit("s_waitcnt_expcnt", s.fixed(isa.Null, 1), s.imm(0))
		s.emit("s_nop", s.imm(0))
		s.emit("s_nop", s.imm(0))
		s.emit("s_setprio", s.imm(usualPriority))
	}
}
