package ir

import (
	"strings"
	"testing"
)

// Faults that text can express are tested with the parser. These are what a pass can leave.
func TestVerifyFindsWhatPassesLeave(t *testing.T) {
	for want, damage := range map[string]func(f *Function, sum, product *Value){
		"":                          func(*Function, *Value, *Value) {},
		"not an instruction":        func(_ *Function, sum, _ *Value) { sum.Delete() },
		"that was removed":          func(f *Function, sum, _ *Value) { sum.Delete(); f.Sweep() },
		"not in the function":       func(f *Function, _, _ *Value) { f.Blocks[0].Instrs = f.Blocks[0].Instrs[1:] },
		"listed twice":              func(f *Function, sum, _ *Value) { f.Blocks[0].Insert(0, sum) },
		"no terminator":             func(f *Function, _, _ *Value) { f.Blocks[0].Instrs = f.Blocks[0].Instrs[:2] },
		"merge or continue block":   func(f *Function, _, _ *Value) { f.Blocks[0].Merge = f.NewBlock("") },
		"an operand is missing":     func(_ *Function, sum, _ *Value) { sum.Args[1] = nil },
		"wrong number of operands":  func(_ *Function, sum, _ *Value) { sum.Args = sum.Args[:1] },
		"result must have one type": func(f *Function, _, product *Value) { product.Type = f.Module.SignedInt(32, Signed) },
		"another function's parameter": func(f *Function, sum, _ *Value) {
			sum.Args[0] = f.Module.NewFunction("other", f.Signature).Params[0]
		},
	} {
		m := NewModule()
		f := m.NewFunction("f", m.FuncType(m.I32, m.I32))
		b := NewBuilder(f)
		b.Start(f.NewBlock(""))
		sum := b.Binary(OpAdd, f.Params[0], m.Const32(1))
		product := b.Binary(OpMul, sum, sum)
		b.Ret(product)
		damage(f, sum, product)
		if err := Verify(m); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
