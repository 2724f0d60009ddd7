package main

import (
	"strconv"
	"strings"
)

// shape is an input that repeats one small thing. Real files mix many, which hides the one
// whose cost is out of proportion.
type shape struct {
	name string
	// pattern is a document or a shader. Each part in double braces is repeated, with <i> counting
	// from 0 and <j> from 1. Outside them, both have the values that would come next.
	pattern string
	size    int // of the large input: bytes of the binary that a document builds, or zero for a shader
}

// About the largest files that real projects ship.
const (
	largeDXIL, largeDXBC, largeSPIRV, largeAMDGPU = 130e3, 690e3, 710e3, 1360e3 // bytes
	largeShader                                   = 2000                        // lines
)

func (s shape) text(repeats int) string {
	var text strings.Builder
	write := func(part string, i, j int) {
		text.WriteString(strings.ReplaceAll(strings.ReplaceAll(part, "<i>", strconv.Itoa(i)), "<j>", strconv.Itoa(j)))
	}
	for rest := s.pattern; rest != ""; {
		var once, repeated string
		once, rest, _ = strings.Cut(rest, "{{")
		repeated, rest, _ = strings.Cut(rest, "}}")
		write(once, repeats, repeats+1)
		for i := range repeats {
			write(repeated, i, i+1)
		}
	}
	return text.String()
}

// block indents the lines of code, each of which starts with its newline, under a Code key.
func block(code string) string {
	return "Code: |" + strings.ReplaceAll(code, "\n", "\n        ") + "\n"
}

func dxilShape(name, code string) shape {
	const head = "--- !dxcontainer\nParts:\n  - Name: DXIL\n    Program:\n      "
	return shape{"DXIL " + name, head + block("\ntarget triple = \"dxil-ms-dx\""+code), largeDXIL}
}

func dxbcShape(name, parts string) shape {
	return shape{"DXBC " + name, "--- !dxcontainer\nParts:" + parts + "\n", largeDXBC}
}

func spirvShape(name, code string) shape {
	const head = "\nOpCapability Shader\nOpMemoryModel Logical GLSL450"
	return shape{"SPIR-V " + name, "--- !spirv\n" + block(head+code), largeSPIRV}
}

func amdgpuShape(name, keys string) shape {
	return shape{"AMDGPU " + name, "--- !hsaco\nTarget: gfx1100\n" + keys + "\n", largeAMDGPU}
}

func shaderShape(name, declarations, body string) shape {
	return shape{"HLSL " + name, "RWStructuredBuffer<uint> data;" + declarations +
		"\n[numthreads(64, 1, 1)] void main(uint id : SV_DispatchThreadID) {\nuint x = data[id];" + body + "\ndata[id] = x;\n}\n", 0}
}

