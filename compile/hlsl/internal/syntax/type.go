package syntax

import (
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
)

// atModifier reports whether the token n places on is a modifier, and not a name spelled like one.
func (p *Parser) atModifier(n int) bool {
	sym := p.peek(n).Sym
	return sym.IsModifier() && (sym.IsReserved() || p.peek(n+1).Kind == token.Ident && p.classOf(sym, false)&IsType == 0)
}

// atTypeWord reports whether the token n places on is a word that only a type starts with.
func (p *Parser) atTypeWord(n int) bool {
	switch p.peek(n).Sym {
	case token.Struct, token.Class, token.Enum, token.Typename, token.Decltype:
		return true
	}
	return p.atModifier(n)
}

func (p *Parser) modifiers() Modifiers {
	var mods Modifiers
	for p.atModifier(0) {
		mods |= 1 << p.take().Sym
	}
	return mods
}

// typeSpecifier reads a type and its modifiers. A record that it defines gets the given class.
func (p *Parser) typeSpecifier(class Class) *Type {
	t := p.types.New(Type{Mods: p.modifiers()})
	t.At = p.tok.Pos
	if p.tok.Flags&token.PackRows != 0 {
		t.Packing = 1 << token.RowMajor
	} else if p.tok.Flags&token.PackColumns != 0 {
		t.Packing = 1 << token.ColumnMajor
	}
	switch sym := p.tok.Sym; {
	case sym == token.Struct || sym == token.Class || sym == token.Interface && isName(p.peek(1)):
		p.record(t, class)
	case sym == token.Enum:
		p.enum(t)
	case p.accept(token.Decltype):
		p.expect(token.LParen)
		t.Of = p.enclosed(token.RParen)
	case t.Mods.Has(token.Unsigned) && (!isName(p.tok) || p.classOf(sym, false)&IsType == 0):
		t.Name = p.names.New(Name{Node: t.Node, Sym: token.Int})
	case p.accept(token.Typename) || isName(p.tok) || sym == token.ColonColon:
		t.Name = p.name(true)
	default:
		p.fail("a type")
	}
	t.Mods |= p.modifiers()
	if sym := p.tok.Sym; sym == token.Star || sym == token.And {
		p.abandon("HLSL has no pointers or references")
	}
	return t
}

// abstractType reads a type that declares no name.
func (p *Parser) abstractType() *Type {
	t := p.typeSpecifier(0)
	t.Dims = p.dimensions()
	return t
}

func (p *Parser) dimensions() []Expr {
	var dims []Expr
	for p.tok.Sym == token.LBracket && p.peek(1).Sym != token.LBracket {
		var size Expr
		if p.take(); !p.accept(token.RBracket) {
			size = p.enclosed(token.RBracket)
		}
		dims = append(dims, size)
	}
	return dims
}

func (p *Parser) record(t *Type, class Class) {
	r := &Record{Node: Node{p.take().Pos}}
	p.attributes()
	if isName(p.tok) {
		r.Name = p.name(true)
		p.declare(r.Name, IsType|class)
	}
	if sym := p.tok.Sym; r.Name != nil && sym != token.LBrace && sym != token.Colon && sym != token.Semicolon {
		t.Name, t.Tagged = r.Name, true
		return
	}
	t.Record = r
	for more := p.accept(token.Colon); more; more = p.accept(token.Comma) {
		if p.atAccess() {
			p.take()
		}
		r.Bases = append(r.Bases, p.types.New(Type{Node: Node{p.tok.Pos}, Name: p.name(true)}))
	}
	if r.Defined = p.tok.Sym != token.Semicolon || r.Name == nil; r.Defined {
		outer := p.inRecord
		p.inRecord = true
		r.Members = p.braced(p.declaration)
		p.inRecord = outer
	}
}

func (p *Parser) atAccess() bool {
	return p.isWord(p.tok, "public") || p.isWord(p.tok, "private") || p.isWord(p.tok, "protected")
}

func (p *Parser) enum(t *Type) {
	e := &Enum{Node: Node{p.take().Pos}}
	e.Scoped = p.accept(token.Class) || p.accept(token.Struct)
	if isName(p.tok) {
		e.Name = p.name(true)
		p.declare(e.Name, IsType)
	}
	if p.accept(token.Colon) {
		defer p.leave(p.enter())
		e.Underlying = p.typeSpecifier(0)
	} else if e.Name != nil && p.tok.Sym != token.LBrace {
		t.Name = e.Name
		return
	}
	t.Enum = e
	p.expect(token.LBrace)
	for more := true; more && p.tok.Sym != token.RBrace; more = p.accept(token.Comma) {
		value := p.declarators.New(Declarator{Node: Node{p.tok.Pos}, Name: p.identifier()})
		if p.accept(token.Assign) {
			value.Init = p.nested((*Parser).assignment)
		}
		e.Values = append(e.Values, value)
	}
	p.expect(token.RBrace)
}

func (p *Parser) attributes() []Attribute {
	var attrs []Attribute
	for p.accept(token.LBracket) {
		double := p.accept(token.LBracket)
		for more := true; more; more = p.accept(token.Comma) {
			attrs = append(attrs, p.attribute())
		}
		if p.expect(token.RBracket); double {
			p.expect(token.RBracket)
		}
	}
	return attrs
}

func (p *Parser) attribute() Attribute {
	a := Attribute{Node: Node{p.tok.Pos}, Name: p.word("an attribute")}
	if p.accept(token.ColonColon) {
		a.Name += "::" + p.word("an attribute")
	} else {
		a.Name = strings.ToLower(a.Name)
	}
	if p.tok.Sym == token.LParen {
		a.Args = p.arguments()
	}
	return a
}

// word reads any identifier, reserved or not.
func (p *Parser) word(what string) string {
	if p.tok.Kind != token.Ident {
		p.fail(what)
	}
	return p.unit.Text(p.take().Sym)
}

// annotation reads what follows a colon.
func (p *Parser) annotation() Annotation {
	a := Annotation{Node: Node{p.tok.Pos}, Name: p.word("a semantic")}
	if !p.accept(token.LParen) {
		return a
	}
	for a.Args = []string{""}; !p.accept(token.RParen); {
		switch {
		case p.accept(token.Comma):
			a.Args = append(a.Args, "")
		case p.tok.Sym == token.Semicolon || p.tok.Kind == token.EOF || len(a.Args[len(a.Args)-1]) > maxLookahead:
			p.fail("')'")
		default:
			a.Args[len(a.Args)-1] += p.unit.Text(p.take().Sym)
		}
	}
	return a
}
