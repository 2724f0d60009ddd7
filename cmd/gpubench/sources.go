package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// writer makes varied text that is the same on every run.
type writer struct {
	strings.Builder
	*rand.Rand
}

func newWriter() *writer { return &writer{Rand: rand.New(rand.NewPCG(1, 2))} }

func (w *writer) printf(format string, args ...any) { fmt.Fprintf(w, format, args...) }

// shader returns a compute shader of about 20 lines for each unit of size.
func shader(size int) string {
	w := newWriter()
	w.WriteString(`#ifndef GAIN
#define GAIN 5
#endif
#define LUMA(c) dot((c).rgb, float3(0.2126, 0.7152, 0.0722))
struct Light { float3 direction; float range; };
cbuffer Frame : register(b0) { float4x4 view; float4 weights[16]; uint count; };
StructuredBuffer<Light> lights : register(t1);
RWStructuredBuffer<float4> pixels : register(u2);
`)
	for i := range size {
		w.printf(`
// Step %[1]d lights a pixel, and now and then stores it.
float4 step%[1]d(float4 color, uint index)
{
    Light light = lights[index + %[1]d];
    float falloff = saturate(1 - LUMA(color) / light.range);
    [unroll] for (int tap = 0; tap < 2; tap++)
        falloff += weights[%[2]d + tap].x * color[tap];
    if (falloff > %[3]d.5)
    {
        pixels[index ^ %[3]d] = color;
        return color.wzyx;
    }
    for (uint i = 0; i < count; i++)
        falloff = max(falloff * 0.%[4]d, weights[i & 15].y);
    color.xy = lerp(color.xy, mul((float2x2)view, light.direction.xy), falloff);
    return color;
}
`, i, w.IntN(15), w.IntN(1000), w.IntN(1000))
	}
	w.WriteString("[numthreads(64, 1, 1)]\nvoid main(uint3 id : SV_DispatchThreadID)\n{\n    float4 color = pixels[id.x];\n")
	for i := range size {
		w.printf("    color = step%d(color, id.x);\n", i)
	}
	w.WriteString("    pixels[id.x] = color * GAIN;\n}\n")
	return w.String()
}

// longShader is shader at three times the size, apart from the smallest, since bitcode is compact.
func longShader(size int) string { return shader(3*size - 2) }

// kernel returns LLVM IR for AMDGPU with 50 instructions for each unit of size.
func kernel(size int) string {
	w := newWriter()
	w.WriteString(`target triple = "amdgcn-amd-amdhsa"
declare i32 @llvm.amdgcn.workitem.id.x()
define amdgpu_kernel void @kernel(ptr addrspace(1) %data, float %scale) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %sum0 = uitofp i32 %id to float
  br label %step0
`)
	for i := range 5 * size {
		w.printf(`step%[1]d:
  %%index%[1]d = xor i32 %%id, %[2]d
  %%at%[1]d = getelementptr float, ptr addrspace(1) %%data, i32 %%index%[1]d
  %%old%[1]d = load float, ptr addrspace(1) %%at%[1]d
  %%scaled%[1]d = fmul float %%old%[1]d, %%scale
  %%new%[1]d = fadd float %%scaled%[1]d, %%sum%[1]d
  %%high%[1]d = fcmp ogt float %%new%[1]d, %[3]d.5
  %%sum%[2]d = select i1 %%high%[1]d, float %%old%[1]d, float %%new%[1]d
  br i1 %%high%[1]d, label %%store%[1]d, label %%step%[2]d
store%[1]d:
  store float %%new%[1]d, ptr addrspace(1) %%at%[1]d
  br label %%step%[2]d
`, i, i+1, w.IntN(4000))
	}
	w.printf("step%d:\n  ret void\n}\n", 5*size)
	return w.String()
}

// machineCode writes a gfx1100 kernel of the given number of eight-instruction groups.
func (w *writer) machineCode(indent string, groups int) {
	for range groups {
		w.printf(`%[1]ss_load_b64 s[2:3], s[0:1], %#[4]x
%[1]sv_add_nc_u32_e32 v%[2]d, %#[5]x, v%[3]d
%[1]ss_waitcnt lgkmcnt(0)
%[1]sglobal_load_b32 v%[3]d, v%[2]d, s[2:3] offset:%[4]d
%[1]ss_waitcnt vmcnt(0)
%[1]sv_fma_f32 v%[2]d, v%[3]d, -v%[2]d, 1.0
%[1]sv_cvt_u32_f32_e32 v%[3]d, v%[2]d
%[1]sds_store_b32 v%[3]d, v%[2]d offset:%[4]d
`, indent, w.IntN(64), w.IntN(64), 4+4*w.IntN(500), 100+w.IntN(1<<20))
	}
	w.printf("%ss_endpgm\n", indent)
}

// groupsOf keeps the smallest code object small, and gives the others 2,000 instructions a kernel.
func groupsOf(size int) int { return min(10*size, 250) }

// assembly returns the instructions of codeObject, for an assembler.
func assembly(size int) string {
	w := newWriter()
	for range size {
		w.machineCode("", groupsOf(size))
	}
	return w.String()
}

// codeObject returns a document with a kernel for each unit of size.
func codeObject(size int) string {
	w := newWriter()
	w.WriteString("--- !hsaco\nTarget: gfx1100\nKernels:\n")
	for i := range size {
		w.printf("  - Name: kernel%d\n    Metadata:\n", i)
		w.WriteString("      .args: [ { .size: 8, .value_kind: global_buffer, .address_space: global } ]\n    Code: |\n")
		if i == 0 {
			w.WriteString("      v_mov_b32_e32 v1, [[GAIN=5]]\n")
		}
		w.machineCode("      ", groupsOf(size))
	}
	return w.String()
}

// tinyKernels returns a document that is mostly metadata, with eight kernels for each unit of size.
func tinyKernels(size int) string {
	w := newWriter()
	w.WriteString("--- !hsaco\nTarget: gfx1100\nKernels:\n")
	for i := range 8 * size {
		w.printf("  - Name: kernel%d\n    Code: s_endpgm\n    Metadata:\n      .args:\n", i)
		w.WriteString(strings.Repeat("        - { .size: 8, .value_kind: by_value }\n", 20))
	}
	return w.String()
}
