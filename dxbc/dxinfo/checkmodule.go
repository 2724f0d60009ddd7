package dxinfo

// This file compares the parts of a model 6 shader with its module.

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
)

const moduleSays = "the module says"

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

// record is a structure in a part, whose fields are being compared.
type record struct {
	*checker
	part       *dxbc.Part
	rule, path string
}

func (r record) within(step string) record {
	r.path += step + "."
	return r
}

// agree reports whether a field of a record is right. The writer knows where each field is,
// so the offset of a wrong one is where the part changes once that is corrected. If nothing
// changes, the part's version or stage does not have the field.
func agree[T comparable](r record, key string, stated *T, want T) bool {
	found := *stated
	if found == want || r.Full() {
		return true
	}
	bare := dxbc.Part{Name: r.part.Name, Body: r.part.Body}
	before, _ := bare.MarshalBinary()
	*stated = want
	after, _ := bare.MarshalBinary()
	*stated = found
	at := 0
	for at < min(len(before), len(after)) && before[at] == after[at] {
		at++
	}
	if at == len(before) && at == len(after) {
		return true
	}
	r.Add(container.Mismatch(r.rule, field(r.part.Name, r.path+key), contentAt(r.part)+at, found, moduleSays, want))
	return false
}

// sameLength reports whether a list is as long as it should be.
func (r record) sameLength(key string, stated, want int) bool {
	if stated != want {
		r.Add(container.Measure(r.rule, "the length of", field(r.part.Name, r.path+key), contentAt(r.part), stated, moduleSays, want))
	}
	return stated == want
}

// required finds a part, and returns its body if that can be read.
func required[B dxbc.Body](k *checker, name, rule, key string) (r record, body B, ok bool) {
	part := k.c.Part(name)
	if part == nil {
		k.Addf("parts", field(name, ""), 0, "the part is missing, and the module calls for it")
		return r, body, false
	}
	body, ok = part.Body.(B)
	return record{k, part, rule, "." + key + "."}, body, ok
}

func item(key string, i int) string { return key + "[" + strconv.Itoa(i) + "]" }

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
			r.Addf(r.rule, field(r.part.Name, strings.TrimSuffix(r.path, ".")), contentAt(r.part),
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
	agree(r, "UsesViewID", &stated.UsesViewID, want.UsesViewID)
	agree(r, "SigInputVectors", &stated.InputVectors, want.InputVectors)
	agree(r, "SigOutputVectors", &stated.OutputVectors, want.OutputVectors)
	agree(r, "SigPatchConstOrPrimVectors", &stated.PatchOrPrimVectors, want.PatchOrPrimVectors)
	for i, axis := range "XYZ" {
		agree(r, "NumThreads"+string(axis), &stated.NumThreads[i], want.NumThreads[i])
	}
	agree(r, "EntryName", &stated.EntryName, want.EntryName)
	for i, key := range [...]string{"SigInputElements", "SigOutputElements", "SigPatchOrPrimElements"} {
		listed, wanted := *elementsOf(stated)[i], *elementsOf(want)[i]
		if stated.Version > 0 && r.sameLength(key, len(listed), len(wanted)) {
			for j := range listed {
				r.within(item(key, j)).element(&listed[j], &wanted[j])
			}
		}
	}
	r.bindings(stated, p.Resources)
}

func (r record) bindings(psv *dxbc.PSV, resources []Resource) {
	if r.rule = "bindings"; !r.sameLength("Resources", len(psv.Resources), len(resources)) {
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
	if !slices.Equal(stated.Indices, want.Indices) {
		r.Add(container.Mismatch(r.rule, field("PSV0", r.path+"Indices"), contentAt(r.part), stated.Indices, moduleSays, want.Indices))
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
	if r.sameLength("Resources", len(data.Resources), len(p.Resources)) {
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
	r.rule = "pipeline"
	listed := map[string]int{}
	for i := range data.Functions {
		listed[data.Functions[i].Name], listed[data.Functions[i].UnmangledName] = i, i // compilers differ
	}
	for _, e := range p.Entries {
		if i, ok := listed[e.Name]; ok {
			agree(r.within(item("Functions", i)), "ShaderKind", &data.Functions[i].Stage, e.State.Stage)
		} else {
			k.Addf(r.rule, field("RDAT", r.path+"Functions"), contentAt(r.part), "the module's entry point %s is not listed", e.Name)
		}
	}
}
