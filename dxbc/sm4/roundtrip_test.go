package sm4

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// sample returns a plain instruction with the given opcode, for shader model 5.0.
func sample(op Opcode) Instruction {
	l := line{direction: &printer{}, Instruction: Instruction{Opcode: op}, profile: ps50, roles: op.form().roles}
	for _, r := range []role(l.roles) {
		o := Operand{Dimensions: 1, Selection: r.implied(1), Components: 1}
		l.Operands = append(l.Operands, o)
	}
	op.form().syntax(&l) // printing grows Data to the size that the syntax needs
	return l.Instruction
}

// everyOpcode returns a program with one sample of each opcode.
func everyOpcode() *Program {
	program := &Program{Profile: ps50}
	for op := range Opcode(len(opcodes)) {
		if op.form() != nil {
			program.Instructions = append(program.Instructions, sample(op))
		}
	}
	return program
}

func marshal(t testing.TB, p *Program) []byte {
	t.Helper()
	part, err := p.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return part
}

// checkRoundTrips returns the part's text.
func checkRoundTrips(t *testing.T, part []byte) string {
	t.Helper()
	text := disassemble(t, part)
	if !bytes.Equal(assemble(t, text), part) {
		t.Fatalf("%x changes through its text\n%s", part, text)
	}
	program, err := Parse(part)
	if err != nil || !bytes.Equal(marshal(t, program), part) {
		t.Fatalf("%x changes through its model: %v", part, err)
	}
	return text
}

func TestEveryOpcodeHasText(t *testing.T) {
	if text := checkRoundTrips(t, marshal(t, everyOpcode())); strings.Contains(text, rawDirective) {
		t.Error(text)
	}
}

func TestAnyValueHasExactText(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		wide := random.Uint64() >> random.IntN(2) >> (random.IntN(2) * random.IntN(64))
		if got, err := parseDouble(string(appendDouble(nil, wide))); got != wide || err != nil {
			t.Fatalf("double %#x became %#x: %v", wide, got, err)
		}
		bits := uint32(wide >> 32)
		for _, r := range []role{floats, signed, unsigned, untyped} {
			if got, err := parseValue(string(appendValue(nil, bits, r)), r); got != bits || err != nil {
				t.Fatalf("%c %#x became %#x: %v", r, bits, got, err)
			}
		}
	}
}

func TestDamagedProgramsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	body := bytesToWords(marshal(t, everyOpcode()))[headerWords:]
	body = append(body, bytesToWords(assemble(t, "ps_5_0\n"+busyText))[headerWords:]...)
	for i := range 300 {
		damaged := slices.Clone(body)
		for range 100 {
			damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(32)
		}
		checkRoundTrips(t, pack([]Profile{ps50, ps51}[i%2], damaged))
	}
}

func TestMarshalRefusesWhatWouldDecodeOtherwise(t *testing.T) {
	for want, in := range map[string]Instruction{
		"unknown opcode":        {Opcode: 107},
		"takes 1 operands":      {Opcode: opIf},
		"overlap":               {Opcode: opLoop, Controls: 1},
		"unknown register type": {Opcode: opIf, Operands: []Operand{{Register: 99}}},
		"words of data":         {Opcode: opInterfaceCall, Operands: []Operand{{}}},
	} {
		_, err := (&Program{ps50, []Instruction{in}}).MarshalBinary()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

const busyText = `dcl_immediateConstantBuffer { { 1.0, 0, 0, 0} }
printf "%d", r0.x
sample_aoffimmi_indexable(1,0,0)(texture2d)(float,float,float,float) r0.xyzw, v1.xyxx, t0.xyzw, s0
mad r1.xyz, -r0.xyzx, cb0[r2.x + 3].wwww, l(0.250000, 0.500000, 0.33333334, 0.000000)
dp3_sat r0.x, r1.xyzx, |v2.xyzx {min16f}|
iadd r2.x, r2.x, l(1)
`

func FuzzDisassemble(f *testing.F) {
	f.Add(assemble(f, "ps_5_0\n"+busyText)[4*headerWords:])
	f.Fuzz(func(t *testing.T, body []byte) { checkRoundTrips(t, pack(ps50, bytesToWords(body))) })
}

func FuzzAssemble(f *testing.F) {
	f.Add("ps_5_0\n" + busyText)
	f.Fuzz(func(t *testing.T, text string) {
		if part, err := Assemble(text); err == nil {
			checkRoundTrips(t, part)
		}
	})
}

func BenchmarkText(b *testing.B) {
	text := "ps_5_0\n" + strings.Repeat(busyText, 1000)
	part := assemble(b, text)
	b.Run("assemble", func(b *testing.B) {
		b.SetBytes(int64(len(part)))
		for b.Loop() {
			assemble(b, text)
		}
	})
	b.Run("disassemble", func(b *testing.B) {
		b.SetBytes(int64(len(part)))
		for b.Loop() {
			disassemble(b, part)
		}
	})
}
