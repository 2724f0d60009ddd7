package isa

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// scalarRegister returns the register with an operand code below 128, or the zero Operand.
func (t *Target) scalarRegister(code int) Operand {
	gen, firstTTMP := t.Generation, 108
	if gen < GFX9 {
		firstTTMP = 112
	}
	special := code
	switch {
	case code < t.SGPRs():
		return Regs(SGPR, code, 1)
	case code >= firstTTMP && code < M0:
		return Regs(TTMP, code-firstTTMP, 1)
	case code < VCCLo && gen == GFX6, code == Null && gen < GFX10:
		return Operand{}
	case code < VCCLo && gen == GFX7:
		special = code - 2 // flat_scratch
	case (code == M0 || code == Null) && gen >= GFX11:
		special = M0 + Null - code
	}
	return Regs(Special, special, 1)
}

// scalarCode is the inverse of scalarRegister, and also knows the read-only registers.
func (t *Target) scalarCode(kind Kind, reg int) (code uint32, ok bool) {
	if kind == SGPR {
		return uint32(reg), reg < t.SGPRs()
	}
	is := func(code int) bool {
		return code < len(t.scalars) && t.scalars[code].Kind == kind && int(t.scalars[code].Reg) == reg
	}
	for _, code := range [...]int{reg, reg + 108, reg + 112, reg + 2, reg ^ 1} {
		if is(code) {
			return uint32(code), true
		}
	}
	return uint32(reg), kind == Special && t.hasSourceRegister(reg)
}

// hasSourceRegister reports whether a code above 127 is a read-only register.
func (t *Target) hasSourceRegister(code int) bool {
	gen := t.Generation
	switch code {
	case FlatScratchBaseLo, FlatScratchBaseHi:
		return t.isGFX125()
	case SharedBase, SharedLimit, PrivateBase, PrivateLimit:
		return gen >= GFX9
	case POPSExitingWaveID:
		return gen == GFX9 || gen == GFX10
	case VCCZ, ExecZ, LDSDirect:
		return gen <= GFX10
	}
	return code == SCC
}

func (t *Target) isGFX125() bool { return t.set&allGFX125 != 0 }

func (t *Target) nullCode() uint32 { return layout.NullCode(int(t.Generation)) }

// scalarAlignment is the multiple at which a tuple of SGPRs or TTMPs starts.
func scalarAlignment(count int) int {
	if count > 2 {
		return 4
	}
	return max(count, 1)
}

// specialName names a special register, and the pair that it starts, if any.
type specialName struct {
	reg          uint16
	single, pair string
}

var specialNames = [...]specialName{
	{VCCLo, "vcc_lo", "vcc"}, {VCCHi, "vcc_hi", ""}, {ExecLo, "exec_lo", "exec"}, {ExecHi, "exec_hi", ""},
	{Null, "null", "null"}, {M0, "m0", ""},
	{FlatScratchLo, "flat_scratch_lo", "flat_scratch"}, {FlatScratchHi, "flat_scratch_hi", ""},
	{XNACKMaskLo, "xnack_mask_lo", "xnack_mask"}, {XNACKMaskHi, "xnack_mask_hi", ""},
	{TBALo, "tba_lo", "tba"}, {TBAHi, "tba_hi", ""}, {TMALo, "tma_lo", "tma"}, {TMAHi, "tma_hi", ""},
	{FlatScratchBaseLo, "src_flat_scratch_base_lo", "src_flat_scratch_base_lo"},
	{FlatScratchBaseHi, "src_flat_scratch_base_hi", "src_flat_scratch_base_hi"},
	{SharedBase, "src_shared_base", "src_shared_base"}, {SharedLimit, "src_shared_limit", "src_shared_limit"},
	{PrivateBase, "src_private_base", "src_private_base"}, {PrivateLimit, "src_private_limit", "src_private_limit"},
	{POPSExitingWaveID, "src_pops_exiting_wave_id", "src_pops_exiting_wave_id"},
	{VCCZ, "src_vccz", "src_vccz"}, {ExecZ, "src_execz", "src_execz"}, {SCC, "src_scc", "src_scc"},
	{LDSDirect, "src_lds_direct", ""},
}

// nameOfSpecial returns the name of count special registers, or "" if they have none.
func nameOfSpecial(reg uint16, count uint8) string {
	for i := range specialNames {
		switch n := &specialNames[i]; {
		case n.reg != reg:
		case count == 1:
			return n.single
		case count == 2 || reg == Null:
			return n.pair
		}
	}
	return ""
}

// specialNamed is the inverse of nameOfSpecial. A name that serves for any size takes the one wanted.
func specialNamed(name string, wanted uint8) (Operand, bool) {
	for i := range specialNames {
		n := &specialNames[i]
		single := name == n.single || n.reg > ExecHi && name == strings.TrimPrefix(n.single, "src_")
		switch {
		case single && n.single == n.pair:
			return Operand{Kind: Special, Reg: n.reg, Count: wanted}, true
		case single:
			return Operand{Kind: Special, Reg: n.reg, Count: 1}, true
		case name == n.pair && name != "":
			return Operand{Kind: Special, Reg: n.reg, Count: 2}, true
		}
	}
	return Operand{}, false
}

func appendRegisters(dst []byte, kind Kind, first uint16, count uint8) []byte {
	switch kind {
	case Special:
		return append(dst, nameOfSpecial(first, count)...)
	case TTMP:
		dst = append(dst, "ttmp"...)
	default:
		dst = append(dst, "sva"[kind-SGPR])
	}
	if count == 1 {
		return appendDecimal(dst, int64(first))
	}
	dst = append(appendDecimal(append(dst, '['), int64(first)), ':')
	return append(appendDecimal(dst, int64(first)+int64(count)-1), ']')
}

// appendDecimal is quick with the numbers of registers, which are most of a listing.
func appendDecimal(dst []byte, n int64) []byte {
	switch u := uint64(n); {
	case u < 10:
		return append(dst, '0'+byte(u))
	case u < 100:
		return append(dst, '0'+byte(u/10), '0'+byte(u%10))
	case u < 1000:
		return append(dst, '0'+byte(u/100), '0'+byte(u/10%10), '0'+byte(u%10))
	}
	return strconv.AppendInt(dst, n, 10)
}

func appendHex(dst []byte, n uint64) []byte { return strconv.AppendUint(append(dst, "0x"...), n, 16) }

func appendSignedHex(dst []byte, n int64) []byte {
	if n < 0 {
		dst, n = append(dst, '-'), -n
	}
	return appendHex(dst, uint64(n))
}
