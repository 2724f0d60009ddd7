package bitcode

import (
	"maps"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
	"github.com/gpuobj/gpuobj/container/grow"
)

// readBody is the state of the function being read.
type readBody struct {
	f        *ir.Function
	filled   int         // blocks that have their terminator
	instrs   []*ir.Value // of the block being filled
	args     []*ir.Value // of the instruction being read
	last     *ir.Value
	location *ir.Metadata
	unlisted map[*ir.Value]bool // instructions that no record stands for
}

const typicalInstructionBits = 32

func (r *reader) function() {
	if len(r.bodies) == 0 {
		r.failf("a body belongs to no function")
	}
	f, values, nodes := r.bodies[0], len(r.values), len(r.nodes)
	r.bodies, r.values = r.bodies[1:], append(r.values, f.Params...)
	r.body = readBody{f: f, instrs: r.body.instrs, args: r.body.args}
	r.Enter()
	r.values = slices.Grow(r.values, r.Left()/typicalInstructionBits)
	for entry := r.next(); entry != bitstream.End; entry = r.next() {
		if entry == bitstream.Block {
			r.functionBlock()
		} else {
			r.functionRecord()
		}
	}
	if len(f.Blocks) == 0 || r.body.filled < len(f.Blocks) {
		r.failf("the function %q has a block with no terminator", f.Name())
	}
	r.endValues(values)
	if r.current {
		r.localNodes = append(r.localNodes, r.nodes[nodes:]...)
	}
	r.nodes, r.body.f = r.nodes[:nodes], nil
	f.Renumber()
}

// endValues forgets all but the first n values.
func (r *reader) endValues(n int) {
	if len(r.forward) > 0 {
		r.failf("value %d is not defined", slices.Min(slices.Collect(maps.Keys(r.forward))))
	}
	r.values = r.values[:n]
}

func (r *reader) functionBlock() {
	switch r.Code {
	case blockConstants:
		r.constants()
	case blockMetadata:
		r.metadataBlock()
	case blockSymbols:
		r.symbolTable(r.body.f.Name())
	case blockAttachments:
		r.attachments()
	case blockUseLists:
		r.useLists(r.body.f.Name())
	default:
		r.Skip()
	}
}

func (r *reader) functionRecord() {
	switch b := &r.body; {
	case r.Code == funcBlocks:
		n := r.index(r.field(), r.Left()/2, "room for blocks up to")
		r.spend(n)
		b.f.Blocks, b.instrs = slices.Grow(b.f.Blocks, n), slices.Grow(b.instrs, r.Left()/typicalInstructionBits/max(n, 1))
		for range n {
			b.f.Blocks = append(b.f.Blocks, b.f.NewBlock(""))
		}
	case r.current && r.isDropped():
	case r.Code == funcLocation || r.Code == funcSameLocation:
		if r.Code == funcLocation {
			b.location = r.location()
		}
		if b.last == nil || b.location == nil {
			r.failf("a location belongs to no instruction")
		}
		b.last.Attach(ir.Attachment{Kind: "dbg", Node: b.location})
	default:
		r.statement()
	}
}

func (r *reader) statement() {
	b := &r.body
	block := r.block(uint64(b.filled))
	v := b.f.NewValue(ir.OpUnreachable, r.m.Void)
	b.args = b.args[:0]
	r.instruction(v)
	v.Args, v.Block = r.m.CopyArgs(b.args), block
	if v.Type.Kind != ir.Void {
		v = r.define(v)
	}
	if b.last, b.instrs = v, append(b.instrs, v); v.Op.IsTerminator() {
		b.instrs = block.Fill(b.instrs)
		b.filled++
	}
}

// define numbers v and returns it, or the value that earlier uses already point to.
func (r *reader) define(v *ir.Value) *ir.Value {
	id := uint64(len(r.values))
	if early := r.forward[id]; early != nil {
		r.expectType(early.Type == v.Type)
		delete(r.forward, id)
		*early, v = *v, early
	}
	r.values = grow.Append(r.values, v)
	return v
}

func (r *reader) block(id uint64) *ir.Block {
	if r.body.f == nil {
		r.failf("there are no blocks outside a function")
	}
	return r.body.f.Blocks[r.index(id, len(r.body.f.Blocks), "block")]
}

// valueAt returns a value of type t. One that is not defined yet is filled in by its definition.
func (r *reader) valueAt(id uint64, t *ir.Type) *ir.Value {
	var v *ir.Value
	if id < uint64(len(r.values)) {
		v = r.values[id]
	} else if v = r.forward[id]; v == nil {
		block := r.block(0)
		v = block.Func.NewValue(ir.OpUndef, t)
		v.Block, r.forward[id] = block, v
	}
	r.expectType(v.Type == t && (t.IsStorable() || t.Kind == ir.Token))
	return v
}

