package lower

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/internal/register"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// This file has the kernel ABI of an HLSL shader. The arguments are a pointer for each
// buffer, then a size in bytes for each. A handle is the position of its pointer, so that it
// can be computed like any integer, and a counter's pointer follows its buffer's.

// handleSpace marks a spot whose address is a handle.
const handleSpace = ir.SpacePayload

// maxBuffers keeps the argument block within the 4 KiB that runtimes allow.
const maxBuffers = 4096 / 12

type resources struct {
	count    int
	bound    []binding // of each handle that is a constant
	coherent bool      // some buffer is globally coherent
}

// binding is what the arguments say of one buffer.
type binding struct{ size, descriptor *ir.Value }

// registerRange is the registers that a resource takes.
type registerRange struct {
	variable *ir.Global
	register.Range
}

// inBindingOrder sorts the resources by space, class and register. As in Direct3D, one that names
// no register takes the lowest that are left.
func inBindingOrder(globals []*ir.Global) (ranges []*registerRange) {
	var stated, open []*register.Range
	for _, g := range globals {
		b := g.Binding
		if b == nil {
			continue
		}
		bank := register.Bank{Space: b.Space.N, Class: uint8(strings.IndexByte("btus", b.Class))}
		r := &registerRange{g, register.Range{Bank: bank, First: b.Register.N, Count: uint32(max(g.Content.Repeats(), 1))}}
		if ranges = append(ranges, r); b.Register.Set {
			stated = append(stated, &r.Range)
		} else {
			open = append(open, &r.Range)
		}
	}
	register.Assign(stated, open) // a kernel can take no array that is long enough to use up a space
	slices.SortStableFunc(ranges, func(x, y *registerRange) int {
		return cmp.Or(cmp.Compare(x.Space, y.Space), cmp.Compare(x.Class, y.Class), cmp.Compare(x.First, y.First))
	})
	return ranges
}

func isBuffer(t *ir.Type) bool {
	return t.Kind == ir.Handle && t.Resource.Shape >= ir.TypedBuffer && t.Resource.Shape <= ir.TextureBuffer
}

func (s *shaderLowerer) bindResources() {
	counted := map[*ir.Type]bool{}
	for v, t := range s.handles {
		counted[t] = counted[t] || v.GPU() == ir.UpdateCounter
	}
	for _, r := range inBindingOrder(s.Globals) {
		g := r.variable
		if shape := s.handleLayout(g.Content, counted); shape != nil && shape.Size <= maxBuffers {
			s.spots[g.Value] = spot{place: place{space: handleSpace,
				address: s.Const32(len(s.out.Interface.Arguments))}, Layout: shape}
			s.addPointers(g.Name(), shape)
			s.coherent = s.coherent || g.Binding.Coherent
		}
	}
	pointers := s.out.Interface.Arguments
	if s.count = len(pointers); s.count > maxBuffers {
		s.fail(s.Void, "%d buffers are too many for a kernel's arguments; the most is %d", s.count, maxBuffers)
		return
	}
	for i, pointer := range pointers {
		s.addArgument(abi.Argument{Name: pointer.Name + ".size", Size: 4, Kind: "by_value"}, 4)
		s.bound = append(s.bound, s.loadBinding(s.Const32(i)))
	}
}

// handleLayout lays an array of handles out in units of pointers. It returns nil for what has no arguments.
func (s *shaderLowerer) handleLayout(t *ir.Type, counted map[*ir.Type]bool) *layout.Layout {
	switch {
	case isBuffer(t) && (counted[t] || t.Resource.Append || t.Resource.Consume):
		return &layout.Layout{Type: t, Size: 2}
	case isBuffer(t):
		return &layout.Layout{Type: t, Size: 1}
	case t.Kind == ir.Array && t.Len > 0:
		if elem := s.handleLayout(t.Elem, counted); elem != nil {
			return &layout.Layout{Type: t, Size: min(elem.Size*t.Len, maxBuffers+1), Elem: elem, Stride: elem.Size}
		}
	}
	return nil
}

func (s *shaderLowerer) addPointers(name string, shape *layout.Layout) {
	if shape.Elem != nil {
		for i := range shape.Type.Len {
			s.addPointers(name+"["+strconv.Itoa(i)+"]", shape.Elem)
		}
		return
	}
	for _, suffix := range []string{"", ".counter"}[:shape.Size] {
		s.addArgument(abi.Argument{Name: name + suffix, Size: 8, Kind: "global_buffer", Space: "global"}, 8)
	}
}

