// Package mir is the machine IR: real instructions on virtual registers.
//
// A virtual register is one dword. A tuple is a run of them with consecutive numbers, and
// an operand may name any part of a tuple, so taking one apart needs no instruction. A
// register has one definition, unless it stands for a phi or is Mutable.
//
// A function has two control-flow graphs. A lane follows the source program's edges, and
// keeps its vector registers while it is switched off. The wave follows the branch
// instructions, and its scalar registers with it.
package mir

import "github.com/gpuobj/gpuobj/hsaco/isa"

// Kind says what an operand is.
type Kind uint8

// The kinds of operand. The first four are the files that registers are allocated from.
const (
	None Kind = iota
	SGPR
	VGPR
	Lane    // a spilled SGPR, in one lane of a VGPR
	Scratch // a spilled VGPR, in private memory
	Fixed   // a scalar register that is not allocated, numbered as in package isa
	Const
	Symbol // the literal that Inst.Symbol describes
	Undef

	NumFiles = Fixed
)

// IsAllocated reports whether the register allocator places operands of this kind.
func (k Kind) IsAllocated() bool { return k != None && k < NumFiles }

// PerLane reports whether each lane has a value of its own.
func (k Kind) PerLane() bool { return k == VGPR || k == Scratch }

// FirstTTMP is the Fixed number of ttmp0.
const FirstTTMP = 108

// Operand is a range of registers or a constant.
type Operand struct {
	Kind   Kind
	Flags  isa.OperandFlags
	Access isa.Access
	Count  uint8
	Reg    int32
	Value  int64
}

// Regs returns count registers of a kind, from first.
func Regs(kind Kind, first, count int) Operand {
	return Operand{Kind: kind, Reg: int32(first), Count: uint8(count), Access: isa.Read}
}

// Imm returns a constant.
func Imm(n int64) Operand { return Operand{Kind: Const, Value: n} }

// Dword returns register i of a range.
func (o Operand) Dword(i int) Operand {
	o.Reg, o.Count = o.Reg+int32(i), 1
	return o
}

// Written returns o as a destination.
func (o Operand) Written() Operand {
	o.Access = isa.Write
	return o
}

// End returns the number after the range's last register.
func (o Operand) End() int32 { return o.Reg + int32(o.Count) }

// Mod packs a modifier with its value, so that a list of them fits ir.Value.Indices too.
func Mod(mod isa.Mod, value int) uint32 { return uint32(value)<<8 | uint32(mod) }

// SplitMod is the inverse of Mod.
func SplitMod(packed uint32) (isa.Mod, int32) { return isa.Mod(packed), int32(packed) >> 8 }

// Inst is an instruction.
type Inst struct {
	Op   *Op
	Form *isa.Opcode // one of Op's encodings; nil for a pseudo-instruction
	// Args has an operand for each of Form's slots. Any more are the later members of an
	// image's address list, or registers that the instruction reads without naming them.
	Args     []Operand
	Mods     []uint32
	Target   *Block
	Symbol   *Reference
	Volatile bool // it stays even if nothing uses its result
}

// Reference is a literal that a linker fills in.
type Reference struct {
	Name   string
	Part   Part
	Addend int // known once the code is laid out
}

// Part says what of a symbol's address a Reference wants.
type Part uint8

// The parts. A distance counts from the end of the last s_getpc_b64.
const (
	Absolute Part = iota
	DistanceLow
	DistanceHigh
)

// ScratchSymbols stand for the first two dwords of the private memory's descriptor, where no ABI passes them.
var ScratchSymbols = [...]string{"SCRATCH_RSRC_DWORD0", "SCRATCH_RSRC_DWORD1"}

// The pseudo-instructions.
var (
	// Copy moves dwords in parallel. Its operands are pairs of a destination and a source.
	Copy = &Op{Name: "copy"}
	// Entry defines the registers that the hardware or the caller fills.
	Entry = &Op{Name: "entry", Traits: Writes}
	// Called stands for whatever a caller may have left under way.
	Called = &Op{Name: "called", Traits: Writes}
	// Return reads the registers that hold a function's results.
	Return = &Op{Name: "return", Traits: Writes}
	// Drain waits for the kinds of Traffic in its one operand.
	Drain = &Op{Name: "drain", Traits: Writes}
	// Label marks where Target starts, once the blocks have been laid end to end.
	Label = &Op{Name: "label", Traits: Writes}
)

// Traffic is a set of kinds of memory operation that a Drain waits for.
type Traffic int64

// The kinds of traffic.
const (
	SharedTraffic Traffic = 1 << iota // LDS, and scalar memory
	LoadTraffic
	StoreTraffic

	AllTraffic = SharedTraffic | LoadTraffic | StoreTraffic
)

// Block is a basic block. It ends in a branch or leaves the function. A branch on an empty
// exec mask may also stand near its start, which only skips code that would do nothing.
type Block struct {
	Index     int
	Name      string
	Depth     int // of loop nesting
	Insts     []Inst
	LanePreds []*Block
	WavePreds []*Block // without the branches that skip
}

// Reg describes a virtual register and its tuple.
type Reg struct {
	File    Kind
	Index   uint8 // in the tuple
	Count   uint8 // of the tuple
	Mask    bool  // a lane mask, which is best kept in vcc
	Mutable bool  // it changes after its first definition
	Brief   bool  // it serves one instruction, so spilling it gains nothing
	Pinned  bool  // it must be register Place
	Place   int16
}

// Func is a function. Allocation makes its operands physical registers.
type Func struct {
	Target *Target
	Blocks []*Block
	Regs   []Reg

	Limit    [NumFiles]int // how many SGPRs and VGPRs it may use
	Reserved RegSet        // those that it must leave alone

	// ScratchSize is each lane's private memory in bytes. ScratchBuffer is the descriptor
	// that reaches it, on processors that need one.
	ScratchSize   int
	HasScratch    bool
	ScratchBuffer Operand

	Spills [NumFiles]int // dwords, by the file that they went to

	operands []Operand
}

// NewTuple returns count new registers.
func (f *Func) NewTuple(file Kind, count int) Operand {
	first := len(f.Regs)
	for i := range count {
		f.Regs = append(f.Regs, Reg{File: file, Index: uint8(i), Count: uint8(count)})
	}
	return Regs(file, first, count)
}

// Describe returns the descriptions of an operand's registers.
func (f *Func) Describe(o Operand) []Reg { return f.Regs[o.Reg:o.End()] }

// NewPinned returns a tuple that must be at a given place.
func (f *Func) NewPinned(file Kind, place, count int) Operand {
	o := f.NewTuple(file, count)
	for i := range count {
		r := &f.Describe(o)[i]
		r.Pinned, r.Place = true, int16(place+i)
	}
	return o
}

// Operands returns n zero operands, more cheaply than make.
func (f *Func) Operands(n int) []Operand {
	if n > len(f.operands) {
		f.operands = make([]Operand, max(n, min(32+len(f.Regs), 1024)))
	}
	list := f.operands[:n:n]
	f.operands = f.operands[n:]
	return list
}

// List returns a copy of a list of operands.
func (f *Func) List(operands ...Operand) []Operand {
	return append(f.Operands(len(operands))[:0], operands...)
}

// NewInst returns an instruction of the target, whose operands are known to fit its longest form.
func (f *Func) NewInst(name string, args ...Operand) Inst {
	op := f.Target.Op(name)
	return Inst{Op: op, Form: op.Long, Args: f.List(args...)}
}
