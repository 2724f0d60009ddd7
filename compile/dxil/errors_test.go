package dxil_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
)

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

// Each source is refused at its second line.
func TestInvalidShadersAreRefused(t *testing.T) {
	const (
		texture = "Texture2D t; SamplerState s; "
		compute = "[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {"
		hull    = `struct C { float e[2] : SV_TessFactor; }; C constants() { return (C)1; } [domain("isoline")] ` +
			`[partitioning("integer")] [outputtopology("line")] [patchconstantfunc("constants")] `
	)
	for _, test := range [][3]string{
		{"vs_6_0", texture + "float4 main() : SV_Position { return\nt.Sample(s, 0); }",
			"Sample takes derivatives, which a vertex shader does not have"},
		{"ps_6_0", "cbuffer B { float4 a[2] : packoffset(c0); float b : packoffset(c0);\nfloat c : packoffset(c1); } " +
			"float main() : SV_Target { return a[0].x + b + c; }", "c overlaps a"},
		{"ps_6_2", "float main(\nmin16uint front : SV_IsFrontFace) : SV_Target { return front; }", "cannot have a 16-bit type"},
		{"lib_6_3", "Buffer<float> a : register(t0),\nb : register(t0); export float f() { return a[0]; } export float g() { return b[0]; }",
			"b (t0) overlaps a (t0)"},
		{"cs_6_5", "RWBuffer<float> b;" + compute + "\nb[0] = ddx(b[1]); }", "need shader model 6.6 in a compute shader"},
		{"cs_6_6", "RWBuffer<float> b;\n" + compute + "b[0] = ddx(b[1]); }", "numthreads must be (4n, 1, 1)"},
		{"ps_6_0", "float main(float x : X, float y : Y) : SV_Target { if (y > 0) x = y; return\nEvaluateAttributeCentroid(x); }",
			"only an input of the shader, or a copy of one"},
		{"vs_6_0", "void main(\nout float4 p : SV_Position) { p.xy = 0; }",
			"not all of the output SV_Position is written"},
		{"vs_6_0", "float main(\nuint i : SV_GroupIndex) : A { return i; }",
			"SV_GroupIndex is not valid for a vertex shader input"},
		{"vs_6_0", "float main(\nuint i : SV_ViewID) : A { return i; }", "SV_ViewID needs shader model 6.1"},
		{"ps_6_0", "float main(float a : A1,\nfloat b[2] : A0) : SV_Target { return a; }", "is used twice"},
		{"ps_6_0", "float main(\nfloat4 a[33] : A) : SV_Target { return 0; }", "at most 32 of 4 are allowed"},
		{"ps_6_0", "float main(float4 a : SV_ClipDistance0, float4 b : SV_ClipDistance1,\nfloat c : SV_CullDistance) : SV_Target { return 0; }", "share 2 registers"},
		{"ps_6_0", texture + "float4 main(int2 o : A) : SV_Target { return\nt.Sample(s, 0, o); }",
			"needs shader model 6.7"},
		{"ps_6_0", texture + "float4 main() : SV_Target { return\nt.Sample(s, 0, int2(8, 0)); }", "outside -8 to 7"},
		{"ps_6_0", "Buffer<float> a, b; float main(uint i : A) : SV_Target { Buffer<float> c = a;\nif (i) c = b; return c[0]; }", "at run time"},
		{"ps_6_0", "Buffer<float> a[2] : register(t0),\nb : register(t1); float main() : SV_Target { return a[0][0] + b[0]; }", "b (t1) overlaps a (t0)"},
		{"ps_6_0", "\nBuffer<float> a : register(t1); [RootSignature(\"CBV(b0)\")] float main() : SV_Target { return a[0]; }", "root signature"},
		{"ps_6_0", "groupshared float g; float main() : SV_Target { return\ng; }",
			"a pixel shader has no groupshared memory"},
		{"cs_6_0", "groupshared float g[8193];\n" + compute + "g[i] = 0; }", "groupshared memory of main is 32772"},
		{"cs_6_0", "RWStructuredBuffer<uint> b;" + compute + "b.IncrementCounter();\nb.DecrementCounter(); }",
			"but not both"},
		{"cs_6_0", "\nRasterizerOrderedBuffer<uint> b;" + compute + "b[0] = 1; }", "only a pixel shader"},
		{"cs_6_0", "RWBuffer<uint> b;" + compute + "\nwhile (true) b[0]++; }", "this loop never ends"},
		{"cs_6_5", "groupshared uint64_t g;" + compute + "\nInterlockedAdd(g, 1); }", "shader model 6.6"},
		{"lib_6_3", "\nexport void f(inout Texture2D t) {}", "f takes or gives a resource"},
		{"lib_6_3", "export float f(float a[], int i) { return\na[i]; }", "an unbounded array"},
		{"vs_6_0", "float main(uint i : I) : A { float a[2] = {1, 2}; a[i] = 3; return\na[2 + IsHelperLane()] + a[i + 1]; }", "outside its array"},
		{"as_6_5", "\n" + compute + "}", "must call DispatchMesh exactly once"},
		{"as_6_5", "struct P {};\n" + compute + "P p; DispatchMesh(1, 1, 1, p); }", "the size in bytes of the payload"},
		{"hs_6_0", hull + "[outputcontrolpoints(0)]\nvoid main() {}", "the number of output control points"},
		{"hs_6_0", hull + "[outputcontrolpoints(1)] [maxtessfactor(65)]\nvoid main() {}", "must be from 1 to 64"},
		{"ps_6_1", "\nfloat main(float4 a[32] : A, uint v : SV_ViewID) : SV_Target { return v; }", "no room for SV_ViewID"},
		{"ps_6_0", "struct V { float x : X; }; float main(\nV v[]) : SV_Target { return 0; }", "cannot have type 'V[]'"},
		{"lib_6_3", "RaytracingShaderConfig c = {4, 8};\nRaytracingShaderConfig c = {8, 8};", "redefinition"},
		{"lib_6_3", "struct S { float x; }; [shader(\"closesthit\")] void f(inout S p,\ninout S a) { a.x = 1; }", "can only be read"},
		{"cs_6_0", "Buffer<uint> a[] : register(t3); RWBuffer<uint> b;" + compute + "int k = -2; b[0] =\na[k][0]; }", "past the end"},
	} {
		_, err := compileHLSL(test[0], test[1], dxil.Options{})
		expectError(t, err, test[2])
		if !strings.Contains(test[2], "run time") {
			expectError(t, err, "shader.hlsl:2:")
		}
	}
}

