package isa

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

// This file has the rules that an instruction can break although each operand fits its field.

// constantBus holds the distinct scalar values that a vector instruction reads.
type constantBus struct {
	values [2]Operand
	count  int
}

func (e *encoder) useBus(o Operand) {
	bus, limit := &e.bus, e.in.Op.busLimit
	if o.Kind == Special && o.Reg > ExecHi {
		o.Count = 1 // one value serves every width
	}
	switch {
	case o.Kind == Special && (o.Reg == Null || o.Reg == LDSDirect):
	case limit == 0 || slices.Contains(bus.values[:bus.count], o):
	case bus.count == limit && limit == 1:
		e.fail("the constant bus carries only one SGPR or literal to this instruction")
	case bus.count == limit:
		e.fail("the constant bus carries only two SGPRs or literals to this instruction")
	default:
		bus.values[bus.count] = o
		bus.count++
	}
}

func (e *encoder) checkVector(first, count int) {
	switch {
	case first+count > 256:
		e.fail("vector registers end at 255")
	case count > 1 && first%2 != 0 && e.Has(AlignedVGPRs) && !containsAny(e.in.Op.Name, "_tr6_b96", "b96_tr_b6"):
		e.fail(e.join("a range of vector registers must start at an even one on ", e.Name))
	}
}

func (e *encoder) checkSpecial(s *Slot, o *Operand) {
	op, allowed := e.in.Op, true
	switch o.Reg {
	case VCCLo:
		return
	case XNACKMaskLo, XNACKMaskHi:
		allowed = e.Has(XNACK)
	case Null: // it is no descriptor
		allowed = s.Dwords <= 2 || s.Role == "sdata" || s.optional
	case M0:
		allowed = s.Role != "sdata"
	case ExecLo, ExecHi:
		allowed = s.Role != "sdata" && s.Role != "saddr"
	case LDSDirect:
		allowed = s.Role == "src0" && op.Extension == Plain && !strings.Contains(op.Name, "rev_") && !e.Has(UnifiedVGPRs) ||
			strings.Contains(op.Name, "bfrev")
	}
	if !allowed || o.Reg > ExecHi && s.Access != Read {
		e.fail(nameOfSpecial(o.Reg, o.Count) + " cannot be " + s.Role + " here")
	}
}

func (e *encoder) checkRules() {
	if e.in.Op.Extension == DPP16 {
		e.checkWideDPP()
	}
	switch in := e.in; in.Op.Encoding {
	case VOPD, VOPD3:
		e.checkBanks()
	case VOP3P, VOP3PX:
		result, addend := &in.Args[0], &in.Args[3]
		if e.place = 3; result.Count > 4 && e.Has(AGPRs) && result.Reg != addend.Reg && overlap(result, addend) &&
			strings.HasPrefix(in.Op.Name, "v_mfma") {
			e.fail("this matrix must be the result, or lie apart from it")
		}
	case MUBUF, MTBUF:
		if in.Mods[Addr64] != 0 && in.Mods[Idxen]|in.Mods[Offen] != 0 || in.Mods[LDS] != 0 && in.Mods[TFE] != 0 {
			e.fail("these modifiers exclude each other")
		}
	case MIMG, VSAMPLE:
		e.place = MaxArgs + int(DMask)
		mask := in.Mods[DMask]
		if strings.Contains(in.Op.Name, "gather4") && bits.OnesCount32(uint32(mask)) != 1 {
			e.fail("a gather's dmask has one bit set")
		}
		if strings.Contains(in.Op.Name, "atomic") && mask != 1 && mask != 3 && mask != 15 {
			e.fail("an atomic's dmask is 0x1, 0x3 or 0xf")
		}
	}
}

func overlap(a, b *Operand) bool {
	return a.Kind == b.Kind && a.Reg < b.Reg+uint16(b.Count) && b.Reg < a.Reg+uint16(a.Count)
}

// dppBroadcast is the first of the sixteen controls that give a row one lane's value.
const dppBroadcast = 0x150

// checkWideDPP allows 64-bit operations only a broadcast.
func (e *encoder) checkWideDPP() {
	wide := slices.ContainsFunc(e.in.Op.Slots, func(s Slot) bool { return s.Dwords == 2 && s.Class&TakesVGPR != 0 })
	if e.place = MaxArgs + int(DPPCtrl); wide && e.in.Mods[DPPCtrl]&^15 != dppBroadcast {
		e.fail("a 64-bit operation takes only row_newbcast or row_share")
	}
}

// checkBanks makes sure that the halves of a VOPD pair do not read like operands from one bank of VGPRs.
func (e *encoder) checkBanks() {
	in, op := e.in, e.in.Op
	// An accumulator is a third source.
	source := func(from, to int, role string) (Operand, int) {
		for i := from; i < to; i++ {
			if s := &op.Slots[i]; s.Role == role || role == "src2" && s.Access == Read|Write {
				return in.Args[i], i
			}
		}
		return Operand{}, 0
	}
	if overlap(&in.Args[0], &in.Args[op.second]) {
		e.place = op.second
		e.fail("the two results overlap")
	}
	if e.Generation >= GFX12 && op.Name == "v_dual_mov_b32::v_dual_mov_b32" {
		return
	}
	for _, role := range [...]string{"src0", "src1", "src2"} {
		x, _ := source(0, op.second, role)
		y, place := source(op.second, len(op.Slots), role)
		banks := 4
		if role == "src2" && op.Encoding == VOPD {
			banks = 2
		}
		if x.Kind != VGPR || y.Kind != VGPR || e.isGFX125() && x.Reg == y.Reg ||
			role == "src1" && strings.Contains(op.Name, "fmamk") { // its VGPR is really the third source
			continue
		}
		if bankSet(x, banks)&bankSet(y, banks) != 0 {
			e.place = place
			e.fail(e.join("the two ", role, " registers must differ modulo ", strconv.Itoa(banks)))
		}
	}
}

func bankSet(o Operand, banks int) (set uint) {
	for i := range int(o.Count) {
		set |= 1 << ((int(o.Reg) + i) % banks)
	}
	return set
}
