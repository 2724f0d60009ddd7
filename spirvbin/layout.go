package spirvbin

import "github.com/gpuobj/gpuobj/container"

// This file checks the order of a module's instructions.

// section is a part of a module's logical layout.
type section uint8

const (
	inCapabilities section = iota
	inExtensions
	inImports
	inMemoryModel
	inEntryPoints
	inModes
	inStrings
	inNames
	inProcesses
	inAnnotations
	inDeclarations
	inEither // of the declarations and the functions
	inFunctions
)

func (s section) String() string {
	return [...]string{
		"the capabilities", "the extensions", "the imports", "the memory model", "the entry points", "the execution modes",
		"the strings and sources", "the names", "the record of processing", "the decorations", "the declarations",
		"the declarations or functions", "the functions",
	}[s]
}

func sectionOf(op Op) section {
	switch op {
	case OpCapability, OpConditionalCapabilityINTEL:
		return inCapabilities
	case OpExtension, OpConditionalExtensionINTEL:
		return inExtensions
	case OpExtInstImport:
		return inImports
	case OpMemoryModel, OpSamplerImageAddressingModeNV:
		return inMemoryModel
	case OpEntryPoint, OpConditionalEntryPointINTEL:
		return inEntryPoints
	case OpExecutionMode, OpExecutionModeId:
		return inModes
	case OpString, OpSource, OpSourceExtension, OpSourceContinued:
		return inStrings
	case OpName, OpMemberName:
		return inNames
	case OpModuleProcessed:
		return inProcesses
	case OpVariable, OpUntypedVariableKHR, OpUndef, OpLine, OpNoLine, OpExtInst, OpExtInstWithForwardRefsKHR, OpNop:
		return inEither
	}
	switch entry := op.Entry(); {
	case entry == nil:
		return inEither
	case entry.Class == ClassAnnotation:
		return inAnnotations
	case entry.Class == ClassTypeDeclaration, entry.Class == ClassConstantCreation:
		return inDeclarations
	case entry.Class == ClassExclude, entry.Class == ClassGraph, entry.Class == ClassReserved: // the grammar does not say
		return inEither
	}
	return inFunctions
}

func (k *checker) layout() {
	op, section := k.in.Op, sectionOf(k.in.Op)
	if section == inEither {
		if op != OpNop && op.Entry() != nil {
			k.section = max(k.section, inDeclarations)
		}
		if op == OpVariable {
			k.variable()
		}
		return
	}
	if section < k.section {
		k.Add(container.Measure("layout", "the place of", k.field(), k.offset,
			"after "+k.section.String(), "it belongs", "with "+section.String()))
		return
	}
	switch k.section = section; {
	case op == OpMemoryModel:
		k.memoryModels++
	case op == OpEntryPoint:
		if k.entryPoints++; k.definers.get(k.in.word(1)).op != OpFunction && k.definers.get(k.in.word(1)).offset != 0 {
			k.failf("ids", "%%%d is not a function", k.in.word(1))
		}
	case section == inFunctions:
		k.nesting(op)
	}
}

func (k *checker) variable() {
	switch local := StorageClass(k.in.word(2)) == StorageClassFunction; {
	case local && (k.blocks != 1 || !k.onlyVariables):
		k.failf("layout", "a variable of class Function belongs at the start of its function's first block")
	case !local && k.section == inFunctions:
		k.failf("layout", "a variable of class %v belongs before the functions", StorageClass(k.in.word(2)))
	}
}

// nesting follows functions and blocks.
func (k *checker) nesting(op Op) {
	switch {
	case op == OpFunction && k.inFunction:
		k.failf("layout", "the function before it has no OpFunctionEnd")
	case op != OpFunction && !k.inFunction:
		k.failf("layout", "it is outside any function")
		k.section = inDeclarations
		return
	case (op == OpLabel || op == OpFunctionEnd) && k.inBlock:
		k.failf("layout", "the block before it has no branch or return at its end")
	case op == OpFunctionEnd && k.blocks == 0 && k.hasDefinitions:
		k.failf("layout", "a function with no body comes after one that has one")
	case op == OpPhi && k.inBlock && !k.onlyPhis:
		k.failf("layout", "it belongs at the start of its block")
	case op == OpFunctionParameter && k.blocks > 0:
		k.failf("layout", "a parameter comes after the function's first block")
	case op != OpFunction && op != OpFunctionParameter && op != OpLabel && op != OpFunctionEnd && !k.inBlock:
		k.failf("layout", "it is outside any block")
		k.inBlock = true // one finding does for the run
	}
	k.onlyPhis, k.onlyVariables = op == OpLabel || op == OpPhi && k.onlyPhis, op == OpLabel
	switch op {
	case OpFunction, OpFunctionEnd:
		k.inFunction, k.inBlock, k.blocks = op == OpFunction, false, 0
	case OpLabel:
		k.inBlock, k.blocks, k.hasDefinitions = true, k.blocks+1, true
	}
}

func endsBlock(op Op) bool {
	switch op {
	case OpBranch, OpBranchConditional, OpSwitch, OpReturn, OpReturnValue, OpKill, OpUnreachable, OpTerminateInvocation,
		OpIgnoreIntersectionKHR, OpTerminateRayKHR, OpEmitMeshTasksEXT:
		return true
	}
	return false
}
