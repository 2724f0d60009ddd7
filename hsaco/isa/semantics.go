package isa

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// This file adds what a disassembly does not show: control flow, which operands are written,
// and how modifiers change their sizes. The ISA's names are regular enough to go by.

func (op *Opcode) addSemantics() {
	op.Flow = flowOf(op.Name)
	for i := range op.Slots {
		s := &op.Slots[i]
		if s.Role == "imm" && (op.Flow == Branch || op.Flow == CondBranch || op.Flow == Call) {
			s.Role, s.syntax = "label", label
		}
		op.wideLiteral = op.wideLiteral || s.Class == TakesLiteral && s.Type == F64
		s.Access, s.size = op.accessOf(i), op.sizeRuleOf(s)
		s.optional = s.optional || s.size == returnedData || op.Has(LDS) && s.Access&Write != 0 ||
			s.Role == "vcc" && (op.Encoding == VOPC || s.Access == Read && op.Slot("vcc") == i) // not a carry
		op.omissible = op.omissible || s.optional
	}
	if op.Encoding.IsVALU() {
		op.busLimit, op.hidden = op.constantBus()
	}
}

func startsWithAny(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(name, p) })
}

func containsAny(name string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(name, p) })
}

func flowOf(name string) Flow {
	switch {
	case name == "s_branch":
		return Branch
	case startsWithAny(name, "s_setpc", "s_set_pc", "s_rfe", "s_cbranch_join", "s_cbranch_g_fork"):
		return SetPC
	case startsWithAny(name, "s_cbranch", "s_subvector_loop"):
		return CondBranch
	case startsWithAny(name, "s_call"):
		return Call
	case startsWithAny(name, "s_getpc", "s_get_pc"):
		return GetPC
	case startsWithAny(name, "s_swappc", "s_swap_pc"):
		return SwapPC
	case startsWithAny(name, "s_add_pc"):
		return AddPC
	case startsWithAny(name, "s_endpgm"):
		return End
	}
	return Next
}

func (op *Opcode) accessOf(slot int) Access {
	name := op.mnemonics[0]
	if op.second != 0 && slot >= op.second {
		name = op.mnemonics[1]
	}
	switch op.Slots[slot].Role {
	case "vcc":
		if slot < op.Slot("src0") {
			return Write
		}
	case "vdata", "sdata":
		switch flat := op.Encoding >= FLAT; {
		case flat || containsAny(name, "store"):
		case containsAny(name, "atomic"): // written only if the old value is asked for
			return Read | Write
		default:
			return Write | keepsPart(name)
		}
	case "sdst", "vdst":
		if startsWithAny(name, "s_cmpk", "s_setreg", "s_waitcnt", "s_cbranch") || containsAny(name, "_to_lds") {
			return Read
		}
		if op.Slots[slot].Flags&Hi != 0 {
			return Read | Write
		}
		return Write | keepsPart(name)
	case "src0":
		if startsWithAny(name, "v_swap", "v_permlane16_swap", "v_permlane32_swap") {
			return Read | Write
		}
	case "vaddr":
		if startsWithAny(name, "ds_bvh_stack") {
			return Read | Write
		}
	}
	return Read
}

// keepsPart returns Read for the operations that accumulate in their result, or leave some of it as it was.
func keepsPart(name string) Access {
	accumulates := containsAny(name, "mac_", "dot2c_", "dot4c_", "dot8c_", "dot2acc", "pkaccum") ||
		startsWithAny(name, "s_addk", "s_mulk", "s_subvector", "v_interp_p2_f32", "v_swap")
	writesPart := containsAny(name, "_mixlo", "_mixhi", "_d16") ||
		startsWithAny(name, "s_cmov", "s_bitset", "v_writelane", "v_permlane16", "v_permlanex16", "v_permlane32",
			"v_cvt_pk_fp8", "v_cvt_pk_bf8", "v_cvt_sr_")
	if accumulates || writesPart {
		return Read
	}
	return 0
}

