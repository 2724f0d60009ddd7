--- !hsaco
Target:          gfx1200
Version:         6
Kernels:
  - Name:            twice
    Metadata:
      .args:
        - .address_space:  global
          .offset:         0
          .size:           8
          .type_name:      'float*'
          .value_kind:     global_buffer
      .group_segment_fixed_size: 0
      .kernarg_segment_align: 8
      .kernarg_segment_size: 8
      .language:       OpenCL C
      .language_version: [ 2, 0 ]
      .max_flat_workgroup_size: 256
      .private_segment_fixed_size: 0
      .sgpr_count:     2
      .sgpr_spill_count: 0
      .uses_dynamic_stack: false
      .vgpr_count:     2
      .vgpr_spill_count: 0
      .wavefront_size: 32
      .workgroup_processor_mode: 1
    Descriptor:
      inst_pref_size:  1
      float_denorm_mode_32: 3
      float_denorm_mode_16_64: 3
      memory_ordered:  1
      forward_progress: 1
      system_sgpr_workgroup_id_x: 1
      user_sgpr_kernarg_segment_ptr: 1
    Resources:       [ private_seg_size, num_agpr, num_vgpr, has_dyn_sized_stack, has_recursion ]
    Code:            |
      s_load_b64 s[0:1], s[0:1], 0x0
      v_lshlrev_b32_e32 v0, 2, v0
      s_wait_kmcnt 0x0
      global_load_b32 v1, v0, s[0:1]
      s_wait_loadcnt 0x0
      v_add_f32_e32 v1, v1, v1
      global_store_b32 v0, v1, s[0:1]
      s_endpgm
Functions:
  - Name:            __clang_ocl_kern_imp_twice
    Code:            |
      s_wait_loadcnt_dscnt 0x0
      s_wait_expcnt 0x0
      s_wait_samplecnt 0x0
      s_wait_bvhcnt 0x0
      s_wait_kmcnt 0x0
      v_and_b32_e32 v2, 0x3ff, v31
      s_delay_alu instid0(VALU_DEP_1) | instskip(NEXT) | instid1(VALU_DEP_1)
      v_lshlrev_b32_e32 v2, 2, v2
      v_add_co_u32 v0, vcc_lo, v0, v2
      s_wait_alu depctr_va_vcc(0)
      v_add_co_ci_u32_e64 v1, null, 0, v1, vcc_lo
      global_load_b32 v2, v[0:1], off
      s_wait_loadcnt 0x0
      v_add_f32_e32 v2, v2, v2
      global_store_b32 v[0:1], v2, off
      s_setpc_b64 s[30:31]
Sections:
  - Name:            .AMDGPU.gpr_maximums
  - Name:            .comment
    CStrings:
      - 'Linker: Debian LLD 22.1.8'
  - Name:            .symtab
    Order:           [ 2, 3, 4, 5, 6, 0, 1, 7, 8 ]
