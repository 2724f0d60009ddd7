package spirvbin

import (
	"strings"

	"github.com/gpuobj/gpuobj/container/intern"
	"github.com/gpuobj/gpuobj/container/source"
)

// maxNameLength bounds a name, which would otherwise grow with each level of a nested type.
const maxNameLength = 256

// usualNameLength is a generous guess at the name of a type or a constant.
const usualNameLength = 32

// namer gives ids the friendly names that spirv-dis gives them.
type namer struct {
	context
	ids      idTable[idName]
	taken    intern.Table[idName]
	suffixes map[uint32]uint32 // by the start of a name that was wanted again, the next to try
	storage  strings.Builder   // of every name
	name     []byte            // being put together
}

type idName struct {
	start       uint32 // in storage
	length      uint16 // 0 if the id has no name
	definitions uint8  // up to 2
}

// nameIDs names the ids of a module. An id keeps its number unless it is defined
// exactly once, because the definition is where a name is tied to its number.
func nameIDs(m *Module) *namer {
	n, names, size := &namer{suffixes: map[uint32]uint32{}}, 0, 0
	n.ids.dense = make([]idName, min(uint(m.Bound), uint(denseIDsEntry*len(m.Instructions))))
	for _, in := range m.Instructions {
		if id := in.Result(); id != 0 {
			n.ids.set(id, idName{definitions: min(n.ids.get(id).definitions+1, 2)})
		} else if in.Op == OpName {
			names, size = names+1, size+4*len(in.Operands)
		}
		if in.Op >= OpTypeVoid && in.Op <= OpConstant {
			names, size = names+1, size+usualNameLength
		}
	}
	n.taken.Reserve(names)
	n.storage.Grow(size)
	for _, in := range m.Instructions {
		if len(in.Operands) == 0 {
			continue
		}
		n.name = n.name[:0]
		id := n.suggest(in)
		if len(n.name) > 0 && len(n.name) <= maxNameLength && n.ids.get(id) == (idName{definitions: 1}) {
			n.ids.set(id, n.claim())
		}
	}
	return n
}

// appendID appends an id's name, or else its number.
func (n *namer) appendID(dst []byte, id uint32) []byte {
	if name := n.ids.get(id); name.length > 0 {
		return append(dst, n.spelling(name)...)
	}
	return appendUint(dst, id)
}

func (n *namer) spelling(name idName) string { return n.storage.String()[name.start:][:name.length] }

// claim stores n.name, made fit for assembly and unlike any other name or number.
func (n *namer) claim() idName {
	numeric := true
	for i, b := range n.name {
		if !source.IsWord(b) {
			n.name[i] = '_'
		}
		numeric = numeric && source.IsDigit(b)
	}
	base, isNew := n.store()
	if isNew && !numeric {
		return base
	}
	for suffix := n.suffixes[base.start]; ; suffix++ {
		n.name = appendUint(append(n.name[:base.length], '_'), suffix)
		if name, isNew := n.store(); isNew {
			n.suffixes[base.start] = suffix + 1
			return name
		}
	}
}

// store finds n.name in storage, or puts it there.
func (n *namer) store() (name idName, isNew bool) {
	found := n.taken.Find(intern.Hash(0).WithBytes(n.name), func(name idName) bool { return n.spelling(name) == string(n.name) })
	if isNew = found.length == 0; isNew {
		*found = idName{uint32(n.storage.Len()), uint16(len(n.name)), 1}
		n.storage.Write(n.name)
	}
	return *found, isNew
}

func (n *namer) text(s string) *namer          { n.name = append(n.name, s...); return n }
func (n *namer) number(v uint32) *namer        { n.name = appendUint(n.name, v); return n }
func (n *namer) id(id uint32) *namer           { n.name = n.appendID(n.name, id); return n }
func (n *namer) value(k Kind, v uint32) *namer { n.name = k.appendName(n.name, v); return n }

