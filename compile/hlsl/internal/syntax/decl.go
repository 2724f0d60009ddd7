package syntax

import "github.com/gpuobj/gpuobj/compile/hlsl/internal/token"

// declaration returns nil for one that declares nothing.
func (p *Parser) declaration() Stmt {
	if p.inRecord && p.atAccess() && p.peek(1).Sym == token.Colon {
		p.take()
		p.take()
		return nil
	}
	return p.attributedDeclaration(p.attributes())
}

func (p *Parser) attributedDeclaration(attrs []Attribute) Stmt {
	at := Node{p.tok.Pos}
	switch sym := p.tok.Sym; {
	case p.accept(token.Semicolon):
		return nil
	case sym == token.CBuffer || sym == token.TBuffer:
		p.take()
		b := &Buffer{Attrs: attrs, Texture: sym == token.TBuffer}
		b.At, b.Name = p.tok.Pos, p.identifier()
		p.suffixes(&b.Declarator)
		b.Members = p.unscoped()
		return b
	case p.accept(token.Namespace):
		n := &Namespace{Node: at}
		if p.tok.Sym != token.LBrace {
			n.Name = p.identifier()
		}
		n.Members = p.braced(p.declaration)
		return n
	case sym == token.Using:
		return p.using(0)
	case sym == token.Template && p.peek(1).Sym != token.Less:
		p.take()
		p.typedDeclaration(attrs, 0) // an explicit instantiation adds nothing, since each use instantiates
		return nil
	case sym == token.Template:
		return p.template(attrs)
	case p.atAssertion():
		p.take()
		a := &Assert{at, p.arguments()}
		p.semicolon("static assertion")
		return a
	case p.atEffect():
		for p.tok.Sym != token.LBrace && p.tok.Kind != token.EOF {
			p.take()
		}
		p.skipEffect(at.At, "block", token.LBrace, token.RBrace)
		return nil
	}
	return p.typedDeclaration(attrs, 0)
}

// unscoped reads declarations in braces whose names stay visible afterwards.
func (p *Parser) unscoped() []Stmt {
	p.expect(token.LBrace)
	p.descend(linksPerLevel)
	members := p.list(p.declaration)
	p.depth -= linksPerLevel
	p.expect(token.RBrace)
	return members
}

func (p *Parser) atAssertion() bool {
	return p.peek(1).Sym == token.LParen && (p.isWord(p.tok, "_Static_assert") || p.isWord(p.tok, "static_assert"))
}

// atEffect reports whether a technique starts here.
func (p *Parser) atEffect() bool {
	switch word := p.unit.Text(p.tok.Sym); word {
	case "technique", "Technique", "technique10", "technique11":
		opens := p.peek(1).Sym == token.LBrace || p.peek(2).Sym == token.LBrace || p.peek(2).Sym == token.Less
		return opens && p.class(p.tok.Sym)&IsType == 0
	}
	return false
}

// skipEffect passes over bracketed syntax of the effects framework, which has no effect on a shader.
func (p *Parser) skipEffect(pos token.Pos, what string, opener, closer token.Sym) {
	p.unit.Warnf(pos, "effects-syntax", "effect %s ignored: effect syntax is deprecated", what)
	p.expect(opener)
	for depth := 1; depth > 0; {
		switch p.take().Sym {
		case opener:
			depth++
		case closer:
			depth--
		case token.None:
			p.expect(closer)
		}
	}
}

// using reads a using declaration or directive, or an alias, which becomes a typedef.
func (p *Parser) using(class Class) Stmt {
	at := Node{p.take().Pos}
	u := &Using{Node: at, All: p.accept(token.Namespace), Name: p.name(false)}
	if p.attributes(); u.All || !p.accept(token.Assign) {
		p.semicolon("using declaration")
		return u
	}
	t := p.abstractType()
	t.Mods |= 1 << token.Typedef
	p.declare(u.Name, IsType|class)
	p.semicolon("alias declaration")
	return p.vars.New(Vars{Node: at, Type: t, Names: []*Declarator{{Node: u.Name.Node, Name: u.Name}}})
}

func (p *Parser) template(attrs []Attribute) Stmt {
	defer p.leave(p.enter())
	p.lasting = true
	t := &Template{Node: Node{p.take().Pos}}
	var before []savedClass
	p.angles(func() {
		if p.tok.Sym == token.Template {
			p.abandon("a template as a template's parameter is not supported")
		}
		param := p.params.New(Param{})
		param.At = p.tok.Pos
		if end, _ := p.pastName(1); p.tok.Sym != token.Class && (p.tok.Sym != token.Typename || end > 2) {
			param.Type = p.typeSpecifier(0)
		} else {
			p.take()
		}
		if isName(p.tok) {
			param.Name = p.identifier()
			before = append(before, savedClass{param.Name.Sym, p.class(param.Name.Sym)})
			if p.declare(param.Name, 0); param.Type == nil {
				p.declare(param.Name, IsType)
			}
		}
		if p.accept(token.Assign) {
			param.Init = p.templateArgument()
		}
		t.Params = append(t.Params, param)
	})
	switch attrs = append(attrs, p.attributes()...); p.tok.Sym {
	case token.Template:
		t.Decl = p.template(attrs)
	case token.Using:
		t.Decl = p.using(IsTemplate)
	default:
		t.Decl = p.typedDeclaration(attrs, IsTemplate)
	}
	for _, saved := range before { // unlike other types, parameters cannot be named from outside
		p.classes[saved.sym] = saved.class
	}
	return t
}

