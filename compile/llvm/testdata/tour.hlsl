struct Payload { float3 color; uint depth; };
enum Mode { Plain = -1, Fancy = 4 };

RaytracingAccelerationStructure scene;
RWStructuredBuffer<float4x4> matrices;
RWTexture2D<float4> image;
cbuffer Frame { float4x4 view; min16float gain; uint64_t seed; };
static const float weights[3] = {0.1, 0.25, -3};
groupshared uint tile[64];

namespace shading {
template <typename T> T square(T x) { return x * x; }
}

export float blend(float a, inout float3 b, Mode mode) {
  [branch] switch (mode) {
  case Plain: b *= a; break;
  case Fancy: b = mul((float3x3)view, b); break;
  }
  return shading::square(a) + weights[uint(a)];
}

[shader("raygeneration")] void trace() {
  Payload payload = {float3(0, 0, 1), uint(seed >> 40)};
  RayDesc ray = {view[3].xyz, 0, float3(0, 1, 0), 1e30};
  TraceRay(scene, 0, 255, 0, 1, 0, ray, payload);
  image[DispatchRaysIndex().xy] = float4(payload.color, blend(gain, payload.color, Fancy));
}

[shader("compute")] [numthreads(64, 1, 1)] void reduce(uint id : SV_GroupIndex) {
  uint old;
  InterlockedCompareExchange(tile[3], id, 2, old);
  [loop] for (uint i = 0; i < old; i++) InterlockedAdd(tile[i], id);
  GroupMemoryBarrierWithGroupSync();
  precise float4x4 product = mul(matrices[tile[id]], view);
  matrices[id] = product;
}
