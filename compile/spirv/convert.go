package spirv

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// convert changes the form of a value, from or to the plain one.
func (e *emitter) convert(x id, t *ir.Type, from, to form) id {
	byRows := form{rule: from.rule | to.rule, rowMajor: true}
	switch {
	case from.transposes(t):
		return e.transpose(e.convert(x, e.transposed(t), byRows, to), e.transposed(t))
	case to.transposes(t):
		return e.convert(e.transpose(x, t), e.transposed(t), from, byRows)
	case from == to || t.Kind != ir.Struct && e.typeIn(t, from) == e.typeIn(t, to):
		return x
	case isWrapper(t):
		return e.convert(x, t.Elem, from.part(t, 0), to.part(t, 0))
	case from.reshapes(t) || to.reshapes(t):
	case t.Scalar().IsBool() && t.Kind != ir.Matrix:
		wide := e.m.WithScalar(t, e.m.I32)
		if to.rule.has(wideBools) {
			return e.op(spv.OpSelect, wide, x, e.of(e.m.Const(wide, 1)), e.of(e.m.Const(wide, 0)))
		}
		return e.op(spv.OpINotEqual, t, x, e.of(e.m.Const(wide, 0)))
	case e.version >= spv.Version1_4 && !holdsScalar(t, 1):
		return e.raw(spv.OpCopyLogical, e.typeIn(t, to), x)
	}
	parts := make([]id, t.NumParts())
	for i := range parts {
		part := e.raw(spv.OpCompositeExtract, e.typeIn(t.Part(i), from.part(t, i)), x, uint32(i))
		parts[i] = e.convert(part, t.Part(i), from.part(t, i), to.part(t, i))
	}
	return e.raw(spv.OpCompositeConstruct, e.typeIn(t, to), parts...)
}

// transpose turns over a matrix that is an array in SPIR-V.
func (e *emitter) transpose(x id, t *ir.Type) id {
	columns, lanes := make([]id, t.Elem.Len), make([]id, t.Len)
	for j := range columns {
		for i := range lanes {
			lanes[i] = e.op(spv.OpCompositeExtract, t.Scalar(), x, uint32(i), uint32(j))
		}
		columns[j] = e.construct(e.transposed(t).Elem, lanes...)
	}
	return e.construct(e.transposed(t), columns...)
}
