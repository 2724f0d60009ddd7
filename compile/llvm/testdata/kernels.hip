#define KERNEL extern "C" __attribute__((global))
#define DEVICE __attribute__((device))

typedef float float4 __attribute__((ext_vector_type(4)));
struct Particle { float4 position; double mass; short flags[3]; };

__attribute__((constant)) float weights[4] = {0.1f, 0.25f, -3.0f, 1e30f};
DEVICE const char name[] = "a \"name\"\n";

template <class T> DEVICE __attribute__((noinline)) T square(T x) { return x * x; }

KERNEL void move(Particle *all, Particle wind, _Float16 *halves, unsigned long n) {
  unsigned id = __builtin_amdgcn_workitem_id_x() + 64 * __builtin_amdgcn_workgroup_id_x();
  for (unsigned long i = id; i < n; i += 4096) {
    all[i].position = all[i].position.wzyx * 2.0f - wind.position * weights[i & 3];
    all[i].mass = -square(all[i].mass) / (n % 7) + name[i & 7];
    halves[i] += (_Float16)0.5f;
  }
}

KERNEL void count(const int *in, int *bins, float *sum, int n) {
  __attribute__((shared)) static int tile[64];
  int id = __builtin_amdgcn_workitem_id_x(), scratch[9] = {}, expected = 3;
  tile[id] = in[id];
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  scratch[in[0]] = n;
  switch (tile[63 - id]) {
  case 1: __hip_atomic_fetch_add(bins, scratch[id], __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_AGENT); break;
  case 7: __atomic_fetch_add(sum, 1.5f, __ATOMIC_SEQ_CST); break;
  case -9: __atomic_compare_exchange_n(bins, &expected, n, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE); break;
  default: asm volatile("s_nop 0" ::: "memory"); bins[1] = __atomic_load_n(in, __ATOMIC_ACQUIRE) / n + tile[5];
  }
}
