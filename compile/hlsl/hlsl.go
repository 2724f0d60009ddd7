// Package hlsl is the HLSL front end. It gives the same IR for every target.
//
// The phases are the packages under internal, in this order: cpp, syntax, check
// (which makes a tree) and lower. The built-in functions are the tables of builtin.
package hlsl

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"syscall"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/check"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/cpp"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/lower"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/syntax"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Options say how to read a source. Apart from Profile, the zero value has dxc's defaults.
type Options struct {
	Profile Profile
	Entry   string // "main" if empty; unused for a library
	Version Version

	Defines     []string // NAME or NAME=BODY
	IncludeDirs []string
	Files       fs.FS // where includes are; nil is the operating system's files

	// RootSignatureMacro names a macro whose string replaces the entry point's root signature.
	RootSignatureMacro string

	Native16Bit bool // half has 16 bits, and int16_t and its kin exist
	RowMajor    bool // matrices are row major unless they say otherwise
	RawRowMajor bool // matrices in byte address buffers are row major, whatever they say
	ExportAll   bool // a library exports each function that is neither static nor inline
	StrictFloat bool // float arithmetic follows IEEE 754
	Unoptimized bool // every variable stays in memory

	// SPIRV is the major and minor version of SPIR-V, if that is the target. Namespace vk then exists.
	SPIRV [2]int

	// DXILMatrices follows DXC's DXIL for a matrix that is in a buffer and in no struct. Load reads it
	// by rows, and a structured buffer has the default order whatever its element says.
	DXILMatrices bool

	// NarrowMinimum gives min16float and its kin 16 bits in the IR, as DXIL wants, and not 32.
	NarrowMinimum bool

	Silenced         []string // groups of warnings, by clang's names
	NoWarnings       bool
	WarningsAsErrors bool
}

// The messages of a compilation, and a file that it read.
type (
	Diagnostics = token.Diagnostics
	Diagnostic  = token.Diagnostic
	Source      = cpp.Source
)

// Report is what any run of the front end says besides its output.
type Report struct {
	Warnings Diagnostics
	Sources  []Source // the main file, then each included one
}

// Compile turns HLSL into IR. If the source is at fault, the error is a Diagnostics with every message.
func Compile(name, text string, opts Options) (*ir.Module, Report, error) {
	var module *ir.Module
	report, err := run(name, text, opts, func(unit *token.Unit, p *cpp.Preprocessor) {
		program := check.Check(unit, syntax.NewParser(unit, p.Read, check.Classify), check.Config{
			Version: int(opts.version()), Native16: opts.Native16Bit, Vulkan: opts.SPIRV[0] != 0,
			RowMajor: opts.RowMajor, Profile: opts.Profile.String(), ExportAll: opts.ExportAll,
			DXILMatrices: opts.DXILMatrices,
		})
		if unit.Failed() {
			return
		}
		if module = lower.Lower(unit, program, opts.lowering()); opts.RootSignatureMacro != "" {
			signature, pos := stringMacro(unit, p, opts.RootSignatureMacro)
			for _, e := range module.Shader.Entries {
				e.RootSignature, e.RootSignaturePos = signature, pos
			}
		}
	})
	if err != nil {
		return nil, report, err
	}
	return module, report, nil
}

// Preprocess returns a source with its directives carried out and its macros expanded.
func Preprocess(name, text string, opts Options) (out []byte, report Report, err error) {
	report, err = run(name, text, opts, func(_ *token.Unit, p *cpp.Preprocessor) { out = p.Print() })
	return out, report, err
}

// StringMacro returns the string that a macro stands for at the end of a source, as a root signature does.
func StringMacro(name, text, macro string, opts Options) (value string, report Report, err error) {
	report, err = run(name, text, opts, func(unit *token.Unit, p *cpp.Preprocessor) {
		p.ReadAll()
		value, _ = stringMacro(unit, p, macro)
	})
	return value, report, err
}

func stringMacro(unit *token.Unit, p *cpp.Preprocessor, macro string) (string, token.Pos) {
	value, pos, ok := p.StringMacro(macro)
	if !ok {
		unit.Errorf(pos, "'%s' is not a macro without parameters", macro)
	}
	return value, pos
}

