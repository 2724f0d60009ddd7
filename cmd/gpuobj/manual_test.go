//go:build unix

package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/container/reftool"
)

// TestManual follows each page from top to bottom, in a copy of docs/examples. A block that
// starts with a comment naming a file is saved as that. In a console block, each command after
// "$ " must print what follows it, where a line "..." stands for any lines. Go code must be that
// of an Example, which go test runs.
func TestManual(t *testing.T) {
	for _, tool := range []string{"bash", "git", "jq"} {
		reftool.Path(t, tool)
	}
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("GIT_CONFIG_SYSTEM", os.DevNull)
	for _, page := range []string{"README.md", "docs/recipes.md"} {
		t.Run(page, func(t *testing.T) { followPage(t, page) })
	}
}

func followPage(t *testing.T, name string) {
	page, err := os.ReadFile("../../" + name)
	must(t, err)
	example, err := os.ReadFile("../../yamlconv/inspect/example_test.go")
	must(t, err)
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("../../docs/examples")))
	t.Chdir(folder)
	squeeze, commands := func(s string) string { return strings.Join(strings.Fields(s), " ") }, 0
	for _, block := range regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```").FindAllStringSubmatch(string(page), -1) {
		language, text := block[1], block[2]
		switch file := regexp.MustCompile(`^(?:#|//) (\S+)\n`).FindStringSubmatch(text); {
		case language == "console":
			for _, step := range strings.Split("\n"+text, "\n$ ")[1:] {
				runStep(t, step)
				commands++
			}
		case language == "go" && !strings.Contains(squeeze(string(example)), squeeze(text)):
			t.Errorf("this is not in the Example of package inspect:\n%s", text)
		case file != nil:
			must(t, os.WriteFile(file[1], []byte(text), 0o666))
		}
	}
	if commands == 0 {
		t.Error("the page has no commands")
	}
}

// runStep runs a command, which goes on after a line that ends in a pipe or a backslash.
func runStep(t *testing.T, step string) {
	parts := regexp.MustCompile(`(?s)^((?:[^\n]*[|\\]\n)*[^\n]*)\n?(.*)`).FindStringSubmatch(step)
	command, want := parts[1], strings.TrimRight(parts[2], "\n")+"\n"
	pattern := ""
	for line := range strings.Lines(want) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	got, err := exec.CommandContext(t.Context(), "bash", "-c", command).CombinedOutput()
	if err != nil || !regexp.MustCompile("^"+pattern+"$").MatchString(strings.TrimRight(string(got), "\n")+"\n") {
		t.Errorf("$ %s\ngot (%v):\n%s\nwant:\n%s", command, err, got, want)
	}
}
