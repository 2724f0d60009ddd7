package dxil

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// lowering replaces the GPU operations and memory accesses of one function. Values keep
// their signs and minimum precision until legalize.
//
// Handles and pointers have no value of their own. Each use traces them back to their
// resource or variable, and they are deleted at the end.
type lowering struct {
	*Program
	*ir.Builder
	entry    *entry // nil in a plain function
	traced   map[*ir.Value]*handle
	flows    []handleFlow
	made     map[handle]*ir.Value // the handles with a constant index
	prologue ir.Block             // what goes at the start of the function
	allocas  []*ir.Value          // and what goes before that
	result   *ir.Value            // holds the matrix that the function gives
	spent    []*ir.Value
	columns  []column // the last few
	held     *heldRows
}

func (p *Program) lowerFunctions() {
	var functions []*lowering
	pool := resourcePool{}
	for _, f := range p.m.Definitions() {
		l := &lowering{Program: p, Builder: ir.NewBuilder(f), entry: p.entryOf(f), made: map[handle]*ir.Value{}}
		l.emulateHelperLanes()
		l.lowerRayQueries()
		l.traceHandles(pool)
		functions = append(functions, l)
	}
	p.bindResources(pool)
	p.findVariables()
	for _, l := range functions {
		if p.err == nil {
			l.lowerBody()
		}
	}
	if p.err == nil && !p.fromLLVM {
		for _, f := range p.m.Funcs {
			p.settleParameters(f)
		}
	}
}

func (l *lowering) lowerBody() {
	f := l.Func
	l.takeParameters()
	l.receiveMatrices()
	f.Rewrite(func(b *ir.Builder, v *ir.Value) *ir.Value {
		if l.Builder = b; l.err != nil {
			return v
		}
		if l.columns != nil && v.Effects()&ir.Writes != 0 {
			l.columns = nil
		}
		// A store to other memory may overtake the rows. One to a buffer sees to them itself.
		if l.held != nil && v.Op != ir.OpStore && v.Effects() != 0 {
			l.storeColumns()
		}
		return l.lower(v)
	})
	for _, v := range l.spent {
		v.Delete()
	}
	slices.Reverse(l.allocas)
	f.Blocks[0].Insert(0, append(l.allocas, l.prologue.Instrs...)...)
	f.Sweep()
}

// atStart runs build with the builder at the start of the function.
func (l *lowering) atStart(build func() *ir.Value) *ir.Value {
	block := l.Block
	l.Block = &l.prologue
	v := build()
	l.Block = block
	return v
}

func (l *lowering) lower(v *ir.Value) *ir.Value {
	switch {
	case v.Type.Kind == ir.Handle, v.Type.Kind == ir.Pointer && l.isTraceable(v):
		if v.Op == ir.OpLoad && !l.optimize {
			l.handle(v) // even if nothing uses it
		}
		l.spent = append(l.spent, v)
		return v
	case v.Address() != nil && l.isTraceable(v.Address()):
		return l.access(v)
	case v.Address() != nil && isOddInteger(v.AccessedType().Scalar()):
		return l.unsupported(v.Type, "reaching an integer of this width through a pointer")
	case v.Op == ir.OpGPU:
		return l.lowerGPU(v)
	case v.Op == ir.OpCall:
		return l.lowerCall(v)
	case v.Op == ir.OpExtractValue:
		return opt.Part(l.Builder, v.Args[0], int(v.Indices()[0]))
	case v.Op == ir.OpExtractElement:
		return opt.Part(l.Builder, v.Args[0], int(v.Args[1].Imm))
	case v.Op == ir.OpBitcast && (v.Type.IsComposite() || v.Args[0].Type.IsComposite()):
		return l.repack(v.Args[0], v.Type)
	case v.Op == ir.OpRet && l.result != nil:
		return l.Ret(l.loadWhole(l.result))
	case v.Op == ir.OpFence:
		return l.unsupported(v.Type, "fence")
	case v.Op != ir.OpConstruct && slices.ContainsFunc(v.Args, l.isReference):
		return l.unsupported(v.Type, "choosing or storing the address of a variable or resource at run time")
	}
	return v
}

// isReference reports whether v is a handle or pointer that lowering deletes.
func (l *lowering) isReference(v *ir.Value) bool {
	return v.Type.Holds(ir.Handle) || v.Type.Kind == ir.Pointer && l.isTraceable(v)
}

func (l *lowering) lowerGPU(v *ir.Value) *ir.Value {
	switch op := v.GPU(); {
	case direct[op].op != 0:
		return l.lowerDirect(v, direct[op])
	case op < ir.Ddx:
		return l.lowerArithmetic(v)
	case op < ir.ThreadID:
		return l.lowerPixel(v)
	case op < ir.NonUniform:
		return l.lowerWave(v)
	case op < ir.TexelLoad:
		return l.lowerBuffer(v)
	case op < ir.EmitVertex:
		return l.lowerTexture(v)
	case op < ir.TraceRay:
		return l.lowerPrimitive(v)
	}
	return l.lowerRay(v)
}

func (l *lowering) lowerCall(v *ir.Value) *ir.Value {
	callee := v.Callee()
	switch {
	case callee == nil:
		return l.unsupported(v.Type, "an indirect call")
	case l.operations.byName[callee.Name()] == callee:
		return v
	case isAddWithCarry(v):
		return l.addWithCarry(v)
	case opt.IsIntrinsic(callee, "is.fpclass") && len(v.Args) == 3:
		return l.classify(v)
	case strings.HasPrefix(callee.Name(), "llvm."), strings.HasPrefix(callee.Name(), dxop.Prefix):
		l.failf(v.Pos, "%s is not supported for DirectX", callee.Name())
	}
	for i, arg := range v.CallArgs() {
		if arg.Type.Holds(ir.Handle) {
			l.unsupported(v.Type, "passing a resource to a function that is not inlined")
		} else if l.isReference(arg) {
			v.Args[i] = l.recordAddress(arg)
		}
	}
	return l.callWithMatrices(v)
}

// takeParameters gives a function its DXIL signature. An entry point gains the
// parameters that its payloads stand for.
func (l *lowering) takeParameters() {
	f, e := l.Func, l.entry
	if e == nil || f != e.Func {
		return
	}
	for _, g := range [...]*ir.Global{e.Payload, e.HitAttributes} {
		if g == nil {
			continue
		}
		v := l.variables[g.Value]
		pointer := l.Pointer(l.recordOf(v, g.Content), 0)
		if e.Stage == ir.Mesh {
			v.storage[0] = l.atStart(func() *ir.Value { return l.call(dxop.GetMeshPayload, pointer.Elem, pointer) })
			continue
		}
		v.storage[0] = f.NewValue(ir.OpParam, pointer)
		f.Params = append(f.Params, v.storage[0])
	}
}
