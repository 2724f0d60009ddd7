package isa

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container/source"
)

// Assemble parses one instruction into in and appends its bytes to dst. The line may have comments,
// but no label or directive. An operand that has names in it becomes Symbolic, and is encoded as zero.
// Without a suffix such as _e64, the shortest encoding that fits is chosen. An error is a *SyntaxError.
func (t *Target) Assemble(dst []byte, line string, in *Inst) ([]byte, error) {
	switch restored, err := t.restore(line, in); {
	case err != nil:
		return dst, err
	case restored:
		return in.Original.append(dst), nil
	}
	words, err := t.assemble(line, in, terse)
	if err.Msg != "" {
		_, err := t.assemble(line, in, explained)
		return dst, &err
	}
	return words.append(dst), nil
}

// assemble tries each form of the mnemonic. If none fits it returns the error of the one that got furthest.
func (t *Target) assemble(line string, in *Inst, w wording) (Words, SyntaxError) {
	s := scanner{line: line, wording: w}
	s.advance(0)
	start := s.at
	forms, suffix := t.formsAt(&s)
	best, furthest := SyntaxError{Msg: untold}, -1
	for _, op := range forms {
		if !suffix.allows(op) {
			continue
		}
		*in = Inst{}
		in.Op = op
		p := parser{scanner: s, Target: t, in: in}
		p.instruction()
		reached := p.err.Offset
		if p.ok() {
			words, fault := t.encode(in, w)
			if fault.message == "" {
				return words, SyntaxError{}
			}
			p.failAt(max(start, int(p.places[fault.place])), fault.message)
			reached = len(line) + 1 + p.err.Offset
		}
		if reached >= furthest && (furthest < 0 || op.Extension == Plain || p.namedExtension()) {
			best, furthest = p.err, reached
		}
	}
	if furthest < 0 && w == explained {
		best = t.unknownMnemonic(line, start)
	}
	return Words{}, best
}

// namedExtension reports whether the line has a modifier of SDWA or DPP.
func (p *parser) namedExtension() bool {
	return slices.Max(p.places[MaxArgs+DstSel:MaxArgs+FI+1]) != 0
}

// formsAt reads a mnemonic. That of a VOPD pair is completed from the second half of the line.
func (t *Target) formsAt(s *scanner) ([]*Opcode, suffix) {
	index, mnemonic := t.names(), s.word()
	name, suffix := cutSuffix(mnemonic)
	last := index.last[name]
	if last == 0 {
		var buffer [64]byte
		name, suffix = cutSuffix(strings.ToLower(mnemonic))
		key := append(buffer[:0], name...)
		if at := strings.Index(s.line, "::"); at >= 0 && strings.HasPrefix(name, "v_dual") {
			second := scanner{line: s.line, at: at}
			second.advance(2)
			key = append(append(key, "::"...), strings.ToLower(second.word())...)
		}
		last = index.last[string(key)]
	}
	return t.forms(index, last), suffix
}

func (t *Target) unknownMnemonic(line string, start int) SyntaxError {
	s := scanner{line: line, at: start}
	mnemonic := s.word()
	name, suffix := cutSuffix(strings.ToLower(mnemonic))
	switch known := t.names().last; {
	case mnemonic == "":
		return SyntaxError{start, "expected an instruction"}
	case known[name] != 0:
		return SyntaxError{start, name + " has no " + string(suffix) + " form on " + t.Name}
	case strings.HasPrefix(name, "v_dual"):
		return SyntaxError{start, t.Name + " has no such pair of instructions in wave" + strconv.Itoa(t.WaveSize)}
	default:
		return SyntaxError{start, t.Name + " has no instruction " + mnemonic + source.Suggest(name, maps.Keys(known))}
	}
}

// parser reads the operands and modifiers of one opcode.
type parser struct {
	scanner
	*Target
	in     *Inst
	places [MaxArgs + modCount]int32 // where each operand and modifier starts, in the manner of fault.place
}

