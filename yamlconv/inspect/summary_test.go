package inspect_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

func accepts(t *testing.T, validator string, data []byte) bool {
	return exec.CommandContext(t.Context(), validator, reftool.File(t, "input", data)).Run() == nil
}

// outline puts a summary's interface on lines.
func outline(s container.Summary) string {
	lines := []string{strings.TrimSpace(s.Target + " " + strings.Join(s.Features, " "))}
	var members func(indent string, list []container.Member)
	members = func(indent string, list []container.Member) {
		for _, m := range list {
			lines = append(lines, fmt.Sprintf("%s%s %s +%d %d", indent, m.Type, m.Name, m.Offset, m.Size))
			members(indent+" ", m.Members)
		}
	}
	for _, e := range s.Entries {
		lines = append(lines, fmt.Sprint(e.Stage, " ", e.Name, " ", e.Threads))
		for _, v := range slices.Concat(e.Inputs, e.Outputs) {
			lines = append(lines, fmt.Sprintf(" %s %s/%d %s@%d.%d %s", v.Type, v.Name, v.Index, v.SystemValue, v.Register, v.Column, v.Interpolation))
		}
		members(" ", e.Arguments)
	}
	for _, b := range s.Bindings {
		lines = append(lines, fmt.Sprintf("%s %s[%d] %s%d/%d %s %v %d+%dn", b.Type, b.Name, b.Count, b.Class, b.Slot, b.Space, b.Kind, b.Writable, b.Size, b.Stride))
		members(" ", b.Members)
	}
	for _, c := range s.Constants {
		lines = append(lines, fmt.Sprint(c))
	}
	return regexp.MustCompile(` +\n`).ReplaceAllString("\n"+strings.Join(append(lines, s.RootSignature...), "\n")+"\n", "\n")
}

func TestSummaries(t *testing.T) {
	for name, want := range outlines {
		if got := outline(summary(t, sample(t, name))); got != want {
			t.Errorf("%s: got%s", name, got)
		}
	}
}

func TestAStrippedShaderKeepsItsBindings(t *testing.T) {
	stripped := must(yamlconv.Set(sample(t, "compute"), []string{"Parts[STAT]=<none>"}, yamlconv.BuildOptions{}))(t)
	if b := summary(t, stripped).Bindings; len(b) != 1 || b[0].Name != "" || b[0].Type != "RWBuffer<uint>" || b[0].Class != "u" {
		t.Errorf("got %+v", b)
	}
}

func TestADamagedModuleLeavesTheOtherParts(t *testing.T) {
	damaged := fault{change: "Parts[DXIL].Program={ShaderKind: Compute, DXIL: 4243C0DE}"}.apply(t, sample(t, "compute"))
	all, err := inspect.Summarize(damaged)
	if err == nil || len(all) != 1 || len(all[0].Bindings) != 1 || !slices.Equal(all[0].Entries[0].Threads, []int{8, 4, 1}) {
		t.Errorf("got %+v, %v", all, err)
	}
}

