package opt

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// Inline replaces every call of a defined function with its body, and deletes the
// functions that nothing needs any more. Recursion is an error. Callees come first,
// with their variables promoted, so that there is less to copy.
func Inline(m *ir.Module) error {
	in := inliner{uses: make([]int, m.NumConstants()), finished: map[*ir.Function]bool{}}
	for _, f := range m.Funcs {
		for v := range f.Instrs() {
			if callee := v.Callee(); callee != nil {
				in.uses[callee.ID]++
			}
		}
	}
	in.roots = roots(m)
	for _, f := range in.roots {
		if err := in.finish(f); err != nil {
			return err
		}
	}
	DeadSymbols(m)
	return nil
}

type inliner struct {
	roots    []*ir.Function
	uses     []int                 // by a function's id, the calls of it that are left
	finished map[*ir.Function]bool // false while its callees are being finished
}

func inlinable(v *ir.Value) *ir.Function {
	if callee := v.Callee(); callee != nil && len(callee.Blocks) > 0 && callee.Signature == v.Elem {
		return callee
	}
	return nil
}

func (in *inliner) finish(f *ir.Function) error {
	if in.finished[f] || len(f.Blocks) == 0 {
		return nil
	}
	in.finished[f] = false
	Prune(f)
	size := f.NumValues()
	for v := range f.Instrs() {
		callee := inlinable(v)
		if callee == nil {
			continue
		}
		if finished, started := in.finished[callee]; started && !finished {
			return f.Module.Errorf(v.Pos, "recursive call of %s: recursion is not supported", callee.Name)
		}
		if err := in.finish(callee); err != nil {
			return err
		}
		size += callee.NumValues()
		if err := container.FunctionSize.Check(size); err != nil {
			return f.Module.Errorf(v.Pos, "cannot inline %s: %v", callee.Name, err)
		}
	}
	calls := size > f.NumValues()
	if in.uses[f.ID] > 0 {
		singleReturn(f)
	}
	if calls {
		in.inlineCalls(f)
	}
	SpreadPrecise(f)
	toRegisters(f)
	f.Renumber()
	in.finished[f] = true
	return nil
}

func (in *inliner) inlineCalls(f *ir.Function) {
	var allocas []*ir.Value
	f.Rewrite(func(b *ir.Builder, call *ir.Value) *ir.Value {
		callee := inlinable(call)
		if callee == nil {
			return call
		}
		body := in.bodyOf(callee, f, call.Args)
		allocas = append(allocas, takeAllocas(body[0])...)
		b.Br(body[0])
		b.Start(f.NewBlock(""))
		return joinReturns(b, body, call.Type)
	})
	f.Blocks[0].Insert(0, allocas...)
	Prune(f)
}

// bodyOf appends the callee's blocks to f. The last call of a shader's function, whose
// address cannot have been taken, gets the blocks themselves and not a copy.
func (in *inliner) bodyOf(callee, f *ir.Function, args []*ir.Value) []*ir.Block {
	if in.uses[callee.ID]--; in.uses[callee.ID] == 0 && f.Module.Shader != nil && !slices.Contains(in.roots, callee) {
		for i, param := range callee.Params {
			param.Replace(args[i])
		}
		return f.Adopt(callee)
	}
	c := newCloner(callee, f)
	for i, param := range callee.Params {
		c.values[param.ID] = args[i]
	}
	return c.clone(callee.Blocks)
}

// joinReturns turns the returns in body into branches to b's block, and gives the result.
func joinReturns(b *ir.Builder, body []*ir.Block, t *ir.Type) (result *ir.Value) {
	if t != b.Void {
		result = b.Phi(t)
	}
	for _, block := range body {
		if ret := block.Terminator(); ret.Op == ir.OpRet {
			if result != nil {
				result.AddIncoming(ret.Args[0], block)
			}
			ret.Op, ret.Args, ret.Targets = ir.OpBr, nil, []*ir.Block{b.Block}
		}
	}
	if result != nil && len(result.Args) == 1 {
		only := result.Args[0]
		b.Block.Instrs = nil
		return only
	}
	return result
}

// entryFuncs returns the functions that a pipeline runs directly.
func entryFuncs(m *ir.Module) (funcs []*ir.Function) {
	if m.Shader == nil {
		return nil
	}
	for _, entry := range m.Shader.Entries {
		if funcs = append(funcs, entry.Func); entry.PatchFunc != nil {
			funcs = append(funcs, entry.PatchFunc)
		}
	}
	return funcs
}

// roots returns the functions that are needed whether or not anything calls them.
func roots(m *ir.Module) []*ir.Function {
	unexported := func(f *ir.Function) bool { return !f.Exported() }
	return append(entryFuncs(m), slices.DeleteFunc(m.Definitions(), unexported)...)
}
