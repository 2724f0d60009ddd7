package isel

import (
	"math"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// source returns a float as an operand, with its negation and absolute value as modifiers.
func (s *selector) source(v *ir.Value) value {
	switch {
	case v.Op == ir.OpFNeg:
		return s.negated(s.source(v.Args[0]))
	case v.GPU() == ir.FAbs:
		x := value(s.List(s.source(v.Args[0])...))
		x[0].Flags = isa.Abs
		return x
	}
	return s.value(v)
}

func (s *selector) negated(x value) value {
	x = s.List(x...)
	x[0].Flags ^= isa.Neg
	return x
}

func (s *selector) float(v *ir.Value) value {
	width := widths[v.Type.Bits/32]
	switch {
	case v.Op == ir.OpFNeg:
		return s.changeSign(v, ir.OpXor, 0)
	case v.GPU() == ir.FAbs:
		return s.changeSign(v, ir.OpAnd, 1)
	case v.GPU() == ir.Fma:
		return s.emit("v_fma_f"+width, s.source(v.Args[0]), s.source(v.Args[1]), s.source(v.Args[2]))
	case v.Op == ir.OpFDiv:
		return s.divide(v)
	case v.Op == ir.OpFMul:
		return s.emit("v_mul_f"+width, s.source(v.Args[0]), s.source(v.Args[1]))
	case v.Op != ir.OpFAdd && v.Op != ir.OpFSub:
		return s.fail("the operation %v is not supported", v.GPU())
	}
	terms := [2]value{s.source(v.Args[0]), s.source(v.Args[1])}
	for side, product := range v.Args {
		if !s.absorbable(product, ir.OpFMul) || !s.mayContract(v, product) {
			continue
		}
		if terms[side] = s.source(product.Args[0]); v.Op == ir.OpFSub {
			terms[1] = s.negated(terms[1])
		}
		return s.emit("v_fma_f"+width, terms[side], s.source(product.Args[1]), terms[1-side])
	}
	switch {
	case v.Op == ir.OpFAdd:
		return s.emit("v_add_f"+width, terms[0], terms[1])
	case v.Type.Bits == 64:
		return s.emit("v_add_f64", terms[0], s.negated(terms[1]))
	}
	return s.emit("v_sub_f"+width, terms[0], terms[1])
}

func (s *selector) mayContract(sum, product *ir.Value) bool {
	return sum.Flags&product.Flags&ir.Contract != 0 && (sum.Flags|product.Flags)&ir.Precise == 0 &&
		(s.t.Generation >= isa.GFX9 || sum.Type.Bits == 64)
}

// changeSign combines a float's top dword with its sign bit, less something.
func (s *selector) changeSign(v *ir.Value, op ir.Op, less int64) value {
	x := s.value(v.Args[0])
	top := len(x) - 1
	return s.join(x[:top], s.dword(op, x[top:], s.imm(1<<min(v.Type.Bits-1, 31)-less)))
}

// divide rounds correctly. The operands are scaled so that no step overflows, the
// reciprocal and the quotient are refined, and the last two instructions undo the scaling
// and deal with zeros, infinities and NaNs.
func (s *selector) divide(v *ir.Value) value {
	n, d, size := s.value(v.Args[0]), s.value(v.Args[1]), s.dwords(v.Type)
	suffix, one := "_f"+widths[size], s.imm(int64(math.Float32bits(1)))
	if size == 2 {
		one = s.imm64(int64(math.Float64bits(1)))
	}
	// The instruction compares registers, so an operand that it takes twice must be one register.
	if d = s.spread(s.gather(d, mir.VGPR)); !s.isWhole(n) || n.has(mir.Const) && size == 1 {
		n = s.spread(s.gather(n, mir.VGPR))
	}
	fma := func(x, y, z value) value { return s.emit("v_fma"+suffix, x, y, z) }
	scaledD := s.emit("v_div_scale"+suffix, d, d, n)[:size]
	scaledN := s.emit("v_div_scale"+suffix, n, d, n)
	scaledN, rescale := scaledN[:size], scaledN[size:]
	if size == 2 && s.t.Generation == isa.GFX6 { // its flag is wrong
		rescale = s.emit("s_xor_mask", s.compareDwords(ir.EQ, n.high(), scaledN.high()),
			s.compareDwords(ir.EQ, d.high(), scaledD.high()))
	}
	r, minusD := s.emit("v_rcp"+suffix, scaledD), s.negated(scaledD)
	s.setDenormals(size, abi.KeepAll)
	for range size {
		r = fma(fma(minusD, r, one), r, r)
	}
	q := s.emit("v_mul"+suffix, scaledN, r)
	if size == 1 {
		q = fma(fma(minusD, q, scaledN), r, q)
	}
	rest := fma(minusD, q, scaledN)
	s.setDenormals(size, s.iface.SingleDenormals)
	vcc := s.NewPinned(mir.SGPR, isa.VCCLo, s.t.MaskDwords())
	s.copy(s.spread(vcc), rescale)
	q = s.emit("v_div_fmas"+suffix, rest, r, q)
	s.last().Args = append(s.last().Args, vcc)
	return s.emit("v_div_fixup"+suffix, q, d, n)
}

// setDenormals changes the mode of 32-bit floats in a function that flushes them.
func (s *selector) setDenormals(dwords int, mode abi.Denormals) {
	const modeRegister, first, width = 1, 4, 2
	if dwords == 1 && s.iface.SingleDenormals != abi.KeepAll {
		s.append(s.NewInst("s_setreg_imm32_b32", mir.Imm(modeRegister|first<<6|(width-1)<<11), mir.Imm(int64(mode))))
	}
}
