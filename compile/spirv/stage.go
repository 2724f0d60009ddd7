package spirv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// stage is an entry point being compiled.
type stage struct {
	*compiler
	entry *ir.Entry

	ports    map[*ir.Global]*port    // the inputs and outputs that Vulkan sees
	ordered  []*ir.Global            // their keys, in order of declaration
	adapters map[*ir.Global]*adapter // the source's variables that are not ports themselves

	funcs       map[*ir.Function]id
	pending     []*ir.Function
	used        []id // variables, for OpEntryPoint
	listed      map[id]bool
	firstMode   int // of the module's execution modes
	derivatives bool
	quads       bool // it reads across quads
}

// port is how a stage variable is declared.
type port struct {
	ir.Semantic
	isBuiltIn bool
	builtIn   spv.BuiltIn
	location  uint32
	perVertex bool // a pixel input with a value for each vertex
}

// stages is a set of ir.Stage.
type stages uint16

const (
	ps, vs, gs, hs, ds stages = 1 << ir.Pixel, 1 << ir.Vertex, 1 << ir.Geometry, 1 << ir.Hull, 1 << ir.Domain
	ms                 stages = 1 << ir.Mesh
	threaded                  = ms | 1<<ir.Compute | 1<<ir.Amplification
	rayStages          stages = 1<<(ir.Callable+1) - 1<<ir.RayGeneration
	anyStage                  = ^stages(0)
)

func (s stages) has(stage ir.Stage) bool { return s>>stage&1 != 0 }

// shape is the type of a built-in.
type shape struct {
	scalar        byte // 'f', 'u' or 'b'
	lanes, length int
}

var (
	aBool, aFloat, aUint = shape{'b', 1, 0}, shape{'f', 1, 0}, shape{'u', 1, 0}
	aFloat3, aUint3      = shape{'f', 3, 0}, shape{'u', 3, 0}
	aFloat4              = shape{'f', 4, 0}
)

func (s shape) in(m *ir.Module) *ir.Type {
	t := m.F32
	switch s.scalar {
	case 'u':
		t = m.SignedInt(32, ir.Unsigned)
	case 'b':
		t = m.Bool
	}
	if t = m.VectorOrScalar(t, s.lanes); s.length > 0 {
		return m.Array(t, s.length)
	}
	return t
}

// systemValue says in which stages a semantic is a built-in. Anywhere else it is an ordinary variable.
type systemValue struct {
	name            string // after "SV_", or within [[vk::builtin]]
	builtIn         spv.BuiltIn
	shape           shape
	inputs, outputs stages
}

var systemValues = [...]systemValue{
	{"Position", spv.BuiltInFragCoord, aFloat4, ps, 0},
	{"Position", spv.BuiltInPosition, aFloat4, hs | ds | gs, vs | hs | ds | gs | ms},
	{"ClipDistance", spv.BuiltInClipDistance, aFloat, hs | ds | gs | ps, vs | hs | ds | gs | ms},
	{"CullDistance", spv.BuiltInCullDistance, aFloat, hs | ds | gs | ps, vs | hs | ds | gs | ms},
	{"VertexID", spv.BuiltInVertexIndex, aUint, vs, 0},
	{"InstanceID", spv.BuiltInInstanceIndex, aUint, vs, 0},
	{"StartVertexLocation", spv.BuiltInBaseVertex, aUint, vs, 0},
	{"StartInstanceLocation", spv.BuiltInBaseInstance, aUint, vs, 0},
	{"PrimitiveID", spv.BuiltInPrimitiveId, aUint, hs | ds | gs | ps, gs | ms},
	{"OutputControlPointID", spv.BuiltInInvocationId, aUint, hs, 0},
	{"GSInstanceID", spv.BuiltInInvocationId, aUint, gs, 0},
	{"TessFactor", spv.BuiltInTessLevelOuter, shape{'f', 1, 4}, ds, hs},
	{"InsideTessFactor", spv.BuiltInTessLevelInner, shape{'f', 1, 2}, ds, hs},
	{"DomainLocation", spv.BuiltInTessCoord, aFloat3, ds, 0},
	{"RenderTargetArrayIndex", spv.BuiltInLayer, aUint, ps, vs | ds | gs | ms},
	{"ViewportArrayIndex", spv.BuiltInViewportIndex, aUint, ps, vs | ds | gs | ms},
	{"ViewID", spv.BuiltInViewIndex, aUint, anyStage, 0},
	{"ShadingRate", spv.BuiltInShadingRateKHR, aUint, ps, 0},
	{"ShadingRate", spv.BuiltInPrimitiveShadingRateKHR, aUint, 0, vs | gs | ms},
	{"CullPrimitive", spv.BuiltInCullPrimitiveEXT, aBool, 0, ms},
	{"IsFrontFace", spv.BuiltInFrontFacing, aBool, ps, 0},
	{"SampleIndex", spv.BuiltInSampleId, aUint, ps, 0},
	{"Coverage", spv.BuiltInSampleMask, shape{'u', 1, 1}, ps, ps},
	{"InnerCoverage", spv.BuiltInFullyCoveredEXT, aBool, ps, 0},
	{"Barycentrics", spv.BuiltInBaryCoordKHR, aFloat3, ps, 0},
	{"Depth", spv.BuiltInFragDepth, aFloat, 0, ps},
	{"DepthGreaterEqual", spv.BuiltInFragDepth, aFloat, 0, ps},
	{"DepthLessEqual", spv.BuiltInFragDepth, aFloat, 0, ps},
	{"StencilRef", spv.BuiltInFragStencilRefEXT, aUint, 0, ps},
	{"DispatchThreadID", spv.BuiltInGlobalInvocationId, aUint3, threaded, 0},
	{"GroupID", spv.BuiltInWorkgroupId, aUint3, threaded, 0},
	{"GroupThreadID", spv.BuiltInLocalInvocationId, aUint3, threaded, 0},
	{"GroupIndex", spv.BuiltInLocalInvocationIndex, aUint, threaded, 0},
}

