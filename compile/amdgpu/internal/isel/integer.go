package isel

import (
	"math/bits"
	"slices"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/known"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// scalarTwin returns the scalar instruction that does what a vector one does, or "".
func (s *selector) scalarTwin(name string) (twin string) {
	switch name {
	case "v_add_nc_u32":
		return "s_add_i32"
	case "v_sub_nc_u32":
		return "s_sub_i32"
	case "v_mul_lo_u32":
		return "s_mul_i32"
	case "v_bfrev_b32":
		return "s_brev_b32"
	case "v_ffbl_b32":
		return "s_ff1_i32_b32"
	case "v_ffbh_u32":
		return "s_flbit_i32_b32"
	case "v_and_b32", "v_or_b32", "v_xor_b32", "v_not_b32", "v_min_i32", "v_max_i32", "v_min_u32", "v_max_u32":
		return "s" + name[1:]
	case "v_mul_hi_u32", "v_mul_hi_i32":
		if s.t.Generation >= isa.GFX9 {
			return "s" + name[1:]
		}
	}
	return ""
}

func allScalar(values ...value) bool {
	return !slices.ContainsFunc(values, func(x value) bool { return !x.isScalar() })
}

// alu does an operation with one dword as its result, on the scalar unit if it can.
func (s *selector) alu(name string, sources ...value) value {
	if allScalar(sources...) {
		if twin := s.scalarTwin(name); twin != "" {
			name = twin
		}
	}
	return s.emit(name, sources...).low()
}

// dword does an operation on single dwords, unless a constant makes that needless.
func (s *selector) dword(op ir.Op, x, y value) value {
	if x.has(mir.Const) && !y.is(0) && op.IsCommutative() { // the halves of 64 bits may both be constant
		x, y = y, x
	}
	switch {
	case y.is(0) && (op == ir.OpAnd || op == ir.OpMul), y.is(-1) && op == ir.OpOr:
		return y
	case y.is(0), y.is(-1) && op == ir.OpAnd, y.is(1) && op == ir.OpMul, x.is(0) && op != ir.OpSub:
		return x
	case y.is(-1) && op == ir.OpXor:
		return s.alu("v_not_b32", x)
	case op == ir.OpShl || op == ir.OpLShr || op == ir.OpAShr:
		if allScalar(x, y) {
			return s.emit([...]string{"s_lshl_b32", "s_lshr_b32", "s_ashr_i32"}[op-ir.OpShl], x, y)
		}
		return s.emit([...]string{"v_lshlrev_b32", "v_lshrrev_b32", "v_ashrrev_i32"}[op-ir.OpShl], y, x)
	}
	return s.alu([...]string{
		ir.OpAdd: "v_add_nc_u32", ir.OpSub: "v_sub_nc_u32", ir.OpMul: "v_mul_lo_u32",
		ir.OpAnd: "v_and_b32", ir.OpOr: "v_or_b32", ir.OpXor: "v_xor_b32",
	}[op], x, y)
}

// fusions lists the vector instructions that do outer(inner(a, b), c).
var fusions = [...]struct {
	outer, inner ir.Op
	name         string
}{
	{ir.OpAdd, ir.OpShl, "v_lshl_add_u32"}, {ir.OpAdd, ir.OpMul, "v_mad_u32_u24"}, {ir.OpAdd, ir.OpAdd, "v_add3_u32"},
	{ir.OpAdd, ir.OpXor, "v_xad_u32"}, {ir.OpShl, ir.OpAdd, "v_add_lshl_u32"}, {ir.OpOr, ir.OpShl, "v_lshl_or_b32"},
	{ir.OpOr, ir.OpAnd, "v_and_or_b32"}, {ir.OpOr, ir.OpOr, "v_or3_b32"}, {ir.OpXor, ir.OpXor, "v_xor3_b32"},
}

// integer selects arithmetic of up to 32 bits.
func (s *selector) integer(v *ir.Value) value {
	if v.Op == ir.OpGPU {
		return s.integerFunction(v)
	}
	x, y := s.value(v.Args[0]), s.value(v.Args[1])
	if v.Op == ir.OpShl {
		x = s.shifted(v)
	}
	if fused := s.fuse(v); fused != nil {
		return fused
	}
	switch c := v.Args[1]; {
	case v.Op == ir.OpMul && !allScalar(x, y) && isMul24(v):
		return s.emit("v_mul_u32_u24", x, y)
	case v.Op == ir.OpAnd && c.Op == ir.OpConst && c.Imm&(c.Imm+1) == 0 && s.absorbable(v.Args[0], ir.OpLShr) &&
		!x.isScalar():
		field := v.Args[0]
		return s.emit("v_bfe_u32", s.value(field.Args[0]), s.value(field.Args[1]), s.imm(int64(bits.Len64(c.Imm))))
	}
	return s.dword(v.Op, x, y)
}

// shifted returns what a left shift shifts. It needs no extending if the bits above it are shifted out.
func (s *selector) shifted(v *ir.Value) value {
	x, amount := v.Args[0], v.Args[1]
	if x.Op == ir.OpZExt && amount.Op == ir.OpConst && !x.Args[0].Type.IsBool() && int(amount.Imm)+x.Args[0].Type.Bits >= 32 {
		x = x.Args[0]
	}
	return s.value(x)
}

// isMul24 reports whether the multiplier of 24 bits, which is four times as fast, will do.
func isMul24(v *ir.Value) bool { return known.Fits(v.Args[0], 24) && known.Fits(v.Args[1], 24) }

func (s *selector) fuse(v *ir.Value) value {
	for _, f := range &fusions {
		for side, inner := range v.Args {
			if f.outer != v.Op || !s.absorbable(inner, f.inner) || side == 1 && !v.Op.IsCommutative() ||
				s.value(inner).isScalar() || f.inner == ir.OpMul && !isMul24(inner) || s.t.Op(f.name) == nil {
				continue
			}
			// An inner instruction that is fused itself would have to be taken apart again.
			if s.fused[inner.ID] {
				continue
			}
			a, b, c := s.value(inner.Args[0]), s.value(inner.Args[1]), s.value(v.Args[1-side])
			if f.inner == ir.OpShl {
				a = s.shifted(inner)
			}
			if s.fused[v.ID] = s.busLoad(a, b, c) <= s.t.Op(f.name).Long.BusLimit(); s.fused[v.ID] {
				return s.emit(f.name, a, b, c)
			}
		}
	}
	return nil
}

// busLoad returns how many of some dwords are SGPRs or literals.
func (s *selector) busLoad(values ...value) (n int) {
	for _, x := range values {
		if _, inline := s.t.InlineCode(x[0].Value, isa.B32); x.isScalar() && (!inline || !x.has(mir.Const)) {
			n++
		}
	}
	return n
}

func (s *selector) integerFunction(v *ir.Value) value {
	x, op := s.value(v.Args[0]), v.GPU()
	switch {
	case op == ir.CountBits && x.isScalar():
		return s.emit("s_bcnt1_i32_b32", x)
	case op == ir.CountBits:
		return s.emit("v_bcnt_u32_b32", x, s.imm(0))
	case op < ir.SMin || op > ir.UMax:
		return s.fail("the operation %v is not supported", op)
	}
	for side, inner := range v.Args {
		if s.absorbable(inner, ir.OpGPU) && inner.GPU() == op && !s.value(inner).isScalar() && !s.fused[inner.ID] {
			s.fused[v.ID] = true
			return s.emit([...]string{"v_min3_i32", "v_max3_i32", "v_min3_u32", "v_max3_u32"}[op-ir.SMin],
				s.value(inner.Args[0]), s.value(inner.Args[1]), s.value(v.Args[1-side]))
		}
	}
	return s.alu([...]string{"v_min_i32", "v_max_i32", "v_min_u32", "v_max_u32"}[op-ir.SMin], x, s.value(v.Args[1]))
}

// isClean reports whether the register bits above a narrow integer are zero.
func isClean(v *ir.Value, depth int) bool {
	switch {
	case v.Op == ir.OpConst, v.Op == ir.OpLoad:
		return true
	case depth == 0:
	case v.Op == ir.OpZExt:
		return true
	case v.Op == ir.OpTrunc:
		return v.Args[0].Type.Bits%32 == 0 && known.Fits(v.Args[0], v.Type.Bits)
	case v.Op == ir.OpAnd:
		return isClean(v.Args[0], depth-1) || isClean(v.Args[1], depth-1)
	case v.Op == ir.OpOr, v.Op == ir.OpXor, v.Op == ir.OpSelect:
		return isClean(v.Args[len(v.Args)-2], depth-1) && isClean(v.Args[len(v.Args)-1], depth-1)
	}
	return false
}

func (s *selector) resize(v *ir.Value) value {
	from := v.Args[0]
	x, n, signed := s.value(from), s.dwords(v.Type), v.Op == ir.OpSExt
	top, width := x[len(x)-1:], int64(from.Type.Bits%32)
	switch {
	case v.Type.IsBool():
		return s.compareDwords(ir.NE, s.dword(ir.OpAnd, x.low(), s.imm(1)), s.imm(0))
	case v.Op == ir.OpTrunc && v.Type.Bits < 32 && x.low().has(mir.Const): // or it would not fit a 16-bit operand
		return s.imm(x[0].Value & (1<<v.Type.Bits - 1))
	case v.Op == ir.OpTrunc:
		return x[:n]
	case from.Type.IsBool() && signed:
		return s.filled(s.choose(from, s.imm(-1), s.imm(0), false)[0], n)
	case from.Type.IsBool():
		x, top = x.low(), s.choose(from, s.imm(1), s.imm(0), false)
	case width == 0, !signed && isClean(from, 3):
	case !signed:
		top = s.dword(ir.OpAnd, top, s.imm(1<<width-1))
	case top.isScalar():
		top = s.emit("s_bfe_i32", top, s.imm(width<<16))
	default:
		top = s.emit("v_bfe_i32", top, s.imm(0), s.imm(width))
	}
	if x = s.join(x[:len(x)-1], top); len(x) == n {
		return x
	}
	if signed {
		return s.join(x, s.dword(ir.OpAShr, top, s.imm(31)))
	}
	return s.join(x, s.imm(0))
}

// integer64 selects arithmetic of 33 to 64 bits.
func (s *selector) integer64(v *ir.Value) value {
	x, y := s.value(v.Args[0]), s.value(v.Args[1])
	switch v.Op {
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		if _, whole := s.contiguous(x); whole && allScalar(x, y) && !y.has(mir.Const) {
			return s.emit([...]string{"s_and_b64", "s_or_b64", "s_xor_b64"}[v.Op-ir.OpAnd], x, y)
		}
		return s.join(s.dword(v.Op, x.low(), y.low()), s.dword(v.Op, x.high(), y.high()))
	case ir.OpAdd, ir.OpMul, ir.OpShl:
		if v.Type.Bits == 64 && known.Fits(v, 32) && known.NeverWraps(v) && (v.Op != ir.OpShl || known.Max(v.Args[1]) < 32) {
			return s.join(s.dword(v.Op, x.low(), y.low()), s.imm(0))
		}
	}
	switch v.Op {
	case ir.OpAdd:
		if fused := s.fuse64(v); fused != nil {
			return fused
		}
		return s.add64(x, y)
	case ir.OpSub:
		return s.withCarry([...]string{"s_sub_u32", "s_subb_u32", "v_sub_co_u32", "v_sub_co_ci_u32"}, x, y)
	case ir.OpMul:
		return s.multiply64(v, s.imm64(0))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return s.shift64(v.Op, x, y.low())
	}
	return s.fail("the operation %v is not supported", v.Op)
}

func (s *selector) add64(x, y value) value {
	switch {
	case y.low().is(0) || x.low().is(0):
		return s.join(s.dword(ir.OpAdd, x.low(), y.low()), s.dword(ir.OpAdd, x.high(), y.high()))
	case allScalar(x, y) && s.t.Generation >= isa.GFX12 && s.isWhole(x) && s.isWhole(y):
		return s.emit("s_add_nc_u64", x, y)
	case !allScalar(x, y) && s.t.IsCDNA3() && s.isWhole(x) && s.isWhole(y):
		return s.emit("v_lshl_add_u64", x, s.imm(0), y)
	}
	return s.withCarry([...]string{"s_add_u32", "s_addc_u32", "v_add_co_u32", "v_add_co_ci_u32"}, x, y)
}

// isWhole reports whether a 64-bit slot takes x without a copy.
func (s *selector) isWhole(x value) bool {
	if c, ok := constant(x); ok {
		_, inline := s.t.InlineCode(c.Value, isa.B64)
		return inline
	}
	_, ok := s.contiguous(x)
	return ok
}

// withCarry does the halves in turn, by the first two instructions if it is scalar and otherwise the last two.
func (s *selector) withCarry(names [4]string, x, y value) value {
	if allScalar(x, y) {
		low := s.emit(names[0], x.low(), y.low())
		return s.join(low, s.emit(names[1], x.high(), y.high()))
	}
	low := s.emit(names[2], x.low(), y.low())
	return s.join(low.low(), s.emit(names[3], x.high(), y.high(), low[1:]).low())
}

func (s *selector) fuse64(v *ir.Value) value {
	for side, inner := range v.Args {
		other := s.value(v.Args[1-side])
		switch {
		case s.value(inner).isScalar() || s.t.Generation == isa.GFX6:
		case s.absorbable(inner, ir.OpMul):
			return s.multiply64(inner, other)
		case s.t.IsCDNA3() && inner.Op == ir.OpShl && known.Max(inner.Args[1]) <= 4 && inner.Block == v.Block:
			return s.emit("v_lshl_add_u64", s.value(inner.Args[0]), s.value(inner.Args[1]).low(), other)
		}
	}
	return nil
}

// multiply64 returns a product plus an addend, which is zero unless the vector unit does it.
func (s *selector) multiply64(v *ir.Value, addend value) value {
	x, y := s.value(v.Args[0]), s.value(v.Args[1])
	isSigned := func(v *ir.Value) bool {
		return v.Op == ir.OpSExt && v.Args[0].Type.Bits <= 32 || known.Fits(v, 31) ||
			v.Op == ir.OpConst && v.Int64() == int64(int32(v.Imm))
	}
	mad, high := "v_mad_u64_u32", "v_mul_hi_u32"
	if !(x.high().is(0) && y.high().is(0)) && isSigned(v.Args[0]) && isSigned(v.Args[1]) {
		mad, high = "v_mad_i64_i32", "v_mul_hi_i32"
		x, y = s.join(x.low(), s.imm(0)), s.join(y.low(), s.imm(0))
	}
	var product value
	switch scalar := allScalar(x, y) && addend.low().is(0) && addend.high().is(0); {
	case scalar && s.t.Generation >= isa.GFX12 && !x.high().is(0) && !y.high().is(0):
		return s.emit("s_mul_u64", x, y)
	case scalar || s.t.Generation == isa.GFX6:
		product = s.join(s.dword(ir.OpMul, x.low(), y.low()), s.alu(high, x.low(), y.low()))
	default:
		product = s.emit(mad, x.low(), y.low(), addend)
	}
	first, second := s.dword(ir.OpMul, x.low(), y.high()), s.dword(ir.OpMul, x.high(), y.low())
	if !first.isScalar() && !second.isScalar() && s.t.Generation >= isa.GFX9 {
		return s.join(product.low(), s.emit("v_add3_u32", product.high(), first, second))
	}
	return s.join(product.low(), s.dword(ir.OpAdd, product.high(), s.dword(ir.OpAdd, first, second)))
}

func (s *selector) shift64(op ir.Op, x, amount value) value {
	if n := amount[0].Value & 63; amount.has(mir.Const) {
		switch {
		case n >= 32 && op == ir.OpShl:
			return s.join(s.imm(0), s.dword(op, x.low(), s.imm(n-32)))
		case n >= 32 && op == ir.OpLShr:
			return s.join(s.dword(op, x.high(), s.imm(n-32)), s.imm(0))
		case n >= 32:
			return s.join(s.dword(op, x.high(), s.imm(n-32)), s.dword(op, x.high(), s.imm(31)))
		case op != ir.OpShl && x.high().is(0):
			return s.join(s.dword(ir.OpLShr, x.low(), amount), s.imm(0))
		}
	}
	switch {
	case allScalar(x, amount):
		return s.emit([...]string{"s_lshl_b64", "s_lshr_b64", "s_ashr_i64"}[op-ir.OpShl], x, amount)
	case s.t.Generation < isa.GFX8:
		return s.emit([...]string{"v_lshl_b64", "v_lshr_b64", "v_ashr_i64"}[op-ir.OpShl], x, amount)
	}
	return s.emit([...]string{"v_lshlrev_b64", "v_lshrrev_b64", "v_ashrrev_i64"}[op-ir.OpShl], amount, x)
}
