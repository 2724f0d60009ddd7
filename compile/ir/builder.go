package ir

import (
	"sort"

	"github.com/gpuobj/gpuobj/container/grow"
)

// Builder appends instructions to a block, exactly as asked. Its embedded module
// makes the types and constants.
type Builder struct {
	*Module
	Func  *Function
	Block *Block
	Pos   Pos   // given to every new instruction
	Flags Flags // given to new float arithmetic
}

// NewBuilder returns a builder for f that is in no block yet.
func NewBuilder(f *Function) *Builder { return &Builder{Module: f.Module, Func: f} }

// StartBody gives f its entry block and returns a builder there.
func StartBody(f *Function) *Builder {
	b := NewBuilder(f)
	b.Pos = f.Pos
	b.Start(f.NewBlock(""))
	return b
}

// Reopen removes a block's terminator and returns a builder at its end.
func Reopen(block *Block) *Builder {
	b := NewBuilder(block.Func)
	b.Block, b.Pos = block, block.Terminator().Pos
	block.Instrs = block.Instrs[:len(block.Instrs)-1]
	return b
}

// Start places a new block at the end of the function and moves there.
func (b *Builder) Start(block *Block) {
	b.Func.Blocks = grow.Append(b.Func.Blocks, block)
	b.Block = block
}

// Emit appends any instruction.
func (b *Builder) Emit(op Op, t *Type, args ...*Value) *Value {
	v := b.Func.NewValue(op, t, args...)
	v.Pos = b.Pos
	if OpFAdd <= op && op <= OpFRem || op == OpFNeg || op == OpFCmp || op == OpGPU && t.Scalar().Kind == Float {
		v.Flags = b.Flags
	}
	b.Block.Append(v)
	return v
}

// Like appends an instruction that does what v does, with another type and operands.
func (b *Builder) Like(v *Value, t *Type, args ...*Value) *Value {
	c := b.Emit(v.Op, t, args...)
	c.Flags, c.Atomic, c.align, c.Imm, c.extra = v.Flags, v.Atomic, v.align, v.Imm, v.extra
	c.SetName("")
	c.dropTargets()
	return c
}

// Binary appends arithmetic or logic on two operands of one type.
func (b *Builder) Binary(op Op, x, y *Value) *Value { return b.Emit(op, x.Type, x, y) }

// Cast appends a conversion.
func (b *Builder) Cast(op Op, x *Value, to *Type) *Value { return b.Emit(op, to, x) }

// Not appends the complement of an integer or boolean.
func (b *Builder) Not(x *Value) *Value { return b.Binary(OpXor, x, b.ConstInt(x.Type, -1)) }

// Compare appends an icmp or fcmp.
func (b *Builder) Compare(p Predicate, x, y *Value) *Value {
	op := OpICmp
	if p <= FTrue {
		op = OpFCmp
	}
	v := b.Emit(op, b.WithScalar(x.Type, b.Bool), x, y)
	v.Imm = uint64(p)
	return v
}

// Select appends a choice between x and y.
func (b *Builder) Select(condition, x, y *Value) *Value {
	return b.Emit(OpSelect, x.Type, condition, x, y)
}

// Extract appends the reading of part i of a vector or aggregate.
func (b *Builder) Extract(x *Value, i int) *Value {
	if x.Type.Kind == Vector {
		return b.Emit(OpExtractElement, x.Type.Elem, x, b.Const32(i))
	}
	v := b.Emit(OpExtractValue, x.Type.Part(i), x)
	b.AddIndex(v, uint32(i))
	return v
}

// Insert appends a copy of a vector or aggregate with part i replaced.
func (b *Builder) Insert(x, part *Value, i int) *Value {
	if x.Type.Kind == Vector {
		return b.Emit(OpInsertElement, x.Type, x, part, b.Const32(i))
	}
	v := b.Emit(OpInsertValue, x.Type, x, part)
	b.AddIndex(v, uint32(i))
	return v
}

// Construct appends a composite made of its parts.
func (b *Builder) Construct(t *Type, parts ...*Value) *Value { return b.Emit(OpConstruct, t, parts...) }

