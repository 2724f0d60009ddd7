// Package opt is the optimiser that every back end shares: small passes over the IR,
// one to a file. Each pass leaves its function swept and valid, and keeps structured
// control flow structured.
package opt

import (
	"cmp"
	"math"

	"github.com/gpuobj/gpuobj/compile/ir"
)

// Options describe the form that a back end wants.
type Options struct {
	// Structured keeps merge and continue blocks, and the rules that go with them.
	Structured bool

	// Native reports whether the back end implements a GPU operation or an intrinsic itself.
	// Others are expanded where that is possible. If it is nil, nothing is expanded.
	Native func(*ir.Value) bool

	// Scalar splits vector arithmetic, and loads and stores of aggregates.
	Scalar bool

	// Reach, unless it is zero, is that of NumberNearbyValues.
	Reach int
}

// Optimize inlines every call and leaves the exported functions and entry points in
// clean SSA form, with [unroll] honoured.
func Optimize(m *ir.Module, o Options) error {
	Intrinsics(m)
	if !o.Structured {
		for _, f := range m.Funcs {
			LimitRounds(f)
			unstructure(f)
		}
	}
	if err := Inline(m); err != nil {
		return err
	}
	Localize(m)
	for _, f := range m.Definitions() {
		if err := optimize(f, o); err != nil {
			return err
		}
	}
	DeadSymbols(m)
	return nil
}

func optimize(f *ir.Function, o Options) error {
	// Static variables have brought the stores of their first values.
	if err := CheckSize(f); err != nil {
		return err
	}
	// Folding makes indices and bounds constant, which frees more variables from memory and lets more loops unroll.
	simplify(f, nil)
	if err := checkDepth(f); err != nil {
		return err
	}
	for range maxRounds {
		if !hasVariables(f) || !ForwardCopies(f) && !toRegisters(f) {
			unrolled, err := Unroll(f)
			if err != nil {
				return err
			}
			if !unrolled && !DeadLoops(f) {
				break
			}
		}
		simplify(f, nil)
	}
	if o.Scalar {
		splitPhis(f)
	}
	if o.Scalar || o.Native != nil {
		simplify(f, o.lower)
	}
	if NumberNearbyValues(f, cmp.Or(o.Reach, math.MaxInt)) {
		simplify(f, nil)
	}
	return nil
}

// lower is the rules of Expand, SplitAccesses and Scalarize, as far as the back end wants them.
func (o Options) lower(b *ir.Builder, v *ir.Value) *ir.Value {
	if (v.Op == ir.OpGPU || v.Op == ir.OpCall) && o.Native != nil {
		if w := expand(b, v, o.Native); w != v {
			return w
		}
	}
	switch {
	case !o.Scalar:
		return v
	case v.Op == ir.OpLoad || v.Op == ir.OpStore:
		return splitAccess(b, v)
	}
	return scalarize(b, v)
}

// toRegisters moves what it can from allocas to SSA values, and reports whether it did.
func toRegisters(f *ir.Function) bool {
	split := SplitVariables(f)
	return Promote(f) || split
}

// Simplify folds, deletes dead code and tidies control flow until nothing changes.
func Simplify(f *ir.Function) {
	Prune(f)
	simplify(f, nil)
}

// maxRounds bounds how often passes are repeated, or a long chain in which each link can be
// improved only after the last would take quadratic time. What is left of it is still correct.
const maxRounds = 64

// simplify is Simplify for a pruned function. It applies lower, if there is one, as it first folds.
func simplify(f *ir.Function, lower rule) {
	for round := 1; ; round++ {
		again := fold(f, lower)
		if DeadCode(f); round == maxRounds || !simplifyCFG(f) && !again {
			return
		}
		lower = nil
	}
}
