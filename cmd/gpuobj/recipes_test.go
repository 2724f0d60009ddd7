//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

// TestRecipes follows docs/recipes.md from top to bottom, in one folder. A block that starts
// with a comment naming a file is saved as that. In a console block, each command after "$ "
// must print what follows it. Go code must be that of an Example, which go test runs.
func TestRecipes(t *testing.T) {
	for _, tool := range []string{"bash", "git", "jq"} {
		reftool.Path(t, tool)
	}
	page, err := os.ReadFile("../../docs/recipes.md")
	must(t, err)
	example, err := os.ReadFile("../../yamlconv/inspect/example_test.go")
	must(t, err)
	t.Chdir(t.TempDir())
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_SYSTEM", os.DevNull)
	blocks := regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(string(page), -1)
	for _, block := range blocks {
		language, text := block[1], block[2]
		switch name := regexp.MustCompile(`^(?:#|//) (\S+)\n`).FindStringSubmatch(text); {
		case language == "console":
			runTranscript(t, text)
		case language == "go":
			if squeeze := func(s string) string { return strings.Join(strings.Fields(s), " ") }; !strings.Contains(squeeze(string(example)), squeeze(text)) {
				t.Errorf("this is not in the Example of package inspect:\n%s", text)
			}
		case name != nil:
			must(t, os.MkdirAll(filepath.Dir(name[1]), 0o777))
			must(t, os.WriteFile(name[1], []byte(text), 0o666))
		default:
			t.Errorf("nothing runs this block:\n%s", text)
		}
	}
	if len(blocks) < 6 {
		t.Errorf("found only %d blocks", len(blocks))
	}
}

// runTranscript runs commands, which go on after a line that ends in a pipe or a backslash.
func runTranscript(t *testing.T, transcript string) {
	for _, step := range strings.Split("\n"+transcript, "\n$ ")[1:] {
		parts := regexp.MustCompile(`(?s)^((?:[^\n]*[|\\]\n)*[^\n]*)\n?(.*)`).FindStringSubmatch(step)
		got, err := exec.CommandContext(t.Context(), "bash", "-c", parts[1]).CombinedOutput()
		if want := strings.TrimSpace(parts[2]); strings.TrimSpace(string(got)) != want || err != nil {
			t.Errorf("$ %s\ngot (%v):\n%s\nwant:\n%s", parts[1], err, got, want)
		}
	}
}
