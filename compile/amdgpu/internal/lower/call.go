package lower

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// operations lowers intrinsics, a shader's wave operations, and returns.
func (l *lowerer) operations() {
	if l.hasImages {
		l.findDemandedLanes()
	}
	l.rewrite(func(v *ir.Value) *ir.Value {
		switch {
		case v.Op == ir.OpGPU:
			return l.waveOperation(v)
		case v.Op == ir.OpRet && len(v.Args) == 1:
			if words := l.results(v.Args[0]); len(words) > 0 {
				v.Args[0] = l.tuple(words)
			} else {
				v.Args = nil
			}
		case v.Op == ir.OpCall:
			return l.call(v)
		}
		return v
	})
}

func (l *lowerer) call(v *ir.Value) *ir.Value {
	callee := v.Callee()
	switch {
	case v.Args[len(v.Args)-1].Op == ir.OpAsm:
		return l.assembly(v)
	case callee == nil:
		return l.fail(v.Type, "indirect calls are not supported")
	case l.t.IsOperation(callee):
		return v
	case callee.Name() == opaqueTrue:
		return l.is(ir.NE, l.ballot(l.ConstBool(true)), 0)
	}
	name, isIntrinsic := strings.CutPrefix(callee.Name(), "llvm.")
	if !isIntrinsic {
		return l.fail(v.Type, "calls are inlined, and %s has no body that suits this call", callee.Name())
	}
	c := &intrinsic{Value: v, l: l, name: withoutTypes(name), spelling: name}
	if slices.ContainsFunc(v.CallArgs(), func(arg *ir.Value) bool { return arg.Type.IsAggregate() }) ||
		v.Type.IsAggregate() && strings.HasPrefix(name, "amdgcn.") && !strings.HasPrefix(name, "amdgcn.image.") {
		return c.unsupported()
	}
	var result *ir.Value
	if rest, ok := strings.CutPrefix(c.name, "amdgcn."); ok {
		c.name, c.spelling = rest, strings.TrimPrefix(name, "amdgcn.")
		result = l.targetIntrinsic(c)
	} else {
		result = l.neutralIntrinsic(c)
	}
	switch {
	case v.Type == l.Void:
		return nil
	case result == nil || result.Type != v.Type:
		return c.malformed()
	}
	return result
}

// assembly lowers inline assembly that has no text. That is a barrier to optimisers, and may pass one value through.
func (l *lowerer) assembly(v *ir.Value) *ir.Value {
	text, constraints, _ := strings.Cut(v.Args[len(v.Args)-1].Name(), "\x00")
	operands, _, _ := strings.Cut(constraints, ",~")
	_, inputs, _ := strings.Cut(operands, ",")
	passes := inputs == "0" && len(v.CallArgs()) == 1 && v.Args[0].Type == v.Type
	if strings.TrimSpace(text) != "" || v.Type != l.Void && !passes {
		return l.fail(v.Type, "inline assembly is not supported, unless it is empty and gives at most its one input")
	}
	if strings.Contains(constraints, "~{memory}") {
		l.fence(mir.ScopeWave, ir.AcquireRelease)
	}
	if passes {
		return v.Args[0]
	}
	return nil
}

// withoutTypes strips the suffixes such as .v4f32 and .p1 that name an intrinsic's types. In those that
// interpolate, the like name a step.
func withoutTypes(name string) string {
	for !strings.Contains(name, "interp.") {
		dot := strings.LastIndexByte(name, '.')
		last := name[dot+1:]
		isType := len(last) > 1 && strings.IndexByte("vifp", last[0]) >= 0 && last[1] >= '0' && last[1] <= '9' ||
			last == "bf16" || strings.HasPrefix(last, "sl_")
		if dot < 0 || !isType {
			break
		}
		name = name[:dot]
	}
	return name
}

// intrinsic is a call being lowered. Its methods check the arguments as they hand them out.
type intrinsic struct {
	*ir.Value
	l              *lowerer
	name, spelling string // without and with the types
}

func (c *intrinsic) unsupported() *ir.Value {
	return c.l.fail(c.Type, "the intrinsic %s is not supported", c.Callee().Name())
}

func (c *intrinsic) malformed() *ir.Value {
	return c.l.fail(c.Type, "the call of %s does not have that intrinsic's arguments and result", c.Callee().Name())
}

// takes reports whether the call has n arguments, and fails otherwise.
func (c *intrinsic) takes(n int) bool {
	if len(c.Args) != n+1 {
		c.malformed()
	}
	return c.l.err == nil
}

func (c *intrinsic) arg(i int) *ir.Value {
	if i < 0 || i >= len(c.Args)-1 {
		c.malformed()
		return c.l.Const32(0)
	}
	return c.Args[i]
}

func (c *intrinsic) constant(i int) int {
	arg := c.arg(i)
	if arg.Op != ir.OpConst {
		c.l.fail(c.Type, "argument %d of %s must be a constant", i+1, c.Callee().Name())
	}
	return int(arg.Imm)
}
