package elfdoc

import (
	"bytes"
	"cmp"
	"debug/elf"
	"errors"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

// describer is the reverse of builder.
type describer struct {
	*Document
	file  *elfobj.File
	names []string // each section's unique name
	// symbolNames says how to refer to each symbol of .symtab and .dynsym, and offsets where their names are.
	symbolNames map[string][]string
	offsets     map[string][]uint32
	sections    map[string]*elfobj.Section
}

// Describe returns a document that builds to exactly data.
func Describe(data []byte) (*Document, error) {
	f, err := elfobj.Parse(data)
	if err != nil {
		return nil, err
	}
	if f.Names == 0 {
		return nil, container.Errorf("ELF header", 0, "the file has no named sections")
	}
	d := describer{
		Document: &Document{}, file: f, names: f.SectionNames(),
		symbolNames: map[string][]string{}, offsets: map[string][]uint32{}, sections: map[string]*elfobj.Section{},
	}
	for i, s := range f.Sections {
		d.sections[d.names[i]] = s
	}
	d.header = fileHeader{Header: f.Header, class: elf.ELFCLASS64, data: elf.ELFDATA2LSB, names: d.names[f.Names]}
	d.symbols, d.dynamicSymbols = d.describeSymbols(".symtab", ".strtab"), d.describeSymbols(".dynsym", ".dynstr")
	d.describeChunks()
	d.describeSegments()
	if err := d.fit(data); err != nil {
		return nil, container.Errorf("ELF header", 0, "%v", err)
	}
	return d.Document, nil
}

// describeSymbols returns nil for a table that is missing, or that has to stay as bytes.
func (d *describer) describeSymbols(table, strings string) *[]symbol {
	s := d.sections[table]
	if s == nil || d.file.Link(s) != d.sections[strings] {
		return nil
	}
	entries, err := d.file.Symbols(s)
	if err != nil || len(entries) == 0 || entries[0] != (elfobj.Symbol{}) {
		return nil
	}
	namer, list, names := make(elfobj.Namer, len(entries)), make([]symbol, 0, len(entries)), make([]string, 1, len(entries))
	for i, e := range entries[1:] {
		sym := symbol{Symbol: e}
		if e.InSection() {
			sym.section, sym.Section = d.names[e.Section], 0
		}
		if e.Name == "" && e.Type == elf.STT_SECTION && e.InSection() {
			sym.Name, sym.nameAt = d.file.Sections[e.Section].Name, new(e.NameAt)
		} else {
			d.offsets[strings] = append(d.offsets[strings], e.NameAt)
		}
		if sym.Name != "" {
			sym.Name = namer.Unique(sym.Name)
		}
		list, names = append(list, sym), append(names, cmp.Or(sym.Name, decimal(uint32(i+1))))
	}
	d.symbolNames[table] = names
	return &list
}

func (d *describer) sectionName(index uint32) string {
	if index > 0 && int(index) < len(d.names) {
		return d.names[index]
	}
	return decimal(index)
}

func (d *describer) symbolName(s *elfobj.Section, index uint32) string {
	if names := d.symbolNames[d.sectionName(s.Link)]; int(index) < len(names) {
		return names[index]
	}
	return decimal(index)
}

// describeChunks lists the sections, the fills and the header table in the order of their bytes.
func (d *describer) describeChunks() {
	f := d.file
	order := f.FileOrder()
	table := chunk{typ: typeHeaderTable}
	if !slices.IsSorted(order) || d.sections[".strtab"] == nil {
		table.names = d.names[1:]
	}
	others := []chunk{table}
	others[0].offset = new(f.SectionsAt)
	for _, fill := range f.Fills {
		size := uint64(len(fill.Data))
		others = append(others, chunk{typ: typeFill, content: fill.Data, offset: new(fill.Offset), size: &size})
	}
	slices.SortStableFunc(others, func(a, b chunk) int { return cmp.Compare(*a.offset, *b.offset) })
	end := elfobj.HeaderSize + uint64(len(f.Segments))*elfobj.SegmentHeaderSize
	d.chunks = make([]chunk, 0, len(order)+len(others))
	add := func(c chunk, align, size uint64) {
		start := max(*c.offset, end)
		if start > *c.offset {
			c.overrides[shOffset] = c.offset
		}
		if c.offset = &start; start == container.AlignUp(end, align) {
			c.offset = nil
		}
		d.chunks, end = append(d.chunks, c), start+size
	}
	addOthers := func(before uint64) {
		for ; len(others) > 0 && *others[0].offset < before; others = others[1:] {
			if c := others[0]; c.typ == typeFill {
				add(c, 1, *c.size)
			} else {
				add(c, 8, uint64(len(f.Sections))*elfobj.SectionHeaderSize)
			}
		}
	}
	llvmStates := d.offsetsThatLLVMStates()
	for _, i := range order {
		s := f.Sections[i]
		addOthers(s.Offset)
		add(d.describeSection(i), s.Align, uint64(len(s.Data)))
		if c := &d.chunks[len(d.chunks)-1]; llvmStates[i] && c.overrides[shOffset] == nil {
			c.offset = new(s.Offset)
		}
	}
	addOthers(1 << 63)
	if last := d.chunks[len(d.chunks)-1]; last.typ == typeHeaderTable && last.offset == nil && last.names == nil {
		d.chunks = d.chunks[:len(d.chunks)-1]
	}
}

// offsetsThatLLVMStates marks the sections whose Offset is in LLVM's document. It knows of no
// fills, and keeps an empty section after a longer one that starts at the same place.
func (d *describer) offsetsThatLLVMStates() []bool {
	f := d.file
	order := f.FileOrder()
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(f.Sections[i].Offset, f.Sections[j].Offset), cmp.Compare(i, j))
	})
	states := make([]bool, len(f.Sections))
	end := elfobj.HeaderSize + uint64(len(f.Segments))*elfobj.SegmentHeaderSize
	for _, i := range order {
		s := f.Sections[i]
		states[i], end = s.Offset != container.AlignUp(end, s.Align), s.End()
	}
	return states
}

