package hlsl_test

import (
	"regexp"
	"testing"

	"github.com/gpuobj/gpuobj/compile/hlsl"
	"github.com/gpuobj/gpuobj/container/reftool"
)

func TestInlineInstructionsRun(t *testing.T) {
	const text = `#include "expect.hlsli"
		[[vk::ext_instruction(4, "GLSL.std.450")]] float absolute(float x);
		[[vk::ext_instruction(81)]] int extract(int3 v, [[vk::ext_literal]] int lane);
		[[vk::ext_instruction(62)]] void store([[vk::ext_reference]] int to, int value);
		void test() {
			int x = 0;
			store(x, extract(int3(4, 5, 6) + Z, 2));
			bool ok = absolute(Z - 2.5) == 2.5 && x == 6; EXPECT(ok);
		}`
	for _, plain := range []bool{false, true} {
		runExpectations(t, compileCompute(t, "testdata/run/inline.hlsl", text, hlsl.Options{Unoptimized: plain}), text)
	}
}

func TestDeviceAddresses(t *testing.T) {
	module := compileCompute(t, "t.hlsl", `
		struct Node { float3 points[2]; vk::BufferPointer<Node> next; bool live; };
		struct Root { vk::BufferPointer<Node> first; uint64_t raw; };
		[[vk::push_constant]] Root root;
		[numthreads(1, 1, 1)] void main() {
			for (vk::BufferPointer<Node> n = root.first; n.Get().live; n = n.Get().next)
				n.Get().points[1].y += vk::RawBufferLoad<float2x2>(root.raw)[1][0];
			vk::RawBufferStore(root.raw, vk::reinterpret_pointer_cast<Root>(root.first).Get());
		}`, hlsl.Options{})
	reftool.Run(t, module, "spirv-val", "--target-env", "vulkan1.2", "-")
	listing := reftool.Run(t, module, "spirv-dis", "-")
	for _, want := range []string{
		`%Node\S* 1 Offset 32`, `%Node\S* 2 Offset 40`, `ArrayStride 16`, `OpStore .* Aligned 4`, `OpStore .* Aligned 8`,
	} {
		if !regexp.MustCompile(want).Match(listing) {
			t.Errorf("no %q in\n%s", want, listing)
		}
	}
}
