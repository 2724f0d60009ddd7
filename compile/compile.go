// Package compile turns shader source into a binary. A front end (HLSL, or LLVM IR as
// text or bitcode) makes the IR, and the target's back end takes it.
package compile

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu"
	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/compile/spirv"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/dxbc"
)

// Options choose a target, and hold the options of each phase.
type Options struct {
	// Target is DXIL, SPIRV, or an AMD processor such as "gfx1100". LLVM IR may leave
	// it to the module's triple.
	Target string

	HLSL  hlsl.Options
	SPIRV spirv.Options
	DXIL  dxil.Options
	// AMDGPU takes its Target from the one above.
	AMDGPU amdgpu.Options

	// EmbedSources fills DXIL.Sources and SPIRV.Sources with the files that the front end reads.
	EmbedSources bool
}

// Result is a compiled shader.
type Result struct {
	Binary []byte
	hlsl.Report
}

// Compile compiles the contents of the named file. The source is LLVM IR if the name
// ends in .ll or .bc, or if it has no extension and there is no HLSL profile.
func Compile(name string, data []byte, opts Options) (Result, error) {
	m, report, err := load(name, data, &opts)
	if err != nil {
		return Result{Report: report}, err
	}
	if opts.EmbedSources {
		opts.DXIL.Sources = SourceFiles(report)
		for _, s := range report.Sources {
			opts.SPIRV.Sources = append(opts.SPIRV.Sources, spirv.Source(s))
		}
	}
	binary, err := generate(m, opts)
	return Result{binary, report}, err
}

// IR is Compile, but stops before the back end and gives the IR as text.
func IR(name string, data []byte, opts Options) (string, hlsl.Report, error) {
	m, report, err := load(name, data, &opts)
	if err == nil && !opts.HLSL.Unoptimized {
		err = opt.Optimize(m, opt.Options{Structured: opts.Target == SPIRV})
	}
	if err != nil {
		return "", report, err
	}
	return llvm.Print(m), report, nil
}

// load runs the front end, and settles opts.Target.
func load(name string, data []byte, opts *Options) (*ir.Module, hlsl.Report, error) {
	opts.Target = strings.ToLower(opts.Target)
	if err := checkTarget(opts.Target); err != nil {
		return nil, hlsl.Report{}, err
	}
	hasProfile := opts.HLSL.Profile != hlsl.Profile{}
	if ext := strings.ToLower(filepath.Ext(name)); ext == ".ll" || ext == ".bc" || ext == "" && !hasProfile {
		m, err := LoadLLVM(name, data)
		if err == nil {
			opts.Target, err = targetOf(m, opts.Target)
		}
		return m, hlsl.Report{}, err
	}
	text, err := source.Decode(data)
	switch {
	case err != nil:
		return nil, hlsl.Report{}, err
	case !hasProfile:
		return nil, hlsl.Report{}, errors.New("HLSL needs a profile, such as ps_6_0")
	case opts.Target == "":
		return nil, hlsl.Report{}, fmt.Errorf("HLSL needs a target: %s", targetChoices)
	}
	return hlsl.Compile(name, text, opts.FrontEnd())
}

// LoadLLVM reads LLVM IR, as text or as bitcode.
func LoadLLVM(name string, data []byte) (*ir.Module, error) {
	if container.Detect(data) == container.Bitcode {
		return bitcode.Load(data)
	}
	text, err := source.Decode(data)
	if err != nil {
		return nil, err
	}
	return llvm.Parse(name, text)
}

// FrontEnd returns the HLSL options with what the target implies filled in.
func (o *Options) FrontEnd() hlsl.Options {
	opts := o.HLSL
	opts.NarrowMinimum, opts.DXILMatrices = o.Target == DXIL, o.Target == DXIL
	if o.Target == SPIRV {
		opts.SPIRV = [2]int{1, [...]int{0, 3, 4, 5, 6}[o.SPIRV.Target]}
	}
	return opts
}

// SourceFiles returns the files that a compilation read, as a DirectX container holds them.
func SourceFiles(report hlsl.Report) (files []dxbc.SourceFile) {
	for _, s := range report.Sources {
		files = append(files, dxbc.SourceFile{Name: s.Name, Content: s.Text})
	}
	return files
}

// Module compiles a module of LLVM IR for the target that its triple names, and uses it up.
func Module(m *ir.Module, opts Options) (binary []byte, err error) {
	if opts.Target, err = targetOf(m, opts.Target); err != nil {
		return nil, err
	}
	return generate(m, opts)
}

// AMDGPU is Module for an AMD processor, with a result that can be printed as assembly too.
func AMDGPU(m *ir.Module, opts Options) (program *amdgpu.Program, err error) {
	if opts.AMDGPU.Target, err = targetOf(m, opts.Target); err != nil {
		return nil, err
	}
	return amdgpu.Compile(m, opts.AMDGPU)
}

// generate runs the back end.
func generate(m *ir.Module, opts Options) ([]byte, error) {
	if opts.Target == DXIL {
		opts.DXIL.Unoptimized = opts.DXIL.Unoptimized || opts.HLSL.Unoptimized
		c, err := dxil.Compile(m, opts.DXIL)
		if err != nil {
			return nil, err
		}
		return c.MarshalBinary()
	}
	if opts.Target != SPIRV {
		program, err := AMDGPU(m, opts)
		if err != nil {
			return nil, err
		}
		return program.Object.MarshalBinary()
	}
	opts.SPIRV.StrictFloat = opts.SPIRV.StrictFloat || opts.HLSL.StrictFloat
	module, err := spirv.Compile(m, opts.SPIRV)
	if err != nil {
		return nil, err
	}
	return module.MarshalBinary()
}
