package spirv_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/spirv"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/spirvbin"
)

func ExampleCompile() {
	profile, _ := hlsl.ParseProfile("ps_6_0")
	m, _, err := hlsl.Compile("red.hlsl", "float4 main() : SV_Target { return float4(1, 0, 0, 1); }", hlsl.Options{Profile: profile})
	if err != nil {
		log.Fatal(err)
	}
	module, err := spirv.Compile(m, spirv.Options{Target: spirv.Vulkan1_2})
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(module.String()) {
		if strings.Contains(line, "OpEntryPoint") {
			fmt.Print(strings.TrimSpace(line))
		}
	}
	// Output: OpEntryPoint Fragment %main "main" %out_var_SV_Target
}

func tryCompile(profile, text string, o spirv.Options) (*spirvbin.Module, error) {
	p, err := hlsl.ParseProfile(profile)
	if err != nil {
		return nil, err
	}
	m, _, err := hlsl.Compile("test.hlsl", text, hlsl.Options{
		Profile: p, SPIRV: [2]int{1, 0}, Unoptimized: o.Unoptimized, Native16Bit: strings.Contains(text, "16_t"),
	})
	if err != nil {
		return nil, err
	}
	return spirv.Compile(m, o)
}

func compile(t testing.TB, profile, text string, o spirv.Options) (*spirvbin.Module, []byte) {
	t.Helper()
	m, err := tryCompile(profile, text, o)
	if err != nil {
		t.Fatal(err)
	}
	data, err := m.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return m, data
}

func validate(t *testing.T, data []byte, o spirv.Options) {
	t.Helper()
	args := []string{"--target-env", strings.Replace(o.Target.String(), "spirv", "spv", 1), "-"}
	switch o.Layout {
	case spirv.RelaxedLayout:
		args = append(args, "--relax-block-layout")
	case spirv.DXLayout, spirv.ScalarLayout:
		args = append(args, "--scalar-block-layout")
	}
	reftool.Run(t, data, "spirv-val", args...)
}

func wantLines(t *testing.T, m *spirvbin.Module, want ...string) {
	t.Helper()
	listing := m.String()
	for _, line := range want {
		if !strings.Contains(listing, line) {
			t.Fatalf("no %q in\n%s", line, listing)
		}
	}
}

// shader is a file in testdata. Its first lines give its profile, its oldest target and lines of its listing.
type shader struct {
	path, text, profile string
	since               spirv.Target
	want                []string
}

func eachShader(t *testing.T, test func(*testing.T, shader)) {
	for _, s := range readShaders(t) {
		t.Run(filepath.Base(s.path), func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

func readShaders(t testing.TB) (shaders []shader) {
	paths, _ := filepath.Glob("testdata/*.hlsl")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		s := shader{path: path, text: string(data)}
		for _, header := range regexp.MustCompile(`(?m)^// (\w+): (.*)`).FindAllStringSubmatch(s.text, -1) {
			switch header[1] {
			case "profile":
				s.profile = header[2]
			case "since":
				s.since, err = spirv.ParseTarget(header[2])
			case "want":
				s.want = append(s.want, header[2])
			}
		}
		if err != nil {
			t.Fatal(err)
		}
		shaders = append(shaders, s)
	}
	return shaders
}

func TestStagesValidate(t *testing.T) {
	eachShader(t, func(t *testing.T, s shader) {
		for _, o := range []spirv.Options{
			{Target: s.since},
			{Target: s.since, Unoptimized: true, Lines: true},
			{Target: spirv.Vulkan1_3},
			{Target: spirv.Vulkan1_2, Lines: true, Reflect: true, PreserveBindings: true, PreserveInterface: true, StrictFloat: true},
		} {
			m, data := compile(t, s.profile, s.text, o)
			wantLines(t, m, s.want...)
			validate(t, data, o)
		}
	})
}

// interfaceOf lists what an application depends on: the slots and locations of variables, and the layouts of structs.
func interfaceOf(m *spirvbin.Module) (facts []string) {
	pattern := regexp.MustCompile(`Decorate %(\w+?)(?:_\d)? ((?:DescriptorSet|Binding|Location|\d+ (?:Offset|MatrixStride|RowMajor|ColMajor)).*)`)
	for _, match := range pattern.FindAllStringSubmatch(m.String(), -1) {
		facts = append(facts, match[1]+" "+match[2])
	}
	return facts
}

func hasInterfaceOfDXC(t *testing.T, ours *spirvbin.Module, path string, args ...string) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "out.spv")
	reftool.Run(t, nil, "dxc", append(args, "-spirv", "-fspv-target-env=vulkan1.3", "-Fo", out, path)...)
	data, _ := os.ReadFile(out)
	theirs, err := spirvbin.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	facts := interfaceOf(ours)
	for _, fact := range interfaceOf(theirs) {
		if !slices.Contains(facts, fact) {
			t.Errorf("dxc has %s", fact)
		}
	}
}

