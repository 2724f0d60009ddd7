package yamlconv_test

import (
	"bytes"
	"fmt"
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
			data := build(t, text)
			lower(t, &container.FileSize, limit)
			var err error
			if cost := allocated(func() { _, err = yamlconv.Dump(data, yamlconv.DumpOptions{}) }); !container.IsLimit(err) || cost > most {
				t.Errorf("got %v after allocating %d bytes", err, cost)
			}
		})
	}
}

// allocated returns how many bytes a job allocates.
func allocated(job func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	job()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// A forecast refuses a dump that is a little too large before making its text, and lets one through that just fits.
func TestADumpIsForeseen(t *testing.T) {
	code := strings.Repeat("v_add_f32 v0, v1, v2\\nv_fma_f32 v10, v11, 0x12345, v13\\ns_waitcnt vmcnt(0)\\n", 10_000)
	object := `{ Format: hsaco, Target: gfx1100, Functions: [ { Name: f, Code: "` + code + `" } ],
		Variables: [ { Name: zeros, Size: 300000 } ] }`
	var tiny strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&tiny, `{ Name: function_%d, Code: "v_add_f32 v0, v1, v2\nv_mov_b32 v1, v0\ns_setpc_b64 s[30:31]" }, `, i)
	}
	var branches strings.Builder
	for i := range 40_000 {
		fmt.Fprintf(&branches, `s_cbranch_scc0 .L%d\n.L%[1]d:\n`, i)
	}
	entries := `[ { ID: a, Object: ` + object + ` }, { ID: b, Object: ` + object + ` } ]`
	for name, text := range map[string]string{
		"a code object": object,
		"a bundle":      `{ Format: offload-bundle, Entries: ` + entries + ` }`,
		"a bundle in a bundle": `{ Format: offload-bundle, Entries: [ { ID: inner, Object: { Format: offload-bundle, Entries: ` +
			entries + ` } } ] }`,
		"tiny functions": `{ Format: hsaco, Target: gfx1100, Functions: [ ` + tiny.String() + ` ] }`,
		"branches":       `{ Format: hsaco, Target: gfx1100, Functions: [ { Name: f, Code: "` + branches.String() + `s_endpgm" } ] }`,
		"a host binary": `{ Format: ELF, FileHeader: { Machine: EM_X86_64, Type: ET_REL }, Sections: [
			{ Name: .hip_fatbin, Type: SHT_PROGBITS, Bundles: [ { Entries: ` + entries + ` }, { Offset: 0x100000, Entries: ` + entries + ` } ] } ] }`,
	} {
		t.Run(name, func(t *testing.T) { wantForeseen(t, build(t, text)) })
	}
}

func TestMetadataIsForeseen(t *testing.T) {
	for arguments, kernels := range map[int]int{10: 2500, 40: 700} {
		var list strings.Builder
		args := strings.Repeat("{ .size: 8, .value_kind: by_value }, ", arguments)
		for i := range kernels {
			fmt.Fprintf(&list, "{ Name: k%d, Code: s_endpgm, Metadata: { .args: [ %s] } }, ", i, args)
		}
		object := `{ Format: hsaco, Target: gfx1100, Kernels: [ ` + list.String() + ` ] }`
		for name, text := range map[string]string{"alone": object, "bundled": `{ Format: offload-bundle, Entries: [ { ID: a, Object: ` + object + ` } ] }`} {
			t.Run(fmt.Sprint(arguments, " arguments ", name), func(t *testing.T) { wantForeseen(t, build(t, text)) })
		}
	}
}

func wantForeseen(t *testing.T, data []byte) {
	t.Run("YAML", func(t *testing.T) { wantForeseenAs(t, data, yamlconv.DumpOptions{}) })
	t.Run("JSON", func(t *testing.T) { wantForeseenAs(t, data, yamlconv.DumpOptions{JSON: true}) })
}

func wantForeseenAs(t *testing.T, data []byte, opts yamlconv.DumpOptions) {
	t.Helper()
	whole, err := yamlconv.Dump(data, opts)
	if err != nil {
		t.Fatal(err)
	}
	lower(t, &container.FileSize, len(whole)*104/100)
	if _, err := yamlconv.Dump(data, opts); err != nil {
		t.Errorf("with room to spare: %v", err)
	}
	lower(t, &container.FileSize, len(whole)*96/100)
	if cost := allocated(func() { _, err = yamlconv.Dump(data, opts) }); !container.IsLimit(err) || cost > len(whole) {
		t.Errorf("got %v after allocating %d bytes for a text of %d", err, cost, len(whole))
	}
}

func TestCodePastItsLimit(t *testing.T) {
	module := build(t, "--- !spirv\nCode: OpCapability Shader")
	const entry = "{ ID: a, Object: { Format: spirv, Code: OpCapability Shader } }"
	both := build(t, "--- !offload-bundle\nEntries: [ "+entry+", "+entry+" ]")
	lower(t, &container.SPIRVSize, 2*len(module)-1)
	if _, err := yamlconv.Dump(both, yamlconv.DumpOptions{}); !container.IsLimit(err) {
		t.Errorf("SPIR-V in a bundle: got %v", err)
	}
	lower(t, &container.SPIRVSize, len(module)-1)
	if _, err := yamlconv.Dump(module, yamlconv.DumpOptions{}); !container.IsLimit(err) {
		t.Errorf("SPIR-V: got %v", err)
	}

	const part = `{ Name: SHEX, Code: "cs_5_0\nret" }`
	data := build(t, "--- !dxcontainer\nParts: [ "+part+", "+part+" ]")
	lower(t, &container.ProgramSize, 20)
	var warning error
	text, err := yamlconv.Dump(data, yamlconv.DumpOptions{Warn: func(err error) { warning = err }})
	if err != nil || !strings.Contains(fmt.Sprint(warning), container.ProgramSize.Name) ||
		strings.Count(string(text), "cs_5_0") != 1 || !bytes.Equal(build(t, string(text)), data) {
		t.Errorf("only the first part should be text, but got %v, %v and\n%s", err, warning, text)
	}
}

// The second container is refused before it is made.
func TestBinariesInOneDocumentShareTheLimit(t *testing.T) {
	const object = "{ Format: dxcontainer, Parts: [ { Name: PRIV, Size: 6000000 } ] }"
	const entry = "  - { ID: a, Object: " + object + " }\n"
	lower(t, &container.FileSize, 10_000_000)
	var err error
	cost := func(text string) int {
		return allocated(func() { _, err = yamlconv.Build([]byte(text), yamlconv.BuildOptions{}) })
	}
	one, both := cost(object), cost("--- !offload-bundle\nEntries:\n"+entry+entry)
	if !strings.Contains(fmt.Sprint(err), container.FileSize.Name) || both > one*3/2 {
		t.Errorf("got %v after allocating %d bytes, where one container takes %d", err, both, one)
	}
}
