package llvm

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// keyword pairs a word of the text with what it means.
type keyword[T comparable] struct {
	word  string
	value T
}

type keywords[T comparable] []keyword[T]

func (ks keywords[T]) value(word string) (value T, ok bool) {
	for _, k := range ks {
		if k.word == word {
			return k.value, true
		}
	}
	return value, false
}

func (ks keywords[T]) word(value T) string {
	for _, k := range ks {
		if k.value == value {
			return k.word
		}
	}
	return ""
}

// flagWords is in the order of printing. A word for several flags comes before theirs.
var flagWords = keywords[ir.Flags]{
	{"weak", ir.Weak}, {"volatile", ir.Volatile}, {"inbounds", ir.InBounds},
	{"nuw", ir.NoUnsignedWrap}, {"nsw", ir.NoSignedWrap}, {"exact", ir.Exact}, {"disjoint", ir.Disjoint},
	{"nneg", ir.NonNegative}, {"samesign", ir.SameSign},
	{"fast", ir.Fast}, {"reassoc", ir.Reassociate}, {"nnan", ir.NoNaNs}, {"ninf", ir.NoInfs},
	{"nsz", ir.NoSignedZeros}, {"arcp", ir.AllowReciprocal}, {"contract", ir.Contract}, {"afn", ir.Approximate},
	{"precise", ir.Precise},
}

// allowedFlags returns the flags that may follow op's keyword.
func allowedFlags(op ir.Op) ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return ir.NoUnsignedWrap | ir.NoSignedWrap
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return ir.Exact
	case ir.OpOr:
		return ir.Disjoint
	case ir.OpZExt:
		return ir.NonNegative
	case ir.OpUIToFP:
		return ir.NonNegative | ir.Fast
	case ir.OpICmp:
		return ir.SameSign
	case ir.OpGEP:
		return ir.InBounds | ir.NoUnsignedWrap
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW:
		return ir.Volatile
	case ir.OpCmpXchg:
		return ir.Volatile | ir.Weak
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFCmp, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpSIToFP, ir.OpSelect, ir.OpPhi, ir.OpCall:
		return ir.Fast
	case ir.OpGPU:
		return ir.Fast | ir.Volatile
	}
	return 0
}

var tailWords = keywords[ir.Flags]{{"tail", ir.Tail}, {"musttail", ir.MustTail}, {"notail", ir.NoTail}}

var callConvWords = keywords[ir.CallConv]{
	{"ccc", ir.CallC}, {"fastcc", ir.CallFast}, {"coldcc", ir.CallCold},
	{"spir_func", ir.CallSPIRFunc}, {"spir_kernel", ir.CallSPIRKernel},
	{"amdgpu_vs", ir.CallAMDVS}, {"amdgpu_gs", ir.CallAMDGS}, {"amdgpu_ps", ir.CallAMDPS}, {"amdgpu_cs", ir.CallAMDCS},
	{"amdgpu_kernel", ir.CallAMDKernel}, {"amdgpu_hs", ir.CallAMDHS}, {"amdgpu_ls", ir.CallAMDLS},
	{"amdgpu_es", ir.CallAMDES}, {"amdgpu_gfx", ir.CallAMDGfx},
}

var plainTypeWords = keywords[ir.Kind]{
	{"void", ir.Void}, {"label", ir.Label}, {"metadata", ir.Meta}, {"token", ir.Token},
}

var floatWords = keywords[int]{{"half", 16}, {"float", 32}, {"double", 64}}

// signLetters start the names of integer types, by ir.Sign.
const signLetters = "isu"

var spaceWords = keywords[ir.Space]{
	{"input", ir.SpaceInput}, {"output", ir.SpaceOutput}, {"resource", ir.SpaceResource},
	{"constants", ir.SpaceConstants}, {"buffer", ir.SpaceBuffer}, {"texel", ir.SpaceTexel},
	{"payload", ir.SpacePayload},
}

var hintWords = keywords[ir.Hint]{
	{"unroll", ir.HintUnroll}, {"loop", ir.HintLoop}, {"flatten", ir.HintFlatten}, {"branch", ir.HintBranch},
}

// attributeWords is sorted.
var attributeWords = []string{
	"align", "alignstack", "allocalign", "allockind", "allocptr", "allocsize", "alwaysinline", "argmemonly",
	"builtin", "byref", "byval", "captures", "cold", "convergent", "dead_on_return", "dead_on_unwind", "denormal_fpenv",
	"dereferenceable", "dereferenceable_or_null", "disable_sanitizer_instrumentation", "elementtype", "flatten", "hot",
	"immarg", "inaccessiblemem_or_argmemonly", "inaccessiblememonly", "inalloca", "initializes", "inlinehint",
	"inreg", "jumptable", "memory", "minsize", "mustprogress", "naked", "nest", "noalias", "nobuiltin",
	"nocallback", "nocapture", "nocreateundeforpoison", "nodivergencesource", "noduplicate", "noext",
	"nofpclass", "nofree", "noimplicitfloat", "noinline", "noipa", "nomerge", "nonlazybind", "nonnull", "nooutline",
	"noprofile", "norecurse", "noredzone", "noreturn", "nosync", "noundef", "nounwind", "null_pointer_is_valid",
	"optdebug", "optnone", "optsize", "range", "readnone", "readonly", "returned", "returns_twice", "safestack",
	"sanitize_address", "sanitize_memory", "sanitize_thread", "signext", "speculatable", "sret", "ssp", "sspreq",
	"sspstrong", "strictfp", "uwtable", "willreturn", "writable", "writeonly", "zeroext",
}

func isAttribute(word string) bool {
	_, found := slices.BinarySearch(attributeWords, word)
	return found
}

func takesType(attribute string) bool {
	return attribute == "byval" || attribute == "byref" || attribute == "sret" || attribute == "elementtype" ||
		attribute == "inalloca"
}
