--- !hsaco
Target: gfx1030
WaveSize: 64
AllowInvalid: true
StripDebug: true
Kernels:
  - Name: spin
    DescriptorSymbol: { Visibility: STV_DEFAULT }
    Descriptor: { system_sgpr_workgroup_id_y: 1 }
    Code: |
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, table@pc@lo
      s_addc_u32 s1, s1, table@pc@hi
      .p2align 6
      again:
      v_cmp_eq_u32 vcc, 0, v0
      s_cbranch_vccz again
      s_endpgm
      .fill 2, 4, 0xBF800000
Functions:
  - { Name: leaf, Align: 64, Unsized: true, Untyped: true, ZeroFill: true, Code: 's_setpc_b64 s[30:31]' }
Variables:
  - { Name: table, Content: '01020304', Size: 16 }
Sections:
  - { Name: .gnu.hash, NBuckets: 2, MaskWords: 2 }
  - { Name: .text, NoCodeEnd: true }
