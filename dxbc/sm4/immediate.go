package sm4

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// How fxc prints numbers.
const (
	largestDecimal = 10000    // a larger integer is printed in hex
	leastUnsigned  = -0x10000 // bits above this pattern are printed as a negative number
	fractionDigits = 6
)

const (
	exponentMask32  = 0x7F800000
	exponentMask64  = 0x7FF << 52
	negativeZero32  = 1 << 31
	doubleSuffix    = "l"
	wideIndexSuffix = "l"
)

// appendValue spells one component of an immediate as fxc does, unless that would lose bits.
func appendValue(out []byte, bits uint32, r role) []byte {
	exponent := bits & exponentMask32
	normal := exponent != 0 && exponent != exponentMask32
	switch n := int32(bits); {
	case r == floats && bits == 0, (r == floats || r == untyped) && (normal || bits == negativeZero32):
		return appendFloat(out, float64(math.Float32frombits(bits)), 32)
	case r == floats, n > largestDecimal, n <= leastUnsigned && r != signed:
		return appendHex(out, uint64(bits), 8)
	default:
		return strconv.AppendInt(out, int64(n), 10)
	}
}

func appendDouble(out []byte, bits uint64) []byte {
	if bits&exponentMask64 == exponentMask64 {
		return appendHex(out, bits, 16)
	}
	return append(appendFloat(out, math.Float64frombits(bits), 64), doubleSuffix...)
}

// appendFloat writes six decimals if they identify the number, and otherwise the fewest digits that do.
func appendFloat(out []byte, f float64, size int) []byte {
	start := len(out)
	out = strconv.AppendFloat(out, f, 'f', fractionDigits, size)
	if again, err := strconv.ParseFloat(string(out[start:]), size); err == nil && again == f {
		return out
	}
	return strconv.AppendFloat(out[:start], f, 'g', -1, size)
}

func appendHex(out []byte, n uint64, digits int) []byte {
	out = append(out, "0x"...)
	for i := digits - 1; i >= 0; i-- {
		out = append(out, "0123456789abcdef"[n>>(4*i)&15])
	}
	return out
}

func cutHex(s string) (digits string, found bool) {
	if len(s) > 2 && s[0] == '0' && lower(s[1]) == 'x' {
		return s[2:], true
	}
	return s, false
}

// parseUnsigned reads a decimal or hex number. Leading zeros do not make it octal.
func parseUnsigned(s string, size int) (uint64, error) {
	if digits, found := cutHex(s); found {
		return strconv.ParseUint(digits, 16, size)
	}
	return strconv.ParseUint(s, 10, size)
}

// parseValue reads one component of an immediate. Hex is always the bits themselves;
// a whole number is a float where the instruction wants one.
func parseValue(s string, r role) (uint32, error) {
	_, hex := cutHex(s)
	switch {
	case !hex && (r == floats || strings.ContainsAny(s, ".eE")):
		f, err := parseFloat(strings.TrimSuffix(s, "f"), 32)
		return math.Float32bits(float32(f)), err
	case strings.HasPrefix(s, "-"):
		n, err := strconv.ParseInt(s, 10, 32)
		return uint32(n), err
	}
	n, err := parseUnsigned(s, 32)
	return uint32(n), err
}

func parseDouble(s string) (uint64, error) {
	if _, hex := cutHex(s); hex {
		return parseUnsigned(s, 64)
	}
	f, err := parseFloat(strings.TrimSuffix(s, doubleSuffix), 64)
	return math.Float64bits(f), err
}

// parseFloat reads decimal digits only: "nan" would not say which bits it means.
func parseFloat(s string, size int) (float64, error) {
	if strings.Trim(s, "0123456789.eE+-") != "" {
		return 0, strconv.ErrSyntax
	}
	return strconv.ParseFloat(s, size)
}

// numberProblem words an error of the functions above.
func numberProblem(err error) string {
	if errors.Is(err, strconv.ErrRange) {
		return "is out of range"
	}
	return "is not a number"
}
