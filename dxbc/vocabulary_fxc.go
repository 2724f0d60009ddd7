package dxbc

// Target is the kind of program that an RDEF part describes.
type Target uint16

// The values.
const (
	TargetPixel    Target = 0xFFFF
	TargetVertex   Target = 0xFFFE
	TargetGeometry Target = 'G'<<8 | 'S'
	TargetHull     Target = 'H'<<8 | 'S'
	TargetDomain   Target = 'D'<<8 | 'S'
	TargetCompute  Target = 'C'<<8 | 'S'
	TargetLibrary  Target = 'L'<<8 | 'F'
)

// Targets lists the targets by Stage.
var Targets = [...]Target{
	StagePixel: TargetPixel, StageVertex: TargetVertex, StageGeometry: TargetGeometry, StageHull: TargetHull,
	StageDomain: TargetDomain, StageCompute: TargetCompute, StageLibrary: TargetLibrary,
}

// InputType is the kind of a NamedBinding.
type InputType uint32

// The values.
const (
	InputCBuffer InputType = iota
	InputTBuffer
	InputTexture
	InputSampler
	InputRWTyped
	InputStructured
	InputRWStructured
	InputByteAddress
	InputRWByteAddress
	InputAppendStructured
	InputConsumeStructured
	InputRWStructuredWithCounter
)

var inputTypeNames = []string{
	"CBuffer", "TBuffer", "Texture", "Sampler", "RWTyped", "Structured", "RWStructured", "ByteAddress",
	"RWByteAddress", "AppendStructured", "ConsumeStructured", "RWStructuredWithCounter",
}

// Names lists the names by value.
func (InputType) Names() []string { return inputTypeNames }

func (v InputType) String() string { return enumString(v) }

// InputFlags holds the properties of a NamedBinding. The two component bits count the
// components past the first.
type InputFlags uint32

var inputFlagsNames = []string{
	"UserPacked", "ComparisonSampler", "TextureComponent0", "TextureComponent1", "Unused",
}

// Names lists the names by bit.
func (InputFlags) Names() []string { return inputFlagsNames }

// ReturnType is the scalar type that a texture gives.
type ReturnType uint32

var returnTypeNames = []string{
	"None", "UNorm", "SNorm", "SInt", "UInt", "Float", "Mixed", "Double", "Continued",
}

// Names lists the names by value.
func (ReturnType) Names() []string { return returnTypeNames }

func (v ReturnType) String() string { return enumString(v) }

// Dimension is the shape of a NamedBinding.
type Dimension uint32

var dimensionNames = []string{
	"Unknown", "Buffer", "Texture1D", "Texture1DArray", "Texture2D", "Texture2DArray", "Texture2DMS",
	"Texture2DMSArray", "Texture3D", "TextureCube", "TextureCubeArray", "BufferEx",
}

// Names lists the names by value.
func (Dimension) Names() []string { return dimensionNames }

func (v Dimension) String() string { return enumString(v) }

// BufferKind is what a Buffer holds.
type BufferKind uint32

// The values.
const (
	BufferConstants BufferKind = iota
	BufferTexture
	BufferInterfacePointers
	BufferElement
)

var bufferKindNames = []string{"CBuffer", "TBuffer", "InterfacePointers", "ResourceBindInfo"}

// Names lists the names by value.
func (BufferKind) Names() []string { return bufferKindNames }

func (v BufferKind) String() string { return enumString(v) }

// VariableFlags holds the properties of a Variable.
type VariableFlags uint32

// The flags.
const (
	VariableUserPacked VariableFlags = 1 << iota
	VariableUsed
	VariableInterfacePointer
	VariableInterfaceParameter
)

var variableFlagsNames = []string{"UserPacked", "Used", "InterfacePointer", "InterfaceParameter"}

// Names lists the names by bit.
func (VariableFlags) Names() []string { return variableFlagsNames }

// VariableClass is the form of a Type.
type VariableClass uint32

// The values.
const (
	ClassScalar VariableClass = iota
	ClassVector
	ClassRowMajorMatrix
	ClassColumnMajorMatrix
	ClassObject
	ClassStruct
	ClassInterface
	ClassInterfacePointer
)

