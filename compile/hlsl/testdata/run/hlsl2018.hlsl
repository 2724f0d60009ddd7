#include "expect.hlsli"

static int calls;
bool touch() { return ++calls > 0; }

struct A { int x, y; };
struct B { int u, v; };
int second(B b) { return b.v; }

void test() {
  bool no = Z != 0;
  EXPECT(!(no && touch()));
  EXPECT(calls == 1); // nothing stops early
  int2 v = int2(1, 0) + Z;
  EXPECT((v ? int2(2, 3) : 9) == int2(2, 9));
  EXPECT((v || v.yy) == bool2(true, false));

  for (int i = 0; i < 3; i++) {}
  EXPECT(i == 3);
  for (int i = 0; i < 5; i++) {}
  EXPECT(i == 5);

  A a = {1, 2 + Z};
  EXPECT(second(a) == 2);
}
