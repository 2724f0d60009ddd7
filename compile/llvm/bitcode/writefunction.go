package bitcode

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
	"github.com/gpuobj/gpuobj/container/grow"
)

// writtenBody is the state of the function being written.
type writtenBody struct {
	values, blocks []uint32 // their numbers, by id
	next           uint64   // the number of the next instruction that has a result
	wrappers       map[*ir.Value]uint64
	location       *ir.Metadata
}

func (w *writer) function(f *ir.Function) {
	firstParam := len(w.values)
	constants, locals := w.enter(f)
	w.names = w.numberLocals(f, firstParam, slices.Grow(w.names[:0], f.NumNames()))
	w.Enter(blockFunction, 4)
	w.Record(plain, funcBlocks, uint64(len(f.Blocks)))
	w.constants(constants, false)
	w.localMetadata(locals)
	attached := len(f.Attached()) > 0
	for v := range f.Instrs() {
		w.emit(w.instructionRecord(v))
		w.body.next += flag(v.Type.Kind != ir.Void)
		if len(v.Attached()) > 0 {
			location, others := splitLocation(v)
			if attached = attached || len(others) > 0; location != nil {
				w.location(location)
			}
		}
	}
	w.symbolTable(f.Name(), w.names)
	if attached {
		w.attachments(f)
	}
	w.useListBlock(f.Name(), int(w.body.next), len(f.Blocks))
	w.End()
	w.leave(f, constants)
}

// numberLocals starts a body, and appends the names in it.
func (w *writer) numberLocals(f *ir.Function, firstParam int, names []symbol) []symbol {
	w.body = writtenBody{
		values: grow.Reuse(w.body.values, f.NumValues()), blocks: grow.Reuse(w.body.blocks, f.NumBlocks()),
		next: uint64(len(w.values)),
	}
	number := func(v *ir.Value, id int) {
		if w.body.values[v.ID] = uint32(id); v.Name() != "" {
			names = append(names, symbol{v.Name(), uint32(id), symbolValue})
		}
	}
	for i, param := range f.Params {
		number(param, firstParam+i)
	}
	next := len(w.values)
	i := 0
	for b := range ir.Forward(f.Blocks) {
		if w.body.blocks[b.ID] = uint32(i); b.Name != "" {
			names = append(names, symbol{b.Name, uint32(i), symbolBlock})
		}
		i++
		for _, v := range b.Instrs {
			if !v.Removed() && v.Type.Kind != ir.Void {
				number(v, next)
				next++
			}
		}
	}
	return names
}

func (w *writer) valueID(v *ir.Value) uint64 {
	switch {
	case v.IsLocal():
		return uint64(w.body.values[v.ID])
	case v.Op != ir.OpMetadata:
		return w.constantID(v)
	case isLocal(v.Metadata()):
		return w.body.wrappers[v.Metadata().Value]
	}
	return w.nodeOrNull(v.Metadata()) - 1
}

// addValue adds how far back v is. A later value wraps around at 32 bits.
func (w *writer) addValue(v *ir.Value) { w.add(uint64(uint32(w.body.next - w.valueID(v)))) }

// addTyped adds v, with its type if the reader does not know that yet. It returns
// abbrev, which has no room for a type, if it can be used.
func (w *writer) addTyped(v *ir.Value, abbrev int) int {
	if w.addValue(v); w.valueID(v) < w.body.next {
		return abbrev
	}
	w.add(w.typeID(v.Type))
	return plain
}

func (w *writer) addAllTyped(values ...*ir.Value) {
	for _, v := range values {
		w.addTyped(v, plain)
	}
}

func (w *writer) addBlock(b *ir.Block) { w.add(uint64(w.body.blocks[b.ID])) }

func (w *writer) instructionRecord(v *ir.Value) (abbrev, code int) {
	switch {
	case v.Op.IsBinary():
		abbrev = w.addTyped(v.Args[0], abbrevBinary)
		w.addValue(v.Args[1])
		if w.add(binaryOpcode(v.Op)); w.addFlags(v) && abbrev != plain {
			abbrev = abbrevBinaryFlags
		}
		return abbrev, instBinary
	case v.Op.IsCast():
		abbrev = w.addTyped(v.Args[0], abbrevCast)
		w.add(w.typeID(v.Type), uint64(v.Op-ir.OpTrunc))
		return abbrev, instCast
	case v.Op == ir.OpCall:
		return plain, w.callRecord(v)
	case v.Op == ir.OpGEP:
		w.add(flag(v.Flags&ir.InBounds != 0), w.typeID(v.Elem()))
		w.addAllTyped(v.Args...)
		return abbrevGEP, instGEP
	case v.Op.IsTerminator():
		return w.terminatorRecord(v)
	case v.Op >= ir.OpAlloca && v.Op <= ir.OpFence:
		return w.memoryRecord(v)
	}
	return plain, w.computationRecord(v)
}

