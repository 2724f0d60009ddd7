package main

import (
	"cmp"

	"github.com/gpuobj/gpuobj/cmd/gpuobj/internal/heap"
	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/yamlconv"
)

func llc(args []string) error {
	var output, triple string
	var amd amdgpuFlags
	fileType := "asm"
	opts := compile.Options{DXIL: dxil.Options{Unoptimized: true}}
	files, err := parseOptions("[OPTION...] [FILE]", append([]option{
		{"o", "FILE", false, "write to FILE; without it, x.ll gives x.s or x.o", store(&output)},
		{"mtriple", "TRIPLE", false, "replace the module's target triple", store(&triple)},
		{"filetype", "TYPE", false, "what to write: asm (default), obj or null", store(&fileType)},
		{names: "O0 O1 O2 O3 verify-machineinstrs"},
	}, amd.options()...), args)
	if err != nil {
		return err
	}
	if fileType != "asm" && fileType != "obj" && fileType != "null" {
		return usagef("--filetype is asm, obj or null, not %q", fileType)
	}
	path, m, err := readModule(files, triple)
	if err != nil {
		return err
	}
	if amd.apply(m, &opts) && fileType == "asm" {
		text, err := amdgpuAssembly(m, opts)
		if err != nil {
			return inFile(path, err)
		}
		return writeOutput(cmp.Or(output, withExtension(path, ".s")), text)
	}
	binary, err := compile.Module(m, opts)
	switch {
	case err != nil || fileType == "null":
		return inFile(path, err)
	case fileType == "obj":
		return writeBinary(cmp.Or(output, withExtension(path, ".o")), binary)
	}
	text, err := yamlconv.Disassemble(binary)
	if err != nil {
		return err
	}
	return writeOutput(cmp.Or(output, withExtension(path, ".s")), []byte(text))
}

// readModule reads the only input as LLVM IR. A triple that is given replaces the module's.
func readModule(files []string, triple string) (string, *ir.Module, error) {
	path, data, err := readSource(files)
	if err != nil {
		return path, nil, err
	}
	heap.ExpectCompilation(len(data))
	m, err := compile.LoadLLVM(displayName(path), data)
	if err != nil {
		return path, nil, inFile(path, err)
	}
	m.Triple = cmp.Or(triple, m.Triple)
	return path, m, nil
}
