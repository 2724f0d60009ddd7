package dwarf

import (
	"encoding/binary"
	"errors"
)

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
	step := m.frameStep(r.section, m.offset(r, r.section, 0))
	m.frameProgram(r, step, m.sizedRange(r))
}

// unwindEntry rewrites an entry of .eh_frame, where a field counts from itself. The entry of
// code that is gone stays, and covers nothing.
func (m *mover) unwindEntry(r reader) {
	at := r.Pos()
	if r.Len() == 0 {
		return
	}
	common := at - int(r.U32())
	if common == at {
		return
	}
	m.offsets = append(m.offsets, offsetField{in: r.section, at: at, of: r.section, from: common, to: at})
	step := m.frameStep(r.section, common)
	at = r.Pos()
	old, size := m.unwindAt.Old+uint64(at+int(int32(r.U32()))), uint64(r.U32())
	if size == 0 {
		return
	}
	if _, err := m.locate(old+size, true); errors.Is(err, ErrGone) {
		r.replace(at+4, make([]byte, 4))
		return
	}
	start, end := m.extent(r, old, old+size)
	m.offsets = append(m.offsets, offsetField{in: r.section, at: at, of: r.section, from: at, plus: uint32(start - m.unwindAt.New)})
	r.replace(at+4, binary.LittleEndian.AppendUint32(nil, uint32(end-start)))
	r.Bytes(int(r.uleb()))
	m.frameProgram(r, step, old)
}

func (m *mover) frameProgram(r reader, step, start uint64) {
	c := counter{mover: m, r: r, unit: step}
	for c.set(start); r.Len() > 0 && !c.discarded && m.err == nil; {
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
func (m *mover) frameStep(s *section, offset int) uint64 {
	const mostHeaderBytes, relativeWord = 256, 0x1b
	r := s.readFrom(offset+8, max(min(offset+mostHeaderBytes, len(s.data)), 0))
	version, augmentation := r.U8(), r.CString()
	if version >= 4 {
		r.addressSize()
	}
	step, known := r.uleb(), augmentation == "" || augmentation[0] == '['
	if s == &m.unwind { // the unit of data and the return address come before the form of addresses
		m.operands(r, "n1n")
		known = augmentation == "zR" && version == 1 && r.U8() == relativeWord
	}
	if step == 0 || !known {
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
