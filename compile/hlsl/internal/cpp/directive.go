package cpp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
)

// condition is an open #if.
type condition struct {
	pos     token.Pos
	file    *token.File
	taken   bool // one of its groups has been compiled
	sawElse bool
}

// line returns the rest of the directive's tokens, which the next call overwrites.
func (p *Preprocessor) line() []token.Token {
	for p.lastLine = p.lastLine[:0]; !p.lexer.AtLineEnd(); {
		p.lastLine = append(p.lastLine, p.lexer.Next())
	}
	return p.lastLine
}

// directive acts on the line whose # has just been read.
func (p *Preprocessor) directive() {
	if p.lexer.AtLineEnd() {
		return
	}
	name := p.lexer.Next()
	switch word := p.unit.Text(name.Sym); word {
	case "define":
		p.define(name.Pos, p.line())
	case "undef":
		if sym, ok := p.macroName(name.Pos, p.line()); ok {
			p.bind(sym, nil)
		}
	case "include":
		p.include(name.Pos)
	case "if", "ifdef", "ifndef":
		taken := p.test(word, name.Pos)
		p.conditions = append(p.conditions, condition{pos: name.Pos, file: p.lexer.File, taken: taken})
		if !taken {
			p.skipGroups()
		}
	case "elif", "else", "endif":
		if !p.nextGroup(word, name.Pos) {
			p.skipGroups()
		}
	case "error":
		p.unit.Errorf(name.Pos, "%s", strings.TrimSpace(p.lexer.RestOfLine()))
	case "warning":
		p.unit.Warnf(name.Pos, "#warnings", "%s", strings.TrimSpace(p.lexer.RestOfLine()))
	case "pragma":
		p.pragma(p.line())
	case "line":
		p.renumber(name.Pos, p.expandAll(p.line()))
	default:
		if rest := p.line(); name.Kind == token.Number {
			p.renumber(name.Pos, slices.Insert(rest, 0, name))
		} else {
			p.unit.Errorf(name.Pos, "invalid preprocessing directive '#%s'", word)
		}
	}
}

func (p *Preprocessor) macroName(pos token.Pos, line []token.Token) (token.Sym, bool) {
	if len(line) == 0 || line[0].Kind != token.Ident {
		p.unit.Errorf(pos, "macro name must be an identifier")
		return token.None, false
	}
	return line[0].Sym, true
}

func (p *Preprocessor) test(directive string, pos token.Pos) bool {
	if directive == "if" || directive == "elif" {
		return p.evaluate(pos, p.line())
	}
	sym, ok := p.macroName(pos, p.line())
	return ok && (p.lookup(sym) != nil) == (directive == "ifdef")
}

// innermost returns the last #if that this file has left open, or nil.
func (p *Preprocessor) innermost() *condition {
	if n := len(p.conditions); n > 0 && p.conditions[n-1].file == p.lexer.File {
		return &p.conditions[n-1]
	}
	return nil
}

// nextGroup acts on #elif, #else or #endif, and reports whether what follows is compiled.
func (p *Preprocessor) nextGroup(directive string, pos token.Pos) bool {
	defer p.lexer.RestOfLine()
	c := p.innermost()
	switch {
	case c == nil:
		p.unit.Errorf(pos, "#%s without #if", directive)
		return true
	case directive == "endif":
		p.conditions = p.conditions[:len(p.conditions)-1]
		return true
	case c.sawElse:
		p.unit.Errorf(pos, "#%s after #else", directive)
	}
	if c.sawElse = directive == "else"; c.taken {
		return false
	}
	c.taken = c.sawElse || p.test(directive, pos)
	return c.taken
}

// skipGroups passes over text until a directive turns compilation on again.
func (p *Preprocessor) skipGroups() {
	for depth := 0; ; {
		p.lexer.SkipToDirective()
		if p.lexer.Next().Kind == token.EOF {
			return
		}
		if p.lexer.AtLineEnd() {
			continue
		}
		name := p.lexer.Next()
		switch word := p.unit.Text(name.Sym); word {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "else", "endif":
			if depth == 0 && p.nextGroup(word, name.Pos) {
				return
			}
			if word == "endif" {
				depth--
			}
		}
	}
}

func (p *Preprocessor) renumber(pos token.Pos, line []token.Token) {
	if len(line) == 0 {
		line = []token.Token{{Pos: pos}}
	}
	number, err := strconv.ParseUint(p.unit.Text(line[0].Sym), 10, 31)
	if err != nil {
		p.unit.Errorf(line[0].Pos, "#line needs a line number")
		return
	}
	name := ""
	if len(line) > 1 && line[1].Kind == token.String {
		name = token.Unquote(p.unit.Text(line[1].Sym))
	}
	p.lexer.File.Rename(p.lexer.Pos(), name, int(number))
}

// pragma acts on the pragmas that change the program. Others are ignored, as the standard asks.
func (p *Preprocessor) pragma(line []token.Token) {
	if len(line) == 0 {
		return
	}
	var operand token.Token
	if len(line) > 2 && line[1].Sym == token.LParen {
		operand = line[2]
	}
	switch word := p.unit.Text(line[0].Sym); word {
	case "once":
		p.once[identity(p.lexer.File.Name, p.lexer.File.Text)] = true
	case "pack_matrix":
		switch operand.Sym {
		case token.RowMajor:
			p.order = token.PackRows
		case token.ColumnMajor:
			p.order = token.PackColumns
		default:
			p.unit.Warnf(line[0].Pos, "ignored-pragmas", "#pragma pack_matrix takes row_major or column_major, and is ignored")
		}
	case "push_macro", "pop_macro":
		if operand.Kind != token.String {
			p.unit.Errorf(line[0].Pos, "#pragma %s needs a string in parentheses", word)
			return
		}
		p.saveOrRestore(p.unit.Intern(token.Unquote(p.unit.Text(operand.Sym))), word == "push_macro")
	}
}

func (p *Preprocessor) saveOrRestore(sym token.Sym, save bool) {
	if p.pushed == nil {
		p.pushed = map[token.Sym][]*macro{}
	}
	if stack := p.pushed[sym]; save {
		p.pushed[sym] = append(stack, p.lookup(sym))
	} else if n := len(stack); n > 0 {
		p.bind(sym, stack[n-1])
		p.pushed[sym] = stack[:n-1]
	}
}
