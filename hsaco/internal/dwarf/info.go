package dwarf

import (
	"debug/dwarf"
	"encoding/binary"
)

// form is the way an attribute's value is stored.
type form uint64

// The forms that can hold or lead to an address, and those whose size varies.
const (
	formAddr          form = 0x01
	formBlock2        form = 0x03
	formBlock4        form = 0x04
	formData4         form = 0x06
	formData8         form = 0x07
	formString        form = 0x08
	formBlock         form = 0x09
	formBlock1        form = 0x0a
	formSdata         form = 0x0d
	formUdata         form = 0x0f
	formRefAddr       form = 0x10
	formRefUdata      form = 0x15
	formSecOffset     form = 0x17
	formExprloc       form = 0x18
	formFlagPresent   form = 0x19
	formStrx          form = 0x1a
	formAddrx         form = 0x1b
	formImplicitConst form = 0x21
	formLoclistx      form = 0x22
	formRnglistx      form = 0x23
	formAddrx1        form = 0x29
	formAddrx4        form = 0x2c
)

// formSizes holds the size of each form that has a fixed one.
var formSizes = [...]int{
	formAddr: 8, formSecOffset: 4, formRefAddr: 4,
	0x0b: 1, 0x05: 2, formData4: 4, formData8: 8, 0x1e: 16, 0x0c: 1, // constants and a flag
	0x11: 1, 0x12: 2, 0x13: 4, 0x14: 8, 0x20: 8, // references
	0x0e: 4, 0x1f: 4, 0x25: 1, 0x26: 2, 0x27: 3, 0x28: 4, // strings
	formAddrx1: 1, 0x2a: 2, 0x2b: 3, formAddrx4: 4,
}

func (f form) isAddressIndex() bool { return f == formAddrx || f >= formAddrx1 && f <= formAddrx4 }

type attribute struct {
	name dwarf.Attr
	form form
}

// abbreviationTable lists, for each kind of entry, the attributes that take room in it.
type abbreviationTable map[uint64][]attribute

func (m *mover) abbreviationTable(offset uint32) abbreviationTable {
	if table, known := m.abbreviations[offset]; known {
		return table
	}
	table, r := abbreviationTable{}, m.abbrev.readFrom(int(offset), len(m.abbrev.data))
	for code := r.uleb(); code != 0; code = r.uleb() {
		r.uleb() // the tag
		r.U8()   // whether it has children
		var list []attribute
		for {
			a := attribute{dwarf.Attr(r.uleb()), form(r.uleb())}
			if a == (attribute{}) {
				break
			} else if a.form == formImplicitConst && a.name != dwarf.AttrHighpc {
				r.uleb()
			} else if a.form != formFlagPresent {
				list = append(list, a)
			}
		}
		table[code] = list
	}
	if m.abbrevBytes += r.Pos() - int(offset); m.abbrevBytes > len(m.abbrev.data) {
		r.Failf("two tables overlap")
	}
	m.fail(r.Err())
	m.abbreviations[offset] = table
	return table
}

// value is an attribute of an entry. For a block, start is where its content starts.
type value struct {
	attribute
	start, end int
	number     uint64
	isBlock    bool
}

// unit is a compilation unit.
type unit struct {
	*mover
	version                              uint16
	base                                 uint64 // of its lists
	addrBase, rnglistsBase, loclistsBase int
}

func (m *mover) compileUnit(r reader) {
	const compile, partial = 1, 3
	u := unit{mover: m, version: r.U16()}
	var kind, addressSize uint8
	var abbreviations uint32
	if u.version >= 5 {
		kind, addressSize, abbreviations = r.U8(), r.U8(), r.U32()
	} else {
		kind, abbreviations, addressSize = compile, r.U32(), r.U8()
	}
	if u.version < 2 || u.version > 5 || kind != compile && kind != partial || addressSize != 8 {
		r.Failf("a unit of version %d and type %d, with addresses of %d bytes, is not supported", u.version, kind, addressSize)
		return
	}
	table := m.abbreviationTable(abbreviations)
	var values []value
	for first := true; r.Len() > 0 && m.err == nil; first = false {
		code := r.uleb()
		attributes, known := table[code]
		if code != 0 && !known {
			r.Failf("abbreviation %d is not defined", code)
		}
		values = values[:0]
		for _, a := range attributes {
			values = append(values, u.read(r, a))
		}
		if r.Err() == nil {
			u.entry(values, first)
		}
	}
}

