package opt

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// ReductionNamed reads the word that LLVM's intrinsics have for a reduction, such as umin.
func ReductionNamed(name string) (ir.Reduction, bool) {
	spellings := [...][]string{
		ir.ReduceSum: {"add", "fadd"}, ir.ReduceProduct: {"mul", "fmul"},
		ir.ReduceMin: {"min", "smin", "fmin"}, ir.ReduceMax: {"max", "smax", "fmax"},
		ir.ReduceUMin: {"umin"}, ir.ReduceUMax: {"umax"}, ir.ReduceAnd: {"and"}, ir.ReduceOr: {"or"}, ir.ReduceXor: {"xor"},
	}
	kind := slices.IndexFunc(spellings[:], func(names []string) bool { return slices.Contains(names, name) })
	return ir.Reduction(kind), kind >= 0
}

// Combine appends one step of a reduction.
func Combine(b *ir.Builder, kind ir.Reduction, x, y *ir.Value) *ir.Value {
	e, least, most := expander{b}, ir.SMin, ir.SMax
	if x.Type.Scalar().Kind != ir.Int {
		least, most = ir.FMin, ir.FMax
	}
	switch kind {
	case ir.ReduceSum, ir.ReduceUSum:
		return e.add(x, y)
	case ir.ReduceProduct, ir.ReduceUProduct:
		return e.mul(x, y)
	case ir.ReduceMin:
		return e.apply(least, x, y)
	case ir.ReduceMax:
		return e.apply(most, x, y)
	case ir.ReduceUMin:
		return e.apply(ir.UMin, x, y)
	case ir.ReduceUMax:
		return e.apply(ir.UMax, x, y)
	case ir.ReduceAnd:
		return b.Binary(ir.OpAnd, x, y)
	case ir.ReduceOr:
		return b.Binary(ir.OpOr, x, y)
	}
	return b.Binary(ir.OpXor, x, y)
}

// reduceVector expands llvm.vector.reduce.NAME, which combines the lanes of its arguments in order.
func reduceVector(b *ir.Builder, v *ir.Value, name string) *ir.Value {
	name, _, _ = strings.Cut(name, ".")
	kind, known := ReductionNamed(name)
	isFloat := v.Type.Kind == ir.Float || v.Type.Kind == ir.BFloat
	otherType := func(arg *ir.Value) bool { return arg.Type.Scalar() != v.Type }
	if !known || isFloat != (name[0] == 'f') || !isFloat && v.Type.Kind != ir.Int || slices.ContainsFunc(v.CallArgs(), otherType) {
		return v
	}
	var terms []*ir.Value
	for _, arg := range v.CallArgs() {
		terms = append(terms, Parts(b, arg)...)
	}
	for _, term := range terms[1:] {
		terms[0] = Combine(b, kind, terms[0], term)
	}
	return terms[0]
}
