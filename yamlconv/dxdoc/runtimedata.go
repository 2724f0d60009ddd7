package dxdoc

import (
	"github.com/gpuobj/gpuobj/dxbc"
	"github.com/gpuobj/gpuobj/yamlconv/mapping"
)

func (d *document) mapRuntimeData(m *mapping.Mapper, r *dxbc.RuntimeData) {
	revision := mapping.AtMost(dxbc.RevisionNodesPreview, enum[dxbc.Revision])
	mapping.Default(m, "Revision", &r.Revision, dxbc.RevisionNodes, revision).
		Doc("Raytracing before validator 1.8. The default is Nodes.")
	listed(m, "Resources", &r.Resources, mapping.Flow(mapLibraryResource)).Doc("The resources that the library declares.")
	listed(m, "Functions", &r.Functions, func(m *mapping.Mapper, f *dxbc.Function) { mapFunction(m, f, r.Revision) }).
		Doc("The functions that it defines.")
	listed(m, "Subobjects", &r.Subobjects, d.mapSubobject).Doc("Its pieces of ray tracing state.")
	mapping.NonEmpty(m, "ImportOrder", &r.Imports, names).
		Doc("The dependencies as the string table has them, if that is not in the order of their use.")
}

func mapLibraryResource(m *mapping.Mapper, r *dxbc.LibraryResource) {
	mapping.Field(m, "Name", &r.Name, mapping.String).Doc("The resource's name in the source.")
	mapping.Field(m, "Class", &r.Class, enum).Doc("The kind of register.")
	mapping.Field(m, "Kind", &r.Kind, enum).Doc("The resource's shape.")
	mapping.Field(m, "ID", &r.ID, mapping.Int).Doc("Its number within its class.")
	mapping.Field(m, "Space", &r.Space, orNone).Doc("The register space, or -1 if it has none yet.")
	mapping.Field(m, "LowerBound", &r.LowerBound, orNone).Doc("The first register, or -1 if it has none yet.")
	mapping.Default(m, "UpperBound", &r.UpperBound, r.LowerBound, orNone).
		Doc("The last register, or -1 for no limit. The default is LowerBound.")
	optional(m, "Flags", &r.Flags, flagList).Doc("The resource's properties.")
}

func mapFunction(m *mapping.Mapper, f *dxbc.Function, revision dxbc.Revision) {
	mapping.Field(m, "Name", &f.Name, mapping.String).Doc("The name in the module.")
	mapping.Optional(m, "UnmangledName", &f.UnmangledName, f.Name, mapping.String).Doc("The default is Name.")
	mapping.Default(m, "ShaderKind", &f.Stage, dxbc.StageLibrary, enum).Doc("The default, Library, is no entry point.")
	mapping.NonEmpty(m, "Resources", &f.Resources, numbers).Doc("Indexes into the library's Resources.")
	mapping.NonEmpty(m, "Dependencies", &f.Dependencies, names).Doc("The functions that it calls and the library lacks.")
	optional(m, "PayloadSizeInBytes", &f.PayloadSize, mapping.Int).Doc("The size of a ray's payload.")
	optional(m, "AttributeSizeInBytes", &f.AttributeSize, mapping.Int).Doc("The size of a hit's attributes.")
	optional(m, "Features", &f.Features, flagList).Doc("The optional features that it needs.")
	mapping.Field(m, "Stages", &f.Stages, flagList).Doc("The stages that may call it.")
	mapping.Field(m, "MinShaderTarget", f, mapping.Flow(func(m *mapping.Mapper, f *dxbc.Function) {
		mapping.Field(m, "ShaderKind", &f.MinStage, bits(16, enum[dxbc.Stage])).Doc("The stage.")
		mapping.Field(m, "MajorVersion", &f.MinMajor, bits(4, mapping.Int[uint8])).Doc("The shader model's first number.")
		mapping.Field(m, "MinorVersion", &f.MinMinor, bits(4, mapping.Int[uint8])).Doc("The shader model's second number.")
	})).Doc("The least shader model that it needs.")
	if !m.When(revision != dxbc.RevisionRaytracing) {
		return
	}
	optional(m, "MinimumWaveLaneCount", &f.MinWaveLanes, mapping.Int).Doc("The fewest lanes of a wave, or 0 for any.")
	optional(m, "MaximumWaveLaneCount", &f.MaxWaveLanes, mapping.Int).Doc("The most lanes of a wave, or 0 for any.")
	optional(m, "Flags", &f.Flags, flagList).Doc("The entry point's properties.")
	if m.When(f.Stage == dxbc.StageNode || revision == dxbc.RevisionNodesPreview) {
		mapping.Pointer(m, "Node", &f.Node, mapNode).Doc("Its place in a work graph.")
	}
	if m.When(f.Stage != dxbc.StageNode) {
		mapping.Pointer(m, "Entry", &f.Entry, func(m *mapping.Mapper, e *dxbc.EntryDetail) { mapEntry(m, e, f.Stage) }).
			Doc("What PSV0 would say of it.")
	}
}

