package opt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gpuobj/gpuobj/compile/ir"
	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/compile/opt"
)

func TestALoopGivesUpOnlySoManyInvariants(t *testing.T) {
	for invariants, want := range map[int]int{3: 3, 1000: 128} {
		var text strings.Builder
		text.WriteString("define void @f(ptr %p, i32 %x, i1 %again) {\n  br label %loop\nloop:\n")
		for i := range invariants {
			fmt.Fprintf(&text, "  %%v%d = add i32 %%x, %[1]d\n  store i32 %%v%[1]d, ptr %%p\n", i)
		}
		text.WriteString("  br i1 %again, label %loop, label %end\nend:\n  ret void\n}\n")
		m, err := llvm.Parse("", text.String())
		if err != nil {
			t.Fatal(err)
		}
		opt.HoistInvariants(m.Funcs[0], func(*ir.Value) bool { return true })
		if got, err := len(m.Funcs[0].Blocks[0].Instrs)-1, ir.Verify(m); got != want || err != nil {
			t.Errorf("%d of %d instructions left the loop, want %d; %v", got, invariants, want, err)
		}
	}
}
