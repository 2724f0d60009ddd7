package syntax

import "github.com/gpuobj/gpuobj/compile/hlsl/internal/token"

func (p *Parser) block() *Block {
	b := p.blocks.New(Block{Node: Node{p.tok.Pos}})
	b.Stmts = p.braced(p.statement)
	b.End = p.tokens[p.at-1].Pos
	return b
}

// body reads the statement that another one controls.
func (p *Parser) body() Stmt {
	defer p.leave(p.enter())
	if s := p.statement(); s != nil {
		return s
	}
	return p.blocks.New(Block{})
}

// statement returns nil for an empty statement.
func (p *Parser) statement() Stmt {
	attrs := p.attributes()
	at := Node{p.tok.Pos}
	switch word := p.tok.Sym; word {
	case token.LBrace:
		return p.block()
	case token.If:
		return p.ifStatement(attrs)
	case token.For, token.While, token.Do:
		return p.loop(attrs)
	case token.Switch:
		defer p.leave(p.enter())
		p.take()
		s := &Switch{Node: at, Attrs: attrs}
		s.Init, s.Value = p.parenthesizedCondition()
		if p.tok.Sym == token.LBrace {
			s.Body = p.braced(p.statement)
			return s
		}
		for p.tok.Sym == token.Case || p.tok.Sym == token.Default {
			s.Body = append(s.Body, p.statement())
		}
		s.Body = append(s.Body, p.body())
		return s
	case token.Case, token.Default:
		p.take()
		label := &Case{Node: at}
		if word == token.Case {
			label.Value = p.assignment()
		}
		p.expect(token.Colon)
		return label
	case token.Break, token.Continue, token.Discard, token.Return:
		p.take()
		jump := p.jumps.New(Jump{Node: at, Word: word})
		if word == token.Return && p.tok.Sym == token.LBrace {
			jump.Value = p.initializer()
		} else if word == token.Return && p.tok.Sym != token.Semicolon {
			jump.Value = p.expr()
		}
		p.semicolon(word.Spelling() + " statement")
		return jump
	}
	return p.simpleStatement(attrs)
}

// simpleStatement reads a declaration, an expression or nothing, and its semicolon.
func (p *Parser) simpleStatement(attrs []Attribute) Stmt {
	if p.accept(token.Semicolon) {
		return nil
	}
	if p.atDeclaration() || p.tok.Sym == token.Using || p.atAssertion() {
		return p.attributedDeclaration(attrs)
	}
	s := p.exprStmts.New(ExprStmt{Node{p.tok.Pos}, p.expr()})
	p.semicolon("expression")
	return s
}

// atDeclaration reports whether a declaration starts here. With no pointers in the
// language, it does exactly if a name follows a name.
func (p *Parser) atDeclaration() bool {
	if p.atTypeWord(0) {
		return true
	}
	end, class := p.pastName(0)
	next := p.peek(end)
	if class&IsType == 0 && next.Flags&token.LineStart != 0 {
		return false // more likely a missing semicolon than an unknown type
	}
	return end > 0 && (isName(next) || next.Sym.IsModifier() || class&IsType != 0 && next.Sym == token.Star)
}

func (p *Parser) ifStatement(attrs []Attribute) Stmt {
	outer := p.save()
	s := &If{Node: Node{p.take().Pos}, Attrs: attrs}
	s.Init, s.Cond = p.parenthesizedCondition()
	s.Then = p.body()
	if p.accept(token.Else) {
		if p.tok.Sym == token.If {
			p.descend(linksPerElse)
			s.Else = p.ifStatement(nil)
		} else {
			s.Else = p.body()
		}
	}
	p.leave(outer)
	return s
}

func (p *Parser) loop(attrs []Attribute) Stmt {
	defer p.leave(p.enter())
	word := p.take()
	s := &Loop{Node: Node{word.Pos}, Attrs: attrs}
	switch word.Sym {
	case token.Do:
		s.TestLast, s.Body = true, p.body()
		p.expect(token.While)
		p.expect(token.LParen)
		s.Cond = p.enclosed(token.RParen)
		p.semicolon("do/while statement")
		return s
	case token.While:
		s.CondInit, s.Cond = p.parenthesizedCondition()
	default:
		p.expect(token.LParen)
		if s.Init = p.simpleStatement(nil); p.tok.Sym != token.Semicolon {
			s.CondInit, s.Cond = p.condition()
		}
		if p.expect(token.Semicolon); p.tok.Sym != token.RParen {
			s.Step = p.expr()
		}
		p.expect(token.RParen)
	}
	s.Body = p.body()
	return s
}

func (p *Parser) parenthesizedCondition() (Stmt, Expr) {
	p.expect(token.LParen)
	init, condition := p.condition()
	p.expect(token.RParen)
	return init, condition
}

// condition reads an expression, or the declaration of a variable that stands for one.
func (p *Parser) condition() (Stmt, Expr) {
	if !p.atDeclaration() {
		return nil, p.expr()
	}
	t := p.typeSpecifier(0)
	d := p.declarators.New(Declarator{Node: Node{p.tok.Pos}, Name: p.identifier()})
	p.declare(d.Name, 0)
	p.expect(token.Assign)
	d.Init = p.initializer()
	return p.vars.New(Vars{Node: t.Node, Type: t, Names: []*Declarator{d}}), d.Name
}
