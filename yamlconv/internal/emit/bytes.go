package emit

import (
	"bufio"
	"encoding/binary"
	"slices"
	"strings"
)

const (
	hexLineLength = 32 // in bytes
	upperHex      = "0123456789ABCDEF"
)

// ByteList writes a flow list of numbers in hex. JSON has no such numbers, and gets HexBytes.
func (e *Emitter) ByteList(data []byte) {
	if e.style == JSON {
		e.HexBytes(data)
		return
	}
	outer := e.OpenList(true)
	for len(data) > 0 {
		if e.next(); len(data) >= longValue/4 && e.level.count == 2 && !e.keepLine {
			data = e.longByteList(data)
		}
		n, _ := fitting(data, e.wrapPoint()-len(e.buf))
		e.buf, data = appendItems(e.buf, data[:n]), data[n:]
	}
	e.awaits = false
	e.Close(outer)
}

// longByteList writes whole lines of a list, from the first item of one. It returns the items of the last.
func (e *Emitter) longByteList(data []byte) []byte {
	room, indent, end := e.wrapPoint()-len(e.buf), strings.Repeat(" ", e.level.indent), ",\n"
	if e.style == LLVM {
		end = ", \n"
	}
	last, size := data, 0
	for n, width := fitting(last, room); n < len(last); n, width = fitting(last, room) {
		last, size = last[n:], size+len(indent)+width+len(end)
	}
	e.buf = e.buf[:e.lineStart]
	e.postpone(size, func(out *bufio.Writer) {
		for rest := data; len(rest) > len(last); {
			n, _ := fitting(rest, room)
			_, _ = out.Write(append(appendItems(append(out.AvailableBuffer(), indent...), rest[:n]), end...))
			rest = rest[n:]
		}
	})
	e.put(indent)
	return last
}

// isShort is 1 for a byte of one digit. It has no branch, since bitcode is too random for one to be predicted.
func isShort(b byte) int { return int((uint(b) - 16) >> 8 & 1) }

// fitting returns how many items go on a line that is full once it is wider than room, and their width.
func fitting(data []byte, room int) (n, width int) {
	for width = -len(", "); n < len(data) && (n == 0 || width <= room); n++ {
		width += len(", 0xAB") - isShort(data[n])
	}
	return n, width
}

func appendItems(buf, data []byte) []byte {
	for _, b := range data {
		short := isShort(b)
		digits := uint64(upperHex[b>>4]) | uint64(upperHex[b&15])<<8 | ','<<16 | ' '<<24
		buf = binary.LittleEndian.AppendUint64(buf, '0'|'x'<<8|digits>>(8*short&8)<<16)
		buf = buf[:len(buf)-8+len("0xAB, ")-short]
	}
	return buf[:len(buf)-len(", ")]
}

func appendHex(buf, data []byte) []byte {
	for _, b := range data {
		buf = append(buf, upperHex[b>>4], upperHex[b&15])
	}
	return buf
}

// HexBytes writes a string of hex digits, which in plain YAML is a block if it is long.
func (e *Emitter) HexBytes(data []byte) {
	switch {
	case e.style == JSON:
		e.Word(`"`)
		e.hexLines(data, "")
		e.put(`"`)
	case e.style == YAML && !e.level.flow && len(data) > hexLineLength:
		e.Word("|")
		e.putComment()
		e.hexLines(data, "\n"+strings.Repeat(" ", e.level.indent+2))
	case slices.ContainsFunc(data, isNoNumber):
		e.startValue()
		e.hexLines(data, "")
	default:
		e.String(string(appendHex(nil, data)))
	}
}

// isNoNumber reports whether a byte has a digit that no decimal number has.
func isNoNumber(b byte) bool {
	const letters = 1<<0xA | 1<<0xB | 1<<0xC | 1<<0xD | 1<<0xF
	return (1<<(b>>4)|1<<(b&15))&letters != 0
}

// hexLines writes digits, with some text before each line's worth.
func (e *Emitter) hexLines(data []byte, before string) {
	lines := slices.Chunk(data, hexLineLength)
	size := 2*len(data) + (len(data)+hexLineLength-1)/hexLineLength*len(before)
	if size >= longValue && !e.level.flow { // what follows in a flow collection depends on the column
		e.postpone(size, func(out *bufio.Writer) {
			for line := range lines {
				_, _ = out.Write(appendHex(append(out.AvailableBuffer(), before...), line))
			}
		})
		return
	}
	e.reserve(size)
	for line := range lines {
		e.buf = appendHex(append(e.buf, before...), line)
	}
}
