package mapping

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv/internal/parse"
)

// Integer is any integer type.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// scalar returns the text of the value being read.
func (m *Mapper) scalar() (string, bool) {
	if ok := m.expect(parse.Scalar); !ok || m.at.node.Kind != parse.Scalar {
		return "", ok
	}
	return m.at.node.Text, true
}

func suggest(typed string, known ...string) string {
	return source.Suggest(typed, slices.Values(known))
}

// Int maps an integer, written in decimal. It reads any base, and checks T's range.
func Int[T Integer](m *Mapper, v *T) {
	switch {
	case m.Reading():
		if text, ok := m.scalar(); ok {
			*v = parseInt[T](m, text)
		}
	case !m.Writing():
		m.schema.allowInteger()
	case *v < 0:
		m.out.Int(int64(*v))
	default:
		m.out.Uint(uint64(*v))
	}
}

// Hex is Int, written as 0x1F in YAML.
func Hex[T Integer](m *Mapper, v *T) {
	if m.Writing() && *v >= 0 {
		m.out.Hex(uint64(*v))
		return
	}
	Int(m, v)
}

// AtMost narrows an integer's range to 0 through limit, as for a bit field.
func AtMost[T Integer](limit T, f Func[T]) Func[T] {
	return func(m *Mapper, v *T) {
		f(m, v)
		switch {
		case 0 <= *v && *v <= limit:
		case m.Reading():
			m.Failf("%d is out of range (0 to %d)", *v, limit)
			*v = 0
		case m.Writing():
			m.unreadable = fmt.Errorf("%s is %d, which a document cannot state", m.at.key, *v)
		}
	}
}

func parseInt[T Integer](m *Mapper, text string) T {
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	if significant := strings.TrimLeft(digits, "0"); !m.LLVM && len(significant) < len(digits) && startsWithDigit(significant) {
		if len(significant) > 1 {
			m.Failf("%s could be octal or decimal; write 0o%s or %[2]s", text, significant)
		}
		digits = significant
	}
	size, err := strconv.ParseUint(digits, 0, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		m.Failf("expected an integer, found %q", text)
		return 0
	}
	v := T(size)
	fits := v >= 0 && uint64(v) == size
	if negative {
		v = -v
		fits = size == 0 || v < 0 && -uint64(v) == size
	}
	if err != nil || !fits {
		least, most := limits[T]()
		m.Failf("%s is out of range (%d to %d)", text, least, most)
		return 0
	}
	return v
}

func startsWithDigit(s string) bool { return s != "" && source.IsDigit(s[0]) }

func limits[T Integer]() (least, most T) {
	if most = ^most; most < 0 {
		least = 1 << (8*unsafe.Sizeof(least) - 1)
	}
	return least, ^least
}

// Bool maps true or false. Like LLVM it also reads yes, no, on and off, in any case.
func Bool[T ~bool](m *Mapper, v *T) {
	switch {
	case m.Writing():
		m.out.Word(strconv.FormatBool(bool(*v)))
	case m.Reading():
		text, ok := m.scalar()
		switch strings.ToLower(text) {
		case "true", "yes", "y", "on":
			*v = true
		case "false", "no", "n", "off":
			*v = false
		default:
			if ok {
				m.Failf("expected true or false, found %q", text)
			}
		}
	default:
		m.schema.allow("boolean")
	}
}

// Float32 maps a float with the digits that make it exact. A NaN is written with
// its bits, as nan(0x7FC00000). Optional takes -0 for 0, so use If with the bits.
func Float32(m *Mapper, v *float32) {
	bits := uint64(math.Float32bits(*v))
	if mapFloat(m, float64(*v), &bits, 32); m.Reading() {
		*v = math.Float32frombits(uint32(bits))
	}
}

// Float64 is Float32 for doubles.
func Float64(m *Mapper, v *float64) {
	bits := math.Float64bits(*v)
	if mapFloat(m, *v, &bits, 64); m.Reading() {
		*v = math.Float64frombits(bits)
	}
}

// mapFloat reads into bits, since converting a NaN between widths may change it.
func mapFloat(m *Mapper, v float64, bits *uint64, width int) {
	switch {
	case m.Reading():
		if text, ok := m.scalar(); ok {
			if *bits, ok = parseFloat(text, width); !ok {
				m.Failf("expected a %d-bit floating-point number, found %q", width, text)
			}
		}
	case !m.Writing():
		m.schema.allow("number", "string")
	case math.IsNaN(v):
		m.out.String("nan(0x" + strings.ToUpper(strconv.FormatUint(*bits, 16)) + ")")
	default:
		m.out.Float(v, width)
	}
}

func parseFloat(text string, width int) (bits uint64, ok bool) {
	text = strings.ToLower(text)
	if payload, ok := strings.CutPrefix(text, "nan("); ok {
		bits, err := strconv.ParseUint(strings.TrimSuffix(payload, ")"), 0, width)
		return bits, err == nil
	}
	if strings.HasSuffix(text, ".inf") || text == ".nan" {
		text = strings.Replace(text, ".", "", 1)
	}
	v, err := strconv.ParseFloat(text, width)
	if width == 32 {
		return uint64(math.Float32bits(float32(v))), err == nil
	}
	return math.Float64bits(v), err == nil
}

// String maps a string of any bytes, quoted only as far as it must be.
func String[T ~string](m *Mapper, v *T) {
	switch {
	case m.Writing():
		m.out.String(string(*v))
	case m.Reading():
		if text, ok := m.scalar(); ok {
			if *v = T(text); text == "null" && m.at.node.Plain && !m.LLVM {
				m.Failf("expected a string, found null; quote it if it is text")
			}
		}
	default:
		m.schema.allow("string")
	}
}

// Text maps code or a source file, exactly, as a literal block. Keep the Key that
// it is mapped under, and pass an assembler's error through [Key.Locate].
func Text(m *Mapper, v *string) {
	if !m.Writing() {
		String(m, v)
	} else if m.foreseeText(*v) {
		m.out.Text(*v)
	}
}

// Parsed maps a value that has a spelling of its own, such as the version 1.3.
func Parsed[T any](format func(T) string, parse func(string) (T, error)) Func[T] {
	return func(m *Mapper, v *T) {
		switch {
		case m.Writing():
			m.out.String(format(*v))
		case m.Reading():
			if text, ok := m.scalar(); ok {
				var err error
				if *v, err = parse(text); err != nil {
					m.Failf("%v", err)
				}
			}
		default:
			m.schema.allow("string", "number")
		}
	}
}
