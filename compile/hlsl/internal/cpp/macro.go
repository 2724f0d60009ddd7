package cpp

import (
	"slices"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/container"
)

const spacing = token.AfterSpace | token.LineStart

type macro struct {
	token.Macro
	params   []token.Sym
	pos      token.Pos
	function bool
	variadic bool
	active   bool // its expansion is being read, so its name does not expand

	// dynamic makes the text of a macro such as __LINE__.
	dynamic func(p *Preprocessor, pos token.Pos) string
}

// pending is tokens that come before the rest of the file.
type pending struct {
	tokens  []token.Token
	macro   *macro // whose expansion this is, if any
	barrier bool   // reading stops at its end
}

func (p *Preprocessor) lookup(sym token.Sym) *macro  { return p.macros.Get(sym) }
func (p *Preprocessor) bind(sym token.Sym, m *macro) { *p.macros.At(sym) = m }

// lex returns the tokens of a text that no file holds, all at one position.
func (p *Preprocessor) lex(text string, pos token.Pos) []token.Token {
	var tokens []token.Token
	for l := token.NewLexer(p.unit, &token.File{Text: text, Base: pos}); !l.AtLineEnd(); {
		t := l.Next()
		t.Pos, t.Flags = pos, t.Flags&^token.LineStart
		tokens = append(tokens, t)
	}
	return tokens
}

func (p *Preprocessor) define(pos token.Pos, line []token.Token) {
	name, ok := p.macroName(pos, line)
	if !ok {
		return
	}
	m := p.definitions.New(macro{Macro: token.Macro{Name: name, Body: line[1:]}, pos: line[0].Pos})
	if len(m.Body) > 0 && m.Body[0].Sym == token.LParen && m.Body[0].Flags&spacing == 0 && !p.parameters(m) {
		p.unit.Errorf(m.pos, "invalid parameter list for macro '%s'", p.unit.Text(name))
		return
	}
	for i, t := range m.Body {
		last := i == len(m.Body)-1
		switch {
		case t.Sym == token.HashHash && (i == 0 || last):
			p.unit.Errorf(t.Pos, "'##' cannot appear at either end of a macro expansion")
			return
		case t.Sym == token.Hash && m.function && (last || !slices.Contains(m.params, m.Body[i+1].Sym)):
			p.unit.Errorf(t.Pos, "'#' is not followed by a macro parameter")
			return
		}
	}
	if old := p.lookup(name); old != nil && (!slices.Equal(old.params, m.params) || p.spell(old.Body) != p.spell(m.Body)) {
		p.unit.Warnf(m.pos, "macro-redefined", "'%s' macro redefined", p.unit.Text(name))
		p.unit.Notef(old.pos, "previous definition is here")
	}
	m.Body = p.bodies.Clone(m.Body)
	p.bind(name, m)
}

// parameters moves the parameter list out of m's body.
func (p *Preprocessor) parameters(m *macro) bool {
	end := slices.IndexFunc(m.Body, func(t token.Token) bool { return t.Sym == token.RParen })
	if end < 0 {
		return false
	}
	list := m.Body[1:end]
	m.function, m.Body = true, m.Body[end+1:]
	for i, t := range list {
		last := i == len(list)-1
		switch {
		case t.Sym == token.Ellipsis && last:
			if m.variadic = true; i%2 == 0 {
				m.params = append(m.params, token.VarArgs)
			}
		case i%2 == 0 && t.Kind == token.Ident && !slices.Contains(m.params, t.Sym):
			m.params = append(m.params, t.Sym)
		case i%2 == 0 || t.Sym != token.Comma || last:
			return false
		}
	}
	return true
}

// raw returns the next token without expanding it.
func (p *Preprocessor) raw() token.Token {
	for n := len(p.pending); n > 0; n-- {
		top := &p.pending[n-1]
		if len(top.tokens) > 0 {
			t := top.tokens[0]
			top.tokens = top.tokens[1:]
			if m := p.lookup(t.Sym); m != nil && m.active {
				t.Flags |= token.Painted
			}
			return t
		}
		if top.barrier {
			return token.Token{}
		}
		if top.macro != nil {
			top.macro.active = false
		}
		p.pending = p.pending[:n-1]
	}
	return p.fromFile()
}

// next returns the next token that is not a macro to expand.
func (p *Preprocessor) next() token.Token {
	for {
		t := p.raw()
		if m := p.lookup(t.Sym); m == nil || t.Flags&token.Painted != 0 || !p.expand(t, m) {
			return t
		}
	}
}

// expand puts the expansion of a macro before the rest of the input. It reports
// false for a function-like macro with no arguments after it.
func (p *Preprocessor) expand(name token.Token, m *macro) bool {
	var args [][]token.Token
	if m.function {
		if t := p.raw(); t.Sym != token.LParen {
			if t.Kind != token.EOF {
				p.pending = append(p.pending, pending{tokens: []token.Token{t}})
			}
			return false
		}
		args = p.arguments(name.Pos, m)
	}
	var tokens []token.Token
	if m.dynamic != nil {
		tokens = p.lex(m.dynamic(p, name.Pos), name.Pos)
	} else {
		tokens = p.substitute(name, m, args)
	}
	if len(tokens) > 0 {
		tokens[0].Flags = tokens[0].Flags&^spacing | name.Flags&spacing
	}
	m.active = true
	p.pending = append(p.pending, pending{tokens: tokens, macro: m})
	return true
}

