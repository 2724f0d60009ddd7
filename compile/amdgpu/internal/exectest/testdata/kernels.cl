// All the kernels, as one unit so that each tool runs once for a target.
// The Go file named like each part holds its inputs and expected values.

#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define GROUP 128
#define LOCAL_X __builtin_amdgcn_workitem_id_x()
#define LOCAL_Y __builtin_amdgcn_workitem_id_y()
#define LOCAL_Z __builtin_amdgcn_workitem_id_z()
#define GROUP_X __builtin_amdgcn_workgroup_id_x()
#define GROUP_Y __builtin_amdgcn_workgroup_id_y()
#define GROUP_Z __builtin_amdgcn_workgroup_id_z()
#define GLOBAL_X (GROUP_X * GROUP + LOCAL_X)
#define SIZED(x, y, z) kernel __attribute__((reqd_work_group_size(x, y, z))) void

#define MIN __builtin_elementwise_min
#define MAX __builtin_elementwise_max

static void sync(void) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup");
  __builtin_amdgcn_s_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup");
}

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
