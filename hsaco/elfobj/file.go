// Package elfobj reads and writes 64-bit little-endian ELF files as they are: every
// offset and index is the file's own, and nothing is computed. It also has a codec for
// each kind of table, and the section edits of objcopy. Package hsaco builds its model of
// code objects on it, and the constants are those of debug/elf.
package elfobj

import (
	"bytes"
	"cmp"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// The sizes of the fixed records.
const (
	HeaderSize        = 64
	SegmentHeaderSize = 56
	SectionHeaderSize = 64
)

// The section types that debug/elf does not name.
const (
	SectionAddrsig elf.SectionType = 0x6fff4c03
	SectionCrel    elf.SectionType = 0x40000014
)

// File is an ELF file.
type File struct {
	Header
	Segments []Segment
	// Sections is the section header table, from its null entry on.
	Sections []*Section
	// Fills are the bytes that belong to no header or section, other than zeros before the last byte.
	Fills []Fill
}

// Header holds the fields of the file header that vary.
type Header struct {
	OSABI      elf.OSABI
	ABIVersion uint8
	Type       elf.Type
	Machine    elf.Machine
	Entry      uint64
	Flags      uint32
	// SegmentsAt and SectionsAt are the offsets of the two header tables.
	SegmentsAt, SectionsAt uint64
	// SegmentSize is e_phentsize, which writers disagree on when there are no segments.
	SegmentSize uint16
	// Names is the index of the section that holds the sections' names.
	Names uint16
}

// Segment is a program header.
type Segment struct {
	Type                                           elf.ProgType
	Flags                                          elf.ProgFlag
	Offset, VAddr, PAddr, FileSize, MemSize, Align uint64
}

// Section is a section header and the bytes that it covers.
type Section struct {
	Name                  string // a reading of NameAt; it is not written
	NameAt                uint32
	Type                  elf.SectionType
	Flags                 elf.SectionFlag
	Address, Offset, Size uint64
	Link, Info            uint32
	Align, EntrySize      uint64
	Data                  []byte
}

// Fill is a run of bytes at an offset.
type Fill struct {
	Offset uint64
	Data   []byte
}

// Allocated reports whether the section occupies memory when the file is loaded.
func (s *Section) Allocated() bool { return s.Flags&elf.SHF_ALLOC != 0 }

// SetData replaces the section's bytes and its size.
func (s *Section) SetData(data []byte) { s.Data, s.Size = data, uint64(len(data)) }

// End returns the offset after the section's bytes.
func (s *Section) End() uint64 { return s.Offset + uint64(len(s.Data)) }

// InfoIsSection reports whether Info is a section index.
func (s *Section) InfoIsSection() bool {
	return s.Flags&elf.SHF_INFO_LINK != 0 || s.Type == elf.SHT_RELA || s.Type == elf.SHT_REL
}

func (s *Section) cursor() *container.Cursor {
	return container.NewCursor(s.Name, s.Data, int(s.Offset))
}

// Section returns the first section with a name, or nil.
func (f *File) Section(name string) *Section {
	return f.find(func(s *Section) bool { return s.Name == name })
}

// SectionOfType returns the first section of a type, or nil.
func (f *File) SectionOfType(t elf.SectionType) *Section {
	return f.find(func(s *Section) bool { return s.Type == t })
}

func (f *File) find(match func(*Section) bool) *Section {
	if i := slices.IndexFunc(f.Sections, match); i >= 0 {
		return f.Sections[i]
	}
	return nil
}

// FileOrder returns the indices of the sections, without the null one, in the order of their bytes.
func (f *File) FileOrder() []int {
	var order []int
	for i := 1; i < len(f.Sections); i++ {
		order = append(order, i)
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := f.Sections[i], f.Sections[j]
		return cmp.Or(cmp.Compare(a.Offset, b.Offset), cmp.Compare(a.End(), b.End()))
	})
	return order
}

// maxPairs bounds the work of matching sections with segments.
const maxPairs = 1 << 24

