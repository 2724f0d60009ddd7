// Each file here defines test(), whose EXPECTs are executed. Z is a zero that the compiler cannot see.
RWStructuredBuffer<uint> results : register(u0); // zero, the number of checks, the number that failed, their lines
RWByteAddressBuffer scratch : register(u1);

#define Z ((int)results[0])
#define EXPECT(...) record(all(__VA_ARGS__), __LINE__)
#define NEAR(x, y) record(!any(step(0.001, abs((x) - (y)))), __LINE__)

void record(bool ok, uint at) {
  results[1]++;
  if (!ok)
    results[3 + results[2]++] = at;
}

void test();

[numthreads(1, 1, 1)]
void main() { test(); }
