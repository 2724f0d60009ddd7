package main

import (
	"bytes"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/heap"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func buildCommand() *cli.Command {
	return &cli.Command{
		Name:      "build",
		Usage:     "make binaries from YAML or JSON documents",
		ArgsUsage: "[DOCUMENT|FOLDER...]",
		Description: "Sizes, offsets and checksums are computed, unless the document states them.\n\n" +
			"  gpuobj build shader.yaml -o shader.dxil\n" +
			"  gpuobj build documents -o shaders     # a whole tree: a/b.spv.yaml becomes a/b.spv\n" +
			"  gpuobj build tests.yaml --docnum 2 -D STAGE=5 -o test.dxil",
		Flags: []cli.Flag{
			treeOutputFlag(),
			&cli.StringSliceFlag{Name: "D", Usage: "replace the macro [[NAME]], given as `NAME=VALUE`"},
			&cli.IntFlag{Name: "docnum", Usage: "build document `N` of several, from 1", DefaultText: "the only one"},
		},
		Action: runBuild,
	}
}

func runBuild(_ context.Context, c *cli.Command) error {
	opts := yamlconv.BuildOptions{Document: c.Int("docnum"), Defines: map[string]string{}, Includes: true}
	if c.IsSet("docnum") && opts.Document < 1 {
		return usagef("--docnum counts from 1")
	}
	for _, definition := range c.StringSlice("D") {
		if err := defineMacro(opts.Defines, definition); err != nil {
			return err
		}
	}
	build := func(in input, text []byte, warn func(error)) ([]byte, error) {
		opts := opts
		opts.File, opts.Warn = displayName(in.path), warn
		return yamlconv.Build(text, opts)
	}
	if namesFolder(c) {
		inputs := slices.DeleteFunc(listInputs(c.Args().Slice()), func(in input) bool { return in.found && !isDocument(in.path) })
		read := func(in input) ([]byte, error) { return readInput(in.path) }
		return batch{inputs: inputs, read: read, do: whole(build), what: "document"}.convert(c.String("output"), binaryName)
	}
	if c.NArg() > 1 || isFolder(c.Args().First()) {
		return usagef("several documents need a folder for their binaries, as in -o out/")
	}
	path, text, err := readOneInput(c.Args().Slice())
	if err != nil {
		return err
	}
	expectBuild(text)
	data, err := build(input{path: path}, text, warn)
	if err != nil {
		return inFile(path, err)
	}
	return writeBinary(c.String("output"), data)
}

// expectBuild readies the heap for the build of one document. Keys leave garbage behind, and code hardly any.
func expectBuild(text []byte) {
	const fewKeys, baseSize, codeGrowth = 128, 19e6, 7 // the last two fill the room that KeepNear aims at
	if len(text) >= largeInput && fewKeys*bytes.Count(text, []byte(":")) < len(text) {
		heap.ExpectToKeep(baseSize + codeGrowth*len(text))
	}
	heap.KeepNear(len(text))
}

func isDocument(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

// binaryName undoes the naming of dump. It never gives the document's own name.
func binaryName(document string) string {
	if name := strings.TrimSuffix(document, filepath.Ext(document)); isDocument(document) && filepath.Base(document) != filepath.Ext(document) {
		return name
	}
	return document + ".bin"
}

func defineMacro(defines map[string]string, definition string) error {
	name, value, ok := strings.Cut(definition, "=")
	if !ok || name == "" {
		return usagef("-D takes NAME=VALUE, not %q", definition)
	}
	if _, again := defines[name]; again {
		return usagef("the macro %s is defined twice", name)
	}
	defines[name] = value
	return nil
}

func schemaCommand() *cli.Command {
	return &cli.Command{
		Name:  "schema",
		Usage: "print the JSON Schema of documents, for editors and validators",
		Description: "It covers every format, in YAML and in JSON, and describes each key.\n\n" +
			"  gpuobj schema -o gpuobj.schema.json",
		Flags: []cli.Flag{outputFlag()},
		Action: func(_ context.Context, c *cli.Command) error {
			if c.Args().Present() {
				return usagef("schema takes no files")
			}
			text, err := json.MarshalIndent(yamlconv.Schema(), "", " ")
			if err != nil {
				return err
			}
			return writeOutput(c.String("output"), append(text, '\n'))
		},
	}
}
