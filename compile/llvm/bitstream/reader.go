package bitstream

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/gpuobj/gpuobj/container"
)

// Entry is what [Reader.Next] found.
type Entry uint8

// The entries.
const (
	End    Entry = iota // of the current block or of the stream, or a fault
	Block               // call Enter or Skip next
	Record              // see Code, Fields and Blob
)

// Reader walks a stream. Its error is sticky: after a fault, Next returns End.
type Reader struct {
	Code   int      // of the last record, or the id of the last block
	Fields []uint64 // of the last record; reused by the next
	Blob   []byte

	data  []byte // at least eight bytes
	at    int    // in bits
	start int    // of the last entry
	err   error

	scope
	outer     []scope
	pending   scope            // the block that Next last returned
	inherited map[int][]Abbrev // by block id
}

type scope struct {
	id, width int
	end       int // in bits
	abbrevs   []Abbrev
}

// NewReader returns a reader that starts after data's four bytes of magic.
func NewReader(data []byte) *Reader {
	top := scope{id: -1, width: topWidth, end: 8 * len(data)}
	return &Reader{data: padded(data), at: 32, scope: top, inherited: map[int][]Abbrev{}}
}

func padded(data []byte) []byte {
	return append(slices.Clip(data), make([]byte, max(8-len(data), 0))...)
}

// Err returns the first fault, a [*container.Error].
func (r *Reader) Err() error { return r.err }

// Failf records a fault at the last entry, unless there already is one.
func (r *Reader) Failf(format string, args ...any) {
	if r.err == nil {
		r.err = container.Errorf("bitcode", r.start/8, format, args...)
	}
}

// Left returns the number of bits left in the current block.
func (r *Reader) Left() int { return max(r.end-r.at, 0) }

const windowBits = 56

// window returns at least the next windowBits bits. Zeros follow the data.
func (r *Reader) window() uint64 {
	from := min(r.at>>3, len(r.data)-8)
	return binary.LittleEndian.Uint64(r.data[from:]) >> uint(r.at-8*from)
}

// maxWidth bounds the width of a field or chunk.
const maxWidth = 32

func (r *Reader) fixed(width int) uint64 {
	bits := r.window() & (1<<(width&63) - 1)
	r.at += width
	return bits
}

func (r *Reader) vbr(width int) uint64 {
	more, n := uint64(1)<<((width-1)&63), uint64(0)
	for shift := 0; shift < 64; {
		window, used := r.window(), 0
		for ; used+width <= windowBits && shift < 64; shift += width - 1 {
			n |= window & (more - 1) << (shift & 63)
			if used += width; window&more == 0 {
				r.at += used
				return n
			}
			window >>= width & 63
		}
		r.at += used
	}
	r.Failf("a number has more than 64 bits")
	return 0
}

// VBRs visits the numbers that data holds in chunks of the given width, as some blobs do.
func VBRs(data []byte, width int) iter.Seq[uint64] {
	return func(yield func(uint64) bool) {
		for r := (Reader{data: padded(data)}); r.at+width <= 8*len(data) && yield(r.vbr(width)); {
		}
	}
}

// count reads a number of items that take at least the given number of bits each.
func (r *Reader) count(width, bits int) int {
	n := r.vbr(width)
	if n > uint64(r.Left()) || int(n)*bits > r.Left() {
		r.Failf("%d items do not fit in the rest of the block", n)
		return 0
	}
	return int(n)
}

func (r *Reader) align() { r.at = (r.at + 31) &^ 31 }

// Next reads the next entry of the current block. It deals with abbreviations itself.
func (r *Reader) Next() Entry {
	for r.err == nil {
		if len(r.outer) == 0 && (r.Left() < 64 || uint32(r.window()) == 0) { // padding
			return End
		}
		r.start = r.at
		id := int(r.fixed(r.width))
		switch {
		case r.at > r.end:
			r.Failf("block %d has no end", r.id)
		case id == idEnterBlock:
			if r.blockHeader(); r.Code != blockInfo && r.err == nil {
				return Block
			}
			r.readBlockInfo()
		case len(r.outer) == 0:
			r.Failf("expected a block")
		case id == idEndBlock:
			r.leave()
			return End
		case id == idDefineAbbrev:
			r.abbrevs = append(r.abbrevs, r.abbreviation())
		default:
			if r.record(id); r.at > r.end {
				r.Failf("a record runs past the end of its block")
			} else if r.err == nil {
				return Record
			}
		}
	}
	return End
}

