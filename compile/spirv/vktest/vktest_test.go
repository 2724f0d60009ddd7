package vktest_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gpuobj/gpuobj/compile/spirv/vktest"
	"github.com/gpuobj/gpuobj/container/reftool"
)

func TestRun(t *testing.T) {
	module := reftool.Run(t, nil, "spirv-as", "--target-env", "vulkan1.3", "testdata/scale.spvasm", "-o", "-")
	for _, c := range []struct {
		groups  [3]uint32
		reached int
	}{{[3]uint32{}, 2}, {[3]uint32{2}, 4}, {[3]uint32{2, 2}, 8}, {[3]uint32{2, 2, 3}, 24}} {
		t.Run(fmt.Sprint(c.groups), func(t *testing.T) {
			t.Parallel()
			const scale, bias, untouched = 3, 1000, 77
			in, want := make([]uint32, 25), slices.Repeat([]uint32{untouched}, 25)
			initial := vktest.Bytes(want...)
			for i := range c.reached {
				in[i] = uint32(i + 1)
				want[i] = in[i]*scale + bias
			}
			got := vktest.Run(t, vktest.Dispatch{
				Module: module, Entry: "scale", Groups: c.groups, PushConstants: vktest.Bytes[uint32](bias),
				Buffers: []vktest.Buffer{
					{Set: 2, Data: initial},
					{Binding: 3, Data: vktest.Bytes(in...)},
					{Binding: 1, Uniform: true, Data: vktest.Bytes[uint32](scale)},
				},
			})
			if out := vktest.Values[uint32](got[0]); !slices.Equal(out, want) {
				t.Errorf("the output is %v, want %v", out, want)
			}
			if kept := vktest.Values[uint32](got[1]); !slices.Equal(kept, in) {
				t.Errorf("the input became %v", kept)
			}
		})
	}
}
