package dxil

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

// legalize makes the lowered module one that LLVM 3.7 can read.
func (p *Program) legalize() {
	for _, f := range p.m.Funcs {
		if !strings.HasPrefix(f.Name(), dxop.Prefix) {
			p.legalizeDeclaration(f)
		}
	}
	for _, f := range p.m.Definitions() {
		if p.optimize {
			opt.DeadCode(f)
		} else {
			sweepGlue(f)
		}
		if p.fromLLVM {
			p.typePointers(f)
			f.Rewrite(p.extendOperands)
		}
		for i, param := range f.Params {
			param.Type = f.Signature.Fields[i]
		}
		f.Rewrite(p.eraseTypes)
		if p.optimize {
			p.operations.whileConstant(func() { tidy(f) })
			opt.DedicateExits(f) // translators of DXIL are tuned to DXC's loops, which have that form
		} else {
			sweepGlue(f)
		}
		f.Rewrite(p.downgrade)
		p.attachHints(f)
	}
	p.pruneSymbols()
}

// helperLanesModel is the first in which wave operations can include helper lanes. As in DXC, earlier ones ignore the request.
const helperLanesModel = 7

func (p *Program) legalizeDeclaration(f *ir.Function) {
	params := make([]*ir.Type, len(f.Params))
	for i, param := range f.Params {
		if t := param.Type; t.Kind == ir.Pointer && t.Elem == nil {
			param.Type = p.m.Pointer(p.firstAccess(f, param), t.Space)
		}
		param.SetName("")
		params[i] = p.types.value(param.Type)
	}
	f.Signature = p.m.FuncType(p.types.value(f.Signature.Elem), params...)
	f.Type, f.CallConv, f.Attrs = p.m.Pointer(f.Signature, 0), ir.CallC, nil
	var modes ir.AttributeSet
	if f.Symbol = plainSymbol(f.Symbol); len(f.Blocks) > 0 && p.options.Denorm != "" {
		modes = append(modes, ir.Attribute{Key: "fp32-denorm-mode", Value: p.options.Denorm, Quoted: true})
	}
	e := p.entryOf(f)
	if e != nil && e.HelperLanes && e.Stage == ir.Pixel && p.model >= helperLanesModel {
		modes = append(modes, ir.Attribute{Key: "waveops-include-helper-lanes", Quoted: true})
	}
	if modes != nil {
		f.Attrs = &ir.Attributes{Func: modes}
	}
	if e != nil {
		if f.Linkage = ir.External; f == e.Func && !e.Stage.TracesRays() {
			f.SetName(e.Name)
		}
	}
}

// plainSymbol drops what DXIL has no use for.
func plainSymbol(s ir.Symbol) ir.Symbol {
	plain := ir.Symbol{Value: s.Value}
	plain.Place(ir.Placement{})
	if s.SetAttached(nil); !s.Exported() {
		plain.Linkage = ir.Internal
	}
	return plain
}

// tidy shares and removes what lowering has repeated.
func tidy(f *ir.Function) {
	opt.Simplify(f)
	if opt.NumberValues(f) {
		opt.Simplify(f)
	}
}

// sweepGlue deletes the unused instructions that only put values together or take them
// apart. It is all the cleaning that unoptimised code gets.
func sweepGlue(f *ir.Function) {
	uses := f.UseCounts()
	for _, block := range slices.Backward(f.Blocks) {
		for _, v := range slices.Backward(block.Instrs) {
			glue := v.Op == ir.OpConstruct || v.Op == ir.OpExtractValue || v.Op == ir.OpExtractElement ||
				v.Op == ir.OpGEP || v.Op == ir.OpBitcast && v.Type.Kind == ir.Pointer
			if !glue || uses[v.ID] > 0 {
				continue
			}
			for _, arg := range v.Args {
				if arg.IsLocal() {
					uses[arg.ID]--
				}
			}
			v.Delete()
		}
	}
	f.Sweep()
}

