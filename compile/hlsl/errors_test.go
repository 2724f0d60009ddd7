package hlsl_test

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/container/reftool"
)

// program turns a case into a source. Text before "|" is at file scope, and text after it is in main.
func program(text string) string {
	globals, body, found := strings.Cut(text, " | ")
	if !found {
		globals, body = "", text
	}
	return globals + "\n[numthreads(1, 1, 1)] void main() {\n" + body + "\n}\n"
}

// mistakes each have exactly one error, here and in DXC.
var mistakes = []struct{ source, message string }{
	{"#error stop here\n | ", "stop here"},
	{"#include \"absent.h\"\n | ", "'absent.h' file not found"},
	{"#if 1\n | ", "unterminated conditional"},
	{"#if 1 +\n#endif\n | ", "expected a value"},
	{"#else\n | ", "#else without #if"},
	{"#define F(a, b) 1\n | int x = F(1);", "must be 2, not 1"},
	{"#frobnicate\n | ", "invalid preprocessing directive"},
	{"i\x00n\x00t\x00 | ", "UTF-16 with no byte-order mark"},
	{"/* open", "unterminated /*"},

	{"int x = 1\nint y = x;", "expected ';' after declaration"},
	{"static INLINE float f() { return 1; } | ", "the modifier 'INLINE' before this type"},
	{"float f(IN float x) { return x; } | ", "the modifier 'IN' before this type"},
	{"int x = (1 + ;", "expected an expression, found ';'"},
	{"if (true) {", "closes this '{'"},
	{"int x = “1”;", "found '“'"},
	{"int x = 09;", "invalid digit"},
	{"int *p;", "no pointers"},
	{"struct S { S() {} }; | ", "no constructors"},
	{"struct S { void operator=(S s) {} }; | ", "cannot be overloaded"},

	{"float colour; color = 1;", "undeclared identifier 'color'; did you mean colour?"},
	{"flaot x;", "unknown type name 'flaot'; did you mean float?"},
	{"int16_t x;", "needs -enable-16bit-types"},
	{"int x; float x;", "redefinition of 'x'"},
	{"void f() {} void f() {} | ", "redefinition of 'f'"},
	{"void f(); int f(); | ", "differ only in their result"},
	{"struct S { int count; }; | S s; s.cont = 1;", "no member named 'cont' in 'S'; did you mean count?"},
	{"namespace n {} | n::x = 1;", "no member named 'x' in 'n'"},
	{"struct S { const int a; }; | ", "cannot be const"},
	{"struct S; | S s;", "incomplete"},
	{"struct S { S again[2]; }; | S s = (S)0;", "incomplete"},
	{"struct S { S again[2]; }; float f(S s) { return (float)s; } | ", "incomplete"},
	{"struct S { int a; static int f() { return a; } }; | ", "not static"},
	{"{ int x; } x = 1;", "undeclared identifier 'x'"},
	{"for (int i = 0; i < 1; i++) {} i = 1;", "undeclared identifier 'i'"},

	{"float3 v = float2(1, 2);", "cannot implicitly convert from 'float2' to 'float3'"},
	{"float3 v = float3(1, 2);", "needs 3 elements, but has 2"},
	{"int a[2] = {1, 2, 3};", "needs 2 elements, but has 3"},
	{"struct A { int x; }; struct B { int x; }; | A a; B b = a;", "from 'A' to 'B'"},
	{"enum class E { A }; | int x = E::A;", "from 'E' to 'int'"},
	{"Texture2D t; | float x = (float)t;", "cannot convert"},
	{"float2 v; v.z = 1;", "not a valid swizzle"},
	{"float2 v; v.xx = 1;", "repeats a component"},
	{"float2x2 m; m._m22 = 1;", "not a valid swizzle"},
	{"float2 v; v[2] = 1;", "out of bounds"},
	{"int a[2]; a[2] = 1;", "out of bounds"},
	{"int n = 2; int a[n];", "must be a constant"},
	{"float f; f = f << 1;", "operator '<<' cannot be applied"},
	{"float2x3 a; float3x2 b; a + b;", "operator '+' cannot be applied"},
	{"bool2 b; b && b;", "use and() or or()"},
	{"bool2 b; b ? 1 : 2;", "use select()"},
	{"float2 v; if (v) {}", "must be a scalar"},
	{"const int k = 1; k++;", "which is const"},
	{"int uniformValue; | uniformValue = 1;", "cannot assign to a uniform"},
	{"Buffer<int> b; | b[0] = 1;", "read-only"},
	{"void f(out int x) { x = 1; } | f(1);", "not assignable"},
	{"row_major float v; | ", "can only be used with a matrix"},
	{"RWBuffer<int> b : register(t0); | ", "takes a 'u' register"},
	{"Texture2D<double4> t; | ", "at most 16 bytes"},
	{"struct S { uint x : 33; }; | ", "from 1 to 32"},

	{"Texture2D t; | t[0];", "must be a 'uint2', not 'literal int'"},
	{"StructuredBuffer<int> b; | b[uint2(0, 1)];", "must be a 'uint', not 'uint2'"},
	{"RWTexture2D t; | ", "element type of 'RWTexture2D'"},
	{"bool b; b += 1;", "'+=' cannot be applied to 'bool'"},
	{"enum E { A }; | E e; e++;", "'++' cannot be applied to 'E'"},
	{"float x : COLOR;", "cannot have a semantic"},
	{"for (int i = 0; i < 1; i++) { int i; }", "redefinition of 'i'"},
	{"float x = 0x1.8;", "invalid digit"},

	{"break;", "not in a loop"},
	{"switch (1) { case 1: case 1: break; }", "duplicate label"},
	{"return 1;", "cannot return a value"},
	{"int f(bool b) { if (b) return 1; } | ", "may reach the end of 'f'"},
	{"int f(int n) { return n ? f(n - 1) : 0; } RWBuffer<int> b; | b[0] = f(b[1]);", "recursion"},
	{"void f(); | f();", "declared but not defined"},

	{"void f(int x) {} | f();", "no matching function"},
	{"void f(float a[]) {} | bool v[2]; f(v);", "no matching function"},
	{"void f(Texture2D a[]) {} SamplerState v[]; | f(v);", "no matching function"},
	{"typedef float Many[]; Many f() { float a[2] = {1, 2}; return a; } | ", "an array that a function returns needs a size"},
	{"ByteAddressBuffer b; | b.Load<uint[]>(0);", "an array that 'Load' gives needs a size"},
	{"void f(int x) {} void f(uint x) {} | f(1.0f);", "ambiguous"},
	{"sin(1, 2);", "arguments must be 1, not 2"},
	{"void f(int a = 1, int b) {} | ", "needs one too"},
	{"void f(out float3 v) { v = 1; } | float2 v; f(v);", "no matching function"},
	{"ByteAddressBuffer b; | b.Load(uint2(0, 4));", "must be a scalar"},
	{"asuint((min16float)1);", "does not work on 'min16float'"},
	{"asuint((double)1);", "does not work on 'double'"},
	{"Texture2D t; | t.Sampel(0);", "did you mean Sample?"},
	{"Texture2D t; SamplerComparisonState s; | t.SampleLevel(s, 0, 0);", "must be a SamplerState"},
	{"int x = 0; InterlockedAdd(x, 1);", "must be groupshared or in a writable resource"},

	{"template <typename T> T f(T a, T b) { return a; } | int i; float x; f(i, x);", "no matching function"},
	{"template <typename T> void f(T x) { x.member; } | f(true);", "not a valid swizzle of 'bool'"},
	{"template <typename T> void f(T x) { g(x); } void g(int x) {} | f(1);", "no matching function"},
	{"template <int N> struct S {}; | S<float> s;", "takes a value"},
	{"_Static_assert(sizeof(float2) == 4, \"size\");", "static assertion failed: size"},
}

