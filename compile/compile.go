// Package compile turns shader source into a binary: a front end makes the IR, and a back end takes it.
package compile

import (
	"fmt"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/spirv"
	"github.com/gpuobj/gpuobj/container/source"
)

// The targets that are not AMD processors.
const (
	DXIL  = "dxil"
	SPIRV = "spirv"
)

// Options choose a target, and hold the options of each phase.
type Options struct {
	Target string
	HLSL   hlsl.Options
	SPIRV  spirv.Options
}

// Result is a compiled shader.
type Result struct {
	Binary []byte
	hlsl.Report
}

// FrontEnd returns the HLSL options with what the target implies filled in.
func (o *Options) FrontEnd() hlsl.Options {
	opts := o.HLSL
	opts.NarrowMinimum = o.Target == DXIL
	if o.Target == SPIRV {
		opts.SPIRV = [2]int{1, [...]int{0, 3, 4, 5, 6}[o.SPIRV.Target]}
	}
	return opts
}

// Compile compiles the contents of the named file.
func Compile(name string, data []byte, opts Options) (Result, error) {
	text, err := source.Decode(data)
	if err != nil {
		return Result{}, err
	}
	module, report, err := hlsl.Compile(name, text, opts.FrontEnd())
	result := Result{Report: report}
	if err != nil {
		return result, err
	}
	if opts.Target != SPIRV {
		return result, fmt.Errorf("the target %q is not supported", opts.Target)
	}
	out, err := spirv.Compile(module, opts.SPIRV)
	if err == nil {
		result.Binary, err = out.MarshalBinary()
	}
	return result, err
}
