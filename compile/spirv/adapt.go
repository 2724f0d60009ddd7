package spirv

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// adapter maps the scalars of a source variable onto those of a built-in, whose
// type Vulkan fixes.
type adapter struct {
	*stage
	source, target *ir.Global
	offset         int // of the source's first scalar in the target
}

func (s *stage) adapt(source, target *ir.Global, offset int) {
	if s.ports[target].Arrayed != source.Semantic.Arrayed {
		s.failf(source.Pos, "%s is used both for each vertex and for the whole primitive", source.Semantic.Spelling)
		return
	}
	s.adapters[source] = &adapter{s, source, target, offset}
}

// indices returns the indices that lead from a pointer's root to it.
func indices(pointer *ir.Value) []*ir.Value {
	if pointer.Op != ir.OpGEP {
		return nil
	}
	return append(indices(pointer.Args[0]), pointer.Args[2:]...)
}

func pointerTo(b *ir.Builder, g *ir.Global, path []*ir.Value) *ir.Value {
	if len(path) == 0 {
		return g.Value
	}
	return b.GEP(g.Content, g.Value, append([]*ir.Value{b.Const32(0)}, path...)...)
}

// isPlain reports whether the source is simply another name for the target.
func (a *adapter) isPlain() bool { return a.source.Content == a.target.Content && !a.changesValue() }

// rewrite does the work of a load or store of the source variable.
func (a *adapter) rewrite(b *ir.Builder, v *ir.Value) *ir.Value {
	path := indices(v.Address())
	switch {
	case a.isPlain():
		v.Args[len(v.Args)-1] = pointerTo(b, a.target, path)
		return v
	case v.Op == ir.OpLoad:
		return a.load(b, v.Type, path)
	}
	a.store(b, v.Args[0], path)
	return nil
}

func (a *adapter) load(b *ir.Builder, t *ir.Type, path []*ir.Value) *ir.Value {
	if t.IsComposite() {
		parts := make([]*ir.Value, t.Len)
		for i := range parts {
			parts[i] = a.load(b, t.Elem, append(path, b.Const32(i)))
		}
		return b.Construct(t, parts...)
	}
	whole, index := a.locate(b, path)
	var x *ir.Value
	switch content := whole.Type.Elem; content.Kind {
	case ir.Vector:
		x = b.Emit(ir.OpExtractElement, content.Elem, b.Load(content, whole), index)
	case ir.Array:
		x = b.Load(content.Elem, b.PartPointer(whole, index))
	default:
		x = b.Load(content, whole)
	}
	return convertScalar(b, a.adjust(b, x, index), t)
}

func (a *adapter) store(b *ir.Builder, x *ir.Value, path []*ir.Value) {
	if x.Type.IsComposite() {
		for i, part := range opt.Parts(b, x) {
			a.store(b, part, append(path, b.Const32(i)))
		}
		return
	}
	pointer, index := a.locate(b, path)
	if pointer.Type.Elem.IsComposite() {
		pointer = b.PartPointer(pointer, index)
	}
	b.Store(a.adjust(b, convertScalar(b, x, pointer.Type.Elem), index), pointer)
}

// locate returns the target's value for the vertex that path picks, and the index of the scalar within it.
func (a *adapter) locate(b *ir.Builder, path []*ir.Value) (whole, index *ir.Value) {
	vertex := path[:bit(a.source.Semantic.Arrayed)]
	known, t := a.offset, perVertexType(a.source)
	var varying []*ir.Value
	for _, i := range path[len(vertex):] {
		if t = t.Elem; i.Op == ir.OpConst {
			known += int(i.Imm) * t.Repeats()
		} else {
			varying = append(varying, b.Binary(ir.OpMul, opt.Resize(b, i, b.I32), b.Const32(t.Repeats())))
		}
	}
	index = b.Const32(known)
	for _, term := range varying {
		index = b.Binary(ir.OpAdd, term, index)
	}
	return pointerTo(b, a.target, vertex), index
}

// changesValue reports whether an option makes the built-in's value differ from the source's.
func (a *adapter) changesValue() bool {
	switch a.ports[a.target].builtIn {
	case spv.BuiltInPosition:
		return a.InvertY && a.target.Type.Space == ir.SpaceOutput && a.entry.Stage != ir.Hull
	case spv.BuiltInFragCoord:
		return a.InvertW
	case spv.BuiltInVertexIndex:
		return a.NonzeroBaseVertex
	case spv.BuiltInInstanceIndex:
		return a.NonzeroBaseInstance
	}
	return false
}

