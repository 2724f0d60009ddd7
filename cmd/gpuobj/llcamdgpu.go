package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// amdgpuFlags are the llc drop-in's options for AMDGPU.
type amdgpuFlags struct {
	arch, processor, settings string
	waveSize, version         int
}

func (f *amdgpuFlags) options() []option {
	return []option{
		{"march", "ARCH", false, "replace the architecture in the triple, as in amdgcn", store(&f.arch)},
		{"mcpu", "NAME", false, "compile for an AMD processor, such as gfx1100", store(&f.processor)},
		{"mattr", "+A,-B", false, "turn wavefrontsize32, wavefrontsize64, xnack or sramecc on or off", f.setAttributes},
		{"amdhsa-code-object-version", "N", false, "write code object version 5 or 6", storeNumber(&f.version)},
		// These choose among LLVM's own ways to the same result.
		{names: "global-isel new-reg-bank-select early-live-intervals amdgpu-enable-delay-alu amdgpu-enable-vopd"},
		{names: "global-isel-abort amdgpu-nsa-threshold", value: "N"},
	}
}

func (f *amdgpuFlags) setAttributes(list string) error {
	for attribute := range strings.SplitSeq(list, ",") {
		name, sign := strings.TrimLeft(attribute, "+-"), "+"
		if strings.HasPrefix(attribute, "-") {
			sign = "-"
		}
		switch name + sign {
		case "wavefrontsize32+", "wavefrontsize64-":
			f.waveSize = 32
		case "wavefrontsize64+", "wavefrontsize32-":
			f.waveSize = 64
		case "xnack+", "xnack-", "sramecc+", "sramecc-":
			f.settings += ":" + name + sign
		case "+":
		default:
			return fmt.Errorf("the attribute %s is not supported", attribute)
		}
	}
	return nil
}

// apply completes a module's triple, and reports whether the module is for AMDGPU.
func (f *amdgpuFlags) apply(m *ir.Module, opts *compile.Options) bool {
	arch, rest, _ := strings.Cut(m.Triple, "-")
	if arch = cmp.Or(f.arch, arch); f.arch != "" {
		m.Triple = strings.TrimSuffix(arch+"-"+rest, "-")
	}
	if processor := cmp.Or(f.processor, compile.ProcessorOf(m)); processor != "" {
		opts.Target = processor + f.settings
	}
	opts.AMDGPU.Relocatable, opts.AMDGPU.WaveSize, opts.AMDGPU.Version = true, f.waveSize, f.version
	return compile.IsAMDGPU(arch) || arch == "" && f.processor != ""
}

func amdgpuAssembly(m *ir.Module, opts compile.Options) ([]byte, error) {
	program, err := compile.AMDGPU(m, opts)
	if err != nil {
		return nil, err
	}
	return program.Assembly()
}