func (r *reader) push(v *ir.Value) *ir.Value {
	r.body.args = grow.Append(r.body.args, v)
	return v
}

// relative reads how far back a value is, and returns its number.
func (r *reader) relative() uint64 { return uint64(uint32(len(r.values)) - uint32(r.field())) }

// operand reads and pushes a value whose type is known.
func (r *reader) operand(t *ir.Type) *ir.Value {
	if t.Kind == ir.Meta {
		return r.push(r.m.MetadataOperand(r.metadataAt(r.relative())))
	}
	return r.push(r.valueAt(r.relative(), t))
}

// typedOperand reads and pushes a value, whose type follows if it is not defined yet.
// It returns that type.
func (r *reader) typedOperand() *ir.Type {
	id := r.relative()
	if id < uint64(len(r.values)) {
		return r.storable(r.push(r.values[id]).Type)
	}
	return r.push(r.valueAt(id, r.storable(r.typ()))).Type
}

// rotate moves the last operand that was pushed to the front.
func (r *reader) rotate() {
	args := r.body.args
	last := args[len(args)-1]
	copy(args[1:], args)
	args[0] = last
}

func (r *reader) instruction(v *ir.Value) {
	switch r.Code {
	case instCall:
		r.call(v)
	case instBinary:
		v.Type = r.operand(r.typedOperand()).Type
		v.Op = r.binaryOp(r.field(), v.Type)
		v.Flags = r.flags(v.Op)
	case instCast:
		r.typedOperand()
		v.Type, v.Op = r.storable(r.typ()), r.castOp()
		v.Flags = r.flags(v.Op)
	case instCompare, retiredCompare:
		v.Type = r.m.WithScalar(r.operand(r.typedOperand()).Type, r.m.Bool)
		r.comparison(v)
		v.Flags = r.flags(v.Op)
	case instSelect:
		v.Op, v.Type = ir.OpSelect, r.operand(r.typedOperand()).Type
		r.typedOperand()
		r.rotate()
		v.Flags = r.flags(v.Op)
	case instUnary:
		v.Op, v.Type = ir.OpFNeg, r.typedOperand()
		r.absent("this unary operation")
		v.Flags = r.flags(v.Op)
	case instFreeze:
		v.Op, v.Type = ir.OpFreeze, r.typedOperand()
	case instExtractElement, instInsertElement, instShuffle:
		r.vectorAccess(v)
	case instExtractValue, instInsertValue:
		r.aggregateAccess(v)
	case instGEP:
		r.gep(v)
	case instPhi:
		r.phi(v)
	case instRet, instBr, instSwitch, instUnreachable:
		r.terminator(v)
	case instAlloca:
		r.alloca(v)
	default:
		r.memoryAccess(v)
	}
}

func (r *reader) vectorAccess(v *ir.Value) {
	t := r.typedOperand()
	r.expectType(t.Kind == ir.Vector)
	switch r.Code {
	case instExtractElement:
		v.Op, v.Type = ir.OpExtractElement, t.Elem
		r.typedOperand()
	case instInsertElement:
		v.Op, v.Type = ir.OpInsertElement, t
		r.operand(t.Elem)
		r.typedOperand()
	default:
		r.operand(t)
		v.Op, v.Type = ir.OpShuffle, r.m.Vector(t.Elem, r.typedOperand().Lanes())
	}
}

func (r *reader) aggregateAccess(v *ir.Value) {
	if v.Op, v.Type = ir.OpExtractValue, r.typedOperand(); r.Code == instInsertValue {
		v.Op = ir.OpInsertValue
		r.typedOperand()
	}
	for r.more() {
		r.m.AddIndex(v, uint32(r.field()))
	}
	part := v.Type.Follow(v.Indices())
	if r.expectType(part != nil); v.Op == ir.OpExtractValue {
		v.Type = part
	}
}

func (r *reader) gep(v *ir.Value) {
	if v.Op = ir.OpGEP; r.current {
		v.Flags = r.flags(v.Op)
	} else if r.field() != 0 {
		v.Flags = ir.InBounds
	}
	v.SetElem(r.typ())
	r.typedOperand()
	r.gepIndices(v)
}

func (r *reader) gepIndices(v *ir.Value) {
	for r.more() {
		r.typedOperand()
	}
	v.Type = r.m.GEPType(v.Elem(), r.body.args)
	r.expectType(v.Type != nil)
}

func (r *reader) phi(v *ir.Value) {
	v.Op, v.Type = ir.OpPhi, r.storable(r.typ())
	for len(r.fields) >= 2 {
		r.push(r.valueAt(uint64(int64(len(r.values))-bitstream.Unsign(r.field())), v.Type))
		v.AddTarget(r.block(r.field()))
	}
	v.Flags = r.flags(v.Op)
}

