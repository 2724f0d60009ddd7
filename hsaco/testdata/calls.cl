// Kernels with calls, tables, pointers in data and scratch memory: one of each kind of reference.
#define LANE __builtin_amdgcn_workitem_id_x()

__constant uint squares[8] = {0, 1, 4, 9, 16, 25, 36, 49};
static __constant uint weights[4] = {9, 8, 7, 6};
__global int counter = 5;
__global int zeros[64];
__global int *__global counter_address = &counter;
static __global int calls = 3;

__attribute__((noinline)) static int weigh(int x) { return x * weights[x & 3] + calls++; }

__attribute__((noinline)) int score(int x) { return weigh(x) + squares[x & 7]; }

__kernel void first(__global int *v) { v[LANE] = score(v[LANE]) + weigh(v[1]) + zeros[LANE] + *counter_address; }

__kernel void second(__global int *v) {
  int copy[40];
  for (int i = 0; i < v[0]; i++) copy[i] = v[i];
  v[LANE] = copy[v[3]] + "a string"[v[4]];
}
