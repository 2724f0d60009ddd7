package dxinfo

// This file compares the parts of a model 6 shader with its module.

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
)

// module checks the parts that go with a DXIL module, and returns nil if that cannot be read.
func (k *checker) module(part *dxbc.Part, read Reader) *Program {
	module, ok := part.Body.(*dxbc.Program)
	if !ok {
		return nil
	}
	p, err := read(module.Bitcode, Code)
	if err != nil {
		k.unreadable(part, err)
		return nil
	}
	header := record{k, part, "program", ".Program."}
	agree(header, "ShaderKind", &module.Stage, p.Stage)
	agree(header, "MajorVersion", &module.Major, uint8(p.Major))
	agree(header, "MinorVersion", &module.Minor, uint8(p.Minor))
	if missing := p.Used &^ p.Features; missing != 0 {
		k.Add(container.Measure("features", "the set of features in", field("DXIL", ".Program.Code"), contentAt(part),
			p.Features, "its instructions need", p.Features|missing))
	}
	k.features(p.Features, ^dxbc.Features(0))
	switch {
	case p.Stage == dxbc.StageLibrary:
		k.runtimeData(p)
	case len(p.Entries) > 0:
		k.signatures(&p.Entries[0])
		k.pipelineState(p)
	}
	return p
}

func (k *checker) signatures(e *Entry) {
	for i, want := range e.Signatures {
		name := signatureParts[i][0]
		if len(want.Parameters) == 0 && k.c.Part(name) == nil {
			continue
		}
		if r, stated, ok := required[*dxbc.Signature](k, name, "signature", "Signature"); ok {
			r.rows(stated.Parameters, want.Parameters)
		}
	}
}

// rows pairs rows by their semantics, since compilers differ in how they order them.
func (r record) rows(stated, want []dxbc.Parameter) {
	type semantic struct {
		name          string
		index, stream uint32
	}
	key := func(row *dxbc.Parameter) semantic { return semantic{strings.ToUpper(row.Name), row.Index, row.Stream} }
	wanted := map[semantic]*dxbc.Parameter{}
	for i := range want {
		wanted[key(&want[i])] = &want[i]
	}
	for i := range stated {
		row, r := &stated[i], r.within(item("Parameters", i))
		other := wanted[key(row)]
		if delete(wanted, key(row)); other == nil {
			r.Addf(r.rule, field(r.part.Name, strings.TrimSuffix(r.path, ".")), offsetOf(r.checker, r.part, &row.Index),
				"the module has no semantic %s%d left for this row", row.Name, row.Index)
			continue
		}
		agree(r, "SystemValue", &row.SystemValue, other.SystemValue)
		agree(r, "CompType", &row.Type, other.Type)
		agree(r, "Register", &row.Register, other.Register)
		agree(r, "MinPrecision", &row.MinPrecision, other.MinPrecision)
		if agree(r, "Mask", &row.Mask, other.Mask) {
			agree(r, "ExclusiveMask", &row.ExclusiveMask, other.ExclusiveMask)
		}
	}
	for i := range want {
		if row := &want[i]; wanted[key(row)] != nil {
			r.Addf(r.rule, field(r.part.Name, r.path+"Parameters"), contentAt(r.part),
				"there is no row for the module's semantic %s%d", row.Name, row.Index)
		}
	}
}

