--- !hsaco
Target:          gfx1030
ABI:             amdpal
Relocatable:     true
WaveSize:        32
Kernels:
  - Name:            _amdgpu_gs_main
    Binding:         STB_LOCAL
    Code:            |
      v_cmp_eq_u32_e32 vcc_lo, 0, v0
      s_endpgm
  - Name:            _amdgpu_ps_main
    Binding:         STB_LOCAL
    Metadata:
      .wavefront_size: 64
    Code:            |
      v_cmp_eq_u32_e32 vcc, 0, v0
      s_endpgm
Variables:
  - Name:            table
    Section:         .data
    Content:         '0000000000000000'
    Relocations:
      - { Offset: 0x0, Symbol: '', Type: 12 }
Metadata:
  amdpal.pipelines:
    - .hardware_stages:
        .gs:
          .wavefront_size: 32
        .ps:
          .wavefront_size: 64
Sections:
  - Name:            .text
    NoCodeEnd:       true
  - Name:            .symtab
    Info:            '0'
Unaligned:       true
