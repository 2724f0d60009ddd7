--- !hsaco
Target:          gfx1100
Version:         6
Relocatable:     true
Kernels:
  - Name:            first
    Order:           2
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
      .language_version: [ 2, 0 ]
      .max_flat_workgroup_size: 256
      .private_segment_fixed_size: 16
      .sgpr_count:     34
      .sgpr_spill_count: 0
      .uses_dynamic_stack: false
      .vgpr_count:     10
      .vgpr_spill_count: 0
      .wavefront_size: 32
      .workgroup_processor_mode: 1
    Descriptor:
      inst_pref_size:  2
      float_denorm_mode_32: 3
      float_denorm_mode_16_64: 3
      dx10_clamp:      1
      ieee_mode:       1
      memory_ordered:  1
      forward_progress: 1
      enable_private_segment: 1
      user_sgpr_count: 15
      system_sgpr_workgroup_id_x: 1
      user_sgpr_kernarg_segment_ptr: 1
    Resources:       [ private_seg_size, num_agpr, num_vgpr, has_dyn_sized_stack, has_recursion ]
    Code:            |
      s_load_b64 s[6:7], s[0:1], null
      v_dual_mov_b32 v9, 0 :: v_dual_lshlrev_b32 v8, 2, v0
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, score@pc@lo
      s_addc_u32 s1, s1, score@pc@hi
      s_mov_b32 s32, 0
      s_waitcnt lgkmcnt(0)
      global_load_b32 v0, v8, s[6:7]
      s_swappc_b64 s[30:31], s[0:1]
      v_mov_b32_e32 v6, v0
      global_load_b32 v0, v9, s[6:7] offset:4
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, weigh@pc@lo
      s_addc_u32 s1, s1, weigh@pc@hi
      s_delay_alu instid0(SALU_CYCLE_1)
      s_swappc_b64 s[30:31], s[0:1]
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, counter_address@pc@lo
      s_addc_u32 s1, s1, counter_address@pc@hi
      v_add_nc_u32_e32 v0, v0, v6
      global_load_b64 v[1:2], v9, s[0:1]
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, zeros@pc@lo
      s_addc_u32 s1, s1, zeros@pc@hi
      global_load_b32 v3, v8, s[0:1]
      s_waitcnt vmcnt(1)
      global_load_b32 v1, v[1:2], off
      s_waitcnt vmcnt(0)
      v_add3_u32 v0, v0, v3, v1
      global_store_b32 v8, v0, s[6:7]
      s_endpgm
  - Name:            second
    Order:           3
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
      .language_version: [ 2, 0 ]
      .max_flat_workgroup_size: 256
      .private_segment_fixed_size: 164
      .sgpr_count:     8
      .sgpr_spill_count: 0
      .uses_dynamic_stack: false
      .vgpr_count:     3
      .vgpr_spill_count: 0
      .wavefront_size: 32
      .workgroup_processor_mode: 1
    Descriptor:
      inst_pref_size:  2
      float_denorm_mode_32: 3
      float_denorm_mode_16_64: 3
      dx10_clamp:      1
      ieee_mode:       1
      memory_ordered:  1
      forward_progress: 1
      enable_private_segment: 1
      user_sgpr_count: 15
      system_sgpr_workgroup_id_x: 1
      user_sgpr_kernarg_segment_ptr: 1
    Resources:       [ private_seg_size, num_agpr, num_vgpr, has_dyn_sized_stack, has_recursion ]
    Code:            |
      s_load_b64 s[0:1], s[0:1], null
      s_waitcnt lgkmcnt(0)
      s_load_b32 s4, s[0:1], null
      s_waitcnt lgkmcnt(0)
      s_cmp_lt_i32 s4, 1
      s_cbranch_scc1 .L1
      s_mov_b32 s5, 0
      s_mov_b64 s[2:3], s[0:1]
      .L0:
      s_load_b32 s6, s[2:3], null
      s_add_u32 s2, s2, 4
      s_addc_u32 s3, s3, 0
      s_add_i32 s4, s4, -1
      s_waitcnt lgkmcnt(0)
      v_mov_b32_e32 v1, s6
      scratch_store_b32 off, v1, s5
      s_add_i32 s5, s5, 4
      s_cmp_lg_u32 s4, 0
      s_cbranch_scc1 .L0
      .L1:
      s_load_b64 s[2:3], s[0:1], 0xc
      s_getpc_b64 s[4:5]
      s_add_u32 s4, s4, .L.str@pc@lo
      s_addc_u32 s5, s5, .L.str@pc@hi
      v_dual_mov_b32 v1, 0 :: v_dual_lshlrev_b32 v0, 2, v0
      s_waitcnt lgkmcnt(0)
      s_lshl_b32 s7, s2, 2
      s_ashr_i32 s6, s3, 31
      s_add_u32 s2, s4, s3
      s_addc_u32 s3, s5, s6
      scratch_load_b32 v2, off, s7
      global_load_i8 v1, v1, s[2:3]
      s_waitcnt vmcnt(0)
      v_add_nc_u32_e32 v1, v2, v1
      global_store_b32 v0, v1, s[0:1]
      s_endpgm