// stated returns a pointer to v, or nil if v is the usual value.
func stated[T comparable](v, usual T) *T {
	if v == usual {
		return nil
	}
	return &v
}

func (d *describer) describeSection(index int) chunk {
	s, name := d.file.Sections[index], d.names[index]
	c := chunk{
		name: name, typ: s.Type, align: s.Align, offset: new(s.Offset),
		entrySize: stated(s.EntrySize, usualEntrySize(name, s.Type)),
	}
	if s.Flags|usualFlags(name) != 0 {
		c.flags = new(s.Flags)
	}
	if s.Address != 0 || s.Allocated() && d.file.Type != elf.ET_REL {
		c.address = new(s.Address)
	}
	if s.Link != 0 || usualLink(s.Type) != "" {
		c.link = new(d.sectionName(s.Link))
	}
	switch {
	case s.Type == elf.SHT_GROUP:
		c.info = new(d.symbolName(s, s.Info))
	case s.InfoIsSection() && s.Info != 0:
		c.info = new(d.sectionName(s.Info))
	case s.Info != 0 || s.Type == elf.SHT_SYMTAB || s.Type == elf.SHT_DYNSYM:
		c.info = new(decimal(s.Info))
	}
	if s.Type == elf.SHT_NOBITS {
		c.size = new(s.Size)
	} else if d.symbolNames[name] == nil && !d.describeTable(s, &c) {
		c.content, c.hasContent, c.contentAt = s.Data, len(s.Data) > 0, int(s.Offset)
	}
	return c
}

// describeTable gives a chunk the keys of its type, and reports whether those say all.
func (d *describer) describeTable(s *elfobj.Section, c *chunk) bool {
	t := *c
	var again []byte
	switch s.Type {
	case elf.SHT_NOTE:
		t.notes, _ = s.Notes()
		again = elfobj.EncodeNotes(t.notes, s.Align)
	case elf.SHT_DYNAMIC:
		t.dynamic, _ = s.DynamicEntries()
		again = elfobj.EncodeDynamic(t.dynamic)
	case elf.SHT_HASH:
		table, _ := s.Hash()
		t.hash, again = &table, table.Encode()
	case elf.SHT_GNU_HASH:
		table, _ := s.GNUHash()
		t.gnuHash, again = &table, table.Encode()
	case elf.SHT_RELA, elf.SHT_REL:
		list, _ := s.Relocations()
		for _, r := range list {
			t.relocations = append(t.relocations, relocation{r, d.symbolName(s, r.Symbol)})
		}
		again = elfobj.EncodeRelocations(s.Type, list)
	case elf.SHT_GROUP:
		words, _ := s.Words()
		for i, w := range words {
			name := d.sectionName(w)
			if i == 0 {
				if name = decimal(w); w == 1 {
					name = comdat
				}
			}
			t.names = append(t.names, name)
		}
		again = elfobj.EncodeWords(words)
	case elfobj.SectionAddrsig:
		indices, _ := s.Significant()
		for _, i := range indices {
			t.names = append(t.names, d.symbolName(s, i))
		}
		again = elfobj.EncodeSignificant(indices)
	default:
		t.describeHostTable(s.Data)
		again = t.hostTable(nil)
	}
	exact := bytes.Equal(again, s.Data)
	if exact {
		*c = t
	}
	return exact
}

