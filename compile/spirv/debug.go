package spirv

import (
	"unicode/utf8"

	"github.com/gpuobj/gpuobj/compile/ir"
	spv "github.com/gpuobj/gpuobj/spirvbin"
)

// positioner is an ir.Locator that can also give line numbers.
type positioner interface {
	Position(pos ir.Pos) (file string, line, column int)
}

// maxSourceBytes is the most text that fits in one instruction, after OpSource's other operands.
const maxSourceBytes = 4*(spv.MaxOperands-3) - 1

func (c *compiler) text(s string) id { return c.intern(spv.OpString, 0, spv.AppendString(nil, s)...) }

// describeSources records the language, and the files if they are wanted.
func (c *compiler) describeSources() {
	language := []uint32{uint32(spv.SourceLanguageHLSL), uint32(100*c.m.Shader.Major + 10*c.m.Shader.Minor)}
	if len(c.Sources) == 0 {
		c.add(&c.sources, spv.OpSource, language...)
	}
	for _, file := range c.Sources {
		op, operands := spv.OpSource, append(language[:2:2], c.text(file.Name))
		for rest := file.Text; op == spv.OpSource || rest != ""; op, operands = spv.OpSourceContinued, nil {
			n := min(len(rest), maxSourceBytes)
			for n < len(rest) && n > maxSourceBytes-utf8.UTFMax && !utf8.RuneStart(rest[n]) {
				n--
			}
			if n > 0 {
				operands = spv.AppendString(operands, rest[:n])
			}
			c.add(&c.sources, op, operands...)
			rest = rest[n:]
		}
	}
}

// markLine says where the instructions that follow come from.
func (e *emitter) markLine(pos ir.Pos) {
	locator, knowsLines := e.m.Locator.(positioner)
	if !e.Lines || !knowsLines || pos == 0 || pos == e.marked {
		return
	}
	if last := len(e.code) - 1; e.code[last].Op == spv.OpLine {
		e.code = e.code[:last]
	}
	file, line, column := locator.Position(pos)
	e.do(spv.OpLine, e.text(file), uint32(line), uint32(column))
	e.marked = pos
}
