// Package elfdoc maps ELF files to LLVM's !ELF documents, which state every address and
// show code as bytes. It serves host binaries, the obj2yaml drop-in, and the code objects
// that package hsaco cannot take apart. It adds keys where LLVM's would lose bytes, and
// for the offload bundles in a host binary.
package elfdoc

import (
	"debug/elf"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// Format is the !ELF document.
var Format = &mapping.Format{Tag: "ELF", Dumps: dumps, Dump: dump, Build: build, Disassemble: disassemble}

func dumps(kind container.Format, llvm bool) bool {
	return kind == container.HostELF || kind == container.AMDGPU && llvm
}

func dump(m *mapping.Mapper, data []byte) error {
	d, err := Describe(data)
	if err != nil {
		return err
	}
	if m.LLVM {
		d.openDWARF()
	} else if err := d.openBundles(m); err != nil {
		return err
	}
	d.Map(m)
	return nil
}

func build(m *mapping.Mapper) ([]byte, error) {
	var d Document
	d.Map(m)
	if err := m.Done(); err != nil {
		return nil, err
	}
	b, err := assemble(&d)
	if err != nil {
		return nil, err
	}
	return b.marshal()
}

// Document is an ELF file by name. A nil pointer is a key that is left out.
type Document struct {
	header         fileHeader
	segments       []segment
	chunks         []chunk
	symbols        *[]symbol
	dynamicSymbols *[]symbol
	dwarf          dwarf

	symbolsKey, dynamicSymbolsKey mapping.Key
}

type fileHeader struct {
	elfobj.Header
	class     elf.Class
	data      elf.Data
	names     string
	overrides [len(headerOverrides)]*uint64
}

// override is a key that replaces a field of a header once the file is laid out.
type override struct {
	key      string
	at, size int
}

var headerOverrides = [...]override{
	{"EPhOff", 32, 8}, {"EPhEntSize", 54, 2}, {"EPhNum", 56, 2},
	{"EShEntSize", 58, 2}, {"EShOff", 40, 8}, {"EShNum", 60, 2}, {"EShStrNdx", 62, 2},
}

// The indices of the overrides that a dump can need.
const (
	ePhOff     = 0
	ePhEntSize = 1
)

type segment struct {
	elfobj.Segment
	first, last                      string
	align, fileSize, memSize, offset *uint64
	key                              mapping.Key
}

type symbol struct {
	elfobj.Symbol
	nameAt  *uint32
	section string
	at      mapping.Position
}

const usualNames = ".shstrtab"

// Map maps the document's keys.
func (d *Document) Map(m *mapping.Mapper) {
	mapping.Required(m, "FileHeader", &d.header, mapFileHeader).Doc("The ELF header.")
	mapping.NonEmpty(m, "ProgramHeaders", &d.segments, mapping.List(mapSegment)).Doc("The segments.")
	chunks := chunkMapper{relocationType: relocationTypes(d.header.Machine)}
	mapping.NonEmpty(m, "Sections", &d.chunks, mapping.List(chunks.mapChunk)).
		Doc("The sections and fills, in the order of their bytes.")
	d.symbolsKey = mapping.Pointer(m, "Symbols", &d.symbols, mapping.List(mapSymbol)).Doc("The entries of .symtab.")
	d.dynamicSymbolsKey = mapping.Pointer(m, "DynamicSymbols", &d.dynamicSymbols, mapping.List(mapSymbol)).
		Doc("The entries of .dynsym.")
	mapping.Optional(m, "DWARF", &d.dwarf, dwarf{}, mapDWARF).
		Doc("The content of the debug sections that obj2yaml takes apart.")
}

func mapFileHeader(m *mapping.Mapper, h *fileHeader) {
	s := Spell()
	class := mapping.Default(m, "Class", &h.class, elf.ELFCLASS64, s.class).Doc("Only ELFCLASS64 is supported.")
	data := mapping.Default(m, "Data", &h.data, elf.ELFDATA2LSB, s.data).Doc("Only ELFDATA2LSB is supported.")
	if m.Reading() && h.class != elf.ELFCLASS64 {
		class.Failf("only ELFCLASS64 is supported")
	}
	if m.Reading() && h.data != elf.ELFDATA2LSB {
		data.Failf("only ELFDATA2LSB is supported")
	}
	mapping.Optional(m, "OSABI", &h.OSABI, 0, s.osABI).Doc("The operating system or runtime.")
	mapping.Optional(m, "ABIVersion", &h.ABIVersion, 0, mapping.Hex).Doc("For HSA, the code object version less 2.")
	mapping.Default(m, "Type", &h.Type, elf.ET_REL, s.fileType).Doc("The kind of file.")
	mapping.Optional(m, "Machine", &h.Machine, 0, s.machine).Doc("The architecture.")
	mapping.If(m, "Flags", h.Flags != 0, h, mapFileFlags).Doc("For AMDGPU, the processor and its settings.")
	mapping.Optional(m, "Entry", &h.Entry, 0, mapping.Hex).Doc("The address of the entry point.")
	mapping.Optional(m, "SectionHeaderStringTable", &h.names, usualNames, mapping.String).
		Doc("The section that holds the section names.")
	mapOverrides(m, headerOverrides[:], h.overrides[:])
}

func mapOverrides(m *mapping.Mapper, keys []override, values []*uint64) {
	for i, o := range keys {
		mapping.Pointer(m, o.key, &values[i], mapping.AtMost(1<<(8*o.size)-1, mapping.Hex[uint64])).
			Doc("Replaces the header's field, and moves nothing.")
	}
}

func mapSegment(m *mapping.Mapper, p *segment) {
	p.key = mapping.Required(m, "Type", &p.Type, Spell().SegmentType).Doc("The kind of segment.")
	mapping.Optional(m, "Flags", &p.Flags, 0, Spell().SegmentFlags).Doc("Its permissions.")
	mapping.Optional(m, "FirstSec", &p.first, "", mapping.String).Doc("The first section in it.")
	mapping.Optional(m, "LastSec", &p.last, "", mapping.String).Doc("The last section in it.")
	mapping.Optional(m, "VAddr", &p.VAddr, 0, mapping.Hex).Doc("Its address.")
	mapping.Optional(m, "PAddr", &p.PAddr, p.VAddr, mapping.Hex).Doc("Its physical address. The default is VAddr.")
	mapping.Pointer(m, "Align", &p.align, mapping.Hex).Doc("The default is the largest of its sections.")
	mapping.Pointer(m, "FileSize", &p.fileSize, mapping.Hex).Doc("Its size in the file, if its sections do not give that.")
	mapping.Pointer(m, "MemSize", &p.memSize, mapping.Hex).Doc("Its size in memory, if its sections do not give that.")
	mapping.Pointer(m, "Offset", &p.offset, mapping.Hex).Doc("The default is that of its first section.")
}

func mapSymbol(m *mapping.Mapper, s *symbol) {
	s.at = m.Here().Position()
	mapping.Optional(m, "Name", &s.Name, "", mapping.String).Doc("A suffix such as (1) tells equal names apart.")
	mapping.Pointer(m, "StName", &s.nameAt, mapping.Int).Doc("The name's offset, if it is not to be computed.")
	mapping.Optional(m, "Type", &s.Type, 0, Spell().SymbolType).Doc("What the symbol stands for.")
	mapping.Optional(m, "Section", &s.section, "", mapping.String).Doc("The section that it is in.")
	index := mapping.Optional(m, "Index", &s.Section, 0, Spell().SectionIndex).Doc("A special section index, in place of Section.")
	if m.Reading() && index.Present && s.section != "" {
		index.Failf("a symbol has either a Section or an Index")
	}
	mapping.Optional(m, "Binding", &s.Binding, 0, Spell().Binding).Doc("The default is STB_LOCAL.")
	mapping.Optional(m, "Value", &s.Value, 0, mapping.Hex).Doc("Its address, offset or value.")
	mapping.Optional(m, "Size", &s.Size, 0, mapping.Hex).Doc("Its size in bytes.")
	mapping.Optional(m, "Other", &s.Other, 0, Spell().SymbolOther).Doc("Its visibility and other flags.")
}

// MapStrings maps the keys that say how a string table is arranged.
func MapStrings(m *mapping.Mapper, s *elfobj.Strings) {
	mapping.Optional(m, "Packing", &s.Packing, elfobj.DefaultPacking, mapping.Enum(mapping.Indexed[elfobj.Packing](packings))).
		Doc("How names are arranged in a string table.")
	mapping.NonEmpty(m, "Strings", &s.Seed, mapping.List(mapping.String[string])).
		Doc("Strings that the table starts with. Any other name is added after them.")
}

var packings = []string{elfobj.TailMerged: "TailMerged", elfobj.InOrder: "InOrder", elfobj.Repeated: "Repeated"}

func decimal(n uint32) string { return strconv.FormatUint(uint64(n), 10) }
