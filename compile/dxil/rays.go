package dxil

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// rayProperties gives the operations that read a property in a ray tracing stage, of a
// query's candidate hit, and of its committed hit. Zero means that there is none.
var rayProperties = [...][3]dxop.Op{
	ir.RayLaunchIndex:    {dxop.DispatchRaysIndex},
	ir.RayLaunchSize:     {dxop.DispatchRaysDimensions},
	ir.RayFlags:          {dxop.RayFlags, dxop.RayQuery_RayFlags, dxop.RayQuery_RayFlags},
	ir.RayNear:           {dxop.RayTMin, dxop.RayQuery_RayTMin, dxop.RayQuery_RayTMin},
	ir.RayDistance:       {dxop.RayTCurrent, dxop.RayQuery_CandidateTriangleRayT, dxop.RayQuery_CommittedRayT},
	ir.RayWorldOrigin:    {dxop.WorldRayOrigin, dxop.RayQuery_WorldRayOrigin, dxop.RayQuery_WorldRayOrigin},
	ir.RayWorldDirection: {dxop.WorldRayDirection, dxop.RayQuery_WorldRayDirection, dxop.RayQuery_WorldRayDirection},
	ir.RayObjectOrigin: {dxop.ObjectRayOrigin, dxop.RayQuery_CandidateObjectRayOrigin,
		dxop.RayQuery_CommittedObjectRayOrigin},
	ir.RayObjectDirection: {dxop.ObjectRayDirection, dxop.RayQuery_CandidateObjectRayDirection,
		dxop.RayQuery_CommittedObjectRayDirection},
	ir.RayObjectToWorld: {dxop.ObjectToWorld, dxop.RayQuery_CandidateObjectToWorld3x4,
		dxop.RayQuery_CommittedObjectToWorld3x4},
	ir.RayWorldToObject: {dxop.WorldToObject, dxop.RayQuery_CandidateWorldToObject3x4,
		dxop.RayQuery_CommittedWorldToObject3x4},
	ir.RayInstanceIndex: {dxop.InstanceIndex, dxop.RayQuery_CandidateInstanceIndex,
		dxop.RayQuery_CommittedInstanceIndex},
	ir.RayInstanceID: {dxop.InstanceID, dxop.RayQuery_CandidateInstanceID, dxop.RayQuery_CommittedInstanceID},
	ir.RayGeometryIndex: {dxop.GeometryIndex, dxop.RayQuery_CandidateGeometryIndex,
		dxop.RayQuery_CommittedGeometryIndex},
	ir.RayPrimitiveIndex: {dxop.PrimitiveIndex, dxop.RayQuery_CandidatePrimitiveIndex,
		dxop.RayQuery_CommittedPrimitiveIndex},
	ir.RayHitKind:      {dxop.HitKind},
	ir.RayStatus:       {0, dxop.RayQuery_CandidateType, dxop.RayQuery_CommittedStatus},
	ir.RayBarycentrics: {0, dxop.RayQuery_CandidateTriangleBarycentrics, dxop.RayQuery_CommittedTriangleBarycentrics},
	ir.RayFrontFace:    {0, dxop.RayQuery_CandidateTriangleFrontFace, dxop.RayQuery_CommittedTriangleFrontFace},
	ir.RayHitGroupOffset: {
		0, dxop.RayQuery_CandidateInstanceContributionToHitGroupIndex,
		dxop.RayQuery_CommittedInstanceContributionToHitGroupIndex,
	},
	ir.RayProceduralNonOpaque: {0, dxop.RayQuery_CandidateProceduralPrimitiveNonOpaque},
}

