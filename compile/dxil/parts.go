package dxil

import (
	"cmp"
	"errors"
	"math"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
	"github.com/gpuobj/gpuobj/container/source"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/rootsig"
)

// Container checks the program and returns its container, which is signed when it is
// written. It uses the program up.
func (p *Program) Container() (*dxbc.Container, error) {
	if p.check(); p.err != nil {
		return nil, p.err
	}
	features := p.flags.features()
	parts := []dxbc.Part{{Name: "SFI0", Body: &features}}
	if p.isLibrary() {
		parts = append(parts, dxbc.Part{Name: "RDAT", Body: p.runtimeData()})
	} else {
		parts = append(parts, p.pipelineParts()...)
	}
	code, hash := p.program(), new(dxbc.Hash)
	if len(p.options.Sources) > 0 {
		p.embedSources()
		parts = append(parts, dxbc.Part{Name: "ILDB", Body: p.program()})
	}
	if !p.fromLLVM && !p.options.StripReflection {
		p.reflect()
		parts = append(parts, dxbc.Part{Name: "STAT", Body: p.program()})
	}
	if p.err != nil {
		return nil, p.err
	}
	if p.m.HadDebugInfo { // as LLVM marks it
		hash.Flags = dxbc.HashIncludesSource
	}
	return dxbc.New(append(parts, dxbc.Part{Name: "HASH", Body: hash}, dxbc.Part{Name: "DXIL", Body: code})...), nil
}

func (p *Program) program() *dxbc.Program {
	m := p.m
	if m.Triple, m.DataLayout, m.SourceName = triple, minimumLayout, ""; m.Shader.Native16Bit {
		m.DataLayout = nativeLayout
	}
	code, err := bitcode.Write(m, bitcode.Encoding{})
	p.err = cmp.Or(p.err, err)
	return &dxbc.Program{
		Stage: dxbc.Stage(m.Shader.Stage), Major: 6, Minor: uint8(p.model), DXILMajor: 1, DXILMinor: uint8(p.model),
		Bitcode: code,
	}
}

// pipelineParts returns what the runtime reads to build a pipeline from a shader.
func (p *Program) pipelineParts() []dxbc.Part {
	e := &entry{Entry: &ir.Entry{Stage: p.m.Shader.Stage}} // for a fixture
	if len(p.entries) > 0 {
		e = p.entries[0]
	}
	signatures, psv := e.signatureParts(p.validator, e.domain()), p.pipelineState(e)
	parts := []dxbc.Part{signatures[0], signatures[1]}
	if len(e.third) > 0 {
		parts = append(parts, signatures[2])
	}
	parts = append(parts, dxbc.Part{Name: "PSV0", Body: psv})
	if root := p.rootSignature(e); root != nil {
		for _, fault := range rootsig.CheckBindings(root, psv.Stage, psv.Resources) {
			r := p.inTableOrder()[fault.Index]
			p.failf(r.variable.Pos, "%s: %s", r, fault.Msg)
		}
		parts = append(parts, dxbc.Part{Name: "RTS0", Body: root})
	}
	return parts
}

func (e *entry) signatureParts(validator int, domain dxbc.TessellatorDomain) [3]dxbc.Part {
	return [...]dxbc.Part{
		e.inputs.Part("ISG1", true, validator, domain),
		e.outputs.Part("OSG1", false, validator, domain),
		e.third.Part("PSG1", e.Stage == ir.Domain, validator, domain),
	}
}

func (p *Program) pipelineState(e *entry) *dxbc.PSV {
	psv := &dxbc.PSV{
		Stage: dxbc.Stage(e.Stage), MaxWaveLanes: math.MaxUint32, NumThreads: e.Threads, EntryName: e.Name,
		Inputs: e.inputs.PSV(), Outputs: e.outputs.PSV(), PatchOrPrim: e.third.PSV(),
	}
	for _, validator := range [...]int{1, validatorArrayCounts, validatorPerFunction} {
		if p.validator >= validator {
			psv.Version++
		}
	}
	if !p.fromLLVM {
		psv.NameLayout = dxbc.NamesDXC
	}
	if e.Func != nil {
		psv.StageInfo = p.stageInfo(e)
	}
	if size := e.WaveSize; size[0] != 0 {
		psv.MinWaveLanes, psv.MaxWaveLanes = size[0], max(size[0], size[1])
	}
	for _, r := range p.inTableOrder() {
		psv.Resources = append(psv.Resources, r.binding())
	}
	p.dependencies(e, psv)
	return psv
}

// rootSignature returns an entry point's valid root signature, or nil.
func (p *Program) rootSignature(e *entry) *dxbc.RootSignature {
	if root := p.extras.RootSignatures[e.Func]; root != nil {
		if err := rootsig.Validate(root); err != nil {
			p.failf(0, "the root signature of %s is invalid: %v", e.Name, err)
			return nil
		}
		return root
	}
	if e.RootSignature == "" && e.RootSignaturePos == 0 {
		return nil
	}
	return p.parseRootSignature(e.RootSignature, e.RootSignaturePos, rootsig.Global)
}

func (p *Program) parseRootSignature(text string, pos ir.Pos, scope rootsig.Scope) *dxbc.RootSignature {
	root, err := rootsig.Parse(text, rootsig.Options{Version: p.options.RootSignatureVersion, Scope: scope})
	if fault := new(source.Error); errors.As(err, &fault) {
		p.failf(pos, "at character %d of the root signature: %s", fault.Column, fault.Msg)
	} else if err != nil {
		p.failf(pos, "%v", err)
	}
	return root
}