// typedDeclaration reads a function or variables. What it declares gets the given class.
func (p *Parser) typedDeclaration(attrs []Attribute, class Class) Stmt {
	if p.tok.Sym == token.Operator && p.peek(1).Kind == token.Ident {
		p.abandon("HLSL has no conversion operators")
	}
	t := p.typeSpecifier(class)
	p.refuseUnknownModifier()
	vars := p.vars.New(Vars{Node: t.Node, Attrs: append(attrs, p.attributes()...), Type: t})
	lacksSemicolon := (t.Record != nil || t.Enum != nil) && p.tok.Flags&token.LineStart != 0 && p.atDeclaration()
	if lacksSemicolon || p.tok.Sym == token.Semicolon {
		p.semicolon("type definition")
		return vars
	}
	names := make([]*Declarator, 0, 8) // on the stack
	for more := true; more; more = p.accept(token.Comma) {
		if p.tok.Sym == token.LParen && p.inRecord {
			p.abandon("HLSL has no constructors")
		}
		d := p.declarators.New(Declarator{Node: Node{p.tok.Pos}})
		if p.tok.Sym != token.Colon || !p.inRecord { // a bit field may have no name
			d.Name = p.name(false)
		}
		if p.tok.Sym == token.LParen && len(names) == 0 && d.Name != nil {
			if class != 0 {
				p.declare(d.Name, class)
			}
			return p.function(vars.Attrs, t, d.Name)
		}
		if t.Mods.Has(token.Typedef) {
			p.declare(d.Name, IsType)
		} else {
			p.declare(d.Name, class)
		}
		p.suffixes(d)
		p.variableValue(d)
		names = append(names, d)
	}
	vars.Names = p.declaratorLists.Clone(names)
	p.semicolon("declaration")
	return vars
}

// refuseUnknownModifier names a word, such as an undefined macro, that was taken for the type that follows it.
func (p *Parser) refuseUnknownModifier() {
	word := p.tokens[p.at-1]
	if word.Kind != token.Ident || p.class(word.Sym)&IsType != 0 || p.tok.Kind != token.Ident || p.class(p.tok.Sym)&IsType == 0 {
		return
	}
	if next := p.peek(1); next.Kind == token.Ident || next.Sym == token.Less {
		p.abandon("the modifier '" + p.unit.Text(word.Sym) + "' before this type is unknown or not supported")
	}
}

// suffixes reads the dimensions, annotations and width after a declared name.
func (p *Parser) suffixes(d *Declarator) {
	d.Dims = p.dimensions()
	for p.accept(token.Colon) {
		if p.inRecord && (p.tok.Kind == token.Number || p.tok.Sym == token.LParen || p.peek(1).Sym.Precedence() > 0) {
			d.Width = p.binary(1)
		} else {
			d.Annotations = append(d.Annotations, p.annotation())
		}
	}
}

func (p *Parser) variableValue(d *Declarator) {
	if p.tok.Sym == token.Less {
		p.skipEffect(p.tok.Pos, "annotation", token.Less, token.Greater)
	}
	if p.tok.Sym == token.Assign && p.isWord(p.peek(1), "sampler_state") {
		p.take()
		p.take()
	}
	if p.tok.Sym == token.LBrace {
		p.skipEffect(p.tok.Pos, "state block", token.LBrace, token.RBrace)
	}
	if p.accept(token.Assign) {
		d.Init = p.initializer()
	}
}

func (p *Parser) function(attrs []Attribute, result *Type, name *Name) *Func {
	defer p.leave(p.enter())
	p.lasting, p.inRecord = p.lasting || p.inRecord || name.Scope != nil, false
	f := p.funcs.New(Func{Declarator: Declarator{Node: name.Node, Name: name}, Attrs: attrs, Result: result})
	f.Ordinal = p.functions
	p.functions++
	p.expect(token.LParen)
	if p.isWord(p.tok, "void") && p.peek(1).Sym == token.RParen {
		p.take()
	}
	params := make([]*Param, 0, 8) // on the stack
	for more := p.tok.Sym != token.RParen; more; more = p.accept(token.Comma) {
		params = append(params, p.parameter())
	}
	f.Params = p.paramLists.Clone(params)
	p.expect(token.RParen)
	f.Const = p.accept(token.Const)
	if p.suffixes(&f.Declarator); p.tok.Sym == token.LBrace {
		f.Body = p.block()
	} else {
		p.semicolon("function declaration")
	}
	return f
}

func (p *Parser) parameter() *Param {
	mods := p.modifiers() // attributes may follow them
	param := p.params.New(Param{Attrs: p.attributes(), Type: p.typeSpecifier(0)})
	p.refuseUnknownModifier()
	param.Type.Mods |= mods
	if param.At = p.tok.Pos; isName(p.tok) {
		param.Name = p.identifier()
		p.declare(param.Name, 0)
	}
	if p.suffixes(&param.Declarator); p.accept(token.Assign) {
		param.Init = p.initializer()
	}
	return param
}
