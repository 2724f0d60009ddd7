package lower

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/builtin"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// builtinCall is what a built-in function sees of the code around it.
type builtinCall struct {
	*function
	object  place
	isQuery bool
}

func (c *builtinCall) Receiver() *ir.Value {
	if m, ok := c.object.(memory); ok && c.isQuery {
		return m.pointer
	}
	if c.isQuery {
		c.Errorf("a RayQuery must be a variable")
	}
	return c.object.load(c.function)
}

func (c *builtinCall) stream() *stageNode {
	stage, ok := c.object.(stagePlace)
	if !ok {
		c.unit.Fatalf(c.Pos, "a stream must be a parameter that comes from the entry point")
	}
	return stage.node
}

func (c *builtinCall) AppendVertex(v *ir.Value) {
	c.stageRoot(c.stream().parts[0]).store(c.function, v)
}
func (c *builtinCall) StreamIndex() int { return c.stream().stream }

func (c *builtinCall) RawRowMajor(declared bool) bool {
	return c.Config.RawRowMajor || declared && !c.Vulkan
}

func (c *builtinCall) PlacesStructs() bool { return c.Vulkan }

func (c *builtinCall) LoadsRows() bool { return c.DXILMatrices }

func (c *builtinCall) Errorf(format string, args ...any) { c.unit.Errorf(c.Pos, format, args...) }

func (f *function) builtin(e *tree.Builtin) *ir.Value {
	host := &builtinCall{function: f}
	if e.Object != nil {
		host.object, host.isQuery = f.place(e.Object), e.Object.Type().Is(ir.RayQuery)
	}
	call := builtin.Call{Builder: f.Builder, Host: host, Sig: e.Sig, Type: f.typeOf(e.T), Args: make([]*ir.Value, len(e.Args))}
	var copies []copyBack
	for n := range e.Args {
		i := f.argumentAt(n, len(e.Args), false)
		if arg, param := e.Args[i], e.Sig.Params[i]; param.Mode == builtin.In {
			call.Args[i] = f.value(arg)
		} else {
			call.Args[i] = f.address(f.place(arg), arg.Type(), param, &copies)
		}
	}
	f.Pos = e.At
	result := call.Lower()
	if f.finishCopies(copies); e.T.Kind == types.KindVoid {
		return nil
	}
	return result
}

// address returns the pointer that a built-in function gets for an out or ref parameter.
func (f *function) address(arg place, t types.Type, param builtin.Param, copies *[]copyBack) *ir.Value {
	if m, ok := arg.(memory); ok && m.pointer.Type.Elem == f.typeOf(param.Type) {
		return m.pointer
	}
	if element, ok := arg.(texel); ok && param.Mode == builtin.Ref {
		return f.GPU(ir.TexelPointer, f.Pointer(f.typeOf(t), ir.SpaceTexel), element.handle, element.coordinate)
	}
	return f.copyIn(arg, t, param.Type, param.Mode == builtin.Ref, copies).pointer
}
