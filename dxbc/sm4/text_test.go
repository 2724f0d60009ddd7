package sm4

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
)

var (
	ps50 = Profile{Pixel, 5, 0}
	ps51 = Profile{Pixel, 5, 1}
)

func assemble(t testing.TB, text string) []byte {
	t.Helper()
	part, err := Assemble(text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return part
}

func disassemble(t testing.TB, part []byte) string {
	t.Helper()
	text, err := Disassemble(part)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// An encoding is an instruction's text and its words in hex, worked out from the token format.
type encoding struct{ text, words string }

func checkEncodings(t *testing.T, profile Profile, encodings []encoding) {
	t.Helper()
	for _, e := range encodings {
		var body []uint32
		for field := range strings.FieldsSeq(e.words) {
			word, err := parseUnsigned("0x"+field, 32)
			if err != nil {
				t.Fatal(err)
			}
			body = append(body, uint32(word))
		}
		text, part := profile.String()+"\n"+e.text+"\n", pack(profile, body)
		if got := assemble(t, text); !bytes.Equal(got, part) {
			t.Errorf("%s assembles to %x, want %s", e.text, bytesToWords(got)[headerWords:], e.words)
		}
		if got := disassemble(t, part); got != text {
			t.Errorf("%s disassembles to\n%swant\n%s", e.words, got, text)
		}
	}
}

func TestOperations(t *testing.T) {
	checkEncodings(t, ps50, []encoding{
		{"ret", "100003e"},
		{"discard_nz r0.y", "304000d 10001a 0"},
		{"mov_sat [precise(xz)] o1.xz, v2.yyww", "5282036 102052 1 101f56 2"},
		{"add [precise] r0.x, -r1.x, -|r2.w|", "9780000 100012 0 8010000a 41 1 8010003a c1 2"},
		{"sincos null, r1.y, r0.x", "600004d d000 100022 1 10000a 0"},
		{"sync_ugroup_g_t", "10038be"},
		{"sampleinfo_uint r0.x, rasterizer.x", "400086f 100012 0 e00a"},
		{"samplepos r0.xy, t1.xyxx, r0.x padding {0}", "800006e 100032 0 107046 1 10000a 0 0"},
		{"fcall fp2[r0.x + 1][3]", "7000078 3 6213000 2 1 10000a 0"},
		{"call l4", "3000004 10a000 4"},
		{"resinfo_indexable(texture2d)(float,float,float,float)_uint r0.x, l(0), t0.xyzw",
			"8900103d 800000c2 155543 100012 0 4001 0 107e46 0"},
		{"ld_aoffimmi_indexable [precise(x)](-8,7,0)(texture3d)(sint,uint,unorm,snorm) r0.x, r0.xyzw, t0.xyzw",
			"8a08002d 8000f001 80000142 850c3 100012 0 100e46 0 107e46 0"},
		{"ld_structured_indexable(structured_buffer, stride=16)(mixed,mixed,mixed,mixed) r0.x, r0.x, l(4), u1.xxxx",
			"8b0000a7 80008302 199983 100012 0 10000a 0 4001 4 11e006 1"},
	})
}

func TestOperands(t *testing.T) {
	checkEncodings(t, ps50, []encoding{
		{"mov oDepth, vPrim", "3000036 c001 b001"},
		{"mov oDepth, cb1[r0.y + 0].z", "6000036 c001 420802a 1 10001a 0"},
		{"mov oDepth, cb1[0 + r0.y].z", "7000036 c001 620802a 1 0 10001a 0"},
		{"mov oDepth, icb[x1[2].x + 3].x", "7000036 c001 d0900a 3 20300a 1 2"},
		{"mov oDepth, v[2][1].x", "5000036 c001 20100a 2 1"},
		{"mov oDepth, x0[4294967298l].x", "6000036 c001 220300a 0 1 2"},
		{"mov oDepth, |r0.x {min16f}|", "5000036 c001 8010000a 4081 0"},
		{"mov oDepth {none}, vPrim {none}", "3000036 c000 b000"},
		{"mov r0.x {select}, r0.xy {mask}", "5000036 10000a 0 100032 0"},
		{"mov r0 {mask}, l(1,2,3,4).xyzw", "8000036 100002 0 4e46 1 2 3 4"},
	})
	checkEncodings(t, ps51, []encoding{
		{"bufinfo r0.x, T1[r0.x + 2].xyzw { nonuniform }", "9000079 100012 0 86207e46 20001 1 2 10000a 0"},
		{"mov oDepth, CB0[1][2].x", "6000036 c001 30800a 0 1 2"},
	})
}

func TestImmediates(t *testing.T) {
	checkEncodings(t, ps50, []encoding{
		{"frc oDepth, l(0.100000, 0.000000, -0.000000, 0.33333334)", "700001a c001 4002 3dcccccd 0 80000000 3eaaaaab"},
		{"frc oDepth, l(1e-10, 0x7f800000, 0xffc00001, 0x00000001)", "700001a c001 4002 2edbe6ff 7f800000 ffc00001 1"},
		{"mov oDepth, l(1.000000,0,-1,0x00010000)", "7000036 c001 4002 3f800000 0 ffffffff 10000"},
		{"ineg oDepth, l(10000, 0x00002711, -70000, 0x3f800000)", "7000028 c001 4002 2710 2711 fffeee90 3f800000"},
		{"not oDepth, l(0x80000000)", "400003b c001 4001 80000000"},
		{"dtof oDepth, d(0.500000l, 0.3333333333333333l)", "70000c9 c001 5002 0 3fe00000 55555555 3fd55555"},
		{"dtof oDepth, d(0x7ff8000000000001)", "50000c9 c001 5001 1 7ff80000"},
	})
}

func TestDeclarations(t *testing.T) {
	checkEncodings(t, ps50, []encoding{
		{"dcl_globalFlags", "100006a"},
		{"dcl_globalFlags refactoringAllowed | enable11_1DoubleExtensions | 12", "182086a"},
		{"dcl_constantbuffer CB2[14], dynamicIndexed", "4000859 208e46 2 e"},
		{"dcl_sampler s1, mode_comparison", "300085a 106000 1"},
		{"dcl_resource_texture2dms(4) (float,float,float,float) t3", "4042058 107000 3 5555"},
		{"dcl_uav_typed_texture2darray_glc (uint,uint,uint,uint) u0", "401409c 11e000 0 4444"},
		{"dcl_uav_structured_opc u1, 28", "480009e 11e000 1 1c"},
		{"dcl_tgsm_structured g0, 8, 256", "50000a0 11f000 0 8 100"},
		{"dcl_input_ps_siv linear noperspective v0.xy, position", "4002064 101032 0 1"},
		{"dcl_input_ps_sgv v1.x, is_front_face", "4000063 101012 1 9"},
		{"dcl_output oMask", "2000065 f000"},
		{"dcl_indexrange o2.xyz 3", "400005b 102072 2 3"},
		{"dcl_indexableTemp x1[12], 4", "4000069 1 c 4"},
		{"dcl_inputprimitive patch32", "101385d"},
		{"dcl_outputtopology trianglestrip", "100285c"},
		{"dcl_tessellator_partitioning partitioning_pow2", "1001096"},
		{"dcl_hs_max_tessfactor l(64.000000)", "2000098 42800000"},
		{"dcl_function_table ft1 = {}", "3000091 1 0"},
		{"dcl_interface_dynamicindexed fp3[4][1] = {ft6, ft7}", "6000892 3 1 40002 6 7"},
		{"dcl_function_table ft0 = {fb1" + strings.Repeat(", fb1", 124) + "}",
			"80000091 81 0 7d" + strings.Repeat(" 1", 125)},
	})
	checkEncodings(t, ps51, []encoding{
		{"dcl_constantbuffer CB0[1:2][14], immediateIndexed, space=3", "7000059 308e46 0 1 2 e 3"},
		{"dcl_uav_raw_rov U1[4:*], space=2", "602009d 31ee46 1 4 ffffffff 2"},
	})
}

func TestCustomData(t *testing.T) {
	checkEncodings(t, ps50, []encoding{
		{"dcl_immediateConstantBuffer { { 1.000000, 0, 0, 0},\n" + strings.Repeat(" ", 30) + "{ 1, 2, 3, 4} }",
			"1835 a 3f800000 0 0 0 1 2 3 4"},
		{`printf "%d\n//", r1.z`, "2035 b 200102 1 5 1 2 10002a 1 2f0a6425 2f"},
		{`errorf_verbatim "\x1b\xffab"`, "2035 9 200103 0 4 0 0 6261ff1b 0"},
		{"customdata clipPlanes {1, 0x00020000, 1}", "2835 5 1 20000 1"},
		{"customdata constants {7}", "1835 3 7"},
	})
}

func TestWhatHasNoSyntaxStaysAsWords(t *testing.T) {
	checkEncodings(t, ps50, []encoding{
		{".words 0x020007ff, 0x00000001 // unknown opcode 2047\nret", "20007ff 1 100003e"},
		{".words 0x0000003e // the instruction's length is impossible\nret", "3e 100003e"},
		{".words 0x7f000036 // the instruction's length is impossible\nret", "7f000036 100003e"},
		{".words 0x0100083e // ret has bits or words that its syntax cannot show", "100083e"},
		{".words 0x02000036, 0x0000c001 // the instruction ends before its operands do", "2000036 c001"},
		{".words 0x0200004c, 0x000ff000 // unknown register type 255", "200004c ff000"},
	})
}

func TestFlowControlIsIndented(t *testing.T) {
	const text = "cs_5_0\nloop\n  if_z r0.x\n    break\n  else\n    nop\n  endif\nendloop\nendif\nret\n"
	if got := disassemble(t, assemble(t, text)); got != text {
		t.Errorf("got\n%s", got)
	}
}

func TestOtherSpellings(t *testing.T) {
	for written, canonical := range map[string]string{
		"\r\n\t MOV  R0.X ,L( 1 ) // one\r\n#line 3\r\n": "mov r0.x, l(1)",
		"mov r0, v[1]":                                 "mov r0.xyzw, v1.xyzw",
		"mul r0.x, r0.x, l(2)":                         "mul r0.x, r0.x, l(2.000000)",
		"mul r0.x, r0.x, l(2.5e+1f)":                   "mul r0.x, r0.x, l(25.000000)",
		"iadd r0.x, r0.x, l(010)":                      "iadd r0.x, r0.x, l(10)",
		"mov r0.x, cb0[r0.x].x":                        "mov r0.x, cb0[r0.x + 0].x",
		"mov r0.x, cb0[r0.x + -1].x":                   "mov r0.x, cb0[r0.x + 4294967295].x",
		"mov r0.x, r1.x {min16f as def32}":             "mov r0.x, r1.x {min16f}",
		"mov r0.x {min16f}, r1.x {def32 as min16f}":    "mov r0.x {min16f}, r1.x",
		"dcl_function_table ft0={\nfb1, // a\n fb2\n}": "dcl_function_table ft0 = {fb1, fb2}",
	} {
		if got := disassemble(t, assemble(t, "ps_5_0\n"+written)); got != "ps_5_0\n"+canonical+"\n" {
			t.Errorf("%q became %q", written, got)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"mvo r0.x, r0.x":                `2:1: unknown instruction "mvo"`,
		"ret\n  dcl_temp 1":             `3:3: unknown instruction "dcl_temp"; did you mean dcl_temps?`,
		"iadd_sat r0.x, r0.x, r0.x":     `2:1: unknown instruction "iadd_sat"`,
		"if r0.x":                       "2:1: the instruction needs the suffix _z or _nz",
		"add r0.x, r0.x\nret":           `2:15: expected ",", found the end of the line`,
		"mov r0.x, r0.x, r0.x":          `2:15: expected the end of the line, found ","`,
		"mov r0.x, vThreadI.x":          `2:11: unknown register "vThreadI"; did you mean vThreadID?`,
		"mov r0.yx, r0.x":               "2:8: a mask names each component once",
		"mov r0.xy, r0.xy":              "2:15: a source has one component or a swizzle of four, not 2",
		"mov r0.q, r0.x":                `2:8: a component is x, y, z or w, not "q"`,
		"mov l(1), r0.x":                "2:5: expected a register",
		"mov r0.x, cb0.x":               "2:11: cb takes 2 indices",
		"mov r0.x, l(1,2)":              "2:11: an immediate has one value or four, not 2",
		"mov r0.x, l(4294967296)":       `2:13: "4294967296" is out of range`,
		"frc r0.x, l(1e39)":             `2:13: "1e39" is out of range`,
		"frc r0.x, l(nan)":              `2:13: "nan" is not a number`,
		"dmov r0.xy, l(1.0)":            "2:13: a double is written d(...)",
		"ld_aoffimmi(8,0,0) r0, r0, t0": "2:13: 8 is not between -8 and 7",
		"dcl_sampler s0, mode_defaul":   `2:17: unknown name "mode_defaul"; did you mean mode_default?`,
		"dcl_resource_raw t0, space=1":  "2:20: expected the end of the line",
		`printf "open`:                  "2:8: the string is not closed",
		"mov r0.x, \x1b":                `2:11: expected an operand, found "\x1b"`,

		"call l0 padding {0" + strings.Repeat(",0", 124) + "}": "2:1: the instruction takes 128 words",
		"call " + strings.Repeat("r[", 2000):                   "2:2008: the nesting depth of code is over the limit",
	} {
		_, err := Assemble("ps_5_0\n" + text)
		if _, ok := errors.AsType[*source.Error](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
	for _, text := range []string{"", "ret", "ps_6_0", "ps_5_00"} {
		if _, err := Assemble(text); err == nil {
			t.Errorf("%q is taken for a profile", text)
		}
	}
}

func TestUnusableHeaders(t *testing.T) {
	good := pack(ps50, []uint32{0x100003e})
	for _, part := range [][]byte{nil, good[:7], good[:8], append(slices.Clone(good), 0), pack(Profile{Pixel, 6, 0}, nil)} {
		_, err := Disassemble(part)
		if _, ok := errors.AsType[*container.Error](err); !ok {
			t.Errorf("%x: got %v", part, err)
		}
	}
}