var vulkanBuiltIns = [...]systemValue{
	{"PointSize", spv.BuiltInPointSize, aFloat, hs | ds | gs, vs | hs | ds | gs | ms},
	{"HelperInvocation", spv.BuiltInHelperInvocation, aBool, ps, 0},
	{"BaseVertex", spv.BuiltInBaseVertex, aUint, vs, 0},
	{"BaseInstance", spv.BuiltInBaseInstance, aUint, vs, 0},
	{"DrawIndex", spv.BuiltInDrawIndex, aUint, vs | ms | 1<<ir.Amplification, 0},
	{"DeviceIndex", spv.BuiltInDeviceIndex, aUint, anyStage, 0},
	{"ViewportMaskNV", spv.BuiltInViewportMaskNV, shape{'u', 1, 1}, 0, vs | ds | gs | ms},
}

func isSemantic(g *ir.Global, name string) bool { return strings.EqualFold(g.Semantic.Name, name) }

// systemValueOf returns the built-in that a stage variable stands for, or nil.
func (s *stage) systemValueOf(g *ir.Global) *systemValue {
	semantic, isInput := g.Semantic, g.Type.Space == ir.SpaceInput
	if s.entry.Stage == ir.Mesh && !isInput && semantic.Name == ir.MeshIndices {
		lanes := g.Content.Elem.Lanes()
		return &systemValue{builtIn: spv.BuiltInPrimitivePointIndicesEXT + spv.BuiltIn(lanes-1), shape: shape{'u', lanes, 0}}
	}
	table, name := vulkanBuiltIns[:], semantic.VkBuiltIn
	if name == "" && len(semantic.Name) > 3 && strings.EqualFold(semantic.Name[:3], "SV_") {
		table, name = systemValues[:], semantic.Name[3:]
	}
	for _, row := range table {
		where := row.outputs
		if isInput {
			where = row.inputs
		}
		if !strings.EqualFold(row.name, name) || !where.has(s.entry.Stage) {
			continue
		}
		if row.builtIn <= spv.BuiltInCullDistance && semantic.PerPatch { // these belong to vertices
			return nil
		}
		if row.builtIn == spv.BuiltInBaryCoordKHR && semantic.Interpolation&ir.NoPerspective != 0 {
			row.builtIn = spv.BuiltInBaryCoordNoPerspKHR
		}
		return &row
	}
	if semantic.VkBuiltIn != "" && (name != "PointSize" || s.entry.Stage != ir.Pixel) {
		s.failf(g.Pos, "the built-in %s cannot be used here", name)
	}
	return nil
}

// planPorts decides how each input or each output of the entry point is declared.
func (s *stage) planPorts(variables []*ir.Global) {
	type output struct {
		builtIn spv.BuiltIn
		stream  uint32
	}
	var located, clip, cull []*ir.Global
	written := map[output]*ir.Global{}
	for _, g := range variables {
		switch value := s.systemValueOf(g); {
		case value == nil:
			s.addPort(g, &port{Semantic: *g.Semantic})
			located = append(located, g)
		case value.builtIn == spv.BuiltInClipDistance:
			clip = append(clip, g)
		case value.builtIn == spv.BuiltInCullDistance:
			cull = append(cull, g)
		default:
			if key := (output{value.builtIn, g.Semantic.Stream}); written[key] != nil {
				s.failf(g.Pos, "%s is a second output to the built-in %v", cmp.Or(g.Semantic.VkBuiltIn, g.Semantic.Spelling), value.builtIn)
			} else if g.Type.Space == ir.SpaceOutput {
				written[key] = g
			}
			s.checkBuiltIn(g, value.builtIn)
			s.adapt(g, s.builtInFor(g, value.builtIn, value.shape), 0)
		}
	}
	s.joinDistances(clip, spv.BuiltInClipDistance)
	s.joinDistances(cull, spv.BuiltInCullDistance)
	s.assignLocations(located)
}

