package elfobj

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// The sizes of table entries.
const (
	SymbolSize  = 24
	RelaSize    = 24
	RelSize     = 16
	DynamicSize = 16
)

// EntrySize returns the usual sh_entsize of a type of section.
func EntrySize(t elf.SectionType) uint64 {
	switch t {
	case elf.SHT_SYMTAB, elf.SHT_DYNSYM:
		return SymbolSize
	case elf.SHT_RELA:
		return RelaSize
	case elf.SHT_REL:
		return RelSize
	case elf.SHT_DYNAMIC:
		return DynamicSize
	case elf.SHT_HASH, elf.SHT_GROUP, elf.SHT_SYMTAB_SHNDX:
		return 4
	case elf.SHT_GNU_VERSYM:
		return 2
	}
	return 0
}

// records decodes a section that is an array.
func records[T any](s *Section, read func(*container.Cursor) T) ([]T, error) {
	var list []T
	if size := EntrySize(s.Type); size > 0 && len(s.Data) > 0 {
		list = make([]T, 0, uint64(len(s.Data))/size)
	}
	c := s.cursor()
	for c.Len() > 0 {
		list = append(list, read(c))
	}
	return list, c.Err()
}

// Symbol is an entry of a symbol table.
type Symbol struct {
	Name        string // a reading of NameAt; it is not written
	NameAt      uint32
	Other       uint8
	Binding     elf.SymBind
	Type        elf.SymType
	Section     elf.SectionIndex
	Value, Size uint64
}

// InSection reports whether Section is a real section's index.
func (s *Symbol) InSection() bool { return s.Section != elf.SHN_UNDEF && s.Section < elf.SHN_LORESERVE }

// Symbols decodes a symbol table, from its null entry on. With an error it returns none, so each
// symbol that is InSection has a section.
func (f *File) Symbols(s *Section) ([]Symbol, error) {
	return ReadSymbols(f, s, func(sym Symbol) Symbol { return sym })
}

// ReadSymbols is Symbols for a caller that keeps only a part of each.
func ReadSymbols[T any](f *File, s *Section, keep func(Symbol) T) ([]T, error) {
	names := newStringReader(f.Link(s), len(s.Data)/SymbolSize)
	symbols, err := records(s, func(c *container.Cursor) (none T) {
		at, info := c.U32(), c.U8()
		sym := Symbol{Name: names.at(at), NameAt: at, Binding: elf.ST_BIND(info), Type: elf.ST_TYPE(info)}
		sym.Other, sym.Section, sym.Value, sym.Size = c.U8(), elf.SectionIndex(c.U16()), c.U64(), c.U64()
		if sym.InSection() && int(sym.Section) >= len(f.Sections) {
			c.Failf("a symbol is in section %d of %d", sym.Section, len(f.Sections))
			return none
		}
		return keep(sym)
	})
	if err := cmp.Or(err, names.err); err != nil {
		return nil, err
	}
	return symbols, nil
}

// EncodeSymbols returns the bytes of a symbol table.
func EncodeSymbols(symbols []Symbol) []byte {
	w := make(container.Writer, 0, len(symbols)*SymbolSize)
	for i := range symbols {
		symbols[i].Encode(&w)
	}
	return w
}

// Encode appends the symbol's entry to a table.
func (s *Symbol) Encode(w *container.Writer) {
	w.U32(s.NameAt)
	w.U8(elf.ST_INFO(s.Binding, s.Type))
	w.U8(s.Other)
	w.U16(uint16(s.Section))
	put64(w, s.Value, s.Size)
}

// CountLocals returns how many local symbols a table starts with, which is its section's Info.
func CountLocals(symbols []Symbol) uint32 {
	n := 0
	for n < len(symbols) && symbols[n].Binding == elf.STB_LOCAL {
		n++
	}
	return uint32(n)
}

// Relocation is an entry of a SHT_RELA section or, with no addend, of a SHT_REL one.
type Relocation struct {
	Offset       uint64
	Type, Symbol uint32
	Addend       int64
}

