package parse

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/gpuobj/gpuobj/container/source"
)

// show prints a tree in one line. Scalars that are not plain are quoted.
func show(d *Document, n *Node) string {
	var parts []string
	for _, item := range d.Items(n) {
		parts = append(parts, show(d, item))
	}
	for key, value := range n.Entries() {
		parts = append(parts, show(d, key)+":"+show(d, value))
	}
	tag := ""
	if n.Tag() != "" {
		tag = "!" + n.Tag() + " "
	}
	switch {
	case n.Kind == List:
		return tag + "[" + strings.Join(parts, " ") + "]"
	case n.Kind == Mapping:
		return tag + "{" + strings.Join(parts, " ") + "}"
	case n.Kind == Empty:
		return tag
	case n.Plain:
		return n.Text
	}
	return fmt.Sprintf("%s%q", tag, n.Text)
}

// showFile prints every document of a file, or the first error.
func showFile(text string, defines map[string]string) string {
	file, err := Split("", []byte(text), defines)
	if err != nil {
		return err.Error()
	}
	var docs []string
	for i := range file.Len() {
		doc, err := file.Parse(i)
		if err != nil {
			return err.Error()
		}
		docs = append(docs, show(doc, doc.Root))
	}
	return strings.Join(docs, " | ")
}

func utf16LE(s string) string {
	out := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(s)) {
		out = append(out, byte(unit), byte(unit>>8))
	}
	return string(out)
}

var parseCases = []struct{ text, want string }{
	{"a: 00112233\nb: NULL\nc: 1_0\n", "{a:00112233 b:NULL c:1_0}"},
	{"a:\n- x\n-\n- - y\nb:\n", "{a:[x  [y]] b:}"},
	{"-   a: 1\n    b: 2\n", "[{a:1 b:2}]"},
	{"a: { b: , c:d, e: [f, ], 'g':h }", `{a:{b: c:d: e:[f] "g":h}}`},
	{"a: [ 1, # one\n2,\n\t3\n]\nb: 4", "{a:[1 2 3] b:4}"},
	{"a: x#y \t# z\nb: x\ty: \n", `2:4: a value that holds ": " needs quotes, and a nested key needs a line of its own`},
	{"a: one\n  'two\n\n  [three\nb: é", "{a:one 'two\n[three b:é}"},
	{`a: "\x41\u00e9\ud83d\ude00\/\0"`, `{a:"Aé😀/\x00"}`},
	{"a: \"x \\\n   \\ y\n  z\"\nb: 'it''s'", `{a:"x  y z" b:"it's"}`},
	{`a: "\uEF80\uEFFF"`, `{a:"\x80\xff"}`},

	{"a: |\n  x\n\n   y \n\nb: 1", `{a:"x\n\n y \n" b:1}`},
	{"a: |-\n  x  \nb: |+\n  y\n\nc: |\nd: |2 # c\n   z", `{a:"x  " b:"y\n\n" c:"" d:" z\n"}`},
	{"- a: |\n    \tx\n  # comment\n  b: >\n    y\n    z\n\n    w\n     v\n", `[{a:"\tx\n" b:"y z\nw\n v\n"}]`},

	{"a: !t\nb: !u\n  c: 1\nd: !!str 5\ne: [ !v [], !w {} ]", `{a:!t  b:!u {c:1} d:"5" e:[[] !w {}]}`},
	{"a: &x { b: 1, c: 2 }\nd: *x\ne:\n  c: 3\n  <<: *x\nf: &y\n- &z 1\n- [*z]", "{a:{b:1 c:2} d:{b:1 c:2} e:{c:3 b:1} f:[1 [1]]}"},

	{"# c\n%YAML 1.2\n--- !t\n...\n# c\n---\n--- !u\na: 1\n", "!t  |  | !u {a:1}"},
	{"{\"a\":1}\n{\n\t\"b\": [\n{}\n]\n}\n", `{"a":1} | {"b":[{}]}`},
	{"\xEF\xBB\xBF# caf\xE9\r\na: |\r\n  x\r\nb: 1\r", `{a:"x\n" b:1}`},
	{utf16LE("a: é\r\n"), "{a:é}"},

	{"a: [[N]]\nb: [[M=2]][[N=3]][[E=]]\nc: '[[M]] [[a b=1]]'\nd: [[1]]", `{a:7 b:27 c:"[[M]] [[a b=1]]" d:[[1]]}`},
	{`{"a": "[[M=2]][[N]]"}`, `{"a":"[[M=2]]7"}`},
	{"a: [[M]]", "1:4: the macro M is not defined; give it with -D M=VALUE"},

	{"# c\r\n# c\r\na: 1\r\n'a': 2", `4:1: duplicate key "a"`},
	{"a: |\n  x\nb: { é: 1,\n     é: 2 }", `4:6: duplicate key "é"`},
	{"a: 1\n  b: 2", "2:3: this key is indented more than the one before it"},
	{"a:\n    b: 1\n  c: 2", "3:3: nothing is expected here; check the indentation"},
	{"a: 1\nb\nc: 2", "2:1: " + expectedKey},
	{"a:1\nb: 2", "1:1: " + expectedKey},
	{"a:\u00A01\nb: 2", "1:1: " + expectedKey + " (this line has a no-break space, U+00A0, which YAML does not take for a space)"},
	{"```yaml\n---\na: 1\n```", "1:1: a Markdown code fence is not part of a document"},
	{"a\n", "a"},
	{"a\n:\n  - b", `2:1: this ":" has no key before it on its line`},
	{"a: { b: 1 c: 2 }", `1:12: a comma is missing before this key, or a value that holds ": " needs quotes`},
	{"a: { b: 1\n  c: 2 }", "2:3: a comma is missing before this key"},
	{"a:\n\tb: 1", "2:1: a tab in the indentation; YAML allows only spaces there"},
	{"a: [ 1, 2\n", "1:4: this '[' is never closed"},
	{"a: [ 1 }", "1:8: expected ']', found '}'"},
	{"a: 'x\n", "1:4: this quote is never closed"},
	{`a: "C:\Users"`, `1:7: unknown escape; write \\ for a backslash, or use single quotes`},
	{"a: | x", "1:6: the text of a block starts on the line after '|'"},
	{"a: *x", "1:4: no anchor &x comes before this alias"},
	{"a\x00:\x00", "1:2: a zero byte: this is not text, or is UTF-16 with no byte-order mark"},
	{"DXBC\x00", "this is a binary (DXContainer), not a YAML or JSON document"},
}

