package spirvbin

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/container"
)

// NotChecked lists what Check leaves to spirv-val.
func NotChecked() []string {
	return []string{
		"the types of operands, dominance and structured control flow",
		"decorations, and the layout of buffers",
		"the rules of Vulkan, OpenGL and OpenCL",
	}
}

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

// checker walks a module.
type checker struct {
	container.Findings
	*Module
	in     Instruction
	offset int // of in

	definers     idTable[definer]
	capabilities map[Capability]bool // declared or implied
	extensions   map[string]bool
	judged       map[*Entry]bool

	section                   section
	inFunction, inBlock, body bool // body is whether the function has had a block
	memoryModels, entryPoints int
}

// definer is the first instruction that defines an id.
type definer struct {
	offset int32
	op     Op
}

// Check lists the faults in the module's header, ids, layout and capabilities.
func (m *Module) Check() container.Findings {
	k := &checker{Module: m, capabilities: map[Capability]bool{}, extensions: map[string]bool{}, judged: map[*Entry]bool{}}
	k.header()
	// Once instructions are out of step, whatever else is found would only be a symptom.
	before := len(k.Findings)
	k.each(func() {
		if k.in.Op == Stray && len(k.Findings) == before {
			k.failf("structure", "%v", errStray)
		}
	})
	if len(m.Trailer) > 0 {
		k.Addf("structure", "Trailer", k.offset, "the file ends inside a word")
	}
	if len(k.Findings) > before {
		return k.Findings
	}
	k.each(k.declare)
	var decoder Decoder
	k.each(func() {
		operands, err := decoder.Decode(k.in)
		if k.layout(); err != nil {
			k.failf("structure", "%v", err)
			return
		}
		k.requires(k.in.Op.Entry())
		k.operands(operands)
	})
	k.end()
	return k.Findings
}

func (k *checker) each(visit func()) {
	k.offset = 4 * headerWords
	for _, k.in = range k.Instructions {
		if !k.Full() {
			visit()
		}
		k.offset += 4 * k.in.Words()
	}
}

// field names the current instruction.
func (k *checker) field() string {
	switch id := k.in.Result(); {
	case k.in.Op == Stray:
		return "Code"
	case id != 0:
		return "%" + strconv.Itoa(int(id)) + " = " + k.in.Op.String()
	}
	return k.in.Op.String()
}

func (k *checker) failf(rule, format string, args ...any) {
	k.Addf(rule, k.field(), k.offset, format, args...)
}

func (k *checker) header() {
	const versionAt, boundAt, schemaAt = 4, 12, 16
	if v := k.Version; v < Version1_0 || v > Version1_6 || v&0xFF != 0 {
		k.Add(container.Mismatch("structure", "Version", versionAt, v, "the newest version is", Version1_6))
	}
	if least := k.MinBound(); k.Bound < least {
		k.Add(container.Mismatch("ids", "Bound", boundAt, k.Bound, "the ids call for at least", least))
	}
	if k.Schema != 0 {
		k.Add(container.Mismatch("structure", "Schema", schemaAt, k.Schema, "it is reserved, and so must be", 0))
	}
}

// declare notes what the current instruction defines or declares.
func (k *checker) declare() {
	switch _, leading := k.in.shape(); {
	case leading > 0:
		if id := k.in.Result(); id == 0 {
			k.failf("ids", "an id cannot be 0")
		} else if first := k.definers.get(id); first.offset != 0 {
			k.failf("ids", "the id is defined at offset %#x already", first.offset)
		} else {
			k.definers.set(id, definer{int32(k.offset), k.in.Op})
		}
	case k.in.Op == OpCapability:
		k.enable(Capability(k.in.word(0)))
	case k.in.Op == OpExtension:
		k.extensions[String(k.in.Operands)] = true
	}
}

func (k *checker) enable(c Capability) {
	if entry := KindCapability.Lookup(uint32(c)); entry != nil && !k.capabilities[c] {
		k.capabilities[c] = true
		for _, implied := range entry.Capabilities {
			k.enable(implied)
		}
	}
}

func (k *checker) layout() {
	op, section := k.in.Op, sectionOf(k.in.Op)
	if section == inEither {
		if op != OpNop && op.Entry() != nil {
			k.section = max(k.section, inDeclarations)
		}
		return
	}
	if section < k.section {
		k.Add(container.Measure("layout", "the place of", k.field(), k.offset, "after "+k.section.String(), "it belongs", "with "+section.String()))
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
		k.blocks(op)
	}
}

