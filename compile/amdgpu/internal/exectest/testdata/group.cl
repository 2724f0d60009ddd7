SIZED(GROUP, 1, 1) reduce_sum(global uint *out, global const uint *in) {
  local uint sums[GROUP];
  uint t = LOCAL_X;
  sums[t] = in[GLOBAL_X];
  for (uint half_ = GROUP / 2; half_ > 0; half_ /= 2) {
    sync();
    if (t < half_)
      sums[t] += sums[t + half_];
  }
  if (t == 0)
    out[GROUP_X] = sums[0];
}

// The group's size and its LDS are known only at the launch.
kernel void reduce_max(global double *out, global const double *in, local double *shared) {
  uint t = LOCAL_X, size = __builtin_amdgcn_workgroup_size_x();
  shared[t] = in[GROUP_X * size + t];
  for (uint step = 1; step < size; step *= 2) {
    sync();
    if (t % (2 * step) == 0 && t + step < size)
      shared[t] = __builtin_fmax(shared[t], shared[t + step]);
  }
  if (t == 0)
    out[GROUP_X] = shared[0];
}

SIZED(GROUP, 1, 1) scan_inclusive(global ulong *out, global const ulong *in) {
  local ulong sums[2][GROUP];
  uint t = LOCAL_X, side = 0;
  sums[0][t] = in[GLOBAL_X];
  for (uint step = 1; step < GROUP; step *= 2, side ^= 1) {
    sync();
    sums[side ^ 1][t] = sums[side][t] + (t >= step ? sums[side][t - step] : 0);
  }
  out[GLOBAL_X] = sums[side][t];
}

SIZED(GROUP, 1, 1) scan_exclusive(global uint *out, global const uint *in, uint count) {
  local uint tree[GROUP];
  uint t = LOCAL_X;
  tree[t] = in[GLOBAL_X];
  for (uint step = 1; step < count; step *= 2) {
    sync();
    if ((t + 1 & 2 * step - 1) == 0)
      tree[t] += tree[t - step];
  }
  if (t == count - 1)
    tree[t] = 0;
  for (uint step = count / 2; step > 0; step /= 2) {
    sync();
    if ((t + 1 & 2 * step - 1) == 0) {
      uint left = tree[t - step];
      tree[t - step] = tree[t];
      tree[t] += left;
    }
  }
  sync();
  out[GLOBAL_X] = tree[t];
}

SIZED(GROUP, 1, 1) bitonic_sort(global int *data, uint count) {
  local int keys[GROUP];
  uint t = LOCAL_X;
  keys[t] = data[GLOBAL_X];
  for (uint run = 2; run <= count; run *= 2)
    for (uint step = run / 2; step > 0; step /= 2) {
      sync();
      uint other = t ^ step;
      if (other > t && (keys[t] > keys[other]) == ((t & run) == 0)) {
        int key = keys[t];
        keys[t] = keys[other];
        keys[other] = key;
      }
    }
  sync();
  data[GLOBAL_X] = keys[t];
}

SIZED(GROUP, 1, 1) histogram(global uint *out, global const uchar *in, uint n) {
  local uint bins[32];
  uint t = LOCAL_X;
  if (t < 32)
    bins[t] = 0;
  sync();
  for (uint i = GLOBAL_X; i < n; i += __builtin_amdgcn_grid_size_x())
    __atomic_fetch_add(&bins[in[i] / 8], 1, __ATOMIC_RELAXED);
  sync();
  if (t < 32)
    __atomic_fetch_add(&out[t], bins[t], __ATOMIC_RELAXED);
}

SIZED(8, 8, 1) matrix_multiply(global float *c, global const float *a, global const float *b, uint size) {
  local float left[8][8], right[8][8];
  uint x = LOCAL_X, y = LOCAL_Y, column = GROUP_X * 8 + x, row = GROUP_Y * 8 + y;
  float sum = 0;
  for (uint tile = 0; tile < size; tile += 8) {
    left[y][x] = a[row * size + tile + x];
    right[y][x] = b[(tile + y) * size + column];
    sync();
    for (int k = 0; k < 8; k++)
      sum += left[y][k] * right[k][x];
    sync();
  }
  c[row * size + column] = sum;
}

SIZED(16, 16, 1) transpose(global ushort *out, global const ushort *in, uint size) {
  local ushort tile[16][17];
  tile[LOCAL_Y][LOCAL_X] = in[(GROUP_Y * 16 + LOCAL_Y) * size + GROUP_X * 16 + LOCAL_X];
  sync();
  out[(GROUP_X * 16 + LOCAL_Y) * size + GROUP_Y * 16 + LOCAL_X] = tile[LOCAL_X][LOCAL_Y];
}

SIZED(8, 8, 1) blur(global uchar *out, global const uchar *in, int size) {
  local uchar tile[10][10];
  for (int j = LOCAL_Y * 8 + LOCAL_X; j < 100; j += 64) {
    int x = GROUP_X * 8 + j % 10 - 1, y = GROUP_Y * 8 + j / 10 - 1;
    tile[j / 10][j % 10] = x >= 0 && y >= 0 && x < size && y < size ? in[y * size + x] : 0;
  }
  sync();
  uint sum = 0;
  for (int y = 0; y < 3; y++)
    for (int x = 0; x < 3; x++)
      sum += tile[LOCAL_Y + y][LOCAL_X + x];
  out[(GROUP_Y * 8 + LOCAL_Y) * size + GROUP_X * 8 + LOCAL_X] = sum / 9;
}

#if !defined(__GFX6__) && !defined(__GFX7__)
// The lane operations stay within 32 lanes, so that their results do not depend on the wave's size.
static uint lane(void) { return __builtin_amdgcn_mbcnt_hi(~0u, __builtin_amdgcn_mbcnt_lo(~0u, 0)); }

SIZED(GROUP, 1, 1) lanes_butterfly(global uint *out, global const uint *in) {
  uint sum = in[GLOBAL_X];
  for (uint step = 2; step < 32; step *= 2)
    sum += __builtin_amdgcn_ds_bpermute((lane() ^ step) * 4, sum);
  out[GLOBAL_X] = sum + __builtin_amdgcn_ds_swizzle(sum, 0x41f);
}

SIZED(GROUP, 1, 1) lanes_row_scan(global uint *out, global const uint *in) {
  uint sum = in[GLOBAL_X];
  sum += __builtin_amdgcn_update_dpp(0u, sum, 0x111, 15, 15, false);
  sum += __builtin_amdgcn_update_dpp(0u, sum, 0x112, 15, 15, true);
  sum += __builtin_amdgcn_update_dpp(0u, sum, 0x114, 15, 14, false);
  sum += __builtin_amdgcn_update_dpp(0u, sum, 0x118, 15, 12, false);
  out[GLOBAL_X] = sum;
}

SIZED(32, 1, 1) lanes_vote(global uint *out, global const uint *in) {
  uint i = GROUP_X * 32 + LOCAL_X, x = in[i], result = __builtin_amdgcn_readlane(x, GROUP_X + 5);
  if (x & 1)
    result += (uint)__builtin_amdgcn_ballot_w64(x & 2) + __builtin_amdgcn_readfirstlane(x);
  out[i] = result;
}
#endif