func (k *checker) pipelineState(p *Program) {
	r, stated, ok := required[*dxbc.PSV](k, "PSV0", "pipeline", "PSVInfo")
	want := &p.Entries[0].State
	if !ok || stated.Version > 0 && !agree(r, "ShaderStage", &stated.Stage, want.Stage) {
		return
	}
	r.stageInfo(&stated.StageInfo, &want.StageInfo)
	agree(r, "MinimumWaveLaneCount", &stated.MinWaveLanes, want.MinWaveLanes)
	agree(r, "MaximumWaveLaneCount", &stated.MaxWaveLanes, want.MaxWaveLanes)
	known := len(k.Findings)
	agree(r, "UsesViewID", &stated.UsesViewID, want.UsesViewID)
	agree(r, "SigInputVectors", &stated.InputVectors, want.InputVectors)
	agree(r, "SigOutputVectors", &stated.OutputVectors, want.OutputVectors)
	agree(r, "SigPatchConstOrPrimVectors", &stated.PatchOrPrimVectors, want.PatchOrPrimVectors)
	for i, axis := range "XYZ" {
		agree(r, "NumThreads"+string(axis), &stated.NumThreads[i], want.NumThreads[i])
	}
	agree(r, "EntryName", &stated.EntryName, want.EntryName)
	for i, key := range [...]string{"SigInputElements", "SigOutputElements", "SigPatchOrPrimElements"} {
		listed, wanted := stated.Signatures()[i], *want.Signatures()[i]
		if stated.Version > 0 && sameLength(r, key, listed, len(wanted)) {
			for j := range wanted {
				r.within(item(key, j)).element(&(*listed)[j], &wanted[j])
			}
		}
	}
	if stated.Version > 0 && p.ViewIDState != nil && len(k.Findings) == known { // or the tables have other shapes
		r.dependencies(stated, p.ViewIDState)
	}
	r.bindings(stated, p.Resources)
}

// dependencies compares PSV0's tables with the module's, each of which follows the number of
// components that it is over. PSV0 rounds those numbers up to whole vectors.
func (r record) dependencies(psv *dxbc.PSV, state []uint32) {
	take := func(n uint64) []uint32 {
		words := state[:min(n, uint64(len(state)))]
		state = state[len(words):]
		return words
	}
	count := func() (n uint64) {
		for _, word := range take(1) {
			n = uint64(word)
		}
		return n
	}
	table := func(key string, stated []uint32, masks, components uint64) {
		want := take(masks * ((components + 31) / 32))
		for i := range stated {
			var word uint32
			if i < len(want) {
				word = want[i]
			}
			if !agree(r, item(key, i), &stated[i], word) {
				return
			}
		}
	}
	streams, views, inputs := 1, uint64(min(psv.UsesViewID, 1)), count()
	if psv.Stage == dxbc.StageGeometry {
		streams = len(psv.OutputVectors)
	}
	var outputs uint64
	for i := range streams {
		outputs = count()
		table(item("OutputVectorMasks", i), psv.ViewIDOutputMasks[i], views, outputs)
		table(item("InputOutputMap", i), psv.InputOutputMaps[i], inputs, outputs)
	}
	switch third := count(); psv.Stage {
	case dxbc.StageHull, dxbc.StageMesh:
		table("PatchOrPrimMasks", psv.ViewIDPatchOrPrimMask, views, third)
		table("InputPatchMap", psv.InputPatchMap, inputs, third)
	case dxbc.StageDomain:
		table("PatchOutputMap", psv.PatchOutputMap, third, outputs)
	}
}

func (r record) bindings(psv *dxbc.PSV, resources []Resource) {
	if r.rule = "bindings"; !sameLength(r, "Resources", &psv.Resources, len(resources)) {
		return
	}
	for i := range psv.Resources {
		r, stated, want := r.within(item("Resources", i)), &psv.Resources[i], resources[i].Binding
		agree(r, "Type", &stated.Type, want.Type)
		agree(r, "Space", &stated.Space, want.Space)
		agree(r, "LowerBound", &stated.LowerBound, want.LowerBound)
		agree(r, "UpperBound", &stated.UpperBound, want.UpperBound)
		if psv.Version >= 2 && !psv.ResourceStride.Stated {
			agree(r, "Kind", &stated.Kind, want.Kind)
			agree(r, "Flags", &stated.Flags, want.Flags)
		}
	}
}

