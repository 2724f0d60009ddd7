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
	for _, seed := range seeds(p.gen, f) {
		l := parseListing(p.disassemble(word.Or(seed), p.option))
		if l.words < f.Words || f.Opcode.Get(&l.encoding) != p.opcode {
			continue
		}
		p.word, p.base = word.Or(seed), l
		// Look on if the data went to LDS, or if it takes two registers for the one channel asked for.
		_, _, dwords := registers(l.operand(0))
		if i, _ := l.modifier("lds"); i < 0 && (f.Field("dmask") == nil || dwords != 2) {
			break
		}
		if f.Field("dmask") != nil {
			f.Field("dmask").Bits.Set(&p.word, 3)
			p.base = parseListing(p.disassemble(p.word, p.option))
			break
		}
	}
	return p.base.name != ""
}

// seeds lists the bits to try for a first word. Some opcodes insist on certain bits, and
// some operands show only with them: earlier seeds show more.
func seeds(gen int, f *layout.Format) []layout.Word {
	with := func(name string, value uint32) layout.Word {
		if field := f.Field(name); field != nil {
			return field.Bits.Word(value)
		}
		return layout.Word{}
	}
	none, returns := layout.Word{}, with("glc", 1).Or(with("th", 1))
	seeds := []layout.Word{none}
	switch f.Encoding {
	case "VOP1":
		seeds = append(seeds, with("dst_sel", 6))
	case "VOP3":
		seeds = append(seeds, with("sdst", 0x7e))
	case "VOP3P", "VOP3PX":
		at := 0
		if f.Encoding == "VOP3PX" {
			at = 64
		}
		// Bit 58 is the prefix's src2. llvm-mc crashes on some matrices in SGPRs.
		vgprs := with("src0", layout.FirstVGPR).Or(with("src1", layout.FirstVGPR)).Or(with("src2", layout.FirstVGPR))
		if gen == 12 {
			vgprs = vgprs.Or(layout.Bit(58).Mask())
		}
		high := layout.Range(at+60, at+59).Then(at+14, at+14)
		seeds = []layout.Word{vgprs, vgprs.Or(high.Word(7)), vgprs.Or(high.Word(3)), vgprs.Or(layout.Bit(at + 11).Mask()),
			none, high.Word(7)}
	case "SMEM":
		seeds = append(seeds, returns, layout.Bit(17).Mask())
	case "DS":
		seeds = append(seeds, with("gds", 1))
	case "EXP":
		seeds = []layout.Word{layout.Range(3, 0).Mask()}
	case "MUBUF", "MTBUF":
		seeds = []layout.Word{with("offen", 1), with("offen", 1).Or(returns), with("offen", 1).Or(with("lds", 1)),
			none, with("lds", 1), with("sc1", 1)}
	case "MIMG", "VSAMPLE":
		rays := with("dmask", 15).Or(with("r128", 1))
		tensors := with("dmask", 1).Or(with("dim", 1)).Or(layout.Range(63, 56).Word(layout.NullCode(gen)))
		seeds = []layout.Word{with("dmask", 1), rays.Or(with("unorm", 1)), rays, tensors}
	case "FLAT", "GLOBAL", "SCRATCH":
		off := layout.Range(54, 48).Word(layout.NullCode(gen))
		if saddr := f.Field("saddr"); saddr != nil {
			off = saddr.Bits.Word(saddr.Off)
		} else if gen < 10 {
			off = none
		}
		enabled := off.Or(f.Field("vaddr").Enable.Mask())
		seeds = []layout.Word{off.Or(returns), off, enabled.Or(returns), enabled}
		if f.Encoding == "SCRATCH" && (gen >= 11 || f.Field("sc0") != nil) {
			seeds = []layout.Word{enabled, off}
		}
	}
	for i := range seeds {
		seeds[i] = seeds[i].Or(with("dpp_ctrl", 0x151)) // a broadcast, which 64-bit operations allow too
		switch {
		case f.Extension == "DPP8":
			seeds[i] = seeds[i].Or(with("fi", 1))
		case f.Encoding == "MUBUF" && gen == 12: // the assembler fills in a format that nothing reads
			seeds[i] = seeds[i].Or(layout.Bit(55).Mask())
		}
	}
	return seeds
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
