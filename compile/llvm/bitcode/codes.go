package bitcode

import "github.com/gpuobj/gpuobj/compile/ir"

// Blocks.
const (
	blockModule          = 8
	blockAttributes      = 9
	blockAttributeGroups = 10
	blockConstants       = 11
	blockFunction        = 12
	blockSymbols         = 14
	blockMetadata        = 15
	blockAttachments     = 16
	blockTypes           = 17
	blockUseLists        = 18
	blockBundleTags      = 21
	blockMetadataKinds   = 22
	blockStrings         = 23
	blockScopes          = 26
)

// Records of the module.
const (
	moduleVersion    = 1
	moduleTriple     = 2
	moduleDataLayout = 3
	moduleSection    = 5
	moduleVariable   = 7
	moduleFunction   = 8
	moduleComdat     = 12
	moduleNamesAt    = 13
	moduleAlias      = 14
	moduleSourceName = 16
	moduleHash       = 17
	moduleGUIDs      = 20
)

// The values of moduleVersion.
const (
	versionDXIL    = 1
	versionCurrent = 2
)

// Records of the blocks that have only one or two.
const (
	attributeList  = 2
	attributeGroup = 3
	symbolValue    = 1
	symbolBlock    = 2
	useListValue   = 1
	useListBlock   = 2
)

// The forms of an attribute in its group.
const (
	attrFlag = iota
	attrNumber
	_
	attrKey
	attrKeyValue
	attrNoType
	attrType
	attrRange
	attrRanges
)

// The positions of attribute groups. Those of parameters count from 1.
const (
	slotResult   = 0
	slotFunction = 1<<32 - 1
)

// Records of types.
const (
	typeCount         = 1
	typeVoid          = 2
	typeFloat         = 3
	typeDouble        = 4
	typeLabel         = 5
	typeOpaque        = 6
	typeInteger       = 7
	typePointer       = 8
	typeHalf          = 10
	typeArray         = 11
	typeVector        = 12
	typeX86Float      = 13
	typeQuad          = 14
	typePowerPCQuad   = 15
	typeMetadata      = 16
	typeMMX           = 17
	typeTuple         = 18
	typeName          = 19
	typeStruct        = 20
	typeFunction      = 21
	typeToken         = 22
	typeBFloat        = 23
	typeAMX           = 24
	typeOpaquePointer = 25
	typeTarget        = 26
)

// plainTypes lists the types whose records have no fields.
var plainTypes = [...]struct {
	code int
	kind ir.Kind
	bits int
}{
	{typeVoid, ir.Void, 0}, {typeLabel, ir.Label, 0}, {typeMetadata, ir.Meta, 0},
	{typeHalf, ir.Float, 16}, {typeFloat, ir.Float, 32}, {typeDouble, ir.Float, 64},
	{typeToken, ir.Token, 0}, {typeBFloat, ir.BFloat, 16},
}

// Records of constants.
const (
	constType           = 1
	constNull           = 2
	constUndef          = 3
	constInteger        = 4
	constWideInteger    = 5
	constFloat          = 6
	constAggregate      = 7
	constString         = 8
	constCString        = 9
	constBinary         = 10
	constCast           = 11
	constGEP            = 12
	constSelect         = 13
	constExtractElement = 14
	constInsertElement  = 15
	constShuffle        = 16
	constCompare        = 17
	constShuffleTyped   = 19
	constInBoundsGEP    = 20
	constBlockAddress   = 21
	constData           = 22
	constPoison         = 26
	constAsm            = 30
	constFlaggedGEP     = 32
)

// Records of metadata, besides debug info.
const (
	mdString           = 1
	mdValue            = 2
	mdTuple            = 3
	mdName             = 4
	mdDistinctTuple    = 5
	mdKind             = 6
	mdLocation         = 7
	mdNamed            = 10
	mdAttachment       = 11
	mdStrings          = 35
	mdSymbolAttachment = 36
	mdIndexAt          = 38
	mdIndex            = 39
)

