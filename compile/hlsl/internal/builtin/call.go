package builtin

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/emit"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Call is one call to build IR for.
type Call struct {
	emit.Builder
	Host
	Sig  *Signature
	Args []*ir.Value // pointers, for the modes other than In
	Type *ir.Type    // of the result
}

// Host is what a call needs from the code around it.
type Host interface {
	// Receiver loads the object's handle, or gives the address of a ray query.
	Receiver() *ir.Value

	// AppendVertex stores a vertex to the outputs of the stream that is the object.
	// StreamIndex returns that stream's number.
	AppendVertex(vertex *ir.Value)
	StreamIndex() int

	// RawRowMajor reports whether a matrix of a declared order is row major in a byte address buffer.
	RawRowMajor(declared bool) bool

	// PlacesStructs reports whether the back end decides where structs and their members lie in a byte address buffer.
	PlacesStructs() bool

	// LoadsRows reports whether Load reads a lone matrix by rows, whatever its order.
	LoadsRows() bool

	Errorf(format string, args ...any)
}

// Lower builds the call and returns its result, or nil if it has none.
func (c *Call) Lower() *ir.Value { return c.Sig.how.lower(c) }

// lowering is the way that a row becomes IR.
type lowering interface{ lower(c *Call) *ir.Value }

// code is a lowering that is written out.
type code func(c *Call) *ir.Value

func (f code) lower(c *Call) *ir.Value { return f(c) }

// rowwise is code for scalars and vectors, which runs on each row of matrices.
type rowwise func(c *Call, t *ir.Type, args []*ir.Value) *ir.Value

func (f rowwise) lower(c *Call) *ir.Value {
	return c.ByRow(c.Type, c.Args, func(t *ir.Type, args []*ir.Value) *ir.Value { return f(c, t, args) })
}

// shaped is code for a row whose types the signature cannot express.
type shaped struct {
	shape func(*Signature) error
	code
}

// gpu is one GPU operation that takes the object, if there is one, then the arguments in order.
type gpu ir.GPUOp

func (op gpu) lower(c *Call) *ir.Value { return c.apply(ir.GPUOp(op)) }

// fixed is gpu with a constant as its last operand.
type fixed struct {
	op       ir.GPUOp
	constant int
}

func (f fixed) lower(c *Call) *ir.Value { return c.apply(f.op, c.Const32(f.constant)) }

// byClass is gpu with one operation for floats, one for signed and one for unsigned integers.
// NotGPU gives the argument as it is.
type byClass [3]ir.GPUOp

func (ops byClass) lower(c *Call) *ir.Value {
	if op := emit.ByClass(c.Args[0].Type, ops[0], ops[1], ops[2]); op != ir.NotGPU {
		return c.apply(op)
	}
	return c.Args[0]
}

func (c *Call) apply(op ir.GPUOp, constants ...*ir.Value) *ir.Value {
	args := append(slices.Clip(c.Args), constants...)
	if c.Sig.Object.IsValid() {
		args = slices.Insert(args, 0, c.Receiver())
	}
	if !op.Info().Lanewise {
		return c.GPU(op, c.Type, args...)
	}
	return c.ByRow(c.Type, args, func(t *ir.Type, rows []*ir.Value) *ir.Value { return c.GPU(op, t, rows...) })
}

// math applies a lanewise operation whose result has the type of its first operand.
func (c *Call) math(op ir.GPUOp, args ...*ir.Value) *ir.Value {
	return c.ByRow(args[0].Type, args, func(t *ir.Type, rows []*ir.Value) *ir.Value { return c.GPU(op, t, rows...) })
}

// named returns the argument for a parameter, or nil if the call has none.
func (c *Call) named(name string) *ir.Value {
	for i, p := range c.Sig.Params {
		if p.Name == name {
			return c.Args[i]
		}
	}
	return nil
}

// give stores to an out parameter, if the call has it.
func (c *Call) give(name string, v *ir.Value) {
	if pointer := c.named(name); pointer != nil {
		c.Store(c.Convert(v, pointer.Type.Elem), pointer)
	}
}

// operands returns op's operands, found by their names in its row. Those that find has
// nothing for are Absent if they may be, and otherwise the constant.
func (c *Call) operands(op ir.GPUOp, constant int, find func(name string) *ir.Value) []*ir.Value {
	var args []*ir.Value
	for word := range strings.FieldsSeq(op.Info().Operands) {
		name, optional := strings.CutSuffix(word, "?")
		v := find(name)
		switch {
		case name == "handle":
			v = c.Receiver()
		case v != nil:
		case optional:
			v = c.Absent()
		case name == "clamped":
			v = c.ConstBool(constant != 0)
		default:
			v = c.Const32(constant)
		}
		args = append(args, v)
	}
	return args
}
