package spirvbin

import (
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// numberFormat is how a scalar type lays out its literals.
type numberFormat struct {
	class    numberClass
	width    uint8
	fraction uint8 // bits of a float's fraction
}

type numberClass uint8

const (
	notNumber numberClass = iota
	unsigned
	signed
	ieeeFloat
	finiteFloat // has no infinity, and ordinary numbers under the highest exponent
)

var (
	wordFormat   = numberFormat{class: unsigned, width: 32}
	singleFormat = numberFormat{ieeeFloat, 32, 23}
)

// ieeeEncoding stands for an OpTypeFloat that names no encoding.
const ieeeEncoding = ^FPEncoding(0)

var floatTypes = [...]struct {
	encoding FPEncoding
	format   numberFormat
	name     string
}{
	{ieeeEncoding, numberFormat{ieeeFloat, 16, 10}, "half"},
	{ieeeEncoding, numberFormat{ieeeFloat, 32, 23}, "float"},
	{ieeeEncoding, numberFormat{ieeeFloat, 64, 52}, "double"},
	{FPEncodingBFloat16KHR, numberFormat{ieeeFloat, 16, 7}, "bfloat16"},
	{FPEncodingFloat8E4M3EXT, numberFormat{finiteFloat, 8, 3}, "fp8e4m3"},
	{FPEncodingFloat8E5M2EXT, numberFormat{ieeeFloat, 8, 2}, "fp8e5m2"},
}

// formatOfType reads an OpTypeInt or an OpTypeFloat.
func formatOfType(in Instruction) numberFormat {
	words := in.Operands
	if len(words) < 2 || words[1] == 0 || words[1] > 64 {
		return numberFormat{}
	}
	width := uint8(words[1])
	if in.Op == OpTypeInt {
		if len(words) > 2 && words[2] != 0 {
			return numberFormat{class: signed, width: width}
		}
		return numberFormat{class: unsigned, width: width}
	}
	encoding := ieeeEncoding
	if len(words) > 2 {
		encoding = FPEncoding(words[2])
	}
	for _, t := range floatTypes {
		if t.encoding == encoding && t.format.width == width {
			return t.format
		}
	}
	return numberFormat{}
}

func (f numberFormat) String() string {
	class := [...]string{unsigned: "unsigned integer", signed: "signed integer", ieeeFloat: "float", finiteFloat: "float"}
	return strconv.Itoa(int(f.width)) + "-bit " + class[f.class]
}

func (f numberFormat) words() int { return (int(f.width) + 31) / 32 }

// join returns a literal's words as one number.
func (f numberFormat) join(words []uint32) uint64 {
	if f.width > 32 {
		return uint64(words[0]) | uint64(words[1])<<32
	}
	return uint64(words[0])
}

// extend fills the bits above the width, as the specification does.
func (f numberFormat) extend(n uint64) uint64 {
	spare := 64 - f.width
	if f.class == signed {
		return uint64(int64(n<<spare) >> spare)
	}
	return n << spare >> spare
}

// holds reports whether words start with a literal that its text would reproduce.
func (f numberFormat) holds(words []uint32) bool {
	if f.class == notNumber || len(words) < f.words() {
		return false
	}
	n := f.join(words)
	return (f.extend(n)^n)<<(64-32*f.words()) == 0
}

func (f numberFormat) exponentBits() uint8 { return f.width - 1 - f.fraction }
func (f numberFormat) bias() int           { return 1<<(f.exponentBits()-1) - 1 }

// appendText writes a literal as spirv-dis does.
func (f numberFormat) appendText(dst []byte, words []uint32) []byte {
	n := f.extend(f.join(words))
	switch f.class {
	case unsigned:
		return strconv.AppendUint(dst, n, 10)
	case signed:
		return strconv.AppendInt(dst, int64(n), 10)
	}
	exponent := int(n>>f.fraction) & (1<<f.exponentBits() - 1)
	fraction := n << (64 - f.fraction) // at the top of the word
	if ordinary := exponent <= 2*f.bias() && (exponent != 0 || fraction == 0); ordinary && f.width == 32 {
		return strconv.AppendFloat(dst, float64(math.Float32frombits(uint32(n))), 'g', 9, 64)
	} else if ordinary && f.width == 64 {
		return strconv.AppendFloat(dst, math.Float64frombits(n), 'g', 17, 64)
	}
	if n>>(f.width-1) != 0 {
		dst = append(dst, '-')
	}
	if exponent == 0 && fraction == 0 {
		return append(dst, "0x0p+0"...)
	}
	if exponent == 0 {
		shift := bits.LeadingZeros64(fraction)
		exponent, fraction = -shift, fraction<<shift<<1
	}
	return appendHexFloat(dst, fraction, exponent-f.bias())
}

// appendHexFloat writes 1.fraction times a power of two. An infinity or a NaN is
// written as if its exponent were an ordinary one, which keeps the payload.
func appendHexFloat(dst []byte, fraction uint64, exponent int) []byte {
	dst = append(dst, "0x1"...)
	if fraction != 0 {
		dst = append(dst, '.')
	}
	for ; fraction != 0; fraction <<= 4 {
		dst = append(dst, hexDigits[fraction>>60])
	}
	dst = append(dst, 'p')
	if exponent >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(exponent), 10)
}

// parse reads a literal, and reports whether the text is one that is in range.
func (f numberFormat) parse(text string) (uint64, bool) {
	if len(text) > 1 && text[0] == '+' && text[1] != '-' && text[1] != '+' {
		text = text[1:]
	}
	// In hexadecimal a signed number gives its bits.
	if f.class == signed && !strings.HasPrefix(text, "0x") && !strings.HasPrefix(text, "0X") {
		n, err := strconv.ParseInt(text, 0, int(f.width))
		return uint64(n), err == nil
	}
	if f.class == signed || f.class == unsigned {
		n, err := strconv.ParseUint(text, 0, int(f.width))
		return f.extend(n), err == nil
	}
	magnitude, negative := strings.CutPrefix(text, "-")
	if magnitude == "" || magnitude[0] != '.' && !source.IsDigit(magnitude[0]) {
		return 0, false
	}
	n, ok := f.parseMagnitude(magnitude)
	if negative {
		n |= 1 << (f.width - 1)
	}
	return n, ok
}

func (f numberFormat) parseMagnitude(text string) (uint64, bool) {
	infinity := uint64(2*f.bias()+1) << f.fraction
	if digits, exponent, hex := strings.Cut(text, "p"); hex && strings.TrimPrefix(exponent, "+") == strconv.Itoa(f.bias()+1) {
		if v, err := strconv.ParseFloat(digits+"p0", 64); err == nil && v >= 1 && v < 2 {
			payload := math.Float64bits(v) << 12
			return infinity | payload>>(64-f.fraction), payload<<f.fraction == 0
		}
	}
	precision := 64
	if f.width == 32 {
		precision = 32 // so that it is rounded only once
	}
	v, err := strconv.ParseFloat(text, precision)
	if err != nil || v == 0 {
		return 0, err == nil
	}
	_, exponent := math.Frexp(v)
	exponent = max(exponent-1, 1-f.bias())
	// The leading one of a normal number, and any carry from rounding, add to the exponent.
	significand := uint64(math.RoundToEven(math.Ldexp(v, int(f.fraction)-exponent)))
	n := uint64(exponent+f.bias()-1)<<f.fraction + significand
	return n, n < infinity || f.class == finiteFloat && n < 1<<(f.width-1)-1
}
