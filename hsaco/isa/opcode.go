package isa

import "github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"

// Encoding is a family of instruction layouts, named as in AMD's manuals.
type Encoding uint8

// The encodings.
const (
	SOP1 Encoding = iota
	SOP2
	SOPC
	SOPK
	SOPP
	SMEM // SMRD before gfx8
	VOP1
	VOP2
	VOPC
	VOP3
	VOP3P  // with MFMA and WMMA
	VOP3PX // a matrix multiplication with the scale load that precedes it
	VOPD
	VOPD3
	VINTRP
	VINTERP
	LDSDIR
	DS
	MUBUF
	MTBUF
	MIMG // VIMAGE in gfx12
	VSAMPLE
	FLAT
	GLOBAL
	SCRATCH
	EXP
)

// String returns the encoding's name.
func (e Encoding) String() string {
	return [...]string{
		"SOP1", "SOP2", "SOPC", "SOPK", "SOPP", "SMEM", "VOP1", "VOP2", "VOPC", "VOP3", "VOP3P", "VOP3PX", "VOPD", "VOPD3",
		"VINTRP", "VINTERP", "LDSDIR", "DS", "MUBUF", "MTBUF", "MIMG", "VSAMPLE", "FLAT", "GLOBAL", "SCRATCH", "EXP",
	}[e]
}

// IsVALU reports whether the vector ALU runs the encoding's instructions.
func (e Encoding) IsVALU() bool { return e >= VOP1 && e <= VINTERP }

// Extension is a word that follows a vector ALU instruction and selects lanes or bytes.
type Extension uint8

// The extensions.
const (
	Plain Extension = iota
	SDWA
	DPP16
	DPP8
)

// String returns the extension's name.
func (e Extension) String() string { return [...]string{"Plain", "SDWA", "DPP16", "DPP8"}[e] }

// Flow says how an instruction affects the program counter.
type Flow uint8

// The kinds of control flow.
const (
	Next       Flow = iota // goes on to the next instruction
	Branch                 // s_branch
	CondBranch             // may go to the operand in the slot with role "label"
	Call                   // s_call_b64, which also has a label
	GetPC                  // s_getpc_b64
	SetPC                  // goes to an address in registers: s_setpc_b64, s_rfe_b64, s_cbranch_join
	SwapPC                 // s_swappc_b64
	AddPC                  // s_add_pc_i64
	End                    // s_endpgm and its variants
)

// Type says how a slot reads constants.
type Type uint8

// The types. Integers, floats and pairs of integers in 32 bits read constants alike.
const (
	B32 Type = iota
	B16
	F16
	BF16
	B64
	F64
	PackedF16
	PackedBF16
)

// Class is a set of things that a slot can hold.
type Class uint8

// The members of a Class.
const (
	TakesSGPR Class = 1 << iota // and TTMPs and special registers
	TakesVGPR
	TakesAGPR
	TakesInline
	TakesLiteral
	TakesImmediate // a number in a field of its own
)

// Access says whether an instruction reads an operand, writes it or both.
type Access uint8

// The members of an Access.
const (
	Read Access = 1 << iota
	Write
)

// Slot describes one of an opcode's operands.
type Slot struct {
	Role   string // vdst, sdst, src0, vaddr, vdata, saddr, soffset, label and so on
	Class  Class
	Type   Type
	Dwords uint8 // before modifiers have their say: see Inst.Dwords
	Access Access
	Flags  OperandFlags // those that the operand may have

	field    *layout.Field // nil for vcc and for a literal
	syntax   syntax        // of a number in a field of its own
	size     sizeRule
	sizes    string // for imageAddress, a digit for each dim, and again with a16
	enabled  bool   // the field's Enable bit can turn it off
	optional bool   // when absent it is left out, rather than written "off"
	padded   bool   // as a list, it makes LLVM print two spaces after the mnemonic
	lowOnly  bool   // it reaches no further than v127
}

// Opcode is an operation in one encoding, on one Target.
type Opcode struct {
	// Name is the mnemonic without _e32, _e64, _dpp or _sdwa. A VOPD pair is one opcode,
	// named like "v_dual_mov_b32::v_dual_add_f32".
	Name      string
	Encoding  Encoding
	Extension Extension
	Flow      Flow
	Slots     []Slot // in the order of the assembly text, with operands such as vcc that no field encodes

	target      *Target
	format      *layout.Format
	mnemonics   [2]string // as printed; a VOPD pair has two
	second      int       // the first slot of the second mnemonic, or 0
	modifiers   []modifier
	template    layout.Word    // the instruction with default modifiers and no operands
	required    layout.Pattern // what a word must have to be this opcode
	unused      uint32         // the constant 0 in each source field of the second word that it does not use
	wideLiteral bool           // it always has a 64-bit literal
	omissible   bool           // some slot is optional
	shadowed    bool           // a shorter form may print alike
	busLimit    int            // how many scalar values it may read, or 0 for any number
	hidden      Operand        // a scalar register that it reads without naming it
}

// New returns an instruction with the given operands, one for each slot, and default modifiers.
func (op *Opcode) New(args ...Operand) Inst {
	in := Inst{Op: op}
	copy(in.Args[:], args)
	in.setDefaults()
	return in
}

func (in *Inst) setDefaults() {
	for i := range in.Op.modifiers {
		m := &in.Op.modifiers[i]
		in.Mods[m.mod] = m.standard
	}
}

// Has reports whether the opcode takes a modifier.
func (op *Opcode) Has(mod Mod) bool {
	for i := range op.modifiers {
		if op.modifiers[i].mod == mod {
			return true
		}
	}
	return false
}

// Slot returns the index of the first slot with a role, or -1.
func (op *Opcode) Slot(role string) int {
	for i := range op.Slots {
		if op.Slots[i].Role == role {
			return i
		}
	}
	return -1
}

// BusLimit returns how many SGPRs and literals the operands may name together, or -1 for any number.
func (op *Opcode) BusLimit() int {
	switch {
	case op.busLimit == 0:
		return -1
	case op.hidden.Kind != None:
		return op.busLimit - 1
	}
	return op.busLimit
}
