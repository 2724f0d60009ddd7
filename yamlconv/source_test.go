package yamlconv_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/yamlconv"
)

const pixelSource = `Source:
  Profile: ps_6_0
  Defines: [ SCALE=2 ]
  HLSL: |
    Buffer<float4> a, b;
    float4 main(float4 p : SV_Position, float2 u : UV0, float2 v : UV1, nointerpolation uint i : ID, out float depth : SV_Depth) : SV_Target {
      depth = u.x * u.y * v.x * v.y;
      return SCALE * p * a[i] * b[i];
    }
`

func TestKeysOverrideTheCompiledSource(t *testing.T) {
	for _, c := range []struct{ tag, keys, want string }{
		{"dxcontainer", "Parts: [ { Name: PSV0, PSVInfo: { DepthOutput: 0 } } ]", "Parts[PSV0].PSVInfo.DepthOutput: 1 > "},
		{"dxcontainer", "Parts: [ { Name: PSV0, PSVInfo: { Resources: [ {}, { Space: 2 } ] } } ]", "Parts[PSV0].PSVInfo.Resources[1].Space: 0 > 2"},
		{"dxcontainer", "Parts: [ { Name: ISG1, Signature: { Parameters: [ { Name: UV, Index: 1, Mask: 4 } ] } } ]",
			"Parts[ISG1].Signature.Parameters[2].Mask: 12 > 4"},
		{"dxcontainer", "Parts: [ { Name: PRIV, PrivateData: 01 } ]", "Parts[PRIV]: {Name: PRIV, PrivateData: 01}"},
		{"dxcontainer", "  Omit: [ Parts.SFI0 ]", "Parts[SFI0]: {Name: SFI0, Flags: {}} > "},
		{"dxcontainer", "Header: { Unsigned: true }", "Header.Unsigned: true"},
		{"dxcontainer", "Parts: [ { Name: SFI0, Flags: {} } ]", ""},
		{"spirv", "Version: 1.5", `Version: "1.0" > "1.5"`},
	} {
		plain := "--- !" + c.tag + "\n" + pixelSource
		if got := describe(t, build(t, plain), build(t, plain+c.keys)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.keys, got, c.want)
		}
	}
}

