package hsaco_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

func clang(t *testing.T, processor string, flags ...string) []byte {
	return reftool.Run(t, nil, "clang", append([]string{
		"-target", "amdgcn-amd-amdhsa", "-mcpu=" + processor, "-nogpulib", "-cl-std=CL2.0", "-O2", "-o", "-", "testdata/calls.cl",
	}, flags...)...)
}

func llvmMC(t *testing.T, processor, text string) []byte {
	return reftool.Run(t, []byte(text), "llvm-mc", "-triple=amdgcn-amd-amdhsa", "-mcpu="+processor, "-filetype=obj")
}

func lld(t *testing.T, object []byte, flags ...string) []byte {
	return reftool.Run(t, nil, "ld.lld", append([]string{"-shared", "-o", "-", reftool.File(t, "in.o", object)}, flags...)...)
}

func sameFile(t *testing.T, got, want []byte) {
	t.Helper()
	if bytes.Equal(got, want) {
		return
	}
	a, err := elfobj.Parse(got)
	check(t, err)
	b, err := elfobj.Parse(want)
	check(t, err)
	for _, s := range b.Sections {
		if other := a.Section(s.Name); other == nil || !bytes.Equal(other.Data, s.Data) {
			t.Errorf("section %s differs", s.Name)
		}
	}
	t.Fatal("the files differ")
}

// An edit to a binary gives the very bytes that LLVM makes from the edited source.
func TestEditEqualsReassembly(t *testing.T) {
	for processor, flags := range map[string][]string{
		"gfx803":  {"-fvisibility=default"},
		"gfx90a":  {"-ffunction-sections", "-fdata-sections"},
		"gfx1030": {"-mllvm", "-amdgpu-s-branch-bits=4"},
		"gfx1200": nil,
		"gfx1250": nil,
	} {
		t.Run(processor, func(t *testing.T) {
			t.Parallel()
			source := string(clang(t, processor, append(flags, "-S")...))
			before, after := llvmMC(t, processor, source), llvmMC(t, processor, growBeforeEnd(source))
			sameFile(t, link(t, rewrite(t, parse(t, before), growBeforeEnd)), after)
			sameFile(t, link(t, rewrite(t, parse(t, lld(t, before)), growBeforeEnd)), lld(t, after))

			renamed := parse(t, lld(t, before))
			renamed.Kernels[1].Name = "a_longer_name"
			sameFile(t, link(t, renamed), lld(t, llvmMC(t, processor, renameSecond.Replace(source))))
		})
	}
}

// An assembler names a string by its section, unless it adds something to the address.
func TestPointersToMergedStrings(t *testing.T) {
	t.Parallel()
	object := llvmMC(t, "gfx900", `.section .rodata.str1.1,"aMS",@progbits,1
		.type one,@object
		one: .asciz "one"
		.size one, 4
		.type two,@object
		two: .asciz "two"
		.size two, 4
		.data
		.type table,@object
		table: .quad two, two+1
		.size table, 16
	`)
	sameFile(t, link(t, parse(t, object)), object)
}

var renameSecond = strings.NewReplacer("_imp_second", "_imp_second", ".text.second", ".text.second", "second", "a_longer_name")

func TestLinkerOptionsComeBack(t *testing.T) {
	t.Parallel()
	object := clang(t, "gfx1100", "-c")
	other := reftool.File(t, "other.o", llvmMC(t, "gfx1100", kernelSource("gfx1100", "")))
	for _, flags := range []string{
		"-s", "--hash-style=sysv --build-id -soname=x.so -z now", "-z separate-code -z norelro", "-z max-page-size=65536", other,
	} {
		data := lld(t, object, strings.Fields(flags)...)
		sameFile(t, link(t, rewrite(t, parse(t, data), unchanged)), data)
	}
}

