package llvm_test

import (
	"fmt"
	"strings"

	"github.com/gpuobj/gpuobj/compile/llvm"
	"github.com/gpuobj/gpuobj/compile/llvm/bitcode"
)

func ExampleParse() {
	_, err := llvm.Parse("half.ll", "define float @half(float %x) {\n  %y = fmul float %z, 0.5\n  ret float %y\n}")
	fmt.Println(err)
	// Output: half.ll:2:19: undefined value or label '%z'; did you mean x?
}

func ExampleDisassemble() {
	original, _ := llvm.Assemble("@gain = constant float 2.0", bitcode.Encoding{})

	listing, _ := llvm.Disassemble(original)
	edited, _ := llvm.Assemble(strings.Replace(listing.Text, "2.0", "3.5", 1), listing.Encoding)

	listing, _ = llvm.Disassemble(edited)
	fmt.Print(listing.Text)
	// Output: @gain = constant float 3.500000e+00
}
