package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/gpuobj/gpuobj/yamlconv"
)

func buildCommand() *cli.Command {
	return &cli.Command{
		Name:      "build",
		Usage:     "make a binary from a YAML or JSON document",
		ArgsUsage: "[DOCUMENT]",
		Description: "Sizes, offsets and checksums are computed, unless the document states them.\n\n" +
			"  gpuobj build shader.yaml -o shader.dxil\n" +
			"  gpuobj build tests.yaml --docnum 2 -D STAGE=5 -o test.dxil",
		Flags: []cli.Flag{
			outputFlag(),
			&cli.StringSliceFlag{Name: "D", KeepSpace: true, Usage: "replace the macro [[NAME]], given as `NAME=VALUE`"},
			&cli.IntFlag{Name: "docnum", Usage: "build document `N` of several, from 1", DefaultText: "the only one"},
		},
		Action: func(c *cli.Context) error {
			opts := yamlconv.BuildOptions{Document: c.Int("docnum"), Defines: map[string]string{}, Warn: warn}
			if c.IsSet("docnum") && opts.Document < 1 {
				return usagef("--docnum counts from 1")
			}
			for _, definition := range c.StringSlice("D") {
				if err := defineMacro(opts.Defines, definition); err != nil {
					return err
				}
			}
			path, text, err := readOneInput(c.Args().Slice())
			if err != nil {
				return err
			}
			opts.File = displayName(path)
			data, err := yamlconv.Build(text, opts)
			if err != nil {
				return inFile(path, err)
			}
			return writeBinary(c.String("output"), data)
		},
	}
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
