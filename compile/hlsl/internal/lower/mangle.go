package lower

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpuobj/gpuobj/compile/hlsl/internal/tree"
	"github.com/gpuobj/gpuobj/compile/hlsl/internal/types"
	"github.com/gpuobj/gpuobj/compile/ir"
)

// link gives a library's export or import the name by which Direct3D links it, and marks
// the matrices that it passes in rows.
func (l *lowerer) link(f *ir.Function, source *tree.Func) {
	if l.Vulkan {
		return
	}
	f.SetName(mangle(source))
	order := func(decor *types.Decor, t types.Type) ir.AttributeSet {
		if !decor.RowMajor || t.Innermost().Kind != types.KindMatrix {
			return nil
		}
		return ir.AttributeSet{{Key: ir.RowMajorAttribute, Quoted: true}}
	}
	f.Attrs = &ir.Attributes{Result: order(&source.Decor, source.Result)}
	for _, param := range source.Params {
		f.Attrs.Params = append(f.Attrs.Params, order(&param.Decor, param.Type))
	}
}

// mangler spells a function as Microsoft's C++ compiler does. A digit stands for one of
// the first ten names, or of the first ten parameter types, that were spelt before.
type mangler struct {
	names  []string
	params []passed
}

// passed is what makes the types of two parameters the same.
type passed struct {
	t             types.Type
	constant, out bool
}

func mangle(f *tree.Func) string {
	var m mangler
	text, params, convention := "\x01?"+m.qualified(f.Name), f.Params, "YA"
	if len(params) > 0 && params[0].Storage == tree.This {
		params, convention = params[1:], "QAA"
	}
	if text += convention; f.Result.Kind == types.KindArray {
		text += "$$B"
	} else if f.Result.Kind > types.KindScalar && !isScalarInIR(f.Result) {
		text += "?A"
	}
	if text += m.typ(f.Result, ""); len(params) == 0 {
		return text + "XZ"
	}
	for _, param := range params {
		text += m.param(passed{param.Type, param.Const, param.Storage != tree.InParam})
	}
	return text + "@Z"
}

// isScalarInIR reports whether t is a vector of one component, which is passed and named as a scalar.
func isScalarInIR(t types.Type) bool { return t.Kind == types.KindVector && t.Cols == 1 }

// recall returns the digit of an item that has been seen, or else "", and then remembers it if there is room.
func recall[T comparable](seen *[]T, item T) string {
	if i := slices.Index(*seen, item); i >= 0 {
		return string(rune('0' + i))
	}
	if len(*seen) < 10 {
		*seen = append(*seen, item)
	}
	return ""
}

func (m *mangler) qualified(name string) (text string) {
	for _, part := range slices.Backward(strings.Split(name, "::")) {
		if digit := recall(&m.names, part); digit != "" {
			text += digit
		} else {
			text += part + "@"
		}
	}
	return text + "@"
}

func (m *mangler) param(p passed) string {
	reference, element := "", ""
	switch {
	case p.out && !p.t.IsAggregate():
		reference = "AIA"
	case p.constant:
		element = "$$CB"
	case p.out:
		element = "$$CA"
	}
	if slices.Contains(m.params, p) {
		return recall(&m.params, p)
	}
	text := reference + m.typ(p.t, element)
	if len(text) > 1 {
		recall(&m.params, p)
	}
	return text
}

// typ spells t, with the given qualifiers on its element if it is an array.
func (m *mangler) typ(t types.Type, element string) string {
	switch {
	case t.Kind == types.KindVoid:
		return "X"
	case t.Kind == types.KindScalar || isScalarInIR(t):
		return scalarCode(t.Scalar)
	case t.Kind == types.KindVector:
		return "V" + m.qualified("?$vector@"+scalarCode(t.Scalar)+"$0"+number(int(t.Cols)))
	case t.Kind == types.KindMatrix:
		return "V" + m.qualified("?$matrix@"+scalarCode(t.Scalar)+"$0"+number(int(t.Rows))+"$0"+number(int(t.Cols)))
	case t.Kind == types.KindEnum:
		return "W4" + m.qualified(t.Name)
	case t.Kind != types.KindArray:
		return "U" + m.qualified(t.String())
	}
	depth, lengths := 0, ""
	for ; t.Kind == types.KindArray; t = t.Elem {
		depth, lengths = depth+1, lengths+number(t.Len)
	}
	return "Y" + number(depth) + lengths + element + m.typ(t, "")
}

// number spells 1 to 10 as one digit less, and any other in hexadecimal with the digits A to P.
func number(n int) string {
	if 1 <= n && n <= 10 {
		return string(rune('0' + n - 1))
	}
	letter := func(digit rune) rune { return 'A' + rune(strings.IndexRune("0123456789abcdef", digit)) }
	return strings.Map(letter, fmt.Sprintf("%x", n)) + "@"
}

func scalarCode(s types.Scalar) string {
	switch name := s.String(); {
	case name == "min16uint":
		return "$min16ui@"
	case strings.HasPrefix(name, "min"):
		return "$" + name[:len("min16f")] + "@"
	}
	return [types.NumScalars]string{
		types.Bool: "_N", types.Int16: "F", types.Uint16: "G", types.Int: "H", types.Uint: "I", types.Int64: "_J",
		types.Uint64: "_K", types.Float16: "$f16@", types.WideHalf: "$halff@", types.Float: "M", types.Double: "N",
	}[s]
}
