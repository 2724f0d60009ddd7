--- !hsaco
Target:          gfx900
Version:         6
Kernels:
  - Name:            k
    DebugAddress:    0x1600
    Metadata:
      .args:
        - .address_space:  global
          .offset:         0
          .size:           8
          .type_name:      'int*'
          .value_kind:     global_buffer
      .group_segment_fixed_size: 0
      .kernarg_segment_align: 8
      .kernarg_segment_size: 8
      .language:       OpenCL C
      .language_version: [ 1, 2 ]
      .max_flat_workgroup_size: 256
      .private_segment_fixed_size: 0
      .sgpr_count:     10
      .sgpr_spill_count: 0
      .uniform_work_group_size: 1
      .uses_dynamic_stack: false
      .vgpr_count:     2
      .vgpr_spill_count: 0
      .wavefront_size: 64
    Descriptor:
      float_denorm_mode_32: 3
      float_denorm_mode_16_64: 3
      dx10_clamp:      1
      ieee_mode:       1
      system_sgpr_workgroup_id_x: 1
      user_sgpr_private_segment_buffer: 1
      user_sgpr_kernarg_segment_ptr: 1
    Resources:       [ private_seg_size, num_agpr, num_vgpr, numbered_sgpr, uses_vcc, uses_flat_scratch,
                       has_dyn_sized_stack, has_recursion ]
    Code:            |
      s_load_dwordx2 s[0:1], s[4:5], 0x0
      s_waitcnt lgkmcnt(0)
      s_load_dword s2, s[0:1], 0x0
      .Ldwarf_1614:
      s_waitcnt lgkmcnt(0)
      s_nop 7
      s_cmp_lt_i32 s2, 1
      .Ldwarf_161c:
      s_cbranch_scc1 .L1
      .Ldwarf_1620:
      s_load_dword s3, s[0:1], 0x0
      .Ldwarf_1628:
      s_add_u32 s0, s0, 4
      s_addc_u32 s1, s1, 0
      s_mov_b32 s4, 0
      v_mov_b32_e32 v0, 0
      .L0:
      .Ldwarf_1638:
      s_waitcnt lgkmcnt(0)
      s_mul_i32 s3, s3, s4
      .Ldwarf_1640:
      s_add_i32 s4, s4, 1
      .Ldwarf_1644:
      v_mov_b32_e32 v1, s3
      global_store_dword v0, v1, s[0:1]
      .Ldwarf_1650:
      s_add_u32 s0, s0, 4
      s_addc_u32 s1, s1, 0
      s_cmp_lg_u32 s2, s4
      .Ldwarf_165c:
      s_cbranch_scc1 .L0
      .L1:
      .Ldwarf_1660:
      s_endpgm
      .Ldwarf_1664_end:
Functions:
  - Name:            __clang_ocl_kern_imp_k
    DebugAddress:    0x1664
    Code:            |
      s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
      global_load_dword v2, v[0:1], off
      s_mov_b32 s8, 0
      .Ldwarf_1674:
      s_waitcnt vmcnt(0)
      v_cmp_lt_i32_e32 vcc, 0, v2
      .Ldwarf_167c:
      s_and_saveexec_b64 s[4:5], vcc
      s_cbranch_execz .L1
      .Ldwarf_1684:
      global_load_dword v3, v[0:1], off
      .Ldwarf_168c:
      v_add_co_u32_e32 v0, vcc, 4, v0
      v_addc_co_u32_e32 v1, vcc, 0, v1, vcc
      s_mov_b64 s[6:7], 0
      s_waitcnt vmcnt(0)
      .L0:
      .Ldwarf_169c:
      v_mul_lo_u32 v3, v3, s8
      .Ldwarf_16a4:
      s_add_i32 s8, s8, 1
      .Ldwarf_16a8:
      v_cmp_eq_u32_e32 vcc, s8, v2
      .Ldwarf_16ac:
      s_or_b64 s[6:7], vcc, s[6:7]
      .Ldwarf_16b0:
      global_store_dword v[0:1], v3, off
      .Ldwarf_16b8:
      v_add_co_u32_e32 v0, vcc, 4, v0
      v_addc_co_u32_e32 v1, vcc, 0, v1, vcc
      .Ldwarf_16c0:
      s_andn2_b64 exec, exec, s[6:7]
      s_cbranch_execnz .L0
      .L1:
      .Ldwarf_16c8:
      s_or_b64 exec, exec, s[4:5]
      .Ldwarf_16cc:
      s_waitcnt vmcnt(0)
      s_setpc_b64 s[30:31]
      .Ldwarf_16d4_end:
Sections:
  - Name:            .AMDGPU.gpr_maximums
  - Name:            .debug_loclists
    Pinned:          0xF26EF927E7F1
    Content:         |
      27000000050008000200000008000000130000000414380611003516189F0004
      649C010611003516189F00
  - Name:            .debug_abbrev
    Content:         |
      011101252513050325721710171B25111B120673178C01170000022E016E2503
      253A0B3B0B360B3F19202101000003050003253A0B3B0B49130000040B010000
      05340003253A0B3B0B49130000060F004913000007240003253E0B0B0B000008
      2E01111B12067A1903253A0B3B0B360B3F190000091D013113111B1206580B59
      0B570B00000A0B01111B1206311300000B34000222311300000C2E01111B1206
      40187A19311300000D05003113000000
  - Name:            .debug_info
    Pinned:          0xF26EF927E7F1
    Content:         |
      9C0000000500010800000000010015000108000000000000000200D400000008
      0000000C0000000203040001C703050001400000000405070001450000000000
      064500000007060504080064000000040001C703050001400000000927000000
      014C00000000011E0A014C000000350000000B00360000000000000C02700000
      00029040270000000D2D0000000A0354000000350000000B0136000000000000
  - Name:            .debug_str_offsets
    Content:         |
      24000000050000000200000024000000030000000D0000000700000005000000
      0900000000000000
  - Name:            .debug_str
    Flags:           [ SHF_MERGE, SHF_STRINGS ]
    CStrings:
      - i
      - ''
      - '.'
      - v
      - k
      - int
      - __clang_ocl_kern_imp_k
      - k.cl
  - Name:            .debug_addr
    Pinned:          0xF26EF927E7F1
    Content:         |
      2400000005000800001600000000000014160000000000006416000000000000
      7416000000000000
  - Name:            .debug_frame
    AddressAlign:    0x8
    Pinned:          0xF26EF927E7F1
    Content:         |
      0C000000FFFFFFFF040008000404100014000000000000000016000000000000
      6400000000000000140000000000000064160000000000007000000000000000
  - Name:            .debug_line
    Pinned:          0xF26EF927E7F1
    Content:         |
      950000000500080037000000040101FB0E0D0001010101000000010000010101
      1F010000000003011F020F051E0102000000007E90F078A9DCEBA5CFEC32A948
      F4FDBC040000090200160000000000000105320A580520062E1F2F054F4A0543
      2E05482005323C05203C0554200500062005320A4A0520062E2D2F054F4A0543
      2E05322005202005482005322E05202E2D0554210202000101
  - Name:            .debug_line_str
    Flags:           [ SHF_MERGE, SHF_STRINGS ]
    CStrings:
      - '.'
      - k.cl
  - Name:            .comment
    CStrings:
      - 'Linker: Debian LLD 22.1.8'
  - Name:            .symtab
    Order:           [ 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 10, 11 ]
