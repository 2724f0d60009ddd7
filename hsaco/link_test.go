package hsaco_test

import (
	"bytes"
	"debug/dwarf"
	"debug/elf"
	"encoding/binary"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/elfobj"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// failer is what testing.TB and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func check(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// newObject returns an object with a kernel k0, k1... for each text.
func newObject(t failer, target string, texts ...string) *hsaco.Object {
	t.Helper()
	id, err := hsaco.ParseTarget(target)
	check(t, err)
	o := &hsaco.Object{Target: id, Kernels: make([]hsaco.Kernel, len(texts))}
	for i, text := range texts {
		o.Kernels[i].Name, o.Kernels[i].Code = fmt.Sprint("k", i), assemble(t, o, text)
	}
	return o
}

func assemble(t failer, o *hsaco.Object, text string) hsaco.Code {
	t.Helper()
	instructions, err := o.Target.Processor.Target(0)
	check(t, err)
	code, err := hsaco.Assemble(instructions, text)
	check(t, err)
	return code
}

func link(t failer, o *hsaco.Object) []byte {
	t.Helper()
	data, err := o.MarshalBinary()
	check(t, err)
	return data
}

func parse(t failer, data []byte) *hsaco.Object {
	t.Helper()
	o, err := hsaco.Parse(data)
	check(t, err)
	return o
}

// rewrite passes the text of all the code through edit.
func rewrite(t failer, o *hsaco.Object, edit func(string) string) *hsaco.Object {
	t.Helper()
	units, err := o.Units()
	check(t, err)
	check(t, hsaco.EachUnit(units, func(_ int, u hsaco.Unit) error {
		text, err := u.Code.Text(u.ISA)
		if err == nil {
			u.Code, err = hsaco.Assemble(u.ISA, edit(text))
		}
		return err
	}))
	return o
}

func unchanged(text string) string { return text }

func growBeforeEnd(text string) string {
	return strings.ReplaceAll(text, "s_endpgm", strings.Repeat("s_nop 7\n", 70)+"s_endpgm")
}

// image is a linked file as the standard library reads it.
type image struct {
	*elf.File
	symbols map[string]uint64
}

func load(t failer, data []byte) image {
	f, err := elf.NewFile(bytes.NewReader(data))
	check(t, err)
	symbols, err := f.DynamicSymbols()
	check(t, err)
	loaded := image{f, map[string]uint64{}}
	for _, s := range symbols {
		loaded.symbols[s.Name] = s.Value
	}
	return loaded
}

// word reads memory through the program headers.
func (m image) word(t failer, address uint64) uint64 {
	for _, p := range m.Progs {
		var b [4]byte
		if p.Type == elf.PT_LOAD && address >= p.Vaddr && address+4 <= p.Vaddr+p.Filesz && p.Off%p.Align == p.Vaddr%p.Align {
			_, err := p.ReadAt(b[:], int64(address-p.Vaddr))
			check(t, err)
			return uint64(binary.LittleEndian.Uint32(b[:]))
		}
	}
	t.Fatalf("address %#x is not loaded", address)
	return 0
}

// Each kernel starts by taking the address of a variable that holds the kernel's number.
func drawObject(t *rapid.T) *hsaco.Object {
	o := newObject(t, rapid.SampledFrom([]string{"gfx803", "gfx90a:xnack-", "gfx1030", "gfx1100"}).Draw(t, "target"))
	o.Version = rapid.IntRange(3, 6).Draw(t, "version")
	for i, name := range rapid.SliceOfNDistinct(rapid.StringMatching(`[a-z_ ";é]{1,6}`), 0, 9, unchanged).Draw(t, "names") {
		var v hsaco.Variable
		v.Name, v.Content = "data "+name, binary.LittleEndian.AppendUint32(nil, uint32(i+1))
		v.Section, v.Size = rapid.SampledFrom([]string{"", ".data"}).Draw(t, "section"), rapid.Uint64Range(0, 5000).Draw(t, "size")
		var k hsaco.Kernel
		k.Name, k.Order = name, rapid.IntRange(0, 3).Draw(t, "order")
		k.Code = assemble(t, o, fmt.Sprintf(`s_getpc_b64 s[0:1]
			s_add_u32 s0, s0, %q@pc@lo
			s_addc_u32 s1, s1, %[1]q@pc@hi
			again: %s s_cbranch_scc0 again
			s_endpgm`, v.Name, strings.Repeat("s_nop 1\n", rapid.IntRange(0, 300).Draw(t, "length"))))
		o.Kernels, o.Variables = append(o.Kernels, k), append(o.Variables, v)
	}
	return o
}

func checkReferences(t *rapid.T, data []byte, names []string) {
	m := load(t, data)
	for i, name := range names {
		if name == "" {
			continue
		}
		entry, descriptor := m.symbols[name], m.symbols[name+".kd"]
		if got := descriptor + m.word(t, descriptor+16) + m.word(t, descriptor+20)<<32; got != entry || entry%256 != 0 {
			t.Fatalf("%q is at %#x, and its descriptor points at %#x", name, entry, got)
		}
		if got := m.word(t, entry+4+m.word(t, entry+8)+m.word(t, entry+16)<<32); got != uint64(i+1) {
			t.Fatalf("%q reads the variable of kernel %d, not %d", name, got, i+1)
		}
	}
}

func TestReferencesFollowEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := drawObject(t)
		var names []string
		for _, k := range o.Kernels {
			names = append(names, k.Name)
		}
		data := link(t, o)
		checkReferences(t, data, names)
		if o = rewrite(t, parse(t, data), unchanged); !bytes.Equal(link(t, o), data) {
			t.Fatalf("the file does not come back")
		}
		if len(names) > 1 {
			names[0], names[1] = "", "Renamed"
			o.Kernels = o.Kernels[1:]
			o.Kernels[0].Name = names[1]
		}
		checkReferences(t, link(t, rewrite(t, o, growBeforeEnd)), names)
	})
}

func TestRelocatableComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := drawObject(t)
		o.Relocatable = true
		data := link(t, o)
		if !bytes.Equal(link(t, rewrite(t, parse(t, data), unchanged)), data) {
			t.Fatalf("the file does not come back")
		}
	})
}

func TestAddendsInPlace(t *testing.T) {
	o := newObject(t, "gfx900", "s_mov_b32 s0, outside@abs32@lo+12\ns_endpgm")
	o.ABI, o.Relocatable, o.Sections = hsaco.PAL, true, []hsaco.Section{{Name: ".rel.text"}}
	o.Symbols = []hsaco.Symbol{{Name: "outside", Binding: elf.STB_GLOBAL}}
	data := link(t, o)
	f, err := elf.NewFile(bytes.NewReader(data))
	check(t, err)
	text, err := f.Section(".text").Data()
	check(t, err)
	if f.Section(".rel.text").Size != 16 || text[4] != 12 {
		t.Errorf("the addend is not in the literal: % x", text)
	}
	if ref := parse(t, data).Kernels[0].Code.Refs[0]; ref.Symbol != "outside" || ref.Addend != 12 {
		t.Errorf("read back as %+v", ref)
	}
}

func TestWithdrawnSteppingReadsAsGFX942(t *testing.T) {
	const gfx940 = 0x540
	o := newObject(t, "gfx942", "s_endpgm")
	o.Layout.Flags = new(uint32(gfx940))
	if o = parse(t, link(t, o)); o.Target.String() != "gfx942" || *o.Layout.Flags != gfx940 {
		t.Errorf("read as %v with the flags %#x", o.Target, *o.Layout.Flags)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one with %q", err, want)
	}
}

