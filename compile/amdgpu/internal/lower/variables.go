package lower

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// placeVariables gives every variable its address, and turns constant expressions into instructions.
func (l *lowerer) placeVariables() {
	made := map[*ir.Value]*ir.Value{}
	var shared []*ir.Value // pointers whose operand is the variable until it has a place
	var compute func(c *ir.Value) *ir.Value
	compute = func(c *ir.Value) *ir.Value {
		if c.IsLocal() || c.Op == ir.OpReplaced || !refersToSymbols(c) {
			return c
		}
		if made[c] != nil {
			return made[c]
		}
		switch g := c.Global(); {
		case c.Op == ir.OpFunc:
			made[c] = l.fail(c.Type, "taking the address of the function %s is not supported", c.Name())
		case g != nil && c.Type.Space == abi.Shared:
			made[c] = l.Cast(ir.OpIntToPtr, c, c.Type)
			shared = append(shared, made[c])
		case g != nil:
			made[c] = l.fromInteger(l.addressOf(g), c.Type)
		default:
			args := make([]*ir.Value, len(c.Args))
			for i, arg := range c.Args {
				args[i] = compute(arg)
			}
			if made[c] = l.Like(c, c.Type, args...); c.Op == ir.OpAggregate {
				made[c].Op = ir.OpConstruct
			}
		}
		return made[c]
	}
	for v := range l.Func.Instrs() {
		l.Pos = v.Pos
		args := v.Args
		switch v.Op {
		case ir.OpCall:
			args = v.CallArgs()
		case ir.OpAlloca:
			v.Replace(l.allocate(v))
			continue
		case ir.OpAddrSpaceCast:
			if args[0].Type.Space == abi.Private && l.t.Generation > isa.GFX6 {
				l.out.Interface.UsesPrivate, l.out.Interface.FlatScratch = true, true
			}
		}
		for i, arg := range args {
			args[i] = compute(arg)
		}
	}
	l.placeShared(shared)
}

// refersToSymbols reports whether a constant is more than numbers.
func refersToSymbols(c *ir.Value) bool {
	if c.Op == ir.OpAggregate {
		return slices.ContainsFunc(c.Args, refersToSymbols)
	}
	return c.Op == ir.OpGlobal || c.Op == ir.OpFunc || c.Op > ir.OpAsm
}

func (l *lowerer) addressOf(g *ir.Global) *ir.Value {
	if abi.Bits(g.Type) != 64 {
		return l.fail(l.Int(abi.Bits(g.Type)), "the variable %s is in address space %d, which is not supported", g.Name(),
			g.Type.Space)
	}
	l.out.Variables = append(l.out.Variables, g)
	return l.t.Call(l.Builder, mir.AddressOf, l.I64, g.Value)
}

// maxHeld is how many variables may have their addresses in registers from the function's start.
const maxHeld = 16

// sinkAddresses computes an address again for each use, if there are too many to hold.
func (l *lowerer) sinkAddresses() {
	if len(l.out.Variables) <= maxHeld {
		return
	}
	l.rewrite(func(v *ir.Value) *ir.Value {
		for i, arg := range v.Args {
			if callee := arg.Callee(); callee != nil && callee.Name() == mir.AddressOf && v.Op != ir.OpPhi {
				v.Args[i] = l.t.Call(l.Builder, mir.AddressOf, l.I64, arg.Args[0])
			}
		}
		return v
	})
}

func (l *lowerer) allocate(alloca *ir.Value) *ir.Value {
	size, align := abi.SizeOf(alloca.Elem())
	switch {
	case alloca.Type.Space != abi.Private:
		return l.fail(alloca.Type, "an alloca must be in address space 5")
	case len(alloca.Args) > 0 && alloca.Args[0].Op != ir.OpConst:
		return l.fail(alloca.Type, "an alloca of variable size is not supported")
	case len(alloca.Args) > 0:
		size *= int(min(alloca.Args[0].Imm, mir.MaxScratch+1))
	}
	out := &l.out.Interface
	at := container.AlignUp(out.ScratchSize, max(align, int(alloca.Align()), 4))
	if out.ScratchSize = container.AlignUp(at+size, 4); out.ScratchSize > mir.MaxScratch || size < 0 {
		return l.fail(alloca.Type, "the variables need more than the %d bytes of private memory that a lane can have",
			mir.MaxScratch)
	}
	return l.fromInteger(l.Const32(at), alloca.Type)
}

// fixedAddress returns the one address that a variable's !absolute_symbol allows.
func fixedAddress(g *ir.Global) (int, bool) {
	bounds := g.Attachment("absolute_symbol")
	if bounds == nil || len(bounds.Ops) != 2 {
		return 0, false
	}
	start, _ := bounds.Ops[0].Int()
	end, _ := bounds.Ops[1].Int()
	return int(uint32(start)), end == start+1
}

// placeShared lays LDS out, the most aligned first, after what has its place already.
// Arrays of no size stand for what the dispatch adds, and all start at the end.
func (l *lowerer) placeShared(pointers []*ir.Value) {
	measure := func(pointer *ir.Value) (size, align int) {
		g := pointer.Args[0].Global()
		size, align = abi.SizeOf(g.Content)
		widest := min(1<<bits.Len(uint(size))/2, 16) // so that neighbours can be read together
		return size, max(align, int(g.Align()), widest)
	}
	slices.SortStableFunc(pointers, func(x, y *ir.Value) int {
		xSize, xAlign := measure(x)
		ySize, yAlign := measure(y)
		return cmp.Or(cmp.Compare(min(ySize, 1), min(xSize, 1)), cmp.Compare(yAlign, xAlign))
	})
	out := &l.out.Interface
	// LLVM notes the size once it has placed the variables itself, and the code may then use plain addresses.
	stated, _ := l.Func.Attrs.OfFunc().Get("amdgpu-lds-size")
	stated, _, _ = strings.Cut(stated, ",")
	taken, _ := strconv.Atoi(stated)
	out.SharedSize = max(taken, 0)
	for _, pointer := range pointers {
		if at, fixed := fixedAddress(pointer.Args[0].Global()); fixed {
			size, _ := measure(pointer)
			out.SharedSize = max(out.SharedSize, at+size)
		}
	}
	for _, pointer := range pointers {
		g := pointer.Args[0].Global()
		if g.Init != nil && !g.Init.IsUndefined() {
			l.fail(l.Void, "the LDS variable %s cannot have an initial value", g.Name())
		}
		at, fixed := fixedAddress(g)
		if !fixed {
			size, align := measure(pointer)
			at = container.AlignUp(out.SharedSize, align)
			out.SharedSize = at + size
		}
		pointer.Args[0] = l.Const32(at)
	}
	limit := 64 << 10
	switch {
	case l.t.Generation == isa.GFX6:
		limit = 32 << 10
	case l.t.Name == "gfx950":
		limit = 160 << 10
	}
	if out.SharedSize > limit || out.SharedSize < 0 {
		l.fail(l.Void, "the variables need %d bytes of LDS, and %s has %d", out.SharedSize, l.t.Name, limit)
	}
	if len(pointers) > 0 && out.Kind == abi.Callable {
		l.fail(l.Void, "a function that is not inlined cannot use LDS variables")
	}
}
