package isel

import (
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/hsaco/isa"
)

// This file has booleans. SCC is never a value: the instruction that sets it is made again
// just before each one that reads it.

var (
	floatTests = [...]string{"f", "eq", "gt", "ge", "lt", "le", "lg", "o", "u", "nlg", "nle", "nlt", "nge", "ngt",
		"neq", "tru"}
	integerTests = [...]string{"eq_u", "ne_u", "gt_u", "ge_u", "lt_u", "le_u", "gt_i", "ge_i", "lt_i", "le_i"}
	widths       = [...]string{"16", "32", "64"}
)

func (s *selector) compare(v *ir.Value) value { return s.compareAs(v, v.Predicate()) }

// compareAs compares v's operands by any predicate.
func (s *selector) compareAs(v *ir.Value, p ir.Predicate) value {
	switch {
	case p == ir.FFalse || p == ir.FTrue:
		return s.filled(s.imm(-int64(p & 1))[0], s.t.MaskDwords())
	case v.Op == ir.OpFCmp:
		return s.emit("v_cmp_"+floatTests[p]+"_f"+widths[v.Args[0].Type.Bits/32], s.source(v.Args[0]), s.source(v.Args[1]))
	}
	return s.compareDwords(p, s.value(v.Args[0]), s.value(v.Args[1]))
}

func (s *selector) compareDwords(p ir.Predicate, x, y value) value {
	if s.compareScalars(p, x, y) {
		return s.emit("s_cselect_mask", s.filled(s.imm(-1)[0], s.t.MaskDwords()), s.imm(0))
	}
	return s.emit("v_cmp_"+integerTests[p-ir.EQ]+widths[len(x)], x, y)
}

// compareScalars sets SCC, if the scalar unit can make the comparison.
func (s *selector) compareScalars(p ir.Predicate, x, y value) bool {
	if !allScalar(x, y) || len(x) == 2 && (p > ir.NE || s.t.Generation < isa.GFX8) {
		return false
	}
	test := integerTests[p-ir.EQ]
	if p == ir.NE {
		test = "lg_u"
	}
	s.emit("s_cmp_"+test+widths[len(x)], x, y)
	return true
}

// test sets SCC to a uniform boolean.
func (s *selector) test(condition *ir.Value) {
	if condition.Op != ir.OpICmp ||
		!s.compareScalars(condition.Predicate(), s.value(condition.Args[0]), s.value(condition.Args[1])) {
		s.emit("s_and_mask", s.value(condition), s.exec())
	}
}

// logic selects and, or and xor on booleans.
func (s *selector) logic(v *ir.Value) value {
	x, y := v.Args[0], v.Args[1]
	isComplement := func(v *ir.Value) bool { return v.Op == ir.OpXor && v.Args[1].Op == ir.OpConst && v.Args[1].Imm == 1 }
	if isComplement(x) {
		x, y = y, x
	}
	switch {
	case isComplement(v) && (s.absorbable(v.Args[0], ir.OpFCmp) || s.absorbable(v.Args[0], ir.OpICmp)):
		return s.compareAs(v.Args[0], v.Args[0].Predicate().Inverse())
	case isComplement(y) && v.Op != ir.OpXor:
		return s.emit([...]string{"s_andn2_mask", "s_orn2_mask"}[v.Op-ir.OpAnd], s.value(x), s.value(y.Args[0]))
	}
	return s.emit([...]string{"s_and_mask", "s_or_mask", "s_xor_mask"}[v.Op-ir.OpAnd], s.value(x), s.value(y))
}

// choose selects between two values, which are booleans if masks is set.
func (s *selector) choose(condition *ir.Value, x, y value, masks bool) (result value) {
	if !s.plan.Divergent(condition) && allScalar(x, y) {
		if s.test(condition); len(x) == 2 && s.isWhole(x) && s.isWhole(y) {
			return s.emit("s_cselect_b64", x, y)
		}
		for i := range x {
			result = s.join(result, s.emit("s_cselect_b32", x[i:i+1], y[i:i+1]))
		}
		return result
	}
	mask := s.value(condition)
	if masks {
		return s.emit("s_or_mask", s.emit("s_and_mask", x, mask), s.emit("s_andn2_mask", y, mask))
	}
	for i := range x {
		if x[i] == y[i] {
			result = s.join(result, x[i:i+1])
		} else {
			result = s.join(result, s.emit("v_cndmask_b32", y[i:i+1], x[i:i+1], mask))
		}
	}
	return result
}
