package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseOptions(t *testing.T) {
	for line, want := range map[string]string{
		"a -o x b --output=y -":    "o:x o:y [a b -]",
		"-DA=1 -D B=2 -D=C --DD":   "D:A=1 D:B=2 D:C D:D []",
		"-Debug -Debugger":         "Debug: D:ebugger []",
		"-Debug=false -Debug=true": "Debug: []",
		"-quiet -- -o":             "[-o]",
		"-ox":                      "the option -ox is not supported; did you mean -o?",
		"-o":                       "-o needs a value",
		"-Debug=x":                 "-Debug takes no value",
	} {
		got := ""
		note := func(name string) func(string) error {
			return func(value string) error {
				got += name + ":" + value + " "
				return nil
			}
		}
		files, err := parseOptions("", []option{
			{names: "o output", value: "FILE", set: note("o")},
			{names: "D", value: "MACRO", joined: true, set: note("D")},
			{names: "Debug", set: note("Debug")},
			{names: "quiet"},
		}, strings.Fields(line))
		if got += fmt.Sprint(files); err != nil {
			got = err.Error()
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
