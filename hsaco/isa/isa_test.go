package isa

import (
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
	"testing"
)

// spellings are ways to write instructions, and how each then prints. llvm-mc checks the bytes.
var spellings = []struct{ processor, text, printed string }{
	{"gfx600", "v_lshl_b64 v[0:1], s[2:3], 4", ""},
	{"gfx600", "buffer_load_dword v0, v[2:3], s[4:7], 0 addr64 offset:4 glc", ""},
	{"gfx700", "s_load_dword s0, s[2:3], 0x12345", ""},
	{"gfx803", "V_ADD_F32 v0, v1, s2 ; a comment", "v_add_f32_e64 v0, v1, s2"},
	{"gfx803", "v_cmp_eq_u32 /* vcc */ v0, v1", "v_cmp_eq_u32_e32 vcc, v0, v1"},
	{"gfx803", "v_mov_b32 v[1+2], (1 << 4) | 3", "v_mov_b32_e32 v3, 19"},
	{"gfx803", "s_mov_b64 [s2, s3], -1", "s_mov_b64 s[2:3], -1"},
	{"gfx803", "v_mul_f32 v0, neg(abs(v1)), 2.0 div:2", "v_mul_f32_e64 v0, -|v1|, 2.0 div:2"},
	{"gfx803", "v_mov_b32 v0, v1 row_shr:1 bound_ctrl:0",
		"v_mov_b32_dpp v0, v1 row_shr:1 row_mask:0xf bank_mask:0xf bound_ctrl:1"},
	{"gfx803", "tbuffer_load_format_x v0, off, s[0:3], dfmt:4, nfmt:7, 0",
		"tbuffer_load_format_x v0, off, s[0:3], 0 format:[BUF_DATA_FORMAT_32,BUF_NUM_FORMAT_FLOAT]"},
	{"gfx900", "s_waitcnt vmcnt(17) & lgkmcnt_sat(99)", "s_waitcnt vmcnt(17)"},
	{"gfx900", "s_sendmsg sendmsg(MSG_GS, GS_OP_CUT)", "s_sendmsg sendmsg(MSG_GS, GS_OP_CUT, 0)"},
	{"gfx900", "s_getreg_b32 s0, hwreg(1, 4, 2)", "s_getreg_b32 s0, hwreg(HW_REG_MODE, 4, 2)"},
	{"gfx900", "s_getreg_b32 s0, {size: 2, id: 1}", "s_getreg_b32 s0, hwreg(HW_REG_MODE, 0, 2)"},
	{"gfx900", `ds_swizzle_b32 v0, v1 offset:swizzle(BITMASK_PERM,"01pip")`, ""},
	{"gfx900", "v_add_f16 v0, 1.5, v1", "v_add_f16_e32 v0, 0x3e00, v1"},
	{"gfx900", "v_rcp_f64 v[0:1], 1.5", "v_rcp_f64_e32 v[0:1], 0x3ff80000"},
	{"gfx900", "global_atomic_add v0, v[2:3], v1, off glc", ""},
	{"gfx900", "global_atomic_add v2, v1, s[0:1] offset:-8", ""},
	{"gfx900", "exp mrt0 v0, v0, off, off done compr vm", ""},
	{"gfx950", "v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[4:7], v[12:17], a[0:3], v24, v25 cbsz:4 blgp:2",
		"v_mfma_scale_f32_16x16x128_f8f6f4 a[0:3], v[4:7], v[12:17], a[0:3], v24, v25 op_sel_hi:[0,0,0] cbsz:4 blgp:2"},
	{"gfx1030", "s_mov_b32 s0, lit(1)", "s_mov_b32 s0, lit(0x1)"},
	{"gfx1030", "image_sample v[0:2], [v4, v9], s[0:7], s[8:11] dmask:3 dim:2D tfe",
		"image_sample  v[0:2], [v4, v9], s[0:7], s[8:11] dmask:0x3 dim:SQ_RSRC_IMG_2D tfe"},
	{"gfx1030", "scratch_load_dword v0, off, off offset:16", ""},
	{"gfx1100", "s_load_dwordx2 s[0:1], s[2:3], 0", "s_load_b64 s[0:1], s[2:3], null"},
	{"gfx1100", "v_add_f16 v200.h, v1.l, v2.l", "v_add_f16_e64 v200.h, v1.l, v2.l op_sel:[0,0,1]"},
	{"gfx1100", "v_dual_fmaak_f32 v0, v1, v2, 0x41200000 :: v_dual_mov_b32 v3, 0x41200000", ""},
	{"gfx1100", "s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(SALU_CYCLE_1)", ""},
	{"gfx1200", "global_store_b32 v0, v1, s[2:3] th:TH_STORE_BYPASS scope:SCOPE_SYS", ""},
	{"gfx1200", "s_version UC_VERSION_GFX12|UC_VERSION_W32_BIT", ""},
	{"gfx1250", "s_mov_b64 s[0:1], -100", "s_mov_b64 s[0:1], 0xffffffffffffff9c"},
	{"gfx1250", "v_rcp_f64 v[0:1], 1.1", "v_rcp_f64_e32 v[0:1], 0x3ff199999999999a"},
	{"gfx1250", "tensor_load_to_lds s[0:3], s[4:11]", ""},
}

