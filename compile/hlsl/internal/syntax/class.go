package syntax

import "github.com/gpuobj/gpuobj/compile/hlsl/internal/token"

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

type savedClass struct {
	sym   token.Sym
	class Class
}

func (p *Parser) class(sym token.Sym) Class {
	class := p.classes.At(sym)
	if *class&known == 0 {
		*class |= known | p.predeclared(p.unit.Text(sym))
	}
	return *class
}

// classOf returns what an unqualified or qualified use of a name can be.
func (p *Parser) classOf(sym token.Sym, qualified bool) Class {
	if class := p.class(sym); qualified || class&hidden == 0 {
		return class
	}
	return 0
}

// declare records what a name is. A variable's class is 0: it hides the name until its scope ends.
func (p *Parser) declare(name *Name, class Class) {
	if name == nil || name.Scope != nil {
		return
	}
	old := *p.classes.At(name.Sym)
	p.undo = append(p.undo, savedClass{name.Sym, old})
	if p.classes[name.Sym] = old&^hidden | class; class == 0 {
		p.classes[name.Sym] |= hidden
	}
}

// maxLookahead bounds the search for the > that closes a <, so that parsing stays linear.
const maxLookahead = 256

// pastAngles returns how far after the current token the template arguments that
// start n tokens after it end, or 0 if they cannot be template arguments.
func (p *Parser) pastAngles(n int) int {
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
func (p *Parser) pastName(n int) (int, Class) {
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
