// Wave operations under divergence. The group fits one wave of either size.
StructuredBuffer<uint> values : register(t0);
RWStructuredBuffer<uint4> results : register(u0);

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
  uint x = values[i];
  uint4 result = WaveReadLaneAt(x, 31 - i);
  if (x & 1)
    result.xyz = uint3(WaveActiveSum(x), WavePrefixSum(x), WaveActiveMax(x));
  else
    result.xyz = uint3(WaveActiveCountBits(x & 2), WavePrefixCountBits(true), WaveReadLaneFirst(x));
  results[i] = result;
}
