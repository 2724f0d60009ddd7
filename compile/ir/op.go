package ir

// Op says what a Value is. The comments give its Args, then its other fields.
type Op uint8

// The operations.
const (
	OpDeleted  Op = iota // waiting for Sweep
	OpReplaced           // new value; waiting for Sweep

	OpParam // Imm is its position

	OpConst // an integer or float: Imm is its bits, zero-extended
	OpZero  // null or zeroinitializer; never an integer or float
	OpUndef
	OpPoison
	OpAggregate // the parts of a constant vector, matrix, array or struct
	OpData      // a constant array of numbers, packed in Name: see Datum
	OpAbsent    // an optional operand of a GPU operation that was left out
	OpGlobal    // the address of Global()
	OpFunc      // the address of Func()
	OpMetadata  // Metadata() as an operand
	OpAsm       // inline assembly as a callee: Name is the text, a zero byte and the constraints

	OpAdd // x, y
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	OpTrunc // x
	OpZExt
	OpSExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpFPTrunc
	OpFPExt
	OpPtrToInt
	OpIntToPtr
	OpBitcast
	OpAddrSpaceCast

	OpFNeg           // x
	OpFreeze         // x
	OpICmp           // x, y; Predicate()
	OpFCmp           // x, y; Predicate()
	OpSelect         // condition, x, y
	OpExtractElement // vector, index
	OpInsertElement  // vector, element, index
	OpShuffle        // x, y, constant mask
	OpExtractValue   // aggregate; Indices()
	OpInsertValue    // aggregate, part; Indices()
	OpConstruct      // the parts of a composite, one for each; not in LLVM
	OpGEP            // pointer, indices...; Elem is what the first index steps over
	OpPhi            // one value for each of Targets, which has one entry for each incoming edge

	OpAlloca    // optional count; Elem, Align; Imm is 0
	OpLoad      // pointer; Align, Atomic
	OpStore     // value, pointer; Align, Atomic
	OpAtomicRMW // pointer, value; RMW(), Align, Atomic
	OpCmpXchg   // pointer, expected, new; Failure(), Align, Atomic. Gives {old value, i1 success}
	OpFence     // Atomic
	OpCall      // arguments..., callee; Elem is the function type, Imm the CallConv; CallAttrs()
	OpGPU       // as the row of GPU() says; not in LLVM

	OpRet    // optional value
	OpBr     // Targets[0]
	OpCondBr // condition; Targets are then, else
	OpSwitch // value, case constants...; Targets are default, then one for each case
	OpUnreachable

	NumOps
)

var opNames = [NumOps]string{
	OpDeleted: "deleted", OpReplaced: "replaced", OpParam: "param",
	OpConst: "constant", OpZero: "zeroinitializer", OpUndef: "undef", OpPoison: "poison", OpAggregate: "aggregate",
	OpData: "data", OpAbsent: "absent", OpGlobal: "global", OpFunc: "function", OpMetadata: "metadata", OpAsm: "asm",
	OpAdd: "add", OpSub: "sub", OpMul: "mul", OpUDiv: "udiv", OpSDiv: "sdiv", OpURem: "urem", OpSRem: "srem",
	OpShl: "shl", OpLShr: "lshr", OpAShr: "ashr", OpAnd: "and", OpOr: "or", OpXor: "xor",
	OpFAdd: "fadd", OpFSub: "fsub", OpFMul: "fmul", OpFDiv: "fdiv", OpFRem: "frem",
	OpTrunc: "trunc", OpZExt: "zext", OpSExt: "sext", OpFPToUI: "fptoui", OpFPToSI: "fptosi",
	OpUIToFP: "uitofp", OpSIToFP: "sitofp", OpFPTrunc: "fptrunc", OpFPExt: "fpext",
	OpPtrToInt: "ptrtoint", OpIntToPtr: "inttoptr", OpBitcast: "bitcast", OpAddrSpaceCast: "addrspacecast",
	OpFNeg: "fneg", OpFreeze: "freeze", OpICmp: "icmp", OpFCmp: "fcmp", OpSelect: "select",
	OpExtractElement: "extractelement", OpInsertElement: "insertelement", OpShuffle: "shufflevector",
	OpExtractValue: "extractvalue", OpInsertValue: "insertvalue", OpConstruct: "construct",
	OpGEP: "getelementptr", OpPhi: "phi",
	OpAlloca: "alloca", OpLoad: "load", OpStore: "store", OpAtomicRMW: "atomicrmw", OpCmpXchg: "cmpxchg",
	OpFence: "fence", OpCall: "call", OpGPU: "gpu",
	OpRet: "ret", OpBr: "br", OpCondBr: "br", OpSwitch: "switch", OpUnreachable: "unreachable",
}

