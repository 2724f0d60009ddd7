kernel void saxpy(global float *y, global const float *x, float a, uint n) {
  uint i = GLOBAL_X;
  if (i < n)
    y[i] = a * x[i] + y[i];
}

MAP(divide_float, float2, float2) { return (float2)(in[i].x / in[i].y, __builtin_sqrtf(__builtin_fabsf(in[i].x))); }

MAP(divide_double, double2, double2) { return (double2)(in[i].x / in[i].y, __builtin_sqrt(__builtin_fabs(in[i].x))); }

MAP(horner_double, double, double) {
  double sum = 0.1;
  for (int j = 1; j <= 6; j++)
    sum = __builtin_fma(sum, in[i], 1.0 / j);
  return MAX(sum, -in[i]) - __builtin_floor(in[i]);
}

MAP(rounding, float8, float) {
  float x = in[i];
  return (float8)(__builtin_floorf(x), __builtin_ceilf(x), __builtin_truncf(x), __builtin_rintf(x), __builtin_roundf(x),
                  __builtin_copysignf(2.5f, x), __builtin_fminf(__builtin_fmaxf(x, 0), 1), __builtin_ldexpf(x, i % 9));
}

MAP(to_integer, long4, double) {
  double x = in[i];
  return (long4)((long)(x * 0x1p30), (long)((float)x * 0x1p30f), (int)x + (int)(float)x, (ulong)(x * x));
}

MAP(from_integer, double4, long) {
  long a = in[i];
  return (double4)((double)a, (float)a, (float)(ulong)a, (double)(uint)a + (float)(short)a + (float)(uchar)(a >> 8));
}

MAP(compare_floats, uint, float2) {
  float a = in[i].x, b = in[i].y;
  return (a < b) | !(a >= b) << 1 | (a == b) << 2 | (a != b) << 3 | __builtin_isnan(a) << 4 | __builtin_isinf(b) << 5 |
         __builtin_isnormal(a) << 6;
}

MAP(half_math, half4, half4) {
#pragma OPENCL FP_CONTRACT OFF
  half2 a = in[i].lo, b = in[i].hi;
  return (half4)(a * b + a.yx, a.x / b.y, (half)((float)a.y * 3.25f) - MAX(b.x, b.y));
}

MAP(softmax, float, float) {
  float greatest = in[0], sum = 0;
  for (uint j = 1; j < n / 10; j++)
    greatest = __builtin_fmaxf(greatest, in[j]);
  for (uint j = 0; j < n / 10; j++)
    sum += __builtin_exp2f((in[j] - greatest) / 16);
  return __builtin_expf(in[i] / 32) / sum + __builtin_log2f(sum + 1);
}

MAP(n_body, float4, float4) {
  float3 force = 0;
  for (uint j = 0; j < n / 8; j++) {
    float3 d = in[j].xyz - in[i].xyz;
    float inverse = __builtin_amdgcn_rsqf(d.x * d.x + d.y * d.y + d.z * d.z + 1);
    force += d * d * (inverse * inverse * inverse);
  }
  return (float4)(force, in[i].w);
}

MAP(stencil_1d, float, float) {
  float sum = 0;
  for (int d = -2; d <= 2; d++)
    sum += in[MIN(MAX((int)i + d, 0), (int)n - 1)] * (3 - (d < 0 ? -d : d));
  return sum;
}

SIZED(8, 4, 2) stencil_3d(global float *out, global const float *in, int size) {
  int x = GROUP_X * 8 + LOCAL_X, y = GROUP_Y * 4 + LOCAL_Y, z = GROUP_Z * 2 + LOCAL_Z, at = (z * size + y) * size + x;
  if (x == 0 || y == 0 || z == 0 || x == size - 1 || y == size - 1 || z == size - 1)
    out[at] = in[at];
  else
    out[at] = in[at - 1] + in[at + 1] + in[at - size] + in[at + size] + in[at - size * size] + in[at + size * size] - 6 * in[at];
}
