package hlsl_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/compile/spirv/vktest"
)

// generator writes random expressions that mix types, and that have one right value on any GPU.
type generator struct{ *rand.Rand }

// operands have small values that every one of their types holds exactly.
var operands = []struct{ typ, name, value string }{
	{"bool", "b", "true"}, {"int", "i", "-5"}, {"uint", "u", "3"}, {"int64_t", "l", "-2"}, {"uint64_t", "ul", "6"},
	{"float", "f", "-1.5"}, {"double", "d", "0.25"},
	{"bool2", "b2", "bool2(false, true)"}, {"int2", "i2", "int2(7, -1)"}, {"uint2", "u2", "uint2(0, 9)"},
	{"float2", "f2", "float2(2.5, -4)"},
}

func (g generator) pick(words ...string) string { return words[g.IntN(len(words))] }

// integer returns an expression of any integer or boolean type.
func (g generator) integer(depth int) string {
	if depth == 0 {
		return g.pick("b", "i", "u", "l", "ul", "b2", "i2", "u2", "i2.y", "u2.yx", "2", "-7", "5u", "0x7fffffff")
	}
	x, y := g.integer(depth-1), g.integer(g.IntN(depth))
	switch g.IntN(8) {
	case 0:
		return "(" + g.pick("-", "~", "!") + "(" + x + "))"
	case 1:
		return fmt.Sprintf("(%s %s ((%s & 6) + 1))", x, g.pick("/", "%"), y)
	case 2:
		return fmt.Sprintf("(%s %s (%s & 15))", x, g.pick("<<", ">>"), y)
	case 3:
		return fmt.Sprintf("(%s %s %s)", g.any(depth-1), g.pick("<", ">=", "==", "!="), g.any(depth-1))
	case 4:
		return fmt.Sprintf("((%s)(%s))", g.pick("int", "uint", "bool", "int2", "uint64_t", "int64_t2"), x)
	case 5:
		return fmt.Sprintf("((bool)(%s) ? %s : %s)", g.integer(depth-1), x, y)
	}
	return fmt.Sprintf("(%s %s %s)", x, g.pick("+", "-", "*", "&", "|", "^"), y)
}

// real returns a float expression that is never rounded.
func (g generator) real(depth int) string {
	if depth == 0 {
		return g.pick("f", "d", "f2", "f2.y", "0.5", "3.0f")
	}
	other := g.pick(g.real(0), "i", "u", "b", "i2", "4")
	if g.IntN(4) == 0 {
		return fmt.Sprintf("%s(%s, %s)", g.pick("min", "max"), g.real(depth-1), other)
	}
	return fmt.Sprintf("(%s %s %s)", g.real(depth-1), g.pick("+", "-", "*"), other)
}

func (g generator) any(depth int) string {
	if g.IntN(3) == 0 {
		return g.real(depth)
	}
	return g.integer(depth)
}

// expressionShader stores each expression as four words. Its operands are constants, or else hidden.
func expressionShader(expressions []string, constant bool) string {
	var out strings.Builder
	out.WriteString("RWByteAddressBuffer data;\n[numthreads(1, 1, 1)] void main() {\n")
	for _, o := range operands {
		if constant {
			fmt.Fprintf(&out, "const %s %s = %s;\n", o.typ, o.name, o.value)
		} else {
			fmt.Fprintf(&out, "%s %s = data.Load(0) == 0 ? (%[1]s)%[3]s : (%[1]s)0;\n", o.typ, o.name, o.value)
		}
	}
	for i, e := range expressions {
		fmt.Fprintf(&out, "data.Store<int64_t2>(%d, (int64_t2)%s);\n", 16*(i+1), e)
	}
	return out.String() + "}\n"
}

func randomExpressions(seed uint64, n int) []string {
	g, expressions := generator{rand.New(rand.NewPCG(seed, 1))}, make([]string, n)
	for i := range expressions {
		if expressions[i] = g.integer(1 + i%4); i%5 == 0 {
			expressions[i] = "(" + g.real(1+i%3) + " * 256)"
		}
	}
	return expressions
}

func expressionValues(t *testing.T, module []byte, n int) []int64 {
	out := vktest.Run(t, vktest.Dispatch{Module: module, Buffers: []vktest.Buffer{{Data: make([]byte, 16*(n+1))}}})
	return vktest.Values[int64](out[0])[2:]
}

// The checker's arithmetic and lavapipe's share no code.
func TestConstantsAreWhatExecutionGives(t *testing.T) {
	expressions := randomExpressions(1, 250)
	values := func(constant bool) []int64 {
		module := compileCompute(t, "random.hlsl", expressionShader(expressions, constant), hlsl.Options{})
		return expressionValues(t, module, len(expressions))
	}
	folded, executed := values(true), values(false)
	for i := range folded {
		if folded[i] != executed[i] {
			t.Errorf("%s folds to %d, but executes to %d", expressions[i/2], folded[i], executed[i])
		}
	}
}