func kernelSource(processor, directives string) string {
	lanes, more := 64, ""
	if len(processor) > len("gfx900") {
		lanes = 32
	}
	if processor == "gfx942" {
		more = ".agpr_count: 0, "
	}
	return fmt.Sprintf(`.globl k0
		.protected k0
		.type k0,@function
		.p2align 8
	k0:	v_mov_b32 v9, s1
		s_endpgm
		.size k0, .-k0
		.rodata
		.p2align 6
		.amdhsa_kernel k0
		.amdhsa_next_free_vgpr 10
		.amdhsa_next_free_sgpr 3
		.amdhsa_reserve_vcc 0
		.amdhsa_kernarg_size 16
		.amdhsa_user_sgpr_kernarg_segment_ptr 1
		%s
		.end_amdhsa_kernel
		.amdgpu_metadata
amdhsa.version: [1, 2]
amdhsa.target: amdgcn-amd-amdhsa--%s
amdhsa.kernels:
  - { %s.name: k0, .symbol: k0.kd, .sgpr_count: 9, .vgpr_count: 10, .wavefront_size: %d, .max_flat_workgroup_size: 1024,
      .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .kernarg_segment_size: 16, .kernarg_segment_align: 8,
      .args: [ { .offset: 0, .size: 4, .value_kind: by_value }, { .offset: 8, .size: 8, .value_kind: global_buffer } ] }
		.end_amdgpu_metadata
`, directives, processor, more, lanes)
}

// With all left to its defaults, a kernel links to what llvm-mc and ld.lld make of it.
func TestDefaultsAreLLVMs(t *testing.T) {
	t.Parallel()
	argument := func(size uint64, kind string) hsaco.Value {
		return hsaco.Map(hsaco.String(kind).As(".value_kind"), hsaco.Uint(size).As(".size"))
	}
	for processor, directives := range map[string]string{
		"gfx803": "", "gfx942": ".amdhsa_accum_offset 12", "gfx1030": "", "gfx1100": "", "gfx1200": "", "gfx1250": "",
	} {
		o := newObject(t, processor, "v_mov_b32 v9, s1\ns_endpgm")
		o.Kernels[0].Metadata = hsaco.Map(hsaco.Uint(9).As(".sgpr_count"), hsaco.List(argument(4, "by_value"), argument(8, "global_buffer")).As(".args"))
		o.Sections = []hsaco.Section{{Name: ".text", NoCodeEnd: true}}
		object := llvmMC(t, processor, kernelSource(processor, directives))
		want := lld(t, object)
		sections := parse(t, want).Sections
		comment := sections[slices.IndexFunc(sections, func(s hsaco.Section) bool { return s.Name == ".comment" })]

		o.Relocatable = true
		sameFile(t, link(t, o), object)
		o.Relocatable, o.Sections = false, append(o.Sections, comment)
		sameFile(t, link(t, o), want)
	}
}

// Hand-written code often has no symbol types or sizes, no metadata, and its descriptors among the code.
func TestHandWrittenCode(t *testing.T) {
	t.Parallel()
	const source = `.globl k, tail
		.protected tail
		.p2align 8
	k:	s_getpc_b64 s[0:1]
		s_add_u32 s0, s0, far@rel32@lo+4
		s_addc_u32 s1, s1, far@rel32@hi+12
		s_cbranch_scc0 tail
		s_setpc_b64 s[0:1]
		s_endpgm
	far:	s_endpgm
		.type tail,@function
	tail:	s_endpgm
		.p2align 6
		.amdhsa_kernel k
		.amdhsa_next_free_vgpr 1
		.amdhsa_next_free_sgpr 2
		.end_amdhsa_kernel
		.data
		.quad far`
	before := llvmMC(t, "gfx906", strings.Replace(source, ".p2align 6", ".rodata\n.p2align 6", 1))
	after := llvmMC(t, "gfx906", growBeforeEnd(strings.Replace(source, ".p2align 6", ".rodata\n.p2align 6", 1)))
	sameFile(t, link(t, rewrite(t, parse(t, before), growBeforeEnd)), after)
	before, after = llvmMC(t, "gfx906", source), llvmMC(t, "gfx906", growBeforeEnd(source))
	sameFile(t, link(t, rewrite(t, parse(t, lld(t, before)), growBeforeEnd)), lld(t, after))
}

func growBeforeWaits(text string) string {
	return strings.ReplaceAll(text, "s_waitcnt vmcnt", strings.Repeat("s_nop 7\n", 70)+"s_waitcnt vmcnt")
}

