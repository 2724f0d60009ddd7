package spirv_test

import (
	"math/bits"
	"slices"
	"testing"

	"github.com/gpuobj/gpuobj/compile/spirv"
	"github.com/gpuobj/gpuobj/compile/spirv/vktest"
)

// run executes one group of a shader in each form, with words bound at 0 and a zeroed
// buffer at 1, and checks what is then in that buffer.
func run(t *testing.T, text string, input, want []uint32, more ...vktest.Buffer) {
	t.Parallel()
	for _, o := range []spirv.Options{{}, {Unoptimized: true}, {Target: spirv.Vulkan1_3}} {
		_, module := compile(t, "cs_6_6", text, o)
		buffers := append([]vktest.Buffer{{Data: vktest.Bytes(input...)}, {Binding: 1, Data: make([]byte, 4*len(want))}}, more...)
		results := vktest.Run(t, vktest.Dispatch{Module: module, Buffers: buffers, PushConstants: vktest.Bytes(input[0])})
		if got := vktest.Values[uint32](results[1]); !slices.Equal(got, want) {
			t.Errorf("%v, unoptimised %t:\n got %#x\nwant %#x", o.Target, o.Unoptimized, got, want)
		}
	}
}

const buffers = "StructuredBuffer<uint> In; RWStructuredBuffer<uint> Out;"

func TestRawBuffers(t *testing.T) {
	run(t, `
		ByteAddressBuffer In; RWByteAddressBuffer Out;
		[numthreads(4, 1, 1)] void main(uint i : SV_GroupIndex) {
			Out.Store<uint16_t>(2 * i, In.Load<uint16_t>(6 - 2 * i));
			Out.Store<int64_t>(8, -In.Load<int64_t>(0));
			Out.Store<uint16_t3>(18, In.Load<uint16_t3>(2));
			Out.InterlockedAdd(24, i);
			uint size;
			In.GetDimensions(size);
			Out.Store(28, size);
		}`,
		[]uint32{0x22221111, 0x44443333},
		[]uint32{0x33334444, 0x11112222, 0xDDDDEEEF, 0xBBBBCCCC, 0x22220000, 0x44443333, 6, 8})
}

func TestBitsOfEveryWidth(t *testing.T) {
	var input, want []uint32
	for _, x := range []uint64{0, 1, 1 << 31, 1 << 32, 0x0010_0000_0000_0400, 1<<63 | 0x8000, 1<<64 - 1, 1<<64 - 6} {
		lowest, signless := uint32(bits.TrailingZeros64(x)), x^uint64(int64(x)>>63)
		if x == 0 {
			lowest = 1<<32 - 1
		}
		input = append(input, uint32(x), uint32(x>>32))
		want = append(want, uint32(bits.OnesCount64(x)), lowest, uint32(bits.Len64(x)-1), uint32(bits.Len64(signless)-1),
			uint32(bits.Reverse64(x)>>16), uint32(bits.Reverse16(uint16(x))), uint32(bits.Len16(uint16(x))-1))
	}
	run(t, `
		StructuredBuffer<uint64_t> In; RWStructuredBuffer<uint> Out;
		[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) {
			uint64_t x = In[i];
			uint results[] = {countbits(x), firstbitlow(x), firstbithigh(x), firstbithigh(int64_t(x)),
				uint(reversebits(x) >> 16), reversebits(uint16_t(x)), firstbithigh(uint16_t(x))};
			for (uint j = 0; j < 7; j++)
				Out[7 * i + j] = results[j];
		}`, input, want)
}

func TestBooleansInBuffers(t *testing.T) {
	run(t, `
		struct Flags { bool a; bool2 b[1]; };
		StructuredBuffer<Flags> In; RWStructuredBuffer<Flags> Out;
		Flags flip(Flags f) { f.b[0] = !f.b[0]; return f; }
		[numthreads(1, 1, 1)] void main() {
			Out[0] = flip(In[0]);
			Flags chosen = In[0];
			if (In[0].b[0].y)
				chosen = (Flags)0;
			Out[1] = chosen;
		}`,
		[]uint32{7, 0, 9, 0}, []uint32{1, 0, 0, 1, 1, 0, 1, 0})
}

