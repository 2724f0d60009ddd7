// Package hsaco reads and writes AMDGPU code objects: relocatable and linked, versions 2
// to 6, for HSA, PAL and Mesa.
//
// An Object holds no addresses. It is a list of kernels, functions and variables that
// refer to one another by name, and MarshalBinary links them as llvm-mc and ld.lld would.
// Parse undoes that, and records wherever a file departs from it, so an Object that is
// left alone gives the same bytes back and one that is edited stays consistent. The zero
// value of every field but Target asks for the usual thing.
//
// Where a file holds an address that Parse cannot turn into a name, as in a computed jump,
// the holder is pinned: it notes a Fingerprint of the layout, and MarshalBinary refuses to
// write a file in which anything has moved. Debug sections are pinned too, but in a linked
// file they are rewritten to follow the labels that Parse adds for them.
package hsaco

import (
	"debug/elf"
	"fmt"

	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// Object is a code object.
type Object struct {
	Target Target
	ABI    ABI
	// Triple comes before the target in amdhsa.target. Empty means "amdgcn-amd-amdhsa-", as up to LLVM 22.
	Triple string
	// Version is the HSA code object version, from 2 to 6. Zero means DefaultVersion.
	Version     int
	Relocatable bool
	// WaveSize is the lane count of kernels that state none, and of functions. Zero means
	// the first kernel's, or else the processor's default.
	WaveSize int
	// FillSources says that the code's text stands for the encodings of isa.Target.FillingSources.
	FillSources bool

	Kernels   []Kernel
	Functions []Function
	Variables []Variable
	// Metadata is the map in the metadata note, apart from the kernels' own entries.
	Metadata Value

	// Symbols lists the symbols that are not a block, a label or a Resource.
	Symbols []Symbol
	// Sections lists the sections that differ from the usual, in order. Any other that is
	// needed is added where the linker would put it.
	Sections []Section
	Layout   Layout

	// AllowInvalid turns off the checks of the code against its descriptor and metadata.
	AllowInvalid bool
	// StripDebug leaves out the debug information, for code that it cannot follow.
	StripDebug bool
}

// DefaultVersion is the code object version of an Object that states none.
const DefaultVersion = 6

// Block is a run of bytes that moves as a whole.
type Block struct {
	// Name is the block's symbol. One that is empty or starts with ".L" gives no symbol,
	// and a suffix such as " (1)" tells equal names apart.
	Name string
	Attributes
}

// Attributes say where a block goes and what its symbol is like.
type Attributes struct {
	// Section is ".text" for code and ".rodata" for the rest, unless stated.
	Section string
	// Align is 256 for a kernel, 4 for a function, 64 for a descriptor and 8 for a variable, unless stated.
	Align uint64
	// Order sorts the blocks of a section. Those with equal keys stand as descriptors,
	// kernels, functions, variables. Zero means the key of the block before, or 1.
	Order      int
	Binding    Binding
	Visibility Visibility
	// Unsized and Untyped give a symbol of size zero and one of type STT_NOTYPE.
	Unsized, Untyped bool
	// ZeroFill aligns code with zeros, as a linker does between its inputs, and not with s_nop.
	ZeroFill bool
	// DebugAddress, unless zero, is where the debug information has the block's start.
	DebugAddress uint64
}

// Binding is a symbol's binding. The zero value is Global, or for a descriptor its kernel's.
type Binding uint8

// The bindings.
const (
	Local  = Binding(elf.STB_LOCAL + 1)
	Global = Binding(elf.STB_GLOBAL + 1)
	Weak   = Binding(elf.STB_WEAK + 1)
)

// Visibility is a symbol's visibility. The zero value is Protected, or Default for a
// local symbol, or for a descriptor its kernel's.
type Visibility uint8

// The visibilities.
const (
	Default   = Visibility(elf.STV_DEFAULT + 1)
	Internal  = Visibility(elf.STV_INTERNAL + 1)
	Hidden    = Visibility(elf.STV_HIDDEN + 1)
	Protected = Visibility(elf.STV_PROTECTED + 1)
)

// Function is a block of code.
type Function struct {
	Block
	Code      Code
	Resources []Resource
}

// Resource is an absolute symbol in which the compiler notes what a function uses, such as "f.num_vgpr".
type Resource struct {
	Name string // without the function's name and the dot
	// Value is nil to follow the kernel's metadata, or for zero where that has nothing to say.
	Value *uint64
}

// Kernel is an entry point.
type Kernel struct {
	Function
	// Metadata is the kernel's map in amdhsa.kernels. The keys that a loader needs are
	// filled in, the register counts from the code; a nil value keeps such a key out.
	// Under PAL and Mesa it only supplies the counts and sizes.
	Metadata Value
	// Descriptor states the fields that neither Metadata nor the assembler's defaults give.
	Descriptor Descriptor
	// DescriptorAttributes are those of the block NAME.kd.
	DescriptorAttributes Attributes
	// InlineDescriptor puts a 256-byte amd_kernel_code_t before the code, as version 2 always does.
	InlineDescriptor bool
	// Note says which metadata note lists the kernel, from 0, in a file that has several; -1 is none.
	Note int

	// Stage, under PAL and Mesa, adds the kernel's program registers and Registers to the
	// pipeline metadata or to .AMDGPU.config. Parse never sets these four.
	Stage     Stage
	Registers []Register
	// InputSGPRs and InputVGPRs count the registers that a stage's inputs fill. They are granted even if the code names fewer.
	InputSGPRs, InputVGPRs uint64
}

// Variable is a block of data.
type Variable struct {
	Block
	Content []byte
	// Size extends Content with zeros.
	Size   uint64
	Refs   []Ref
	Pinned Fingerprint
}

// Fingerprint sums up where every block and instruction is. Zero pins nothing.
type Fingerprint uint64

// Symbol is a symbol table entry that is given in full.
type Symbol struct {
	Name    string
	Type    elf.SymType
	Binding elf.SymBind
	Other   uint8
	// At names the block, label or section that Value counts from. If it is empty, Index applies.
	At    string
	Index elf.SectionIndex
	Value uint64
	// End names the label at which the symbol ends. If it is empty, Size applies.
	End  string
	Size uint64
}

// Section describes a section. A field left zero or nil follows from the name.
type Section struct {
	Name             string
	Type             elf.SectionType
	Flags            *elf.SectionFlag
	Align, EntrySize *uint64
	// Link and Info name sections or spell numbers, except that a group's Info names its signature,
	// which is otherwise the first block in its first member.
	Link, Info string

	// NewPage starts the section on a page boundary, and Gap leaves bytes before it.
	NewPage bool
	Gap     uint64
	// NoCodeEnd leaves out the padding that keeps instruction prefetch inside .text.
	NoCodeEnd bool
	// RelocateLabels leaves even the addresses of the section's own labels to the linker.
	RelocateLabels bool

	// Content and Refs fill a section that holds no blocks.
	Content []byte
	Refs    []Ref
	Pinned  Fingerprint
	// DebugAddress, unless zero, is where the debug information has the section's start.
	// Only .eh_frame and the sections of an object file need it.
	DebugAddress uint64

	Notes       []Note
	Entries     []DynamicEntry
	Members     []string // of a COMDAT group
	Significant []string // the symbols in an address-significance table
	Strings     elfobj.Strings
	// Order rearranges a table of symbols, relocations or strings.
	Order Permutation
	// Hash gives a hash table's parameters. Only Buckets applies to a SHT_HASH section.
	Hash elfobj.GNUHashShape
}

// Note is an ELF note.
type Note struct {
	Name string
	Type uint32
	// Desc is nil to have a metadata note or an ISA name generated.
	Desc []byte
	// Metadata stands for Object.Metadata in each generated metadata note but the first.
	Metadata Value
	// Unsorted keeps the metadata's keys in their given order.
	Unsorted bool
}

// The types of AMD's notes.
const (
	NoteVersion     = 1
	NoteHSAIL       = 2
	NoteISAVersion  = 3
	NoteV2Metadata  = 10 // YAML text
	NoteISAName     = 11
	NotePALMetadata = 12
	NoteMetadata    = 32 // MessagePack
)

// DynamicEntry is an entry of the dynamic section.
type DynamicEntry struct {
	Tag elf.DynTag
	// Value is nil to have it computed, or to point at Name.
	Value *uint64
	Name  string
}

// Layout records how a file as a whole departs from the usual.
type Layout struct {
	Flags *uint32 // e_flags, if they do not follow from the target
	Entry string  // the block, label or section that e_entry points at
	// Omit names the usual sections that the file goes without, and "_DYNAMIC" for that symbol.
	Omit      []string
	FileOrder Permutation // of the sections' bytes
	// Unaligned puts the bytes of sections that are not loaded right after one another, as AMD's own shader compiler does.
	Unaligned bool
	Segments  []Segment
	Trailer   []byte // after the section headers
}

// Segment is a program header.
type Segment struct {
	Type  elf.ProgType
	Flags elf.ProgFlag
	// First and Last name sections. The first PT_LOAD also takes in the file's headers.
	First, Last string
	Align       uint64
	// ToPageEnd rounds the size in memory up to the end of a page.
	ToPageEnd bool
}

// Permutation lists, for each place in a table, the entry's usual place. The order of such
// a table has no meaning, so a Permutation that an edit has made stale is ignored.
type Permutation []int

func permute[T any](p Permutation, items []T) []T {
	if len(p) != len(items) {
		return items
	}
	moved, seen := make([]T, len(p)), make([]bool, len(p))
	for to, from := range p {
		if from < 0 || from >= len(p) || seen[from] {
			return items
		}
		moved[to], seen[from] = items[from], true
	}
	return moved
}

// BlockError is a fault in one block of an Object.
type BlockError struct {
	Block *Block // points into the Object
	// Err is a *source.Error if the fault is in code that was assembled from text.
	Err error
}

func (e *BlockError) Error() string { return e.Block.title() + ": " + e.Err.Error() }

// Unwrap returns Err.
func (e *BlockError) Unwrap() error { return e.Err }

// SectionError is a fault in a section.
type SectionError struct {
	Name string
	Err  error
}

func (e *SectionError) Error() string { return "section " + spell(e.Name) + ": " + e.Err.Error() }

// Unwrap returns Err.
func (e *SectionError) Unwrap() error { return e.Err }

func sectionErrorf(name, format string, args ...any) error {
	return &SectionError{name, fmt.Errorf(format, args...)}
}

func (b *Block) title() string {
	if b.Name == "" {
		return "unnamed block"
	}
	return spell(b.Name)
}
