package yamlconv_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func TestDocumentsThatAskForTooMuch(t *testing.T) {
	const hsaco = "--- !hsaco\nTarget: gfx1100\n"
	for _, text := range []string{
		"--- !dxcontainer\nParts: [ { Name: ABCD, Size: 1000000000 }, { Name: EFGH, Size: 1000000000 } ]",
		hsaco + "Variables: [ { Name: a, Size: 1000000000 }, { Name: b, Size: 1000000000 } ]",
		"--- !offload-bundle\nAlign: 0x40000000\nEntries: [ { ID: a, Object: { Content: AA } } ]",
	} {
		_, err := yamlconv.Build([]byte(text), yamlconv.BuildOptions{})
		if err == nil || !strings.Contains(err.Error(), container.FileSize.Name) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	_, err := yamlconv.Build([]byte(hsaco+"Kernels: [ { Name: k, Code: '.fill 250000000, 4, 0' } ]"), yamlconv.BuildOptions{})
	if err == nil || !strings.Contains(err.Error(), container.CodePadding.Name) {
		t.Errorf(".fill: got %v", err)
	}
}

func TestADumpThatCouldNotBeBuilt(t *testing.T) {
	data := make([]byte, container.FileSize.Max/2+1) // its pages are never touched
	copy(data, "\x7fELF")
	if _, err := yamlconv.Dump(data, yamlconv.DumpOptions{}); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}

// Each binary here is small and stands for a text of hundreds of megabytes, which must not be made.
func TestADumpStopsAtTheLimit(t *testing.T) {
	const limit, most = 2 << 20, 40 << 20
	long := strings.Repeat("n", 100_000)
	for name, text := range map[string]string{
		"a SPIR-V name": "--- !spirv\nCode: |\n  OpName %1 \"" + long[:250] + "\"\n  %1 = OpTypeInt 32 0\n" +
			strings.Repeat("  OpGroupDecorate"+strings.Repeat(" %1", 1000)+"\n", 450),
		"a label": "--- !hsaco\nTarget: gfx1100\nFunctions:\n  - Code: |\n      " + long + ":\n      .L0:\n" +
			strings.Repeat("      s_branch .L0\n", 2000),
		"an ELF symbol": "--- !ELF\nFileHeader: { Machine: EM_X86_64 }\nSymbols: [ { Name: " + long + " } ]\n" +
			"Sections:\n  - Name: .rela\n    Type: SHT_RELA\n    Link: .symtab\n    Relocations:\n" +
			strings.Repeat("      - { Symbol: 1, Type: R_X86_64_64 }\n", 2000),
		"model 5 indentation": "--- !dxcontainer\nParts:\n  - Name: SHEX\n    Code: |\n      cs_5_0\n" +
			strings.Repeat("      loop\n", 400_000),
	} {
		t.Run(name, func(t *testing.T) {
			data, err := yamlconv.Build([]byte(text), yamlconv.BuildOptions{})
			if err != nil {
				t.Fatal(err)
			}
			lower(t, &container.FileSize, limit)
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err = yamlconv.Dump(data, yamlconv.DumpOptions{})
			if runtime.ReadMemStats(&after); !container.IsLimit(err) || after.TotalAlloc-before.TotalAlloc > most {
				t.Errorf("got %v after allocating %d bytes", err, after.TotalAlloc-before.TotalAlloc)
			}
		})
	}
}