// constantBus returns how many scalar values a vector instruction may read, and one that it reads unasked.
func (op *Opcode) constantBus() (limit int, hidden Operand) {
	t := op.target
	switch {
	case startsWithAny(op.Name, "v_div_fmas") || op.Encoding == VOPD && containsAny(op.Name, "cndmask"):
		hidden = Regs(Special, VCCLo, t.WaveSize/32)
	case startsWithAny(op.Name, "v_movrel", "v_interp") && op.Encoding != VINTERP:
		hidden = Regs(Special, M0, 1)
	}
	switch {
	case op.Name == "v_writelane_b32" || op.Encoding == VOP3PX:
		return 0, hidden
	case t.Generation < GFX10 || startsWithAny(op.Name, "v_lshlrev_b64", "v_lshrrev_b64", "v_ashrrev_i64"):
		return 1, hidden
	}
	return 2, hidden
}

// sizeRule says what an operand's size depends on.
type sizeRule uint8

const (
	fixedSize      sizeRule = iota
	bufferAddress           // an index, an offset, both, or a pointer
	bufferData              // a status word follows it with tfe
	flatAddress             // a pointer, or an offset from saddr
	scratchAddress          // there only if saddr is not
	flatData                // there unless it goes to LDS
	returnedData            // there only if an atomic is asked for the old value
	imageData
	imageAddress
	matrixA // by its number format
	matrixB
)

func (op *Opcode) sizeRuleOf(s *Slot) sizeRule {
	buffer, flat := op.Encoding == MUBUF || op.Encoding == MTBUF, op.Encoding >= FLAT && op.Encoding <= SCRATCH
	switch {
	case s.field != nil && s.field.Coding == layout.ImageAddress:
		return imageAddress
	case s.Role == "vdata" && op.Has(DMask):
		return imageData
	case buffer && s.Role == "vaddr":
		return bufferAddress
	case buffer && s.Role == "vdata":
		return bufferData
	case flat && s.Role == "vaddr" && op.Encoding == SCRATCH && !s.enabled:
		return scratchAddress
	case flat && s.Role == "vaddr" && op.Encoding != SCRATCH && op.Slot("saddr") >= 0:
		return flatAddress
	case flat && s.Role == "vdst" && containsAny(op.Name, "atomic"):
		return returnedData
	case flat && s.Role == "vdst":
		return flatData
	case s.Role == "src0" && containsAny(op.Name, "f8f6f4"):
		return matrixA
	case s.Role == "src1" && containsAny(op.Name, "f8f6f4"):
		return matrixB
	}
	return fixedSize
}

// Dwords returns how many registers an operand takes, given the modifiers and the scalar address;
// 0 means that the instruction goes without it. Before gfx10 only the descriptor knows the size of
// an image's address, and this is the least.
func (in *Inst) Dwords(slot int) int {
	s := &in.Op.Slots[slot]
	if s.size == fixedSize {
		return int(s.Dwords)
	}
	return int(in.variableDwords(s))
}

func (in *Inst) variableDwords(s *Slot) int32 {
	dwords, m := int32(s.Dwords), &in.Mods
	hasScalarAddress := in.Args[len(in.Op.Slots)-1].Kind != None
	switch s.size {
	case bufferAddress:
		return m[Idxen] + m[Offen] + 2*m[Addr64]
	case bufferData, flatData:
		return (dwords + m[TFE]) * (1 - m[LDS])
	case flatAddress:
		if hasScalarAddress {
			return 1
		}
	case scratchAddress:
		if hasScalarAddress {
			return 0
		}
	case returnedData:
		return dwords * (m[GLC] | m[TH]&1)
	case imageData:
		// Dwords was found with one channel: a gather always has four, an exchange at least two.
		dwords = max(dwords, int32(bits.OnesCount32(uint32(m[DMask]))))
		if m[D16] != 0 && !in.Op.target.Has(UnpackedD16) {
			dwords = (dwords + 1) / 2
		}
		return dwords + m[TFE]
	case imageAddress:
		if s.sizes != "" {
			return int32(digitValue(s.sizes[(m[Dim]+8*m[A16])&15]))
		}
	case matrixA:
		return matrixDwords(dwords, m[CBSZ]|m[MatrixAFormat])
	case matrixB:
		return matrixDwords(dwords, m[BLGP]|m[MatrixBFormat])
	}
	return dwords
}

// matrixDwords scales the size of a matrix of 8-bit numbers to the formats of 6 and 4 bits.
func matrixDwords(dwords, format int32) int32 {
	switch format {
	case 2, 3:
		return dwords * 6 / 8
	case 4:
		return dwords * 4 / 8
	}
	return dwords
}
