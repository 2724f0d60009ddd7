package dxdoc_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/internal/doctest"
)

// The documents in testdata are written as dump writes them.
func document(t testing.TB, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".yaml"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

var documents = []string{"pixel", "hull", "odd", "library", "model5", "debug"}

func build(t testing.TB, text string) []byte {
	t.Helper()
	data, err := yamlconv.Build([]byte(text), yamlconv.BuildOptions{File: "in.yaml"})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return data
}

func dump(t testing.TB, data []byte, opts yamlconv.DumpOptions) string {
	t.Helper()
	text, err := yamlconv.Dump(data, opts)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// replace edits a document, which must have old.
func replace(t *testing.T, text, old, replacement string) string {
	t.Helper()
	if !strings.Contains(text, old) {
		t.Fatalf("no %q in\n%s", old, text)
	}
	return strings.Replace(text, old, replacement, 1)
}

func TestDocumentsComeBack(t *testing.T) {
	for _, name := range documents {
		want := document(t, name)
		if got := dump(t, build(t, want), yamlconv.DumpOptions{Warn: func(err error) { t.Error(err) }}); got != want {
			t.Errorf("%s is dumped as\n%s", name, got)
		}
	}
}

func TestDamageSurvives(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range documents {
		whole := build(t, document(t, name))
		doctest.Rebuilds(t, whole)
		for range 60 {
			data := slices.Clone(whole)
			data[random.IntN(len(data))] ^= 1 << random.IntN(8)
			doctest.Rebuilds(t, data)
		}
		doctest.Rebuilds(t, whole[:len(whole)*2/3])
	}
}

func TestAStageWiderThanPSV0s(t *testing.T) {
	doctest.Rebuilds(t, build(t, `--- !dxcontainer
Parts:
  - { Name: PSV0, PSVInfo: { Version: 0, ShaderStage: 0x1234 } }
  - { Name: DXIL, Content: 60003412 }
`))
}

func FuzzDump(f *testing.F) {
	for _, name := range documents {
		f.Add(build(f, document(f, name)))
	}
	f.Fuzz(doctest.Rebuilds)
}

func TestTruncatedFileKeepsItsWholeParts(t *testing.T) {
	data := build(t, document(t, "pixel"))
	var warnings []string
	text := dump(t, data[:len(data)-8], yamlconv.DumpOptions{Warn: func(err error) { warnings = append(warnings, err.Error()) }})
	if len(warnings) != 1 || !strings.Contains(warnings[0], "bytes are needed") || !strings.Contains(text, "EntryName:") {
		t.Errorf("got %q and\n%s", warnings, text)
	}
}

func TestEditToAnOddFile(t *testing.T) {
	text := replace(t, document(t, "odd"), "Name: UV, Index: 1", "Name: LONGER, Index: 1")
	c, err := dxbc.Parse(build(t, text))
	if err != nil || c.Damage != nil || c.Checksum.Stated {
		t.Fatalf("got %+v, %v", c, err)
	}
	if dxbc.Find[*dxbc.Signature](c, "ISG1").Parameters[0].Name != "LONGER" || string(c.Parts[1].Gap) != "\xab\xab\xab" {
		t.Errorf("got %+v", c.Parts)
	}
}

func TestUndersizedFileComesBack(t *testing.T) {
	doctest.Rebuilds(t, build(t, "--- !dxcontainer\nHeader: {FileSize: 40}\nParts: [{Name: SFI0}]"))
}

func TestCountsFollowTheCode(t *testing.T) {
	const before = `--- !dxcontainer
Parts:
  - Name: SHEX
    Code: |
      gs_5_0
      dcl_maxout 3
      dcl_temps 1
      add r0.x, r0.x, r0.x
      ret
  - Name: STAT
    Statistics: {Instructions: 2, TempRegisters: 1, FloatInstructions: 1, MovInstructions: 7, MaxOutputVertices: 3}
`
	text := dump(t, build(t, before), yamlconv.DumpOptions{})
	text = replace(t, text, "add r0.x, r0.x, r0.x", "mov r1.x, r0.x\n      emit")
	text = replace(t, replace(t, text, "dcl_temps 1", "dcl_temps 2"), "dcl_maxout 3", "dcl_maxout 6")
	c, _ := dxbc.Parse(build(t, text))
	want := dxbc.Statistics{
		dxbc.CounterInstructions: 3, dxbc.CounterTempRegisters: 2, dxbc.CounterMovInstructions: 8,
		dxbc.CounterEmitInstructions: 1, dxbc.CounterMaxOutputVertices: 6, dxbc.NumCounters - 1: 0,
	}
	if got := *dxbc.Find[*dxbc.Statistics](c, "STAT"); !slices.Equal(got, want) {
		t.Errorf("got %v from\n%s", got, text)
	}
}

func TestSignaturesLeaveTheCodeInItsPart(t *testing.T) {
	c, _ := dxbc.Parse(build(t, "--- !dxcontainer\nSignatures: {Stage: Pixel}\nParts: [{Name: SHEX, Code: ps_5_0}]"))
	if code := dxbc.Find[dxbc.Raw](c, "SHEX"); len(code) != 8 {
		t.Errorf("got %x", code)
	}
}

func TestUncheckableDigestsPass(t *testing.T) {
	text := "--- !dxcontainer\nHeader: {Hash: '" + strings.Repeat("02", 16) + "'}\nParts:\n- Name: ILDB\n" +
		"- {Name: HASH, Hash: {IncludesSource: true, Digest: " + strings.Repeat("AB", 16) + "}}"
	data, err := yamlconv.Build([]byte(text), yamlconv.BuildOptions{Warn: func(err error) { t.Error(err) }})
	if err != nil || data[4] != 2 || data[len(data)-1] != 0xAB {
		t.Errorf("got %x, %v", data, err)
	}
}

func TestOriginalBitcodeYieldsToAnEdit(t *testing.T) {
	c, _ := dxbc.Parse(build(t, document(t, "pixel")))
	program := dxbc.Find[*dxbc.Program](c, "DXIL")
	program.Bitcode = append(slices.Clone(program.Bitcode), 0, 0, 0, 0)
	padded, _ := c.MarshalBinary()

	text := dump(t, padded, yamlconv.DumpOptions{})
	if !bytes.Equal(build(t, replace(t, text, "ret void", "ret void ; a remark")), padded) {
		t.Errorf("a comment changes the bitcode of\n%s", text)
	}
	want := build(t, replace(t, document(t, "pixel"), "2.500000e-01", "3.0"))
	if !bytes.Equal(build(t, replace(t, text, "2.500000e-01", "3.0")), want) {
		t.Error("the edit does not win")
	}
}

func TestMessages(t *testing.T) {
	for _, c := range []struct{ parts, want string }{
		{"- Name: DX", `error in.yaml:3:9: Name: "DX" does not have four characters`},
		{"- {Name: SFI0, Signature: {}}", `error in.yaml:3:16: unknown key "Signature"`},
		{"- {Name: SFI0, Flags: {}, Content: ''}", "error in.yaml:3:36: Content: the part has its content under another key"},
		{"- {Name: ISGN, Signature: {Parameters: [{Stream: 1}]}}", `unknown key "Stream"`},
		{"- {Name: PSV0, PSVInfo: {SigInputElements: [{StartCol: 4}]}}", "StartCol: 4 is out of range (0 to 3)"},
		{"- {Name: SRCI, SourceInfo: {Names: {Entries: [{FileName: a}]}}}", "there are 1 names, but 0 contents"},
		{"- Name: SHEX\n  Code: |\n    ps_5_0\n    mvo r0.x, r1.x", "error in.yaml:6:5: "},
		{"- Name: DXIL\n  Program:\n    Code: |\n      define i32 @f() {\n        ret i32 %x\n      }", "error in.yaml:7:17: "},
		{"- {Name: SFI0, Flags: {}, Size: 12}", "warning in.yaml:3:33: Size: the Size of SFI0 is stated as 12, but computes to 8"},
		{"- {Name: PSV0, PSVInfo: {InputOutputMap: [[1]]}}", "the length of InputOutputMap is stated as 1, but computes to 0"},
		{"- {Name: HASH, Hash: {Digest: " + strings.Repeat("AB", 16) + "}}\n- Name: DXIL", "warning in.yaml:3:31: Digest: the shader hash"},
		{"- {Name: RDAT, RuntimeData: {Functions: [{ShaderKind: Pixel, Entry: {NumThreads: [1]}}]}}", "no room for NumThreads"},
		{"- {Name: STAT, Statistics: {Baseline: []}}", "Baseline: the container has no model 4 or 5 code"},
		{"- {Name: RDEF, Definitions: {Buffers: [{Variables: [{Name: x, Size: 1, Default: 0102}]}]}}", "has 2 bytes, but its size is 1"},
		{"- Name: HASH\nHeader: {PartOffsets: [36, 40]}", "there are 2 offsets for 1 parts"},
	} {
		got := ""
		opts := yamlconv.BuildOptions{File: "in.yaml", Warn: func(err error) { got += "warning " + err.Error() }}
		if _, err := yamlconv.Build([]byte("--- !dxcontainer\nParts:\n"+c.parts+"\n"), opts); err != nil {
			got += "error " + err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.parts, got, c.want)
		}
	}
}

func TestDisassemble(t *testing.T) {
	for name, want := range map[string][]string{"pixel": {"define void @main()"}, "model5": {"lib_5_0\n", "ps_4_0\n"}} {
		text, err := yamlconv.Disassemble(build(t, document(t, name)))
		for _, piece := range want {
			if !strings.Contains(text, piece) || strings.Contains(text, "Parts:") {
				t.Errorf("%s: got %v\n%s", name, err, text)
			}
		}
	}
	if _, err := yamlconv.Disassemble(build(t, document(t, "odd"))); err == nil {
		t.Error("a container with no code has a listing")
	}
}

func BenchmarkDump(b *testing.B) {
	data := build(b, document(b, "pixel"))
	for b.Loop() {
		dump(b, data, yamlconv.DumpOptions{})
	}
}

func BenchmarkBuild(b *testing.B) {
	text := document(b, "pixel")
	for b.Loop() {
		build(b, text)
	}
}

func TestLLVMsKeysForNoFlag(t *testing.T) {
	const text = `--- !dxcontainer
Parts:
  - Name: RTS0
    RootSignature:
      Version: 3
      None: true
      Parameters:
        - { ParameterType: CBV, Descriptor: { NONE: true } }
        - { ParameterType: DescriptorTable, Table: { Ranges: [ { RangeType: SRV, NONE: false } ] } }
      Samplers: [ { SAMPLER_FLAG_NONE: true } ]
`
	without := regexp.MustCompile(`(?i)\w*none: \w+`).ReplaceAllString(text, "")
	if !bytes.Equal(build(t, text), build(t, without)) {
		t.Error("the keys change the file")
	}
}
