package dxbc

import "sync"

// RootFlags holds the options of a root signature.
type RootFlags uint32

// The flags.
const (
	RootAllowInputAssemblerInputLayout RootFlags = 1 << iota
	RootDenyVertexShaderRootAccess
	RootDenyHullShaderRootAccess
	RootDenyDomainShaderRootAccess
	RootDenyGeometryShaderRootAccess
	RootDenyPixelShaderRootAccess
	RootAllowStreamOutput
	RootLocal
	RootDenyAmplificationShaderRootAccess
	RootDenyMeshShaderRootAccess
	RootCBVSRVUAVHeapDirectlyIndexed
	RootSamplerHeapDirectlyIndexed
)

var rootFlagsNames = []string{
	"AllowInputAssemblerInputLayout", "DenyVertexShaderRootAccess", "DenyHullShaderRootAccess",
	"DenyDomainShaderRootAccess", "DenyGeometryShaderRootAccess", "DenyPixelShaderRootAccess",
	"AllowStreamOutput", "LocalRootSignature", "DenyAmplificationShaderRootAccess", "DenyMeshShaderRootAccess",
	"CBVSRVUAVHeapDirectlyIndexed", "SamplerHeapDirectlyIndexed",
}

// Names lists the names by bit.
func (RootFlags) Names() []string { return rootFlagsNames }

func (v RootFlags) String() string { return flagString(v) }

// ParameterType is a kind of root parameter.
type ParameterType uint32

// The values.
const (
	ParameterTable ParameterType = iota
	ParameterConstants
	ParameterCBV
	ParameterSRV
	ParameterUAV
)

var parameterTypeNames = []string{"DescriptorTable", "Constants32Bit", "CBV", "SRV", "UAV"}

// Names lists the names by value.
func (ParameterType) Names() []string { return parameterTypeNames }

func (v ParameterType) String() string { return enumString(v) }

// Visibility says which stage sees a root parameter or sampler.
type Visibility uint32

// The values.
const (
	VisibleAll Visibility = iota
	VisibleVertex
	VisibleHull
	VisibleDomain
	VisibleGeometry
	VisiblePixel
	VisibleAmplification
	VisibleMesh
)

var visibilityNames = []string{
	"All", "Vertex", "Hull", "Domain", "Geometry", "Pixel", "Amplification", "Mesh",
}

// Names lists the names by value.
func (Visibility) Names() []string { return visibilityNames }

func (v Visibility) String() string { return enumString(v) }

// DescriptorFlags holds the promises made about a root descriptor.
type DescriptorFlags uint32

// The flags.
const (
	DescriptorDataVolatile DescriptorFlags = 1 << (iota + 1)
	DescriptorDataStaticWhileSetAtExecute
	DescriptorDataStatic
)

var descriptorFlagsNames = []string{
	1: "DATA_VOLATILE", "DATA_STATIC_WHILE_SET_AT_EXECUTE", "DATA_STATIC",
}

// Names lists the names by bit.
func (DescriptorFlags) Names() []string { return descriptorFlagsNames }

func (v DescriptorFlags) String() string { return flagString(v) }

// RangeFlags holds the promises made about a descriptor range.
type RangeFlags uint32

// The flags.
const (
	RangeDescriptorsVolatile                  RangeFlags = 1 << 0
	RangeDataVolatile                         RangeFlags = 1 << 1
	RangeDataStaticWhileSetAtExecute          RangeFlags = 1 << 2
	RangeDataStatic                           RangeFlags = 1 << 3
	RangeDescriptorsStaticKeepingBoundsChecks RangeFlags = 1 << 16
)

var rangeFlagsNames = []string{
	"DESCRIPTORS_VOLATILE", "DATA_VOLATILE", "DATA_STATIC_WHILE_SET_AT_EXECUTE", "DATA_STATIC",
	16: "DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS",
}

// Names lists the names by bit.
func (RangeFlags) Names() []string { return rangeFlagsNames }

func (v RangeFlags) String() string { return flagString(v) }

// SamplerFlags holds the options of a static sampler.
type SamplerFlags uint32

// The flags.
const (
	SamplerUintBorderColor SamplerFlags = 1 << iota
	SamplerNonNormalizedCoordinates
)

var samplerFlagsNames = []string{
	"SAMPLER_FLAG_UINT_BORDER_COLOR", "SAMPLER_FLAG_NON_NORMALIZED_COORDINATES",
}

// Names lists the names by bit.
func (SamplerFlags) Names() []string { return samplerFlagsNames }

func (v SamplerFlags) String() string { return flagString(v) }

// Filter is a way to filter, in the low seven bits, and a reduction above them.
type Filter uint32

// The values that code refers to.
const (
	FilterAnisotropic Filter = 0x55
	FilterComparison  Filter = 0x80
	FilterMinimum     Filter = 0x100
	FilterMaximum     Filter = 0x180
)

var filterNames = sync.OnceValue(func() (names []string) {
	ways := [FilterComparison]string{
		0x00: "MinMagMipPoint", 0x01: "MinMagPointMipLinear", 0x04: "MinPointMagLinearMipPoint",
		0x05: "MinPointMagMipLinear", 0x10: "MinLinearMagMipPoint", 0x11: "MinLinearMagPointMipLinear",
		0x14: "MinMagLinearMipPoint", 0x15: "MinMagMipLinear", 0x54: "MinMagAnisotropicMipPoint",
		FilterAnisotropic: "Anisotropic",
	}
	for _, reduction := range [...]string{"", "Comparison", "Minimum", "Maximum"} {
		for _, way := range ways {
			if way != "" {
				way = reduction + way
			}
			names = append(names, way)
		}
	}
	return names
})

// Names lists the names by value.
func (Filter) Names() []string { return filterNames() }

func (v Filter) String() string { return enumString(v) }

// AddressMode says what lies outside a texture.
type AddressMode uint32

// The values.
const (
	AddressWrap AddressMode = iota + 1
	AddressMirror
	AddressClamp
	AddressBorder
	AddressMirrorOnce
)

var addressModeNames = []string{1: "Wrap", "Mirror", "Clamp", "Border", "MirrorOnce"}

// Names lists the names by value.
func (AddressMode) Names() []string { return addressModeNames }

func (v AddressMode) String() string { return enumString(v) }

// Comparison is the test of a comparison sampler.
type Comparison uint32

// The values.
const (
	CompareNone Comparison = iota
	CompareNever
	CompareLess
	CompareEqual
	CompareLessEqual
	CompareGreater
	CompareNotEqual
	CompareGreaterEqual
	CompareAlways
)

var comparisonNames = []string{
	"None", "Never", "Less", "Equal", "LessEqual", "Greater", "NotEqual", "GreaterEqual", "Always",
}

// Names lists the names by value.
func (Comparison) Names() []string { return comparisonNames }

func (v Comparison) String() string { return enumString(v) }

// BorderColor is the colour that AddressBorder gives.
type BorderColor uint32

// The values.
const (
	BorderTransparentBlack BorderColor = iota
	BorderOpaqueBlack
	BorderOpaqueWhite
	BorderOpaqueBlackUint
	BorderOpaqueWhiteUint
)

var borderColorNames = []string{
	"TransparentBlack", "OpaqueBlack", "OpaqueWhite", "OpaqueBlackUint", "OpaqueWhiteUint",
}

// Names lists the names by value.
func (BorderColor) Names() []string { return borderColorNames }

func (v BorderColor) String() string { return enumString(v) }
