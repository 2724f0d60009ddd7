package dxil

import (
	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/internal/layout"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/dxbc"
)

// systemOps gives the operation that reads each system value that has no register.
var systemOps = [dxbc.SemanticInvalid]dxop.Op{
	dxbc.SemanticOutputControlPointID:  dxop.OutputControlPointID,
	dxbc.SemanticDomainLocation:        dxop.DomainLocation,
	dxbc.SemanticPrimitiveID:           dxop.PrimitiveID,
	dxbc.SemanticGSInstanceID:          dxop.GSInstanceID,
	dxbc.SemanticSampleIndex:           dxop.SampleIndex,
	dxbc.SemanticCoverage:              dxop.Coverage,
	dxbc.SemanticInnerCoverage:         dxop.InnerCoverage,
	dxbc.SemanticDispatchThreadID:      dxop.ThreadId,
	dxbc.SemanticGroupID:               dxop.GroupId,
	dxbc.SemanticGroupIndex:            dxop.FlattenedThreadIdInGroup,
	dxbc.SemanticGroupThreadID:         dxop.ThreadIdInGroup,
	dxbc.SemanticViewID:                dxop.ViewID,
	dxbc.SemanticStartVertexLocation:   dxop.StartVertexLocation,
	dxbc.SemanticStartInstanceLocation: dxop.StartInstanceLocation,
}

// elementAt returns the element that an address lies in, or nil after an error.
func (l *lowering) elementAt(a address) *signature.Element {
	if l.entry == nil || l.entry.rows[a.root.Global()] == nil {
		l.failf(l.Pos, "this is not an input or output of the entry point that can be read")
		return nil
	}
	return l.entry.rows[a.root.Global()][0].Element
}

// readComponents builds a t from the components at a. Each is read by an operation that
// takes the element's id, a row, a column and then the last arguments.
func (l *lowering) readComponents(op dxop.Op, e *signature.Element, a address, t *ir.Type, last ...*ir.Value) *ir.Value {
	stored := l.types.inRegister(e.Scalar())
	return l.assemble(t, func(i int, scalar *ir.Type) *ir.Value {
		row, column := a.lane(i).divide(layout.Row)
		return l.convert(l.pick(column, 4, e.Cols, func(column int) *ir.Value {
			if e.Role == signature.Outside || e.Role == signature.Shadow {
				return l.systemValue(e, column)
			}
			return l.call(op, stored, stored, append(l.component(a, row, column), last...)...)
		}), scalar)
	})
}

// component returns the id, row and column that name a place in the variable at a.
func (l *lowering) component(a address, row offset, column int) []*ir.Value {
	rows := l.entry.rows[a.root.Global()]
	start := rows[0]
	switch {
	case row.terms == nil && (row.constant < 0 || row.constant >= len(rows)) || column >= start.Cols:
		l.failf(l.Pos, "this index is outside the semantic %s", start.Name)
	case row.terms == nil:
		start, row = rows[row.constant], offset{}
	}
	return []*ir.Value{l.Const32(start.ID), l.sum(row.add(start.row), 1), l.byte(column)}
}

func (l *lowering) loadStage(a address, t *ir.Type) *ir.Value {
	e := l.elementAt(a)
	switch {
	case e == nil:
		return l.Undef(t)
	case e.Point == signature.DomainIn:
		return l.readComponents(dxop.LoadPatchConstant, e, a, t)
	case e.Point == signature.HullPointOut && l.Func == l.entry.PatchFunc:
		return l.readComponents(dxop.LoadOutputControlPoint, e, a, t, a.vertex)
	case a.root.Type.Space == ir.SpaceOutput:
		return l.unsupported(t, "reading "+e.Point.String())
	case e.Point == signature.PixelIn:
		a.vertex = nil
	}
	return l.readComponents(dxop.LoadInput, e, a, t, l.word(a.vertex))
}

func (l *lowering) systemValue(e *signature.Element, column int) *ir.Value {
	switch op, t := systemOps[e.Kind], e.Scalar(); op {
	case 0: // a pixel's primitive was not culled
		return l.Zero(t)
	case dxop.DomainLocation:
		if column == 2 && l.entry.domain() != dxbc.DomainTri {
			return l.Zero(t)
		}
		return l.convert(l.call(op, l.F32, l.F32, l.byte(column)), t)
	case dxop.ThreadId, dxop.GroupId, dxop.ThreadIdInGroup:
		return l.fromWord(l.call(op, l.I32, l.I32, l.Const32(column)), t)
	default:
		return l.fromWord(l.call(op, l.I32, l.I32), t)
	}
}