// After an edit, the debug information says what LLVM's does for the edited source.
func TestDebugInformationFollowsTheCode(t *testing.T) {
	// Offsets into sections may differ, and so may the encoding of an advance.
	offsets := regexp.MustCompile(`(?m)^0x[0-9a-f]{8}:|\(0x[0-9a-f]{8}\b|list = 0x\w+|^\w{8} \w{8} \w{8} FDE|.*(_length|DW_CFA_advance|DW_CFA_nop|\.debug_line\[|^debug_line\[).*\n`)
	describe := func(t *testing.T, data []byte) string {
		reftool.Run(t, data, "llvm-dwarfdump", "--verify", "-")
		text := reftool.Run(t, data, "llvm-dwarfdump", "--debug-info", "--debug-line", "--debug-frame", "--debug-aranges", "--debug-addr", "-")
		return offsets.ReplaceAllString(string(text), "")
	}
	for flags, compression := range map[string]string{
		"-gdwarf-5": "zstd", "-gdwarf-5 -ffunction-sections": "none",
		"-gdwarf-4 -gdwarf-aranges": "zlib", "-gdwarf-2 -ffunction-sections": "none",
	} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			source := string(clang(t, "gfx900", append(strings.Fields(flags), "-S")...))
			source = strings.ReplaceAll(source, "\ts_setpc_b64", ".cfi_undefined 2600\n\ts_setpc_b64")
			before := lld(t, llvmMC(t, "gfx900", source), "--compress-debug-sections="+compression)
			sameFile(t, link(t, rewrite(t, parse(t, before), unchanged)), before)
			got := link(t, rewrite(t, parse(t, before), growBeforeWaits))
			wantLines := strings.Split(describe(t, lld(t, llvmMC(t, "gfx900", growBeforeWaits(source)))), "\n")
			object := link(t, rewrite(t, parse(t, llvmMC(t, "gfx900", source)), growBeforeWaits))
			for name, data := range map[string][]byte{"linked and edited": got, "edited and linked": lld(t, object)} {
				gotLines := strings.Split(describe(t, data), "\n")
				for i, want := range wantLines {
					if i >= len(gotLines) || gotLines[i] != want {
						t.Fatalf("%s: line %d is %q, want %q", name, i+1, gotLines[min(i, len(gotLines)-1)], want)
					}
				}
			}
			describe(t, link(t, rewrite(t, parse(t, got), growBeforeWaits)))
		})
	}
}

// From release 23 clang writes .eh_frame by default. It lies before the code, and so moves it by growing.
func TestUnwindTableFollowsTheCode(t *testing.T) {
	t.Parallel()
	var source strings.Builder
	for _, name := range []string{"f", "g", "h"} {
		source.WriteString(strings.ReplaceAll(`.globl NAME
			.type NAME,@function
			NAME: .cfi_startproc
			s_waitcnt vmcnt(0)
			.cfi_undefined 2600
			s_setpc_b64 s[30:31]
			.cfi_endproc
			.size NAME, .-NAME
		`, "NAME", name))
	}
	data := llvmMC(t, "gfx900", source.String())
	for _, step := range []struct {
		linkFirst bool
		removed   int
	}{{false, 0}, {false, 1}, {true, 0}, {false, 1}, {false, 0}} {
		if step.linkFirst {
			data = lld(t, data)
		}
		sameFile(t, link(t, rewrite(t, parse(t, data), unchanged)), data)
		o := rewrite(t, parse(t, data), growBeforeWaits)
		o.Functions = slices.Delete(o.Functions, 1, 1+step.removed)
		data = link(t, o)
		linked := data
		if o.Relocatable {
			linked = lld(t, data)
		}
		table := string(reftool.Run(t, linked, "llvm-dwarfdump", "--eh-frame", "-"))
		symbols, err := load(t, linked).DynamicSymbols()
		check(t, err)
		for _, s := range symbols {
			if entry := fmt.Sprintf(`(?s)pc=0*%x\.\.\.0*%x\n.*%#x: `, s.Value, s.Value+s.Size, s.Value+s.Size-4); !regexp.MustCompile(entry).MatchString(table) {
				t.Fatalf("no %s in\n%s", entry, table)
			}
		}
		if len(symbols) != len(o.Functions) {
			t.Errorf("%d functions have %d symbols", len(o.Functions), len(symbols))
		}
	}
}