func (s *shaderLowerer) bindingOf(handle *ir.Value) binding {
	if handle.Op == ir.OpConst && handle.Imm < uint64(len(s.bound)) {
		return s.bound[handle.Imm]
	}
	return s.loadBinding(s.apply(ir.UMin, handle, s.Const32(s.count-1)))
}

func (s *shaderLowerer) loadBinding(handle *ir.Value) (b binding) {
	argument := func(first int, t *ir.Type) *ir.Value {
		at := s.kernarg(first)
		at.address, at.align = s.indexed(at.address, handle, t.Bits/8), t.Bits/8
		return s.loadArgument(at, t)
	}
	low, high := s.halves(argument(0, s.I64))
	b.size = argument(8*s.count, s.I32)
	b.descriptor = s.tuple([]*ir.Value{low, s.and(high, s.Const32(0xffff)), b.size,
		s.Const(s.I32, uint64(s.t.RawBufferFormat()))})
	return b
}

// elementLayout returns the layout of what a buffer repeats, or of a constant buffer's contents.
func (s *shaderLowerer) elementLayout(handle *ir.Type) *layout.Layout {
	rule := layout.Packed
	if shape := handle.Resource.Shape; shape == ir.ConstantBuffer || shape == ir.TextureBuffer {
		rule = layout.Block
	}
	return s.layouts.Of(rule, handle.Elem, handle.Resource.RowMajor)
}

// element returns the place that an operation on a buffer names.
func (s *shaderLowerer) element(v *ir.Value, handle *ir.Type) spot {
	if !isBuffer(handle) {
		s.fail(v.Type, "textures and samplers are not supported in HLSL for AMDGPU")
		return spot{}
	}
	b := s.bindingOf(v.Args[0])
	at := spot{place: place{space: abi.InvariantBuffer, resource: b.descriptor, address: s.Const32(0)}}
	if handle.Resource.Writable {
		at.space = abi.Buffer
	}
	if offset := v.Operand("offset"); offset != nil && v.GPU() != ir.TexelLoad {
		at.address = offset
	}
	switch handle.Resource.Shape {
	case ir.RawBuffer:
		t := v.Type
		if x := v.Operand("value"); x != nil {
			t = x.Type
		} else if t.Kind == ir.Pointer {
			t = t.Elem
		}
		at.Layout = s.layouts.Of(layout.Packed, t, false)
	case ir.ConstantBuffer, ir.TextureBuffer:
		at.Layout = s.elementLayout(handle)
	default:
		at.Layout = s.elementLayout(handle)
		at.address = s.indexed(at.address, cmp.Or(v.Operand("element"), v.Args[1]), at.Size)
	}
	return at
}

func (s *shaderLowerer) resourceOperation(v *ir.Value, handle *ir.Type) *ir.Value {
	switch op := v.GPU(); {
	case !isBuffer(handle):
		return s.fail(v.Type, "textures and samplers are not supported in HLSL for AMDGPU")
	case v.Type.Kind == ir.Struct:
	case op == ir.RawLoad, op == ir.TexelLoad:
		return s.read(s.element(v, handle))
	case op == ir.RawStore, op == ir.TexelStore:
		s.write(s.element(v, handle), v.Operand("value"))
		return nil
	case op == ir.BufferStride:
		return s.Const32(s.elementLayout(handle).Size)
	case op == ir.BufferSize && handle.Resource.Shape == ir.RawBuffer:
		return s.bindingOf(v.Args[0]).size
	case op == ir.BufferSize, op == ir.TextureSize:
		return s.Binary(ir.OpUDiv, s.bindingOf(v.Args[0]).size, s.Const32(s.elementLayout(handle).Size))
	case op == ir.UpdateCounter:
		counter := place{space: abi.Buffer, resource: s.bindingOf(s.offset(v.Args[0], 1, false)).descriptor,
			address: s.Const32(0)}
		old := s.Emit(ir.OpAtomicRMW, s.I32, s.pointer(counter), v.Args[1])
		old.Imm, old.Atomic = uint64(ir.RMWAdd), ir.Atomic{Ordering: ir.Monotonic, Scope: mir.ScopeDevice}
		return s.add(old, s.apply(ir.SMin, v.Args[1], s.Const32(0)))
	}
	return s.fail(v.Type, "the operation %v, or its residency status, is not supported on AMDGPU", v.GPU())
}