func TestComputedAddressesPinTheCode(t *testing.T) {
	const pc = "s_getpc_b64 s[0:1]\n"
	const table = pc + "s_add_u32 s0, s0, .L0@pc@lo\ns_addc_u32 s1, s1, .L0@pc@hi\n"
	for _, test := range []struct{ name, code, culprit string }{
		{"jump by a register", pc + "s_add_u32 s0, s0, s4\ns_addc_u32 s1, s1, 0\ns_setpc_b64 s[0:1]", "s_setpc_b64 s[0:1]"},
		{"jump into a table", table + "s_add_u32 s0, s0, s4\ns_setpc_b64 s[0:1]\n.L0:", "s_setpc_b64 s[0:1]"},
		{"load by an offset", pc + "s_load_b32 s2, s[0:1], 0x20", "s_getpc_b64 s[0:1]"},
		{"load through a copy", pc + "s_mov_b64 s[2:3], s[0:1]\ns_load_b32 s2, s[2:3], 0x20", "s_getpc_b64"},
		{"load through a lane", pc + "v_writelane_b32 v0, s0, 3\nv_readlane_b32 s2, v0, 3\ns_load_b32 s2, s[2:3], 0x20", "s_getpc_b64"},
		{"skip on return", "s_call_b64 s[0:1], .L0\n.L0: s_add_u32 s0, s0, 4\ns_setpc_b64 s[0:1]", "s_call_b64"},
		{"branch into a literal", "s_branch 1\ns_mov_b32 s0, 0x12345", "s_branch 1"},
		{"long branch", table + "s_setpc_b64 s[0:1]\n.L0:", ""},
		{"only the high half", pc + "s_mov_b32 s0, s5\ns_load_b32 s2, s[0:1], 0x20", ""},
		{"only a prefetch", pc + "s_prefetch_inst s[0:1], 0x100, m0, 31", ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			data := link(t, newObject(t, "gfx1200", test.code+"\ns_endpgm"))
			if !bytes.Equal(link(t, rewrite(t, parse(t, data), unchanged)), data) {
				t.Fatal("the file does not come back")
			}
			_, err := rewrite(t, parse(t, data), growBeforeEnd).MarshalBinary()
			if test.culprit == "" {
				check(t, err)
			} else {
				wantError(t, err, `"`+test.culprit)
			}
		})
	}
}

func TestRegisterCounts(t *testing.T) {
	for _, test := range []struct {
		target, code string
		vgprs, sgprs uint64
	}{
		{"gfx900:xnack-", "v_mov_b32 v8, s9", 9, 10},
		{"gfx900:xnack-", "v_cmp_eq_u32 vcc, s3, v0", 1, 6},
		{"gfx908:xnack-", "v_accvgpr_write_b32 a20, v4", 21, 1},
		{"gfx90a:xnack-", "v_accvgpr_write_b32 a2, v4", 11, 1},
		{"gfx942", "global_load_dwordx4 v[4:7], v0, s[2:3]", 8, 10},
		{"gfx1030", "image_sample v[0:3], [v30, v5], s[0:7], s[8:11] dmask:0xf dim:SQ_RSRC_IMG_2D", 31, 12},
		{"gfx1100", "s_call_b64 s[0:1], callee", 41, 2},
	} {
		o := newObject(t, test.target, test.code)
		o.Functions = []hsaco.Function{{Block: hsaco.Block{Name: "callee"}, Code: assemble(t, o, "v_mov_b32 v40, 0")}}
		k := parse(t, link(t, o)).Kernels[0]
		if v, s := k.Metadata.Get(".vgpr_count").Uint(), k.Metadata.Get(".sgpr_count").Uint(); v != test.vgprs || s != test.sgprs {
			t.Errorf("%s on %s: %d VGPRs and %d SGPRs, want %d and %d", test.code, test.target, v, s, test.vgprs, test.sgprs)
		}
	}
}

func TestRefusals(t *testing.T) {
	count := func(key string, n uint64) func(*hsaco.Object) {
		return func(o *hsaco.Object) { o.Kernels[0].Metadata.Set(key, hsaco.Uint(n)) }
	}
	field := func(name string, n uint64) func(*hsaco.Object) {
		return func(o *hsaco.Object) { o.Kernels[0].Descriptor = hsaco.Descriptor{name: n} }
	}
	nothing := func(*hsaco.Object) {}
	for _, test := range []struct {
		code   string
		change func(*hsaco.Object)
		want   string
	}{
		{"v_mov_b32 v4, 0", count(".vgpr_count", 4), "needs 5 VGPRs, but .vgpr_count grants 4"},
		{"s_mov_b32 s20, 0", count(".sgpr_count", 20), "needs 21 SGPRs"},
		{"v_mov_b32 v8, 0", field("granulated_workitem_vgpr_count", 0), "granulated_workitem_vgpr_count grants 8"},
		{"v_movrels_b32 v0, v1", nothing, "cannot be computed from code that uses v_movrels_b32"},
		{"s_endpgm", field("ieee_mod", 1), "did you mean ieee_mode"},
		{"s_endpgm", field("accum_offset", 1), "has no field"},
		{"s_endpgm", field("ieee_mode", 2), "cannot be 2"},
		{"s_branch elsewhere", nothing, "1:10: elsewhere is not defined"},
		{"s_branch far\n.fill 40000, 4, 0xbf800000\nfar:", nothing, "160000 bytes away"},
		{"s_endpgm", func(o *hsaco.Object) { o.Kernels = slices.Repeat(o.Kernels, 2) }, "is taken"},
		{"s_endpgm", func(o *hsaco.Object) { o.Kernels[0].Section = ".dynamic" }, "cannot hold blocks"},
		{"s_endpgm", func(o *hsaco.Object) { o.Kernels[0].Align = 3 }, "power of two"},
		{"s_endpgm", func(o *hsaco.Object) { o.Kernels[0].Stage = hsaco.PS }, "amdhsa has no stage ps"},
		{"s_endpgm", func(o *hsaco.Object) { o.Version = 7 }, "version 7"},
	} {
		o := newObject(t, "gfx1100", test.code)
		test.change(o)
		_, err := o.MarshalBinary()
		wantError(t, err, test.want)
	}
}