func TestInterfacesAgainstDXC(t *testing.T) {
	eachShader(t, func(t *testing.T, s shader) {
		m, _ := compile(t, s.profile, s.text, spirv.Options{Target: spirv.Vulkan1_3})
		hasInterfaceOfDXC(t, m, s.path, "-T", s.profile)
	})
}

func TestBindingOptions(t *testing.T) {
	const text = `
		float loose;
		RWBuffer<float> a : register(u1, space2);
		Buffer<float> b[3] : register(t0);
		Buffer<float> c : register(t1, space2);
		[numthreads(1, 1, 1)] void main() { a[0] = loose + b[2][0] + c[0]; }`
	slot := func(set, binding uint32) spirv.Slot { return spirv.Slot{Set: set, Binding: binding} }
	for _, c := range []struct {
		options spirv.Options
		want    string
	}{
		{spirv.Options{}, "_Globals 0 1, a 2 1, b 0 0, c 2 1"},
		{spirv.Options{DefaultSet: 5, Globals: new(slot(1, 9))}, "_Globals 1 9, a 2 1, b 5 0, c 2 1"},
		{spirv.Options{FlattenArrays: true}, "_Globals 0 3, a 2 1, b_2_ 0 2, c 2 1"},
		{spirv.Options{AutoShift: true, Shifts: []spirv.Shift{
			{Class: 't', Amount: 10, Set: 2}, {Class: 't', Amount: 20, AllSets: true}, {Class: 'b', Amount: 20},
		}}, "_Globals 0 21, a 2 1, b 0 20, c 2 11"},
		{spirv.Options{Globals: new(slot(0, 0)), Registers: []spirv.RegisterSlot{
			{Class: 'u', Register: 1, Space: 2, Slot: slot(3, 4)}, {Class: 't', Slot: slot(3, 5)},
			{Class: 't', Register: 1, Space: 2, Slot: slot(3, 6)},
		}}, "_Globals 0 0, a 3 4, b 3 5, c 3 6"},
	} {
		m, _ := compile(t, "cs_6_0", text, c.options)
		wantSlots(t, m, c.want)
	}
}

