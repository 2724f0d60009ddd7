package llvm

import (
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/gpuobj/gpuobj/compile/ir"
)

var opsByName = sync.OnceValue(func() map[string]ir.Op {
	ops := make(map[string]ir.Op, ir.NumOps)
	for op := ir.NumOps - 1; op >= ir.OpAdd; op-- {
		ops[op.String()] = op
	}
	return ops
})

func opNamed(word string) (ir.Op, bool) {
	op, ok := opsByName()[word]
	return op, ok
}

// instruction fills in v and pushes its operands. For a call whose callee is left
// to declareIntrinsics, it returns the callee's name.
func (p *parser) instruction(v *ir.Value) (intrinsic token) {
	tail, isTail := acceptKeyword(p, tailWords)
	op, ok := opNamed(p.word())
	switch {
	case isTail && op != ir.OpCall:
		p.expected("'call'")
	case !ok && (p.tok.kind == '}' || p.tok.kind == tokLabel):
		p.fail("the block before this has no terminator, such as br or ret")
	case !ok:
		p.refuse("invoke", "callbr", "resume", "landingpad", "indirectbr", "va_arg", "uselistorder", "ptrtoaddr")
		p.expected("an instruction", slices.Collect(maps.Keys(opsByName()))...)
	}
	p.next()
	atomic := (op == ir.OpLoad || op == ir.OpStore) && p.acceptWord("atomic")
	v.Op, v.Flags = op, tail|p.flags(op)
	switch {
	case op == ir.OpCall:
		return p.call(v)
	case op == ir.OpGPU || op == ir.OpConstruct:
		p.shaderInstruction(v)
	case op == ir.OpPhi:
		p.phi(v)
	case op.IsTerminator():
		p.terminator(v)
	case op >= ir.OpAlloca:
		if p.memoryAccess(v); atomic {
			p.synchronisation(v)
		}
	default:
		p.predicate(v)
		p.computation(v, p.value)
	}
	return token{}
}

func (p *parser) predicate(v *ir.Value) {
	switch v.Op {
	case ir.OpICmp:
		v.Imm = uint64(expectEnum(p, "an integer predicate", ir.EQ, ir.SLE))
	case ir.OpFCmp:
		v.Imm = uint64(expectEnum(p, "a float predicate", ir.FFalse, ir.FTrue))
	}
}

// computation parses the operands of what may also be a constant expression.
// second parses an operand that has the type of the first.
func (p *parser) computation(v *ir.Value, second func(*ir.Type) *ir.Value) {
	if v.Op == ir.OpGEP {
		p.gep(v)
		return
	}
	at, x := p.here(), p.operand().Type
	switch v.Type = x; {
	case v.Op.IsBinary() || v.Op == ir.OpICmp || v.Op == ir.OpFCmp:
		p.expect(',')
		if p.push(second(x)); !v.Op.IsBinary() {
			v.Type = p.m.WithScalar(x, p.m.Bool)
		}
	case v.Op.IsCast():
		p.expectWord("to")
		v.Type = p.storableType()
	case v.Op == ir.OpSelect:
		v.Type = p.nextOperand().Type
		p.nextOperand()
	case v.Op == ir.OpExtractValue || v.Op == ir.OpInsertValue:
		p.aggregateAccess(v, x)
	case v.Op == ir.OpFNeg || v.Op == ir.OpFreeze:
	case x.Kind != ir.Vector:
		p.failAt(at, v.Op.String()+" needs a vector, not "+typeName(x))
	case v.Op == ir.OpExtractElement:
		p.nextOperand()
		v.Type = x.Elem
	default:
		p.nextOperand()
		if last := p.nextOperand(); v.Op == ir.OpShuffle {
			v.Type = p.m.Vector(x.Elem, last.Type.Lanes())
		}
	}
}

func (p *parser) gep(v *ir.Value) {
	at, base := p.here(), len(p.args)
	v.SetElem(p.typ())
	for p.nextOperand(); p.moreOperands(); {
		p.operand()
	}
	if v.Type = p.m.GEPType(v.Elem(), p.args[base:]); v.Type == nil {
		p.failAt(at, "getelementptr needs a pointer, and indices that lead to a part of "+typeName(v.Elem()))
	}
}

func (p *parser) aggregateAccess(v *ir.Value, aggregate *ir.Type) {
	if v.Op == ir.OpInsertValue {
		p.nextOperand()
	}
	at := p.tok.pos
	for p.moreOperands() {
		at = p.tok.pos
		p.m.AddIndex(v, uint32(p.unsigned(math.MaxUint32)))
	}
	part := aggregate.Follow(v.Indices())
	if part == nil || v.Indices() == nil {
		p.failAt(at, "the indices lead to no part of "+typeName(aggregate))
	}
	if v.Op == ir.OpExtractValue {
		v.Type = part
	}
}

func (p *parser) phi(v *ir.Value) {
	v.Type = p.storableType()
	for more := p.tok.kind == '['; more; more = p.moreOperands() {
		p.expect('[')
		p.push(p.value(v.Type))
		p.expect(',')
		v.AddTarget(p.blockName())
		p.expect(']')
	}
}

