package sm4

import (
	"math"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

func (p *parser) operand(o *Operand, r role) {
	p.next()
	start := p.at
	o.Negate = p.accept("-")
	o.Abs = p.accept("|")
	p.register(o, r)
	if r.masked() && (o.Negate || o.Abs || o.Register.isImmediate()) {
		p.failAt(start, "expected a register with no sign or bars")
	}
	p.selection(o, r)
	if o.Abs {
		p.text("|")
	}
}

// register reads a name with its indices, or an immediate.
func (p *parser) register(o *Operand, r role) {
	p.next()
	start := p.at
	name := p.take(source.IsLetter)
	var found bool
	switch o.Register, found = registerNamed(name); {
	case name == "":
		p.expected("an operand")
	case !found:
		p.unknown(start, "register", registerNames())
	case o.Register == Immediate32 && source.IsDigit(p.peek()): // the two share a letter
		o.Register = Label
	}
	if o.Register.isImmediate() {
		p.immediate(o, r)
		return
	}
	info := &registers[o.Register]
	if source.IsDigit(p.peek()) {
		at, digits := p.at, p.take(source.IsDigit)
		n, err := parseUnsigned(digits, 32)
		p.checkNumber(digits, at, err)
		o.Indices[0], o.Dimensions = Index{Offset: n, Words: 1}, 1
	}
	// Brackets beyond the register's own belong to the instruction, as in fcall.
	for o.Dimensions < info.maxIndices && p.accept("[") {
		o.Indices[o.Dimensions] = p.index()
		o.Dimensions++
		if r == declared && o.Dimensions == 2 && p.accept(":") {
			o.Indices[2], o.Dimensions = unbounded, 3
			if !p.accept("*") {
				o.Indices[2] = p.index()
			}
		}
		p.text("]")
	}
	if least, most := o.indexRange(r, p.spaces); o.Dimensions < least || o.Dimensions > most {
		p.failAt(start, "%s takes %d indices here, counting its number, not %d",
			info.name, min(max(o.Dimensions, least), most), o.Dimensions)
	}
}

// indexRange returns how many indices the register takes. Register spaces add one,
// or make a declaration an id and two bounds.
func (o *Operand) indexRange(r role, spaces bool) (least, most uint8) {
	info := &registers[o.Register]
	switch {
	case !o.Register.isBound():
		return info.minIndices, info.maxIndices
	case !spaces:
		return info.minIndices, info.minIndices
	case r == declared:
		return 3, 3
	}
	return info.minIndices + 1, info.minIndices + 1
}

func registerNamed(name string) (Register, bool) {
	for i := range registers {
		if known := registers[i].name; len(known) == len(name) && strings.EqualFold(known, name) {
			return Register(i), true
		}
	}
	return 0, false
}

func registerNames() (names []string) {
	for i := range registers {
		names = append(names, registers[i].name)
	}
	return names
}

func (p *parser) immediate(o *Operand, r role) {
	start, words := p.at-1, 0
	if r == doubles && o.Register != Immediate64 {
		p.failAt(start, "a double is written d(...)")
	}
	p.text("(")
	for more := true; more && words < len(o.Values); more = words < len(o.Values) && p.accept(",") {
		if o.Register == Immediate32 {
			o.Values[words] = p.value(0, r)
			words++
			continue
		}
		numeral, at := p.numeral()
		bits, err := parseDouble(numeral)
		p.checkNumber(numeral, at, err)
		o.Values[words], o.Values[words+1] = uint32(bits), uint32(bits>>32)
		words += 2
	}
	p.text(")")
	if words < len(o.Values) {
		o.Selection = Scalar
	}
	if words != o.valueWords() {
		p.failAt(start, "an immediate has one value or four, not %d", words)
	}
}

// index reads "3", "r0.x", "r0.x + 3" or "3 + r0.x". Only the last stores an offset of zero.
func (p *parser) index() (index Index) {
	if source.IsDigit(p.next()) {
		if p.offset(&index); p.accept("+") {
			index.Relative = p.relative()
		}
		return index
	}
	if index.Relative = p.relative(); p.accept("+") {
		if p.offset(&index); index.Offset == 0 && index.Words == 1 {
			index.Words = 0
		}
	}
	return index
}

func (p *parser) offset(index *Index) {
	if p.next() == '-' {
		index.Offset, index.Words = uint64(uint32(p.integer(0, math.MinInt32, 0))), 1
		return
	}
	numeral, at := p.numeral()
	digits, wide := strings.CutSuffix(numeral, wideIndexSuffix)
	index.Words = 1 + uint8(bit(wide))
	var err error
	index.Offset, err = parseUnsigned(digits, 32*int(index.Words))
	p.checkNumber(numeral, at, err)
}

func (p *parser) relative() *Operand {
	o := new(Operand)
	p.depth++
	if err := container.SyntaxDepth.Check(p.depth); err != nil {
		p.failAt(p.at, "%v", err)
	}
	p.operand(o, unsigned)
	p.depth--
	return o
}

// selection reads the components and the notes in braces, one of which may say what the components mean.
func (p *parser) selection(o *Operand, r role) {
	at, letters, words := p.at+len("."), "", o.valueWords()
	o.Selection, o.Components = o.bare(r)
	explicit := p.peek() == '.'
	if explicit {
		p.at++
		if letters = p.take(source.IsLetter); letters == "" {
			p.expected("components")
		}
		o.Selection = r.implied(len(letters))
	}
	for p.accept("{") {
		switch n, end := p.longest(selectionNames); {
		case n >= 0:
			o.Selection, p.at, explicit = Selection(n), end, true
		case p.accept("nonuniform"):
			o.NonUniform = true
		default:
			o.Precision = Precision(p.name(0, uint32(Min16Uint), precisionNames))
			if p.accept(" as ") { // the destination's precision, which fxc repeats
				p.name(0, uint32(Min16Uint), precisionNames)
			}
		}
		p.text("}")
	}
	if explicit {
		o.Components = p.selected(letters, at, o.Selection)
	}
	if o.valueWords() != words {
		p.failAt(at, "the components do not fit the number of values")
	}
}
