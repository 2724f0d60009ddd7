package bitcode

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/bitstream"
	"github.com/gpuobj/gpuobj/container"
)

// constantReader is the state of a block of constants. One that may refer to later
// ones waits until the block ends.
type constantReader struct {
	*reader
	waiting map[int]waitingConstant // by number
	depth   int
}

type waitingConstant struct {
	code   int
	typ    *ir.Type
	fields []uint64
}

func (r *reader) constants() {
	c := constantReader{reader: r, waiting: map[int]waitingConstant{}}
	first, t := len(r.values), r.m.I32
	r.records(func() {
		if r.Code == constType {
			if t = r.typ(); t.Kind != ir.Token || !r.current {
				r.storable(t)
			}
			return
		}
		v := r.simpleConstant(t)
		if v == nil && r.Code == constAggregate && !slices.ContainsFunc(r.fields, c.isAhead) {
			v = c.build(t)
		} else if v == nil {
			c.waiting[len(r.values)] = waitingConstant{r.Code, t, slices.Clone(r.fields)}
		}
		r.addValue(v)
	})
	for id := first; id < len(r.values); id++ {
		c.resolve(id)
	}
}

// simpleConstant returns nil for a constant that has operands.
func (r *reader) simpleConstant(t *ir.Type) *ir.Value {
	isNumber := r.Code == constInteger || r.Code == constWideInteger || r.Code == constFloat
	if isNumber && r.current && t.Kind == ir.Vector { // from LLVM 23, one number may stand for every lane
		r.spend(t.Len)
		return r.m.Aggregate(t, slices.Repeat([]*ir.Value{r.simpleConstant(t.Elem)}, t.Len))
	}
	switch r.Code {
	case constNull:
		return r.m.Zero(t)
	case constUndef:
		return r.m.Undef(t)
	case constPoison:
		return r.m.Poison(t)
	case constInteger:
		r.expectType(t.Kind == ir.Int)
		return r.m.ConstInt(t, bitstream.Unsign(r.field()))
	case constWideInteger:
		return r.wideInteger(t)
	case constFloat:
		r.expectType(t.Kind == ir.Float || t.Kind == ir.BFloat)
		return r.m.Const(t, r.field())
	case constString, constCString, constData:
		if r.Code == constCString {
			r.fields = append(r.fields, 0)
		}
		r.expectType((t.Kind == ir.Array || t.Kind == ir.Vector) && t.Elem.Bits > 0 && t.Len == len(r.fields))
		return r.numbers(t)
	case constAsm:
		return r.inlineAsm(t)
	}
	return nil
}

// numbers returns the array or vector whose elements are the record's fields.
func (r *reader) numbers(t *ir.Type) *ir.Value {
	if t.Kind == ir.Array && t.Elem.IsDatum() && !r.forCompiler {
		packed := make([]byte, 0, t.Len*t.Elem.Bits/8)
		for _, bits := range r.fields {
			packed = t.Elem.AppendDatum(packed, bits)
		}
		return r.m.Data(t, string(packed))
	}
	elements := make([]*ir.Value, t.Len)
	for i, bits := range r.fields {
		elements[i] = r.m.Const(t.Elem, bits)
	}
	return r.m.Aggregate(t, elements)
}

func (r *reader) expectType(ok bool) {
	if !ok {
		r.failf("a value has the wrong type for record %d", r.Code)
	}
}

func (r *reader) wideInteger(t *ir.Type) *ir.Value {
	r.expectType(t.Kind == ir.Int && t.Bits > 64)
	low := bitstream.Unsign(r.field())
	if r.forCompiler && t.Bits <= 128 {
		return r.m.ConstWide(t, uint64(low), uint64(bitstream.Unsign(r.optional())))
	}
	for bits := 64; bits < t.Bits && (low < 0 || r.more()); bits += 64 {
		mask := int64(1)<<min(t.Bits-bits, 64) - 1
		if bitstream.Unsign(r.optional()) != low>>63&mask {
			r.failf("a constant of type i%d needs more than 64 bits, which is not supported", t.Bits)
		}
	}
	return r.m.ConstInt(t, low)
}

func (c *constantReader) isAhead(id uint64) bool {
	return id >= uint64(len(c.values)) || c.values[id] == nil
}

func (c *constantReader) resolve(id int) *ir.Value {
	if v := c.values[id]; v != nil {
		return v
	}
	record, ok := c.waiting[id]
	if c.depth++; !ok || container.SyntaxDepth.Check(c.depth) != nil {
		c.failf("a constant contains itself, or is nested too deeply")
	}
	delete(c.waiting, id)
	code, fields := c.Code, c.fields
	c.Code, c.fields = record.code, record.fields
	c.values[id] = c.build(record.typ)
	c.Code, c.fields = code, fields
	c.depth--
	return c.values[id]
}

