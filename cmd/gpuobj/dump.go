package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/gpuobj/gpuobj/yamlconv"
)

func dumpCommand() *cli.Command {
	return &cli.Command{
		Name:      "dump",
		Usage:     "print binaries as YAML or JSON documents",
		ArgsUsage: "[FILE...]",
		Description: "Prints one document for each file. Building it gives the same bytes again.\n\n" +
			"  gpuobj dump shader.dxil -o shader.yaml\n" +
			"  gpuobj dump --json *.hsaco | jq '.Kernels[].Name'",
		Flags: []cli.Flag{outputFlag(), &cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}},
		Action: func(c *cli.Context) error {
			json := c.Bool("json")
			return printEach(c, func(_ string, data []byte, warn func(error)) ([]byte, error) {
				return yamlconv.Dump(data, yamlconv.DumpOptions{JSON: json, Warn: warn})
			})
		},
	}
}

func disasmCommand() *cli.Command {
	return &cli.Command{
		Name:      "disasm",
		Usage:     "print only the code of binaries",
		ArgsUsage: "[FILE...]",
		Flags:     []cli.Flag{outputFlag()},
		Action: func(c *cli.Context) error {
			return printEach(c, func(_ string, data []byte, _ func(error)) ([]byte, error) {
				code, err := yamlconv.Disassemble(data)
				return []byte(code), err
			})
		},
	}
}

// printEach runs a job on each of a command's files, into the command's output.
func printEach(c *cli.Context, do job) error {
	return withOutput(c.String("output"), func(out io.Writer) error { return eachFile(c.Args().Slice(), out, do) })
}