// extendOperands prepares for eraseTypes, which puts an odd integer in a wider one whose
// upper bits are unspecified. It sets those bits where they matter.
func (p *Program) extendOperands(b *ir.Builder, v *ir.Value) *ir.Value {
	if len(v.Args) == 0 || !isOddInteger(v.Args[0].Type) {
		return v
	}
	if v.Args[0].Type.Bits > 64 {
		p.failf(v.Pos, "DXIL has no integers of more than 64 bits")
	}
	v.Flags &^= ir.NoSignedWrap | ir.NoUnsignedWrap
	signed := v.Op == ir.OpSExt || v.Op == ir.OpSDiv || v.Op == ir.OpSRem || v.Op == ir.OpAShr || v.Op == ir.OpSIToFP ||
		v.Op == ir.OpICmp && v.Predicate() >= ir.SGT
	switch v.Op {
	case ir.OpSwitch, ir.OpZExt, ir.OpSExt, ir.OpUIToFP, ir.OpSIToFP:
		v.Args[0] = extend(b, v.Args[0], signed)
	case ir.OpShl:
		v.Args[1] = extend(b, v.Args[1], false)
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpLShr, ir.OpAShr, ir.OpICmp:
		v.Args[0], v.Args[1] = extend(b, v.Args[0], signed), extend(b, v.Args[1], signed)
	}
	return v
}

func extend(b *ir.Builder, x *ir.Value, signed bool) *ir.Value {
	if !signed {
		return b.Binary(ir.OpAnd, x, b.ConstInt(x.Type, -1))
	}
	spare := b.Const(b.Int(registerBits(x.Type)), uint64(registerBits(x.Type)-x.Type.Bits))
	return b.Binary(ir.OpAShr, b.Binary(ir.OpShl, x, spare), spare)
}

// eraseTypes gives v and its constants their DXIL types, and drops a cast that then does nothing.
func (p *Program) eraseTypes(_ *ir.Builder, v *ir.Value) *ir.Value {
	_, isOperation := operationOf(v)
	for i, arg := range v.Args {
		isImmediate := isOperation && i < len(v.Elem().Fields) && v.Elem().Fields[i] == arg.Type
		if !arg.IsLocal() && !isImmediate {
			v.Args[i] = p.types.constant(arg)
		}
	}
	if v.Op == ir.OpCall {
		v.SetElem(v.Callee().Signature)
		v.Imm = uint64(ir.CallC)
		v.SetCallAttrs(nil)
		v.Type = v.Elem().Elem
		return v
	}
	switch v.Type = p.types.value(v.Type); {
	case v.Op.IsCast() && v.Args[0].Type == v.Type:
		return v.Args[0]
	case v.Op <= ir.OpSExt && v.Op >= ir.OpTrunc && v.Args[0].Type.Bits > v.Type.Bits:
		v.Op = ir.OpTrunc
	case v.Op == ir.OpTrunc:
		v.Op = ir.OpZExt
	}
	return v
}