func TestWhatHasNoPlaceIsRefused(t *testing.T) {
	section := func(s hsaco.Section) func(*hsaco.Object) {
		return func(o *hsaco.Object) { o.Sections = []hsaco.Section{s} }
	}
	extra := hsaco.Map(hsaco.List().As("amdpal.pipelines"))
	for want, change := range map[string]func(*hsaco.Object){
		"no place for Content":  section(hsaco.Section{Name: ".dynamic", Content: []byte{1}}),
		"no place for Notes":    section(hsaco.Section{Name: ".comment", Notes: []hsaco.Note{{Name: "AMD"}}}),
		"no place for Entries":  section(hsaco.Section{Name: ".note", Entries: []hsaco.DynamicEntry{{}}}),
		"no place for Members":  section(hsaco.Section{Name: ".comment", Members: []string{".text"}}),
		"no place for Symbols":  section(hsaco.Section{Name: ".symtab", Significant: []string{"a"}}),
		"no place for Strings":  section(hsaco.Section{Name: ".comment", Strings: elfobj.Strings{Seed: []string{"a"}}}),
		"of a hash table":       section(hsaco.Section{Name: ".hash", Hash: elfobj.GNUHashShape{Shift: 3}}),
		"no note for Metadata":  func(o *hsaco.Object) { o.ABI, o.Metadata = hsaco.Mesa, extra },
		".language has no":      func(o *hsaco.Object) { o.Version = 2; o.Kernels[0].Metadata.Set(".language", hsaco.String("C")) },
		"need a Stage":          func(o *hsaco.Object) { o.ABI, o.Kernels[0].Descriptor = hsaco.PAL, hsaco.Descriptor{"ieee_mode": 0} },
		"Metadata has already":  func(o *hsaco.Object) { o.ABI, o.Metadata, o.Kernels[0].Stage = hsaco.PAL, extra, hsaco.CS },
		"gfx900 has waves of":   func(o *hsaco.Object) { o.WaveSize = 32 },
		"did you mean .hash":    func(o *hsaco.Object) { o.Layout.Omit = []string{".has"} },
		"At takes the place of": func(o *hsaco.Object) { o.Symbols = []hsaco.Symbol{{Name: "a", At: ".text", Index: elf.SHN_ABS}} },
	} {
		o := newObject(t, "gfx900", "s_endpgm")
		o.AllowInvalid = true
		change(o)
		_, err := o.MarshalBinary()
		wantError(t, err, want)
	}
}

func TestAssemblyErrors(t *testing.T) {
	instructions, err := newObject(t, "gfx1100").Target.Processor.Target(0)
	check(t, err)
	for text, want := range map[string]string{
		"a:\n a: s_endpgm":            "2:2: label a is defined twice",
		"s_mov_b32 s0, table":         "1:15: table is not an operand",
		"s_mov_b32 s0, table@high":    "unknown suffix @high",
		"s_add_u32 s0, s0, t@pc@lo":   "an earlier s_getpc_b64",
		".section .data":              "directive .section is not supported",
		".byte 256":                   "does not fit in 1 bytes",
		".fill 4000000000000, 8, 0":   "and alignment in one",
		"s_endpgm\n  v_mov_b32 v0, v": "2:",
	} {
		_, err := hsaco.Assemble(instructions, text)
		wantError(t, err, want)
	}
}

