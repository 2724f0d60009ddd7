package waitcheck

import (
	"encoding/binary"
	"regexp"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// Each program is sound as written. Without what stands in braces, it breaks the rule named.
var programs = []struct{ target, rule, text string }{
	{"gfx900", "not yet loaded", "s_load_dword s0, s[4:5], 0; {s_waitcnt lgkmcnt(0)}; v_mov_b32 v0, s0"},
	{"gfx900", "not yet loaded", "ds_read_b32 v1, v0; {s_waitcnt lgkmcnt(0)}; v_mov_b32 v1, 0"},
	{"gfx900", "not yet loaded", "ds_read_b32 v1, v0; {ds_read_b32 v2, v0}; s_waitcnt lgkmcnt(1); v_not_b32 v1, v1"},
	{"gfx900", "not yet loaded",
		"s_load_dword s0, s[4:5], 0; s_load_dword s1, s[4:5], 4; s_waitcnt lgkmcnt(1); " +
			"{s_waitcnt lgkmcnt(0)}; s_not_b32 s0, s0"},
	{"gfx900", "not yet loaded", "flat_load_dword v2, v[0:1]; s_waitcnt vmcnt(0); {s_waitcnt lgkmcnt(0)}; v_not_b32 v2, v2"},
	{"gfx900", "not yet loaded",
		".L0: ; {s_waitcnt vmcnt(0)}; v_not_b32 v3, v2; global_load_dword v2, v[0:1], off; s_cbranch_scc0 .L0"},
	{"gfx900", "not yet loaded",
		"global_load_dword v2, v[0:1], off; s_cbranch_execz .L0; s_waitcnt vmcnt(0); " +
			".L0: ; {s_waitcnt vmcnt(0)}; v_not_b32 v2, v2"},
	{"gfx1030", "not yet loaded", "global_load_dword v2, v[0:1], off; global_store_dword v[0:1], v3, off; " +
		"s_waitcnt vmcnt(1); {s_waitcnt vmcnt(0)}; v_not_b32 v2, v2"},
	{"gfx1200", "not yet loaded", "s_load_b32 s0, s[4:5], 0; s_wait_dscnt 0; {s_wait_kmcnt 0}; s_not_b32 s0, s0"},
	{"gfx1200", "not yet loaded",
		"global_load_b32 v2, v[0:1], off; {s_wait_loadcnt_dscnt 0}; global_load_b32 v2, v[0:1], off"},
	{"gfx1200", "not yet loaded", "image_sample v1, v0, s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_1D; " +
		"s_wait_loadcnt 0; {s_wait_samplecnt 0}; v_not_b32 v1, v1"},
	{"gfx900", "before it is sent", "exp mrt0 v0, v1, v2, v3; {s_waitcnt expcnt(0)}; v_mov_b32 v2, 0"},
	{"gfx900", "before it is sent", "exp mrt0 v0, v1, v2, v3; {s_waitcnt expcnt(0)}; s_mov_b64 exec, 0"},
	{"gfx1100", "VALU has yet to use", "v_not_b32 v1, v0; {v_not_b32 v2, v2}; lds_param_load v0, attr0.x wait_vdst:1"},
	{"gfx1100", "VMEM has yet to read", "ds_store_b32 v0, v1; {v_nop}; lds_param_load v0, attr0.x"},
	{"gfx600", "before it is sent", "buffer_store_dword v0, off, s[0:3], 0; {s_waitcnt expcnt(0)}; v_mov_b32 v0, 0"},

	{"gfx900", "LDS access under way", "ds_write_b32 v0, v1; {s_waitcnt lgkmcnt(0)}; s_barrier"},
	{"gfx1100", "store under way", "global_store_b32 v[0:1], v2, off; {s_waitcnt_vscnt null, 0}; s_barrier"},
	{"gfx1100", "stale cache", "s_barrier; {buffer_gl0_inv}; global_load_b32 v2, v[0:1], off"},

	{"gfx900", "VMEM reads", "v_readfirstlane_b32 s0, v0; s_nop 3; {s_nop 0}; global_load_dword v1, v0, s[0:1]"},
	{"gfx600", "SGPR that SMEM reads", "v_readfirstlane_b32 s0, v0; s_nop 2; {s_nop 0}; s_load_dword s2, s[0:1], 0"},
	{"gfx600", "descriptor", "s_mov_b32 s3, 0; {s_nop 3}; s_buffer_load_dword s4, s[0:3], 0"},
	{"gfx900", "lane selector", "v_readfirstlane_b32 s0, v0; s_nop 2; {s_nop 0}; v_readlane_b32 s1, v1, s0"},
	{"gfx900", "v_div_fmas", "v_cmp_eq_u32 vcc, v0, v1; s_nop 2; {s_nop 0}; v_div_fmas_f32 v0, v1, v2, v3"},
	{"gfx900", "DPP reads", "v_not_b32 v0, v0; s_nop 0; {s_nop 0}; v_mov_b32_dpp v1, v0 row_shr:1"},
	{"gfx900", "exec before DPP", "v_cmpx_eq_u32 vcc, v0, v1; {s_nop 4}; v_mov_b32_dpp v1, v0 row_shr:1"},
	{"gfx900", "wide store", "global_store_dwordx3 v[0:1], v[2:4], off; {s_nop 0}; v_mov_b32 v3, 0"},
	{"gfx900", "m0", "s_mov_b32 m0, s0; {s_nop 0}; s_movrels_b32 s1, s2"},
	{"gfx900", "s_getreg", "s_setreg_b32 hwreg(HW_REG_MODE), s0; {s_nop 1}; s_getreg_b32 s1, hwreg(HW_REG_MODE)"},
	{"gfx900", "s_setreg follows", "s_setreg_b32 hwreg(HW_REG_MODE), s0; {s_nop 1}; s_setreg_b32 hwreg(HW_REG_MODE), s1"},
	{"gfx900", "replay", "s_load_dword s2, s[0:1], 0; {s_nop 0}; s_load_dword s0, s[4:5], 0"},
	{"gfx700", "vccz", "s_load_dword s2, s[0:1], 0; s_waitcnt lgkmcnt(0); {s_mov_b64 vcc, vcc}; s_cbranch_vccz .L0; .L0: "},
	{"gfx942", "transcendental", "v_rcp_f32 v0, v0; {s_nop 0}; v_mul_f32 v0, v0, v1"},
	{"gfx942", "partly written", "v_mov_b32_sdwa v0, v1 dst_sel:WORD_1; {s_nop 0}; v_not_b32 v2, v0"},
	{"gfx942", "SGPR that VALU reads", "v_cmp_eq_u32 vcc, v0, v1; s_nop 0; {s_nop 0}; v_cndmask_b32 v0, v0, v1, vcc"},
	{"gfx942", "lane is moved", "v_cmpx_eq_u32 vcc, v0, v1; {s_nop 3}; v_readfirstlane_b32 s0, v2"},
	{"gfx942", "lane is read from", "v_not_b32 v0, v0; {s_nop 0}; v_readfirstlane_b32 s0, v0"},
	{"gfx942", "dot product", "v_dot4_u32_u8 v0, v1, v2, v3; {s_nop 2}; v_not_b32 v0, v0"},

	{"gfx1010", "v_permlane", "v_cmpx_eq_u32 v0, v1; v_nop; {v_mov_b32 v0, v0}; v_permlane16_b32 v0, v1, s0, s1"},
	{"gfx1010", "scalar write", "global_load_dword v1, v0, s[0:1]; {s_waitcnt_depctr 0xffe3}; s_mov_b32 s0, 0"},
	{"gfx1010", "what SMEM reads", "s_load_dword s2, s[0:1], 0; {s_mov_b32 null, 0}; v_readfirstlane_b32 s0, v0"},
	{"gfx1010", "after SALU reads", "s_mov_b32 s0, exec_lo; {s_waitcnt_depctr 0xfffe}; v_cmpx_eq_u32 v0, v1"},
	{"gfx1010", "between LDS and VMEM",
		"ds_write_b32 v0, v1; s_branch .L0; .L0: ; {s_waitcnt_vscnt null, 0}; global_load_dword v1, v0, s[0:1]"},
	{"gfx1010", "0x3f", "s_branch .L0; {s_nop 0};" + strings.Repeat("s_nop 0;", 0x3f) + ".L0: "},
	{"gfx1010", "address list",
		"image_sample_d v0, [v1, v3, v5, v7, v9, v11], s[0:7], s[8:11] dmask:1 dim:SQ_RSRC_IMG_2D; " +
			"{s_nop 0}; buffer_load_dword v2, off, s[0:3], 0 offset:4"},
	{"gfx1100", "transcendental", "v_rcp_f32 v0, v0; s_nop 15; {s_waitcnt_depctr 0xfff}; v_mul_f32 v0, v0, v1"},
	{"gfx1100", "transcendental", "v_rcp_f32 v0, v0; v_rcp_f32 v1, v1; {v_rcp_f32 v2, v2}; v_not_b32 v0, v0"},
	{"gfx1100", "v_mad_u64_u32", "v_mad_u64_u32 v[0:1], null, v{1}1, v2, 0"},
	{"gfx1100-w64", "both sides",
		"v_mov_b32 v0, 0; s_mov_b64 exec, -1; v_mov_b32 v1, 0; {s_waitcnt_depctr 0xfff}; v_or_b32 v2, v0, v1"},
	{"gfx1100-w64", "lane mask",
		"v_cndmask_b32 v0, v0, v1, s[0:1]; s_mov_b32 s1, 0; {s_waitcnt_depctr 0xfffe}; s_mov_b32 s2, s1"},
	{"gfx1200", "once read", "v_mov_b32 v0, s0; s_mov_b32 s1, 0; {s_wait_alu 0xfffe}; s_mov_b32 s2, s1"},
	{"gfx1200", "once read", "v_mov_b32 v0, s0; v_readfirstlane_b32 s0, v1; {s_wait_alu 0xf1ff}; v_mov_b32 v0, s0"},
}

func TestRules(t *testing.T) {
	remedy := regexp.MustCompile(`\{(.*?)\}`)
	for _, p := range programs {
		if findings := check(t, p.target, remedy.ReplaceAllString(p.text, "$1")); len(findings) != 0 {
			t.Errorf("%s: %s: found %v", p.target, p.text, findings)
		}
		findings := check(t, p.target, remedy.ReplaceAllString(p.text, ""))
		if len(findings) == 0 || !strings.Contains(findings[0].Rule, p.rule) {
			t.Errorf("%s: %s: without the remedy found %v, want %q", p.target, p.text, findings, p.rule)
		}
	}
}

func check(t *testing.T, name, text string) []Finding {
	t.Helper()
	name, wave64 := strings.CutSuffix(name, "-w64")
	waveSize := 0
	if wave64 {
		waveSize = 64
	}
	target, err := isa.ProcessorNamed(name).Target(waveSize)
	if err != nil {
		t.Fatal(err)
	}
	code, err := hsaco.Assemble(target, strings.ReplaceAll(text+";s_endpgm", ";", "\n"))
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	for _, branch := range code.Refs { // to the only label
		words := (int(code.Labels[0].Offset) - int(branch.Offset) - 4) / 4
		binary.LittleEndian.PutUint16(code.Bytes[branch.Offset:], uint16(words))
	}
	findings, err := Check(target, code.Bytes, Options{Fenced: true})
	if err != nil {
		t.Fatal(err)
	}
	return findings
}
