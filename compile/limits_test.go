package compile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/container"
)

// doubling returns n lines, each of which uses the one before twice.
func doubling(n int, format string) (text string) {
	for i := range n {
		text += fmt.Sprintf(format+"\n", i+1, i)
	}
	return text
}

func wantLimit(t *testing.T, err error, limit container.Limit) {
	t.Helper()
	if want := limit.Check(-1).Error(); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %.200v, want %q", err, want)
	}
}

func TestLimitsOfHLSL(t *testing.T) {
	profile, err := hlsl.ParseProfile("cs_6_0")
	if err != nil {
		t.Fatal(err)
	}
	const huge = "struct S { uint a[200000000]; }; RWStructuredBuffer<S> s;"
	for name, c := range map[string]struct {
		globals, body string
		limit         container.Limit
	}{
		"parentheses": {"", strings.Repeat("(", 2000), container.SyntaxDepth},
		"else if":     {"", "if (i) {}" + strings.Repeat("else if (i) {}", 9000), container.SyntaxDepth},
		"dimensions":  {"", "uint a" + strings.Repeat("[1]", 2000) + ";", container.SyntaxDepth},
		"array":       {"", "uint a[2000000000];", container.TypeSize},
		"copy":        {huge, "s[0] = s[1] = s[i];", container.FunctionSize}, // one alone is a loop on AMDGPU
		"static":      {"static uint a[200000000];", "a[i] = 1; o[0] = a[o[1]];", container.FunctionSize},
		"overloads":   {doubling(container.Overloads.Max+1, "struct S%d {}; void f(S%[1]d s%d);"), "", container.Overloads},
		"using":       {doubling(2000, "namespace n%d { uint f%d(); } using namespace n%[1]d;"), "", container.UsedNamespaces},
		"template": {"template <int N> struct T { static const int v = T<N + 1>::v; };", "o[0] = T<0>::v;",
			container.TemplateDepth},
	} {
		text := "RWStructuredBuffer<uint> o;" + c.globals + "[numthreads(1, 1, 1)] void main(uint i : SV_GroupIndex) {" +
			c.body + "}"
		for _, target := range []string{compile.DXIL, compile.SPIRV, "gfx1100"} {
			t.Run(name+"/"+target, func(t *testing.T) {
				_, err := compile.Compile("a.hlsl", []byte(text),
					compile.Options{Target: target, HLSL: hlsl.Options{Profile: profile}})
				wantLimit(t, err, c.limit)
			})
		}
	}
}

func TestLimitsOfLLVM(t *testing.T) {
	const module = `
		@a = addrspace(3) global TYPE undef
		define CONVENTION void @main() #0 {
		  store TYPE zeroinitializer, ptr addrspace(3) @a
		  ret void
		}
		attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="1,1,1" }`
	for name, c := range map[string]struct {
		types, stored string
		limit         container.Limit
	}{
		"array":   {"", "[200000000 x i32]", container.FunctionSize},
		"vector":  {"", "<200000000 x i32>", container.FunctionSize},
		"structs": {"%s0 = type {}\n" + doubling(50, "%%s%d = type { %%s%[2]d, %%s%[2]d }"), "%s50", container.StructMembers},
	} {
		for _, to := range [][3]string{
			{compile.DXIL, "dxil-pc-shadermodel6.0-compute", ""},
			{"gfx1100", "amdgcn-amd-amdhsa", "amdgpu_kernel"},
		} {
			t.Run(name+"/"+to[0], func(t *testing.T) {
				text := fmt.Sprintf("target triple = %q\n", to[1]) + c.types +
					strings.NewReplacer("TYPE", c.stored, "CONVENTION", to[2]).Replace(module)
				_, err := compile.Compile("a.ll", []byte(text), compile.Options{Target: to[0]})
				wantLimit(t, err, c.limit)
			})
		}
	}
}

func TestDeepLoopsInLLVM(t *testing.T) {
	const depth = 2000
	text := `define amdgpu_kernel void @main(i1 %again) {
		br label %in0
	` + doubling(depth, `in%[2]d:
		br label %%in%[1]d
	out%[1]d:
		store volatile i32 %[2]d, ptr addrspace(1) null
		br i1 %%again, label %%in%[2]d, label %%out%[2]d`) + fmt.Sprintf(`in%d:
		br label %%out%[1]d
	out0:
		ret void
	}`, depth)
	_, err := compile.Compile("a.ll", []byte(text), compile.Options{Target: "gfx1100"})
	wantLimit(t, err, container.SyntaxDepth)
}
