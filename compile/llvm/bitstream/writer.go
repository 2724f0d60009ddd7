package bitstream

import (
	"encoding/binary"
	"slices"
	"strings"
)

// Writer builds a stream. The caller sees to it that each record fits the
// abbreviation that it is written with.
type Writer struct {
	out  []byte
	bits uint64 // not yet in out
	used uint   // fewer than 32

	scope     // its end is where the block's contents start, in bytes
	outer     []scope
	inherited map[int][]Abbrev
}

// NewWriter returns a writer that appends to out, which holds the four bytes of magic.
func NewWriter(out []byte) *Writer {
	return &Writer{out: out, scope: scope{width: topWidth}, inherited: map[int][]Abbrev{}}
}

// Bytes returns the stream, once every block has been ended.
func (w *Writer) Bytes() []byte { return w.out }

func (w *Writer) fixed(n uint64, width int) {
	w.bits |= n << (w.used & 63)
	if w.used += uint(width); w.used >= 32 {
		w.out = binary.LittleEndian.AppendUint32(w.out, uint32(w.bits))
		w.bits >>= 32
		w.used -= 32
	}
}

func (w *Writer) vbr(n uint64, width int) {
	shift := (width - 1) & 63
	chunks, used := uint64(0), 0 // gathered, so that most numbers take one write
	for more := uint64(1) << shift; n >= more; n >>= shift {
		chunks |= (n&(more-1) | more) << (used & 63)
		if used += width; used+width > maxWidth {
			w.fixed(chunks, used)
			chunks, used = 0, 0
		}
	}
	w.fixed(chunks|n<<(used&63), used+width)
}

func (w *Writer) align() { w.fixed(0, int(-w.used%32)) }

// Enter starts a block whose abbreviation ids have the given width.
func (w *Writer) Enter(id, width int) {
	w.fixed(idEnterBlock, w.width)
	w.vbr(uint64(id), 8)
	w.vbr(uint64(width), 4)
	w.align()
	w.fixed(0, 32)
	w.outer = append(w.outer, w.scope)
	w.scope = scope{id: id, width: width, end: len(w.out), abbrevs: slices.Clip(w.inherited[id])}
}

// End ends the current block.
func (w *Writer) End() {
	w.fixed(idEndBlock, w.width)
	w.align()
	binary.LittleEndian.PutUint32(w.out[w.end-4:], uint32((len(w.out)-w.end)/4))
	w.scope, w.outer = w.outer[len(w.outer)-1], w.outer[:len(w.outer)-1]
}

// Define adds an abbreviation to the current block and returns its id.
func (w *Writer) Define(abbrev ...Operand) int {
	w.fixed(idDefineAbbrev, w.width)
	w.vbr(uint64(len(abbrev)), 5)
	for _, op := range abbrev {
		if op.encoding == literal {
			w.fixed(1, 1)
			w.vbr(op.value, 8)
			continue
		}
		if w.fixed(uint64(op.encoding)<<1, 4); op.encoding == fixed || op.encoding == vbr {
			w.vbr(op.value, 5)
		}
	}
	w.abbrevs = append(w.abbrevs, abbrev)
	return FirstAbbrev + len(w.abbrevs) - 1
}

// Shared is the abbreviations that every block with one id starts with.
type Shared struct {
	Block   int
	Abbrevs []Abbrev
}

// Share writes the block that defines abbreviations for other blocks.
func (w *Writer) Share(shared ...Shared) {
	w.Enter(blockInfo, topWidth)
	for _, s := range shared {
		w.Record(Unabbreviated, setBlockID, uint64(s.Block))
		for _, abbrev := range s.Abbrevs {
			w.Define(abbrev...)
		}
		w.inherited[s.Block] = s.Abbrevs
	}
	w.End()
}

// Record writes a record with the abbreviation that has the given id.
func (w *Writer) Record(id, code int, fields ...uint64) { w.TextRecord(id, code, fields, "") }

// TextRecord is Record with the bytes of a text as its last fields. They must belong to
// the abbreviation's array, if there is an abbreviation.
func (w *Writer) TextRecord(id, code int, fields []uint64, text string) {
	if w.fixed(uint64(id), w.width); id == Unabbreviated {
		w.vbr(uint64(code), 6)
		w.vbr(uint64(len(fields)+len(text)), 6)
		for _, field := range fields {
			w.vbr(field, 6)
		}
		w.text(VBR(6), text)
		return
	}
	abbrev := w.abbrevs[id-FirstAbbrev]
	w.scalar(abbrev[0], uint64(code))
	for i, op := range abbrev[1:] {
		if op.encoding == array {
			w.vbr(uint64(len(fields)-i+len(text)), 6)
			for _, field := range fields[i:] {
				w.scalar(abbrev[i+2], field)
			}
			w.text(abbrev[i+2], text)
			return
		}
		w.scalar(op, fields[i])
	}
}

func (w *Writer) text(element Operand, text string) {
	for _, c := range []byte(text) {
		w.scalar(element, uint64(c))
	}
}

func (w *Writer) scalar(op Operand, n uint64) {
	switch op.encoding {
	case fixed:
		w.fixed(n, int(op.value))
	case vbr:
		w.vbr(n, int(op.value))
	case char6:
		w.fixed(uint64(strings.IndexByte(char6Alphabet, byte(n))), 6)
	}
}