// Relocations decodes a relocation section.
func (s *Section) Relocations() ([]Relocation, error) {
	return records(s, func(c *container.Cursor) Relocation {
		r := Relocation{Offset: c.U64(), Type: c.U32(), Symbol: c.U32()}
		if s.Type == elf.SHT_RELA {
			r.Addend = int64(c.U64())
		}
		return r
	})
}

// EncodeRelocations returns the bytes of a relocation section of type t.
func EncodeRelocations(t elf.SectionType, relocations []Relocation) []byte {
	w := make(container.Writer, 0, len(relocations)*RelaSize)
	for _, r := range relocations {
		w.U64(r.Offset)
		w.U32(r.Type)
		w.U32(r.Symbol)
		if t == elf.SHT_RELA {
			w.U64(uint64(r.Addend))
		}
	}
	return w
}

// Note is an entry of a note section.
type Note struct {
	Name string
	Type uint32
	Desc []byte
}

func noteAlign(sectionAlign uint64) int {
	if sectionAlign == 8 {
		return 8
	}
	return 4
}

// Notes decodes a note section.
func (s *Section) Notes() ([]Note, error) {
	align := noteAlign(s.Align)
	return records(s, func(c *container.Cursor) Note {
		padded := func(size uint32) []byte {
			data := c.Bytes(int(size))
			c.Bytes(container.AlignUp(c.Pos(), align) - c.Pos())
			return data
		}
		nameSize, descSize, kind := c.U32(), c.U32(), c.U32()
		return Note{strings.TrimSuffix(string(padded(nameSize)), "\x00"), kind, padded(descSize)}
	})
}

// EncodeNotes returns the bytes of a note section with the given alignment.
func EncodeNotes(notes []Note, sectionAlign uint64) []byte {
	const mostAround = 32 // the header, and the padding of the name and the content
	size := 0
	for _, n := range notes {
		size += len(n.Name) + len(n.Desc) + mostAround
	}
	w := make(container.Writer, 0, size)
	for _, n := range notes {
		name := n.Name
		if name != "" {
			name += "\x00"
		}
		w.U32(uint32(len(name)))
		w.U32(uint32(len(n.Desc)))
		w.U32(n.Type)
		w.Text(name)
		w.Align(noteAlign(sectionAlign), 0)
		w.Bytes(n.Desc)
		w.Align(noteAlign(sectionAlign), 0)
	}
	return w
}

// Dynamic is an entry of the dynamic section.
type Dynamic struct {
	Tag   elf.DynTag
	Value uint64
}

// DynamicEntries decodes a dynamic section.
func (s *Section) DynamicEntries() ([]Dynamic, error) {
	return records(s, func(c *container.Cursor) Dynamic { return Dynamic{elf.DynTag(c.U64()), c.U64()} })
}

// EncodeDynamic returns the bytes of a dynamic section.
func EncodeDynamic(entries []Dynamic) []byte {
	var w container.Writer
	for _, e := range entries {
		put64(&w, uint64(e.Tag), e.Value)
	}
	return w
}

// Words decodes a section of 32-bit numbers, such as a group: its flags, then its members.
func (s *Section) Words() ([]uint32, error) { return records(s, (*container.Cursor).U32) }

// EncodeWords returns the bytes of lists of 32-bit numbers.
func EncodeWords(lists ...[]uint32) []byte {
	var w container.Writer
	for _, list := range lists {
		w = slices.Grow(w, 4*len(list))
		for _, v := range list {
			w.U32(v)
		}
	}
	return w
}

// Significant decodes an address-significance table into symbol indices.
func (s *Section) Significant() ([]uint32, error) {
	return records(s, func(c *container.Cursor) uint32 {
		index, size := binary.Uvarint(s.Data[c.Pos():])
		if size <= 0 || index>>32 != 0 {
			c.Failf("a symbol index is malformed")
		}
		c.Bytes(size)
		return uint32(index)
	})
}

// EncodeSignificant returns the bytes of an address-significance table.
func EncodeSignificant(indices []uint32) []byte {
	var data []byte
	for _, i := range indices {
		data = binary.AppendUvarint(data, uint64(i))
	}
	return data
}
