#include "expect.hlsli"

struct Packed { uint low : 3; uint high : 5; };
enum Mode { Off, Low, High, Full };
struct Modes { Mode mode : 2; };
struct Rows { row_major float2x2 m; };
struct Wider { Packed first; uint a : 4; uint : 0; uint b : 4; };

void test() {
  Packed p = (Packed)(0xf9 + Z);
  EXPECT(p.low == 1 && p.high == 31);
  p.high = 2;
  EXPECT((uint)p == 0x11);
  EXPECT((uint2)p == 0x11);
  Wider w = (Wider)(0x13 + Z);
  EXPECT(w.first.high == 2 && w.a == 3 && w.b == 3); // not for dxc, which fails on a field of no width in SPIR-V
  EXPECT(sizeof(Wider) == 12);
  EXPECT((uint4)w == 0x13); // not for dxc

  Modes modes = {(Mode)(3 + Z)};
  EXPECT(modes.mode == Full);

  Rows rows = {1, 2, 3, 4};
  scratch.Store(0, rows); // SPIR-V stores columns, whatever is declared
  EXPECT(scratch.Load<float4>(0) == float4(1, 3, 2, 4));

  float3x3 m = Z;
  (float2x2)m = float2x2(1, 2, 3, 4); // not for dxc, which cannot assign to a cast in SPIR-V
  EXPECT(m == float3x3(1, 2, 0, 3, 4, 0, 0, 0, 0)); // not for dxc
  int all4[4] = {1, 2, 3, 4 + Z}, two[2] = {5, 6};
  (int[2])all4 = two; // not for dxc
  EXPECT((int4)all4 == int4(5, 6, 3, 4)); // not for dxc

  EXPECT(0x1p-3f == 0.125 && 0X1.8P+1 == 3 && 0x.fp4f == 15);
  EXPECT(uint4('\1', '\12', '\x4', '\n') == uint4(1, 10, 4, 10));
  int a$b = 0;
  switch (Z) case 0: a$b = 1; // not for dxc
  EXPECT(a$b == 1); // not for dxc
}
