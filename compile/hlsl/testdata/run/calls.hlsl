#include "expect.hlsli"

static int global;
groupshared int cells[4];

void swap(inout int a, inout int b) {
  int kept = a;
  a = b;
  b = kept;
}
void split(float x, out int whole, out float2 rest) {
  whole = x;
  rest = x - whole;
}
int readsGlobal(inout int x) {
  x = 5;
  return global; // x is a copy
}
int clobber(int values[2]) {
  values[0] = 9;
  return values[0] + values[1];
}
int stale(int before[2], inout int same[2]) {
  same[0] = 7;
  return before[0];
}
void fill(out int values[4]) {
  for (int i = 0; i < 4; i++)
    values[i] = i * i;
}
float scaled(float x, float by = 2, float plus = 1) { return x * by + plus; }

int kind(int x) { return 1; }
int kind(uint x) { return 2; }
int kind(float x) { return 3; }
int kind(float2 x) { return 4; }
int kind(double x) { return 5; }
int kind(bool x) { return 6; }
int width(float2 x) { return 2; }
int width(float4 x) { return 4; }

struct Pair { int a, b; };
Pair max(Pair x, Pair y) {
  Pair larger = {max(x.a, y.a), max(x.b, y.b)};
  return larger;
}

namespace outer {
static const int n = 1;
namespace inner {
static const int n = 2;
int get() { return n * 10 + outer::n; }
}
struct Tag { int id; };
int idOf(Tag t) { return t.id; }
}

uint peek(RWByteAddressBuffer buffer, uint at) { return buffer.Load(at); }

void test() {
  int3 v = int3(1, 2, 3) + Z;
  swap(v.x, v[2 + Z]);
  EXPECT(v == int3(3, 2, 1));
  float whole;
  float4 rest = 0;
  split(3.25 + Z, whole, rest.wy);
  EXPECT(whole == 3 && rest.w == 0.25 && rest.y == 0.25 && rest.x == 0);

  global = 1 + Z;
  int seen = readsGlobal(global);
  EXPECT(seen == 1); // not for dxc, which passes the variable itself in SPIR-V
  EXPECT(global == 5);
  int values[2] = {1 + Z, 2};
  EXPECT(clobber(values) == 11 && values[0] == 1);
  EXPECT(stale(values, values) == 1);
  EXPECT(values[0] == 7);
  fill(cells);
  swap(cells[1 + Z], cells[3]);
  EXPECT(cells[1] == 9 && cells[3] == 1);
  int at = Z;
  swap(cells[at++], global);
  EXPECT(at == 1 && cells[0] == 5 && global == 0);

  EXPECT(scaled(3) == 7 && scaled(3, 3) == 10);
  EXPECT(kind(v.x) == 1 && kind(1u) == 2 && kind(whole) == 3 && kind(v.xy) == 4 && kind(1.0l) == 5 && kind(Z == 0) == 6);
  EXPECT(kind(v.x * 0.5) == 3 && kind(v.x + 1u) == 2);
  EXPECT(width(rest) == 4 && width(v.xy) == 2);
  Pair p = {1, 8}, q = {4 + Z, 2};
  EXPECT(max(p, q).a == 4 && max(p, q).b == 8);

  outer::Tag tag = {6};
  EXPECT(outer::inner::get() == 21 && idOf(tag) == 6);
  RWByteAddressBuffer alias = scratch;
  alias.Store(8, 77);
  EXPECT(peek(alias, 8) == 77);
}
