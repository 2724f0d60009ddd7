package exectest

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A random program is an OpenCL C kernel whose results depend on neither the compiler nor the processor.
// It works on variables of many types, and stores each in its own word at the end. random.cl has its helpers.
const (
	programThreads = 80  // a whole wave and part of another
	programInputs  = 256 // words of 64 bits
	programOutputs = 96  // likewise, for each thread
	mostVariables  = programOutputs - 8
)

// cType is a type of random programs.
type cType struct {
	name   string
	signed string // its twin, for an integer or a vector of them
	bits   int    // of an element
	lanes  int
}

var (
	cBool  = cType{"bool", "", 1, 1}
	cUint  = cType{"uint", "int", 32, 1}
	cUlong = cType{"ulong", "long", 64, 1}
	cTypes = []cType{
		cUint, cUint, cUint, cUlong, cUlong, {"ushort", "short", 16, 1}, {"uchar", "char", 8, 1}, cBool,
		{"float", "", 32, 1}, {"double", "", 64, 1}, {"half", "", 16, 1},
		{"uint2", "int2", 32, 2}, {"ushort2", "short2", 16, 2}, {"uchar4", "char4", 8, 4}, {"half2", "", 16, 2},
	}
)

// The forms of expression. T is the type, S its signed twin and M the greatest shift count. $ stands for an
// expression of the same type, # for one of any type as an integer, and ? for a condition.
var (
	integerForms = []string{
		"$ + $", "$ - $", "$ * $", "$ & $", "$ | $", "$ ^ $", "~$", "-$", "$ * $ + $", "$ & ~$",
		"$ << ($ & (T)M)", "$ >> ($ & (T)M)", "AS(T, (S)(AS(S, $) >> AS(S, (T)($ & (T)M))))",
		"MIN($, $)", "MAX($, $)", "AS(T, MIN(AS(S, $), AS(S, $)))", "AS(T, MAX(AS(S, $), AS(S, $)))",
		"ADD_SAT($, $)", "SUB_SAT($, $)", "AS(T, ADD_SAT(AS(S, $), AS(S, $)))", "AS(T, SUB_SAT(AS(S, $), AS(S, $)))",
	}
	scalarForms = []string{
		"$ / ($ | 1)", "$ % ($ | 1)", "(S)$ / (S)($ & ~1UL | 2)", "(S)$ % (S)($ & ~1UL | 2)", "(S)$ / 12", "$ % 1000",
		"__builtin_popcountg($)", "__builtin_clzg($, M + 1)", "__builtin_ctzg($, M + 1)", "REVERSE($)", "ROTATE($, $)",
		"ABS((S)$)", "(char)#", "(short)#", "(int)#", "$ >> 3 & 31", "(ulong)(uint)$ * (uint)$ >> 32",
	}
	floatForms = []string{
		"$ + $", "$ - $", "$ * $", "-$", "ABS($)", "FMA($, $, $)",
		"MIN($, $) + (T)0", "MAX($, $) + (T)0", "FLOOR($)", "ROUND($)",
	}
	scalarFloatForms = []string{"$ / $", "SQRT(ABS($))", "(short)#", "(long)#", "(uint)#", "(float)(int)# * 0x1p-20f"}
	booleanForms     = []string{"$ && $", "$ || $", "$ != $", "!$"}
	storeForms       = []string{"OWN(#) = $", "OWN_BYTE(#) = #", "SHARED(#) = $", "SPARE(#) += #", "COUNT(#, $)"}
	relations        = []string{"<", "<=", "==", "!=", ">", ">="}
)

type variable struct {
	cType
	name    string
	uniform bool // meant to be the same in all lanes, though control flow may spoil that
}

// generator writes one program.
type generator struct {
	draft
	variables []variable
	uniform   bool     // the expression under way may use only uniform variables
	divergent int      // how many divergent conditions enclose the statement under way
	exits     []string // the statements that leave the enclosing loops or skip to their ends
	labels    int
	budget    int // statements left
}