func mapNode(m *mapping.Mapper, n *dxbc.Node) {
	mapping.Field(m, "Launch", &n.Launch, enum).Doc("How records start the node.")
	optional(m, "GroupSharedBytesUsed", &n.GroupSharedBytes, mapping.Int).Doc("The size of its groupshared memory.")
	listed(m, "Attributes", &n.Attributes, mapping.Flow(mapNodeAttribute)).Doc("The node's properties.")
	listed(m, "Inputs", &n.Inputs, mapPort).Doc("The ports that take records.")
	listed(m, "Outputs", &n.Outputs, mapPort).Doc("The ports that send records.")
}

func mapNodeID(m *mapping.Mapper, id *dxbc.NodeID) {
	mapping.Field(m, "Name", &id.Name, mapping.String).Doc("The node's name.")
	optional(m, "Index", &id.Index, mapping.Int).Doc("Its place in an array of nodes.")
}

func mapNodeAttribute(m *mapping.Mapper, a *dxbc.NodeAttribute) {
	mapping.Required(m, "Kind", &a.Kind, enum).Doc("Which property this is. It decides the other keys.")
	if m.When(a.Kind.HoldsID()) {
		mapNodeID(m, &a.ID)
	}
	if m.When(a.Kind.HoldsSizes()) {
		mapping.Field(m, "Sizes", &a.Sizes, numbers).Doc("The size on each axis.")
	}
	if m.When(!a.Kind.HoldsID() && !a.Kind.HoldsSizes()) {
		mapping.Field(m, "Value", &a.Value, mapping.Int).Doc("The property's value.")
	}
}

func mapPort(m *mapping.Mapper, p *dxbc.NodePort) {
	mapping.Field(m, "Flags", &p.Flags, flagList).Doc("ThreadRecord with GroupRecord is a record for the whole dispatch.")
	listed(m, "Attributes", &p.Attributes, mapping.Flow(func(m *mapping.Mapper, a *dxbc.PortAttribute) {
		mapping.Required(m, "Kind", &a.Kind, enum).Doc("Which property this is. It decides the other keys.")
		if m.When(a.Kind == dxbc.PortOutputID) {
			mapNodeID(m, &a.ID)
		}
		if m.When(a.Kind == dxbc.PortRecordDispatchGrid) {
			mapping.Field(m, "Offset", &a.Grid.Offset, mapping.Int).Doc("In bytes.")
			mapping.Field(m, "Components", &a.Grid.Components, bits(2, mapping.Int[uint8])).Doc("The number of axes.")
			mapping.Field(m, "ComponentType", &a.Grid.Type, bits(6, enum[dxbc.ElementType])).
				Doc("The type of each component.")
		}
		if m.When(a.Kind != dxbc.PortOutputID && a.Kind != dxbc.PortRecordDispatchGrid) {
			mapping.Field(m, "Value", &a.Value, mapping.Int).Doc("The property's value.")
		}
	})).Doc("The port's properties.")
}

