// Package cpp is the C preprocessor. It reads each file once, front to back, and
// passes over skipped regions without making tokens.
package cpp

import (
	"io/fs"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
	"github.com/gpuobj/gpuobj/compile/internal/slab"
	"github.com/gpuobj/gpuobj/container/grow"
)

// Config is what the preprocessor knows before the first line.
type Config struct {
	Files       fs.FS
	IncludeDirs []string
	Defines     []string // NAME, NAME=BODY or NAME(PARAMS)=BODY
}

// Source is a file that was read.
type Source struct{ Name, Text string }

// Preprocessor turns a file into tokens.
type Preprocessor struct {
	// Sources lists the main file, then each file that has been included, once.
	Sources []Source

	unit   *token.Unit
	config Config

	lexer      *token.Lexer
	includers  []*token.Lexer
	conditions []condition
	found      map[string]*Source
	once       map[Source]bool
	included   map[*Source]bool
	repeated   int // bytes so far, of files that were included again
	repeatsAt  int // the length of includers while the outermost such file is read, or 0

	macros   token.Table[*macro]
	pushed   map[token.Sym][]*macro
	pending  []pending
	expanded int // tokens so far
	nesting  int // of arguments being expanded
	counter  int

	order token.Flags // from #pragma pack_matrix

	definitions slab.Slab[macro]
	bodies      slab.Slab[token.Token]
	expansions  slab.Slab[token.Token] // in use only while something is pending
	lastLine    []token.Token
}

// New returns a preprocessor at the start of the main file.
func New(unit *token.Unit, config Config, main Source) *Preprocessor {
	p := &Preprocessor{Sources: []Source{main}, unit: unit, config: config}
	p.found, p.once, p.included = map[string]*Source{}, map[Source]bool{}, map[*Source]bool{}
	p.defineDynamic()
	var text strings.Builder
	text.Grow(48 * len(config.Defines))
	for _, define := range config.Defines {
		name, body, stated := strings.Cut(strings.ReplaceAll(define, "\n", " "), "=")
		if !stated {
			body = "1"
		}
		text.WriteString("#define " + name + " " + body + "\n\n") // the blank line ends a trailing backslash
	}
	p.lexer = token.NewLexer(unit, unit.AddFile("<command line>", text.String(), 0))
	p.ReadAll()
	p.lexer = token.NewLexer(unit, unit.AddFile(main.Name, main.Text, 0))
	return p
}

// batch is the most tokens that one Read gives.
const batch = 128

// Read appends the next tokens to out, at least one. The last of all is EOF.
func (p *Preprocessor) Read(out []token.Token) []token.Token {
	if len(p.pending) == 0 {
		p.expansions.Release(false)
	}
	for range batch {
		t := p.next()
		t.Flags |= p.order
		if out = grow.Append(out, t); t.Kind == token.EOF {
			break
		}
	}
	return out
}

// ReadAll returns the tokens that are left, up to and with EOF.
func (p *Preprocessor) ReadAll() (tokens []token.Token) {
	for len(tokens) == 0 || tokens[len(tokens)-1].Kind != token.EOF {
		tokens = p.Read(tokens)
	}
	return tokens
}

// StringMacro returns the text that a macro expands to, with strings unquoted and joined, and where it is defined.
func (p *Preprocessor) StringMacro(name string) (text string, pos token.Pos, ok bool) {
	sym := p.unit.Intern(name)
	m := p.lookup(sym)
	if m == nil || m.function || m.dynamic != nil {
		return "", 0, false
	}
	var out strings.Builder
	for _, t := range p.expandAll([]token.Token{{Kind: token.Ident, Sym: sym, Pos: m.pos}}) {
		if t.Kind == token.String {
			out.WriteString(token.Unquote(p.unit.Text(t.Sym)))
			continue
		}
		if t.Flags&spacing != 0 {
			out.WriteByte(' ')
		}
		out.WriteString(p.unit.Text(t.Sym))
	}
	return out.String(), m.pos, true
}

// fromFile returns the next token of the files, after acting on directives.
func (p *Preprocessor) fromFile() token.Token {
	for {
		t := p.lexer.Next()
		switch {
		case t.Sym == token.Hash && t.Flags&token.LineStart != 0:
			p.directive()
		case t.Kind == token.EOF && p.leaveFile():
		case p.repeatsAt > 0:
			p.spend(t.Pos, p.weigh(t))
			return t
		default:
			return t
		}
	}
}

// leaveFile goes back to the file that included this one, if any did.
func (p *Preprocessor) leaveFile() bool {
	for c := p.innermost(); c != nil; c = p.innermost() {
		p.unit.Errorf(c.pos, "unterminated conditional directive")
		p.conditions = p.conditions[:len(p.conditions)-1]
	}
	n := len(p.includers)
	if n == p.repeatsAt {
		p.repeatsAt = 0
	}
	if n > 0 {
		p.lexer, p.includers = p.includers[n-1], p.includers[:n-1]
	}
	return n > 0
}

// spell returns tokens as text, with a space wherever the source has any.
func (p *Preprocessor) spell(tokens []token.Token) string {
	var out strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Flags&spacing != 0 {
			out.WriteByte(' ')
		}
		out.WriteString(p.unit.Text(t.Sym))
	}
	return out.String()
}