// suggest puts in n.name the name that an instruction suggests, if any, and returns the id that it is for.
func (n *namer) suggest(in Instruction) uint32 {
	var w [3]uint32 // zero where a damaged instruction stops short
	copy(w[:], in.Operands)
	switch in.Op {
	case OpName:
		if n.name = appendStringBytes(n.name, in.Operands[1:]); len(n.name) == 0 {
			n.text("_")
		}
	case OpDecorate:
		if Decoration(w[1]) == DecorationBuiltIn {
			n.text(builtInName(BuiltIn(w[2])))
		}
	case OpConstantTrue:
		n.text("true")
		return w[1]
	case OpConstantFalse:
		n.text("false")
		return w[1]
	case OpConstant:
		n.suggestConstant(in.Operands)
		return w[1]
	case OpTypeInt, OpTypeFloat:
		n.observe(in, 1)
		n.text(scalarName(formatOfType(in)))
	case OpTypeVoid:
		n.text("void")
	case OpTypeBool:
		n.text("bool")
	case OpTypeVector:
		n.text("v").number(w[2]).id(w[1])
	case OpTypeMatrix:
		n.text("mat").number(w[2]).id(w[1])
	case OpTypeArray:
		n.text("_arr_").id(w[1]).text("_").id(w[2])
	case OpTypeRuntimeArray:
		n.text("_runtimearr_").id(w[1])
	case OpTypeNodePayloadArrayAMDX:
		n.text("_payloadarr_").id(w[1])
	case OpTypePointer:
		n.text("_ptr_").value(KindStorageClass, w[1]).text("_").id(w[2])
	case OpTypeUntypedPointerKHR:
		n.text("_ptr_").value(KindStorageClass, w[1])
	case OpTypeStruct:
		n.text("_struct_").number(w[0])
	case OpTypeOpaque:
		n.text("Opaque_").text(String(in.Operands[1:]))
	case OpTypePipe:
		n.text("Pipe").value(KindAccessQualifier, w[1])
	case OpTypeEvent, OpTypeDeviceEvent, OpTypeReserveId, OpTypeQueue, OpTypePipeStorage, OpTypeNamedBarrier:
		n.text(strings.TrimPrefix(in.Op.String(), "OpType"))
	}
	return w[0]
}

func (n *namer) suggestConstant(words []uint32) {
	format := n.numberFormat(words)
	if len(words) < 3 || !format.holds(words[2:]) {
		return
	}
	n.id(words[0]).text("_")
	n.name = format.appendText(n.name, words[2:])
	for i, b := range n.name {
		if b == '-' {
			n.name[i] = 'n'
		}
	}
}

func scalarName(f numberFormat) string {
	for _, t := range floatTypes {
		if t.format == f {
			return t.name
		}
	}
	if f.class == notNumber {
		return ""
	}
	signedName, unsignedName := "i", "u"
	root := string(appendUint(nil, uint32(f.width)))
	if c := [65]string{8: "char", 16: "short", 32: "int", 64: "long"}[f.width]; c != "" {
		signedName, root = "", c
	}
	if f.class == signed {
		return signedName + root
	}
	return unsignedName + root
}

// builtInName returns GLSL's or OpenCL's name for a built-in variable, where spirv-dis uses one.
func builtInName(b BuiltIn) string {
	switch {
	case b <= BuiltInLocalInvocationIndex, b == BuiltInVertexIndex, b == BuiltInInstanceIndex, b == BuiltInBaseInstance:
		name := strings.Replace(b.String(), "Workgroup", "WorkGroup", 1)
		if stem, found := strings.CutSuffix(name, "Id"); found {
			name = stem + "ID"
		}
		return "gl_" + name
	case b <= BuiltInSubgroupLocalInvocationId:
		return b.String()
	case b >= BuiltInSubgroupEqMask && b <= BuiltInSubgroupLtMask:
		return b.String() + "KHR"
	}
	return ""
}
