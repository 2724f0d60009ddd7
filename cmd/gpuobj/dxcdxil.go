package main

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/dxil"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/rootsig"
)

const rootSignatureProfile = "rootsig_"

// directXJob is what dxc's flags ask for besides a DXIL shader.
type directXJob struct {
	debug, slimDebug, embedDebug, stripDebug bool
	stripReflection, stripRootSignature      bool
	database, reflection, rootSignature      string
}

// settleDirectX works out what the flags ask of the compiler itself. As in dxc, sources that
// have a PDB to go to stay out of the shader.
func (job *dxcJob) settleDirectX() error {
	d := &job.directX
	if d.database != "" && !d.debug && !d.slimDebug {
		return usagef("-Fd needs -Zi or -Zs")
	}
	job.EmbedSources = d.debug && !d.stripDebug && (d.embedDebug || d.database == "")
	job.DXIL.StripReflection = d.stripReflection && d.database == "" && d.reflection == ""
	return nil
}

func (job *dxcJob) directXOptions() []option {
	o, d := &job.DXIL, &job.directX
	return []option{
		{"Zi", "", false, "keep the sources, in the -Fd file or else in the shader; no line numbers are written",
			enable(&d.debug)},
		{"Zs", "", false, "keep the sources in the -Fd file", enable(&d.slimDebug)},
		{"Qembed_debug", "", false, "with -Zi, keep the sources in the shader too", enable(&d.embedDebug)},
		{"Fd", "FILE", true, "write a PDB; in a folder (end FILE with /) it is named by the shader's hash",
			store(&d.database)},
		{"Fre", "FILE", true, "write the reflection data", store(&d.reflection)},
		{"Frs", "FILE", true, "write the root signature", store(&d.rootSignature)},
		{"Qstrip_debug", "", false, "leave the sources out of the shader", enable(&d.stripDebug)},
		{"Qstrip_reflect", "", false, "leave the reflection data out of the shader", enable(&d.stripReflection)},
		{"Qstrip_rootsignature", "", false, "leave the root signature out of the shader", enable(&d.stripRootSignature)},
		{"force-rootsig-ver force_rootsig_ver", "PROFILE", false,
			"the version of root signatures: rootsig_1_0 or rootsig_1_1 (default)",
			storeParsed(&o.RootSignatureVersion, parseRootSignatureVersion)},
		{"validator-version", "1.X", false, "write for an older validator (default 1.8)",
			storeParsed(&o.Validator, parseValidator)},
		{"all-resources-bound all_resources_bound", "", false, "promise that every resource is bound",
			enable(&o.AllResourcesBound)},
		{"res-may-alias res_may_alias", "", false, "assume that UAVs may alias", enable(&o.ResourcesMayAlias)},
		{"pack-optimized pack_optimized", "", false, "pack signatures into fewer registers", enable(&o.PackOptimized)},
		{"pack-prefix-stable pack_prefix_stable", "", false, "pack signatures in order (the default)",
			setTo(&o.PackOptimized, false)},
		{"export-shaders-only", "", false, "leave all but the entry points out of a library", enable(&o.ShadersOnly)},
		{"denorm", "MODE", false, "what becomes of 32-bit denormals: any (default), preserve or ftz",
			storeParsed(&o.Denorm, parseDenorm)},
		{"flegacy-resource-reservation", "", false, "keep the registers of unused resources free", enable(&o.ReserveUnused)},
		{"enable-payload-qualifiers", "", false, "record payload access qualifiers in model 6.6 too", enable(&o.PayloadQualifiers)},
		{"disable-payload-qualifiers", "", false, "record no payload access qualifiers", enable(&o.NoPayloadQualifiers)},
		{names: "Qstrip_priv Zsb"},
	}
}

// bindingSpace takes the space for both targets.
func (job *dxcJob) bindingSpace(text string) (err error) {
	job.DXIL.AutoBindingSpace, err = parseOptional(text)
	job.SPIRV.DefaultSet = job.DXIL.AutoBindingSpace.N
	return err
}

func parseOptional(text string) (ir.Optional, error) {
	n, err := parseUint32(text)
	return ir.Some(n), err
}

func parseValidator(text string) (ir.Optional, error) {
	minor, isOne := strings.CutPrefix(text, "1.")
	if version, err := parseOptional(minor); isOne && err == nil && version.N <= 9 {
		return version, nil
	}
	return ir.Optional{}, fmt.Errorf("expected 1.0 to 1.9, found %q", text)
}

