package cpp

import (
	"fmt"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/token"
)

// maxBlankLines is the widest gap that is printed as empty lines and not as #line.
const maxBlankLines = 8

// Print returns the tokens that are left as text that compiles to the same program,
// and whose diagnostics name the original files and lines.
func (p *Preprocessor) Print() []byte {
	tokens := p.ReadAll()
	var out []byte
	var name string
	var line int
	var previous token.Token
	for _, t := range tokens[:len(tokens)-1] {
		if (t.Flags^previous.Flags)&(token.PackRows|token.PackColumns) != 0 {
			order := token.ColumnMajor
			if t.Flags&token.PackRows != 0 {
				order = token.RowMajor
			}
			out, name = fmt.Appendf(out, "\n#pragma pack_matrix(%s)", order.Spelling()), ""
		}
		file, offset := p.unit.Locate(t.Pos)
		switch newName, newLine := file.Line(offset); {
		case newName != name || newLine > line+maxBlankLines || newLine < line && t.Flags&token.LineStart != 0:
			if len(out) > 0 {
				out = append(out, '\n')
			}
			name, line = newName, newLine
			out = fmt.Appendf(out, "#line %d %q\n", line, name)
		case newLine > line:
			for ; line < newLine; line++ {
				out = append(out, '\n')
			}
		case t.Flags&spacing != 0 || t.Pos != previous.Pos+token.Pos(len(p.unit.Text(previous.Sym))) && mayJoin(previous, t):
			out = append(out, ' ')
		}
		out, previous = append(out, p.unit.Text(t.Sym)...), t
	}
	return append(out, '\n')
}

// mayJoin reports whether two tokens with nothing between them might be read differently.
func mayJoin(left, right token.Token) bool {
	separates := func(t token.Token) bool { return token.LParen <= t.Sym && t.Sym <= token.Semicolon }
	return !separates(left) && !separates(right)
}
