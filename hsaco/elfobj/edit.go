package elfobj

import (
	"cmp"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// AddSection appends a section that is not loaded. A name that starts with ".note" makes it a note section.
func (f *File) AddSection(name string, data []byte) error {
	if f.Names == 0 {
		return errors.New("the file has no table of section names")
	}
	s := &Section{Name: name, Type: elf.SHT_PROGBITS, Align: 1, Offset: ^uint64(0) >> 1}
	if strings.HasPrefix(name, ".note") && name != ".note.GNU-stack" {
		s.Type = elf.SHT_NOTE
	}
	s.SetData(data)
	names := f.Sections[f.Names]
	if f.inSegment(names) {
		return errors.New("the table of section names is part of a segment, so it cannot grow")
	}
	s.NameAt = uint32(len(names.Data))
	names.SetData(slices.Concat(names.Data, []byte(name), []byte{0}))
	f.Sections = append(f.Sections, s)
	f.repack()
	return nil
}

// UpdateSection replaces a section's bytes. One that is part of a segment cannot grow.
func (f *File) UpdateSection(s *Section, data []byte) error {
	if s.Type == elf.SHT_NOBITS || s.Type == elf.SHT_NULL {
		return fmt.Errorf("section '%s' cannot be updated because it does not have contents", s.Name)
	}
	if f.inSegment(s) && len(data) > len(s.Data) {
		return fmt.Errorf("cannot fit data of size %d into section '%s' with size %d that is part of a segment",
			len(data), s.Name, len(s.Data))
	}
	s.SetData(data)
	f.repack()
	return nil
}

func (f *File) inSegment(s *Section) bool {
	return slices.ContainsFunc(f.Segments, func(p Segment) bool { return p.Covers(s) })
}

// repack closes up what follows the segments, which stay where they are.
func (f *File) repack() {
	end := max(HeaderSize, f.SegmentsAt+uint64(len(f.Segments))*SegmentHeaderSize)
	for _, p := range f.Segments {
		end = max(end, p.Offset+p.FileSize)
	}
	f.Fills = slices.DeleteFunc(f.Fills, func(fill Fill) bool { return fill.Offset >= end })
	var loose []*Section
	for _, s := range f.Sections[1:] {
		if !f.inSegment(s) {
			loose = append(loose, s)
		}
	}
	slices.SortStableFunc(loose, func(a, b *Section) int { return cmp.Compare(a.Offset, b.Offset) })
	for _, s := range loose {
		s.Offset = container.AlignUp(end, s.Align)
		end = s.End()
	}
	f.SectionsAt = container.AlignUp(end, 8)
}

// RemoveSections removes the sections that match, with their relocations and their symbols.
// It fails, and leaves the file as it was, if what remains refers to any of those.
func (f *File) RemoveSections(match func(*Section) bool) error {
	gone := make([]bool, len(f.Sections))
	for i, s := range f.Sections {
		gone[i] = i > 0 && match(s)
	}
	for i, s := range f.Sections {
		if s.InfoIsSection() && !s.Allocated() && int(s.Info) < len(gone) && gone[s.Info] {
			gone[i] = true
		}
	}
	for i, s := range f.Sections {
		if words, _ := s.groupWords(); len(words) > 1 {
			kept := func(member uint32) bool { return int(member) >= len(gone) || !gone[member] }
			gone[i] = gone[i] || !slices.ContainsFunc(words[1:], kept)
		}
	}
	if !slices.Contains(gone, true) {
		return nil
	}
	if gone[f.Names] {
		return fmt.Errorf("section '%s' holds the section names, so it cannot be removed", f.Sections[f.Names].Name)
	}
	r := removal{old: f, new: *f, sections: renumber(gone)}
	r.new.Sections, r.new.Fills = nil, slices.Clone(f.Fills)
	for i, s := range f.Sections {
		if !gone[i] {
			kept := *s
			r.new.Sections = append(r.new.Sections, &kept)
		}
	}
	if err := r.apply(); err != nil {
		return err
	}
	*f = r.new
	f.repack()
	return nil
}

func (s *Section) groupWords() ([]uint32, error) {
	if s.Type != elf.SHT_GROUP {
		return nil, nil
	}
	return s.Words()
}

// numbering maps a table's old indices to new ones.
type numbering []int

const removed = -1

func renumber(gone []bool) numbering {
	n, next := make(numbering, len(gone)), 0
	for i := range n {
		if n[i] = removed; !gone[i] {
			n[i] = next
			next++
		}
	}
	return n
}

// move renumbers an index, and reports whether its entry remains.
func (n numbering) move(index *uint32) bool {
	if int(*index) >= len(n) || n[*index] == removed {
		return false
	}
	*index = uint32(n[*index])
	return true
}

func (n numbering) moveAll(indices []uint32) []uint32 {
	var kept []uint32
	for _, i := range indices {
		if n.move(&i) {
			kept = append(kept, i)
		}
	}
	return kept
}

// removal makes a copy of a file with fewer sections.
type removal struct {
	old      *File
	new      File
	sections numbering
	// symbols renumbers the static symbol table, if that loses entries.
	symbols numbering
}

func (r *removal) apply() error {
	for _, s := range r.new.Sections {
		if s.Type == elf.SHT_SYMTAB || s.Type == elf.SHT_DYNSYM {
			if err := r.moveSymbols(s); err != nil {
				return err
			}
		}
	}
	for _, s := range r.new.Sections {
		linked := r.old.Link(s)
		if linked.Type == elf.SHT_SYMTAB && r.symbols != nil {
			if err := r.moveSymbolUses(s); err != nil {
				return err
			}
		}
		if !r.sections.move(&s.Link) {
			if s.Type != SectionAddrsig {
				return fmt.Errorf("section '%s' cannot be removed because it is referenced by the section '%s'",
					linked.Name, s.Name)
			}
			s.Link = 0
		}
		if s.InfoIsSection() && !r.sections.move(&s.Info) {
			s.Info = 0
		}
		words, err := s.groupWords()
		if err != nil {
			return err
		}
		if len(words) > 0 {
			s.SetData(EncodeWords(words[:1], r.sections.moveAll(words[1:])))
		}
	}
	r.new.Names = uint16(r.sections[r.old.Names])
	r.new.releaseMembers()
	return r.new.rebuildStrings()
}

// releaseMembers clears the group flag of sections whose group has gone.
func (f *File) releaseMembers() {
	member := map[uint32]bool{}
	for _, s := range f.Sections {
		words, _ := s.groupWords()
		for _, index := range words[min(1, len(words)):] {
			member[index] = true
		}
	}
	for i, s := range f.Sections {
		if !member[uint32(i)] {
			s.Flags &^= elf.SHF_GROUP
		}
	}
}

// rebuildStrings leaves only the names that are in use in the tables of section and symbol names.
func (f *File) rebuildStrings() error {
	symtab := cmp.Or(f.SectionOfType(elf.SHT_SYMTAB), &Section{})
	symbols, err := f.Symbols(symtab)
	for _, table := range slices.Compact([]*Section{f.Sections[f.Names], f.Link(symtab)}) {
		var uses Uses
		for _, s := range f.Sections {
			if table == f.Sections[f.Names] {
				uses = append(uses, Use{s.Name, &s.NameAt})
			}
		}
		for i := 0; i < len(symbols) && table == f.Link(symtab); i++ {
			uses = append(uses, Use{symbols[i].Name, &symbols[i].NameAt})
		}
		if table.Type == elf.SHT_STRTAB && !table.Allocated() {
			table.SetData(uses.Build(Strings{}, TailMerged))
		}
	}
	symtab.SetData(EncodeSymbols(symbols))
	return err
}

func (r *removal) moveSymbols(table *Section) error {
	symbols, err := r.old.Symbols(table)
	if err != nil {
		return err
	}
	gone := make([]bool, len(symbols))
	var kept []Symbol
	for i, sym := range symbols {
		if index := uint32(sym.Section); sym.InSection() {
			if !r.sections.move(&index) {
				// The loader's table keeps its numbering, which the hash tables depend on.
				gone[i], index = table.Type == elf.SHT_SYMTAB, uint32(elf.SHN_UNDEF)
			}
			sym.Section = elf.SectionIndex(index)
		}
		if !gone[i] {
			kept = append(kept, sym)
		}
	}
	table.SetData(EncodeSymbols(kept))
	if len(kept) < len(symbols) {
		table.Info, r.symbols = CountLocals(kept), renumber(gone)
	}
	return nil
}

func (r *removal) moveSymbolUses(s *Section) error {
	dangling := fmt.Errorf("section '%s' refers to a symbol in a section that would be removed", s.Name)
	switch s.Type {
	case elf.SHT_RELA, elf.SHT_REL:
		relocations, err := s.Relocations()
		for i := range relocations {
			if !r.symbols.move(&relocations[i].Symbol) {
				return dangling
			}
		}
		s.SetData(EncodeRelocations(s.Type, relocations))
		return err
	case elf.SHT_GROUP:
		if !r.symbols.move(&s.Info) {
			return dangling
		}
		return nil
	case SectionAddrsig:
		indices, err := s.Significant()
		s.SetData(EncodeSignificant(r.symbols.moveAll(indices)))
		return err
	}
	return fmt.Errorf("section '%s' of type %v uses the symbol table in a way that is not supported", s.Name, s.Type)
}
