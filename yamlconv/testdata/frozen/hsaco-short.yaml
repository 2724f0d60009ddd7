--- !hsaco
Target: gfx1100
Kernels:
  - Name: count
    Metadata:
      .args: [ { .size: 8, .value_kind: global_buffer, .address_space: global } ]
    Code: |
      s_load_b64 s[0:1], s[0:1], 0x0
      v_lshlrev_b32 v1, 2, v0
      s_waitcnt lgkmcnt(0)
      global_store_b32 v1, v0, s[0:1]
      s_endpgm
