package ir

import (
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/container/intern"
	"github.com/x448/float16"
)

func (m *Module) newConstant(v Value) *Value {
	c := m.values.New(v)
	c.ID = int32(m.numConstants)
	m.numConstants++
	return c
}

// standFor returns a new constant that stands for a symbol or for metadata.
func (m *Module) standFor(s subject, op Op, name string, t *Type) *Value {
	return m.newConstant(Value{Op: op, Type: t, extra: m.extras.New(extra{name: name, subject: s})})
}

// NumConstants returns a bound on the ids of constants, globals and functions.
func (m *Module) NumConstants() int { return m.numConstants }

// leaf interns a constant that has no operands.
func (m *Module) leaf(op Op, t *Type, bits uint64) *Value {
	place := m.constants.Find(intern.Hash(op).With(t.number()<<8).With(bits), func(c *Value) bool {
		return c.Op == op && c.Type == t && c.Imm == bits
	})
	if *place == nil {
		*place = m.newConstant(Value{Op: op, Type: t, Imm: bits})
	}
	return *place
}

// Const returns the integer or float with the given bits, cut to t's width. For a
// vector or matrix type it fills every component.
func (m *Module) Const(t *Type, bits uint64) *Value {
	if t.IsComposite() {
		return m.Aggregate(t, slices.Repeat([]*Value{m.Const(t.Elem, bits)}, t.Len))
	}
	if t.Bits < 64 {
		bits &= 1<<t.Bits - 1
	}
	return m.leaf(OpConst, t, bits)
}

// ConstInt returns the integer n. Types wider than 64 bits sign-extend it.
func (m *Module) ConstInt(t *Type, n int64) *Value { return m.Const(t, uint64(n)) }

// ConstWide returns the integer of 65 to 128 bits with the given halves. An [OpConst] has only 64 bits
// to sign-extend, so any other number is an expression: a bitcast of its halves, truncated if need be.
func (m *Module) ConstWide(t *Type, low, high uint64) *Value {
	mask := ^uint64(0) >> (128 - t.Bits)
	if high &= mask; high == uint64(int64(low)>>63)&mask {
		return m.Const(t, low)
	}
	halves := m.Aggregate(m.Vector(m.I64, 2), []*Value{m.Const(m.I64, low), m.Const(m.I64, high)})
	whole := m.ConstExpr(Value{Op: OpBitcast, Type: m.Int(128), Args: []*Value{halves}})
	if whole.Type == t {
		return whole
	}
	return m.ConstExpr(Value{Op: OpTrunc, Type: t, Args: []*Value{whole}})
}

// Const32 returns n as an i32.
func (m *Module) Const32(n int) *Value {
	if n < 0 || n >= len(m.small) {
		return m.Const(m.I32, uint64(n))
	}
	if m.small[n] == nil {
		m.small[n] = m.Const(m.I32, uint64(n))
	}
	return m.small[n]
}

// ConstBool returns true or false.
func (m *Module) ConstBool(b bool) *Value {
	if b {
		return m.Const(m.Bool, 1)
	}
	return m.Const(m.Bool, 0)
}

// ConstFloat returns the value of t nearest to x.
func (m *Module) ConstFloat(t *Type, x float64) *Value { return m.Const(t, t.Scalar().FloatBits(x)) }