// Parse reads a file. The result shares memory with data. Its Names is zero or the index of a
// section, and its first section, if it has any, is the null one.
func Parse(data []byte) (*File, error) {
	c := container.NewCursor("ELF header", data, 0)
	if string(c.Bytes(4)) != container.MagicELF {
		return nil, container.Errorf("ELF header", 0, "the magic number is missing")
	}
	if class, order := elf.Class(c.U8()), elf.Data(c.U8()); class != elf.ELFCLASS64 || order != elf.ELFDATA2LSB {
		c.Failf("only 64-bit little-endian files are supported, not %v with %v", class, order)
	}
	f := &File{}
	c.U8()
	f.OSABI, f.ABIVersion = elf.OSABI(c.U8()), c.U8()
	c.Bytes(7)
	f.Type, f.Machine = elf.Type(c.U16()), elf.Machine(c.U16())
	c.U32()
	f.Entry, f.SegmentsAt, f.SectionsAt, f.Flags = c.U64(), c.U64(), c.U64(), c.U32()
	c.U16()
	f.SegmentSize = c.U16()
	segments, sectionSize, sections := c.U16(), c.U16(), c.U16()
	f.Names = c.U16()
	switch {
	case segments > 0 && f.SegmentSize != SegmentHeaderSize, sections > 0 && sectionSize != SectionHeaderSize:
		c.Failf("the header tables have entries of %d and %d bytes", f.SegmentSize, sectionSize)
	case sections == 0 && f.SectionsAt != 0, sections >= uint16(elf.SHN_LORESERVE):
		c.Failf("extended section numbering is not supported")
	case int(segments)*int(sections) > maxPairs:
		c.Failf("%d segments are too many for %d sections", segments, sections)
	case f.Names >= max(sections, 1):
		c.Failf("the section names are in section %d of %d", f.Names, sections)
	}
	if err := cmp.Or(c.Err(), f.parseSegments(data, segments)); err != nil {
		return nil, err
	}
	if err := f.parseSections(data, sections); err != nil {
		return nil, err
	}
	return f, f.findFills(data)
}

func (f *File) parseSegments(data []byte, count uint16) error {
	if count == 0 {
		return nil
	}
	c := container.NewCursor("program headers", data, 0)
	c.Seek(int(f.SegmentsAt))
	for range c.Count(uint64(count), SegmentHeaderSize) {
		f.Segments = append(f.Segments, Segment{
			elf.ProgType(c.U32()), elf.ProgFlag(c.U32()), c.U64(), c.U64(), c.U64(), c.U64(), c.U64(), c.U64(),
		})
	}
	return c.Err()
}

func (f *File) parseSections(data []byte, count uint16) error {
	if count == 0 {
		return nil
	}
	c := container.NewCursor("section headers", data, 0)
	c.Seek(int(f.SectionsAt))
	for i := range c.Count(uint64(count), SectionHeaderSize) {
		s := &Section{NameAt: c.U32(), Type: elf.SectionType(c.U32()), Flags: elf.SectionFlag(c.U32())}
		if c.U32() != 0 {
			c.Failf("section %d has flags above the 32 that ELF defines", i)
		}
		s.Address, s.Offset, s.Size, s.Link, s.Info = c.U64(), c.U64(), c.U64(), c.U32(), c.U32()
		if s.Align, s.EntrySize = c.U64(), c.U64(); i == 0 && (s.Type != elf.SHT_NULL || s.Flags != 0) {
			c.Failf("the first section is not the null one")
		}
		if s.Type != elf.SHT_NOBITS && s.Type != elf.SHT_NULL {
			if size := uint64(len(data)); s.Offset > size || s.Size > size-s.Offset {
				c.Failf("section %d has %d bytes at offset %d, in a file of %d", i, s.Size, s.Offset, size)
				break
			}
			s.Data = slices.Clip(data[s.Offset : s.Offset+s.Size])
		}
		f.Sections = append(f.Sections, s)
	}
	if c.Err() != nil || f.Names == 0 {
		return c.Err()
	}
	names := newStringReader(f.Sections[f.Names], len(f.Sections))
	for _, s := range f.Sections {
		s.Name = names.at(s.NameAt)
	}
	return names.err
}

// findFills collects what lies between the file's parts, and rejects parts that overlap.
func (f *File) findFills(data []byte) error {
	type span struct{ start, end uint64 }
	spans := []span{
		{0, HeaderSize},
		{f.SegmentsAt, f.SegmentsAt + uint64(len(f.Segments))*SegmentHeaderSize},
		{f.SectionsAt, f.SectionsAt + uint64(len(f.Sections))*SectionHeaderSize},
	}
	for _, s := range f.Sections {
		spans = append(spans, span{s.Offset, s.End()})
	}
	spans = slices.DeleteFunc(spans, func(s span) bool { return s.start == s.end })
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var at uint64
	for _, s := range spans {
		if s.start < at {
			return container.Errorf("sections", int(s.start), "two parts of the file overlap")
		}
		if gap := bytes.TrimRight(data[at:s.start], "\x00"); len(gap) > 0 {
			f.Fills = append(f.Fills, Fill{at, gap})
		}
		at = s.end
	}
	if at < uint64(len(data)) {
		f.Fills = append(f.Fills, Fill{at, data[at:]})
	}
	return nil
}

