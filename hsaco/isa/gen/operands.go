package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// operand is a column of an instruction's text. The isa package's table.go explains the terms.
type operand struct {
	field      string
	class      string
	dwords     int
	wave64     int // dwords there, if not 0
	attributes []string
}

// marker is the register that shows where a field prints. Any tuple may start there.
const marker = 32

// Operand codes.
const (
	codeVCC     = 106
	codeOne     = 129
	codeHalf    = 240
	codeLiteral = 255
)

func (p *prober) findOperands() error {
	p.operands = make([]operand, len(p.base.operands))
	example := p.word
	for i := range p.format.Fields {
		switch f := &p.format.Fields[i]; {
		case f.Kind <= layout.Source && (p.isFree(f.Mask()) || f.Coding == layout.SecondDest):
			if p.findRegister(f) && f.Kind == layout.Source {
				f.SetCode(&example, p.exampleCode(f))
			}
		case f.Kind == layout.Number && p.isFree(f.Bits.Mask()):
			p.findNumber(f)
		}
	}
	for i, text := range p.base.operands {
		switch o := &p.operands[i]; {
		case o.field != "":
		case strings.HasPrefix(text, "vcc"):
			_, _, count := registers(text)
			*o = operand{field: "vcc", class: "s", dwords: count}
		case strings.HasPrefix(text, fmt.Sprintf("%#x", filler)):
			*o = p.literalOperand(i)
		default:
			return fmt.Errorf("no field explains %s", text)
		}
	}
	p.example = p.try(example).text
	p.confirmClasses(example)
	if p.gen >= 10 && p.option == "" && !strings.HasPrefix(p.name, "s_") {
		p.findWave64(example)
	}
	return nil
}

// confirmClasses drops the scalars and constants that the disassembler lets pass but the assembler refuses.
func (p *prober) confirmClasses(example layout.Word) {
	if !strings.HasPrefix(p.name, "v_") || p.assemble(p.example, p.option).name != p.name {
		return
	}
	hasLiteral := slices.ContainsFunc(p.operands, func(o operand) bool { return o.field == "literal" })
	for i := range p.operands {
		o := &p.operands[i]
		assembles := func(code uint32) bool {
			w := example
			p.format.Field(o.field).SetCode(&w, code)
			w[p.format.Words] = 0x1234
			return p.assemble(p.try(w).text, p.option).name == p.name
		}
		confirm := func(letter string, codes ...uint32) {
			if len(o.class) > 1 && strings.Contains(o.class, letter) && !slices.ContainsFunc(codes, assembles) {
				o.class = strings.Replace(o.class, letter, "", 1)
			}
		}
		confirm("s", 0, codeVCC, layout.NullCode(p.gen)) // the constant bus may have room for only the last two
		confirm("i", codeOne)
		if !hasLiteral {
			confirm("l", codeLiteral)
		}
	}
}

// exampleCode returns a register that suits a source field.
func (p *prober) exampleCode(f *layout.Field) uint32 {
	i := slices.IndexFunc(p.operands, func(o operand) bool { return o.field == f.Name })
	if strings.ContainsAny(p.operands[i].class, "va") {
		return layout.FirstVGPR
	}
	return 0
}

// withCode returns the first word with an operand code in a field.
func (p *prober) withCode(f *layout.Field, code uint32) layout.Word {
	w := p.word
	f.SetCode(&w, code)
	switch {
	case f.Coding == layout.CompareDest:
		f.Aux.Set(&w, 1)
	case f.Coding == layout.ScalarOffset && p.gen == 9:
		f.Aux.Set(&w, 2)
	}
	return w
}

