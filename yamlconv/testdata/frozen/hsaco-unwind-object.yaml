--- !hsaco
Target:          gfx900
Version:         6
Relocatable:     true
Functions:
  - Name:            f
    Visibility:      STV_DEFAULT
    DebugAddress:    0x1000
    Code:            |
      s_nop 1
      s_nop 2
      .Ldwarf_1004:
      s_setpc_b64 s[30:31]
      .Ldwarf_1008_end:
  - Name:            g
    Visibility:      STV_DEFAULT
    DebugAddress:    0x1008
    Code:            |
      s_setpc_b64 s[30:31]
      .Ldwarf_100c_end:
Symbols:
  - { Type: STT_SECTION, At: .text }
Sections:
  - Name:            .text
    DebugAddress:    0x1000
  - Name:            .eh_frame
    Pinned:          0xFA3EC20F7727
    DebugAddress:    0x2000
    Content:         |
      1000000000000000017A5200040410011B000000140000001800000000000000
      08000000004107A8140000001000000030000000000000000400000000000000
    Relocations:
      - { Offset: 0x1C, Symbol: .text, Type: R_AMDGPU_REL32 }
      - { Offset: 0x34, Symbol: .text, Type: R_AMDGPU_REL32, Addend: 8 }
Omit:            [ .note ]
