package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/spirv"
)

// setTo returns an option's set function that stores a fixed value.
func setTo[T any](to *T, value T) func(string) error {
	return func(string) error {
		*to = value
		return nil
	}
}

// storeParsed is store for a value that parse reads.
func storeParsed[T any](to *T, parse func(string) (T, error)) func(string) error {
	return func(value string) (err error) {
		*to, err = parse(value)
		return err
	}
}

func (job *dxcJob) languageOptions() []option {
	o := &job.HLSL
	return []option{
		{"T", "PROFILE", true, "the stage and shader model, such as ps_6_0 or lib_6_3", store(&job.profile)},
		{"E", "NAME", true, "the entry point (default main)", store(&o.Entry)},
		{"D", "NAME[=BODY]", true, "define a macro", collect(&o.Defines)},
		{"I", "DIR", true, "look for includes in DIR too", collect(&o.IncludeDirs)},
		{"HV", "YEAR", true, "2016, 2017, 2018, 2021 (default) or 202x", storeParsed(&o.Version, hlsl.ParseVersion)},
		{"enable-16bit-types", "", false, "give half 16 bits, and enable int16_t and its kin", enable(&o.Native16Bit)},
		{"Zpr", "", false, "make matrices row major by default", enable(&o.RowMajor)},
		{"Zpc", "", false, "make matrices column major by default", setTo(&o.RowMajor, false)},
		{"Gis", "", false, "follow IEEE 754 strictly", enable(&o.StrictFloat)},
		{"O0 Od fcgl", "", false, "do not optimise", job.optimize(false)},
		{"O1 O2 O3", "", false, "optimise (the default; the levels are the same)", job.optimize(true)},
		{"rootsig-define", "MACRO", false, "take the root signature from a macro", store(&o.RootSignatureMacro)},
		{"WX Werror", "", false, "treat warnings as errors", enable(&o.WarningsAsErrors)},
		{"no-warnings w", "", false, "print no warnings", enable(&o.NoWarnings)},
		{"W", "NAME", true, "", job.warningGroup},
		{"default-linkage", "internal|external", false, "whether a library exports the functions that do not say",
			storeParsed(&o.ExportAll, eitherOf("internal", "external"))},
		{names: "encoding fdiagnostics-format ferror-limit opt-enable opt-disable", value: "VALUE"},
		{names: "nologo Ges Gfa Gfp Vd Cc Ni No Lx Qunused-arguments enable_unbounded_descriptor_tables " +
			"ffinite-math-only fnew-inlining-behavior enable-lifetime-markers disable-lifetime-markers " +
			"force-zero-store-lifetimes " +
			"fdiagnostics-show-option fno-diagnostics-show-option fno-color-diagnostics fdisable-loc-tracking"},
	}
}

// warningGroup takes clang's -Wname and -Wno-name. Only the warnings that there are here have an effect.
func (job *dxcJob) warningGroup(name string) error {
	if group, off := strings.CutPrefix(name, "no-"); off {
		job.HLSL.Silenced = append(job.HLSL.Silenced, group)
	}
	return nil
}

func (job *dxcJob) optimize(on bool) func(string) error {
	return func(string) error {
		job.HLSL.Unoptimized, job.SPIRV.Unoptimized = !on, !on
		return nil
	}
}

func (job *dxcJob) outputOptions() []option {
	return []option{
		{"Fo", "FILE", true, "write the binary", store(&job.object)},
		{"Fc", "FILE", true, "write the disassembly, which is printed if there is no other output", store(&job.listing)},
		{"Fh", "FILE", true, "write the binary as a C array", store(&job.header)},
		{"Vn", "NAME", true, "the name of that array (default g_ENTRY)", store(&job.variable)},
		{"Fe", "FILE", true, "write warnings and errors to FILE too", store(&job.messages)},
		{"P", "", false, "only preprocess, to the input's name with .i", enable(&job.preprocess)},
		{"Fi", "FILE", true, "write the result of -P to FILE", store(&job.preprocessed)},
		{"M", "", false, "only print the dependencies, for make", enable(&job.onlyDependencies)},
		{"MD", "", false, "also write the dependencies, to the output's name with .d", enable(&job.writeDependencies)},
		{"MF", "FILE", true, "write the dependencies to FILE", store(&job.dependencies)},
		{"H Vi", "", false, "list the included files", enable(&job.showIncludes)},
		{"dumpbin", "", false, "disassemble a binary", enable(&job.dumpBinary)},
	}
}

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

func parseUint32(text string) (uint32, error) {
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("expected a number, found %q", text)
	}
	return uint32(n), nil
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

// eitherOf returns a parser of the words for false and true.
func eitherOf(no, yes string) func(string) (bool, error) {
	return func(text string) (bool, error) {
		if text != no && text != yes {
			return false, fmt.Errorf("expected %s or %s, found %q", yes, no, text)
		}
		return text == yes, nil
	}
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