func TestEachInnerBinaryHasASummary(t *testing.T) {
	var got []string
	for _, s := range must(inspect.Summarize(sample(t, "bundle")))(t) {
		got = append(got, fmt.Sprint(s.Format, " ", s.Target, " ", len(s.Entries), " ", s.Inner))
	}
	want := []string{
		"offload-bundle  0 ", "hsaco gfx90a:xnack- 2 hipv4-amdgcn-amd-amdhsa--gfx90a:xnack-", "hsaco gfx1100 1 hipv4-amdgcn-amd-amdhsa--gfx1100",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestStructsThatShareMembersAreRefused(t *testing.T) {
	code := "--- !spirv\nCode: |\n  %s0 = OpTypeInt 32 0\n"
	for i := range 40 {
		code += fmt.Sprintf("  %%s%d = OpTypeStruct %%s%d %%s%[2]d\n", i+1, i)
	}
	_, err := inspect.Summarize(build(t, code+"  %p = OpTypePointer Uniform %s40\n  %v = OpVariable %p Uniform\n"))
	if _, over := errors.AsType[*container.LimitError](err); !over {
		t.Errorf("got %v", err)
	}
}

func TestBindingsAgreeWithSPIRVCross(t *testing.T) {
	type resource struct {
		Type         string
		Set, Binding int
		Size         int `json:"block_size"`
	}
	var reflected struct {
		Types        map[string]struct{ Members []struct{ Offset int } }
		Ubos, Ssbos  []resource
		Images       []resource
		Textures     []resource `json:"separate_images"`
		SamplerState []resource `json:"separate_samplers"`
	}
	data := sample(t, "vulkan")
	if err := json.Unmarshal(reftool.Run(t, nil, "spirv-cross", reftool.File(t, "a.spv", data), "--reflect"), &reflected); err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, r := range slices.Concat(reflected.Ubos, reflected.Ssbos, reflected.Images, reflected.Textures, reflected.SamplerState) {
		want = append(want, fmt.Sprint(r.Set, r.Binding, r.Size, reflected.Types[r.Type].Members))
	}
	for _, b := range summary(t, data).Bindings {
		var offsets []struct{ int }
		for _, m := range b.Members {
			offsets = append(offsets, struct{ int }{m.Offset})
		}
		if b.Slot != container.None {
			got = append(got, fmt.Sprint(b.Space, b.Slot, b.Size, offsets))
		}
	}
	if slices.Sort(want); len(want) != 5 || !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBindingsAgreeWithDXA(t *testing.T) {
	data := sample(t, "pixel")
	reflected := string(reftool.Run(t, nil, "dxa", "-dumpreflection", reftool.File(t, "a.dxil", data)))
	for _, b := range summary(t, data).Bindings {
		wanted := []string{fmt.Sprintf(`BIND_DESC: Name: %s\n.*\n.*\n *BindCount: %d\n *BindPoint: %d\n *Space: %d\n`, b.Name, b.Count, b.Slot, b.Space)}
		for i := 0; b.Class == "b" && i < len(b.Members); i++ {
			m := b.Members[i]
			wanted = append(wanted, fmt.Sprintf(`VARIABLE_DESC: Name: %s\n *Size: %d\n *StartOffset: %d\n`, m.Name, m.Size, m.Offset))
		}
		for _, pattern := range wanted {
			if !regexp.MustCompile(pattern).MatchString(reflected) {
				t.Errorf("dxa does not print %s", pattern)
			}
		}
	}
}

// TestUsageAgreesWithLLC compiles kernels of many sizes, and compares with what llc says of each.
func TestUsageAgreesWithLLC(t *testing.T) {
	var module strings.Builder
	shapes := []struct{ vgprs, sgprs, lds, threads int }{
		{4, 8, 0, 64}, {41, 8, 0, 64}, {70, 8, 0, 256}, {100, 8, 0, 64}, {130, 8, 0, 128}, {250, 8, 0, 64}, {4, 85, 0, 64}, {4, 60, 0, 64},
		{4, 8, 0, 1024}, {4, 8, 0, 128}, {4, 8, 0, 384}, {4, 8, 8192, 64}, {4, 8, 20480, 256}, {4, 8, 30720, 128}, {50, 8, 10240, 192},
	}
	for i, s := range shapes {
		fmt.Fprintf(&module, `@lds%d = addrspace(3) global [%d x i8] poison
define amdgpu_kernel void @k%[1]d() "amdgpu-flat-work-group-size"="%[3]d,%[3]d" "amdgpu-agpr-alloc"="0" {
  call void asm sideeffect "", "~{v%d},~{s%d}"()
`, i, s.lds, s.threads, s.vgprs-1, s.sgprs-1)
		if s.lds > 0 {
			fmt.Fprintf(&module, "  store volatile i8 1, ptr addrspace(3) @lds%d\n", i)
		}
		module.WriteString("  ret void\n}\n")
	}
	comments := regexp.MustCompile(`(?s); TotalNumSgprs: (\d+)\n; NumVgprs: (\d+)\n.*?; LDSByteSize: (\d+).*?; Occupancy: (\d+)`)
	for _, target := range []string{
		"gfx600", "gfx803", "gfx908", "gfx90a", "gfx950", "gfx1010", "gfx1030", "gfx1030 -mattr=+wavefrontsize64", "gfx1030 -mattr=+cumode",
		"gfx1100", "gfx1102", "gfx1201 -mattr=+wavefrontsize64", "gfx1250",
	} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			flags := strings.Fields("-mtriple=amdgcn-amd-amdhsa -O1 -o - -mcpu=" + target)
			listing := reftool.Run(t, []byte(module.String()), "llc", flags...)
			entries := summary(t, reftool.Run(t, []byte(module.String()), "llc", append(flags, "-filetype=obj")...)).Entries
			said := comments.FindAllStringSubmatch(string(listing), -1)
			if len(said) != len(shapes) || len(entries) != len(shapes) {
				t.Fatalf("llc describes %d kernels, and the summary %d", len(said), len(entries))
			}
			for i, e := range entries {
				got := []string{strconv.Itoa(e.Usage.SGPRs), strconv.Itoa(e.Usage.VGPRs), strconv.Itoa(e.Usage.LDS), strconv.Itoa(e.Usage.Occupancy)}
				if !slices.Equal(got, said[i][1:]) {
					t.Errorf("%v: SGPRs, VGPRs, LDS and occupancy are %v, and llc says %v", shapes[i], got, said[i][1:])
				}
			}
		})
	}
}

