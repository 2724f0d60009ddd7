package isa

import (
	"math"

	"github.com/x448/float16"
)

// The operand codes of constants.
const (
	codeZero      = 128 // then 1 to 64, then -1 to -16
	codeMinusOne  = 193
	codeLastInt   = 208
	codeFloat     = 240 // then the rest of inlineFloats
	codeLiteral64 = 254 // on gfx1250
	codeLiteral   = 255
)

// inlineFloats are the floats that need no literal. The last, 1/2π, came with gfx8.
var inlineFloats = [...]struct {
	text      string
	f16, bf16 uint16
	f32       uint32
	f64       uint64
}{
	{"0.5", 0x3800, 0x3f00, 0x3f000000, 0x3fe0 << 48},
	{"-0.5", 0xb800, 0xbf00, 0xbf000000, 0xbfe0 << 48},
	{"1.0", 0x3c00, 0x3f80, 0x3f800000, 0x3ff0 << 48},
	{"-1.0", 0xbc00, 0xbf80, 0xbf800000, 0xbff0 << 48},
	{"2.0", 0x4000, 0x4000, 0x40000000, 0x4000 << 48},
	{"-2.0", 0xc000, 0xc000, 0xc0000000, 0xc000 << 48},
	{"4.0", 0x4400, 0x4080, 0x40800000, 0x4010 << 48},
	{"-4.0", 0xc400, 0xc080, 0xc0800000, 0xc010 << 48},
	{"0.15915494", 0x3118, 0x3e22, 0x3e22f983, 0x3fc45f306dc9c882},
}

func (t *Target) inlineFloatCount() int {
	if t.Generation < GFX8 {
		return len(inlineFloats) - 1
	}
	return len(inlineFloats)
}

func (ty Type) is16() bool { return ty >= B16 && ty <= BF16 }
func (ty Type) is64() bool { return ty == B64 || ty == F64 }

// inlineFloat returns the bits of one of inlineFloats.
func (ty Type) inlineFloat(i int) int64 {
	switch f := &inlineFloats[i]; ty {
	case F16, PackedF16:
		return int64(f.f16)
	case BF16, PackedBF16:
		return int64(f.bf16)
	case B64, F64:
		return int64(f.f64)
	default:
		return int64(f.f32)
	}
}

// InlineCode returns the operand code of the inline constant that has a value in a slot of a type, if there is one.
func (t *Target) InlineCode(value int64, ty Type) (code uint32, ok bool) {
	signed := value
	switch {
	case ty == F16 || ty == BF16:
		signed, value = int64(int16(value)), int64(uint16(value))
	case !ty.is64():
		signed, value = int64(int32(value)), int64(uint32(value))
	}
	switch {
	case signed >= 0 && signed <= 64:
		return uint32(codeZero + signed), true
	case signed >= -16 && signed < 0:
		return uint32(codeMinusOne - 1 - signed), true
	}
	for i := range t.inlineFloatCount() {
		if ty.inlineFloat(i) == value {
			return uint32(codeFloat + i), true
		}
	}
	return 0, false
}

// inlineValue is the inverse of InlineCode, except that LLVM shows a float in a 16-bit integer slot
// as the bits of a half, which assemble to a literal.
func (t *Target) inlineValue(code uint32, ty Type) (value int64, ok bool) {
	switch {
	case code >= codeZero && code < codeMinusOne:
		return int64(code - codeZero), true
	case code >= codeMinusOne && code <= codeLastInt:
		return codeMinusOne - 1 - int64(code), true
	case code < codeFloat || int(code-codeFloat) >= t.inlineFloatCount():
		return 0, false
	case ty == B16:
		ty = F16
	}
	return ty.inlineFloat(int(code - codeFloat)), true
}

// fits reports whether a number fits a width, as a signed or as an unsigned one.
func fits(value int64, bits int) bool { return value >= -1<<(bits-1) && value < 1<<bits }

func signExtend(value uint32, bits int) int32 { return int32(value) << (32 - bits) >> (32 - bits) }

// fromInteger returns what a number written as an integer means. Of a double, 32 bits are the high half.
func (ty Type) fromInteger(n int64, forced bool) int64 {
	if ty == F64 && fits(n, 32) && (forced || n < -16 || n > 64) {
		return n << 32
	}
	return n
}

// fromFloat returns the bits of a number written as a float, and reports whether the type has room for it.
func (ty Type) fromFloat(f float64) (value int64, ok bool) {
	single := float32(f)
	switch ty {
	case B64, F64:
		return int64(math.Float64bits(f)), true
	case F16, PackedF16:
		half := float16.Fromfloat32(single)
		value, single = int64(half.Bits()), half.Float32()
	case BF16, PackedBF16:
		bits := math.Float32bits(single)
		if last := inlineFloats[len(inlineFloats)-1]; bits == last.f32 { // it is not the nearest
			return int64(last.bf16), true
		}
		value = int64((bits + 0x7fff + bits>>16&1) >> 16)
	default:
		value = int64(math.Float32bits(single))
	}
	return value, !math.IsInf(float64(single), 0) && (single != 0 || f == 0)
}

// appendConstant writes an operand of kind Const, Literal or Literal64.
func (t *Target) appendConstant(dst []byte, s *Slot, o *Operand) []byte {
	bits := uint64(o.Value)
	if o.Kind == Const && (s.field != nil || s.syntax == small) {
		code, ok := t.InlineCode(o.Value, s.Type)
		switch {
		case ok && code < codeFloat:
			value, _ := t.inlineValue(code, s.Type)
			return appendDecimal(dst, value)
		case ok && s.Type.is64() && int(code-codeFloat) == len(inlineFloats)-1:
			return append(dst, "0.15915494309189532"...)
		case ok:
			return append(dst, inlineFloats[code-codeFloat].text...)
		case s.Type.is16():
			bits &= math.MaxUint16
		}
	}
	switch {
	case o.Kind == Literal64, s.Type == F64 && bits != 0 && fits(o.Value, 32) && o.Kind == Const:
		return append(appendHex(append(dst, "lit64("...), bits), ')')
	case s.Type == F64 && uint32(bits) == 0:
		bits >>= 32
	case !s.Type.is64() || o.Kind == Literal:
		bits &= math.MaxUint32
	}
	if o.Kind == Literal {
		return append(appendHex(append(dst, "lit("...), bits), ')')
	}
	return appendHex(dst, bits)
}