// The stages, as sets.
const (
	ps dxbc.Stages = 1 << dxbc.StagePixel
	vs dxbc.Stages = 1 << dxbc.StageVertex
	gs dxbc.Stages = 1 << dxbc.StageGeometry
	hs dxbc.Stages = 1 << dxbc.StageHull
	ds dxbc.Stages = 1 << dxbc.StageDomain
	cs dxbc.Stages = 1 << dxbc.StageCompute
	ms dxbc.Stages = 1 << dxbc.StageMesh
	as dxbc.Stages = 1 << dxbc.StageAmplification
)

// entryKeys lists the stages whose record has room for a key. The first three are among a function's Flags.
var entryKeys = [...]struct {
	key    string
	stages dxbc.Stages
}{
	{"DepthOutput", 0}, {"SampleFrequency", 0}, {"OutputPositionPresent", 0},
	{"MaxVertexCount", gs}, {"MeshOutputTopology", ms}, {"NumThreads", cs | ms | as},
	{"SigInputElements", ps | vs | gs | hs | ds}, {"SigOutputElements", ps | vs | gs | hs | ds | ms},
	{"SigPatchOrPrimElements", hs | ds | ms}, {"OutputVectorMasks", vs | gs | hs | ds | ms},
	{"PatchOrPrimMasks", hs | ms}, {"InputOutputMap", gs | hs | ds}, {"InputPatchMap", hs}, {"PatchOutputMap", ds},
}

func mapEntry(m *mapping.Mapper, e *dxbc.EntryDetail, stage dxbc.Stage) {
	for _, k := range entryKeys {
		if m.Reading() && k.stages>>stage&1 == 0 && m.Has(k.key) {
			m.Warnf("the entry of a %v shader has no room for %s, which is left out", stage, k.key)
		}
	}
	mapStageInfo(m, &e.StageInfo, stage)
	if m.When(stage == dxbc.StageCompute || stage == dxbc.StageAmplification) {
		optional(m, "GroupSharedBytesUsed", &e.GroupSharedBytes, mapping.Int).Doc("The size of its groupshared memory.")
	}
	optional(m, "MaxVertexCount", &e.MaxVertexCount, mapping.Int).Doc("The most vertices that a geometry shader emits.")
	optional(m, "MeshOutputTopology", &e.MeshTopology, enum).Doc("What a mesh is made of.")
	mapping.NonEmpty(m, "NumThreads", &e.NumThreads, numbers).Doc("The size of a thread group.")
	listed(m, "SigInputElements", &e.Inputs, mapping.Flow(mapEntryElement)).Doc("The inputs.")
	listed(m, "SigOutputElements", &e.Outputs, mapping.Flow(mapEntryElement)).Doc("The outputs.")
	listed(m, "SigPatchOrPrimElements", &e.PatchOrPrim, mapping.Flow(mapEntryElement)).
		Doc("The patch constants, or a mesh's primitive attributes.")
	mapping.NonEmpty(m, "OutputVectorMasks", &e.ViewIDOutputMask, mapping.Bytes).Doc("The outputs that depend on the view.")
	mapping.NonEmpty(m, "PatchOrPrimMasks", &e.ViewIDPatchOrPrimMask, mapping.Bytes).
		Doc("The patch constants or primitive attributes that do.")
	mapping.NonEmpty(m, "InputOutputMap", &e.InputOutputMap, mapping.Bytes).
		Doc("For each input component, the outputs that depend on it.")
	mapping.NonEmpty(m, "InputPatchMap", &e.InputPatchMap, mapping.Bytes).Doc("The same, from inputs to patch constants.")
	mapping.NonEmpty(m, "PatchOutputMap", &e.PatchOutputMap, mapping.Bytes).
		Doc("The same, from patch constants to outputs.")
}