// MarshalBinary writes each part of the file at its stated offset.
func (f *File) MarshalBinary() ([]byte, error) {
	parts, size, err := f.parts()
	if err != nil {
		return nil, err
	}
	out := make([]byte, size)
	for _, p := range parts {
		copy(out[p.Offset:], p.Data)
	}
	return out, nil
}

// Matches reports whether MarshalBinary would give data, without making a copy of it.
// A file whose parts overlap matches only if they agree.
func (f *File) Matches(data []byte) (bool, error) {
	parts, size, err := f.parts()
	if err != nil || size != len(data) {
		return false, err
	}
	slices.SortFunc(parts, func(a, b Fill) int { return cmp.Compare(a.Offset, b.Offset) })
	var end uint64
	for _, p := range parts {
		if gap := data[min(end, p.Offset):p.Offset]; len(bytes.TrimLeft(gap, "\x00")) > 0 || !bytes.HasPrefix(data[p.Offset:], p.Data) {
			return false, nil
		}
		end = max(end, p.Offset+uint64(len(p.Data)))
	}
	return true, nil
}

// parts returns the runs of bytes that make up the file, and its size.
func (f *File) parts() (parts []Fill, size int, err error) {
	if len(f.Sections) >= int(elf.SHN_LORESERVE) || len(f.Segments) >= 0xffff {
		return nil, 0, fmt.Errorf("%d sections and %d segments need extended numbering, which is not supported",
			len(f.Sections), len(f.Segments))
	}
	const headers = 3
	parts = append(make([]Fill, 0, len(f.Fills)+len(f.Sections)+headers), f.Fills...)
	segments, sections := container.Writer(nil), make(container.Writer, 0, len(f.Sections)*SectionHeaderSize)
	for _, p := range f.Segments {
		segments.U32(uint32(p.Type))
		segments.U32(uint32(p.Flags))
		put64(&segments, p.Offset, p.VAddr, p.PAddr, p.FileSize, p.MemSize, p.Align)
	}
	for _, s := range f.Sections {
		sections.U32(s.NameAt)
		sections.U32(uint32(s.Type))
		put64(&sections, uint64(s.Flags), s.Address, s.Offset, s.Size)
		sections.U32(s.Link)
		sections.U32(s.Info)
		put64(&sections, s.Align, s.EntrySize)
		parts = append(parts, Fill{s.Offset, s.Data})
	}
	parts = append(parts, Fill{f.SegmentsAt, segments}, Fill{f.SectionsAt, sections}, Fill{0, f.header()})
	parts = slices.DeleteFunc(parts, func(p Fill) bool { return len(p.Data) == 0 })
	for _, p := range parts {
		end := int(p.Offset) + len(p.Data)
		if err := cmp.Or(container.FileSize.Check(int(p.Offset)), container.FileSize.Check(end)); err != nil {
			return nil, 0, err
		}
		size = max(size, end)
	}
	return parts, size, nil
}

func (f *File) header() []byte {
	var w container.Writer
	w.Text(container.MagicELF)
	w.Bytes([]byte{byte(elf.ELFCLASS64), byte(elf.ELFDATA2LSB), byte(elf.EV_CURRENT), byte(f.OSABI), f.ABIVersion})
	w.Align(elf.EI_NIDENT, 0)
	w.U16(uint16(f.Type))
	w.U16(uint16(f.Machine))
	w.U32(uint32(elf.EV_CURRENT))
	put64(&w, f.Entry, f.SegmentsAt, f.SectionsAt)
	w.U32(f.Flags)
	for _, v := range [...]int{
		HeaderSize, int(f.SegmentSize), len(f.Segments), SectionHeaderSize, len(f.Sections), int(f.Names),
	} {
		w.U16(uint16(v))
	}
	return w
}

func put64(w *container.Writer, values ...uint64) {
	for _, v := range values {
		w.U64(v)
	}
}

// Covers reports whether a section lies inside the segment. An empty section on the
// segment's edge counts only if its address is inside too.
func (p *Segment) Covers(s *Section) bool {
	inFile := s.Offset >= p.Offset && s.End() <= p.Offset+p.FileSize
	inMemory := s.Allocated() && s.Address >= p.VAddr && s.Address+s.Size <= p.VAddr+p.MemSize
	switch {
	case s.Type == elf.SHT_NULL:
		return false
	case s.Type == elf.SHT_NOBITS:
		return inMemory && (s.Flags&elf.SHF_TLS != 0) == (p.Type == elf.PT_TLS)
	case s.Size == 0:
		return inFile && inMemory
	}
	return inFile
}