func TestSpillsAndScratchOfEachABI(t *testing.T) {
	const kernel = `define amdgpu_cs void @main(ptr addrspace(1) inreg %p) "amdgpu-num-vgpr"="24" {
  %v = load volatile <32 x i32>, ptr addrspace(1) %p
  %w = load volatile <32 x i32>, ptr addrspace(1) %p
  store volatile <32 x i32> %v, ptr addrspace(1) %p
  store volatile <32 x i32> %w, ptr addrspace(1) %p
  ret void
}`
	for _, abi := range []string{"mesa3d", "amdpal"} {
		flags := []string{"-mtriple=amdgcn--" + abi, "-mcpu=gfx900", "-o", "-"}
		said := regexp.MustCompile(`; ScratchSize: (\d+)`).FindSubmatch(reftool.Run(t, []byte(kernel), "llc", flags...))
		scratch := must(strconv.Atoi(string(said[1])))(t)
		e := summary(t, reftool.Run(t, []byte(kernel), "llc", append(flags, "-filetype=obj")...)).Entries[0]
		if u := e.Usage; e.Stage != "Compute" || scratch == 0 || u.Scratch != container.AlignUp(scratch, 16) || abi == "mesa3d" && u.VGPRSpills == 0 {
			t.Errorf("%s: got %s %+v, and llc has %d bytes of scratch", abi, e.Stage, u, scratch)
		}
	}
}

var outlines = map[string]string{
	"pixel": `
ps_6_6 WaveOps
Pixel main []
 float4 SV_Position/0 Position@0.0 LinearNoperspective
 float2 TEXCOORD/1 @1.0 Linear
 uint INDEX/0 @2.0 Constant
 float4 SV_Target/0 Target@0.0
cbuffer Frame[1] b1/0 ConstantBuffer false 280+0n
 float4x4 view +0 64
 row_major float2x3 skew +64 28
 Light[2] lights +96 180
  float3 direction +0 12
  float2x3 basis +16 40
  uint[2] flags +64 20
 bool lit +276 4
SamplerState linearWrap[1] s0/0 Sampler false 0+0n
Texture2D<float4> maps[4] t3/2 Texture false 0+0n
StructuredBuffer<Light> extra[1] t0/0 StorageBuffer false 0+44n
 float3 direction +0 12
 float2x3 basis +12 24
 uint[2] flags +36 8
RWByteAddressBuffer log[1] u0/0 StorageBuffer true 0+0n
CBV(b1)
SRV(t0)
UAV(u0)
DescriptorTable(SRV(t3, space=2, numDescriptors=4))
StaticSampler(s0)
`,
	"library": `
lib_6_3
Miss miss []
Library twice []
Buffer<float4> sky[1] t5/0 TypedBuffer false 0+0n
`,
	"fxc": `
ps_5_0
Pixel  []
 float2 TEXCOORD/0 @0.0 LinearCentroid
 float4 SV_Target/0 Target@0.0
Texture2D<float2> albedo[1] t2/0 Texture false 0+0n
SamplerState point[1] s0/0 Sampler false 0+0n
cbuffer Frame[1] b0/0 ConstantBuffer false 16+0n
 float3 tint +0 12
`,
	"vulkan": `
SPIR-V 1.0 Shader
Pixel main []
 float2 in.var.TEXCOORD1/0 @0.0
 uint in.var.INDEX/0 @1.0 Flat
 float4 /0 FragCoord@-1.0
 float4 out.var.SV_Target/0 @0.0
type.Frame Frame[1] 1/0 ConstantBuffer false 288+0n
 float4x4 view +0 64
 row_major float2x3 skew +64 32
 Light[2] lights +96 192
  float3 direction +0 12
  float2x3 basis +16 48
  uint[2] flags +64 32
type.StructuredBuffer.Light extra[1] 0/1 StorageBuffer false 0+48n
 Light[]  +0 0
  float3 direction +0 12
  float2x3 basis +16 24
  uint[2] flags +40 8
RWTexture2D<float4> image[1] 1/1 Texture true 0+0n
SamplerState linearWrap[1] 2/1 Sampler false 0+0n
Texture2D<float4> maps[4] 3/2 Texture false 0+0n
type.PushConstant.Push push[1] -1/-1 PushConstants false 4+0n
 float scale +0 4
{gain 7 float 1.5}
`,
	"module": `
SPIR-V 1.0 Shader
Compute main [4 2 1]
`,
	"kernel": `
gfx1100
Compute store [64 1 1]
 global_buffer out +0 8
 by_value n +8 4
`,
}
