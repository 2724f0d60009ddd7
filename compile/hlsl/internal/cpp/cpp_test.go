package cpp

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
)

var seeds = []string{
	"#define A B + 1\n#define B A\n#define F(x, y) y(x) F\nF(A, F)(1, 2)\n#undef A\nA",
	"#define CAT(a, b) a##b\n#define X(a, b) CAT(a, b)\nX(float, 4) CAT(,z) CAT(<, <=) CAT(1., e+3)",
	"#define S(x) #x\n#define T(x) S(x)\nS( a  + \"b\\n\" '\\'' ) T(__LINE__) T(__FILE__) __COUNTER__",
	"#define V(f, ...) f(0, ##__VA_ARGS__) #__VA_ARGS__\n#define N(rest...) rest\nV(g) V(g, 1, (2, 3)) N(a, b)",
	"#if -1 < 0u || (0x10 >> 2) % 3 == 010 / 2 ? ~'a' : !defined(GIVEN) && 1 / 0\na\n#elif defined B\nb\n#else\nc\n#endif",
	"#ifndef G\n#define G\n#ifdef H\n'/*\n#endif\n*/\n#endif\n#endif\n#warning \"w\" // c\n#error e",
	"#include \"once.h\"\n#include <GUARD.h>\n#define H \"sub\\given.h\"\n#include H\n#include \"lib/guard.h\"\nLIB(1)",
	"#if __has_include(<guard.h>) && !__has_feature(x)\n#include \"once.h\"\n#endif",
	"#line 40 \"other.h\"\n__LINE__\n# 7 \"x\" 2\n__FILE__\n#\n",
	"#pragma pack_matrix(row_major)\n#define A 1\n#pragma push_macro(\"A\")\n#undef A\n_Pragma(\"pop_macro(\\\"A\\\")\") A",
	"\ufeff#define A\u00a01 \\\n + 2 /* a\nb */ // c \\\n d\nA lo\\\nng 0.5.xxx 1.#INF @ \"open",
}

// preprocess returns the printed tokens and the messages. The text includes header as sub/given.h.
func preprocess(text, header string) string {
	files := fstest.MapFS{
		"once.h":      {Data: []byte("#pragma once\n#include \"once.h\"\nonce")},
		"lib/guard.h": {Data: []byte("#ifndef LIB\n#define LIB(x) [x]\n#include \"../once.h\"\n#endif\n")},
		"sub/given.h": {Data: []byte(header)},
	}
	unit := token.NewUnit("main.hlsl")
	var out []byte
	unit.Run(func() {
		config := Config{Files: files, IncludeDirs: []string{"lib"}, Defines: []string{"GIVEN", "TWICE(x)=x x"}}
		out = New(unit, config, Source{unit.Name, text}).Print()
	})
	return string(out) + unit.Diagnostics.Error()
}

// FuzzPreprocess checks that nothing panics, and that the kind of line end changes neither tokens nor messages.
func FuzzPreprocess(f *testing.F) {
	for i, text := range seeds {
		f.Add(text, seeds[(i+1)%len(seeds)])
	}
	f.Fuzz(func(t *testing.T, text, header string) {
		text = strings.ReplaceAll(text, "\r", "\n")
		got, want := preprocess(strings.ReplaceAll(text, "\n", "\r\n"), header), preprocess(text, header)
		if got != want {
			t.Errorf("CRLF gives\n%s\nbut LF\n%s", got, want)
		}
	})
}
