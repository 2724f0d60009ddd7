// What the hardware has no instruction for.

MAP(integers_128, ulong4, ulong2) {
  __uint128_t a = (__uint128_t)in[i].x << 64 | in[i].y, product = (__uint128_t)in[i].x * in[i].y;
  __uint128_t sum = product - (a >> in[i].y % 128), shifted = a << in[i].x % 128;
  return (ulong4)(sum, sum >> 64, shifted >> 64, a < product);
}

MAP(float_remainder, float, float2) { return __builtin_fmodf(in[i].x, in[i].y); }

kernel void narrow_atomics(global uchar *bytes, global short *shorts, global const uint *in) {
  uint x = in[GLOBAL_X];
  __atomic_fetch_add(&bytes[x % 8], x >> 3, __ATOMIC_RELAXED);
  __atomic_fetch_max(&shorts[x % 4], x >> 2, __ATOMIC_RELAXED);
}

kernel void overlapping_moves(global uchar *data) {
  global uchar *own = data + 32 * GLOBAL_X;
  __builtin_memmove(own + own[0] % 8, own + own[1] % 8, own[2] % 24);
}

#if defined(__GFX10__) || defined(__GFX11__) || defined(__GFX12__)
#define RAW_BUFFER 0x31016000
#else
#define RAW_BUFFER 0x27000
#endif

// The descriptor differs between lanes, and some lanes read past its end.
MAP(divergent_descriptors, uint, uint) {
  __amdgpu_buffer_rsrc_t buffer =
      __builtin_amdgcn_make_buffer_rsrc((global void *)&in[i % 3 * 8], 0, 4 * (i % 2 + 5), RAW_BUFFER);
  return __builtin_amdgcn_raw_buffer_load_b32(buffer, i % 7 * 4, 0, 0);
}