func isNumberedBuiltIn(g *ir.Global) bool { return g.Semantic != nil && g.Semantic.VkBuiltInID.Set }

// planNumberedBuiltIns adds the variables that name a built-in by number, which belong to no entry point.
func (s *stage) planNumberedBuiltIns() {
	for _, g := range s.ofEveryEntry {
		if isNumberedBuiltIn(g) {
			s.adapt(g, s.builtIn(spv.BuiltIn(g.Semantic.VkBuiltInID.N), g.Content, g.Type.Space, *g.Semantic), 0)
		}
	}
}

func (s *stage) addPort(g *ir.Global, p *port) {
	s.ports[g], s.ordered = p, append(s.ordered, g)
}

// builtInFor returns the built-in variable that stands in for g.
func (s *stage) builtInFor(g *ir.Global, b spv.BuiltIn, shape shape) *ir.Global {
	t := shape.in(s.m)
	if g.Semantic.Arrayed {
		t = s.m.Array(t, g.Content.Len)
	}
	return s.builtIn(b, t, g.Type.Space, *g.Semantic)
}

// builtIn returns the entry point's one variable for a built-in.
func (s *stage) builtIn(b spv.BuiltIn, t *ir.Type, space ir.Space, semantic ir.Semantic) *ir.Global {
	for _, g := range s.ordered {
		if p := s.ports[g]; p.isBuiltIn && p.builtIn == b && g.Type.Space == space {
			return g
		}
	}
	g := s.m.NewGlobal("", t, space)
	s.addPort(g, &port{Semantic: semantic, isBuiltIn: true, builtIn: b})
	return g
}

// joinDistances packs clip or cull distances into Vulkan's one array, in order of semantic index.
func (s *stage) joinDistances(variables []*ir.Global, b spv.BuiltIn) {
	if len(variables) == 0 {
		return
	}
	slices.SortStableFunc(variables, func(x, y *ir.Global) int { return int(x.Semantic.Index) - int(y.Semantic.Index) })
	offsets := []int{0}
	for i, g := range variables {
		offsets = append(offsets, offsets[i]+perVertexType(g).Repeats())
	}
	joined := s.builtInFor(variables[0], b, shape{'f', 1, offsets[len(variables)]})
	for i, g := range variables {
		s.adapt(g, joined, offsets[i])
	}
}

// perVertexType returns the type of a stage variable for one vertex or primitive.
func perVertexType(g *ir.Global) *ir.Type {
	if g.Semantic.Arrayed {
		return g.Content.Elem
	}
	return g.Content
}

// locations counts the locations that a type takes.
func locations(t *ir.Type) uint32 {
	if t.Kind == ir.Array || t.Kind == ir.Matrix && !isThin(t) {
		return uint32(t.Len) * locations(t.Elem)
	}
	return 1 + bit(t.Repeats()*t.Scalar().Bits > 128)
}

// assignLocations numbers the inputs or the outputs. Either all of them state a
// location, or render targets take their index and the rest follow in order.
func (s *stage) assignLocations(variables []*ir.Global) {
	type slot struct{ location, index uint32 }
	owners := map[slot]*ir.Global{}
	take := func(g *ir.Global, first uint32) {
		s.ports[g].location = first
		for i := range locations(perVertexType(g)) {
			at := slot{first + i, g.Semantic.VkIndex.N}
			if owners[at] != nil {
				s.failf(g.Pos, "location %d is already taken by %s", at.location, owners[at].Semantic.Spelling)
			}
			owners[at] = g
		}
	}
	stated := slices.ContainsFunc(variables, func(g *ir.Global) bool { return g.Semantic.VkLocation.Set })
	var open []*ir.Global
	for _, g := range variables {
		switch {
		case g.Semantic.VkLocation.Set:
			take(g, g.Semantic.VkLocation.N)
		case stated:
			s.failf(g.Pos, "%s needs a [[vk::location]], as others in its signature have one", g.Semantic.Spelling)
		case isSemantic(g, "SV_Target"):
			take(g, g.Semantic.Index)
		default:
			open = append(open, g)
		}
	}
	if len(open) > 0 && s.sortsByName(open[0].Type.Space) {
		slices.SortStableFunc(open, func(x, y *ir.Global) int {
			return strings.Compare(x.Semantic.Spelling, y.Semantic.Spelling)
		})
	}
	var next uint32
	for _, g := range open {
		for owners[slot{location: next}] != nil {
			next++
		}
		take(g, next)
	}
}