func (r *reader) terminator(v *ir.Value) {
	switch r.Code {
	case instRet:
		if v.Op = ir.OpRet; r.more() {
			r.typedOperand()
		}
	case instBr:
		if len(r.fields) == 1 {
			v.Op = ir.OpBr
			v.SetTargets(r.block(r.field()))
			return
		}
		v.Op = ir.OpCondBr
		v.SetTargets(r.block(r.field()), r.block(r.field()))
		r.operand(r.m.Bool)
	case instSwitch:
		t := r.operand(r.storable(r.typ())).Type
		v.Op = ir.OpSwitch
		for v.AddTarget(r.block(r.field())); r.more(); {
			r.push(r.valueAt(r.field(), t))
			v.AddTarget(r.block(r.field()))
		}
	}
}

func (r *reader) alloca(v *ir.Value) {
	t, countType := r.typ(), r.typ()
	count, bits := r.valueAt(r.field(), countType), r.field()
	if bits&allocaExplicitType == 0 {
		t = r.pointee(t)
	}
	if bits&allocaSpecial != 0 {
		r.failf("inalloca and swifterror are not supported")
	}
	if count != r.one {
		r.push(count)
	}
	v.Op = ir.OpAlloca
	v.SetElem(r.storable(t))
	v.SetAlign(r.alignment(bits & allocaAlignMask))
	v.Type = r.pointer(t, r.allocaSpace())
}

func (r *reader) memoryAccess(v *ir.Value) {
	switch r.Code {
	case instLoad, instAtomicLoad:
		r.typedOperand()
		v.Op, v.Type = ir.OpLoad, r.storable(r.typ())
		v.SetAlign(r.alignment(r.field()))
	case instStore, instAtomicStore:
		r.typedOperand()
		r.typedOperand()
		r.rotate()
		v.Op = ir.OpStore
		v.SetAlign(r.alignment(r.field()))
	case instRMW, instTypedRMW:
		if pointer := r.typedOperand(); r.Code == instRMW && !r.current {
			v.Type = r.operand(r.pointee(pointer)).Type
		} else { // the old record is the same, unless the operand comes later, and then it is a field short
			v.Type = r.typedOperand()
		}
		v.Op, v.Imm = ir.OpAtomicRMW, uint64(r.index(r.field(), int(ir.NumRMWs), "atomic operation"))
	case instCmpXchg:
		r.typedOperand()
		v.Op, v.Type = ir.OpCmpXchg, r.m.Tuple(r.operand(r.typedOperand()).Type, r.m.Bool)
	case instFence:
		v.Op = ir.OpFence
	default:
		r.retiredInstruction(v)
		return
	}
	if v.Op != ir.OpFence {
		v.Flags = r.volatile()
	}
	if r.Code != instLoad && r.Code != instStore {
		r.synchronisation(v)
	}
}

func (r *reader) volatile() ir.Flags {
	if r.field() != 0 {
		return ir.Volatile
	}
	return 0
}

func (r *reader) synchronisation(v *ir.Value) {
	ordering := func() ir.Ordering { return ir.Ordering(r.index(r.field(), int(ir.NumOrderings), "memory ordering")) }
	v.Atomic.Ordering = ordering()
	switch scope := r.field(); scope {
	case scopeSingleThread:
		v.Atomic.Scope = ir.ScopeSingleThread
	case scopeSystem:
	default:
		v.Atomic.Scope = uint8(r.index(scope, len(r.m.Scopes), "synchronisation scope"))
	}
	if v.Op == ir.OpCmpXchg {
		if v.Imm = uint64(strongestFailure(v.Atomic.Ordering)); r.more() {
			v.Imm = uint64(ordering())
		}
		if r.optional() != 0 {
			v.Flags |= ir.Weak
		}
	}
	if r.more() {
		v.SetAlign(r.alignment(r.field()))
	}
}

func (r *reader) call(v *ir.Value) {
	attributes, conv := r.field(), r.field()
	v.Op, v.Imm = ir.OpCall, conv>>callConvShift&maxCallConv
	switch {
	case conv&callMustTail != 0:
		v.Flags = ir.MustTail
	case conv&callTail != 0:
		v.Flags = ir.Tail
	case conv&callNoTail != 0:
		v.Flags = ir.NoTail
	}
	if conv&callHasFlags != 0 {
		v.Flags |= r.flags(v.Op)
	}
	if conv&callExplicitType != 0 {
		v.SetElem(r.typ())
	}
	if pointer := r.typedOperand(); v.Elem() == nil {
		v.SetElem(r.pointee(pointer))
	}
	r.expectType(v.Elem().Kind == ir.Func)
	callee := r.body.args[0]
	v.Type, r.body.args = v.Elem().Elem, r.body.args[:0]
	for _, t := range v.Elem().Fields {
		r.operand(t)
	}
	for v.Elem().Variadic && r.more() {
		r.typedOperand()
	}
	v.SetCallAttrs(r.attributes(attributes, len(r.body.args)))
	r.push(callee)
}
