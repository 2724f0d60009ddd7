package isa

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/hsaco/isa/internal/layout"
)

func target(t testing.TB, name string, waveSize int) *Target {
	t.Helper()
	target, err := ProcessorNamed(name).Target(waveSize)
	if err != nil {
		t.Fatal(err)
	}
	return target
}

// distinctTargets returns a target for each instruction set and wave size.
func distinctTargets() []*Target {
	var targets []*Target
	var seen instructionSet
	for i := range processors {
		if p := &processors[i]; p.set&seen == 0 {
			seen |= p.set
			for _, size := range []int{32, 64} {
				if t, err := p.Target(size); err == nil {
					targets = append(targets, t)
				}
			}
		}
	}
	return targets
}

// literals are values at which the kinds of constant part ways.
var literals = []uint32{
	0, 1, 64, 65, 0xffff, 0xffffffff, 0xffffff9c, 0x3800, 0x3c00, 0x3f80, 0x3f800000, 0x3ff00000, 0x80000000, 0x12345678,
}

// randomWords returns an instruction with an opcode, most of whose operands make sense.
func randomWords(random *rand.Rand, op *Opcode) Words {
	w := op.template
	for i := op.format.Words; i < len(w); i++ {
		w[i] = literals[random.IntN(len(literals))]
	}
	for _, m := range op.modifiers {
		if m.field != nil && random.IntN(3) == 0 {
			m.set(&w, int32(random.Uint32()>>random.IntN(32)))
		}
	}
	for _, s := range op.Slots {
		if s.field == nil {
			continue
		}
		var noise layout.Word
		for i := range noise {
			noise[i] = random.Uint32() & random.Uint32() & s.mask()[i]
		}
		switch w = w.Or(noise); {
		case s.Class == TakesImmediate || random.IntN(8) == 0:
		case s.Class&TakesLiteral != 0 && random.IntN(4) == 0:
			s.field.SetCode(&w, codeLiteral-uint32(random.IntN(4)/3))
		case s.Class&(TakesVGPR|TakesAGPR) != 0 && random.IntN(4) != 0:
			s.field.SetCode(&w, layout.FirstVGPR+2*uint32(random.IntN(112)))
		case s.Class&TakesInline != 0 && random.IntN(2) == 0:
			s.field.SetCode(&w, []uint32{128, 192, 208, 240, 243, 248}[random.IntN(6)])
		case s.Class&TakesSGPR != 0:
			s.field.SetCode(&w, 4*uint32(random.IntN(22)))
		}
	}
	if random.IntN(8) == 0 {
		w[random.IntN(op.format.Words)] ^= 1 << random.IntN(32)
	}
	return Words{w, int32(len(w))}
}

// samples decodes some random instructions of every opcode, and yields each with its bytes.
func samples(t *Target, perOpcode int) iter.Seq2[*Inst, []byte] {
	return func(yield func(*Inst, []byte) bool) {
		random := rand.New(rand.NewPCG(uint64(t.Mach), uint64(t.WaveSize)))
		var in Inst
		for op := range t.Opcodes() {
			for range perOpcode {
				words := randomWords(random, op)
				code := words.append(nil)
				if size := t.Decode(code, &in); size > 0 && !yield(&in, code[:size]) {
					return
				}
			}
		}
	}
}

func checkRoundTrip(t *testing.T, target *Target, in *Inst, code []byte) {
	text := in.String()
	if again, err := target.Encode(nil, in); err != nil || !bytes.Equal(again, code) {
		t.Errorf("%s: %x is %s, which encodes as %x, %v", target.Name, code, text, again, err)
	}
	if again, err := target.Assemble(nil, text, new(Inst)); err != nil || !bytes.Equal(again, code) {
		t.Errorf("%s: %x is %s, which assembles to %x, %v", target.Name, code, text, again, err)
	}
	if target.Decode(code[:len(code)-1], new(Inst)) == len(code) {
		t.Errorf("%s: %s decodes without its last byte", target.Name, text)
	}
}

func TestWhatDecodesRebuildsExactly(t *testing.T) {
	for _, target := range distinctTargets() {
		seen := map[*Opcode]bool{}
		for in, code := range samples(target, *perOpcode) {
			seen[in.Op] = true
			checkRoundTrip(t, target, in, code)
		}
		if all := len(slices.Collect(target.Opcodes())); len(seen) < all*9/10 {
			t.Errorf("%s: only %d of %d opcodes were tried", target.Name, len(seen), all)
		}
	}
}

// A bit with two meanings survives a round trip, so it needs a test of its own.
func TestNoBitHasTwoMeanings(t *testing.T) {
	for _, target := range distinctTargets() {
		for op := range target.Opcodes() {
			taken := op.format.Match.Mask.Or(op.format.Opcode.Mask())
			for _, s := range op.Slots {
				s.Flags &^= Hi // op_sel shows these bits too
				taken = taken.Or(s.mask())
			}
			for _, m := range op.modifiers {
				if m.field == nil {
					continue
				}
				bits := m.field.Bits.Word(m.valid)
				if bits.Without(taken) != bits {
					t.Errorf("%s: %s shares the bits of %s", target.Name, op.Name, m.name)
				}
				taken = taken.Or(bits)
			}
		}
	}
}

