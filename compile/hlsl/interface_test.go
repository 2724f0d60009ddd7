package hlsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
)

func lower(t *testing.T, profile, text string) *ir.Module {
	t.Helper()
	p, err := hlsl.ParseProfile(profile)
	if err != nil {
		t.Fatal(err)
	}
	m, _, err := hlsl.Compile("t.hlsl", text, hlsl.Options{Profile: p})
	if err == nil {
		err = ir.Verify(m)
	}
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func semantics(variables []*ir.Global) string {
	var words []string
	for _, g := range variables {
		s := g.Semantic
		word := fmt.Sprint(s.Name, s.Index)
		for _, mark := range []struct {
			on   bool
			text string
		}{
			{s.Arrayed, "[]"}, {s.PerPatch, "/patch"}, {s.PerPrimitive, "/primitive"},
			{s.Stream > 0, "/stream"}, {s.Interpolation != 0, "*"},
		} {
			if mark.on {
				word += mark.text
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestStageVariables(t *testing.T) {
	const common = "struct V { float4 p : P; }; struct F { float e[3] : SV_TessFactor; float i : SV_InsideTessFactor; };\n"
	for _, c := range []struct{ profile, source, inputs, outputs string }{
		{"vs_6_0", "struct S { float2x3 m : X; float a[2]; float b : Y; }; void main(S s : T1, inout float c : C) {}", "T1 T4 T6 C0", "C0"},
		{"vs_6_0", "struct D : V { float q : Q2; }; D main(V v[2]) { return (D)0; }", "P0 P1", "P0 Q2"},
		{"ps_6_0", "float4 main(centroid V v) : SV_Target1 { return EvaluateAttributeAtSample(v.p.wzyx, 1); }", "P0*", "SV_Target1"},
		{"gs_6_0", `[maxvertexcount(1)] void main(line V v[2], inout PointStream<V> a, inout PointStream<V> b) {
			b.Append(v[1]); }`, "P0[]", "P0 P0/stream"},
		{"hs_6_0", `F patch(OutputPatch<V, 3> o) { return (F)o[2].p.x; }
			[domain("tri")] [partitioning("integer")] [outputtopology("point")] [outputcontrolpoints(3)] [patchconstantfunc("patch")]
			V main(InputPatch<V, 4> v) { return v[0]; }`,
			"P0[] SV_OutputControlPointID0", "P0[] SV_TessFactor0/patch SV_InsideTessFactor0/patch"},
		{"ds_6_0", `[domain("tri")] V main(F f, float3 at : SV_DomainLocation, OutputPatch<V, 3> o) { return o[at.x]; }`,
			"SV_TessFactor0/patch SV_InsideTessFactor0/patch SV_DomainLocation0 P0[]", "P0"},
		{"ms_6_5", `[numthreads(1, 1, 1)] [outputtopology("line")]
			void main(uint i : SV_GroupIndex, out vertices V v[8], out indices uint2 n[4]) { v[i].p.x = n[i].y = 1; }`,
			"SV_GroupIndex0", "P0[] (indices)0[]/primitive"},
	} {
		e := lower(t, c.profile, common+c.source).Shader.Entries[0]
		if inputs, outputs := semantics(e.Inputs), semantics(e.Outputs); inputs != c.inputs || outputs != c.outputs {
			t.Errorf("%s\n\thas %q and %q", c.source, inputs, outputs)
		}
	}
}

func TestResources(t *testing.T) {
	m := lower(t, "ps_6_0", `
		Texture2D unused : register(t3, space2);
		float loose;
		cbuffer Block : register(b1) { SamplerState inner; float4 value : packoffset(c2); }
		struct Material { Texture2D maps[2]; float tint; SamplerState state; };
		Material materials[2] : register(t8) : register(s4);
		float4 main() : SV_Target { return materials[1].maps[0].Sample(inner, loose) * materials[1].tint; }`)
	var got []string
	for _, g := range m.Globals {
		if b := g.Binding; b != nil && b.Register.Set {
			got = append(got, fmt.Sprintf("%s=%c%d/%d", g.Name(), b.Class, b.Register.N, b.Space.N))
		} else if b != nil {
			got = append(got, g.Name())
		}
	}
	const want = "unused=t3/2 $Globals inner Block=b1/0 " +
		"materials[0].maps=t8/0 materials[0].state=s4/0 materials[1].maps=t10/0 materials[1].state=s5/0"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s", got)
	}
}

func TestAPassedResourceKeepsItsNormalization(t *testing.T) {
	m := lower(t, "ps_6_0", `
		RWTexture2D<unorm float> image;
		void set(RWTexture2D<float> to) { RWTexture2D<float> same = to; same[uint2(0, 0)] = 1; }
		void main() { set(image); }`)
	if got := m.Function("set").Params[0].Type.Resource.Norm; got != ir.UNorm {
		t.Errorf("the callee has %v", got)
	}
}

func TestOnlyReachableFunctionsAreLowered(t *testing.T) {
	m := lower(t, "lib_6_3", `
		void unused() {}
		export float twice(float x) { return 2 * x; }
		struct P { float4 c; };
		[shader("miss")] void miss(inout P p) { p.c = 1; }`)
	if e := m.Shader.Entries; len(e) != 1 || e[0].Stage != ir.Miss || e[0].Payload == nil {
		t.Errorf("entries are %+v", e)
	}
	if m.Function("unused") != nil || !m.Function("\x01?twice@@YAMM@Z").Exported() {
		t.Error("want twice exported and no unused")
	}
}

func TestInterfaceMistakes(t *testing.T) {
	for _, c := range []struct{ profile, source, message string }{
		{"vs_6_0", "void other() {}", "entry point 'main' is not defined"},
		{"vs_6_0", "void main(float x) {}", "needs a semantic"},
		{"cs_6_0", "void main() {}", "needs a valid numthreads"},
		{"cs_6_0", "[numthreads(1, 1, 1)] float main() : X { return 0; }", "cannot have 'main' as an output"},
		{"gs_6_0", "[maxvertexcount(1)] void main(line float v[3] : V, inout PointStream<float> s : V) {}", "a line has 2 vertices"},
		{"ps_6_0", "Buffer<unorm float> a; void main() { Buffer<float> b; b = a; }", "another unorm or snorm"},
		{"lib_6_3", `struct P { int x; }; [shader("miss")] void f(P p) {}`, "must be inout"},
	} {
		profile, _ := hlsl.ParseProfile(c.profile)
		if got := errorsOf(t, c.source, hlsl.Options{Profile: profile}); len(got) != 1 || !strings.Contains(got[0], c.message) {
			t.Errorf("%s\n\tgives %q, want %q", c.source, got, c.message)
		}
	}
}