func (u *unit) read(r reader, a attribute) value {
	v, size := value{attribute: a, start: r.Pos()}, 0
	block := func(n uint64) { v.isBlock, v.start, size = true, r.Pos(), int(n) }
	switch a.form {
	case formString:
		r.CString()
	case formSdata, formUdata, formRefUdata, formStrx, formAddrx, formLoclistx, formRnglistx:
		v.number = r.uleb()
	case formBlock1:
		block(uint64(r.U8()))
	case formBlock2:
		block(uint64(r.U16()))
	case formBlock4:
		block(uint64(r.U32()))
	case formBlock, formExprloc:
		block(r.uleb())
	default:
		if a.form < form(len(formSizes)) {
			size = formSizes[a.form]
		}
		if size == 0 {
			r.Failf("form %#x is not supported", uint64(a.form))
		} else if a.form == formRefAddr && u.version == 2 {
			size = 8
		}
	}
	if size != 0 {
		var number [8]byte
		copy(number[:], r.Bytes(size))
		v.number = binary.LittleEndian.Uint64(number[:])
	}
	if v.end = r.Pos(); u.version < 4 && a.form == formData4 && leadsToList(a.name) {
		v.form = formSecOffset
	}
	return v
}

func leadsToList(a dwarf.Attr) bool {
	return a == dwarf.AttrStmtList || a == dwarf.AttrRanges || a == dwarf.AttrLocation || a == dwarf.AttrFrameBase
}

// entry rewrites an entry's attributes. The first entry gives the unit its bases.
func (u *unit) entry(values []value, first bool) {
	for _, v := range values {
		switch r := u.info.readFrom(v.start, v.end); v.name {
		case dwarf.AttrAddrBase:
			u.addrBase = int(v.number)
		case dwarf.AttrRnglistsBase:
			u.rnglistsBase = u.offset(r, &u.rnglists, 0)
		case dwarf.AttrLoclistsBase:
			u.loclistsBase = u.offset(r, &u.loclists, 0)
		}
	}
	var low uint64
	for _, v := range values {
		if v.name == dwarf.AttrLowpc {
			if low = v.number; v.form.isAddressIndex() {
				low = u.indexedAddress(v.number)
			}
		}
	}
	if first {
		u.base = low
	}
	for _, v := range values {
		r := u.info.readFrom(v.start, v.end)
		u.attribute(r, v, low)
		u.fail(r.Err())
	}
}

func (u *unit) attribute(r reader, v value, low uint64) {
	switch {
	case v.name == dwarf.AttrHighpc && v.form == formAddr:
		_, end := u.extent(r, low, r.U64())
		r.replace(v.start, words(end))
	case v.name == dwarf.AttrHighpc && (v.form == formData4 || v.form == formData8):
		start, end := u.extent(r, low, low+v.number)
		r.replace(v.start, words(end - start)[:len(r.Rest())])
	case v.form == formAddr:
		u.address(r)
	case v.name == dwarf.AttrHighpc, v.name == dwarf.AttrStartScope, v.name == dwarf.AttrEntrypc && !v.form.isAddressIndex():
		r.Failf("attribute %#x in form %#x is not supported", uint32(v.name), uint64(v.form))
	case v.isBlock && v.name != dwarf.AttrConstValue:
		u.expression(r, r.Len())
	case v.form == formRnglistx:
		u.list(&u.rnglists, u.listAt(&u.rnglists, u.rnglistsBase, v.number))
	case v.form == formLoclistx:
		u.list(&u.loclists, u.listAt(&u.loclists, u.loclistsBase, v.number))
	case v.form == formSecOffset:
		u.sectionOffset(r, v.name)
	}
}

func (u *unit) sectionOffset(r reader, name dwarf.Attr) {
	ranges, locations := &u.rnglists, &u.loclists
	if u.version < 5 {
		ranges, locations = &u.ranges, &u.loc
	}
	switch name {
	case dwarf.AttrStmtList:
		u.offset(r, &u.line, 0)
	case dwarf.AttrRanges:
		u.list(ranges, u.offset(r, ranges, 0))
	case dwarf.AttrLocation, dwarf.AttrFrameBase:
		u.list(locations, u.offset(r, locations, 0))
	case dwarf.AttrAddrBase, dwarf.AttrRnglistsBase, dwarf.AttrLoclistsBase, dwarf.AttrStrOffsetsBase, dwarf.AttrMacroInfo:
	default:
		r.Failf("attribute %#x leads to a section that is not known", uint32(name))
	}
}

func (u *unit) indexedAddress(index uint64) uint64 {
	r := u.addr.readFrom(u.addrBase+8*int(uint32(index)), len(u.addr.data))
	address := r.U64()
	u.fail(r.Err())
	return address
}