// FloatBits returns the bits of the value of the float type t that is nearest to x.
func (t *Type) FloatBits(x float64) uint64 {
	switch {
	case t.Kind == BFloat && math.IsNaN(x): // rounding could carry out of its payload
		return uint64(math.Float32bits(float32(x))>>16 | 0x40)
	case t.Kind == BFloat:
		bits := uint64(math.Float32bits(roundToOdd(x)))
		return (bits + 0x7fff + bits>>16&1) >> 16
	case t.Bits == 16:
		return uint64(float16.Fromfloat32(roundToOdd(x)))
	case t.Bits == 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// roundToOdd narrows x so that rounding it again gives the result of rounding once.
func roundToOdd(x float64) float32 {
	near := float32(x)
	bits := math.Float32bits(near)
	switch {
	case bits&1 == 1 || math.IsNaN(x) || float64(near) == x:
		return near
	case math.Abs(float64(near)) < math.Abs(x):
		return math.Float32frombits(bits + 1)
	}
	return math.Float32frombits(bits - 1)
}

// Zero returns the zero of any type.
func (m *Module) Zero(t *Type) *Value {
	if t.Kind == Int || t.Kind == Float || t.Kind == BFloat {
		return m.Const(t, 0)
	}
	return m.leaf(OpZero, t, 0)
}

// Undef returns the undefined value of a type.
func (m *Module) Undef(t *Type) *Value { return m.leaf(OpUndef, t, 0) }

// Poison returns the poison value of a type.
func (m *Module) Poison(t *Type) *Value { return m.leaf(OpPoison, t, 0) }

// Absent returns the stand-in for an optional operand that was left out.
func (m *Module) Absent() *Value { return m.leaf(OpAbsent, m.Void, 0) }

// Aggregate returns the composite constant with the given parts, and keeps the slice.
func (m *Module) Aggregate(t *Type, parts []*Value) *Value {
	return m.ConstExpr(Value{Op: OpAggregate, Type: t, Args: parts})
}

// ConstExpr interns a constant that has operands, all of them constants.
func (m *Module) ConstExpr(v Value) *Value {
	hash := intern.Hash(v.Op).With(v.Type.number() << 8).With(v.Elem().number()).WithText(v.Name())
	for _, arg := range v.Args {
		hash = hash.With(uint64(arg.ID))
	}
	for _, index := range v.Indices() {
		hash = hash.With(uint64(index))
	}
	place := m.constants.Find(hash, func(c *Value) bool {
		return c.Op == v.Op && c.Type == v.Type && c.Elem() == v.Elem() && c.Flags == v.Flags && c.Imm == v.Imm &&
			c.Name() == v.Name() && slices.Equal(c.Args, v.Args) && slices.Equal(c.Indices(), v.Indices())
	})
	if *place == nil {
		*place = m.newConstant(v)
	}
	return *place
}

// ConstPart returns part i of a composite constant, or nil if v is not plainly one.
func (m *Module) ConstPart(v *Value, i int) *Value {
	switch v.Op {
	case OpAggregate:
		return v.Args[i]
	case OpZero:
		return m.Zero(v.Type.Part(i))
	case OpUndef, OpPoison:
		return m.leaf(v.Op, v.Type.Part(i), 0)
	}
	return nil
}

// Int64 returns an integer constant, sign-extended.
func (v *Value) Int64() int64 {
	shift := max(64-v.Type.Bits, 0)
	return int64(v.Imm) << shift >> shift
}

// Float64 returns a float constant.
func (v *Value) Float64() float64 {
	switch {
	case v.Type.Kind == BFloat:
		return float64(math.Float32frombits(uint32(v.Imm) << 16))
	case v.Type.Bits == 16:
		return float64(float16.Frombits(uint16(v.Imm)).Float32())
	case v.Type.Bits == 32:
		return float64(math.Float32frombits(uint32(v.Imm)))
	}
	return math.Float64frombits(v.Imm)
}

// IsZero reports whether v is a constant whose bits are all zero.
func (v *Value) IsZero() bool {
	if v.Op == OpAggregate {
		return !slices.ContainsFunc(v.Args, func(part *Value) bool { return !part.IsZero() })
	}
	return v.Op == OpZero || v.Op == OpConst && v.Imm == 0
}

// Lane returns the lane of its two operands, counted together, that a shuffle puts
// at position i, or -1 if that is undefined.
func (v *Value) Lane(i int) int {
	switch mask := v.Args[2]; {
	case mask.Op == OpZero:
		return 0
	case mask.Op == OpAggregate && mask.Args[i].Op == OpConst:
		return int(mask.Args[i].Imm)
	}
	return -1
}
