--- !hsaco
Target:          gfx90a
Version:         5
Kernels:
  - Name:            twice
    Metadata:
      .agpr_count:     0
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
      .sgpr_count:     10
      .sgpr_spill_count: 0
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
    Resources:       [ private_seg_size, num_vgpr, num_agpr, numbered_sgpr, uses_vcc, uses_flat_scratch,
                       has_dyn_sized_stack, has_recursion ]
    Code:            |
      s_load_dwordx2 s[0:1], s[4:5], 0x0
      v_lshlrev_b32_e32 v0, 2, v0
      s_waitcnt lgkmcnt(0)
      global_load_dword v1, v0, s[0:1]
      s_waitcnt vmcnt(0)
      v_add_f32_e32 v1, v1, v1
      global_store_dword v0, v1, s[0:1]
      s_endpgm
Functions:
  - Name:            __clang_ocl_kern_imp_twice
    Code:            |
      s_waitcnt vmcnt(0) expcnt(0) lgkmcnt(0)
      v_and_b32_e32 v2, 0x3ff, v31
      v_lshlrev_b32_e32 v2, 2, v2
      v_add_co_u32_e32 v0, vcc, v0, v2
      v_addc_co_u32_e32 v1, vcc, 0, v1, vcc
      global_load_dword v2, v[0:1], off
      s_waitcnt vmcnt(0)
      v_add_f32_e32 v2, v2, v2
      global_store_dword v[0:1], v2, off
      s_waitcnt vmcnt(0)
      s_setpc_b64 s[30:31]
Sections:
  - Name:            .AMDGPU.gpr_maximums
  - Name:            .comment
    CStrings:
      - 'Linker: Debian LLD 22.1.8'
  - Name:            .symtab
    Order:           [ 2, 3, 4, 5, 6, 7, 8, 9, 0, 1, 10, 11 ]
