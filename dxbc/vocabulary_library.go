package dxbc

// Revision is a generation of the RDAT part: from validator 1.3, from 1.8, and that of the
// shader model 6.8 preview.
type Revision uint8

// The values.
const (
	RevisionRaytracing Revision = iota
	RevisionNodes
	RevisionNodesPreview
)

var revisionNames = []string{"Raytracing", "Nodes", "NodesPreview"}

// Names lists the names by value.
func (Revision) Names() []string { return revisionNames }

// Stages is a set of stages, in which each has the bit 1 << Stage.
type Stages uint32

// Names lists the names by bit.
func (Stages) Names() []string { return stageNames }

// ResourceFlags holds the properties of a LibraryResource.
type ResourceFlags uint32

// The flags.
const (
	ResourceGloballyCoherent ResourceFlags = 1 << iota
	ResourceHasCounter
	ResourceRasterizerOrdered
	ResourceDynamicIndexing
	ResourceAtomics64
	ResourceReorderCoherent
)

var resourceFlagsNames = []string{
	"GloballyCoherent", "HasCounter", "RasterizerOrdered", "DynamicIndexing", "Atomics64", "ReorderCoherent",
}

// Names lists the names by bit.
func (ResourceFlags) Names() []string { return resourceFlagsNames }

// FunctionFlags holds the properties of an entry point.
type FunctionFlags uint16

// The flags.
const (
	FunctionNodeProgramEntry FunctionFlags = 1 << iota
	FunctionOutputPositionPresent
	FunctionDepthOutput
	FunctionSampleFrequency
	FunctionUsesViewID
)

var functionFlagsNames = []string{
	"NodeProgramEntry", "OutputPositionPresent", "DepthOutput", "SampleFrequency", "UsesViewID",
}

// Names lists the names by bit.
func (FunctionFlags) Names() []string { return functionFlagsNames }

// NodeLaunch is the way that records start a node.
type NodeLaunch uint32

// The values.
const (
	LaunchInvalid NodeLaunch = iota
	LaunchBroadcasting
	LaunchCoalescing
	LaunchThread
)

var nodeLaunchNames = []string{"Invalid", "Broadcasting", "Coalescing", "Thread"}

// Names lists the names by value.
func (NodeLaunch) Names() []string { return nodeLaunchNames }

func (v NodeLaunch) String() string { return enumString(v) }

// NodeAttributeKind is a property of a node.
type NodeAttributeKind uint32

// The values.
const (
	NodeName NodeAttributeKind = iota + 1
	NodeNumThreads
	NodeShareInputOf
	NodeDispatchGrid
	NodeMaxRecursionDepth
	NodeLocalRootArgumentsTableIndex
	NodeMaxDispatchGrid
)

var nodeAttributeKindNames = []string{
	1: "ID", "NumThreads", "ShareInputOf", "DispatchGrid", "MaxRecursionDepth", "LocalRootArgumentsTableIndex",
	"MaxDispatchGrid",
}

// Names lists the names by value.
func (NodeAttributeKind) Names() []string { return nodeAttributeKindNames }

// PortFlags describes a node's input or output. Records that are both ThreadRecord and
// GroupRecord are for a whole dispatch.
type PortFlags uint32

// The flags.
const (
	PortInput               PortFlags = 1 << 0
	PortOutput              PortFlags = 1 << 1
	PortReadWrite           PortFlags = 1 << 2
	PortEmptyRecord         PortFlags = 1 << 3
	PortNodeArray           PortFlags = 1 << 4
	PortThreadRecord        PortFlags = 1 << 5
	PortGroupRecord         PortFlags = 1 << 6
	PortTrackRWInputSharing PortFlags = 1 << 8
	PortGloballyCoherent    PortFlags = 1 << 9
)

var portFlagsNames = []string{
	"Input", "Output", "ReadWrite", "EmptyRecord", "NodeArray", "ThreadRecord", "GroupRecord",
	8: "TrackRWInputSharing", "GloballyCoherent",
}

// Names lists the names by bit.
func (PortFlags) Names() []string { return portFlagsNames }

// PortAttributeKind is a property of a node's input or output.
type PortAttributeKind uint32

// The values.
const (
	PortOutputID PortAttributeKind = iota + 1
	PortMaxRecords
	PortMaxRecordsSharedWith
	PortRecordSize
	PortRecordDispatchGrid
	PortOutputArraySize
	PortAllowSparseNodes
	PortRecordAlignment
)

var portAttributeKindNames = []string{
	1: "OutputID", "MaxRecords", "MaxRecordsSharedWith", "RecordSizeInBytes", "RecordDispatchGrid",
	"OutputArraySize", "AllowSparseNodes", "RecordAlignmentInBytes",
}

// Names lists the names by value.
func (PortAttributeKind) Names() []string { return portAttributeKindNames }

// SubobjectKind is a kind of ray tracing state.
type SubobjectKind uint32

// The values.
const (
	SubobjectStateConfig         SubobjectKind = 0
	SubobjectGlobalRootSignature SubobjectKind = 1
	SubobjectLocalRootSignature  SubobjectKind = 2
	SubobjectAssociation         SubobjectKind = 8
	SubobjectShaderConfig        SubobjectKind = 9
	SubobjectPipelineConfig      SubobjectKind = 10
	SubobjectHitGroup            SubobjectKind = 11
	SubobjectPipelineConfig1     SubobjectKind = 12
)

var subobjectKindNames = []string{
	"StateObjectConfig", "GlobalRootSignature", "LocalRootSignature", 8: "SubobjectToExportsAssociation",
	"RaytracingShaderConfig", "RaytracingPipelineConfig", "HitGroup", "RaytracingPipelineConfig1",
}

// Names lists the names by value.
func (SubobjectKind) Names() []string { return subobjectKindNames }

func (v SubobjectKind) String() string { return enumString(v) }

// StateObjectFlags holds the options of a state object.
type StateObjectFlags uint32

// The flags.
const (
	StateAllowLocalDependenciesOnExternalDefinitions StateObjectFlags = 1 << iota
	StateAllowExternalDependenciesOnLocalDefinitions
	StateAllowStateObjectAdditions
)

var stateObjectFlagsNames = []string{
	"AllowLocalDependenciesOnExternalDefinitions", "AllowExternalDependenciesOnLocalDefinitions",
	"AllowStateObjectAdditions",
}

// Names lists the names by bit.
func (StateObjectFlags) Names() []string { return stateObjectFlagsNames }

// PipelineFlags holds the options of a ray tracing pipeline.
type PipelineFlags uint32

// The flags.
const (
	PipelineSkipTriangles PipelineFlags = 1 << (iota + 8)
	PipelineSkipProceduralPrimitives
	PipelineAllowOpacityMicromaps
)

var pipelineFlagsNames = []string{
	8: "SkipTriangles", "SkipProceduralPrimitives", "AllowOpacityMicromaps",
}

// Names lists the names by bit.
func (PipelineFlags) Names() []string { return pipelineFlagsNames }

// HitGroupType is the geometry that a hit group is for.
type HitGroupType uint32

// The values.
const (
	HitTriangle HitGroupType = iota
	HitProceduralPrimitive
)

var hitGroupTypeNames = []string{"Triangle", "ProceduralPrimitive"}

// Names lists the names by value.
func (HitGroupType) Names() []string { return hitGroupTypeNames }
