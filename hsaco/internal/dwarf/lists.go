package dwarf

import "encoding/binary"

// The kinds of entry in a list of locations. Ranges have no default, so their later kinds are one less.
const (
	endOfList = iota
	baseByIndex
	indexAndIndex
	indexAndLength
	offsetPair
	defaultLocation
	baseAddress
	startAndEnd
	startAndLength
)

// listTable notes the offsets at the head of a unit of lists. The lists are reached from their users.
func (m *mover) listTable(r reader) {
	r.U16()
	r.addressSize()
	count := r.Count(uint64(r.U32()), 4)
	for base := r.Pos(); count > 0; count-- {
		m.offset(r, r.section, base)
	}
}

// listAt returns the offset of a list, by its index in the table at base.
func (u *unit) listAt(s *section, base int, index uint64) int {
	r := s.readFrom(base+4*int(uint32(index)), len(s.data))
	offset := base + int(r.U32())
	u.fail(r.Err())
	return offset
}

// listReader reads a list of ranges or of locations.
type listReader struct {
	*unit
	r         reader
	base      uint64
	discarded bool // the base is that of code which the linker dropped
}

func (u *unit) list(s *section, offset int) {
	l := listReader{unit: u, r: s.readFrom(offset, len(s.data)), base: u.base}
	next := l.entry
	if u.version < 5 {
		next = l.olderEntry
	}
	for more := true; more && l.r.Err() == nil && u.err == nil; {
		if base, visited := s.visited[l.r.Pos()]; visited {
			if base != l.base {
				l.r.Failf("a list is used with two base addresses")
			}
			break
		}
		s.visited[l.r.Pos()] = l.base
		more = next()
	}
	u.fail(l.r.Err())
}

func (l *listReader) setBase(address uint64) { l.base, l.discarded = address, discarded(address) }

// relative returns the new ends of a range that counts from the base.
func (l *listReader) relative(start, end uint64) (uint64, uint64) {
	if l.discarded {
		return start, end
	}
	base := l.moved(l.base, false)
	start, end = l.extent(l.r, l.base+start, l.base+end)
	return l.r.distance(base, start), end - base
}

// length rewrites the length of a range.
func (l *listReader) length(old uint64) {
	at, size := l.r.Pos(), l.r.uleb()
	start, end := l.extent(l.r, old, old+size)
	l.r.replace(at, binary.AppendUvarint(nil, end-start))
}

// entry rewrites an entry of version 5, and reports whether more follow.
func (l *listReader) entry() bool {
	r := l.r
	kind, hasLocations := int(r.U8()), r.section == &l.loclists
	if !hasLocations && kind >= defaultLocation {
		kind++
	}
	switch at := r.Pos(); kind {
	case endOfList:
		return false
	case baseByIndex:
		l.setBase(l.indexedAddress(r.uleb()))
		return true
	case baseAddress:
		l.setBase(l.address(r))
		return true
	case indexAndLength:
		l.length(l.indexedAddress(r.uleb()))
	case startAndLength:
		l.length(l.address(r))
	case offsetPair:
		start, end := l.relative(r.uleb(), r.uleb())
		r.replace(at, binary.AppendUvarint(binary.AppendUvarint(nil, start), end))
	case startAndEnd:
		r.replace(at, words(l.extent(r, r.U64(), r.U64())))
	case defaultLocation:
	default:
		r.Failf("this kind of entry is not supported")
	}
	if hasLocations {
		l.expression(r, int(r.uleb()))
	}
	return true
}

// olderEntry is entry for the versions before 5.
func (l *listReader) olderEntry() bool {
	const selectsBase = 1<<64 - 1
	r := l.r
	at, start := r.Pos(), r.U64()
	if start == selectsBase {
		l.setBase(l.address(r))
		return true
	}
	end := r.U64()
	if start == 0 && end == 0 {
		return false
	}
	if start, end = l.relative(start, end); start == 0 && end == 0 {
		r.Failf("a range has become empty, and would end its list")
	}
	if r.replace(at, words(start, end)); r.section == &l.loc {
		l.expression(r, int(r.U16()))
	}
	return true
}
