package known

import (
	"github.com/gpuobj/gpuobj/compile/ir"
)

// Address is a lowered pointer, taken apart. Such a pointer is an inttoptr, which for a
// buffer has the descriptor as a second operand.
type Address struct {
	Space    ir.Space
	Resource *ir.Value
	Whole    *ir.Value // the integer: Base plus Offset
	Base     *ir.Value // nil if the address is constant
	Offset   int64
}

// AddressOf takes a lowered pointer apart.
func AddressOf(pointer *ir.Value) Address {
	whole := pointer.Args[0].Current()
	a := Address{Space: pointer.Type.Space, Whole: whole}
	if a.Base, a.Offset = SplitOffset(whole); len(pointer.Args) > 1 {
		a.Resource = pointer.Args[1].Current()
	}
	return a
}

// SplitOffset returns an integer as a base, which may be nil, plus a constant.
func SplitOffset(v *ir.Value) (base *ir.Value, offset int64) {
	switch {
	case v.Op == ir.OpConst:
		return nil, v.Int64()
	case (v.Op == ir.OpAdd || v.Op == ir.OpOr && v.Flags&ir.Disjoint != 0) && v.Args[1].Op == ir.OpConst:
		return v.Args[0].Current(), v.Args[1].Int64()
	}
	return v, 0
}

// IsPlainSum reports whether adding the offset to the base cannot wrap round.
func (a Address) IsPlainSum() bool { return a.Base == nil || a.Offset == 0 || NeverWraps(a.Whole) }