// sortsByName reports whether locations follow the semantics' names. Hull outputs and
// domain inputs always do, since the two stages list patch constants in different places.
func (s *stage) sortsByName(space ir.Space) bool {
	return s.AlphabeticalIO || s.entry.Stage == ir.Hull && space == ir.SpaceOutput ||
		s.entry.Stage == ir.Domain && space == ir.SpaceInput
}

// form returns the form of a port's contents. Only built-ins can be booleans.
func (p *port) form() form {
	if p.isBuiltIn {
		return form{}
	}
	return form{rule: wideBools}
}

// declarePort declares a stage variable.
func (s *stage) declarePort(g *ir.Global, p *port) id {
	class, name := spv.StorageClassOutput, "out.var."+p.Spelling
	if g.Type.Space == ir.SpaceInput {
		class, name = spv.StorageClassInput, "in.var."+p.Spelling
	}
	if p.isBuiltIn {
		name = ""
	}
	variable := s.variable(class, s.typeIn(g.Content, p.form()), name)
	if p.isBuiltIn {
		s.decorate(variable, spv.DecorationBuiltIn, uint32(p.builtIn))
		s.requireForBuiltIn(p.builtIn)
	} else {
		s.decorate(variable, spv.DecorationLocation, p.location)
	}
	if p.VkIndex.Set {
		if s.decorate(variable, spv.DecorationIndex, p.VkIndex.N); class != spv.StorageClassOutput || s.entry.Stage != ir.Pixel {
			s.failf(g.Pos, "only an output of a pixel shader can have a [[vk::index]]")
		} else if p.VkIndex.N > 1 {
			s.failf(g.Pos, "a [[vk::index]] must be 0 or 1")
		}
	}
	if s.entry.Streams > 1 && class == spv.StorageClassOutput {
		s.decorate(variable, spv.DecorationStream, p.Stream)
	}
	if s.Reflect && p.Spelling != "" {
		s.decorateString(variable, spv.DecorationUserSemantic, p.Spelling)
	}
	if holdsScalar(g.Content, 16) {
		s.require(spv.CapabilityStorageInputOutput16)
	}
	s.qualifyPort(variable, g, p)
	return variable
}

// qualifyPort adds the decorations that have no operands.
func (s *stage) qualifyPort(variable id, g *ir.Global, p *port) {
	scalar, stage := g.Content.Repeated(), s.entry.Stage
	interpolated := stage == ir.Pixel
	if g.Type.Space == ir.SpaceOutput {
		interpolated = (vs | ms).has(stage) && !p.isBuiltIn
	}
	has := func(mode ir.Interpolation) bool { return interpolated && p.Interpolation&mode != 0 }
	is := func(b ...spv.BuiltIn) bool { return p.isBuiltIn && slices.Contains(b, p.builtIn) }
	changes := is(spv.BuiltInRayTmaxKHR) && stage == ir.Intersection ||
		is(spv.BuiltInSubgroupSize, spv.BuiltInSubgroupLocalInvocationId) && rayStages.has(stage) ||
		is(spv.BuiltInHelperInvocation) && s.version >= spv.Version1_6
	flat := has(ir.NoInterpolation) || interpolated && (scalar.Kind == ir.Int || scalar.Bits == 64 && stage == ir.Pixel)
	for _, row := range [...]struct {
		applies    bool
		decoration spv.Decoration
	}{
		{flat, spv.DecorationFlat},
		{has(ir.NoPerspective) && !is(spv.BuiltInBaryCoordNoPerspKHR), spv.DecorationNoPerspective},
		{has(ir.Centroid), spv.DecorationCentroid},
		{has(ir.PerSample), spv.DecorationSample},
		{p.perVertex, spv.DecorationPerVertexKHR},
		{p.PerPatch && (!p.isBuiltIn || is(spv.BuiltInTessLevelOuter, spv.BuiltInTessLevelInner)), spv.DecorationPatch},
		{p.PerPrimitive && p.Name != ir.MeshIndices, spv.DecorationPerPrimitiveEXT},
		{isRelaxed(g.Content), spv.DecorationRelaxedPrecision},
		{changes, spv.DecorationVolatile},
	} {
		if row.applies {
			s.decorate(variable, row.decoration)
		}
	}
}

// requireForBuiltIn states the capabilities that depend on the stage.
func (s *stage) requireForBuiltIn(b spv.BuiltIn) {
	switch {
	case b != spv.BuiltInLayer && b != spv.BuiltInViewportIndex || !(vs | ds).has(s.entry.Stage):
	case s.version < spv.Version1_5:
		s.require(spv.CapabilityShaderViewportIndexLayerEXT)
	case b == spv.BuiltInLayer:
		s.require(spv.CapabilityShaderLayer)
	default:
		s.require(spv.CapabilityShaderViewportIndex)
	}
}
