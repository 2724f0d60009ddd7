package dxil_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/dxbc"
)

// runtime is enough of Direct3D for LLVM's interpreter to run one thread. Every buffer
// that is read holds at each word that word's number, so a value says where it was found.
// Each word stored is printed, after its place.
const runtime = `
@words = global [1024 x i32] [WORDS]
@format = constant [7 x i8] c"%u %u\0A\00"
declare i32 @printf(ptr, ...)

define i32 @run() {
  call void @main()
  ret i32 0
}
define %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32 %register, i1) {
  %start = getelementptr [300 x i32], ptr @words, i32 %register
  %handle = insertvalue %dx.types.Handle undef, ptr %start, 0
  ret %dx.types.Handle %handle
}
define i32 @dx.op.flattenedThreadIdInGroup.i32(i32) {
  ret i32 1
}
define i32 @dx.op.tertiary.i32(i32, i32 %x, i32 %y, i32 %z) {
  %product = mul i32 %x, %y
  %sum = add i32 %product, %z
  ret i32 %sum
}
define void @show(i32 %at, i32 %word, i8 %mask, i8 %lane) {
  %bit = and i8 %mask, %lane
  %written = icmp ne i8 %bit, 0
  br i1 %written, label %print, label %done
print:
  call i32 (ptr, ...) @printf(ptr @format, i32 %at, i32 %word)
  br label %done
done:
  ret void
}
define void @dx.op.rawBufferStore.i32(i32, %dx.types.Handle, i32 %index, i32 %offset, i32 %x, i32 %y, i32 %z, i32 %w, i8 %mask, i32) {
  %at = add i32 %index, %offset
  %at.y = add i32 %at, 4
  %at.z = add i32 %at, 8
  %at.w = add i32 %at, 12
  call void @show(i32 %at, i32 %x, i8 %mask, i8 1)
  call void @show(i32 %at.y, i32 %y, i8 %mask, i8 2)
  call void @show(i32 %at.z, i32 %z, i8 %mask, i8 4)
  call void @show(i32 %at.w, i32 %w, i8 %mask, i8 8)
  ret void
}
`

// The readers, for each result type. A structured buffer's elements lie 100 words apart, and
// the buffers of two registers 300.
const (
	rowReader = `
define $1 $2(i32, %dx.types.Handle, i32 %row) {
  %at = getelementptr [4 x i32], ptr @words, i32 %row
  %result = load $1, ptr %at, align 2
  ret $1 %result
}`
	bufferReader = `
define $1 $2(i32, %dx.types.Handle %handle, i32 %index, i32 %offset, i8, i32) {
  %start = extractvalue %dx.types.Handle %handle, 0
  %element = getelementptr [100 x i32], ptr %start, i32 %index
  %at = getelementptr i8, ptr %element, i32 %offset
  %result = load $1, ptr %at, align 2
  ret $1 %result
}`
)

// execute has LLVM read a container's bitcode and run it, and returns the words that it stores.
func execute(t *testing.T, c *dxbc.Container) (words []uint32) {
	t.Helper()
	listing, err := llvm.Disassemble(dxbc.Find[*dxbc.Program](c, "DXIL").Bitcode)
	if err != nil {
		t.Fatal(err)
	}
	text := listing.Text // LLVM refuses the data layout in dxc's bitcode
	if !strings.Contains(text, "-i8:32-") {
		text = string(reftool.Run(t, dxbc.Find[*dxbc.Program](c, "DXIL").Bitcode, "llvm-dis"))
	}
	for _, edit := range [][2]string{
		{`(rawBuffer[\w.]+\(i32 \d+, \S+ \S+), (i32 \S+), i32 undef,`, "$1, i32 0, $2,"}, // a raw buffer has one element
		{`declare (\S+) (@dx\.op\.cbufferLoadLegacy[\w.]+)\(.*`, rowReader},
		{`declare (\S+) (@dx\.op\.rawBufferLoad[\w.]+)\(.*`, bufferReader},
		{`(?m)^(target |declare .*@dx\.op\.).*`, ""},
	} {
		text = regexp.MustCompile(edit[0]).ReplaceAllString(text, edit[1])
	}
	numbers := make([]string, 1024)
	for i := range numbers {
		numbers[i] = fmt.Sprint("i32 ", i)
	}
	text += strings.Replace(runtime, "WORDS", strings.Join(numbers, ", "), 1)
	for line := range strings.Lines(string(reftool.Run(t, []byte(text), "lli", "-O0", "-entry-function=run"))) {
		var at, word uint32
		if _, err := fmt.Sscan(line, &at, &word); err != nil {
			t.Fatal(err)
		}
		words = append(words, make([]uint32, max(int(at/4)+1-len(words), 0))...)
		words[at/4] = word
	}
	return words
}

// program wraps statements, in which one is 1 though the compiler cannot know it.
func program(declarations, statements string) string {
	return declarations + `
		RWByteAddressBuffer results;
		static uint count;
		void put(uint x) { results.Store(4 * count++, x); }
		void put(uint2 x) { put(x.x); put(x.y); }
		void put(uint3 x) { put(x.xy); put(x.z); }
		[numthreads(2, 1, 1)] void main(uint one : SV_GroupIndex) {` + statements + "}"
}