func (l *lowering) lowerRay(v *ir.Value) *ir.Value {
	switch v.GPU() {
	case ir.TraceRay:
		return l.withPayload(dxop.TraceRay, v)
	case ir.CallShader:
		return l.withPayload(dxop.CallShader, v)
	case ir.ReportHit:
		return l.withPayload(dxop.ReportHit, v)
	case ir.QueryStart:
		return l.do(dxop.RayQuery_TraceRayInline, nil, l.flatten(v.Args)...)
	case ir.RayValue:
		return l.rayProperty(v.Type, rayProperties[v.Args[0].Imm][0])
	case ir.QueryValue:
		return l.rayProperty(v.Type, rayProperties[v.Args[1].Imm][1+v.Args[2].Imm], v.Args[0])
	}
	return l.unsupported(v.Type, v.GPU().String())
}

// flatten returns the scalars and handles of several operands.
func (l *lowering) flatten(operands []*ir.Value) (args []*ir.Value) {
	for _, x := range operands {
		if x.Type.Kind == ir.Handle {
			args = append(args, l.handle(x))
		} else {
			args = append(args, l.scalars(x)...)
		}
	}
	return args
}

// withPayload appends an operation whose last operand is the address of a struct.
func (l *lowering) withPayload(op dxop.Op, v *ir.Value) *ir.Value {
	last := len(v.Args) - 1
	if v.Args[last].Type.Elem.Kind != ir.Struct {
		l.failf(v.Pos, "the payload or attributes of %s must be a struct", op.Info().Name)
	}
	payload := l.recordAddress(v.Args[last])
	return l.call(op, payload.Type.Elem, v.Type, append(l.flatten(v.Args[:last]), payload)...)
}

func (l *lowering) rayProperty(t *ir.Type, op dxop.Op, query ...*ir.Value) *ir.Value {
	if op == 0 {
		return l.unsupported(t, "this property of a ray")
	}
	return l.assemble(t, func(i int, scalar *ir.Type) *ir.Value {
		args := slices.Clone(query)
		if t.Kind == ir.Matrix {
			args = append(args, l.Const32(i/t.Elem.Len))
		}
		if t.IsComposite() {
			args = append(args, l.byte(i%max(t.Lanes(), t.Elem.Lanes())))
		}
		return l.call(op, scalar, scalar, args...)
	})
}

// asQueryNumbers returns t with an integer for each ray query, or nil if t is neither a
// query nor an array of them.
func (l *lowering) asQueryNumbers(t *ir.Type) *ir.Type {
	switch {
	case t == nil:
	case t.Kind == ir.Handle && t.Resource.Shape == ir.RayQuery:
		return l.I32
	case t.Kind == ir.Array && l.asQueryNumbers(t.Elem) != nil:
		return l.Array(l.asQueryNumbers(t.Elem), t.Len)
	}
	return nil
}

// lowerRayQueries turns each ray query into the integer that stands for it in DXIL.
func (l *lowering) lowerRayQueries() {
	f := l.Func
	if !slices.ContainsFunc(f.Blocks[0].Instrs, func(v *ir.Value) bool { return l.asQueryNumbers(v.Elem()) != nil }) {
		return
	}
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		l.Builder = b
		for i, arg := range v.Args {
			if t := l.asQueryNumbers(arg.Type); t != nil && !arg.IsLocal() {
				v.Args[i] = l.Zero(t)
			}
		}
		switch numbers := l.asQueryNumbers(v.Elem()); {
		case numbers != nil && v.Op == ir.OpAlloca:
			query := v.Elem().Repeated()
			variable := l.Alloca(v.Name(), numbers)
			l.Store(l.assemble(numbers, func(int, *ir.Type) *ir.Value {
				return l.call(dxop.AllocateRayQuery, nil, l.I32, l.Const32(int(query.Resource.Param)))
			}), variable)
			return variable
		case numbers != nil:
			return l.GEP(numbers, v.Args[0], v.Args[1:]...)
		case l.asQueryNumbers(v.Type) != nil:
			v.Type = l.asQueryNumbers(v.Type)
		case v.GPU() >= ir.QueryStart && v.GPU() <= ir.QueryValue:
			v.Args[0] = l.Load(l.I32, v.Args[0])
		}
		return v
	})
	opt.Promote(f)
	opt.SplitAccesses(f)
}
