#include "expect.hlsli"

int width(float) { return 32; }
int width(double) { return 64; }

groupshared uint total;
groupshared int least;

void test() {
  float x = 2.5 + Z;
  int i = -6 + Z;
  uint u = 0xf0 + Z;

  EXPECT(abs(i) == 6 && abs(u) == u && sign(i) * 3 + i == -9 && sign(u) == 1 && sign(-x) == -1);
  EXPECT(min(i, 1) == -6 && min(i, 1u) == 1 && max(i, x) == x && clamp(i, -2, 2) == -2);
  EXPECT(round(x) == 2 && trunc(-x) == -2 && frac(-x) == 0.5 && fmod(-x, 2) == -0.5);
  EXPECT(lerp(float2(0, 4), 8, 0.25 + Z) == float2(2, 5));
  EXPECT(step(x, float2(2, 3)) == float2(0, 1));
  NEAR(abs(float2x2(-1, 2, -3, i)), float2x2(1, 2, 3, 6));
  NEAR(sqrt(u), 15.4919);
  EXPECT(width(sqrt(2)) == 32 && width(rcp(4)) == 32); // whole literals become floats, not literal ones
  NEAR(ldexp(x, 2), 10);
  EXPECT(pow(-2.0, 3.0) == -8 && pow(0.0, 0.0) == 1);
  NEAR(lit(0.5, 0.5 + Z, 2), float4(1, 0.5, 0.25, 1)); // not for dxc, which multiplies by the exponent in SPIR-V
  EXPECT(dst(float4(1, 2, 3, 4), x) == float4(1, 5, 3, 2.5));

  float whole, exponent, sine, cosine;
  EXPECT(modf(-x, whole) == -0.5);
  EXPECT(frexp(x * 4, exponent) == 0.625);
  EXPECT(whole == -2 && exponent == 4);
  sincos(x, sine, cosine);
  NEAR(float2(sine, cosine), float2(0.59847, -0.80114));

  EXPECT(asuint(x) == 0x40200000 && asfloat(0x3f800000 + Z) == 1 && asint(u) == 240);
  EXPECT(countbits(u) == 4 && firstbitlow(u) == 4 && firstbithigh(u) == 7 && firstbithigh(i) == 2);
  EXPECT(f32tof16(x) == 0x4100 && f16tof32(0xc100 + Z) == -2.5 && reversebits(u) == 0x0f000000);
  uint low, high;
  asuint((double)x, low, high);
  EXPECT(high == 0x40040000 && asdouble(low, high) == x);
  EXPECT(D3DCOLORtoUBYTE4(float4(1, 0.5, 0, 1 + Z)) == int4(0, 127, 255, 255));
  EXPECT(pack_clamp_s8(int4(1, i, 300, -300)) == 0x807ffa01 && pack_u8(uint4(u, 256, 1, 2)) == 0x020100f0);
  EXPECT(unpack_s8s32((int8_t4_packed)(0x807ffa01 + Z)) == int4(1, -6, 127, -128));
  EXPECT(AddUint64(uint2(0xffffffff, 1), uint2(u, 2)) == uint2(0xef, 4)); // not for dxc, which lacks it in SPIR-V
  EXPECT(msad4(0x04030201 + Z, uint2(0x04030201, 0x08070605), 1) == uint4(1, 5, 9, 13)); // not for dxc, whose SPIR-V differs from its DXIL

  uint before;
  total = 5;
  least = 3;
  InterlockedAdd(total, 2, before);
  InterlockedMin(least, i);
  EXPECT(before == 5 && total == 7 && least == -6);
  InterlockedCompareExchange(total, 7, 9, before);
  EXPECT(before == 7 && total == 9);
  scratch.Store(0, 1);
  scratch.InterlockedOr(0, 6, before);
  EXPECT(before == 1 && scratch.Load(0) == 7);
  scratch.InterlockedMax(0, 0xfffffff0); // a literal compares as unsigned, unless it has a minus
  scratch.InterlockedMax(0, 1);
  EXPECT(scratch.Load(0) == 0xfffffff0);
  scratch.InterlockedMax(0, (-3));
  scratch.InterlockedMax(0, i);
  EXPECT(scratch.Load(0) == 0xfffffffd);
  scratch.Store(0, 5);
  scratch.InterlockedMax(0, (-3));
  EXPECT(scratch.Load(0) == 5);
  EXPECT(clamp(0xffffffff, 0, 5) == 5 && sign(0x80000000) == 1); // not for dxc, whose SPIR-V differs from its DXIL

  uint elements, stride;
  results.GetDimensions(elements, stride);
  EXPECT(stride == 4 && elements > 3);
}
