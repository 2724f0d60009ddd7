package main

import (
	"fmt"

	"github.com/gpuobj/gpuobj/yamlconv"
)

// These two print no warnings, since LLVM's tests pipe standard error along.

func obj2yaml(args []string) error {
	var output string
	files, err := parseOptions("[OPTION...] [FILE]", []option{
		{names: "o", value: "FILE", joined: true, help: "write to FILE, not standard output", set: store(&output)},
	}, args)
	if err != nil {
		return err
	}
	path, data, err := readOneInput(files)
	if err != nil {
		return err
	}
	doc, err := yamlconv.DumpText(data, yamlconv.DumpOptions{LLVM: true})
	if err != nil {
		return inFile(path, err)
	}
	return writeContent(output, doc)
}

func yaml2obj(args []string) error {
	var (
		output     string
		maxSize    int
		preprocess bool
		opts       = yamlconv.BuildOptions{LLVM: true, Document: 1, Defines: map[string]string{}, Includes: true}
	)
	define := func(definition string) error { return defineMacro(opts.Defines, definition) }
	files, err := parseOptions("[OPTION...] [FILE]", []option{
		{names: "o", value: "FILE", joined: true, help: "write to FILE, not standard output", set: store(&output)},
		{names: "D", value: "NAME=VALUE", joined: true, help: "replace the macro [[NAME]]", set: define},
		{names: "E", help: "only replace the macros, and print the text", set: enable(&preprocess)},
		{names: "docnum", value: "N", help: "build document N, from 1", set: storeNumber(&opts.Document)},
		{names: "max-size", value: "N", help: "refuse an output of more than N bytes", set: storeNumber(&maxSize)},
	}, args)
	if err != nil {
		return err
	}
	if opts.Document == 0 {
		return usagef("--docnum counts from 1")
	}
	path, text, err := readOneInput(files)
	if err != nil {
		return err
	}
	opts.File = displayName(path)
	if preprocess {
		expanded, err := yamlconv.Preprocess(text, opts)
		if err != nil {
			return inFile(path, err)
		}
		return writeOutput(output, []byte(expanded))
	}
	data, err := yamlconv.Build(text, opts)
	if err != nil {
		return inFile(path, err)
	}
	if maxSize > 0 && len(data) > maxSize {
		return fmt.Errorf("the output has %d bytes, and --max-size allows %d", len(data), maxSize)
	}
	return writeBinary(output, data)
}