var variableClassNames = []string{
	"Scalar", "Vector", "RowMajorMatrix", "ColumnMajorMatrix", "Object", "Struct", "Interface",
	"InterfacePointer",
}

// Names lists the names by value.
func (VariableClass) Names() []string { return variableClassNames }

func (v VariableClass) String() string { return enumString(v) }

// VariableType is the scalar or object that a Type is made of.
type VariableType uint32

var variableTypeNames = []string{
	"Void", "Bool", "Int", "Float", "String", "Texture", "Texture1D", "Texture2D", "Texture3D", "TextureCube",
	"Sampler", "Sampler1D", "Sampler2D", "Sampler3D", "SamplerCube", "PixelShader", "VertexShader",
	"PixelFragment", "VertexFragment", "UInt", "UInt8", "GeometryShader", "Rasterizer", "DepthStencil", "Blend",
	"Buffer", "CBuffer", "TBuffer", "Texture1DArray", "Texture2DArray", "RenderTargetView", "DepthStencilView",
	"Texture2DMS", "Texture2DMSArray", "TextureCubeArray", "HullShader", "DomainShader", "InterfacePointer",
	"ComputeShader", "Double", "RWTexture1D", "RWTexture1DArray", "RWTexture2D", "RWTexture2DArray",
	"RWTexture3D", "RWBuffer", "ByteAddressBuffer", "RWByteAddressBuffer", "StructuredBuffer",
	"RWStructuredBuffer", "AppendStructuredBuffer", "ConsumeStructuredBuffer", "Min8Float", "Min10Float",
	"Min16Float", "Min12Int", "Min16Int", "Min16UInt", "Int16", "UInt16", "Float16", "Int64", "UInt64",
}

// Names lists the names by value.
func (VariableType) Names() []string { return variableTypeNames }

func (v VariableType) String() string { return enumString(v) }

// ParameterFlags gives the direction of a FunctionParameter.
type ParameterFlags uint32

// The flags.
const (
	ParameterIn ParameterFlags = 1 << iota
	ParameterOut
)

var parameterFlagsNames = []string{"In", "Out"}

// Names lists the names by bit.
func (ParameterFlags) Names() []string { return parameterFlagsNames }

// Counter is an index into Statistics.
type Counter uint8

// The values.
const (
	CounterInstructions Counter = iota
	CounterTempRegisters
	CounterDefines
	CounterDeclarations
	CounterFloatInstructions
	CounterIntInstructions
	CounterUIntInstructions
	CounterStaticFlowControl
	CounterDynamicFlowControl
	CounterMacroInstructions
	CounterTempArrays
	CounterArrayInstructions
	CounterCutInstructions
	CounterEmitInstructions
	CounterTextureSamples
	CounterTextureLoads
	CounterTextureCompares
	CounterTextureBiases
	CounterTextureGradients
	CounterMovInstructions
	CounterMovcInstructions
	CounterConversions
	CounterBitwiseInstructions
	CounterInputPrimitive
	CounterOutputTopology
	CounterMaxOutputVertices
	CounterTextureGathers
	CounterLODInstructions
	CounterSampleFrequency
	CounterGSInstances
	CounterControlPoints
	CounterHSOutputPrimitive
	CounterHSPartitioning
	CounterTessellatorDomain
	CounterBarriers
	CounterAtomicInstructions
	CounterTextureStores
	NumCounters
)

var counterNames = []string{
	"Instructions", "TempRegisters", "Defines", "Declarations", "FloatInstructions", "IntInstructions",
	"UIntInstructions", "StaticFlowControl", "DynamicFlowControl", "MacroInstructions", "TempArrays",
	"ArrayInstructions", "CutInstructions", "EmitInstructions", "TextureSamples", "TextureLoads",
	"TextureCompares", "TextureBiases", "TextureGradients", "MovInstructions", "MovcInstructions", "Conversions",
	"BitwiseInstructions", "InputPrimitive", "OutputTopology", "MaxOutputVertices", "TextureGathers",
	"LODInstructions", "SampleFrequency", "GSInstances", "ControlPoints", "HSOutputPrimitive", "HSPartitioning",
	"TessellatorDomain", "Barriers", "AtomicInstructions", "TextureStores",
}

// Names lists the names by value.
func (Counter) Names() []string { return counterNames }
