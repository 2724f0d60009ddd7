package emulator

import (
	"math/bits"

	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// noLane is the source of a lane that has none.
const noLane = -1

// shuffle says which lane each lane reads, under DPP and in the permutes that follow its rules.
type shuffle struct {
	from          func(lane int) int
	rows, banks   int32 // masks of the lanes that may write
	readsInactive bool
	readsZero     bool // a lane without a source reads zero, rather than sit the instruction out
}

// newShuffle returns nil for an instruction without DPP.
func newShuffle(in *isa.Inst) *shuffle {
	m := &in.Mods
	switch in.Op.Extension {
	case isa.DPP8:
		from := func(lane int) int { return lane&^7 | field(m[isa.DPPLanes], lane&7*3, 3) }
		return &shuffle{from, 15, 15, m[isa.FI] != 0, true}
	case isa.DPP16:
		from := func(lane int) int { return dppSource(int(m[isa.DPPCtrl]), lane) }
		return &shuffle{from, m[isa.RowMask], m[isa.BankMask], m[isa.FI] != 0, m[isa.BoundCtrl] != 0}
	}
	return nil
}

func (s *shuffle) source(lane int, exec uint64) (from int, writes bool) {
	enabled := field(s.rows, lane/16, 1)&field(s.banks, lane/4%4, 1) != 0
	if from = s.from(lane); from == noLane || !s.readsInactive && exec>>from&1 == 0 {
		return noLane, enabled && s.readsZero
	}
	return from, enabled
}

func dppSource(control, lane int) int {
	row, place, n := lane&^15, lane&15, control&15
	within := func(from, first, count int) int {
		if from < first || from >= first+count {
			return noLane
		}
		return from
	}
	switch control {
	case 0x130: // wave_shl
		return within(lane+1, 0, 64)
	case 0x134: // wave_rol
		return (lane + 1) & 63
	case 0x138: // wave_shr
		return within(lane-1, 0, 64)
	case 0x13c: // wave_ror
		return (lane - 1) & 63
	case 0x140: // row_mirror
		return lane ^ 15
	case 0x141: // row_half_mirror
		return lane ^ 7
	case 0x142: // row_bcast:15
		return within(row-1, 0, 64)
	case 0x143: // row_bcast:31
		return within(lane&32-1, 0, 64)
	}
	switch control - n {
	case 0x100: // row_shl
		return within(lane+n, row, 16)
	case 0x110: // row_shr
		return within(lane-n, row, 16)
	case 0x120: // row_ror
		return row | (place-n)&15
	case 0x150: // row_share
		return row | n
	case 0x160: // row_xmask
		return lane ^ n
	}
	return lane&^3 | control>>(lane&3*2)&3 // quad_perm
}

// prepareLaneMove handles the vector instructions that move data and compute nothing. It returns nil for the rest.
func prepareLaneMove(in *isa.Inst) step {
	to, from, selector := in.Args[0], in.Args[1], in.Args[2]
	switch name := in.Op.Name; name {
	case "v_nop":
		return func(*wave) {}
	case "v_readfirstlane_b32":
		return func(w *wave) { w.setScalar(to, w.value(from, bits.TrailingZeros64(w.exec())%64)) }
	case "v_readlane_b32":
		return func(w *wave) { w.setScalar(to, w.value(from, int(w.scalar(selector))&(w.lanes-1))) }
	case "v_writelane_b32":
		return func(w *wave) { w.setValue(to, int(w.scalar(selector))&(w.lanes-1), w.scalar(from)) }
	case "v_swap_b32":
		return func(w *wave) {
			a, b := w.vector(to), w.vector(from)
			for lane := range lanesOf(w.exec()) {
				a[lane], b[lane] = b[lane], a[lane]
			}
		}
	case "v_movrels_b32":
		return func(w *wave) { w.gather(to, displace(from, *w.m0()), ownLane()) }
	case "v_movreld_b32":
		return func(w *wave) { w.gather(displace(to, *w.m0()), from, ownLane()) }
	case "v_permlane64_b32":
		return func(w *wave) {
			if w.lanes == 64 {
				w.gather(to, from, &shuffle{func(lane int) int { return lane ^ 32 }, 15, 15, true, true})
			}
		}
	case "v_permlane16_b32", "v_permlanex16_b32":
		otherRow, options := 16*int(bit(name == "v_permlanex16_b32")), in.Mods[isa.OpSel]
		return func(w *wave) {
			nibbles := w.scalar(selector)&b32.mask() | w.scalar(in.Args[3])<<32
			source := func(lane int) int { return lane&^15 ^ otherRow | field(nibbles, lane&15*4, 4) }
			w.gather(to, from, &shuffle{source, 15, 15, options&1 != 0, options&2 != 0})
		}
	}
	return nil
}

func ownLane() *shuffle {
	return &shuffle{from: func(lane int) int { return lane }, rows: 15, banks: 15}
}

// gather gives each active lane the value of the lane that a shuffle names.
func (w *wave) gather(to, from isa.Operand, s *shuffle) {
	result := *w.vector(to)
	for lane := range lanesOf(w.exec()) {
		switch source, writes := s.source(lane, w.exec()); {
		case writes && source == noLane:
			result[lane] = 0
		case writes:
			result[lane] = uint32(w.value(from, source))
		}
	}
	*w.vector(to) = result
}

// prepareCrossbar handles the LDS instructions that touch no memory. It returns nil for the rest.
func prepareCrossbar(t *isa.Target, in *isa.Inst) step {
	to, address, data, offset := in.Args[0], in.Args[1], in.Args[2], int(in.Mods[isa.Offset])
	// From gfx10 to gfx11, the halves of a wave of 64 cannot reach one another.
	reach := t.WaveSize
	if t.Generation == isa.GFX10 || t.Generation == isa.GFX11 {
		reach = 32
	}
	addressed := func(w *wave, lane int) int { return lane&-reach | (int(w.value(address, lane))+offset)/4&(reach-1) }
	switch in.Op.Name {
	case "ds_bpermute_b32":
		return func(w *wave) {
			w.gather(to, data, &shuffle{func(lane int) int { return addressed(w, lane) }, 15, 15, false, true})
		}
	case "ds_permute_b32":
		return func(w *wave) {
			var received [64]uint64
			for lane := range lanesOf(w.exec()) {
				received[addressed(w, lane)] = w.value(data, lane)
			}
			for lane := range lanesOf(w.exec()) {
				w.setValue(to, lane, received[lane])
			}
		}
	case "ds_swizzle_b32":
		if offset >= 0xc000 {
			unknown()
		}
		source := func(lane int) int {
			if offset >= 0x8000 {
				return dppSource(offset&0xff, lane)
			}
			return lane&32 | (lane&offset|offset>>5)&31 ^ offset>>10
		}
		return func(w *wave) { w.gather(to, address, &shuffle{source, 15, 15, false, true}) }
	}
	return nil
}
