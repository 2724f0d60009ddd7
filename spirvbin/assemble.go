package spirvbin

import (
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

// Assemble reads a listing in the syntax of spirv-as into a version 1.0 module.
//
// Numbered ids keep their numbers, and so do names under [Style.KeepNumbers].
// Other names are numbered after those, in order of appearance. Errors are *source.Error.
func Assemble(text string) (*Module, error) {
	words, bound, err := AssembleWords(text, 0)
	if err != nil {
		return nil, err
	}
	return &Module{Version: Version1_0, Bound: bound, Instructions: frame(words)}, nil
}

// AssembleWords is Assemble for code that is only to be written out, as one [Stray] instruction. The bound is
// spare more than it need be. New names avoid those numbers, which unknown instructions may define.
func AssembleWords(text string, spare uint32) (words []uint32, bound uint32, err error) {
	if err := container.FileSize.Check(len(text)); err != nil {
		return nil, 0, err
	}
	lines := strings.Count(text, "\n") + 1
	a := assembler{lexer: lexer{text: text}, words: make([]uint32, 0, 5*lines)}
	a.list, a.uses = make([]symbol, 1, lines), make([]int32, 0, 3*lines)
	a.byName.Reserve(strings.Count(text, ";"))
	for a.advance(); a.token != "" && a.err == nil; {
		a.instruction()
	}
	if a.err == nil {
		a.resolve(spare)
	}
	if a.err != nil {
		return nil, 0, a.err
	}
	return a.words, boundOf(instructionsIn(a.words)) + spare, nil
}

type assembler struct {
	lexer
	symbols
	context     // by symbol index
	pattern     pattern
	words       []uint32
	recentOps   [256]*Entry
	hasRawWords bool
	err         *source.Error
}

// failf keeps the first error.
func (a *assembler) failf(at int, format string, args ...any) {
	if a.err == nil {
		a.err = source.Errorf("", a.text, at, format, args...)
	}
}

func (a *assembler) expected(what string) {
	if a.token == "" {
		a.failf(len(strings.TrimRight(a.text, " \n")), "expected %s, found the end of the code", what)
		return
	}
	a.failf(a.at, "expected %s, found %.40q", what, a.token)
}

func (a *assembler) instruction() {
	if a.token[0] == '!' {
		a.rawWords()
		return
	}
	if strings.HasPrefix(a.token, unknownOpcode) {
		a.unknownInstruction()
		return
	}
	var result uint32
	if a.defines {
		result = a.define()
		a.advance()
	}
	at, start := a.at, len(a.words)
	entry := a.opcode(result != 0)
	if a.err != nil {
		return
	}
	a.words = append(a.words, 0)
	a.operands(at, entry, result)
	in := Instruction{Op(entry.Value), a.words[start+1:]}
	if len(in.Operands) > MaxOperands {
		a.failf(at, "the instruction has %d words, and the most is %d", in.Words(), MaxOperands+1)
	}
	if a.err != nil {
		return
	}
	a.words[start] = uint32(in.Words())<<16 | entry.Value
	a.observe(in, entry.leading())
	if s := &a.list[result]; s.named {
		s.number = a.pin
	}
}

func (a *assembler) opcode(hasResult bool) *Entry {
	entry := a.findOpcode()
	switch {
	case entry == nil && strings.HasPrefix(strings.ToLower(a.token), "op"):
		a.unknownName(KindOp, a.token)
	case entry == nil:
		a.expected("an opcode")
	case hasResult && entry.leading() == 0:
		a.failf(a.at, "%s has no result", a.token)
	case !hasResult && entry.leading() > 0:
		a.failf(a.at, "%s has a result: write %%name = %[1]s", a.token)
	}
	a.advance()
	return entry
}

// findOpcode looks the token up, first among recent opcodes: a module uses few, many times over.
func (a *assembler) findOpcode() *Entry {
	name := a.token
	if name == "" {
		return nil
	}
	recent := &a.recentOps[roughHash(name)]
	if *recent == nil || (*recent).Name != name {
		*recent = KindOp.Find(name)
	}
	return *recent
}

// roughHash picks a slot in a cache of recent names.
func roughHash(name string) byte {
	n := len(name)
	return byte(n)*37 + name[n/2]*11 + name[max(n-2, 0)]*10 + name[n-1]
}

func (a *assembler) unknownName(kind Kind, name string) {
	a.failf(a.at, "unknown %s %.40q%s", tables[kind].title, name, source.Suggest(name, kind.spellings))
}

// operands reads the operands of the instruction whose opcode is at offset at.
func (a *assembler) operands(at int, entry *Entry, result uint32) {
	start := len(a.words)
	if entry.leading() == 2 {
		if a.endsInstruction() {
			a.failf(at, "%s lacks its result type", entry.Name)
		}
		a.putID(a.symbol())
		a.advance()
	}
	if entry.leading() > 0 {
		a.putID(result)
	}
	a.pattern.reset(entry.params[entry.leading():])
	for ; a.err == nil && !a.endsInstruction(); a.advance() {
		if a.token[0] == '!' {
			a.rawWords()
			return
		}
		kind := a.pattern.next()
		if kind == 0 && a.startsLine {
			return // a mistyped opcode, most likely
		} else if kind == 0 {
			a.failf(a.at, "%s takes no more operands", entry.Name)
		}
		a.operand(kind, a.words[start:])
	}
	if kind := a.pattern.required(); kind != 0 {
		a.failf(at, "%s lacks an operand: expected %s", entry.Name, kind.describe())
	}
}

func (k Kind) describe() string {
	switch {
	case k >= firstTableKind:
		return tables[k].title
	case k == KindString:
		return "a string"
	case k.IsID():
		return "an id"
	}
	return "a number"
}

// operand reads the current token. The instruction's earlier operands are before.
func (a *assembler) operand(kind Kind, before []uint32) {
	switch kind {
	case KindID:
		a.putID(a.symbol())
	case KindInteger:
		a.number(wordFormat)
	case KindFloat:
		a.number(singleFormat)
	case KindNumber:
		a.number(a.numberFormat(before))
	case KindString:
		a.stringLiteral()
	case KindExtInst:
		a.extendedInstruction(before[len(before)-1])
	case KindOp:
		a.enumerant(kind, "Op"+a.token)
	default:
		a.enumerant(kind, a.token)
	}
}

func (a *assembler) number(format numberFormat) {
	if format.class == notNumber {
		a.failf(a.at, "the type of this number is not an integer or float type defined above")
		return
	}
	n, ok := format.parse(a.token)
	if !ok {
		a.failf(a.at, "%.40q is not a valid %v", a.token, format)
	}
	if a.words = append(a.words, uint32(n)); format.words() == 2 {
		a.words = append(a.words, uint32(n>>32))
	}
}

func (a *assembler) stringLiteral() {
	switch {
	case a.token[0] != '"':
		a.expected("a string")
	case a.unterminated:
		a.failf(a.at, "the string has no closing quote")
	default:
		s := unquote(a.token)
		if strings.IndexByte(s, 0) >= 0 {
			a.failf(a.at, "a string cannot hold a zero byte")
		}
		a.words = AppendString(a.words, s)
	}
}

func (a *assembler) extendedInstruction(set uint32) {
	switch kind := a.sets.get(set); {
	case source.IsDigit(a.token[0]):
		a.number(wordFormat) // and then any ids
	case kind < firstTableKind:
		a.failf(a.at, "expected a number, since %s is not a known instruction set imported above", a.nameOf(a.list[set]))
	default:
		a.enumerant(kind, a.token)
	}
}

// enumerant reads a name, or for a mask several joined by "|". A number may stand for a name.
func (a *assembler) enumerant(kind Kind, text string) {
	var value uint32
	for more := true; more; {
		name := text
		if more = false; kind.IsMask() {
			name, text, more = strings.Cut(text, "|")
		}
		if entry := kind.Find(name); entry != nil {
			value |= entry.Value
		} else if n, ok := wordFormat.parse(name); ok {
			value |= uint32(n)
		} else {
			a.unknownName(kind, name)
			return
		}
	}
	if !a.pattern.choose(kind, value) {
		a.failf(a.at, "unknown %s %d; write !%[2]d to use it anyway", tables[kind].title, value)
	}
	a.words = append(a.words, value)
}

// rawWords reads the rest of an instruction with no regard to the grammar: words
// with or without their "!", ids and strings.
func (a *assembler) rawWords() {
	a.hasRawWords = true
	for first := true; a.err == nil && (first || !a.endsInstruction()); first = false {
		switch a.token[0] {
		case '%':
			a.putID(a.symbol())
		case '"':
			a.stringLiteral()
		default:
			if a.token = strings.TrimPrefix(a.token, "!"); a.token != "" {
				a.number(wordFormat)
			}
		}
		a.advance()
	}
}

const unknownOpcode = "OpUnknown("

// unknownInstruction reads "OpUnknown(opcode, word count) words", which spirv-dis prints on request.
func (a *assembler) unknownInstruction() {
	inside, _, closed := strings.Cut(a.text[a.at+len(unknownOpcode):], ")")
	first, second, _ := strings.Cut(inside, ",")
	opcode, opcodeOK := decimal(strings.TrimSpace(first))
	size, sizeOK := decimal(strings.TrimSpace(second))
	if !closed || !opcodeOK || !sizeOK || opcode|size > 0xFFFF {
		a.expected("OpUnknown(opcode, word count)")
		return
	}
	a.words = append(a.words, size<<16|opcode)
	a.pos, a.token = a.at+len(unknownOpcode)+len(inside)+1, "!"
	a.rawWords()
}
