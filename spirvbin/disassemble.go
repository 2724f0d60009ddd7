package spirvbin

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/container"
)

// Style chooses the form of a listing. The zero Style is spirv-dis's default.
type Style struct {
	// Compact indents only the instructions in blocks, and leaves out the header.
	Compact bool
	// RawIDs writes every id as its number.
	RawIDs bool
	// KeepNumbers ends each named definition with a comment such as "; id %7",
	// from which Assemble restores the name's number.
	KeepNumbers bool
}

const (
	opcodeColumn  = 15
	numberComment = "; id %"
	wordsPerLine  = 8
)

// String returns the module as spirv-dis prints it, or a comment that names the limit that this would pass.
func (m *Module) String() string {
	text, err := m.Disassemble(Style{})
	if container.IsLimit(err) {
		return "; " + err.Error() + "\n"
	}
	return text
}

// Disassemble returns the module's listing. What is unknown or damaged is written as words such
// as !0x1234, and the error then describes the first such place. Only with a
// *container.LimitError is there no listing.
func (m *Module) Disassemble(style Style) (string, error) {
	p := printer{Style: style, names: &namer{}}
	if !style.RawIDs {
		p.names = nameIDs(m)
	}
	var text container.Text
	text.Expect(64 * len(m.Instructions))
	if !style.Compact {
		_ = text.Append(fmt.Appendf(nil, "; SPIR-V\n; Version: %v\n; Generator: %v; %d\n; Bound: %d\n; Schema: %d\n",
			m.Version, m.Tool, m.ToolVersion, m.Bound, m.Schema)) // the first instruction would fail too
	}
	var first error
	offset := headerWords
	for _, in := range m.Instructions {
		p.out = p.out[:0]
		if err := p.instruction(in); err != nil && first == nil {
			first = container.Errorf("SPIR-V instruction", 4*offset, "%v", err)
		}
		if err := text.Append(p.out); err != nil {
			return "", err
		}
		offset += in.Words()
	}
	if len(m.Trailer) > 0 && first == nil {
		first = container.Errorf("SPIR-V module", 4*offset, "the file ends inside a word")
	}
	return text.String(), first
}

type printer struct {
	Style
	decoder Decoder
	names   *namer
	out     []byte // the current line
	scratch []byte
	inBlock bool
}

// instruction writes one line, and returns what is wrong with the instruction.
func (p *printer) instruction(in Instruction) error {
	operands, err := p.decoder.Decode(in)
	entry, leading := in.shape()
	if entry == nil {
		p.wholeAsWords(in, err)
		return err
	}
	p.start(in, leading)
	p.out = append(p.out, entry.Name...)
	shown := 0
	for _, operand := range operands {
		shown += len(operand.Words)
		if operand.Kind != KindResult {
			p.out = append(p.out, ' ')
			p.operand(in, operand)
		}
	}
	if err != nil {
		p.out = append(p.out, ' ')
		p.words(in.Operands[shown:])
		p.out = append(append(p.out, " ; "...), err.Error()...)
	}
	if p.KeepNumbers && leading > 0 {
		if id := in.Operands[leading-1]; p.names.ids.get(id).length > 0 {
			p.out = appendUint(append(p.out, " "+numberComment...), id)
		}
	}
	p.out = append(p.out, '\n')
	return err
}

// start writes what comes before the opcode.
func (p *printer) start(in Instruction, leading int) {
	result := p.scratch[:0]
	if leading > 0 {
		result = append(p.names.appendID(append(result, '%'), in.Operands[leading-1]), " = "...)
		p.scratch = result
	}
	const spaces = "               "
	switch {
	case !p.Compact:
		p.out = append(p.out, spaces[:max(opcodeColumn-len(result), 0)]...)
	case in.Op == OpFunction:
		p.out = append(p.out, '\n')
	case in.Op == OpLabel || in.Op == OpFunctionEnd:
		p.inBlock = in.Op == OpLabel
	case p.inBlock:
		p.out = append(p.out, spaces[:2]...)
	}
	p.out = append(p.out, result...)
}

func (p *printer) operand(in Instruction, operand Operand) {
	switch word := operand.Words[0]; operand.Kind {
	case KindID, KindResultType:
		p.out = p.names.appendID(append(p.out, '%'), word)
	case KindInteger, KindExtInst, KindPrintf, KindBreak: // spirv-as knows no names in those two sets
		p.out = appendUint(p.out, word)
	case KindFloat:
		p.out = singleFormat.appendText(p.out, operand.Words)
	case KindNumber:
		p.out = p.decoder.numberFormat(in.Operands).appendText(p.out, operand.Words)
	case KindString:
		p.scratch = appendStringBytes(p.scratch[:0], operand.Words)
		p.out = appendQuoted(p.out, p.scratch)
	case KindOp:
		p.out = append(p.out, Op(word).Entry().Name[len("Op"):]...)
	default:
		p.out = operand.Kind.appendName(p.out, word)
	}
}

// words writes words that have no meaning. A lone "!" marks an instruction that stops short.
func (p *printer) words(words []uint32) {
	p.out = append(p.out, '!')
	for i, word := range words {
		if i > 0 {
			p.out = append(p.out, " !"...)
		}
		p.out = strconv.AppendUint(append(p.out, "0x"...), uint64(word), 16)
	}
}

// wholeAsWords writes an instruction, opcode and all, as words.
func (p *printer) wholeAsWords(in Instruction, why error) {
	words := in.Operands
	if in.Op != Stray {
		words = append([]uint32{uint32(in.Words())<<16 | uint32(in.Op)}, words...)
	}
	comment := " ; " + why.Error()
	for line := range slices.Chunk(words, wordsPerLine) {
		p.start(Instruction{Op: Stray}, 0)
		p.words(line)
		p.out = append(append(p.out, comment...), '\n')
		comment = ""
	}
}
