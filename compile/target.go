package compile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// The targets that are not AMD processors.
const (
	DXIL  = "dxil"
	SPIRV = "spirv"
)

const targetChoices = "dxil, spirv, or an AMD processor such as gfx1100"

func isAMD(target string) bool {
	name, _, _ := strings.Cut(target, ":") // features may follow, as in gfx90a:xnack-
	return isa.ProcessorNamed(name) != nil
}

func checkTarget(target string) error {
	if target != "" && target != DXIL && target != SPIRV && !isAMD(target) {
		return fmt.Errorf("unknown target %q; expected %s", target, targetChoices)
	}
	return nil
}

// targetOf returns the target of LLVM IR, which has to suit the module's triple since
// its intrinsics do. asked may be empty.
func targetOf(m *ir.Module, asked string) (string, error) {
	arch, _, _ := strings.Cut(m.Triple, "-")
	switch {
	case m.Shader != nil && asked != "": // a shader's IR, as printed by IR, suits any
		return asked, nil
	case asked == SPIRV:
		return "", errors.New("LLVM IR cannot be compiled to SPIR-V, only HLSL")
	case strings.HasPrefix(arch, DXIL) && !isAMD(asked):
		return DXIL, nil
	case IsAMDGPU(m.Triple) && asked != DXIL:
		if asked = cmp.Or(asked, ProcessorOf(m)); !isAMD(asked) {
			return "", errors.New("the module names no known processor; give a target such as gfx1100")
		}
		return asked, nil
	case arch == "" && asked == "":
		return "", errors.New("the module has no target triple, and no target was given")
	case arch == "":
		return asked, nil
	}
	return "", fmt.Errorf("LLVM IR for %q cannot be compiled to %s", m.Triple, cmp.Or(asked, "a GPU"))
}

// IsAMDGPU reports whether a triple is for AMD's processors, under their old name or that of LLVM 23.
func IsAMDGPU(triple string) bool {
	arch, _, _ := strings.Cut(triple, "-")
	return arch == "amdgcn" || strings.HasPrefix(arch, "amdgpu")
}

// ProcessorOf returns the processor that a module's functions or its triple ask for, or "".
func ProcessorOf(m *ir.Module) string {
	for _, f := range m.Funcs {
		if name, ok := f.Attrs.OfFunc().Get("target-cpu"); ok {
			return name
		}
	}
	arch, _, _ := strings.Cut(m.Triple, "-")
	version, named := strings.CutPrefix(arch, "amdgpu")
	switch major, minor, _ := strings.Cut(version, "."); {
	case !named || major == "":
		return ""
	case len(minor) == 2: // amdgpu9.0a
		return "gfx" + major + minor
	}
	return "gfx" + strings.ReplaceAll(version, ".", "-") + "-generic"
}
