package yamlconv_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func build(t *testing.T, document string) []byte {
	t.Helper()
	data, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// describe puts differences on one line each.
func describe(t *testing.T, a, b []byte) string {
	t.Helper()
	differences, err := yamlconv.Diff(a, b)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, d := range differences {
		lines = append(lines, d.Path+": "+d.Hunks+d.Note+strings.TrimPrefix(d.Old+" > "+d.New, " > "))
	}
	return strings.Join(lines, "\n")
}

func TestSettingNothingChangesNothing(t *testing.T) {
	paths, _ := filepath.Glob("inspect/testdata/*.yaml")
	for _, path := range paths {
		text, _ := os.ReadFile(path)
		whole := build(t, string(text))
		for _, data := range [][]byte{whole, whole[:len(whole)/2], whole[:len(whole)-1], append(whole[:len(whole):len(whole)], 1)} {
			if same, err := yamlconv.Set(data, nil, yamlconv.BuildOptions{}); err != nil || !bytes.Equal(same, data) {
				t.Errorf("%s, %d of its bytes: %v", path, len(data), err)
			}
		}
	}
	if len(paths) == 0 {
		t.Error("there are no samples")
	}
}

const parts = `--- !dxcontainer
Parts:
  - { Name: SFI0, Flags: { Doubles: true } }
  - { Name: ILDN, DebugName: { DebugName: a.pdb } }
  - Name: ISG1
    Signature: { Parameters: [ { Name: A, Register: 0 }, { Name: A, Index: 1, Register: 1 }, { Name: B, Register: 2 } ] }
  - { Name: PRIV, PrivateData: 00112233445566778899AABBCCDDEEFF00112233445566778899AABBCCDDEEFF00112233 }
`

const kernels = `--- !hsaco
Target: gfx1100
Kernels:
  - { Name: a.b, Code: s_endpgm, Metadata: { .language: C } }
  - { Name: c, Code: s_endpgm }
`

func TestSetAndDiff(t *testing.T) {
	for _, c := range []struct{ document, assignment, want string }{
		{parts, "Parts[SFI0].Flags.WaveOps=true", "Parts[SFI0].Flags.WaveOps: true"},
		{parts, "Parts.0.Flags.Doubles=<none>", "Parts[SFI0].Flags.Doubles: true > "},
		{parts, "Header.Version.Minor=2", "Header.Version.Major: 1\nHeader.Version.Minor: 2"},
		{parts, "Parts[ILDN].DebugName.DebugName=x: y=#1", "Parts[ILDN].DebugName.DebugName: a.pdb > x: y=#1"},
		{parts, "Parts[ILDN].DebugName.DebugName=null", "Parts[ILDN].DebugName.DebugName: a.pdb > null"},
		{parts, "Parts[ILDN]=<none>", "Parts[ILDN]: {Name: ILDN, DebugName: {DebugName: a.pdb}} > "},
		{parts, "Parts[+]={Name: XYZW, Content: CAFE}", "Parts[XYZW]: {Name: XYZW, Content: CAFE}"},
		{parts, "Parts[ISG1].Signature.Parameters[1].Mask=3", "Parts[ISG1].Signature.Parameters[1].Mask: 0 > 3"},
		{parts, "Parts[ISG1].Signature.Parameters[B].Name=C", "Parts[ISG1].Signature.Parameters[B].Name: B > C"},
		{parts, "Parts[PRIV].PrivateData=00112233445566778899AABBCCDDEEFF00112233445566778899AABBCCDDEEFF00112244",
			"Parts[PRIV].PrivateData: 1 of 36 bytes differ, the first at 0x23"},
		{parts, "Header.Hash=<none>", ""},
		{kernels, "Kernels[a.b].Metadata.language=17", `Kernels[a.b].Metadata.language: C > "17"`},
		{kernels, "Kernels[c].Metadata.vgpr_spill_count=17", "Kernels[c].Metadata.vgpr_spill_count: 17"},
		{kernels, "Kernels[c].Metadata.absent=<none>", ""},
		{kernels, "Metadata[my.key]=[1, x]", "Metadata[my.key]: [1, x]"},
		{kernels, "Kernels[c].Code=s_nop 0\ns_endpgm", "Kernels[c].Code: @@ -1,1 +1,2 @@\n+s_nop 0\n s_endpgm\n"},
	} {
		before := build(t, c.document)
		after, err := yamlconv.Set(before, []string{c.assignment}, yamlconv.BuildOptions{})
		if err != nil {
			t.Errorf("%s: %v", c.assignment, err)
		} else if got := describe(t, before, after); got != c.want {
			t.Errorf("%s: got %q, want %q", c.assignment, got, c.want)
		}
	}
}

func TestSetPointsAtTheFault(t *testing.T) {
	data := build(t, parts)
	for assignment, want := range map[string]string{
		"Parts":                                 "2:1: expected PATH=VALUE",
		"Parts[SFI0=1":                          `2:1: a "[" is not closed`,
		"Parts[SFI1].Flags={}":                  `2:6: no item is named "SFI1"; did you mean SFI0?`,
		"Parts[4]=<none>":                       "2:6: there is no item 4: the list has 4, numbered from 0",
		"Parts[SFI0].Flags.Double=true":         `2:19: unknown key "Double"; did you mean Doubles?`,
		"Parts[SFI0].Flags.Doubles=7":           `2:27: Doubles: expected true or false, found "7"`,
		"Parts[SFI0].Flags={Doubles":            "2:19: this '{' is never closed",
		"Parts[PRIV].PrivateData[0]=1":          "2:24: this is inside a single value, which can only be set as a whole",
		"Parts[ISG1].Signature.Parameters[A]=1": `2:33: items 0 and 1 are both named "A"; choose one by its number`,
		"Heder.Hash=<none>":                     `2:1: unknown key "Heder"; did you mean Header?`,
	} {
		if _, err := yamlconv.Set(data, []string{"Trailer=00", assignment}, yamlconv.BuildOptions{}); fmt.Sprint(err) != want {
			t.Errorf("%s: got %v, want %s", assignment, err, want)
		}
	}
}

func TestDiffPairsItemsByName(t *testing.T) {
	a := build(t, "--- !dxcontainer\nParts: [ { Name: AAAA, Content: 01 }, { Name: BBBB, Content: 02 } ]")
	b := build(t, "--- !dxcontainer\nParts: [ { Name: BBBB, Content: 03 }, { Name: AAAA, Content: 01 } ]")
	if got, want := describe(t, a, b), "Parts[BBBB].Content: 02 > 03\nParts: the order differs"; got != want {
		t.Errorf("got %q", got)
	}
	if got := describe(t, a, build(t, kernels)); got != "Format: dxcontainer > hsaco" {
		t.Errorf("got %q", got)
	}
	if _, err := yamlconv.Diff(a, []byte("text")); err == nil || !err.(*yamlconv.InputError).Second { //nolint:errorlint // it is documented
		t.Errorf("got %v", err)
	}
}

func TestDiffLeavesOutDebugMarks(t *testing.T) {
	text, err := os.ReadFile("testdata/frozen/hsaco-unwind-object.yaml")
	if err != nil {
		t.Fatal(err)
	}
	got := describe(t, build(t, strings.Replace(string(text), "s_nop 2", "", 1)), build(t, string(text)))
	if !strings.Contains(got, "+s_nop 2") || strings.Contains(got, "Functions[g]") || strings.Contains(got, "dwarf") {
		t.Errorf("got %s", got)
	}
}

func TestDiffSeesEveryChangedByte(t *testing.T) {
	for _, document := range []string{parts, "--- !spirv\nCode: |\n  %1 = OpTypeInt 32 0\n  %2 = OpConstant %1 7\n"} {
		before := build(t, document)
		for at := 4; at < len(before); at++ {
			after := bytes.Clone(before)
			if after[at] ^= 4; describe(t, before, after) == "" {
				t.Errorf("no difference at offset %d", at)
			}
		}
	}
}

func TestAnErrorIsPlacedOnceWithNoFileName(t *testing.T) {
	const document = "--- !spirv\nVersion: 1.3\nCode: |\n  OpNop\n  OpNope\n"
	for _, file := range []string{"", "a.yaml"} {
		_, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{File: file})
		if fault, ok := errors.AsType[*source.Error](err); !ok || fault.Line != 5 || fault.Column != 3 || fault.Text != "  OpNope" {
			t.Errorf("in %q: got %v", file, err)
		}
	}
}