// adjust applies those options to one scalar.
func (a *adapter) adjust(b *ir.Builder, x, index *ir.Value) *ir.Value {
	if !a.changesValue() {
		return x
	}
	inLane := func(lane int, changed *ir.Value) *ir.Value {
		return b.Select(b.Compare(ir.EQ, index, b.Const32(lane)), changed, x)
	}
	switch a.ports[a.target].builtIn {
	case spv.BuiltInPosition:
		return inLane(1, b.Emit(ir.OpFNeg, x.Type, x))
	case spv.BuiltInFragCoord:
		return inLane(3, b.Binary(ir.OpFDiv, b.ConstFloat(x.Type, 1), x))
	case spv.BuiltInVertexIndex:
		return b.Binary(ir.OpSub, x, a.readBuiltIn(b, spv.BuiltInBaseVertex, x.Type))
	}
	return b.Binary(ir.OpSub, x, a.readBuiltIn(b, spv.BuiltInBaseInstance, x.Type))
}

func (s *stage) readBuiltIn(b *ir.Builder, builtIn spv.BuiltIn, t *ir.Type) *ir.Value {
	g := s.builtIn(builtIn, t, ir.SpaceInput, ir.Semantic{})
	return convertScalar(b, b.Load(g.Content, g.Value), t)
}

// convertScalar converts a built-in's value, which is never negative if it is an integer.
func convertScalar(b *ir.Builder, x *ir.Value, to *ir.Type) *ir.Value {
	switch from := x.Type; {
	case from == to:
		return x
	case to.IsBool() && from.Kind == ir.Int:
		return b.Compare(ir.NE, x, b.Zero(from))
	case to.IsBool():
		return b.Compare(ir.FUNE, x, b.Zero(from))
	case from.Kind == ir.Float && to.Kind == ir.Int:
		return b.Cast(ir.OpFPToUI, x, to)
	case from.Kind == ir.Int && to.Kind == ir.Float:
		return b.Cast(ir.OpUIToFP, x, to)
	case from.Kind == ir.Float && from.Bits < to.Bits:
		return b.Cast(ir.OpFPExt, x, to)
	case from.Kind == ir.Float && from.Bits > to.Bits:
		return b.Cast(ir.OpFPTrunc, x, to)
	}
	return opt.Resize(b, x, to)
}

func (s *stage) checkReread(v *ir.Value) {
	if s.entry.Stage != ir.Pixel {
		s.failf(v.Pos, "only a pixel shader can read an input at another position or vertex")
	} else if v.Args[0].Type.Kind != ir.Pointer {
		s.failf(v.Pos, "only an input of the shader, or a copy of one, can be read at another position or vertex")
	}
}

// exposeVertices turns each pixel input that GetAttributeAtVertex reads into an array
// with a value for each vertex. Plain reads take the first, which is the provoking vertex.
func (s *stage) exposeVertices(f *ir.Function) {
	arrays := map[*ir.Global]*ir.Global{}
	for v := range f.Instrs() {
		if v.GPU() != ir.AttributeAtVertex {
			continue
		}
		s.checkReread(v)
		if g := v.Args[0].Root().Global(); s.ports[g] != nil && arrays[g] == nil {
			arrays[g] = s.m.NewGlobal(g.Name(), s.m.Array(g.Content, 3), ir.SpaceInput)
			s.ports[g].perVertex = true
			s.ports[arrays[g]], s.ordered[slices.Index(s.ordered, g)] = s.ports[g], arrays[g]
			delete(s.ports, g)
		}
	}
	if len(arrays) == 0 {
		return
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op != ir.OpLoad && v.GPU() != ir.AttributeAtVertex || arrays[v.Args[0].Root().Global()] == nil {
			return v
		}
		vertex := b.Const32(0)
		if v.Op == ir.OpGPU {
			vertex = v.Args[1]
		}
		path := append([]*ir.Value{vertex}, indices(v.Args[0])...)
		return b.Load(v.Type, pointerTo(b, arrays[v.Args[0].Root().Global()], path))
	})
}
