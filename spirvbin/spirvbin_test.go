package spirvbin

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

//go:embed testdata/sample.spvasm
var sample string

var exact = Style{Compact: true, KeepNumbers: true}

func assemble(t testing.TB, text string) *Module {
	t.Helper()
	m, err := Assemble(text)
	if err != nil {
		t.Fatalf("%v in\n%.3000s", err, text)
	}
	return m
}

func marshal(t testing.TB, m *Module) []byte {
	t.Helper()
	data, err := m.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func listing(m *Module, style Style) string {
	text, _ := m.Disassemble(style)
	return text
}

func sameLines(t *testing.T, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d:\n got %s\nwant %s", i+1, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Fatalf("got %d lines, want %d", len(gotLines), len(wantLines))
	}
}

// roundTrip checks that whatever Parse accepts comes back through its listing.
func roundTrip(t testing.TB, data []byte) {
	t.Helper()
	m, err := Parse(data)
	if err != nil {
		return
	}
	text := listing(m, exact)
	if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x1b\u0085\u2028\ufeff") {
		t.Fatalf("the listing is not plain text: %q", text)
	}
	m.Instructions = assemble(t, text).Instructions
	if !bytes.Equal(marshal(t, m), data) {
		t.Fatalf("the listing does not rebuild:\n%s", text)
	}
}

func TestDamagedModulesRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	m := assemble(t, sample)
	for i := range 3000 {
		m.BigEndian = i%8 == 0
		data := marshal(t, m)
		for range 1 + random.IntN(6) {
			at := 4 + random.IntN(len(data)-4)
			data[at] = [...]byte{0, data[at] + 1, data[at] - 1, byte(random.Uint32())}[random.IntN(4)]
		}
		roundTrip(t, data[:len(data)-i%2*random.IntN(40)])
	}
}

func TestEveryOpcodeRoundTrips(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	m := assemble(t, "%1 = OpTypeInt 32 1\n%2 = OpExtInstImport \"OpenCL.DebugInfo.100\"")
	for _, entry := range KindOp.Entries() {
		for n := range 10 {
			in := Instruction{Op: Op(entry.Value)}
			for range n {
				in.Operands = append(in.Operands, random.Uint32N(3)<<random.IntN(4))
			}
			m.Instructions = append(m.Instructions, in)
		}
	}
	roundTrip(t, marshal(t, m))
}

func FuzzParse(f *testing.F) {
	f.Add(marshal(f, assemble(f, sample)))
	f.Fuzz(func(t *testing.T, data []byte) { roundTrip(t, data) })
}

func FuzzAssemble(f *testing.F) {
	f.Add(sample)
	f.Add("OpUnknown(9, 2) 1 !2 %x = OpUndef %1 !")
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := Assemble(text); err == nil {
			roundTrip(t, marshal(t, m))
		}
	})
}

func TestNarrowNumbersAreExact(t *testing.T) {
	formats := []numberFormat{{class: signed, width: 8}, {class: unsigned, width: 16}}
	for _, float := range floatTypes {
		if float.format.width <= 16 {
			formats = append(formats, float.format)
		}
	}
	for _, format := range formats {
		for i := range uint64(1) << format.width {
			want := format.extend(i)
			text := string(format.appendText(nil, []uint32{uint32(want)}))
			if got, ok := format.parse(text); !ok || got != want {
				t.Fatalf("%v %#x is written %s, which reads as %#x", format, want, text, got)
			}
		}
	}
}

func TestSpellingsOfNumbers(t *testing.T) {
	const types = "%short = OpTypeInt 16 1\n%ushort = OpTypeInt 16 0\n%float = OpTypeFloat 32\n%c = OpConstant "
	for text, want := range map[string]uint32{
		"%short 0X8000": 0xFFFF8000, "%short 0x8000": 0xFFFF8000, "%short +1": 1, "%ushort +5": 5, "%float +1.5": 0x3FC00000,
	} {
		if got := assemble(t, types+text).Instructions[3].Operands[2]; got != want {
			t.Errorf("%s is %#x, want %#x", text, got, want)
		}
	}
}

func TestListing(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{`OpSourceExtension "a\r\n\xff\x1bé\q"`, "OpSourceExtension \"a\\r\n\\xff\\x1béq\""},
		{`OpCapability 1`, `OpCapability Shader`},
		{`OpDecorate %1 FPMaxErrorDecorationINTEL .25`, `OpDecorate %1 FPMaxErrorDecorationINTEL 0.25`},
		{`OpCapability ShaderNonUniformEXT`, `OpCapability ShaderNonUniform`},
		{`OpCapability !9999`, `OpCapability !0x270f ; Capability 9999 is unknown`},
		{`OpReturn !1 2`, `OpReturn !0x1 !0x2 ; there are more words than operands`},
		{`%5 = OpIAdd %1 %2 !`, `%5 = OpIAdd %1 %2 ! ; an operand is missing`},
		{`OpExtension !0x41000041`, `OpExtension !0x41000041 ; a string does not end in zero bytes`},
		{"OpUnknown(9, 2) 7\nOpNop", "!0x20009 !0x7 ; opcode 9 is unknown\nOpNop"},
		{"!0 !0\nOpNop", "!0x0 !0x0 ; a word count is zero or runs past the end of the file\nOpNop"},
		{`OpName %7 "12" %7 = OpLabel`, "OpName %12_0 \"12\"\n%12_0 = OpLabel ; id %7"},
		{`OpName %7 "never"`, `OpName %7 "never"`},
		{`%4294967295 = OpTypeVoid`, `%void = OpTypeVoid ; id %4294967295`},
		{`%h = OpTypeFloat 16 %c = OpSpecConstant %h 0.1`, "%half = OpTypeFloat 16 ; id %1\n%2 = OpSpecConstant %half 0x1.998p-4"},
	} {
		sameLines(t, listing(assemble(t, c.in), exact), c.want+"\n")
	}
}

