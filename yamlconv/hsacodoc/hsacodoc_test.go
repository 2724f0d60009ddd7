package hsacodoc_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/hsacodoc"
)

const kernel = `--- !hsaco
Target: gfx1100
Kernels:
  - Name: look_up
    Metadata:
      .args: [ { .size: 8, .value_kind: global_buffer } ]
      .odd: { 7: -1, half: 0.5, text: '12', empty: {}, nothing: null }
    Resources: [ num_vgpr, uses_vcc=1 ]
    Code: |
      s_getpc_b64 s[2:3]
      s_add_u32 s2, s2, table@pc@lo
      s_addc_u32 s3, s3, table@pc@hi
      again: v_mov_b32 v5, s2
      s_cbranch_scc0 again
      s_call_b64 s[4:5], "v0"
      s_endpgm
Functions:
  - { Name: v0, Binding: STB_LOCAL, Code: 's_setpc_b64 s[4:5]' }
Variables:
  - { Name: table, Content: '01020304' }
  - { Name: pointer, Section: .data, Size: 8, Relocations: [ { Symbol: table } ] }
`

func build(t *testing.T, document string) []byte {
	t.Helper()
	data, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{})
	if err != nil {
		t.Fatalf("%v\n%s", err, document)
	}
	return data
}

func dump(t *testing.T, data []byte, options yamlconv.DumpOptions) string {
	t.Helper()
	document, err := yamlconv.Dump(data, options)
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}

// words makes a document easy to search, whatever its alignment.
func words(document string) string { return strings.Join(strings.Fields(document), " ") }

func indent(text, by string) string {
	return by + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n"+by) + "\n"
}

// bundled lists the keys of a bundle that holds the kernel.
func bundled(more string) string {
	return more + "Entries:\n  - ID: hipv4-amdgcn-amd-amdhsa--gfx1100\n    Object:\n" +
		indent(strings.Replace(kernel, "--- !hsaco", "Format: hsaco", 1), "      ")
}

func host(fileType, size string) string {
	return "--- !ELF\nFileHeader: { Type: " + fileType + ", Machine: EM_X86_64 }\nSymbols: [ { Name: a, Section: .hip_fatbin } ]\n" +
		"Sections:\n  - Name: .hip_fatbin\n    Type: SHT_PROGBITS\n" + size + "    Bundles:\n      -\n" + indent(bundled("Align: 8\n"), "        ")
}

func samples() []string {
	unlisted := strings.Replace(kernel, ".odd:", "# .odd:", 1)
	return []string{
		kernel, kernel + "Relocatable: true\n", unlisted + "Version: 2\n",
		strings.Replace(unlisted, "    Resources", "    Stage: cs\n    Resources", 1) + "ABI: amdpal\nRelocatable: true\n",
		"--- !offload-bundle\n" + bundled("Align: 8\n"),
		"--- !offload-bundle\n" + bundled("Compression: { Method: zlib }\n"),
		host("ET_REL", ""),
	}
}

func TestDumpShowsTheKernel(t *testing.T) {
	for _, sample := range samples() {
		data := build(t, sample)
		text, err := yamlconv.Disassemble(data)
		if err != nil {
			t.Fatal(err)
		}
		for _, shown := range []string{dump(t, data, yamlconv.DumpOptions{}), text} {
			for _, want := range []string{"look_up", "s_add_u32 s2, s2, table@pc@lo", "s_cbranch_scc0 again", `s_call_b64 s[4:5], "v0"`} {
				if !strings.Contains(shown, want) {
					t.Errorf("no %q in\n%s", want, shown)
				}
			}
		}
	}
}

// Whatever the damage, a dump builds to the bytes that it came from.
func TestDamagedFilesComeBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, sample := range samples() {
		intact := build(t, sample)
		for round := range 150 {
			data := slices.Clone(intact)
			for range round % 4 {
				// Most bytes are padding, so aim near those that are not.
				at := 4 + random.IntN(len(data)-4)
				for at < len(data)-1 && data[at] == 0 {
					at++
				}
				data[min(max(at+random.IntN(3)-1, 24), len(data)-1)] ^= 1 << random.IntN(8)
			}
			options := yamlconv.DumpOptions{JSON: round%3 == 1, LLVM: round%7 == 6}
			if document := dump(t, data, options); !bytes.Equal(build(t, document), data) {
				t.Fatalf("this document builds other bytes:\n%s", document)
			}
		}
	}
}

