package yamlconv_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/yamlconv"
)

// Users store documents, so each one under testdata/frozen must build the same bytes in
// every release. Add to the set; never change or remove a document or its hash.
func TestFrozenDocuments(t *testing.T) {
	list, err := os.ReadFile("testdata/frozen.sha256")
	if err != nil {
		t.Fatal(err)
	}
	var sums [][]string
	for line := range strings.Lines(string(list)) {
		sums = append(sums, strings.Fields(line))
	}
	files, err := os.ReadDir("testdata/frozen")
	if err != nil || len(files) != len(sums) {
		t.Errorf("%d documents for %d hashes (error %v)", len(files), len(sums), err)
	}
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join("testdata/frozen", file.Name()))
			if err != nil {
				t.Fatal(err)
			}
			data, err := yamlconv.Build(text, yamlconv.BuildOptions{LLVM: strings.HasSuffix(file.Name(), ".llvm.yaml")})
			if err != nil {
				t.Fatal(err)
			}
			got := []string{fmt.Sprintf("%x", sha256.Sum256(data)), file.Name()}
			if !slices.ContainsFunc(sums, func(want []string) bool { return slices.Equal(got, want) }) {
				t.Errorf("built %s, which frozen.sha256 does not list for it", got[0])
			}
		})
	}
}
