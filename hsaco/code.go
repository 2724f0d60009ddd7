package hsaco

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco/isa"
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

	text string // what it was assembled from, for messages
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

// Text returns the code as llvm-objdump prints it, with labels. Assemble reads it back.
// It fails if a label or reference does not lie where an instruction can have one.
func (c *Code) Text(t *isa.Target) (string, error) {
	p := printer{isa: t, rest: *c, out: make([]byte, 0, 8*len(c.Bytes)), onlyPadding: onlyPadding(c.Bytes)}
	if c.Align > 4 {
		p.out = fmt.Appendf(p.out, ".balign %d\n", c.Align)
	}
	var in isa.Inst
	for at := uint32(0); ; {
		p.marks(at)
		if int(at) == len(c.Bytes) {
			break
		}
		size, err := p.statement(at, &in)
		if err != nil {
			return "", err
		}
		at += size
	}
	if len(p.rest.Labels)+len(p.rest.Refs)+len(p.rest.Pins) > 0 {
		return "", fmt.Errorf("at offset %#x: a label or reference does not fit the instruction there", p.nextMark())
	}
	return string(p.out), nil
}

type printer struct {
	isa  *isa.Target
	rest Code // its lists shrink as they are printed
	out  []byte
	// onlyPadding is set for a block with no real instructions. In any other, each s_nop gets its line.
	onlyPadding bool
	filled      uint32 // bytes printed as .fill, of which Assemble takes only so many
}

func onlyPadding(code []byte) bool {
	for ; len(code) >= 4; code = code[4:] {
		if !isPadding(binary.LittleEndian.Uint32(code)) {
			return false
		}
	}
	return true
}

func (p *printer) marks(at uint32) {
	for c := &p.rest; len(c.Labels) > 0 && c.Labels[0].Offset == at; c.Labels = c.Labels[1:] {
		p.out = append(append(p.out, spell(c.Labels[0].Name)...), ":\n"...)
	}
	for c := &p.rest; len(c.Pins) > 0 && c.Pins[0].Offset == at; c.Pins = c.Pins[1:] {
		p.out = fmt.Appendf(p.out, ".pinned %#x ; the next instruction depends on where code and data are\n", c.Pins[0].Layout)
	}
}

func (p *printer) nextMark() uint32 {
	next := uint32(len(p.rest.Bytes))
	if len(p.rest.Labels) > 0 {
		next = min(next, p.rest.Labels[0].Offset)
	}
	if len(p.rest.Pins) > 0 {
		next = min(next, p.rest.Pins[0].Offset)
	}
	if len(p.rest.Refs) > 0 {
		next = min(next, p.rest.Refs[0].Offset)
	}
	return next
}

// wordBranch is s_branch before gfx11, with no distance.
const wordBranch = 0xbf820000

// The words that pad code.
const (
	wordNop     = 0xbf800000
	wordCodeEnd = 0xbf9f0000
)

func isPadding(word uint32) bool { return word == 0 || word == wordNop || word == wordCodeEnd }

// shortestFill is the length from which a run of padding is printed as one directive.
const shortestFill = 8

func (p *printer) statement(at uint32, in *isa.Inst) (uint32, error) {
	code := p.rest.Bytes[at:]
	if len(code) < 4 {
		p.out = fmt.Appendf(p.out, ".byte 0x%02x\n", code[0])
		return 1, nil
	}
	word := binary.LittleEndian.Uint32(code)
	if isPadding(word) && (word != wordNop || p.onlyPadding) {
		run, room := uint32(1), uint32(container.CodePadding.Max)-p.filled
		for end := min(p.nextMark(), at+room); at+4*run+4 <= end && binary.LittleEndian.Uint32(code[4*run:]) == word; {
			run++
		}
		if run >= shortestFill {
			p.out = fmt.Appendf(p.out, ".fill %d, 4, 0x%08x\n", run, word)
			p.filled += 4 * run
			return 4 * run, nil
		}
	}
	size := uint32(p.isa.Decode(code, in))
	if size == 0 {
		p.out = fmt.Appendf(p.out, ".long 0x%08x\n", word)
		return 4, nil
	}
	if refs := p.rest.Refs; len(refs) > 0 && refs[0].Offset >= at && refs[0].Offset < at+size {
		if !symbolize(p.isa, in, at, size, &refs[0]) {
			return 0, fmt.Errorf("at offset %#x: %s has no operand for a reference to %s",
				at, in.Op.Name, spell(refs[0].Symbol))
		}
		p.rest.Refs = refs[1:]
	}
	p.out = append(p.isa.AppendText(p.out, in), '\n')
	return size, nil
}

// labelSlot returns which operand of an instruction is a branch target, or -1.
func labelSlot(in *isa.Inst) int {
	if in.Op.Flow == isa.Next {
		return -1
	}
	return slices.IndexFunc(in.Op.Slots, func(s isa.Slot) bool { return s.Role == "label" })
}

// symbolize makes an operand of the instruction at offset at print as r.
func symbolize(t *isa.Target, in *isa.Inst, at, size uint32, r *Ref) bool {
	info, slot := r.Type.info(), -1
	suffix := info.suffix
	if r.PC != 0 {
		suffix = info.pcSuffix
	}
	if r.Type == Branch && r.Offset == at {
		slot = labelSlot(in)
	} else if suffix != "" && r.Offset > at && r.Offset+info.size == at+size {
		slot = slices.IndexFunc(in.Args[:len(in.Op.Slots)], func(o isa.Operand) bool {
			return o.Kind == isa.Literal || o.Kind == isa.Literal64
		})
	}
	if slot < 0 {
		return false
	}
	in.Args[slot].Kind, in.Expr = isa.Symbolic, operandName(t, r.Symbol)+suffix
	if r.Addend != 0 {
		in.Expr += fmt.Sprintf("%+d", r.Addend)
	}
	return true
}

// operandName is spell, but also quotes a name that would read as a register or the like.
func operandName(t *isa.Target, name string) string {
	if isTemporary(name) {
		return spell(name)
	}
	var in isa.Inst
	if _, err := t.Assemble(nil, "s_mov_b32 s0, "+spell(name), &in); err != nil || in.Expr != name {
		return strconv.QuoteToASCII(name)
	}
	return name
}