func errorsOf(t *testing.T, text string, opts hlsl.Options) (messages []string) {
	t.Helper()
	_, _, err := hlsl.Compile("t.hlsl", text, opts)
	list, _ := errors.AsType[hlsl.Diagnostics](err)
	for _, d := range list {
		if d.Severity == "error" {
			messages = append(messages, d.At.Msg)
		}
	}
	return messages
}

func TestMistakes(t *testing.T) {
	for _, c := range mistakes {
		got := errorsOf(t, program(c.source), hlsl.Options{Profile: computeProfile})
		if len(got) != 1 || !strings.Contains(got[0], c.message) {
			t.Errorf("%s\n\tgives %q, want %q", c.source, got, c.message)
		}
	}
}

func TestDXCRefusesTheMistakes(t *testing.T) {
	dxc := dxcPath(t)
	for _, c := range mistakes {
		if exec.Command(dxc, "-T", "cs_6_6", reftool.File(t, "t.hlsl", []byte(program(c.source)))).Run() == nil {
			t.Errorf("dxc accepts %s", c.source)
		}
	}
}

func TestDiagnosticsLookLikeClangs(t *testing.T) {
	files := fstest.MapFS{
		"a.h": {Data: []byte("\n#include \"b.h\"\n")},
		"b.h": {Data: []byte("#define TWICE(x) (x + y)\ntemplate <typename T> T f(T x) {\n\treturn TWICE(x);\n}\n")},
	}
	const text = "#include \"a.h\"\nvoid main() {\n  float2 v = f(0.0.xxx)\n  v.q;\n}\n"
	_, _, err := hlsl.Compile("t.hlsl", text, hlsl.Options{Files: files})
	const want = `t.hlsl:3:24: error: expected ';' after declaration
  float2 v = f(0.0.xxx)
                       ^
t.hlsl:3:14: warning: implicit truncation from 'float3' to 'float2' [-Wconversion]
  float2 v = f(0.0.xxx)
             ^
t.hlsl:4:5: error: 'q' is not a valid swizzle of 'float2'
  v.q;
    ^
In file included from t.hlsl:1:
In file included from a.h:2:
b.h:3:9: error: use of undeclared identifier 'y'
	return TWICE(x);
	       ^
b.h:1:23: note: expanded from macro 'TWICE'
#define TWICE(x) (x + y)
                      ^
t.hlsl:3:14: note: in the instantiation of 'f<float3>' asked for here
  float2 v = f(0.0.xxx)
             ^`
	if err == nil || err.Error() != want {
		t.Errorf("got:\n%v", err)
	}
}

