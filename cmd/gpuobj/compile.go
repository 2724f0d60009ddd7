package main

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/heap"
	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/spirv"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func compileCommand() *cli.Command {
	return &cli.Command{
		Name:      "compile",
		Usage:     "compile HLSL or LLVM IR to DXIL, SPIR-V or an AMDGPU code object",
		ArgsUsage: "[SOURCE]",
		Description: "LLVM IR takes its target from its triple. The dxc and llc drop-ins have more options.\n\n" +
			"  gpuobj compile shader.hlsl --target dxil -T ps_6_0 -o shader.dxil\n" +
			"  gpuobj compile kernel.ll --target gfx1100 --emit yaml",
		Flags: []cli.Flag{
			outputFlag(),
			&cli.StringFlag{Name: "target", Usage: "the `TARGET`: dxil, spirv, or an AMD processor such as gfx1100"},
			&cli.StringFlag{Name: "emit", Value: "binary", Usage: "write `FORM`: binary, yaml, asm or ir"},
			&cli.StringFlag{Name: "T", Usage: "the HLSL `PROFILE`, such as ps_6_0"},
			&cli.StringFlag{Name: "E", Usage: "the entry point's `NAME`", DefaultText: "main"},
			&cli.StringSliceFlag{Name: "D", Usage: "define a macro, given as `NAME[=BODY]`"},
			&cli.StringSliceFlag{Name: "I", TakesFile: true, Usage: "look for includes in `DIR` too"},
			&cli.StringFlag{Name: "HV", Value: "2021", Usage: "the `YEAR` of the HLSL version"},
			&cli.BoolFlag{Name: "enable-16bit-types", Usage: "give half 16 bits, and enable int16_t and its kin"},
			&cli.BoolFlag{Name: "Zpr", Usage: "make matrices row major by default"},
			&cli.BoolFlag{Name: "Gis", Usage: "follow IEEE 754 strictly"},
			&cli.StringFlag{Name: "spirv-env", Value: "vulkan1.0", Usage: "the `ENV` of SPIR-V: vulkan1.0 to vulkan1.3"},
			&cli.IntFlag{Name: "wave-size", Usage: "give an AMD processor waves of `N` lanes: 32 or 64", DefaultText: "the processor's"},
			&cli.BoolFlag{Name: "O0", Usage: "do not optimise"},
		},
		Action: runCompile,
	}
}

func compileOptions(c *cli.Command) (opts compile.Options, err error) {
	opts.Target, opts.AMDGPU.WaveSize = c.String("target"), c.Int("wave-size")
	opts.HLSL = hlsl.Options{
		Entry: c.String("E"), Defines: c.StringSlice("D"), IncludeDirs: c.StringSlice("I"),
		Native16Bit: c.Bool("enable-16bit-types"), RowMajor: c.Bool("Zpr"), StrictFloat: c.Bool("Gis"),
	}
	opts.HLSL.Unoptimized, opts.SPIRV.Unoptimized = c.Bool("O0"), c.Bool("O0")
	if opts.HLSL.Version, err = hlsl.ParseVersion(c.String("HV")); err != nil {
		return opts, err
	}
	if opts.SPIRV.Target, err = spirv.ParseTarget(c.String("spirv-env")); err == nil && c.IsSet("T") {
		opts.HLSL.Profile, err = hlsl.ParseProfile(c.String("T"))
	}
	return opts, err
}

func runCompile(_ context.Context, c *cli.Command) error {
	opts, err := compileOptions(c)
	if err != nil {
		return usageError{err}
	}
	form := strings.ToLower(c.String("emit"))
	if !slices.Contains([]string{"binary", "yaml", "asm", "ir"}, form) {
		return usagef("--emit takes binary, yaml, asm or ir, not %q", form)
	}
	path, data, err := readSource(c.Args().Slice())
	if err != nil {
		return err
	}
	expectCompilation(data, opts)
	out, report, err := compileTo(form, displayName(path), data, opts)
	if len(report.Warnings) > 0 {
		warn(report.Warnings)
	}
	switch {
	case err != nil:
		return inFile(path, err)
	case form == "binary":
		return writeBinary(c.String("output"), out)
	}
	return writeOutput(c.String("output"), out)
}

// expectCompilation readies the heap, except for a shader that is too small to gain from it.
// One that needs include directories is seldom small.
func expectCompilation(source []byte, opts compile.Options) {
	if len(source) >= 32<<10 || len(opts.HLSL.IncludeDirs) > 0 {
		heap.ExpectCompilation(len(source))
	}
}

func compileTo(form, name string, data []byte, opts compile.Options) ([]byte, hlsl.Report, error) {
	if form == "ir" {
		text, report, err := compile.IR(name, data, opts)
		return []byte(text), report, err
	}
	result, err := compile.Compile(name, data, opts)
	if err != nil || form == "binary" {
		return result.Binary, result.Report, err
	}
	if form == "asm" {
		text, err := yamlconv.Disassemble(result.Binary)
		return []byte(text), result.Report, err
	}
	document, err := yamlconv.Dump(result.Binary, yamlconv.DumpOptions{Warn: warn})
	return document, result.Report, err
}
