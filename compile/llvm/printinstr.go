package llvm

import (
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil/dxop"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm/internal/debuginfo"
)

// predsColumn is where the comment after a label starts.
const predsColumn = 50

func (p *printer) block(b *ir.Block) {
	entry, l, preds := b == b.Func.Blocks[0], p.blocks[b.ID], p.preds[b.ID]
	if !entry {
		p.put("\n")
	}
	start := len(p.buf)
	if entry && l.isName() {
		p.put("\n")
	}
	switch {
	case l.isName() || !p.old && !entry:
		p.label("", l)
		p.put(":")
	case !entry:
		p.label(labelComment, l)
	}
	if !entry {
		p.put(strings.Repeat(" ", max(predsColumn-(len(p.buf)-start), 1)))
		if len(preds) == 0 {
			p.put("; No predecessors!")
		} else {
			p.put("; preds = ")
		}
		for i, pred := range slices.Backward(preds) {
			p.comma(len(preds) - 1 - i)
			p.blockName(pred)
		}
	}
	p.put("\n")
	for _, v := range b.Instrs {
		if !v.Removed() && !p.full() {
			p.statement(v)
		}
	}
}

func (p *printer) blockName(b *ir.Block) {
	var l label
	if b.ID < len(p.blocks) {
		l = p.blocks[b.ID]
	}
	p.label("%", l)
}

func (p *printer) statement(v *ir.Value) {
	if p.put("  "); v.Type.Kind != ir.Void {
		p.label("%", p.values[v.ID])
		p.put(" = ")
	}
	p.opcode(v)
	switch {
	case v.Op == ir.OpCall:
		p.call(v)
	case v.Op == ir.OpGPU || v.Op == ir.OpConstruct:
		p.shaderInstruction(v)
	case v.Op == ir.OpPhi:
		p.phi(v)
	case v.Op.IsTerminator():
		if p.terminator(v); !p.old {
			p.structure(v.Block)
		}
	case v.Op >= ir.OpAlloca:
		p.memoryAccess(v)
	default:
		p.put(" ")
		p.computation(v, p.value)
	}
	p.attachments(v.Attached(), ", ")
	p.remarks(v)
	p.put("\n")
}

// opcode prints an operation's keyword with its flags and predicate.
func (p *printer) opcode(v *ir.Value) {
	if tail := v.Flags & (ir.Tail | ir.MustTail | ir.NoTail); tail != 0 {
		p.optional(tailWords.word(tail))
	}
	p.put(v.Op.String())
	if v.Atomic.Ordering != ir.NotAtomic && (v.Op == ir.OpLoad || v.Op == ir.OpStore) {
		p.put(" atomic")
	}
	flags := v.Flags & (allowedFlags(v.Op) | ir.Precise)
	if some := flags & ir.Fast; p.old && some&ir.Unsafe == ir.Unsafe && some != ir.Fast {
		p.put(" fast") // see parser.flags
		flags &^= ir.Unsafe
		p.altered = p.altered || some == ir.Unsafe
	}
	for i := 0; flags != 0; i++ {
		if flag := flagWords[i]; flags&flag.value == flag.value {
			p.putAll(" ", flag.word)
			flags &^= flag.value
		}
	}
	switch v.Op {
	case ir.OpICmp, ir.OpFCmp:
		p.putAll(" ", v.Predicate().String())
	case ir.OpAtomicRMW:
		p.putAll(" ", v.RMW().String())
	}
}

// computation prints the operands of what may also be a constant expression.
// second prints an operand that has the type of the first.
func (p *printer) computation(v *ir.Value, second func(*ir.Value)) {
	if v.Op == ir.OpGEP {
		p.typ(v.Elem())
		p.put(", ")
	}
	if v.Op.IsBinary() || v.Op == ir.OpICmp || v.Op == ir.OpFCmp {
		p.operand(v.Args[0])
		p.put(", ")
		second(v.Args[1])
		return
	}
	if p.operands(v.Args); v.Op.IsCast() {
		p.put(" to ")
		p.typ(v.Type)
	}
	for _, index := range v.Indices() {
		p.put(", ")
		p.int(int64(index))
	}
}

