package llvm

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/dxbc"
)

func mustAssemble(t testing.TB, text string, encoding bitcode.Encoding) []byte {
	t.Helper()
	data, err := Assemble(text, encoding)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func exactListing(t testing.TB, data []byte) Listing {
	t.Helper()
	listing, err := Disassemble(data)
	if err != nil || listing.Inexact != nil {
		t.Fatal(err, listing.Inexact)
	}
	return listing
}

// checkListing holds Disassemble to its promise, and reports whether it made one.
func checkListing(t testing.TB, data []byte) (exact bool) {
	t.Helper()
	_, _ = bitcode.Load(data) // it must not panic
	listing, err := Disassemble(data)
	if err != nil || listing.Inexact != nil {
		return false
	}
	if again, err := Assemble(listing.Text, listing.Encoding); err != nil || !bytes.Equal(again, data) {
		t.Fatalf("said to be exact, but: %v\n%s", err, listing.Text)
	}
	return true
}

func TestTextSurvivesBitcode(t *testing.T) {
	for _, name := range []string{"tour.ll", "debug.ll"} {
		text := sample(t, name)
		sameText(t, exactListing(t, mustAssemble(t, text, bitcode.Encoding{})).Text, text)
	}
}

// oddEncoding fits tour.ll.
func oddEncoding() bitcode.Encoding {
	return bitcode.Encoding{
		MetadataKinds:     []string{"unused", "dx.controlflow.hints", "fun"},
		UnsortedConstants: true,
		SymbolTables:      []bitcode.SymbolTable{{Function: "twice", Order: []uint32{2, 0, 1}}},
		UseLists:          []bitcode.UseList{{Function: "main", Value: 1, Block: true, Order: []uint32{1, 0}}},
	}
}

func TestEncodingSurvives(t *testing.T) {
	for _, want := range []bitcode.Encoding{oddEncoding(), {MetadataKinds: oddEncoding().MetadataKinds, UnsortedConstants: true}} {
		if got := exactListing(t, mustAssemble(t, sample(t, "tour.ll"), want)).Encoding; !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestLLVMReadsOurBitcode(t *testing.T) {
	stale := oddEncoding()
	stale.SymbolTables[0].Order = []uint32{7, 7, 0}
	stale.UseLists = []bitcode.UseList{{Value: 9999, Order: []uint32{1, 0}}, {Function: "main", Order: []uint32{2, 1, 0}}}
	text := sample(t, "tour.ll")
	fileName := regexp.MustCompile(`(?m)^source_filename.*\n`)
	for _, encoding := range []bitcode.Encoding{{}, oddEncoding(), stale} {
		got, want := asLLVMSeesIt(t, mustAssemble(t, text, encoding)), asLLVMSeesIt(t, text)
		sameText(t, fileName.ReplaceAllString(got, ""), fileName.ReplaceAllString(want, ""))
	}
}

func TestWhatDXILLacks(t *testing.T) {
	for text, want := range map[string]string{
		"@g = global ptr null":                                              "1:13: DXIL has no opaque pointers",
		"define void @f() { %x = fneg float 1.0 ret void }":                 "1:25: DXIL's bitcode cannot hold the instruction fneg",
		"declare void @f(i8 noundef)":                                       "1:14: DXIL's bitcode cannot hold the attribute \"noundef\"",
		"declare void @f() #1":                                              "1:19: undefined attribute group",
		"@g = addrspace(texel) global i32 0":                                "has only a name",
		"@g = global u32 0":                                                 "a type with a sign",
		`define void @f() { fence syncscope("agent") acquire unreachable }`: "a named synchronisation scope",
		"!0 = !DIFile(filname: \"a\")":                                      "did you mean filename?",
	} {
		if _, err := Assemble(text, bitcode.Encoding{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
	if _, err := Disassemble(reftool.Run(t, []byte("@g = global i8 0"), "llvm-as")); err == nil || !strings.Contains(err.Error(), "later LLVM") {
		t.Errorf("current bitcode: %v", err)
	}
}

func TestEqualConstantsAreWrittenOnce(t *testing.T) {
	const text = "@a = global i8 undef @b = global i8 poison @c = global {[1 x i8]} {[1 x i8] [i8 0]} @d = global {[1 x i8]} zeroinitializer"
	got := exactListing(t, mustAssemble(t, text, bitcode.Encoding{})).Text
	if strings.Count(got, "undef") != 2 || strings.Count(got, "zeroinitializer") != 2 {
		t.Error(got)
	}
}

func TestClashingNamesAreInexact(t *testing.T) {
	m := ir.NewModule()
	m.NewGlobal("g", m.I8, 0)
	m.NewGlobal("g", m.I32, 0)
	data, _ := bitcode.Write(m, bitcode.Encoding{})
	if listing, err := Disassemble(data); err != nil || listing.Inexact == nil || !strings.Contains(listing.Text, "@g.1 =") {
		t.Fatal(listing, err)
	}
}

func TestHugeTextIsRefused(t *testing.T) {
	m := ir.NewModule()
	doubled := m.I8
	for range 100 {
		doubled = m.Tuple(doubled, doubled)
	}
	m.NewGlobal("g", doubled, 0)
	for padding, want := range map[int]container.Limit{0: container.TextGrowth, 100 << 10: container.TextExcess} {
		m.SetNamedMetadata("padding", m.MDTuple(m.MDString(strings.Repeat("x", padding))))
		data, _ := bitcode.Write(m, bitcode.Encoding{})
		_, err := Disassemble(data)
		if over, _ := errors.AsType[*container.LimitError](err); over == nil || over.Limit != want {
			t.Errorf("got %v, want the limit on the %s", err, want.Name)
		}
	}
}

func TestDamagedBitcodeKeepsThePromise(t *testing.T) {
	random, exact := rand.New(rand.NewPCG(1, 2)), 0
	for _, name := range []string{"tour.ll", "debug.ll"} {
		whole := mustAssemble(t, sample(t, name), bitcode.Encoding{})
		for range 1500 {
			data := bytes.Clone(whole)
			for range 1 + random.IntN(2) {
				data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			}
			if checkListing(t, data) {
				exact++
			}
		}
		for size := 0; size < len(whole); size += 7 {
			if _, err := Disassemble(whole[:size]); !errors.As(err, new(*container.Error)) {
				t.Fatalf("%d of %d bytes: %v", size, len(whole), err)
			}
		}
	}
	if exact < 100 {
		t.Errorf("only %d damaged modules were exact, which tests little", exact)
	}
}

// programs returns the bitcode in a container, by part.
func programs(t *testing.T, file []byte) map[string][]byte {
	c, err := dxbc.Parse(file)
	if err != nil {
		t.Fatal(err)
	}
	found := map[string][]byte{}
	for _, part := range c.Parts {
		if program, ok := part.Body.(*dxbc.Program); ok {
			found[part.Name] = program.Bitcode
		}
	}
	return found
}

func TestDXCOutput(t *testing.T) {
	for _, flags := range []string{"-O3", "-Od", "-O3 -Zi -Qembed_debug", "-Od -Zi -Qembed_debug"} {
		path := filepath.Join(t.TempDir(), "out.dxil")
		reftool.Run(t, nil, "dxc", append(strings.Fields(flags+" -T lib_6_6 testdata/tour.hlsl -Fo"), path)...)
		file, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		shown := "DXIL"
		if strings.Contains(flags, "-Zi") {
			shown = "ILDB"
		}
		for tag, data := range programs(t, file) {
			if !checkListing(t, data) {
				t.Errorf("%s: %s is not exact", flags, tag)
			} else if tag == shown {
				_, theirs, _ := strings.Cut(string(reftool.Run(t, nil, "dxc", "-dumpbin", path)), "\ntarget datalayout")
				code := regexp.MustCompile(`(?m)  ?; (line:|var:|preds|[A-Z]).*$`)
				want := code.ReplaceAllString(strings.TrimSpace("target datalayout"+theirs), "")
				sameText(t, code.ReplaceAllString(strings.TrimSpace(exactListing(t, data).Text), ""), want)
			}
		}
	}
}

func FuzzDisassemble(f *testing.F) {
	f.Add(mustAssemble(f, sample(f, "tour.ll"), oddEncoding()))
	f.Add(mustAssemble(f, sample(f, "debug.ll"), bitcode.Encoding{}))
	f.Add([]byte(sample(f, "zig.bc")))
	f.Add([]byte(sample(f, "llvm23.bc")))
	f.Fuzz(func(t *testing.T, data []byte) { checkListing(t, data) })
}

// longShader returns a module of about 4n instructions.
func longShader(n int) string {
	var text strings.Builder
	text.WriteString("declare float @dx.op.tertiary.f32(i32, float, float, float)\ndefine float @main(float) {\n1:\n")
	for i, last := 2, 0; i < 4*n; i, last = i+4, i+2 {
		fmt.Fprintf(&text, "%%%d = fmul fast float %%%d, %d.5\n", i, last, i%300)
		fmt.Fprintf(&text, "%%%d = fcmp fast olt float %%%d, 0.0\n", i+1, i)
		fmt.Fprintf(&text, "%%%d = call float @dx.op.tertiary.f32(i32 46, float %%%d, float %%%d, float 1.0)\n", i+2, i, last)
		fmt.Fprintf(&text, "br label %%%d\n%[1]d:\n", i+3)
	}
	return text.String() + "ret float %0\n}\n"
}

func BenchmarkListing(b *testing.B) {
	for _, n := range []int{10, 3000, 30000} {
		text := longShader(n)
		data := mustAssemble(b, text, bitcode.Encoding{})
		b.Run(fmt.Sprint("Disassemble/", 4*n), func(b *testing.B) {
			for b.SetBytes(int64(len(data))); b.Loop(); {
				exactListing(b, data)
			}
		})
		b.Run(fmt.Sprint("Assemble/", 4*n), func(b *testing.B) {
			for b.SetBytes(int64(len(text))); b.Loop(); {
				mustAssemble(b, text, bitcode.Encoding{})
			}
		})
	}
}
