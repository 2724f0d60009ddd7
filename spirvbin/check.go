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

	forwardPointers idTable[bool]

	section             section
	inFunction, inBlock bool
	blocks              int // in this function so far
	// onlyPhis and onlyVariables say that the block has had nothing else.
	onlyPhis, onlyVariables   bool
	hasDefinitions            bool // some function has had a block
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
	case k.in.Op == OpTypeForwardPointer:
		k.forwardPointers.set(k.in.word(0), true)
	case k.in.Op == OpCapability:
		k.enable(Capability(k.in.word(0)))
	case k.in.Op == OpExtension:
		k.extensions[String(k.in.Operands)] = true
	}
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
		if int(d.offset) >= k.offset && !k.mayReferForward(id, d.op) {
			k.failf("ids", "%%%d is used before its definition, at offset %#x", id, d.offset)
		}
	case !strings.HasPrefix(d.op.Entry().Name, "OpType"):
		k.failf("ids", "its type %%%d is an %v", id, d.op)
	case int(d.offset) > k.offset:
		k.failf("ids", "its type %%%d is defined after it, at offset %#x", id, d.offset)
	}
}

// mayReferForward reports whether the current instruction can name an id that a later one defines.
func (k *checker) mayReferForward(id uint32, definer Op) bool {
	switch op := k.in.Op; sectionOf(op) {
	case inEntryPoints, inModes, inNames, inAnnotations:
		return true
	default:
		// Extensions and extended sets have their own rules, which the grammar does not give.
		return definer == OpFunction || definer == OpLabel || k.forwardPointers.get(id) ||
			op == OpPhi || op == OpExtInst || op >= Op(len(commonOps))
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
