--- !offload-bundle
Align:           1
Entries:
  - ID:              host-x86_64-unknown-linux-gnu-
  - ID:              hipv4-amdgcn-amd-amdhsa--gfx803
    Object:
      Format:          hsaco
      Target:          gfx803
      ABI:             mesa3d
      Relocatable:     true
      Kernels:
        - Name:            shade
          Visibility:      STV_DEFAULT
          Code:            |
            v_mul_f32_e32 v0, v0, v0
      Sections:
        - Name:            .AMDGPU.config
          Content:         |
            28B0000000000000E8860200000000002CB0000000000000CC86020001000000
            D08602000100000004000000000000000800000000000000
        - Name:            .AMDGPU.gpr_maximums
        - Name:            .note.GNU-stack
