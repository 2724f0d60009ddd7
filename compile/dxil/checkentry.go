package dxil

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/dxbc"
)

// stageModel returns the x of the first shader model 6.x that has a stage.
func stageModel(stage ir.Stage) int {
	switch {
	case stage >= ir.Mesh:
		return dxop.DispatchMesh.Model()
	case stage.TracesRays():
		return dxop.TraceRay.Model()
	}
	return 0
}

// waveSizeModel returns the x of the first shader model 6.x that has the entry's wave size.
func (e *entry) waveSizeModel() int {
	switch least, most := e.WaveSize[0], e.WaveSize[1]; {
	case least == 0:
		return 0
	case most > least:
		return 8
	}
	return 6
}

// within checks one of an entry point's numbers.
func (p *Program) within(e *entry, what string, n, least, most int) {
	if n < least || n > most {
		p.failf(e.Func.Pos, "%s of %s is %d, and must be from %d to %d", what, e.Name, n, least, most)
	}
}

func (p *Program) checkEntry(e *entry) {
	pos := e.Func.Pos
	switch f := e.Func; {
	case p.model < stageModel(e.Stage):
		p.failf(pos, "a %s shader needs shader model 6.%d", e.Stage, stageModel(e.Stage))
	case p.fromLLVM && (len(f.Params) > 0 || f.Signature.Elem != p.m.Void):
		p.failf(pos, "the entry point %s must take and return nothing", e.Name)
	case p.fromLLVM && e.Stage != ir.Compute && e.Stage > ir.Vertex && e.Stage != ir.RayGeneration:
		p.failf(pos, "LLVM IR has no way to state the properties of a %s shader", e.Stage)
	}
	for _, s := range [...]signature.Signature{e.outputs, e.third} {
		for _, out := range s {
			required := out.Kind != dxbc.SemanticArbitrary && out.Kind != dxbc.SemanticTarget &&
				out.Point != signature.DomainIn && out.Point != signature.MeshPrimitiveOut
			if required && out.Used != out.AllColumns() {
				p.failf(out.Var.Pos, "not all of the output %s is written", out.Name)
			}
		}
	}
	if hasGroup(e.Stage) {
		p.checkGroup(e)
	}
	switch e.Stage {
	case ir.Pixel:
		p.checkPixel(e)
	case ir.Geometry:
		p.checkGeometry(e)
	case ir.Hull, ir.Domain:
		p.checkTessellation(e)
	case ir.Mesh:
		p.checkMesh(e)
	case ir.Amplification:
		p.checkAmplification(e)
	}
}

func (p *Program) checkGroup(e *entry) {
	x, y, z := int(e.Threads[0]), int(e.Threads[1]), int(e.Threads[2])
	threads, depth, shared := 1024, 64, 32<<10
	if e.Stage != ir.Compute {
		threads, depth = 128, 128
	}
	if e.Stage == ir.Mesh {
		shared = 28 << 10
	}
	p.within(e, "the x of numthreads", x, 1, threads)
	p.within(e, "the y of numthreads", y, 1, threads)
	p.within(e, "the z of numthreads", z, 1, depth)
	p.within(e, "the number of threads", x*y*z, 1, threads)
	p.within(e, "the size in bytes of the groupshared memory", p.sharedBytes(e), 0, shared)
	if inQuads := x%4 == 0 && y*z == 1 || x%2 == 0 && y%2 == 0; !inQuads && p.needs[e.Func].flags&flagDerivatives != 0 {
		p.failf(e.Func.Pos, "%s takes derivatives, so numthreads must be (4n, 1, 1) or have an even x and y", e.Name)
	}
	if p.model < e.waveSizeModel() {
		p.failf(e.Func.Pos, "the wave size of %s needs shader model 6.%d", e.Name, e.waveSizeModel())
	}
	least, most := max(e.WaveSize[0], 4), min(max(e.WaveSize[0], e.WaveSize[1]), 128)
	for _, size := range e.WaveSize {
		if size != 0 && (size < least || size > most || bits.OnesCount32(size) != 1) {
			p.failf(e.Func.Pos, "the wave size %d must be a power of two from 4 to 128, within its range", size)
		}
	}
}

func (p *Program) checkPixel(e *entry) {
	if len(callsOf(e.Func, dxop.Coverage)) > 0 && len(callsOf(e.Func, dxop.InnerCoverage)) > 0 {
		p.failf(e.Func.Pos, "%s reads both SV_Coverage and SV_InnerCoverage", e.Name)
	}
	if !e.inputs.HasRoomForViewID() && len(callsOf(e.Func, dxop.ViewID)) > 0 {
		p.failf(e.Func.Pos, "the inputs of %s leave no room for SV_ViewID", e.Name)
	}
	position := e.inputs.Find(dxbc.SemanticPosition)
	conservative := e.outputs.Find(dxbc.SemanticDepthLessEqual) != nil ||
		e.outputs.Find(dxbc.SemanticDepthGreaterEqual) != nil
	if conservative && position != nil && position.Interpolation == dxbc.InterpolateLinearNoperspective &&
		e.signatureInfo().SampleFrequency == 0 {
		p.failf(position.Var.Pos, "with a conservative depth output, SV_Position must be centroid, or the shader run for each sample")
	}
}

