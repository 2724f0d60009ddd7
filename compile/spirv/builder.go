package spirv

import (
	"encoding/binary"
	"slices"

	"github.com/gpuobj/gpuobj/container/grow"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// id is a SPIR-V id. Zero is none.
type id = uint32

type section []spv.Instruction

// builder collects instructions by the section of the module that they belong in.
type builder struct {
	imports, entryPoints, modes, sources, debug, annotations, globals, code section

	capabilities []spv.Capability // those that the grammar cannot derive, like the next
	extensions   []string
	lastID       id
	words        []uint32 // room for operands
	interned     map[string]id
}

func newBuilder() builder { return builder{interned: map[string]id{}} }

func (b *builder) newID() id {
	b.lastID++
	return b.lastID
}

// add appends an instruction to a section. It copies the operands.
func (b *builder) add(s *section, op spv.Op, operands ...uint32) { b.addJoined(s, op, nil, operands) }

func (b *builder) addJoined(s *section, op spv.Op, head, tail []uint32) {
	n := len(head) + len(tail)
	if n > len(b.words) {
		b.words = make([]uint32, max(n, 2048))
	}
	copy(b.words[copy(b.words, head):], tail)
	*s = grow.Append(*s, spv.Instruction{Op: op, Operands: b.words[:n:n]})
	b.words = b.words[n:]
}

// define appends an instruction that has a result, and a type unless that is zero.
func (b *builder) define(s *section, op spv.Op, resultType id, operands ...uint32) id {
	head := []uint32{resultType, b.newID()}
	if resultType == 0 {
		head = head[1:]
	}
	b.addJoined(s, op, head, operands)
	return b.lastID
}

// intern returns the id of a type or constant, declaring it if it is new.
func (b *builder) intern(op spv.Op, resultType id, operands ...uint32) id {
	result, _ := b.internVariant(0, op, resultType, operands...)
	return result
}

// internVariant is intern for declarations that differ only in their decorations,
// which variant stands for. It reports whether the declaration is new.
func (b *builder) internVariant(variant uint32, op spv.Op, resultType id, operands ...uint32) (id, bool) {
	key := make([]byte, 0, 64)
	for _, words := range [...][]uint32{{variant, uint32(op), resultType}, operands} {
		for _, word := range words {
			key = binary.LittleEndian.AppendUint32(key, word)
		}
	}
	if result := b.interned[string(key)]; result != 0 {
		return result, false
	}
	s := &b.globals
	switch op {
	case spv.OpExtInstImport:
		s = &b.imports
	case spv.OpString:
		s = &b.sources
	}
	result := b.define(s, op, resultType, operands...)
	b.interned[string(key)] = result
	return result, true
}

// namedType interns a type, and names it if it is new.
func (b *builder) namedType(name string, op spv.Op, operands ...uint32) id {
	result, isNew := b.internVariant(0, op, 0, operands...)
	if isNew {
		b.name(result, name)
	}
	return result
}

// imported returns the id of an extended instruction set.
func (b *builder) imported(set spv.Kind) id {
	return b.intern(spv.OpExtInstImport, 0, spv.AppendString(nil, set.ImportName())...)
}

func (b *builder) pointerType(class spv.StorageClass, pointee id) id {
	return b.intern(spv.OpTypePointer, 0, uint32(class), pointee)
}

// number returns an unsigned 32-bit constant.
func (b *builder) number(n uint32) id {
	return b.intern(spv.OpConstant, b.intern(spv.OpTypeInt, 0, 32, 0), n)
}

// arrayType returns an array, which is unbounded if length is zero and has no layout if stride is.
func (b *builder) arrayType(element id, length int, stride uint32) id {
	op, operands := spv.OpTypeRuntimeArray, []uint32{element}
	if length > 0 {
		op, operands = spv.OpTypeArray, append(operands, b.number(uint32(length)))
	}
	result, isNew := b.internVariant(stride, op, 0, operands...)
	if isNew && stride > 0 {
		b.decorate(result, spv.DecorationArrayStride, stride)
	}
	return result
}

func (b *builder) variable(class spv.StorageClass, content id, name string, initializer ...id) id {
	s := &b.globals
	if class == spv.StorageClassFunction {
		s = &b.code
	}
	result := b.define(s, spv.OpVariable, b.pointerType(class, content), append([]uint32{uint32(class)}, initializer...)...)
	b.name(result, name)
	return result
}

func (b *builder) name(target id, name string) {
	if name != "" {
		b.add(&b.debug, spv.OpName, spv.AppendString([]uint32{target}, name)...)
	}
}

func (b *builder) nameMember(structure id, member int, name string) {
	if name != "" {
		b.add(&b.debug, spv.OpMemberName, spv.AppendString([]uint32{structure, uint32(member)}, name)...)
	}
}

func (b *builder) decorate(target id, d spv.Decoration, operands ...uint32) {
	b.addJoined(&b.annotations, spv.OpDecorate, []uint32{target, uint32(d)}, operands)
}

func (b *builder) decorateString(target id, d spv.Decoration, text string) {
	b.add(&b.annotations, spv.OpDecorateString, spv.AppendString([]uint32{target, uint32(d)}, text)...)
}

func (b *builder) decorateMember(structure id, member int, d spv.Decoration, operands ...uint32) {
	b.addJoined(&b.annotations, spv.OpMemberDecorate, []uint32{structure, uint32(member), uint32(d)}, operands)
}

func (b *builder) require(c spv.Capability) {
	if !slices.Contains(b.capabilities, c) {
		b.capabilities = append(b.capabilities, c)
	}
}

// finish joins the sections, after the capabilities and extensions that they need.
func (b *builder) finish(o Options) (*spv.Module, error) {
	var model, head section
	addressing := spv.AddressingModelLogical
	if slices.Contains(b.capabilities, spv.CapabilityPhysicalStorageBufferAddresses) {
		addressing = spv.AddressingModelPhysicalStorageBuffer64
	}
	b.add(&model, spv.OpMemoryModel, uint32(addressing), uint32(spv.MemoryModelGLSL450))
	body := []section{b.imports, model, b.entryPoints, b.modes, b.sources, b.debug, b.annotations, b.globals, b.code}
	needs, err := b.findRequirements(body, o)
	if err != nil {
		return nil, err
	}
	for _, c := range needs.capabilities {
		b.add(&head, spv.OpCapability, uint32(c))
	}
	for _, name := range needs.extensions {
		b.add(&head, spv.OpExtension, spv.AppendString(nil, name)...)
	}
	all := slices.Concat(slices.Insert(body, 0, head)...)
	return &spv.Module{Version: o.Target.version(), Bound: b.lastID + 1, Instructions: all}, nil
}
