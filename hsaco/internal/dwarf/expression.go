package dwarf

import (
	"encoding/binary"
	"sort"
)

// operands goes through those of an operation, which are spelt with a letter each: a for an address,
// n for a number of any length, e for an expression, b and B for bytes after a count that is
// one byte or a number, and a digit for so many bytes.
func (m *mover) operands(r reader, spelling string) {
	for _, operand := range spelling {
		switch operand {
		case 'a':
			m.address(r)
		case 'n':
			r.uleb()
		case 'e':
			m.expression(r, int(r.uleb()))
		case 'b':
			r.Bytes(int(r.U8()))
		case 'B':
			r.Bytes(int(r.uleb()))
		default:
			r.Bytes(int(operand - '0'))
		}
	}
}

const opAddr = 0x03

// expressionOperands spells the operands of the standard's operations and GNU's, by the last of each run
// that is alike. The expression in an entry value follows its length, and so is read as a part of the whole.
var expressionOperands = [...]struct {
	last     byte
	spelling string // empty if they are not known
}{
	{0x02, ""}, {opAddr, "a"}, {0x05, ""}, {0x06, "0"}, {0x09, "1"}, {0x0b, "2"}, {0x0d, "4"}, {0x0f, "8"}, {0x11, "n"},
	{0x14, "0"}, {0x15, "1"}, {0x22, "0"}, {0x23, "n"}, {0x27, "0"}, {0x28, "2"}, {0x2e, "0"}, {0x2f, "2"}, {0x6f, "0"},
	{0x91, "n"}, {0x92, "nn"}, {0x93, "n"}, {0x95, "1"}, {0x97, "0"}, {0x98, "2"}, {0x99, "4"}, {0x9a, ""}, {0x9c, "0"},
	{0x9d, "nn"}, {0x9e, "B"}, {0x9f, "0"}, {0xa0, "4n"}, {0xa3, "n"}, {0xa4, "nb"}, {0xa5, "nn"}, {0xa7, "1n"}, {0xa9, "n"},
	{0xf2, ""}, {0xf3, "n"}, {0xf4, "nb"}, {0xf5, "nn"}, {0xf6, "1n"}, {0xf7, "n"}, {0xf8, ""}, {0xf9, "n"}, {0xfa, "4"}, {0xff, ""},
}

func spellOperands(op byte) string {
	i := sort.Search(len(expressionOperands), func(i int) bool { return op <= expressionOperands[i].last })
	return expressionOperands[i].spelling
}

// expression rewrites the addresses in an expression. Vendors add operations at will. What
// follows an unknown one is not decoded, only refused if any part of it could be an address.
func (m *mover) expression(outer reader, size int) {
	start := outer.Pos()
	if outer.Bytes(size); outer.Err() != nil {
		return
	}
	r := outer.readFrom(start, outer.Pos())
	for r.Len() > 0 {
		spelling := spellOperands(r.U8())
		if spelling == "" {
			break
		}
		m.operands(r, spelling)
	}
	for rest := r.Rest(); len(rest) > 8; rest = rest[1:] {
		if n := binary.LittleEndian.Uint64(rest[1:]); rest[0] == opAddr && !discarded(n) && n>>32 == 0 {
			outer.Failf("an expression may hold an address")
		}
	}
	m.fail(r.Err())
}
