MAP(private_sort, uint, uint) {
  uint keys[24], count = i % 20 + 4, hash = 0;
  for (uint j = 0; j < count; j++) {
    uint key = in[(i + j) % n], at = j;
    for (; at > 0 && keys[at - 1] > key; at--)
      keys[at] = keys[at - 1];
    keys[at] = key;
  }
  for (uint j = 0; j < count; j++)
    hash = hash * 31 + keys[j];
  return hash;
}

MAP(private_bytes, uint, uint) {
  uchar counts[160] = {0};
  for (uint x = in[i]; x != 0; x /= 4)
    counts[x % 160]++;
  return counts[1] + 16 * counts[in[i] % 160] + 256 * counts[i % 160];
}

MAP(vector_index, float2, float8) {
  float8 v = in[i];
  v[i % 8] = -1;
  v[(GROUP_X + n) % 8] += 2;
  return (float2)(v[i / 8 % 8], v[n % 7]);
}

constant ushort primes[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};

MAP(constant_table, uint, uint) { return primes[in[i] % 16] * primes[n % 13]; }

typedef struct {
  char tag;
  short weight;
  uint values[5];
  long total;
} Record;

kernel void records(global Record *out, global const Record *in, Record extra, char bias, ushort scale) {
  Record r = in[GLOBAL_X];
  r.total += r.values[r.tag & 3] + extra.values[4] + extra.total;
  r.weight = r.weight * scale + bias + extra.weight;
  out[GLOBAL_X] = r;
}

#ifndef __GFX6__
// A generic pointer leads to global memory, LDS or scratch, by the lane.
SIZED(GROUP, 1, 1) generic_pointers(global uint *data) {
  local uint shared[GROUP];
  uint own[4] = {1, 2, 3, 4}, t = LOCAL_X, x = data[GLOBAL_X];
  shared[t] = 5;
  uint *p = x % 3 == 0 ? (uint *)&data[GLOBAL_X] : x % 3 == 1 ? (uint *)&shared[t] : (uint *)&own[t % 4];
  *p += 100;
  data[GLOBAL_X] += shared[t] * 3 + own[t / 4 % 4] * 7;
}
#endif

kernel void atomics(global uint *out, global ulong *wide, global const uint *in) {
  uint x = in[GLOBAL_X];
  __atomic_fetch_add(&out[0], x, __ATOMIC_RELAXED);
  __atomic_fetch_sub(&out[1], x, __ATOMIC_RELAXED);
  __atomic_fetch_max(&out[2], x, __ATOMIC_RELAXED);
  __atomic_fetch_min((global int *)&out[3], (int)x, __ATOMIC_RELAXED);
  __atomic_fetch_xor(&out[4 + x % 2], x, __ATOMIC_SEQ_CST);
  __atomic_fetch_or(&out[6 + x % 2], 1u << x % 31, __ATOMIC_RELAXED);
  __atomic_fetch_add(&wide[x % 2], (ulong)x << 8, __ATOMIC_RELAXED);
}

kernel void compare_and_swap(global uint *products, global float *sums, global const uint *in) {
  uint x = in[GLOBAL_X], seen = 0;
  while (!__atomic_compare_exchange_n(&products[x % 8], &seen, seen * (x | 1), false, __ATOMIC_RELAXED, __ATOMIC_RELAXED))
    ;
  __atomic_fetch_add(&sums[x % 8], (float)(x % 100), __ATOMIC_RELAXED);
}

// Whatever order the lanes arrive in, each draws another ticket.
SIZED(GROUP, 1, 1) tickets(global uint *out, global uint *counter) {
  local uint drawn;
  if (LOCAL_X == 0)
    drawn = 0;
  sync();
  out[__atomic_fetch_add(counter, 1, __ATOMIC_RELAXED)] = 1;
  out[256 + GROUP_X * GROUP + __atomic_fetch_add(&drawn, 1, __ATOMIC_RELAXED)] = 2;
}

// CHURN keeps count values alive around a loop.
#define CHURN(count, first)                                   \
  uint v[count], hash = 0;                                    \
  _Pragma("unroll") for (int j = 0; j < count; j++)           \
    v[j] = in[first + j];                                     \
  _Pragma("nounroll") for (uint r = 0; r < rounds; r++)       \
    _Pragma("unroll") for (int j = 0; j < count; j++)         \
      v[j] += v[(j + 7) % count] >> 1;                        \
  _Pragma("unroll") for (int j = 0; j < count; j++)           \
    hash = hash * 3 ^ v[j];                                   \
  out[LOCAL_X] = hash;

kernel __attribute__((amdgpu_num_vgpr(32))) void spill_vgprs(global uint *out, global const uint *in, uint rounds) {
  CHURN(80, LOCAL_X)
}

kernel void spill_sgprs(global uint *out, constant uint *in, uint rounds) { CHURN(120, 0) }
