package lower

import (
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has the intrinsics of the graphics pipeline.

// kill discards the pixels in which a condition is false, and sends their lanes to the shader's end.
func (l *lowerer) kill(keep *ir.Value) *ir.Value {
	call, alive, dead := l.t.Call(l.Builder, mir.Kill, l.Void, keep), l.Func.NewBlock(""), l.Func.NewBlock("")
	l.CondBr(keep, alive, dead)
	l.Start(dead)
	l.Unreachable()
	l.Start(alive)
	return call
}

func (l *lowerer) export(c *intrinsic) *ir.Value {
	compressed := c.name == "exp.compr"
	enabled, args, flags := c.constant(1), []*ir.Value{l.Const32(c.constant(0))}, 6
	for i := range 4 {
		source := l.Absent()
		switch {
		case enabled>>i&1 == 0:
		case compressed:
			source = l.words(c.arg(2 + i/2))[0]
		default:
			source = c.arg(2 + i)
		}
		args = append(args, source)
	}
	var mods []uint32
	if compressed {
		flags, mods = 4, []uint32{mir.Mod(isa.Compr, 1)}
	}
	if mods = append(mods, mir.Mod(isa.Done, c.constant(flags))); l.t.Generation < isa.GFX11 {
		mods = append(mods, mir.Mod(isa.VM, c.constant(flags+1)))
	}
	return with(l.op("exp", l.Void, args...), mods...)
}

// interpolate takes the barycentric operands, then the channel, the attribute and m0.
func (l *lowerer) interpolate(c *intrinsic, mnemonic string) *ir.Value {
	n := max(len(c.Args)-4, 0)
	attribute := l.Const32(c.constant(n+1)<<2 | c.constant(n)&3)
	return l.op(mnemonic, l.F32, append(c.Args[:n:n], attribute, c.arg(n+2))...)
}
