package isa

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
	VOP3P // with MFMA and WMMA
	VOPD
	VINTRP
	VINTERP
	LDSDIR
	DS
	MUBUF
	MTBUF
	MIMG // with gfx12's VIMAGE and VSAMPLE
	FLAT
	GLOBAL
	SCRATCH
	EXP
)

// Extension is a word that follows a vector ALU instruction and selects lanes or bytes.
type Extension uint8

// The extensions.
const (
	Plain Extension = iota
	SDWA
	DPP16
	DPP8
)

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

// The types. Integers and floats of 32 bits read constants alike.
const (
	B32 Type = iota
	B16
	F16
	BF16
	B64
	F64
	PackedB16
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
	Dwords uint8 // before modifiers have their say: see Target.Dwords
	Access Access
	Flags  OperandFlags // those that the operand may have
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
}