func TestParse(t *testing.T) {
	for _, c := range parseCases {
		if got := showFile(c.text, map[string]string{"N": "7"}); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestLimits(t *testing.T) {
	repeat := func(n int, format string) string {
		var out strings.Builder
		for i := range n {
			fmt.Fprintf(&out, format, i+1, i)
		}
		return out.String()
	}
	for text, want := range map[string]string{
		strings.Repeat("[ ", 1e6):                                    "nesting depth",
		strings.Repeat("- ", 1e6):                                    "nesting depth",
		strings.Repeat("a: ", 1e5):                                   "nesting depth",
		strings.Repeat("!a ", 1e5):                                   "at most one tag",
		"a0: &a0 x\n" + repeat(200, "a%d: &a%[1]d [*a%d]\n"):         "nesting depth",
		"a0: &a0 x\n" + repeat(60, "a%d: &a%[1]d [*a%d, *a%[2]d]\n"): "aliases",
		repeat(1e5, "a%d: %d\n"):                                     "number of keys",
		"{" + repeat(1e4, "a%d: %d,") + "}":                          "number of keys",
	} {
		if got := showFile(text, nil); !strings.Contains(got, want) {
			t.Errorf("%.40q: got %.100s, want a refusal that says %q", text, got, want)
		}
	}
}

func TestMove(t *testing.T) {
	for text, want := range map[string]string{
		"# c\na: | # c\n    one\n\n    two bad\nb: 1": "f:5:9: wrong",
		`a: "one\n\ntwo bad"`:                         "f:1:4: wrong (in line 3 of the string: two bad)",
	} {
		file, _ := Split("f", []byte(text), nil)
		doc, err := file.Parse(0)
		if err != nil {
			t.Fatal(err)
		}
		_, code := doc.Root.Entry(0)
		if got := doc.Move(source.Errorf("", code.Text, strings.Index(code.Text, "bad"), "wrong"), code.Position()); got.Error() != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

// FuzzParse checks that every refusal has a position.
func FuzzParse(f *testing.F) {
	for _, c := range parseCases {
		f.Add(c.text)
	}
	defer func(size int) { pieceSize = size }(pieceSize)
	pieceSize = 8
	f.Fuzz(func(t *testing.T, text string) {
		file, err := Split("", []byte(text), nil)
		for i := 0; err == nil && i < file.Len(); i++ {
			if doc, err := file.Parse(i); err == nil {
				show(doc, doc.Root)
			} else if _, ok := err.(*source.Error); !ok { //nolint:errorlint // it must not be wrapped
				t.Fatalf("no position: %v", err)
			}
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for _, c := range []struct{ name, head, line, tail string }{
		{"code", "Code: |\n", "  %12 = OpAccessChain %_ptr_Uniform_float %buffer %int_0\n", ""},
		{"bytes", "DXIL: [ ", "0x42, 0x43, 0xC0, 0xDE, 0x21, 0xC, 0x0, 0x0, \n        ", "0 ]"},
		{"keys", "Args:\n", "  - .offset:         8\n    .value_kind:     global_buffer\n", ""},
		{"flow", "Args:\n", "  - { .offset: 8, .value_kind: global_buffer }\n", ""},
	} {
		text := []byte(c.head + strings.Repeat(c.line, 10000) + c.tail)
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				file, _ := Split("", text, nil)
				if _, err := file.Parse(0); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
