package hsaco

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// Code is machine code that can be placed anywhere. Each list is in order of offset.
type Code struct {
	// Bytes has zeros in the fields that Refs fill.
	Bytes []byte
	// Labels belong to this code, and other blocks can name one that no other code has too.
	// One whose name does not start with ".L" is also a local symbol.
	Labels []Label
	Refs   []Ref
	Pins   []Pin
	// Align is the alignment that the code itself depends on, if any.
	Align uint64

	text string // what it was assembled from, for messages about Refs and Pins
}

// Label names an offset in a block.
type Label struct {
	Name   string
	Offset uint32
}

// Pin marks an instruction that works only while nothing moves.
type Pin struct {
	Offset uint32
	Layout Fingerprint
	pos    int // in Code.text
}

// Ref is a field that holds an address or a distance.
type Ref struct {
	Offset uint32
	Type   RefType
	// Symbol names a label, a block, an entry of Object.Symbols or a section.
	Symbol string
	Addend int64
	// PC, unless zero, is the offset that a distance counts from instead of the field's own:
	// the end of the s_getpc_b64 whose result it is added to.
	PC  uint32
	pos int // in Code.text
}

// RefType is an AMDGPU relocation type.
type RefType uint32

// The relocation types.
const (
	Abs32Lo      RefType = 1
	Abs32Hi      RefType = 2
	Abs64        RefType = 3
	Rel32        RefType = 4
	Rel64        RefType = 5
	Abs32        RefType = 6
	GOTPCRel     RefType = 7
	GOTPCRel32Lo RefType = 8
	GOTPCRel32Hi RefType = 9
	Rel32Lo      RefType = 10
	Rel32Hi      RefType = 11
	Relative64   RefType = 13
	Branch       RefType = 14
)

type refInfo struct {
	name string
	size uint32
	// suffix spells the type in code as LLVM does, and pcSuffix spells it when Ref.PC is set.
	suffix, pcSuffix string
	// direct is the type that reaches a global offset table entry, for a type that asks for one.
	direct   RefType
	relative bool
}

var refTypes = [...]refInfo{
	0:            {name: "R_AMDGPU_NONE"},
	Abs32Lo:      {"R_AMDGPU_ABS32_LO", 4, "@abs32@lo", "", 0, false},
	Abs32Hi:      {"R_AMDGPU_ABS32_HI", 4, "@abs32@hi", "", 0, false},
	Abs64:        {"R_AMDGPU_ABS64", 8, "@abs64", "", 0, false},
	Rel32:        {"R_AMDGPU_REL32", 4, "@rel32", "", 0, true},
	Rel64:        {"R_AMDGPU_REL64", 8, "@rel64", "@pc", 0, true},
	Abs32:        {"R_AMDGPU_ABS32", 4, "@abs32", "", 0, false},
	GOTPCRel:     {"R_AMDGPU_GOTPCREL", 4, "@gotpcrel", "", Rel32, true},
	GOTPCRel32Lo: {"R_AMDGPU_GOTPCREL32_LO", 4, "@gotpcrel32@lo", "@got@lo", Rel32Lo, true},
	GOTPCRel32Hi: {"R_AMDGPU_GOTPCREL32_HI", 4, "@gotpcrel32@hi", "@got@hi", Rel32Hi, true},
	Rel32Lo:      {"R_AMDGPU_REL32_LO", 4, "@rel32@lo", "@pc@lo", 0, true},
	Rel32Hi:      {"R_AMDGPU_REL32_HI", 4, "@rel32@hi", "@pc@hi", 0, true},
	Relative64:   {"R_AMDGPU_RELATIVE64", 8, "", "", 0, false},
	Branch:       {"R_AMDGPU_REL16", 2, "", "", 0, true},
}

func (t RefType) info() refInfo {
	if int(t) < len(refTypes) {
		return refTypes[t]
	}
	return refInfo{}
}

// RefTypes lists the relocation types with their ELF names.
func RefTypes(yield func(RefType, string) bool) {
	for t, info := range &refTypes {
		if info.name != "" && !yield(RefType(t), info.name) {
			return
		}
	}
}

// elfAddend returns the addend for a distance that counts from the field itself.
func (r *Ref) elfAddend() int64 {
	if r.PC == 0 {
		return r.Addend
	}
	return r.Addend + int64(r.Offset) - int64(r.PC)
}

// errorAt returns an error at pos of the code's text or, if it has none, at offset of its bytes.
func (c *Code) errorAt(offset uint32, pos int, format string, args ...any) error {
	if c.text != "" && pos <= len(c.text) {
		return source.Errorf("", c.text, pos, format, args...)
	}
	return fmt.Errorf("at offset %#x: %s", offset, fmt.Sprintf(format, args...))
}

func isTemporary(name string) bool { return name == "" || strings.HasPrefix(name, ".L") }

func isNameByte(c byte) bool { return source.IsWord(c) || c == '.' || c == '$' }

// nameLength returns the length of the unquoted name that s starts with.
func nameLength(s string) int {
	n := 0
	for n < len(s) && isNameByte(s[n]) {
		n++
	}
	return n
}

// spell quotes a name that is not an identifier.
func spell(name string) string {
	if name != "" && nameLength(name) == len(name) && !source.IsDigit(name[0]) {
		return name
	}
	return strconv.QuoteToASCII(name)
}
