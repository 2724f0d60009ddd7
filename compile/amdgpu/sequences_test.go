package amdgpu_test

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu"
)

// These are what the manuals and the ABI ask for, and no emulator can miss.
func TestRequiredSequences(t *testing.T) {
	kernel := func(attributes, body string) string {
		return "define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr %flat, ptr addrspace(8) %buffer) " + attributes +
			" {\n" + body + "\nret void\n}\n!0 = !{}\n"
	}
	const (
		mesa   = "target triple = \"amdgcn-mesa-mesa3d\"\n"
		trap   = "call void @llvm.trap()"
		or     = "atomicrmw or ptr addrspace(1) %p, i32 5 "
		export = "call void @llvm.amdgcn.exp.f32(i32 0, i32 1, float %x, float %x, float %x, float %x, i1 0, i1 0)\n"
		pixels = mesa + "define amdgpu_ps void @f(float %x, i1 %c) \"amdgpu-color-export\"=\"0\" \"amdgpu-depth-export\"=\"1\" {\n" + export +
			"call void @llvm.amdgcn.kill(i1 %c)\n" + export + "ret void\n}"
	)
	for _, test := range []struct{ name, target, text, want string }{
		{"exec after an export", "gfx900", pixels, `exp mrt0 .*s_waitcnt expcnt\(0\)\s+s_mov_b64 exec, 0`},
		{"the last export of a depth pass", "gfx1100", pixels, `exp mrtz off`},
		{"export priority", "gfx11-generic", pixels, `exp mrt0 [^\n]*\s+s_setprio 0`},
		{"LDS that LLVM has placed", "gfx900", "@a = addrspace(3) global i32 poison, !absolute_symbol !1\n!1 = !{i32 128, i32 129}\n" +
			"@more = external addrspace(3) global [0 x i32]\n" +
			kernel(`"amdgpu-lds-size"="200"`, "store volatile i32 1, ptr addrspace(3) @a\nstore volatile i32 2, ptr addrspace(3) @more"),
			`offset:128.*offset:200.*group_segment_fixed_size 200`},
		{"a trap without a handler", "gfx900", mesa + kernel("", trap+"\nstore i32 0, ptr addrspace(1) %p"), `s_endpgm\s+\.size`},
		{"a trap's queue", "gfx803", kernel("", trap), `s_trap 2.*user_sgpr_queue_ptr 1`},
		{"a trap that does nothing", "gfx1100", kernel("", trap), `s_trap 2.*MSG_INTERRUPT.*s_sethalt`},
		{"an atomic that PCIe lacks", "gfx942", kernel("", or+"monotonic"), `atomic_cmpswap`},
		{"one within the device", "gfx942", kernel("", or+`syncscope("agent") monotonic`), `atomic_or`},
		{"one on the device's memory", "gfx900", kernel("", or+"monotonic, !amdgpu.no.remote.memory !0"), `atomic_or`},
		{"the order of a failed swap", "gfx942", kernel("", "cmpxchg ptr addrspace(1) %p, i32 0, i32 1 monotonic seq_cst"),
			`buffer_wbl2.*atomic_cmpswap`},
		{"a volatile store", "gfx1100", kernel("", "store volatile i32 0, ptr addrspace(1) %p"), `global_store_b32 [^\n]* dlc`},
		{"a volatile buffer load", "gfx1030",
			kernel("", "call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %buffer, i32 0, i32 0, i32 -2147483648)"),
			`buffer_load_dword [^\n]* glc dlc\s+s_waitcnt vmcnt\(0\)`},
		{"m0 for a flat access", "gfx803", kernel("", "store i32 0, ptr %flat"), `s_mov_b32 m0, -1.*flat_store`},
		{"modes", "gfx900", kernel(`"denormal-fp-math"="preserve-sign,ieee" "amdgpu-ieee"="false" "amdgpu-dx10-clamp"="false"`, ""),
			`denorm_mode_16_64 1.*dx10_clamp 0.*ieee_mode 0|dx10_clamp 0.*denorm_mode_16_64 1.*ieee_mode 0`},
		{"denormals as LLVM 23 states them", "gfx900", kernel("denormal_fpenv(preservesign|ieee, float: ieee|preservesign)", ""),
			`denorm_mode_32 2.*denorm_mode_16_64 1|denorm_mode_16_64 1.*denorm_mode_32 2`},
		{"a caller's stores", "gfx1030", "define void @f() { fence syncscope(\"agent\") release\nret void }", `s_waitcnt_vscnt`},
		{"a caller's SGPRs", "gfx1200", "define i32 @f(i32 inreg %x) { %y = mul i32 %x, 7\nret i32 %y }",
			`s_mul_i32 [^\n]*\s+s_wait_alu`},
		{"a return", "gfx1010", mesa + `define amdgpu_ps float @f(<8 x i32> inreg %image) {
			%x = call float @llvm.amdgcn.image.load.1d.f32.i32(i32 1, i32 0, <8 x i32> %image, i32 0, i32 0)
			ret float %x }`, `s_waitcnt vmcnt\(0\)\s+; return`},
		{"a caller's variable", "gfx900", "define void @f(ptr addrspace(5) %p) { store i32 0, ptr addrspace(5) %p\nret void }",
			`buffer_store_dword v\d+, v0, s\[0:3\], 0 offen`},
		{"byval as old shaders use it", "gfx900", mesa + "define amdgpu_vs i64 @f(i32 inreg %x, i32 addrspace(4)* byval %p) {" +
			"%y = ptrtoint i32 addrspace(4)* %p to i64\nret i64 %y }", `s_mov_b32 s0, s3`},
		{"a library", "gfx900", "define void @f() { ret void }\ndefine void @g() { call void @f()\nret void }", `f:.*g:`},
		{"a store declared harmless", "gfx900",
			kernel("", "call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 0, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)") +
				"declare void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32, ptr addrspace(8), i32, i32, i32) readonly",
			`buffer_store_dword`},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := must(compile(t, test.text, amdgpu.Options{Target: test.target, Relocatable: true}).Assembly())
			if !regexp.MustCompile("(?s)" + test.want).Match(text) {
				t.Errorf("no %s in\n%s", test.want, text[:min(len(text), 1500)])
			}
		})
	}
}

