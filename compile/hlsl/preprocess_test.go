package hlsl_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/container/reftool"
)

// squeeze drops line markers and white space outside strings.
func squeeze(text []byte) string {
	return regexp.MustCompile(`(?m)^#line.*|("(\\.|[^"\\])*")|\s`).ReplaceAllString(string(text), "$1")
}

var macroCases = []struct{ source, want string }{
	{"#define A B\n#define B A\nA B", "AB"},
	{"#define F(x) x+F(x)\nF(F(1))", "1+F(1)+F(1+F(1))"},
	{"#define F(x) [x]\n#define G F\nG(1) G (2) G", "[1][2]F"},
	{"#define F(x) [x]\nF\n(\n1\n)", "[1]"},
	{"#define CAT(a, b) a##b\n#define N 4\n#define X(a, b) CAT(a, b)\nCAT(float, N) X(float, N) CAT(,z) CAT(,)", "floatNfloat4z"},
	{"#define S(x) #x\nS( a  +  \"b\\n\" ) S()", `"a + \"b\\n\""""`},
	{"#define V(f, ...) f(0, ##__VA_ARGS__)\nV(g) V(g, 1, (2, 3))", "g(0)g(0,1,(2,3))"},
	{"#define E\n#define F(x) <x>\nF(E) F()", "<><>"},
	{"#define A 1 \\\n + 2 // \\\n hidden\nA lo\\\nng", "1+2long"},
	{"#if 0\n#if 1\n'\n#else\n#endif\n#elif 2 > 1\na\n#else\nb\n#endif", "a"},
	{"#if 0\n/*\n#endif\n*/\n#else\na\n#endif", "a"},
	{"#define D defined(A)\n#define A\n#if D && !defined B && UNKNOWN == 0\na\n#endif", "a"},
	{"#if -1 < 0 && !(-1 < 0u) && (1 || 1 / 0) && (2 ? 3 : 4) == 3 && 1 << 40 > 0 && 'a' == 97\na\n#endif", "a"},
	{"#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A1"},
	{"\ufeff#define A\u00a01 \\\r\n+ 2 // comment\rA", "1+2"},
	{"#define L __LINE__\n\nL\n#line 40\nL __COUNTER__ __COUNTER__", "34001"},
}

func TestMacros(t *testing.T) {
	for _, c := range macroCases {
		out, _, err := hlsl.Preprocess("t.hlsl", c.source, hlsl.Options{})
		if got := squeeze(out); err != nil || got != c.want {
			t.Errorf("%q gives %s, %v; want %s", c.source, got, err, c.want)
		}
	}
}

// randomMacros defines macros in terms of each other, and uses them.
func randomMacros(g generator, id int) string {
	var piece func(depth int, leaves ...string) string
	piece = func(depth int, leaves ...string) string {
		if depth == 0 {
			return g.pick(leaves...)
		}
		x, y := piece(g.IntN(depth), leaves...), piece(g.IntN(depth), leaves...)
		return g.pick(x+" "+y, "F@("+x+", "+y+")", "G@("+x+")", "V@("+x+", "+y+")", "V@("+x+")", "("+x+")")
	}
	plain := []string{"A@", "B@", "1", "z", "+", ""}
	text := "#define A@ " + piece(1, plain...) + "\n#define B@ " + piece(2, plain...) +
		"\n#define F@(x, y) " + piece(2, append(plain, "x", "y", "#x", "#y")...) +
		"\n#define G@(x) " + piece(1, append(plain, "x", "x")...) +
		"\n#define V@(...) " + piece(1, "(__VA_ARGS__)", "#__VA_ARGS__", "A ## @") + "\n" + piece(3, plain...) + ";\n"
	return strings.ReplaceAll(text, "@", fmt.Sprint(id))
}

func TestMacrosExpandAsInClang(t *testing.T) {
	g, text := generator{rand.New(rand.NewPCG(1, 2))}, ""
	for id := range 300 {
		text += randomMacros(g, id)
	}
	out, _, err := hlsl.Preprocess("t.hlsl", text, hlsl.Options{})
	if err != nil {
		t.Fatal(err)
	}
	split := func(out []byte) []string { return strings.Split(strings.ReplaceAll(squeeze(out), " ", ""), ";") }
	ours, theirs := split(out), split(reftool.Run(t, []byte(text), "clang", "-E", "-P", "-x", "c", "-"))
	for i := range theirs {
		if ours[i] != theirs[i] {
			t.Fatalf("case %d gives %s, but in clang %s", i, ours[i], theirs[i])
		}
	}
}

func TestIncludes(t *testing.T) {
	files := fstest.MapFS{
		"src/Sub/a.h":   {Data: []byte("#pragma once\r\n#include \"b.h\"\r\n#include \"beside.h\"\r\na")},
		"src/Sub/b.h":   {Data: []byte("\xef\xbb\xbfb")},
		"src/beside.h":  {Data: []byte("\xff\xfec\x00")},
		"lib/library.h": {Data: []byte("d")},
	}
	const text = `#include "sub\A.h"
		#include "Sub/../Sub/a.h"
		#define NAME <library.h>
		#include NAME
		#if __has_include("beside.h") && !__has_include(<absent.h>)
		VALUE
		#endif`
	opts := hlsl.Options{Files: files, IncludeDirs: []string{"lib"}, Defines: []string{"VALUE=e"}}
	out, report, err := hlsl.Preprocess("src/main.hlsl", text, opts)
	if got := squeeze(out); err != nil || got != "bcade" {
		t.Fatalf("got %s, %v", got, err)
	}
	var names []string
	for _, s := range report.Sources {
		names = append(names, s.Name)
	}
	want := []string{"src/main.hlsl", "src/Sub/a.h", "src/Sub/b.h", "src/beside.h", "lib/library.h"}
	if !slices.Equal(names, want) {
		t.Errorf("sources are %q, want %q", names, want)
	}
}

func TestPreprocessedTextCompilesAlike(t *testing.T) {
	eachRunFile(t, func(t *testing.T, path, text string, version hlsl.Version) {
		opts := hlsl.Options{Version: version}
		text = "#pragma pack_matrix(row_major)\n" + text
		out, _, err := hlsl.Preprocess(path, text, opts)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.Equal(compileCompute(t, path, text, opts), compileCompute(t, path, string(out), opts)) {
			t.Error("the binaries differ")
		}
	})
}