func mapEntryElement(m *mapping.Mapper, e *dxbc.EntryElement) {
	mapping.Field(m, "Name", &e.Name, mapping.String).Doc("The semantic, without its index.")
	mapping.Field(m, "Indices", &e.Indices, numbers).Doc("The semantic index of each row.")
	mapping.Field(m, "StartRow", &e.StartRow, mapping.Int).Doc("255 if it has no register.")
	optional(m, "StartCol", &e.StartCol, bits(2, mapping.Int[uint8])).Doc("The first component, from 0.")
	var further uint8
	mapping.If(m, "LastCol", false, &further, bits(2, mapping.Int[uint8])).Doc("Another way to give Cols: one less.")
	mapping.Default(m, "Cols", &e.Cols, further+1, oneTo[uint8](4)).Doc("The number of components in each row.")
	optional(m, "Kind", &e.Kind, bits(8, enum[dxbc.SemanticKind])).Doc("The system value, if it is one.")
	mapping.Field(m, "ComponentType", &e.Type, enum).Doc("The type of each component.")
	optional(m, "Interpolation", &e.Interpolation, bits(8, enum[dxbc.Interpolation])).Doc("How it varies over a primitive.")
	optional(m, "UsageMask", &e.UsageMask, bits(4, mapping.Hex[uint8])).Doc("The columns that the code reads or writes.")
	optional(m, "DynamicMask", &e.DynamicMask, bits(4, mapping.Hex[uint8])).
		Doc("The columns whose row is indexed at run time.")
	optional(m, "Stream", &e.Stream, bits(2, mapping.Int[uint8])).Doc("The geometry shader's output stream.")
}

func (d *document) mapSubobject(m *mapping.Mapper, s *dxbc.Subobject) {
	mapping.Field(m, "Name", &s.Name, mapping.String).Doc("The subobject's name.")
	mapping.Required(m, "Kind", &s.Kind, enum).Doc("It decides the keys that follow.")
	if m.When(s.Kind == dxbc.SubobjectStateConfig) {
		mapping.Field(m, "Flags", &s.ConfigFlags, flagList).Doc("The options of a state object or a pipeline.")
	}
	if m.When(s.Kind.HoldsRootSignature()) {
		mapping.Required(m, "RootSignature", &s.RootSignature, d.mapRootSignature).
			Doc("The root signature that it stands for.")
	}
	if m.When(s.Kind == dxbc.SubobjectAssociation) {
		mapping.Field(m, "Subobject", &s.Subobject, mapping.String).Doc("The subobject to associate.")
		mapping.Field(m, "Exports", &s.Exports, names).Doc("The functions that it applies to.")
	}
	if m.When(s.Kind == dxbc.SubobjectShaderConfig) {
		mapping.Field(m, "MaxPayloadSizeInBytes", &s.MaxPayloadSize, mapping.Int).Doc("The largest payload of a ray.")
		mapping.Field(m, "MaxAttributeSizeInBytes", &s.MaxAttributeSize, mapping.Int).
			Doc("The largest attributes of a hit.")
	}
	if m.When(s.Kind == dxbc.SubobjectPipelineConfig || s.Kind == dxbc.SubobjectPipelineConfig1) {
		mapping.Field(m, "MaxTraceRecursionDepth", &s.MaxTraceDepth, mapping.Int).
			Doc("How deep calls of TraceRay may nest.")
	}
	if m.When(s.Kind == dxbc.SubobjectPipelineConfig1) {
		optional(m, "Flags", &s.PipelineFlags, flagList)
	}
	if m.When(s.Kind == dxbc.SubobjectHitGroup) {
		mapping.Field(m, "Type", &s.HitGroup, enum).Doc("The kind of geometry of a hit group.")
		optional(m, "AnyHit", &s.AnyHit, mapping.String).Doc("The hit group's shader of this stage.")
		optional(m, "ClosestHit", &s.ClosestHit, mapping.String).Doc("The hit group's shader of this stage.")
		optional(m, "Intersection", &s.Intersection, mapping.String).Doc("The hit group's shader of this stage.")
	}
}
