package yamlconv

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile"
	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/spirv"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

// compileSource maps the keys under a document's Source, and compiles it for a target.
func (o BuildOptions) compileSource(m *mapping.Mapper, target mapping.Target) []byte {
	opts := compile.Options{Target: target.Name}
	opts.AMDGPU.WaveSize, opts.AMDGPU.Relocatable = target.WaveSize, target.Relocatable
	mapCompileOptions(m, &opts)
	var text, ir string
	key := mapping.Field(m, "HLSL", &text, mapping.Text).Doc("The shader, in HLSL.")
	irKey := mapping.Field(m, "LLVM", &ir, mapping.Text).Doc("The shader, in LLVM IR, in place of HLSL.")
	if m.Done() != nil {
		return nil
	}
	// The name tells the compiler the language, and the folder that includes are in.
	name := o.File + " source.hlsl"
	if key.Present == irKey.Present {
		m.Failf("expected either HLSL or LLVM")
		return nil
	} else if irKey.Present {
		key, text, name = irKey, ir, o.File+" source.ll"
	}
	if opts.HLSL.Files = (embed.FS{}); o.Includes {
		opts.HLSL.Files = confined(filepath.Dir(o.File))
	}
	result, err := compile.Compile(name, []byte(text), opts)
	if len(result.Warnings) > 0 && o.Warn != nil {
		o.Warn(placeDiagnostics(result.Warnings, name, key))
	}
	if diagnostics, ok := errors.AsType[hlsl.Diagnostics](err); ok {
		m.Fail(placeDiagnostics(diagnostics, name, key))
	} else if fault, ok := errors.AsType[*source.Error](err); ok && fault.File == name {
		m.Fail(place(*fault, key))
	} else {
		m.Fail(m.Here().Locate(err))
	}
	return result.Binary
}

// place moves an error from the source to the document that holds it.
func place(fault source.Error, key mapping.Key) *source.Error {
	fault.File = ""
	placed, _ := errors.AsType[*source.Error](key.Locate(&fault))
	return cmp.Or(placed, &fault)
}

func placeDiagnostics(list hlsl.Diagnostics, name string, key mapping.Key) hlsl.Diagnostics {
	list = slices.Clone(list)
	for i := range list {
		d := &list[i]
		if d.At.File == name {
			d.At = *place(d.At, key)
		} else if len(d.IncludedFrom) > 0 {
			line, _ := strconv.Atoi(strings.TrimPrefix(d.IncludedFrom[0], name+":"))
			include := place(source.Error{Line: line, Column: 1}, key)
			d.IncludedFrom = append([]string{include.File + ":" + strconv.Itoa(include.Line)}, d.IncludedFrom[1:]...)
		}
	}
	return list
}

func mapCompileOptions(m *mapping.Mapper, opts *compile.Options) {
	if m.When(!m.Has("LLVM")) {
		mapHLSLOptions(m, &opts.HLSL)
		mapping.Field(m, "EmbedSources", &opts.EmbedSources, mapping.Bool).Doc("Whether the binary holds the text of the HLSL.")
	}
	mapping.Field(m, "Unoptimized", &opts.HLSL.Unoptimized, mapping.Bool).Doc("Whether to optimise as little as the target allows.")
	if opts.SPIRV.Unoptimized = opts.HLSL.Unoptimized; opts.Target == compile.SPIRV {
		mapping.Field(m, "Environment", &opts.SPIRV.Target, mapping.Parsed(nil, spirv.ParseTarget)).
			Doc("The version of Vulkan, from vulkan1.0, the default, to vulkan1.3.")
	}
}

func mapHLSLOptions(m *mapping.Mapper, o *hlsl.Options) {
	// These are only ever read, so nothing has to spell them.
	mapping.Field(m, "Profile", &o.Profile, mapping.Parsed(nil, hlsl.ParseProfile)).Doc("The stage and shader model of HLSL, such as ps_6_0.")
	mapping.Field(m, "Entry", &o.Entry, mapping.String).Doc("The entry point of HLSL. The default is main.")
	mapping.Field(m, "Defines", &o.Defines, mapping.FlowList(mapping.String[string])).
		Doc("Macros of the preprocessor, each as NAME or NAME=BODY.")
	mapping.Field(m, "HLSLVersion", &o.Version, mapping.Parsed(nil, hlsl.ParseVersion)).Doc("The year of the language. The default is 2021.")
	mapping.Field(m, "Enable16BitTypes", &o.Native16Bit, mapping.Bool).Doc("Whether half has 16 bits, and int16_t and its kin exist.")
	mapping.Field(m, "RowMajor", &o.RowMajor, mapping.Bool).Doc("Whether matrices are row major unless they say otherwise.")
}

// confined opens only the files in and below a folder. A document is data that may come
// from anyone, and what it includes can end up in the binary.
type confined string

func (folder confined) Open(name string) (fs.File, error) {
	if inside, err := filepath.Rel(string(folder), name); err == nil && filepath.IsLocal(inside) {
		return os.OpenInRoot(string(folder), inside)
	}
	return nil, fmt.Errorf("%s: %w: a document can include only files in or below its own folder", name, fs.ErrPermission)
}
