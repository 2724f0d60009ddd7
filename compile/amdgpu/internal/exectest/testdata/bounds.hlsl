// A read past a buffer's end gives zero, and a write there does nothing.
StructuredBuffer<uint2> pairs : register(t0);
RWStructuredBuffer<uint> sums : register(u0);

[numthreads(16, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  uint count, stride;
  pairs.GetDimensions(count, stride);
  sums[i] = pairs[i].x + pairs[i].y + 100 * count;
}
