package llvm

import (
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/container/reftool"
	"github.com/gpuobj/gpuobj/container/source"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line, which is parsed later, still wins
	os.Exit(m.Run())
}

func sample(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	text, _ := source.Decode(data)
	return text
}

func mustParse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := Parse("in.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func sameText(t testing.TB, got, want string) {
	t.Helper()
	gotLines, wantLines := strings.Split(got+"\n<end>", "\n"), strings.Split(want+"\n<end>", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			t.Fatalf("line %d:\n got %s\nwant %s", i+1, gotLines[i], wantLines[i])
		}
	}
}

func uncommented(text string) string {
	return regexp.MustCompile(`(?m) *;[^"\n]*$|^;.*\n`).ReplaceAllString(text, "")
}

// asLLVMSeesIt returns LLVM's own text for a module, given as text or bitcode.
func asLLVMSeesIt[T string | []byte](t *testing.T, module T) string {
	t.Helper()
	return uncommented(string(reftool.Run(t, []byte(module), "opt", "-S", "-strip-debug")))
}

func TestPrintsWhatItParses(t *testing.T) {
	shader := sample(t, "shader.ll")
	sameText(t, Print(mustParse(t, shader)), shader)
	tour := sample(t, "tour.ll")
	sameText(t, newPrinter(mustParse(t, tour), true).module(), tour)
	sameText(t, newPrinter(mustParse(t, Print(mustParse(t, tour))), true).module(), tour)
}

func clang(t *testing.T, flags string) []byte {
	const common = "-x hip --offload-arch=gfx1100 --cuda-device-only -nogpulib -nogpuinc -emit-llvm -o - testdata/kernels.hip "
	return reftool.Run(t, nil, "clang", strings.Fields(common+flags)...)
}

func TestClangOutput(t *testing.T) {
	for _, flags := range []string{"-O0", "-O2", "-O2 -g -ffast-math"} {
		t.Run(flags, func(t *testing.T) {
			binary := clang(t, flags+" -c")
			text := reftool.Run(t, binary, "llvm-dis")
			m := mustParse(t, string(text))
			sameText(t, asLLVMSeesIt(t, Print(m)), asLLVMSeesIt(t, text))
			if debug := strings.Contains(flags, "-g"); m.HadDebugInfo != debug {
				t.Errorf("HadDebugInfo is %v", m.HadDebugInfo)
			}

			loaded, err := bitcode.Load(binary)
			if err != nil {
				t.Fatal(err)
			}
			sameText(t, withoutHints(loaded), withoutHints(m))
		})
	}
}

func TestAnAliasCallsItsFunction(t *testing.T) {
	const text = "@twice = alias i32 (i32), ptr @f\ndefine i32 @f(i32 %x) {\n%y = shl i32 %x, 1\nret i32 %y\n}\n"
	check := func(t *testing.T, m *ir.Module) {
		if got := Print(m); !regexp.MustCompile(`define i32 @twice\(i32 %0\) {\s+%2 = call i32 @f\(i32 %0\)\s+ret i32 %2`).MatchString(got) {
			t.Errorf("got\n%s", got)
		}
	}
	check(t, mustParse(t, text))
	t.Run("bitcode", func(t *testing.T) {
		m, err := bitcode.Load(reftool.Run(t, []byte(text), "llvm-as"))
		if err != nil {
			t.Fatal(err)
		}
		check(t, m)
	})
}

// Zig has a writer of its own, which takes liberties that LLVM's reader allows. zig.zig says how the file was made.
func TestZigBitcode(t *testing.T) {
	loaded, err := bitcode.Load([]byte(sample(t, "zig.bc")))
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{
		"[i128 bitcast (<2 x i64> <i64 0, i64 68719476736> to i128), i128 7]",
		"ptr addrspacecast (ptr addrspace(1) @0 to ptr)",
		"define dso_local amdgpu_kernel void @pick(",
	} {
		if text := Print(loaded); !strings.Contains(text, want) {
			t.Errorf("want %s in\n%s", want, text)
		}
	}
}

