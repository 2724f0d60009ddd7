package opt

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container"
)

// Inline replaces every call of a defined function with its body, and deletes the
// functions that nothing needs any more. The rest are pruned. Recursion is an error.
// Callees come first, with their variables promoted, so that there is less to copy.
func Inline(m *ir.Module) error {
	in := inliner{funcs: make([]inlinee, m.NumConstants())}
	in.precise = slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return g.Flags&ir.Precise != 0 })
	for _, f := range m.Funcs {
		for v := range f.Instrs() {
			in.precise = in.precise || v.Flags&ir.Precise != 0
			if callee := v.Callee(); callee != nil {
				in.funcs[callee.ID].uses++
			}
		}
	}
	needed := roots(m)
	for _, f := range needed {
		in.funcs[f.ID].root = true
	}
	for _, f := range needed {
		if err := in.finish(f); err != nil {
			return err
		}
	}
	DeadSymbols(m)
	for _, f := range m.Definitions() {
		if !in.funcs[f.ID].finished { // only its address is used
			Prune(f)
		}
	}
	return nil
}

type inliner struct {
	funcs   []inlinee // by id
	precise bool      // something in the module is
}

type inlinee struct {
	uses              int32 // the calls of it that are left
	size              int32 // once it is finished, with all that it calls
	root              bool
	started, finished bool
	hasCalls          bool // it has left its calls for its one caller to inline
}

// A function with one caller leaves its calls to that, if they would make it this many times
// as large. Or else each link of a long chain of calls would go through all the code below it.
const maxGrowth, smallFunction = 8, 256

func inlinable(v *ir.Value) *ir.Function {
	if callee := v.Callee(); callee != nil && len(callee.Blocks) > 0 && callee.Signature == v.Elem() {
		return callee
	}
	return nil
}

func (in *inliner) finish(f *ir.Function) error {
	self := &in.funcs[f.ID]
	if self.finished || len(f.Blocks) == 0 {
		return nil
	}
	self.started = true
	Prune(f)
	own, err := measure(f.Blocks)
	if err != nil {
		return err
	}
	below, err := in.finishCallees(f, own)
	if err != nil {
		return err
	}
	if self.uses > 0 {
		singleReturn(f)
	}
	self.hasCalls = self.uses == 1 && !self.root && below > maxGrowth*max(own, smallFunction)
	if below > 0 && !self.hasCalls {
		in.inlineCalls(f)
		below = 0
	}
	if in.precise {
		SpreadPrecise(f)
	}
	if toRegisters(f); self.uses > 0 {
		f.Renumber()
		own, err = measure(f.Blocks)
	}
	self.finished, self.size = true, int32(own+below)
	return err
}

// finishCallees returns how much f's calls will add to its own size.
func (in *inliner) finishCallees(f *ir.Function, own int) (size int, err error) {
	for v := range f.Instrs() {
		callee := inlinable(v)
		if callee == nil {
			continue
		}
		if other := in.funcs[callee.ID]; other.started && !other.finished {
			return 0, f.Module.Errorf(v.Pos, "recursive call of %s: recursion is not supported", callee.Name())
		}
		if err := in.finish(callee); err != nil {
			return 0, err
		}
		size += int(in.funcs[callee.ID].size)
		for i := range callee.Params {
			if t, _ := byValue(callee, i); t != nil {
				size += countParts(t)
			}
		}
		if err := container.FunctionSize.Check(own + size); err != nil {
			return 0, f.Module.Errorf(v.Pos, "cannot inline %s: %v", callee.Name(), err)
		}
	}
	return size, nil
}

func (in *inliner) inlineCalls(f *ir.Function) {
	var allocas []*ir.Value
	work := slices.Clone(f.Blocks)
	visit := func(b *ir.Builder, call *ir.Value) *ir.Value {
		callee := inlinable(call)
		if callee == nil {
			return call
		}
		allocas = append(allocas, passArguments(b, call, callee)...)
		body := in.bodyOf(callee, f, call.Args)
		if in.funcs[callee.ID].hasCalls {
			work = append(work, body...)
		}
		allocas = append(allocas, takeAllocas(body[0])...)
		b.Br(body[0])
		b.Start(f.NewBlock(""))
		returns := slices.DeleteFunc(slices.Clone(body), func(b *ir.Block) bool { return b.Terminator().Op != ir.OpRet })
		result := JoinExits(b, returns, call.Type)
		passPrecise(call, result)
		return result
	}
	for b := ir.NewBuilder(f); len(work) > 0; work = work[1:] {
		b.RewriteBlock(work[0], visit)
	}
	f.Blocks[0].Insert(0, allocas...)
	f.Sweep()
	Prune(f)
}

// passArguments readies a call's operands to stand for the parameters. It returns the
// variables that it makes, for those that get a copy of what they point to.
func passArguments(b *ir.Builder, call *ir.Value, callee *ir.Function) (allocas []*ir.Value) {
	for i, param := range callee.Params {
		passPrecise(param, call.Args[i])
		if t, align := byValue(callee, i); t != nil {
			variable := b.Func.NewValue(ir.OpAlloca, param.Type)
			variable.SetElem(t)
			variable.SetAlign(align)
			variable.Pos = call.Pos
			value := b.Load(t, call.Args[i])
			b.Store(value, variable)
			value.SetAlign(align)
			call.Args[i], allocas = variable, append(allocas, variable)
		}
	}
	return allocas
}

// byValue returns what parameter i points to if it is byval, and the stated alignment of that.
func byValue(f *ir.Function, i int) (t *ir.Type, align uint32) {
	for _, a := range f.Attrs.Param(i) {
		switch {
		case a.Key == "byval" && f.Params[i].Type.Kind == ir.Pointer:
			t = cmp.Or(f.Params[i].Type.Elem, a.Type)
		case a.Key == "align":
			n, _ := strconv.ParseUint(a.Value, 10, 32)
			align = uint32(n & -n)
		}
	}
	return t, align
}

func passPrecise(from, to *ir.Value) {
	if from.Flags&ir.Precise != 0 && to != nil && to.Current().IsLocal() {
		to.Current().Flags |= ir.Precise
	}
}

// bodyOf appends the callee's blocks to f. The last call of a shader's function, whose
// address cannot have been taken, gets the blocks themselves and not a copy.
func (in *inliner) bodyOf(callee, f *ir.Function, args []*ir.Value) []*ir.Block {
	info := &in.funcs[callee.ID]
	if info.uses--; info.uses == 0 && f.Module.Shader != nil && !info.root {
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

// JoinExits makes blocks that return, or that end in unreachable, branch to b's empty block
// instead. It gives the value of type t that they return, or nil if that is void.
func JoinExits(b *ir.Builder, exits []*ir.Block, t *ir.Type) (result *ir.Value) {
	if t != b.Void && len(exits) != 1 {
		result = b.Phi(t)
	}
	for _, exit := range exits {
		last := exit.Terminator()
		if t != b.Void {
			if last.Op != ir.OpRet {
				last.Args = []*ir.Value{b.Undef(t)}
			}
			if len(exits) == 1 {
				result = last.Args[0]
			} else {
				result.AddIncoming(last.Args[0], exit)
			}
		}
		last.Op, last.Args = ir.OpBr, nil
		last.SetTargets(b.Block)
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
