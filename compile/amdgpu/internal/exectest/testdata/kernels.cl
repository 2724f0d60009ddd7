// All the kernels, as one unit so that each tool runs once for a target.
// The Go file named like each part holds its inputs and expected values.

#include "common.cl"

// MAP defines a kernel that sets out[i], for each i below n, to what the body that follows returns.
#define MAP(name, Out, In)                                                       \
  static inline __attribute__((always_inline)) Out name##_at(uint i, global const In *in, uint n); \
  kernel void name(global Out *restrict out, global const In *restrict in, uint n) { \
    uint i = GLOBAL_X;                                                           \
    if (i < n)                                                                   \
      out[i] = name##_at(i, in, n);                                              \
  }                                                                              \
  static inline Out name##_at(uint i, global const In *in, uint n)

#include "integer.cl"
#include "float.cl"
#include "control.cl"
#include "group.cl"
#include "memory.cl"
#include "unusual.cl"
