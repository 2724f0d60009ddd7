package opt_test

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/compile/opt"
	"github.com/gpuobj/gpuobj/container/reftool"
)

// expanded expands every intrinsic, but leaves the GPU operations for the optimiser to evaluate.
func expanded(t *testing.T, text string) *ir.Module {
	m := parse(t, text)
	if err := opt.Optimize(m, opt.Options{Scalar: true, Native: func(v *ir.Value) bool { return v.Op == ir.OpGPU }}); err != nil {
		t.Fatal(err)
	}
	return m
}

// intrinsicCalls writes a function for each call, which returns an integer.
type intrinsicCalls struct {
	*rand.Rand
	module strings.Builder
	calls  []string
}

// add takes the second instruction's text, in which %r is the call's result.
func (c *intrinsicCalls) add(call, then, result string) {
	fmt.Fprintf(&c.module, "define %s @f%d() {\n %%r = call %s\n %%s = %s\n ret %[1]s %%s\n}\n", result, len(c.calls), call, then)
	c.calls = append(c.calls, call)
}

func (c *intrinsicCalls) addInteger(t, name string, args ...string) {
	c.add(fmt.Sprintf("%s @llvm.%s(%s)", t, name, strings.Join(args, ", ")), "or "+t+" %r, 0", t)
}

func (c *intrinsicCalls) integer(width int) string {
	choices := []uint64{0, 1, 1<<width - 1, 1 << (width - 1), 1<<(width-1) - 1, c.Uint64(), c.Uint64() >> c.IntN(64)}
	return fmt.Sprintf("i%d %d", width, choices[c.IntN(len(choices))]&(1<<width-1))
}

func (c *intrinsicCalls) float(t string) string {
	choices := []string{"0.0", "-0.0", "0.5", "-0.25", "-1.5", "2.5", "127.5", "-129.0", "256.0", "-40000.0",
		"0x7FF0000000000000", "0xFFF0000000000000"}
	return t + " " + choices[c.IntN(len(choices))]
}

func (c *intrinsicCalls) addIntegers(width int) {
	t, x := "i"+strconv.Itoa(width), func() string { return c.integer(width) }
	for _, sign := range []string{"u", "s"} {
		c.addInteger(t, sign+"add.sat", x(), x())
		c.addInteger(t, sign+"sub.sat", x(), x())
		c.addInteger("i8", sign+"cmp", x(), x())
		for _, op := range []string{"add", "sub", "mul"} {
			if pair := "{" + t + ", i1}"; op != "mul" || width <= 32 { // the optimiser computes in 64 bits
				call := fmt.Sprintf("%s @llvm.%s%s.with.overflow(%s, %s)", pair, sign, op, x(), x())
				c.add(call, "extractvalue "+pair+" %r, 0", t)
				c.add(call, "extractvalue "+pair+" %r, 1", "i1")
			}
		}
	}
	c.addInteger(t, "fshl", x(), x(), x())
	c.addInteger(t, "fshr", x(), x(), x())
	c.addInteger(t, "ctlz", x(), "i1 false")
	c.addInteger(t, "cttz", x(), "i1 false")
	if width%16 == 0 {
		c.addInteger(t, "bswap", x())
	}
	for _, name := range strings.Fields("add mul and or xor smin smax umin umax") {
		c.addInteger(t, "vector.reduce."+name, fmt.Sprintf("<3 x %s> <%s, %s, %s>", t, x(), x(), x()))
	}
}

func (c *intrinsicCalls) addFloats(t, bits string) {
	asBits := "bitcast " + t + " %r to " + bits
	c.add(fmt.Sprintf("%s @llvm.copysign(%s, %s)", t, c.float(t), c.float(t)), asBits, bits)
	c.add(fmt.Sprintf("%s @llvm.round(%s)", t, c.float(t)), asBits, bits)
	for _, to := range []string{"i8", "i16", "i64"} {
		c.addInteger(to, "fptosi.sat", c.float(t))
		c.addInteger(to, "fptoui.sat", c.float(t))
	}
}