func TestEffectsAreSkipped(t *testing.T) {
	text := program(`texture diffuse <string name = "a";>; BlendState opaque { BlendEnable[0] = FALSE; };
		technique11 render { pass p0 { SetBlendState(opaque); } } | `)
	if _, report, err := hlsl.Compile("t.hlsl", text, hlsl.Options{Profile: computeProfile}); err != nil || len(report.Warnings) != 5 {
		t.Errorf("got %v and the warnings %v", err, report.Warnings)
	}
}

// A search that followed every path would not end.
func TestNamespacesMayAllUseEachOther(t *testing.T) {
	var declared, used string
	for i := range 30 {
		declared, used = declared+fmt.Sprintf("namespace n%d {}\n", i), used+fmt.Sprintf("using namespace n%d; ", i)
	}
	text := declared + strings.ReplaceAll(declared, "{}", "{"+used+"}") + " | n0::absent;"
	if got := errorsOf(t, program(text), hlsl.Options{Profile: computeProfile}); len(got) != 1 {
		t.Errorf("got %q", got)
	}
}

func TestLimits(t *testing.T) {
	doubling := func(first, line string, n int) string {
		for i := 1; i <= n; i++ {
			first += "\n" + fmt.Sprintf(line, i, i-1)
		}
		return first
	}
	for limit, text := range map[string]string{
		"include depth":                   `#include "t.hlsl"`,
		"tokens from macro expansion":     doubling("#define M0", "#define M%d M%d M%[2]d", 40) + "\nM40",
		"expansion and repeated includes": doubling(`#define M0 "`+strings.Repeat("x", 1<<20)+`"`, "#define M%d M%d M%[2]d", 12) + "\n#if M12",
		"files that are included again":   "#ifndef G\n#define G\n" + strings.Repeat(`#include "t.hlsl"`+"\n", 9000) + "#endif",
		"nesting depth of code":           "int x = " + strings.Repeat("(", 5000),
		"depth of template instantiation": "template <int N> struct S { S<N + 1> next; }; S<0> s;",
		"number of scalars in a type":     "static int a[1 << 20][1 << 20];",
		"members of a struct, at every":   doubling("struct S0 {};", "struct S%d { S%d a, b; };", 60),
	} {
		got := errorsOf(t, text, hlsl.Options{Files: fstest.MapFS{"t.hlsl": {Data: []byte(text)}}})
		if len(got) != 1 || !strings.Contains(got[0], limit) {
			t.Errorf("got %q, want the limit on %s", got, limit)
		}
	}
}
