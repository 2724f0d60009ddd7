package spirv

import (
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// plainOps are the instructions that have a SPIR-V twin, with the twin for booleans second.
var plainOps = [ir.NumOps][2]spv.Op{
	ir.OpAdd: {spv.OpIAdd, spv.OpLogicalNotEqual}, ir.OpSub: {spv.OpISub, spv.OpLogicalNotEqual},
	ir.OpMul:  {spv.OpIMul, spv.OpLogicalAnd},
	ir.OpUDiv: {spv.OpUDiv}, ir.OpSDiv: {spv.OpSDiv}, ir.OpURem: {spv.OpUMod}, ir.OpSRem: {spv.OpSRem},
	ir.OpShl: {spv.OpShiftLeftLogical}, ir.OpLShr: {spv.OpShiftRightLogical}, ir.OpAShr: {spv.OpShiftRightArithmetic},
	ir.OpAnd: {spv.OpBitwiseAnd, spv.OpLogicalAnd}, ir.OpOr: {spv.OpBitwiseOr, spv.OpLogicalOr},
	ir.OpXor:  {spv.OpBitwiseXor, spv.OpLogicalNotEqual},
	ir.OpFAdd: {spv.OpFAdd}, ir.OpFSub: {spv.OpFSub}, ir.OpFMul: {spv.OpFMul}, ir.OpFDiv: {spv.OpFDiv},
	ir.OpFRem: {spv.OpFRem}, ir.OpFNeg: {spv.OpFNegate},
	ir.OpSExt: {spv.OpSConvert}, ir.OpFPTrunc: {spv.OpFConvert}, ir.OpFPExt: {spv.OpFConvert},
	ir.OpFPToUI: {spv.OpConvertFToU}, ir.OpFPToSI: {spv.OpConvertFToS},
	ir.OpUIToFP: {spv.OpConvertUToF}, ir.OpSIToFP: {spv.OpConvertSToF},
}

var comparisons = [...]spv.Op{
	ir.FOEQ: spv.OpFOrdEqual, ir.FONE: spv.OpFOrdNotEqual, ir.FUEQ: spv.OpFUnordEqual, ir.FUNE: spv.OpFUnordNotEqual,
	ir.FOGT: spv.OpFOrdGreaterThan, ir.FOGE: spv.OpFOrdGreaterThanEqual,
	ir.FOLT: spv.OpFOrdLessThan, ir.FOLE: spv.OpFOrdLessThanEqual,
	ir.FUGT: spv.OpFUnordGreaterThan, ir.FUGE: spv.OpFUnordGreaterThanEqual,
	ir.FULT: spv.OpFUnordLessThan, ir.FULE: spv.OpFUnordLessThanEqual,
	ir.EQ: spv.OpIEqual, ir.NE: spv.OpINotEqual,
	ir.UGT: spv.OpUGreaterThan, ir.UGE: spv.OpUGreaterThanEqual, ir.ULT: spv.OpULessThan, ir.ULE: spv.OpULessThanEqual,
	ir.SGT: spv.OpSGreaterThan, ir.SGE: spv.OpSGreaterThanEqual, ir.SLT: spv.OpSLessThan, ir.SLE: spv.OpSLessThanEqual,
}

// compute emits an instruction that only turns values into a value.
func (e *emitter) compute(v *ir.Value) id {
	switch x := v.Args; {
	case v.Op == ir.OpConstruct:
		return e.construct(v.Type, e.ofAll(x)...)
	case v.Op == ir.OpFreeze:
		return e.of(x[0])
	case v.Op == ir.OpICmp || v.Op == ir.OpFCmp:
		return e.compare(v)
	case v.Op == ir.OpSelect:
		return e.choose(v.Type, x[0].Type, e.of(x[0]), e.of(x[1]), e.of(x[2]))
	case v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement:
		return e.accessLane(v)
	case v.Op == ir.OpInsertValue:
		path := literalPath(v.Type, v.Indices())
		if len(path) == 0 {
			return e.of(x[1])
		}
		return e.op(spv.OpCompositeInsert, v.Type, append([]uint32{e.of(x[1]), e.of(x[0])}, path...)...)
	case v.Op == ir.OpShuffle:
		return e.shuffle(v)
	case v.Op.IsCast() && v.Type.Kind != ir.Pointer:
		return e.cast(v)
	case v.Op == ir.OpXor && x[1] == e.m.Const(v.Type, math.MaxUint64):
		return e.op([...]spv.Op{spv.OpNot, spv.OpLogicalNot}[bit(v.Type.Scalar().IsBool())], v.Type, e.of(x[0]))
	case v.Op == ir.OpSub && x[0].IsZero() && !v.Type.Scalar().IsBool():
		return e.op(spv.OpSNegate, v.Type, e.of(x[1]))
	case v.Op == ir.OpUDiv || v.Op == ir.OpURem:
		t := e.unsigned(v.Type)
		return e.bitcast(e.op(plainOps[v.Op][0], t, e.as(x[0], t), e.as(x[1], t)), t, v.Type)
	}
	op := plainOps[v.Op][bit(v.Type.Scalar().IsBool())]
	if op == 0 {
		e.failf(v.Pos, "this %v is not supported in SPIR-V", v.Op)
	}
	return e.keepPrecise(e.op(op, v.Type, e.ofAll(v.Args)...))
}

// keepPrecise stops the driver from fusing or reordering the arithmetic of a precise instruction.
func (e *emitter) keepPrecise(result id) id {
	if e.v.Flags&ir.Precise != 0 && e.v.Type.Scalar().Kind == ir.Float {
		e.decorate(result, spv.DecorationNoContraction)
	}
	return result
}

// unsigned returns the type that SPIR-V's unsigned operations insist on.
func (e *emitter) unsigned(t *ir.Type) *ir.Type {
	if t.Scalar().Sign != ir.Signed {
		return t
	}
	return e.m.WithScalar(t, e.m.Int(t.Scalar().Bits))
}

// bitcast emits nothing for types that SPIR-V does not tell apart.
func (e *emitter) bitcast(x id, from, to *ir.Type) id {
	if e.typeID(from) == e.typeID(to) {
		return x
	}
	return e.op(spv.OpBitcast, to, x)
}

func (e *emitter) as(x *ir.Value, t *ir.Type) id { return e.bitcast(e.of(x), x.Type, t) }

// resize truncates or zero-extends an integer.
func (e *emitter) resize(x id, from, to *ir.Type) id {
	switch fromBits, toBits := from.Scalar().Bits, to.Scalar().Bits; {
	case fromBits == toBits:
		return e.bitcast(x, from, to)
	case fromBits > toBits && to.Scalar().Sign == ir.Signed:
		return e.op(spv.OpSConvert, to, x)
	}
	return e.bitcast(e.op(spv.OpUConvert, e.unsigned(to), x), e.unsigned(to), to)
}

func (e *emitter) cast(v *ir.Value) id {
	x, from, to := e.of(v.Args[0]), v.Args[0].Type, v.Type
	switch {
	case v.Op == ir.OpBitcast:
		return e.bitcast(x, from, to)
	case from.Scalar().IsBool():
		one := int64(1)
		if v.Op == ir.OpSExt || v.Op == ir.OpSIToFP {
			one = -1
		}
		yes := e.m.ConstInt(to, one)
		if to.Scalar().Kind == ir.Float {
			yes = e.m.ConstFloat(to, float64(one))
		}
		return e.op(spv.OpSelect, to, x, e.of(yes), e.of(e.m.Const(to, 0)))
	case to.Scalar().IsBool() && v.Op == ir.OpTrunc:
		lowest := e.op(spv.OpBitwiseAnd, from, x, e.of(e.m.Const(from, 1)))
		return e.op(spv.OpINotEqual, to, lowest, e.of(e.m.Const(from, 0)))
	case v.Op == ir.OpTrunc || v.Op == ir.OpZExt:
		return e.resize(x, from, to)
	case v.Op == ir.OpFPToUI:
		return e.bitcast(e.op(spv.OpConvertFToU, e.unsigned(to), x), e.unsigned(to), to)
	case plainOps[v.Op][0] == 0 || to.Scalar().IsBool():
		e.failf(v.Pos, "this %v is not supported in SPIR-V", v.Op)
	}
	return e.op(plainOps[v.Op][0], to, x)
}

func (e *emitter) compare(v *ir.Value) id {
	x, y, t := e.of(v.Args[0]), e.of(v.Args[1]), v.Args[0].Type
	switch p := v.Predicate(); {
	case p == ir.FFalse || p == ir.FTrue:
		return e.of(e.m.Const(v.Type, uint64(p&1)))
	case p == ir.FUNO || p == ir.FORD:
		unordered := e.op(spv.OpIsNan, v.Type, x)
		if x != y {
			unordered = e.op(spv.OpLogicalOr, v.Type, unordered, e.op(spv.OpIsNan, v.Type, y))
		}
		if p == ir.FORD {
			return e.op(spv.OpLogicalNot, v.Type, unordered)
		}
		return unordered
	case !t.Scalar().IsBool():
	case p == ir.EQ:
		return e.op(spv.OpLogicalEqual, v.Type, x, y)
	case p == ir.NE:
		return e.op(spv.OpLogicalNotEqual, v.Type, x, y)
	default:
		wide := e.m.WithScalar(t, e.m.I32)
		yes, no := e.of(e.m.ConstInt(wide, -1)), e.of(e.m.Const(wide, 0))
		x, y = e.op(spv.OpSelect, wide, x, yes, no), e.op(spv.OpSelect, wide, y, yes, no)
	}
	return e.op(comparisons[v.Predicate()], v.Type, x, y)
}

// choose emits a select. Before SPIR-V 1.4, its condition must have a lane for each of the result's.
func (e *emitter) choose(t, conditionType *ir.Type, condition, x, y id) id {
	switch {
	case e.version >= spv.Version1_4 || conditionType.IsComposite() || !t.IsComposite():
	case t.Kind == ir.Vector:
		condition = e.construct(e.m.WithScalar(t, e.m.Bool), slices.Repeat([]id{condition}, t.Len)...)
	default:
		parts := make([]id, t.NumParts())
		for i := range parts {
			parts[i] = e.choose(t.Part(i), conditionType, condition, e.extract(x, t, i), e.extract(y, t, i))
		}
		return e.construct(t, parts...)
	}
	return e.op(spv.OpSelect, t, condition, x, y)
}

// construct builds a composite. A scalar is its own one part.
func (e *emitter) construct(t *ir.Type, parts ...id) id {
	if !t.IsComposite() || isWrapper(t) {
		return parts[0]
	}
	return e.op(spv.OpCompositeConstruct, t, parts...)
}

// extract returns part i of x, which is a t. A scalar is its own one part.
func (e *emitter) extract(x id, t *ir.Type, i int) id {
	if !t.IsComposite() || isWrapper(t) {
		return x
	}
	return e.op(spv.OpCompositeExtract, t.Part(i), x, uint32(i))
}

// eachLane builds a scalar or vector from a computation on each lane of some operands.
func (e *emitter) eachLane(t *ir.Type, operands []*ir.Value, compute func(lanes []id) id) id {
	results := make([]id, t.Lanes())
	for i := range results {
		lanes := e.ofAll(operands)
		for j, operand := range operands {
			lanes[j] = e.extract(lanes[j], operand.Type, i)
		}
		results[i] = compute(lanes)
	}
	return e.construct(t, results...)
}

// literalPath returns the SPIR-V indices of a part of a t.
func literalPath(t *ir.Type, indices []uint32) (path []uint32) {
	for _, i := range indices {
		if !isWrapper(t) {
			path = append(path, i)
		}
		t = t.Part(int(i))
	}
	return path
}

func (e *emitter) extractValue(v *ir.Value) value {
	var x value
	t, indices := v.Args[0].Type, v.Indices()
	if v.Args[0].IsLocal() {
		x = e.values[v.Args[0].ID]
	} else {
		x.id = e.of(v.Args[0])
	}
	if x.part != nil {
		x, t, indices = value{id: x.part(int(indices[0]))}, t.Part(int(indices[0])), indices[1:]
	}
	if len(indices) > 1 && x.form.reshapes(t) {
		x = value{id: e.convert(x.id, t, x.form, form{})}
	}
	path := literalPath(t, indices)
	for _, i := range indices {
		if x.place != nil {
			x.place = e.step(x.place, t, e.m.Const32(int(i)))
		}
		x.form, t = x.form.part(t, int(i)), t.Part(int(i))
	}
	if x.place == nil && len(path) > 0 {
		x.id = e.relax(e.raw(spv.OpCompositeExtract, e.typeIn(t, x.form), append([]uint32{x.id}, path...)...), t)
	}
	return x
}

func (e *emitter) accessLane(v *ir.Value) id {
	vector, index := v.Args[0], v.Args[len(v.Args)-1]
	inserts := v.Op == ir.OpInsertElement
	switch {
	case isWrapper(vector.Type):
		return e.of(v.Args[bit(inserts)])
	case index.Op != ir.OpConst && inserts:
		return e.op(spv.OpVectorInsertDynamic, v.Type, e.ofAll(v.Args)...)
	case index.Op != ir.OpConst:
		return e.op(spv.OpVectorExtractDynamic, v.Type, e.ofAll(v.Args)...)
	case index.Imm >= uint64(vector.Type.Len):
		return e.of(e.m.Undef(v.Type))
	case inserts:
		return e.op(spv.OpCompositeInsert, v.Type, e.of(v.Args[1]), e.of(vector), uint32(index.Imm))
	}
	return e.extract(e.of(vector), vector.Type, int(index.Imm))
}

func (e *emitter) shuffle(v *ir.Value) id {
	x, y := v.Args[0], v.Args[1]
	if y.IsUndefined() {
		y = x
	}
	operands := []uint32{e.of(x), e.of(y)}
	for i := range v.Type.Len {
		operands = append(operands, uint32(max(v.Lane(i), 0)))
	}
	if !isWrapper(x.Type) && !isWrapper(v.Type) {
		return e.op(spv.OpVectorShuffle, v.Type, operands...)
	}
	lanes := operands[2:]
	for i, lane := range lanes {
		lanes[i] = e.extract(operands[int(lane)/x.Type.Len], x.Type, int(lane)%x.Type.Len)
	}
	return e.construct(v.Type, lanes...)
}
