package spirv

import (
	"cmp"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

var executionModels = [ir.NumStages]spv.ExecutionModel{
	ir.Pixel: spv.ExecutionModelFragment, ir.Vertex: spv.ExecutionModelVertex, ir.Geometry: spv.ExecutionModelGeometry,
	ir.Hull: spv.ExecutionModelTessellationControl, ir.Domain: spv.ExecutionModelTessellationEvaluation,
	ir.Compute: spv.ExecutionModelGLCompute, ir.Mesh: spv.ExecutionModelMeshEXT, ir.Amplification: spv.ExecutionModelTaskEXT,
	ir.RayGeneration: spv.ExecutionModelRayGenerationKHR, ir.Intersection: spv.ExecutionModelIntersectionKHR,
	ir.AnyHit: spv.ExecutionModelAnyHitKHR, ir.ClosestHit: spv.ExecutionModelClosestHitKHR,
	ir.Miss: spv.ExecutionModelMissKHR, ir.Callable: spv.ExecutionModelCallableKHR,
}

// entryPoint compiles an entry point and the functions that it calls.
func (c *compiler) entryPoint(entry *ir.Entry) {
	s := &stage{
		compiler: c, entry: entry, ports: map[*ir.Global]*port{}, adapters: map[*ir.Global]*adapter{},
		funcs: map[*ir.Function]id{}, listed: map[id]bool{}, firstMode: len(c.modes),
	}
	if (rayStages | ms | 1<<ir.Amplification).has(entry.Stage) {
		c.needs(Vulkan1_1SPIRV1_4, entry.Func.Pos, "the "+entry.Stage.String()+" stage")
	}
	s.classifyPayloads()
	s.planPorts(entry.Inputs)
	s.planPorts(entry.Outputs)
	s.planNumberedBuiltIns()
	main := s.function(entry.Func)
	for i := 0; i < len(s.pending) && c.err == nil; i++ {
		s.lower(s.pending[i])
		if i == 0 {
			s.declareKept()
		}
		s.emitFunction(s.pending[i])
	}
	name := entry.Name
	if len(c.m.Shader.Entries) == 1 {
		name = cmp.Or(c.EntryName, name)
	}
	head := spv.AppendString([]uint32{uint32(executionModels[entry.Stage]), main}, name)
	c.addJoined(&c.entryPoints, spv.OpEntryPoint, head, s.used)
	s.executionModes()
}

// function returns the id of a function, and sees that it will be emitted.
func (s *stage) function(f *ir.Function) id {
	if s.funcs[f] == 0 {
		s.funcs[f], s.pending = s.newID(), append(s.pending, f)
	}
	return s.funcs[f]
}

// declareKept declares the variables that are part of the interface even if nothing uses them.
func (s *stage) declareKept() {
	for _, g := range s.ordered {
		p := s.ports[g]
		runsPerSample := p.Interpolation&ir.PerSample != 0 || p.isBuiltIn && p.builtIn == spv.BuiltInSampleId
		if g.Type.Space == ir.SpaceOutput && !p.VkBuiltInID.Set || runsPerSample || s.Unoptimized || s.PreserveInterface {
			s.globalPlace(g)
		}
	}
	for _, g := range s.ofEveryEntry {
		if g.SpecID.Set {
			s.specConstant(g)
		} else if g.Binding != nil {
			s.globalPlace(g)
		}
	}
	if s.entry.Stage == ir.Callable && s.entry.Payload != nil {
		s.globalPlace(s.entry.Payload)
	}
}

// use lists a variable in the entry point's interface, if the version asks for that.
func (s *stage) use(variable id, class spv.StorageClass) {
	isPort := class == spv.StorageClassInput || class == spv.StorageClassOutput
	if !s.listed[variable] && (isPort || s.version >= spv.Version1_4) {
		s.listed[variable], s.used = true, append(s.used, variable)
	}
}

// mode adds an execution mode, unless the entry point has it already.
func (s *stage) mode(mode spv.ExecutionMode, operands ...uint32) {
	words := append([]uint32{s.funcs[s.entry.Func], uint32(mode)}, operands...)
	if !slices.ContainsFunc(s.modes[s.firstMode:], func(in spv.Instruction) bool { return slices.Equal(in.Operands, words) }) {
		s.add(&s.modes, spv.OpExecutionMode, words...)
	}
}

// namedModes gives the execution modes for the words in HLSL's attributes.
var namedModes = [...]struct {
	attribute, word string
	stages          stages
	mode            spv.ExecutionMode
}{
	{"domain", "tri", hs | ds, spv.ExecutionModeTriangles},
	{"domain", "quad", hs | ds, spv.ExecutionModeQuads},
	{"domain", "isoline", hs | ds, spv.ExecutionModeIsolines},
	{"partitioning", "integer", hs, spv.ExecutionModeSpacingEqual},
	{"partitioning", "fractional_even", hs, spv.ExecutionModeSpacingFractionalEven},
	{"partitioning", "fractional_odd", hs, spv.ExecutionModeSpacingFractionalOdd},
	{"input", "point", gs, spv.ExecutionModeInputPoints},
	{"input", "line", gs, spv.ExecutionModeInputLines},
	{"input", "lineadj", gs, spv.ExecutionModeInputLinesAdjacency},
	{"input", "triangle", gs, spv.ExecutionModeTriangles},
	{"input", "triangleadj", gs, spv.ExecutionModeInputTrianglesAdjacency},
	{"output", "point", hs, spv.ExecutionModePointMode},
	{"output", "triangle_cw", hs, spv.ExecutionModeVertexOrderCw},
	{"output", "triangle_ccw", hs, spv.ExecutionModeVertexOrderCcw},
	{"output", "point", gs | ms, spv.ExecutionModeOutputPoints},
	{"output", "line", gs, spv.ExecutionModeOutputLineStrip},
	{"output", "triangle", gs, spv.ExecutionModeOutputTriangleStrip},
	{"output", "line", ms, spv.ExecutionModeOutputLinesEXT},
	{"output", "triangle", ms, spv.ExecutionModeOutputTrianglesEXT},
}

func (s *stage) namedMode(attribute, word string) {
	for _, row := range namedModes {
		if row.attribute == attribute && row.word == word && row.stages.has(s.entry.Stage) {
			s.mode(row.mode)
		}
	}
}

func (s *stage) executionModes() {
	entry := s.entry
	s.namedMode("domain", entry.Domain)
	s.namedMode("partitioning", entry.Partitioning)
	s.namedMode("input", entry.InputPrimitive)
	s.namedMode("output", entry.OutputTopology)
	if threaded.has(entry.Stage) {
		s.mode(spv.ExecutionModeLocalSize, entry.Threads[:]...)
	}
	switch entry.Stage {
	case ir.Pixel:
		s.pixelModes()
	case ir.Hull:
		if s.mode(spv.ExecutionModeOutputVertices, entry.OutputPoints); entry.Partitioning == "pow2" {
			s.failf(entry.Func.Pos, "Vulkan has no pow2 partitioning")
		}
	case ir.Geometry:
		if entry.InputPrimitive == "" {
			s.failf(entry.Func.Pos, "in Vulkan, a geometry shader must take points, lines or triangles")
		}
		s.mode(spv.ExecutionModeOutputVertices, entry.MaxVertices)
		s.mode(spv.ExecutionModeInvocations, max(entry.Instances, 1))
	case ir.Mesh:
		if entry.MaxVertices == 0 || entry.MaxPrimitives == 0 {
			s.failf(entry.Func.Pos, "in Vulkan, a mesh shader must output vertices and indices")
		}
		s.mode(spv.ExecutionModeOutputVertices, entry.MaxVertices)
		s.mode(spv.ExecutionModeOutputPrimitivesEXT, entry.MaxPrimitives)
	}
	s.statedModes()
	if threaded.has(entry.Stage) {
		s.groupQuads()
	}
	if s.MaximalReconvergence || entry.HelperLanes {
		s.mode(spv.ExecutionModeMaximallyReconvergesKHR)
	}
	if s.StrictFloat {
		s.mode(spv.ExecutionModeSignedZeroInfNanPreserve, 32)
	}
	switch s.Denormals {
	case "preserve":
		s.mode(spv.ExecutionModeDenormPreserve, 32)
	case "ftz":
		s.mode(spv.ExecutionModeDenormFlushToZero, 32)
	}
}

// statedModes adds the modes that attributes name.
func (s *stage) statedModes() {
	var promises [2]int // about the stencil reference of front faces, and of back faces
	for _, stated := range s.entry.Modes {
		mode := spv.ExecutionMode(stated.Mode)
		s.mode(mode, stated.Literals...)
		if i := mode - spv.ExecutionModeStencilRefUnchangedFrontAMD; i < 6 {
			promises[i/3]++
		}
	}
	if max(promises[0], promises[1]) > 1 {
		s.failf(s.entry.Func.Pos, "each face can have only one stencil_ref attribute")
	}
}

func (s *stage) pixelModes() {
	s.mode(spv.ExecutionModeOriginUpperLeft)
	if s.entry.HelperLanes {
		s.mode(spv.ExecutionModeRequireFullQuadsKHR)
	}
	if s.entry.EarlyDepthStencil {
		s.mode(spv.ExecutionModeEarlyFragmentTests)
	}
	for _, g := range s.entry.Outputs {
		greater, less := isSemantic(g, "SV_DepthGreaterEqual"), isSemantic(g, "SV_DepthLessEqual")
		if greater || less || isSemantic(g, "SV_Depth") {
			s.mode(spv.ExecutionModeDepthReplacing)
		}
		switch {
		case greater:
			s.mode(spv.ExecutionModeDepthGreater)
		case less:
			s.mode(spv.ExecutionModeDepthLess)
		case isSemantic(g, "SV_StencilRef"):
			s.mode(spv.ExecutionModeStencilRefReplacingEXT)
		}
	}
	reads := func(name string) bool {
		return slices.ContainsFunc(s.entry.Inputs, func(g *ir.Global) bool { return isSemantic(g, name) })
	}
	switch {
	case !s.isOrdered(s.entry.Func):
	case reads("SV_SampleIndex"):
		s.mode(spv.ExecutionModeSampleInterlockOrderedEXT)
	case reads("SV_ShadingRate"):
		s.mode(spv.ExecutionModeShadingRateInterlockOrderedEXT)
	default:
		s.mode(spv.ExecutionModePixelInterlockOrderedEXT)
	}
}

// isOrdered reports whether f uses a rasterizer-ordered view. All of it then runs interlocked.
func (s *stage) isOrdered(f *ir.Function) bool {
	for v := range f.Instrs() {
		if v.Type.Resource.Ordered {
			return s.entry.Stage == ir.Pixel
		}
	}
	return false
}

// groupQuads says which threads of a group form a quad. With no mode, four in a row do, but have no derivatives.
func (s *stage) groupQuads() {
	switch t := s.entry.Threads; {
	case t[0]%2 == 0 && t[1]%2 == 0 && (s.derivatives || s.quads):
		s.mode(spv.ExecutionModeDerivativeGroupQuadsKHR)
	case !s.derivatives:
	case t[0]%4 == 0 && t[1] == 1 && t[2] == 1:
		s.mode(spv.ExecutionModeDerivativeGroupLinearKHR)
	default:
		s.failf(s.entry.Func.Pos, "derivatives need a group that is a row of 4n threads, or even in both x and y")
	}
}

// joinHull makes one function of a hull shader's two: every invocation computes its
// control point, and after a barrier the first computes the patch constants.
func joinHull(m *ir.Module, entry *ir.Entry) {
	if entry.PatchFunc == nil {
		return
	}
	invocation := m.NewGlobal("", m.SignedInt(32, ir.Unsigned), ir.SpaceInput)
	invocation.Semantic = &ir.Semantic{Name: "SV_OutputControlPointID"}
	f := m.NewFunction(entry.Func.Name(), entry.Func.Signature)
	f.Pos = entry.Func.Pos
	b, first, done := ir.NewBuilder(f), f.NewBlock(""), f.NewBlock("")
	b.Start(f.NewBlock(""))
	b.Call(entry.Func)
	b.GPU(ir.Barrier, m.Void, m.Const32(int(ir.SyncGroup)))
	b.Block.Merge = done
	b.CondBr(b.Compare(ir.EQ, b.Load(invocation.Content, invocation.Value), m.Zero(invocation.Content)), first, done)
	b.Start(first)
	b.Call(entry.PatchFunc)
	b.Br(done)
	b.Start(done)
	b.Ret()
	entry.Func.SetName(entry.Func.Name() + ".point")
	entry.Func.Linkage, entry.PatchFunc.Linkage = ir.Internal, ir.Internal
	entry.Func, entry.PatchFunc, entry.Inputs = f, nil, append(entry.Inputs, invocation)
}
