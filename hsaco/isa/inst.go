package isa

import "github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"

// Inst is one instruction. It is large: reuse one rather than keep a slice of them.
type Inst struct {
	Op *Opcode
	// Args holds an operand for each of Op.Slots. One that the instruction goes without,
	// such as the result of an atomic that returns nothing, or "off", is the zero Operand.
	Args [MaxArgs]Operand
	// Mods holds each modifier as the hardware's field does; signed offsets are sign-extended.
	Mods [modCount]int32
	// Addresses holds the members of the operand of kind List.
	Addresses [MaxAddresses]VGPRRange
	// Expr is the text of the operand of kind Symbolic.
	Expr string
	// Original is what the instruction was decoded from. Encode uses it only while it still
	// decodes to this instruction, so bits that no field shows survive and an edit always wins.
	Original Words
}

// The capacities of an Inst.
const (
	MaxArgs      = 8
	MaxAddresses = 13
)

// Words is an encoded instruction.
type Words struct {
	Word [layout.MaxWords]uint32
	Len  int32
}

// VGPRRange is a member of an image instruction's address list.
type VGPRRange struct{ First, Count uint8 }

// Kind says what an operand is.
type Kind uint8

// The kinds of operand.
const (
	None      Kind = iota
	SGPR           // Count registers from s[Reg]
	VGPR           // likewise v
	AGPR           // likewise a
	TTMP           // likewise ttmp
	Special        // Count registers from Reg, which is one of VCCLo, M0 and so on
	List           // the first Count of Inst.Addresses
	Const          // Value, as an inline constant if there is one, else as a literal or in the operand's own field
	Literal        // Value as a literal even if an inline constant exists: lit(...)
	Literal64      // Value as a 64-bit literal: lit64(...)
	Symbolic       // a label or relocation: prints as Inst.Expr, encodes Value as a branch offset or a literal
)

// Operand is a register range or a constant.
type Operand struct {
	Kind  Kind
	Flags OperandFlags
	Count uint8
	Reg   uint16
	// Value is a constant as the instruction sees it: 1.0 is 0x3c00 in a slot of type F16 and
	// 0x3ff0000000000000 in one of type F64. Only the slot's width counts. A number in a
	// field of its own is decoded unsigned, but for an offset; a branch's is in words from the next instruction.
	Value int64
}

// OperandFlags modify an operand.
type OperandFlags uint8

// The operand flags.
const (
	Neg  OperandFlags = 1 << iota // -x
	Abs                           // |x|
	Sext                          // sext(x)
	Hi                            // v1.h, in a slot that takes half a register
	Lo                            // v1.l, which is also what no flag means there
)

// The special registers. These numbers hold for every generation; the encoded ones vary.
const (
	FlatScratchLo     = 102
	FlatScratchHi     = 103
	XNACKMaskLo       = 104
	XNACKMaskHi       = 105
	VCCLo             = 106
	VCCHi             = 107
	TBALo             = 108
	TBAHi             = 109
	TMALo             = 110
	TMAHi             = 111
	M0                = 124
	Null              = 125
	ExecLo            = 126
	ExecHi            = 127
	FlatScratchBaseLo = 230
	FlatScratchBaseHi = 231
	SharedBase        = 235
	SharedLimit       = 236
	PrivateBase       = 237
	PrivateLimit      = 238
	POPSExitingWaveID = 239
	VCCZ              = 251
	ExecZ             = 252
	SCC               = 253
	LDSDirect         = 254
)

// Regs returns count registers of a kind, from first.
func Regs(kind Kind, first, count int) Operand {
	return Operand{Kind: kind, Reg: uint16(first), Count: uint8(count)}
}

// Imm returns a constant.
func Imm(value int64) Operand { return Operand{Kind: Const, Value: value} }

// IsRegister reports whether the operand is one range of registers.
func (o Operand) IsRegister() bool { return o.Kind >= SGPR && o.Kind <= Special }

// Mod names a modifier, and indexes Inst.Mods.
type Mod uint8

// The modifiers, named as in assembly.
const (
	Offset Mod = iota
	Offset0
	Offset1
	GDS
	Offen
	Idxen
	Addr64
	GLC // sc0 on gfx942 and gfx950, except in scalar instructions
	SLC // nt there
	DLC
	SCCB // scc on gfx90a, sc1 on gfx942 and gfx950
	TH   // for an atomic, bit 0 asks for the old value
	Scope
	NV
	ScaleOffset
	LDS
	TFE
	LWE
	Format
	DMask
	Dim // 0 to 7: 1D, 2D, 3D, cube, 1D array, 2D array, 2D MSAA, 2D MSAA array
	Unorm
	DA
	R128
	A16
	D16
	Done
	Compr
	VM
	RowEn
	Clamp
	OMod  // 1 to 3: mul:2, mul:4, div:2
	OpSel // a bit for each source, and bit 3 for the result
	OpSelHi
	NegLo
	NegHi
	High
	ByteSel
	BitOp3
	ScaleSel
	CBSZ
	ABID
	BLGP
	IndexKey
	MatrixAFormat
	MatrixBFormat
	MatrixAScale
	MatrixBScale
	MatrixAScaleFormat
	MatrixBScaleFormat
	MatrixAReuse
	MatrixBReuse
	DstSel // 0 to 6: four bytes, two words, the dword
	DstUnused
	Src0Sel
	Src1Sel
	DPPCtrl  // quad_perm, row_shl and the rest, as the hardware numbers them
	DPPLanes // dpp8: three bits for each of eight lanes
	RowMask
	BankMask
	BoundCtrl
	FI
	WaitVDst // also wait_va_vdst
	WaitVMVSrc
	WaitExp
	modCount
)
