package dxbc

import (
	"strconv"
	"strings"
)

// Vocabulary is an enum or a set of flags. The names are those of LLVM's documents
// where it has them, and a number that has none is still a valid value.
type Vocabulary interface {
	unsigned
	// Names lists an enum's names by value, or the flags' names by bit. Gaps are empty.
	Names() []string
}

func enumString[T Vocabulary](v T) string {
	if names := v.Names(); uint64(v) < uint64(len(names)) && names[v] != "" {
		return names[v]
	}
	return strconv.FormatUint(uint64(v), 10)
}

func flagString[T Vocabulary](v T) string {
	var set []string
	for bit, name := range v.Names() {
		if v>>bit&1 != 0 && name != "" {
			set, v = append(set, name), v&^(1<<bit)
		}
	}
	if v != 0 || set == nil {
		set = append(set, "0x"+strconv.FormatUint(uint64(v), 16))
	}
	return strings.Join(set, "|")
}

// Stage is a kind of shader.
type Stage uint32

// The values.
const (
	StagePixel Stage = iota
	StageVertex
	StageGeometry
	StageHull
	StageDomain
	StageCompute
	StageLibrary
	StageRayGeneration
	StageIntersection
	StageAnyHit
	StageClosestHit
	StageMiss
	StageCallable
	StageMesh
	StageAmplification
	StageNode
)

var stageNames = []string{
	"Pixel", "Vertex", "Geometry", "Hull", "Domain", "Compute", "Library", "RayGeneration", "Intersection",
	"AnyHit", "ClosestHit", "Miss", "Callable", "Mesh", "Amplification", "Node",
}

// Names lists the names by value.
func (Stage) Names() []string { return stageNames }

func (v Stage) String() string { return enumString(v) }

// Features is the SFI0 part: the optional hardware features that a shader needs. The flags
// from bit 40 are used only in RDAT.
type Features uint64

// The flags.
const (
	FeatureDoubles Features = 1 << iota
	FeatureRawAndStructuredBuffersOn4x
	FeatureUAVsAtEveryStage
	FeatureMax64UAVs
	FeatureMinimumPrecision
	FeatureDoubleExtensions
	FeatureShaderExtensions
	FeatureLevel9ComparisonFiltering
	FeatureTiledResources
	FeatureStencilRef
	FeatureInnerCoverage
	FeatureTypedUAVLoadAdditionalFormats
	FeatureROVs
	FeatureArrayIndexFromAnyShader
	FeatureWaveOps
	FeatureInt64Ops
	FeatureViewID
	FeatureBarycentrics
	FeatureNativeLowPrecision
	FeatureShadingRate
	FeatureRaytracingTier1_1
	FeatureSamplerFeedback
	FeatureAtomicInt64OnTypedResource
	FeatureAtomicInt64OnGroupShared
	FeatureDerivativesInMeshAndAmpShaders
	FeatureResourceDescriptorHeapIndexing
	FeatureSamplerDescriptorHeapIndexing
	FeatureReserved
	FeatureAtomicInt64OnHeapResource
	FeatureAdvancedTextureOps
	FeatureWriteableMSAATextures
	FeatureSampleCmpWithGradientOrBias
	FeatureExtendedCommandInfo

	FeatureUsesDerivatives Features = 1 << 40
	FeatureRequiresGroup   Features = 1 << 41
)

var featuresNames = []string{
	"Doubles", "ComputeShadersPlusRawAndStructuredBuffers", "UAVsAtEveryStage", "Max64UAVs", "MinimumPrecision",
	"DX11_1_DoubleExtensions", "DX11_1_ShaderExtensions", "LEVEL9ComparisonFiltering", "TiledResources",
	"StencilRef", "InnerCoverage", "TypedUAVLoadAdditionalFormats", "ROVs",
	"ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer", "WaveOps", "Int64Ops", "ViewID", "Barycentrics",
	"NativeLowPrecision", "ShadingRate", "Raytracing_Tier_1_1", "SamplerFeedback", "AtomicInt64OnTypedResource",
	"AtomicInt64OnGroupShared", "DerivativesInMeshAndAmpShaders", "ResourceDescriptorHeapIndexing",
	"SamplerDescriptorHeapIndexing", "RESERVED", "AtomicInt64OnHeapResource", "AdvancedTextureOps",
	"WriteableMSAATextures", "SampleCmpWithGradientOrBias", "ExtendedCommandInfo", "NextUnusedBit",
	40: "UsesDerivatives", "RequiresGroup",
}

// Names lists the names by bit.
func (Features) Names() []string { return featuresNames }

func (v Features) String() string { return flagString(v) }

// HashFlags says what a shader hash covers.
type HashFlags uint32

// The flags.
const (
	HashIncludesSource HashFlags = 1 << 0
)

var hashFlagsNames = []string{"IncludesSource"}

// Names lists the names by bit.
func (HashFlags) Names() []string { return hashFlagsNames }

// VersionFlags describes a build of the compiler.
type VersionFlags uint32

// The flags.
const (
	VersionDebug     VersionFlags = 1 << iota
	VersionValidated              // LLVM's name; DXC sets it in a build whose validator does not sign
)

var versionFlagsNames = []string{"IsDebugBuild", "IsValidated"}

// Names lists the names by bit.
func (VersionFlags) Names() []string { return versionFlagsNames }

// SectionType is a section of a SourceInfo.
type SectionType uint32

// The values.
const (
	SectionContents SectionType = iota
	SectionNames
	SectionArgs
)

var sectionTypeNames = []string{"SourceContents", "SourceNames", "Args"}

