package syntax

import (
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/container"
)

// Class is what the parser knows of a name. It needs this to tell (T)-x from (a)-x,
// and f<a>(b) from two comparisons. It knows nothing of namespaces: a name that
// is a type in any of them is a type, unless a variable in scope hides it.
type Class uint8

// The facts about a name.
const (
	IsType Class = 1 << iota
	IsTemplate
	hidden
	known // predeclared has been asked
)

type parser struct {
	unit        *token.Unit
	tokens      []token.Token // the last is EOF
	at          int
	tok         token.Token
	predeclared func(string) Class

	classes []Class // by symbol
	undo    []savedClass

	depth     int
	inAngles  bool // a > ends the expression
	inRecord  bool
	discarded bool // some declaration or statement could not be read
}

type savedClass struct {
	sym   token.Sym
	class Class
}

// Parse returns the declarations of a file, and whether it could read them all. It
// asks predeclared about names that the file does not declare.
func Parse(unit *token.Unit, tokens []token.Token, predeclared func(string) Class) (decls []Stmt, whole bool) {
	p := &parser{unit: unit, tokens: tokens, tok: tokens[0], predeclared: predeclared}
	p.classes = make([]Class, unit.NumSymbols())
	for p.tok.Kind != token.EOF {
		if decls = append(decls, p.list(p.declaration)...); p.tok.Sym == token.RBrace {
			unit.Errorf(p.take().Pos, "extraneous closing brace")
		}
	}
	return decls, !p.discarded
}

func (p *parser) take() token.Token {
	t := p.tok
	if t.Kind != token.EOF {
		p.at++
		p.tok = p.tokens[p.at]
	}
	return t
}

// peek returns the token n places after the current one.
func (p *parser) peek(n int) token.Token { return p.tokens[min(p.at+n, len(p.tokens)-1)] }

func (p *parser) accept(sym token.Sym) bool {
	if p.tok.Sym != sym {
		return false
	}
	p.take()
	return true
}

func (p *parser) expect(sym token.Sym) {
	if !p.accept(sym) {
		p.fail("'" + sym.Spelling() + "'")
	}
}

// semicolon ends a statement or declaration. One that is missing at the end of a
// line is reported there, and parsing goes on as if it were present.
func (p *parser) semicolon(after string) {
	if p.accept(token.Semicolon) {
		return
	}
	if p.tok.Flags&token.LineStart == 0 && p.tok.Sym != token.RBrace {
		p.fail("';' after " + after)
	}
	last := p.tokens[p.at-1]
	if last.Pos > 0 {
		last.Pos += token.Pos(len(p.unit.Text(last.Sym)))
	}
	p.unit.Errorf(last.Pos, "expected ';' after %s", after)
}

// unreadable is the panic that abandons a statement or declaration.
type unreadable struct{}

func (p *parser) fail(expected string) {
	switch text := p.unit.Text(p.tok.Sym); {
	case p.tok.Kind == token.EOF:
		p.unit.Fatalf(p.tok.Pos, "expected %s at the end of the file", expected)
	case p.tok.Kind == token.Stray && (text == `"` || text == "'"):
		p.abandon("missing terminating " + text + " character")
	default:
		p.abandon("expected " + expected + ", found '" + text + "'")
	}
}

func (p *parser) abandon(msg string) {
	p.unit.Errorf(p.tok.Pos, "%s", msg)
	panic(unreadable{})
}

// list reads items up to a closing brace. It passes over one that it cannot read,
// and leaves out those that read returns nil for.
func (p *parser) list(read func() Stmt) []Stmt {
	var items []Stmt
	for p.tok.Sym != token.RBrace && p.tok.Kind != token.EOF {
		if item := p.recovering(read); item != nil {
			items = append(items, item)
		}
	}
	return items
}

// braced reads a list in braces, which is a scope for names.
func (p *parser) braced(read func() Stmt) []Stmt {
	opener := p.tok.Pos
	p.expect(token.LBrace)
	defer p.leave(p.enter())
	items := p.list(read)
	if !p.accept(token.RBrace) {
		p.unit.Fatalf(opener, "the file ends before the '}' that closes this '{'")
	}
	return items
}

func (p *parser) recovering(read func() Stmt) Stmt {
	start, state := p.at, p.save()
	defer func() {
		if r := recover(); r == (unreadable{}) {
			p.leave(state)
			p.discarded = true
			p.skipFrom(start)
		} else if r != nil {
			panic(r)
		}
	}()
	return read()
}

