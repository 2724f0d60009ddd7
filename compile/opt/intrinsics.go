package opt

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/ir"
)

type intrinsic struct {
	name string
	op   ir.GPUOp
}

// intrinsics lists LLVM's target-neutral intrinsics that are GPU operations.
var intrinsics = [...]intrinsic{
	{"abs", ir.SAbs}, {"fabs", ir.FAbs}, {"floor", ir.Floor}, {"ceil", ir.Ceil}, {"trunc", ir.Trunc},
	{"roundeven", ir.RoundEven}, {"rint", ir.RoundEven}, {"nearbyint", ir.RoundEven},
	{"sqrt", ir.Sqrt}, {"exp", ir.Exp}, {"exp2", ir.Exp2}, {"log", ir.Log}, {"log2", ir.Log2}, {"log10", ir.Log10},
	{"pow", ir.Pow}, {"sin", ir.Sin}, {"cos", ir.Cos}, {"tan", ir.Tan}, {"asin", ir.Asin}, {"acos", ir.Acos},
	{"atan", ir.Atan}, {"atan2", ir.Atan2}, {"sinh", ir.Sinh}, {"cosh", ir.Cosh}, {"tanh", ir.Tanh},
	{"minnum", ir.FMin}, {"maxnum", ir.FMax},
	{"smin", ir.SMin}, {"smax", ir.SMax}, {"umin", ir.UMin}, {"umax", ir.UMax},
	{"fmuladd", ir.FMad}, {"fma", ir.Fma}, {"bitreverse", ir.ReverseBits}, {"ctpop", ir.CountBits},
}

// annotations are the intrinsics that only tell an optimiser or debugger something.
var annotations = [...]string{"lifetime", "dbg", "assume", "donothing", "experimental.noalias.scope.decl", "experimental.convergence"}

// Intrinsics turns calls of LLVM's target-neutral maths intrinsics into GPU operations,
// and deletes annotations. Other intrinsics are left to the back ends.
func Intrinsics(m *ir.Module) {
	ops := map[*ir.Function]ir.GPUOp{} // NotGPU for an annotation
	for _, f := range m.Funcs {
		if !strings.HasPrefix(f.Name(), "llvm.") {
			continue
		}
		if i := slices.IndexFunc(intrinsics[:], func(row intrinsic) bool { return IsIntrinsic(f, row.name) }); i >= 0 {
			ops[f] = intrinsics[i].op
		} else if slices.ContainsFunc(annotations[:], func(name string) bool { return IsIntrinsic(f, name) }) {
			ops[f] = ir.NotGPU
		}
	}
	if len(ops) == 0 {
		return
	}
	for _, f := range m.Definitions() {
		f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
			switch op, known := ops[v.Callee()]; {
			case op != ir.NotGPU:
				return lowerIntrinsic(b, v, op)
			case known && (v.Type == b.Void || v.Type.Kind == ir.Token):
				return nil
			}
			return v
		})
	}
}

// IsIntrinsic reports whether f is llvm.NAME, with or without a suffix for its types.
func IsIntrinsic(f *ir.Function, name string) bool {
	rest, isLLVM := strings.CutPrefix(f.Name(), "llvm.")
	suffix, found := strings.CutPrefix(rest, name)
	return isLLVM && found && (suffix == "" || suffix[0] == '.')
}

func lowerIntrinsic(b *ir.Builder, v *ir.Value, op ir.GPUOp) *ir.Value {
	args := v.CallArgs()[:min(op.Info().NumOperands(), len(v.CallArgs()))]
	otherType := func(arg *ir.Value) bool { return arg.Type != v.Type }
	if len(args) < op.Info().NumOperands() || slices.ContainsFunc(args, otherType) {
		return v
	}
	if op != ir.CountBits {
		return b.GPU(op, v.Type, args...)
	}
	return Resize(b, b.GPU(op, b.WithScalar(v.Type, b.I32), args...), v.Type)
}

// Resize returns the unsigned integer x as a t, of whatever width.
func Resize(b *ir.Builder, x *ir.Value, t *ir.Type) *ir.Value {
	switch from, to := x.Type.Scalar().Bits, t.Scalar().Bits; {
	case x.Type == t:
		return x
	case from < to:
		return b.Cast(ir.OpZExt, x, t)
	case from > to:
		return b.Cast(ir.OpTrunc, x, t)
	}
	return b.Cast(ir.OpBitcast, x, t)
}