func TestSourceInLLVM(t *testing.T) {
	data := build(t, `--- !dxcontainer
Source:
  LLVM: |
    target triple = "dxil-pc-shadermodel6.3-compute"
    define void @main() "hlsl.shader"="compute" "hlsl.numthreads"="4,5,6" { ret void }
`)
	if text, err := yamlconv.Dump(data, yamlconv.DumpOptions{}); err != nil || !bytes.Contains(text, []byte("NumThreadsY:     5")) {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestSourceForAnAMDProcessor(t *testing.T) {
	const plain = `--- !hsaco
Target: gfx90a:xnack-
Source:
  LLVM: |
    target triple = "amdgcn-amd-amdhsa"
    define amdgpu_kernel void @main(ptr addrspace(1) %p) {
      store i32 1, ptr addrspace(1) %p
      ret void
    }
`
	overridden := build(t, plain+"Kernels: [ { Name: main, Metadata: { .language: HLSL } } ]")
	if got := describe(t, build(t, plain), overridden); got != "Kernels[main].Metadata.language: HLSL" {
		t.Errorf("got %q", got)
	}
}

func TestKeysThatDecideTheCodeReachTheCompiler(t *testing.T) {
	const lanes = "RWBuffer<uint> b; [numthreads(1, 1, 1)] void main() { b[0] = WaveGetLaneCount(); }"
	for keys, want := range map[string]string{
		"WaveSize: 64\nSource: { Profile: cs_6_0, HLSL: '" + lanes + "' }":     ", 64\n",
		"Relocatable: true\nSource: { LLVM: 'define void @f() { ret void }' }": "s_setpc_b64",
	} {
		text, err := yamlconv.Disassemble(build(t, "--- !hsaco\nTarget: gfx1100\n"+keys))
		if err != nil || !strings.Contains(text, want) {
			t.Errorf("%s: want %q, got %s, %v", keys, want, text, err)
		}
	}
}

func TestErrorsInSourceAreAtTheirPlaceInTheDocument(t *testing.T) {
	const dx = "--- !dxcontainer\n"
	for document, want := range map[string]string{
		dx + strings.Replace(pixelSource, "b[i]", "c[i]", 1):              "a.yaml:9:33: error: use of undeclared identifier 'c'",
		dx + "Source:\n  LLVM: |\n    define void @f() {\n      rut\n":    "a.yaml:5:7: ",
		dx + pixelSource + "Parts: [ { Name: PSV0, PSVInf: {} } ]":        `a.yaml:11:24: unknown key "PSVInf"; did you mean PSVInfo?`,
		dx + pixelSource + "  Omit: [ Parts.SFI1 ]":                       `a.yaml:11:17: no item is named "SFI1"`,
		dx + "Source: { LLVM: x, Entry: f }":                              `unknown key "Entry"`,
		dx + "Source: { HLSL: x, LLVM: x }":                               "expected either HLSL or LLVM",
		dx + "Source: { Profile: ps_9, HLSL: x }":                         `a.yaml:2:20: Profile: "ps_9" is not a profile`,
		dx + "Source: { HLSL: x }":                                        "HLSL needs a profile",
		dx + "Source: { Environment: vulkan1.1 }":                         `unknown key "Environment"`,
		"--- !hsaco\n" + pixelSource:                                      `missing key "Target"`,
		"--- !offload-bundle\n" + pixelSource:                             `unknown key "Source"`,
		dx + "Signatures: { Stage: Vertex, Patch: [ { Name: A } ] }":      "a.yaml:2:39: Patch: the Vertex stage has no such signature",
		dx + "Signatures: { Stage: Pixel, Outputs: [ { Name: COLOR } ] }": "the semantic COLOR is not valid for a pixel shader output",
	} {
		if _, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{File: "a.yaml"}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSourceReadsFilesOnlyIfAllowed(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "main.h"), []byte("[numthreads(1, 1, 1)] void main() {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"main.h", filepath.ToSlash(filepath.Join(folder, "main.h"))} {
		document := fmt.Appendf(nil, "--- !spirv\nSource:\n  Profile: cs_6_0\n  HLSL: |\n    #include %q\n", name)
		for _, allowed := range []bool{false, true} {
			if _, err := yamlconv.Build(document, yamlconv.BuildOptions{File: filepath.Join(folder, "a.yaml"), Includes: allowed}); (err == nil) != allowed {
				t.Errorf("%s with Includes %v: got %v", name, allowed, err)
			}
		}
	}
}

func TestSourceCannotIncludeFromOutsideItsFolder(t *testing.T) {
	folder := t.TempDir()
	outside := filepath.Join(folder, "main.h")
	if err := os.WriteFile(outside, []byte("[numthreads(1, 1, 1)] void main() {}"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"../main.h", filepath.ToSlash(outside)} {
		document := fmt.Appendf(nil, "--- !spirv\nSource:\n  Profile: cs_6_0\n  HLSL: |\n    #include %q\n", name)
		_, err := yamlconv.Build(document, yamlconv.BuildOptions{File: filepath.Join(folder, "inner", "a.yaml"), Includes: true})
		if !strings.Contains(fmt.Sprint(err), "only files in or below its own folder") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

// The compiler's parts are the reference for those that Signatures gives.
func TestSignaturesGiveWhatTheCompilerDoes(t *testing.T) {
	declared := build(t, `--- !dxcontainer
Signatures:
  Stage: Pixel
  Inputs: [ { Name: SV_Position }, { Name: UV, Cols: 2 }, { Name: UV, Index: 1, Cols: 2 }, { Name: ID, CompType: UInt32, Cols: 1 } ]
  Outputs: [ { Name: SV_Target }, { Name: SV_Depth, Cols: 1 } ]
Parts:
  - { Name: PSV0, PSVInfo: { EntryName: main, NameLayout: DXC } }
`)
	compiled := build(t, "--- !dxcontainer\n"+pixelSource+
		"  Omit: [ Parts.SFI0, Parts.STAT, Parts.HASH, Parts.DXIL, Parts.PSV0.PSVInfo.Resources, Parts.PSV0.PSVInfo.InputOutputMap ]")
	if got := describe(t, compiled, declared); got != "" {
		t.Error(got)
	}
}

func TestPartsOverrideSignatures(t *testing.T) {
	const signatures = "--- !dxcontainer\nSignatures: { Stage: Vertex, Inputs: [ { Name: A, StartRow: 3, StartCol: 1, Cols: 2 } ] }\n"
	stated := signatures + "Parts: [ { Name: ISG1, Signature: { Parameters: [] } }, { Name: OSG1 }, { Name: PSV0 } ]"
	want := "Parts[ISG1].Signature.Parameters[A]: {Name: A, Index: 0, CompType: Float32, Register: 3, Mask: 6, ExclusiveMask: 6} > "
	if got := describe(t, build(t, signatures), build(t, stated)); got != want {
		t.Errorf("got %q", got)
	}
}
