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

// The operations of a frame's program that advance the address by an operand of 1, 2 and 4 bytes.
const (
	frameAdvance1 = 2
	frameAdvance2 = 3
	frameAdvance4 = 4
)

// frameOperands spells the operands of the other operations.
var frameOperands = [...]string{
	0x00: "0", 0x05: "nn", 0x06: "n", 0x07: "n", 0x08: "n", 0x09: "nn", 0x0a: "0", 0x0b: "0", 0x0c: "nn", 0x0d: "n",
	0x0e: "n", 0x0f: "e", 0x10: "ne", 0x11: "nn", 0x12: "nn", 0x13: "n", 0x14: "nn", 0x15: "nn", 0x16: "ne",
	0x2e: "n", 0x30: "nnn", 0x31: "nnn",
}

// frameEntry rewrites an entry of .debug_frame.
func (m *mover) frameEntry(r reader) {
	const commonEntry = 1<<32 - 1
	start := r.Pos()
	if r.Len() == 0 || r.U32() == commonEntry {
		return
	}
	r.Seek(start)
	c := counter{mover: m, r: r, unit: m.frameStep(m.offset(r, r.section, 0))}
	for c.set(m.sizedRange(r)); r.Len() > 0 && !c.discarded && m.err == nil; {
		// The top two bits are an operation that has an operand in the rest, or else zero.
		switch at, op := r.Pos(), r.U8(); {
		case op>>6 == 1:
			c.advanceFrame(at, uint64(op&0x3f))
		case op == frameAdvance1:
			c.advanceFrame(at, uint64(r.U8()))
		case op == frameAdvance2:
			c.advanceFrame(at, uint64(r.U16()))
		case op == frameAdvance4:
			c.advanceFrame(at, uint64(r.U32()))
		case op>>6 == 2:
			r.uleb()
		case op>>6 == 3:
		case int(op) >= len(frameOperands) || frameOperands[op] == "":
			r.Failf("operation %#x is not supported", op)
		default:
			m.operands(r, frameOperands[op])
		}
	}
}

// frameStep returns the unit of the advances in the frames that share the entry at an offset.
func (m *mover) frameStep(offset int) uint64 {
	const mostHeaderBytes = 256
	r := m.frame.readFrom(offset+8, min(offset+mostHeaderBytes, len(m.frame.data)))
	version, augmentation := r.U8(), r.CString()
	if version >= 4 {
		r.addressSize()
	}
	step := r.uleb()
	if step == 0 || augmentation != "" && augmentation[0] != '[' {
		r.Failf("the common entry is not supported")
	}
	m.fail(r.Err())
	return step
}

// advanceFrame rewrites an advance. Zeros do nothing, and keep the entry's size a multiple of 8.
func (c *counter) advanceFrame(at int, steps uint64) {
	c.old += c.unit * steps
	if moved := c.catchUp(false); moved != steps {
		operation := make([]byte, 8+c.r.Pos()-at)
		operation[0] = frameAdvance4
		binary.LittleEndian.PutUint32(operation[1:], uint32(moved))
		c.r.replace(at, operation)
	}
}
