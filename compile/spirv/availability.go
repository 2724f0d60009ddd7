package spirv

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// Sets of the ray tracing stages.
const (
	casting      stages = 1<<ir.RayGeneration | 1<<ir.ClosestHit | 1<<ir.Miss
	hitting      stages = 1<<ir.AnyHit | 1<<ir.ClosestHit
	inObject            = hitting | 1<<ir.Intersection
	followingRay        = inObject | 1<<ir.Miss
)

// checkOperation refuses an operation that the entry point's stage does not have.
func (e *emitter) checkOperation(v *ir.Value) {
	switch v.GPU() {
	case ir.TraceRay:
		e.onlyIn(casting, v, "TraceRay")
	case ir.CallShader:
		e.onlyIn(casting|1<<ir.Callable, v, "CallShader")
	case ir.ReportHit:
		e.onlyIn(1<<ir.Intersection, v, "ReportHit")
	case ir.IgnoreHit, ir.AcceptHit:
		e.onlyIn(1<<ir.AnyHit, v, "ignoring or accepting a hit")
	case ir.SetMeshOutputCounts:
		e.onlyIn(ms, v, "SetMeshOutputCounts")
		for i, most := range [...]uint32{e.entry.MaxVertices, e.entry.MaxPrimitives} {
			if count := v.Args[i]; count.Op == ir.OpConst && count.Imm > uint64(most) {
				e.failf(v.Pos, "SetMeshOutputCounts asks for %d outputs from an array of %d", count.Imm, most)
			}
		}
	case ir.DispatchMesh:
		e.onlyIn(1<<ir.Amplification, v, "DispatchMesh")
	case ir.SubpassLoad:
		e.onlyIn(ps, v, "SubpassLoad")
	case ir.Barrier:
		if ir.BarrierFlags(v.Args[0].Imm)&ir.SyncGroup != 0 {
			e.onlyIn(threaded|hs, v, "a barrier that waits for a group")
		}
	}
}

// checkClass refuses the use of memory that the entry point's stage does not have.
func (e *emitter) checkClass(class spv.StorageClass) {
	switch class {
	case spv.StorageClassWorkgroup:
		e.onlyIn(threaded, e.v, "groupshared memory")
	case spv.StorageClassShaderRecordBufferKHR:
		e.onlyIn(rayStages, e.v, "a shader record")
	}
}

// checkRayProperty refuses to read what the entry point's stage does not know of its ray.
func (s *stage) checkRayProperty(v *ir.Value) {
	where := inObject
	switch ir.RayProperty(v.Args[0].Imm) {
	case ir.RayLaunchIndex, ir.RayLaunchSize:
		where = rayStages
	case ir.RayFlags, ir.RayNear, ir.RayDistance, ir.RayWorldOrigin, ir.RayWorldDirection:
		where = followingRay
	case ir.RayHitKind:
		where = hitting
	}
	s.onlyIn(where, v, "this property of a ray")
}

// checkBuiltIn refuses a system value that the entry point's stage has elsewhere, or not at all.
func (s *stage) checkBuiltIn(g *ir.Global, b spv.BuiltIn) {
	ofVertex := g.Semantic.Arrayed && !g.Semantic.PerPrimitive
	switch b {
	case spv.BuiltInInvocationId, spv.BuiltInTessCoord, spv.BuiltInViewIndex:
		if s.entry.Stage == ir.Compute {
			s.failf(g.Pos, "%s is not available in the compute stage", g.Semantic.Name)
		} else if ofVertex {
			s.failf(g.Pos, "%s cannot be part of a vertex; make it a parameter of its own", g.Semantic.Name)
		}
	case spv.BuiltInPrimitiveId, spv.BuiltInLayer, spv.BuiltInViewportIndex, spv.BuiltInPrimitiveShadingRateKHR, spv.BuiltInCullPrimitiveEXT:
		if ofVertex && s.entry.Stage == ir.Mesh {
			s.failf(g.Pos, "%s must be part of a primitive, not of a vertex", g.Semantic.Name)
		}
	}
}

func (s *stage) onlyIn(where stages, v *ir.Value, what string) {
	if !where.has(s.entry.Stage) {
		s.failf(v.Pos, "%s is not available in the %v stage", what, s.entry.Stage)
	}
}