func assemble(t *testing.T, target *Target, line string) (*Inst, []byte) {
	t.Helper()
	in := new(Inst)
	code, err := target.Assemble(nil, line, in)
	if err != nil {
		t.Fatalf("%s: %s: %v", target.Name, line, err)
	}
	return in, code
}

func TestSpellings(t *testing.T) {
	for _, c := range spellings {
		target := target(t, c.processor, 0)
		in, code := assemble(t, target, c.text)
		if c.printed == "" {
			c.printed = c.text
		}
		if target.Decode(code, in) != len(code) || in.String() != c.printed {
			t.Errorf("%s: %s prints as %s", c.processor, c.text, in)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ processor, text, message string }{ // ^ marks the place
		{"gfx900", "  ^v_ad_f32 v0, v1, v2", "gfx900 has no instruction v_ad_f32; did you mean v_add_f32?"},
		{"gfx900", "^s_mov_b32_e64 s0, 0", "s_mov_b32 has no _e64 form"},
		{"gfx900", "v_add_f32 v0, v1^", "expected one SGPR or one VGPR or an inline constant as src1"},
		{"gfx900", "v_add_f32 v0, s1, ^s2", "constant bus"},
		{"gfx900", "v_add_f32 v0, v1, ^v256", "end at 255"},
		{"gfx900", "v_add_f16 v0, ^0x12345, v1", "does not fit"},
		{"gfx900", "v_add_f16 v0, ^1e9, v1", "cannot hold that float"},
		{"gfx900", "s_mov_b64 ^s[1:2], 0", "multiple of 2"},
		{"gfx900", "s_mov_b32 ^s102, 0", "no such register"},
		{"gfx900", "s_mov_b32 s0, 1/^0", "division by zero"},
		{"gfx900", "s_add_u32 s0, 100, ^200", "only one literal"},
		{"gfx900", "s_add_u32 s0, x, ^y", "only one literal"},
		{"gfx900", "s_waitcnt vmcnt(^64)", "from 0 to 63"},
		{"gfx900", "global_load_dword v0, v[2:3], off ^offset:4096", "from -4096 to 4095"},
		{"gfx900", "global_load_dword v0, v[2:3], off ^dlc", "takes no dlc on gfx900"},
		{"gfx900", "global_atomic_add ^v0, v[2:3], v1, off", "has no vdst"},
		{"gfx900", "buffer_load_dword v0, ^v1, s[0:3], 0 idxen offen", "expected 2 VGPRs"},
		{"gfx803", "v_add_u32 v0, v1, v2^", "expected"},
		{"gfx90a", "v_add_f64 ^v[1:2], v[2:3], v[4:5]", "even"},
		{"gfx90a", "global_atomic_add a0, v[2:3], ^v1, off glc", "all VGPRs or all AGPRs"},
		{"gfx1030", "v_cmp_eq_u32 ^vcc, v0, v1", "expected one SGPR"},
		{"gfx1030", "image_load ^v0, v1, s[0:7] dmask:3 dim:1D", "expected 2 VGPRs"},
		{"gfx1100", "v_add_f16_e64 v0.l, ^v1.l, v2.l op_sel:[1,0,0]", "op_sel picks the high half"},
		{"gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 ^v2, v2", "even register"},
		{"gfx1100", "v_dual_mov_b32 v0, v1 :: v_dual_mov_b32 v1, ^v5", "differ modulo 4"},
		{"gfx1200", "v_add_f16_e64 v9, v1, v2 ^/* encoding: D5320800 00020501 */", "would lose the high halves"},
	} {
		line, offset := strings.Replace(c.text, "^", "", 1), strings.Index(c.text, "^")
		_, err := target(t, c.processor, 0).Assemble(nil, line, new(Inst))
		var syntax *SyntaxError
		if !errors.As(err, &syntax) || syntax.Offset != offset || !strings.Contains(syntax.Msg, c.message) {
			t.Errorf("%s: %s: got %#v", c.processor, c.text, err)
		}
	}
}

func TestEncodingComment(t *testing.T) {
	for _, c := range []struct{ processor, code, text string }{
		{"gfx900", "05008ad380040218", "v_pk_add_u16 v5, 0, v2 /* encoding: D38A0005 18020480 */"},
		{"gfx900", "000040d100000000", "v_nop /* encoding: D1400000 00000000 */"},
		{"gfx900", "00000000", "v_cndmask_b32_e32 v0, s0, v0, vcc /* encoding: 00000000 */"},
		{"gfx1200", "000832d501050200",
			"v_add_f16_e64 v0, v1, v2 /* encoding: D5320800 00020501 = v_add_f16_e64 v0.l, v1.h, v2.l op_sel:[1,0,0] */"},
	} {
		target, in := target(t, c.processor, 0), new(Inst)
		code, _ := hex.DecodeString(c.code)
		if target.Decode(code, in) != len(code) || in.String() != c.text {
			t.Fatalf("%s prints as %s", c.code, in)
		}
		checkRoundTrip(t, target, in, code)
	}
}

func TestAnEditWins(t *testing.T) {
	target := target(t, "gfx900", 0)
	_, want := assemble(t, target, "v_pk_add_u16 v6, 0, v2")
	_, got := assemble(t, target, "v_pk_add_u16 v6, 0, v2 /* encoding: D38A0005 18020480 */")
	if string(got) != string(want) {
		t.Errorf("the edited text gives %x, not %x", got, want)
	}
	in, _ := assemble(t, target, "v_pk_add_u16 v5, 0, v2 /* encoding: D38A0005 18020480 */")
	in.Args[0].Reg = 6
	if got, err := target.Encode(nil, in); string(got) != string(want) || strings.Contains(in.String(), "/*") {
		t.Errorf("the edited instruction %s gives %x, %v, not %x", in, got, err, want)
	}
}

func TestSymbolicOperands(t *testing.T) {
	for _, c := range []struct {
		processor, text, expr string
		value                 int64
		code                  string
	}{
		{"gfx900", "s_cbranch_scc1 .Lloop // back", ".Lloop", -3, "fdff85bf"},
		{"gfx900", "s_add_u32 s0, s0, table@rel32@lo+4", "table@rel32@lo+4", 8, "00ff008008000000"},
		{"gfx900", "v_add_u32 v0, (end - start) >> 2, v1", "(end - start) >> 2", 1, "ff02006801000000"},
		{"gfx1250", `s_add_nc_u64 s[0:1], s[0:1], "a, b"@rel64`, `"a, b"@rel64`, -4, "00fe80a9fcffffffffffffff"},
	} {
		target := target(t, c.processor, 0)
		in, _ := assemble(t, target, c.text)
		for i := range in.Args {
			if in.Args[i].Kind == Symbolic {
				in.Args[i].Value = c.value
			}
		}
		code, err := target.Encode(nil, in)
		if in.Expr != c.expr || hex.EncodeToString(code) != c.code || !strings.Contains(in.String(), c.expr) {
			t.Errorf("%s: got %q in %s: %x, %v", c.text, in.Expr, in, code, err)
		}
	}
}

func TestEncodeRefuses(t *testing.T) {
	gfx900 := target(t, "gfx900", 0)
	stray := gfx900.Lookup("s_mov_b32").New(Regs(SGPR, 0, 1), Imm(1))
	stray.Mods[GLC] = 1
	for message, in := range map[string]Inst{
		"s_mov_b32 takes no glc":        stray,
		"expected one SGPR as sdst":     gfx900.Lookup("s_mov_b32").New(),
		"cannot go 40000 words forward": gfx900.Lookup("s_branch").New(Operand{Kind: Symbolic, Value: 40000}),
		"no opcode of gfx900 in wave64": target(t, "gfx1100", 0).Lookup("s_endpgm").New(),
		"expected one VGPR as src1":     gfx900.Lookup("v_add_f32").New(Regs(VGPR, 0, 1), Imm(0), Operand{Kind: List}),
	} {
		if code, err := gfx900.Encode(nil, &in); err == nil || len(code) != 0 || !strings.Contains(err.Error(), message) {
			t.Errorf("got %x, %v, want %q", code, err, message)
		}
	}
}

func TestSemantics(t *testing.T) {
	for _, c := range []struct {
		processor, mnemonic string
		flow                Flow
		access              string
	}{
		{"gfx900", "s_cbranch_execz", CondBranch, "label:r"},
		{"gfx900", "s_call_b64", Call, "sdst:w label:r"},
		{"gfx900", "s_cmpk_eq_u32", Next, "sdst:r imm:r"},
		{"gfx900", "v_mac_f32", Next, "vdst:rw src0:r src1:r"},
		{"gfx900", "v_addc_co_u32", Next, "vdst:w vcc:w src0:r src1:r vcc:r"},
		{"gfx900", "buffer_store_dword", Next, "vdata:r vaddr:r srsrc:r soffset:r"},
		{"gfx900", "buffer_atomic_add", Next, "vdata:rw vaddr:r srsrc:r soffset:r"},
		{"gfx900", "global_atomic_add", Next, "vdst:w vaddr:r vdata:r saddr:r"},
		{"gfx900", "ds_read_u16_d16", Next, "vdst:rw vaddr:r"},
		{"gfx1100", "s_endpgm", End, "imm:r"},
		{"gfx1100", "v_dual_mov_b32::v_dual_fmac_f32", Next, "vdst:w src0:r vdst:rw src0:r src1:r"},
		{"gfx1250", "s_getpc_b64", GetPC, "sdst:w"},
		{"gfx1250", "s_swap_pc_i64", SwapPC, "sdst:w src0:r"},
	} {
		op := target(t, c.processor, 0).Lookup(c.mnemonic)
		var access []string
		for _, s := range op.Slots {
			access = append(access, fmt.Sprint(s.Role, ":", []string{"", "r", "w", "rw"}[s.Access]))
		}
		if got := strings.Join(access, " "); op.Flow != c.flow || got != c.access {
			t.Errorf("%s has flow %d and %s", c.mnemonic, op.Flow, got)
		}
	}
}

func TestWaitcnt(t *testing.T) {
	for _, name := range []string{"gfx803", "gfx900", "gfx1030", "gfx1100"} {
		target := target(t, name, 0)
		in, _ := assemble(t, target, "s_waitcnt vmcnt(9) lgkmcnt(3)")
		want := Waitcnt{VM: 9, Exp: 7, LGKM: 3}
		if target.UnpackWaitcnt(in.Args[0].Value) != want || target.PackWaitcnt(Waitcnt{9, 99, 3}) != in.Args[0].Value {
			t.Errorf("%s: %#x is not %v", name, in.Args[0].Value, want)
		}
	}
}

func TestWaveSizes(t *testing.T) {
	for name, size := range map[string]int{"gfx900": 32, "gfx1250": 64, "gfx1100": 16} {
		if _, err := ProcessorNamed(name).Target(size); err == nil {
			t.Errorf("%s has waves of %d lanes", name, size)
		}
	}
	if target(t, "gfx1100", 64).Lookup("v_dual_mov_b32::v_dual_mov_b32") != nil {
		t.Error("wave64 has VOPD")
	}
}
