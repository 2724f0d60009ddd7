#include "expect.hlsli"

groupshared float4 common;

void test() {
  float4 v = float4(1, 2, 3, 4) + Z;
  EXPECT(v.wzy == float3(4, 3, 2));
  EXPECT(v.rgb.zx.yy == 1);
  v.zx = v.xz;
  EXPECT(v == float4(3, 2, 1, 4));
  v.wy.x += 6;
  v.z = 8;
  v[Z] -= 1;
  EXPECT(v == float4(2, 2, 8, 10));
  EXPECT(float4(v.xy, int2(5, 6) + Z) == float4(2, 2, 5, 6));
  EXPECT((float2)v.zwx == float2(8, 10));
  EXPECT(0.5.xxx == 0.5);
  EXPECT((v > 2) == bool4(false, false, true, true));
  EXPECT(select(v > 2, v, -1) == float4(-1, -1, 8, 10));
  EXPECT(and(v > 2, v < 9) == bool4(0, 0, 1, 0));
  common = 0;
  common.wx = v.zy;
  EXPECT(common == float4(2, 0, 0, 8));
  EXPECT((v.yz[1 + Z] += 1, v.z == 9)); // not for dxc, which loses the store
  float1 one = 3 + Z;
  one.x++;
  EXPECT(one[0] * v.xy == 8);
  float3 rising = float3(1, 5, 9) + Z;
  EXPECT(rising * one == float3(4, 20, 36));
  EXPECT(float4(max(rising, one), dot(rising, one), mul(rising, one), lerp(0, one, rising)) == 4);

  float2x3 m = {1, 2, 3, 4, 5, 6 + Z};
  EXPECT(m[1] == float3(4, 5, 6));
  EXPECT(m[1 + Z][2 + Z] == 6 && m._m01 == 2 && m._21 == 4);
  m._m00_m12 = m._m12_m00;
  m[Z].yz = 0;
  NEAR(m, float2x3(6, 0, 0, 4, 5, 1));
  NEAR((float2x2)m, float2x2(6, 0, 4, 5));
  EXPECT((float4)(float2x2)m == float4(6, 0, 4, 5));
  EXPECT(mul(m, float3(1, 2, 3)) == float2(6, 17));
  EXPECT(mul(float2(1, 2), m) == float3(14, 10, 2));
  NEAR(mul(m, transpose(m)), float2x2(36, 24, 24, 42));
  NEAR(mul(2, m), m + m);
  EXPECT(determinant((float2x2)m) == 30);
  NEAR(-m * m, float2x3(-36, 0, 0, -16, -25, -1));

  EXPECT(float3x2(m)[1] == float2(0, 4));

  int2x3 n = m;
  EXPECT(mul(n, int3(1, 2, 3)) == int2(6, 17));
  EXPECT(transpose(n)[0] == int2(6, 4));
  EXPECT(any(n) && !all(n));
  float3x1 column = float3(1, 2, 3) + Z;
  float1x3 row = column._m20_m10_m00;
  EXPECT(mul(row, column) == 10);
  EXPECT(mul(column, row)[2] == float3(9, 6, 3));
  column[1 + Z] = 7;
  EXPECT((float3)column == float3(1, 7, 3));
}
