package abi

import (
	"math/bits"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// LLVM's address spaces.
const (
	Flat       ir.Space = 0
	Global     ir.Space = 1
	Shared     ir.Space = 3
	Constant   ir.Space = 4
	Private    ir.Space = 5
	Constant32 ir.Space = 6
	Descriptor ir.Space = 8 // a buffer's 128-bit descriptor, and no address
)

// The spaces that lowering adds. The optimiser knows the first two never to change.
const (
	Invariant       = ir.SpaceConstants // global memory that is not written before it is read
	InvariantBuffer = ir.SpaceResource
	Buffer          = ir.SpaceBuffer // an offset from a descriptor
)

// Bits returns the width of a scalar or vector.
func Bits(t *ir.Type) int {
	switch {
	case t.Kind == ir.Vector:
		return t.Len * Bits(t.Elem)
	case t.Kind != ir.Pointer:
		return t.Bits
	}
	switch t.Space {
	case Flat, Global, Constant, Invariant:
		return 64
	case Descriptor:
		return 128
	}
	return 32
}

// SizeOf returns the distance in bytes between two values of a type in an array, and their alignment.
func SizeOf(t *ir.Type) (size, align int) {
	switch t.Kind {
	case ir.Array:
		size, align = SizeOf(t.Elem)
		return size * t.Len, align
	case ir.Struct:
		size, align = fieldsUpTo(t, len(t.Fields))
		return container.AlignUp(size, align), align
	}
	size = 1 << bits.Len(uint(max(Bits(t)+7, 8)/8-1))
	if t.Kind == ir.Int {
		return size, min(size, 8)
	}
	return size, size
}

// OffsetOf returns where part i of an array, vector or struct starts.
func OffsetOf(t *ir.Type, i int) int {
	size, align := SizeOf(t.Part(i))
	if t.Kind != ir.Struct {
		return i * size
	}
	end, _ := fieldsUpTo(t, i)
	if t.Packed {
		return end
	}
	return container.AlignUp(end, align)
}

func fieldsUpTo(t *ir.Type, n int) (end, greatest int) {
	greatest = 1
	for _, field := range t.Fields[:n] {
		size, align := SizeOf(field)
		if t.Packed {
			align = 1
		}
		end, greatest = container.AlignUp(end, align)+size, max(greatest, align)
	}
	return end, greatest
}

// SymbolName returns the name of a function or variable in the object. One without a name gets a temporary one.
func SymbolName(s *ir.Symbol) string {
	if s.Name() == "" {
		return ".Lunnamed." + strconv.Itoa(int(s.ID))
	}
	return s.Name()
}