// llvm23.ll says how its bitcode was made.
func TestLLVM23(t *testing.T) {
	loaded, err := bitcode.Load([]byte(sample(t, "llvm23.bc")))
	if err != nil {
		t.Fatal(err)
	}
	parsed := mustParse(t, sample(t, "llvm23.ll"))
	parsed.SourceName, parsed.DataLayout = loaded.SourceName, loaded.DataLayout
	sameText(t, Print(parsed), Print(loaded))
}

// withoutHints prints a module with only the attributes that change what code does.
func withoutHints(m *ir.Module) string {
	keep := func(set ir.AttributeSet) (kept ir.AttributeSet) {
		for _, a := range set {
			if a.Quoted || a.Type != nil || a.Key == "align" || a.Key == "convergent" || a.Key == "memory" && a.Value == "none" {
				kept = append(kept, a)
			}
		}
		return kept
	}
	strip := func(attrs *ir.Attributes) {
		attrs.Func, attrs.Result = keep(attrs.Func), keep(attrs.Result)
		for i, set := range attrs.Params {
			attrs.Params[i] = keep(set)
		}
	}
	for _, f := range m.Funcs {
		if f.Attrs != nil {
			strip(f.Attrs)
		}
		for v := range f.Instrs() {
			if attrs := v.CallAttrs(); attrs != nil {
				strip(attrs)
			}
		}
	}
	return Print(m)
}

func TestSpellings(t *testing.T) {
	for _, c := range [][2]string{
		{"@g = global i8 255", "i8 -1"},
		{"@g = global float 0.1", "float 0x3FB99999A0000000"},
		{"@g = global half +1.5e+0", "half 0xH3E00"},
		{"@g = global bfloat 0xR3F80", "bfloat 0xR3F80"},
		{"@g = global [2x<4 xi8>] undef", "[2 x <4 x i8>]"},
		{"@g = global [2 x i16] [i16 u0xFF, i16 s0xFE]", "[i16 255, i16 -2]"},
		{"@g = global i128 -2", "i128 -2"},
		{"@g = global <2 x i1> <i1 1, i1 true>", "splat (i1 true)"},
		{"@g = global i32* null @h = global ptr @g", "@g = global ptr null"},
		{`@g = global target("dx.T", <2 x half>, 1, 0) poison`, `target("dx.T", <2 x half>, 1, 0) poison`},
		{"declare void @f(ptr byref(%T)) %T = type {}", "%T = type {}"},
		{"define void @f() #7 { ret void }", "define void @f() {"},
		{"define i8 @f(i8) { %9 = add i8 %0, 1 br label %3\n; <label>:3\n ret i8 %9 }", "3:"},
		{"define void @f() { call void @llvm.x(i8 1) call void @llvm.x(i1 0) ret void }", "declare void @llvm.x.1(i1)"},
		{"define void @f() { call void bitcast (void ()* @f to void (i8)*)(i8 1) ret void }", "(i8)*)(i8 1)"},
		{`define void @f() { call void @f() [ "convergencectrl"(token poison) ] ret void }`, "call void @f()\n"},
		{"!n = !{!0} !0 = !{!{i8 1}}", "!1 = !{i8 1}"},
		{"define half @f(i8 %x) noipa { %y = sitofp nsz i8 %x to half ret half %y }", "sitofp nsz"},
	} {
		if got := Print(mustParse(t, c[0])); !strings.Contains(got, c[1]) {
			t.Errorf("%s\nlacks %q:\n%s", c[0], c[1], got)
		}
	}
}

