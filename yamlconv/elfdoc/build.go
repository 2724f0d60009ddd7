package elfdoc

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// builder lays a document out by yaml2obj's rules.
type builder struct {
	*Document
	file    elfobj.File
	parts   []*part // in the order of their bytes
	headers []*part // in the order of the header table, from the null section on
	byName  map[string]int
	tables  [2]symbolTable // .symtab and .dynsym
}

// part is a chunk with its header worked out. A fill has one too, which is not written.
type part struct {
	*chunk
	elfobj.Section
	index          uint32
	versionOffsets []uint32
}

type symbolTable struct {
	name, strings string
	stated        *[]symbol
	key           mapping.Key
	entries       []elfobj.Symbol
	byName        map[string]uint32
}

func errorAt(key mapping.Key, format string, args ...any) error {
	return key.Locate(fmt.Errorf(format, args...))
}

func assemble(d *Document) (*builder, error) {
	b := &builder{Document: d, file: elfobj.File{Header: d.header.Header}}
	b.tables = [...]symbolTable{
		{name: ".symtab", strings: ".strtab", stated: d.symbols, key: d.symbolsKey},
		{name: ".dynsym", strings: ".dynstr", stated: d.dynamicSymbols, key: d.dynamicSymbolsKey},
	}
	for _, step := range [...]func() error{
		b.listParts, b.numberSections, b.listSymbols, b.buildStrings, b.layOut, b.buildSegments,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return b, nil
}

func (b *builder) part(name string) *part {
	if i, ok := b.byName[name]; ok {
		return b.parts[i]
	}
	return nil
}

// listParts adds the sections that the document implies, and the header table.
func (b *builder) listParts() error {
	var table *chunk
	named := make(map[string]bool, len(b.chunks))
	chunks := make([]*chunk, len(b.chunks))
	for i := range b.chunks {
		c := &b.chunks[i]
		if c.typ == typeHeaderTable && table != nil || c.name != "" && named[c.name] {
			return errorAt(c.key, "a section, a fill or the header table is repeated")
		}
		if chunks[i], named[c.name] = c, true; c.typ == typeHeaderTable {
			table = c
		}
	}
	if table == nil {
		table = &chunk{typ: typeHeaderTable}
		chunks = append(chunks, table)
	}
	imply := func(wanted bool, name string, typ elf.SectionType, align uint64) {
		if at := len(chunks); wanted && !named[name] {
			if chunks[at-1] == table {
				at--
			}
			chunks, named[name] = slices.Insert(chunks, at, &chunk{name: name, typ: typ, align: align}), true
		}
	}
	imply(b.dynamicSymbols != nil, ".dynsym", elf.SHT_DYNSYM, 8)
	imply(b.dynamicSymbols != nil, ".dynstr", elf.SHT_STRTAB, 1)
	imply(b.symbols != nil, ".symtab", elf.SHT_SYMTAB, 8)
	for _, name := range dwarfSections {
		imply(b.dwarf.has(name), name, elf.SHT_PROGBITS, 1)
	}
	// A header table that lists its sections can go without .strtab, as a stripped file does.
	imply(table.names == nil && !table.noHeaders || slices.Contains(table.names, ".strtab"), ".strtab", elf.SHT_STRTAB, 1)
	imply(!table.noHeaders, b.header.names, elf.SHT_STRTAB, 1)
	b.parts, b.byName = make([]*part, len(chunks)), make(map[string]int, len(chunks))
	for i, c := range chunks {
		if b.parts[i] = new(part{chunk: c}); c.name != "" {
			b.byName[c.name] = i
		}
	}
	return nil
}

func (b *builder) numberSections() error {
	sections := slices.DeleteFunc(slices.Clone(b.parts), func(p *part) bool { return !p.isSection() })
	if b.headers = []*part{{chunk: &chunk{}}}; len(sections) > 0 && sections[0].typ == elf.SHT_NULL {
		b.headers[0], sections = sections[0], sections[1:]
	}
	table := b.parts[slices.IndexFunc(b.parts, func(p *part) bool { return p.typ == typeHeaderTable })]
	if table.names == nil {
		b.headers = append(b.headers, sections...)
	}
	for _, name := range table.names {
		p := b.part(name)
		if p == nil || !p.isSection() || p.index != 0 || p == b.headers[0] {
			return errorAt(table.key, "the header table lists %q, which is unknown or repeated", name)
		}
		p.index, b.headers = 1, append(b.headers, p)
	}
	for i, p := range b.headers {
		p.index = uint32(i)
	}
	for _, p := range sections {
		if p.index == 0 {
			return errorAt(table.key, "the header table does not list section %q", p.name)
		}
	}
	if !table.noHeaders {
		b.file.Names = uint16(b.part(b.header.names).index)
		for _, p := range b.headers {
			b.file.Sections = append(b.file.Sections, &p.Section)
		}
	}
	return nil
}

// sectionIndex reads a section's name or a number.
func (b *builder) sectionIndex(key mapping.Key, name string) (uint32, error) {
	if p := b.part(name); p != nil && p.isSection() {
		return p.index, nil
	}
	if n, err := strconv.ParseUint(name, 0, 32); err == nil {
		return uint32(n), nil
	}
	return 0, errorAt(key, "unknown section %q%s", name, source.Suggest(name, maps.Keys(b.byName)))
}

// symbolIndex reads the name or the number of a symbol in the table that p links to.
func (b *builder) symbolIndex(p *part, name string) (uint32, error) {
	t := &b.tables[0]
	if valueOf(p.link) == b.tables[1].name {
		t = &b.tables[1]
	}
	if index, ok := t.byName[name]; ok || name == "" {
		return index, nil
	}
	if n, err := strconv.ParseUint(name, 0, 32); err == nil {
		return uint32(n), nil
	}
	return 0, errorAt(p.key, "%s has no symbol %q%s", t.name, name, source.Suggest(name, maps.Keys(t.byName)))
}

func (b *builder) listSymbols() error {
	for i := range b.tables {
		t := &b.tables[i]
		count := len(valueOf(t.stated))
		t.entries, t.byName = make([]elfobj.Symbol, 1, 1+count), make(map[string]uint32, count)
		for _, s := range valueOf(t.stated) {
			if s.section != "" {
				index, err := b.sectionIndex(t.key.At(s.at), s.section)
				if err != nil {
					return err
				}
				s.Section = elf.SectionIndex(index)
			}
			if _, repeated := t.byName[s.Name]; repeated {
				return errorAt(t.key.At(s.at), "symbol %q is repeated; a suffix such as \" (1)\" tells equal names apart", s.Name)
			} else if s.Name != "" {
				t.byName[s.Name] = uint32(len(t.entries))
			}
			s.NameAt = valueOf(s.nameAt)
			t.entries = append(t.entries, s.Symbol)
		}
	}
	return nil
}

// namesIn lists the names that a string table holds, and the fields that point at them.
func (b *builder) namesIn(table string) (uses elfobj.Uses) {
	add := func(name string, field *uint32) { uses = append(uses, elfobj.Use{Name: name, At: field}) }
	if table == b.header.names {
		uses = slices.Grow(uses, len(b.headers))
		for _, p := range b.headers {
			add(elfobj.Plain(p.name), &p.NameAt)
		}
	}
	for _, t := range &b.tables {
		if t.strings != table {
			continue
		}
		uses = slices.Grow(uses, len(t.entries))
		for i, s := range valueOf(t.stated) {
			if s.nameAt == nil {
				add(elfobj.Plain(s.Name), &t.entries[i+1].NameAt)
			}
		}
	}
	if table == b.tables[1].strings {
		for _, p := range b.parts {
			versions := p.versionNames()
			for i, name := range versions {
				add(name, &p.versionOffsets[i])
			}
		}
	}
	return uses
}

func (b *builder) buildStrings() error {
	for _, p := range b.parts {
		p.versionOffsets = make([]uint32, len(p.versionNames()))
	}
	for _, name := range [...]string{b.header.names, b.tables[0].strings, b.tables[1].strings} {
		if p := b.part(name); p != nil && p.Data == nil {
			p.Data = b.namesIn(name).Build(p.strings, elfobj.TailMerged)
		}
	}
	return nil
}

func (b *builder) layOut() error {
	f := &b.file
	if f.SegmentsAt, f.SegmentSize = 0, 0; len(b.segments) > 0 {
		f.SegmentsAt, f.SegmentSize = elfobj.HeaderSize, elfobj.SegmentHeaderSize
	}
	offset, address := elfobj.HeaderSize+uint64(len(b.segments))*elfobj.SegmentHeaderSize, uint64(0)
	for _, p := range b.parts {
		if err := b.fillPart(p); err != nil {
			return err
		}
		if p == b.headers[0] && p.offset == nil {
			p.Address = valueOf(p.address)
			continue
		}
		if p.Offset = container.Or(p.offset, container.AlignUp(offset, p.Align)); p.Offset < offset {
			return errorAt(p.key, "the Offset 0x%X goes backward: what comes before ends at 0x%X", p.Offset, offset)
		}
		if p.address != nil {
			p.Address, address = *p.address, *p.address
		} else if p.Allocated() && f.Type != elf.ET_REL {
			address = container.AlignUp(address, p.Align)
			p.Address = address
		}
		if offset, address = p.End(), address+p.Size; p.typ == typeHeaderTable && !p.noHeaders {
			f.SectionsAt, offset = p.Offset, p.Offset+p.Size
		}
		if err := cmp.Or(container.FileSize.Check(int(p.Offset)), container.FileSize.Check(int(offset))); err != nil {
			return p.key.Locate(err)
		}
		if p.typ == typeFill || f.Sections == nil {
			f.Fills = append(f.Fills, elfobj.Fill{Offset: p.Offset, Data: p.Data})
		}
	}
	return nil
}

func (b *builder) fillPart(p *part) error {
	switch p.typ {
	case typeHeaderTable:
		if !p.noHeaders {
			p.Align, p.Size = 8, uint64(len(b.headers))*elfobj.SectionHeaderSize
		}
	case typeFill:
		p.Align, p.Size = 1, container.Or(p.size, uint64(len(p.content)))
		if err := container.FileSize.Check(int(p.Size)); err != nil {
			return p.key.Locate(err)
		}
		pattern := p.content
		if len(pattern) == 0 {
			pattern = []byte{0}
		}
		p.Data = bytes.Repeat(pattern, int(p.Size)/len(pattern)+1)[:p.Size]
	default:
		return b.fillHeader(p)
	}
	return nil
}

// usualSegment returns the header of a segment that states no sizes and no alignment.
func (b *builder) usualSegment(s *segment) (elfobj.Segment, error) {
	h := s.Segment
	h.Offset, h.FileSize, h.MemSize, h.Align = valueOf(s.offset), 0, 0, 1
	if s.first == "" && s.last == "" {
		return h, nil
	}
	first, hasFirst := b.byName[s.first]
	last, hasLast := b.byName[s.last]
	if !hasFirst || !hasLast || first > last {
		return h, errorAt(s.key, "a segment cannot run from %q to %q", s.first, s.last)
	}
	if h.Offset = container.Or(s.offset, b.parts[first].Offset); h.Offset > b.parts[first].Offset {
		return h, errorAt(s.key, "the segment's Offset is past that of %q, which is 0x%X", s.first, b.parts[first].Offset)
	}
	h.FileSize = b.parts[last].End() - h.Offset
	for _, p := range b.parts[first : last+1] {
		h.MemSize, h.Align = max(h.MemSize, p.Offset+p.Size-h.Offset), max(h.Align, p.Align)
	}
	return h, nil
}

func (b *builder) buildSegments() error {
	for i := range b.segments {
		s := &b.segments[i]
		h, err := b.usualSegment(s)
		if err != nil {
			return err
		}
		h.FileSize, h.MemSize = container.Or(s.fileSize, h.FileSize), container.Or(s.memSize, h.MemSize)
		h.Align = container.Or(s.align, h.Align)
		b.file.Segments = append(b.file.Segments, h)
	}
	return nil
}

// marshal writes the file, and then applies the overrides.
func (b *builder) marshal() ([]byte, error) {
	for _, p := range b.headers {
		p.Type, p.Flags = container.Or(p.typeOverride, p.Type), container.Or(p.flagsOverride, p.Flags)
	}
	data, err := b.file.MarshalBinary()
	if err != nil {
		return nil, err
	}
	patch := func(header []byte, keys []override, values []*uint64) {
		for i, o := range keys {
			if values[i] != nil {
				copy(header[o.at:], binary.LittleEndian.AppendUint64(nil, *values[i])[:o.size])
			}
		}
	}
	patch(data, headerOverrides[:], b.header.overrides[:])
	for i := range b.file.Sections {
		patch(data[int(b.file.SectionsAt)+i*elfobj.SectionHeaderSize:], sectionOverrides[:], b.headers[i].overrides[:])
	}
	return data, nil
}
