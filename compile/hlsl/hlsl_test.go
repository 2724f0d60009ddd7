package hlsl_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
)

func ExampleCompile() {
	profile, _ := hlsl.ParseProfile("ps_6_0")
	module, _, _ := hlsl.Compile("tint.hlsl", `
		float4 tint;
		float4 main(float4 colour : COLOR) : SV_Target { return colour * tint; }`, hlsl.Options{Profile: profile})
	entry := module.Shader.Entries[0]
	fmt.Println(entry.Stage, entry.Inputs[0].Semantic.Name, entry.Outputs[0].Semantic.Name)

	_, _, err := hlsl.Compile("typo.hlsl", "float4 main() : SV_Target { return satruate(2); }", hlsl.Options{Profile: profile})
	fmt.Println(err)
	// Output:
	// pixel COLOR SV_Target
	// typo.hlsl:1:36: error: use of undeclared identifier 'satruate'; did you mean saturate?
	// float4 main() : SV_Target { return satruate(2); }
	//                                    ^
}

// samples returns the shaders of testdata/run with their includes expanded.
func samples(t testing.TB) (texts []string) {
	paths, _ := filepath.Glob("testdata/run/*.hlsl")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.Contains(path, "2018") }) {
		data, err := os.ReadFile(path)
		if err == nil {
			data, _, err = hlsl.Preprocess(path, string(data), hlsl.Options{})
		}
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(data))
	}
	return texts
}

// refusesOrLowers holds for every input: it gives an error, or else IR that verifies.
func refusesOrLowers(t *testing.T, text string) {
	m, _, err := hlsl.Compile("t.hlsl", text, hlsl.Options{Profile: computeProfile, Files: fstest.MapFS{}})
	if err == nil {
		if err := ir.Verify(m); err != nil {
			t.Errorf("%v\n%s", err, text)
		}
	}
}

// mistype replaces, drops or repeats one or two tokens.
func mistype(r *rand.Rand, original []string) string {
	tokens := slices.Clone(original)
	for range 1 + r.IntN(2) {
		i, other := r.IntN(len(tokens)), original[r.IntN(len(original))]
		for unicode.IsLetter(rune(other[0])) != unicode.IsLetter(rune((tokens[i] + " ")[0])) { // so that more of them parse
			other = original[r.IntN(len(original))]
		}
		tokens[i] = [...]string{"", other, other, other, other, other + tokens[i]}[r.IntN(6)]
	}
	return strings.Join(tokens, "")
}

func splitTokens(text string) []string {
	return regexp.MustCompile(`(\w+|\S)\s*`).FindAllString(text, -1)
}

func TestMistypedSourcesNeverPanic(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for _, text := range samples(t) {
		tokens := splitTokens(text)
		for range 150 {
			refusesOrLowers(t, mistype(r, tokens))
		}
	}
}

func FuzzCompile(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Fuzz(refusesOrLowers)
}

func BenchmarkCompile(b *testing.B) {
	texts := samples(b)
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	b.ReportAllocs()
	for b.Loop() {
		for _, text := range texts {
			if _, _, err := hlsl.Compile("t.hlsl", text, hlsl.Options{Profile: computeProfile}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
