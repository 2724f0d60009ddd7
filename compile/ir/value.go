package ir

import (
	"math"
	"math/bits"
)

// Pos is a place in the source, which only the module's Locator can read. Zero is unknown.
type Pos int32

// Value is an instruction, a parameter or a constant. A constant expression has an
// instruction's Op and no Block.
//
// A module is mostly values, so what few of them have lies behind one pointer.
type Value struct {
	Op     Op
	align  uint8 // its logarithm plus one, or zero
	Atomic Atomic
	Flags  Flags

	// ID is dense in the function for instructions and parameters, and in the
	// module for constants.
	ID  int32
	Pos Pos

	Type  *Type
	Args  []*Value
	Block *Block
	Imm   uint64
	extra *extra
}

// Align returns the alignment in bytes, or 0 if it is unstated.
func (v *Value) Align() uint32 { return uint32(uint64(1) << v.align >> 1) }

// SetAlign says that an address is a multiple of bytes, or with 0 leaves that unstated.
func (v *Value) SetAlign(bytes uint32) { v.align = uint8(bits.Len32(bytes & -bytes)) }

// Callee returns the function that v calls directly, or nil.
func (v *Value) Callee() *Function {
	if v.Op != OpCall {
		return nil
	}
	return v.Args[len(v.Args)-1].Func()
}

// CallArgs returns a call's arguments.
func (v *Value) CallArgs() []*Value { return v.Args[:len(v.Args)-1] }

// Predicate returns a comparison's predicate.
func (v *Value) Predicate() Predicate { return Predicate(v.Imm) }

// RMW returns an atomicrmw's operation.
func (v *Value) RMW() RMW { return RMW(v.Imm) }

// Failure returns the ordering of a cmpxchg that does not store. Other values have NotAtomic.
func (v *Value) Failure() Ordering {
	if v.Op != OpCmpXchg {
		return NotAtomic
	}
	return Ordering(v.Imm)
}

// GPU returns v's GPU operation, or NotGPU.
func (v *Value) GPU() GPUOp {
	if v.Op != OpGPU {
		return NotGPU
	}
	return GPUOp(v.Imm)
}

// IsLocal reports whether v is an instruction or a parameter, and not a constant.
func (v *Value) IsLocal() bool { return v.Block != nil || v.Op == OpParam }

// IsUndefined reports whether v is undef or poison.
func (v *Value) IsUndefined() bool { return v.Op == OpUndef || v.Op == OpPoison }

// Present reports whether an optional operand was given.
func (v *Value) Present() bool { return v.Op != OpAbsent }

// Address returns the pointer that a load, store or atomic goes through, or nil.
func (v *Value) Address() *Value {
	switch v.Op {
	case OpLoad, OpAtomicRMW, OpCmpXchg:
		return v.Args[0]
	case OpStore:
		return v.Args[1]
	}
	return nil
}

// AccessedType returns the type that a load, store or atomic finds in memory, or else that of v's result.
func (v *Value) AccessedType() *Type {
	switch v.Op {
	case OpStore:
		return v.Args[0].Type
	case OpAtomicRMW, OpCmpXchg:
		return v.Args[1].Type
	}
	return v.Type
}

// VariableType returns what the global variable or alloca v holds, or nil if v is neither.
func (v *Value) VariableType() *Type {
	if g := v.Global(); g != nil {
		return g.Content
	} else if v.Op == OpAlloca {
		return v.Elem()
	}
	return nil
}

// Root returns the pointer that v was derived from by GEPs and casts.
func (v *Value) Root() *Value { return v.follow(math.MaxInt) }

// NearRoot is Root, but gives up part of the way along a long chain. It is for a caller that
// asks about every access, and assumes the worst of a pointer that it does not know.
func (v *Value) NearRoot() *Value { return v.follow(16) }

func (v *Value) follow(steps int) *Value {
	for ; steps > 0 && (v.Op == OpGEP || v.Op == OpBitcast || v.Op == OpAddrSpaceCast); steps-- {
		v = v.Args[0]
	}
	return v
}

// Replace makes every use of the instruction v a use of w, from the next Sweep.
func (v *Value) Replace(w *Value) {
	if w = w.Current(); w != v {
		v.remove(OpReplaced, []*Value{w})
	}
}

// Delete removes the instruction v, which has no uses, at the next Sweep.
func (v *Value) Delete() { v.remove(OpDeleted, nil) }

func (v *Value) remove(op Op, args []*Value) {
	if v.Op == OpPhi || v.Op.IsTerminator() {
		v.SetTargets()
	}
	v.Op, v.Args = op, args
	if v.Block != nil && v.Block.Func != nil {
		v.Block.Func.unswept = true
	}
}

// Removed reports whether v was replaced or deleted.
func (v *Value) Removed() bool { return v.Op <= OpReplaced }

// Current returns what v has been replaced with, or v itself.
func (v *Value) Current() *Value {
	last := v
	for last.Op == OpReplaced {
		last = last.Args[0]
	}
	for v.Op == OpReplaced { // shorten the chain, or long ones take quadratic time
		v, v.Args[0] = v.Args[0], last
	}
	return last
}

// UpdateArgs brings v's operands up to date with replacements.
func (v *Value) UpdateArgs() {
	for i, arg := range v.Args {
		if arg.Op == OpReplaced {
			v.Args[i] = arg.Current()
		}
	}
}

// Effects says what an instruction does besides giving its result.
type Effects uint8

// The effects.
const (
	Reads      Effects = 1 << iota // its result depends on memory that may change
	Writes                         // it changes something, so it stays even if unused
	Convergent                     // its result depends on which lanes run it together
)

// Effects returns the effects of the instruction v.
func (v *Value) Effects() Effects {
	switch v.Op {
	case OpLoad:
		if v.Flags&Volatile != 0 || v.Atomic.Ordering != NotAtomic {
			return Reads | Writes
		}
		if readOnly(v.Args[0]) {
			return 0
		}
		return Reads
	case OpStore, OpAtomicRMW, OpCmpXchg, OpFence:
		return Reads | Writes
	case OpGPU:
		effects := v.GPU().Info().Effects
		if effects == Reads && len(v.Args) > 0 && v.Args[0].Type.Kind == Handle && !v.Args[0].Type.Resource.Writable {
			return 0
		}
		return effects
	case OpCall:
		if callee := v.Callee(); callee != nil && v.Flags&Volatile == 0 {
			return callee.Attrs.effects()
		}
		return Reads | Writes | Convergent
	}
	if v.Op.IsTerminator() {
		return Writes
	}
	return 0
}

func readOnly(pointer *Value) bool {
	switch pointer.Type.Space {
	case SpaceInput, SpaceResource, SpaceConstants:
		return true
	}
	root := pointer.NearRoot()
	if g := root.Global(); g != nil {
		return g.Constant
	}
	return root.GPU() == BufferPointer && !root.Args[0].Type.Resource.Writable
}
