package ir

import (
	"encoding/binary"
	"strings"
)

// An OpData spares each number in a large table the memory of a constant. The optimiser and
// the back ends never meet one: it is made only where DXIL becomes text, or text DXIL.

// IsDatum reports whether LLVM packs the constant arrays and vectors of t.
func (t *Type) IsDatum() bool {
	return t.Bits == 32 || t.Bits == 64 || t.Kind == Int && (t.Bits == 8 || t.Bits == 16)
}

// AppendDatum packs the bits of one more t.
func (t *Type) AppendDatum(packed []byte, bits uint64) []byte {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], bits)
	return append(packed, word[:t.Bits/8]...)
}

// Data returns the array of type t with the given packed elements.
func (m *Module) Data(t *Type, packed string) *Value {
	if strings.TrimLeft(packed, "\x00") == "" {
		return m.Zero(t)
	}
	return m.ConstExpr(Value{Op: OpData, Type: t, extra: &extra{name: packed}})
}

// Datum returns the bits of element i of an OpData, or of an aggregate of plain numbers.
func (v *Value) Datum(i int) uint64 {
	if v.Op != OpData {
		return v.Args[i].Imm
	}
	var word [8]byte
	size := v.Type.Elem.Bits / 8
	copy(word[:], v.Name()[i*size:][:size])
	return binary.LittleEndian.Uint64(word[:])
}

// Bytes returns the elements of v, if it is an array that lists nothing but 8-bit numbers.
func (v *Value) Bytes() (s string, ok bool) {
	switch {
	case v.Type.Kind != Array || v.Type.Elem.Bits != 8:
		return "", false
	case v.Op == OpData:
		return v.Name(), true
	case v.Op != OpAggregate || len(v.Args) == 0:
		return "", false
	}
	bytes := make([]byte, len(v.Args))
	for i, part := range v.Args {
		if part.Op != OpConst {
			return "", false
		}
		bytes[i] = byte(part.Imm)
	}
	return string(bytes), true
}
