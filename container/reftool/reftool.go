// Package reftool lets tests run the reference tools that gpuobj is checked against.
package reftool

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// llvmDir comes ahead of PATH, where an older LLVM may be found first.
const llvmDir = "/usr/lib/llvm-22/bin"

// unpackaged lists the tools that CI cannot install.
var unpackaged = []string{"dxc", "dxv", "dxa"}

// Path finds a tool. If it is missing the test is skipped, except in CI, where a
// packaged tool must be present.
func Path(t testing.TB, name string) string {
	t.Helper()
	for _, candidate := range []string{filepath.Join(llvmDir, name), name} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	if os.Getenv("CI") != "" && !slices.Contains(unpackaged, name) {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed", name)
	return ""
}

// Run runs a tool on stdin and returns its standard output. The test fails if the tool does.
func Run(t testing.TB, stdin []byte, name string, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), Path(t, name), args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", name, args, err, &stderr, out)
	}
	return out
}

// File writes data to a temporary file, for tools that do not read standard input.
func File(t testing.TB, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
