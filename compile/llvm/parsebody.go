package llvm

import (
	"math"
	"slices"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/container/grow"
)

// body is the state of the function being parsed.
type body struct {
	f      *ir.Function
	block  *ir.Block
	locals scope[local]
	number int // what the next value or block without a name is called
}

// local is a value or a block: they share their names.
type local struct {
	value *ir.Value
	block *ir.Block
}

func (p *parser) functionBody(f *ir.Function, params []token) {
	p.body.f, p.body.number = f, 0
	for i, name := range params {
		f.Params[i].SetName(name.name())
		f.Params[i].Pos = name.place()
		p.defineLocal(name).value.value = f.Params[i]
	}
	for p.expect('{'); p.tok.kind != '}' || len(f.Blocks) == 0; {
		p.block()
	}
	p.body.locals.close(p, "value or label")
	p.body.locals.clear()
	p.body.f, p.body.block = nil, nil
	f.Renumber()
	p.next()
}

// defineLocal defines a name, or the next number if there is none. Unlike LLVM it
// takes numbers in any order, so that lines can be moved and deleted.
func (p *parser) defineLocal(name token) *binding[local] {
	if name.kind == tokEnd {
		name.number = p.body.number
	}
	if name.number >= 0 {
		p.body.number = name.number + 1
	}
	return p.body.locals.define(p, name)
}

func (p *parser) block() {
	if p.tok.kind != tokLabel && p.labelComment >= 0 {
		p.body.number = p.labelComment
	}
	name := p.optionalName(tokLabel)
	b := p.blockOf(p.defineLocal(name), name.pos)
	b.Name = name.name()
	p.body.f.Blocks, p.body.block = grow.Append(p.body.f.Blocks, b), b
	for len(p.instrs) == 0 || !p.instrs[len(p.instrs)-1].Op.IsTerminator() {
		if p.tok.kind == tokHash && p.mode != exactDXIL { // a debug record
			p.next()
			p.parenthesised()
		} else {
			p.statement()
		}
	}
	p.instrs = b.Fill(p.instrs)
}

func (p *parser) blockOf(b *binding[local], at int) *ir.Block {
	if b.value.value != nil {
		p.failAt(at, "this name is both a value and a label")
	}
	if b.value.block == nil {
		b.value.block = p.body.f.NewBlock("")
	}
	return b.value.block
}

func (p *parser) blockName() *ir.Block {
	if p.tok.kind != tokLocal {
		p.expected("the name of a block")
	}
	name := p.next()
	return p.blockOf(p.body.locals.lookup(name), name.pos)
}

func (p *parser) label() *ir.Block {
	p.expectWord("label")
	return p.blockName()
}

// local returns a local value. One that is not defined yet gets type t, and is
// filled in by its definition.
func (p *parser) local(t *ir.Type) *ir.Value {
	if p.body.f == nil {
		p.expected("a constant")
	}
	b := p.body.locals.lookup(p.tok)
	if b.value.block != nil {
		p.fail("this name is both a value and a label")
	}
	if p.next(); b.value.value == nil {
		b.value.value = p.body.f.NewValue(ir.OpUndef, t)
		b.value.value.Block = p.body.block
	}
	return b.value.value
}

// statement parses an instruction with its name and all that trails it.
func (p *parser) statement() {
	name := p.optionalName(tokLocal)
	if name.kind == tokLocal {
		p.expect('=')
	}
	parsed := ir.Value{Pos: p.tok.place(), Type: p.m.Void}
	intrinsic := p.instruction(&parsed)
	for p.accept(',') {
		p.trailer(&parsed)
	}
	v := p.body.f.NewValue(parsed.Op, parsed.Type, p.args...)
	parsed.Args, p.args = v.Args, p.args[:0]
	if parsed.Type.Kind != ir.Void {
		v = p.defineValue(name, v)
	} else if name.kind == tokLocal {
		p.failAt(name.pos, "this instruction gives no value to name")
	}
	*v = parsed
	v.SetName(name.name())
	v.Block, p.instrs = p.body.block, grow.Append(p.instrs, v)
	if intrinsic.kind == tokGlobal {
		p.intrinsic = append(p.intrinsic, intrinsicCall{v, intrinsic})
	}
}

