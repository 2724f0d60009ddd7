package elfdoc

import (
	"debug/elf"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

type constant interface {
	mapping.Integer
	fmt.Stringer
}

// span is a range of values, ends included.
type span struct{ first, last uint64 }

// standard lists debug/elf's names for the values in some ranges, after those that LLVM
// spells differently or that debug/elf lacks. The list is made on first use.
func standard[T constant](own []mapping.Name[T], spans ...span) mapping.Names[T] {
	rows := sync.OnceValue(func() []mapping.Name[T] {
		rows := slices.Clone(own)
		for _, s := range spans {
			for v := s.first; v <= s.last; v++ {
				if name := T(v).String(); name[0] > '9' && !strings.Contains(name, "+") {
					rows = append(rows, mapping.Name[T]{Value: T(v), Name: name})
				}
			}
		}
		return rows
	})
	return func(yield func(T, string) bool) { mapping.Table(rows())(yield) }
}

func hexEnum[T mapping.Integer](names mapping.Names[T]) mapping.Func[T] {
	return mapping.EnumOr(names, mapping.Hex[T])
}

// Spellings holds how LLVM's documents write ELF's constants.
type Spellings struct {
	SectionType  mapping.Func[elf.SectionType]
	SectionFlags mapping.Func[elf.SectionFlag]
	SectionIndex mapping.Func[elf.SectionIndex]
	SegmentType  mapping.Func[elf.ProgType]
	SegmentFlags mapping.Func[elf.ProgFlag]
	SymbolType   mapping.Func[elf.SymType]
	Binding      mapping.Func[elf.SymBind]
	SymbolOther  mapping.Func[uint8]
	DynamicTag   mapping.Func[elf.DynTag]

	class    mapping.Func[elf.Class]
	data     mapping.Func[elf.Data]
	osABI    mapping.Func[elf.OSABI]
	fileType mapping.Func[elf.Type]
	machine  mapping.Func[elf.Machine]
}

// Spell returns the spellings.
func Spell() *Spellings {
	spellings.once.Do(func() { spellings.made = newSpellings() })
	return spellings.made
}

var spellings struct {
	once sync.Once
	made *Spellings
}

func newSpellings() *Spellings {
	return &Spellings{
		SectionType: hexEnum(standard(sectionTypes, span{0, 19}, span{0x6ffffff5, 0x6fffffff})),
		SectionFlags: mapping.FlagList(standard([]mapping.Name[elf.SectionFlag]{
			{Value: elf.SHF_WRITE, Name: "SHF_WRITE"}, {Value: elf.SHF_ALLOC, Name: "SHF_ALLOC"},
			{Value: 0x80000000, Name: "SHF_EXCLUDE"}, {Value: 0x200000, Name: "SHF_GNU_RETAIN"},
			{Value: 0x10000000, Name: "SHF_X86_64_LARGE"}, {Value: 0x20000000, Name: "SHF_AARCH64_PURECODE"},
		}, span{4, 0x800})),
		SectionIndex: hexEnum(mapping.Table([]mapping.Name[elf.SectionIndex]{
			{Value: elf.SHN_UNDEF, Name: "SHN_UNDEF"}, {Value: elf.SHN_ABS, Name: "SHN_ABS"},
			{Value: elf.SHN_COMMON, Name: "SHN_COMMON"}, {Value: elf.SHN_XINDEX, Name: "SHN_XINDEX"},
			{Value: 0xff00, Name: "SHN_LORESERVE"}, {Value: 0xff00, Name: "SHN_AMDGPU_LDS"},
		})),
		SegmentType:  hexEnum(standard[elf.ProgType](nil, span{0, 7}, span{0x6474e550, 0x6474e554})),
		SegmentFlags: mapping.FlagList(standard[elf.ProgFlag](nil, span{1, 4})),
		SymbolType: mapping.AtMost(15, hexEnum(standard([]mapping.Name[elf.SymType]{
			{Value: 10, Name: "STT_GNU_IFUNC"}, {Value: 10, Name: "STT_AMDGPU_HSA_KERNEL"},
		}, span{0, 6}))),
		Binding: mapping.AtMost(15, hexEnum(standard([]mapping.Name[elf.SymBind]{
			{Value: 10, Name: "STB_GNU_UNIQUE"},
		}, span{0, 2}))),
		SymbolOther: mapping.FlagList(mapping.Table([]mapping.Name[uint8]{
			{Value: 3, Name: "STV_PROTECTED"}, {Value: 2, Name: "STV_HIDDEN"}, {Value: 1, Name: "STV_INTERNAL"},
			{Value: 0, Name: "STV_DEFAULT"}, {Value: 0x80, Name: "STO_AARCH64_VARIANT_PCS"},
		})),
		DynamicTag: hexEnum(standard([]mapping.Name[elf.DynTag]{
			{Value: 32, Name: "DT_PREINIT_ARRAY"}, {Value: 35, Name: "DT_RELRSZ"}, {Value: 36, Name: "DT_RELR"},
			{Value: 37, Name: "DT_RELRENT"},
		}, span{0, 34}, span{0x6ffffef5, 0x6ffffef7}, span{0x6ffffff0, 0x6fffffff}, span{0x7ffffffd, 0x7fffffff})),
		class: hexEnum(standard[elf.Class](nil, span{0, 2})),
		data:  hexEnum(standard[elf.Data](nil, span{0, 2})),
		osABI: hexEnum(standard([]mapping.Name[elf.OSABI]{
			{Value: 3, Name: "ELFOSABI_GNU"}, {Value: 64, Name: "ELFOSABI_AMDGPU_HSA"},
			{Value: 65, Name: "ELFOSABI_AMDGPU_PAL"}, {Value: 66, Name: "ELFOSABI_AMDGPU_MESA3D"},
		}, span{0, 17})),
		fileType: hexEnum(standard[elf.Type](nil, span{0, 4})),
		machine:  hexEnum(standard([]mapping.Name[elf.Machine]{{Value: elf.EM_AMDGPU, Name: "EM_AMDGPU"}}, span{0, 258})),
	}
}

// The section types that only this package tells apart. The last two are no sections at all.
const (
	typeRelr         elf.SectionType = 19
	typeLibraries    elf.SectionType = 0x6fff4c04
	typeCallGraph    elf.SectionType = 0x6fff4c09
	typeFill         elf.SectionType = 0xfffffffe
	typeHeaderTable  elf.SectionType = 0xffffffff
	typeX86_64Unwind elf.SectionType = 0x70000001
)

var sectionTypes = []mapping.Name[elf.SectionType]{
	{Value: typeRelr, Name: "SHT_RELR"},
	{Value: elfobj.SectionCrel, Name: "SHT_CREL"},
	{Value: elfobj.SectionAddrsig, Name: "SHT_LLVM_ADDRSIG"},
	{Value: typeLibraries, Name: "SHT_LLVM_DEPENDENT_LIBRARIES"},
	{Value: typeCallGraph, Name: "SHT_LLVM_CALL_GRAPH_PROFILE"},
	{Value: 0x6fff4c0b, Name: "SHT_LLVM_OFFLOADING"},
	{Value: 0x6fff4c0c, Name: "SHT_LLVM_LTO"},
	{Value: elf.SHT_GNU_VERDEF, Name: "SHT_GNU_verdef"},
	{Value: elf.SHT_GNU_VERNEED, Name: "SHT_GNU_verneed"},
	{Value: elf.SHT_GNU_VERSYM, Name: "SHT_GNU_versym"},
	{Value: typeX86_64Unwind, Name: "SHT_X86_64_UNWIND"},
	{Value: typeFill, Name: "Fill"},
	{Value: typeHeaderTable, Name: "SectionHeaderTable"},
}

func asUint32[T mapping.Integer](names mapping.Names[T]) mapping.Names[uint32] {
	return func(yield func(uint32, string) bool) {
		for v, name := range names {
			if !yield(uint32(v), name) {
				return
			}
		}
	}
}

func relocationTypes(machine elf.Machine) mapping.Func[uint32] {
	switch machine {
	case elf.EM_X86_64:
		own := []mapping.Name[elf.R_X86_64]{{Value: elf.R_X86_64_JMP_SLOT, Name: "R_X86_64_JUMP_SLOT"}}
		return hexEnum(asUint32(standard(own, span{0, 42})))
	case elf.EM_AARCH64:
		return hexEnum(asUint32(standard[elf.R_AARCH64](nil, span{0, 0}, span{257, 573}, span{1024, 1032})))
	case elf.EM_PPC64:
		return hexEnum(asUint32(standard[elf.R_PPC64](nil, span{0, 252})))
	case elf.EM_RISCV:
		return hexEnum(asUint32(standard[elf.R_RISCV](nil, span{0, 65})))
	}
	return hexEnum(asUint32(hsaco.RefTypes))
}

type noteType struct {
	owner string
	value uint32
	name  string
}

// noteTypes ends with the names that LLVM prints for any owner's note with that number.
var noteTypes = [...]noteType{
	{"AMD", hsaco.NoteVersion, "NT_AMD_HSA_CODE_OBJECT_VERSION"}, {"AMD", hsaco.NoteHSAIL, "NT_AMD_HSA_HSAIL"},
	{"AMD", hsaco.NoteISAVersion, "NT_AMD_HSA_ISA_VERSION"}, {"AMD", hsaco.NoteV2Metadata, "NT_AMD_HSA_METADATA"},
	{"AMD", hsaco.NoteISAName, "NT_AMD_HSA_ISA_NAME"}, {"AMD", hsaco.NotePALMetadata, "NT_AMD_PAL_METADATA"},
	{"GNU", 1, "NT_GNU_ABI_TAG"}, {"GNU", 2, "NT_GNU_HWCAP"}, {"GNU", 3, "NT_GNU_BUILD_ID"},
	{"GNU", 4, "NT_GNU_GOLD_VERSION"}, {"GNU", 5, "NT_GNU_PROPERTY_TYPE_0"},

	{"", 1, "NT_VERSION"}, {"", 2, "NT_ARCH"}, {"", 3, "NT_PRPSINFO"}, {"", 4, "NT_TASKSTRUCT"},
	{"", 5, "NT_GNU_PROPERTY_TYPE_0"}, {"", 6, "NT_AUXV"}, {"", 7, "NT_FREEBSD_THRMISC"},
	{"", 8, "NT_FREEBSD_PROCSTAT_PROC"}, {"", 9, "NT_FREEBSD_PROCSTAT_FILES"}, {"", 10, "NT_PSTATUS"},
	{"", 11, "NT_FREEBSD_PROCSTAT_GROUPS"}, {"", 12, "NT_FPREGS"}, {"", 13, "NT_PSINFO"},
	{"", hsaco.NoteMetadata, "NT_AMDGPU_METADATA"},
	{"", 0x100, "NT_GNU_BUILD_ATTRIBUTE_OPEN"}, {"", 0x101, "NT_GNU_BUILD_ATTRIBUTE_FUNC"},
}

// suits reports whether a note's type goes by t's name. PAL has used AMD's numbers under both of its owners.
func (t noteType) suits(owner string, llvm bool) bool {
	switch {
	case llvm:
		return t.owner == ""
	case owner == "AMD" || owner == "AMDGPU":
		return t.owner == "AMD" || t.value == hsaco.NoteMetadata
	}
	return t.owner == "" || t.owner == owner
}

// NoteType maps the type of a note that has the given owner.
func NoteType(owner string) mapping.Func[uint32] {
	return func(m *mapping.Mapper, v *uint32) {
		hexEnum(func(yield func(uint32, string) bool) {
			for _, t := range &noteTypes {
				if (!m.Writing() || t.suits(owner, m.LLVM)) && !yield(t.value, t.name) {
					return
				}
			}
		})(m, v)
	}
}