func wantSlots(t *testing.T, m *spirvbin.Module, want string) {
	t.Helper()
	var got []string
	for _, match := range regexp.MustCompile(`%(\w+) DescriptorSet (\d+)\s+.* Binding (\d+)`).FindAllStringSubmatch(m.String(), -1) {
		got = append(got, strings.Join(match[1:], " "))
	}
	if slices.Sort(got); strings.Join(got, ", ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestSomeTypesTakeNoAutomaticShift(t *testing.T) {
	const text = `
		struct S { float x; };
		float loose; TextureBuffer<S> a; tbuffer b { float y; } AppendStructuredBuffer<float> c; RaytracingAccelerationStructure d;
		[numthreads(1, 1, 1)] void main() {
			RayQuery<0> query;
			query.TraceRayInline(d, 0, 1, (RayDesc)0);
			c.Append(loose + a.x + y + query.Proceed());
		}`
	m, _ := compile(t, "cs_6_5", text, spirv.Options{
		Target: spirv.Vulkan1_3, AutoShift: true, Globals: &spirv.Slot{Binding: 4},
		Shifts: []spirv.Shift{{Class: 'b', Amount: 10}, {Class: 't', Amount: 20}, {Class: 'u', Amount: 30}},
	})
	wantSlots(t, m, "_Globals 0 14, a 0 0, b 0 20, c 0 30, counter_var_c 0 1, d 0 2")
	t.Run("dxc", func(t *testing.T) {
		flags := "-T cs_6_5 -fvk-auto-shift-bindings -fvk-bind-globals 4 0 -fvk-b-shift 10 0 -fvk-t-shift 20 0 -fvk-u-shift 30 0"
		hasInterfaceOfDXC(t, m, reftool.File(t, "shifts.hlsl", []byte(text)), strings.Fields(flags)...)
	})
}

func TestResourceArraysHaveOneDimension(t *testing.T) {
	m, data := compile(t, "ps_6_0", `
		Texture2D grid[2][3];
		float4 main(int i : I) : SV_Target {
			Texture2D t = grid[i][2];
			for (int j = 0; j < i; j++)
				if (t[0..xx].x > 0)
					t = grid[1][j];
			return t[0..xx];
		}`, spirv.Options{})
	wantLines(t, m, "OpTypeArray %type_2d_image %uint_6", "OpPhi %uint")
	validate(t, data, spirv.Options{})
}

func TestStageOptions(t *testing.T) {
	o := spirv.Options{InvertY: true, NonzeroBaseInstance: true, AlphabeticalIO: true, EntryName: "start"}
	m, data := compile(t, "vs_6_0", `
		float4 main(float z : Z, float a : A, uint i : SV_InstanceID) : SV_Position { return float4(a, z, i, 1); }`, o)
	wantLines(t, m, `"start"`, "%in_var_Z Location 1", "OpFNegate", "OpLoad %uint %gl_BaseInstance", "OpISub")
	validate(t, data, o)
}

func TestLongSourcesAreKeptWhole(t *testing.T) {
	o := spirv.Options{Lines: true, Sources: []spirv.Source{{Name: "test.hlsl", Text: strings.Repeat("é", 300_000)}}}
	m, data := compile(t, "ps_6_0", "float main(float x : X) : SV_Target {\n  return x * x;\n}", o)
	if listing := m.String(); strings.Count(listing, "é") != 300_000 || !regexp.MustCompile(`OpLine %\d+ 2 12\n.*OpFMul`).MatchString(listing) {
		t.Error("the source or its lines are missing")
	}
	validate(t, data, o)
}

func TestErrors(t *testing.T) {
	const entry = "float4 main(uint i : I) : SV_Target "
	for _, c := range []struct {
		text, want string
		options    spirv.Options
	}{
		{text: entry + "{ return WaveActiveSum(i); }", want: "1:46: error: a wave operation needs -fspv-target-env=vulkan1.1 or later"},
		{text: entry + "{ return GetRenderTargetSampleCount(); }", want: "RenderTargetSampleCount is not supported in SPIR-V"},
		{text: "Texture2D a, b; " + entry + "{ Texture2D t = a; if (i) t = b; return t[0..xx]; }", want: "only from within one array"},
		{text: "float4 main([[vk::location(0)]] float a : A, float b : B) : SV_Target { return a; }", want: "B needs a [[vk::location]]"},
		{text: "float4 main([[vk::location(0)]] float a[2] : A, [[vk::location(1)]] float b : B) : SV_Target { return b; }", want: "location 1 is already taken by A"},
		{text: "struct S { float4 a; [[vk::offset(4)]] float b; }; ConstantBuffer<S> s; " + entry + "{ return s.b; }", want: "b, at offset 4, overlaps a"},
		{text: "struct S { int a; int2 b; }; struct T { int2 p; S s; }; StructuredBuffer<T> t; " + entry + "{ return t[0].s.a; }", want: "1:24: error: b crosses a 16-byte row"},
		{text: "struct S { int a; int2 b; int c[3]; }; struct T { S s[2]; }; StructuredBuffer<T> t; " + entry + "{ return t[0].s[i].a; }", want: "b crosses a 16-byte row"},
		{"cbuffer C { row_major float3x3 m; float x; } " + entry + "{ return x; }", "1:41: error: x shares a row with the matrix before it", spirv.Options{Layout: spirv.DXLayout}},
		{text: `[[vk::image_format("r32f")]] RWBuffer<uint> b; ` + entry + "{ return b[0]; }", want: "r32f does not suit the element type of b"},
		{text: "FeedbackTexture2D<0> f; Texture2D t; SamplerState s; void main() { f.WriteSamplerFeedback(t, s, 0); }", want: "FeedbackTexture2D is not supported"},
		{text: "float4 main([[vk::location(0), vk::index(1)]] float a : A) : SV_Target { return a; }", want: "only an output of a pixel shader"},
		{text: "[[vk::location(0), vk::index(2)]] " + entry + "{ return i; }", want: "a [[vk::index]] must be 0 or 1"},
		{text: "struct S { float a; [[vk::offset(6)]] float b; }; ConstantBuffer<S> s; " + entry + "{ return s.b; }", want: "the offset of b is 6, and must be a multiple of 4"},
		{text: "void main(out float a : SV_Depth, out float b : SV_DepthLessEqual) { a = b = 0; }", want: "a second output to the built-in FragDepth"},
		{text: "[[vk::stencil_ref_less_equal_back, vk::stencil_ref_unchanged_back]] void main() {}", want: "only one stencil_ref attribute"},
		{"Texture2D t[]; " + entry + "{ return t[i][0..xx]; }", "needs SPV_EXT_descriptor_indexing, which -fspv-extension does not allow", spirv.Options{Extensions: []string{"KHR"}}},
		{"Texture2D t[2]; " + entry + "{ return t[i][0..xx]; }", "t is flattened, so its index must be a constant", spirv.Options{FlattenArrays: true}},
	} {
		if _, err := tryCompile("ps_6_0", c.text, c.options); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s:\n got %v\nwant %s", c.text, err, c.want)
		}
	}
}

