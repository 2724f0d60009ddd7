package dxil

import "github.com/gpuobj/gpuobj/dxbc"

// flags are the shader flags of the metadata.
type flags uint64

const (
	flagNoOptimization flags = 1 << iota
	flagNoRefactoring
	flagDoubles
	flagEarlyDepth
	flagRawBuffers
	flagLowPrecision
	flagDoubleExtensions
	flagMsad
	flagAllResourcesBound
	flagArrayIndex
	flagInnerCoverage
	flagStencilRef
	flagTiledResources
	flagTypedUAVLoads
	_ // feature level 9
	flag64UAVs
	flagUAVsAtEveryStage
	_ // shader model 4
	flagROVs
	flagWaves
	flagInt64
	flagViewID
	flagBarycentrics
	flagNativeLowPrecision
	flagShadingRate
	flagRaytracing1_1
	flagSamplerFeedback
	flagAtomic64Typed
	flagAtomic64Shared
	flagMeshDerivatives
	flagResourceHeap
	flagSamplerHeap
	flagAtomic64Heap
	flagNoAliasing
	flagAdvancedTextureOps
	flagWritableMSAA
	_
	flagCompareGradientOrBias
	flagExtendedCommandInfo

	// These two are only ever said of a function.
	flagDerivatives
	flagNeedsGroup
)

// flagRow is a flag, the feature that it implies, the shader model 6.x that brought it,
// and how LLVM prints it.
type flagRow struct {
	flag    flags
	feature dxbc.Features
	model   int
	text    string
}

// flagTable is in the order of the features, and then of the flags that have none.
var flagTable = [...]flagRow{
	{flagDoubles, dxbc.FeatureDoubles, 0, "Double-precision floating point"},
	{flagUAVsAtEveryStage, dxbc.FeatureUAVsAtEveryStage, 0, "UAVs at every shader stage"},
	{flag64UAVs, dxbc.FeatureMax64UAVs, 0, "64 UAV slots"},
	{0, dxbc.FeatureMinimumPrecision, 0, "Minimum-precision data types"},
	{flagDoubleExtensions, dxbc.FeatureDoubleExtensions, 0, "Double-precision extensions for 11.1"},
	{flagMsad, dxbc.FeatureShaderExtensions, 0, "Shader extensions for 11.1"},
	{flagTiledResources, dxbc.FeatureTiledResources, 0, "Tiled resources"},
	{flagStencilRef, dxbc.FeatureStencilRef, 0, "PS Output Stencil Ref"},
	{flagInnerCoverage, dxbc.FeatureInnerCoverage, 0, "PS Inner Coverage"},
	{flagTypedUAVLoads, dxbc.FeatureTypedUAVLoadAdditionalFormats, 0, "Typed UAV Load Additional Formats"},
	{flagROVs, dxbc.FeatureROVs, 0, "Raster Ordered UAVs"},
	{
		flagArrayIndex, dxbc.FeatureArrayIndexFromAnyShader, 0,
		"SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
	},
	{flagWaves, dxbc.FeatureWaveOps, 0, "Wave level operations"},
	{flagInt64, dxbc.FeatureInt64Ops, 0, "64-Bit integer"},
	{flagViewID, dxbc.FeatureViewID, 1, "View Instancing"},
	{flagBarycentrics, dxbc.FeatureBarycentrics, 1, "Barycentrics"},
	{0, dxbc.FeatureNativeLowPrecision, 2, "Native low-precision data types"},
	{flagShadingRate, dxbc.FeatureShadingRate, 4, "Shading Rate"},
	{flagRaytracing1_1, dxbc.FeatureRaytracingTier1_1, 5, "Raytracing tier 1.1 features"},
	{flagSamplerFeedback, dxbc.FeatureSamplerFeedback, 5, "Sampler feedback"},
	{flagAtomic64Typed, dxbc.FeatureAtomicInt64OnTypedResource, 6, "64-bit Atomics on Typed Resources"},
	{flagAtomic64Shared, dxbc.FeatureAtomicInt64OnGroupShared, 6, "64-bit Atomics on Group Shared"},
	{flagMeshDerivatives, dxbc.FeatureDerivativesInMeshAndAmpShaders, 6, "Derivatives in mesh and amplification shaders"},
	{flagResourceHeap, dxbc.FeatureResourceDescriptorHeapIndexing, 6, "Resource descriptor heap indexing"},
	{flagSamplerHeap, dxbc.FeatureSamplerDescriptorHeapIndexing, 6, "Sampler descriptor heap indexing"},
	{flagAtomic64Heap, dxbc.FeatureAtomicInt64OnHeapResource, 6, "64-bit Atomics on Heap Resources"},
	{flagAdvancedTextureOps, dxbc.FeatureAdvancedTextureOps, 7, "Advanced Texture Ops"},
	{flagWritableMSAA, dxbc.FeatureWriteableMSAATextures, 7, "Writeable MSAA Textures"},
	{flagCompareGradientOrBias, dxbc.FeatureSampleCmpWithGradientOrBias, 8, "SampleCmp with gradient or bias"},
	{flagExtendedCommandInfo, dxbc.FeatureExtendedCommandInfo, 8, "Extended command information"},
	{flagDerivatives, dxbc.FeatureUsesDerivatives, 0, "Derivatives"},
	{flagNeedsGroup, dxbc.FeatureRequiresGroup, 0, "A thread group"},

	{flag: flagNoOptimization, text: "Disable shader optimizations"},
	{flag: flagNoRefactoring, text: "Disable math refactoring"},
	{flag: flagEarlyDepth, text: "Force early depth-stencil test"},
	{flag: flagRawBuffers, text: "Raw and structured buffers"},
	{flag: flagLowPrecision, text: "Low-precision data types present"},
	{flag: flagAllResourcesBound, text: "All resources bound for the duration of shader execution"},
	{flag: flagNativeLowPrecision, text: "Enable native low-precision data types"},
	{flag: flagNoAliasing, text: "Any UAV may not alias any other UAV"},
}

// features returns the flags as the SFI0 part has them.
func (f flags) features() (features dxbc.Features) {
	for _, row := range flagTable {
		if f&row.flag != 0 {
			features |= row.feature
		}
	}
	switch f & (flagLowPrecision | flagNativeLowPrecision) {
	case flagLowPrecision:
		features |= dxbc.FeatureMinimumPrecision
	case flagLowPrecision | flagNativeLowPrecision:
		features |= dxbc.FeatureNativeLowPrecision
	}
	return features
}

// model returns the x of the first shader model 6.x that has all the features.
func (f flags) model() (minor int) {
	features := f.features()
	for _, row := range flagTable {
		if features&row.feature != 0 {
			minor = max(minor, row.model)
		}
	}
	return minor
}

// when returns f if the condition holds, and no flags if not.
func (f flags) when(condition bool) flags {
	if condition {
		return f
	}
	return 0
}