// blocks follows the nesting of functions and blocks.
func (k *checker) blocks(op Op) {
	switch {
	case op == OpFunction && k.inFunction:
		k.failf("layout", "the function before it has no OpFunctionEnd")
	case op != OpFunction && !k.inFunction:
		k.failf("layout", "it is outside any function")
		k.section = inDeclarations
		return
	case (op == OpLabel || op == OpFunctionEnd) && k.inBlock:
		k.failf("layout", "the block before it has no branch or return at its end")
	case op == OpFunctionParameter && k.body:
		k.failf("layout", "a parameter comes after the function's first block")
	case op != OpFunction && op != OpFunctionParameter && op != OpLabel && op != OpFunctionEnd && !k.inBlock:
		k.failf("layout", "it is outside any block")
		k.inBlock = true // one finding does for the run
	}
	switch op {
	case OpFunction, OpFunctionEnd:
		k.inFunction, k.inBlock, k.body = op == OpFunction, false, false
	case OpLabel:
		k.inBlock, k.body = true, true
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

func (k *checker) operands(operands []Operand) {
	k.inBlock = k.inBlock && !endsBlock(k.in.Op)
	for _, o := range operands {
		switch word := o.Words[0]; {
		case o.Kind == KindID || o.Kind == KindResultType:
			k.use(word, o.Kind)
		case o.Kind < firstTableKind:
		case o.Kind == KindBuiltIn && slices.Contains([]BuiltIn{BuiltInPointSize, BuiltInClipDistance, BuiltInCullDistance}, BuiltIn(word)):
			// A block declares these whether or not the shader uses them.
		case o.Kind == KindCapability:
			k.available(o.Kind.Lookup(word))
		default:
			for entry := range o.Kind.Parts(word) {
				k.requires(entry)
			}
		}
	}
	if k.in.Op == OpTypeInt || k.in.Op == OpTypeFloat && len(operands) == 2 {
		k.width()
	}
}

func (k *checker) use(id uint32, kind Kind) {
	switch d := k.definers.get(id); {
	case d.offset == 0:
		k.failf("ids", "%%%d is not defined", id)
		k.definers.set(id, definer{-1, OpTypeVoid}) // once is enough
	case kind != KindResultType:
	case !strings.HasPrefix(d.op.Entry().Name, "OpType"):
		k.failf("ids", "its type %%%d is an %v", id, d.op)
	case int(d.offset) > k.offset:
		k.failf("ids", "its type %%%d is defined after it, at offset %#x", id, d.offset)
	}
}

// requires checks, at its first use, that the module declares what an opcode or enumerant needs.
func (k *checker) requires(entry *Entry) {
	if len(entry.Capabilities)+len(entry.Extensions) == 0 && entry.Since <= k.Version || k.judged[entry] {
		return
	}
	if k.judged[entry] = true; len(entry.Capabilities) > 0 {
		k.needs(entry.Name, entry.Capabilities...)
	} else {
		k.available(entry)
	}
}

func (k *checker) needs(what string, oneOf ...Capability) {
	var names []string
	for _, c := range oneOf {
		if k.capabilities[c] {
			return
		}
		names = append(names, c.String())
	}
	k.failf("capabilities", "%s needs the capability %s, which is not declared", what, strings.Join(names, " or "))
}

// available checks that the module's version has an entry, or else one of its extensions.
func (k *checker) available(entry *Entry) {
	switch {
	case entry.Since <= k.Version, slices.ContainsFunc(entry.Extensions, func(name string) bool { return k.extensions[name] }):
	case len(entry.Extensions) > 0:
		k.failf("capabilities", "%s needs the extension %s, which is not declared", entry.Name, strings.Join(entry.Extensions, " or "))
	case entry.Since != Never:
		k.Add(container.Mismatch("capabilities", "Version", k.offset, k.Version, entry.Name+" needs", entry.Since))
	}
}

// width checks the capability that a number's width needs, which the grammar cannot say.
func (k *checker) width() {
	what, float := numberName(k.in), k.in.Op == OpTypeFloat
	storage16 := []Capability{CapabilityStorageBuffer16BitAccess, CapabilityStoragePushConstant16, CapabilityStorageInputOutput16,
		CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR}
	switch width := k.in.word(1); {
	case width == 64 && float:
		k.needs(what, CapabilityFloat64)
	case width == 64:
		k.needs(what, CapabilityInt64)
	case width == 16 && (k.extensions["SPV_AMD_gpu_shader_half_float"] || k.extensions["SPV_AMD_gpu_shader_int16"]):
	case width == 16 && float:
		k.needs(what, append([]Capability{CapabilityFloat16, CapabilityFloat16Buffer}, storage16...)...)
	case width == 16:
		k.needs(what, append([]Capability{CapabilityInt16}, storage16...)...)
	case width == 8 && !float:
		k.needs(what, CapabilityInt8, CapabilityStorageBuffer8BitAccess, CapabilityStoragePushConstant8,
			CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR)
	}
}

func (k *checker) end() {
	switch {
	case slices.ContainsFunc(k.Findings, func(f container.Finding) bool { return f.Rule == "structure" }):
	case k.inFunction:
		k.Addf("layout", "Code", k.offset, "the last function has no OpFunctionEnd")
	case k.memoryModels != 1:
		k.Add(container.Measure("layout", "the number of", "OpMemoryModel", 4*headerWords, k.memoryModels, "a module has", 1))
	case k.entryPoints == 0 && !k.capabilities[CapabilityLinkage] && !k.capabilities[CapabilityGraphARM]:
		k.Addf("layout", "Code", 4*headerWords, "there is no OpEntryPoint, and no capability Linkage")
	}
}
