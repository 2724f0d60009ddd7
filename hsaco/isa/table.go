package isa

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// opcodeRow is a line of the generated table, which is sorted by the first three columns (the first two by name).
type opcodeRow struct {
	encoding  Encoding
	extension Extension
	number    uint16
	sets      instructionSet
	name      text

	// operands has a term such as "src0:svil2,f64,neg" for each: the layout's field, a letter for each
	// member of the Class, the dwords if more than one ("1/2" means two in wave64), and attributes.
	operands text
	// modifiers names the layout's fields in the order of printing. "gds!" must be given; "op_sel[0,-,3]"
	// shows bits 0 and 3 in a list of three; "th=store" picks a vocabulary and "op_sel_hi[0,1]=ones" a default.
	modifiers text
	// spare describes the bits of no field: "+14:14" are ones rather than zeros, and "?58:50" may hold anything.
	// It says "shadowed" if a shorter form may print alike, and ends in "wave32" or "wave64" if
	// the row is for just one of them.
	spare text
}

// text is the number of a line of texts. Rows hold these in place of strings, which makes
// the table a fifth of the size and keeps the garbage collector out of it.
type text uint16

func (t text) String() string { return texts[textStarts[t] : textStarts[t+1]-1] }

// alias is a mnemonic of another generation that stands for one of these sets.
type alias struct {
	from, to string
	sets     instructionSet
}

// vocabulary names the values of a field.
type vocabulary []struct {
	value uint16
	name  string
	sets  instructionSet
}

// name returns a value's name, or "".
func (v vocabulary) name(t *Target, value int64) string {
	for i := range v {
		if int64(v[i].value) == value && v[i].sets&t.set != 0 {
			return v[i].name
		}
	}
	return ""
}

func (v vocabulary) value(t *Target, name string) (int64, bool) {
	for i := range v {
		if v[i].name == name && v[i].sets&t.set != 0 {
			return int64(v[i].value), true
		}
	}
	return 0, false
}

// compile turns a row into an Opcode. The tests compile every row, so it does not check them.
func (t *Target) compile(r *opcodeRow) *Opcode {
	op := &Opcode{Encoding: r.encoding, Extension: r.extension, target: t}
	op.Name, _ = cutSuffix(r.name.String())
	op.mnemonics[0], op.mnemonics[1], _ = strings.Cut(r.name.String(), "::")
	for i := range t.formats {
		if f := &t.formats[i].Format; f.Encoding == r.encoding.String() && f.Extension == r.extension.String() {
			op.format = f
		}
	}
	var free layout.Word // the bits that may vary
	op.Slots = make([]Slot, 0, strings.Count(r.operands.String(), ":"))
	for term := range strings.FieldsSeq(r.operands.String()) {
		s := t.compileSlot(op.format, term)
		if strings.HasPrefix(term, "vdst.y") {
			op.second = len(op.Slots)
		}
		if s.field != nil && s.field.Coding == layout.ScalarOffset && t.Generation >= GFX9 {
			op.modifiers = append(op.modifiers, modifier{modifierSyntax: &addedOffset})
		}
		op.Slots, free = append(op.Slots, s), free.Or(s.mask())
	}
	op.template = op.format.Match.Value.Or(op.format.Opcode.Word(uint32(r.number)))
	for term := range strings.FieldsSeq(r.modifiers.String()) {
		m := compileModifier(op, term)
		m.set(&op.template, m.standard)
		op.modifiers, free = append(op.modifiers, m), free.Or(m.field.Bits.Word(m.valid))
	}
	used := free
	for term := range strings.FieldsSeq(r.spare.String()) {
		switch hi, lo, _ := strings.Cut(term[1:], ":"); term[0] {
		case '+':
			op.template = op.template.Or(layout.Range(atoi(hi), atoi(lo)).Mask())
		case '?':
			free = free.Or(layout.Range(atoi(hi), atoi(lo)).Mask())
		default:
			op.shadowed = op.shadowed || term == "shadowed"
		}
	}
	for i := range op.format.Words {
		op.required.Mask[i], op.required.Value[i] = ^free[i], op.template[i]&^free[i]
	}
	if op.unused = t.unusedSources(op, used.Or(op.template).Or(op.required.Mask)); t.fillsSources {
		op.template[1] |= op.unused
	}
	op.addSemantics()
	return op
}

