package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

// form is what is known of one opcode in one format.
type form struct {
	name      string
	format    *layout.Format
	opcode    uint32
	operands  []operand
	modifiers []modifier
	fixed     layout.Word // what LLVM puts in the bits that belong to no field
	ignored   layout.Word // those of them that its disassembler overlooks
	wave      string      // "wave32" or "wave64" if it is for just one
	example   string      // text that assembles to it
}

// prober finds a form out by changing one field at a time in a word that LLVM can decode.
type prober struct {
	*asker
	form
	gen    int
	option string // for every question
	word   layout.Word
	base   listing     // of word
	used   layout.Word // the bits accounted for
}

// filler follows the instruction under test, to be taken for its literal or else for an s_nop.
const filler = 0xbf801234

const inWave64 = "-mattr=+wavefrontsize64"

// discover returns the forms of an opcode: none if LLVM knows none, two if it differs with the size of a wave.
func discover(a *asker, gen int, formats []layout.Format, f *layout.Format, opcode uint32) ([]*form, error) {
	var forms []*form
	for _, option := range []string{"", inWave64} {
		p := prober{asker: a, gen: gen, option: option, form: form{format: f, opcode: opcode}}
		found, err := p.run(formats)
		if found == nil {
			return forms, err
		}
		if forms = append(forms, found); option == inWave64 {
			found.wave = "wave64"
		} else if found.wave == "" {
			break
		}
	}
	return forms, nil
}

func (p *prober) run(formats []layout.Format) (*form, error) {
	f := p.format
	if !p.start(formats) {
		return nil, nil
	}
	p.name, p.used = p.base.name, f.Match.Mask.Or(f.Opcode.Mask())
	if err := p.findOperands(); err != nil {
		return nil, fmt.Errorf("%s: %w", p.base.text, err)
	}
	if err := p.findModifiers(); err != nil {
		return nil, fmt.Errorf("%s: %w", p.base.text, err)
	}
	p.findSpareBits()
	return &p.form, nil
}

// start looks for a first word that decodes.
func (p *prober) start(formats []layout.Format) bool {
	f := p.format
	word := f.Match.Value.Or(f.Opcode.Word(p.opcode))
	first := slices.IndexFunc(formats, func(other layout.Format) bool { return other.Match.Matches(&word) })
	if &formats[first] != f {
		return false
	}
	for i := f.Words; i < layout.MaxWords; i++ {
		word[i] = filler
	}
	for _, seed := range (seeder{f, p.gen}).seeds() {
		l := parseListing(p.disassemble(word.Or(seed), p.option))
		if l.words < f.Words || f.Opcode.Get(&l.encoding) != p.opcode {
			continue
		}
		p.word, p.base = word.Or(seed), l
		if lds, _ := l.modifier("lds"); lds < 0 { // with it, the data does not show
			break
		}
	}
	if _, _, dwords := registers(p.base.operand(0)); dwords == 2 && f.Field("dmask") != nil {
		f.Field("dmask").Bits.Set(&p.word, 3) // a compare-and-swap has two channels
		p.base = parseListing(p.disassemble(p.word, p.option))
	}
	return p.base.name != ""
}

// try disassembles a variation of the first word. Another opcode counts as a refusal.
func (p *prober) try(w layout.Word) listing {
	if l := parseListing(p.disassemble(w, p.option)); l.name == p.name {
		return l
	}
	return listing{}
}

func flipped(w, bits layout.Word) layout.Word { return w.Or(bits).Without(w.Without(w.Without(bits))) }

func (p *prober) isFree(bits layout.Word) bool { return bits.Without(p.used) == bits }

// findSpareBits sorts the bits of no field into those that must have LLVM's value and those that may have any.
func (p *prober) findSpareBits() {
	fieldsAt := func(bit int) (names string) {
		for _, f := range p.format.Fields {
			if mask := f.Mask(); mask.Without(layout.Bit(bit).Mask()) != mask {
				names += f.Name
			}
		}
		return names
	}
	ignored := false
	for bit := range 32 * p.format.Words {
		mask := layout.Bit(bit).Mask()
		if !p.isFree(mask) {
			continue
		}
		// One question settles a run of bits that lie in the same fields.
		if bit == 0 || !p.isFree(layout.Bit(bit-1).Mask()) || fieldsAt(bit) != fieldsAt(bit-1) || fieldsAt(bit) == "" ||
			strings.HasSuffix(fieldsAt(bit), "_hi") {
			ignored = p.try(flipped(p.word, mask)).text == p.base.text
		}
		if ignored {
			p.ignored = p.ignored.Or(mask)
		}
		if p.base.encoding.Without(mask) != p.base.encoding {
			p.fixed = p.fixed.Or(mask)
		}
	}
}
