--- !ELF
FileHeader:
  Class:           ELFCLASS64
  Data:            ELFDATA2LSB
  Type:            ET_REL
  Machine:         EM_X86_64
  SectionHeaderStringTable: .strtab
Sections:
  - Name:            .text
    Type:            SHT_PROGBITS
    Flags:           [ SHF_ALLOC, SHF_EXECINSTR ]
    AddressAlign:    0x4
    Content:         C3
  - Name:            .hip_fatbin
    Type:            SHT_PROGBITS
    Flags:           [ SHF_ALLOC ]
    AddressAlign:    0x1000
    Bundles:
      - Align:           1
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
  - Name:            .data
    Type:            SHT_PROGBITS
    Flags:           [ SHF_WRITE, SHF_ALLOC ]
    AddressAlign:    0x1
    Content:         '0000000000000000'
  - Name:            .symtab
    Type:            SHT_SYMTAB
    Link:            .strtab
    AddressAlign:    0x8
  - Name:            .rela.data
    Type:            SHT_RELA
    Flags:           [ SHF_INFO_LINK ]
    Link:            .symtab
    AddressAlign:    0x8
    Info:            .data
    Relocations:
      - Symbol:          .hip_fatbin
        Type:            R_X86_64_64
  - Name:            .strtab
    Type:            SHT_STRTAB
    AddressAlign:    0x1
  - Type:            SectionHeaderTable
    Sections:
      - Name:            .strtab
      - Name:            .text
      - Name:            .hip_fatbin
      - Name:            .data
      - Name:            .rela.data
      - Name:            .symtab
Symbols:
  - Name:            .hip_fatbin
    StName:          0
    Type:            STT_SECTION
    Section:         .hip_fatbin
  - Name:            fatbin
    Section:         .hip_fatbin
  - Name:            f
    Section:         .text
    Binding:         STB_GLOBAL