// checkLine assembles any text: it must be refused at a place within it, or give an instruction.
func checkLine(t *testing.T, target *Target, line string) {
	var in Inst
	code, err := target.Assemble(nil, line, &in)
	var syntax *SyntaxError
	switch {
	case err == nil && target.Decode(code, &in) != len(code):
		t.Errorf("%s: %q gave %x, which is not one instruction", target.Name, line, code)
	case err != nil && (!errors.As(err, &syntax) || syntax.Offset < 0 || syntax.Offset > len(line) || len(code) != 0):
		t.Errorf("%s: %q gave %x, %#v", target.Name, line, code, err)
	}
}

func TestDamagedText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const alphabet = " ,:[]()|-./*\"0123456789vsx_"
	for _, target := range distinctTargets() {
		for in := range samples(target, *perOpcode/4) {
			line := []byte(in.String())
			// Past the mnemonic, since suggesting another takes long.
			switch at := len(in.Op.mnemonics[0]) + 1 + random.IntN(len(line)); {
			case at >= len(line):
			case random.IntN(3) == 0:
				checkLine(t, target, string(line[:at]))
			default:
				line[at] = alphabet[random.IntN(len(alphabet))]
				checkLine(t, target, string(line))
			}
		}
	}
}

// Random words seldom hold a literal that looks like another constant, so each kind of operand gets them all.
func TestLiteralsThatResembleConstants(t *testing.T) {
	halves := []uint32{
		0, 1, 64, 65, 0x3118, 0x3c00, 0x3f80, 0xfff0, 0xffff, 0x10000, 0x3c003c00, 0x3e22f983, 0x3f800000,
		0x3fc45f30, 0x3ff00000, 0x6dc9c882, 0x80000000, 0xffffffef, 0xfffffff0, 0xffffffff,
	}
	for _, target := range distinctTargets() {
		seen := map[string]bool{}
		for op := range target.Opcodes() {
			hasOwn := slices.ContainsFunc(op.Slots, func(s Slot) bool { return s.Class == TakesLiteral })
			for _, s := range op.Slots {
				kind := fmt.Sprint(op.Encoding, s.Class, s.Type, s.Dwords, hasOwn)
				if s.Class&TakesLiteral == 0 || s.field == nil || seen[kind] {
					continue
				}
				seen[kind] = true
				for code, highs := range map[uint32][]uint32{codeLiteral: {0}, codeLiteral64: halves} {
					for i := range len(halves) * len(highs) {
						w := op.template
						s.field.SetCode(&w, code)
						w[op.format.Words], w[op.format.Words+1] = halves[i%len(halves)], highs[i/len(halves)]
						var in Inst
						data := (&Words{w, layout.MaxWords}).append(nil)
						if size := target.Decode(data, &in); size > 4*op.format.Words {
							checkRoundTrip(t, target, &in, data[:size])
						}
					}
				}
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	targets := distinctTargets()
	f.Add(uint8(0), []byte{0xff, 0x02, 0x00, 0x7e, 1, 0, 0, 0})
	f.Fuzz(func(t *testing.T, which uint8, code []byte) {
		var in Inst
		target := targets[int(which)%len(targets)]
		if size := target.Decode(code, &in); size > 0 {
			checkRoundTrip(t, target, &in, code[:size])
		}
	})
}

func FuzzAssemble(f *testing.F) {
	targets := distinctTargets()
	for _, c := range spellings {
		f.Add(uint8(slices.IndexFunc(targets, func(t *Target) bool { return t.Name == c.processor })), c.text)
	}
	f.Fuzz(func(t *testing.T, which uint8, line string) { checkLine(t, targets[int(which)%len(targets)], line) })
}

// listing returns one of every instruction that only its own encoding prints as, as bytes and as text.
func listing(t *Target) (code []byte, lines []string) {
	for in, bytes := range samples(t, 1) {
		if text := in.String(); !strings.Contains(text, encodingComment) && !in.Op.shadowed {
			code, lines = append(code, bytes...), append(lines, text)
		}
	}
	return code, lines
}

func printAll(t *Target, dst, code []byte, in *Inst) []byte {
	for len(code) > 0 {
		code = code[t.Decode(code, in):]
		dst = t.AppendText(dst, in)
	}
	return dst
}

func assembleAll(t *Target, dst []byte, lines []string, in *Inst) []byte {
	for _, line := range lines {
		dst, _ = t.Assemble(dst, line, in)
	}
	return dst
}

func TestNoAllocationPerInstruction(t *testing.T) {
	for _, name := range []string{"gfx942", "gfx1100", "gfx1250"} {
		target, in, buffer := target(t, name, 0), new(Inst), make([]byte, 0, 1<<20)
		code, lines := listing(target)
		printing := testing.AllocsPerRun(1, func() { printAll(target, buffer, code, in) })
		assembling := testing.AllocsPerRun(1, func() { assembleAll(target, buffer, lines, in) })
		if printing+assembling > float64(len(lines))/100 {
			t.Errorf("%s: %v allocations to print and %v to assemble %d lines", name, printing, assembling, len(lines))
		}
	}
}

func BenchmarkDisassemble(b *testing.B) {
	target, in, buffer := target(b, "gfx942", 0), new(Inst), []byte(nil)
	code, _ := listing(target)
	b.SetBytes(int64(len(code)))
	for b.Loop() {
		buffer = printAll(target, buffer[:0], code, in)
	}
}

func BenchmarkAssemble(b *testing.B) {
	target, in, buffer := target(b, "gfx942", 0), new(Inst), []byte(nil)
	code, lines := listing(target)
	b.SetBytes(int64(len(code)))
	for b.Loop() {
		buffer = assembleAll(target, buffer[:0], lines, in)
	}
}