func components(s signature.Signature) (n int) {
	for _, e := range s {
		n += e.Rows() * e.Cols
	}
	return n
}

func (p *Program) checkGeometry(e *entry) {
	p.within(e, "maxvertexcount", int(e.MaxVertices), 0, 1024)
	p.within(e, "the instance count", int(e.Instances), 0, 32)
	for stream := range e.streams() {
		var inStream signature.Signature
		for _, out := range e.outputs {
			if out.Stream == stream {
				inStream = append(inStream, out)
			}
		}
		p.within(e, "maxvertexcount times the components of a vertex", int(e.MaxVertices)*components(inStream), 0, 1024)
	}
	if e.Streams > 1 && e.OutputTopology != "point" {
		p.failf(e.Func.Pos, "%s has several streams, so they must be of points", e.Name)
	}
}

func (p *Program) checkTessellation(e *entry) {
	p.within(e, "the number of input control points", int(e.InputPoints), 0, 32)
	if rule := e.third.CheckTessFactors(e.domain(), e.Stage == ir.Domain); rule != "" {
		p.failf(e.Func.Pos, "%s", rule)
	}
	if e.Stage == ir.Domain {
		return
	}
	p.within(e, "the number of output control points", int(e.OutputPoints), 1, 32)
	if factor := cmp.Or(e.MaxTessFactor, 1); !(factor >= 1 && factor <= 64) {
		p.failf(e.Func.Pos, "maxtessfactor of %s is %v, and must be from 1 to 64", e.Name, factor)
	}
	p.within(e, "the number of components in all output control points", int(e.OutputPoints)*components(e.outputs), 0,
		3968)
	if lines := e.OutputTopology == "line"; e.OutputTopology != "point" && lines != (e.domain() == dxbc.DomainIsoLine) {
		p.failf(e.Func.Pos, "the %s domain cannot have the output topology %s", e.Domain, e.OutputTopology)
	}
}

func callsOf(f *ir.Function, ops ...dxop.Op) (calls []*ir.Value) {
	for v := range f.Instrs() {
		if op, ok := operationOf(v); ok && slices.Contains(ops, op) {
			calls = append(calls, v)
		}
	}
	return calls
}

const maxPayloadBytes = 16 << 10

func (p *Program) checkMesh(e *entry) {
	p.within(e, "the number of vertices", int(e.MaxVertices), 0, 256)
	p.within(e, "the number of primitives", int(e.MaxPrimitives), 0, 256)
	p.within(e, "the size in bytes of the payload", e.payloadSize, 0, maxPayloadBytes)
	p.within(e, "the number of output registers", e.outputs.Vectors(0)+e.third.Vectors(0), 0, 32)
	vertices, primitives := container.AlignUp(int(e.MaxVertices), 32), container.AlignUp(int(e.MaxPrimitives), 32)
	size := 4 * (components(e.outputs)*vertices + components(e.third)*primitives)
	p.within(e, "the size in bytes of the outputs", size, 0, min(32<<10, 47<<10-e.payloadSize))
	counts, dom := callsOf(e.Func, dxop.SetMeshOutputCounts), e.Func.Dominators()
	if len(counts) > 1 {
		p.failf(counts[1].Pos, "SetMeshOutputCounts may be called only once")
	}
	for _, store := range callsOf(e.Func, dxop.StoreVertexOutput, dxop.StorePrimitiveOutput, dxop.EmitIndices) {
		if len(counts) == 0 || !dom.Dominates(counts[0].Block, store.Block) {
			p.failf(store.Pos, "SetMeshOutputCounts must be called on every path to this output")
		}
	}
}

func (p *Program) checkAmplification(e *entry) {
	dispatches, dom := callsOf(e.Func, dxop.DispatchMesh), e.Func.Dominators()
	for _, block := range e.Func.Blocks {
		if block.Terminator().Op == ir.OpRet && (len(dispatches) != 1 || !dom.Dominates(dispatches[0].Block, block)) {
			p.failf(e.Func.Pos, "%s must call DispatchMesh exactly once, on every path", e.Name)
		}
	}
	p.within(e, "the size in bytes of the payload", e.payloadSize, 1, maxPayloadBytes)
}
