package hsaco_test

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco"
)

// Each of these builds, with a warning, and Check then finds it in the file.
func TestContradictionsAreReported(t *testing.T) {
	type object = *hsaco.Object
	field := func(name string, n uint64) func(object) {
		return func(o object) { o.Kernels[0].Descriptor = hsaco.Descriptor{name: n} }
	}
	metadata := func(entries ...hsaco.Value) func(object) {
		return func(o object) { o.Kernels[0].Metadata = hsaco.Map(entries...) }
	}
	n := hsaco.Uint
	for _, test := range []struct {
		target, code string
		change       func(object)
		want         string
	}{
		{"gfx900", "", field("user_sgpr_count", 17), "loads at most 16"},
		{"gfx942", "", field("user_sgpr_flat_scratch_init", 1), "it must be 0"},
		{"gfx1100", "", field("shared_vgpr_count", 2), "in waves of 32"},
		{"gfx942", "s_mov_b32 s12, 0", metadata(n(13).As(".sgpr_count")), "special registers need 2"},
		{"gfx900", "", metadata(n(32).As(".wavefront_size")), "waves of 64"},
		{"gfx900", "", metadata(hsaco.List(n(64), n(32), n(1)).As(".reqd_workgroup_size")), "calls for 2048"},
		{"gfx900", "", metadata(n(4).As(".kernarg_segment_size"), arguments(n(8).As(".size"), valueKind("by_value"))), "end at 8"},
		{"gfx900", "", metadata(arguments(n(8).As(".size"))), ".args[0].value_kind is absent"},
		{"gfx11-generic", "", func(o object) { o.Version = 5 }, "generic processor needs 6"},
	} {
		o := newObject(t, test.target, test.code+"\ns_endpgm")
		test.change(o)
		var warning error
		data, err := o.Link(func(w error) { warning = w })
		check(t, err)
		wantError(t, warning, test.want)
		wantFinding(t, data, test.want)
	}
}

func arguments(first ...hsaco.Value) hsaco.Value { return hsaco.List(hsaco.Map(first...)).As(".args") }

func valueKind(word string) hsaco.Value { return hsaco.String(word).As(".value_kind") }

func TestSlipsInMetadata(t *testing.T) {
	for want, entry := range map[string]hsaco.Value{
		"did you mean .group_segment_fixed_size?":      hsaco.Uint(64).As("group_segment_fixed_size"),
		".private_segment_fixed_size must be a number": hsaco.String("64").As(".private_segment_fixed_size"),
		".args[0] must be a mapping":                   hsaco.List(hsaco.Uint(8)).As(".args"),
		"did you mean .offset?":                        arguments(hsaco.Uint(8).As(".ofset")),
		"did you mean global_buffer?":                  arguments(valueKind("Global-Buffer")),
	} {
		o := newObject(t, "gfx900", "s_endpgm")
		o.Kernels[0].Metadata = hsaco.Map(entry)
		_, err := o.MarshalBinary()
		wantError(t, err, want)
		// The file gets the key that was meant as well, and then the other one may be a producer's own.
		if o.AllowInvalid = true; !strings.HasPrefix(want, "did you mean .") {
			wantFinding(t, link(t, o), want)
		}
		link(t, parse(t, link(t, o)))
	}
	o := newObject(t, "gfx900", "s_endpgm")
	o.Kernels[0].Metadata = hsaco.Map(hsaco.Uint(1).As(".vendor_key"), arguments(hsaco.Uint(8).As(".size"), valueKind("hidden_novelty")))
	if findings := hsaco.Check(link(t, o)); len(findings) > 0 {
		t.Errorf("a producer's own key and word gave %v", findings)
	}
}

func wantFinding(t *testing.T, data []byte, want string) {
	t.Helper()
	findings := hsaco.Check(data)
	if !slices.ContainsFunc(findings, func(f container.Finding) bool { return strings.Contains(f.Message, want) }) {
		t.Errorf("got the findings %v, want one with %q", findings, want)
	}
}