// findRegister reports whether the opcode uses a field for registers, and if so records all about it.
func (p *prober) findRegister(f *layout.Field) bool {
	codes := map[layout.Kind][]uint32{
		layout.Scalar: {marker},
		layout.Vector: {layout.FirstVGPR + marker},
		layout.Source: {layout.FirstVGPR + marker, marker},
	}[f.Kind]
	o, place := operand{field: f.Name}, -1
	var marked layout.Word
	var shown string
	for _, code := range codes {
		w := p.withCode(f, code)
		l := p.try(w)
		i := slices.IndexFunc(l.operands, func(text string) bool {
			file, first, _ := registers(text)
			return first&^1 == marker && (file == "s") == (code == marker)
		})
		if i < 0 {
			continue
		}
		file, _, count := registers(l.operands[i])
		if place < 0 || o.class == "" {
			place, marked, shown, o.dwords = i, w, l.operands[i], count
		}
		// A field for scalars alone may be limited to a few, such as m0.
		if !strings.ContainsAny(l.operands[i], wrongClass+lowOnly) || f.Kind != layout.Source {
			o.class = file + o.class
		}
	}
	if place < 0 {
		return false
	}
	p.used = p.used.Or(f.Bits.Mask())
	if f.Coding != layout.SecondDest {
		p.used = p.used.Or(f.Mask())
	}
	p.findConstants(f, &o, place)
	if o.class == "sv" && f.Name == "src2" { // a lane mask: LLVM does not complain of VGPRs there
		o.class = "s"
	}
	p.findQualifiers(f, &o, place, marked, shown)
	if f.Coding == layout.ImageAddress && p.gen >= 10 {
		o.attributes = append(o.attributes, "sizes="+p.addressSizes(place))
		if p.padsLists(f) {
			o.attributes = append(o.attributes, "padded")
		}
	}
	if place >= len(p.operands) || f.Off != 0 && p.format.Encoding == "MIMG" {
		o.attributes = append(o.attributes, "optional")
	}
	if place >= len(p.operands) {
		p.operands = append(p.operands, operand{})
	}
	p.operands[place] = o
	return true
}

// findConstants sees whether a field takes constants, and of which type.
func (p *prober) findConstants(f *layout.Field, o *operand, place int) {
	if f.Kind == layout.Vector || f.Bits.Width() < 8 || f.Role() == "sdst" {
		return
	}
	// The dump of LLVM's own instruction shows what number it takes 0.5 for.
	answer := p.disassemble(p.withCode(f, codeHalf), p.option+" -show-inst")
	half := parseListing(answer)
	means := func(bits uint64) bool { return strings.Contains(answer, "Imm:"+strconv.FormatUint(bits, 10)+">") }
	if half.name != p.name || half.operand(place) != "0.5" && half.operand(place) != "0x3800" {
		return
	}
	o.class += "i"
	literal := func(value uint32) string {
		if !p.format.Literal {
			return ""
		}
		w := p.withCode(f, codeLiteral)
		w[p.format.Words] = value
		l := p.try(w)
		return l.operand(place)
	}
	long := literal(0x12345678)
	if strings.HasPrefix(long, "0x") && !strings.HasSuffix(long, wrongClass) && o.dwords <= 2 {
		o.class += "l"
	}
	packed := ""
	if long == "0x12345678" && !(means(0x3f00) && strings.HasPrefix(literal(0xffff), "lit(")) ||
		long == "" && p.format.Encoding == "VOP3P" && !strings.Contains(p.name, "_mix") {
		packed = "pk"
	}
	switch {
	case means(0x3800) && half.operand(place) != "0.5":
		o.attributes = append(o.attributes, "b16")
	case means(0x3800):
		o.attributes = append(o.attributes, packed+"f16")
	case means(0x3f00):
		o.attributes = append(o.attributes, packed+"bf16")
	case !means(0x3fe0 << 48):
	case literal(0x3ff00000) == "1.0" || long == "" && strings.Contains(p.name, "f64"):
		o.attributes = append(o.attributes, "f64")
	default:
		o.attributes = append(o.attributes, "b64")
	}
}

// findQualifiers tries the bits that change how a register prints. In the word marked it prints as shown.
func (p *prober) findQualifiers(f *layout.Field, o *operand, place int, marked layout.Word, shown string) {
	for _, q := range []struct {
		name  string
		bits  layout.Bits
		shows string
	}{
		{"neg", f.Neg, "-" + shown},
		{"abs", f.Abs, "|" + shown + "|"},
		{"sext", f.Sext, "sext(" + shown + ")"},
		{"acc", f.Acc, "a" + shown[1:]},
		{"enable", f.Enable, "off"},
	} {
		if q.bits.Width() == 0 || q.shows == shown {
			continue
		}
		l := p.try(flipped(marked, q.bits.Mask()))
		if lds, _ := l.modifier("lds"); l.operand(place) != q.shows || lds >= 0 && q.name == "enable" {
			continue
		}
		switch {
		case q.name != "acc":
			o.attributes = append(o.attributes, q.name)
		case !strings.HasPrefix(p.format.Encoding, "VOP3P") && p.assemble(l.text, p.option).name == "":
			continue // the disassembler shows AGPRs even on processors that have none
		default:
			o.class = strings.Replace(o.class, "v", "va", 1)
		}
		p.used = p.used.Or(q.bits.Mask())
	}
	if strings.Contains(shown, ".l") {
		o.attributes = append(o.attributes, "half")
		p.used = p.used.Or(f.Hi.Mask())
	} else if p.gen >= 11 && f.Kind != layout.Scalar && strings.HasPrefix(p.format.Encoding, "VOP") {
		if l := p.try(p.withCode(f, layout.FirstVGPR+128)); l.name == "" || strings.HasSuffix(l.operand(place), lowOnly) {
			o.attributes = append(o.attributes, "low")
		}
	}
}

