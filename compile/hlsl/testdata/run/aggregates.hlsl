#include "expect.hlsli"

struct Base {
  int a;
  int twice() { return 2 * a; }
  void add(int n) { a += n; }
};

struct Derived : Base {
  float2 b;
  int c[2];
  static const int limit = 9;
  static int count;
  static Derived make(int n) {
    Derived d = (Derived)n;
    count++;
    return d;
  }
  int sum();
  int twice() { return Base::twice() + 1; }
};
int Derived::count = 10;
int Derived::sum() { return a + this.b.y + c[1] + limit; }

struct Bits {
  uint low : 3;
  int middle : 5;
  uint high : 24;
  uint next : 1;
};

enum Colour { Red, Green = 5, Blue };
int isColour(Colour c) { return 1; }
int isColour(int i) { return 0; }
enum class Mode : uint { Off, On = Blue + 1 };

static const int table[][2] = {1, 2, {3, 4}, int2(5, 6)};
static int computed = Z + table[2][1];
static int after = computed * 2;

int counter() {
  static int calls = after + 1;
  return calls++;
}

int baseOf(Base b) { return b.a; }

void test() {
  Colour shade = (Colour)(Green + Z);
  EXPECT(isColour(shade | Blue) && isColour(~shade) && !isColour(shade | 1) && (int)(shade + Blue) == 11);
  Derived d = {1 + Z, 2.5, 3.5, {4, 5}};
  EXPECT(d.sum() == 18 && d.twice() == 3 && baseOf(d) == 1);
  d.add(4);
  ((Base)d).a++;
  EXPECT(d.a == 6);
  Derived many[3] = (Derived[3])0;
  many[1] = Derived::make(2);
  many[1 + Z].add(1);
  many[2 + Z].c[1 + Z] = 8;
  EXPECT(many[1].a == 3 && many[1].b.y == 2 && many[2].c[1] == 8 && Derived::count == 11);
  EXPECT(Derived::make(4 + Z).c[Z] == 4);

  float flat[5] = (float[5])d;
  EXPECT(flat[1] == 2.5 && flat[4] == 5);
  EXPECT((int3)d == int3(6, 2, 3));
  int2 pairs[2] = {d.c, d.b};
  EXPECT(pairs[1] == int2(2, 3));

  Bits bits = (Bits)0;
  bits.low = 9 + Z;
  bits.middle = -3 + Z;
  bits.high = 0xabcdef;
  bits.next = 1;
  bits.low += 2;
  EXPECT(bits.low == 3 && bits.middle == -3 && bits.high == 0xabcdef && sizeof(Bits) == 8);
  scratch.Store(0, bits);
  EXPECT(scratch.Load2(0) == uint2(0xabcdefeb, 1)); // not for dxc, whose SPIR-V differs from its DXIL

  Colour colour = (Colour)(6 + Z);
  Mode mode = Mode::On;
  EXPECT(colour == Blue && colour + 1 == (uint)mode && mode != Mode::Off);

  EXPECT(table[1 + Z][Z] == 3 && computed == 6 && after == 12);
  EXPECT(counter() == 13);
  EXPECT(counter() == 14);

  scratch.Store(16, d);
  EXPECT(scratch.Load<float>(24) == 3.5 && scratch.Load<Derived>(16).c[1] == 5);
  scratch.Store(0, int2x2(1, 2, 3, 4));
  EXPECT(scratch.Load4(0) == uint4(1, 3, 2, 4));
  EXPECT(scratch.Load<int2x2>(0)[0] == int2(1, 2));
  scratch.Store(64, float4x3(1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1));
  scratch.Store(128, float3x2(1, 2, 3, 4, 5, 6));
  scratch.Store(Z, 0); // it may be any word, so the loads are real
  EXPECT(mul(scratch.Load<float4x3>(64), scratch.Load<float3x2>(128))[3] == float2(9, 12));
}