func TestFormulasGiveWhatLLVMFolds(t *testing.T) {
	c := intrinsicCalls{Rand: rand.New(rand.NewPCG(5, 5))}
	for range 20 {
		for _, width := range []int{1, 8, 16, 24, 32, 48, 64} {
			c.addIntegers(width)
		}
		c.addFloats("half", "i16")
		c.addFloats("float", "i32")
		c.addFloats("double", "i64")
	}
	theirs := parse(t, string(reftool.Run(t, []byte(c.module.String()), "opt", "-S", "-passes=instsimplify"))).Definitions()
	for i, f := range expanded(t, c.module.String()).Definitions() {
		got, want := returned(f), returned(theirs[i])
		if got.Op != ir.OpConst || want.Op != ir.OpConst || got.Imm != want.Imm {
			t.Errorf("%s = %v %#x, but LLVM gives %v %#x", c.calls[i], got.Op, got.Imm, want.Op, want.Imm)
		}
	}
}

func TestFormulas(t *testing.T) {
	const pair = "{float, float}"
	for _, c := range []struct{ call, field, want string }{
		{"float @llvm.powi(float -2.0, i32 3)", "", "-8.000000e+00"},
		{"float @llvm.powi(float -2.0, i32 -2)", "", "2.500000e-01"},
		{"float @llvm.powi(float 0.0, i32 0)", "", "1.000000e+00"},
		{"i32 @llvm.lround(float -2.5)", "", "-3"},
		{"i64 @llvm.llrint(double -2.5)", "", "-2"},
		{"i32 @llvm.expect.with.probability(i32 7, i32 1, double 0.5)", "", "7"},
		{pair + " @llvm.modf(float -2.5)", "0", "-5.000000e-01"},
		{pair + " @llvm.modf(float -2.5)", "1", "-2.000000e+00"},
		{pair + " @llvm.modf(float 0xFFF0000000000000)", "0", "-0.000000e+00"},
		{pair + " @llvm.sincos(float 0.0)", "1", "1.000000e+00"},
		{"i8 @llvm.ushl.sat(i8 65, i8 2)", "", "-1"},
		{"i8 @llvm.sshl.sat(i8 -33, i8 2)", "", "-128"},
		{"i8 @llvm.sshl.sat(i8 -31, i8 2)", "", "-124"},
		{"i8 @llvm.umul.fix.sat(i8 16, i8 16, i32 0)", "", "-1"},
		{"i8 @llvm.smul.fix.sat(i8 -16, i8 -8, i32 0)", "", "127"},
		{"i8 @llvm.smul.fix.sat(i8 16, i8 -9, i32 0)", "", "-128"},
		{"i8 @llvm.smul.fix.sat(i8 16, i8 -9, i32 1)", "", "%r"}, // only integers have a formula
		// These do not have their intrinsic's types, so they stay.
		{"i32 @llvm.uadd.sat(i32 1, i16 2)", "", "%r"},
		{"i32 @llvm.fshl(i32 1, i32 2)", "", "%r"},
		{"i32 @llvm.scmp(<2 x i32> zeroinitializer, <2 x i32> zeroinitializer)", "", "%r"},
		{"float @llvm.powi(float 2.0, <1 x i32> <i32 2>)", "", "%r"},
		{"float @llvm.vector.reduce.xor(<2 x float> zeroinitializer)", "", "%r"},
	} {
		result, _, _ := strings.Cut(c.call, " @")
		body := "%r = call " + c.call
		if c.field != "" {
			result, body = "float", "%p = call "+c.call+"\n %r = extractvalue "+pair+" %p, "+c.field
		}
		module := fmt.Sprintf("define %s @f() {\n %s\n ret %[1]s %%r\n}\n", result, body)
		if got := llvm.Print(expanded(t, module)); !strings.Contains(got, "ret "+result+" "+c.want+"\n") {
			t.Errorf("want %s to return %s, got\n%s", c.call, c.want, got)
		}
	}
}
