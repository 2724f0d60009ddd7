package dwarf

import "encoding/binary"

// counter follows the address of a program that steps through code, before and after the move.
type counter struct {
	*mover
	r         reader
	unit      uint64 // of a step, in bytes
	old, new  uint64
	discarded bool
}

func (c *counter) set(address uint64) {
	c.old, c.new, c.discarded = address, c.moved(address, false), discarded(address)
}

// catchUp returns how many steps lead to the new place of the old address.
func (c *counter) catchUp(end bool) uint64 {
	distance := c.r.distance(c.new, c.moved(c.old, end))
	if c.new += distance; distance%c.unit != 0 {
		c.r.Failf("the code has moved by %d bytes, which is not a whole number of steps of %d", distance, c.unit)
	}
	return distance / c.unit
}

// The operations of a line program that bear on the address.
const (
	lineExtended     = 0
	lineCopy         = 1
	lineAdvance      = 2
	lineAdvanceConst = 8
	lineAdvanceFixed = 9

	lineEndSequence = 1 // after lineExtended
	lineSetAddress  = 2
)

// lineProgram rewrites a unit of .debug_line. Every advance is dropped, and each row gets its own anew.
func (m *mover) lineProgram(r reader) {
	version := r.U16()
	if version >= 5 {
		r.addressSize()
	}
	headerSize := int(r.U32())
	start := r.Pos() + headerSize
	c := counter{mover: m, r: r, unit: uint64(r.U8()), discarded: true}
	if version >= 4 && r.U8() > 1 {
		r.Failf("instructions of several operations are not supported")
	}
	r.Bytes(2) // the default of is_stmt, and the least change of line
	lineRange, firstSpecial := r.U8(), r.U8()
	operandCounts := r.Bytes(int(firstSpecial) - 1)
	if c.unit == 0 || lineRange == 0 || version > 5 {
		r.Failf("the header is not valid")
	}
	fresh := false // whether the address has stayed since the last row
	for r.Seek(start); r.Len() > 0 && m.err == nil; {
		at := r.Pos()
		advance := func(bytes uint64) {
			if c.old, fresh = c.old+bytes, fresh && bytes == 0; !c.discarded {
				r.replace(at, nil)
			}
		}
		row := func(end bool, operation ...byte) {
			if c.discarded {
				return
			} else if !fresh {
				operation = append(binary.AppendUvarint([]byte{lineAdvance}, c.catchUp(end)), operation...)
			}
			r.replace(at, operation)
			fresh = true
		}
		switch op := r.U8(); {
		case op >= firstSpecial:
			steps := (op - firstSpecial) / lineRange
			c.old, fresh = c.old+c.unit*uint64(steps), fresh && steps == 0
			row(false, op-steps*lineRange)
		case op == lineCopy:
			row(false, op)
		case op == lineAdvance:
			advance(c.unit * r.uleb())
		case op == lineAdvanceConst:
			advance(c.unit * uint64((255-firstSpecial)/lineRange))
		case op == lineAdvanceFixed:
			advance(uint64(r.U16()))
		case op == lineExtended:
			size := int(r.uleb())
			if kind := r.U8(); kind == lineSetAddress && size == 9 {
				c.set(m.address(r))
				fresh = true
			} else if r.Bytes(size - 1); kind == lineEndSequence {
				row(true, lineExtended, 1, kind)
				c.discarded = true
			}
		default:
			for range operandCounts[op-1] {
				r.uleb()
			}
		}
	}
}