func (r *Reader) blockHeader() {
	id, width := r.vbr(8), r.vbr(4)
	r.align()
	size := 32 * r.fixed(32)
	if width < topWidth || width > maxWidth || size > uint64(r.Left()) || r.at > r.end {
		r.Failf("block %d is cut short or has a bad header", id)
		return
	}
	r.Code = int(uint32(id))
	r.pending = scope{id: r.Code, width: int(width), end: r.at + int(size), abbrevs: slices.Clip(r.inherited[r.Code])}
}

// Enter goes into the block that Next returned.
func (r *Reader) Enter() { r.outer, r.scope = append(r.outer, r.scope), r.pending }

func (r *Reader) leave() {
	r.at, r.scope, r.outer = r.end, r.outer[len(r.outer)-1], r.outer[:len(r.outer)-1]
}

// Skip passes over the block that Next returned.
func (r *Reader) Skip() { r.at = r.pending.end }

func (r *Reader) readBlockInfo() {
	r.Enter()
	target := -1
	for r.err == nil {
		r.start = r.at
		switch id := int(r.fixed(r.width)); {
		case id == idEndBlock:
			r.leave()
			return
		case id == idEnterBlock || r.at > r.end:
			r.Failf("the block of abbreviations has no end")
		case id == idDefineAbbrev:
			r.inherited[target] = append(r.inherited[target], r.abbreviation())
		default:
			if r.record(id); r.Code == setBlockID && len(r.Fields) > 0 {
				target = int(uint32(r.Fields[0]))
			}
		}
	}
}

// maxOperands bounds the fields that a record can have without taking up room.
const maxOperands = 64

// abbreviation returns nil for one whose array or blob is out of place. As in LLVM, only using
// that is a fault, and Zig's writer defines one.
func (r *Reader) abbreviation() Abbrev {
	abbrev := make(Abbrev, r.count(5, 4))
	valid, usable := len(abbrev) > 0 && len(abbrev) <= maxOperands, true
	for i := range abbrev {
		op := &abbrev[i]
		if r.fixed(1) == 1 {
			op.value = r.vbr(8)
			continue
		}
		switch op.encoding = encoding(r.fixed(3)); op.encoding {
		case fixed, vbr:
			op.value = r.vbr(5)
			valid = valid && op.value <= maxWidth && (op.encoding == fixed || op.value != 1)
			if op.value == 0 {
				op.encoding = literal
			}
		case array:
			usable = usable && i > 0 && i == len(abbrev)-2
		case blob:
			usable = usable && i > 0 && i == len(abbrev)-1 && abbrev[i-1].encoding != array
		default:
			valid = valid && op.encoding == char6
		}
	}
	if !valid {
		r.Failf("invalid abbreviation")
	}
	if !usable {
		return nil
	}
	return abbrev
}

func (r *Reader) scalar(op Operand) uint64 {
	switch op.encoding {
	case fixed:
		return r.fixed(int(op.value))
	case vbr:
		return r.vbr(int(op.value))
	case char6:
		return uint64(char6Alphabet[r.fixed(6)])
	}
	return op.value
}

func (r *Reader) array(fields []uint64, n int, element Operand) []uint64 {
	first := len(fields)
	fields = slices.Grow(fields, n)[:first+n]
	for i := range fields[first:] {
		fields[first+i] = r.scalar(element)
	}
	return fields
}

func (r *Reader) record(id int) {
	fields := r.Fields[:0]
	r.Blob = nil
	switch {
	case id == Unabbreviated:
		r.Code = int(uint32(r.vbr(6)))
		fields = r.array(fields, r.count(6, 6), VBR(6))
	case id-FirstAbbrev >= len(r.abbrevs):
		r.Failf("abbreviation %d is not defined", id)
	case r.abbrevs[id-FirstAbbrev] == nil:
		r.Failf("abbreviation %d has an array or a blob out of place", id)
	default:
		fields = r.abbreviated(r.abbrevs[id-FirstAbbrev], fields)
	}
	r.Fields = fields
}

func (r *Reader) abbreviated(abbrev Abbrev, fields []uint64) []uint64 {
	r.Code = int(uint32(r.scalar(abbrev[0])))
	for _, op := range abbrev[1:] {
		switch op.encoding {
		case array:
			element := abbrev[len(abbrev)-1]
			if element.encoding == literal {
				r.Failf("the elements of an array take up no room")
				return fields
			}
			return r.array(fields, r.count(6, 1), element)
		case blob:
			n := r.count(6, 8)
			if r.align(); r.at+8*n <= r.end {
				r.Blob = r.data[r.at/8:][:n]
			}
			r.at += 8 * n
			r.align()
		default:
			fields = append(fields, r.scalar(op))
		}
	}
	return fields
}