// Records of a function.
const (
	funcBlocks         = 1
	instBinary         = 2
	instCast           = 3
	instExtractElement = 6
	instInsertElement  = 7
	instShuffle        = 8
	instRet            = 10
	instBr             = 11
	instSwitch         = 12
	instUnreachable    = 15
	instPhi            = 16
	instAlloca         = 19
	instLoad           = 20
	instExtractValue   = 26
	instInsertValue    = 27
	instCompare        = 28
	instSelect         = 29
	funcSameLocation   = 33
	instCall           = 34
	funcLocation       = 35
	instFence          = 36
	instRMW            = 38
	instAtomicLoad     = 41
	instGEP            = 43
	instStore          = 44
	instAtomicStore    = 45
	instCmpXchg        = 46
	funcBundle         = 55
	instUnary          = 56
	instFreeze         = 58
	instTypedRMW       = 59
	funcFirstDebug     = 61
	funcLastDebug      = 66
)

// Bits of the field that holds a call's convention.
const (
	callTail         = 1 << 0
	callConvShift    = 1
	callMustTail     = 1 << 14
	callExplicitType = 1 << 15
	callNoTail       = 1 << 16
	callHasFlags     = 1 << 17
	maxCallConv      = 1023
)

// Bits of the fields that hold an alloca's alignment and a variable's address space.
const (
	allocaAlignMask    = 1<<5 - 1
	allocaExplicitType = 1 << 6
	allocaSpecial      = 1<<5 | 1<<7

	variableConstant     = 1 << 0
	variableExplicitType = 1 << 1
	variableSpaceShift   = 2
)

// The scopes of atomic operations.
const (
	scopeSingleThread = 0
	scopeSystem       = 1
)

const comdatAny = 1

// floatOps gives the operation on floats for a binary opcode. That on integers is
// ir.OpAdd plus the opcode, and a cast's is ir.OpTrunc plus its own.
var floatOps = [...]ir.Op{0: ir.OpFAdd, 1: ir.OpFSub, 2: ir.OpFMul, 4: ir.OpFDiv, 6: ir.OpFRem}

// flagBits returns the flags that the bits of op's optional last field stand for in LLVM 3.7.
func flagBits(op ir.Op) []ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return wrapBits
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return exactBits
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFCmp:
		return fastBits[:5]
	}
	return nil
}

var (
	wrapBits  = []ir.Flags{ir.NoUnsignedWrap, ir.NoSignedWrap}
	exactBits = []ir.Flags{ir.Exact}
	fastBits  = []ir.Flags{
		ir.Unsafe, ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.AllowReciprocal, ir.Contract, ir.Approximate, ir.Reassociate,
	}
)

// linkages is by number.
var linkages = [...]ir.Linkage{
	0: ir.External, 2: ir.Appending, 3: ir.Internal, 7: ir.ExternWeak, 8: ir.Common, 9: ir.Private,
	12: ir.AvailableExternally, 16: ir.WeakAny, 17: ir.WeakODR, 18: ir.LinkOnce, 19: ir.LinkOnceODR,
}

// builtinKinds lists the kinds of attachment that LLVM 3.7 always numbers first.
var builtinKinds = []string{
	"dbg", "tbaa", "prof", "fpmath", "range", "tbaa.struct", "invariant.load", "alias.scope", "noalias",
	"nontemporal", "llvm.mem.parallel_loop_access", "nonnull", "dereferenceable", "dereferenceable_or_null",
}

// numDXILAttributes bounds the numbers of the attributes that LLVM 3.7 has.
const numDXILAttributes = 46

// attributeNames is by number.
var attributeNames = []string{
	1: "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias",
	10: "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn",
	18: "nounwind", "optsize", "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp",
	27: "sspreq", "sspstrong", "sret", "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext",
	35: "builtin", "cold", "optnone", "inalloca", "nonnull", "jumptable", "dereferenceable", "dereferenceable_or_null",
	43: "convergent", "safestack", "argmemonly",
	48: "norecurse", 52: "writeonly", "speculatable", "strictfp", 60: "immarg", "willreturn", "nofree", "nosync",
	66: "nomerge", "null_pointer_is_valid", "noundef", "byref", "mustprogress", "nocallback", "hot",
	77: "elementtype", 86: "memory", 106: "denormal_fpenv",
}

// takesNumber reports whether an attribute of LLVM 3.7 has a number.
func takesNumber(attribute string) bool {
	return attribute == "align" || attribute == "alignstack" || attribute == "dereferenceable" ||
		attribute == "dereferenceable_or_null"
}