// In each case, ^ stands before the place that the error must point at.
func TestFaults(t *testing.T) {
	body := func(code string) string {
		return "define i32 @f(i32 %a, i1 %c, float* %p) {\n" + code + "\nret i32 0 }"
	}
	for _, c := range [][2]string{
		{"^defnie void @f()", "did you mean define?"},
		{`@g = global i8 0, section ^"open`, "no closing quote"},
		{"@g = global i8 ^256", "not a value of type i8"},
		{"@g = global float ^1e39", "not a value of type float"},
		{"@g = global float ^f0x3C00", "not a value of type float"},
		{"@g = global half ^+nan(0x200)", "not a NaN of type half"},
		{"@g = global half ^+snan(0x0)", "not a NaN of type half"},
		{"@g = global i256 ^18446744073709551615", "more than 64 bits"},
		{"@g = global i65 ^36893488147419103232", "not a value of type i65"},
		{"@g = global i65 ^-18446744073709551617", "not a value of type i65"},
		{"@g = global [2 x i8] ^[i8 1]", "has 2 parts"},
		{"@g = global [1 x i8] [^i16 1]", "part of type i8"},
		{"@g = global i8 0 ^@g = global i8 1", "defined twice"},
		{"@g = global i8* ^@h @h = global i16 0", "has type i16*, not i8*"},
		{"@g = global i8 ^trunc (i8 1 to i8)", "cannot convert"},
		{"@g = external global ^%Missing", "undefined type"},
		{"@g = alias ^i8, ptr @h", "an alias of a variable is not supported"},
		{"^@g = alias void (), ptr @h\ndeclare i32 @h()", "a plain function of its own type"},
		{"@g = external global " + strings.Repeat("{", 1000) + "^{", "over the limit"},
		{"!n = !{^!4}", "undefined metadata"},
		{"attributes #0 = { ^nounwnd }", "did you mean nounwind?"},
		{"shader(^Majr: 6)", "a field of Shader"},
		{"define void @f() { %x = add i8 1, 2 ^}", "no terminator"},
		{body("%x = ^fmull float 1.0, 2.0"), "did you mean fmul?"},
		{body("%value = add i32 1, 2 %y = add i32 ^%valeu, 1"), "did you mean value?"},
		{body("%x = fadd float ^%a, 1.0"), "'%a' has type i32, not float"},
		{body("%x = add i8 ^%y, 1 %y = add i32 1, 2"), "'%y' has type i32, not i8"},
		{body("%x = ^fadd i32 %a, %a"), "must be floats"},
		{body("%x = and ^nsw i32 %a, %a"), "and cannot be 'nsw'"},
		{body("%x = ^add i32 %x, 1"), "does not dominate"},
		{body("br i1 %c, label %l, label %r l: %x = add i32 1, 2 br label %r r: %y = ^add i32 %x, 1"), "does not dominate"},
		{body("br label %l l: %x = ^phi i32 [ 1, %l ]"), "one value for each edge"},
		{body("br i1 %c, label %l, label %l l: %x = ^phi i32 [ 1, %0 ], [ 2, %0 ]"), "different values"},
		{body("br label %l l: %x = add i32 1, 2 %y = ^phi i32 [ 1, %0 ]"), "phis must come first"},
		{body("e: ^br label %e r:"), "entry block"},
		{body("br label ^%a"), "both a value and a label"},
		{body("^ret i8 0"), "result type"},
		{body("^%x = store float 1.0, float* %p"), "no value to name"},
		{body("%x = ^load i32, float* %p"), "does not point to"},
		{body("%x = load float, float* %p, align ^3"), "power of two"},
		{body("%x = getelementptr ^float, float* %p, i32 0, i32 1"), "indices that lead to"},
		{body("%x = extractvalue {i8} undef, ^1"), "no part"},
		{body("%x = extractelement ^i32 %a, i32 0"), "needs a vector"},
		{body("%x = ^shufflevector <1 x i8> undef, <1 x i8> undef, <1 x i32> <i32 2>"), "mask"},
		{body("%x = ^select i32 %a, i8 1, i8 2"), "condition"},
		{body("%x = ^atomicrmw add float* %p, float 1.0 monotonic"), "does not take this type"},
		{body("%x = call i32 ^@f(i32 1)"), "not i32 (i32)*"},
		{body("^switch i32 %a, label %l [ i32 1, label %l i32 1, label %l ] l:"), "different constants"},
		{body("%x = ^gpu float Sqrt(float 1.0, float 2.0)"), "wrong number of operands"},
		{body("^invoke void @f()"), "'invoke' is not supported"},
	} {
		before, after, _ := strings.Cut(c[0], "^")
		want := source.Errorf("in.ll", before+after, len(before), "")
		_, err := Parse("in.ll", before+after)
		if got, ok := errors.AsType[*source.Error](err); !ok || got.Position() != want.Position() || !strings.Contains(got.Msg, c[1]) {
			t.Errorf("%.200s\n got %v\nwant %s: %s", c[0], err, want.Position(), c[1])
		}
	}
}

