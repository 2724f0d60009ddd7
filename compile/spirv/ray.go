package spirv

import (
	"cmp"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// copyPayloads passes each payload through a variable of the storage class that
// Vulkan has for it. The local that the source names can then live in registers.
func (c *compiler) copyPayloads() {
	type key struct {
		t     *ir.Type
		class spv.StorageClass
	}
	variables, counts := map[key]*ir.Global{}, map[spv.StorageClass]uint32{}
	for _, f := range c.m.Definitions() {
		if !passesPayload(f) {
			continue
		}
		f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
			class, name := payloadClass(v)
			if name == "" {
				return v
			}
			local := v.Args[len(v.Args)-1]
			if local.Type.Space == ir.SpaceShared {
				if g := local.Global(); g != nil {
					c.classes[g] = class
					return v
				}
				// Other threads may still be writing the part of a variable that is about to be copied.
				b.GPU(ir.Barrier, b.Void, b.Const32(int(ir.SyncGroup|ir.FenceShared)))
			}
			k, returns := key{local.Type.Elem, class}, v.GPU() == ir.TraceRay || v.GPU() == ir.CallShader
			if variables[k] == nil {
				variables[k] = c.m.NewGlobal(cmp.Or(local.Name(), name), k.t, ir.SpacePayload)
				if c.classes[variables[k]] = class; returns {
					c.payloads[variables[k]] = counts[class]
					counts[class]++
				}
			}
			b.Store(b.Load(k.t, local), variables[k].Value)
			v.Args[len(v.Args)-1] = variables[k].Value
			result := b.Like(v, v.Type, v.Args...)
			if returns {
				b.Store(b.Load(k.t, variables[k].Value), local)
			}
			return result
		})
	}
}

func passesPayload(f *ir.Function) bool {
	for v := range f.Instrs() {
		if _, name := payloadClass(v); name != "" {
			return true
		}
	}
	return false
}

// payloadClass returns where v's last operand must point, and a name for the variable, if v passes a payload.
func payloadClass(v *ir.Value) (spv.StorageClass, string) {
	switch v.GPU() {
	case ir.TraceRay:
		return spv.StorageClassRayPayloadKHR, "payload"
	case ir.CallShader:
		return spv.StorageClassCallableDataKHR, "callData"
	case ir.ReportHit:
		return spv.StorageClassHitAttributeKHR, "attributes"
	case ir.DispatchMesh:
		return spv.StorageClassTaskPayloadWorkgroupEXT, "payload"
	}
	return 0, ""
}

// classifyPayloads gives storage classes to what the entry point receives.
func (s *stage) classifyPayloads() {
	if g := s.entry.HitAttributes; g != nil {
		s.classes[g] = spv.StorageClassHitAttributeKHR
	}
	switch g := s.entry.Payload; {
	case g == nil:
	case s.entry.Stage == ir.Callable:
		s.classes[g] = spv.StorageClassIncomingCallableDataKHR
	case rayStages.has(s.entry.Stage):
		s.classes[g] = spv.StorageClassIncomingRayPayloadKHR
	default:
		s.classes[g] = spv.StorageClassTaskPayloadWorkgroupEXT
	}
}

// rayProperties gives each property's built-in in a ray tracing stage and its instruction in a query.
var rayProperties = [...]struct {
	builtIn spv.BuiltIn
	query   spv.Op
}{
	ir.RayLaunchIndex:         {builtIn: spv.BuiltInLaunchIdKHR},
	ir.RayLaunchSize:          {builtIn: spv.BuiltInLaunchSizeKHR},
	ir.RayFlags:               {spv.BuiltInIncomingRayFlagsKHR, spv.OpRayQueryGetRayFlagsKHR},
	ir.RayNear:                {spv.BuiltInRayTminKHR, spv.OpRayQueryGetRayTMinKHR},
	ir.RayDistance:            {spv.BuiltInRayTmaxKHR, spv.OpRayQueryGetIntersectionTKHR},
	ir.RayWorldOrigin:         {spv.BuiltInWorldRayOriginKHR, spv.OpRayQueryGetWorldRayOriginKHR},
	ir.RayWorldDirection:      {spv.BuiltInWorldRayDirectionKHR, spv.OpRayQueryGetWorldRayDirectionKHR},
	ir.RayObjectOrigin:        {spv.BuiltInObjectRayOriginKHR, spv.OpRayQueryGetIntersectionObjectRayOriginKHR},
	ir.RayObjectDirection:     {spv.BuiltInObjectRayDirectionKHR, spv.OpRayQueryGetIntersectionObjectRayDirectionKHR},
	ir.RayObjectToWorld:       {spv.BuiltInObjectToWorldKHR, spv.OpRayQueryGetIntersectionObjectToWorldKHR},
	ir.RayWorldToObject:       {spv.BuiltInWorldToObjectKHR, spv.OpRayQueryGetIntersectionWorldToObjectKHR},
	ir.RayInstanceIndex:       {spv.BuiltInInstanceId, spv.OpRayQueryGetIntersectionInstanceIdKHR},
	ir.RayInstanceID:          {spv.BuiltInInstanceCustomIndexKHR, spv.OpRayQueryGetIntersectionInstanceCustomIndexKHR},
	ir.RayHitGroupOffset:      {query: spv.OpRayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR},
	ir.RayGeometryIndex:       {spv.BuiltInRayGeometryIndexKHR, spv.OpRayQueryGetIntersectionGeometryIndexKHR},
	ir.RayPrimitiveIndex:      {spv.BuiltInPrimitiveId, spv.OpRayQueryGetIntersectionPrimitiveIndexKHR},
	ir.RayHitKind:             {builtIn: spv.BuiltInHitKindKHR},
	ir.RayStatus:              {query: spv.OpRayQueryGetIntersectionTypeKHR},
	ir.RayBarycentrics:        {query: spv.OpRayQueryGetIntersectionBarycentricsKHR},
	ir.RayFrontFace:           {query: spv.OpRayQueryGetIntersectionFrontFaceKHR},
	ir.RayProceduralNonOpaque: {query: spv.OpRayQueryGetIntersectionCandidateAABBOpaqueKHR},
}

