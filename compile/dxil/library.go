package dxil

import (
	"maps"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/dxbc/rootsig"
)

// runtimeData returns the RDAT part, which stands in a library for all the pipeline's parts.
func (p *Program) runtimeData() *dxbc.RuntimeData {
	data, resources := new(dxbc.RuntimeData), p.inTableOrder()
	if p.validator >= validatorPerFunction {
		data.Revision = dxbc.RevisionNodes
	}
	rows := make(map[*resource]uint32, len(resources))
	for i, r := range resources {
		rows[r] = uint32(i)
		row := dxbc.LibraryResource{
			Class: r.class, Kind: r.kind, ID: uint32(r.id), Space: r.Space, LowerBound: r.First, UpperBound: r.Last(),
			Name: r.name,
		}
		for bit, set := range [...]bool{r.coherent, r.counterStep != 0, r.Ordered, false, r.atomic64} {
			if set && r.class == dxbc.ClassUAV {
				row.Flags |= 1 << bit
			}
		}
		data.Resources = append(data.Resources, row)
	}
	for _, f := range p.m.Funcs {
		if len(f.Blocks) > 0 {
			data.Functions = append(data.Functions, p.export(f, rows))
		} else if !strings.HasPrefix(f.Name(), dxop.Prefix) {
			data.Imports = append(data.Imports, f.Name())
		}
	}
	for _, s := range p.m.Shader.Subobjects {
		data.Subobjects = append(data.Subobjects, p.subobject(s))
	}
	return data
}

func (p *Program) export(f *ir.Function, rows map[*resource]uint32) dxbc.Function {
	n := p.needs[f]
	row := dxbc.Function{
		Name: f.Name(), UnmangledName: plainName(f), Stage: dxbc.StageLibrary, Features: n.flags.features(), Stages: n.stages,
		MinMajor: 6,
	}
	for r := range n.resources {
		if r.variable != nil {
			row.Resources = append(row.Resources, rows[r])
		}
	}
	slices.Sort(row.Resources)
	for _, callee := range slices.SortedFunc(maps.Keys(n.callees), func(a, b *ir.Function) int { return int(a.ID - b.ID) }) {
		if len(callee.Blocks) == 0 {
			row.Dependencies = append(row.Dependencies, callee.Name())
		}
	}
	model := max(n.model, n.flags.model())
	if e := p.entryOf(f); e != nil && e.Func == f {
		row.Stage, row.Stages = dxbc.Stage(e.Stage), n.stages&(1<<e.Stage)
		row.MinWaveLanes, row.MaxWaveLanes = uint8(e.WaveSize[0]), uint8(max(e.WaveSize[0], e.WaveSize[1]))
		model = max(model, stageModel(e.Stage), e.waveSizeModel())
		if e.Stage == ir.Compute && n.flags&flagDerivatives != 0 {
			model = max(model, flagMeshDerivatives.model())
		}
		if !hasGroup(e.Stage) {
			row.PayloadSize = uint32(e.payloadSize)
		}
		if e.HitAttributes != nil {
			row.AttributeSize = uint32(p.recordSize(e.HitAttributes.Content))
		}
	}
	if p.validator < validatorPerFunction { // it knows no nodes, and few of the rules above
		counted := n.flags & (flagViewID | flagBarycentrics | flagLowPrecision | flagNativeLowPrecision)
		model = max(n.model, counted.model())
		row.Features &^= dxbc.FeatureUsesDerivatives | dxbc.FeatureRequiresGroup
		row.Stages &^= 1 << dxbc.StageNode
	}
	row.MinStage, row.MinMinor = row.Stage, uint8(model)
	return row
}

func (p *Program) subobject(s ir.Subobject) dxbc.Subobject {
	var texts [3]string
	var numbers [2]uint32
	copy(texts[:], s.Strings)
	copy(numbers[:], s.Numbers)
	out := dxbc.Subobject{Name: s.Name}
	root := func(kind dxbc.SubobjectKind, scope rootsig.Scope) {
		if parsed := p.parseRootSignature(texts[0], s.Pos, scope); parsed != nil {
			out.Kind, out.RootSignature = kind, *parsed
		}
	}
	switch s.Kind {
	case "StateObjectConfig":
		out.Kind, out.ConfigFlags = dxbc.SubobjectStateConfig, dxbc.StateObjectFlags(numbers[0])
	case "GlobalRootSignature":
		root(dxbc.SubobjectGlobalRootSignature, rootsig.Global)
	case "LocalRootSignature":
		root(dxbc.SubobjectLocalRootSignature, rootsig.Local)
	case "SubobjectToExportsAssociation":
		out.Kind, out.Subobject = dxbc.SubobjectAssociation, texts[0]
		out.Exports = strings.FieldsFunc(texts[1], func(r rune) bool { return r == ';' })
	case "RaytracingShaderConfig":
		out.Kind, out.MaxPayloadSize, out.MaxAttributeSize = dxbc.SubobjectShaderConfig, numbers[0], numbers[1]
	case "RaytracingPipelineConfig":
		out.Kind, out.MaxTraceDepth = dxbc.SubobjectPipelineConfig, numbers[0]
	case "RaytracingPipelineConfig1":
		out.Kind, out.MaxTraceDepth = dxbc.SubobjectPipelineConfig1, numbers[0]
		out.PipelineFlags = dxbc.PipelineFlags(numbers[1])
	case "ProceduralPrimitiveHitGroup":
		out.HitGroup = dxbc.HitProceduralPrimitive
		fallthrough
	case "TriangleHitGroup":
		out.Kind, out.AnyHit, out.ClosestHit, out.Intersection = dxbc.SubobjectHitGroup, texts[0], texts[1], texts[2]
	default:
		p.failf(s.Pos, "the subobject %s is not supported", s.Kind)
	}
	return out
}
