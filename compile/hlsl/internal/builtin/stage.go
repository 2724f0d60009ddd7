package builtin

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
)

func appendVertex(c *Call) *ir.Value {
	c.AppendVertex(c.Args[0])
	return c.GPU(ir.EmitVertex, c.Void, c.Const32(c.StreamIndex()))
}

func restartStrip(c *Call) *ir.Value { return c.GPU(ir.CutStrip, c.Void, c.Const32(c.StreamIndex())) }

// withRay is gpu for an operation that takes the four fields of a RayDesc in its place.
type withRay ir.GPUOp

func (op withRay) lower(c *Call) *ir.Value {
	ray := c.named("ray")
	at := slices.Index(c.Args, ray)
	c.Args = slices.Replace(c.Args, at, at+1, c.Part(ray, 0), c.Part(ray, 1), c.Part(ray, 2), c.Part(ray, 3))
	return c.apply(ir.GPUOp(op))
}

func reportHit(c *Call) *ir.Value {
	attributes := c.Alloca("attributes", c.Args[2].Type)
	c.Store(c.Args[2], attributes)
	return c.GPU(ir.ReportHit, c.Type, c.Args[0], c.Args[1], attributes)
}

// The properties of the current ray, and of a query's candidate and committed hits.
type (
	rayValue  ir.RayProperty
	candidate ir.RayProperty
	committed ir.RayProperty
)

func (p rayValue) lower(c *Call) *ir.Value { return c.property(ir.RayValue, c.Const32(int(p))) }

func (p candidate) lower(c *Call) *ir.Value {
	return c.property(ir.QueryValue, c.Const32(int(p)), c.ConstBool(false))
}

func (p committed) lower(c *Call) *ir.Value {
	return c.property(ir.QueryValue, c.Const32(int(p)), c.ConstBool(true))
}

// property is apply, except that a transform with four rows is read as three and transposed.
func (c *Call) property(op ir.GPUOp, constants ...*ir.Value) *ir.Value {
	if c.Type.Kind != ir.Matrix || c.Type.Len == 3 {
		return c.apply(op, constants...)
	}
	c.Type = c.Matrix(c.F32, 3, 4)
	return c.transposed(c.apply(op, constants...))
}

// entry returns the entry point that is being lowered, which is blank in an exported function.
func (c *Call) entry() *ir.Entry {
	if n := len(c.Shader.Entries); n > 0 {
		return c.Shader.Entries[n-1]
	}
	return &ir.Entry{}
}

func executionMode(c *Call) *ir.Value {
	var words []uint32
	for _, arg := range c.Args {
		if words = append(words, uint32(arg.Imm)); arg.Op != ir.OpConst {
			c.Errorf("the arguments of %s must be constant scalars", c.Sig.Name)
		}
	}
	c.entry().Modes = append(c.entry().Modes, ir.ExecutionMode{Mode: words[0], Literals: words[1:]})
	return nil
}

func printf(c *Call) *ir.Value {
	var fields []*ir.Type
	for _, arg := range c.Args[1:] {
		fields = append(fields, arg.Type)
	}
	return c.GPU(ir.Printf, c.Void, c.Args[0], c.Construct(c.Tuple(fields...), c.Args[1:]...))
}
