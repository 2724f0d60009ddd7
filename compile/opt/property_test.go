package opt_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/opt"
)

var seeds = flag.Uint64("seeds", 200, "how many random programs to optimise")

func TestRandomProgramsKeepTheirMeaning(t *testing.T) {
	for seed := range *seeds {
		for _, options := range []opt.Options{{Structured: true}, {Scalar: true}} {
			t.Run(fmt.Sprintf("seed=%d,structured=%t", seed, options.Structured), func(t *testing.T) {
				_, before := randomModule(seed)
				m, after := randomModule(seed)
				if err := opt.Optimize(m, options); err != nil {
					t.Fatal(err)
				}
				if !options.Structured {
					opt.DedicateExits(after)
				}
				if err := ir.Verify(m); err != nil {
					t.Fatal(err)
				}
				for _, in := range [][2]int32{{0, 1}, {2, -1}, {7, 2}, {1, 0}} {
					if got, want := trace(after, in[0], in[1]), trace(before, in[0], in[1]); !slices.Equal(got, want) {
						t.Fatalf("on %v: got %v, want %v", in, got, want)
					}
				}
			})
		}
	}
}

// A long chain is inlined from the top. Each link hands down the address of a variable, and may return early.
func TestLongChainOfCalls(t *testing.T) {
	const links = 400
	var text strings.Builder
	text.WriteString("declare void @emit(i32)\ndefine internal i32 @link0(i32* %p) {\n  ret i32 1\n}\n")
	for i := 1; i <= links; i++ {
		fmt.Fprintf(&text, `define internal i32 @link%[1]d(i32* %%p) {
  %%own = alloca i32
  %%x = load i32, i32* %%p
  %%last = icmp eq i32 %%x, %[1]d
  br i1 %%last, label %%early, label %%late
early:
  ret i32 %[1]d
late:
  store i32 %%x, i32* %%own
  %%r = call i32 @link%[2]d(i32* %%own)
  %%y = load i32, i32* %%own
  %%sum = add i32 %%y, %%r
  store i32 %%sum, i32* %%p
  call void @emit(i32 %%sum)
  ret i32 %%sum
}
`, i, i-1)
	}
	fmt.Fprintf(&text, `define i32 @main(i32 %%x, i32 %%y) {
  %%own = alloca i32
  store i32 %%x, i32* %%own
  %%r = call i32 @link%d(i32* %%own)
  ret i32 %%r
}
`, links)
	for _, head := range []string{"", "shader(Stage: compute)\n"} { // a shader's functions are moved, and others copied
		before, after := parse(t, head+text.String()), parse(t, head+text.String())
		if err := errors.Join(opt.Optimize(after, opt.Options{}), ir.Verify(after)); err != nil {
			t.Fatal(err)
		}
		if n := len(after.Definitions()); n != 1 {
			t.Errorf("%d functions are left", n)
		}
		for _, x := range []int32{0, 3, links - 1} {
			if got, want := trace(after.Function("main"), x, 0), trace(before.Function("main"), x, 0); !slices.Equal(got, want) {
				t.Errorf("on %d: got %v, want %v", x, got, want)
			}
		}
	}
}

// Each loop's length is what the one before ended with. There are more of them than the optimiser has rounds.
func TestLongChainOfLoops(t *testing.T) {
	const links = 200
	var text strings.Builder
	text.WriteString("declare void @emit(i32)\ndefine i32 @main(i32 %x, i32 %y) {\nend0:\n  %n0 = add i32 1, 1\n")
	for i := 1; i <= links; i++ {
		fmt.Fprintf(&text, `  br label %%loop%[1]d
loop%[1]d:
  %%i%[1]d = phi i32 [ 0, %%end%[2]d ], [ %%j%[1]d, %%next%[1]d ]
  %%more%[1]d = icmp slt i32 %%i%[1]d, %%n%[2]d
  br i1 %%more%[1]d, label %%next%[1]d, label %%end%[1]d, merge %%end%[1]d, continue %%next%[1]d, hint unroll
next%[1]d:
  call void @emit(i32 %%i%[1]d)
  %%j%[1]d = add i32 %%i%[1]d, 1
  br label %%loop%[1]d
end%[1]d:
  %%n%[1]d = xor i32 %%i%[1]d, 1
`, i, i-1)
	}
	text.WriteString("  ret i32 0\n}\n")
	for _, options := range []opt.Options{{Structured: true}, {}} {
		before, after := parse(t, text.String()), parse(t, text.String())
		if err := errors.Join(opt.Optimize(after, options), ir.Verify(after)); err != nil {
			t.Fatal(err)
		}
		if n := len(after.Function("main").Blocks); n != 1 {
			t.Errorf("%d blocks are left", n)
		}
		if got, want := trace(after.Function("main"), 0, 0), trace(before.Function("main"), 0, 0); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