// GCC ends a location within a call, and puts addresses anywhere in an expression.
func TestLocationsAsGCCWritesThem(t *testing.T) {
	t.Parallel()
	const source = `.globl f
		.type f,@function
		f: s_nop 1
		s_waitcnt vmcnt(0)
		s_swappc_b64 s[18:19], s[2:3]
		.Lreturn: s_waitcnt vmcnt(0)
		s_setpc_b64 s[30:31]
		.Lend: .size f, .Lend-f
		.data
		.type table,@object
		table: .quad 7
		.size table, 8
		.section .debug_abbrev
		.byte 1, 0x11, 0, 0x02, 0x17, 0, 0, 0
		.section .debug_info
		.long 12
		.short 4
		.long 0
		.byte 8, 1
		.long 0
		.section .debug_loc
		.quad f, .Lreturn-1
		.short 15
		.byte 0x92, 0x80, 4, 3, 0x34, 0x03 ; a register plus three, four, and an address
		.quad table
		.byte 0x22
		.quad .Lreturn-1, .Lend-1
		.short 10
		.byte 0x0c, 0x03, 0, 0x20, 0, 0x0c, 0, 0, 0, 0 ; two numbers, whose bytes look like an address
		.quad 0, 0
	`
	before, after := lld(t, llvmMC(t, "gfx900", source)), lld(t, llvmMC(t, "gfx900", growBeforeWaits(source)))
	sameFile(t, link(t, rewrite(t, parse(t, before), growBeforeWaits)), after)

	unknownOperation := lld(t, llvmMC(t, "gfx900", strings.Replace(source, ".byte 0x92", ".byte 0xe9", 1)))
	_, err := rewrite(t, parse(t, unknownOperation), growBeforeWaits).MarshalBinary()
	wantError(t, err, "an expression may hold an address")
}

func TestDebugInformationThatCannotFollow(t *testing.T) {
	t.Parallel()
	object := clang(t, "gfx1100", "-c", "-g")
	sameFile(t, link(t, rewrite(t, parse(t, object), unchanged)), object)
	withoutKernel, reordered := parse(t, lld(t, object)), parse(t, lld(t, object))
	withoutKernel.Kernels = withoutKernel.Kernels[:1]
	reordered.Kernels[1].Order = -1
	packed := clang(t, "gfx1100", "-c", "-g", "-gz=zlib")
	sameFile(t, link(t, rewrite(t, parse(t, packed), unchanged)), packed)
	for _, o := range []*hsaco.Object{withoutKernel, reordered, rewrite(t, parse(t, packed), growBeforeEnd)} {
		_, err := o.MarshalBinary()
		wantError(t, err, "StripDebug")
		o.StripDebug = true
		headers := reftool.Run(t, link(t, o), "llvm-readelf", "--sections", "--symbols", "--relocs", "-")
		if bytes.Contains(headers, []byte(".debug_")) || !bytes.Contains(headers, []byte("first.kd")) {
			t.Errorf("after StripDebug:\n%s", headers)
		}
	}
}

// Removing a kernel from an object file takes its COMDAT group along, and the rest still links.
func TestRemoveKernelInGroup(t *testing.T) {
	t.Parallel()
	const module = `$a = comdat any
		$b = comdat any
		define linkonce_odr protected amdgpu_kernel void @a() comdat { ret void }
		define linkonce_odr protected amdgpu_kernel void @b() comdat { ret void }`
	o := parse(t, reftool.Run(t, []byte(module), "llc", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx942", "-filetype=obj"))
	o.Kernels = o.Kernels[1:]
	if k := parse(t, lld(t, link(t, o))).Kernels; len(k) != 1 || k[0].Name != "b" {
		t.Errorf("the linked file has %d kernels", len(k))
	}
}

// Damaged debug information is still read, and after an edit it follows or is refused.
func TestDamagedDebugInformation(t *testing.T) {
	t.Parallel()
	const source = "kernel void k(global int *v) { for (int i = 0; i < v[0]; i++) { int x = v[i]; v[x] = x * i; } }"
	for version, linked := range map[string]bool{"-gdwarf-4": true, "-gdwarf-5": true, "-g": false} {
		intact := reftool.Run(t, []byte(source), "clang", "-xcl", "-target", "amdgcn-amd-amdhsa", "-mcpu=gfx900",
			"-nogpulib", "-O1", version, "-gdwarf-aranges", "-c", "-o", "-", "-")
		if linked {
			intact = lld(t, intact)
		}
		file, err := elfobj.Parse(intact)
		check(t, err)
		random := rand.New(rand.NewPCG(1, 2))
		for _, s := range file.Sections {
			for at := s.Offset; strings.HasPrefix(s.Name, ".debug_") && !strings.Contains(s.Name, "_str") && at < s.End(); at++ {
				data := slices.Clone(intact)
				data[at] ^= byte(1 + random.IntN(255))
				o := parse(t, data)
				if _, err := rewrite(t, o, growBeforeEnd).MarshalBinary(); err != nil {
					wantError(t, err, "StripDebug")
				}
			}
		}
	}
}