func TestNormalizedResourcesHoldFloats(t *testing.T) {
	_, err := compileWith(hlsl.Options{Native16Bit: true}, "ps_6_2", "RWBuffer<unorm half> b; void main() { b[0] = 1; }",
		dxil.Options{})
	expectError(t, err, "b is unorm or snorm")
}

func TestOlderValidatorsRefuseDerivativesInGroups(t *testing.T) {
	_, err := compileHLSL("cs_6_6", "RWBuffer<float> b; [numthreads(4, 1, 1)] void main() { b[0] = ddx(b[1]); }",
		dxil.Options{Validator: ir.Some(7)})
	expectError(t, err, "need validator 1.8 in a compute shader")
}

func TestInvalidModulesAreRefused(t *testing.T) {
	inputs := func(secondMode, secondColumn int) string {
		const element = `!{i32 %d, !"%s", i32 9, i32 0, !{i32 0}, i32 %d, i32 1, i8 2, i32 0, i8 %d, i8 0, i8 0, i32 0}`
		return "!dx.semantic.signatures = !{!0}\n!0 = !{ptr @main, !{" + fmt.Sprintf(element, 0, "A", 2, 0) + ", " +
			fmt.Sprintf(element, 1, "B", secondMode, secondColumn) + "}, null}"
	}
	bind := func(register, size int) string {
		return fmt.Sprintf(`call target("dx.RawBuffer", i8, 0, 0) @llvm.dx.resource.handlefrombinding(i32 0, i32 %d, i32 %d, i32 0, ptr null)
			`, register, size)
	}
	root := func(element string) string {
		return "!dx.rootsignatures = !{!0}\n!0 = !{ptr @main, !{" + element + "}, i32 2}"
	}
	for _, test := range [][2]string{
		{module("6.0-pixel", "", inputs(2, 1)), "B overlaps A at row 0, column 1"},
		{module("6.0-pixel", "", inputs(3, 2)), "B has another interpolation mode than A"},
		{module("6.0-pixel", "call float @llvm.dx.load.input.f32(i32 1, i32 0, i8 2, i32 poison)", inputs(2, 2)),
			"needs a constant column within B"},
		{module("6.0-compute", bind(0, 4)+bind(3, 1), ""), "(t3) overlaps another (t0)"},
		{module("6.0-compute", "", root(`!{!"RootCBV", i32 9, i32 0, i32 0, i32 0}`)), "the root signature of main is invalid"},
		{module("6.0-compute", "", root(`!{!"RootCBV", i32 0}`)), "RootCBV has 2 operands, not 5"},
		{module("6.0-compute", bind(0, 1), root(`!{!"RootSRV", i32 0, i32 1, i32 0, i32 0}`)), "the resource at t0"},
		{module("6.0-vertex", "call i32 @llvm.dx.thread.id(i32 0)", ""), "ThreadId is not available in a vertex shader"},
		{module("6.3-compute", "call i32 @llvm.dx.dot4add.i8packed(i32 0, i32 1, i32 2)", ""), "needs shader model 6.4"},
		{module("6.0-compute", "call double @llvm.sin.f64(double 1.0)", ""), "DXIL has Sin for f16, f32"},
		{module("6.0-compute", "call i32 @llvm.dx.nothing()", ""), "llvm.dx.nothing is not supported"},
		{module("6.0-compute", "call i32 @llvm.dx.thread.id(float 0.0)", ""), "has the wrong type of axis"},
		{module("6.0-compute", "%p = select i1 true, ptr @a, ptr @b \n store i32 1, ptr %p", "@a = global i32 0 \n @b = global i32 0"),
			"cannot choose between the addresses of variables"},
		{module("6.0-compute", "store i32 1, ptr @a", "@a = external global i32"), "a is not defined"},
		{module("6.0-compute", "store i32 1, ptr addrspace(7) @a", "@a = addrspace(7) global i32 0"), "no variables in address space 7"},
		{module("6.0-compute", "", "define void @llvm.trap() { ret void }"), "an intrinsic cannot have a body"},
		{module("6.0-compute", "call {i32, i8} @llvm.uadd.with.overflow(i32 1, i32 2)", ""), "overflow is not supported"},
		{module("6.0-compute", "br i1 poison, label %a, label %b \n a: br label %b \n"+
			"b: %p = phi ptr [@a, %0], [@b, %a] \n store i32 1, ptr %p", "@a = global i32 0 \n @b = global [2 x i32] zeroinitializer"),
			"shader.ll:5:"},
		{module("6.0-compute", "store i8 1, ptr @a", "@a = global i32 0"), "as a type of another size"},
		{module("6.2-compute", "%x = load i16, ptr @a \n %h = bitcast i16 %x to half \n store half %h, ptr @b",
			"@a = global i16 0 \n @b = global half 0.0"), "needs the module flag dx.nativelowprec"},
		{module("6.0-compute", "%a = alloca [2147483648 x i32] \n store volatile i32 1, ptr %a", ""), "number of scalars in a type"},
		{module("6.0-compute", "call i64 @llvm.dx.wave.ballot(i1 true)", ""), "has the wrong type of result"},
		{module("6.9-compute", "", ""), "shader model 6.9 is not supported"},
	} {
		_, err := compileLLVM(test[0])
		expectError(t, err, test[1])
	}
}
