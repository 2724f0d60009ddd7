package elfobj_test

import (
	"bytes"
	"debug/elf"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// minimal returns a file that has only the table of its sections' names.
func minimal() *elfobj.File {
	names := &elfobj.Section{NameAt: 1, Type: elf.SHT_STRTAB, Offset: elfobj.HeaderSize}
	names.SetData([]byte("\x00.shstrtab\x00"))
	return &elfobj.File{
		Header:   elfobj.Header{Type: elf.ET_REL, SectionsAt: 80, Names: 1},
		Sections: []*elfobj.Section{{}, names},
	}
}

func Example() {
	f := minimal()
	if err := f.AddSection(".greeting", []byte("hello")); err != nil {
		log.Fatal(err)
	}
	data, err := f.MarshalBinary()
	if err != nil {
		log.Fatal(err)
	}
	if f, err = elfobj.Parse(data); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", f.Section(".greeting").Data)
	// Output: hello
}

func TestMatchesSeesEveryByte(t *testing.T) {
	f := minimal()
	data, err := f.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	others := [][]byte{data[:len(data)-1], append(slices.Clone(data), 0)}
	for i := range data { // the padding before the section headers too
		others = append(others, slices.Clone(data))
		others[len(others)-1][i] ^= 1
	}
	for _, candidate := range append(others, data) {
		if same, err := f.Matches(candidate); err != nil || same != bytes.Equal(candidate, data) {
			t.Errorf("Matches gives %v, %v for %x", same, err, candidate)
		}
	}
}

func TestStringTables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SliceOf(rapid.StringMatching(`[ab]{0,4}`))
		names := words.Draw(t, "names")
		table := elfobj.Strings{Packing: elfobj.Packing(rapid.IntRange(0, 3).Draw(t, "packing")), Seed: words.Draw(t, "seed")}
		data, offsets := table.Build(names, elfobj.InOrder)
		for i, name := range names {
			if !bytes.HasPrefix(data[offsets[i]:], []byte(name+"\x00")) {
				t.Fatalf("%q is not at %d of %q", name, offsets[i], data)
			}
		}
		if described, ok := elfobj.DescribeStrings(data, names, offsets, elfobj.InOrder); ok {
			if again, at := described.Build(names, elfobj.InOrder); !bytes.Equal(again, data) || !slices.Equal(at, offsets) {
				t.Fatalf("%+v builds %q, not %q", described, again, data)
			}
		} else if len(table.Seed) == 0 {
			t.Fatalf("no arrangement found for %q", data)
		}
	})
}

func TestUniqueNames(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		namer, seen := elfobj.Namer{}, map[string]bool{}
		for _, name := range rapid.SliceOf(rapid.StringMatching(`a?( \([01]\)){0,2}`)).Draw(t, "names") {
			unique := namer.Unique(name)
			if seen[unique] || elfobj.Plain(unique) != name {
				t.Fatalf("%q became %q", name, unique)
			}
			seen[unique] = true
		}
	})
}

const source = `
	.section .text.gone,"axG",@progbits,gone,comdat
	.globl gone
gone:	call kept
	.text
	.globl kept
kept:	lea value(%rip), %rax
	.data
value:	.quad kept
	.section .extra
	.ascii "extra"
`

// describe lists what an edit must get right, whatever the layout.
func describe(t *testing.T, data []byte) string {
	f, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, s := range f.Sections {
		content, _ := s.Data()
		if s.Type != elf.SHT_PROGBITS && s.Type != elf.SHT_RELA && s.Type != elf.SHT_GROUP {
			content = nil
		}
		lines = append(lines, fmt.Sprintf("%s %v %v %#x %d %d %x", s.Name, s.Type, s.Flags, s.Addr, s.Link, s.Info, content))
	}
	symbols, _ := f.Symbols()
	return fmt.Sprintln(strings.Join(lines, "\n"), "\n", symbols)
}

func TestEditsAgreeWithObjcopy(t *testing.T) {
	object := reftool.Run(t, []byte(source), "llvm-mc", "-triple=x86_64", "-filetype=obj")
	linked := reftool.Run(t, nil, "ld.lld", "-shared", "-o", "-", reftool.File(t, "in.o", object))
	content := reftool.File(t, "content", []byte("longer than it was"))
	remove := func(name string) func(elfobj.ByName) error {
		return func(f elfobj.ByName) error { return f.RemoveSections(func(s string) bool { return s == name }) }
	}
	for flag, edit := range map[string]func(elfobj.ByName) error{
		"--remove-section=.text.gone":        remove(".text.gone"),
		"--remove-section=.group":            remove(".group"),
		"--remove-section=.extra":            remove(".extra"),
		"--only-section=.text":               func(f elfobj.ByName) error { return f.RemoveSections(func(s string) bool { return s != ".text" }) },
		"--add-section=.new=" + content:      func(f elfobj.ByName) error { return f.AddSection(".new", []byte("longer than it was")) },
		"--update-section=.extra=" + content: func(f elfobj.ByName) error { return f.UpdateSection(".extra", []byte("longer than it was")) },
	} {
		for _, data := range [][]byte{object, linked} {
			f, err := elfobj.Parse(data)
			if err == nil {
				err = edit(elfobj.ByName{File: f})
			}
			if err != nil {
				t.Fatal(flag, err)
			}
			edited, err := f.MarshalBinary()
			if err != nil {
				t.Fatal(flag, err)
			}
			if got, want := describe(t, edited), describe(t, reftool.Run(t, data, "llvm-objcopy", flag, "-", "-")); got != want {
				t.Errorf("%s:\n%s\nwant\n%s", flag, got, want)
			}
		}
	}
	f, _ := elfobj.Parse(object)
	if err := remove(".data")(elfobj.ByName{File: f}); err == nil || f.Section(".data") == nil {
		t.Error("a section that code refers to was removed")
	}
	f, _ = elfobj.Parse(linked)
	if err := f.UpdateSection(f.Section(".data"), make([]byte, 99)); err == nil {
		t.Error("a section in a segment grew")
	}
}

func FuzzParse(f *testing.F) {
	seed, _ := minimal().MarshalBinary()
	f.Add(seed)
	const highFlagsAt = 80 + elfobj.SectionHeaderSize + 12
	f.Add(slices.Replace(slices.Clone(seed), highFlagsAt, highFlagsAt+1, 1))
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := elfobj.Parse(data)
		if err != nil {
			return
		}
		// The header's constant fields are not kept.
		if again, err := file.MarshalBinary(); err != nil || !bytes.Equal(again[elfobj.HeaderSize:], data[elfobj.HeaderSize:]) {
			t.Fatalf("the file does not come back: %v", err)
		}
	})
}

func BenchmarkTailMerging(b *testing.B) {
	names := make([]string, 10000)
	for i := range names {
		names[i] = fmt.Sprint("symbol_", i*7919)
	}
	for b.Loop() {
		elfobj.Strings{}.Build(names, elfobj.TailMerged)
	}
}