func TestShadersCompute(t *testing.T) {
	for _, test := range []struct {
		name, declarations, statements string
		want                           []uint32
	}{
		{
			"a vector does not straddle rows",
			"cbuffer B { uint a; uint2 b; uint2 c; uint d; uint3 e; }", "put(a); put(b); put(c); put(d); put(e);",
			[]uint32{0, 1, 2, 4, 5, 6, 8, 9, 10},
		},
		{
			"elements and structs start rows, and what follows them does not",
			"struct S { uint x, y; }; cbuffer B { uint a; uint b[2]; uint c; S s[2]; uint d; }",
			"put(b[one]); put(c); put(s[one].y); put(d);",
			[]uint32{8, 9, 17, 18},
		},
		{
			"matrices in a constant buffer",
			"cbuffer B { uint2x3 columns; row_major uint2x3 rows; }",
			"put(columns[1]); put(columns[one]); put(rows[one]); put(rows[0][one]); put(columns[one][one + 1]);",
			[]uint32{1, 5, 9, 1, 5, 9, 16, 17, 18, 13, 9},
		},
		{
			"members at one offset are views of the same words",
			"cbuffer B { uint4 a[3] : packoffset(c0); float b : packoffset(c0); int2 c : packoffset(c0); uint d : packoffset(c3); }",
			"put(a[one].y); put(asuint(b)); put(c); put(d);",
			[]uint32{5, 0, 0, 1, 12},
		},
		{
			"packoffset",
			"cbuffer B { uint a : packoffset(c2.z); uint2 b : packoffset(c0.y); }", "put(a); put(b);",
			[]uint32{10, 1, 2},
		},
		{
			"minimum precision takes words, on rows of its own",
			"cbuffer B { uint a; min16uint2 b; uint c; }", "put(uint2(b)); put(c);",
			[]uint32{4, 5, 8},
		},
		{
			"64-bit vectors span rows",
			"cbuffer B { uint a; uint64_t b; uint64_t3 c; }", "put(uint(b)); put(uint(c[one + 1] >> 32));",
			[]uint32{2, 9},
		},
		{
			"structured buffers are packed",
			"struct S { uint a; uint3 b; uint c[2]; uint64_t d; bool e; }; StructuredBuffer<S> s;",
			"put(s[0].b); put(s[one].c[one]); put(uint(s[0].d)); put(uint(s[0].e));",
			[]uint32{1, 2, 3, 105, 6, 1},
		},
		{
			"matrices in a structured buffer",
			"struct S { uint2x3 columns; row_major uint2x3 rows; }; StructuredBuffer<S> s;",
			"S all = s[one]; put(all.columns[0]); put(all.columns[1]); put(all.rows[1]); put(s[0].columns[one]);",
			[]uint32{100, 102, 104, 101, 103, 105, 109, 110, 111, 1, 3, 5},
		},
		{
			"stores to a column-major matrix keep their order",
			"struct S { uint3x2 m; }; RWStructuredBuffer<S> s;",
			`s[0].m = uint3x2(1, 2, 3, 4, 5, 6); s[0].m[one] = uint2(7, 8); s[0].m[0] = 9; s[0].m[2] = uint2(10, 11);
			 s[0].m[2][one] = 12;`,
			[]uint32{9, 7, 10, 9, 8, 12},
		},
		{
			"nested variables with mixed fields",
			"struct S { bool on; uint2 v[2]; float f; }; groupshared S shared_[2][2];",
			`S s = {true, 1, 2, 3, 4, 5.0}; shared_[one][0] = s; shared_[1][one] = (S)7; shared_[one][0].v[one][one] += 10;
			 S local[2] = shared_[one]; put(local[one - 1].v[one]); put(uint(local[one].f)); put(uint(local[one].on));`,
			[]uint32{3, 14, 7, 1},
		},
		{
			"a constant table of structs",
			"struct S { uint a; float2x2 m; bool b; }; static const S table[2] = {1, 2, 3, 4, 5, false, 6, 7, 8, 9, 10, true};",
			"put(table[one].a); put(uint2(table[one].m[one - 1])); put(uint(table[one - 1].m[one][0])); put(uint(table[one].b));",
			[]uint32{6, 7, 8, 4, 1},
		},
		{
			"a local array of resources",
			"StructuredBuffer<uint> all[4] : register(t0);",
			"StructuredBuffer<uint> some[2] = {all[3], all[2]}; some[one - 1] = all[one]; put(some[0][0]); put(some[one][0]);",
			[]uint32{300, 600},
		},
		{
			"atomics on groupshared memory",
			"groupshared uint cells[2];",
			`cells[one] = 5; uint old; InterlockedMax(cells[one], 9, old); put(old);
			 InterlockedCompareExchange(cells[one], 9, 2, old); put(old); put(cells[1]);`,
			[]uint32{5, 9, 2},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			data := mustCompile(t, "cs_6_3", program(test.declarations, test.statements))
			validate(t, data)
			if got := execute(t, parse(t, data)); !slices.Equal(got, test.want) {
				t.Errorf("got %v, want %v", got, test.want)
			}
		})
	}
}

