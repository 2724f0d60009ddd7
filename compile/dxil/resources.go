package dxil

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil/internal/directx"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/internal/register"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// resource is a range of registers, or all that come from a descriptor heap with one type.
type resource struct {
	ir.Resource
	variable *ir.Global // nil if it comes from a heap
	name     string
	elem     *ir.Type
	contents *layout.Layout // of a constant buffer, or of a structured buffer's element
	rule     layout.Rule    // of what is in it
	class    dxbc.ResourceClass
	kind     dxbc.ResourceKind
	coherent bool

	register.Range
	id     int       // within its class
	symbol *ir.Value // the address that stands for it in metadata

	// What the code does with it.
	counterStep int64 // 1 or -1 if it has a counter
	atomic64    bool
	fieldsRead  map[int]bool // by offset, which several may share
}

// isTyped reports whether the hardware converts the resource's elements from a format.
func (r *resource) isTyped() bool { return r.kind <= dxbc.KindTypedBuffer }

func (r *resource) isRawOrStructured() bool {
	return r.kind == dxbc.KindRawBuffer || r.kind == dxbc.KindStructuredBuffer
}

func (r *resource) String() string {
	if r.name != "" {
		return r.name
	} else if r.variable == nil {
		return "a resource from the heap"
	}
	return "the resource at " + r.register()
}

func (r *resource) register() string {
	text := "tubs"[r.class:r.class+1] + strconv.Itoa(int(r.First))
	if r.Space != 0 {
		text += ", space" + strconv.Itoa(int(r.Space))
	}
	return text
}

// resourcePool holds the resources that the code uses, by variable or, for the heaps, by type.
type resourcePool map[resourceKey]*resource

type resourceKey struct {
	variable *ir.Global
	handle   *ir.Type
	coherent bool
}

func (p *Program) resourceOf(pool resourcePool, key resourceKey) *resource {
	if r := pool[key]; r != nil {
		return r
	}
	g := key.variable
	r := &resource{Resource: key.handle.Resource, variable: g, elem: key.handle.Elem, coherent: key.coherent}
	shape := ir.Resource{Shape: r.Shape, Arrayed: r.Arrayed, Multisampled: r.Multisampled}
	r.kind = dxbc.ResourceKind(max(slices.Index(directx.Shapes[:], shape), 0))
	switch {
	case r.Shape == ir.Sampler:
		r.class = dxbc.ClassSampler
	case r.Shape == ir.ConstantBuffer:
		r.class = dxbc.ClassCBuffer
	case r.Writable || r.Shape == ir.FeedbackTexture:
		r.class = dxbc.ClassUAV
	}
	r.Class, r.Count, r.rule = uint8(r.class), 1, p.memoryRule()
	switch {
	case r.Shape == ir.StructuredBuffer && r.elem.Kind == ir.Vector: // which LLVM 21 would round up
		r.contents = p.layouts.Of(layout.Packed, r.elem, false)
	case r.Shape == ir.StructuredBuffer, r.Shape == ir.ConstantBuffer && p.fromLLVM && r.elem.Members() == nil:
		r.contents = p.layouts.Of(r.rule, r.elem, r.RowMajor)
	case r.Shape != ir.ConstantBuffer && r.Shape != ir.TextureBuffer:
	case g != nil && g.Binding.Block:
		r.rule, r.contents = layout.Constants, p.layouts.Of(layout.Block, r.elem, false)
	default:
		r.rule, r.contents = layout.Constants, p.layouts.Of(layout.Constants, r.elem, false)
	}
	if g != nil {
		r.name, r.Count = reflectedName(g.SourceName()), cmp.Or(uint32(g.Content.Repeats()), dxbc.Unbounded)
	}
	if r.contents != nil {
		r.fieldsRead = map[int]bool{}
	}
	pool[key] = r
	return r
}

// reflectedName returns a variable's name as DXC gives it: with no namespace, and a[2].b as a.2.b.
func reflectedName(name string) string {
	name = name[strings.LastIndexByte(name, ':')+1:]
	return strings.ReplaceAll(strings.ReplaceAll(name, "[", "."), "]", "")
}

// inTableOrder returns the resources as the PSV0 and RDAT parts list them.
func (p *Program) inTableOrder() []*resource {
	return slices.SortedStableFunc(slices.Values(p.resources), func(a, b *resource) int {
		return int(a.class+2)%4 - int(b.class+2)%4 // constant buffers, samplers, SRVs, UAVs
	})
}

// binding returns the resource's row in the PSV0 part.
func (r *resource) binding() dxbc.Binding {
	b := dxbc.Binding{
		Type: dxbc.TypeOf(r.class, r.kind, r.counterStep != 0), Space: r.Space, LowerBound: r.First,
		UpperBound: r.Last(), Kind: r.kind,
	}
	if r.atomic64 {
		b.Flags = dxbc.BindingUsedByAtomic64
	}
	return b
}

// components returns the scalars of a typed resource's element.
func (r *resource) components() (scalar *ir.Type, count int) {
	var visit func(t *ir.Type, times int)
	visit = func(t *ir.Type, times int) {
		item, n := t.Repeated(), t.Repeats()
		if item.Kind != ir.Struct {
			scalar, count = item, count+n*times
		}
		for _, field := range item.Fields {
			visit(field, n*times)
		}
	}
	if r.elem != nil {
		visit(r.elem, 1)
	}
	return scalar, count
}

// elementType returns the type that a typed resource or tbuffer is read as. A 64-bit
// value is two words, though an integer stays whole for atomic operations.
func (p *Program) elementType(r *resource) dxbc.ElementType {
	scalar, _ := r.components()
	switch {
	case r.kind == dxbc.KindTBuffer:
		return dxbc.ElementU32
	case !r.isTyped() || scalar == nil:
		return dxbc.ElementInvalid
	case scalar.IsBool(), scalar.Bits == 64 && !p.asLLVM:
		return dxbc.ElementU32
	}
	t := elementTypeOf(scalar)
	if scalar.Kind == ir.Float && r.Norm != ir.NoNorm {
		if t = dxbc.ElementSNormF16 + 2*(t-dxbc.ElementF16); r.Norm == ir.UNorm {
			t++
		}
	}
	return t
}

func elementTypeOf(scalar *ir.Type) dxbc.ElementType {
	width := dxbc.ElementType(scalar.Bits / 32) // 0, 1 and 2 for 16, 32 and 64 bits
	switch {
	case scalar.IsBool():
		return dxbc.ElementI1
	case scalar.Kind == ir.Float:
		return dxbc.ElementF16 + width
	case scalar.Sign == ir.Signed:
		return dxbc.ElementI16 + 2*width
	}
	return dxbc.ElementU16 + 2*width
}