func shapes() []shape {
	const uintType = "\n%uint = OpTypeInt 32 0"
	return []shape{
		dxilShape("tiny functions", "{{\ndefine i32 @f<i>(i32) {\n%2 = add i32 %0, <i>\nret i32 %2\n} }}"),
		dxilShape("empty functions", "{{\ndefine void @f<i>() {\nret void\n} }}"),
		dxilShape("declarations", "{{\ndeclare i32 @f<i>(i32)}}"),
		dxilShape("variables", "{{\n@g<i> = global i32 <i>}}"),
		dxilShape("types", "{{\n%t<i> = type { i32, [<j> x float] } }}{{\n@g<i> = external global %t<i>}}"),
		dxilShape("constants", "\ndefine i32 @f(i32) {\n%2 = add i32 %0, 0{{\n%10<j> = add i32 %0, <j>}}\nret i32 %2\n}"),
		dxilShape("named values", "\ndefine i32 @f(i32 %v0) { {{\n%v<j> = add i32 %v<i>, 1}}\nret i32 %v<i>\n}"),
		dxilShape("blocks", "\ndefine void @f() {\nbr label %b0{{\nb<i>:\nbr label %b<j>}}\nb<i>:\nret void\n}"),
		dxilShape("cases", "\ndefine void @f(i32 %x) {\nswitch i32 %x, label %end [{{\ni32 <i>, label %end}}\n]\nend:\nret void\n}"),
		dxilShape("numbers", "\n@table = constant [<j> x i32] [{{i32 <j>, }}i32 0]"),
		dxilShape("vectors", "\n@table = constant [<j> x <2 x i32>] [{{<2 x i32> <i32 <i>, i32 <j>>, }}<2 x i32> undef]"),
		dxilShape("structs", "\n%s = type { i32, float }\n@table = constant [<j> x %s] [{{%s { i32 <i>, float <i>.0 }, }}%s undef]"),
		dxilShape("metadata", "\n!all = !{ {{!<i>, }}!<i> }{{\n!<i> = !{i32 <i>, !\"n<i>\"} }}\n!<i> = !{}"),

		dxbcShape("instructions", "\n  - Name: SHEX\n    "+block("\nps_5_0\ndcl_temps 2{{\nadd r0.x, r1.x, l(<i>)}}\nret")),
		dxbcShape("parameters", "\n  - Name: ISG1\n    Signature:\n      Parameters:{{\n        - { Name: P<i>, Register: <i> } }}"),
		dxbcShape("parts", "{{\n  - { Name: PRIV, Content: DEADBEEF } }}"),

		spirvShape("types", uintType+"{{\n%t<i> = OpTypeStruct %uint}}"),
		spirvShape("constants", uintType+"{{\n%c<i> = OpConstant %uint <i>}}"),
		spirvShape("names", "{{\nOpName %v<i> \"v<i>\"}}"+uintType+"{{\n%v<i> = OpUndef %uint}}"),
		spirvShape("functions", "\n%void = OpTypeVoid\n%t = OpTypeFunction %void"+
			"{{\n%f<i> = OpFunction %void None %t\n%b<i> = OpLabel\nOpReturn\nOpFunctionEnd}}"),

		amdgpuShape("tiny functions", "Functions:{{\n  - Name: f<i>\n    "+block("\nv_mov_b32 v0, <i>\ns_setpc_b64 s[30:31]")+"}}"),
		amdgpuShape("empty kernels", "Kernels:{{\n  - { Name: k<i>, Code: s_endpgm } }}"),
		amdgpuShape("variables", "Variables:{{\n  - { Name: v<i>, Size: 4 } }}"),
		amdgpuShape("symbols", "Symbols:{{\n  - { Name: s<i>, Binding: STB_GLOBAL } }}"),
		amdgpuShape("labels", "Functions:\n  - Name: f\n    "+block("{{\n.L<i>:\ns_cbranch_scc0 .L<j>}}\n.L<i>:\ns_endpgm")),
		{"AMDGPU bundle entries", "--- !offload-bundle\nAlign: 8\nEntries:{{\n  - ID: hip-<i>-amdgcn-amd-amdhsa--gfx1100\n" +
			"    Object: { Format: hsaco, Target: gfx1100, Kernels: [ { Name: k, Code: s_endpgm } ] } }}\n", largeAMDGPU},

		shaderShape("statements", "", "{{\nx = x * <j> + data[x];}}"),
		shaderShape("locals", "", "\nuint v0 = x;{{\nuint v<j> = v<i> * x + <i>;}}\nx = v<i>;"),
		shaderShape("ifs", "", "{{\nif (data[<i>] > x) data[x++] = <i>;}}"),
		shaderShape("else ifs", "", "{{\nif (x == <i>)\n{\ndata[x] = <j>;\n}\nelse}} x++;"),
		shaderShape("cases", "", "\nswitch (x) { {{\ncase <i>: x = data[<j>]; break;}}\n}"),
		shaderShape("returns", "", "{{\nif (data[<i>] == x) return;}}"),
		shaderShape("loops", "", "{{\nfor (uint i<i> = 0; i<i> < data[<i>]; i<i>++) x += data[x];}}"),
		shaderShape("unrolled loops", "", "{{\n[unroll] for (uint i<i> = 0; i<i> < 2; i<i>++) x += data[x + i<i>];}}"),
		shaderShape("wave loops", "", "{{\nfor (;;) { if (WaveReadLaneFirst(x) == x) { x = data[WaveActiveSum(x) + <i>]; break; } } }}"),
		shaderShape("chained loops", "", "\nuint n0 = 1;{{\nuint n<j> = 0;\n[unroll] for (uint i<i> = 0; i<i> < n<i>; i<i>++) { n<j>++; x += data[x]; } }}"),
		shaderShape("chained arrays", "", "\nuint n0 = 1;{{\nuint a<i>[2] = { 0, 1 };\na<i>[n<i>] = 1;\nuint n<j> = a<i>[1];\nx += data[x + n<j>];}}"),
		shaderShape("calls", "{{\nuint f<i>(uint x) { return data[x] + <i>; } }}", "{{\nx = f<i>(x);}}"),
		shaderShape("statics", "{{\nstatic uint s<i> = <i>;}}", "{{\ns<i> += x; x = data[s<i>];}}"),
		shaderShape("structs", "{{\nstruct S<i> { uint a, b; };}}", "{{\nS<i> s<i> = { x, <i> }; x = data[s<i>.a + s<i>.b];}}"),
		shaderShape("macros", "{{\n#define M<i>(x) data[(x) + <i>]}}", "{{\nx = M<i>(x);}}"),
	}
}
