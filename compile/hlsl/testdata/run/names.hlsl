#include "expect.hlsli"

namespace whole { int pick(int x) { return 1; } }
namespace real { int pick(float x) { return 2; } }
int pick(bool x) { return 3; }
namespace user {
using namespace whole;
using namespace real;
int3 picks() { return int3(pick(Z), pick(1.0f), pick(true)); }
}

float saturate(float x) { return 7; }
float cross(float2 a, float2 b) { return a.x * b.y - a.y * b.x; }
float refract(float3 a, float3 b, float3 c) { return 8; }
namespace own { float abs(float x) { return 9; } }

struct Outer {
  struct Inner {
    int f() {
      Outer whole = {4};
      return whole.a + Outer::k + g();
    }
  };
  static const int k = 30;
  static int g() { return 200; }
  int a;
};

struct Mixed {
  struct { int a; float b; };
  int c;
  int sum() { return a + c; }
};

int early(float x) { return 1; }
template <typename T> int callsEarly(T x) { return early(x); }
int early(int x) { return 2; }
int early(int2 x) { return 3; }

template <typename A, typename B> struct same { static const bool value = false; };
template <typename A> struct same<A, A> { static const bool value = true; };
template <typename T> struct isConst { static const bool value = false; };
template <typename T> struct isConst<const T> { static const bool value = same<T, int>::value; };
template struct isConst<float>;

template <typename T> static const T most = 1;
template <> static const uint most<uint> = 2;

template <typename T> using Two = vector<T, 2>;
template <typename T> T second(Two<T> v) { return v.y; }

int mode(in int x) { return 1; }
int mode(inout int x) { return 2; }

void test() {
  EXPECT(user::picks() == int3(1, 2, 3));
  EXPECT(saturate(2.0f + Z) == 1); // a built-in function that takes the call wins
  EXPECT(cross(float2(1, 2), float2(3, 4)) == -2);
  EXPECT(refract(1.0f.xxx, 1.0f.xxx, 1.0f.xxx) == 8);
  EXPECT(own::abs(1.0f) == 9);

  Outer::Inner inner;
  EXPECT(inner.f() == 234);
  Mixed m = {1, 2.5, 3};
  m.a += 10;
  EXPECT(m.sum() == 14 && m.b == 2.5 && sizeof(Mixed) == 12); // not for dxc, whose SPIR-V has no anonymous structs

  EXPECT(callsEarly(Z) == 1 && callsEarly(int2(Z, Z)) == 3);
  EXPECT(!same<int, const int>::value && isConst<const int>::value && !isConst<int>::value);
  EXPECT(most<int> == 1 && most<uint> == 2);
  EXPECT(second(float2(Z, 0.5)) == 0.5);
  EXPECT(mode(1) == 1);
}