// The words are those of LLVM 23, which fills unused sources and uses the halves of registers on gfx12.
func TestNewerEncodings(t *testing.T) {
	data := link(t, newObject(t, "gfx1200", "v_mul_lo_u32 v0, v1, v2 /* encoding: D72C0000 02020501 */\nv_cvt_f32_f16 v0, v5.h\ns_endpgm"))
	o := parse(t, data)
	if count := o.Kernels[0].Metadata.Get(".vgpr_count").Uint(); count != 6 || o.AllowInvalid || !o.FillSources {
		t.Errorf("%d VGPRs, AllowInvalid %t, FillSources %t", count, o.AllowInvalid, o.FillSources)
	}
	sameFile(t, link(t, rewrite(t, o, func(text string) string {
		if !strings.HasPrefix(text, "v_mul_lo_u32 v0, v1, v2\n") {
			t.Errorf("the text is %q", text)
		}
		return text
	})), data)
}

func TestTheTargetInMetadataFollowsAnEdit(t *testing.T) {
	o := newObject(t, "gfx1100", "s_endpgm")
	o.Metadata = hsaco.Map(hsaco.String("amdgcn-amd-amdhsa-unknown-gfx1100").As("amdhsa.target"))
	o = parse(t, link(t, o))
	o.Target.Processor = isa.ProcessorNamed("gfx1101")
	if !bytes.Contains(link(t, o), []byte("amdgcn-amd-amdhsa-unknown-gfx1101")) {
		t.Errorf("the metadata is %v, and the triple %q", o.Metadata, o.Triple)
	}
}

// withDebugInformation returns a kernel of two instructions, and DWARF 5 that has an address in each place.
func withDebugInformation(t failer) []byte {
	o := newObject(t, "gfx900", "s_nop 1\ns_endpgm")
	address := string(binary.LittleEndian.AppendUint64(nil, load(t, link(t, o)).symbols["k0"]))
	unit := func(text string) string {
		return string(binary.LittleEndian.AppendUint32(nil, uint32(len(text)))) + text
	}
	const zero = "\x00\x00\x00\x00"
	for _, s := range [][2]string{
		{"abbrev", "\x01\x11\x00\x11\x01\x12\x06\x10\x17\x55\x17\x02\x17\x00\x00\x00"},
		{"info", unit("\x05\x00\x01\x08" + zero + "\x01" + address + "\x08\x00\x00\x00" + zero + "\x0c\x00\x00\x00\x0c\x00\x00\x00")},
		{"rnglists", unit("\x05\x00\x08\x00" + zero + "\x04\x04\x08\x00")},
		{"loclists", unit("\x05\x00\x08\x00" + zero + "\x08" + address + "\x04\x09\x03" + address + "\x00")},
		{"addr", unit("\x05\x00\x08\x00" + address)},
		{"line", unit("\x02\x00" + unit("\x04\x01\xfb\x0e\x0a\x00\x01\x01\x01\x01\x00\x00\x00\x01\x00\x00") +
			"\x00\x09\x02" + address + "\x01\x1d\x02\x01\x00\x01\x01")},
		{"frame", unit("\xff\xff\xff\xff\x01\x00\x04\x01\x10\x00\x00\x00") + unit(zero+address+"\x08\x00\x00\x00"+zero+"\x41\x07\x01\x00")},
	} {
		o.Sections = append(o.Sections, hsaco.Section{Name: ".debug_" + s[0], Content: []byte(s[1])})
	}
	return link(t, o)
}

func TestLinesFollowTheCode(t *testing.T) {
	const added = 300
	m := load(t, link(t, rewrite(t, parse(t, withDebugInformation(t)), func(text string) string {
		return strings.Repeat("s_nop 2\n", added) + text
	})))
	debug, err := m.DWARF()
	check(t, err)
	unit, err := debug.Reader().Next()
	check(t, err)
	ranges, err := debug.Ranges(unit)
	check(t, err)
	start := m.symbols["k0"]
	last := start + 4*added + 4
	if want := [][2]uint64{{start, last + 4}, {last, last + 4}}; !slices.Equal(ranges, want) {
		t.Errorf("the ranges are %x, want %x", ranges, want)
	}
	lines, err := debug.LineReader(unit)
	check(t, err)
	for _, want := range []uint64{start, last, last + 4} {
		var row dwarf.LineEntry
		if check(t, lines.Next(&row)); row.Address != want {
			t.Errorf("a row is at %#x, want %#x", row.Address, want)
		}
	}
}