func (p *parser) instruction() {
	op := p.in.Op
	p.in.setDefaults()
	missing := p.missingOperands()
	for i := range op.Slots {
		s, o := &op.Slots[i], &p.in.Args[i]
		if i == op.second && i > 0 {
			p.expect(':')
			p.expect(':')
			p.word()
		}
		p.places[i] = int32(p.at)
		switch trailing := i+missing >= len(op.Slots); {
		case missing > 0 && s.optional && (i == 0 || trailing):
			if missing--; s.Role == "vcc" {
				*o = Regs(Special, VCCLo, int(s.Dwords))
			}
		case p.atEnd():
			p.fail(p.expected(s, int(s.Dwords)))
		default:
			if s.Role == "soffset" && op.Encoding == MTBUF {
				p.leadingFormat()
			}
			p.operand(s, o)
			p.accept(',')
		}
	}
	for !p.atEnd() {
		p.modifier()
		p.accept(',')
	}
	for i := range op.modifiers {
		if m := &op.modifiers[i]; (m.mandatory || m.style >= requiredName) && p.places[MaxArgs+m.mod] == 0 {
			p.fail(p.join("expected ", m.name))
		}
	}
}

// missingOperands counts commas to see how many of the operands that can be left out are.
func (p *parser) missingOperands() int {
	if !p.in.Op.omissible {
		return 0
	}
	missing, depth := len(p.in.Op.Slots), 0
	if !p.atEnd() {
		missing--
	}
	for s := p.scanner; !s.atEnd(); s.advance(1) {
		switch c := s.peek(); {
		case c == '[' || c == '(':
			depth++
		case c == ']' || c == ')':
			depth--
		case c == ',' && depth == 0:
			missing--
		}
	}
	return missing
}

func (p *parser) operand(s *Slot, o *Operand) {
	if s.Class == TakesImmediate {
		p.number(s, o)
		return
	}
	if p.register(s, o) {
		if o.Kind == Special && o.Reg == Null && s.field != nil && s.field.Off == p.nullCode() {
			*o = Operand{}
		}
		return
	}
	var closers [3]byte
	var flags OperandFlags
	switch {
	case p.acceptCall("sext"):
		flags, closers[2] = Sext, ')'
	case p.acceptCall("neg"):
		flags, closers[2] = Neg, ')'
	case p.peek() == '-' && p.negatesOperand(s):
		p.advance(1)
		flags = Neg
	}
	switch {
	case p.acceptCall("abs"):
		flags, closers[1] = flags|Abs, ')'
	case p.accept('|'):
		flags, closers[1] = flags|Abs, '|'
	}
	switch {
	case p.register(s, o):
	case p.acceptCall("lit"):
		p.constant(s, o, Literal, false)
		closers[0] = ')'
	case p.acceptCall("lit64"):
		p.constant(s, o, Literal64, false)
		closers[0] = ')'
	default:
		p.constant(s, o, Const, closers[1] == '|')
	}
	o.Flags |= flags
	for _, c := range closers {
		if c != 0 {
			p.expect(c)
		}
	}
}

// negatesOperand tells the modifier "-" from the sign of a number.
func (p *parser) negatesOperand(s *Slot) bool {
	before := p.scanner
	p.advance(1)
	var o Operand
	negates := p.peek() == '|' || p.acceptCall("abs") || p.acceptCall("lit") || p.acceptCall("lit64") || p.register(s, &o)
	p.scanner = before
	return negates
}

// constant reads a number, or an expression with names. Between bars, a bar is no operator.
func (p *parser) constant(s *Slot, o *Operand, kind Kind, inBars bool) {
	start := p.at
	if f, ok := p.float(); ok {
		value, ok := s.Type.fromFloat(f)
		if _, inline := p.InlineCode(value, s.Type); !ok || s.Type == B64 && !inline {
			p.failAt(start, "this operand cannot hold that float")
		}
		if s.Type == F64 && (!p.isGFX125() || kind == Literal) && value != F64.inlineFloat(len(inlineFloats)-1) {
			value &^= 1<<32 - 1 // a literal has only the high half
		}
		*o = Operand{Kind: kind, Value: value}
		return
	}
	if s.Class&TakesLiteral != 0 && kind == Const && !inBars && p.symbolic(o) {
		return
	}
	var n int64
	if inBars {
		n = p.unary()
	} else {
		n = p.integer()
	}
	if p.named {
		p.err = SyntaxError{start, p.expected(s, int(s.Dwords))}
	}
	if kind != Literal64 {
		n = s.Type.fromInteger(n, kind == Literal || s.field == nil)
	}
	*o = Operand{Kind: kind, Value: n}
}

