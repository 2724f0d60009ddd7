// A wave operation on the way out of a loop sees only the lanes that leave in that iteration.
RWStructuredBuffer<uint4> results : register(u0);

uint returning(uint key) {
  for (;;)
    if (WaveReadLaneFirst(key) == key)
      return WaveActiveCountBits(true);
}

uint breaking(uint key, uint limit) {
  uint count = 0;
  [unroll] for (uint i = 0; i < limit; i++)
    if (i == key) {
      count = WaveActiveCountBits(true);
      break;
    }
  return count;
}

// The outer loop carries no value, so nothing but its header tells it from the inner.
groupshared uint steps[32];
uint nested(uint i) {
  steps[i] = i & 3;
  for (;;) {
    do {} while (++steps[i] & 3);
    uint count = WaveActiveCountBits(true);
    if (steps[i] == 4)
      steps[i] += count << 8;
    else
      break;
  }
  return steps[i] >> 8;
}

[numthreads(32, 1, 1)]
void main(uint i : SV_GroupIndex) {
  results[i] = uint4(returning(i & 3), breaking(i & 3, 4), breaking(i & 3, i + 4), nested(i));
}
