package main

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/llvm"
)

func llvmDis(args []string) error {
	var output string
	files, err := parseOptions("[OPTION...] [FILE...]", []option{
		{names: "o", value: "FILE", joined: true, help: "write to FILE; without it, x.bc gives x.ll", set: store(&output)},
		{names: "f"},
		{names: "color"},
	}, args)
	switch {
	case err != nil:
		return err
	case len(files) == 0:
		files = []string{"-"}
	case len(files) > 1 && output != "":
		return usagef("-o cannot be used with several input files")
	}
	for _, path := range files {
		target := output
		if target == "" && !isStandard(path) {
			target = strings.TrimSuffix(path, ".bc") + ".ll"
		}
		if err := disassembleBitcode(path, target); err != nil {
			return err
		}
	}
	return nil
}

func disassembleBitcode(path, output string) error {
	data, err := readInput(path)
	if err != nil {
		return err
	}
	listing, err := llvm.Disassemble(data)
	if err != nil {
		return inFile(path, err)
	}
	return writeOutput(output, []byte(listing.Text))
}
