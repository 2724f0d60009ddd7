package sm4

// Operand is a register reference or an immediate.
type Operand struct {
	Register  Register
	Selection Selection
	// Components holds a bit per component for Mask, and two bits per position
	// for Swizzle and Select, with x lowest.
	Components              uint8
	Negate, Abs, NonUniform bool
	Precision               Precision
	Dimensions              uint8 // how many of Indices are in use
	Indices                 [3]Index
	// Values holds an immediate's words: all four unless Selection is Scalar.
	// A double takes two, low word first.
	Values [4]uint32
}

// Index is one subscript of a register: a constant, another operand, or their sum.
type Index struct {
	Offset   uint64
	Relative *Operand
	// Words is how many words store Offset: 0 (only with Relative), 1 or 2.
	// An Offset that needs more gets them.
	Words uint8
}

// Selection says which of a register's components an operand names.
type Selection uint8

// The selections.
const (
	None    Selection = iota // the register has no components
	Scalar                   // it has one
	Mask                     // any of four
	Swizzle                  // four of four, in any order
	Select                   // one of four
)

var selectionNames = []string{None: "none", Scalar: "scalar", Mask: "mask", Swizzle: "swizzle", Select: "select"}

const (
	componentLetters = "xyzw"
	fullMask         = 0b1111
	identitySwizzle  = 0b11_10_01_00
)

// Precision is the least precision at which an operand may be evaluated.
type Precision uint8

// The precisions.
const (
	Full       Precision = 0
	Min16Float Precision = 1
	Min10Float Precision = 2
	Min16Int   Precision = 4
	Min16Uint  Precision = 5
)

var precisionNames = []string{
	Full: "def32", Min16Float: "min16f", Min10Float: "min2_8f", Min16Int: "min16i", Min16Uint: "min16u",
}

// Register is a register file, or one of the two kinds of immediate.
type Register uint8

// The registers.
const (
	Temp Register = iota
	Input
	Output
	IndexableTemp
	Immediate32
	Immediate64
	Sampler
	Resource
	ConstantBuffer
	ImmediateConstantBuffer
	Label
	PrimitiveID
	Depth
	Null
	Rasterizer
	OutputCoverage
	Stream
	FunctionBody
	FunctionTable
	Interface
	FunctionInput
	FunctionOutput
	OutputControlPointID
	ForkInstanceID
	JoinInstanceID
	InputControlPoint
	OutputControlPoint
	PatchConstant
	DomainPoint
	This
	UnorderedAccessView
	GroupShared
	ThreadID
	ThreadGroupID
	ThreadIDInGroup
	InputCoverage
	ThreadIDInGroupFlattened
	GSInstanceID
	DepthGreaterEqual
	DepthLessEqual
	CycleCounter
	StencilRef
	InnerCoverage
)

type registerInfo struct {
	name                   string
	minIndices, maxIndices uint8
	// What the name means with no components after it, in a declaration and in
	// an operation. Mask stands for all four components.
	declared, used Selection
}