func TestAMatrixIsStoredByColumns(t *testing.T) {
	data := mustCompile(t, "cs_6_3", program("RWStructuredBuffer<float4x3> s;", "s[one] = one;"))
	listing, err := llvm.Disassemble(dxbc.Find[*dxbc.Program](parse(t, data), "DXIL").Bitcode)
	if stores := strings.Count(listing.Text, "call void @dx.op.rawBufferStore"); err != nil || stores != 3 {
		t.Errorf("%d stores, want 3; %v", stores, err)
	}
}

// Each constant is the number of its word, so reading z tells where it lies.
func TestConstantsArePackedAsByDXC(t *testing.T) {
	for _, test := range []struct {
		native16     bool
		declarations string
		word         uint32
	}{
		{true, "cbuffer B { half4x4 m; uint z; }", 16},
		{true, "cbuffer B { row_major half2x3 m[2]; uint z; }", 15},
		{true, "cbuffer B { half a; row_major half1x4 m; uint z; }", 8},
		{true, "cbuffer B { min16float a, b; uint z; }", 1},
		{true, "struct S { min16float a, b; }; cbuffer B { S s; uint z; }", 2},
		{true, "enum E : uint16_t { A }; struct S { E a, b; }; cbuffer B { S s; uint z; }", 2},
		{false, "cbuffer B { min16float a; uint z; }", 4},
		{false, "cbuffer B { min16float a[2]; uint z; }", 5},
		{false, "cbuffer B { min16float a; float b[1]; uint z; }", 8},
		{false, "struct S { min16float a; }; cbuffer B { S s; uint z; }", 1},
		{false, "cbuffer B { bool2x2 m; uint z; }", 8},
		{false, "struct Empty {}; cbuffer B { float a; Empty e; uint z; }", 1},
		{false, "struct Empty {}; struct S { float a; Empty e; }; cbuffer B { S s; uint z; }", 4},
	} {
		t.Run(test.declarations, func(t *testing.T) {
			t.Parallel()
			text, want := program(test.declarations, "put(z);"), []uint32{test.word}
			data, err := compileWith(hlsl.Options{Native16Bit: test.native16}, "cs_6_3", text, dxil.Options{})
			if err != nil {
				t.Fatal(err)
			}
			if got := execute(t, parse(t, data)); !slices.Equal(got, want) {
				t.Errorf("z is word %v, want %v", got, want)
			}
			t.Run("dxc", func(t *testing.T) {
				flag := map[bool]string{false: "-O3", true: "-enable-16bit-types"}[test.native16]
				_, theirs := withDXC(t, reftool.File(t, "packed.hlsl", []byte(text)), "cs_6_3", "main", flag)
				if got := execute(t, theirs); !slices.Equal(got, want) {
					t.Errorf("z is word %v, want %v", got, want)
				}
			})
		})
	}
}

// DXC does not always read a matrix in the order that it declares, and applications rely on what it does.
func TestLoneMatricesAreReadAsDXCReadsThem(t *testing.T) {
	text := program(`
		struct S { uint2x3 m; };
		ByteAddressBuffer raw : register(t0);
		StructuredBuffer<uint2x3> plain : register(t1);
		StructuredBuffer<row_major uint2x3> rows : register(t2);`,
		"S s = raw.Load<S>(0); uint2x3 m[] = {raw.Load<uint2x3>(0), s.m, plain[0], plain.Load(0), rows[0]};"+
			"put(m[0][1]); put(m[1][1]); put(m[2][1]); put(m[3][1]); put(m[4][1]);")
	want := []uint32{3, 4, 5, 1, 3, 5, 301, 303, 305, 303, 304, 305, 601, 603, 605}
	if got := execute(t, parse(t, mustCompile(t, "cs_6_3", text))); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	_, theirs := withDXC(t, reftool.File(t, "shader.hlsl", []byte(text)), "cs_6_3", "main")
	if got := execute(t, theirs); !slices.Equal(got, want) {
		t.Errorf("dxc's shader gives %v, want %v", got, want)
	}
}

// By way of the logarithm, each of these would be a NaN.
func TestWholePowersIn2016(t *testing.T) {
	text := program("", `float x = -2.0 * one, seventh = 7;
		put(pow(x, 0)); put(pow(x, 4)); put(-pow(x.xx, seventh).y); put(-64 * pow(x, -3));`)
	profile := hlsl.Profile{Stage: ir.Compute, Major: 6, Minor: 3}
	m, _, err := hlsl.Compile("shader.hlsl", text, hlsl.Options{Profile: profile, Version: hlsl.Version2016})
	if err != nil {
		t.Fatal(err)
	}
	data, err := finish(m, dxil.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := execute(t, parse(t, data)), []uint32{1, 16, 128, 8}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
