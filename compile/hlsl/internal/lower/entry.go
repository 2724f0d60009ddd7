package lower

import (
	"math"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// wrapper builds a function with no parameters that calls an entry point's source.
type wrapper struct {
	*function
	entry *ir.Entry

	copies                    []copyBack
	inputPatch, controlPoints *stageNode // of a hull shader
	perPatch                  bool       // this is the patch constant function
}

func (l *lowerer) entry(source *tree.Func, stage ir.Stage) {
	e := &ir.Entry{}
	if source.Attributes != nil {
		*e = source.Attributes.Entry
	}
	e.Name, e.Stage = source.Name, stage
	l.module.Shader.Entries = append(l.module.Shader.Entries, e)
	if !l.checkAttributes(source, e) {
		return
	}
	w := &wrapper{function: l.procedure(e.Name, source.Pos), entry: e}
	e.Func, w.Func.Linkage = w.Func, ir.External
	if stage.TracesRays() && !l.Vulkan {
		e.Func.SetName(mangle(source))
	}
	w.run(source)
	if stage == ir.Geometry && (e.InputPrimitive == "" && e.InputPoints == 0 || e.Streams == 0) {
		l.unit.Errorf(source.Pos, "a geometry shader needs an input primitive and an output stream")
	}
	if stage != ir.Hull {
		return
	}
	if patch := l.patchFunction(source); patch != nil {
		w.function, w.perPatch, w.copies = l.procedure(e.Name+".patch", patch.Pos), true, nil
		e.PatchFunc = w.Func
		w.run(patch)
	}
}

// patchFunction returns the last function of the name that a hull shader gives that outputs tessellation factors.
func (l *lowerer) patchFunction(hull *tree.Func) *tree.Func {
	for _, f := range slices.Backward(l.program.Funcs) {
		outputsFactors := func(p *tree.Var) bool { return p.Storage != tree.InParam && hasTessFactor(p.Type, p.Decor) }
		if f.Name == hull.Attributes.PatchName && f.Body != nil &&
			(hasTessFactor(f.Result, f.Decor) || slices.ContainsFunc(f.Params, outputsFactors)) {
			return f
		}
	}
	return l.functionNamed(hull.Attributes.PatchName, "patch constant function", hull.Pos)
}

func hasTessFactor(t types.Type, decor types.Decor) bool {
	return decor.Varying != nil && strings.EqualFold(decor.Varying.Name, "SV_TessFactor") || t.Kind == types.KindStruct &&
		slices.ContainsFunc(t.Fields, func(f *types.Field) bool { return hasTessFactor(f.Type, f.Decor) })
}

// checkAttributes reports whether an entry point has the attributes that its stage needs.
func (l *lowerer) checkAttributes(source *tree.Func, e *ir.Entry) bool {
	threads := e.Stage == ir.Compute || e.Stage == ir.Mesh || e.Stage == ir.Amplification
	hull, before := e.Stage == ir.Hull, l.unit.Errors
	group := float64(e.Threads[0]) * float64(e.Threads[1]) * float64(e.Threads[2])
	for _, a := range [...]struct {
		name            string
		needed, missing bool
	}{
		{"numthreads", threads, group == 0 || group > math.MaxUint32},
		{"maxvertexcount", e.Stage == ir.Geometry, e.MaxVertices == 0},
		{"domain", hull && !l.Vulkan || e.Stage == ir.Domain, e.Domain == ""},
		{"partitioning", hull && !l.Vulkan, e.Partitioning == ""},
		{"outputtopology", hull || e.Stage == ir.Mesh, e.OutputTopology == ""},
		{"outputcontrolpoints", hull, e.OutputPoints == 0 && source.Result.Kind != types.KindVoid},
		{"patchconstantfunc", hull, source.Attributes == nil || source.Attributes.PatchName == ""},
	} {
		if a.needed && a.missing {
			l.unit.Errorf(source.Pos, "%v entry point '%s' needs a valid %s attribute", e.Stage, e.Name, a.name)
		}
	}
	if !threads {
		e.Threads = [3]uint32{}
	}
	return l.unit.Errors == before
}

func (w *wrapper) splitter(space ir.Space) splitter {
	s := splitter{lowerer: w.lowerer, entry: w.entry, space: space}
	s.common.PerPatch = w.perPatch && space == ir.SpaceOutput || w.entry.Stage == ir.Domain && space == ir.SpaceInput
	return s
}

func (w *wrapper) run(source *tree.Func) {
	w.callSetup()
	var result *stageNode
	if source.Result.Kind != types.KindVoid {
		result = w.output(source.Result, source.Decor)
	}
	args := make([]place, len(source.Params))
	for i, param := range source.Params {
		w.Pos = param.Pos
		args[i] = w.argument(source, i, param)
	}
	w.Pos = source.Pos
	value := w.invoke(source, args)
	if result != nil {
		w.outputPlace(result).store(w.function, value)
	}
	for _, c := range w.copies {
		if node, ok := c.to.(stagePlace); ok {
			c.to = w.outputPlace(node.node)
		}
		c.to.store(w.function, c.from.load(w.function))
	}
	w.finish(nil)
}

// output makes the variables for a result or an out parameter.
func (w *wrapper) output(t types.Type, decor types.Decor) *stageNode {
	s := w.splitter(ir.SpaceOutput)
	switch stage := w.entry.Stage; {
	case stage == ir.Hull && !w.perPatch:
		s.vertices, s.common.Arrayed = int(w.entry.OutputPoints), true
		w.controlPoints = s.split(t, decor)
		return w.controlPoints
	case stage != ir.Pixel && stage != ir.Vertex && stage != ir.Hull && stage != ir.Domain:
		w.unit.Fatalf(decor.Pos, "a %v shader cannot have '%s' as an output", stage, decor.Name)
	}
	return s.split(t, decor)
}

// outputPlace returns where this invocation writes an output. A hull shader writes its own control point.
func (w *wrapper) outputPlace(node *stageNode) place {
	if w.entry.Stage != ir.Hull || w.perPatch {
		return w.stageRoot(node)
	}
	const name = "SV_OutputControlPointID"
	i := slices.IndexFunc(w.entry.Inputs, func(g *ir.Global) bool { return strings.EqualFold(g.Semantic.Name, name) })
	if i < 0 {
		s := w.splitter(ir.SpaceInput)
		s.split(types.Of(types.Uint), types.Decor{Varying: &ir.Semantic{Name: name, Spelling: name}})
		i = len(w.entry.Inputs) - 1
	}
	return w.stageAt(node, w.Convert(memory{w.entry.Inputs[i].Value}.load(w.function), w.Uint))
}

func (w *wrapper) argument(source *tree.Func, i int, param *tree.Var) place {
	t, stage := param.Type, w.entry.Stage
	switch {
	case ir.RayGeneration <= stage && stage <= ir.Callable:
		return w.rayArgument(source, i, param)
	case param.Role == token.Uniform || t.Kind != types.KindStream && t.HoldsObject():
		w.unit.Fatalf(param.Pos, "uniform and resource parameters of an entry point are not supported")
	case t.Kind == types.KindStream:
		return w.stream(param)
	case param.Role == token.Payload:
		w.onlyIn(ir.Mesh, param)
		return w.payload(&w.entry.Payload, param)
	case param.Role == token.Vertices || param.Role == token.Primitives || param.Role == token.Indices:
		return w.meshOutput(param)
	case param.Role != token.None || t.Kind == types.KindArray && t.Patch != "":
		return w.input(w.stageRoot(w.inputVertices(param)), param, true)
	}
	var in place
	if param.Storage != tree.OutParam {
		s := w.splitter(ir.SpaceInput)
		if in = w.stageRoot(s.split(t, param.Decor)); param.Storage == tree.InParam {
			return w.input(in, param, true)
		}
	}
	temporary := memory{w.Alloca(param.Name+".out", w.typeOf(t))}
	if in != nil {
		temporary.store(w.function, in.load(w.function))
	}
	w.copies = append(w.copies, copyBack{from: temporary, to: stagePlace{node: w.output(t, param.Decor)}})
	return temporary
}

func (w *wrapper) onlyIn(stage ir.Stage, param *tree.Var) {
	if w.entry.Stage != stage {
		w.unit.Fatalf(param.Pos, "'%s' can only be a parameter of a %v shader", param.Name, stage)
	}
}

// payload makes a parameter a global in SpacePayload. One that is in and written is copied.
func (w *wrapper) payload(into **ir.Global, param *tree.Var) place {
	if param.Type.Kind != types.KindStruct || param.Type.HoldsObject() {
		w.unit.Fatalf(param.Pos, "'%s' must be a struct with no object in it", param.Name)
	}
	*into = w.NewGlobal(w.unique(param.Name), w.typeOf(param.Type), ir.SpacePayload)
	(*into).Pos = param.Pos
	shared := memory{(*into).Value}
	if param.Storage == tree.InParam && param.Written {
		return held{shared.load(w.function)}
	}
	return shared
}

func (w *wrapper) rayArgument(source *tree.Func, i int, param *tree.Var) place {
	wanted := 0
	switch w.entry.Stage {
	case ir.AnyHit, ir.ClosestHit:
		wanted = 2
	case ir.Miss, ir.Callable:
		wanted = 1
	}
	if len(source.Params) != wanted {
		w.unit.Fatalf(source.Pos, "a %v shader takes %d parameters", w.entry.Stage, wanted)
	}
	if i == 1 {
		if param.Storage != tree.InParam {
			w.unit.Errorf(param.Pos, "the attributes of a hit can only be read, so their parameter must be in")
		}
		return w.payload(&w.entry.HitAttributes, param)
	}
	if param.Storage != tree.InOutParam {
		w.unit.Errorf(param.Pos, "the payload of a %v shader must be inout", w.entry.Stage)
	}
	return w.payload(&w.entry.Payload, param)
}

func (w *wrapper) stream(param *tree.Var) place {
	w.onlyIn(ir.Geometry, param)
	s, e := w.splitter(ir.SpaceOutput), w.entry
	s.common.Stream = e.Streams
	node := w.newNode(param.Type, s.split(param.Type.Elem, param.Decor))
	topology := strings.ToLower(strings.TrimSuffix(param.Type.Name, "Stream"))
	if e.Streams > 0 && (topology != "point" || e.OutputTopology != "point") {
		w.unit.Errorf(param.Pos, "a geometry shader with several streams can only output points")
	}
	node.stream, e.Streams, e.OutputTopology = int(e.Streams), e.Streams+1, topology
	return stagePlace{node: node}
}

func (w *wrapper) array(param *tree.Var) types.Type {
	if t := param.Type; t.Kind != types.KindArray || t.Len == 0 {
		w.unit.Fatalf(param.Pos, "'%s' must be an array with a size", param.Name)
	}
	return param.Type
}

func (w *wrapper) meshOutput(param *tree.Var) place {
	w.onlyIn(ir.Mesh, param)
	t, s, count, decor := w.array(param), w.splitter(ir.SpaceOutput), &w.entry.MaxPrimitives, param.Decor
	switch param.Role {
	case token.Vertices:
		count = &w.entry.MaxVertices
	case token.Indices:
		s.common.Name, s.common.Spelling, decor.Varying = ir.MeshIndices, "indices", nil
		corners := 1 + slices.Index([]string{"point", "line", "triangle"}, w.entry.OutputTopology)
		if t.Elem != types.VectorOrScalar(types.Uint, corners) {
			w.unit.Fatalf(param.Pos, "the indices of a mesh of topology %s cannot be '%v'", w.entry.OutputTopology, t.Elem)
		}
		fallthrough
	default:
		s.common.PerPrimitive = true
	}
	if *count != 0 && *count != uint32(t.Len) {
		w.unit.Errorf(param.Pos, "the indices and primitives of a mesh must be arrays of one length")
	}
	*count = uint32(t.Len)
	return w.stageRoot(s.splitVertices(t, decor))
}

// inputVertices returns the node of a patch, or of a geometry shader's primitive.
func (w *wrapper) inputVertices(param *tree.Var) *stageNode {
	t, s, e := w.array(param), w.splitter(ir.SpaceInput), w.entry
	s.common.PerPatch = false
	switch {
	case t.Patch == "":
		w.onlyIn(ir.Geometry, param)
		e.InputPrimitive = param.Role.Spelling()
		corners := [...]int{
			token.Point: 1, token.Line: 2, token.Triangle: 3, token.LineAdj: 4, token.TriangleAdj: 6,
		}[param.Role]
		if t.Len != corners {
			w.unit.Errorf(param.Pos, "a %s has %d vertices, not %d", e.InputPrimitive, corners, t.Len)
		}
		return s.splitVertices(t, param.Decor)
	case t.Patch == "OutputPatch" && w.perPatch:
		points := w.controlPoints
		if points == nil || points.typ != t.Elem || t.Len != int(e.OutputPoints) {
			w.unit.Fatalf(param.Pos, "'%v' is not what the hull shader outputs", t)
		}
		node := w.newNode(t, points)
		node.arrayed = true
		return node
	case t.Patch == "OutputPatch":
		w.onlyIn(ir.Domain, param)
	case e.Stage != ir.Geometry:
		w.onlyIn(ir.Hull, param)
	}
	if w.inputPatch == nil {
		w.inputPatch, e.InputPoints = s.splitVertices(t, param.Decor), uint32(t.Len)
	}
	if w.inputPatch.typ != t {
		w.unit.Fatalf(param.Pos, "'%v' differs from the input patch of the entry point", t)
	}
	return w.inputPatch
}
