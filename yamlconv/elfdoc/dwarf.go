package elfdoc

import (
	"bytes"
	"debug/elf"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// dwarf holds the debug sections that LLVM's obj2yaml takes apart. A nil pointer is a section that is not given here.
type dwarf struct {
	strings *[]string
	// tables has .debug_aranges, .debug_ranges and .debug_addr.
	tables [3]*[]addressTable
}

const (
	debugStrings = ".debug_str"
	debugAranges = ".debug_aranges"
	debugRanges  = ".debug_ranges"
	debugAddr    = ".debug_addr"
)

var dwarfSections = [...]string{debugStrings, debugAranges, debugRanges, debugAddr}

// addressTable is a unit of .debug_aranges or .debug_addr, or a list in .debug_ranges.
type addressTable struct {
	length  *uint32
	version uint16
	padding uint32 // aligns the pairs of .debug_aranges
	// offset is that of the unit in .debug_info, or of the list in its section.
	offset  *uint32
	entries [][2]uint64 // .debug_addr uses only the first of each
	key     mapping.Key
}

func (d *dwarf) tablesOf(name string) **[]addressTable {
	return &d.tables[slices.Index(dwarfSections[1:], name)]
}

func (d *dwarf) has(name string) bool {
	if name == debugStrings {
		return d.strings != nil
	}
	return slices.Contains(dwarfSections[:], name) && *d.tablesOf(name) != nil
}

func mapDWARF(m *mapping.Mapper, d *dwarf) {
	mapping.Pointer(m, debugStrings[1:], &d.strings, mapping.List(mapping.String[string])).Doc("The section's strings.")
	for _, name := range dwarfSections[1:] {
		mapping.Pointer(m, name[1:], d.tablesOf(name), mapping.List(func(m *mapping.Mapper, t *addressTable) {
			t.mapAs(m, name)
		})).Doc("The section's tables.")
	}
}

func (t *addressTable) mapAs(m *mapping.Mapper, section string) {
	header := func(version uint16, spelling mapping.Func[uint16]) {
		mapping.Pointer(m, "Length", &t.length, mapping.Hex).Doc("Its length, if that is not to be computed.")
		mapping.Default(m, "Version", &t.version, version, spelling).Doc("The table's version.")
	}
	entries := func(key string, fields ...string) {
		shown := len(t.entries) > 0 || section == debugRanges
		mapping.If(m, key, shown, &t.entries, mapping.List(func(m *mapping.Mapper, e *[2]uint64) {
			for i, field := range fields {
				mapping.If(m, field, e[i] != 0 || section != debugAddr, &e[i], mapping.Hex).Doc("An address or a length.")
			}
		})).Doc("The table's entries.")
	}
	switch section {
	case debugAranges:
		header(2, mapping.Int)
		mapping.Pointer(m, "CuOffset", &t.offset, mapping.Hex).Doc("The offset of the unit in .debug_info.")
		mapAddressSize(m, "AddressSize")
		mapping.Optional(m, "Padding", &t.padding, 0, mapping.Hex).Doc("The four bytes before the descriptors.")
		entries("Descriptors", "Address", "Length")
	case debugRanges:
		t.key = mapping.Pointer(m, "Offset", &t.offset, mapping.Hex).Doc("Where the list starts in the section.")
		mapAddressSize(m, "AddrSize")
		entries("Entries", "LowOffset", "HighOffset")
	case debugAddr:
		header(5, mapping.Hex)
		mapAddressSize(m, "AddressSize")
		entries("Entries", "Address")
	}
}

const addressSize = 8

func mapAddressSize(m *mapping.Mapper, name string) {
	size := uint8(addressSize)
	if key := mapping.Field(m, name, &size, mapping.Hex).Doc("Only 8 is supported."); size != addressSize {
		key.Failf("only addresses of 8 bytes are supported")
	}
}

// encode returns the bytes of a section that d has.
func (d *dwarf) encode(name string) ([]byte, error) {
	var w container.Writer
	if name == debugStrings {
		for _, s := range *d.strings {
			w.CString(s)
		}
		return w, nil
	}
	for _, t := range **d.tablesOf(name) {
		start := len(w)
		if name == debugRanges {
			offset := int(container.Or(t.offset, uint32(start)))
			if offset < start || container.FileSize.Check(offset) != nil {
				return nil, errorAt(t.key, "the list cannot start at 0x%X", offset)
			}
			w.Fill(offset-start, 0)
		} else {
			t.encodeHeader(&w, name)
		}
		for _, e := range t.entries {
			if w.U64(e[0]); name != debugAddr {
				w.U64(e[1])
			}
		}
		if name != debugAddr {
			w.Fill(2*addressSize, 0)
		}
		if name != debugRanges {
			w.Patch32(start, container.Or(t.length, uint32(len(w)-start-4)))
		}
	}
	return w, nil
}

func (t *addressTable) encodeHeader(w *container.Writer, section string) {
	w.U32(0)
	if w.U16(t.version); section == debugAranges {
		w.U32(valueOf(t.offset))
	}
	if w.Bytes([]byte{addressSize, 0}); section == debugAranges {
		w.U32(t.padding)
	}
}

// decode is the reverse of encode, for bytes that encode can give.
func (d *dwarf) decode(name string, data []byte) {
	if name == debugStrings {
		d.strings = new(strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00"))
		return
	}
	var tables []addressTable
	for r := container.NewCursor(name, data, 0); r.Len() > 0; {
		t, unit := addressTable{offset: new(uint32(r.Pos()))}, r
		if name != debugRanges {
			t.length = new(r.U32())
			unit = container.NewCursor(name, r.Bytes(int(*t.length)), 0)
			if t.version = unit.U16(); name == debugAranges {
				*t.offset = unit.U32()
			}
			if unit.U16(); name == debugAranges {
				t.padding = unit.U32()
			}
		}
		for unit.Len() > 0 {
			e := [2]uint64{unit.U64()}
			if name != debugAddr {
				if e[1] = unit.U64(); e == [2]uint64{} && (name == debugRanges || unit.Len() == 0) {
					break
				}
			}
			t.entries = append(t.entries, e)
		}
		tables = append(tables, t)
	}
	*d.tablesOf(name) = &tables
}

// openDWARF moves the content of the debug sections under the DWARF key, where that loses nothing.
func (d *Document) openDWARF() {
	for i := range d.chunks {
		c, opened := &d.chunks[i], d.dwarf
		if !slices.Contains(dwarfSections[:], c.name) || c.typ != elf.SHT_PROGBITS || !c.hasContent || c.name == d.header.names {
			continue
		}
		opened.decode(c.name, c.content)
		if again, err := opened.encode(c.name); err == nil && bytes.Equal(again, c.content) {
			d.dwarf, c.hasContent = opened, false
		}
	}
}