func (l *lowering) storeStage(a address, value *ir.Value) *ir.Value {
	if isIndexList(a.root.Global()) {
		if value.Type != a.root.Global().Content.Elem {
			l.failf(l.Pos, "the indices of a primitive must be written all at once")
		}
		indices := l.padded(l.convertAll(l.scalars(value), l.I32), 3, l.I32)
		return l.do(dxop.EmitIndices, nil, append([]*ir.Value{a.vertex}, indices...)...)
	}
	e := l.elementAt(a)
	if e == nil {
		return nil
	}
	op, last := dxop.StoreOutput, []*ir.Value(nil)
	switch e.Point {
	case signature.PatchOut:
		op = dxop.StorePatchConstant
	case signature.MeshOut:
		op, last = dxop.StoreVertexOutput, []*ir.Value{a.vertex}
	case signature.MeshPrimitiveOut:
		op, last = dxop.StorePrimitiveOutput, []*ir.Value{a.vertex}
	}
	stored := l.types.inRegister(e.Scalar())
	for i, x := range opt.Parts(l.Builder, value) {
		row, column := a.lane(i).divide(layout.Row)
		switch {
		case x.IsUndefined():
		case column.terms != nil:
			l.unsupported(x.Type, "writing a component of an output that is chosen at run time")
		case row.terms != nil && e.Point == signature.PixelOut:
			l.failf(l.Pos, "the outputs of a pixel shader cannot be indexed at run time")
		default:
			l.do(op, stored, append(append(l.component(a, row, column.constant/4), l.convert(x, stored)), last...)...)
		}
	}
	return nil
}

func (l *lowering) lowerPixel(v *ir.Value) *ir.Value {
	if v.GPU() == ir.RenderTargetSamplePosition {
		return l.samplePosition(v.Type, dxop.RenderTargetGetSamplePosition, l.word(v.Args[0]))
	}
	if !l.isTraceable(v.Args[0]) || v.Args[0].Root().Type.Space != ir.SpaceInput {
		l.failf(v.Pos, "only an input of the shader, or a copy of one, can be read at another position or vertex")
		return v
	}
	a := l.trace(v.Args[0], v.Type)
	e := l.elementAt(a)
	if e == nil {
		return v
	}
	switch atVertex := v.GPU() == ir.AttributeAtVertex; {
	case atVertex != (e.Interpolation == dxbc.InterpolateConstant):
		l.failf(v.Pos, "%s must be nointerpolation to be read at a vertex, and interpolated to be evaluated", e.Name)
	case e.Kind == dxbc.SemanticPosition:
		l.failf(v.Pos, "SV_Position cannot be evaluated at another position")
	}
	op, last := dxop.EvalCentroid, l.convertAll(l.flatten(v.Args[1:]), l.I32)
	switch v.GPU() {
	case ir.EvalSample:
		op = dxop.EvalSampleIndex
	case ir.EvalSnapped:
		op = dxop.EvalSnapped
	case ir.AttributeAtVertex:
		op, last = dxop.AttributeAtVertex, []*ir.Value{l.byte(l.immediate(v.Args[1], "the vertex", 3))}
	}
	return l.evaluateParts(op, e, a, v.Type, last)
}

func (l *lowering) evaluateParts(op dxop.Op, e *signature.Element, a address, t *ir.Type, last []*ir.Value) *ir.Value {
	if !t.IsAggregate() {
		return l.readComponents(op, e, a, t, last...)
	}
	parts := make([]*ir.Value, t.NumParts())
	for i := range parts {
		part := a
		l.step(&part, l.Const32(i))
		parts[i] = l.evaluateParts(op, e, part, t.Part(i), last)
	}
	return l.Construct(t, parts...)
}

// lowerPrimitive lowers the operations of geometry and amplification shaders.
func (l *lowering) lowerPrimitive(v *ir.Value) *ir.Value {
	switch v.GPU() {
	case ir.EmitVertex:
		return l.do(dxop.EmitStream, nil, l.byte(l.immediate(v.Args[0], "the stream", 4)))
	case ir.CutStrip:
		return l.do(dxop.CutStream, nil, l.byte(l.immediate(v.Args[0], "the stream", 4)))
	case ir.DispatchMesh:
		if l.entry != nil {
			l.entry.payloadSize = l.recordSize(v.Operand("payload").Type.Elem)
		}
		return l.withPayload(dxop.DispatchMesh, v)
	}
	return l.unsupported(v.Type, v.GPU().String())
}