// randomProgram returns a kernel named after its seed.
func randomProgram(seed uint64) string {
	g := &generator{draft: draft{Rand: rand.New(rand.NewPCG(seed, 2))}}
	count, limit := 4+g.IntN(12), ""
	if g.chance(4) {
		count = mostVariables/2 + g.IntN(mostVariables/2)
		if g.chance(2) {
			limit = fmt.Sprintf("__attribute__((amdgpu_num_vgpr(%d), amdgpu_num_sgpr(48)))", 32+8*g.IntN(4))
		}
	}
	g.line("%s PROGRAM(seed%d)", limit, seed)
	uniformShare := 1 + g.IntN(3)
	for i := range count {
		v := variable{pick(g, cTypes), fmt.Sprint("v", i), g.IntN(4) < uniformShare}
		at := fmt.Sprint(g.IntN(programInputs - programThreads))
		if !v.uniform {
			at += " + t"
		}
		g.line("%s %s = %s;", v.cType.name, v.name, fromBits(v.cType, "in["+at+"]"))
		g.variables = append(g.variables, v)
	}
	for g.budget = 10 + g.IntN(25); g.budget > 0; {
		g.statement(0)
	}
	for i, v := range g.variables {
		g.line("OUT(%d) = %s;", i, toBits(v.cType, v.name))
	}
	g.line("END")
	return g.text.String()
}

func fromBits(t cType, bits string) string {
	switch {
	case t == cBool:
		return "(" + bits + " >> 1 & 1)"
	case t.signed == "" && t.lanes > 1:
		return "HALVES(" + bits + ")"
	case t.signed == "":
		return fmt.Sprintf("((%s)(short)%s * (%[1]s)0x1p-6f)", t.name, bits)
	case t.lanes > 1:
		return fmt.Sprintf("AS(%s, (uint%d_t)%s)", t.name, t.bits*t.lanes, bits)
	}
	return "(" + t.name + ")" + bits
}

func toBits(t cType, value string) string {
	switch {
	case t == cBool || t.signed != "" && t.lanes == 1:
		return value
	case t.signed == "":
		return "bits_of(" + value + ")"
	}
	return fmt.Sprintf("AS(uint%d_t, %s)", t.bits*t.lanes, value)
}

func (g *generator) block(depth int) {
	for range 1 + g.IntN(4) {
		g.statement(depth + 1)
	}
}

func (g *generator) statement(depth int) {
	g.budget--
	g.uniform = g.chance(3)
	kind := g.IntN(16)
	if kind < 6 && (depth > 3 || g.budget < 0) {
		kind += 6
	}
	if kind < 6 && !g.uniform {
		g.divergent++
		defer func() { g.divergent-- }()
	}
	switch {
	case kind < 3:
		g.line("if (%s) {", g.condition(2))
		if g.block(depth); g.chance(2) {
			g.line("} else {")
			g.block(depth)
		}
		g.line("}")
	case kind < 5:
		g.loop(depth)
	case kind == 5:
		g.line("switch (%s & 7) {", g.integer(1))
		for _, n := range g.Perm(8)[:1+g.IntN(3)] {
			g.line("case %d:;", n)
			if g.block(depth); !g.chance(4) {
				g.line("break;")
			}
		}
		g.line("}")
	case kind < 9 && len(g.exits) > 0:
		g.line("if (%s) %s;", g.condition(1), pick(g, g.exits))
	case kind == 9:
		g.line("%s;", g.fill(pick(g, storeForms), cUint, 1))
	case kind == 10 && depth > 1 && g.chance(4):
		g.line("if (%s) return;", g.condition(1))
	default:
		v := pick(g, g.variables)
		for try := 0; try < 3 && (v.name[0] != 'v' || v.uniform && g.divergent > 0); try++ {
			v = pick(g, g.variables)
		}
		if g.uniform = v.uniform; v.name[0] == 'v' {
			g.line("%s = %s;", v.name, g.expression(v.cType, 1+g.IntN(3)))
		}
	}
}

// loop writes a loop of at most five rounds, with a counter that the body can read.
func (g *generator) loop(depth int) {
	g.labels++
	n, counter := g.labels, variable{cUint, fmt.Sprint("i", g.labels), true}
	limit := g.fill(pick(g, []string{"rounds", "(# & 3) + 2"}), cUint, 1)
	g.line("for (uint %s = 0; %[1]s < %s; %[1]s++) {", counter.name, limit)
	exits, variables := g.exits, g.variables
	g.exits = append(g.exits, fmt.Sprint("goto next", n), fmt.Sprint("goto after", n))
	g.variables = append(g.variables, counter)
	g.block(depth)
	g.exits, g.variables = exits, variables
	g.line("next%d:;\n}\nafter%[1]d:;", n)
}

