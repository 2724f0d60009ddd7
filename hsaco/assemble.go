package hsaco

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/grow"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Assembler makes Code out of instructions and labels.
//
// An operand of kind isa.Symbolic is a name, a suffix and an optional addend. A branch takes
// no suffix. "table@pc@lo" and "table@pc@hi" are the halves of the distance to table from the
// last s_getpc_b64 that wrote the register they are added to, so they stay right whatever is
// put in between; "@pc" is all 64 bits, and "@got@lo" and "@got@hi" reach table's entry in the
// global offset table. LLVM's suffixes, as in "table@rel32@lo+4", count from the literal itself.
type Assembler struct {
	isa     *isa.Target
	code    Code
	labels  labelIndex
	padding int
	// pc holds, for each scalar register, the end of the last s_getpc_b64 that wrote it.
	pc [pcRegisters]uint32
}

// NewAssembler returns an Assembler for an instruction set.
func NewAssembler(t *isa.Target) *Assembler { return &Assembler{isa: t} }

// Code returns what has been assembled.
func (a *Assembler) Code() Code { return a.code }

func (a *Assembler) here() uint32 { return uint32(len(a.code.Bytes)) }

// Label names the next instruction.
func (a *Assembler) Label(name string) error {
	if !a.labels.add(name, len(a.code.Labels)) {
		return fmt.Errorf("label %s is defined twice", spell(name))
	}
	a.code.Labels = grow.Append(a.code.Labels, Label{name, a.here()})
	return nil
}

// Emit appends an instruction.
func (a *Assembler) Emit(in *isa.Inst) error {
	data, err := a.isa.Encode(a.code.Bytes, in)
	if err != nil {
		return err
	}
	return a.commit(data, in, in.Expr, 0)
}

// pcRegisters is the size of a table indexed by pcRegister.
const pcRegisters = 256

// pcRegister numbers the scalar registers that can hold an address.
func pcRegister(o isa.Operand) (int, bool) {
	switch o.Kind {
	case isa.SGPR, isa.Special:
		return int(o.Reg), o.Reg <= isa.VCCHi
	case isa.TTMP:
		return 128 + int(o.Reg), true
	}
	return 0, false
}

// commit takes on data, which is the code so far and then in.
func (a *Assembler) commit(data []byte, in *isa.Inst, expr string, pos int) error {
	start := a.here()
	a.code.Bytes = data
	if in.Op.Flow == isa.GetPC {
		if r, ok := pcRegister(in.Args[0]); ok {
			a.pc[r], a.pc[r+1] = a.here(), a.here()
		}
	}
	slot := slices.IndexFunc(in.Args[:len(in.Op.Slots)], func(o isa.Operand) bool { return o.Kind == isa.Symbolic })
	if slot < 0 {
		return nil
	}
	ref, suffix, err := parseRef(expr)
	if ref.pos = pos; err != nil {
		return err
	}
	if slot != labelSlot(in) {
		err = a.literalRef(&ref, suffix, in, slot)
	} else if ref.Type, ref.Offset = Branch, start; suffix != "" {
		err = fmt.Errorf("a branch target takes no %s", suffix)
	}
	a.code.Refs = grow.Append(a.code.Refs, ref)
	return err
}

func (a *Assembler) literalRef(ref *Ref, suffix string, in *isa.Inst, slot int) error {
	if suffix == "" {
		return fmt.Errorf("%s is not an operand; the address of a symbol takes a suffix such as @pc@lo", spell(ref.Symbol))
	}
	kind := slices.IndexFunc(refTypes[:], func(t refInfo) bool { return t.suffix == suffix || t.pcSuffix == suffix })
	if kind < 0 {
		return fmt.Errorf("unknown suffix %s", suffix)
	}
	info, size := refTypes[kind], uint32(4)
	if t := in.Op.Slots[slot].Type; (t == isa.B64 || t == isa.F64) && a.isa.Processor.Has(isa.ExtendedVGPRs) {
		size = 8
	}
	if size != info.size {
		return fmt.Errorf("%s gives %d bytes, but this operand takes %d", suffix, info.size, size)
	}
	ref.Type, ref.Offset = RefType(kind), a.here()-size
	if suffix != info.pcSuffix {
		return nil
	}
	if in.Op.Flow == isa.AddPC {
		ref.PC = a.here()
	}
	for i, s := range in.Op.Slots {
		if r, ok := pcRegister(in.Args[i]); ok && s.Access&isa.Read != 0 {
			ref.PC = max(ref.PC, a.pc[r])
		}
	}
	if ref.PC == 0 {
		return fmt.Errorf("%s must be added to a register that an earlier s_getpc_b64 wrote", suffix)
	}
	return nil
}

