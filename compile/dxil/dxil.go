// Package dxil is the back end for Direct3D 12. It takes a module from the HLSL front
// end, or LLVM IR for the DirectX target, and gives a signed container.
//
// LLVM IR is first rewritten in the conventions of a shader (package directx), so there
// is one lowering. [Lower] lists its phases. What Microsoft's validator would reject is
// an error at the place in the source.
package dxil

import (
	"cmp"

	"github.com/gpuobj/gpuobj/compile/dxil/internal/directx"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// Options adjust a compilation. Each field names its flag in dxc.
type Options struct {
	// Unoptimized lowers LLVM IR as it stands, as llc does. HLSL has to be optimised to
	// be valid, so there it only asks the driver not to optimise (-Od).
	Unoptimized bool

	// Validator is the x of the validator version 1.x that the container is written for
	// (-validator-version). The default is what !dx.valver says, or else 8, or 9
	// with sampler feedback.
	Validator ir.Optional

	RootSignatureVersion uint32 // dxbc.RootSignature1_1 if zero (-force-rootsig-ver)

	StripReflection   bool // -Qstrip_reflect
	AllResourcesBound bool // -all-resources-bound
	ResourcesMayAlias bool // -res-may-alias
	ShadersOnly       bool // -export-shaders-only
	PackOptimized     bool // -pack-optimized
	ReserveUnused     bool // -flegacy-resource-reservation

	// Payload access qualifiers are recorded from shader model 6.7, unless these say otherwise.
	PayloadQualifiers   bool // -enable-payload-qualifiers
	NoPayloadQualifiers bool // -disable-payload-qualifiers

	// AutoBindingSpace is the space of resources that name none (-auto-binding-space).
	// Without it, a library leaves those that have no register unbound.
	AutoBindingSpace ir.Optional

	Denorm string // "preserve" or "ftz" (-denorm)

	// Sources go into an ILDB part, the main file first (-Zi). No line numbers do.
	Sources []dxbc.SourceFile
}

// The newest shader model 6.x, and the validator 1.x that came with it.
const newestModel = 8

// Compile turns m into a container, and uses m up.
func Compile(m *ir.Module, o Options) (*dxbc.Container, error) {
	p, err := Lower(m, o)
	if err != nil {
		return nil, err
	}
	return p.Container()
}

// Program is a module that has been lowered to DXIL, with the analyses that its
// metadata and its container's parts share.
type Program struct {
	m         *ir.Module
	options   Options
	extras    directx.Extras
	fromLLVM  bool
	asLLVM    bool // the metadata is for a listing, and says what LLVM 21's does
	optimize  bool
	model     int // the x of shader model 6.x
	validator int // the x of version 1.x

	entries    []*entry
	entryFuncs map[*ir.Function]*entry
	resources  []*resource             // those that have a binding and are used
	handles    map[*ir.Value]*resource // by the call that makes the handle
	needs      map[*ir.Function]*needs // of each definition
	flags      flags                   // of the whole module
	variables  map[*ir.Value]*variable // by address
	annotated  []annotated             // the structs that reflection describes

	types      *types
	layouts    layout.Cache
	operations operations
	opaqueTrue *ir.Function // see breakCondition
	err        error
}

// Lower turns m into DXIL in place. It makes no checks of the shader as a whole:
// [Program.Container] does.
func Lower(m *ir.Module, o Options) (*Program, error) {
	p := &Program{
		m: m, options: o, fromLLVM: m.Shader == nil, optimize: m.Shader != nil || !o.Unoptimized,
		handles: map[*ir.Value]*resource{}, variables: map[*ir.Value]*variable{}, types: newTypes(m),
	}
	for _, phase := range []func(){
		p.importLLVM,
		p.scalarize,
		p.layOutSignatures,
		p.lowerFunctions,
		p.legalize,
		p.markSignatures,
		p.findNeeds,
		p.writeMetadata,
	} {
		if phase(); p.err != nil {
			return nil, p.err
		}
	}
	return p, nil
}

// failf keeps the first error. A phase may go on after it, but the next does not start.
func (p *Program) failf(pos ir.Pos, format string, args ...any) {
	if p.err == nil {
		p.err = p.m.Errorf(pos, format, args...)
	}
}

func (p *Program) isLibrary() bool { return p.m.Shader.Stage == ir.Library }

// isFixture reports whether the module is LLVM IR with no entry point. That can never
// run, so it is spared the rules for whole shaders.
func (p *Program) isFixture() bool { return p.fromLLVM && len(p.m.Shader.Entries) == 0 }

func (p *Program) importLLVM() {
	if p.fromLLVM {
		p.layouts.DataLayout = p.m.DataLayout
		if p.extras, p.err = directx.Import(p.m); p.err != nil {
			return
		}
	}
	p.model = p.m.Shader.Minor
	p.validator = int(cmp.Or(p.options.Validator, p.extras.Validator, ir.Some(newestModel)).N)
}
