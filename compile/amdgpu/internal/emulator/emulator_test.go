package emulator

import (
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/hsaco"
)

// What instructions compute is tested on llc's code, in package exectest. These tests are of the
// emulator's strictness, without which a wrong program could pass there.

// run runs 64 work-items on gfx1100, with the address of a buffer in s[2:3] and four times the id in v0.
func run(t *testing.T, text string) (words []uint32, err error) {
	t.Helper()
	target, err := hsaco.ParseTarget("gfx1100")
	if err != nil {
		t.Fatal(err)
	}
	set, err := target.Processor.Target(32)
	if err != nil {
		t.Fatal(err)
	}
	text = "s_load_b64 s[2:3], s[0:1], 0; v_lshlrev_b32 v0, 2, v0;" + text + "; s_endpgm"
	code, err := hsaco.Assemble(set, strings.ReplaceAll(text, ";", "\n"))
	if err != nil {
		t.Fatal(err)
	}
	pointer := hsaco.Map(hsaco.Uint(8).As(".size"), hsaco.String("global_buffer").As(".value_kind"))
	kernel := hsaco.Kernel{
		Function: hsaco.Function{Block: hsaco.Block{Name: "k"}, Code: code},
		Metadata: hsaco.Map(hsaco.List(pointer).As(".args"), hsaco.Uint(8).As(".vgpr_count"),
			hsaco.Uint(256).As(".group_segment_fixed_size")),
	}
	data, err := (&hsaco.Object{Target: target, Kernels: []hsaco.Kernel{kernel}, AllowInvalid: true}).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	object, err := Load(data)
	if err != nil {
		t.Fatal(err)
	}
	buffer := make([]byte, 256)
	err = object.Kernel("k").Run(Dispatch{GroupSize: [3]int{64}, Args: [][]byte{buffer}})
	for word := range slices.Chunk(buffer, 4) {
		words = append(words, le.Uint32(word))
	}
	return words, err
}

func TestFaults(t *testing.T) {
	for text, want := range map[string]string{
		"global_store_b32 v0, v0, s[2:3] offset:4": "lane 31: no 4 bytes at address",
		"ds_load_b32 v1, v0 offset:4":              "256 bytes of LDS",
		"scratch_load_b32 v1, off, off":            "0 bytes of scratch",
		"v_mov_b32 v8, 0":                          "grants only 8 VGPRs",
		"v_cubeid_f32 v1, v0, v0, v0":              "not emulated",
		".long 0xffffffff":                         "no instruction",
		".Lspin: ; s_branch .Lspin":                "still running",

		// The carry into the address's high half is lost.
		"s_add_u32 s2, s2, 256; global_load_b32 v1, v0, s[2:3] offset:-256": "no 4 bytes",
	} {
		if _, err := run(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestStateStartsAsJunk(t *testing.T) {
	for _, text := range []string{"s_nop 0", "ds_load_b32 v1, v0", "v_mov_b32 v1, s40"} {
		words, err := run(t, text+"; global_store_b32 v0, v1, s[2:3]")
		if err != nil || slices.Contains(words, 0) {
			t.Errorf("%s: got %x, %v", text, words, err)
		}
	}
}

func TestOnlyABarrierOrdersWaves(t *testing.T) {
	const exchange = "ds_store_b32 v0, v0; s_barrier; v_xor_b32 v1, 128, v0; ds_load_b32 v1, v1; " +
		"global_store_b32 v0, v1, s[2:3]"
	if words, err := run(t, exchange); err != nil || words[0] != 128 || words[32] != 0 {
		t.Errorf("with a barrier: got %x, %v", words, err)
	}
	if words, err := run(t, strings.Replace(exchange, "s_barrier", "s_nop 0", 1)); err != nil || words[0] == 128 {
		t.Errorf("without a barrier: got %x, %v", words, err)
	}
}