// transformType is how Vulkan gives a transform: as the transpose of the IR's.
func transformType(m *ir.Module) *ir.Type { return m.Matrix(m.F32, 4, 3) }

func (s *stage) rayValue(b *ir.Builder, v *ir.Value) *ir.Value {
	builtIn := rayProperties[v.Args[0].Imm].builtIn
	s.checkRayProperty(v)
	if v.Type.Kind == ir.Matrix {
		return b.GPU(ir.Transpose, v.Type, s.readBuiltIn(b, builtIn, transformType(s.m)))
	}
	x := s.readBuiltIn(b, builtIn, v.Type)
	if builtIn == spv.BuiltInRayTmaxKHR && s.entry.Stage == ir.Intersection {
		x.Flags |= ir.Volatile // ReportHit changes it
	}
	return x
}

func (e *emitter) ray(v *ir.Value) id {
	x := v.Args
	last := func() id { return e.placeOf(x[len(x)-1]).base }
	switch v.GPU() {
	case ir.TraceRay:
		e.requireForFlags(x[1], 0)
		operands := append([]id{e.descriptor(e.placeOf(x[0]))}, e.ofAll(x[1:len(x)-1])...)
		e.do(spv.OpTraceRayKHR, append(operands, last())...)
	case ir.CallShader:
		e.do(spv.OpExecuteCallableKHR, e.index(x[0]), last())
	case ir.ReportHit:
		return e.op(spv.OpReportIntersectionKHR, v.Type, e.of(x[0]), e.index(x[1]))
	case ir.IgnoreHit:
		e.stop(spv.OpIgnoreIntersectionKHR)
	case ir.AcceptHit:
		e.stop(spv.OpTerminateRayKHR)
	default:
		return e.query(v, e.address(e.placeOf(x[0]), x[0].Type.Elem))
	}
	return 0
}

// requireForFlags asks for primitive culling if a ray's flags are known to use it.
func (e *emitter) requireForFlags(flags *ir.Value, more uint32) {
	if flags.Op == ir.OpConst {
		more |= uint32(flags.Imm)
	}
	if spv.RayFlags(more)&(spv.RayFlagsSkipTrianglesKHR|spv.RayFlagsSkipAABBsKHR) != 0 {
		e.require(spv.CapabilityRayTraversalPrimitiveCullingKHR)
	}
}

func (e *emitter) query(v *ir.Value, query id) id {
	switch x := v.Args; v.GPU() {
	case ir.QueryStart:
		fixed, flags := x[0].Type.Elem.Resource.Param, e.index(x[2])
		if e.requireForFlags(x[2], fixed); x[2].Op == ir.OpConst {
			flags = e.number(fixed | uint32(x[2].Imm))
		} else if fixed != 0 {
			flags = e.op(spv.OpBitwiseOr, e.m.I32, flags, e.number(fixed))
		}
		e.do(spv.OpRayQueryInitializeKHR, append([]id{query, e.descriptor(e.placeOf(x[1])), flags}, e.ofAll(x[3:])...)...)
	case ir.QueryProceed:
		return e.op(spv.OpRayQueryProceedKHR, v.Type, query)
	case ir.QueryAbort:
		e.do(spv.OpRayQueryTerminateKHR, query)
	case ir.QueryCommitTriangle:
		e.do(spv.OpRayQueryConfirmIntersectionKHR, query)
	case ir.QueryCommitProcedural:
		e.do(spv.OpRayQueryGenerateIntersectionKHR, query, e.of(x[1]))
	case ir.QueryValue:
		return e.queryValue(v.Type, ir.RayProperty(x[1].Imm), query, e.index(x[2]))
	}
	return 0
}

func (e *emitter) queryValue(t *ir.Type, property ir.RayProperty, query, committed id) id {
	switch op := rayProperties[property].query; property {
	case ir.RayFlags, ir.RayNear, ir.RayWorldOrigin, ir.RayWorldDirection:
		return e.op(op, t, query)
	case ir.RayProceduralNonOpaque:
		return e.op(spv.OpLogicalNot, t, e.op(op, t, query))
	case ir.RayObjectToWorld, ir.RayWorldToObject:
		return e.op(spv.OpTranspose, t, e.op(op, transformType(e.m), query, committed))
	default:
		return e.op(op, t, query, committed)
	}
}