// The fault ends up in the dump, which has to be the same on every run.
func TestTheFirstOfSeveralOverlapsIsReported(t *testing.T) {
	o := newObject(t, "gfx1100", "s_endpgm", "s_endpgm", "s_endpgm", "s_endpgm")
	o.Symbols = []hsaco.Symbol{{Name: "wide", Type: elf.STT_FUNC, At: o.Kernels[0].Name, Value: 4, Size: 768}}
	data := link(t, o)
	for range 20 {
		_, err := hsaco.Parse(data)
		wantError(t, err, o.Kernels[1].Name+" overlaps")
	}
}

func TestACallWithAMisalignedRegister(t *testing.T) {
	data := link(t, newObject(t, "gfx900", ".long 0xba850001\ns_nop 0\ns_endpgm")) // s_call_b64 s[5:6], 1
	sameFile(t, link(t, rewrite(t, parse(t, data), unchanged)), data)
}

// Labels that are numbered in order are kept apart from the rest, which must make no difference.
func TestLabelsInAnyOrder(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		names := rapid.SliceOfN(rapid.SampledFrom([]string{".L0", ".L1", ".L2", ".L3", ".L01", ".Lx"}), 1, 6).Draw(t, "names")
		var numbered, spelt strings.Builder
		for i, name := range names {
			text := fmt.Sprintf("%s: s_branch %s\n", name, names[len(names)-1-i])
			numbered.WriteString(text)
			spelt.WriteString(strings.ReplaceAll(text, ".L", ".La"))
		}
		target, _ := newObject(t, "gfx900").Target.Processor.Target(0)
		_, err := hsaco.Assemble(target, numbered.String())
		if distinct := len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names); distinct != (err == nil) {
			t.Fatalf("got %v", err)
		} else if distinct && !bytes.Equal(link(t, newObject(t, "gfx900", numbered.String())), link(t, newObject(t, "gfx900", spelt.String()))) {
			t.Fatal("the names make a difference")
		}
	})
}

func TestSymbolInNoSection(t *testing.T) {
	for _, kind := range []elf.SectionType{elf.SHT_SYMTAB, elf.SHT_DYNSYM} {
		data := link(t, newObject(t, "gfx900", "s_endpgm"))
		file, err := elf.NewFile(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		const sectionField = 6
		data[file.SectionByType(kind).Offset+elf.Sym64Size+sectionField+1] = 0x7f
		if _, err := hsaco.Parse(data); err == nil || !strings.Contains(err.Error(), "a symbol is in section") {
			t.Errorf("%v: got %v", kind, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withDebugInformation(f))
	f.Add(fromAMDsCompiler(f, []uint32{0xbf810000}))
	for _, version := range []int{2, 6} {
		o := newObject(f, "gfx900", "s_getpc_b64 s[0:1]\ns_add_u32 s0, s0, v@got@lo\ns_addc_u32 s1, s1, v@got@hi\nl: s_branch l")
		o.Version, o.Variables = version, []hsaco.Variable{{Block: hsaco.Block{Name: "v"}, Size: 8}}
		f.Add(link(f, o))
		o.Relocatable = true
		f.Add(link(f, o))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if text := hsaco.Forecast(data).YAML; text.Lines < 0 || text.Size < text.Lines {
			t.Fatalf("the forecast is %+v", text)
		}
		if o, err := hsaco.Parse(data); err == nil && !bytes.Equal(link(t, rewrite(t, o, unchanged)), data) {
			t.Fatal("the file does not come back")
		}
	})
}

func BenchmarkParseAndLink(b *testing.B) {
	body := strings.Repeat("v_fma_f32 v1, v2, v3, s4\ns_cbranch_scc0 top\n", 500)
	data := link(b, newObject(b, "gfx942", slices.Repeat([]string{"top:\n" + body + "s_endpgm"}, 100)...))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		link(b, rewrite(b, parse(b, data), unchanged))
	}
}
