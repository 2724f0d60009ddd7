// profile: cs_6_6
// since: vulkan1.1
// want: OpDecorate %counter_var_queue Binding 2
// want: OpDecorate %counter_var_items Binding 4
// want: OpDecorate %scale SpecId 7
// want: OpExecutionMode %main DerivativeGroupQuadsKHR
// want: OpMemoryModel PhysicalStorageBuffer64 GLSL450
struct Push { uint64_t address; };
[[vk::push_constant]] Push push;
[[vk::constant_id(7)]] const float scale = 2;
RWStructuredBuffer<float> items;
AppendStructuredBuffer<uint> queue;
Texture2D unused : register(t3);
globallycoherent RWTexture2D<uint> counts : register(u5);

[numthreads(8, 8, 1)]
void main(int2 id : SV_DispatchThreadID) {
    float x = vk::RawBufferLoad<float>(push.address) * scale;
    items[items.IncrementCounter()] = ddx(x) + QuadReadAcrossX(x) + WavePrefixSum(x);
    queue.Append(WaveGetLaneIndex() + WaveMatch(id.x).x);
    InterlockedMax(counts[id], 3);
    AllMemoryBarrierWithGroupSync();
    printf("%d %f", id.x, x);
}