// unusedSources returns Opcode.unused, for the source fields that have no bit taken.
func (t *Target) unusedSources(op *Opcode, taken layout.Word) (word uint32) {
	if t.Generation < GFX10 || op.Encoding != VOP3 && op.Encoding != VOP3P || op.Extension != Plain {
		return 0
	}
	for _, name := range [...]string{"src0", "src1", "src2"} {
		if f := op.format.Field(name); f.Bits.Get(&taken) == 0 {
			word |= f.Bits.Word(codeZero)[1]
		}
	}
	return word
}

func atoi(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

func (t *Target) compileSlot(f *layout.Format, term string) Slot {
	name, term, _ := strings.Cut(term, ":")
	shape, attributes, _ := strings.Cut(term, ",")
	s := Slot{field: f.Field(name)}
	s.Role, _, _ = strings.Cut(name, ".")

	const classLetters = "svailn"
	dwords := strings.TrimLeft(shape, classLetters)
	for _, letter := range shape[:len(shape)-len(dwords)] {
		s.Class |= 1 << strings.IndexRune(classLetters, letter)
	}
	dwords, inWave64, differs := strings.Cut(dwords, "/")
	if differs && t.WaveSize == 64 {
		dwords = inWave64
	}
	s.Dwords = uint8(max(1, atoi(dwords)))

	for attribute := range strings.SplitSeq(attributes, ",") {
		s.addAttribute(attribute)
	}
	return s
}

func (s *Slot) addAttribute(name string) {
	if i := slices.Index([]string{"neg", "abs", "sext"}, name); i >= 0 {
		s.Flags |= Neg << i
	}
	if i := slices.Index([]string{"b16", "f16", "bf16", "b64", "f64", "pkf16", "pkbf16"}, name); i >= 0 {
		s.Type = B16 + Type(i)
	}
	if i := slices.Index(syntaxNames[:], name); i > 0 {
		s.syntax = syntax(i)
	}
	if sizes, ok := strings.CutPrefix(name, "sizes="); ok {
		s.sizes = sizes
	}
	switch name {
	case "half":
		s.Flags |= Hi | Lo
	case "low":
		s.lowOnly = true
	case "padded":
		s.padded = true
	case "enable":
		s.enabled = true
	case "optional", "unlesszero":
		s.optional = true
	}
}

// mask returns the bits that the operand takes.
func (s *Slot) mask() layout.Word {
	f := s.field
	if f == nil {
		return layout.Word{}
	}
	mask := f.Mask()
	add := func(used bool, b *layout.Bits) {
		if used {
			mask = mask.Or(b.Mask())
		}
	}
	add(s.Flags&Neg != 0, &f.Neg)
	add(s.Flags&Abs != 0, &f.Abs)
	add(s.Flags&Sext != 0, &f.Sext)
	add(s.Flags&Hi != 0, &f.Hi)
	add(s.eitherVectorFile(), &f.Acc)
	add(s.enabled, &f.Enable)
	return mask
}

// eitherVectorFile reports whether a bit chooses between VGPRs and AGPRs.
func (s *Slot) eitherVectorFile() bool { return s.Class&(TakesVGPR|TakesAGPR) == TakesVGPR|TakesAGPR }

func compileModifier(op *Opcode, term string) modifier {
	term, choice, _ := strings.Cut(term, "=")
	term, mandatory := strings.CutSuffix(term, "!")
	name, list, isList := strings.Cut(strings.TrimSuffix(term, "]"), "[")
	f := op.format.Field(name)
	m := modifier{modifierSyntax: syntaxOfModifier(f.Role()), field: f, valid: f.Bits.Max(), mandatory: mandatory}
	m.standard, m.always = m.initial, m.style >= alwaysDecimal
	if isList {
		m.entries, m.valid = strings.ReplaceAll(list, ",", ""), 0
		for _, bit := range strings.ReplaceAll(m.entries, "-", "") {
			m.valid |= 1 << (bit - '0')
		}
	}
	switch {
	case mandatory:
		m.standard, m.always = 1, true
	case choice == "ones":
		m.standard = int32(m.valid)
	case choice == "always":
		m.always = true
	case m.mod == TH:
		m.modifierSyntax = syntaxOfHint(choice)
	case m.mod == Offset && op.Name == "ds_swizzle_b32":
		m.modifierSyntax = &swizzleOffset
	}
	return m
}