// defineValue names v and returns it, or the value that earlier uses already point to.
func (p *parser) defineValue(name token, v *ir.Value) *ir.Value {
	switch b := p.defineLocal(name); {
	case b.value.block != nil:
		p.failAt(name.pos, "this name is both a value and a label")
	case b.value.value != nil:
		p.checkType(int(b.pos), v.Type, b.value.value.Type)
		return b.value.value
	default:
		b.value.value = v
	}
	return v
}

// trailer parses what a comma after the operands introduces.
func (p *parser) trailer(v *ir.Value) {
	switch header := p.body.block; {
	case p.tok.kind == tokMetadata:
		v.Attach(p.attachment())
	case (v.Op >= ir.OpAlloca && v.Op <= ir.OpCmpXchg) && p.acceptWord("align"):
		v.SetAlign(p.alignment())
	case v.Op == ir.OpAlloca && p.word() == "addrspace":
		v.Type = p.pointer(v.Elem(), p.addressSpace())
	case v.Op == ir.OpAlloca && len(p.args) == 0:
		if count := p.typedValue(); count != p.m.Const32(1) {
			p.push(count)
		}
	case v.Op.IsTerminator() && p.acceptWord("merge"):
		header.Merge = p.blockName()
	case v.Op.IsTerminator() && p.acceptWord("continue"):
		header.Continue = p.blockName()
	case v.Op.IsTerminator() && p.acceptWord("hint"):
		var ok bool
		if header.Hint, ok = acceptKeyword(p, hintWords); !ok {
			p.expected("unroll, loop, flatten or branch")
		}
		if p.accept('(') {
			header.UnrollCount = int(p.unsigned(math.MaxInt32))
			p.expect(')')
		}
	default:
		p.expected("metadata")
	}
}

// moreOperands takes a comma, unless metadata follows it.
func (p *parser) moreOperands() bool { return p.tok.kind == ',' && p.peek() != '!' && p.accept(',') }

func (p *parser) push(v *ir.Value) *ir.Value {
	p.args = grow.Append(p.args, v)
	return v
}

// operand parses and pushes a value with its type.
func (p *parser) operand() *ir.Value { return p.push(p.typedValue()) }

func (p *parser) nextOperand() *ir.Value {
	p.expect(',')
	return p.operand()
}

// typedOperand is value, for text that states the type again.
func (p *parser) typedOperand(*ir.Type) *ir.Value { return p.typedValue() }

// flags parses op's flags. DXC's bitcode can have "fast" without all that it implies,
// so in DXIL any flags after that word are the only others that are set.
func (p *parser) flags(op ir.Op) ir.Flags {
	var flags, previous ir.Flags
	for p.tok.kind == tokWord {
		if op == ir.OpGEP && p.acceptWord("nusw") { // a promise that nothing here relies on
			continue
		}
		flag, ok := flagWords.value(p.tok.text)
		if !ok {
			break
		}
		if flag&^(allowedFlags(op)|ir.Precise) != 0 {
			p.fail(op.String() + " cannot be '" + p.tok.text + "'")
		}
		if p.mode == exactDXIL && previous == ir.Fast && flag&ir.Fast != 0 {
			flags &^= ir.Fast &^ ir.Unsafe
		}
		flags, previous = flags|flag, flag
		p.next()
	}
	return flags
}

// synchronisation parses a scope and an ordering.
func (p *parser) synchronisation(v *ir.Value) {
	if p.acceptWord("singlethread") {
		v.Atomic.Scope = ir.ScopeSingleThread
	} else if p.acceptWord("syncscope") {
		p.expect('(')
		name := p.quoted()
		if !slices.Contains(p.m.Scopes, name) {
			p.m.Scopes = append(p.m.Scopes, name)
		}
		if len(p.m.Scopes) > math.MaxUint8 {
			p.fail("too many synchronisation scopes")
		}
		v.Atomic.Scope = uint8(slices.Index(p.m.Scopes, name))
		p.expect(')')
	}
	v.Atomic.Ordering = p.ordering()
}

func (p *parser) ordering() ir.Ordering {
	return expectEnum(p, "a memory ordering", ir.Unordered, ir.Sequential)
}
