package isa

import (
	"fmt"
	"math/bits"
	"slices"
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
	switch {
	case limit == 0 || slices.Contains(bus.values[:bus.count], o):
	case bus.count == limit:
		e.fail(fmt.Sprintf("the constant bus carries only %d of SGPRs and literals to this instruction", limit))
	default:
		bus.values[bus.count] = o
		bus.count++
	}
}

func (e *encoder) checkRules() {
	switch in := e.in; in.Op.Encoding {
	case VOPD, VOPD3:
		e.checkBanks()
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
	if x, y := in.Args[0], in.Args[op.second]; x.Reg < y.Reg+uint16(y.Count) && y.Reg < x.Reg+uint16(x.Count) {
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
			e.fail(fmt.Sprintf("the two %s registers must differ modulo %d", role, banks))
		}
	}
}

func bankSet(o Operand, banks int) (set uint) {
	for i := range int(o.Count) {
		set |= 1 << ((int(o.Reg) + i) % banks)
	}
	return set
}

// describe says what a slot takes, for error messages.
func (s *Slot) describe(count int) string {
	var choices []string
	for i, name := range []string{"SGPR", "VGPR", "AGPR", "an inline constant", "a literal", "a number"} {
		switch class := Class(1) << i; {
		case s.Class&class == 0:
		case class > TakesAGPR:
			choices = append(choices, name)
		case count == 1:
			choices = append(choices, "one "+name)
		default:
			choices = append(choices, fmt.Sprintf("%d %ss", count, name))
		}
	}
	return strings.Join(choices, " or ") + " as " + s.Role
}
