package amdgpu_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"log"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/waitcheck"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/hsaco"
)

func Example() {
	m, err := llvm.Parse("one.ll", `
		define amdgpu_kernel void @store_one(ptr addrspace(1) %out) {
			store i32 1, ptr addrspace(1) %out
			ret void
		}`)
	if err != nil {
		log.Fatal(err)
	}
	program, err := amdgpu.Compile(m, amdgpu.Options{Target: "gfx1100"})
	if err != nil {
		log.Fatal(err)
	}
	set, _ := program.Object.Target.Processor.Target(0)
	text, _ := program.Object.Kernels[0].Code.Text(set)
	fmt.Print(text)
	// Output:
	// s_load_b64 s[0:1], s[0:1], null
	// v_mov_b32_e32 v0, 0
	// v_mov_b32_e32 v1, 1
	// s_waitcnt lgkmcnt(0)
	// global_store_b32 v0, v1, s[0:1]
	// s_endpgm
}

func tryCompile(text string, opts amdgpu.Options) (*amdgpu.Program, error) {
	m, err := llvm.Parse("test.ll", text)
	if err != nil {
		return nil, err
	}
	return amdgpu.Compile(m, opts)
}

func compile(t testing.TB, text string, opts amdgpu.Options) *amdgpu.Program {
	t.Helper()
	program, err := tryCompile(text, opts)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

// forSamples compiles the files in testdata for each generation and ABI.
func forSamples(t *testing.T, test func(t *testing.T, text, triple string, p *amdgpu.Program)) {
	for _, file := range []string{"compute", "graphics"} {
		for _, triple := range []string{"amdgcn-amd-amdhsa", "amdgcn--amdpal", "amdgcn-mesa-mesa3d", "amdgcn"} {
			for _, target := range []string{"gfx600", "gfx803", "gfx900", "gfx1010", "gfx1030", "gfx1100", "gfx1150",
				"gfx1200"} {
				if file == "graphics" && strings.HasSuffix(triple, "hsa") {
					continue
				}
				t.Run(file+"/"+triple+"/"+target, func(t *testing.T) {
					t.Parallel()
					text := fmt.Sprintf("target triple = %q\n%s", triple, must(os.ReadFile("testdata/"+file+".ll")))
					test(t, text, triple, compile(t, text, amdgpu.Options{Target: target, Relocatable: true}))
				})
			}
		}
	}
}

func TestInstructions(t *testing.T) {
	forSamples(t, func(t *testing.T, text, _ string, p *amdgpu.Program) {
		rest := must(p.Assembly())
		for line := range strings.Lines(text) {
			if pattern, ok := strings.CutPrefix(strings.TrimSpace(line), "; CHECK "); ok {
				found := regexp.MustCompile("(?m)" + pattern).FindIndex(rest)
				if found == nil {
					t.Fatalf("no %s in\n%s", pattern, rest[:min(len(rest), 2000)])
				}
				rest = rest[found[1]:]
			}
		}
		for _, k := range p.Object.Kernels {
			code := symbolBytes(must(p.Object.MarshalBinary()), k.Name) // with its branches resolved
			code = code[len(code)-len(k.Code.Bytes):]
			findings, err := waitcheck.Check(must(p.Object.Target.Processor.Target(0)), code, waitcheck.Options{})
			if err != nil || len(findings) > 0 {
				t.Errorf("%s: %v %v", k.Name, findings, err)
			}
		}
	})
}

// The text, as llvm-mc assembles it, must be the object that we write ourselves.
func TestAssemblyAgainstLLVM(t *testing.T) {
	forSamples(t, func(t *testing.T, _, triple string, p *amdgpu.Program) {
		theirs := reftool.Run(t, must(p.Assembly()), "llvm-mc", "-triple="+triple, "-mcpu="+p.Object.Target.String(),
			"-filetype=obj")
		ours := must(p.Object.MarshalBinary())
		for _, name := range []string{".AMDGPU.config", ".note", ".data"} {
			got, want := section(ours, name), section(theirs, name)
			if name == ".note" && triple != "amdgcn-amd-amdhsa" { // ours starts with the processor's name
				got = got[len(got)-len(want):]
			}
			if !bytes.Equal(got, want) {
				t.Errorf("%s is\n%q\nwant\n%q", name, got, want)
			}
		}
		our, their := must(hsaco.Parse(ours)), must(hsaco.Parse(theirs))
		if triple == "amdgcn-amd-amdhsa" {
			theirFacts := must(their.Facts())
			for i, k := range must(our.Facts()) {
				for field, want := range theirFacts[i].Descriptor {
					if got := k.Descriptor[field]; got != want {
						t.Errorf("%s of %s is %d, want %d", field, k.Kernel.Name, got, want)
					}
				}
			}
		}
		for _, k := range p.Object.Kernels {
			if got, want := symbolBytes(ours, k.Name), symbolBytes(theirs, k.Name); !bytes.Equal(got, want) {
				t.Errorf("%s is\n%x\nwant\n%x", k.Name, got, want)
			}
		}
	})
}

func section(object []byte, name string) []byte {
	if s := must(elf.NewFile(bytes.NewReader(object))).Section(name); s != nil {
		return must(s.Data())
	}
	return nil
}

func symbolBytes(object []byte, name string) []byte {
	for _, s := range must(must(elf.NewFile(bytes.NewReader(object))).Symbols()) {
		if s.Name == name {
			return section(object, ".text")[s.Value:][:s.Size]
		}
	}
	panic("no symbol " + name)
}

func TestDeterminism(t *testing.T) {
	forSamples(t, func(t *testing.T, text, _ string, p *amdgpu.Program) {
		again := compile(t, text, amdgpu.Options{Target: p.Object.Target.String(), Relocatable: true})
		if !bytes.Equal(must(p.Object.MarshalBinary()), must(again.Object.MarshalBinary())) {
			t.Error("two compilations differ")
		}
	})
}

func TestRetiredImages(t *testing.T) {
	const text = `target triple = "amdgcn"
		define amdgpu_kernel void @k(float addrspace(1)* %out, <8 x i32> %image, <4 x i32> %sampler, <2 x float> %at) {
			%texel = call <4 x float> @llvm.amdgcn.image.sample.v4f32.v2f32.v8i32(<2 x float> %at, <8 x i32> %image,
				<4 x i32> %sampler, i32 MASK, i1 0, i1 1, i1 0, i1 0, i1 1)
			%second = extractelement <4 x float> %texel, i32 1
			store float %second, float addrspace(1)* %out
			ret void
		}`
	assembly := func(mask string) string {
		return string(must(compile(t, strings.Replace(text, "MASK", mask, 1), amdgpu.Options{Target: "tonga"}).Assembly()))
	}
	if got := assembly("13"); !strings.Contains(got, "dmask:0x4 glc da") {
		t.Errorf("the second channel of 13 is not all that is read:\n%s", got)
	}
	if got := assembly("0"); strings.Contains(got, "image_") || strings.Contains(got, "store") {
		t.Errorf("no channel is read, yet something is done:\n%s", got)
	}
}

func TestErrors(t *testing.T) {
	kernel := func(body string) string {
		return "define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %n, i1 %c) {\n" + body + "\nret void\n}\n"
	}
	for _, test := range []struct{ target, text, want string }{
		{"gfx1250", kernel(""), "compiling for gfx1250 is not supported"},
		{"gfx900", "define void @f() { ret void }", "no kernel or shader"},
		{"gfx900", "define amdgpu_ps void @f() { ret void }", "needs amdpal or mesa3d"},
		{"gfx900", kernel("call void @f()") + "define void @f() { call void @f() ret void }", "recursion is not supported"},
		{"gfx900", `target triple = "amdgcn--amdpal" define amdgpu_ps void @f() "amdgpu-ps-wqm-outputs" { ret void }`, "wqm-outputs"},
		{"gfx1200", strings.Replace(kernel(""), " {", ` "amdgpu-dynamic-vgpr-block-size"="16" {`, 1), "block-size is not supported"},
		{"gfx1100", `define amdgpu_kernel void @a() "target-features"="+wavefrontsize64" { ret void }
			define amdgpu_kernel void @b() "target-features"="+wavefrontsize32" { ret void }`, "in b: it asks for waves of 32 lanes"},
		{"gfx900", kernel("call void @f()") + "declare void @f()", "test.ll:2:1: in k: calls are inlined, and f has no body"},
		{"gfx900", kernel(`call void asm sideeffect "s_nop 0", ""()`), "inline assembly is not supported"},
		{"gfx900", kernel(`%x = call i32 asm sideeffect "", "=v,v"(i32 %n)`), "inline assembly is not supported"},
		{"gfx900", kernel("%x = call {half, <2 x i16>} @llvm.frexp(half 1.0)\n%y = extractvalue {half, <2 x i16>} %x, 0\n" +
			"store half %y, ptr addrspace(1) %p"), "does not have that intrinsic's"},
		{"gfx900", kernel("%x = call i64 @llvm.amdgcn.icmp(<2 x i32> poison, <2 x i32> poison, i32 32)"), "does not have that intrinsic's"},
		{"gfx900", kernel("%x = call double @llvm.log2(double 1.5)\nstore double %x, ptr addrspace(1) %p"), "Log2 of a double"},
		{"gfx900", kernel("%x = call afn double @llvm.atan(double 1.5)\nstore double %x, ptr addrspace(1) %p"), "Atan of a double"},
		{"gfx900", kernel("%x = sitofp i32 %n to float\n%y = call float @llvm.tanh(float %x)\nstore float %y, ptr addrspace(1) %p"),
			"needs the flag afn"},
		{"gfx900", kernel("call void @llvm.amdgcn.s.dcache.inv()"),
			"the intrinsic llvm.amdgcn.s.dcache.inv is not supported"},
		{"gfx900", kernel("%a = alloca i32, i32 %n, addrspace(5)\nstore ptr addrspace(5) %a, ptr addrspace(1) %p"),
			"variable size"},
		{"gfx900", kernel("store i32 0, ptr addrspace(3) @big") + "@big = addrspace(3) global [20000 x i32] poison",
			"80000 bytes of LDS"},
		{"gfx900", kernel("store i32 0, ptr addrspace(1) @far") + "@far = external addrspace(1) global i32",
			`"far" is not defined`},
		{"gfx900", kernel("store <2 x i48> <i48 1, i48 2>, ptr addrspace(1) %p"), "vectors of 48-bit integers are not supported"},
		{"gfx900", kernel("") + "@odd = addrspace(1) constant <3 x i72> splat (i72 1)", `the initial value of "odd"`},
		{"gfx900", kernel("call void @llvm.memcpy(i32 0, i32 0, ptr null, i1 false)"), "does not have that intrinsic's"},
		{"gfx1100", kernel("call float @llvm.amdgcn.interp.inreg.p10.f16(float 0.0, float 0.0, float 0.0, i1 0)"),
			"llvm.amdgcn.interp.inreg.p10.f16 is not supported"},
		{"gfx900", strings.Replace(kernel(`%all = alloca [32760 x i32], addrspace(5)
			%x = load volatile <64 x i32>, ptr addrspace(5) %all
			store volatile <64 x i32> %x, ptr addrspace(5) %all`), " {", ` "amdgpu-num-vgpr"="24" {`, 1),
			"need more private memory than a lane can have"},
		{"gfx900", kernel("") + "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] zeroinitializer", "constructors"},
		{"gfx900", kernel("") + "!amdgpu.pal.metadata = !{!0}\n!0 = !{i32 1, i32 2}", "own PAL metadata"},
		{"gfx600", kernel("store i32 0, ptr null"), "gfx600 has no flat addresses"},
		{"gfx942", kernel("call void @llvm.amdgcn.image.store.1d.f32.i32(float 0.0, i32 1, i32 0, <8 x i32> poison, i32 0, i32 0)"),
			"gfx942 has no instruction image_store"},
		{"gfx900", kernel("call void @llvm.amdgcn.image.store.2d.f32.i32(float 0.0, i32 1, i32 0, <8 x i32> poison, i32 0, i32 0)"),
			"does not have that intrinsic's arguments"},
		{"gfx900", kernel("call void @llvm.amdgcn.image.store.1d(float 0.0, i32 1, i32 0, <3 x i32> poison, i32 0, i32 0)"),
			"does not have that intrinsic's"},
		{"gfx900", kernel("call void @llvm.amdgcn.image.store.1d(i8 0, i32 1, i32 0, <8 x i32> poison, i32 0, i32 0)"),
			"does not have that intrinsic's"},
		{"gfx900", kernel("call void @llvm.amdgcn.image.store.1d(float 0.0, i32 1, i64 0, <8 x i32> poison, i32 0, i32 0)"),
			"does not have that intrinsic's"},
		{"gfx900", kernel(`br i1 %c, label %a, label %b
			a: store volatile i32 1, ptr addrspace(1) %p
			br label %b
			b: %again = load volatile i1, ptr addrspace(1) %p
			br i1 %again, label %a, label %end
			end:`), "irreducible control flow"},
	} {
		if _, err := tryCompile(test.text, amdgpu.Options{Target: test.target}); err == nil ||
			!strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestRefusedSignatures(t *testing.T) {
	for definition, want := range map[string]string{
		"void @f(ptr addrspace(5) byval(i32) %p) { ret void }": "cannot take a byval argument",
		"[33 x i32] @f() { ret [33 x i32] zeroinitializer }":   "more registers than there are",
		"void @f(<2 x i48> %x) { ret void }":                   "passing a vector of i48",
		"amdgpu_ps void @f([2 x float] %x) { ret void }":       "must be scalars or vectors",
		"amdgpu_vs void @f(<256 x float> %x) { ret void }":     "more registers than there are",
		"void @f(<200000000 x float> %x) { ret void }":         "over the limit",
	} {
		_, err := tryCompile(`target triple = "amdgcn" define `+definition, amdgpu.Options{Target: "gfx900", Relocatable: true})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add("target triple = \"amdgcn\"\n" + string(must(os.ReadFile("testdata/graphics.ll"))))
	f.Add(string(must(os.ReadFile("testdata/compute.ll"))))
	f.Fuzz(func(t *testing.T, text string) {
		program, err := tryCompile(text, amdgpu.Options{Target: "gfx1030", Relocatable: true})
		if err != nil {
			return
		}
		for _, k := range program.Object.Kernels {
			if _, err := k.Code.Text(must(program.Object.Target.Processor.Target(program.Object.WaveSize))); err != nil {
				t.Error(err)
			}
		}
	})
}
