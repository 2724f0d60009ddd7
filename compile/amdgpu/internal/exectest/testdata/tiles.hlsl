// Group-shared memory, barriers, atomics and every kind of thread id.
ByteAddressBuffer pixels : register(t0);
RWByteAddressBuffer mirrored : register(u0);
RWStructuredBuffer<uint> greatest : register(u0, space1);

groupshared uint tile[8][16];
groupshared uint best;

[numthreads(16, 8, 1)]
void main(uint2 at : SV_DispatchThreadID, uint2 local : SV_GroupThreadID, uint2 group : SV_GroupID,
          uint index : SV_GroupIndex) {
  if (index == 0)
    best = 0;
  tile[local.y][local.x] = pixels.Load(4 * (at.y * 32 + at.x));
  GroupMemoryBarrierWithGroupSync();
  uint pixel = tile[7 - local.y][15 - local.x];
  InterlockedMax(best, pixel);
  mirrored.Store(4 * (at.y * 32 + at.x), pixel);
  GroupMemoryBarrierWithGroupSync();
  if (index == 127)
    greatest[group.y * 2 + group.x] = best;
}