// skipFrom moves past the item that starts at a token and holds the current one.
func (p *parser) skipFrom(start int) {
	failed, braces := p.at, 0
	for p.at, p.tok = start, p.tokens[start]; p.tok.Kind != token.EOF; {
		if p.tok.Sym == token.RBrace && braces == 0 && p.at > start {
			return
		}
		switch p.take().Sym {
		case token.LBrace:
			braces++
			continue
		case token.RBrace:
			braces--
		case token.Semicolon:
		default:
			continue
		}
		if braces <= 0 && p.at > failed && p.tok.Sym != token.Else {
			return
		}
	}
}

// context is the state that nested constructs change and restore.
type context struct {
	depth, undo        int
	inAngles, inRecord bool
}

func (p *parser) save() context { return context{p.depth, len(p.undo), p.inAngles, p.inRecord} }

// linksPerLevel is how many links of a chain such as a+b+c count as one level of nesting.
// Chains are read in loops, but later phases recurse over them.
const linksPerLevel = 64

// linksPerElse is what an else-if counts as: each one nests the rest of its chain in the IR.
const linksPerElse = 8

func (p *parser) descend(links int) {
	if p.depth += links; p.depth > container.SyntaxDepth.Max*linksPerLevel {
		p.unit.Limit(p.tok.Pos, container.SyntaxDepth, container.SyntaxDepth.Max+1)
	}
}

// enter starts a nested construct, and leave ends it.
func (p *parser) enter() context {
	outer := p.save()
	p.descend(linksPerLevel)
	p.inAngles = false
	return outer
}

func (p *parser) leave(outer context) {
	p.depth, p.inAngles, p.inRecord = outer.depth, outer.inAngles, outer.inRecord
	for i := len(p.undo) - 1; i >= outer.undo; i-- {
		saved := p.undo[i]
		p.classes[saved.sym] = p.classes[saved.sym]&^hidden | saved.class&hidden
	}
	p.undo = p.undo[:outer.undo]
}

func (p *parser) class(sym token.Sym) Class {
	if int(sym) >= len(p.classes) {
		return 0 // the name of an operator
	}
	if p.classes[sym]&known == 0 {
		p.classes[sym] |= known | p.predeclared(p.unit.Text(sym))
	}
	return p.classes[sym]
}

// classOf returns what an unqualified or qualified use of a name can be.
func (p *parser) classOf(sym token.Sym, qualified bool) Class {
	if class := p.class(sym); qualified || class&hidden == 0 {
		return class
	}
	return 0
}

// declare records what a name is. A variable's class is 0: it hides the name until its scope ends.
func (p *parser) declare(name *Name, class Class) {
	if name == nil || name.Scope != nil || int(name.Sym) >= len(p.classes) {
		return
	}
	old := p.classes[name.Sym]
	p.undo = append(p.undo, savedClass{name.Sym, old})
	if p.classes[name.Sym] = old&^hidden | class; class == 0 {
		p.classes[name.Sym] |= hidden
	}
}

func isName(t token.Token) bool { return t.Kind == token.Ident && !t.Sym.IsReserved() }

func (p *parser) isWord(t token.Token, word string) bool {
	return t.Kind == token.Ident && p.unit.Text(t.Sym) == word
}

// maxLookahead bounds the search for the > that closes a <, so that parsing stays linear.
const maxLookahead = 256

// pastAngles returns how far after the current token the template arguments that
// start n tokens after it end, or 0 if they cannot be template arguments.
func (p *parser) pastAngles(n int) int {
	angles, parens := 0, 0
	for end := n + maxLookahead; n < end; n++ {
		switch sym := p.peek(n).Sym; {
		case sym == token.LParen || sym == token.LBracket:
			parens++
		case sym == token.RParen || sym == token.RBracket:
			parens--
		case sym == token.Semicolon || sym == token.LBrace || sym == token.None:
			return 0
		case parens > 0:
		case sym == token.Less:
			angles++
		case sym == token.Greater:
			angles--
		case sym == token.Shr:
			angles -= 2
		}
		if parens < 0 {
			return 0
		}
		if angles <= 0 {
			return n + 1
		}
	}
	return 0
}

// pastName returns how far after the current token the qualified name that starts
// n tokens after it ends, and the class of its last part. It returns n if there is no name.
func (p *parser) pastName(n int) (int, Class) {
	start, qualified := n, p.peek(n).Sym == token.ColonColon
	if qualified {
		n++
	}
	for {
		if qualified && p.peek(n).Sym == token.Template {
			n++
		}
		if !isName(p.peek(n)) {
			return start, 0
		}
		class := p.classOf(p.peek(n).Sym, qualified)
		if n++; class&IsTemplate != 0 && p.peek(n).Sym == token.Less {
			n = max(n, p.pastAngles(n))
		}
		if p.peek(n).Sym != token.ColonColon {
			return n, class
		}
		n, qualified = n+1, true
	}
}
