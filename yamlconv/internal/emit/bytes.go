package emit

import (
	"bytes"
	"slices"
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
	e.reserve(len(data) * len("0x00, ") * wrap / max(llvmWrap-e.level.indent, 6))
	for len(data) > 0 {
		e.next()
		buf, end, n := appendByte(e.buf, data[0]), e.wrapPoint(), 1
		for ; n < len(data) && len(buf) <= end; n++ {
			buf = appendByte(append(buf, ',', ' '), data[n])
		}
		e.buf, data = buf, data[n:]
	}
	e.awaits = false
	e.Close(outer)
}

// appendByte has no branch, since bitcode is too random for one to be predicted.
func appendByte(buf []byte, b byte) []byte {
	short := (uint(b) - 16) >> 8 & 1
	buf = append(buf, '0', 'x', upperHex[b>>(4-4*short)&15], upperHex[b&15])
	return buf[:len(buf)-int(short)]
}

func appendHex(buf, data []byte) []byte {
	for _, b := range data {
		buf = append(buf, upperHex[b>>4], upperHex[b&15])
	}
	return buf
}

// HexBytes writes a string of hex digits, which in plain YAML is a block if it is long.
func (e *Emitter) HexBytes(data []byte) {
	if e.style == YAML && !e.level.flow && len(data) > hexLineLength {
		e.hexBlock(data)
		return
	}
	e.startValue()
	e.reserve(2*len(data) + len(`""`))
	if e.style == JSON {
		e.buf = append(appendHex(append(e.buf, '"'), data), '"')
		return
	}
	start := len(e.buf)
	if e.buf = appendHex(e.buf, data); !bytes.ContainsAny(e.buf[start:], "ABCDF") { // it may look like a number
		digits := string(e.buf[start:])
		e.buf = e.buf[:start]
		e.String(digits)
	}
}

func (e *Emitter) hexBlock(data []byte) {
	indent := e.level.indent + 2
	e.Word("|")
	e.reserve((len(data)/hexLineLength + 1) * (indent + 2*hexLineLength + 1))
	for line := range slices.Chunk(data, hexLineLength) {
		e.newline(indent)
		e.buf = appendHex(e.buf, line)
	}
}
