package main

import (
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/spirv"
)

func (job *dxcJob) vulkanOptions() []option {
	o := &job.SPIRV
	return []option{
		{"spirv", "", false, "make SPIR-V, not DXIL", setTo(&job.Target, compile.SPIRV)},
		{"fspv-target-env", "ENV", false, "vulkan1.0 (default) to vulkan1.3", storeParsed(&o.Target, spirv.ParseTarget)},
		{"fspv-extension", "NAME", false, "allow only the extensions that are named", collect(&o.Extensions)},
		{"fspv-entrypoint-name", "NAME", false, "rename the entry point", store(&o.EntryName)},
		{"fspv-reflect", "", false, "keep semantics and types for reflection", enable(&o.Reflect)},
		{"fspv-debug", "WHAT", false, "keep the sources (file, source), or line numbers too (line, as -Zi does)", job.vulkanDebug},
		{"fspv-flatten-resource-arrays", "", false, "give each element of an array a binding of its own", enable(&o.FlattenArrays)},
		{"fspv-preserve-bindings", "", false, "keep unused resources", enable(&o.PreserveBindings)},
		{"fspv-preserve-interface", "", false, "keep unused stage variables", enable(&o.PreserveInterface)},
		{"fspv-use-unknown-image-format", "", false, "give storage images no format", enable(&o.UnknownImageFormat)},
		{"fspv-enable-maximal-reconvergence", "", false, "ask for maximal reconvergence", enable(&o.MaximalReconvergence)},
		{"fspv-use-legacy-buffer-matrix-order", "", false, "load and store raw matrices by rows", enable(&job.HLSL.RawRowMajor)},
		{"fvk-use-gl-layout", "", false, "lay buffers out as std140 and std430", setTo(&o.Layout, spirv.GLLayout)},
		{"fvk-use-dx-layout", "", false, "lay buffers out as Direct3D does", setTo(&o.Layout, spirv.DXLayout)},
		{"fvk-use-scalar-layout", "", false, "align buffer members to their scalars", setTo(&o.Layout, spirv.ScalarLayout)},
		{"Vd", "", false, "allow buffer layouts that Vulkan's validator refuses", enable(&o.UncheckedLayout)},
		{"fvk-invert-y", "", false, "negate the y of SV_Position on output", enable(&o.InvertY)},
		{"fvk-use-dx-position-w", "", false, "give pixel shaders Direct3D's w", enable(&o.InvertW)},
		{"fvk-support-nonzero-base-instance", "", false, "count SV_InstanceID from zero", enable(&o.NonzeroBaseInstance)},
		{"fvk-support-nonzero-base-vertex", "", false, "count SV_VertexID from zero", enable(&o.NonzeroBaseVertex)},
		{"fvk-stage-io-order", "alpha|decl", false, "the order of locations", storeParsed(&o.AlphabeticalIO, eitherOf("decl", "alpha"))},
		{"fvk-b-shift", "AMOUNT SPACE|all", false, "shift the bindings of b registers", job.shift('b')},
		{"fvk-t-shift", "AMOUNT SPACE|all", false, "shift the bindings of t registers", job.shift('t')},
		{"fvk-s-shift", "AMOUNT SPACE|all", false, "shift the bindings of s registers", job.shift('s')},
		{"fvk-u-shift", "AMOUNT SPACE|all", false, "shift the bindings of u registers", job.shift('u')},
		{"fvk-auto-shift-bindings", "", false, "shift resources with no register too", enable(&o.AutoShift)},
		{"fvk-bind-register vkbr", "REGISTER SPACE BINDING SET", false, "bind one register", job.bindRegister},
		{"fvk-bind-globals", "BINDING SET", false, "bind $Globals", storeParsed(&o.Globals, parseSlot)},
		{"fvk-bind-resource-heap", "BINDING SET", false, "bind the resource heap", storeParsed(&o.ResourceHeap, parseSlot)},
		{"fvk-bind-sampler-heap", "BINDING SET", false, "bind the sampler heap", storeParsed(&o.SamplerHeap, parseSlot)},
		{"fvk-bind-counter-heap", "BINDING SET", false, "bind the heap's counters", storeParsed(&o.CounterHeap, parseSlot)},
		{"auto-binding-space", "SPACE", false, "the space of resources that name none", job.bindingSpace},
		{names: "fspv-reduce-load-size fspv-fix-func-call-arguments"},
	}
}

// parsePair reads two numbers with a space between them.
func parsePair(text string) (first, second uint32, err error) {
	left, right, _ := strings.Cut(text, " ")
	if first, err = parseUint32(left); err == nil {
		second, err = parseUint32(right)
	}
	return first, second, err
}

func parseSlot(text string) (*spirv.Slot, error) {
	binding, set, err := parsePair(text)
	return &spirv.Slot{Set: set, Binding: binding}, err
}

func (job *dxcJob) shift(class byte) func(string) error {
	return func(text string) error {
		text, all := strings.CutSuffix(text, " all")
		if all {
			text += " 0"
		}
		amount, set, err := parsePair(text)
		job.SPIRV.Shifts = append(job.SPIRV.Shifts, spirv.Shift{Class: class, Amount: amount, Set: set, AllSets: all})
		return err
	}
}

func (job *dxcJob) bindRegister(text string) error {
	var r spirv.RegisterSlot
	_, err := fmt.Sscanf(text, "%c%d %d %d %d", &r.Class, &r.Register, &r.Space, &r.Slot.Binding, &r.Slot.Set)
	if err != nil || !strings.ContainsRune("btsu", rune(r.Class)) {
		return fmt.Errorf("expected a register and three numbers, as in t2 0 5 1, found %q", text)
	}
	job.SPIRV.Registers = append(job.SPIRV.Registers, r)
	return nil
}

// vulkanDebug takes one value of -fspv-debug. As in dxc, each implies the ones before it.
func (job *dxcJob) vulkanDebug(what string) error {
	switch what {
	case "line":
		job.SPIRV.Lines = true
		fallthrough
	case "file", "source":
		job.EmbedSources = true
		return nil
	}
	return fmt.Errorf("%q is not supported: choose from file, source and line", what)
}

// settleVulkan gives SPIR-V the flags that it shares with DXIL.
func (job *dxcJob) settleVulkan() error {
	if job.DXIL.PackOptimized {
		return usagef("-pack-optimized is not supported with -spirv")
	}
	if d := job.directX; d.database != "" || d.reflection != "" || d.rootSignature != "" {
		return usagef("-Fd, -Fre and -Frs are not supported with -spirv")
	}
	if job.directX.debug && !job.EmbedSources {
		job.EmbedSources, job.SPIRV.Lines = true, true
	}
	job.SPIRV.Denormals = job.DXIL.Denorm
	return nil
}