func TestEditsKeepNumbers(t *testing.T) {
	words, bound, err := AssembleWords(`
		%new = OpTypeBool
		%a = OpTypeVoid ; id %7
		%copy = OpTypeEvent ; id %7
		%b = OpTypeQueue ; a remark ; id %2
		; id %9
		%c = OpTypeSampler ; id %3
		%3 = OpTypeStruct %a`, 10)
	if err != nil {
		t.Fatal(err)
	}
	var got []uint32
	for _, in := range frame(words) {
		got = append(got, in.Result())
	}
	if want := []uint32{18, 7, 19, 2, 20, 3}; !slices.Equal(got, want) || bound != 31 {
		t.Errorf("got ids %v and bound %d, want %v and 31", got, bound, want)
	}
}

func TestAssembleErrors(t *testing.T) {
	for _, c := range []struct{ in, want string }{
		{"OpNop\nOpCapabilty Shader", `2:1: unknown opcode "OpCapabilty"; did you mean OpCapability?`},
		{"OpNop\nreturn", `2:1: expected an opcode, found "return"`},
		{"OpCapability shader", `1:14: unknown Capability "shader"; did you mean Shader?`},
		{"OpCapability 9999", `1:14: unknown Capability 9999; write !9999 to use it anyway`},
		{"OpCapability\nOpNop", `1:1: OpCapability lacks an operand: expected Capability`},
		{"OpReturn %x", `1:10: OpReturn takes no more operands`},
		{"OpLabel", `1:1: OpLabel has a result: write %name = OpLabel`},
		{"%x = OpReturn", `1:6: OpReturn has no result`},
		{"%x =", `1:5: expected an opcode, found the end of the code`},
		{"%x = OpUndef", `1:6: OpUndef lacks its result type`},
		{"%x = OpLabel\n%x = OpLabel", `2:1: %x is already defined on line 1`},
		{"%entry = OpLabel OpBranch %entyr1", `1:27: %entyr1 is never defined; did you mean %entry?`},
		{"OpBranch %a,", `1:12: an id can hold only letters, digits, '_', '.' and '-'`},
		{"OpBranch %4294967296", `1:10: an id must fit in 32 bits`},
		{`OpExtension "open`, `1:13: the string has no closing quote`},
		{`OpExtension "a\x00"`, `1:13: a string cannot hold a zero byte`},
		{"%c = OpConstant %1 2", `1:20: the type of this number is not an integer or float type defined above`},
		{"%t = OpTypeInt 8 0 %c = OpConstant %t 256", `1:39: "256" is not a valid 8-bit unsigned integer`},
		{"%t = OpTypeFloat 16 %c = OpConstant %t 65520", `1:40: "65520" is not a valid 16-bit float`},
		{"%x = OpExtInst %1 %2 Sqrt", `1:22: expected a number, since %2 is not a known instruction set imported above`},
		{"%a = OpLabel ; id %1\n%b = OpLabel ; id %1\n!0", `2:1: id 1 is given twice, and raw words may refer to it: remove one of the comments`},
		{"%1 = OpTypeStruct" + strings.Repeat(" %2", MaxOperands), `1:6: the instruction has 65536 words, and the most is 65535`},
	} {
		_, err := Assemble(c.in)
		if fault, ok := errors.AsType[*source.Error](err); !ok || fault.Error() != c.want {
			t.Errorf("%.60q:\n got %v\nwant %s", c.in, err, c.want)
		}
	}
}

func TestBinaryErrors(t *testing.T) {
	m := assemble(t, "OpNop\nOpCapability !9999")
	_, damage := m.Disassemble(Style{})
	_, short := Parse(marshal(t, m)[:19])
	_, foreign := Parse([]byte("DXBC"))
	m.Instructions[0].Operands = make([]uint32, MaxOperands+1)
	_, long := m.MarshalBinary()
	for offset, err := range map[int]error{24: damage, 19: short, 0: foreign, 20: long} {
		if fault, ok := errors.AsType[*container.Error](err); !ok || fault.Offset != offset {
			t.Errorf("got %v, want an error at offset %#x", err, offset)
		}
	}
}

func largeModule(b *testing.B) *Module {
	var names, code strings.Builder
	for i := range 20000 {
		fmt.Fprintf(&names, "OpName %%%d \"sum%[1]d\"\n", i+3)
		fmt.Fprintf(&code, "%%%d = OpIAdd %%1 %%%d %%2\n", i+3, i+2)
	}
	return assemble(b, names.String()+"%1 = OpTypeInt 32 0 %2 = OpConstant %1 1\n"+code.String())
}

func BenchmarkDisassemble(b *testing.B) {
	m := largeModule(b)
	b.SetBytes(int64(len(marshal(b, m))))
	for b.Loop() {
		_, _ = m.Disassemble(exact)
	}
}

func BenchmarkAssemble(b *testing.B) {
	text := listing(largeModule(b), exact)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		assemble(b, text)
	}
}