func (p *parser) memoryAccess(v *ir.Value) {
	switch v.Op {
	case ir.OpAlloca:
		v.SetElem(p.storableType())
		v.Type = p.pointer(v.Elem(), 0)
	case ir.OpLoad:
		v.Type = p.storableType()
		p.nextOperand()
	case ir.OpStore:
		p.operand()
		p.nextOperand()
	case ir.OpAtomicRMW:
		v.Imm = uint64(expectEnum(p, "an atomic operation", 0, ir.NumRMWs-1))
		p.operand()
		v.Type = p.nextOperand().Type
		p.synchronisation(v)
	case ir.OpCmpXchg:
		p.operand()
		v.Type = p.m.Tuple(p.nextOperand().Type, p.m.Bool)
		p.nextOperand()
		p.synchronisation(v)
		v.Imm = uint64(p.ordering())
	case ir.OpFence:
		p.synchronisation(v)
	}
}

func (p *parser) terminator(v *ir.Value) {
	switch v.Op {
	case ir.OpRet:
		if t := p.typ(); t.Kind != ir.Void {
			p.push(p.value(t))
		}
	case ir.OpBr:
		if p.word() != "label" {
			v.Op = ir.OpCondBr
			p.operand()
			p.expect(',')
			v.AddTarget(p.label())
			p.expect(',')
		}
		v.AddTarget(p.label())
	case ir.OpSwitch:
		target := func() {
			p.operand()
			p.expect(',')
			v.AddTarget(p.label())
		}
		target()
		for p.expect('['); !p.accept(']'); {
			target()
		}
	}
}

func (p *parser) call(v *ir.Value) (intrinsic token) {
	v.Imm = uint64(p.callConv())
	attrs := ir.Attributes{Result: p.attributes()}
	stated := p.typ()

	// The callee's type depends on the arguments, so it is parsed after them.
	atCallee, callee := p.lexer, p.tok
	p.skipCallee()
	p.arguments(&attrs)
	v.SetElem(p.callSignature(stated, callee))
	v.Type = v.Elem().Elem
	if callee.kind == tokGlobal && p.mode != exactDXIL && isIntrinsic(callee.text) {
		intrinsic = callee
		p.push(nil)
	} else {
		atEnd, end := p.lexer, p.tok
		p.lexer, p.tok = atCallee, callee
		p.push(p.callee(p.pointer(v.Elem(), 0)))
		p.lexer, p.tok = atEnd, end
	}
	groups := p.functionAttributes(&attrs, make([]token, 0, 1))
	v.SetCallAttrs(p.keepAttributes(attrs, groups))
	if p.accept('[') {
		p.list(']', p.operandBundle)
	}
	return intrinsic
}

func (p *parser) skipCallee() {
	if p.accept(tokGlobal) || p.accept(tokLocal) {
		return
	}
	_, isExpression := opNamed(p.word())
	if p.tok.kind != tokWord {
		p.expected("a function")
	}
	for p.accept(tokWord) || p.accept(tokString) || p.accept(',') {
	}
	if isExpression {
		p.parenthesised()
	}
}

func (p *parser) callee(t *ir.Type) *ir.Value {
	if !p.acceptWord("asm") {
		return p.value(t)
	}
	for p.acceptOneOf("sideeffect", "alignstack") != "" { // all assembly is taken to have effects
	}
	asm := p.m.Forward(t)
	text := p.quoted()
	p.expect(',')
	asm.Op = ir.OpAsm
	asm.SetName(text + "\x00" + p.quoted())
	return asm
}

func (p *parser) arguments(attrs *ir.Attributes) {
	p.expect('(')
	p.list(')', func() {
		t := p.typ()
		p.parameterAttributes(attrs, len(p.args))
		p.push(p.value(t))
	})
}

// callSignature returns the function type of a call that states either that or its result.
func (p *parser) callSignature(stated *ir.Type, callee token) *ir.Type {
	if stated.Kind == ir.Func {
		return stated
	}
	if b := p.symbols.named.Get(called[*ir.Value](callee.text)); b != nil && b.value != nil { // which is far cheaper than interning
		t := b.value.Type.Elem
		if t != nil && t.Kind == ir.Func && t.Elem == stated && !t.Variadic &&
			slices.EqualFunc(t.Fields, p.args, func(param *ir.Type, arg *ir.Value) bool { return param == arg.Type }) {
			return t
		}
	}
	params := make([]*ir.Type, len(p.args))
	for i, arg := range p.args {
		params[i] = arg.Type
	}
	return p.m.FuncType(stated, params...)
}

func (p *parser) operandBundle() {
	at := p.tok.pos
	tag := p.quoted()
	if p.mode == exactDXIL || !ir.IsAdvisoryBundle(tag) {
		p.failAt(at, "the operand bundle "+p.spelling(at)+" is not supported")
	}
	p.parenthesised()
}