func parseDenorm(text string) (string, error) {
	if mode := strings.ToLower(text); mode == "any" || mode == "preserve" || mode == "ftz" {
		return mode, nil
	}
	return "", fmt.Errorf("expected any, preserve or ftz, found %q", text)
}

func parseRootSignatureVersion(profile string) (uint32, error) {
	switch profile {
	case rootSignatureProfile + "1_0":
		return dxbc.RootSignature1_0, nil
	case rootSignatureProfile + "1_1":
		return dxbc.RootSignature1_1, nil
	}
	return 0, fmt.Errorf("expected rootsig_1_0 or rootsig_1_1, found %q", profile)
}

// compileRootSignature compiles the macro that -E names.
func (job *dxcJob) compileRootSignature(path string, data []byte) error {
	version, err := parseRootSignatureVersion(job.profile)
	if err != nil {
		return usageError{err}
	}
	text, err := source.Decode(data)
	if err != nil {
		return inFile(path, err)
	}
	macro := cmp.Or(job.HLSL.Entry, job.HLSL.RootSignatureMacro, "main")
	text, report, err := hlsl.StringMacro(displayName(path), text, macro, job.FrontEnd())
	if err := job.finish(path, report, err); err != nil {
		return err
	}
	root, err := rootsig.Parse(text, rootsig.Options{Version: version})
	if err != nil {
		return inFile(macro, err)
	}
	compiled, err := dxbc.New(dxbc.Part{Name: "RTS0", Body: root}).MarshalBinary()
	if err != nil {
		return err
	}
	return job.writeProducts(compiled)
}

// writeSideFiles writes the parts that have files of their own, and returns the shader
// without those that are to be stripped.
func (job *dxcJob) writeSideFiles(result compile.Result) ([]byte, error) {
	d := &job.directX
	if d.database == "" && d.reflection == "" && d.rootSignature == "" && !d.stripRootSignature {
		return result.Binary, nil
	}
	shader, err := dxbc.Parse(result.Binary)
	if err == nil && d.database != "" {
		err = job.writeDatabase(shader, result.Report)
	}
	if err == nil && d.reflection != "" {
		err = writeReflection(d.reflection, shader)
	}
	if err == nil && d.rootSignature != "" {
		err = writeRootSignature(d.rootSignature, shader)
	}
	if err != nil {
		return nil, err
	}
	shader.Parts = slices.DeleteFunc(shader.Parts, func(part dxbc.Part) bool {
		return part.Name == "STAT" && d.stripReflection || part.Name == "RTS0" && d.stripRootSignature
	})
	return shader.MarshalBinary()
}

func (job *dxcJob) writeDatabase(shader *dxbc.Container, report hlsl.Report) error {
	folder, name := "", job.directX.database
	if os.IsPathSeparator(name[len(name)-1]) {
		folder, name = name, ""
	}
	args := []dxbc.Arg{{Name: "E", Value: cmp.Or(job.HLSL.Entry, "main")}, {Name: "T", Value: job.profile}}
	for _, definition := range job.HLSL.Defines {
		args = append(args, dxbc.Arg{Name: "D", Value: definition})
	}
	database, name := dxil.Database(shader, name, &dxbc.SourceInfo{Files: compile.SourceFiles(report), Args: args})
	data, err := database.MarshalBinary()
	if err != nil {
		return err
	}
	return writeBinary(filepath.Join(folder, name), data)
}

// writeReflection writes the parts that reflection reads, with their headers and no container.
func writeReflection(path string, shader *dxbc.Container) error {
	var data []byte
	for _, name := range []string{"STAT", "RDAT"} {
		if shader.Part(name) == nil {
			continue
		}
		content, err := shader.Section(name)
		if err != nil {
			return err
		}
		data = append(binary.LittleEndian.AppendUint32(append(data, name...), uint32(len(content))), content...)
	}
	return writeBinary(path, data)
}

func writeRootSignature(path string, shader *dxbc.Container) error {
	root := dxbc.Find[*dxbc.RootSignature](shader, "RTS0")
	if root == nil {
		return fmt.Errorf("cannot write %s: the shader has no root signature", path)
	}
	data, err := dxbc.New(dxbc.Part{Name: "RTS0", Body: root}).MarshalBinary()
	if err != nil {
		return err
	}
	return writeBinary(path, data)
}