// cutName splits off the name, quoted or not, that s starts with.
func cutName(s string) (name, rest string) {
	if s != "" && s[0] == '"' {
		if quoted, err := strconv.QuotedPrefix(s); err == nil {
			name, _ = strconv.Unquote(quoted)
			return name, s[len(quoted):]
		}
	}
	n := nameLength(s)
	return s[:n], s[n:]
}

func parseRef(expr string) (ref Ref, suffix string, err error) {
	ref.Symbol, suffix = cutName(expr)
	if sign := strings.IndexAny(suffix, "+-"); sign >= 0 {
		ref.Addend, err = strconv.ParseInt(strings.ReplaceAll(suffix[sign:], " ", ""), 0, 64)
		suffix = suffix[:sign]
	}
	suffix = strings.ToLower(strings.TrimSpace(suffix))
	if err != nil || ref.Symbol == "" || suffix != "" && suffix[0] != '@' {
		err = fmt.Errorf("%q is not an operand, nor a name with a suffix and an addend", expr)
	}
	return ref, suffix, err
}

// Assemble reads code in llvm-objdump's syntax, with labels, symbolic operands as Assembler
// describes them, and the directives .byte, .short, .long, .quad, .fill, .balign, .p2align
// and .pinned. An error is a *source.Error.
func Assemble(t *isa.Target, text string) (Code, error) {
	a := NewAssembler(t)
	a.code.Bytes = make([]byte, 0, len(text)/5)
	in, pos := instructions.Get().(*isa.Inst), 0
	defer instructions.Put(in)
	for line := range strings.Lines(text) {
		if column, err := a.line(strings.TrimRight(line, "\r\n"), pos, in); err != nil {
			return Code{}, source.Errorf("", text, pos+column, "%v", err)
		}
		pos += len(line)
	}
	if len(a.code.Refs)+len(a.code.Pins) > 0 {
		a.code.text = text
	}
	return a.code, nil
}

// instructions holds scratch space, which is larger than many a function.
var instructions = sync.Pool{New: func() any { return new(isa.Inst) }}

func skipSpace(line string, at int) int {
	for at < len(line) && (line[at] == ' ' || line[at] == '\t') {
		at++
	}
	return at
}

// line assembles the line at pos of the text. With an error it returns its column.
func (a *Assembler) line(line string, pos int, in *isa.Inst) (int, error) {
	for at := skipSpace(line, 0); ; {
		name, rest := cutName(line[at:])
		switch {
		case name != "" && strings.HasPrefix(rest, ":"):
			if err := a.Label(name); err != nil {
				return at, err
			}
			at = skipSpace(line, len(line)-len(rest)+1)
		case name == "" && uncommented(rest) == "":
			return 0, nil
		case line[at] == '.':
			return at, a.directive(name, uncommented(rest), pos+at)
		default:
			column, err := a.instruction(line[at:], pos+at, in)
			return at + column, err
		}
	}
}

func uncommented(s string) string {
	for _, mark := range [...]string{";", "//", "/*"} {
		s, _, _ = strings.Cut(s, mark)
	}
	return strings.TrimSpace(s)
}

func (a *Assembler) instruction(line string, pos int, in *isa.Inst) (int, error) {
	// Package isa sees an identifier of the same length in place of a quoted name.
	// Quotes in parentheses are its own, as in swizzle(BITMASK_PERM,"01pip").
	plain := line
	if open := strings.IndexByte(line, '"'); open >= 0 && strings.Count(line[:open], "(") <= strings.Count(line[:open], ")") {
		if quoted, err := strconv.QuotedPrefix(line[open:]); err == nil {
			plain = line[:open] + strings.Repeat("_", len(quoted)) + line[open+len(quoted):]
		}
	}
	in.Expr = ""
	data, err := a.isa.Assemble(a.code.Bytes, plain, in)
	if err != nil {
		if syntax, ok := errors.AsType[*isa.SyntaxError](err); ok {
			return syntax.Offset, errors.New(syntax.Msg)
		}
		return 0, err
	}
	column := 0
	if in.Expr != "" {
		operands := nameLength(plain)
		column = operands + max(strings.Index(plain[operands:], in.Expr), 0)
	}
	return column, a.commit(data, in, line[column:][:len(in.Expr)], pos+column)
}

