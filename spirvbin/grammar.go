package spirvbin

import (
	"iter"
	"math/bits"
	"slices"
	"strconv"
	"strings"
)

//go:generate go run ./internal/gen $SPIRV_HEADERS

// Kind says what an operand is: an id, a literal, or a value from one of the grammar's tables.
type Kind uint8

// The kinds that have no table.
const (
	KindID Kind = iota + 1
	KindResultType
	KindResult
	KindInteger // one unsigned word
	KindFloat   // one word
	KindString
	KindNumber  // as wide as its type, in OpConstant and OpSwitch
	KindExtInst // an instruction of an extended set that has no table here

	kindNumberAndID
	kindIDAndInteger
	kindIDAndID
	firstTableKind
)

// Class is the chapter of the specification that lists an instruction.
type Class uint8

// Entry is what the grammar says of an instruction or an enumerant.
type Entry struct {
	Value uint32
	Since Version // the first version that has it without an extension; 0 for all
	Name  string
	Class Class   // of core instructions only
	Last  Version // the last version that has it; 0 if it was never withdrawn

	Capabilities []Capability // a module needs any one of these; for a capability, those that it implies
	Extensions   []string     // before Since, a module needs any one of these

	params []param
}

type param struct {
	kind  Kind
	count count
}

type count uint8

const (
	one count = iota
	optional
	repeated
)

// table is plain static data, so it costs nothing until it is read.
type table struct {
	title      string
	importName string // of an extended instruction set; a final dot stands for any revision
	mask       bool
	entries    []Entry    // by value
	names      []spelling // by name, aliases included
}

type spelling struct {
	name  string
	entry uint16
}

// IsID reports whether an operand of this kind defines or uses an id.
func (k Kind) IsID() bool { return k == KindID || k == KindResultType || k == KindResult }

// IsMask reports whether the kind's values are sets of bits.
func (k Kind) IsMask() bool { return tables[k].mask }

// Entries returns the kind's table in order of value. It must not be changed.
func (k Kind) Entries() []Entry { return tables[k].entries }

// Lookup returns the entry for a value, or nil. Masks have an entry for each bit.
func (k Kind) Lookup(value uint32) *Entry {
	entries := tables[k].entries
	low, high := 0, int(min(uint64(len(entries)), uint64(value)+1)) // values are distinct, so index <= value
	for low < high {
		switch mid := (low + high) / 2; {
		case entries[mid].Value == value:
			return &entries[mid]
		case entries[mid].Value < value:
			low = mid + 1
		default:
			high = mid
		}
	}
	return nil
}

// Find returns the entry that has a name or alias, or nil.
func (k Kind) Find(name string) *Entry {
	t := &tables[k]
	i, found := slices.BinarySearchFunc(t.names, name, func(s spelling, name string) int {
		return strings.Compare(s.name, name)
	})
	if !found {
		return nil
	}
	return &t.entries[t.names[i].entry]
}

// Parts yields the entry for a value, or for a mask one for each bit from the
// lowest. Whatever the grammar lacks is yielded as nil.
func (k Kind) Parts(value uint32) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		if !k.IsMask() || value == 0 {
			yield(k.Lookup(value))
			return
		}
		for rest := value; rest != 0 && yield(k.Lookup(1<<bits.TrailingZeros32(rest))); {
			rest &= rest - 1
		}
	}
}

// Format returns a value's name, the names of a mask's bits joined by "|", or else its number.
func (k Kind) Format(value uint32) string { return string(k.appendName(nil, value)) }

func (k Kind) appendName(dst []byte, value uint32) []byte {
	out := dst
	for entry := range k.Parts(value) {
		if entry == nil {
			return appendUint(dst, value)
		}
		out = append(append(out, entry.Name...), '|')
	}
	return out[:len(out)-1]
}

func appendUint(dst []byte, n uint32) []byte { return strconv.AppendUint(dst, uint64(n), 10) }

func (k Kind) spellings(yield func(string) bool) {
	for _, s := range tables[k].names {
		if !yield(s.name) {
			return
		}
	}
}

// ExtInstSet returns the kind that lists the instructions of an imported set,
// such as KindGLSL for "GLSL.std.450", or KindExtInst for an unknown set.
func ExtInstSet(name string) Kind {
	for k := range tables {
		known := tables[k].importName
		if known != "" && name == known || strings.HasSuffix(known, ".") && strings.HasPrefix(name, known) {
			return Kind(k)
		}
	}
	return KindExtInst
}

// ImportName returns the name under which OpExtInstImport imports an instruction set.
func (k Kind) ImportName() string { return tables[k].importName }

// Entry returns what the grammar says of the opcode, or nil if it is unknown.
func (op Op) Entry() *Entry {
	if op < Op(len(commonOps)) && commonOps[op] != 0 {
		return &entriesOp[commonOps[op]-1]
	}
	return KindOp.Lookup(uint32(op))
}

// leading returns how many operands it takes to reach the instruction's result:
// 0 if it has none, 1 for a result alone and 2 for a type and a result.
func (e *Entry) leading() int {
	switch {
	case len(e.params) > 0 && e.params[0].kind == KindResult:
		return 1
	case len(e.params) > 1 && e.params[1].kind == KindResult:
		return 2
	}
	return 0
}
