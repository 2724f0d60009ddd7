package main

import (
	"context"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/heap"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func dumpCommand() *cli.Command {
	return &cli.Command{
		Name:      "dump",
		Usage:     "print binaries as YAML or JSON documents",
		ArgsUsage: "[FILE|FOLDER...]",
		Description: "Prints one document for each file. Building it gives the same bytes again.\n\n" +
			"  gpuobj dump shader.dxil -o shader.yaml\n" +
			"  gpuobj dump shaders -o documents     # a whole tree: a/b.spv becomes a/b.spv.yaml\n" +
			"  gpuobj dump --json *.hsaco | jq '.Kernels[].Name'",
		Flags: []cli.Flag{treeOutputFlag(), jsonFlag()},
		Action: func(_ context.Context, c *cli.Command) error {
			json, extension := c.Bool("json"), ".yaml"
			if json {
				extension = ".json"
			}
			b := binaries(c, func(in input, data []byte, warn func(error)) (content, error) {
				if !in.found && c.NArg() <= 1 && len(data) >= largeInput {
					expectDump(data)
				}
				return yamlconv.DumpText(data, yamlconv.DumpOptions{JSON: json, Warn: warn})
			})
			if namesFolder(c) {
				return b.convert(c.String("output"), func(name string) string { return name + extension })
			}
			return b.print(c)
		},
	}
}

// expectDump readies the heap for the dump of one large file.
func expectDump(data []byte) {
	switch container.Detect(data) {
	case container.AMDGPU: // the only kind whose document's size can be told in advance
		const indentation = 6
		text := hsaco.Forecast(data).YAML
		heap.KeepNear(max(len(data), text.Size+indentation*text.Lines))
	case container.DXContainer:
		const moduleGrowth = 40
		heap.ExpectToKeep(moduleGrowth * len(data))
	}
}

func disasmCommand() *cli.Command {
	return &cli.Command{
		Name:      "disasm",
		Usage:     "print only the code of binaries",
		ArgsUsage: "[FILE|FOLDER...]",
		Description: "With several files, a comment names each.\n\n" +
			"  gpuobj disasm shader.spv\n" +
			"  gpuobj disasm kernels | grep -c scratch_load",
		Flags: []cli.Flag{outputFlag()},
		Action: func(_ context.Context, c *cli.Command) error {
			b := binaries(c, func(in input, data []byte, _ func(error)) (content, error) {
				code, err := yamlconv.Disassemble(data)
				if err != nil {
					return nil, err
				} else if in.found || c.NArg() > 1 {
					code = "; file " + source.Printable(displayName(in.path)) + "\n" + code
				}
				return strings.NewReader(code), nil
			})
			b.between = "\n"
			return b.print(c)
		},
	}
}