func (r record) stageInfo(stated, want *dxbc.StageInfo) {
	agree(r, "DepthOutput", &stated.DepthOutput, want.DepthOutput)
	agree(r, "SampleFrequency", &stated.SampleFrequency, want.SampleFrequency)
	agree(r, "OutputPositionPresent", &stated.OutputPositionPresent, want.OutputPositionPresent)
	agree(r, "InputPrimitive", &stated.InputPrimitive, want.InputPrimitive)
	agree(r, "OutputTopology", &stated.OutputTopology, want.OutputTopology)
	agree(r, "OutputStreamMask", &stated.OutputStreamMask, want.OutputStreamMask)
	agree(r, "MaxVertexCount", &stated.MaxVertexCount, want.MaxVertexCount)
	agree(r, "InputControlPointCount", &stated.InputControlPoints, want.InputControlPoints)
	agree(r, "OutputControlPointCount", &stated.OutputControlPoints, want.OutputControlPoints)
	agree(r, "TessellatorDomain", &stated.Domain, want.Domain)
	agree(r, "TessellatorOutputPrimitive", &stated.OutputPrimitive, want.OutputPrimitive)
	agree(r, "MaxOutputVertices", &stated.MaxOutputVertices, want.MaxOutputVertices)
	agree(r, "MaxOutputPrimitives", &stated.MaxOutputPrimitives, want.MaxOutputPrimitives)
	agree(r, "MeshOutputTopology", &stated.MeshTopology, want.MeshTopology)
	agree(r, "PayloadSizeInBytes", &stated.PayloadSize, want.PayloadSize)
}

func (r record) element(stated, want *dxbc.Element) {
	if !strings.EqualFold(stated.Name, want.Name) {
		agree(r, "Name", &stated.Name, want.Name)
	}
	if !slices.Equal(stated.Indices, want.Indices) && !r.Full() {
		const referenceBefore = 5 // an element's reference to its indices and their count precede StartRow
		offset := max(offsetOf(r.checker, r.part, &stated.StartRow)-referenceBefore, contentAt(r.part))
		r.Add(container.Mismatch(r.rule, field("PSV0", r.path+"Indices"), offset, stated.Indices, moduleSays, want.Indices))
	}
	if agree(r, "Allocated", &stated.Allocated, want.Allocated) && want.Allocated {
		agree(r, "StartRow", &stated.StartRow, want.StartRow)
		agree(r, "StartCol", &stated.StartCol, want.StartCol)
	}
	agree(r, "Cols", &stated.Cols, want.Cols)
	agree(r, "Kind", &stated.Kind, want.Kind)
	agree(r, "ComponentType", &stated.Type, want.Type)
	agree(r, "Interpolation", &stated.Interpolation, want.Interpolation)
	agree(r, "DynamicMask", &stated.DynamicMask, want.DynamicMask)
	agree(r, "Stream", &stated.Stream, want.Stream)
}

func (k *checker) runtimeData(p *Program) {
	if p.Minor < 3 { // a library of this model is only for linking
		return
	}
	r, data, ok := required[*dxbc.RuntimeData](k, "RDAT", "bindings", "RuntimeData")
	if !ok {
		return
	}
	if sameLength(r, "Resources", &data.Resources, len(p.Resources)) {
		for i := range data.Resources {
			r, stated, want := r.within(item("Resources", i)), &data.Resources[i], &p.Resources[i]
			agree(r, "Class", &stated.Class, want.Type.Class())
			agree(r, "Kind", &stated.Kind, want.Kind)
			agree(r, "Space", &stated.Space, want.Space)
			agree(r, "LowerBound", &stated.LowerBound, want.LowerBound)
			if want.LowerBound != dxbc.NoSlot {
				agree(r, "UpperBound", &stated.UpperBound, want.UpperBound)
			}
		}
	}
	for i := range data.Functions {
		for j, index := range data.Functions[i].Resources {
			if int(index) >= len(data.Resources) && !r.Full() {
				r := r.within(item("Functions", i))
				k.Addf(r.rule, field("RDAT", r.path+item("Resources", j)), contentAt(r.part),
					"it names resource %d, but there are %d", index, len(data.Resources))
			}
		}
	}
	r.rule = "pipeline"
	listed := map[string]int{}
	for i := range data.Functions {
		listed[data.Functions[i].Name], listed[data.Functions[i].UnmangledName] = i, i // compilers differ
	}
	for _, e := range p.Entries {
		if i, ok := listed[e.Name]; ok {
			agree(r.within(item("Functions", i)), "ShaderKind", &data.Functions[i].Stage, e.State.Stage)
		} else {
			k.Addf(r.rule, field("RDAT", r.path+"Functions"), contentAt(r.part),
				"the module's entry point %s is not listed", e.Name)
		}
	}
}
