MAP(collatz, uint, uint) {
  uint steps = 0;
  for (ulong x = in[i] % 64 + 1; x != 1; steps++)
    x = x & 1 ? 3 * x + 1 : x / 2;
  return steps;
}

MAP(gcd, uint, uint2) {
  uint a = in[i].x, b = in[i].y;
  while (b != 0) {
    uint rest = a % b;
    a = b;
    b = rest;
  }
  return a;
}

MAP(mandelbrot, uint, float2) {
#pragma OPENCL FP_CONTRACT OFF
  float2 c = in[i] / 64, z = 0;
  uint steps = 0;
  for (; steps < 40 && z.x * z.x + z.y * z.y <= 4; steps++)
    z = (float2)(z.x * z.x - z.y * z.y, 2 * z.x * z.y) + c;
  return steps;
}

MAP(binary_search, int, uint) {
  uint low = 0, high = n;
  while (low < high) {
    uint middle = (low + high) / 2;
    if (in[middle] == 3 * i)
      return middle;
    if (in[middle] < 3 * i)
      low = middle + 1;
    else
      high = middle;
  }
  return ~low;
}

// Each lane leaves the loops at another point, and takes the uniform counters along.
MAP(nested_exits, uint, uint) {
  uint sum = 0, row, column = 0;
  for (row = 0; row < n / 25; row++) {
    if ((in[i] >> row & 3) == 0)
      continue;
    for (column = 0; column < n / 40; column++) {
      uint x = in[row * 5 + column] + i;
      if (x % 8 == 0)
        break;
      if (x % 32 == 1)
        goto done;
      sum += x;
    }
    sum ^= column;
  }
done:
  return sum + row * 1000 + column;
}

static uint execute(uint op, uint x) {
  switch (op) {
  case 0: return x + 17;
  case 1: x *= 3; // falls through
  case 2: return x ^ x >> 3;
  case 4:
  case 5: return x < 1000 ? x << 4 : x / 5;
  case 7: return ~x;
  default: return x - op;
  }
}

MAP(switch_divergent, uint, uint) {
  uint x = i;
  for (uint program = in[i]; program != 0; program >>= 3)
    x = execute(program & 7, x);
  return x;
}

MAP(switch_uniform, uint, uint) {
  uint x = i;
  for (uint j = 0; j < n / 8; j++)
    x = execute(in[j] & 7, x);
  return x;
}

// Booleans that live across iterations are lane masks, which each lane must keep after it leaves.
MAP(carried_flags, uint, uint) {
  bool odd = false, seen = false;
  uint j = i;
  for (; j < n && in[j] % 7 != 0; j++) {
    odd ^= in[j] & 1;
    seen = seen ? in[j] % 5 != 0 : in[j] % 3 == 0;
  }
  return odd ? j : seen ? 1000 : 2000;
}

kernel void sparse_product(global int *out, global const uint *starts, global const uint *columns,
                           global const short *values, global const int *x, uint rows) {
  for (uint row = GLOBAL_X; row < rows; row += __builtin_amdgcn_grid_size_x()) {
    int sum = 0;
    for (uint j = starts[row]; j < starts[row + 1]; j++)
      sum += values[j] * x[columns[j]];
    out[row] = sum;
  }
}

static __attribute__((noinline)) uint digit_sum(uint x, uint base) {
  uint sum = 0;
  for (; x != 0; x /= base)
    sum += x % base;
  return sum;
}

MAP(calls, uint, uint) { return i & 1 ? digit_sum(in[i], 10) : digit_sum(in[i], i + 2) + 100; }