// run starts to preprocess a source, and hands it to the later phases.
func run(name, text string, opts Options, phases func(*token.Unit, *cpp.Preprocessor)) (Report, error) {
	var report Report
	if err := opts.check(); err != nil {
		return report, err
	}
	unit := token.NewUnit(name)
	unit.Silenced, unit.NoWarnings, unit.WarningsAsErrors = opts.Silenced, opts.NoWarnings, opts.WarningsAsErrors
	config := cpp.Config{Files: opts.Files, IncludeDirs: opts.IncludeDirs}
	if config.Defines = slices.Concat(opts.predefined(), opts.Defines); config.Files == nil {
		config.Files = systemFiles{}
	}
	unit.Run(func() {
		p := cpp.New(unit, config, Source{Name: name, Text: text})
		defer func() { report.Sources = p.Sources }()
		phases(unit, p)
	})
	if unit.Failed() {
		return report, unit.Diagnostics
	}
	report.Warnings = unit.Diagnostics
	return report, nil
}

func (o *Options) version() Version { return cmp.Or(o.Version, Version2021) }

func (o *Options) check() error {
	if o.Native16Bit && (o.Profile.Major == 6 && o.Profile.Minor < 2 || o.version() < Version2018) {
		return fmt.Errorf("16-bit types need shader model 6.2 and HLSL 2018, or later ones")
	}
	return nil
}

func (o *Options) lowering() lower.Config {
	config := lower.Config{
		Shader: ir.Shader{
			Stage: o.Profile.Stage, Major: o.Profile.Major, Minor: o.Profile.Minor,
			Native16Bit: o.Native16Bit, WholePowers: o.version() == Version2016,
		},
		Entry: cmp.Or(o.Entry, "main"), Plain: o.Unoptimized, Flags: ir.Fast,
		Vulkan:        o.SPIRV[0] != 0,
		NarrowMinimum: o.NarrowMinimum, RawRowMajor: o.RawRowMajor, DXILMatrices: o.DXILMatrices,
	}
	if o.StrictFloat {
		config.Flags = ir.Precise
	}
	return config
}

// predefined returns the macros of the DXC release whose behaviour this front end follows.
func (o *Options) predefined() []string {
	year := int(o.version())
	if o.version() == Version202x {
		year = 2029
	}
	defines := []string{
		"__hlsl_dx_compiler", "__gpuobj__", "__llvm__", "__clang__", "__GNUC__=4",
		"__DXC_VERSION_MAJOR=1", "__DXC_VERSION_MINOR=9", "__DXC_VERSION_RELEASE=2607", "__DXC_VERSION_COMMITS=0",
		"__SHADER_STAGE_PIXEL=0", "__SHADER_STAGE_VERTEX=1", "__SHADER_STAGE_GEOMETRY=2", "__SHADER_STAGE_HULL=3",
		"__SHADER_STAGE_DOMAIN=4", "__SHADER_STAGE_COMPUTE=5", "__SHADER_STAGE_LIBRARY=6", "__SHADER_STAGE_MESH=13",
		"__SHADER_STAGE_AMPLIFICATION=14",
		"__HLSL_VERSION=" + strconv.Itoa(year),
		"__SHADER_TARGET_STAGE=" + strconv.Itoa(int(o.Profile.Stage)),
		"__SHADER_TARGET_MAJOR=" + strconv.Itoa(o.Profile.Major),
		"__SHADER_TARGET_MINOR=" + strconv.Itoa(o.Profile.Minor),
	}
	if o.Native16Bit {
		defines = append(defines, "__HLSL_ENABLE_16_BIT")
	}
	if o.SPIRV[0] != 0 {
		defines = append(defines, "__spirv__",
			"__SPIRV_MAJOR_VERSION__="+strconv.Itoa(o.SPIRV[0]), "__SPIRV_MINOR_VERSION__="+strconv.Itoa(o.SPIRV[1]))
	}
	return defines
}

// systemFiles is like os.DirFS, but takes any path that the system does, absolute or with "..".
type systemFiles struct{}

// Open does not wait for the writer of a named pipe. That also saves four system calls.
func (systemFiles) Open(name string) (fs.File, error) {
	return os.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (systemFiles) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }
