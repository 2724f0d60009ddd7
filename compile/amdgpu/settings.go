package amdgpu

// This file reads what a module says of its target.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

func abiOf(triple string) hsaco.ABI {
	switch {
	case triple == "" || strings.Contains(triple, "-amdhsa"):
		return hsaco.HSA
	case strings.Contains(triple, "-amdpal"):
		return hsaco.PAL
	case strings.Contains(triple, "-mesa3d"):
		return hsaco.Mesa
	}
	return hsaco.NoABI
}

// versionOf returns the code object version among a module's flags, or 0.
func versionOf(m *ir.Module) int {
	for _, flag := range m.NamedMetadata("llvm.module.flags") {
		if flag != nil && len(flag.Ops) == 3 && flag.Ops[1] != nil && flag.Ops[1].Text == "amdhsa_code_object_version" {
			version, _ := flag.Ops[2].Int()
			return int(version / 100)
		}
	}
	return 0
}

// asksFor reports whether a function that is meant for a processor has a feature such as +xnack.
func asksFor(m *ir.Module, p *isa.Processor, feature string) bool {
	return slices.ContainsFunc(m.Funcs, func(f *ir.Function) bool { return hasFeature(f, p, feature) })
}

func hasFeature(f *ir.Function, p *isa.Processor, feature string) bool {
	features, _ := f.Attrs.OfFunc().Get("target-features")
	cpu, _ := f.Attrs.OfFunc().Get("target-cpu")
	return (cpu == "" || cpu == p.Name) && strings.Contains(features, feature)
}

// settingOf returns what the source asks of a feature such as xnack.
func settingOf(m *ir.Module, p *isa.Processor, feature isa.Feature, name string) hsaco.Setting {
	switch {
	case !p.Has(feature):
	case asksFor(m, p, "+"+name):
		return hsaco.On
	case asksFor(m, p, "-"+name):
		return hsaco.Off
	}
	return hsaco.Any
}

// waveSizeOf returns the number of lanes that the source asks for, or 0.
func waveSizeOf(m *ir.Module, p *isa.Processor) int {
	if m.Shader != nil {
		for _, entry := range m.Shader.Entries {
			if least, preferred := entry.WaveSize[0], entry.WaveSize[2]; least == 64 || preferred == 64 {
				return 64
			}
		}
	}
	if asksFor(m, p, "+wavefrontsize64") {
		return 64
	}
	return 0
}

// checkWaveSizes refuses a function that asks for 32 lanes where another has got the whole module 64.
func checkWaveSizes(funcs []*ir.Function, t *isa.Target) error {
	for _, f := range funcs {
		if t.WaveSize > t.DefaultWaveSize() && hasFeature(f, t.Processor, "+wavefrontsize32") {
			return locate(f, errors.New("it asks for waves of 32 lanes and another function for 64, but a module has one size"))
		}
	}
	return nil
}

// checkRequests refuses what a module asks of the driver or the loader, and the object would not pass on.
func checkRequests(m *ir.Module) error {
	for _, g := range m.Globals {
		if name := g.Name(); (name == "llvm.global_ctors" || name == "llvm.global_dtors") && g.Content.Len > 0 {
			return m.Errorf(g.Pos, "constructors and destructors of variables (%s) are not supported", name)
		}
	}
	for _, name := range [...]string{"amdgpu.pal.metadata", "amdgpu.pal.metadata.msgpack"} {
		if len(m.NamedMetadata(name)) > 0 {
			return fmt.Errorf("a module's own PAL metadata (!%s) is not supported", name)
		}
	}
	return nil
}