// downgrade says v in the instructions of LLVM 3.7.
func (p *Program) downgrade(b *ir.Builder, v *ir.Value) *ir.Value {
	v.SetName("")
	v.SetAttached(slices.DeleteFunc(slices.Clone(v.Attached()), func(a ir.Attachment) bool {
		return !strings.HasPrefix(a.Kind, "dx.")
	}))
	for i, arg := range v.Args {
		if arg.IsUndefined() && v.Op != ir.OpCall && v.Op != ir.OpPhi { // the validator refuses these
			v.Args[i] = b.Zero(arg.Type)
		}
	}
	if v.Op == ir.OpCall && v.Callee() == p.opaqueTrue {
		return readBreakCondition(b)
	}
	switch v.Op {
	case ir.OpGEP: // as a constant it is smaller, and may pass the end of an unbounded array
		g := v.Args[0].Global()
		if g != nil && (p.optimize || g.Content.Len == 0) && !slices.ContainsFunc(v.Args, (*ir.Value).IsLocal) {
			address := ir.Value{Op: ir.OpGEP, Type: v.Type, Flags: v.Flags, Args: v.Args}
			address.SetElem(v.Elem())
			return b.ConstExpr(address)
		}
	case ir.OpUnreachable: // which the validator refuses
		if result := b.Func.Signature.Elem; result != b.Void {
			return b.Ret(b.Zero(result))
		}
		return b.Ret()
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		if p.fromLLVM && v.Args[1].IsZero() { // no fault until it runs, but the validator refuses it
			return b.Zero(v.Type)
		}
	case ir.OpTrunc:
		if x := v.Args[0]; v.Type.IsBool() { // which DXC never writes, and dxil-spirv takes for a test of all the bits
			return b.Compare(ir.NE, b.Binary(ir.OpAnd, x, b.Const(x.Type, 1)), b.Zero(x.Type))
		}
	case ir.OpFreeze:
		return v.Args[0]
	case ir.OpFNeg:
		return b.Binary(ir.OpFSub, b.Const(v.Type, 1<<(v.Type.Bits-1)), v.Args[0])
	case ir.OpConstruct:
		whole := b.Undef(v.Type)
		for i, part := range v.Args {
			whole = b.Insert(whole, part, i)
		}
		return whole
	case ir.OpCall, ir.OpPhi, ir.OpSelect, ir.OpFPTrunc, ir.OpFPExt:
		v.Flags = 0
	case ir.OpSwitch:
		if len(v.Targets()) == 1 {
			return b.Br(v.Targets()[0])
		}
	}
	return v
}

// attachHints passes [branch], [flatten] and [loop] on to the driver.
func (p *Program) attachHints(f *ir.Function) {
	m := p.m
	attach := func(v *ir.Value, kind string, ops ...*ir.Metadata) {
		node := m.NewMetadata(ir.Metadata{Kind: ir.MDTuple, Distinct: true})
		node.Ops = append([]*ir.Metadata{node}, ops...)
		v.Attach(ir.Attachment{Kind: kind, Node: node})
	}
	var dom *ir.Dominators
	for _, block := range f.Blocks {
		switch last := block.Terminator(); {
		case (block.Hint == ir.HintBranch || block.Hint == ir.HintFlatten) && last.Op != ir.OpBr && len(last.Targets()) > 0:
			number := 1 + int(ir.HintBranch-block.Hint) // 1 for branch, 2 for flatten
			attach(last, "dx.controlflow.hints", m.MDString("dx.controlflow.hints"), p.number(number))
		case block.Hint == ir.HintLoop:
			if dom == nil {
				dom = f.Dominators()
			}
			for _, latch := range block.Preds {
				if dom.Dominates(block, latch) && latch.Terminator().Attachment("llvm.loop") == nil {
					attach(latch.Terminator(), "llvm.loop", m.MDTuple(m.MDString("llvm.loop.unroll.disable")))
				}
			}
		}
		block.Name, block.Hint = "", ir.NoHint
	}
}

// pruneSymbols drops the variables and declarations that the code no longer names, and
// makes the names of the rest distinct.
func (p *Program) pruneSymbols() {
	m := p.m
	used := make([]bool, m.NumConstants())
	for _, f := range m.Funcs {
		used[f.ID] = used[f.ID] || len(f.Blocks) > 0
		for v := range f.Instrs() {
			for _, arg := range v.Args {
				if root := arg.Root(); !root.IsLocal() {
					used[root.ID] = true
				}
			}
		}
	}
	if p.isLibrary() && !p.isFixture() { // the validator refuses a resource whose last use was tidied away
		p.resources = slices.DeleteFunc(p.resources, func(r *resource) bool { return !used[r.symbol.Root().ID] })
		p.numberResources()
	}
	for _, r := range p.resources {
		used[r.symbol.Root().ID] = true
	}
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *ir.Function) bool { return !used[f.ID] })
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return !used[g.ID] })
	taken := map[string]int{"": -len(m.Globals)}
	for _, f := range m.Funcs {
		taken[f.Name()]++
	}
	for _, g := range m.Globals {
		g.Symbol = plainSymbol(g.Symbol)
		if taken[g.Name()]++; taken[g.Name()] > 1 {
			g.SetName(g.Name() + ".copy" + strconv.Itoa(taken[g.Name()]-1))
		}
	}
}