Functions:
  - Name:            weigh
    Order:           1
    Binding:         STB_LOCAL
    Code:            |
      s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
      v_mov_b32_e32 v2, v0
      v_mov_b32_e32 v4, 0
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, weights@pc@lo
      s_addc_u32 s1, s1, weights@pc@hi
      s_getpc_b64 s[2:3]
      s_add_u32 s2, s2, calls@pc@lo
      s_addc_u32 s3, s3, calls@pc@hi
      v_and_b32_e32 v0, 3, v2
      s_delay_alu instid0(VALU_DEP_1)
      v_lshlrev_b32_e32 v0, 2, v0
      global_load_b32 v5, v0, s[0:1]
      global_load_b32 v3, v4, s[2:3]
      s_waitcnt vmcnt(0)
      v_mad_u64_u32 v[0:1], null, v5, v2, v[3:4]
      v_add_nc_u32_e32 v1, 1, v3
      global_store_b32 v4, v1, s[2:3]
      s_setpc_b64 s[30:31]
  - Name:            score
    Visibility:      STV_HIDDEN
    Code:            |
      s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
      s_mov_b32 s4, s33
      s_mov_b32 s33, s32
      s_xor_saveexec_b32 s0, -1
      scratch_store_b32 off, v7, s33
      s_mov_b32 exec_lo, s0
      v_writelane_b32 v7, s30, 0
      s_add_i32 s32, s32, 16
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, weigh@pc@lo
      s_addc_u32 s1, s1, weigh@pc@hi
      v_mov_b32_e32 v6, v0
      v_writelane_b32 v7, s31, 1
      s_swappc_b64 s[30:31], s[0:1]
      s_delay_alu instid0(VALU_DEP_2)
      v_and_b32_e32 v1, 7, v6
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, squares@pc@lo
      s_addc_u32 s1, s1, squares@pc@hi
      v_readlane_b32 s31, v7, 1
      v_readlane_b32 s30, v7, 0
      s_mov_b32 s32, s33
      v_lshlrev_b32_e32 v1, 2, v1
      global_load_b32 v1, v1, s[0:1]
      s_waitcnt vmcnt(0)
      v_add_nc_u32_e32 v0, v1, v0
      s_xor_saveexec_b32 s0, -1
      scratch_load_b32 v7, off, s33
      s_mov_b32 exec_lo, s0
      s_mov_b32 s33, s4
      s_waitcnt vmcnt(0)
      s_setpc_b64 s[30:31]
  - Name:            __clang_ocl_kern_imp_first
    Order:           2
    Code:            |
      s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
      s_mov_b32 s5, s33
      s_mov_b32 s33, s32
      s_xor_saveexec_b32 s0, -1
      scratch_store_b32 off, v14, s33
      s_mov_b32 exec_lo, s0
      v_dual_mov_b32 v9, v1 :: v_dual_mov_b32 v8, v0
      v_dual_mov_b32 v13, 0 :: v_dual_and_b32 v0, 0x3ff, v31
      v_writelane_b32 v14, s30, 0
      s_add_i32 s32, s32, 16
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, score@pc@lo
      s_addc_u32 s1, s1, score@pc@hi
      v_lshlrev_b32_e32 v12, 2, v0
      v_writelane_b32 v14, s31, 1
      s_delay_alu instid0(VALU_DEP_2) | instskip(NEXT) | instid1(VALU_DEP_1)
      v_add_co_u32 v10, vcc_lo, v8, v12
      v_add_co_ci_u32_e64 v11, null, 0, v9, vcc_lo
      global_load_b32 v0, v[10:11], off
      s_swappc_b64 s[30:31], s[0:1]
      v_mov_b32_e32 v6, v0
      global_load_b32 v0, v[8:9], off offset:4
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, weigh@pc@lo
      s_addc_u32 s1, s1, weigh@pc@hi
      s_delay_alu instid0(SALU_CYCLE_1)
      s_swappc_b64 s[30:31], s[0:1]
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, counter_address@pc@lo
      s_addc_u32 s1, s1, counter_address@pc@hi
      v_add_nc_u32_e32 v0, v0, v6
      global_load_b64 v[1:2], v13, s[0:1]
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, zeros@pc@lo
      s_addc_u32 s1, s1, zeros@pc@hi
      v_readlane_b32 s31, v14, 1
      v_readlane_b32 s30, v14, 0
      s_mov_b32 s32, s33
      global_load_b32 v3, v12, s[0:1]
      s_waitcnt vmcnt(1)
      global_load_b32 v1, v[1:2], off
      s_waitcnt vmcnt(0)
      v_add3_u32 v0, v0, v3, v1
      global_store_b32 v[10:11], v0, off
      s_xor_saveexec_b32 s0, -1
      scratch_load_b32 v14, off, s33
      s_mov_b32 exec_lo, s0
      s_mov_b32 s33, s5
      s_waitcnt vmcnt(0)
      s_setpc_b64 s[30:31]
  - Name:            __clang_ocl_kern_imp_second
    Order:           3
    Code:            |
      s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
      global_load_b32 v4, v[0:1], off
      s_mov_b32 s2, 0
      s_mov_b32 s1, exec_lo
      s_waitcnt vmcnt(0)
      v_cmpx_lt_i32_e32 0, v4
      s_cbranch_execz .L1
      v_dual_mov_b32 v3, v1 :: v_dual_mov_b32 v2, v0
      s_mov_b32 s3, s32
      .L0:
      global_load_b32 v5, v[2:3], off
      v_add_nc_u32_e32 v4, -1, v4
      v_add_co_u32 v2, vcc_lo, v2, 4
      s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_3)
      v_add_co_ci_u32_e64 v3, null, 0, v3, vcc_lo
      v_cmp_eq_u32_e64 s0, 0, v4
      s_waitcnt vmcnt(0)
      scratch_store_b32 off, v5, s3
      s_add_i32 s3, s3, 4
      s_or_b32 s2, s0, s2
      s_delay_alu instid0(SALU_CYCLE_1)
      s_and_not1_b32 exec_lo, exec_lo, s2
      s_cbranch_execnz .L0
      .L1:
      s_or_b32 exec_lo, exec_lo, s1
      global_load_b64 v[2:3], v[0:1], off offset:12
      s_getpc_b64 s[0:1]
      s_add_u32 s0, s0, .L.str@pc@lo
      s_addc_u32 s1, s1, .L.str@pc@hi
      s_waitcnt vmcnt(0)
      v_ashrrev_i32_e32 v4, 31, v3
      v_lshl_add_u32 v5, v2, 2, s32
      v_add_co_u32 v2, vcc_lo, s0, v3
      s_delay_alu instid0(VALU_DEP_1) | instskip(SKIP_3) | instid1(VALU_DEP_1)
      v_add_co_ci_u32_e64 v3, null, s1, v4, vcc_lo
      scratch_load_b32 v4, v5, off
      global_load_i8 v2, v[2:3], off
      v_and_b32_e32 v3, 0x3ff, v31
      v_lshlrev_b32_e32 v3, 2, v3
      s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
      v_add_co_u32 v0, vcc_lo, v0, v3
      v_add_co_ci_u32_e64 v1, null, 0, v1, vcc_lo
      s_waitcnt vmcnt(0)
      v_add_nc_u32_e32 v2, v4, v2
      global_store_b32 v[0:1], v2, off
      s_setpc_b64 s[30:31]
