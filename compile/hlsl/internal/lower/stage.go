package lower

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// stageNode maps a parameter of an entry point, or a part of one, to stage variables.
type stageNode struct {
	id      int
	typ     types.Type
	global  *ir.Global   // of a leaf
	parts   []*stageNode // of an aggregate; the one part of a stream or of an array of vertices
	arrayed bool         // it is an array of vertices, which is the outermost dimension of each leaf
	stream  int
}

// stagePlace is an aggregate whose parts are separate stage variables.
type stagePlace struct {
	node   *stageNode
	vertex *ir.Value // inside an array of vertices
}

func (f *function) stageRoot(node *stageNode) place { return f.stageAt(node, nil) }

func (f *function) stageAt(node *stageNode, vertex *ir.Value) place {
	switch {
	case node.global == nil:
		return stagePlace{node, vertex}
	case vertex == nil:
		return memory{node.global.Value}
	}
	return memory{f.PartPointer(node.global.Value, vertex)}
}

// part returns nil if only run time can tell which variables the index picks.
func (p stagePlace) part(f *function, index *ir.Value) place {
	switch {
	case p.node.arrayed:
		return f.stageAt(p.node.parts[0], index)
	case index.Op == ir.OpConst:
		return f.stageAt(p.node.parts[index.Imm], p.vertex)
	}
	return nil
}

func (p stagePlace) load(f *function) *ir.Value {
	if p.node.typ.Kind == types.KindStream {
		f.unit.Fatalf(f.Pos, "a stream cannot be copied")
	}
	return f.Build(f.typeOf(p.node.typ), func(i int) *ir.Value { return p.part(f, f.Const32(i)).load(f) })
}

func (p stagePlace) store(f *function, v *ir.Value) {
	for i := range v.Type.NumParts() {
		p.part(f, f.Const32(i)).store(f, f.Part(v, i))
	}
}

// splitter makes the stage variables of one parameter or result.
type splitter struct {
	*lowerer
	entry    *ir.Entry
	space    ir.Space
	vertices int         // the length of the array of vertices that it is in, or 0
	common   ir.Semantic // what all its variables share
}

func (l *lowerer) newNode(t types.Type, parts ...*stageNode) *stageNode {
	l.nodes++
	return &stageNode{id: l.nodes, typ: t, parts: parts}
}

// inherited is what an aggregate hands down to its leaves. They count its semantic and location upwards.
type inherited struct {
	semantic      *ir.Semantic
	location      *ir.Optional
	interpolation ir.Interpolation
	precise       bool
}

func (s *splitter) split(t types.Type, decor types.Decor) *stageNode {
	return s.node(t, decor, inherited{})
}

// splitVertices is split for an array of vertices, control points or primitives.
func (s splitter) splitVertices(t types.Type, decor types.Decor) *stageNode {
	s.vertices, s.common.Arrayed = t.Len, true
	node := s.newNode(t, s.split(t.Elem, decor))
	node.arrayed = true
	return node
}

func (s *splitter) node(t types.Type, decor types.Decor, from inherited) *stageNode {
	var own ir.Semantic
	if decor.Varying != nil {
		own = *decor.Varying
	}
	if from.semantic == nil && own.Name != "" {
		from.semantic = new(own)
	}
	if own.VkLocation.Set {
		from.location = new(own.VkLocation)
	}
	if own.Interpolation != 0 {
		from.interpolation = own.Interpolation
	}
	from.precise = from.precise || decor.Precise
	node := s.newNode(t)
	s.unit.Limit(decor.Pos, container.UnrollCount, s.nodes)
	switch {
	case t.Kind == types.KindStruct:
		for _, field := range t.Slots {
			node.parts = append(node.parts, s.node(field.Type, field.Decor, from))
		}
	case t.Innermost().Kind == types.KindStruct && t.Len > 0:
		s.unit.Limit(decor.Pos, container.UnrollCount, t.Len)
		start := len(*s.variables())
		for range t.Len {
			node.parts = append(node.parts, s.node(t.Elem, types.Decor{Member: decor.Member}, from))
		}
		s.numberCopies((*s.variables())[start:], t.Len, from.semantic != nil)
	default:
		node.global = s.leaf(t, decor, own, from)
	}
	return node
}