func TestStagesThatVulkanLacks(t *testing.T) {
	const mesh = `struct V { float x : X; }; [numthreads(1, 1, 1)] [outputtopology("line")]
		void main(out vertices V v[2], out indices uint2 i[1]) {`
	for _, c := range [][3]string{
		{"cs_6_1", "[numthreads(1, 1, 1)] void main(uint v : SV_ViewID) {}", "SV_ViewID is not available in the compute stage"},
		{"gs_6_1", "struct V { uint v : SV_ViewID; }; [maxvertexcount(1)] void main(point V p[1], inout PointStream<V> s) {}", "cannot be part of a vertex"},
		{"ms_6_5", `struct V { uint v : SV_PrimitiveID; }; [numthreads(1, 1, 1)] [outputtopology("line")] void main(out vertices V v[2], out indices uint2 i[1]) {}`, "must be part of a primitive"},
		{"ps_6_7", "Texture2D<uint> t; SamplerComparisonState s; float main() : SV_Target { return t.SampleCmp(s, 0, 0); }", "only a texture of floats"},
		{"vs_6_0", "groupshared float g; float main() : A { return g; }", "groupshared memory is not available in the vertex stage"},
		{"ps_6_0", "void main() { GroupMemoryBarrierWithGroupSync(); }", "waits for a group is not available in the pixel stage"},
		{"vs_6_0", "[[vk::input_attachment_index(0)]] SubpassInput s; float4 main() : A { return s.SubpassLoad(); }", "SubpassLoad is not"},
		{"ps_6_0", "[[vk::shader_record_ext]] cbuffer R { float r; } float main() : SV_Target { return r; }", "a shader record is not"},
		{"cs_6_5", "struct P { int i; }; [numthreads(1, 1, 1)] void main() { P p = {0}; CallShader(0, p); }", "CallShader is not"},
		{"lib_6_3", `RWBuffer<float> b; [shader("raygeneration")] void f() { b[0] = RayTMin(); }`, "of a ray is not available"},
		{"ms_6_5", `[numthreads(1, 1, 1)] [outputtopology("line")] void main() {}`, "must output vertices and indices"},
		{"ms_6_5", mesh + "SetMeshOutputCounts(3, 1); }", "asks for 3 outputs from an array of 2"},
		{"ms_6_5", mesh + "SetMeshOutputCounts(2, 1); v[0].x = v[1].x; }", "a mesh shader cannot read its outputs"},
		{"cs_6_0", "[numthreads(65536, 65536, 1)] void main() {}", "needs a valid numthreads"},
		{"gs_6_0", `struct V { float x : X; }; [maxvertexcount(1)] void main(InputPatch<V, 5> p, inout PointStream<V> s) {}`, "points, lines or triangles"},
		{"ps_6_0", "float main(float a : A) : SV_Target { return EvaluateAttributeCentroid(a + 1); }", "or a copy of one"},
		{"vs_6_1", "float main(nointerpolation float a : A) : B { return GetAttributeAtVertex(a, 1); }", "only a pixel shader"},
		{"lib_6_3", `[shader("pixel")] void f() {} [shader("pixel")] void f(float a : A) {}`, "two pixel entry points are named f"},
	} {
		if _, err := tryCompile(c[0], c[1], spirv.Options{Target: spirv.Vulkan1_3}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s:\n got %v\nwant %s", c[1], err, c[2])
		}
	}
}

