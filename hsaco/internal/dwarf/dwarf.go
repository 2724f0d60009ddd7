// Package dwarf rewrites debug sections for code and data that have moved.
// It reads 32-bit DWARF 2 to 5 with 8-byte addresses, only as far as it must to find every
// address and distance. Whatever it does not understand is an error, never passed over.
//
// A distance may need more bytes than it had. So the walk only collects edits, and the fields
// that hold offsets into sections; both are applied once it is known how far everything shifts.
package dwarf

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// Locate returns the new place of an address. end says that it is the end of a range, and
// so belongs with the bytes before it.
type Locate func(address uint64, end bool) (uint64, error)

// ErrGone is for a Locate to wrap if nothing ends at the address any more.
var ErrGone = errors.New("the label at the end of a range is missing")

// Unwind is the one section that is loaded, and so has an address.
const Unwind = ".eh_frame"

// Shift is an address before and after the move.
type Shift struct{ Old, New uint64 }

// Covers reports whether a section is right after Move: it is either rewritten or holds no addresses.
func Covers(name string) bool {
	switch name {
	case ".debug_info", ".debug_addr", ".debug_aranges", ".debug_line", ".debug_frame", Unwind,
		".debug_rnglists", ".debug_loclists", ".debug_ranges", ".debug_loc",
		".debug_abbrev", ".debug_str", ".debug_line_str", ".debug_str_offsets", ".debug_macinfo",
		".debug_names", ".debug_pubnames", ".debug_pubtypes", ".debug_gnu_pubnames", ".debug_gnu_pubtypes":
		return true
	}
	return false
}

// Moved is a section's new content. Shifted gives the new place of an offset in it.
type Moved struct {
	Data    []byte
	Shifted func(offset int) int
}

// Move returns the sections that can change. Both maps are by name.
func Move(sections map[string][]byte, unwindAt Shift, locate Locate) (map[string]Moved, error) {
	m := &mover{locate: locate, unwindAt: unwindAt, abbreviations: map[uint32]abbreviationTable{}}
	for _, s := range [...]struct {
		*section
		name string
	}{
		{&m.info, ".debug_info"}, {&m.abbrev, ".debug_abbrev"}, {&m.addr, ".debug_addr"}, {&m.aranges, ".debug_aranges"},
		{&m.line, ".debug_line"}, {&m.frame, ".debug_frame"}, {&m.unwind, Unwind},
		{&m.rnglists, ".debug_rnglists"}, {&m.loclists, ".debug_loclists"}, {&m.ranges, ".debug_ranges"}, {&m.loc, ".debug_loc"},
	} {
		*s.section = section{name: s.name, data: sections[s.name], visited: map[int]uint64{}}
		m.all = append(m.all, s.section)
	}
	m.units(&m.info, m.compileUnit)
	m.units(&m.addr, m.addressTable)
	m.units(&m.aranges, m.addressRanges)
	m.units(&m.line, m.lineProgram)
	m.units(&m.frame, m.frameEntry)
	m.units(&m.unwind, m.unwindEntry)
	m.units(&m.rnglists, m.listTable)
	m.units(&m.loclists, m.listTable)
	if m.err != nil {
		return nil, m.err
	}
	return m.apply()
}

type mover struct {
	info, abbrev, addr, aranges, line, frame, unwind section
	rnglists, loclists, ranges, loc                  section
	all                                              []*section

	locate        Locate
	unwindAt      Shift
	abbreviations map[uint32]abbreviationTable // by offset
	abbrevBytes   int                          // how many have been read
	offsets       []offsetField
	err           error
}

type section struct {
	name  string
	data  []byte
	edits []edit
	// visited holds the base address with which each entry of a list was read, since lists are shared.
	visited map[int]uint64
}

// edit replaces the bytes from start to end.
type edit struct {
	start, end int
	with       []byte
	growth     int // of this edit and all before it
}

// offsetField is a 32-bit field that holds the distance between two places in a section, plus a constant.
type offsetField struct {
	in       *section
	at       int
	of       *section
	from, to int
	plus     uint32
}

// reader reads a section. Its positions count from the section's start.
type reader struct {
	*container.Cursor
	*section
}

func (s *section) readFrom(start, end int) reader {
	r := reader{container.NewCursor(s.name, s.data[:end], 0), s}
	r.Seek(start)
	return r
}

func (r reader) uleb() (n uint64) {
	for shift := 0; ; shift += 7 {
		b := r.U8()
		if n |= uint64(b&0x7f) << shift; b < 0x80 {
			return n
		}
	}
}

// replace replaces what has been read since start.
func (r reader) replace(start int, with []byte) {
	if r.Err() == nil && string(with) != string(r.data[start:r.Pos()]) {
		r.edits = append(r.edits, edit{start: start, end: r.Pos(), with: with})
	}
}