// numberCopies makes the semantics of each of n elements of an array of structs follow those of the element before.
// Under an inherited semantic they do already, and only their Field is set.
func (s *splitter) numberCopies(variables []*ir.Global, n int, inherited bool) {
	each := len(variables) / n
	rows := map[int]int{} // that each field takes in one element
	for _, g := range variables[:each] {
		if g.Semantic.Field == 0 {
			g.Semantic.Field = int(g.ID) + 1
		}
		rows[g.Semantic.Field] += s.rows(g)
	}
	for i, g := range variables[each:] {
		if g.Semantic.Field = variables[i%each].Semantic.Field; inherited {
			continue
		}
		g.Semantic.Index += uint32((i/each + 1) * rows[g.Semantic.Field])
		g.Semantic.Spelling = g.Semantic.Name + strconv.Itoa(int(g.Semantic.Index))
	}
}

func (s *splitter) variables() *[]*ir.Global {
	if s.space == ir.SpaceInput {
		return &s.entry.Inputs
	}
	return &s.entry.Outputs
}

// rows returns how many semantic indices a stage variable takes.
func (s *splitter) rows(g *ir.Global) int {
	t, n := g.Content, 1
	if g.Semantic.Arrayed {
		t = t.Elem
	}
	for ; t.Kind == ir.Array; t = t.Elem {
		n *= t.Len
	}
	switch {
	case t.Kind != ir.Matrix:
		return n
	case g.Semantic.RowMajor:
		return n * t.Len
	}
	return n * t.Elem.Lanes()
}

func (s *splitter) leaf(t types.Type, decor types.Decor, own ir.Semantic, from inherited) *ir.Global {
	semantic := s.common
	semantic.Interpolation, semantic.RowMajor = from.interpolation, decor.RowMajor
	semantic.VkIndex, semantic.VkBuiltIn = own.VkIndex, own.VkBuiltIn
	switch name := from.semantic; {
	case t.Innermost().Scalar == types.NoScalar || t.NumLeaves() == 0:
		s.unit.Fatalf(decor.Pos, "a stage input or output cannot have type '%v'", t)
	case name != nil:
		semantic.Name, semantic.Index, semantic.Spelling = name.Name, name.Index, name.Spelling
	case own.VkBuiltIn == "" && semantic.Name == "":
		s.unit.Errorf(decor.Pos, "'%s' is an input or output of '%s', so it needs a semantic", decor.Name, s.entry.Name)
	}
	if semantic.PerPatch && s.space == ir.SpaceInput && isInvocationValue(semantic.Name) {
		semantic.PerPatch = false
	}
	content, prefix := s.typeOf(t), "out."
	if s.vertices > 0 {
		content = s.module.Array(content, s.vertices)
	}
	if s.space == ir.SpaceInput {
		prefix = "in."
	}
	g := s.module.NewGlobal(s.unique(prefix+semantic.Spelling), content, s.space)
	g.Pos, g.Semantic = decor.Pos, &semantic
	if from.precise {
		g.Flags |= ir.Precise
	}
	if name := from.semantic; name != nil {
		if name.Index++; !s.Vulkan { // there a semantic counts leaves, not rows
			name.Index += uint32(s.rows(g) - 1)
		}
		name.Spelling = name.Name + strconv.Itoa(int(name.Index))
	}
	if from.location != nil {
		semantic.VkLocation = *from.location
		from.location.N += uint32(s.rows(g))
	}
	*s.variables() = append(*s.variables(), g)
	return g
}

// isInvocationValue reports whether a domain shader's input comes from the tessellator and not from the patch.
func isInvocationValue(semantic string) bool {
	switch strings.ToLower(semantic) {
	case "sv_domainlocation", "sv_primitiveid", "sv_viewid":
		return true
	}
	return false
}