// Each of these is odd but legal, and easy to turn into an invalid module.
func TestOddShadersAreValid(t *testing.T) {
	for _, text := range []string{
		"Texture2D t; SamplerState s; float4 main() : SV_Target { int2 unset; return t.Sample(s, 0, unset); }",
		"Buffer<float> a[]; float main() : SV_Target { int i = -1; return a[i][0]; }",
		"[earlydepthstencil] void main() { vk::ext_execution_mode(9); }",
	} {
		_, data := compile(t, "ps_6_0", text, spirv.Options{})
		validate(t, data, spirv.Options{})
	}
}

func BenchmarkCompile(b *testing.B) {
	shaders := readShaders(b)
	for b.Loop() {
		for _, s := range shaders {
			compile(b, s.profile, s.text, spirv.Options{Target: spirv.Vulkan1_3})
		}
	}
}

func TestAnArrayInAStructStaysAnArray(t *testing.T) {
	m, _ := compile(t, "cs_6_0", `
		struct Inputs { Buffer<float> many[3]; Buffer<float> one; } inputs;
		Buffer<float> others[2]; RWBuffer<float> result;
		[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) { result[i] = inputs.many[i][0] + inputs.one[0]; }`,
		spirv.Options{})
	for _, want := range []string{"%inputs_many Binding 0", "%inputs_one Binding 3", "%result Binding 6"} {
		if !strings.Contains(m.String(), want) {
			t.Errorf("no %q in\n%s", want, m)
		}
	}
}

func TestPartOfASharedVariableIsCompleteBeforeItIsAPayload(t *testing.T) {
	o := spirv.Options{Target: spirv.Vulkan1_3}
	m, data := compile(t, "as_6_5", `
		struct Work { uint items[64]; };
		groupshared Work all[2];
		[numthreads(64, 1, 1)] void main(uint i : SV_GroupIndex) { all[1].items[i] = i; DispatchMesh(1, 1, 1, all[1]); }`, o)
	if before, _, _ := strings.Cut(m.String(), "OpLoad %Work"); before == m.String() || !strings.Contains(before, "OpControlBarrier") {
		t.Errorf("want a barrier and then a copy in\n%s", m)
	}
	validate(t, data, o)
}
