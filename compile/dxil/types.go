package dxil

import (
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// types turns the IR's types into DXIL's, which have no signs, matrices or minimum precision.
type types struct {
	*ir.Module
	values, records, linkeds map[*ir.Type]*ir.Type
	builtin                  map[string]*ir.Type
	taken                    map[string]int // how many structs have asked for each name
}

func newTypes(m *ir.Module) *types {
	return &types{
		Module: m, values: map[*ir.Type]*ir.Type{}, records: map[*ir.Type]*ir.Type{}, linkeds: map[*ir.Type]*ir.Type{},
		builtin: map[string]*ir.Type{}, taken: map[string]int{},
	}
}

// value returns the type that holds a t in a register.
func (ts *types) value(t *ir.Type) *ir.Type {
	if ts.values[t] == nil {
		ts.values[t] = ts.newValue(t)
	}
	return ts.values[t]
}

func (ts *types) newValue(t *ir.Type) *ir.Type {
	switch t.Kind {
	case ir.Int:
		return ts.Int(registerBits(t))
	case ir.Float:
		return ts.Float(t.Bits)
	case ir.Vector:
		return ts.Vector(ts.value(t.Elem), t.Len)
	case ir.Matrix, ir.Array:
		return ts.Array(ts.value(t.Elem), t.Len)
	case ir.Struct:
		return ts.withFields(t, ts.value)
	case ir.Pointer:
		if t.Elem == nil {
			return ts.Pointer(ts.I8, t.Space)
		}
	}
	return t
}

func registerBits(t *ir.Type) int {
	switch {
	case !isOddInteger(t):
		return t.Bits
	case t.Bits < 32:
		return 32
	}
	return max(t.Bits, 64)
}

// isOddInteger reports whether t is an integer of a width that DXIL cannot compute with.
func isOddInteger(t *ir.Type) bool {
	return t.Kind == ir.Int && t.Bits != 1 && t.Bits != 16 && t.Bits != 32 && t.Bits != 64
}

// record returns the type that holds a t in memory: booleans are words, and each nest
// of arrays, matrices and vectors is one array.
func (ts *types) record(t *ir.Type) *ir.Type {
	if ts.records[t] == nil {
		switch item, count := t.Repeated(), t.Repeats(); {
		case t.IsBool():
			ts.records[t] = ts.I32
		case item != t:
			ts.records[t] = ts.Array(ts.record(item), count)
		case t.Kind == ir.Struct:
			ts.records[t] = ts.withFields(t, ts.record)
		default:
			ts.records[t] = ts.value(t)
		}
	}
	return ts.records[t]
}

// linked is record for what a library shares with others. It keeps its shape, as in DXC.
func (ts *types) linked(t *ir.Type) *ir.Type {
	if ts.linkeds[t] == nil {
		switch t.Kind {
		case ir.Array:
			ts.linkeds[t] = ts.Array(ts.linked(t.Elem), t.Len)
		case ir.Vector:
			ts.linkeds[t] = ts.Vector(ts.record(t.Elem), t.Len)
		case ir.Matrix:
			rows := ts.Array(ts.Vector(ts.record(t.Scalar()), t.Elem.Lanes()), t.Len)
			ts.linkeds[t] = ts.newStruct(matrixClass(t), rows)
		case ir.Struct:
			ts.linkeds[t] = ts.withFields(t, ts.linked)
		default:
			ts.linkeds[t] = ts.record(t)
		}
	}
	return ts.linkeds[t]
}

func matrixClass(t *ir.Type) string {
	scalar := typeName(t.Scalar(), false)
	switch scalar {
	case "uint":
		scalar = "unsigned int"
	case "int64_t":
		scalar = "long long"
	case "uint64_t":
		scalar = "unsigned long long"
	}
	return "class.matrix." + scalar + "." + strconv.Itoa(t.Len) + "." + strconv.Itoa(t.Elem.Lanes())
}

func (ts *types) withFields(t *ir.Type, convert func(*ir.Type) *ir.Type) *ir.Type {
	fields := make([]*ir.Type, len(t.Fields))
	for i, field := range t.Fields {
		fields[i] = convert(field)
	}
	switch {
	case t.Members() == nil && slices.Equal(fields, t.Fields):
		return t
	case t.Name == "":
		return ts.Tuple(fields...)
	}
	return ts.newStruct("struct."+t.Name, fields...)
}

// newStruct adds a number to a name that is taken.
func (ts *types) newStruct(name string, fields ...*ir.Type) *ir.Type {
	if ts.taken[name]++; ts.taken[name] > 1 {
		name += "." + strconv.Itoa(ts.taken[name]-2)
	}
	return ts.NewStruct(name, fields...)
}

// named returns the struct dx.types.NAME, which the operations take and give.
func (ts *types) named(name string, fields ...*ir.Type) *ir.Type {
	if ts.builtin[name] == nil {
		ts.builtin[name] = ts.NewStruct("dx.types."+name, slices.Clone(fields)...)
		ts.values[ts.builtin[name]] = ts.builtin[name]
	}
	return ts.builtin[name]
}

func (ts *types) handle() *ir.Type { return ts.named("Handle", ts.Pointer(ts.I8, 0)) }

// texels returns the result of reading a resource: four values and a status.
func (ts *types) texels(scalar *ir.Type) *ir.Type {
	t := ts.value(scalar)
	return ts.named("ResRet."+suffix(t), t, t, t, t, ts.I32)
}

// constantRow returns the result of reading 16 bytes of a constant buffer.
func (ts *types) constantRow(scalar *ir.Type) *ir.Type {
	t := ts.value(scalar)
	name := "CBufRet." + suffix(t)
	if t.Bits == 16 {
		name += ".8"
	}
	return ts.named(name, slices.Repeat([]*ir.Type{t}, 128/t.Bits)...)
}

func (ts *types) words(name string, n int) *ir.Type {
	return ts.named(name, slices.Repeat([]*ir.Type{ts.I32}, n)...)
}

// suffix returns how the name of an operation's function spells a type.
func suffix(t *ir.Type) string {
	switch t.Kind {
	case ir.Int:
		return "i" + strconv.Itoa(t.Bits)
	case ir.Float:
		return "f" + strconv.Itoa(t.Bits)
	case ir.BFloat:
		return "bf16"
	}
	return t.Name
}

// inBuffer returns the scalar that holds a t in a buffer, where booleans and minimum
// precision take a whole word.
func (ts *types) inBuffer(t *ir.Type) *ir.Type {
	switch {
	case t.IsBool():
		return ts.I32
	case t.MinPrecision:
		return ts.Intern(ir.Type{Kind: t.Kind, Bits: 32, Sign: t.Sign})
	}
	return t
}

// inRegister returns the scalar that holds a t in a signature or texel.
func (ts *types) inRegister(t *ir.Type) *ir.Type {
	if t.IsBool() {
		return ts.I32
	}
	return t
}

// constant returns c in its DXIL type.
func (ts *types) constant(c *ir.Value) *ir.Value {
	t := ts.value(c.Type)
	switch {
	case c.IsUndefined():
		return ts.Undef(t)
	case t == c.Type:
		return c
	case c.Op == ir.OpConst:
		return ts.Const(t, c.Imm)
	case c.Op != ir.OpAggregate:
		return ts.Zero(t)
	}
	parts := make([]*ir.Value, len(c.Args))
	for i, part := range c.Args {
		parts[i] = ts.constant(part)
	}
	return ts.Aggregate(t, parts)
}
