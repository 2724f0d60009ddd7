package syntax

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
)

func (p *Parser) expr() Expr {
	x, depth := p.assignment(), p.depth
	for p.tok.Sym == token.Comma {
		p.descend(1)
		x = p.binaries.New(Binary{Node{p.take().Pos}, token.Comma, x, p.assignment()})
	}
	p.depth = depth
	return x
}

// nested reads with read one level further in.
func (p *Parser) nested(read func(*Parser) Expr) Expr {
	p.descend(linksPerLevel)
	x := read(p)
	p.depth -= linksPerLevel
	return x
}

// enclosed reads an expression and the bracket that closes it.
func (p *Parser) enclosed(closer token.Sym) Expr {
	outer := p.enter()
	x := p.expr()
	p.leave(outer)
	p.expect(closer)
	return x
}

func (p *Parser) assignment() Expr {
	x := p.binary(1)
	switch op := p.tok; {
	case op.Sym == token.Question:
		p.take()
		return &Conditional{Node{op.Pos}, x, p.enclosed(token.Colon), p.nested((*Parser).assignment)}
	case op.Sym.IsAssignment() && (!p.inAngles || op.Sym != token.ShrAssign):
		p.take()
		return p.binaries.New(Binary{Node{op.Pos}, op.Sym, x, p.nested((*Parser).initializer)})
	}
	return x
}

func (p *Parser) binary(least int) Expr {
	x, depth := p.unary(), p.depth
	for {
		op := p.tok
		precedence := op.Sym.Precedence()
		if precedence < least || p.inAngles && (op.Sym == token.Greater || op.Sym == token.Shr) {
			p.depth = depth
			return x
		}
		p.take()
		p.descend(1)
		x = p.binaries.New(Binary{Node{op.Pos}, op.Sym, x, p.binary(precedence + 1)})
	}
}

func (p *Parser) unary() Expr {
	switch op := p.tok; op.Sym {
	case token.Plus, token.Minus, token.Not, token.Tilde, token.Increment, token.Decrement:
		p.take()
		return &Unary{Node: Node{op.Pos}, Op: op.Sym, X: p.nested((*Parser).unary)}
	case token.Sizeof:
		if p.take(); p.atCast() {
			return &Unary{Node: Node{op.Pos}, Op: op.Sym, X: p.parenthesizedType()}
		}
		return &Unary{Node: Node{op.Pos}, Op: op.Sym, X: p.nested((*Parser).unary)}
	case token.Star, token.And:
		p.abandon("HLSL has no pointers, so '" + op.Sym.Spelling() + "' cannot start an expression")
	case token.LParen:
		if p.atCast() {
			return &Cast{Node{op.Pos}, p.parenthesizedType(), p.nested((*Parser).unary)}
		}
	}
	return p.postfix(p.primary())
}

// atCast reports whether a type in parentheses starts here.
func (p *Parser) atCast() bool {
	if p.tok.Sym != token.LParen {
		return false
	}
	if p.atTypeWord(1) {
		return true
	}
	end, class := p.pastName(1)
	next := p.peek(end).Sym
	if class&IsType != 0 {
		return next == token.RParen || next == token.LBracket || next == token.Const
	}
	// An unknown name before an operand can only be a type, and the checker says so best.
	operand := p.peek(end + 1)
	return end > 1 && next == token.RParen && (isName(operand) || operand.Kind == token.Number)
}

func (p *Parser) parenthesizedType() *Type {
	defer p.leave(p.enter())
	p.take()
	t := p.abstractType()
	p.expect(token.RParen)
	return t
}

func (p *Parser) primary() Expr {
	t := p.tok
	switch {
	case t.Kind == token.Number || t.Kind == token.Char || t.Sym == token.True || t.Sym == token.False:
		p.take()
		return p.literals.New(Literal{Node{t.Pos}, t.Kind, t.Sym})
	case t.Kind == token.String:
		var text strings.Builder
		for p.tok.Kind == token.String {
			text.WriteString(token.Unquote(p.unit.Text(p.take().Sym)))
		}
		return &String{Node{t.Pos}, text.String()}
	case t.Sym == token.LParen:
		p.take()
		return p.enclosed(token.RParen)
	case t.Sym == token.This:
		return p.names.New(Name{Node: Node{p.take().Pos}, Sym: token.This})
	case t.Sym == token.Unsigned || t.Sym == token.Typename:
		return p.typeSpecifier(0)
	case isName(t) || t.Sym == token.ColonColon || t.Sym == token.Operator:
		return p.name(false)
	}
	p.fail("an expression")
	return nil
}

