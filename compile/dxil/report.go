package dxil

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/dxil/internal/signature"
	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/dxbc"
)

// ShaderFlags describes the flags of the module and of each function, as LLVM's
// print-dx-shader-flags pass does.
func (p *Program) ShaderFlags() string {
	var text strings.Builder
	fmt.Fprintf(&text, "; Combined Shader Flags for Module\n; Shader Flags Value: 0x%08X\n;\n", uint64(p.flags))
	if p.flags != 0 {
		var features, others strings.Builder
		for _, row := range flagTable {
			if p.flags.features()&row.feature != 0 {
				fmt.Fprintf(&features, ";       %s\n", row.text)
			} else if p.flags&row.flag != 0 {
				fmt.Fprintf(&others, ";       %s\n", row.text)
			}
		}
		fmt.Fprintf(&text, "; Note: shader requires additional functionality:\n%s; Note: extra DXIL module flags:\n%s;\n",
			&features, &others)
	}
	text.WriteString("; Shader Flags for Module Functions\n")
	for _, f := range p.m.Definitions() {
		own := p.needs[f].flags&^(flagDerivatives|flagNeedsGroup) | p.resourceFlags()&^flagRawBuffers
		fmt.Fprintf(&text, "; Function %s : 0x%08X\n;\n", f.Name(), uint64(own))
	}
	return text.String()
}

// Signatures describes the place and use of each input and output, as LLVM's
// print<dxil-signature> pass does.
func (p *Program) Signatures() string {
	var text strings.Builder
	describe := func(title string, s signature.Signature) {
		fmt.Fprintf(&text, "  %s: %d elements, %d vectors\n", title, len(s), s.Vectors(0))
		for _, e := range s {
			fmt.Fprintf(&text, "    %d: %s rows=%d cols=%d at %d:%d usage=%d dynamic=%d\n",
				e.ID, e.Name, e.Rows(), e.Cols, e.Row, e.Col, e.RegisterMask(e.Used), e.Dynamic)
		}
	}
	for _, e := range p.entries {
		fmt.Fprintf(&text, "Signatures of %s:\n", e.Name)
		describe("Inputs", e.inputs)
		describe("Outputs", e.outputs)
	}
	return text.String()
}

// giveVariables gives each resource a variable, as LLVM 21 does. For an array, that has the type of one element.
func (p *Program) giveVariables() {
	if p.isLibrary() {
		return // which has them already
	}
	for _, r := range p.resources {
		t := r.symbol.Type.Elem
		if r.kind != dxbc.KindCBuffer {
			t = t.Innermost()
		}
		g := p.m.NewGlobal(r.name, t, 0)
		g.Constant, r.symbol = true, g.Value
	}
	p.pruneSymbols()
}

// Text returns the lowered module in the syntax of current LLVM, with opaque pointers.
// It uses the program up.
func (p *Program) Text() string {
	m := p.m
	if p.asLLVM = p.fromLLVM; p.asLLVM {
		p.giveVariables()
		p.writeMetadata()
	}
	m.Shader = nil
	seen := make([]bool, m.NumTypes())
	var forget func(t *ir.Type)
	forget = func(t *ir.Type) {
		if t == nil || seen[t.ID] {
			return
		}
		seen[t.ID] = true
		for _, field := range t.Fields {
			forget(field)
		}
		if forget(t.Elem); t.Kind == ir.Pointer {
			t.Elem = nil
		}
	}
	for symbol := range m.Symbols() {
		forget(symbol.Type)
	}
	for _, f := range m.Funcs {
		for v := range f.Instrs() {
			forget(v.Type)
		}
	}
	for _, r := range p.resources {
		forget(r.symbol.Type)
	}
	m.Structs = slices.DeleteFunc(m.Structs, func(t *ir.Type) bool { return !seen[t.ID] })
	return llvm.Print(m)
}
