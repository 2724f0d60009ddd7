package dxil

import (
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/dxbc"
)

// handle is what a value of handle type stands for. DXIL cannot choose between handles
// at run time, only between indices into one resource.
type handle struct {
	*resource
	index      *ir.Value // from the resource's first register
	nonUniform bool
}

// traceHandles finds the resource of every handle in the function, and adds the
// instructions that compute its index.
func (l *lowering) traceHandles(pool resourcePool) {
	l.traced = map[*ir.Value]*handle{}
	var choices, counters []*ir.Value
	tables := map[*ir.Value]*ir.Value{}
	l.Func.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		switch l.Builder = b; {
		case v.Op == ir.OpAlloca && isHandleArray(v.Elem()):
			tables[v], l.traced[v] = l.Alloca("", l.Array(l.I32, v.Elem().Repeats())), &handle{}
		case v.Op == ir.OpStore && tables[v.Args[1].Root()] != nil && v.Args[0].Type.Kind == ir.Handle:
			at, _ := l.arrayIndex(v.Args[1])
			l.Store(l.indexOf(v.Args[0]), l.PartPointer(tables[v.Args[1].Root()], at))
			l.flows = append(l.flows, handleFlow{v.Args[0], v.Args[1].Root(), v.Pos})
			return nil
		case v.GPU() == ir.UpdateCounter:
			counters = append(counters, v)
		case v.Type.Kind == ir.Handle:
			if l.traced[v] = l.traceHandle(v, pool, tables); v.Op == ir.OpPhi {
				choices = append(choices, v)
			}
		}
		return v
	})
	l.followFlows()
	for _, phi := range choices {
		for i, pred := range phi.Targets() {
			l.traced[phi].index.AddIncoming(l.indexOf(phi.Args[i]), pred)
		}
	}
	l.findCounters(counters)
}

func isHandleArray(t *ir.Type) bool {
	return t.Kind == ir.Array && t.Innermost().Kind == ir.Handle
}

// traceHandle leaves the resource open if it depends on other handles. tables holds, for
// each local array of handles, the array of their indices.
func (l *lowering) traceHandle(v *ir.Value, pool resourcePool, tables map[*ir.Value]*ir.Value) *handle {
	h, root := &handle{}, v.Args[0].Root()
	switch g := root.Global(); {
	case v.GPU() == ir.HeapHandle:
		h.resource = l.resourceOf(pool, resourceKey{nil, v.Type, v.Flags&ir.Volatile != 0})
		h.index, h.nonUniform = l.word(v.Args[0]), isNonUniform(v.Args[0], maxIndexDepth)
	case v.Op == ir.OpLoad && g != nil && g.Binding != nil:
		h.resource = l.resourceOf(pool, resourceKey{g, v.Type, g.Binding.Coherent})
		h.index, h.nonUniform = l.arrayIndex(v.Args[0])
	case v.Op == ir.OpLoad && tables[root] != nil:
		h.index, h.nonUniform = l.arrayIndex(v.Args[0])
		h.index, l.flows = l.Load(l.I32, l.PartPointer(tables[root], h.index)), append(l.flows, handleFlow{root, v, v.Pos})
	case v.Op == ir.OpPhi || v.Op == ir.OpSelect:
		if v.Op == ir.OpPhi {
			h.index = l.Phi(l.I32)
		} else {
			h.index = l.Select(v.Args[0], l.indexOf(v.Args[1]), l.indexOf(v.Args[2]))
		}
		for _, arg := range v.Args {
			l.flows = append(l.flows, handleFlow{arg, v, v.Pos})
		}
	default:
		l.failf(v.Pos, "this resource does not come from one global variable, as DXIL requires")
		h.index = l.Const32(0)
	}
	return h
}

func (l *lowering) indexOf(v *ir.Value) *ir.Value {
	if h := l.traced[v]; h != nil {
		return h.index
	}
	return l.Const32(0)
}

// handleFlow says that a phi, select or local array may pass a handle on.
type handleFlow struct {
	from, to *ir.Value
	pos      ir.Pos
}

// followFlows gives each handle that is still open the resource of those that it may be.
func (l *lowering) followFlows() {
	for again := true; again; {
		again = false
		for _, flow := range l.flows {
			switch from, to := l.traced[flow.from], l.traced[flow.to]; {
			case from == nil || from.resource == nil:
			case to.resource == nil || to.resource == from.resource && from.nonUniform && !to.nonUniform:
				to.resource, to.nonUniform, again = from.resource, to.nonUniform || from.nonUniform, true
			case to.resource != from.resource:
				l.failf(flow.pos, "this chooses between %s and %s at run time, and DXIL can only index one array of resources",
					to.resource, from.resource)
			}
		}
	}
}

// arrayIndex flattens the indices that lead into an array of resources.
func (l *lowering) arrayIndex(pointer *ir.Value) (index *ir.Value, nonUniform bool) {
	var at offset
	for ; pointer.Op == ir.OpGEP; pointer = pointer.Args[0] {
		t := pointer.Elem()
		for _, step := range pointer.Args[2:] {
			t = t.Elem
			at, nonUniform = at.plus(l.word(step), t.Repeats()), nonUniform || isNonUniform(step, maxIndexDepth)
		}
	}
	return l.sum(at, 1), nonUniform
}

// maxIndexDepth is how far back through arithmetic NonUniformResourceIndex still counts.
const maxIndexDepth = 6

