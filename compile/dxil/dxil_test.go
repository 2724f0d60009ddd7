package dxil_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/dxinfo"
)

func finish(m *ir.Module, o dxil.Options) ([]byte, error) {
	c, err := dxil.Compile(m, o)
	if err != nil {
		return nil, err
	}
	return c.MarshalBinary()
}

// compileHLSL takes a profile such as ps_6_0, with the entry point after a colon unless it is main.
func compileHLSL(profile, text string, o dxil.Options) ([]byte, error) {
	return compileWith(hlsl.Options{}, profile, text, o)
}

func compileWith(front hlsl.Options, profile, text string, o dxil.Options) ([]byte, error) {
	profile, entry, _ := strings.Cut(profile, ":")
	parsed, err := hlsl.ParseProfile(profile)
	if err != nil {
		return nil, err
	}
	front.Profile, front.Entry, front.NarrowMinimum, front.DXILMatrices = parsed, entry, true, true
	m, _, err := hlsl.Compile("shader.hlsl", text, front)
	if err != nil {
		return nil, err
	}
	return finish(m, o)
}

func mustCompile(t testing.TB, profile, text string) []byte {
	t.Helper()
	data, err := compileHLSL(profile, text, dxil.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func compileLLVM(text string) ([]byte, error) {
	m, err := llvm.Parse("shader.ll", text)
	if err != nil {
		return nil, err
	}
	return finish(m, dxil.Options{Unoptimized: true})
}

// module returns LLVM IR with one entry point, for a target such as 6.0-pixel.
func module(target, body, metadata string) string {
	_, stage, _ := strings.Cut(target, "-")
	return `target triple = "dxil-pc-shadermodel` + target + `"
		define void @main() "hlsl.shader"="` + stage + `" "hlsl.numthreads"="2,1,1" {
		` + body + "\nret void\n}\n" + metadata
}

func parse(t *testing.T, data []byte) *dxbc.Container {
	t.Helper()
	c, err := dxbc.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// validate checks a container with LLVM's verifier and Microsoft's validator, and that its
// programs can be dumped as text with nothing lost.
func validate(t *testing.T, data []byte) {
	t.Helper()
	for _, part := range parse(t, data).Parts {
		if program, ok := part.Body.(*dxbc.Program); ok {
			if listing, err := llvm.Disassemble(program.Bitcode); err != nil || listing.Inexact != nil {
				t.Errorf("%s does not dump exactly: %v", part.Name, cmp.Or(err, listing.Inexact))
			}
			t.Run("opt", func(t *testing.T) {
				reftool.Run(t, program.Bitcode, "opt", "-passes=verify",
					"-disable-output")
			})
		}
	}
	t.Run("dxv", func(t *testing.T) { reftool.Run(t, nil, "dxv", reftool.File(t, "shader", data)) })
}

func samples(t testing.TB, pattern string) map[string]string {
	paths, _ := filepath.Glob(filepath.Join("testdata", "valid", pattern))
	texts := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[path] = string(data)
	}
	return texts
}

// forShaders runs test for each profile that a sample's first line lists.
func forShaders(t *testing.T, test func(t *testing.T, path, profile string, data []byte)) {
	for path, text := range samples(t, "*.hlsl") {
		first, _, _ := strings.Cut(text, "\n")
		for _, profile := range strings.Fields(first)[1:] {
			t.Run(filepath.Base(path)+"/"+profile, func(t *testing.T) {
				t.Parallel()
				test(t, path, profile, mustCompile(t, profile, text))
			})
		}
	}
}

func TestShadersAreValid(t *testing.T) {
	forShaders(t, func(t *testing.T, _, _ string, data []byte) { validate(t, data) })
}

func TestModulesAreValid(t *testing.T) {
	for path, text := range samples(t, "*.ll") {
		for name, o := range map[string]dxil.Options{"optimised": {}, "as given": {Unoptimized: true}} {
			t.Run(filepath.Base(path)+"/"+name, func(t *testing.T) {
				t.Parallel()
				m, err := llvm.Parse(path, text)
				if err != nil {
					t.Fatal(err)
				}
				data, err := finish(m, o)
				if err != nil {
					t.Fatal(err)
				}
				validate(t, data)
			})
		}
	}
}

// TestInterfaceIsDXCs compares what an application sees: the features, signatures,
// bindings and root signature, and the layouts in the reflection data.
func TestInterfaceIsDXCs(t *testing.T) {
	layouts := regexp.MustCompile(`(?m)^ *(D3D12_SHADER_\w+: Name.*|(Size|StartOffset|Offset|Class|Elements|BindPoint|Space): .*)`)
	forShaders(t, func(t *testing.T, path, profile string, data []byte) {
		profile, entry, _ := strings.Cut(profile, ":")
		theirs, want := withDXC(t, path, profile, cmp.Or(entry, "main"))
		got := parse(t, data)
		for _, name := range []string{"SFI0", "RTS0", "ISG1", "OSG1", "PSG1"} {
			if a, b := got.Part(name), want.Part(name); (a == nil) != (b == nil) || a != nil &&
				!reflect.DeepEqual(a.Body, b.Body) {
				t.Errorf("%s is %+v, and dxc's is %+v", name, a, b)
			}
		}
		reflection := func(path string) []byte {
			return bytes.Join(layouts.FindAll(reftool.Run(t, nil, "dxa", "-dumpreflection", path), -1), []byte("\n"))
		}
		if a, b := reflection(reftool.File(t, "ours", data)), reflection(theirs); !bytes.Equal(a, b) &&
			got.Part("RDAT") == nil {
			t.Errorf("the reflection is\n%s\nand dxc's is\n%s", a, b)
		}
	})
}

func TestOutputsDependOnWhatFeedsThem(t *testing.T) {
	data := mustCompile(t, "vs_6_1", `
		float4 main(float3 a : A, uint view : SV_ViewID) : B {
			float table[2] = {a.y, 1};
			float4 b = float4(a.x, table[view], 1, 0);
			[branch] if (a.z > 0) b.w = sin(a.x);
			return b;
		}`)
	psv := dxbc.Find[*dxbc.PSV](parse(t, data), "PSV0")
	for input, least := range []uint32{0b1001, 0b0010, 0b1000} {
		if got := psv.InputOutputMaps[0][input]; got&least != least || input < 2 && got != least {
			t.Errorf("input %d feeds %04b, want %04b", input, got, least)
		}
	}
	if got := psv.ViewIDOutputMasks[0][0]; got != 0b0010 {
		t.Errorf("the view feeds %04b, want 0010", got)
	}
}

func TestRegistersAreAssignedInOrderOfDeclaration(t *testing.T) {
	data := mustCompile(t, "ps_6_0", `
		struct { Buffer<float> member; } s;
		Buffer<float> unused : register(t0), pair[2], fixed : register(t1), single, far : register(space3);
		cbuffer B { float b; }
		float loose;
		float main() : SV_Target { return single[0] + pair[1][0] + fixed[0] + far[0] + b + loose + s.member[0]; }`)
	var got [][3]uint32
	for _, r := range dxbc.Find[*dxbc.PSV](parse(t, data), "PSV0").Resources {
		got = append(got, [3]uint32{r.Space, r.LowerBound, r.UpperBound})
	}
	if want := [][3]uint32{{0, 0, 0}, {0, 1, 1}, {0, 2, 3}, {0, 1, 1}, {0, 0, 0}, {3, 0, 0}, {0, 4, 4}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestConstantBuffersMayShareAName(t *testing.T) {
	data := mustCompile(t, "ps_6_0", "cbuffer P { float a; } cbuffer P { float b; } float main() : SV_Target { return a + b; }")
	got, err := dxil.Read(dxbc.Find[*dxbc.Program](parse(t, data), "STAT").Bitcode, dxinfo.Layouts)
	if err != nil || len(got.Resources) != 2 || got.Resources[1].Name != "P" || got.Resources[1].Members[0].Name != "b" {
		t.Errorf("got %+v, %v", got, err)
	}
	validate(t, data)
}

func TestADomainShaderMayLeaveOutAFactor(t *testing.T) {
	for _, factor := range []string{"float f[3] : SV_TessFactor", "float f[1] : SV_InsideTessFactor"} {
		validate(t, mustCompile(t, "ds_6_0", `[domain("tri")] float4 main(`+factor+`) : SV_Position { return f[0]; }`))
	}
}

func TestConservativeDepthNeedsACentroidOrSamples(t *testing.T) {
	const text = "float main(%s) : SV_DepthLessEqual { return p.z; }"
	for _, inputs := range []string{
		"centroid float4 p : SV_Position", "float4 p : SV_Position, uint i : SV_SampleIndex", "float4 p : SV_Position, sample float a : A",
	} {
		validate(t, mustCompile(t, "ps_6_0", fmt.Sprintf(text, inputs)))
	}
	_, err := compileHLSL("ps_6_0", fmt.Sprintf(text, "float4 p : SV_Position"), dxil.Options{})
	if err == nil || !strings.Contains(err.Error(), "must be centroid") {
		t.Errorf("for a plain position, got %v", err)
	}
}

func TestUnusedResourcesCanReserveRegisters(t *testing.T) {
	data, err := compileHLSL("ps_6_0", `
		Buffer<float> unused[2] : register(t0), used;
		float main() : SV_Target { return used[0]; }`, dxil.Options{ReserveUnused: true})
	if err != nil {
		t.Fatal(err)
	}
	if got := dxbc.Find[*dxbc.PSV](parse(t, data), "PSV0").Resources; len(got) != 1 || got[0].LowerBound != 2 {
		t.Errorf("got %+v, want one resource at t2", got)
	}
}

func TestReflectionCountsInstructions(t *testing.T) {
	path := reftool.File(t, "shader.hlsl", []byte(`
		Texture2D t; SamplerState s; RWBuffer<uint> u; groupshared uint cells[8];
		[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
			cells[i] = i ^ 5;
			GroupMemoryBarrierWithGroupSync();
			[branch] if (cells[i >> 1] > 2) InterlockedAdd(u[0], 1);
			u[i] = sqrt(t.SampleLevel(s, 0.5, 0).x * t.Load(0).y);
		}`))
	text, _ := os.ReadFile(path)
	counts := func(path string) string {
		lines := regexp.MustCompile(`\w*(Instruction\w*|(Array|Control)Count): \d+`)
		return string(bytes.Join(lines.FindAll(reftool.Run(t, nil, "dxa", "-dumpreflection", path), -1), []byte("\n")))
	}
	theirs, _ := withDXC(t, path, "cs_6_0", "main")
	got, want := counts(reftool.File(t, "ours", mustCompile(t, "cs_6_0", string(text)))), counts(theirs)
	if got != want || !strings.Contains(got, "TempArrayCount: 32") {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestOptionsKeepContainersValid(t *testing.T) {
	text := samples(t, "pixel.hlsl")[filepath.Join("testdata", "valid", "pixel.hlsl")]
	for name, test := range map[string]struct {
		options dxil.Options
		parts   string
	}{
		"stripped": {dxil.Options{StripReflection: true}, "SFI0 ISG1 OSG1 PSV0 HASH DXIL"},
		"with sources": {dxil.Options{Sources: []dxbc.SourceFile{{Name: "a.hlsl", Content: text}}},
			"SFI0 ISG1 OSG1 PSV0 ILDB STAT HASH DXIL"},
		"validator 1.4": {dxil.Options{Validator: ir.Some(4)}, "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL"},
		"validator 1.6": {dxil.Options{Validator: ir.Some(6)}, "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL"},
		"validator 1.7": {dxil.Options{Validator: ir.Some(7)}, "SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL"},
		"flags": {
			dxil.Options{PackOptimized: true, AllResourcesBound: true, Unoptimized: true, Denorm: "ftz"},
			"SFI0 ISG1 OSG1 PSV0 STAT HASH DXIL",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			data, err := compileHLSL("ps_6_2", text, test.options)
			if err != nil {
				t.Fatal(err)
			}
			var names []string
			for _, part := range parse(t, data).Parts {
				names = append(names, part.Name)
			}
			if got := strings.Join(names, " "); got != test.parts {
				t.Errorf("got the parts %s, want %s", got, test.parts)
			}
			validate(t, data)
		})
	}
}

// The validator cannot miss these, but a driver goes by them.
func TestWhatOnlyDriversRead(t *testing.T) {
	const helpers = "[WaveOpsIncludeHelperLanes] uint main() : SV_Target { return WaveActiveCountBits(true); }"
	const aligned = "struct S { double d; }; StructuredBuffer<S> b; uint main() : SV_Target { return b[0].d; }"
	const ordered = "RWByteAddressBuffer b; uint u; void main() { b.InterlockedMax64(0, u); }"
	for _, test := range []struct {
		profile, text, line string
		present             bool
	}{
		{"ps_6_7", helpers, `"waveops-include-helper-lanes"`, true},
		{"ps_6_6", helpers, `"waveops-include-helper-lanes"`, false},
		{"ps_6_6", aligned, "{ i32 780, i32 8 }", true},        // a structured buffer, aligned to 2^3
		{"ps_6_6", ordered, ", i32 5, i32 0, i32 undef", true}, // a uint widens to a signed number
	} {
		program := parse(t, mustCompile(t, test.profile, test.text)).Part("DXIL").Body.(*dxbc.Program)
		module, err := bitcode.Load(program.Bitcode)
		if err != nil {
			t.Fatal(err)
		}
		if text := llvm.Print(module); strings.Contains(text, test.line) != test.present {
			t.Errorf("%s: want %q to be present: %v; got\n%s", test.text, test.line, test.present, text)
		}
	}
}

// The validator works the flags out again, by rules that differ with its version and in a library.
func TestFlagsAreTheValidators(t *testing.T) {
	for _, test := range []struct {
		profile   string
		validator uint32
		text      string
	}{
		{"lib_6_6", 8, "RWByteAddressBuffer b[2], c; export void f() { b[1].InterlockedMax64(0, 1ull); c.InterlockedMax64(0, 1ull); }"},
		{"lib_6_7", 7, "RWTexture2DMS<float> t; export float f() { return t[0..xx]; } export void g() {}"},
		{"lib_6_5", 7, "RaytracingPipelineConfig1 config = {1, 0}; export void f() {}"},
		{"lib_6_5", 5, "StateObjectConfig config = {4}; export void f() {}"},
		{"ps_6_1", 5, "float main(nointerpolation float a : A) : SV_Target { return GetAttributeAtVertex(a, 1); }"},
	} {
		data, err := compileHLSL(test.profile, test.text, dxil.Options{Validator: ir.Some(test.validator)})
		if err != nil {
			t.Fatal(err)
		}
		reftool.Run(t, nil, "dxv", reftool.File(t, "shader", data))
	}
}

// FuzzCompile checks that whatever parses gives a container or an error.
func FuzzCompile(f *testing.F) {
	for _, text := range samples(f, "*.ll") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if data, err := compileLLVM(text); err == nil {
			parse(t, data)
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	text := samples(b, "pixel.hlsl")[filepath.Join("testdata", "valid", "pixel.hlsl")]
	b.ReportAllocs()
	for b.Loop() {
		mustCompile(b, "ps_6_0", text)
	}
}