func (p *printer) phi(v *ir.Value) {
	p.put(" ")
	p.typ(v.Type)
	for i, from := range v.Targets() {
		if i > 0 {
			p.put(",")
		}
		p.put(" [ ")
		p.value(v.Args[i])
		p.put(", ")
		p.blockName(from)
		p.put(" ]")
	}
}

func (p *printer) memoryAccess(v *ir.Value) {
	separator := " "
	if v.Op == ir.OpAlloca || v.Op == ir.OpLoad {
		t := v.Type
		if v.Op == ir.OpAlloca {
			t = v.Elem()
		}
		p.put(" ")
		p.typ(t)
		separator = ", "
	}
	if len(v.Args) > 0 {
		p.put(separator)
		p.operands(v.Args)
	}
	p.synchronisation(v)
	if !p.old || v.Op <= ir.OpStore {
		p.alignment(v, ", ")
	}
	if v.Op == ir.OpAlloca {
		p.addressSpace(", ", v.Type.Space, "")
	}
}

func (p *printer) synchronisation(v *ir.Value) {
	a := v.Atomic
	switch {
	case a.Ordering == ir.NotAtomic:
		return
	case a.Scope == ir.ScopeSingleThread && p.old:
		p.put(" singlethread")
	case a.Scope != ir.ScopeSystem:
		p.put(" syncscope(")
		p.quoted(p.m.Scopes[a.Scope])
		p.put(")")
	}
	if p.putAll(" ", a.Ordering.String()); v.Failure() != ir.NotAtomic {
		p.putAll(" ", v.Failure().String())
	}
}

func (p *printer) terminator(v *ir.Value) {
	target := func(before string, i int) {
		p.putAll(before, "label ")
		p.blockName(v.Targets()[i])
	}
	if len(v.Args) > 0 {
		p.put(" ")
		p.operand(v.Args[0])
	}
	switch v.Op {
	case ir.OpRet:
		if len(v.Args) == 0 {
			p.put(" void")
		}
	case ir.OpBr:
		target(" ", 0)
	case ir.OpCondBr:
		target(", ", 0)
		target(", ", 1)
	case ir.OpSwitch:
		target(", ", 0)
		p.put(" [")
		for i := 1; i < len(v.Args); i++ {
			p.put("\n    ")
			p.operand(v.Args[i])
			target(", ", i)
		}
		p.put("\n  ]")
	}
}

func (p *printer) call(v *ir.Value) {
	attrs, args, stated := v.CallAttrs(), v.CallArgs(), v.Type
	if v.Elem().Variadic {
		stated = v.Elem()
	}
	p.put(" ")
	p.result(ir.CallConv(v.Imm), attrs, stated)
	p.put(" ")
	p.value(v.Args[len(args)])
	p.put("(")
	for i, arg := range args {
		p.comma(i)
		p.typ(arg.Type)
		p.attributes(attrs.Param(i), " ", "")
		p.put(" ")
		p.value(arg)
	}
	p.put(")")
	p.groupName(attrs.OfFunc())
}

// remarks prints an instruction's place in the source, and which DXIL operation it is.
func (p *printer) remarks(v *ir.Value) {
	if len(v.Attached()) > 0 && debuginfo.IsLocation(v.Attached()[0]) {
		if at := v.Attached()[0].Node.Numbers(); at[debuginfo.LineAt] != 0 {
			p.put(" ; line:")
			p.uint(at[debuginfo.LineAt])
			p.put(" col:")
			p.uint(at[debuginfo.ColumnAt])
		}
	}
	if f := v.Callee(); f != nil && v.Args[0].Op == ir.OpConst && strings.HasPrefix(f.Name(), dxop.Prefix) {
		if info := dxop.Op(v.Args[0].Imm).Info(); info != nil {
			p.putAll("  ; ", info.Name, "(", info.Operands, ")")
		}
	}
}
