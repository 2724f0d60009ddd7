package elfdoc_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/yamlconv"
)

const hostSource = `
	int depth;
	int puts(const char *);
	static const char *const names[] = {"one", "two"};
	__attribute__((weak)) int greet(int i) { return depth++ + puts(names[i]); }`

const kernelSource = `__constant int t[4] = {1, 2, 3, 5}; __kernel void k(__global int *v) { *v = t[*v]; }`

func samples(t *testing.T) map[string][]byte {
	compile := func(source, flags string) []byte {
		return reftool.Run(t, []byte(source), "clang", append(strings.Fields(flags), "-O2", "-fPIC", "-c", "-o", "-", "-")...)
	}
	link := func(object []byte, flags ...string) []byte {
		return reftool.Run(t, nil, "ld.lld", append(flags, "-shared", "-o", "-", reftool.File(t, "in.o", object))...)
	}
	host := compile(hostSource, "-xc -target x86_64-linux -gdwarf-4 -gdwarf-aranges -ffunction-sections -fstack-size-section")
	kernel := compile(kernelSource, "-xcl -target amdgcn-amd-amdhsa -mcpu=gfx90a:xnack+ -nogpulib -g")
	older := compile(kernelSource+"__kernel void l(void) {}",
		"-xcl -target amdgcn-amd-amdhsa -mcpu=gfx11-generic -nogpulib -gdwarf-4 -gdwarf-aranges -ffunction-sections -fstack-size-section")
	versions := reftool.File(t, "versions", []byte("V1 { global: greet; };"))
	versioned := link(host, "--version-script", versions, "-soname=libgreet.so", "-z", "pack-relative-relocs")
	caller := compile("int greet(int); int f(void) { return greet(1); }", "-xc -target x86_64-linux")
	return map[string][]byte{
		"host object": host, "host library": versioned, "kernel object": kernel, "code object": link(kernel),
		"DWARF 4 object": older, "DWARF 4 code object": link(older),
		"stripped library": link(caller, "-s", reftool.File(t, "libgreet.so", versioned)),
		"AArch64 library":  link(compile(hostSource, "-xc -target aarch64-linux")),
	}
}

// hasLines checks that ours has each line of theirs, in order.
func hasLines(t *testing.T, name, ours, theirs string) {
	for line := range strings.Lines(theirs) {
		var found bool
		if _, ours, found = strings.Cut(ours, line); !found {
			t.Errorf("%s: LLVM's line is missing or out of order: %s", name, line)
			return
		}
	}
}

func TestAgainstLLVM(t *testing.T) {
	for name, data := range samples(t) {
		theirs := reftool.Run(t, data, "obj2yaml")
		built, err := yamlconv.Build(theirs, yamlconv.BuildOptions{LLVM: true})
		if err != nil || !bytes.Equal(built, reftool.Run(t, theirs, "yaml2obj")) {
			t.Errorf("%s: LLVM's document builds other bytes than in LLVM: %v", name, err)
		}
		ours, err := yamlconv.Dump(data, yamlconv.DumpOptions{LLVM: true, Warn: func(err error) { t.Errorf("%s: %v", name, err) }})
		if err == nil {
			built, err = yamlconv.Build(ours, yamlconv.BuildOptions{LLVM: true})
		}
		if err != nil || !bytes.Equal(built, data) {
			t.Errorf("%s does not come back: %v", name, err)
		}
		if strings.HasSuffix(name, "object") && !strings.HasSuffix(name, "code object") {
			theirs, _, _ = bytes.Cut(theirs, []byte("  debug_a")) // LLVM shows these with their relocations applied
		}
		if container.Detect(data) == container.AMDGPU {
			hasLines(t, name, string(ours), string(theirs))
		}
	}
}

// These keys appear only in documents that people write.
func TestHandWrittenKeys(t *testing.T) {
	const document = `--- !ELF
FileHeader: { Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_EXEC, Machine: EM_AMDGPU, EShStrNdx: 9 }
ProgramHeaders: [ { Type: PT_LOAD, FirstSec: .a, LastSec: gap } ]
Sections:
  - { Name: .a, Type: SHT_PROGBITS, Flags: [ SHF_ALLOC ], ContentArray: [ 1, 2 ], Size: 5, ShSize: 0x99 }
  - { Name: gap, Type: Fill, Pattern: AABBCC, Size: 7 }
  - { Type: SectionHeaderTable, Offset: 0x100 }
  - { Name: .a (1), Type: SHT_NOBITS, Flags: [ SHF_ALLOC ], AddressAlign: 16, Size: 3, ShType: SHT_NOTE }
  - { Name: .rel.a, Type: SHT_REL, Info: .a, Relocations: [ { Symbol: s, Type: R_AMDGPU_ABS32 } ] }
Symbols: [ { Name: s, Section: .a (1), Other: [ STV_HIDDEN ] } ]
`
	built, err := yamlconv.Build([]byte(document), yamlconv.BuildOptions{LLVM: true})
	if want := reftool.Run(t, []byte(document), "yaml2obj"); err != nil || !bytes.Equal(built, want) {
		t.Errorf("%v\n got %x\nwant %x", err, built, want)
	}
}

func TestErrors(t *testing.T) {
	for keys, want := range map[string]string{
		"FileHeader: { Class: ELFCLASS32 }":                                        "only ELFCLASS64",
		"FileHeader: {}\nSymbols: [ { Section: .txt } ]":                           `3:12: Symbols: unknown section ".txt"`,
		"FileHeader: {}\nSymbols: [ { Section: .text, Index: SHN_ABS } ]":          "either a Section or an Index",
		"FileHeader: {}\nSections: [ { Type: SHT_PROGBITS, Offset: 1 } ]":          "goes backward",
		"FileHeader: {}\nSections: [ { Type: Fill, Size: 0xffffffffff } ]":         "file size",
		"FileHeader: {}\nSections: [ { Type: SHT_NOTE, Content: 00AA, Size: 1 } ]": "needs 2 bytes",
	} {
		if _, err := yamlconv.Build([]byte("--- !ELF\n"+keys), yamlconv.BuildOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
