package exectest

import (
	"fmt"
	"testing"

	"github.com/gpuobj/gpuobj/compile/amdgpu"
	"github.com/gpuobj/gpuobj/compile/amdgpu/internal/emulator"
	"github.com/gpuobj/gpuobj/hsaco"
)

// Code from another compiler calls these functions, or follows them, and so must find what llc's leave.
func TestCallingConventions(t *testing.T) {
	narrowed := func(attribute, to string) string {
		return fmt.Sprintf("%s %s @f(i32 %%x) { %%y = trunc i32 %%x to %[2]s\nret %[2]s %%y }", attribute, to)
	}
	for _, test := range []struct {
		target     target
		definition string
		scalar     bool // the result is in s0, and not v0
	}{
		{"gfx900", narrowed("signext", "i8"), false},
		{"gfx900", narrowed("zeroext", "i16"), false},
		{"gfx1100", narrowed("zeroext", "i1"), false},
		{"gfx1100", narrowed("signext", "i24"), false},
		{"gfx700", "i16 @f(bfloat %x) { %y = bitcast bfloat %x to i16\nret i16 %y }", false},
		{"gfx700", "bfloat @f() { ret bfloat 3.0 }", false},
		{"gfx900", "amdgpu_cs <2 x bfloat> @f() { ret <2 x bfloat> <bfloat 1.0, bfloat 2.0> }", true},
	} {
		t.Run(test.definition, func(t *testing.T) {
			text := []byte("target triple = \"amdgcn\"\ndefine " + test.definition)
			processor, _ := hsaco.ParseTarget(string(test.target))
			set, _ := processor.Processor.Target(0)
			result := func(object []byte) uint32 {
				start := emulator.Registers{VGPRs: [][64]uint32{{0xc1a30492}}, Exec: 1}
				end, err := emulator.Shader{Target: set, Code: functions(t, object)["f"]}.Run(start)
				if err != nil {
					t.Fatal(err)
				}
				if test.scalar {
					return end.SGPRs[0]
				}
				return end.VGPRs[0][0]
			}
			want := result(llcObject(t, test.target, text))
			if got := result(build(t, text, amdgpu.Options{Target: string(test.target), Relocatable: true})); got != want {
				t.Errorf("the result is %#x, and llc's %#x", got, want)
			}
		})
	}
}
