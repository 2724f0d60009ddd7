package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// reread gives an operation that reads a stage input again the input's address in place of its value.
// A value that is put together from parts gets an operation for each. It returns nil until the source is known.
func (s *folder) reread(v *ir.Value) *ir.Value {
	on := func(input *ir.Value, t *ir.Type) *ir.Value {
		return s.Like(v, t, slices.Concat([]*ir.Value{input}, v.Args[1:])...)
	}
	switch x := v.Args[0]; x.Op {
	case ir.OpConstruct, ir.OpShuffle, ir.OpInsertElement, ir.OpInsertValue:
		parts := Parts(s.Builder, x)
		for i, part := range parts {
			parts[i] = on(part, part.Type)
		}
		return s.Construct(v.Type, parts...)
	default:
		if pointer := s.sourceOf(x); pointer != nil {
			return on(pointer, v.Type)
		}
		return nil
	}
}

// sourceOf returns the address in a stage input that x was read from, or nil.
func (s *folder) sourceOf(x *ir.Value) *ir.Value {
	switch x.Op {
	case ir.OpLoad:
		if x.Args[0].Type.Space == ir.SpaceInput {
			return x.Args[0]
		}
	case ir.OpExtractElement:
		if whole := s.sourceOf(x.Args[0]); whole != nil {
			return s.PartPointer(whole, x.Args[1])
		}
	case ir.OpExtractValue:
		if pointer := s.sourceOf(x.Args[0]); pointer != nil {
			for _, i := range x.Indices() {
				pointer = s.PartPointer(pointer, s.Const32(int(i)))
			}
			return pointer
		}
	}
	return nil
}
