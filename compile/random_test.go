package compile_test

import (
	_ "embed"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/internal/randomshader"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/spirv/vktest"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/dxbc"
)

var seeds = flag.Uint64("seeds", 20, "how many random shaders to run")

// forRandomShaders compiles random shaders, and compares what run makes of each with what it should compute.
func forRandomShaders(t *testing.T, opts compile.Options, run func(*testing.T, []byte) []uint32) {
	opts.HLSL.Profile = hlsl.Profile{Stage: ir.Compute, Major: 6}
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			source, want := randomshader.New(seed)
			result, err := compile.Compile("random.hlsl", []byte(source), opts)
			if err != nil {
				t.Fatalf("%v\n%s", err, source)
			}
			if got := run(t, result.Binary); !slices.Equal(got, want) {
				t.Errorf("got %x, want %x\n%s", got, want, source)
			}
		})
	}
}

func onLavapipe(t *testing.T, module []byte) []uint32 {
	buffers := []vktest.Buffer{{Data: make([]byte, 4*randomshader.Threads)}}
	return vktest.Values[uint32](vktest.Run(t, vktest.Dispatch{Module: module, Buffers: buffers})[0])
}

//go:embed testdata/runtime.ll
var runtime string

var directXOnly = regexp.MustCompile(`(?m)^(target |declare .*@dx\.op\.).*`)

// onCPU has LLVM read a container's bitcode and run it.
func onCPU(t *testing.T, data []byte) (results []uint32) {
	t.Run("valid", func(t *testing.T) { reftool.Run(t, nil, "dxv", reftool.File(t, "shader", data)) })
	c, err := dxbc.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	text := reftool.Run(t, dxbc.Find[*dxbc.Program](c, "DXIL").Bitcode, "llvm-dis")
	text = append(directXOnly.ReplaceAll(text, nil), runtime...)
	for line := range strings.Lines(string(reftool.Run(t, text, "lli", "-O0", "-entry-function=run"))) {
		var n uint32
		if _, err := fmt.Sscan(line, &n); err != nil {
			t.Fatal(err)
		}
		results = append(results, n)
	}
	return results
}

func TestRandomShadersAsSPIRV(t *testing.T) {
	forRandomShaders(t, compile.Options{Target: compile.SPIRV}, onLavapipe)
}

func TestRandomShadersAsUnoptimizedSPIRV(t *testing.T) {
	opts := compile.Options{Target: compile.SPIRV}
	opts.HLSL.Unoptimized, opts.SPIRV.Unoptimized = true, true
	forRandomShaders(t, opts, onLavapipe)
}

func TestRandomShadersAsDXIL(t *testing.T) {
	forRandomShaders(t, compile.Options{Target: compile.DXIL}, onCPU)
}

// prelude stands in for clang's HLSL headers, which are not packaged. Clang 22 miscompiles real matrices.
const prelude = `typedef unsigned int uint;
typedef vector<uint, 2> uint2; typedef vector<uint, 3> uint3; typedef vector<uint, 4> uint4;
typedef vector<int, 2> int2; typedef int2 int2x2[2];
using namespace hlsl;
uint min(uint x, uint y) { return __builtin_elementwise_min(x, y); }
int max(int x, int y) { return __builtin_elementwise_max(x, y); }
uint countbits(uint x) { return __builtin_elementwise_popcount(x); }
`

// Clang's IR has byte offsets, merged accesses and handles in memory, none of which our front end makes.
func TestRandomShadersThroughClang(t *testing.T) {
	for seed := range *seeds {
		level := []string{"-O0", "-O3"}[seed%2]
		t.Run(fmt.Sprint("seed=", seed, level), func(t *testing.T) {
			source, want := randomshader.New(seed)
			text := reftool.Run(t, []byte(prelude+source), "clang", "-cc1", "-x", "hlsl", "-triple", "dxil-pc-shadermodel6.0-compute",
				level, "-w", "-emit-llvm", "-o", "-")
			result, err := compile.Compile("random.ll", text, compile.Options{})
			if err != nil {
				t.Fatal(err)
			}
			// The threads run one after another, and only the first finds its static variables untouched.
			if got := onCPU(t, result.Binary); len(got) == 0 || got[0] != want[0] {
				t.Errorf("got %x, want %x first\n%s", got, want[0], source)
			}
		})
	}
}
