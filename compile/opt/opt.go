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
	if err := CheckSize(m.Funcs...); err != nil {
		return err
	}
	if !o.Structured {
		for _, f := range m.Funcs {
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
	for again := true; again; {
		if err := CheckSize(f); err != nil {
			return err
		}
		// Folding makes indices constant, which frees more variables from memory.
		Simplify(f)
		for ForwardCopies(f) || toRegisters(f) {
			Simplify(f)
		}
		var err error
		if again, err = Unroll(f); err != nil {
			return err
		}
	}
	if o.Native != nil {
		Expand(f, o.Native)
	}
	if o.Scalar {
		SplitAccesses(f)
		Scalarize(f)
		Simplify(f)
	}
	if NumberNearbyValues(f, cmp.Or(o.Reach, math.MaxInt)) {
		Simplify(f)
	}
	return nil
}

// toRegisters moves what it can from allocas to SSA values, and reports whether it did.
func toRegisters(f *ir.Function) bool {
	split := SplitVariables(f)
	return Promote(f) || split
}

// Simplify folds, deletes dead code and tidies control flow until nothing changes.
func Simplify(f *ir.Function) {
	Prune(f)
	for again := true; again; {
		again = Fold(f)
		DeadCode(f)
		again = SimplifyCFG(f) || again
	}
}
