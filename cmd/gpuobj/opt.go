package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/container/source"
)

// The passes of LLVM's opt that have a counterpart.
const (
	passMetadata  = "dxil-translate-metadata"
	passFlags     = "print-dx-shader-flags"
	passSignature = "print<dxil-signature>"
)

func optimizer(args []string) error {
	var (
		output, triple string
		passes         []string
		text, quiet    bool
	)
	addPasses := func(list string) error {
		for pass := range strings.SplitSeq(list, ",") {
			if pass != passMetadata && pass != passFlags && pass != passSignature {
				return fmt.Errorf("the pass %q is not supported: only %s, %s and %s are", pass, passMetadata, passFlags,
					passSignature)
			}
			passes = append(passes, pass)
		}
		return nil
	}
	files, err := parseOptions("-S [OPTION...] [FILE]", []option{
		{"S", "", false, "write the module as text", enable(&text)},
		{"disable-output", "", false, "write no module", enable(&quiet)},
		{"o", "FILE", false, "write to FILE, not standard output", store(&output)},
		{"mtriple", "TRIPLE", false, "replace the module's target triple", store(&triple)},
		{"passes p", "LIST", false, "any of " + passMetadata + ", " + passFlags + " and " + passSignature, addPasses},
		{passMetadata, "", false, "lower the module to DXIL, with its metadata", func(string) error {
			return addPasses(passMetadata)
		}},
	}, args)
	if err != nil {
		return err
	}
	if !text && !quiet {
		return usagef("writing bitcode is not supported; give -S or -disable-output")
	}
	path, m, err := readModule(files, triple)
	if err != nil {
		return err
	}
	listing := llvm.Print(m)
	if len(passes) > 0 {
		program, err := dxil.Lower(m, dxil.Options{Unoptimized: true})
		if err != nil {
			return inFile(path, err)
		}
		printAnalyses(program, passes)
		if slices.Contains(passes, passMetadata) {
			listing = program.Text()
		}
	}
	if quiet {
		return nil
	}
	return writeOutput(output, []byte(listing))
}

// printAnalyses writes to standard error, as LLVM's printing passes do.
func printAnalyses(program *dxil.Program, passes []string) {
	for _, pass := range passes {
		report := ""
		switch pass {
		case passFlags:
			report = program.ShaderFlags()
		case passSignature:
			report = program.Signatures()
		}
		for line := range strings.Lines(report) {
			fmt.Fprintln(os.Stderr, source.Printable(strings.TrimSuffix(line, "\n")))
		}
	}
}
