package yamlconv_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/internal/doctest"
)

// eachSeed visits the frozen documents that are small enough to mutate quickly.
func eachSeed(f *testing.F, visit func(text []byte, llvm bool)) {
	paths, _ := filepath.Glob("testdata/frozen/*")
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		if len(text) < 24<<10 {
			visit(text, strings.HasSuffix(path, ".llvm.yaml"))
		}
	}
}

// lower sets a limit for one test, since one changed digit can ask for a gigabyte.
func lower(t testing.TB, limit *container.Limit, to int) {
	usual := *limit
	limit.Max = to
	t.Cleanup(func() { *limit = usual })
}

func FuzzDump(f *testing.F) {
	eachSeed(f, func(text []byte, llvm bool) {
		data, err := yamlconv.Build(text, yamlconv.BuildOptions{LLVM: llvm})
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	})
	f.Fuzz(doctest.RebuildsWithinLimits)
}

// A changed document builds odd binaries that changed bytes seldom give, so these are dumped too.
func FuzzBuild(f *testing.F) {
	lower(f, &container.FileSize, 16<<20)
	lower(f, &container.CodePadding, 64<<10)
	eachSeed(f, func(text []byte, llvm bool) { f.Add(text, llvm) })
	f.Add([]byte(parts), false)
	f.Add([]byte(kernels), false)
	f.Add([]byte("--- !dxcontainer\n"+pixelSource+"Parts: [ { Name: PSV0, PSVInfo: { DepthOutput: 0 } } ]"), false)
	f.Fuzz(func(t *testing.T, text []byte, llvm bool) {
		if data, err := yamlconv.Build(text, yamlconv.BuildOptions{LLVM: llvm}); err == nil && len(data) < 64<<10 {
			doctest.RebuildsWithinLimits(t, data)
		}
	})
}
