package source_test

import (
	"fmt"
	"slices"
	"testing"
	"unicode"

	"github.com/gpuobj/gpuobj/container/source"
)

func ExampleErrorf() {
	hint := source.Suggest("flaot", slices.Values([]string{"int", "float"}))
	err := source.Errorf("a.hlsl", "int x;\nconst flaot y; // \x1b[2J\n", 13, "unknown type%s", hint)
	fmt.Print(err, "\n", err.Excerpt())
	// Output:
	// a.hlsl:2:7: unknown type; did you mean float?
	// const flaot y; // \x1b[2J
	//       ^
}

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{
		"é\r\nb":                        "é\nb",
		"\xef\xbb\xbfé\n":               "é\n",
		"\xff\xfe\xe9\x00\r\x00\n\x00":  "é\n",
		"\xfe\xff\x00\xe9\x00\n":        "é\n",
		"// caf\xe9 in Latin-1 stays\n": "// caf\xe9 in Latin-1 stays\n",
	} {
		if got, err := source.Decode([]byte(saved)); got != want || err != nil {
			t.Errorf("Decode(%q) = %q, %v; want %q", saved, got, err, want)
		}
	}
}

func TestByteClasses(t *testing.T) {
	for c := range rune(256) {
		digit, letter := c < 128 && unicode.IsDigit(c), c < 128 && unicode.IsLetter(c)
		if b := byte(c); source.IsDigit(b) != digit || source.IsLetter(b) != letter || source.IsWord(b) != (digit || letter || c == '_') {
			t.Errorf("%q is in the wrong class", c)
		}
	}
}