// listedIn reports whether LLVM counts a section to a segment. It goes by the start alone of one that has no bytes.
func listedIn(h *elfobj.Segment, s *elfobj.Section) bool {
	if s.Type == elf.SHT_NOBITS {
		return s.Address >= h.VAddr && s.Address <= h.VAddr+h.MemSize ||
			s.Size > 0 && s.Offset >= h.Offset && s.Offset+s.Size <= h.Offset+h.FileSize
	}
	return h.Covers(s)
}

func (d *describer) describeSegments() {
	for _, h := range d.file.Segments {
		s := segment{Segment: h, offset: new(h.Offset)}
		for i := range d.chunks {
			c := &d.chunks[i]
			if at := d.sections[c.name]; c.name != "" && c.overrides[shOffset] == nil && listedIn(&h, at) && at.Offset >= h.Offset {
				s.first, s.last = cmp.Or(s.first, c.name), c.name
			}
		}
		d.segments = append(d.segments, s)
	}
	if f := d.file; len(f.Segments) == 0 {
		d.header.overrides[ePhOff], d.header.overrides[ePhEntSize] = stated(f.SegmentsAt, 0), stated(uint64(f.SegmentSize), 0)
	}
}

// fit builds the document as it stands, states what came out differently, and checks the result.
func (d *describer) fit(data []byte) error {
	b, err := assemble(d.Document)
	if err != nil {
		return err
	}
	for i := range d.segments {
		s := &d.segments[i]
		usual := b.file.Segments[i]
		s.fileSize, s.memSize = stated(s.FileSize, usual.FileSize), stated(s.MemSize, usual.MemSize)
		s.align = cmp.Or(stated(s.Align, 1), stated(s.Align, usual.Align))
	}
	for _, t := range &b.tables {
		if p := b.part(t.name); p != nil && t.stated != nil && p.Info == elfobj.CountLocals(t.entries) {
			p.info = nil
		}
	}
	for _, name := range [...]string{d.header.names, b.tables[0].strings, b.tables[1].strings} {
		if p := b.part(name); p != nil && p.hasContent {
			d.fitStrings(b, p)
		}
	}
	if b, err = assemble(d.Document); err != nil {
		return err
	}
	if built, err := b.marshal(); err != nil || !bytes.Equal(built, data) {
		return cmp.Or(err, errors.New("the headers are not as a linker or an assembler leaves them"))
	}
	return nil
}

// fitStrings replaces a string table's content with an arrangement, and states the offsets that this does not give.
func (d *describer) fitStrings(b *builder, table *part) {
	names, _ := b.namesIn(table.name).Split()
	var want []uint32
	if table.name == d.header.names {
		for _, s := range d.file.Sections {
			want = append(want, s.NameAt)
		}
	}
	want = append(want, d.offsets[table.name]...)
	arrangement, _ := elfobj.DescribeStrings(table.content, names, want, elfobj.TailMerged)
	data, got := arrangement.Build(names, elfobj.TailMerged)
	if table.typ == elf.SHT_STRTAB && bytes.Equal(data, table.content) {
		table.strings, table.hasContent = arrangement, false
	}
	differs := func(i int) bool { return table.hasContent || got[i] != want[i] }
	i := 0
	if table.name == d.header.names {
		for ; i < len(b.headers); i++ {
			if differs(i) {
				b.headers[i].overrides[shName] = new(uint64(want[i]))
			}
		}
	}
	for _, t := range &b.tables {
		for j, list := 0, valueOf(t.stated); j < len(list) && t.strings == table.name; j++ {
			if list[j].nameAt == nil {
				if differs(i) {
					list[j].nameAt = new(want[i])
				}
				i++
			}
		}
	}
}