type directive struct {
	name        string
	least, most int // arguments
	size        int // of each, for one that emits them
}

const anyNumber = 1 << 30

var directives = [...]directive{
	{".byte", 1, anyNumber, 1}, {".short", 1, anyNumber, 2}, {".long", 1, anyNumber, 4}, {".quad", 1, anyNumber, 8},
	{".fill", 3, 3, 0}, {".balign", 1, 1, 0}, {".p2align", 1, 1, 0}, {".pinned", 1, 1, 0},
}

func (a *Assembler) directive(name, arguments string, pos int) error {
	known := slices.IndexFunc(directives[:], func(d directive) bool { return strings.EqualFold(d.name, name) })
	if known < 0 {
		return fmt.Errorf("directive %s is not supported in a block of code", name)
	}
	d := directives[known]
	args, err := parseNumbers(arguments)
	switch {
	case err != nil:
		return err
	case len(args) < d.least || len(args) > d.most:
		return fmt.Errorf("%s cannot take %d arguments", name, len(args))
	}
	switch d.name {
	case ".fill":
		return a.fill(args[0], args[1], args[2])
	case ".balign":
		return a.align(args[0])
	case ".p2align":
		return a.align(1 << args[0])
	case ".pinned":
		a.code.Pins = append(a.code.Pins, Pin{a.here(), Fingerprint(args[0]), pos})
		return nil
	}
	for _, value := range args {
		if err := a.fill(1, uint64(d.size), value); err != nil {
			return err
		}
	}
	return nil
}

func parseNumbers(list string) ([]uint64, error) {
	var numbers []uint64
	for item := range strings.SplitSeq(list, ",") {
		digits, negative := strings.CutPrefix(strings.TrimSpace(item), "-")
		n, err := strconv.ParseUint(digits, 0, 64)
		if err != nil {
			return nil, fmt.Errorf("%q is not a number", strings.TrimSpace(item))
		}
		if negative {
			n = -n
		}
		numbers = append(numbers, n)
	}
	return numbers, nil
}

func (a *Assembler) fill(count, size, value uint64) error {
	if size == 0 || size > 8 {
		return fmt.Errorf("a value has 1 to 8 bytes, not %d", size)
	}
	if value>>(8*size) != 0 && int64(value)>>(8*size-1) != -1 {
		return fmt.Errorf("%#x does not fit in %d bytes", value, size)
	}
	if count > 1 {
		if err := a.pad(min(count, 1<<31) * size); err != nil {
			return err
		}
	}
	a.code.Bytes = slices.Grow(a.code.Bytes, int(count*size))
	unit := binary.LittleEndian.AppendUint64(nil, value)[:size]
	for range count {
		a.code.Bytes = append(a.code.Bytes, unit...)
	}
	return nil
}

func (a *Assembler) align(align uint64) error {
	if err := checkAlign(align); err != nil {
		return err
	}
	end := container.AlignUp(uint64(a.here()), align)
	if err := a.pad(end - uint64(a.here())); err != nil {
		return err
	}
	a.code.Align, a.code.Bytes = max(a.code.Align, align), padCode(a.code.Bytes, end, wordNop)
	return nil
}

// pad counts bytes that the text asks for without spelling them out.
func (a *Assembler) pad(size uint64) error {
	a.padding += int(size)
	return container.CodePadding.Check(a.padding)
}

const maxAlign = 1 << 24

func checkAlign(align uint64) error {
	if align == 0 || align&(align-1) != 0 || align > maxAlign {
		return fmt.Errorf("an alignment is a power of two up to %d, not %d", maxAlign, align)
	}
	return nil
}

// padCode extends code to size with a word, after zeros that complete the last one.
func padCode(code []byte, size uint64, word uint32) []byte {
	for uint64(len(code)) < size {
		if len(code)%4 == 0 && uint64(len(code))+4 <= size {
			code = binary.LittleEndian.AppendUint32(code, word)
		} else {
			code = append(code, 0)
		}
	}
	return code
}