// Names lists the names by value.
func (SectionType) Names() []string { return sectionTypeNames }

func (v SectionType) String() string { return enumString(v) }

// Compression is the packing of embedded sources.
type Compression uint16

// The values.
const (
	CompressionNone Compression = iota
	CompressionZlib
)

var compressionNames = []string{"None", "Zlib"}

// Names lists the names by value.
func (Compression) Names() []string { return compressionNames }

// ResourceClass is a kind of register: t, u, b or s.
type ResourceClass uint32

// The values.
const (
	ClassSRV ResourceClass = iota
	ClassUAV
	ClassCBuffer
	ClassSampler
)

var resourceClassNames = []string{"SRV", "UAV", "CBuffer", "Sampler"}

// Names lists the names by value.
func (ResourceClass) Names() []string { return resourceClassNames }

func (v ResourceClass) String() string { return enumString(v) }

// ResourceType is the way that a Binding is accessed.
type ResourceType uint32

// The values.
const (
	ResourceInvalid ResourceType = iota
	ResourceSampler
	ResourceCBV
	ResourceSRVTyped
	ResourceSRVRaw
	ResourceSRVStructured
	ResourceUAVTyped
	ResourceUAVRaw
	ResourceUAVStructured
	ResourceUAVStructuredWithCounter
)

var resourceTypeNames = []string{
	"Invalid", "Sampler", "CBV", "SRVTyped", "SRVRaw", "SRVStructured", "UAVTyped", "UAVRaw", "UAVStructured",
	"UAVStructuredWithCounter",
}

// Names lists the names by value.
func (ResourceType) Names() []string { return resourceTypeNames }

func (v ResourceType) String() string { return enumString(v) }

// Class returns the kind of register that the type is bound to.
func (v ResourceType) Class() ResourceClass {
	switch {
	case v == ResourceSampler:
		return ClassSampler
	case v == ResourceCBV:
		return ClassCBuffer
	case v >= ResourceUAVTyped:
		return ClassUAV
	}
	return ClassSRV
}

// TypeOf returns the way that a resource is accessed.
func TypeOf(class ResourceClass, kind ResourceKind, counter bool) ResourceType {
	t := ResourceSRVTyped
	switch {
	case class == ClassSampler:
		return ResourceSampler
	case class == ClassCBuffer:
		return ResourceCBV
	case kind == KindStructuredBuffer && class == ClassUAV && counter:
		return ResourceUAVStructuredWithCounter
	case kind == KindStructuredBuffer:
		t = ResourceSRVStructured
	case kind == KindRawBuffer, kind == KindRTAccelerationStructure:
		t = ResourceSRVRaw
	}
	if class == ClassUAV {
		t += ResourceUAVTyped - ResourceSRVTyped
	}
	return t
}

// ResourceKind is the shape of a resource.
type ResourceKind uint32

// The values.
const (
	KindInvalid ResourceKind = iota
	KindTexture1D
	KindTexture2D
	KindTexture2DMS
	KindTexture3D
	KindTextureCube
	KindTexture1DArray
	KindTexture2DArray
	KindTexture2DMSArray
	KindTextureCubeArray
	KindTypedBuffer
	KindRawBuffer
	KindStructuredBuffer
	KindCBuffer
	KindSampler
	KindTBuffer
	KindRTAccelerationStructure
	KindFeedbackTexture2D
	KindFeedbackTexture2DArray
)

var resourceKindNames = []string{
	"Invalid", "Texture1D", "Texture2D", "Texture2DMS", "Texture3D", "TextureCube", "Texture1DArray",
	"Texture2DArray", "Texture2DMSArray", "TextureCubeArray", "TypedBuffer", "RawBuffer", "StructuredBuffer",
	"CBuffer", "Sampler", "TBuffer", "RTAccelerationStructure", "FeedbackTexture2D", "FeedbackTexture2DArray",
}

// Names lists the names by value.
func (ResourceKind) Names() []string { return resourceKindNames }

func (v ResourceKind) String() string { return enumString(v) }

// BindingFlags holds the properties of a Binding.
type BindingFlags uint32

// The flags.
const (
	BindingUsedByAtomic64 BindingFlags = 1 << 0
)

var bindingFlagsNames = []string{"UsedByAtomic64"}

// Names lists the names by bit.
func (BindingFlags) Names() []string { return bindingFlagsNames }

// ElementType is a scalar type as DXIL metadata and RDAT number them.
type ElementType uint8

// The values.
const (
	ElementInvalid ElementType = iota
	ElementI1
	ElementI16
	ElementU16
	ElementI32
	ElementU32
	ElementI64
	ElementU64
	ElementF16
	ElementF32
	ElementF64
	ElementSNormF16
	ElementUNormF16
	ElementSNormF32
	ElementUNormF32
	ElementSNormF64
	ElementUNormF64
	ElementPackedS8x32
	ElementPackedU8x32
	ElementI8
	ElementU8
	ElementF8E4M3FN
	ElementF8E5M2
)

var elementTypeNames = []string{
	"Invalid", "I1", "I16", "U16", "I32", "U32", "I64", "U64", "F16", "F32", "F64", "SNormF16", "UNormF16",
	"SNormF32", "UNormF32", "SNormF64", "UNormF64", "PackedS8x32", "PackedU8x32", "I8", "U8", "F8_E4M3FN",
	"F8_E5M2",
}

// Names lists the names by value.
func (ElementType) Names() []string { return elementTypeNames }

func (v ElementType) String() string { return enumString(v) }