var registers = [...]registerInfo{
	Temp:                     {"r", 1, 1, Mask, Mask},
	Input:                    {"v", 1, 2, Mask, Mask},
	Output:                   {"o", 1, 1, Mask, Mask},
	IndexableTemp:            {"x", 2, 2, Mask, Mask},
	Immediate32:              {"l", 0, 0, None, None},
	Immediate64:              {"d", 0, 0, None, None},
	Sampler:                  {"s", 1, 3, None, None},
	Resource:                 {"t", 1, 3, None, Mask},
	ConstantBuffer:           {"cb", 2, 3, Swizzle, Mask},
	ImmediateConstantBuffer:  {"icb", 1, 1, Mask, Mask},
	Label:                    {"l", 1, 1, None, None},
	PrimitiveID:              {"vPrim", 0, 0, None, Scalar},
	Depth:                    {"oDepth", 0, 0, Scalar, Scalar},
	Null:                     {"null", 0, 0, None, None},
	Rasterizer:               {"rasterizer", 0, 0, None, Mask},
	OutputCoverage:           {"oMask", 0, 0, None, Scalar},
	Stream:                   {"m", 1, 1, None, None},
	FunctionBody:             {"fb", 1, 1, None, None},
	FunctionTable:            {"ft", 1, 1, None, None},
	Interface:                {"fp", 1, 2, None, None},
	FunctionInput:            {"fi", 1, 1, Mask, Mask},
	FunctionOutput:           {"fo", 1, 1, Mask, Mask},
	OutputControlPointID:     {"vOutputControlPointID", 0, 0, None, Scalar},
	ForkInstanceID:           {"vForkInstanceID", 0, 0, None, None},
	JoinInstanceID:           {"vJoinInstanceID", 0, 0, None, None},
	InputControlPoint:        {"vicp", 2, 2, Mask, Mask},
	OutputControlPoint:       {"vocp", 2, 2, Mask, Mask},
	PatchConstant:            {"vpc", 1, 1, Mask, Mask},
	DomainPoint:              {"vDomain", 0, 0, Mask, Mask},
	This:                     {"this", 1, 1, Mask, Mask},
	UnorderedAccessView:      {"u", 1, 3, None, None},
	GroupShared:              {"g", 1, 1, None, None},
	ThreadID:                 {"vThreadID", 0, 0, Mask, Mask},
	ThreadGroupID:            {"vThreadGroupID", 0, 0, Mask, Mask},
	ThreadIDInGroup:          {"vThreadIDInGroup", 0, 0, Mask, Mask},
	InputCoverage:            {"vCoverage", 0, 0, Scalar, Scalar},
	ThreadIDInGroupFlattened: {"vThreadIDInGroupFlattened", 0, 0, None, Scalar},
	GSInstanceID:             {"vGSInstanceID", 0, 0, None, Scalar},
	DepthGreaterEqual:        {"oDepthGE", 0, 0, Scalar, Scalar},
	DepthLessEqual:           {"oDepthLE", 0, 0, Scalar, Scalar},
	CycleCounter:             {"vCycleCounter", 0, 0, Mask, Mask},
	StencilRef:               {"oStencilRef", 0, 0, Scalar, Scalar},
	InnerCoverage:            {"vInnerCoverage", 0, 0, Scalar, Scalar},
}

func (r Register) isImmediate() bool { return r == Immediate32 || r == Immediate64 }

func (r Register) isBound() bool {
	return r == Sampler || r == Resource || r == ConstantBuffer || r == UnorderedAccessView
}

// valueWords returns how many of Values are in use.
func (o *Operand) valueWords() int {
	switch {
	case !o.Register.isImmediate():
		return 0
	case o.Selection != Scalar:
		return 4
	case o.Register == Immediate64:
		return 2
	}
	return 1
}

// declaresRange reports whether the indices are an id and two bounds, as in T0[2:5].
func (o *Operand) declaresRange(r role) bool { return r == declared && o.Dimensions == 3 }

// bare returns what the operand selects when it is written without components.
func (o *Operand) bare(r role) (Selection, uint8) {
	selection := registers[o.Register].used
	if r == declared {
		selection = registers[o.Register].declared
	}
	switch {
	case o.Register.isImmediate() && o.Selection == Scalar:
		return Scalar, 0
	case o.Register.isImmediate():
		return Mask, 0
	case o.declaresRange(r), selection == Swizzle, selection == Mask && !r.masked():
		return Swizzle, identitySwizzle
	case selection == Mask:
		return Mask, fullMask
	}
	return selection, 0
}

// implied returns what a number of component letters means in a role. No letters at
// all mean what bare says.
func (r role) implied(letters int) Selection {
	switch {
	case r.masked():
		return Mask
	case letters == 1:
		return Select
	}
	return Swizzle
}