func isNonUniform(index *ir.Value, depth int) bool {
	derived := index.Op.IsBinary() || index.Op.IsCast() || index.Op == ir.OpSelect || index.Op == ir.OpPhi
	return index.GPU() == ir.NonUniform || derived && depth > 0 &&
		slices.ContainsFunc(index.Args, func(arg *ir.Value) bool { return isNonUniform(arg, depth-1) })
}

// findCounters runs before any handle is made, since a handle says if it has a counter.
func (l *lowering) findCounters(updates []*ir.Value) {
	for _, v := range updates {
		l.Pos = v.Pos
		r, step := l.resourceAt(v.Args[0]), v.Args[1]
		switch {
		case step.Op != ir.OpConst || step.Int64()*step.Int64() != 1:
			l.failf(v.Pos, "a counter's step must be the constant 1 or -1")
		case r.counterStep == -step.Int64() && !l.isFixture():
			l.failf(v.Pos, "the counter of %s may be incremented or decremented, but not both", r)
		default:
			r.counterStep = step.Int64()
		}
	}
}

// resourceAt returns the resource that a handle refers to.
func (l *lowering) resourceAt(v *ir.Value) *resource {
	if h := l.traced[v]; h != nil && h.resource != nil {
		return h.resource
	}
	l.failf(l.Pos, "this uses a resource that was never assigned")
	return l.resourceOf(resourcePool{}, resourceKey{handle: v.Type})
}

// handle appends the DXIL handle for v. One with a constant index is made only once.
func (l *lowering) handle(v *ir.Value) *ir.Value {
	r := l.resourceAt(v)
	if r.kind == dxbc.KindInvalid {
		l.unsupported(v.Type, "the type of "+r.String())
	}
	if l.err != nil {
		return l.Undef(l.types.handle())
	}
	h := *l.traced[v]
	if h.index = h.index.Current(); h.Count == 1 && h.variable != nil {
		h.index, h.nonUniform = l.Const32(0), false
	}
	if h.index.IsLocal() {
		return l.makeHandle(h)
	}
	if h.index.Imm >= uint64(h.Count) && h.variable != nil {
		l.failf(l.Pos, "the index %d is past the end of %s", h.index.Int64(), r)
	}
	if l.made[h] == nil {
		l.made[h] = l.atStart(func() *ir.Value { return l.makeHandle(h) })
	}
	return l.made[h]
}

func (l *lowering) makeHandle(h handle) *ir.Value {
	t, nonUniform := l.types.handle(), l.ConstBool(h.nonUniform)
	number := func() *ir.Value { return l.sum(offset{constant: int(h.First)}.plus(h.index, 1), 1) }
	var v *ir.Value
	switch {
	case h.variable == nil:
		v = l.call(dxop.CreateHandleFromHeap, nil, t, h.index, l.ConstBool(h.class == dxbc.ClassSampler), nonUniform)
	case l.isLibrary():
		loaded := l.loadSymbol(h)
		v = l.call(dxop.CreateHandleForLib, loaded.Type, t, loaded)
	case l.annotatesHandles():
		binding := l.Aggregate(l.types.named("ResBind", l.I32, l.I32, l.I32, l.I8), []*ir.Value{
			l.Const32(int(h.First)), l.Const32(int(h.Last())), l.Const32(int(h.Space)), l.byte(int(h.class)),
		})
		v = l.call(dxop.CreateHandleFromBinding, nil, t, binding, number(), nonUniform)
	default:
		v = l.call(dxop.CreateHandle, nil, t, l.byte(int(h.class)), l.Const32(h.id), number(), nonUniform)
	}
	if l.annotatesHandles() {
		v = l.call(dxop.AnnotateHandle, nil, t, v, l.properties(h.resource))
	}
	l.handles[v] = h.resource
	return v
}

func (p *Program) annotatesHandles() bool { return p.model >= dxop.AnnotateHandle.Model() }

// loadSymbol reads a resource from its variable, as a library does until it is linked.
func (l *lowering) loadSymbol(h handle) *ir.Value {
	pointer := h.symbol.Root()
	if h.Count != 1 {
		if pointer = l.PartPointer(pointer, h.index); h.nonUniform {
			pointer.SetAttached([]ir.Attachment{{Kind: "dx.nonuniform", Node: l.MDTuple(l.MDValue(l.Const32(1)))}})
		}
	}
	loaded := l.Load(pointer.Type.Elem, pointer)
	loaded.SetAlign(4)
	return loaded
}

// properties returns the two words that describe a resource to AnnotateHandle.
func (p *Program) properties(r *resource) *ir.Value {
	basic, detail := int(r.kind), 0
	for bit, set := range [...]bool{r.class == dxbc.ClassUAV, r.Ordered, r.coherent, r.Comparison || r.counterStep != 0} {
		if set {
			basic |= 1 << (12 + bit)
		}
	}
	switch _, count := r.components(); {
	case r.isTyped():
		detail = int(p.elementType(r)) | count<<8 | int(r.Param)<<16
	case r.contents != nil:
		// A driver may use wider accesses if it knows the alignment. As in DXC, only a struct or a matrix states it.
		if kind := r.contents.Type.Kind; r.Shape == ir.StructuredBuffer && (kind == ir.Struct || kind == ir.Matrix) {
			basic |= (bits.Len(uint(max(r.contents.Align, 1))) - 1) << 8
		}
		detail = r.contents.Size
	case r.Shape == ir.FeedbackTexture:
		detail = int(r.Param)
	}
	return p.m.Aggregate(p.types.words("ResourceProperties", 2), []*ir.Value{p.m.Const32(basic), p.m.Const32(detail)})
}