func TestCheckFindsAnUnderstatedSGPRCount(t *testing.T) {
	o := newObject(t, "gfx900", "s_mov_b32 s20, 0\ns_endpgm")
	o.Kernels[0].Metadata.Set(".sgpr_count", hsaco.Uint(8))
	o.Kernels[0].Descriptor = hsaco.Descriptor{"granulated_wavefront_sgpr_count": 5}
	wantFinding(t, link(t, o), "is 8, but the code needs 21")
}

func TestStaleFlagsAreReported(t *testing.T) {
	o := newObject(t, "gfx1100", "s_endpgm")
	o.Layout.Flags = new(uint32(0x540))
	var warning error
	_, err := o.Link(func(w error) { warning = w })
	check(t, err)
	wantError(t, warning, "is gfx942, but Target is gfx1100")
}

func TestPreloadPrologueKeepsItsSize(t *testing.T) {
	for padding, want := range map[string]string{
		".p2align 8": "", ".fill 62, 4, 0xbf800000": "", ".fill 59, 4, 0xbf800000": "body starts at 248",
	} {
		o := newObject(t, "gfx942", "s_load_dword s2, s[0:1], 0x0\ns_branch body\n"+padding+"\nbody: s_nop 1\ns_endpgm")
		o.Kernels[0].Descriptor = hsaco.Descriptor{"user_sgpr_kernarg_preload_length": 1}
		if _, err := o.MarshalBinary(); want == "" {
			check(t, err)
		} else {
			wantError(t, err, want)
		}
	}
}

// The oldest files name their processor only in a note, where some steppings stand for settings.
func TestVersion2Targets(t *testing.T) {
	for version, want := range map[[3]uint32]string{
		{8, 0, 0}: "gfx802", {8, 0, 1}: "gfx801:xnack+", {8, 0, 4}: "gfx803", {9, 0, 0}: "gfx900:xnack-",
		{9, 0, 3}: "gfx902:xnack+", {9, 0, 7}: "gfx906:sramecc-:xnack+", {9, 0, 12}: "gfx90c:xnack-",
	} {
		desc, _ := binary.Append([]byte{4, 0, 7, 0}, binary.LittleEndian, version)
		desc = append(desc, "AMD\x00AMDGPU\x00"...)
		o := newObject(t, want, "s_endpgm")
		if o.Version = 2; version[0] == 9 && !bytes.Contains(link(t, o), desc) {
			t.Errorf("%s is not written as %v", want, version)
		}
		o.Layout.Flags = new(uint32(0))
		o.Sections = []hsaco.Section{{Name: ".note", Notes: []hsaco.Note{{Name: "AMD", Type: hsaco.NoteISAVersion, Desc: desc}}}}
		if got := parse(t, link(t, o)).Target.String(); got != want {
			t.Errorf("%v reads as %s, want %s", version, got, want)
		}
	}
}

func TestSettingIsGivenOnce(t *testing.T) {
	_, err := hsaco.ParseTarget("gfx90a:xnack+:xnack-")
	wantError(t, err, "xnack is set twice")
}

func TestNewShadersSuitTheirLoaders(t *testing.T) {
	o := newObject(t, "gfx950", "s_mov_b32 s0, outside@abs32@lo\ns_endpgm")
	o.ABI, o.Relocatable, o.Kernels[0].Stage = hsaco.Mesa, true, hsaco.CS
	o.Symbols = []hsaco.Symbol{{Name: "outside", Binding: elf.STB_GLOBAL}}
	o.Kernels[0].Metadata.Set(".group_segment_fixed_size", hsaco.Uint(2561))
	f, err := elf.NewFile(bytes.NewReader(link(t, o)))
	check(t, err)
	config, err := f.Section(".AMDGPU.config").Data()
	check(t, err)
	if granules := binary.LittleEndian.Uint32(config[12:]) >> 15; granules != 3 || f.SectionByType(elf.SHT_REL) == nil {
		t.Errorf("%d granules of LDS, and the sections %v", granules, f.Sections)
	}
}