func TestClassesOfHalves(t *testing.T) {
	var text strings.Builder
	text.WriteString(`define amdgpu_kernel void @k(ptr addrspace(1) %data) {
		%item = call i32 @llvm.amdgcn.workitem.id.x()
		%at = getelementptr i16, ptr addrspace(1) %data, i32 %item
		%x = load half, ptr addrspace(1) %at
		%class0 = add i16 0, 100`)
	for i := range 10 {
		fmt.Fprintf(&text, "\n%%is%d = call i1 @llvm.is.fpclass.f16(half %%x, i32 %d)"+
			"\n%%class%d = select i1 %%is%[1]d, i16 %[1]d, i16 %%class%[1]d", i, 1<<i, i+1)
	}
	text.WriteString("\nstore i16 %class10, ptr addrspace(1) %at\nret void\n}")
	// Two of each class, in order: signalling and quiet NaNs, then from -Inf up to +Inf.
	halves := []uint16{0x7c01, 0xfdff, 0x7e00, 0xffff, 0xfc00, 0xfc00, 0xfbff, 0x8400, 0x83ff, 0x8001,
		0x8000, 0x8000, 0, 0, 1, 0x3ff, 0x400, 0x7bff, 0x7c00, 0x7c00}
	for _, target := range []string{"gfx600", "gfx900"} {
		data := must(binary.Append(nil, binary.LittleEndian, halves))
		execute(t, text.String(), amdgpu.Options{Target: target}, len(halves), data)
		for i, x := range halves {
			if got := int(binary.LittleEndian.Uint16(data[2*i:])); got != i/2 {
				t.Errorf("on %s, %#x is of class %d, want %d", target, x, got, i/2)
			}
		}
	}
}