// arguments reads up to the closing parenthesis, and returns one argument for each parameter.
func (p *Preprocessor) arguments(pos token.Pos, m *macro) [][]token.Token {
	args := make([][]token.Token, 1, len(m.params)+1)
	for depth := 0; ; {
		t := p.raw()
		p.spend(pos, 1)
		switch t.Sym {
		case token.None:
			p.unit.Fatalf(pos, "unterminated function-like macro invocation")
		case token.LParen:
			depth++
		case token.RParen:
			depth--
		}
		if depth < 0 {
			break
		}
		if t.Sym == token.Comma && depth == 0 && (!m.variadic || len(args) < len(m.params)) {
			args = append(args, nil)
		} else {
			args[len(args)-1] = append(args[len(args)-1], t)
		}
	}
	switch given, wanted := len(args), len(m.params); {
	case given == wanted, wanted == 0 && given == 1 && args[0] == nil, m.variadic && given == wanted-1:
	default:
		p.unit.Errorf(pos, "the number of arguments to this macro must be %d, not %d", wanted, given)
		p.unit.Notef(m.pos, "it is defined here")
	}
	return append(args, make([][]token.Token, max(len(m.params)-len(args), 0))...)
}

// spend counts tokens against the limit on expansion.
func (p *Preprocessor) spend(pos token.Pos, n int) {
	if p.expanded += n; p.expanded > container.MacroExpansion.Max {
		p.unit.Limit(pos, container.MacroExpansion, p.expanded)
	}
}

// weigh counts a long token as several, since each use may copy its text.
func (p *Preprocessor) weigh(tokens ...token.Token) (n int) {
	for _, t := range tokens {
		n += 1 + len(p.unit.Text(t.Sym))/64
	}
	return n
}

// expandAll expands tokens as if nothing followed them.
func (p *Preprocessor) expandAll(tokens []token.Token) []token.Token {
	if !slices.ContainsFunc(tokens, func(t token.Token) bool { return p.lookup(t.Sym) != nil }) {
		return tokens
	}
	return p.drain(tokens, p.next)
}

// drain makes tokens the whole input, and returns what read gives until they end.
func (p *Preprocessor) drain(tokens []token.Token, read func() token.Token) []token.Token {
	if len(tokens) == 0 {
		return nil
	}
	p.nesting++
	p.unit.Limit(tokens[0].Pos, container.SyntaxDepth, p.nesting)
	p.pending = append(p.pending, pending{tokens: tokens, barrier: true})
	out := p.expansions.Make(len(tokens))[:0]
	for t := read(); t.Kind != token.EOF; t = read() {
		out = append(out, t)
	}
	p.pending = p.pending[:len(p.pending)-1]
	p.nesting--
	return out
}

// substitute returns a macro's body with its parameters replaced and # and ## applied.
func (p *Preprocessor) substitute(name token.Token, m *macro, args [][]token.Token) []token.Token {
	p.spend(name.Pos, len(m.Body)+1)
	first := p.unit.AddExpansion(name.Pos, &m.Macro)
	out := p.expansions.Make(len(m.Body))[:0]
	expanded := make([][]token.Token, len(args))
	pasting := false // the next piece joins the last token of out
	lastEmpty := false
	for i := 0; i < len(m.Body); i++ {
		t := m.Body[i]
		t.Pos = first - token.Pos(i)
		piece, param := []token.Token{t}, slices.Index(m.params, t.Sym)
		switch {
		case t.Sym == token.HashHash:
			pasting = true
			continue
		case t.Sym == token.Hash && m.function:
			i++
			piece[0] = p.stringize(t, args[slices.Index(m.params, m.Body[i].Sym)])
		case param < 0:
		case pasting || i+1 < len(m.Body) && m.Body[i+1].Sym == token.HashHash:
			piece = args[param]
		default:
			if expanded[param] == nil {
				expanded[param] = p.expandAll(args[param])
			}
			piece = expanded[param]
		}
		p.spend(name.Pos, p.weigh(piece...))
		switch joins := pasting && !lastEmpty; {
		case joins && m.variadic && param == len(m.params)-1 && out[len(out)-1].Sym == token.Comma:
			if len(piece) == 0 { // ", ## __VA_ARGS__" drops its comma
				out = out[:len(out)-1]
			}
			out = append(out, piece...)
		case joins && len(piece) > 0:
			out = append(append(out[:len(out)-1], p.paste(out[len(out)-1], piece[0])...), piece[1:]...)
		case len(piece) > 0:
			out = append(out, piece...)
			start := &out[len(out)-len(piece)]
			start.Flags = start.Flags&^spacing | t.Flags&spacing
		}
		lastEmpty = len(out) == 0 || len(piece) == 0 && (!pasting || lastEmpty)
		pasting = false
	}
	return out
}

func (p *Preprocessor) stringize(hash token.Token, arg []token.Token) token.Token {
	text := []byte{'"'}
	for _, c := range []byte(p.spell(arg)) {
		if c == '"' || c == '\\' {
			text = append(text, '\\')
		}
		text = append(text, c)
	}
	p.spend(hash.Pos, len(text))
	hash.Kind, hash.Sym = token.String, p.unit.Intern(string(text)+`"`)
	return hash
}

func (p *Preprocessor) paste(left, right token.Token) []token.Token {
	text := p.unit.Text(left.Sym) + p.unit.Text(right.Sym)
	p.spend(left.Pos, len(text))
	if left.Sym != token.Slash || right.Sym == token.Assign { // anything else after a slash could open a comment
		if joined := p.lex(text, left.Pos); len(joined) == 1 {
			joined[0].Flags = left.Flags & spacing
			return joined
		}
	}
	p.unit.Errorf(left.Pos, "pasting formed '%s', an invalid preprocessing token", text)
	return []token.Token{left, right}
}
