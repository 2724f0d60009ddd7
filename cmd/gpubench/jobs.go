package main

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/yamlconv"
	"github.com/gpuobj/gpuobj/yamlconv/inspect"
)

// job is one piece of work, done in three ways.
type job struct {
	name      string
	command   string // gpuobj's arguments
	reference string // the fastest other tool's command line, if there is one
	api       func(inputs [][]byte) error
}

func (j job) inputs() []string { return filesIn(j.command) }

func jobs() []job {
	all := []job{
		{"dump DXIL", "dump a.dxil", "dxc -dumpbin a.dxil", dump(false)},
		{"dump SPIR-V", "dump a.spv", "spirv-dis a.spv", dump(false)},
		{"dump AMDGPU", "dump a.hsaco", "llvm-objdump -d a.hsaco", dump(false)},
		{"dump tiny kernels", "dump a.tiny.hsaco", "", dump(false)},
		{"build DXIL", "build a.dxil.yaml -o out", "", build(false)},
		{"build SPIR-V", "build a.spv.yaml -o out", "spirv-as a.spvasm -o out", build(false)},
		{"build AMDGPU", "build a.hsaco.yaml -o out", "llvm-mc -triple=amdgcn -mcpu=gfx1100 -filetype=obj a.s -o out", build(false)},
		{"build tiny kernels", "build a.tiny.hsaco.yaml -o out", "", build(false)},
		dropIn("obj2yaml", "obj2yaml a.dxil", dump(true)),
		dropIn("yaml2obj", "yaml2obj a.llvm.yaml -o out", build(true)),
		dropIn("HLSL to DXIL", "dxc -T cs_6_0 a.hlsl -Fo out", compileHLSL(compile.DXIL)),
		dropIn("HLSL to SPIR-V", "dxc -T cs_6_0 -spirv a.hlsl -Fo out", compileHLSL(compile.SPIRV)),
		{"HLSL to AMDGPU", "compile a.hlsl --target gfx1100 -T cs_6_0 -o out", "", compileHLSL("gfx1100")},
		dropIn("LLVM IR to AMDGPU", "llc -mcpu=gfx1100 -filetype=obj a.ll -o out", func(in [][]byte) error {
			return failure(compile.Compile("a.ll", in[0], compile.Options{Target: "gfx1100"}))
		}),
	}
	for _, f := range [...]struct{ name, extension string }{{"DXIL", "dxil"}, {"SPIR-V", "spv"}, {"AMDGPU", "hsaco"}} {
		a, b := "a."+f.extension, "b."+f.extension
		all = append(all,
			job{"info " + f.name, "info " + a, "", func(in [][]byte) error { return failure(inspect.Summarize(in[0])) }},
			job{"check " + f.name, "check " + a, "", func(in [][]byte) error { return failure(inspect.Check(in[0])) }},
			job{"diff " + f.name, "diff " + a + " " + b, "", func(in [][]byte) error { return failure(yamlconv.Diff(in[0], in[1])) }})
	}
	return append(all, extract("DXIL", "a.dxil", "DXIL"), extract("AMDGPU", "a.hsaco", ".text"))
}

// dropIn is a job whose command line suits the original tool too.
func dropIn(name, command string, api func([][]byte) error) job {
	return job{name, command, command, api}
}

func extract(format, file, part string) job {
	return job{"extract " + format, "extract " + file + " --part " + part + " -o out", "", func(in [][]byte) error {
		return failure(inspect.Extract(in[0], inspect.Selection{Part: part}))
	}}
}

func failure[T any](_ T, err error) error { return err }

func dump(llvm bool) func([][]byte) error {
	return func(in [][]byte) error { return failure(yamlconv.Dump(in[0], yamlconv.DumpOptions{LLVM: llvm})) }
}

func build(llvm bool) func([][]byte) error {
	return func(in [][]byte) error { return failure(yamlconv.Build(in[0], yamlconv.BuildOptions{LLVM: llvm})) }
}

func compileHLSL(target string) func([][]byte) error {
	return func(in [][]byte) error {
		profile, err := hlsl.ParseProfile("cs_6_0")
		if err != nil {
			return err
		}
		return failure(compile.Compile("a.hlsl", in[0], compile.Options{Target: target, HLSL: hlsl.Options{Profile: profile}}))
	}
}

// filesIn returns the inputs among arguments. Their names start with "a." or "b.".
func filesIn(args string) (names []string) {
	for arg := range strings.FieldsSeq(args) {
		if strings.HasPrefix(arg, "a.") || strings.HasPrefix(arg, "b.") {
			names = append(names, arg)
		}
	}
	return names
}