func TestCountIsStatedOnce(t *testing.T) {
	document := dump(t, build(t, kernel), yamlconv.DumpOptions{})
	if strings.Count(document, "vgpr_count") != 1 || strings.Count(document, "look_up") != 1 {
		t.Fatalf("a fact is repeated:\n%s", document)
	}
	before, after, _ := strings.Cut(document, ".vgpr_count:")
	_, after, _ = strings.Cut(after, "\n")
	data := build(t, before+".vgpr_count: 40\n"+after)
	shown := words(string(reftool.Run(t, data, "llvm-readelf", "--notes", "--symbols", "-")) +
		string(reftool.Run(t, nil, "llvm-objdump", "-D", "-j.rodata", reftool.File(t, "a.hsaco", data))))
	for _, want := range []string{".vgpr_count: 40", "28 0 NOTYPE LOCAL DEFAULT ABS look_up.num_vgpr", ".amdhsa_next_free_vgpr 40"} {
		if !strings.Contains(shown, want) {
			t.Errorf("no %q in %s", want, shown)
		}
	}
}

func TestErrorsHavePositions(t *testing.T) {
	edited := func(from, to string) string { return strings.Replace(kernel, from, to, 1) }
	for document, want := range map[string]string{
		edited("gfx1100", "gfx1110"):                      "2:9: Target: unknown processor",
		edited("gfx1100", "gfx1100:xnack+"):               `gfx1100 has no setting "xnack+"`,
		edited("scc0 again", "scc0 agaim"):                "14:22: agaim is not defined; did you mean again?",
		edited("v_mov_b32", "v_mob_b32"):                  "13:14:",
		edited("      .odd:", "      .vgpr_count: 2\n#"):  "4:5: Kernels: look_up: the code needs 6 VGPRs",
		edited("Symbol: table", "Symbol: chair"):          "21:5:",
		edited("STB_LOCAL", "1"):                          "expected one of STB_LOCAL",
		kernel + "Sections: [ { Name: .text, Link: x } ]": "22:13:",
		host("ET_DYN", "    Size: 100\n"):                 `but section ".hip_fatbin" has 100`,
		host("ET_DYN", ""):                                "needs its Size",
	} {
		if _, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}

func TestBothNamesOfTheScratchBit(t *testing.T) {
	with := func(field string) []byte {
		return build(t, strings.Replace(kernel, "    Resources", "    Descriptor: { "+field+": 1 }\n    Resources", 1))
	}
	if !bytes.Equal(with("system_sgpr_private_segment_wavefront_offset"), with("enable_private_segment")) {
		t.Error("the two names give different bytes")
	}
}

func TestVersion2Kernels(t *testing.T) {
	kernels := hsacodoc.Version2Kernels(`---
Kernels:
  - Name: 12
    Attrs: { ReqdWorkGroupSize: [ 8, 4, 1 ] }
    Args: [ { Size: 4, Align: 4, ValueKind: ByValue }, { Size: 8, Align: 8, TypeName: 'int*' } ]
...`)
	if len(kernels) != 1 {
		t.Fatalf("got %d kernels", len(kernels))
	}
	k := kernels[0]
	if second := k.Get(".args").Items[1]; k.Get(".name").Text != "12" || second.Get(".offset").Uint() != 8 ||
		second.Get(".type_name").Text != "int*" || k.Get(".reqd_workgroup_size").Items[1].Uint() != 4 {
		t.Errorf("got %+v", k)
	}
	if hsacodoc.Version2Kernels("Kernels: "+strings.Repeat("[", 40000)) != nil {
		t.Error("text that is not YAML gives kernels")
	}
}

func TestAllowInvalid(t *testing.T) {
	data := build(t, strings.Replace(kernel, "      .odd:", "      .sgpr_count: 1\n#", 1)+"AllowInvalid: true\n")
	if document := dump(t, data, yamlconv.DumpOptions{}); !strings.Contains(words(document), "AllowInvalid: true") {
		t.Errorf("the dump would not build:\n%s", document)
	}
}
