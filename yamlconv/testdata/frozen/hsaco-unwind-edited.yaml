--- !hsaco
Target:          gfx900
Version:         6
Functions:
  - Name:            f
    Visibility:      STV_DEFAULT
    DebugAddress:    0x12A4
    Code:            |
      s_nop 1
      s_nop 2
      .Ldwarf_12a8:
      s_setpc_b64 s[30:31]
      .Ldwarf_12ac_end:
  - Name:            g
    Visibility:      STV_DEFAULT
    DebugAddress:    0x12AC
    Code:            |
      s_setpc_b64 s[30:31]
      .Ldwarf_12b0_end:
Sections:
  - Name:            .eh_frame
    Pinned:          0x456127431E6B
    DebugAddress:    0x260
    Content:         |
      1000000000000000017A5200040410011B000000140000001800000028100000
      08000000004107A8140000001000000030000000181000000400000000000000
      00000000
  - Name:            .comment
    CStrings:
      - 'Linker: LLD 22.1.8'
Omit:            [ .note ]
