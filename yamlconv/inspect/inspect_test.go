package inspect_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

var samples = []string{"pixel", "compute", "library", "fxc", "vulkan", "module", "kernel", "bundle"}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func build(t testing.TB, document string) []byte {
	t.Helper()
	return must(yamlconv.Build([]byte(document), yamlconv.BuildOptions{}))(t)
}

// sample builds a document from testdata. Each is a valid binary.
func sample(t testing.TB, name string) []byte {
	t.Helper()
	return build(t, string(must(os.ReadFile(filepath.Join("testdata", name+".yaml")))(t)))
}

func summary(t testing.TB, data []byte) container.Summary {
	t.Helper()
	return must(inspect.Summarize(data))(t)[0]
}

// askEverything only must not panic or hang, and must give what JSON can hold.
func askEverything(t *testing.T, data []byte) {
	summaries, _ := inspect.Summarize(data)
	verdict, _ := inspect.Check(data)
	must(json.Marshal(summaries))(t)
	for _, f := range verdict.Findings {
		if f.Rule == "" || f.Field == "" || !strings.Contains(f.Message, f.Field) {
			t.Errorf("incomplete finding %+v", f)
		}
	}
	files, _ := inspect.Extract(data, inspect.Selection{})
	for _, f := range files {
		if !filepath.IsLocal(f.Name) {
			t.Errorf("%q leads outside a folder", f.Name)
		}
	}
}

func TestDamageIsSurvived(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 9))
	for _, name := range samples {
		whole := sample(t, name)
		for range 400 {
			data := slices.Clone(whole)
			for range 1 + random.IntN(3) {
				data[4+random.IntN(len(data)-4)] = []byte{0, 1, 0xFF, byte(random.Uint32())}[random.IntN(4)]
			}
			askEverything(t, data)
		}
	}
}

func TestBundlesShareOneLimit(t *testing.T) {
	const entry = "  - { ID: %s, Object: { Format: offload-bundle, Compression: {}, Entries: [ { ID: x, Object: { Content: %s } } ] } }\n"
	document := "--- !offload-bundle\nEntries:\n"
	defer func(usual container.Limit) { container.DecompressedSize = usual }(container.DecompressedSize)
	container.DecompressedSize.Max = 200_000
	for i, id := range []string{"a", "b", "c"} {
		document += fmt.Sprintf(entry, id, strings.Repeat("AB", 90_000))
		_, err := inspect.Summarize(build(t, document))
		if _, over := errors.AsType[*container.LimitError](err); over != (i == 2) {
			t.Errorf("with %d bundles: got %v", i+1, err)
		}
	}
}

func FuzzInspect(f *testing.F) {
	for _, name := range samples {
		f.Add(sample(f, name))
	}
	f.Fuzz(askEverything)
}

func BenchmarkInspect(b *testing.B) {
	for _, name := range samples {
		data := sample(b, name)
		for job, run := range map[string]func(){
			"dump":    func() { must(yamlconv.Dump(data, yamlconv.DumpOptions{}))(b) },
			"info":    func() { must(inspect.Summarize(data))(b) },
			"check":   func() { must(inspect.Check(data))(b) },
			"extract": func() { _, _ = inspect.Extract(data, inspect.Selection{}) }, // a sample may hold nothing
		} {
			b.Run(name+"/"+job, func(b *testing.B) {
				for b.Loop() {
					run()
				}
			})
		}
	}
}