// integer returns the bits of an expression of any type.
func (g *generator) integer(depth int) string {
	t := pick(g, g.variables).cType
	if t.signed == "" && t.lanes == 1 && t != cBool && g.chance(2) {
		return "truncated(" + g.expression(t, depth) + ")"
	}
	return toBits(t, g.expression(t, depth))
}

func (g *generator) condition(depth int) string {
	switch t := pick(g, g.variables).cType; {
	case t == cBool:
		return g.expression(t, depth)
	case t.lanes > 1 || g.chance(3):
		return fmt.Sprintf("((%s & %d) != 0)", g.integer(depth), 1+g.IntN(7))
	default:
		cast := ""
		if t.signed != "" && g.chance(2) {
			cast = "(" + t.signed + ")"
		}
		return "(" + cast + g.expression(t, depth) + " " + pick(g, relations) + " " + cast + g.expression(t, depth-1) + ")"
	}
}

func (g *generator) expression(t cType, depth int) string {
	if depth <= 0 || g.chance(8) {
		return g.leaf(t)
	}
	var form string
	switch scalar := t.lanes == 1 && g.chance(3); {
	case g.chance(10):
		form = "CHOOSE(?, $, $)"
	case t == cBool && g.chance(2):
		form = "?"
	case t == cBool:
		form = pick(g, booleanForms)
	case t.lanes > 1 && g.chance(5):
		form = pick(g, []string{"$.yxwz"[:2+t.lanes], "$[# & 1]", "(T)($.lo, $.hi)"})
	case t.signed == "" && scalar:
		form = pick(g, scalarFloatForms)
	case t.signed == "":
		form = pick(g, floatForms)
	case scalar:
		form = pick(g, scalarForms)
	default:
		form = pick(g, integerForms)
	}
	return "((" + t.name + ")(" + g.fill(form, t, depth-1) + "))"
}

func (g *generator) fill(form string, t cType, depth int) string {
	var filled strings.Builder
	isCapital := func(i int) bool {
		return i >= 0 && i < len(form) && (form[i] >= 'A' && form[i] <= 'Z' || form[i] == '_')
	}
	for i, c := range form {
		switch alone := !isCapital(i-1) && !isCapital(i+1); {
		case c == '$':
			filled.WriteString(g.expression(t, depth))
		case c == '#':
			filled.WriteString(g.integer(depth))
		case c == '?':
			filled.WriteString(g.condition(depth))
		case c == 'T' && alone:
			filled.WriteString(t.name)
		case c == 'S' && alone:
			filled.WriteString(t.signed)
		case c == 'M' && alone:
			fmt.Fprint(&filled, t.bits-1)
		default:
			filled.WriteRune(c)
		}
	}
	return filled.String()
}

// leaf returns a variable, a constant or a load.
func (g *generator) leaf(t cType) string {
	var usable, exact []variable
	for _, v := range g.variables {
		if v.uniform || !g.uniform {
			if usable = append(usable, v); v.cType == t {
				exact = append(exact, v)
			}
		}
	}
	var bits string
	switch kind := g.IntN(16); {
	case kind < 10 && len(exact) > 0:
		return pick(g, exact).name
	case kind < 12 && len(usable) > 0:
		v := pick(g, usable)
		bits = toBits(v.cType, v.name)
	case kind == 12 && !g.uniform:
		bits = fmt.Sprintf("%s(%s)", pick(g, []string{"OWN", "OWN_BYTE", "SHARED", "SPARE"}), g.integer(0))
	case kind == 13:
		bits = fmt.Sprintf("LOAD(%s, %s)", pick(g, []string{"char", "ushort", "uint", "ulong"}), g.integer(0))
	default:
		power := uint64(1) << g.IntN(64)
		bits = fmt.Sprintf("%#xUL", pick(g, []uint64{g.Uint64N(70), -g.Uint64N(20), power, power - 1, g.Uint64()}))
	}
	return "(" + fromBits(t, "(ulong)"+bits) + ")"
}
