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

	// Native reports whether the back end implements a GPU operation itself. Others
	// are expanded where that is possible. If it is nil, nothing is expanded.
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
			Unstructure(f)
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
	for again := true; again; {
		// Folding makes indices constant, which frees more variables from memory.
		simplify(f, nil)
		for hasVariables(f) && (ForwardCopies(f) || toRegisters(f)) {
			simplify(f, nil)
		}
		var err error
		if again, err = Unroll(f); err != nil {
			return err
		}
	}
	for round := 0; round < maxTidyRounds && DeadLoops(f); round++ {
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
	if v.Op == ir.OpGPU && o.Native != nil {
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

// maxTidyRounds keeps a long chain of branches that are each of no use once the next has gone
// from taking quadratic time. What is left of it is harmless.
const maxTidyRounds = 32

// simplify is Simplify for a pruned function. It applies lower, if there is one, as it first folds.
func simplify(f *ir.Function, lower rule) {
	for round, again := 0, true; again; round++ {
		again, lower = fold(f, lower), nil
		DeadCode(f)
		again = round < maxTidyRounds && simplifyCFG(f) || again
	}
}
