#include "expect.hlsli"

void test() {
  int i = -7 + Z, two = 2 + Z;
  uint u = 7 + Z;
  float f = 2.75 + Z;
  bool yes = Z == 0;

  EXPECT(i / two == -3 && i % two == -1 && 7 % -two == 1);
  EXPECT(i >> 1 == -4 && (uint)i >> 28 == 15);
  EXPECT(u << (33 + Z) == 14);
  EXPECT(i > u); // the int becomes a uint
  EXPECT(i / u == 613566755);
  EXPECT((1 << (u + 24)) >> 31 == 1);
  EXPECT((1 << (31 + Z)) >> 31 == -1);
  EXPECT((int)f == 2 && (int)-f == -2 && (uint)f == 2);
  EXPECT(f % 2 == 0.75 && -f % 2 == -0.75);
  EXPECT(i * 0.5 == -3.5 && 7 / 2 * f == 8.25);
  EXPECT(yes + yes == 2 && -yes == -1 && ~yes == -2 && (float)yes == 1);
  EXPECT((bool)f && !(bool)(f - f) && !i == false);
  EXPECT((yes ? 1 : 2) / 2 == 0 && (yes ? 1.0 : 2) / 2 == 0.5);
  EXPECT((yes ? 0xffffffff : 0u) == ~0u);

  i *= 0.5; // computed as a float
  EXPECT(i == -3);
  u -= 8;
  EXPECT(u == 0xffffffff);
  EXPECT(i++ == -3);
  EXPECT(++i == -1);
  EXPECT((i += 5, i * 2) == 8);
  ++(++i);
  EXPECT(i == 6);
  int a, b;
  a = b = f;
  EXPECT(a == 2 && b == 2);
  f++;
  EXPECT(f == 3.75);

  int64_t big = 0x100000000 + (int64_t)Z;
  EXPECT(big * 3 == 12884901888 && (int)big == 0 && big >> 32 == 1);
  EXPECT((uint64_t)(-1 + Z) == 0xffffffffffffffffull && (uint64_t)u == 0xffffffff);
  double tenth = 0.1;
  EXPECT(tenth + Z != (double)0.1f);

  min16float m = 1.5 + Z;
  min16int n = -3 + Z;
  EXPECT(m * 2 == 3 && n * n == 9 && (int)n == -3);
  EXPECT(010 == 8 && 0x1F == 31 && 1e2 == 100 && .5f == 0.5 && 'a' == 97);
  EXPECT(sizeof(double) == 8 && sizeof(float3x2) == 24 && sizeof(bool) == 4);
}
