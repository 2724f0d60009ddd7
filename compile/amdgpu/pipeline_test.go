package amdgpu_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/hsaco"
)

// palRegisters returns the registers of a PAL object that are not zero.
func palRegisters(data []byte) map[string]uint64 {
	registers := map[string]uint64{}
	for _, r := range must(hsaco.Parse(data)).Metadata.Get("amdpal.pipelines").Items[0].Get(".registers").Items {
		if r.Uint() != 0 {
			registers[r.Key] = r.Uint()
		}
	}
	return registers
}

func sameRegistersAsLLC(t *testing.T, text, processor string) {
	text = "target triple = \"amdgcn-amd-amdpal\"\n" + text
	want := palRegisters(reftool.Run(t, []byte(text), "llc", "-mcpu="+processor, "-filetype=obj"))
	got := palRegisters(must(compile(t, text, amdgpu.Options{Target: processor, Relocatable: true}).Object.MarshalBinary()))
	if !maps.Equal(got, want) {
		t.Errorf("the registers are %x, but llc's are %x", got, want)
	}
}

// The inputs far outnumber the registers that the code needs, so both compilers must grant the same.
func TestPALSetsTheRegistersThatLLCSets(t *testing.T) {
	const source = `@shared = addrspace(3) global [300 x float] poison
		define amdgpu_%s void @f(<16 x i32> inreg %%a, <16 x i32> inreg %%b, %s) "target-features"="+wavefrontsize%s" "InitialPSInputAddr"="15" {
			%%x = extractelement <2 x float> %%first, i32 0
			store volatile float %%x, ptr addrspace(3) @shared
			ret void
		}`
	const inputs = "<2 x float> %first, <2 x float> %c, <2 x float> %d, <3 x float> %e"
	for _, target := range []string{"gfx900 64", "gfx1030 32", "gfx1030 64", "gfx1100 32"} {
		for _, stage := range []string{"cs", "ps", "vs", "gs", "hs"} {
			t.Run(stage+" "+target, func(t *testing.T) {
				t.Parallel()
				processor, lanes, _ := strings.Cut(target, " ")
				sameRegistersAsLLC(t, fmt.Sprintf(source, stage, inputs, lanes), processor)
			})
		}
	}
}

func TestPositionWComesWithAPerspectiveInput(t *testing.T) {
	sameRegistersAsLLC(t, `define amdgpu_ps float @f(<2 x float> %0, <2 x float> %center, <2 x float> %1, <3 x float> %2, <2 x float> %3,
		<2 x float> %linear, <2 x float> %4, float %5, float %x, float %y, float %z, float %w) "InitialPSInputAddr"="2" {
		%u = extractelement <2 x float> %linear, i32 0
		%sum = fadd float %u, %w
		ret float %sum
	}`, "gfx900")
}

func TestAttributesOfAPipelineHaveLLCsEffect(t *testing.T) {
	const source = `target triple = "amdgcn-amd-amdpal"
		define amdgpu_ps void @f(i32 inreg %%table, i32 %%i) %s {
			%%slot = alloca i32, addrspace(5)
			store volatile i32 %%i, ptr addrspace(5) %%slot
			%%keep = icmp eq i32 %%i, 0
			call void @llvm.amdgcn.kill(i1 %%keep)
			ret void
		}`
	effects := regexp.MustCompile(`exp(ort)? \w+|s_getpc|0x1234`)
	for _, attributes := range []string{
		`"amdgpu-git-ptr-high"="0x1234"`, `"amdgpu-color-export"="0"`, `"amdgpu-color-export"="0" "amdgpu-depth-export"="1"`,
	} {
		for _, processor := range []string{"gfx900", "gfx1030", "gfx1100"} {
			text := fmt.Sprintf(source, attributes)
			want := effects.FindAllString(string(reftool.Run(t, []byte(text), "llc", "-mcpu="+processor)), -1)
			got := effects.FindAllString(string(must(compile(t, text, amdgpu.Options{Target: processor}).Assembly())), -1)
			if !slices.Equal(got, want) {
				t.Errorf("%s on %s gives %q, but in llc %q", attributes, processor, got, want)
			}
		}
	}
}
