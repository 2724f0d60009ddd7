--- !hsaco
Target: gfx1100
Kernels:
  - Name: store
    Metadata:
      .args:
        - { .name: out, .size: 8, .value_kind: global_buffer, .address_space: global }
        - { .name: n, .size: 4, .value_kind: by_value }
      .group_segment_fixed_size: 256
      .reqd_workgroup_size: [ 64, 1, 1 ]
      .vgpr_spill_count: 2
    Code: |
      s_load_b64 s[4:5], s[0:1], 0x0
      v_mov_b32 v20, 0
      s_waitcnt lgkmcnt(0)
      global_store_b32 v20, v20, s[4:5]
      s_endpgm