// addressSizes returns a hexadecimal digit for each dim, without and then with a16: the registers that an address takes.
func (p *prober) addressSizes(place int) string {
	dim, a16 := &p.format.Field("dim").Bits, &p.format.Field("a16").Bits
	var digits []byte
	for i := range uint32(16) {
		w := p.word
		dim.Set(&w, i%8)
		a16.Set(&w, i/8)
		l := p.try(w)
		_, _, count := registers(l.operand(place))
		digits = strconv.AppendInt(digits, int64(count), 16)
	}
	return string(digits)
}

// padsLists reports whether LLVM puts two spaces after the mnemonic when the address is a list.
func (p *prober) padsLists(f *layout.Field) bool {
	w := p.word
	p.format.Field("dim").Bits.Set(&w, 1)
	for words := range f.Aux.Max() {
		f.Aux.Set(&w, words+1)
		if l := p.try(w); l.name != "" {
			return strings.HasPrefix(l.text, p.name+"  ")
		}
	}
	return false
}

// findNumber sees whether an operand that is no register comes from a field, and how it is written.
func (p *prober) findNumber(f *layout.Field) {
	show := func(value uint32) listing {
		w := p.word
		f.Bits.Set(&w, value)
		return p.try(w)
	}
	two := show(2)
	for i, text := range two.operands {
		if text == p.base.operand(i) || i < len(p.operands) && p.operands[i].field != "" {
			continue
		}
		if file, _, _ := registers(text); file != "" {
			continue
		}
		large := show(100)
		syntax := numberSyntax(text, large.operand(i))
		if p.name == "s_version" {
			syntax = "version"
		}
		if syntax == "" {
			continue
		}
		if i >= len(p.operands) {
			p.operands, syntax = append(p.operands, operand{}), "unlesszero"
		}
		p.operands[i] = operand{field: f.Name, class: "n", attributes: []string{syntax}}
		p.used = p.used.Or(f.Mask())
	}
}

// numberSyntax names the way in which 2 and 100 were printed.
func numberSyntax(two, hundred string) string {
	for _, s := range []struct{ part, syntax string }{
		{"hwreg(", "hwreg"}, {"sendmsg(", "sendmsg"}, {"gpr_idx(", "gpridx"}, {"instid0(", "delay"}, {"cnt(", "waitcnt"},
		{"attr", "attr"}, {"p0", "param"}, {"mrt", "target"},
	} {
		if strings.Contains(two, s.part) && !strings.Contains(two, "depctr") {
			return s.syntax
		}
	}
	switch {
	case strings.Contains(two, "depctr"):
		return "depctr"
	case two == "0x2":
		return "hex"
	case two == "2" && hundred == "100":
		return "decimal"
	case two == "2":
		return "small"
	}
	return ""
}

// literalOperand describes an operand that is always the literal.
func (p *prober) literalOperand(place int) operand {
	o := operand{field: "literal", class: "l", dwords: 1}
	w := p.word
	w[p.format.Words] = 2
	switch l := p.try(w); {
	case strings.HasSuffix(p.name, "f64"):
		o.dwords, o.attributes = 2, []string{"f64"}
	case strings.HasSuffix(p.name, "f16") && p.format.Encoding != "VOPD":
		o.attributes = []string{"f16"}
	case l.operand(place) == "2":
		o.attributes = []string{"small"}
	}
	return o
}

// findWave64 records the size of lane masks in wave64. If more differs, as matrices do, this form is for wave32 alone.
func (p *prober) findWave64(example layout.Word) {
	narrow, wide := p.try(example), parseListing(p.disassemble(example, inWave64))
	if wide.name != p.name {
		p.wave = "wave32"
		return
	}
	for i, text := range narrow.operands {
		file, _, before := registers(text)
		switch _, _, after := registers(wide.operands[i]); {
		case after == before:
		case file == "v":
			p.wave = "wave32"
		default:
			p.operands[i].wave64 = after
		}
	}
}