// addressSize reads the sizes of an address and of a segment selector.
func (r reader) addressSize() {
	if r.U8() != 8 || r.U8() != 0 {
		r.Failf("only plain addresses of 8 bytes are supported")
	}
}

func words(values ...uint64) (b []byte) {
	for _, v := range values {
		b = binary.LittleEndian.AppendUint64(b, v)
	}
	return b
}

func (m *mover) fail(err error) { m.err = cmp.Or(m.err, err) }

// units visits the records of a section, each of which starts with its length.
func (m *mover) units(s *section, visit func(reader)) {
	for all := s.readFrom(0, len(s.data)); all.Len() > 0 && m.err == nil; m.fail(all.Err()) {
		start := all.Pos() + 4
		if all.Bytes(int(all.U32())); all.Err() == nil {
			m.offsets = append(m.offsets, offsetField{in: s, at: start - 4, of: s, from: start, to: all.Pos()})
			unit := s.readFrom(start, all.Pos())
			visit(unit)
			m.fail(unit.Err())
		}
	}
}

// offset reads a field that counts from a place in a section, and returns where it leads.
func (m *mover) offset(r reader, of *section, from int) int {
	to := from + int(r.U32())
	m.offsets = append(m.offsets, offsetField{in: r.section, at: r.Pos() - 4, of: of, from: from, to: to})
	return to
}

// discarded reports whether an address is what a linker leaves of something that it dropped.
func discarded(address uint64) bool { return address <= 1 || int64(address) < 0 }

func (m *mover) moved(address uint64, end bool) uint64 {
	if discarded(address) || m.err != nil {
		return address
	}
	address, err := m.locate(address, end)
	m.fail(err)
	return address
}

// address rewrites a field that holds an address, and returns the old one.
func (m *mover) address(r reader) uint64 {
	at, old := r.Pos(), r.U64()
	r.replace(at, words(m.moved(old, false)))
	return old
}

// extent returns the new ends of a range.
func (m *mover) extent(r reader, start, end uint64) (uint64, uint64) {
	if discarded(start) {
		return start, end
	}
	first := m.moved(start, false)
	return first, first + r.distance(first, m.moved(end, end > start))
}

func (r reader) distance(from, to uint64) uint64 {
	if to < from {
		r.Failf("the code that it describes is no longer in order")
	}
	return to - from
}

// sizedRange rewrites an address and a length, and returns the old address.
func (m *mover) sizedRange(r reader) uint64 {
	at, old, size := r.Pos(), r.U64(), r.U64()
	start, end := m.extent(r, old, old+size)
	r.replace(at, words(start, end-start))
	return old
}

// addressTable rewrites a unit of .debug_addr.
func (m *mover) addressTable(r reader) {
	r.U16()
	for r.addressSize(); r.Len() > 0; {
		m.address(r)
	}
}

// addressRanges rewrites a unit of .debug_aranges.
func (m *mover) addressRanges(r reader) {
	r.Bytes(6) // the version, and an offset into .debug_info, whose size never changes
	r.addressSize()
	for r.Bytes(4); r.Len() > 0; {
		m.sizedRange(r)
	}
}

func (s *section) sortEdits() {
	slices.SortFunc(s.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	growth := 0
	for i := range s.edits {
		e := &s.edits[i]
		growth += len(e.with) - (e.end - e.start)
		e.growth = growth
	}
}

// shifted returns the new place of an offset.
func (s *section) shifted(offset int) int {
	before, _ := slices.BinarySearchFunc(s.edits, offset, func(e edit, offset int) int { return cmp.Compare(e.start, offset) })
	if before == 0 {
		return offset
	}
	return offset + s.edits[before-1].growth
}

func (m *mover) apply() (map[string]Moved, error) {
	for _, s := range m.all {
		s.sortEdits()
	}
	values := make([]uint32, len(m.offsets))
	for i, f := range m.offsets {
		values[i] = uint32(f.of.shifted(f.to)-f.of.shifted(f.from)) + f.plus
	}
	for i, f := range m.offsets {
		f.in.readFrom(f.at+4, f.at+4).replace(f.at, binary.LittleEndian.AppendUint32(nil, values[i]))
	}
	moved := map[string]Moved{}
	for _, s := range m.all {
		s.sortEdits()
		var data []byte
		done := 0
		for _, e := range s.edits {
			if e.start < done {
				return nil, container.Errorf(s.name, e.start, "two records overlap")
			}
			data, done = append(append(data, s.data[done:e.start]...), e.with...), e.end
		}
		moved[s.name] = Moved{append(data, s.data[done:]...), s.shifted}
	}
	return moved, nil
}