func TestTypeThatContainsItself(t *testing.T) {
	for _, text := range []string{"%a = type { i8, [2 x %b] } %b = type { %a }", `%a = type { target("dx.CBuffer", %a) }`} {
		if _, err := Parse("", text); err == nil || !strings.Contains(err.Error(), "contains itself") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestNamesAndFloatsSurvive(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := ir.NewModule()
		name := string(rapid.SliceOfN(rapid.SampledFrom([]byte("a1$-.\\\"; \n\x00\xff")), 1, 6).Draw(t, "name"))
		typ := rapid.SampledFrom([]*ir.Type{m.F16, m.F32, m.F64}).Draw(t, "type")
		exponent := rapid.SampledFrom([]uint64{0, 0xff << 23, math.Float64bits(math.Inf(1))}).Draw(t, "exponent")
		constant := m.Const(typ, rapid.Uint64().Draw(t, "bits")|exponent)
		f := m.NewFunction(name, m.FuncType(typ))
		b := ir.NewBuilder(f)
		b.Start(f.NewBlock(name))
		b.Ret(constant).SetAttached([]ir.Attachment{{Kind: name, Node: m.MDTuple(m.MDString(name))}})

		back, err := Parse("", Print(m))
		if err != nil {
			t.Fatal(err)
		}
		entry := back.Function(name).Blocks[0]
		ret := entry.Terminator()
		if entry.Name != name || ret.Args[0].Imm != constant.Imm || ret.Attachment(name).Ops[0].Text != name {
			t.Fatalf("it came back as\n%s", Print(back))
		}
	})
}

// checkText checks that whatever is accepted can be printed, written and read again.
func checkText(t *testing.T, text string) (accepted bool) {
	m, err := Parse("", text)
	if err == nil {
		if _, err := Parse("", Print(m)); err != nil {
			t.Fatalf("%v in\n%s", err, Print(m))
		}
	}
	if data, err := Assemble(text, bitcode.Encoding{}); err == nil {
		if _, err := Disassemble(data); err != nil {
			t.Fatalf("%v for\n%s", err, text)
		}
		checkListing(t, data)
	}
	return err == nil
}

func TestMistypedText(t *testing.T) {
	random, accepted := rand.New(rand.NewPCG(3, 4)), 0
	for _, name := range []string{"tour.ll", "debug.ll", "shader.ll"} {
		tokens := regexp.MustCompile(`\s*("[^"]*"|[-%@!#$.+\w]+:?|.)`).FindAllString(sample(t, name), -1)
		for range 600 {
			mistyped := slices.Clone(tokens)
			at, other := random.IntN(len(tokens)), tokens[random.IntN(len(tokens))]
			mistyped[at] = []string{"", other, other + tokens[at]}[random.IntN(3)]
			if checkText(t, strings.Join(mistyped, "")) {
				accepted++
			}
		}
	}
	if accepted < 50 {
		t.Errorf("only %d texts were accepted, which tests little", accepted)
	}
}

func FuzzParse(f *testing.F) {
	for _, name := range []string{"tour.ll", "debug.ll", "shader.ll", "llvm23.ll"} {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, text string) { checkText(t, text) })
}
