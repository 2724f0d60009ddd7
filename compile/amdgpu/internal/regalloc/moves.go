package regalloc

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// upperHalf marks an operand of a copy that is the second dword of a 64-bit value.
const upperHalf = isa.Hi

type move struct {
	to, from mir.Operand
	upper    bool
}

// mover turns parallel copies between physical places into instructions.
type mover struct {
	*mir.Func
	spares  *spares
	slotsAt int // where Scratch starts in private memory
	out     []mir.Inst
	pending []move
}

func (m *mover) emit(name string, args ...mir.Operand) {
	m.out = append(m.out, m.NewInst(name, args...))
}

// parallel makes each move once nothing still needs its destination, in the order given.
func (m *mover) parallel(pairs []mir.Operand) {
	plain := func(o mir.Operand) mir.Operand {
		if o.Kind.IsAllocated() {
			return mir.Regs(o.Kind, int(o.Reg), 1)
		}
		return o
	}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		if to, from := plain(pairs[0]), plain(pairs[1]); to != from && from.Kind != mir.Undef {
			m.pending = append(m.pending, move{to, from, pairs[0].Flags == upperHalf})
		}
	}
	for len(m.pending) > 0 {
		before := len(m.pending)
		for i := 0; i < len(m.pending); {
			switch next := m.pending[i:]; {
			case m.isNeeded(next[0].to):
				i++
			case len(next) > 1 && next[1].upper && !m.isNeeded(next[1].to) && m.moveBoth(next[0], next[1]):
				m.pending = slices.Delete(m.pending, i, i+2)
			default:
				m.move(next[0].to, next[0].from)
				m.pending = slices.Delete(m.pending, i, i+1)
			}
		}
		if len(m.pending) == before {
			m.breakCycle()
		}
	}
}

func (m *mover) isNeeded(place mir.Operand) bool {
	return slices.ContainsFunc(m.pending, func(other move) bool { return other.from == place })
}

// breakCycle is for when only cycles are left. It exchanges two registers, or sets one value aside.
func (m *mover) breakCycle() {
	x, y := m.pending[0].to, m.pending[0].from
	instead := x
	switch {
	case x.Kind == mir.VGPR && y.Kind == mir.VGPR && m.Target.Generation >= isa.GFX9:
		x.Access, y.Access = isa.Read|isa.Write, isa.Read|isa.Write
		m.emit("v_swap_b32", x, y)
	case x.Kind == y.Kind && x.Kind <= mir.VGPR:
		xor := [...]string{mir.SGPR: "s_xor_b32", mir.VGPR: "v_xor_b32"}[x.Kind]
		m.emit(xor, x.Written(), x, y)
		m.emit(xor, y.Written(), x, y)
		m.emit(xor, x.Written(), x, y)
	default:
		if instead = m.spares.aside[mir.SGPR]; x.Kind.PerLane() {
			instead = m.spares.aside[mir.VGPR]
		}
		m.move(instead, y)
	}
	x, y = m.pending[0].to, m.pending[0].from
	for i := range m.pending {
		if from := &m.pending[i].from; *from == y {
			*from = instead
		} else if *from == x && instead == x {
			*from = y
		}
	}
	m.pending = slices.DeleteFunc(m.pending, func(mv move) bool { return mv.to == mv.from })
}

// moveBoth moves the halves of a 64-bit value in one instruction, if there is one.
func (m *mover) moveBoth(low, high move) bool {
	isPair := func(x, y mir.Operand) bool { return x.Kind <= mir.VGPR && x.Reg%2 == 0 && y == x.Dword(1) }
	name := "s_mov_b64"
	if low.to.Kind == mir.VGPR {
		name = "v_mov_b64"
	}
	if !isPair(low.to, high.to) || m.Target.Op(name) == nil {
		return false
	}
	from := mir.Regs(low.from.Kind, int(low.from.Reg), 2)
	if low.from.Kind == mir.Const && high.from.Kind == mir.Const {
		from = mir.Imm(high.from.Value<<32 | int64(uint32(low.from.Value)))
		if _, inline := m.Target.InlineCode(from.Value, isa.B64); !inline {
			return false
		}
	} else if !isPair(low.from, high.from) {
		return false
	}
	m.emit(name, mir.Regs(low.to.Kind, int(low.to.Reg), 2).Written(), from)
	return true
}

func (m *mover) move(to, from mir.Operand) {
	via := func(file mir.Kind) {
		m.move(m.spares.through[file], from)
		m.move(to, m.spares.through[file])
	}
	switch {
	case to.Kind == mir.Scratch && from.Kind == mir.VGPR:
		m.accessSlot(to, from, "_store_dword")
	case to.Kind == mir.Scratch:
		via(mir.VGPR)
	case from.Kind == mir.Scratch:
		m.accessSlot(from, to.Written(), "_load_dword")
	case to.Kind == mir.Lane && from.Kind == mir.SGPR:
		vgpr, lane := m.lane(to)
		vgpr.Access |= isa.Write
		m.emit("v_writelane_b32", vgpr, from, lane)
	case from.Kind == mir.Lane && to.Kind == mir.SGPR && to.Reg < isa.M0:
		vgpr, lane := m.lane(from)
		m.emit("v_readlane_b32", to.Written(), vgpr, lane)
	case to.Kind == mir.Lane, from.Kind == mir.Lane:
		via(mir.SGPR)
	case to.Kind == mir.VGPR:
		m.out = append(m.out, m.NewInst("v_mov_b32", to.Written(), from))
		in := &m.out[len(m.out)-1]
		in.Form = in.Op.Short
	default:
		m.emit("s_mov_b32", to.Written(), from)
	}
}

func (m *mover) lane(slot mir.Operand) (vgpr, lane mir.Operand) {
	lanes := m.Target.WaveSize
	return mir.Regs(mir.VGPR, m.spares.firstLanes+int(slot.Reg)/lanes, 1), mir.Imm(int64(int(slot.Reg) % lanes))
}

func (m *mover) accessSlot(slot, data mir.Operand, verb string) {
	const reach = 1 << 12
	at, far := m.slotsAt+4*int(slot.Reg), mir.Operand{}
	architected := m.Target.Has(isa.ArchitectedFlatScratch)
	if origin := int64(at / reach * reach); origin > 0 {
		if !architected { // it counts the bytes of the whole wave
			origin *= int64(m.Target.WaveSize)
		}
		far = m.spares.offset
		m.move(far, mir.Imm(origin))
	} else if !architected {
		far = mir.Imm(0)
	}
	switch off := (mir.Operand{}); {
	case !architected:
		m.emit("buffer"+verb, data, off, mir.Regs(mir.SGPR, int(m.ScratchBuffer.Reg), 4), far)
	case data.Access == isa.Write:
		m.emit("scratch"+verb, data, off, far)
	default:
		m.emit("scratch"+verb, off, data, far)
	}
	m.out[len(m.out)-1].Mods = []uint32{mir.Mod(isa.Offset, at%reach)}
}
