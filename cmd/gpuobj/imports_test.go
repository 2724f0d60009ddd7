package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"strings"
	"testing"
)

// layers ranks the top-level folders. Code imports only its own folder and lower ones.
var layers = map[string]int{"container": 1, "dxbc": 2, "spirvbin": 2, "hsaco": 2, "compile": 3, "yamlconv": 4, "cmd": 5}

func TestImportsRunOneWay(t *testing.T) {
	module := os.DirFS("../..")
	err := fs.WalkDir(module, ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		from, _, _ := strings.Cut(path, "/")
		if layers[from] == 0 && from != "docs" && from[0] != '.' {
			t.Errorf("%s is outside the code folders", path)
		}
		text, err := fs.ReadFile(module, path)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/gpuobj/gpuobj/")
			if to, _, _ := strings.Cut(imported, "/"); ours && layers[from] > 0 && to != from && layers[to] >= layers[from] {
				t.Errorf("%s imports %s", path, imported)
			} else if strings.Contains(imported, "go-yaml") && from != "yamlconv" {
				t.Errorf("%s links the YAML library", path)
			} else if imported == "C" {
				t.Errorf("%s uses cgo", path)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
