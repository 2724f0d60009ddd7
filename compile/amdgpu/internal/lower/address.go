package lower

import (
	"math/bits"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file turns pointer arithmetic into integer arithmetic. Constants are gathered into
// one last addition, which an access can absorb and which neighbouring accesses differ in.

// place is where an access goes.
type place struct {
	space             ir.Space
	resource, address *ir.Value
	align             int
}

// advance returns the place some bytes further on.
func (l *lowerer) advance(p place, bytes int) place {
	if bytes != 0 {
		p.address, p.align = l.offset(p.address, int64(bytes), true), min(p.align, bytes&-bytes)
	}
	return p
}

// offset adds a constant to an address. plain says that the sum does not wrap round.
func (l *lowerer) offset(address *ir.Value, bytes int64, plain bool) *ir.Value {
	base, before := known.SplitOffset(address)
	switch {
	case bytes == 0:
		return address
	case base == nil:
		return l.like(address, before+bytes)
	}
	sum := l.add(base, l.like(base, before+bytes))
	if plain && (before == 0 || known.NeverWraps(address)) {
		sum.Flags = ir.NoUnsignedWrap
	}
	return sum
}

// pointer makes a pointer of the shape that known.AddressOf takes apart.
func (l *lowerer) pointer(p place) *ir.Value {
	t := l.Pointer(nil, p.space)
	if p.resource == nil {
		return l.Cast(ir.OpIntToPtr, p.address, t)
	}
	return l.Emit(ir.OpIntToPtr, t, p.address, p.resource)
}

func (l *lowerer) gep(v *ir.Value) *ir.Value {
	if v.Type.Kind != ir.Pointer {
		return l.fail(v.Type, "a getelementptr on vectors is not supported")
	}
	t := l.Int(abi.Bits(v.Type))
	sum, constant := known.SplitOffset(l.asInteger(v.Args[0]))
	elem := v.Elem()
	for i, index := range v.Args[1:] {
		if i > 0 && elem.Kind == ir.Struct {
			constant, elem = constant+int64(abi.OffsetOf(elem, int(index.Imm))), elem.Fields[index.Imm]
			continue
		}
		if i > 0 {
			elem = elem.Elem
		}
		stride, _ := abi.SizeOf(elem)
		rest, n := l.peel(index, t, true, peelDepth)
		if constant += n * int64(stride); rest == nil || stride == 0 {
			continue
		}
		if rest = l.scale(rest, int64(stride)); sum != nil {
			rest = l.add(sum, rest)
		}
		sum = rest
	}
	if sum == nil {
		return l.fromInteger(l.ConstInt(t, constant), v.Type)
	}
	return l.fromInteger(l.offset(sum, constant, false), v.Type)
}

// scale multiplies by a constant.
func (l *lowerer) scale(x *ir.Value, n int64) *ir.Value {
	if n <= 0 || n&(n-1) != 0 {
		return l.mul(x, l.like(x, n))
	}
	shift := bits.TrailingZeros64(uint64(n))
	if x.Op == ir.OpShl && x.Args[1].Op == ir.OpConst && int(x.Args[1].Imm)+shift < x.Type.Bits {
		x, shift = x.Args[0].Current(), shift+int(x.Args[1].Imm)
	}
	return l.shl(x, shift)
}

const peelDepth = 5

// peel returns x, resized to t, as a variable part, which may be nil, plus a constant.
// Extending a sum is extending its terms only if it does not overflow.
func (l *lowerer) peel(x *ir.Value, t *ir.Type, signed bool, depth int) (rest *ir.Value, constant int64) {
	x = x.Current()
	if x.Op == ir.OpConst {
		return nil, l.resize(x, t, signed).Int64()
	}
	extends := x.Type.Bits < t.Bits
	distributes := func() bool {
		if signed && known.IsNonNegative(x) && known.NeverWraps(x) {
			signed = false
		}
		return !extends || signed && x.Flags&(ir.NoSignedWrap|ir.Disjoint) != 0 || !signed && known.NeverWraps(x)
	}
	switch isSum := x.Op == ir.OpAdd || x.Op == ir.OpOr && x.Flags&ir.Disjoint != 0; {
	case depth == 0:
	case x.Op == ir.OpZExt:
		inner := x.Args[0].Current()
		asSigned := x.Flags&ir.NonNegative != 0 && inner.Op == ir.OpAdd && !known.NeverWraps(inner)
		rest, constant = l.peel(inner, t, asSigned, depth-1)
	case x.Op == ir.OpSExt && (signed || !extends):
		rest, constant = l.peel(x.Args[0], t, true, depth-1)
	case isSum && x.Args[1].Op == ir.OpConst && distributes():
		rest, constant = l.peel(x.Args[0], t, signed, depth-1)
		constant += l.resize(x.Args[1], t, signed).Int64()
	case isSum && !extends:
		first, m := l.peel(x.Args[0], t, signed, depth-1)
		if second, n := l.peel(x.Args[1], t, signed, depth-1); first != nil && second != nil {
			rest, constant = l.add(first, second), m+n
		}
	case (x.Op == ir.OpShl || x.Op == ir.OpMul) && x.Args[1].Op == ir.OpConst && distributes():
		factor := l.resize(x.Args[1], t, signed).Int64()
		if x.Op == ir.OpShl {
			factor = 1 << x.Args[1].Imm
		}
		if inner, n := l.peel(x.Args[0], t, signed, depth-1); inner != nil && n != 0 {
			rest, constant = l.scale(inner, factor), n*factor
		}
	}
	if constant == 0 {
		return l.resize(x, t, signed), 0
	}
	return rest, constant
}

// castSpace converts between address spaces. A flat pointer to LDS or private memory has a
// fixed upper half, and null is all ones in those two.
func (l *lowerer) castSpace(v *ir.Value) *ir.Value {
	from, to, x := v.Args[0].Type.Space, v.Type.Space, l.asInteger(v.Args[0])
	isWindow := func(s ir.Space) bool { return s == abi.Shared || s == abi.Private }
	switch {
	case abi.Bits(v.Type) == 64 && x.Type.Bits == 64:
	case from == abi.Flat && isWindow(to):
		x = l.Select(l.is(ir.NE, x, 0), l.zext(x, l.I32), l.ConstInt(l.I32, -1))
	case to == abi.Flat && isWindow(from):
		x = l.Select(l.is(ir.NE, x, -1), l.joined(x, l.aperture(from)), l.Zero(l.I64))
	case to == abi.Constant32:
		x = l.zext(x, l.I32)
	case from == abi.Constant32:
		x = l.widenConstantAddress(x)
	default:
		return l.fail(v.Type, "a cast from address space %d to %d is not supported", from, to)
	}
	return l.fromInteger(x, v.Type)
}

// leadsTo reports whether a flat address is in LDS or private memory.
func (l *lowerer) leadsTo(space ir.Space, address *ir.Value) *ir.Value {
	_, high := l.halves(l.zext(l.asInteger(address), l.I64))
	return l.Compare(ir.EQ, high, l.aperture(space))
}

// aperture returns the upper half of the flat addresses of LDS or private memory.
func (l *lowerer) aperture(space ir.Space) *ir.Value {
	register, hidden := isa.SharedBase, hiddenSharedBase
	if space == abi.Private {
		register, hidden = isa.PrivateBase, hiddenPrivateBase
	}
	if l.t.Generation < isa.GFX9 {
		return l.Load(l.I32, l.pointer(l.hidden(hidden)))
	}
	_, high := l.halves(l.t.Call(l.Builder, mir.ReadFixed, l.I64, l.Const32(register)))
	return high
}
