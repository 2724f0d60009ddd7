--- !hsaco
Target:          gfx1154
Triple:          amdgcn-amd-amdhsa-unknown
FillSources:     true
Kernels:
  - Name:            product
    Code:            |
      v_mul_lo_u32 v0, v1, v2
      v_mul_lo_u32 v0, v1, v2 /* encoding: D72C0000 00020501 */
      s_endpgm