// Shuffle appends a vector of the given lanes of x and y together; -1 is undefined.
func (b *Builder) Shuffle(x, y *Value, lanes ...int) *Value {
	mask := make([]*Value, len(lanes))
	for i, lane := range lanes {
		if mask[i] = b.Const32(lane); lane < 0 {
			mask[i] = b.Undef(b.I32)
		}
	}
	return b.Emit(OpShuffle, b.Vector(x.Type.Elem, len(lanes)), x, y, b.Aggregate(b.Vector(b.I32, len(lanes)), mask))
}

// Phi appends a phi with no incoming values yet.
func (b *Builder) Phi(t *Type) *Value { return b.Emit(OpPhi, t) }

// Alloca adds a local variable after those that open the entry block.
func (b *Builder) Alloca(name string, t *Type) *Value {
	v := b.Func.NewValue(OpAlloca, b.Pointer(t, SpacePrivate))
	v.SetName(name)
	v.SetElem(t)
	v.Pos = b.Pos
	entry := b.Func.Blocks[0]
	entry.Insert(sort.Search(len(entry.Instrs), func(i int) bool { return entry.Instrs[i].Op != OpAlloca }), v)
	return v
}

// Load appends a load of a t.
func (b *Builder) Load(t *Type, pointer *Value) *Value { return b.Emit(OpLoad, t, pointer) }

// Store appends a store.
func (b *Builder) Store(value, pointer *Value) *Value { return b.Emit(OpStore, b.Void, value, pointer) }

// GEP appends an in-bounds address computation. The first index steps over whole
// elems; a struct's index is a constant.
func (b *Builder) GEP(elem *Type, pointer *Value, indices ...*Value) *Value {
	t := pointer.Type
	if t.Elem != nil {
		pointee := elem
		for _, index := range indices[1:] {
			pointee = pointee.Part(int(index.Imm))
		}
		t = b.Pointer(pointee, t.Space)
	}
	v := b.Emit(OpGEP, t)
	v.Args = append(append(b.args.Make(len(indices) + 1)[:0], pointer), indices...)
	v.SetElem(elem)
	v.Flags = InBounds
	return v
}

// PartPointer appends the address of one part of the composite that a typed pointer points to.
func (b *Builder) PartPointer(pointer, index *Value) *Value {
	return b.GEP(pointer.Type.Elem, pointer, b.Const32(0), index)
}

// Call appends a direct call.
func (b *Builder) Call(callee *Function, args ...*Value) *Value {
	v := b.Emit(OpCall, callee.Signature.Elem)
	v.Args = append(append(b.args.Make(len(args) + 1)[:0], args...), callee.Value)
	v.SetElem(callee.Signature)
	v.Imm = uint64(callee.CallConv)
	return v
}

// GPU appends a GPU operation. Optional operands missing from the end become Absent.
func (b *Builder) GPU(op GPUOp, t *Type, args ...*Value) *Value {
	v := b.Emit(OpGPU, t)
	v.Imm, v.Args = uint64(op), b.args.Make(max(op.Info().NumOperands(), len(args)))
	for i := copy(v.Args, args); i < len(v.Args); i++ {
		v.Args[i] = b.Absent()
	}
	return v
}

// Ret ends the block with a return of at most one value.
func (b *Builder) Ret(value ...*Value) *Value { return b.Emit(OpRet, b.Void, value...) }

// RetResult ends the block by returning the result of an instruction, or nothing if that is void.
func (b *Builder) RetResult(v *Value) *Value {
	if v.Type == b.Void {
		return b.Ret()
	}
	return b.Ret(v)
}

// Br ends the block with a branch.
func (b *Builder) Br(target *Block) *Value {
	v := b.Emit(OpBr, b.Void)
	v.SetTargets(target)
	return v
}

// CondBr ends the block with a two-way branch.
func (b *Builder) CondBr(condition *Value, then, otherwise *Block) *Value {
	v := b.Emit(OpCondBr, b.Void, condition)
	v.SetTargets(then, otherwise)
	return v
}

// Switch ends the block with a switch. AddIncoming adds a case's constant and target.
func (b *Builder) Switch(value *Value, otherwise *Block) *Value {
	v := b.Emit(OpSwitch, b.Void, value)
	v.SetTargets(otherwise)
	return v
}

// Unreachable ends a block that never runs to its end.
func (b *Builder) Unreachable() *Value { return b.Emit(OpUnreachable, b.Void) }
