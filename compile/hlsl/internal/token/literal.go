package token

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Numeral is the value of a number token.
type Numeral struct {
	IsFloat bool
	Decimal bool
	Int     uint64
	Float   float64
	Suffix  string // in lower case
}

// ParseNumeral reads a number token.
func ParseNumeral(text string) (Numeral, error) {
	lower := strings.ToLower(text)
	hex := strings.HasPrefix(lower, "0x")
	if strings.ContainsAny(lower, ".p") || !hex && strings.Contains(lower, "e") {
		return parseFloat(lower)
	}
	digits := strings.TrimRight(lower, "ul")
	n := Numeral{Suffix: lower[len(digits):], Decimal: digits[0] != '0'}
	var err error
	n.Int, err = strconv.ParseUint(digits, 0, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return n, errors.New("integer literal is too large for any integer type")
	case err != nil || strings.ContainsAny(digits, "_o") || len(n.Suffix) > 3 || strings.Count(n.Suffix, "u") > 1:
		return n, errors.New("invalid digit or suffix in integer literal '" + text + "'")
	}
	return n, nil
}

func parseFloat(text string) (Numeral, error) {
	n := Numeral{IsFloat: true}
	if suffix, ok := strings.CutPrefix(text, "1.#inf"); ok && len(suffix) <= 1 {
		n.Float, n.Suffix = math.Inf(1), suffix
		return n, nil
	}
	digits, from := text, strings.IndexByte(text, 'p')+1 // before a binary exponent, f is a digit
	if at := strings.IndexAny(text[from:], "fhl"); at >= 0 {
		digits, n.Suffix = text[:from+at], text[from+at:]
	}
	if i := slices.Index([]string{"f16", "f32", "f64"}, n.Suffix); i >= 0 {
		n.Suffix = "hfl"[i : i+1]
	}
	var err error
	n.Float, err = strconv.ParseFloat(digits, 64)
	if errors.Is(err, strconv.ErrSyntax) || len(n.Suffix) > 1 || strings.Contains(digits, "_") {
		return n, errors.New("invalid digit or suffix in floating literal '" + text + "'")
	}
	return n, nil
}

// Unquote returns the bytes that a string or character token stands for. An
// unknown escape stands for its letter.
func Unquote(text string) string {
	rest := text[1 : len(text)-1]
	if !strings.Contains(rest, `\`) {
		return rest
	}
	var out []byte
	for rest != "" {
		c, size := rest[0], 1
		if c == '\\' {
			c, size = escape(rest)
		}
		out, rest = append(out, c), rest[size:]
	}
	return string(out)
}

// escape returns the value and the length of the escape that text starts with.
func escape(text string) (value byte, size int) {
	if i := strings.IndexByte("abefnrtv", text[1]); i >= 0 {
		return "\a\b\x1b\f\n\r\t\v"[i], 2
	}
	start, end, digits, base := 1, min(4, len(text)), "01234567", 8
	if text[1] == 'x' {
		start, end, digits, base = 2, len(text), "0123456789abcdefABCDEF", 16
	}
	end -= len(strings.TrimLeft(text[start:end], digits))
	if n, err := strconv.ParseUint(text[start:end], base, 8); err == nil {
		return byte(n), end
	}
	return text[1], 2
}

// CharValue returns the value of a character token, whose last character is the lowest byte.
func CharValue(text string) uint64 {
	var n uint32
	for _, c := range []byte(Unquote(text)) {
		n = n<<8 | uint32(c)
	}
	return uint64(n)
}
