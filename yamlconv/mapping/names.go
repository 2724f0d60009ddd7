package mapping

import (
	"fmt"
	"iter"
	"strings"
)

// Names lists the values of an enum, or the masks of a flag set, with their names.
// Where a value has several names, the first is written and all are read.
type Names[T Integer] = iter.Seq2[T, string]

// Name is a row of a table of names.
type Name[T Integer] struct {
	Value T
	Name  string
}

// Table lists the rows of a table.
func Table[T Integer](rows []Name[T]) Names[T] {
	return func(yield func(T, string) bool) {
		for _, row := range rows {
			if !yield(row.Value, row.Name) {
				return
			}
		}
	}
}

// Indexed gives the value i the name names[i], unless that is empty.
func Indexed[T Integer](names []string) Names[T] {
	return func(yield func(T, string) bool) {
		for i, name := range names {
			if name != "" && !yield(T(i), name) {
				return
			}
		}
	}
}

// Bits gives the mask 1<<i the name names[i], unless that is empty.
func Bits[T Integer](names []string) Names[T] {
	return func(yield func(T, string) bool) {
		for i, name := range Indexed[uint](names) {
			if !yield(1<<i, name) {
				return
			}
		}
	}
}

// Stringers names each of the values by its String method.
func Stringers[T interface {
	Integer
	fmt.Stringer
}](values ...T) Names[T] {
	return func(yield func(T, string) bool) {
		for _, v := range values {
			if !yield(v, v.String()) {
				return
			}
		}
	}
}

// Enum maps a value by name, or in decimal if it has none. It reads a name in any
// letter case, or a number.
func Enum[T Integer](names Names[T]) Func[T] { return EnumOr(names, Int[T]) }

// EnumOr is Enum with another spelling, such as Hex, for values that have no name.
func EnumOr[T Integer](names Names[T], number Func[T]) Func[T] {
	return func(m *Mapper, v *T) {
		switch {
		case m.Writing():
			for value, name := range names {
				if value == *v {
					m.out.String(name)
					return
				}
			}
		case m.Reading():
			if text, ok := m.scalar(); !ok || readName(m, text, v, names) {
				return
			}
		default:
			m.schema.allowNames(spellings(names))
		}
		number(m, v)
	}
}

// readName returns false if text is to be read as a number.
func readName[T Integer](m *Mapper, text string, v *T, names Names[T]) bool {
	found := false
	for value, name := range names {
		if name == text {
			*v = value
			return true
		}
		if !found && strings.EqualFold(name, text) {
			*v, found = value, true
		}
	}
	if found || startsWithDigit(strings.TrimLeft(text, "+-")) {
		return found
	}
	const mostListed = 12
	known := spellings(names)
	hint := suggest(text, known...)
	if hint == "" && len(known) <= mostListed {
		hint = "; expected " + strings.Join(append(known, "or a number"), ", ")
	}
	m.Failf("unknown value %q%s", text, hint)
	return true
}

func spellings[T Integer](names Names[T]) (all []string) {
	for _, name := range names {
		all = append(all, name)
	}
	return all
}

// FlagList maps a set of flags as [ A, B, 0x80 ], where the number holds the bits
// that have no name. It also reads a lone name or number.
func FlagList[T Integer](names Names[T]) Func[T] {
	flag := EnumOr(names, Hex[T])
	return func(m *Mapper, v *T) {
		if m.When(m.Shape() == ScalarShape) {
			if flag(m, v); m.Reading() {
				return
			}
		}
		var flags []T
		if m.Writing() {
			flags = splitFlags(*v, names)
		}
		if Unbroken(List(flag))(m, &flags); m.Reading() {
			*v = 0
			for _, mask := range flags {
				*v |= mask
			}
		}
	}
}

func splitFlags[T Integer](rest T, names Names[T]) (flags []T) {
	for mask := range names {
		if mask != 0 && rest&mask == mask {
			flags, rest = append(flags, mask), rest&^mask
		}
	}
	if rest != 0 {
		flags = append(flags, rest)
	}
	return flags
}

// FlagKeys maps a set of flags as boolean keys of the current mapping, of which
// only the true ones are written. Bits that have no name go under OtherFlags.
// Use FlagKeys(names)(m, v) to put them beside other keys.
func FlagKeys[T Integer](names Names[T]) Func[T] { return flagKeys(names, false) }

// AllFlagKeys is FlagKeys, but in LLVM's dialect the false ones are written too.
func AllFlagKeys[T Integer](names Names[T]) Func[T] { return flagKeys(names, true) }

func flagKeys[T Integer](names Names[T], all bool) Func[T] {
	return func(m *Mapper, v *T) {
		var named, set T
		for mask, name := range names {
			on := *v&mask == mask
			If(m, name, on || all && m.LLVM, &on, Bool).Doc("Whether this flag is set.")
			if named |= mask; on {
				set |= mask
			}
		}
		other := *v &^ set
		If(m, "OtherFlags", other != 0, &other, Hex).Doc("The flag bits that have no name.")
		if m.Reading() {
			*v = set | other&^(*v&named)
		}
	}
}
