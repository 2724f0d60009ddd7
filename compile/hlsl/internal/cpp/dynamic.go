package cpp

import (
	"strconv"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
)

// defineDynamic defines the macros whose text is computed at each use.
func (p *Preprocessor) defineDynamic() {
	define := func(name string, text func(*Preprocessor, token.Pos) string) {
		p.bind(p.unit.Intern(name), p.definitions.New(macro{dynamic: text}))
	}
	define("__LINE__", func(p *Preprocessor, pos token.Pos) string {
		file, offset := p.unit.Locate(pos)
		_, line := file.Line(offset)
		return strconv.Itoa(line)
	})
	define("__FILE__", func(p *Preprocessor, pos token.Pos) string {
		file, offset := p.unit.Locate(pos)
		name, _ := file.Line(offset)
		return strconv.Quote(name)
	})
	define("__COUNTER__", func(p *Preprocessor, _ token.Pos) string {
		p.counter++
		return strconv.Itoa(p.counter - 1)
	})
	define("__has_feature", func(p *Preprocessor, pos token.Pos) string {
		if p.spell(p.operand(pos)) == "hlsl_vk_buffer_pointer" {
			return "1"
		}
		return "0"
	})
	for name := range strings.FieldsSeq("__has_attribute __has_builtin __has_cpp_attribute __has_extension __has_warning") {
		define(name, func(p *Preprocessor, pos token.Pos) string {
			p.operand(pos)
			return "0"
		})
	}
	define("_Pragma", (*Preprocessor).pragmaOperator)
	define("__has_include", (*Preprocessor).hasInclude)
}

// operand reads the one parenthesised operand of a built-in macro.
func (p *Preprocessor) operand(pos token.Pos) []token.Token {
	if p.raw().Sym != token.LParen {
		p.unit.Errorf(pos, "expected '(' after this name")
		return nil
	}
	return p.arguments(pos, &macro{params: []token.Sym{token.VarArgs}, variadic: true})[0]
}

func (p *Preprocessor) pragmaOperator(pos token.Pos) string {
	if operand := p.expandAll(p.operand(pos)); len(operand) == 1 && operand[0].Kind == token.String {
		p.pragma(p.lex(token.Unquote(p.unit.Text(operand[0].Sym)), pos))
	} else {
		p.unit.Errorf(pos, "_Pragma takes one string")
	}
	return ""
}

func (p *Preprocessor) hasInclude(pos token.Pos) string {
	name, angled, ok := p.headerName(p.expandAll(p.operand(pos)))
	if !ok {
		p.unit.Errorf(pos, `expected "FILENAME" or <FILENAME>`)
	} else if p.search(pos, name, angled) != nil {
		return "1"
	}
	return "0"
}
