package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl"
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
		{names: "nologo Ges Gfa Gfp Cc Ni No Lx Qunused-arguments enable_unbounded_descriptor_tables " +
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

func parseUint32(text string) (uint32, error) {
	n, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("expected a number, found %q", text)
	}
	return uint32(n), nil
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