func (w *writer) computationRecord(v *ir.Value) (code int) {
	pair := func(x, y *ir.Value) {
		w.addTyped(x, plain)
		w.addValue(y)
	}
	switch args := v.Args; v.Op {
	case ir.OpICmp, ir.OpFCmp:
		pair(args[0], args[1])
		w.add(v.Imm)
		w.addFlags(v)
		return instCompare
	case ir.OpSelect:
		pair(args[1], args[2])
		w.addAllTyped(args[0])
		return instSelect
	case ir.OpExtractElement:
		w.addAllTyped(args...)
		return instExtractElement
	case ir.OpInsertElement:
		pair(args[0], args[1])
		w.addAllTyped(args[2])
		return instInsertElement
	case ir.OpShuffle:
		pair(args[0], args[1])
		w.addValue(args[2])
		return instShuffle
	case ir.OpExtractValue, ir.OpInsertValue:
		w.addAllTyped(args...)
		for _, index := range v.Indices() {
			w.add(uint64(index))
		}
		return choose(v.Op == ir.OpExtractValue, instExtractValue, instInsertValue)
	case ir.OpPhi:
		w.add(w.typeID(v.Type))
		w.expect(2 * len(v.Targets()))
		for i, from := range v.Targets() {
			w.add(bitstream.Signed(int64(w.body.next - w.valueID(args[i]))))
			w.addBlock(from)
		}
		return instPhi
	case ir.OpGPU:
		w.lacks(v.Pos, "the GPU operation "+v.GPU().String())
	}
	w.lacks(v.Pos, "the instruction "+v.Op.String())
	return instUnreachable
}

func (w *writer) memoryRecord(v *ir.Value) (abbrev, code int) {
	volatile, atomic := flag(v.Flags&ir.Volatile != 0), v.Atomic.Ordering != ir.NotAtomic
	switch abbrev = plain; v.Op {
	case ir.OpAlloca:
		w.add(w.typeID(v.Elem()))
		count := w.operands(v)[0]
		w.add(w.typeID(count.Type), w.valueID(count), alignment(v)|allocaExplicitType)
		if code = instAlloca; v.Type.Space != 0 || alignment(v) > allocaAlignMask {
			w.lacks(v.Pos, "an alloca with this address space or alignment")
		}
	case ir.OpLoad:
		abbrev, code = w.addTyped(v.Args[0], choose(atomic, plain, abbrevLoad)), choose(atomic, instAtomicLoad, instLoad)
		w.add(w.typeID(v.Type), alignment(v), volatile)
	case ir.OpStore:
		code = choose(atomic, instAtomicStore, instStore)
		w.addAllTyped(v.Args[1], v.Args[0])
		w.add(alignment(v), volatile)
	case ir.OpAtomicRMW:
		w.addAllTyped(v.Args[0])
		w.addValue(v.Args[1])
		w.add(v.Imm, volatile)
		if code = instRMW; v.RMW() > ir.RMWUMin {
			w.lacks(v.Pos, "atomicrmw "+v.RMW().String())
		}
	case ir.OpCmpXchg:
		code = instCmpXchg
		w.addAllTyped(v.Args[:2]...)
		w.addValue(v.Args[2])
		w.add(volatile)
	case ir.OpFence:
		code = instFence
	}
	if atomic {
		w.synchronisation(v)
	}
	return abbrev, code
}

func (w *writer) synchronisation(v *ir.Value) {
	if v.Atomic.Scope > ir.ScopeSingleThread {
		w.lacks(v.Pos, "a named synchronisation scope")
	}
	w.add(uint64(v.Atomic.Ordering), uint64(choose(v.Atomic.Scope == ir.ScopeSystem, scopeSystem, scopeSingleThread)))
	if v.Op == ir.OpCmpXchg {
		w.add(uint64(v.Failure()), flag(v.Flags&ir.Weak != 0))
	}
}

func (w *writer) terminatorRecord(v *ir.Value) (abbrev, code int) {
	switch v.Op {
	case ir.OpRet:
		if len(v.Args) == 0 {
			return abbrevRetVoid, instRet
		}
		return w.addTyped(v.Args[0], abbrevRet), instRet
	case ir.OpBr, ir.OpCondBr:
		for _, target := range v.Targets() {
			w.addBlock(target)
		}
		for _, condition := range v.Args {
			w.addValue(condition)
		}
		return plain, instBr
	case ir.OpSwitch:
		w.add(w.typeID(v.Args[0].Type))
		w.addValue(v.Args[0])
		w.expect(2 * len(v.Targets()))
		for i, target := range v.Targets() {
			if i > 0 {
				w.addConstants(v.Args[i])
			}
			w.addBlock(target)
		}
		return plain, instSwitch
	}
	return abbrevUnreachable, instUnreachable
}

func (w *writer) callRecord(v *ir.Value) (code int) {
	conv := v.Imm<<callConvShift | callExplicitType
	if v.Flags&ir.MustTail != 0 {
		conv |= callMustTail | callTail
	} else if v.Flags&ir.Tail != 0 {
		conv |= callTail
	}
	w.add(w.attributes.number(v.CallAttrs(), v.Pos), conv, w.typeID(v.Elem()))
	args, fixed := v.CallArgs(), len(v.Elem().Fields)
	w.addAllTyped(v.Args[len(args)])
	for _, arg := range args[:fixed] {
		w.addValue(arg)
	}
	w.addAllTyped(args[fixed:]...)
	return instCall
}