// symbolic reads an expression if it has a name in it.
func (p *parser) symbolic(o *Operand) bool {
	if _, constant := versionConstant(p.peekWord()); constant || !startsName(p.peek()) {
		trial := p.scanner
		if trial.integer(); !trial.named {
			return false
		}
	}
	start := p.at
	text := p.expressionText()
	if p.in.Expr != "" && p.in.Expr != text {
		p.failAt(start, "an instruction can have only one literal")
	}
	p.in.Expr, *o = text, Operand{Kind: Symbolic}
	return true
}

// register reads registers, a list of them or "off", if that is what comes next.
func (p *parser) register(s *Slot, o *Operand) bool {
	if p.peek() == '[' {
		p.list(s, o)
		return true
	}
	if !startsWord(p.peek()) {
		return false
	}
	word := p.peekWord()
	switch kind, number := registerNamed(word); {
	case kind != None && number >= 0:
		*o = Regs(kind, number, 1)
		p.at += len(word)
	case kind != None && p.peekAt(len(word)) == '[':
		p.advance(len(word) + 1)
		first := p.between(0, 1023)
		last := first
		if p.accept(':') {
			last = p.between(first, first+31)
		}
		p.expect(']')
		*o = Regs(kind, int(first), int(last-first+1))
	case word == "off":
		*o = Operand{}
		p.at += len(word)
	default:
		special, ok := specialNamed(word, s.Dwords)
		if !ok {
			return false
		}
		*o = special
		p.at += len(word)
	}
	switch {
	case p.peek() == '.' && p.peekAt(1) == 'l':
		o.Flags, p.at = Lo, p.at+2
	case p.peek() == '.' && p.peekAt(1) == 'h':
		o.Flags, p.at = Hi, p.at+2
	}
	p.advance(0)
	return true
}

// registerNamed splits a word such as v12 into its register file and number, which is -1 if left out.
func registerNamed(word string) (kind Kind, number int) {
	digits := len(word)
	for digits > 0 && source.IsDigit(word[digits-1]) {
		digits--
	}
	switch word[:digits] {
	case "v":
		kind = VGPR
	case "s":
		kind = SGPR
	case "a", "acc":
		kind = AGPR
	case "ttmp":
		kind = TTMP
	}
	if digits == len(word) {
		return kind, -1
	}
	for _, c := range []byte(word[digits:]) {
		number = min(number*10+int(c-'0'), math.MaxInt16)
	}
	return kind, number
}

// list reads an image's addresses, or consecutive registers written one by one.
func (p *parser) list(s *Slot, o *Operand) {
	p.expect('[')
	isAddress := s.size == imageAddress && p.Generation >= GFX10
	for n := 0; p.ok() && (n == 0 || p.accept(',')); n++ {
		var member Operand
		switch start := p.at; {
		case p.peek() == '[' || !p.register(s, &member) || member.Flags != 0 || member.Kind == None:
			p.failAt(start, "expected a register")
		case isAddress && (member.Kind != VGPR || member.Reg > 255 || n == MaxAddresses):
			p.failAt(start, "expected up to 13 VGPRs")
		case isAddress:
			p.in.Addresses[n] = VGPRRange{uint8(member.Reg), member.Count}
			if *o = member; n > 0 {
				*o = Operand{Kind: List, Count: uint8(n + 1)}
			}
		case n == 0:
			*o = member
		case member.Kind != o.Kind || member.Reg != o.Reg+uint16(o.Count) || o.Count > 32:
			p.failAt(start, "the registers in a list must be consecutive")
		default:
			o.Count += member.Count
		}
	}
	p.expect(']')
}
