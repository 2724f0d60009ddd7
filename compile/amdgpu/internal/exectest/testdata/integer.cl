MAP(murmur3, uint, uint4) {
  uint h = n;
  for (int j = 0; j < 4; j++) {
    h ^= __builtin_rotateleft32(in[i][j] * 0xcc9e2d51, 15) * 0x1b873593;
    h = __builtin_rotateleft32(h, 13) * 5 + 0xe6546b64;
  }
  h = (h ^ h >> 16) * 0x85ebca6b;
  h = (h ^ h >> 13) * 0xc2b2ae35;
  return h ^ h >> 16;
}

MAP(fnv1a64, ulong, uchar) {
  ulong h = 14695981039346656037UL;
  for (uint j = i; j < MIN(i + 20, n); j++)
    h = (h ^ in[j]) * 1099511628211UL;
  return h;
}

MAP(crc32, uint, uint) {
  uint crc = ~in[i];
  for (int j = 0; j < 32; j++)
    crc = crc >> 1 ^ (crc & 1 ? 0xedb88320 : 0);
  return ~crc;
}

MAP(xtea, uint2, uint2) {
  uint a = in[i].x, b = in[i].y, sum = 0, key[4] = {in[0].x, in[0].y, in[1].x, in[1].y};
  for (uint round = 0; round < n / 16; round++) {
    a += ((b << 4 ^ b >> 5) + b) ^ (sum + key[sum & 3]);
    sum += 0x9e3779b9;
    b += ((a << 4 ^ a >> 5) + a) ^ (sum + key[sum >> 11 & 3]);
  }
  return (uint2)(a, b);
}

MAP(divide32, uint4, uint2) {
  uint a = in[i].x, b = in[i].y | 1;
  int d = (int)in[i].y >> 1 << 1 | 2;
  return (uint4)(a / b, a % b, (int)a / d, (int)a % d);
}

MAP(divide64, ulong4, ulong2) {
  ulong a = in[i].x, b = in[i].y | 1;
  long d = (long)in[i].y >> 1 << 1 | 2;
  return (ulong4)(a / b, a % b, (long)a / d, (long)a % d);
}

MAP(divide_uniform, ulong2, ulong) {
  ulong a = in[GROUP_X + 7], b = in[GROUP_X + 9] | 1;
  return (ulong2)(a / b + i, (uint)a % n + (int)b / (int)(n - 300));
}

MAP(divide_constant, ulong4, ulong) {
  ulong a = in[i];
  return (ulong4)(a / 1000003, (long)a % -77, (uint)a / 7, (int)a / 16 + (int)a % 10);
}

MAP(divide_narrow, ushort4, ushort2) {
  ushort a = in[i].x, b = in[i].y | 1;
  return (ushort4)(a / b, (short)a % (short)(b & ~1 | 2), (uchar)a % (uchar)b, (char)a / (char)(b & ~1 | 2));
}

MAP(power_mod, uint, uint2) {
  ulong base = in[i].x, result = 1;
  for (uint e = in[i].y & 0xff; e != 0; e >>= 1) {
    if (e & 1)
      result = result * base % 4294967291UL;
    base = base * base % 4294967291UL;
  }
  return result;
}

MAP(count_bits, uint4, ulong) {
  ulong a = in[i];
  uint low = a;
  return (uint4)(__builtin_popcountl(a) + (__builtin_popcount(low) << 8),
                 __builtin_clzg(a, 64) + (__builtin_clzg(low, 32) << 8),
                 __builtin_ctzg(a, 64) + (__builtin_ctzg(low, 32) << 8),
                 __builtin_bitreverse32(low) ^ __builtin_bswap32(a >> 32));
}

MAP(shift64, ulong4, ulong2) {
  ulong a = in[i].x, by = in[i].y & 63;
  return (ulong4)(a << by, a >> by, (long)a >> by, __builtin_rotateleft64(a, by));
}

MAP(compare64, long4, long2) {
  long a = in[i].x, b = in[i].y;
  return (long4)(MIN(a, b), MAX((ulong)a, (ulong)b), a < 0 ? -a : a, (a < b) + 2 * ((ulong)a <= (ulong)b) + 4 * (a == b));
}

MAP(multiply_wide, ulong2, ulong2) {
  ulong a = in[i].x, b = in[i].y;
  return (ulong2)(a * b + (long)(int)a * (int)b, (ulong)(uint)a * (uint)b >> 32 ^ (a & 0xffffff) * (b >> 40));
}

MAP(saturate, uint4, uint2) {
  uint a = in[i].x, b = in[i].y, sum;
  bool carried = __builtin_add_overflow(a, b, &sum);
  return (uint4)(__builtin_elementwise_add_sat(a, b), __builtin_elementwise_sub_sat((int)a, (int)b), carried + sum,
                 MIN(MAX((int)a, -100), 1000));
}

MAP(bit_fields, uint2, uint) {
  uint a = in[i], x = a & 0xffff;
  x = (x | x << 8) & 0x00ff00ff;
  x = (x | x << 4) & 0x0f0f0f0f;
  return (uint2)(x, ((int)(a << 7) >> 20) + (a >> 5 & 0x7ff) + (a & 0xff00ff | i & ~0xff00ff));
}

MAP(blend_bytes, uchar4, uchar8) {
  uchar4 a = in[i].lo, b = in[i].hi;
  ushort4 mixed = __builtin_convertvector(a, ushort4) * (ushort)b.w + __builtin_convertvector(b, ushort4) * (ushort)(255 - b.w);
  return __builtin_convertvector(mixed >> (ushort)8, uchar4).zyxw + a;
}

MAP(packed_shorts, short4, short4) {
  short2 a = in[i].lo, b = in[i].hi;
  return (short4)(MAX(a, b) * a - (b >> (short)3), __builtin_elementwise_add_sat(a, b.yx) ^ a << (short)2);
}

MAP(dot_bytes, int, char8) {
  int sum = i;
  for (int j = 0; j < 4; j++)
    sum += in[i][j] * in[i][j + 4];
  return sum;
}
