package main

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// sample is a folder of inputs of one size, each made when it is first read.
type sample struct {
	folder string
	size   int // 1 is a typical small file, and 100 about the largest that real projects ship
	gpuobj string
}

func (b *bench) sample(scratch string, size int) sample {
	return sample{filepath.Join(scratch, strconv.Itoa(size)), size, b.gpuobj}
}

// sources write the texts that all other inputs come from.
var sources = map[string]func(size int) string{
	"a.hlsl": shader, "a.long.hlsl": longShader, "a.ll": kernel, "a.s": assembly, "a.yaml": codeObject, "a.tiny.yaml": tinyKernels,
}

// recipes give the arguments with which gpuobj prints an input. Each b differs from its a in one constant.
var recipes = map[string]string{
	"a.dxil":            "dxc a.long.hlsl -T cs_6_0 -Qstrip_reflect -Fo -",
	"b.dxil":            "dxc a.long.hlsl -T cs_6_0 -Qstrip_reflect -Fo - -D GAIN=7",
	"a.spv":             "compile a.hlsl --target spirv -T cs_6_0 --O0",
	"b.spv":             "compile a.hlsl --target spirv -T cs_6_0 --O0 -D GAIN=7",
	"a.hsaco":           "build a.yaml",
	"b.hsaco":           "build a.yaml -D GAIN=7",
	"a.tiny.hsaco":      "build a.tiny.yaml",
	"a.tiny.hsaco.yaml": "dump a.tiny.hsaco",
	"a.dxil.yaml":       "dump a.dxil",
	"a.spv.yaml":        "dump a.spv",
	"a.hsaco.yaml":      "dump a.hsaco",
	"a.llvm.yaml":       "obj2yaml a.dxil",
	"a.shape":           "build a.shape.source",
	"a.shape.yaml":      "dump a.shape",
	"a.spvasm":          "disasm a.spv",
}

func (s sample) read(names []string) (contents [][]byte, err error) {
	for _, name := range names {
		data, err := os.ReadFile(filepath.Join(s.folder, name))
		if err != nil {
			if data, err = s.make(name); err != nil {
				return nil, err
			}
			if err := s.write(name, data); err != nil {
				return nil, err
			}
		}
		contents = append(contents, data)
	}
	return contents, nil
}

func (s sample) write(name string, data []byte) error {
	return cmp.Or(os.MkdirAll(s.folder, 0o777), os.WriteFile(filepath.Join(s.folder, name), data, 0o666))
}

func (s sample) make(name string) ([]byte, error) {
	if write := sources[name]; write != nil {
		return []byte(write(s.size)), nil
	}
	if _, err := s.read(filesIn(recipes[name])); err != nil {
		return nil, err
	}
	return s.output(s.gpuobj, strings.Fields(recipes[name])...)
}
