package elfdoc

import (
	"debug/elf"
	"encoding/binary"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// This file has the tables that LLVM's obj2yaml takes apart but that a dump keeps as
// Content, since nothing about a GPU is in them. They are only ever read.

type versionNeed struct {
	version uint16
	file    string
	entries []neededVersion
}

type neededVersion struct {
	name         string
	hash         uint32
	flags, other uint16
}

type versionDefinition struct {
	version, flags, index uint16
	hash                  uint32
	names                 []string
}

func mapHostTables(m *mapping.Mapper, c *chunk) {
	if m.When(numberSize(c.typ) != 0 && c.typ != typeCallGraph) {
		number := mapping.AtMost(1<<(8*numberSize(c.typ))-1, mapping.Int[uint64])
		mapping.NonEmpty(m, "Entries", &c.numbers, mapping.FlowList(number)).Doc("Its entries.")
	}
	if m.When(c.typ == typeCallGraph) {
		mapping.NonEmpty(m, "Entries", &c.numbers, mapping.List(func(m *mapping.Mapper, weight *uint64) {
			mapping.Required(m, "Weight", weight, mapping.Int).Doc("The call's weight.")
		})).Doc("Its entries.")
	}
	if m.When(c.typ == typeLibraries) {
		mapping.NonEmpty(m, "Libraries", &c.names, mapping.FlowList(mapping.String[string])).
			Doc("The libraries to link with.")
	}
	if m.When(c.typ == elf.SHT_PROGBITS && elfobj.Plain(c.name) == ".stack_sizes") {
		mapping.NonEmpty(m, "Entries", &c.stackSizes, mapping.List(func(m *mapping.Mapper, s *stackSize) {
			mapping.Optional(m, "Address", &s.address, 0, mapping.Hex).Doc("The function's address.")
			mapping.Required(m, "Size", &s.size, mapping.Hex).Doc("The function's stack size.")
		})).Doc("Its entries.")
	}
	if m.When(c.typ == elf.SHT_GNU_VERNEED) {
		mapping.NonEmpty(m, "Dependencies", &c.needs, mapping.List(mapVersionNeed)).
			Doc("The versions needed from each library.")
	}
	if m.When(c.typ == elf.SHT_GNU_VERDEF) {
		mapping.NonEmpty(m, "Entries", &c.definitions, mapping.List(mapVersionDefinition)).Doc("Its entries.")
	}
}

// numberSize returns the size of an entry in a section that is a list of numbers, or else zero.
func numberSize(t elf.SectionType) uint64 {
	switch t {
	case elf.SHT_GNU_VERSYM, elf.SHT_SYMTAB_SHNDX:
		return elfobj.EntrySize(t)
	case typeRelr, typeCallGraph:
		return 8
	}
	return 0
}

func mapVersionNeed(m *mapping.Mapper, n *versionNeed) {
	mapping.Default(m, "Version", &n.version, 1, mapping.Int).Doc("The record's version.")
	mapping.Required(m, "File", &n.file, mapping.String).Doc("The library.")
	mapping.Field(m, "Entries", &n.entries, mapping.List(func(m *mapping.Mapper, v *neededVersion) {
		mapping.Required(m, "Name", &v.name, mapping.String).Doc("The version's name.")
		mapping.Field(m, "Hash", &v.hash, mapping.Int).Doc("The hash of the name.")
		mapping.Field(m, "Flags", &v.flags, mapping.Int).Doc("The version's flags.")
		mapping.Field(m, "Other", &v.other, mapping.Int).Doc("The version's index.")
	})).Doc("The versions needed from it.")
}

func mapVersionDefinition(m *mapping.Mapper, d *versionDefinition) {
	mapping.Optional(m, "Version", &d.version, 1, mapping.Int).Doc("The record's version.")
	mapping.Optional(m, "Flags", &d.flags, 0, mapping.Int).Doc("The version's flags.")
	mapping.Optional(m, "VersionNdx", &d.index, 0, mapping.Int).Doc("The version's index.")
	mapping.Optional(m, "Hash", &d.hash, 0, mapping.Int).Doc("The hash of its name.")
	mapping.Required(m, "Names", &d.names, mapping.List(mapping.String[string])).Doc("Its name, then those of its parents.")
}

// versionNames lists the strings that a chunk needs in .dynstr, in the order in which hostTable takes them.
func (c *chunk) versionNames() (names []string) {
	for _, n := range c.needs {
		names = append(names, n.file)
		for _, v := range n.entries {
			names = append(names, v.name)
		}
	}
	for _, d := range c.definitions {
		names = append(names, d.names...)
	}
	return names
}

// hostTable encodes one of these tables. offsets are those of versionNames.
func (c *chunk) hostTable(offsets []uint32) []byte {
	const needSize, definitionSize, definedNameSize = 16, 20, 8
	var w container.Writer
	name := func() {
		w.U32(offsets[0])
		offsets = offsets[1:]
	}
	// link writes the distance to the next record of a list, or zero in its last.
	link := func(i, count, distance int) {
		if i == count-1 {
			distance = 0
		}
		w.U32(uint32(distance))
	}
	for i, n := range c.needs {
		w.U16(n.version)
		w.U16(uint16(len(n.entries)))
		name()
		w.U32(needSize)
		link(i, len(c.needs), needSize*(1+len(n.entries)))
		for j, v := range n.entries {
			w.U32(v.hash)
			w.U16(v.flags)
			w.U16(v.other)
			name()
			link(j, len(n.entries), needSize)
		}
	}
	for i, d := range c.definitions {
		for _, v := range [...]uint16{d.version, d.flags, d.index, uint16(len(d.names))} {
			w.U16(v)
		}
		w.U32(d.hash)
		w.U32(definitionSize)
		link(i, len(c.definitions), definitionSize+definedNameSize*len(d.names))
		for j := range d.names {
			name()
			link(j, len(d.names), definedNameSize)
		}
	}
	for _, n := range c.numbers {
		w.Bytes(binary.LittleEndian.AppendUint64(nil, n)[:numberSize(c.typ)])
	}
	for _, s := range c.stackSizes {
		w.U64(s.address)
		w = binary.AppendUvarint(w, s.size)
	}
	if c.typ == typeLibraries {
		for _, library := range c.names {
			w.CString(library)
		}
	}
	return w
}

// dwarf holds the debug sections that the DWARF key gives, already encoded.
type dwarf struct{ sections []elfobj.Section }

func (d *dwarf) content(name string) ([]byte, bool) {
	for _, s := range d.sections {
		if s.Name == name {
			return s.Data, true
		}
	}
	return nil, false
}

func mapDWARF(m *mapping.Mapper, d *dwarf) {
	section := func(key string, item func(m *mapping.Mapper, w *container.Writer)) {
		var w container.Writer
		var items []struct{}
		list := mapping.List(func(m *mapping.Mapper, _ *struct{}) { item(m, &w) })
		if mapping.Field(m, key, &items, list).Doc("The section's strings or tables.").Present {
			d.sections = append(d.sections, elfobj.Section{Name: "." + key, Data: w})
		}
	}
	section("debug_str", func(m *mapping.Mapper, w *container.Writer) {
		var s string
		mapping.String(m, &s)
		w.CString(s)
	})
	section("debug_aranges", mapAddressRanges)
	section("debug_ranges", func(m *mapping.Mapper, w *container.Writer) {
		offset := uint32(len(*w))
		key := mapping.Field(m, "Offset", &offset, mapping.Hex).Doc("Where the list starts in the section.")
		if int(offset) < len(*w) || container.FileSize.Check(int(offset)) != nil {
			key.Failf("the list cannot start at 0x%X", offset)
			return
		}
		w.Fill(int(offset)-len(*w), 0)
		mapAddressSize(m, "AddrSize")
		mapAddresses(m, w, "Entries", "LowOffset", "HighOffset")
		w.Fill(16, 0)
	})
	section("debug_addr", func(m *mapping.Mapper, w *container.Writer) {
		mapUnit(m, w, 5, func() {
			w.Bytes([]byte{mapAddressSize(m, "AddressSize"), 0})
			mapAddresses(m, w, "Entries", "Address")
		})
	})
}

func mapAddressRanges(m *mapping.Mapper, w *container.Writer) {
	mapUnit(m, w, 2, func() {
		var unit uint32
		mapping.Field(m, "CuOffset", &unit, mapping.Hex).Doc("The offset of the unit in .debug_info.")
		w.U32(unit)
		w.Bytes([]byte{mapAddressSize(m, "AddressSize"), 0})
		w.Fill(4, 0) // the pairs are aligned to their size
		mapAddresses(m, w, "Descriptors", "Address", "Length")
		w.Fill(16, 0)
	})
}

// mapUnit writes the length and the version that come before a table.
func mapUnit(m *mapping.Mapper, w *container.Writer, version uint16, table func()) {
	at := w.Reserve32()
	mapping.Field(m, "Version", &version, mapping.Int).Doc("The table's version.")
	w.U16(version)
	table()
	length := uint32(len(*w) - at - 4)
	mapping.Field(m, "Length", &length, mapping.Hex).Doc("Its length, if that is not to be computed.")
	w.Patch32(at, length)
}

func mapAddressSize(m *mapping.Mapper, name string) uint8 {
	size := uint8(8)
	if key := mapping.Field(m, name, &size, mapping.Hex).Doc("Only 8 is supported."); size != 8 {
		key.Failf("only addresses of 8 bytes are supported")
	}
	return size
}

// mapAddresses writes a list of records whose fields are all addresses.
func mapAddresses(m *mapping.Mapper, w *container.Writer, key string, fields ...string) {
	var items []struct{}
	mapping.Field(m, key, &items, mapping.List(func(m *mapping.Mapper, _ *struct{}) {
		for _, field := range fields {
			var address uint64
			mapping.Field(m, field, &address, mapping.Hex).Doc("An address or a length.")
			w.U64(address)
		}
	})).Doc("The table's entries.")
}
