package elfdoc

import (
	"debug/elf"
	"encoding/binary"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// This file has the further tables that LLVM's obj2yaml takes apart. A dump keeps those that
// no code object has as Content.

const stackSizesName = ".stack_sizes"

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
	if m.When(c.typ == elf.SHT_PROGBITS && elfobj.Plain(c.name) == stackSizesName) {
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

// describeHostTable fills in the tables of this file that a code object can have.
func (c *chunk) describeHostTable(data []byte) {
	r := container.NewCursor(c.name, data, 0)
	switch {
	case c.typ == typeCallGraph:
		for r.Len() > 0 {
			c.numbers = append(c.numbers, r.U64())
		}
	case c.typ == typeLibraries:
		for r.Len() > 0 {
			c.names = append(c.names, r.CString())
		}
	case c.typ == elf.SHT_PROGBITS && elfobj.Plain(c.name) == stackSizesName:
		for r.Len() > 0 {
			address := r.U64()
			size, length := binary.Uvarint(data[r.Pos():])
			r.Bytes(length)
			c.stackSizes = append(c.stackSizes, stackSize{address, size})
		}
	}
}