Variables:
  - Name:            squares
    Align:           64
    Visibility:      STV_HIDDEN
    Content:         '0000000001000000040000000900000010000000190000002400000031000000'
  - Name:            counter
    Section:         .data
    Visibility:      STV_HIDDEN
    Content:         '05000000'
  - Name:            counter_address
    Section:         .data
    Visibility:      STV_HIDDEN
    Size:            8
    Relocations:
      - { Offset: 0x0, Symbol: counter, Type: R_AMDGPU_ABS64 }
  - Name:            calls
    Section:         .data
    Binding:         STB_LOCAL
    Content:         '03000000'
  - Name:            zeros
    Section:         .bss
    Align:           4
    Visibility:      STV_HIDDEN
    Size:            256
  - Name:            weights
    Section:         .rodata.cst16
    Align:           4
    Binding:         STB_LOCAL
    Content:         '09000000080000000700000006000000'
  - Name:            .Ldata0
    Section:         .rodata.str1.1
    Align:           1
    Content:         '6120737472696E6700'
Symbols:
  - { Type: STT_SECTION, At: .text }
  - { Name: .L.str, Type: STT_OBJECT, At: .Ldata0, Size: 0x9 }
  - { Type: STT_SECTION, At: .data }
Sections:
  - Name:            .strtab
  - Name:            .text
  - Name:            .rodata
  - Name:            .AMDGPU.gpr_maximums
  - Name:            .data
  - Name:            .bss
  - Name:            .rodata.cst16
    Flags:           [ SHF_ALLOC, SHF_MERGE ]
    EntSize:         0x10
  - Name:            .rodata.str1.1
    Flags:           [ SHF_ALLOC, SHF_MERGE, SHF_STRINGS ]
  - Name:            .note.GNU-stack
  - Name:            .note
  - Name:            .llvm_addrsig
    Symbols:         [ counter ]
  - Name:            .symtab
    Order:           [ 0, 2, 25, 23, 6, 7, 8, 9, 10, 26, 14, 15, 16, 17, 18, 1, 3, 20, 4, 22, 24, 5, 11,
                       12, 13, 19, 21 ]