// Each body computes %result in two lanes, of which the second counts.
func TestCornerCases(t *testing.T) {
	for name, test := range map[string]struct {
		body string
		want uint64
	}{
		"a wide atomic through a flat pointer": {`%own = alloca i64, addrspace(5)
			store i64 30, ptr addrspace(5) %own
			%private = addrspacecast ptr addrspace(5) %own to ptr
			%global = addrspacecast ptr addrspace(1) %data to ptr
			%odd = trunc i32 %item to i1
			%flat = select i1 %odd, ptr %private, ptr %global
			%old = atomicrmw add ptr %flat, i64 5 monotonic
			%new = load i64, ptr addrspace(5) %own
			%result = add i64 %old, %new`, 65},
		"a constant in an idle lane": {`%x = call i32 @llvm.amdgcn.readlane.i32(i32 9, i32 20)
			%result = zext i32 %x to i64`, 9},
		"conversions that saturate": {`%x = uitofp i32 %item to float
			%big = fmul float %x, 0x4450000000000000
			%small = fneg float %big
			%nan = call float @llvm.sqrt.f32(float %small)
			%a = call i64 @llvm.fptosi.sat.i64.f32(float %small)
			%b = call i8 @llvm.fptoui.sat.i8.f32(float %big)
			%c = call i64 @llvm.fptosi.sat.i64.f32(float %nan)
			%wide = zext i8 %b to i64
			%ab = add i64 %a, %wide
			%result = add i64 %ab, %c`, 1<<63 + 255},
		"an end that no lane reaches": {`%far = icmp ugt i32 %item, 100
			br i1 %far, label %end, label %on
			end: call void @llvm.amdgcn.endpgm()
			unreachable
			on: %result = add i64 2, 3`, 5},
		"an end before the last store": {`store i64 4, ptr addrspace(1) %at
			call void @llvm.amdgcn.endpgm()
			%result = add i64 2, 3`, 4},
		"a switch on the low byte": {`%word = add i32 %item, 513
			%byte = trunc i32 %word to i8
			switch i8 %byte, label %after [ i8 2, label %two ]
			two: br label %after
			after: %result = phi i64 [ 6, %two ], [ 1, %0 ]`, 6},
		"a signalling NaN in a maximum": {`%bits = add i32 %item, 2139095040
			%nan = bitcast i32 %bits to float
			%most = call float @llvm.maximumnum.f32(float %nan, float 3.0)
			%result = fptoui float %most to i64`, 3},
		"atomic extremes of floats": {`%x = uitofp i32 %item to float
			store float 0.5, ptr addrspace(1) %at
			%half = atomicrmw fmaximum ptr addrspace(1) %at, float %x monotonic
			%one = atomicrmw fminimum ptr addrspace(1) %at, float 0x7FF8000000000000 monotonic
			%nan = load float, ptr addrspace(1) %at
			%kept = fcmp uno float %nan, %nan
			%whole = fptoui float %one to i64
			%result = select i1 %kept, i64 %whole, i64 0`, 1},
		"empty assembly": {`call void asm sideeffect "", "~{memory}"()
			%same = call i32 asm sideeffect "", "=v,0"(i32 %item)
			%result = zext i32 %same to i64`, 1},
		"zero to the power of zero": {`%none = sub i32 %item, 1
			%zero = sitofp i32 %none to float
			%power = call float @llvm.pow.f32(float %zero, float %zero)
			%result = fptoui float %power to i64`, 1},
		"a half beyond 16-bit integers": {`%x = uitofp i32 %item to half
			%least = fmul half %x, -65504.0
			%short = fptosi half %least to i16
			%result = zext i16 %short to i64`, 0x8000},
		"the exponent of a half": {`%x = uitofp i32 %item to half
			%y = fmul half %x, 12.0
			%parts = call {half, i32} @llvm.frexp.f16.i32(half %y)
			%exponent = extractvalue {half, i32} %parts, 1
			%result = sext i32 %exponent to i64`, 4},
		"the least of two wide integers": {`%x = sext i32 %item to i128
			%high = shl i128 %x, 127
			%least = call i128 @llvm.smin.i128(i128 %x, i128 %high)
			%top = lshr i128 %least, 64
			%result = trunc i128 %top to i64`, 1 << 63},
	} {
		for _, target := range []string{"gfx803", "gfx900", "gfx1100"} {
			t.Run(name+"/"+target, func(t *testing.T) {
				data, out := []byte{7, 0, 0, 0, 0, 0, 0, 0}, make([]byte, 16)
				execute(t, `define amdgpu_kernel void @k(ptr addrspace(1) %data, ptr addrspace(1) %out) {
					%item = call i32 @llvm.amdgcn.workitem.id.x()
					%at = getelementptr i64, ptr addrspace(1) %out, i32 %item
					`+test.body+"\nstore i64 %result, ptr addrspace(1) %at\nret void\n}", amdgpu.Options{Target: target}, 2, data, out)
				if got := binary.LittleEndian.Uint64(out[8:]); got != test.want {
					t.Errorf("got %#x, want %#x", got, test.want)
				}
			})
		}
	}
}

// The pointer to the arguments, if it were enabled, would move the registers that come after it.
func TestAKernelThatIgnoresItsArguments(t *testing.T) {
	for _, target := range []string{"gfx803", "gfx900", "gfx1030", "gfx1200"} {
		execute(t, `define amdgpu_kernel void @k(ptr addrspace(1) %unused) {
			%own = alloca i32, addrspace(5)
			%flat = addrspacecast ptr addrspace(5) %own to ptr
			store volatile i32 1, ptr %flat
			ret void
		}`, amdgpu.Options{Target: target}, 1, make([]byte, 4))
	}
}

// The addresses of many tables are not all held at once.
func TestManyTables(t *testing.T) {
	const tables = 100
	var variables, body strings.Builder
	for i := range tables {
		fmt.Fprintf(&variables, "@t%d = addrspace(4) constant [2 x i32] [i32 0, i32 %[1]d]\n", i)
		fmt.Fprintf(&body, "%%at%d = getelementptr i32, ptr addrspace(4) @t%[1]d, i32 %%item\n"+
			"%%x%[1]d = load i32, ptr addrspace(4) %%at%[1]d\n%%sum%d = add i32 %%sum%[1]d, %%x%[1]d\n", i, i+1)
	}
	text := fmt.Sprintf(`%sdefine amdgpu_kernel void @k(ptr addrspace(1) %%out) {
		%%item = call i32 @llvm.amdgcn.workitem.id.x()
		%%sum0 = add i32 0, 0
		%s%%at = getelementptr i32, ptr addrspace(1) %%out, i32 %%item
		store i32 %%sum%d, ptr addrspace(1) %%at
		ret void }`, &variables, &body, tables)
	opts, out := amdgpu.Options{Target: "gfx1100"}, make([]byte, 8)
	execute(t, text, opts, 2, out)
	if got := binary.LittleEndian.Uint32(out[4:]); got != tables*(tables-1)/2 {
		t.Errorf("the sum is %d", got)
	}
	if spills := compile(t, text, opts).Object.Kernels[0].Metadata.Get(".sgpr_spill_count").Uint(); spills != 0 {
		t.Errorf("%d SGPRs are spilled", spills)
	}
}
