package sm4

import (
	"math"
	"strconv"
	"strings"
)

// A printer is the direction from an instruction to text.
type printer struct {
	out    []byte
	spaces bool // whether the profile has register spaces
}

func (p *printer) text(s string) { p.out = append(p.out, s...) }

func (p *printer) optional(present bool, s string) bool {
	if present {
		p.text(s)
	}
	return present
}

func (p *printer) more(present bool) bool              { return present }
func (p *printer) named(present bool, _ []string) bool { return present }
func (p *printer) reject(string)                       {}

func (p *printer) integer(n, _, _ int64) int64 {
	p.out = strconv.AppendInt(p.out, n, 10)
	return n
}

func (p *printer) name(n, _ uint32, names []string) uint32 {
	if n < uint32(len(names)) && names[n] != "" {
		p.text(names[n])
	} else {
		p.out = strconv.AppendUint(p.out, uint64(n), 10)
	}
	return n
}

func (p *printer) components(mask uint32) uint32 {
	for i := range len(componentLetters) {
		p.optional(mask>>i&1 != 0, componentLetters[i:i+1])
	}
	return mask
}

func (p *printer) value(bits uint32, r role) uint32 {
	p.out = appendValue(p.out, bits, r)
	return bits
}

func (p *printer) quoted(s string) string {
	p.out = strconv.AppendQuoteToASCII(p.out, s)
	return s
}

func (p *printer) operand(o *Operand, r role) {
	p.optional(o.Negate, "-")
	p.optional(o.Abs, "|")
	name := registers[o.Register].name
	if o.Register.isBound() && p.spaces || o.Register == ConstantBuffer && r == declared {
		name = strings.ToUpper(name)
	}
	p.text(name)
	if o.Register.isImmediate() {
		p.immediate(o, r)
	}
	p.indices(o, r)
	p.selection(o, r)
	if o.Precision != Full {
		p.note(precisionNames[o.Precision])
	}
	p.optional(o.NonUniform, " { nonuniform }")
	p.optional(o.Abs, "|")
}

func (p *printer) note(s string) {
	p.text(" {")
	p.text(s)
	p.text("}")
}

func (p *printer) immediate(o *Operand, r role) {
	before, separator := "(", ", "
	if r == untyped {
		separator = ","
	}
	for values := o.Values[:o.valueWords()]; len(values) > 0; before = separator {
		p.text(before)
		if o.Register == Immediate64 {
			p.out, values = appendDouble(p.out, uint64(values[1])<<32|uint64(values[0])), values[2:]
		} else {
			p.out, values = appendValue(p.out, values[0], r), values[1:]
		}
	}
	p.text(")")
}

func (p *printer) indices(o *Operand, r role) {
	for i, index := range o.Indices[:o.Dimensions] {
		switch {
		case i == 0 && index.Relative == nil && index.Words == 1 && o.isNumbered():
			p.index(index)
		case i == 2 && o.declaresRange(r):
			p.out[len(p.out)-1] = ':'
			if !p.optional(index == unbounded, "*") {
				p.index(index)
			}
			p.text("]")
		default:
			p.text("[")
			p.index(index)
			p.text("]")
		}
	}
}

// unbounded is the upper end of a range that has none.
var unbounded = Index{Offset: math.MaxUint32, Words: 1}

// isNumbered reports whether the first index joins the name, as in cb0[1] and unlike v[0][1].
func (o *Operand) isNumbered() bool {
	switch o.Register {
	case ImmediateConstantBuffer, This:
		return false
	case Input, InputControlPoint, OutputControlPoint:
		return o.Dimensions == 1
	}
	return true
}

func (p *printer) index(index Index) {
	// fxc writes "r0.x + 0" for an offset that is not stored, so a stored zero goes first.
	if index.Relative != nil && index.Words == 1 && index.Offset == 0 {
		p.text("0 + ")
		p.operand(index.Relative, unsigned)
		return
	}
	if index.Relative != nil {
		p.operand(index.Relative, unsigned)
		p.text(" + ")
	}
	p.out = strconv.AppendUint(p.out, index.Offset, 10)
	p.optional(index.Words == 2, wideIndexSuffix)
}

// selection writes the components, and a note if they alone would be read as another selection.
func (p *printer) selection(o *Operand, r role) {
	bare, components := o.bare(r)
	isBare := o.Selection == bare && o.Components == components
	start := len(p.out) + len(".")
	switch {
	case isBare && (bare != Swizzle || r == declared) && components != fullMask: // .xyzw is otherwise spelled out
		return
	case o.Selection < Mask, o.Selection == Mask && o.Components == 0:
		p.note(selectionNames[o.Selection])
		return
	case o.Selection == Mask:
		p.text(".")
		p.components(uint32(o.Components))
	case o.Selection == Select:
		p.out = append(p.out, '.', componentLetters[o.Components&3])
	default:
		p.text(".")
		for i := range 4 {
			p.out = append(p.out, componentLetters[o.Components>>(2*i)&3])
		}
	}
	if o.Selection != r.implied(len(p.out)-start) {
		p.note(selectionNames[o.Selection])
	}
}
