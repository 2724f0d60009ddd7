package hsaco

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Text returns the code as llvm-objdump prints it, with labels. Assemble reads it back.
// It fails if a label or reference does not lie where an instruction can have one.
func (c *Code) Text(t *isa.Target) (string, error) { return c.print(t, new(atomic.Int64)) }

// Texts returns the Text of each unit, on all cores. Together they stay within the limit on a file's size.
func Texts(units []Unit) ([]string, error) {
	texts, total := make([]string, len(units)), new(atomic.Int64)
	return texts, EachUnit(units, func(i int, u Unit) (err error) {
		texts[i], err = u.Code.print(u.ISA, total)
		return err
	})
}

func (c *Code) print(t *isa.Target, total *atomic.Int64) (string, error) {
	const batch = 256 << 10
	p, ok := printers.Get().(*printer)
	if !ok {
		p = &printer{}
	}
	*p = printer{isa: t, rest: *c, out: slices.Grow(p.out[:0], min(6*len(c.Bytes), 2*batch)), onlyPadding: onlyPadding(c.Bytes)}
	defer printers.Put(p)
	if c.Align > 4 {
		p.out = fmt.Appendf(p.out, ".balign %d\n", c.Align)
	}
	var text container.Text
	flush := func() error {
		out := p.out
		p.out = out[:0]
		if err := checkTextSize(int(total.Add(int64(len(out))))); err != nil {
			return err
		}
		return text.Append(out)
	}
	for at := uint32(0); ; {
		p.marks(at)
		if int(at) == len(c.Bytes) {
			break
		}
		size, err := p.statement(at, &p.in)
		if err == nil && len(p.out) > batch {
			err = flush()
		}
		if err != nil {
			return "", err
		}
		at += size
	}
	if len(p.rest.Labels)+len(p.rest.Refs)+len(p.rest.Pins) > 0 {
		return "", fmt.Errorf("at offset %#x: a label or reference does not fit the instruction there", p.nextMark())
	}
	if err := flush(); err != nil {
		return "", err
	}
	return text.String(), nil
}

func checkTextSize(size int) error {
	if err := container.FileSize.Check(size); err != nil {
		return fmt.Errorf("the code would be too long as text: %w", err)
	}
	return nil
}

// printers keeps their buffers, which would otherwise be most of what a dump allocates.
var printers sync.Pool

type printer struct {
	isa  *isa.Target
	rest Code // its lists shrink as they are printed
	in   isa.Inst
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
// Zeros take only two, since they would read as instructions that do something.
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
		if run >= shortestFill || word == 0 && run > 1 {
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

// takesLabel reports whether a branch keeps its words with a label for its distance. Only one
// with other operands can have a second encoding, which a comment could then not restore.
func takesLabel(t *isa.Target, in *isa.Inst) bool {
	return labelSlot(in) >= 0 && (len(in.Op.Slots) == 1 || t.Canonical(in))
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
