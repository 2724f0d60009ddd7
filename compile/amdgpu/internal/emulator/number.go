package emulator

import (
	"math"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

// number is a type as mnemonics spell it: u24 is {'u', 24}.
type number struct {
	kind byte // 'b', 'u', 'i' or 'f'
	bits int
}

var (
	b32 = number{'b', 32}
	f16 = number{'f', 16}
	f32 = number{'f', 32}
)

func parseNumber(word string) (number, bool) {
	bits, err := strconv.Atoi(word[1:])
	return number{word[0], bits}, err == nil && strings.Contains("buif", word[:1])
}

// mnemonic is an instruction's name, taken apart: v_mad_co_u64_u32 has the stem "mad" and two types.
type mnemonic struct {
	stem           string
	result, source number
}

func parseMnemonic(name string) (m mnemonic) {
	var stem []string
	for _, word := range strings.Split(name, "_")[1:] {
		switch n, ok := parseNumber(word); {
		case ok && m.result.bits == 0:
			m.result, m.source = n, n
		case ok:
			m.source = n
		case word != "co" && word != "nc" && word != "num" && word != "dual":
			stem = append(stem, word)
		}
	}
	m.stem = strings.Join(stem, "_")
	return m
}

func (n number) mask() uint64 { return 1<<n.bits - 1 }

// extend returns the low bits of raw, with their sign if the type has one.
func (n number) extend(raw uint64) int64 {
	if n.kind == 'i' {
		return int64(raw) << (64 - n.bits) >> (64 - n.bits)
	}
	return int64(raw & n.mask())
}

// saturate returns the nearest value that an integer type of up to 32 bits holds.
func (n number) saturate(v int64) int64 {
	if n.kind == 'i' {
		return max(-1<<(n.bits-1), min(v, 1<<(n.bits-1)-1))
	}
	return max(0, min(v, int64(n.mask())))
}

// truncate converts to an integer type as the hardware does: NaN is zero, and what is too large saturates.
func (n number) truncate(x float64) int64 {
	if math.IsNaN(x) {
		return 0
	}
	return n.saturate(int64(max(-0x1p40, min(x, 0x1p40))))
}

func (n number) float(raw uint64) float64 {
	switch n.bits {
	case 16:
		return float64(float16.Frombits(uint16(raw)).Float32())
	case 32:
		return float64(math.Float32frombits(uint32(raw)))
	}
	return math.Float64frombits(raw)
}

// encode rounds to the nearest value of a float type, ties to even.
func (n number) encode(x float64) uint64 {
	if math.IsNaN(x) {
		x = math.Float64frombits(0x7ff8 << 48)
	}
	switch n.bits {
	case 16: // by way of single precision rounded to odd, which makes the second rounding harmless
		single := math.Float32bits(float32(x))
		if near := float64(float32(x)); near != x && !math.IsNaN(x) {
			single = (single - uint32(bit(math.Abs(near) > math.Abs(x)))) | 1
		}
		return uint64(float16.Fromfloat32(math.Float32frombits(single)).Bits())
	case 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

func (n number) round(x float64) float64 { return n.float(n.encode(x)) }

// encodeTowardZero is encode for the conversions that truncate.
func (n number) encodeTowardZero(x float64) uint64 {
	return n.encode(x) - bit(math.Abs(n.round(x)) > math.Abs(x))
}

// fractionBits is the width of a float type's fraction.
func (n number) fractionBits() int { return [...]int{10, 23, 52}[n.bits/32] }

// exponent returns the biased exponent of a value of a float type.
func (n number) exponent(x float64) int {
	return field(n.encode(x), n.fractionBits(), n.bits-1-n.fractionBits())
}

func (n number) isDenormal(x float64) bool {
	return x != 0 && math.Abs(x) < [...]float64{0x1p-14, 0x1p-126, 0x1p-1022}[n.bits/32]
}

func (n number) flush(x float64) float64 {
	if n.isDenormal(x) {
		return math.Copysign(0, x)
	}
	return x
}

// fma returns x*y + z, such that rounding it to the type rounds only once.
func (n number) fma(x, y, z float64) float64 {
	sum := math.FMA(x, y, z)
	if n.bits == 64 || math.IsInf(sum, 0) || math.IsNaN(sum) {
		return sum
	}
	// The product of narrower numbers is exact, so the sum's error is too, and tells how to round to odd.
	product := float64(x * y)
	part := sum - product
	if lost := (product - (sum - part)) + (z - part); lost != 0 && math.Float64bits(sum)&1 == 0 {
		return math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return sum
}
