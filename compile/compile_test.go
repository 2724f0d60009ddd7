package compile_test

import (
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

const fill = `
RWStructuredBuffer<uint> squares : register(u0);
[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) { squares[id] = id * id; }`

func Example() {
	profile, err := hlsl.ParseProfile("cs_6_0")
	if err != nil {
		log.Fatal(err)
	}
	for _, target := range []string{compile.DXIL, compile.SPIRV, "gfx1100"} {
		result, err := compile.Compile("fill.hlsl", []byte(fill), compile.Options{
			Target: target,
			HLSL:   hlsl.Options{Profile: profile},
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(container.Detect(result.Binary))
	}
	// Output:
	// DXContainer
	// SPIR-V
	// AMDGPU code object
}

func TestSourcesThatDoNotSuitTheTarget(t *testing.T) {
	const directX, amd = `target triple = "dxil-pc-shadermodel6.0-library"`, `target triple = "amdgcn-amd-amdhsa"`
	for _, c := range []struct{ name, source, target, want string }{
		{"a.hlsl", fill, "dxil", "needs a profile"},
		{"a.hlsl", fill, "metal", `unknown target "metal"`},
		{"a.ll", directX, "spirv", "cannot be compiled to SPIR-V"},
		{"a.ll", directX, "gfx1100", "cannot be compiled to gfx1100"},
		{"A.LL", amd, "DXIL", "cannot be compiled to dxil"},
		{"a.ll", amd, "", "names no known processor"},
		{"a.ll", `target triple = "x86_64-linux"`, "", "cannot be compiled to a GPU"},
		{"a.ll", "", "", "no target triple"},
	} {
		_, err := compile.Compile(c.name, []byte(c.source), compile.Options{Target: c.target})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s to %q: got %v, want %q", c.source, c.target, err, c.want)
		}
	}
}

func TestTheTripleMayNameTheProcessor(t *testing.T) {
	for arch, want := range map[string]string{
		"amdgcn": "", "amdgpu": "", "amdgpu9.0a": "gfx90a", "amdgpu11.00": "gfx1100", "amdgpu9": "gfx9-generic", "amdgpu10.3": "gfx10-3-generic",
	} {
		m := &ir.Module{Triple: arch + "-amd-amdhsa"}
		if got := compile.ProcessorOf(m); got != want || !compile.IsAMDGPU(m.Triple) {
			t.Errorf("%s: got %q, want %q", arch, got, want)
		}
	}
}
