package lower

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/abi"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/mir"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// Module optimises m and returns the functions to compile: its entry points and, if callables is set,
// the exported functions that are not just their helpers.
func Module(m *ir.Module, t *mir.Target, callables bool) ([]*ir.Function, error) {
	if m.Shader != nil {
		for _, entry := range m.Shader.Entries {
			if entry.Stage != ir.Compute {
				return nil, m.Errorf(entry.Func.Pos, "only compute shaders compile to AMDGPU, and %s is a %v shader",
					entry.Name, entry.Stage)
			}
		}
		opt.KeepWavesInLoops(m, opaqueTrue)
		for _, f := range m.Funcs {
			loopLargeCopies(f)
		}
	}
	funcs, err := choose(m, callables && m.Shader == nil)
	if err != nil {
		return nil, err
	}
	linkages := make([]ir.Linkage, len(funcs))
	for i, f := range funcs {
		linkages[i] = f.Linkage
	}
	for _, f := range m.Funcs {
		if len(f.Blocks) > 0 {
			f.Linkage = ir.Internal // which the optimiser deletes once it is inlined
		} else if hasHiddenEffects(f) {
			f.Attrs = nil
		}
	}
	for _, f := range funcs {
		f.Linkage = ir.External
	}
	native := func(v *ir.Value) bool { return isNative(m, t, v) }
	err = opt.Optimize(m, opt.Options{Scalar: true, Reach: sharingReach, Native: native})
	for i, f := range funcs {
		f.Linkage = linkages[i]
	}
	return funcs, err
}

// choose takes every function beside a kernel for a helper, since clang leaves behind those that it has
// inlined. Beside a graphics shader it takes those for helpers that something calls.
func choose(m *ir.Module, callables bool) ([]*ir.Function, error) {
	funcs, called, hasShaders := m.Definitions(), map[*ir.Function]bool{}, false
	for _, f := range funcs {
		kind, _, err := kindOf(f)
		if err != nil {
			return nil, err
		}
		callables, hasShaders = callables && kind != abi.Kernel, hasShaders || kind == abi.Shader
		for v := range f.Instrs() {
			if callee := v.Callee(); callee != nil {
				called[callee] = true
			}
		}
	}
	return slices.DeleteFunc(funcs, func(f *ir.Function) bool {
		kind, _, _ := kindOf(f)
		return kind == abi.Callable && (!callables || !f.Exported() || hasShaders && called[f])
	}), nil
}

// hasHiddenEffects reports whether an intrinsic touches memory or other lanes. LLVM ignores the attributes
// in the declaration of an intrinsic, so sources get away with ones that deny that.
func hasHiddenEffects(f *ir.Function) bool {
	name, isTargets := strings.CutPrefix(f.Name(), "llvm.amdgcn.")
	words := []string{"image.", "buffer.", "ds.", "lane", "ballot", "cmp", "dpp", "wave.", "wqm", "getreg"}
	return strings.HasPrefix(name, "llvm.mem") || isTargets && (f.Signature.Elem.Kind == ir.Void ||
		slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) }))
}
