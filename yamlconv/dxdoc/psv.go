package dxdoc

import (
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

const (
	// llvmPSVVersion is the newest version that LLVM tells apart, and the default.
	llvmPSVVersion = 3
	// longBinding is the stride from which a resource has a kind and flags.
	longBinding = 24
)

func (d *document) mapPSV(m *mapping.Mapper, p *dxbc.PSV) {
	const groupShared = "NumBytesGroupSharedMemory"
	version := p.Version
	if m.LLVM {
		version = min(version, llvmPSVVersion)
	}
	mapping.Default(m, "Version", &version, llvmPSVVersion, mapping.AtMost(dxbc.MaxPSVVersion, mapping.Int[uint32])).
		Doc("From 0 to 4. The default is 3, or 4 with " + groupShared + ".")
	if m.Reading() {
		if p.Version = version; version == llvmPSVVersion && m.Has(groupShared) {
			p.Version++
		}
		p.InfoSize.At = d.remember(m.Here())
	}
	if d.declared != nil {
		p.Stage = d.declared.State.Stage
	}
	stage := numberInLLVM[dxbc.Stage] // version 0 has the program's, of 16 bits
	if version > 0 {
		stage = bits(8, stage)
	}
	mapping.Field(m, "ShaderStage", &p.Stage, stage).
		Doc("The stage, which decides the keys that follow.")
	mapStageInfo(m, &p.StageInfo, p.Stage)
	usually(m, "MinimumWaveLaneCount", &p.MinWaveLanes, 0, mapping.Int).Doc("The fewest lanes of a wave. The default is 0.")
	usually(m, "MaximumWaveLaneCount", &p.MaxWaveLanes, dxbc.Unbounded, mapping.Int).
		Doc("The most lanes of a wave. The default is no limit.")
	if m.When(p.Version >= 1) {
		mapVectorCounts(m, p)
	}
	if m.When(p.Version >= 2) {
		for i, key := range [...]string{"NumThreadsX", "NumThreadsY", "NumThreadsZ"} {
			usually(m, key, &p.NumThreads[i], 0, mapping.Int).Doc("The size of a thread group on this axis.")
		}
	}
	if m.When(p.Version >= 3) {
		mapping.Field(m, "EntryName", &p.EntryName, mapping.String).Doc("The entry point's name.")
	}
	if m.When(p.Version >= 4) {
		mapping.Field(m, groupShared, &p.TotalGroupShared, mapping.Int).Doc("The size of all groupshared memory.")
	}
	mapping.NonEmpty(m, "ExtraRuntimeInfo", &p.Extra, mapping.Bytes).Doc("Runtime information past what Version defines.")
	state(d, m, &p.InfoSize, mapping.If(m, "RuntimeInfoSize", p.InfoSize.Stated, &p.InfoSize.Value, mapping.Int)).
		Doc("Computed if absent.")
	d.mapResources(m, p)
	if m.When(p.Version >= 1) {
		listed(m, "SigInputElements", &p.Inputs, row(mapElement)).Doc("The inputs.")
		listed(m, "SigOutputElements", &p.Outputs, row(mapElement)).Doc("The outputs.")
		listed(m, "SigPatchOrPrimElements", &p.PatchOrPrim, row(mapElement)).
			Doc("The patch constants, or a mesh's primitive attributes.")
		mapDependencies(m, p)
		optional(m, "NameLayout", &p.NameLayout, mapping.AtMost(dxbc.NamesDXC, enum[dxbc.NameLayout])).
			Doc("Whose way the string table is laid out. The default is LLVM.")
		mapping.NonEmpty(m, "StringTable", &p.StringTable, mapping.List(func(m *mapping.Mapper, s *dxbc.TableString) {
			mapping.Field(m, "String", &s.String, mapping.String).Doc("A name in the table.")
			mapping.Field(m, "Offset", &s.Offset, mapping.Int).Doc("Where it starts, in bytes.")
		})).Doc("The place of each string, instead of NameLayout.")
		mapping.NonEmpty(m, "IndexTable", &p.IndexTable, numbers).
			Doc("The start of the table of semantic indices, if it has some that no element uses.")
	}
}

// mapStageInfo maps the keys that PSV0 has from version 0.
func mapStageInfo(m *mapping.Mapper, s *dxbc.StageInfo, stage dxbc.Stage) {
	if m.When(stage == dxbc.StagePixel) {
		usually(m, "DepthOutput", &s.DepthOutput, 0, mapping.Int).Doc("1 if the shader writes depth.")
		usually(m, "SampleFrequency", &s.SampleFrequency, 0, mapping.Int).Doc("1 if it runs for each sample.")
	}
	if m.When(stage == dxbc.StageGeometry) {
		mapping.Field(m, "InputPrimitive", &s.InputPrimitive, numberInLLVM).Doc("What the geometry shader takes.")
		mapping.Field(m, "OutputTopology", &s.OutputTopology, numberInLLVM).Doc("What it emits.")
		mapping.Field(m, "OutputStreamMask", &s.OutputStreamMask, mapping.Int).Doc("A bit for each stream that it writes.")
	}
	if m.When(stage == dxbc.StageHull || stage == dxbc.StageDomain) {
		mapping.Field(m, "InputControlPointCount", &s.InputControlPoints, mapping.Int).Doc("The size of the input patch.")
	}
	if m.When(stage == dxbc.StageHull) {
		mapping.Field(m, "OutputControlPointCount", &s.OutputControlPoints, mapping.Int).
			Doc("The size of the output patch.")
	}
	if m.When(stage == dxbc.StageVertex || stage == dxbc.StageGeometry || stage == dxbc.StageDomain) {
		usually(m, "OutputPositionPresent", &s.OutputPositionPresent, 0, mapping.Int).Doc("1 if it writes SV_Position.")
	}
	if m.When(stage == dxbc.StageHull || stage == dxbc.StageDomain) {
		mapping.Field(m, "TessellatorDomain", &s.Domain, numberInLLVM).Doc("The shape of a patch.")
	}
	if m.When(stage == dxbc.StageHull) {
		mapping.Field(m, "TessellatorOutputPrimitive", &s.OutputPrimitive, numberInLLVM).Doc("What the tessellator emits.")
	}
	if m.When(stage == dxbc.StageMesh) {
		mapping.Field(m, "GroupSharedBytesUsed", &s.GroupSharedBytes, mapping.Int).
			Doc("The size of its groupshared memory.")
		usually(m, "GroupSharedBytesDependentOnViewID", &s.ViewIDGroupSharedBytes, 0, mapping.Int).
			Doc("How much of that depends on the view.")
	}
	if m.When(stage == dxbc.StageMesh || stage == dxbc.StageAmplification) {
		mapping.Field(m, "PayloadSizeInBytes", &s.PayloadSize, mapping.Int).Doc("The size of what a mesh shader is handed.")
	}
	if m.When(stage == dxbc.StageMesh) {
		mapping.Field(m, "MaxOutputVertices", &s.MaxOutputVertices, mapping.Int).Doc("The most vertices of a mesh.")
		mapping.Field(m, "MaxOutputPrimitives", &s.MaxOutputPrimitives, mapping.Int).Doc("The most primitives of a mesh.")
	}
}

func mapVectorCounts(m *mapping.Mapper, p *dxbc.PSV) {
	usually(m, "UsesViewID", &p.UsesViewID, 0, mapping.Int).Doc("1 if the shader reads SV_ViewID.")
	if m.When(p.Stage == dxbc.StageGeometry) {
		mapping.Field(m, "MaxVertexCount", &p.MaxVertexCount, mapping.Int).Doc("The most vertices that it emits.")
	}
	if m.When(p.Stage == dxbc.StageHull || p.Stage == dxbc.StageDomain) {
		mapping.Field(m, "SigPatchConstOrPrimVectors", &p.PatchOrPrimVectors, mapping.Int).
			Doc("The highest row of the patch constants, plus one.")
	}
	if m.When(p.Stage == dxbc.StageMesh) {
		mapping.Field(m, "SigPrimVectors", &p.PatchOrPrimVectors, mapping.Int).
			Doc("The highest row of the primitive attributes, plus one.")
		mapping.Field(m, "MeshOutputTopology", &p.MeshTopology, bits(8, numberInLLVM[dxbc.MeshTopology])).
			Doc("What the mesh is made of.")
	}
	usually(m, "SigInputVectors", &p.InputVectors, 0, mapping.Int).Doc("The highest input row, plus one.")
	if m.When(m.LLVM || m.Reading() || p.OutputVectors != [4]uint8{}) {
		mapping.Array(m, "SigOutputVectors", p.OutputVectors[:], mapping.Int).Doc("The same for each output stream.")
	}
}

func (d *document) mapResources(m *mapping.Mapper, p *dxbc.PSV) {
	stride := p.ResourceStride
	if len(p.Resources) == 0 {
		stride.Value = longBinding // the file has no such field, and LLVM shows this
	}
	if d.derived(m, "ResourceStride", &stride); m.Reading() {
		p.ResourceStride = stride
	}
	long := p.Version >= 2 || stride.Stated && stride.Value >= longBinding
	listed(m, "Resources", &p.Resources, row(func(m *mapping.Mapper, b *dxbc.Binding) {
		mapping.Field(m, "Type", &b.Type, enum).Doc("The way that it is accessed.")
		mapping.Field(m, "Space", &b.Space, mapping.Int).Doc("The register space.")
		mapping.Field(m, "LowerBound", &b.LowerBound, mapping.Int).Doc("The first register.")
		mapping.Default(m, "UpperBound", &b.UpperBound, b.LowerBound, registerOrNone).
			Doc("The last register, or -1 for no limit. The default is LowerBound.")
		if m.When(long) {
			mapping.Field(m, "Kind", &b.Kind, enum).Doc("The resource's shape.")
			usually(m, "Flags", &b.Flags, 0, allFlagKeys).Doc("The binding's properties.")
		}
	})).Doc("The bindings: constant buffers, samplers, SRVs and then UAVs.")
}

func mapElement(m *mapping.Mapper, e *dxbc.Element) {
	usually(m, "Name", &e.Name, "", mapping.String).Doc("The semantic, which a system value leaves empty.")
	if !mapping.Field(m, "Indices", &e.Indices, numbers).Doc("The semantic index of each row.").Present && m.Reading() {
		e.Indices = []uint32{0}
	}
	mapping.Field(m, "StartRow", &e.StartRow, mapping.Int).Doc("The first register.")
	mapping.Field(m, "Cols", &e.Cols, bits(4, mapping.Int[uint8])).Doc("The number of components in each row.")
	usually(m, "StartCol", &e.StartCol, 0, bits(2, mapping.Int[uint8])).Doc("The first component, from 0.")
	usually(m, "Allocated", &e.Allocated, true, mapping.Bool).Doc("Whether it has a register. The default is true.")
	usually(m, "Kind", &e.Kind, 0, bits(8, enum[dxbc.SemanticKind])).Doc("The system value, if it is one.")
	mapping.Field(m, "ComponentType", &e.Type, bits(8, enum[dxbc.ComponentType])).Doc("The type of each component.")
	usually(m, "Interpolation", &e.Interpolation, 0, bits(8, enum[dxbc.Interpolation])).
		Doc("How it varies over a primitive.")
	usually(m, "DynamicMask", &e.DynamicMask, 0, bits(4, mapping.Hex[uint8])).
		Doc("The columns whose row is indexed at run time.")
	usually(m, "Stream", &e.Stream, 0, bits(2, mapping.Int[uint8])).Doc("The geometry shader's output stream.")
}

// mapDependencies maps the tables. One that is absent is as many zeros as the vector counts call for.
func mapDependencies(m *mapping.Mapper, p *dxbc.PSV) {
	table := func(key string, inLLVM bool, words *[]uint32) mapping.Key {
		return mapping.If(m, key, m.LLVM && inLLVM || *words != nil, words, hexWords)
	}
	if m.When(p.UsesViewID != 0) {
		byStream(m, "OutputVectorMasks", &p.ViewIDOutputMasks).Doc("For each stream, the outputs that depend on the view.")
		if m.When(p.Stage == dxbc.StageHull || p.Stage == dxbc.StageMesh) {
			table("PatchOrPrimMasks", p.Stage == dxbc.StageHull, &p.ViewIDPatchOrPrimMask).
				Doc("The patch constants or primitive attributes that depend on the view.")
		}
	}
	byStream(m, "InputOutputMap", &p.InputOutputMaps).
		Doc("For each stream and input component, the outputs that depend on it. A component is 4 * row + column.")
	if m.When(p.Stage == dxbc.StageHull) {
		table("InputPatchMap", true, &p.InputPatchMap).Doc("The same, from inputs to patch constants.")
	}
	if m.When(p.Stage == dxbc.StageDomain) {
		table("PatchOutputMap", true, &p.PatchOutputMap).Doc("The same, from patch constants to outputs.")
	}
}

// byStream maps a table for each stream. A dump stops after the last stream that has one.
func byStream(m *mapping.Mapper, key string, streams *[4][]uint32) mapping.Key {
	tables := streams[:]
	for !m.LLVM && len(tables) > 0 && tables[len(tables)-1] == nil {
		tables = tables[:len(tables)-1]
	}
	k := mapping.NonEmpty(m, key, &tables, mapping.List(hexWords))
	if m.Reading() && copy(streams[:], tables) < len(tables) {
		k.Failf("expected at most %d streams, found %d", len(streams), len(tables))
	}
	return k
}