func TestMatrixOrder(t *testing.T) {
	floats := func(values ...float32) []uint32 { return vktest.Values[uint32](vktest.Bytes(values...)) }
	run(t, `
		struct Data { column_major float2x2 a; row_major float2x2 b; float1x2 row; float2x1 column; };
		StructuredBuffer<Data> In; RWStructuredBuffer<float2> Out;
		[numthreads(1, 1, 1)] void main() {
			Data d = In[0];
			Out[0] = mul(d.a, float2(1, 10));
			Out[1] = mul(float2(1, 10), d.b);
			Out[2] = mul(d.a, d.b)[1];
			Out[3] = float2(mul(d.row, d.column)[0][0], In[0].a[0][uint(d.a[0][0])]);
		}`,
		floats(1, 2, 3, 4, 1, 2, 3, 4, 5, 6, 7, 8), floats(31, 42, 31, 42, 14, 20, 83, 3))
}

func TestIntegerMatricesByColumns(t *testing.T) {
	run(t, `
		StructuredBuffer<int2x3> In; RWStructuredBuffer<int2x3> Out;
		[numthreads(1, 1, 1)] void main() {
			uint one = In[0][0][0];
			Out[0] = In[0] * int2x3(1, 1, 1, 10, 10, 10);
			Out[1] = int2x3(1, 2, 3, 4, 5, 6);
			Out[1][one] = In[0][0];
			Out[1][0][2] = In[0][one][one];
		}`,
		[]uint32{1, 2, 3, 4, 5, 6}, []uint32{1, 20, 3, 40, 5, 60, 1, 1, 2, 3, 4, 5})
}

func TestCountersAndConstants(t *testing.T) {
	run(t, buffers+`
		struct Push { uint first; };
		[[vk::push_constant]] Push push;
		[[vk::constant_id(0)]] const int step = -3;
		[numthreads(1, 1, 1)] void main() {
			Out[Out.IncrementCounter()] = push.first + In[0];
			Out[Out.IncrementCounter()] = step;
			Out[0] = Out.DecrementCounter();
		}`,
		[]uint32{20}, []uint32{2, 40, 1<<32 - 3}, vktest.Buffer{Binding: 2, Data: vktest.Bytes[uint32](1)})
}

func TestControlFlow(t *testing.T) {
	run(t, buffers+`
		groupshared uint total;
		uint steps(uint n) {
			for (uint count = 0;; count++) {
				switch (n % 4) {
				case 1: if (n == 1) return count;
				case 3: n = 3 * n + 1; continue;
				}
				n /= 2;
			}
		}
		[numthreads(3, 1, 1)] void main(int2 id : SV_GroupThreadID) {
			total = 0;
			GroupMemoryBarrierWithGroupSync();
			InterlockedAdd(total, Out[id.x] = steps(In[id.x]));
			GroupMemoryBarrierWithGroupSync();
			Out[3] = total;
		}`,
		[]uint32{1, 6, 27}, []uint32{0, 8, 111, 119})
}

func TestQuadLaneNeedNotBeConstant(t *testing.T) {
	_, module := compile(t, "cs_6_6", buffers+`
		[numthreads(8, 1, 1)] void main(uint i : SV_GroupIndex) { Out[i] = QuadReadLaneAt(10 * i, In[0]); }`,
		spirv.Options{Target: spirv.Vulkan1_1})
	results := vktest.Run(t, vktest.Dispatch{Module: module, Buffers: []vktest.Buffer{
		{Data: vktest.Bytes[uint32](2)}, {Binding: 1, Data: make([]byte, 32)},
	}})
	if got, want := vktest.Values[uint32](results[1]), []uint32{20, 20, 20, 20, 60, 60, 60, 60}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPackedArithmetic(t *testing.T) {
	run(t, buffers+`
		[numthreads(1, 1, 1)] void main() {
			Out[0] = dot4add_i8packed(In[0], In[1], 1);
			Out[1] = dot4add_u8packed(In[0], In[1], 1);
			Out[2] = msad4(In[0], uint2(In[1], 0), 0).x;
			Out[3] = f32tof16(f16tof32(In[2]) * 2);
			asuint(asdouble(In[0], In[2] << 16) * 2, Out[4], Out[5]);
		}`,
		[]uint32{0xFF000302, 0x04090105, 0x3C00}, []uint32{10, 1034, 256, 0x4000, 0xFF000302, 0x3C100000})
}