func (p *Parser) postfix(x Expr) Expr {
	for depth := p.depth; ; p.descend(1) {
		switch op := p.tok; op.Sym {
		case token.LParen:
			x = p.calls.New(Call{Node{x.Pos()}, x, p.arguments()})
		case token.LBracket:
			p.take()
			x = &Index{Node{op.Pos}, x, p.enclosed(token.RBracket)}
		case token.Dot:
			p.take()
			name := p.memberName()
			x = p.members.New(Member{name.Node, x, name})
		case token.Increment, token.Decrement:
			p.take()
			x = &Unary{Node{op.Pos}, op.Sym, true, x}
		case token.Arrow:
			p.abandon("HLSL has no pointers, so it has no operator '->'")
		default:
			p.depth = depth
			return x
		}
	}
}

func (p *Parser) arguments() []Expr {
	p.expect(token.LParen)
	outer := p.enter()
	args := make([]Expr, 0, 8) // on the stack
	for more := p.tok.Sym != token.RParen; more; more = p.accept(token.Comma) {
		args = append(args, p.assignment())
	}
	p.leave(outer)
	p.expect(token.RParen)
	return p.exprLists.Clone(args)
}

// initializer reads an expression or a list in braces.
func (p *Parser) initializer() Expr {
	if p.tok.Sym != token.LBrace {
		return p.assignment()
	}
	defer p.leave(p.enter())
	list := &List{Node: Node{p.take().Pos}}
	for more := true; more && p.tok.Sym != token.RBrace; more = p.accept(token.Comma) {
		list.Items = append(list.Items, p.initializer())
	}
	p.expect(token.RBrace)
	return list
}

// name reads a qualified name. In a type, a < always opens template arguments.
func (p *Parser) name(inType bool) *Name {
	var scope *Name
	global := p.accept(token.ColonColon)
	for depth := p.depth; ; p.descend(1) {
		qualified := global || scope != nil
		marked := qualified && p.accept(token.Template)
		name := p.identifier()
		name.Scope, name.Global = scope, global && scope == nil
		if p.tok.Sym == token.Less &&
			(inType || marked || p.classOf(name.Sym, qualified)&IsTemplate != 0 && p.pastAngles(0) > 0) {
			p.templateArguments(name)
		}
		if !p.accept(token.ColonColon) {
			p.depth = depth
			return name
		}
		scope = name
	}
}

func (p *Parser) memberName() *Name {
	marked := p.accept(token.Template)
	if p.peek(1).Sym == token.ColonColon {
		return p.name(false)
	}
	name := p.identifier()
	if p.tok.Sym == token.Less && (marked || p.class(name.Sym)&IsTemplate != 0 && p.peek(p.pastAngles(0)).Sym == token.LParen) {
		p.templateArguments(name)
	}
	return name
}

// identifier reads a plain name. That of an operator is one symbol, such as "operator+".
func (p *Parser) identifier() *Name {
	t := p.tok
	switch {
	case isName(t):
		p.take()
	case t.Sym == token.Operator && p.peek(1).Kind == token.Punct:
		p.take()
		op := p.tok.Sym
		if op.IsAssignment() || op == token.Increment || op == token.Decrement || op == token.Arrow {
			p.unit.Errorf(p.tok.Pos, "operator '%s' cannot be overloaded", op.Spelling())
		}
		p.take()
		if op == token.LParen || op == token.LBracket {
			p.expect(op + 1)
		}
		t.Sym = OperatorName(p.unit, op)
	default:
		p.fail("a name")
	}
	return p.names.New(Name{Node: Node{t.Pos}, Sym: t.Sym})
}

// OperatorName returns the name of the functions that overload an operator. Calls and
// subscripts go by their opening bracket.
func OperatorName(unit *token.Unit, op token.Sym) token.Sym {
	name := "operator" + op.Spelling()
	if op == token.LParen || op == token.LBracket {
		name += (op + 1).Spelling()
	}
	return unit.Intern(name)
}

func (p *Parser) templateArguments(name *Name) {
	name.Templated = true
	p.angles(func() { name.Args = append(name.Args, p.templateArgument()) })
}

// angles reads a list in angle brackets.
func (p *Parser) angles(item func()) {
	p.expect(token.Less)
	depth, inAngles := p.depth, p.inAngles
	p.descend(linksPerLevel)
	p.inAngles = true
	for more := p.tok.Sym != token.Greater && p.tok.Sym != token.Shr; more; more = p.accept(token.Comma) {
		item()
	}
	p.depth, p.inAngles = depth, inAngles
	if p.tok.Sym == token.Shr { // it closes two lists
		p.tok.Sym = token.Greater
		return
	}
	p.expect(token.Greater)
}

func (p *Parser) templateArgument() Expr {
	end, class := p.pastName(0)
	if p.atTypeWord(0) || class&IsType != 0 && p.peek(end).Sym != token.LParen {
		return p.abstractType()
	}
	return p.assignment()
}
