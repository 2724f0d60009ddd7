package syntax

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/container"
	"github.com/gpuobj/gpuobj/container/grow"
)

// Parser reads a file one declaration at a time.
type Parser struct {
	// Lost says that some declaration or statement could not be read.
	Lost bool

	unit        *token.Unit
	read        func([]token.Token) []token.Token
	predeclared func(string) Class

	tokens []token.Token // from before the current declaration to as far as it has been necessary to look
	at     int
	tok    token.Token

	classes token.Table[Class]
	undo    []savedClass

	depth     int
	inAngles  bool // a > ends the expression
	inRecord  bool
	functions int // so far

	nodes
	lasting bool // the current declaration may be needed after the next has been read
}

// NewParser returns a parser of the tokens that read appends to a slice. It asks
// predeclared about names that the file does not declare.
func NewParser(unit *token.Unit, read func([]token.Token) []token.Token, predeclared func(string) Class) *Parser {
	p := &Parser{unit: unit, read: read, predeclared: predeclared, tokens: make([]token.Token, 0, 512)}
	p.tok = p.peek(0)
	return p
}

// Next returns the next declaration, or nil at the end. Once the parser is Lost it only looks for more errors.
//
// The next call overwrites the declaration, unless that holds a template or a method.
func (p *Parser) Next() Stmt {
	for p.tok.Kind != token.EOF {
		p.release(p.lasting)
		p.lasting, p.undo = false, p.undo[:0]
		if p.at > len(p.tokens)/2 {
			p.tokens, p.at = slices.Delete(p.tokens, 0, p.at-1), 1
		}
		if p.tok.Sym == token.RBrace {
			p.unit.Errorf(p.take().Pos, "extraneous closing brace")
		} else if d := p.recovering(p.declaration); d != nil && !p.Lost {
			return d
		}
	}
	return nil
}

func (p *Parser) take() token.Token {
	t := p.tok
	if t.Kind != token.EOF {
		p.at++
		p.tok = p.peek(0)
	}
	return t
}

// peek returns the token n places after the current one.
func (p *Parser) peek(n int) token.Token {
	if n += p.at; n >= len(p.tokens) {
		return p.readUpTo(n)
	}
	return p.tokens[n]
}

func (p *Parser) readUpTo(i int) token.Token {
	for i >= len(p.tokens) { // past the end, each read gives one more EOF
		p.tokens = p.read(p.tokens)
	}
	return p.tokens[i]
}

func (p *Parser) accept(sym token.Sym) bool {
	if p.tok.Sym != sym {
		return false
	}
	p.take()
	return true
}

func (p *Parser) expect(sym token.Sym) {
	if !p.accept(sym) {
		p.fail("'" + sym.Spelling() + "'")
	}
}

// semicolon ends a statement or declaration. One that is missing at the end of a
// line is reported there, and parsing goes on as if it were present.
func (p *Parser) semicolon(after string) {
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

func (p *Parser) fail(expected string) {
	switch text := p.unit.Text(p.tok.Sym); {
	case p.tok.Kind == token.EOF:
		p.unit.Fatalf(p.tok.Pos, "expected %s at the end of the file", expected)
	case p.tok.Kind == token.Stray && (text == `"` || text == "'"):
		p.abandon("missing terminating " + text + " character")
	default:
		p.abandon("expected " + expected + ", found '" + text + "'")
	}
}

func (p *Parser) abandon(msg string) {
	p.unit.Errorf(p.tok.Pos, "%s", msg)
	panic(unreadable{})
}

// list reads items up to a closing brace. It passes over one that it cannot read,
// and leaves out those that read returns nil for.
func (p *Parser) list(read func() Stmt) []Stmt {
	items := make([]Stmt, 0, 16) // on the stack
	for p.tok.Sym != token.RBrace && p.tok.Kind != token.EOF {
		if item := p.recovering(read); item != nil {
			items = grow.Append(items, item)
		}
	}
	return p.stmtLists.Clone(items)
}

// braced reads a list in braces, which is a scope for names.
func (p *Parser) braced(read func() Stmt) []Stmt {
	opener := p.tok.Pos
	p.expect(token.LBrace)
	defer p.leave(p.enter())
	items := p.list(read)
	if !p.accept(token.RBrace) {
		p.unit.Fatalf(opener, "the file ends before the '}' that closes this '{'")
	}
	return items
}

func (p *Parser) recovering(read func() Stmt) Stmt {
	start, state := p.at, p.save()
	defer func() {
		if r := recover(); r == (unreadable{}) {
			p.leave(state)
			p.Lost = true
			p.skipFrom(start)
		} else if r != nil {
			panic(r)
		}
	}()
	return read()
}

// skipFrom moves past the item that starts at a token and holds the current one.
func (p *Parser) skipFrom(start int) {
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

func (p *Parser) save() context { return context{p.depth, len(p.undo), p.inAngles, p.inRecord} }

// linksPerLevel is how many links of a chain such as a+b+c count as one level of nesting.
// Chains are read in loops, but later phases recurse over them.
const linksPerLevel = 64

// linksPerElse is what an else-if counts as: each one nests the rest of its chain in the IR.
const linksPerElse = 8

func (p *Parser) descend(links int) {
	if p.depth += links; p.depth > container.SyntaxDepth.Max*linksPerLevel {
		p.unit.Limit(p.tok.Pos, container.SyntaxDepth, container.SyntaxDepth.Max+1)
	}
}

// enter starts a nested construct, and leave ends it.
func (p *Parser) enter() context {
	outer := p.save()
	p.descend(linksPerLevel)
	p.inAngles = false
	return outer
}

func (p *Parser) leave(outer context) {
	p.depth, p.inAngles, p.inRecord = outer.depth, outer.inAngles, outer.inRecord
	for i := len(p.undo) - 1; i >= outer.undo; i-- {
		saved := p.undo[i]
		p.classes[saved.sym] = p.classes[saved.sym]&^hidden | saved.class&hidden
	}
	p.undo = p.undo[:outer.undo]
}

func isName(t token.Token) bool { return t.Kind == token.Ident && !t.Sym.IsReserved() }

func (p *Parser) isWord(t token.Token, word string) bool {
	return t.Kind == token.Ident && p.unit.Text(t.Sym) == word
}