// build returns the constant with operands that the current record describes.
func (c *constantReader) build(t *ir.Type) *ir.Value {
	v := c.composite(t)
	if fault := v.TypeFault(); fault != "" {
		c.failf("constant %s: %s", v.Op, fault)
	}
	made := c.m.ConstExpr(v)
	if v.IsZero() { // or shared parts would make later tests exponential
		made = c.m.Zero(v.Type)
	}
	c.measure(made)
	return made
}

func (r *reader) measure(v *ir.Value) {
	var tallest int32
	for _, arg := range v.Args {
		if len(arg.Args) > 0 {
			tallest = max(tallest, 1, r.heights[arg])
		}
	}
	if height := r.above(tallest); height > 1 {
		r.heights[v] = height
	}
}

func (c *constantReader) operand() *ir.Value {
	v := c.resolve(c.index(c.field(), len(c.values), "constant"))
	if v.IsLocal() || v.Op == ir.OpAsm {
		c.failf("a constant uses a value that is not constant")
	}
	return v
}

func (c *constantReader) typedOperand() *ir.Value {
	t, v := c.typ(), c.operand()
	c.expectType(v.Type == t || c.current) // LLVM no longer reads the type, and Zig gives that of the result
	return v
}

func (c *constantReader) composite(t *ir.Type) ir.Value {
	v := ir.Value{Type: t}
	switch c.Code {
	case constAggregate:
		c.expectType(!t.Opaque)
		for v.Op, v.Args = ir.OpAggregate, make([]*ir.Value, 0, len(c.fields)); c.more(); {
			v.Args = append(v.Args, c.operand())
		}
	case constBinary:
		v.Op, v.Args = c.binaryOp(c.field(), t), []*ir.Value{c.operand(), c.operand()}
		v.Flags = c.flags(v.Op)
	case constCast:
		v.Op, v.Args = c.castOp(), []*ir.Value{c.typedOperand()}
	case constGEP, constInBoundsGEP, constFlaggedGEP:
		c.gep(&v)
	case constSelect:
		v.Op, v.Args = ir.OpSelect, []*ir.Value{c.operand(), c.operand(), c.operand()}
	case constExtractElement:
		v.Op, v.Args = ir.OpExtractElement, []*ir.Value{c.typedOperand(), c.typedOperand()}
	case constInsertElement:
		v.Op, v.Args = ir.OpInsertElement, []*ir.Value{c.operand(), c.operand(), c.typedOperand()}
	case constShuffle:
		v.Op, v.Args = ir.OpShuffle, []*ir.Value{c.operand(), c.operand(), c.operand()}
	case constShuffleTyped:
		v.Op, v.Args = ir.OpShuffle, []*ir.Value{c.typedOperand(), c.operand(), c.operand()}
	case constCompare:
		v.Args = []*ir.Value{c.typedOperand(), c.operand()}
		c.comparison(&v)
	case constBlockAddress:
		c.failf("the address of a block is not supported")
	default:
		c.unsupported("constant")
	}
	return v
}

func (c *constantReader) gep(v *ir.Value) {
	if v.Op = ir.OpGEP; len(c.fields)%2 == 1 || c.Code == constFlaggedGEP {
		v.SetElem(c.typ())
	}
	switch c.Code {
	case constFlaggedGEP:
		v.Flags = c.flags(ir.OpGEP)
	case constInBoundsGEP:
		v.Flags = ir.InBounds
	}
	for v.Args = []*ir.Value{c.typedOperand()}; c.more(); {
		v.Args = append(v.Args, c.typedOperand())
	}
	if v.Elem() == nil {
		v.SetElem(c.pointee(v.Args[0].Type))
	}
	c.expectType(c.m.GEPType(v.Elem(), v.Args) == v.Type)
}

func (r *reader) binaryOp(opcode uint64, t *ir.Type) ir.Op {
	op := ir.OpAdd + ir.Op(r.index(opcode, int(ir.OpFAdd-ir.OpAdd), "binary operation"))
	if t.Scalar().Kind == ir.Int {
		return op
	}
	r.expectType(opcode < uint64(len(floatOps)) && floatOps[opcode].IsBinary())
	return floatOps[opcode]
}

func (r *reader) castOp() ir.Op {
	return ir.OpTrunc + ir.Op(r.index(r.field(), int(ir.OpAddrSpaceCast-ir.OpTrunc)+1, "cast"))
}

// comparison reads a predicate, which decides the operation.
func (r *reader) comparison(v *ir.Value) {
	v.Op, v.Imm = ir.OpICmp, uint64(r.index(r.field(), int(ir.SLE)+1, "predicate"))
	if v.Predicate() <= ir.FTrue {
		v.Op = ir.OpFCmp
	}
}

// flags reads op's optional field of flags.
func (r *reader) flags(op ir.Op) (flags ir.Flags) {
	field := r.optional()
	if field == 0 {
		return 0
	}
	bits := flagBits(op)
	if r.current {
		bits = currentFlagBits(op)
	}
	for bit, meaning := range bits {
		if field>>bit&1 != 0 {
			flags |= meaning
		}
	}
	return flags
}
