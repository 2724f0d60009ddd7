package hsaco

import (
	"cmp"
	"debug/elf"
	"fmt"
	"slices"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

const pageSize = 4096

// These bound the searches through the segments and the loaded sections of a linked file.
const (
	maxSegments       = 256
	maxLinkedSections = 1024
)

// usualSegments returns the program headers that ld.lld makes for the sections.
func (l *linker) usualSegments() []Segment {
	if l.Relocatable {
		return nil
	}
	list := []Segment{{Type: elf.PT_PHDR, Flags: elf.PF_R, Align: 8}, {Type: elf.PT_LOAD, Flags: elf.PF_R, Align: pageSize}}
	relro := Segment{Type: elf.PT_GNU_RELRO, Flags: elf.PF_R, Align: 1, ToPageEnd: true}
	var dynamic, notes []Segment
	extend := func(p *Segment, s *section) { p.First, p.Last = cmp.Or(p.First, s.key), s.key }
	var previous *section
	for _, s := range l.sections {
		if !s.Allocated() {
			continue
		}
		flags := segmentFlags(s)
		if flags != list[len(list)-1].Flags || previous != nil && previous.kind().relro != s.kind().relro {
			list = append(list, Segment{Type: elf.PT_LOAD, Flags: flags, Align: pageSize})
		}
		if extend(&list[len(list)-1], s); s.kind().relro {
			extend(&relro, s)
		}
		switch s.Type {
		case elf.SHT_DYNAMIC:
			dynamic = append(dynamic, Segment{Type: elf.PT_DYNAMIC, Flags: flags, First: s.key, Last: s.key, Align: s.Align})
		case elf.SHT_NOTE:
			if previous == nil || previous.Type != elf.SHT_NOTE || previous.Align != s.Align {
				notes = append(notes, Segment{Type: elf.PT_NOTE, Flags: flags, Align: s.Align})
			}
			extend(&notes[len(notes)-1], s)
		}
		previous = s
	}
	if list = append(list, dynamic...); relro.First != "" {
		list = append(list, relro)
	}
	return append(append(list, Segment{Type: elf.PT_GNU_STACK, Flags: elf.PF_R | elf.PF_W}), notes...)
}

func segmentFlags(s *section) elf.ProgFlag {
	flags := elf.PF_R
	if s.Flags&elf.SHF_WRITE != 0 {
		flags |= elf.PF_W
	}
	if s.Flags&elf.SHF_EXECINSTR != 0 {
		flags |= elf.PF_X
	}
	return flags
}

// usualFileOrder returns the sections in the order of their bytes. An assembler writes its own tables last.
func (l *linker) usualFileOrder() []*section {
	if !l.Relocatable {
		return l.sections
	}
	late := [...]elf.SectionType{
		elf.SHT_GROUP, elf.SHT_SYMTAB, elf.SHT_RELA, elf.SHT_REL, elfobj.SectionAddrsig, elf.SHT_STRTAB,
	}
	return slices.SortedStableFunc(slices.Values(l.sections), func(a, b *section) int {
		return cmp.Compare(slices.Index(late[:], a.Type), slices.Index(late[:], b.Type))
	})
}

// placer hands out addresses and file offsets.
type placer struct {
	*Object
	address, offset uint64
	// loads maps each loaded section to its segment, and starts each segment to its first section.
	loads  map[*section]*Segment
	starts map[*Segment]*section
	first  *Segment // the segment that holds the file's headers
}

// fileAlign is the alignment of a section's bytes. An assembler places them before it compresses them.
func (o *Object) fileAlign(s *elfobj.Section) uint64 {
	if o.Relocatable && s.Flags&elf.SHF_COMPRESSED != 0 {
		return 1
	}
	return max(s.Align, 1)
}

func (l *linker) newPlacer(segments []Segment) (*placer, error) {
	p := &placer{Object: l.Object, loads: map[*section]*Segment{}, starts: map[*Segment]*section{}}
	p.offset = elfobj.HeaderSize + uint64(len(segments))*elfobj.SegmentHeaderSize
	p.address = p.offset
	for i := range segments {
		segment := &segments[i]
		members, err := l.members(segment)
		if err != nil {
			return nil, err
		}
		if segment.Type != elf.PT_LOAD {
			continue
		}
		if err := checkAlign(segment.Align); err != nil {
			return nil, fmt.Errorf("program header %d: %w", i, err)
		}
		p.first = cmp.Or(p.first, segment)
		for _, s := range members {
			if p.loads[s] != nil {
				return nil, sectionErrorf(s.key, "two PT_LOADs cover it")
			}
			p.loads[s], p.starts[segment] = segment, members[0]
		}
	}
	for _, s := range l.sections {
		if load := p.loads[s]; !l.Relocatable && s.Allocated() && (load == nil || segmentFlags(s)&^load.Flags != 0) {
			return nil, sectionErrorf(s.key, "no suitable PT_LOAD covers it; extend one, or leave ProgramHeaders out")
		}
	}
	return p, nil
}

// members returns the allocated sections that a segment covers.
func (l *linker) members(p *Segment) ([]*section, error) {
	if p.First == "" && p.Last == "" {
		return nil, nil
	}
	first, last := l.byName[p.First], l.byName[p.Last]
	if first == nil || last == nil || first.index > last.index || !first.Allocated() || !last.Allocated() {
		return nil, fmt.Errorf("a program header cannot run from section %s to %s", spell(p.First), spell(p.Last))
	}
	between := slices.Clone(l.sections[first.index-1 : last.index])
	return slices.DeleteFunc(between, func(s *section) bool { return !s.Allocated() }), nil
}

// position returns where the next section goes. A segment starts on a new page of memory,
// but at the same offset into it, so that the file needs no padding.
func (p *placer) position(s *section, newPage bool, gap uint64) (address, offset uint64) {
	load := p.loads[s]
	if load == nil {
		if offset = p.offset + gap; !p.Layout.Unaligned {
			offset = container.AlignUp(offset, p.fileAlign(&s.Section))
		}
		return 0, offset
	}
	start := p.starts[load]
	switch address = p.address; {
	case newPage:
		address = container.AlignUp(address, load.Align)
	case s == start && load != p.first:
		address = container.AlignUp(address, load.Align) + address%load.Align
	}
	address = container.AlignUp(address+gap, s.Align)
	switch {
	case load == p.first:
		return address, address
	case s == start:
		return address, p.offset + (address-p.offset)%load.Align
	case s.Type == elf.SHT_NOBITS:
		return address, p.offset
	}
	return address, start.Offset + address - start.Address
}

func (p *placer) place(s *section) error {
	s.Address, s.Offset = p.position(s, s.spec.NewPage, s.spec.Gap)
	if p.offset = s.Offset; s.Type != elf.SHT_NOBITS {
		p.offset += s.Size
	}
	if s.key == relroPadding {
		// The next segment is placed as if the padding were not there.
		s.Size = container.AlignUp(s.Address, pageSize) - s.Address
	} else if p.loads[s] != nil {
		p.address = s.Address + s.Size
	}
	return cmp.Or(container.FileSize.Check(int(s.spec.Gap)), container.FileSize.Check(int(p.offset)))
}

func (l *linker) segments() []Segment {
	if l.Layout.Segments != nil {
		return l.Layout.Segments
	}
	return l.usualSegments()
}

// layOut places the sections, and makes the file's headers.
func (l *linker) layOut() error {
	segments := l.segments()
	if l.Relocatable && len(segments) > 0 || len(segments) > maxSegments {
		return fmt.Errorf("a linked file has up to %d program headers, and a relocatable one has none", maxSegments)
	}
	p, err := l.newPlacer(segments)
	if err != nil {
		return err
	}
	for _, s := range l.fileOrder() {
		if err := p.place(s); err != nil {
			return err
		}
	}
	f := &l.file
	f.Header = elfobj.Header{
		OSABI: abis[l.ABI].osABI, ABIVersion: uint8(max(l.version()-2, 0)), Type: elf.ET_REL, Machine: elf.EM_AMDGPU,
		Flags: container.Or(l.Layout.Flags, l.usualFlags()), SectionsAt: container.AlignUp(p.offset, l.headersAlign()),
		Names: uint16(l.sectionNames().index),
	}
	if !l.Relocatable {
		f.Type, f.SegmentsAt, f.SegmentSize = elf.ET_DYN, elfobj.HeaderSize, elfobj.SegmentHeaderSize
	}
	f.Sections = []*elfobj.Section{{}}
	for _, s := range l.sections {
		f.Sections = append(f.Sections, &s.Section)
	}
	f.Fills = []elfobj.Fill{{Offset: f.SectionsAt + uint64(len(f.Sections))*elfobj.SectionHeaderSize, Data: l.Layout.Trailer}}
	f.Segments = l.programHeaders(segments)
	return nil
}

// headersAlign returns the alignment of the section headers.
func (l *linker) headersAlign() uint64 {
	if l.Layout.Unaligned {
		return 4
	}
	return 8
}

// fileOrder applies Layout.FileOrder, as long as that keeps the loaded sections first and in order.
func (l *linker) fileOrder() []*section {
	usual := l.usualFileOrder()
	order := permute(l.Layout.FileOrder, usual)
	if l.Relocatable {
		return order
	}
	return slices.SortedStableFunc(slices.Values(order), func(a, b *section) int {
		if a.Allocated() && b.Allocated() {
			return cmp.Compare(a.index, b.index)
		}
		return cmp.Compare(bit(b.Allocated()), bit(a.Allocated()))
	})
}

func (l *linker) programHeaders(segments []Segment) (headers []elfobj.Segment) {
	first := slices.IndexFunc(segments, func(p Segment) bool { return p.Type == elf.PT_LOAD })
	for i := range segments {
		headers = append(headers, l.programHeader(&segments[i], i == first, len(segments)))
	}
	return headers
}

func (l *linker) programHeader(p *Segment, holdsHeaders bool, count int) elfobj.Segment {
	h := elfobj.Segment{Type: p.Type, Flags: p.Flags, Align: p.Align}
	tableSize := uint64(count) * elfobj.SegmentHeaderSize
	if first, last := l.byName[p.First], l.byName[p.Last]; first != nil && last != nil {
		if !holdsHeaders {
			h.Offset, h.VAddr = first.Offset, first.Address
		}
		if h.FileSize, h.MemSize = last.Offset-h.Offset, last.Address+last.Size-h.VAddr; last.Type != elf.SHT_NOBITS {
			h.FileSize += last.Size
		}
	} else if p.Type == elf.PT_PHDR {
		h.Offset, h.VAddr, h.FileSize, h.MemSize = elfobj.HeaderSize, elfobj.HeaderSize, tableSize, tableSize
	} else if holdsHeaders {
		h.FileSize, h.MemSize = elfobj.HeaderSize+tableSize, elfobj.HeaderSize+tableSize
	}
	if h.PAddr = h.VAddr; p.ToPageEnd {
		h.MemSize = container.AlignUp(h.VAddr+h.MemSize, pageSize) - h.VAddr
	}
	return h
}
