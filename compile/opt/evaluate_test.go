package opt_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container/reftool"
)

// constantInstruction returns the result type and text of an instruction on random constants.
func constantInstruction(r *rand.Rand) (result, text string) {
	oneOf := func(words string) string { return strings.Fields(words)[r.IntN(len(strings.Fields(words)))] }
	integer, float := oneOf("i8 i16 i32 i64"), oneOf("half float double")
	n := func() string {
		return fmt.Sprint(int64(r.Uint64()) >> (64 - bitsOf(integer) + r.IntN(bitsOf(integer))))
	}
	x := func() string {
		value := r.NormFloat64() * math.Pow(10, float64(r.IntN(8)-3))
		switch float {
		case "half":
			return fmt.Sprintf("0xH%04X", r.IntN(0x7c00)|r.IntN(2)<<15)
		case "float":
			value = float64(float32(value))
		}
		return fmt.Sprintf("0x%016X", math.Float64bits(value))
	}
	switch r.IntN(7) {
	case 0:
		return integer, fmt.Sprintf("%s %s %s, %s", oneOf("add sub mul udiv sdiv urem srem shl lshr ashr and or xor"), integer, n(), n())
	case 1:
		return float, fmt.Sprintf("%s %s %s, %s", oneOf("fadd fsub fmul fdiv frem"), float, x(), x())
	case 2:
		return "i1", fmt.Sprintf("icmp %s %s %s, %s", oneOf("eq ne ugt uge ult ule sgt sge slt sle"), integer, n(), n())
	case 3:
		return "i1", fmt.Sprintf("fcmp %s %s %s, %s", oneOf("oeq ogt ole one ord uno ueq ult une"), float, x(), x())
	case 4:
		return float, fmt.Sprintf("%s %s %s to %s", oneOf("sitofp uitofp"), integer, n(), float)
	case 5:
		return integer, fmt.Sprintf("%s %s %s to %s", oneOf("fptosi fptoui"), float, x(), integer)
	}
	float = oneOf("float double")
	return "half", fmt.Sprintf("fptrunc %s %s to half", float, x())
}

func bitsOf(integer string) int {
	return map[string]int{"i8": 8, "i16": 16, "i32": 32, "i64": 64}[integer]
}

func returned(f *ir.Function) *ir.Value { return f.Blocks[len(f.Blocks)-1].Terminator().Args[0] }

func TestConstantsFoldAsInLLVM(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	var instructions []string
	for i := range 3000 {
		result, instruction := constantInstruction(r)
		instructions = append(instructions, instruction)
		fmt.Fprintf(&text, "define %s @f%d() {\n  %%r = %s\n  ret %[1]s %%r\n}\n", result, i, instruction)
	}
	theirs := parse(t, string(reftool.Run(t, []byte(text.String()), "opt", "-S", "-passes=instsimplify")))
	for i, f := range parse(t, text.String()).Funcs {
		opt.Simplify(f)
		got, want := returned(f), returned(theirs.Funcs[i])
		if want.Op != ir.OpConst || want.Type.Kind == ir.Float && math.IsNaN(want.Float64()) {
			continue // undefined, or a NaN with its own payload
		}
		if got.Op != ir.OpConst || got.Imm != want.Imm {
			t.Errorf("%s = %v %#x, but LLVM gives %#x", instructions[i], got.Op, got.Imm, want.Imm)
		}
	}
}

func TestExpansions(t *testing.T) {
	const (
		u = "<3 x double> <double 1.0, double 2.0, double 2.0>"
		v = "<3 x double> <double 0.0, double 1.0, double 0.0>"
		m = "matrix<3 x <3 x double>> [" + u + ", " + v + ", <3 x double> <double 4.0, double 5.0, double 6.0>]"
	)
	for call, want := range map[string][]float64{
		"double Atan(double -3.0)":                               {math.Atan(-3)},
		"double Atan2(double -1.0, double -2.0)":                 {math.Atan2(-1, -2)},
		"double Atan2(double 1.0, double 0.0)":                   {math.Pi / 2},
		"double Asin(double 0.5)":                                {math.Asin(0.5)},
		"double Acos(double -0.75)":                              {math.Acos(-0.75)},
		"float Tanh(float 0.5)":                                  {math.Tanh(0.5)},
		"float Sinh(float 2.0)":                                  {math.Sinh(2)},
		"float Cosh(float 2.0)":                                  {math.Cosh(2)},
		"float Log10(float 1000.0)":                              {3},
		"float Pow(float 2.0, float 5.0)":                        {32},
		"double FSign(double -2.0)":                              {-1},
		"double Lerp(double 2.0, double 4.0, double 0.25)":       {2.5},
		"double Step(double 2.0, double 2.0)":                    {1},
		"double SmoothStep(double 0.0, double 4.0, double 1.0)":  {0.15625},
		"double Distance(" + u + ", " + v + ")":                  {math.Sqrt(6)},
		"double Determinant(" + m + ")":                          {-2},
		"<3 x double> Normalize(" + u + ")":                      {1. / 3, 2. / 3, 2. / 3},
		"<3 x double> Cross(" + u + ", " + v + ")":               {-2, 0, 1},
		"<3 x double> Reflect(" + u + ", " + v + ")":             {1, -2, 2},
		"<3 x double> Refract(" + u + ", " + v + ", double 1.0)": {1, -2, 2},
		"<3 x double> MatMul(" + u + ", " + m + ")":              {9, 14, 14},
		"<3 x double> MatMul(" + m + ", " + u + ")":              {9, 2, 26},
	} {
		result := call[:strings.LastIndexByte(call[:strings.IndexByte(call, '(')], ' ')]
		module := parse(t, fmt.Sprintf("define %s @f() {\n  %%r = gpu %s\n  ret %[1]s %%r\n}", result, call))
		f := module.Funcs[0]
		opt.Expand(f, func(*ir.Value) bool { return false })
		opt.Simplify(f)
		for i, got := range opt.Parts(ir.NewBuilder(f), returned(f)) {
			tolerance := 1e-7
			if result == "float" { // these formulas do not fold for doubles
				tolerance = 1e-6 * max(1, math.Abs(want[i]))
			}
			if got.Op != ir.OpConst || math.Abs(got.Float64()-want[i]) > tolerance {
				t.Errorf("%s: want %v, got\n%s", call, want, llvm.Print(module))
			}
		}
	}
}
