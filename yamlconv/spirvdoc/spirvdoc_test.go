package spirvdoc_test

import (
	"bytes"
	"flag"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/spirvbin"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	m.Run()
}

// manualExample returns the document that opens the manual page.
func manualExample(t *testing.T) string {
	page, err := os.ReadFile("../../docs/spirv.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ := strings.Cut(rest, "```")
	return example
}

func build(t rapid.TB, document string) []byte {
	t.Helper()
	data, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{})
	if err != nil {
		t.Fatalf("%v in\n%s", err, document)
	}
	return data
}

func dump(t rapid.TB, data []byte, json bool) string {
	t.Helper()
	document, err := yamlconv.Dump(data, yamlconv.DumpOptions{JSON: json})
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}

func TestManualExampleIsValid(t *testing.T) {
	reftool.Run(t, build(t, manualExample(t)), "spirv-val", "--target-env", "vulkan1.1", "-")
}

func TestNewNamesRaiseTheBound(t *testing.T) {
	data := build(t, strings.Replace(manualExample(t), "Code:", "SpareIDs: 3\nCode:", 1))
	edited := build(t, strings.Replace(dump(t, data, false), "  %void =", "  %flag = OpTypeBool\n  %void =", 1))
	reftool.Run(t, edited, "spirv-val", "-")
	listing := func(data []byte) string {
		return string(reftool.Run(t, data, "spirv-dis", "--raw-id", "--no-header", "--no-indent", "-"))
	}
	if got := strings.Replace(listing(edited), "%11 = OpTypeBool\n", "", 1); got != listing(data) {
		t.Errorf("more than the edit changed:\n%s", got)
	}
}

func TestAnyHeaderAndTextRoundTrips(t *testing.T) {
	pieces := []string{"\n", "\r\n", "\t", " ", "\"", "\\", "#", "---\n", "[[a=b]]", "\xff", "\u0085", "é", "; id %3", "\x1b"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "text"), "")
		m := spirvbin.Module{
			BigEndian:    rapid.Bool().Draw(t, "big"),
			Version:      spirvbin.Version(rapid.Uint32().Draw(t, "version") << 8),
			Tool:         spirvbin.Tool(rapid.Uint16().Draw(t, "tool")),
			ToolVersion:  rapid.Uint16().Draw(t, "tool version"),
			Bound:        rapid.Uint32().Draw(t, "bound"),
			Schema:       rapid.Uint32().Draw(t, "schema"),
			Instructions: []spirvbin.Instruction{{Op: spirvbin.OpString, Operands: spirvbin.AppendString([]uint32{7}, text)}},
			Trailer:      rapid.SliceOfN(rapid.Byte(), 0, 12).Draw(t, "trailer"),
		}
		data, err := m.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		document := dump(t, data, rapid.Bool().Draw(t, "json"))
		if !strings.Contains(document, "OpString") || !bytes.Equal(build(t, document), data) {
			t.Fatalf("this does not rebuild the module:\n%s", document)
		}
	})
}

func TestErrorsPointIntoTheDocument(t *testing.T) {
	for document, want := range map[string]string{
		"--- !spirv\nCode: |\n  OpNop\n  OpCapability Shadr\n": `in.yaml:4:16: unknown Capability "Shadr"; did you mean Shader?`,
		"--- !spirv\nVersion: 13\n":                            `in.yaml:2:10: Version: "13" is not a version such as 1.3`,
	} {
		if _, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{File: "in.yaml"}); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
