// What random programs are written in. THREADS, INPUTS and OUTPUTS come from the generator.

#include "common.cl"
#pragma OPENCL FP_CONTRACT OFF

typedef uint uint32_t;
typedef ulong uint64_t;

#define AS(T, x) __builtin_astype(x, T)
#define CHOOSE(condition, a, b) ((bool)(condition) ? (a) : (b))
#define ABS __builtin_elementwise_abs
#define ADD_SAT __builtin_elementwise_add_sat
#define SUB_SAT __builtin_elementwise_sub_sat
#define REVERSE __builtin_elementwise_bitreverse
#define ROTATE(x, by) __builtin_elementwise_fshl(x, x, by)
#define FMA __builtin_elementwise_fma
#define SQRT __builtin_elementwise_sqrt
#define FLOOR __builtin_elementwise_floor
#define ROUND __builtin_elementwise_roundeven
#define HALVES(bits) (__builtin_convertvector(AS(short2, (uint)(bits)), half2) * (half)0x1p-8f)

// The bits of a NaN are the compiler's choice, so none may be seen.
#define HELPER static inline __attribute__((overloadable, always_inline))
HELPER ushort bits_of(half x) { return x != x ? 1 : AS(ushort, x); }
HELPER uint bits_of(half2 x) { return bits_of(x.x) | (uint)bits_of(x.y) << 16; }
HELPER uint bits_of(float x) { return x != x ? 1 : AS(uint, x); }
HELPER ulong bits_of(double x) { return x != x ? 1 : AS(ulong, x); }
HELPER ushort truncated(half x) { return ABS(x) < 30000 ? (short)x : 2; }
HELPER uint truncated(float x) { return ABS(x) < 2e9f ? (int)x : 2; }
HELPER ulong truncated(double x) { return ABS(x) < 9e18 ? (long)x : 2; }

// Each thread has memory of its own in every address space.
#define OUT(i) out[t * OUTPUTS + (i)]
#define SPARE(i) OUT(OUTPUTS - 1 - ((i) & 3))
#define OWN(i) own[(i) & 7]
#define OWN_BYTE(i) own_bytes[(i) & 7]
#define SHARED(i) shared[t][(i) & 3]
#define LOAD(T, i) ((global const T *)in)[(i) & (INPUTS - 1)]
#define COUNT(i, x) __atomic_fetch_add(&counters[(i) & 3], (uint)(x), __ATOMIC_RELAXED)

#define PROGRAM(name)                                                                                            \
  SIZED(THREADS, 1, 1) name(global ulong *restrict out, global const ulong *restrict in, global uint *counters, \
                            uint rounds) {                                                                      \
    local uint shared[THREADS][4];                                                                              \
    uint t = LOCAL_X, own[8] = {t, 1, 2, 3, 4, 5, 6, 7};                                                        \
    uchar own_bytes[8] = {0};                                                                                   \
    for (int i = 0; i < 4; i++)                                                                                 \
      SHARED(i) = i;

#define END                                                  \
  OUT(OUTPUTS - 5) = OWN(t) + OWN_BYTE(t / 8) + SHARED(t); \
  }
