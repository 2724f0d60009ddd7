package sm4

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

const (
	// rawDirective introduces words that are emitted as they stand.
	rawDirective = ".words"
	wordsPerLine = 8
	// indentation is cut to the nesting depth, up to the 64 levels that Direct3D allows.
	indentation = "                                                                " +
		"                                                                "
)

// Disassemble returns a SHDR or SHEX part in fxc's assembly syntax. [Assemble] turns the
// text back into the same bytes: an instruction that no text reproduces is listed as words,
// with a comment that says why. Disassemble fails only where [Parse] does, or at a limit.
func Disassemble(part []byte) (string, error) {
	profile, body, err := unpack(part)
	if err != nil {
		return "", err
	}
	d := &disassembler{checker: newAssembler(profile)}
	const batch = 32 << 10
	var text container.Text
	d.printer = printer{out: make([]byte, 0, min(3*len(part)/2, 2*batch)), spaces: profile.hasSpaces()}
	d.line = line{direction: &d.printer, profile: profile}
	d.printer.text(profile.String() + "\n")
	for words := range instructions(body) {
		if len(d.printer.out) > batch {
			if err := text.Append(d.printer.out); err != nil {
				return "", err
			}
			d.printer.out = d.printer.out[:0]
		}
		start := len(d.printer.out)
		if err := d.instruction(words); err != nil {
			d.printer.out = d.printer.out[:start]
			d.raw(words, err)
		}
	}
	if err := text.Append(d.printer.out); err != nil {
		return "", err
	}
	return text.String(), nil
}

type disassembler struct {
	printer printer
	line    line
	checker *assembler
	depth   int // of flow control
}

func (d *disassembler) indent() { d.printer.text(indentation[:min(2*d.depth, len(indentation))]) }

// instruction prints one instruction, and proves the text by assembling it.
func (d *disassembler) instruction(words []uint32) error {
	l, p := &d.line, &d.printer
	if err := l.decode(words); err != nil {
		return err
	}
	switch l.Opcode {
	case opElse, opEndIf, opEndLoop, opEndSwitch:
		d.depth = max(d.depth-1, 0)
	}
	d.indent()
	switch l.Opcode {
	case opElse, opIf, opLoop, opSwitch:
		d.depth++
	}
	start, form := len(p.out), l.form()
	p.text(form.name)
	l.roles = form.roles
	form.syntax(l)

	a := d.checker
	a.parser.scanner, a.body = scanner{src: string(p.out[start:])}, a.body[:0]
	p.text("\n")
	if a.statement(); a.parser.err != nil {
		return fmt.Errorf("%s: %s", form.name, a.parser.err.Msg)
	}
	if !slices.Equal(a.body, words) {
		return errors.New(form.name + " has bits or words that its syntax cannot show")
	}
	return nil
}

func (d *disassembler) raw(words []uint32, why error) {
	p, comment := &d.printer, " // "+why.Error()
	for row := range slices.Chunk(words, wordsPerLine) {
		d.indent()
		p.text(rawDirective)
		for i, word := range row {
			p.optional(i > 0, ",")
			p.out = appendHex(append(p.out, ' '), uint64(word), 8)
		}
		p.text(comment)
		p.text("\n")
		comment = ""
	}
}

// Assemble returns the SHDR or SHEX part for a text in fxc's assembly syntax. It checks
// each instruction's syntax, not the program's meaning. An error is a *source.Error with
// a position in text.
func Assemble(text string) ([]byte, error) {
	header := parser{scanner: scanner{src: text}}
	profile := header.profile()
	a := newAssembler(profile)
	a.parser.scanner, a.body = header.scanner, make([]uint32, 0, len(text)/4)
	for a.parser.nextLine() {
		a.statement()
	}
	if a.parser.err != nil {
		return nil, a.parser.err
	}
	return pack(profile, a.body), nil
}

func (p *parser) profile() Profile {
	p.nextLine()
	for profile := range profiles {
		if p.accept(profile.String()) {
			p.endLine()
			return profile
		}
	}
	p.expected("a profile from 4_0 to 5_1, such as ps_5_0")
	return Profile{}
}

type assembler struct {
	parser parser
	line   line
	body   []uint32
}

func newAssembler(profile Profile) *assembler {
	a := &assembler{parser: parser{spaces: profile.hasSpaces()}}
	a.line = line{direction: &a.parser, profile: profile}
	return a
}

// statement assembles the instruction or directive at the parser's position.
func (a *assembler) statement() {
	l, p := &a.line, &a.parser
	p.start = p.at
	if p.accept(rawDirective) {
		for more := true; more; more = p.accept(",") {
			a.body = append(a.body, uint32(p.integer(0, 0, math.MaxUint32)))
		}
		p.endLine()
		return
	}
	m := p.mnemonic()
	if p.err != nil {
		return
	}
	l.reset()
	l.Opcode, l.roles = m.opcode, m.form.roles
	m.form.syntax(l)
	p.text(" ")
	p.endLine()
	var err error
	if a.body, err = l.encode(a.body); err != nil {
		p.reject(err.Error())
	}
}

type mnemonic struct {
	opcode Opcode
	form   *form
}

// mnemonic reads the longest instruction name that comes next, and leaves its suffixes.
func (p *parser) mnemonic() mnemonic {
	word := strings.ToLower(p.take(source.IsWord))
	if word == "" {
		p.expected("an instruction")
	}
	const longest = 64 // more than any name with all its suffixes
	for end := min(len(word), longest); end > 0; end = strings.LastIndexByte(word[:end], '_') {
		if m, found := mnemonics()[word[:end]]; found {
			p.at = p.start + end
			return m
		}
	}
	p.unknown(p.start, "instruction", mnemonicNames())
	return mnemonic{}
}

// mnemonics indexes the forms by their names in lower case.
var mnemonics = sync.OnceValue(func() map[string]mnemonic {
	index := make(map[string]mnemonic, len(opcodes))
	for op := range Opcode(len(opcodes)) {
		if f := op.form(); f != nil {
			index[strings.ToLower(f.name)] = mnemonic{op, f}
		}
	}
	for _, f := range [...]*form{&constantsForm, &printfForm, &errorfForm} {
		index[strings.ToLower(f.name)] = mnemonic{opCustomData, f}
	}
	return index
})

func mnemonicNames() []string { return slices.Collect(maps.Keys(mnemonics())) }