// String returns the operation's keyword in LLVM's text.
func (op Op) String() string { return opNames[op] }

// IsBinary reports whether op is arithmetic or logic on two operands of its own type.
func (op Op) IsBinary() bool { return OpAdd <= op && op <= OpFRem }

// IsCast reports whether op converts its one operand.
func (op Op) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpRet }

// IsCommutative reports whether op's two operands may be swapped.
func (op Op) IsCommutative() bool {
	switch op {
	case OpAdd, OpMul, OpAnd, OpOr, OpXor, OpFAdd, OpFMul:
		return true
	}
	return false
}

// Flags qualify an instruction.
type Flags uint32

// The flags.
const (
	NoUnsignedWrap Flags = 1 << iota
	NoSignedWrap
	Exact
	Disjoint
	NonNegative
	SameSign
	InBounds
	Volatile
	Weak // cmpxchg
	Tail
	MustTail
	NoTail
	Reassociate
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	Contract
	Approximate
	Precise // HLSL's: on an alloca or stage output, and on all that feeds one

	Fast = Reassociate | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | Contract | Approximate

	// Unsafe is the part of Fast that LLVM 3.7 has one bit for.
	Unsafe = Reassociate | Contract | Approximate
)

// Predicate is a comparison, numbered as in LLVM. The bits of a float predicate
// say which outcomes make it true: equal, greater, less and unordered.
type Predicate uint8

// The float predicates.
const (
	FFalse Predicate = iota
	FOEQ
	FOGT
	FOGE
	FOLT
	FOLE
	FONE
	FORD
	FUNO
	FUEQ
	FUGT
	FUGE
	FULT
	FULE
	FUNE
	FTrue
)

// The integer predicates.
const (
	EQ Predicate = 32 + iota
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predicateNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	EQ: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

// String returns the predicate's keyword, or "" if it has none.
func (p Predicate) String() string {
	if int(p) >= len(predicateNames) {
		return ""
	}
	return predicateNames[p]
}

// Inverse returns the predicate that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	if p <= FTrue {
		return p ^ FTrue
	}
	return [...]Predicate{NE, EQ, ULE, ULT, UGE, UGT, SLE, SLT, SGE, SGT}[p-EQ]
}

// Swapped returns the predicate that gives p's result when the operands trade places.
func (p Predicate) Swapped() Predicate {
	if p <= FTrue {
		return p&^(FOGT|FOLT) | p&FOGT<<1 | p&FOLT>>1
	}
	return [...]Predicate{EQ, NE, ULT, ULE, UGT, UGE, SLT, SLE, SGT, SGE}[p-EQ]
}

// RMW is what an atomicrmw does, numbered as in bitcode.
type RMW uint8

// The atomic operations.
const (
	RMWXchg RMW = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
	NumRMWs
)

func (op RMW) String() string {
	return [NumRMWs]string{
		"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin",
		"fadd", "fsub", "fmax", "fmin", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
	}[op]
}

// Ordering is a memory ordering, numbered as in bitcode.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcquireRelease
	Sequential
	NumOrderings
)

func (o Ordering) String() string {
	return [NumOrderings]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}[o]
}

// Atomic says how a memory operation synchronises.
type Atomic struct {
	Ordering Ordering
	Scope    uint8 // an index into Module.Scopes
}
