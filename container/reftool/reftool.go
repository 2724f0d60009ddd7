// Package reftool lets tests run the reference tools that gpuobj is checked against.
package reftool

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// llvmDir comes ahead of PATH, where an older LLVM may be found first.
const llvmDir = "/usr/lib/llvm-22/bin"

var llvmPrefixes = []string{"llvm-", "clang", "ld.lld", "llc", "lli", "opt", "obj2yaml", "yaml2obj", "yaml-bench"}

// unpackaged lists the tools that CI cannot install.
var unpackaged = []string{"dxc", "dxv", "dxa"}

// Path finds a tool. If it is missing the test is skipped, except in CI, where a
// packaged tool must be present.
func Path(t testing.TB, name string) string {
	t.Helper()
	if path, err := exec.LookPath(filepath.Join(llvmDir, name)); err == nil {
		return path
	}
	if path, err := exec.LookPath(name); err == nil && !isOtherLLVM(t, name, path) {
		return path
	}
	if os.Getenv("CI") != "" && !slices.Contains(unpackaged, name) {
		t.Fatalf("%s is not installed", name)
	}
	t.Skipf("%s is not installed", name)
	return ""
}

// isOtherLLVM reports whether path is one of LLVM's tools from a release other than 22,
// which would read and print other syntax.
func isOtherLLVM(t testing.TB, name, path string) bool {
	if !slices.ContainsFunc(llvmPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
		return false
	}
	version, _ := exec.CommandContext(t.Context(), path, "--version").Output()
	return !bytes.Contains(version, []byte(" 22."))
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
