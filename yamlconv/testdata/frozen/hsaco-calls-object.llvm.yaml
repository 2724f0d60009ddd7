--- !ELF
FileHeader:
  Class:           ELFCLASS64
  Data:            ELFDATA2LSB
  OSABI:           ELFOSABI_AMDGPU_HSA
  ABIVersion:      0x4
  Type:            ET_REL
  Machine:         EM_AMDGPU
  Flags:           [ EF_AMDGPU_MACH_AMDGCN_GFX1100, EF_AMDGPU_FEATURE_XNACK_UNSUPPORTED_V4, 
                     EF_AMDGPU_FEATURE_SRAMECC_UNSUPPORTED_V4 ]
  SectionHeaderStringTable: .strtab
Sections:
  - Name:            .text
    Type:            SHT_PROGBITS
    Flags:           [ SHF_ALLOC, SHF_EXECINSTR ]
    AddressAlign:    0x100
    Content:         000089BF0003047E8002087E004780BE00FF00800000000001FF018200000000004782BE02FF02800000000003FF03820000000083040036010087BF82000030000052DC00000005000052DC04000203F70389BF007CFED605050E048106024A00006ADC040102001E4880BE000089BF210084BE2000A1BEC12480BE000069DC000721000000FEBE070061D71E00010020902081004780BE00FF00800000000001FF01820000000000030C7E070061D71F02010000499EBE020087BF870C0236004780BE00FF00800000000001FF0182000000001F0060D7070301001E0060D7070101002100A0BE82020230000052DC01000001F70389BF0101004AC12480BE000051DC000021070000FEBE0400A1BEF70389BF1E4880BE000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF000080BF800104F4000000F8800022CA82000809004780BE00FF00800000000001FF0182000000008000A0BE07FC89BF000052DC0800060000499EBE00030C7E040052DC09000600004780BE00FF00800000000001FF018200000000090087BF00499EBE004780BE00FF00800000000001FF018200000000000D004A000056DC09000001004780BE00FF00800000000001FF018200000000000052DC08000003F70789BF000052DC01007C01F70389BF000055D60007060400006ADC080006000000B0BF000089BF210085BE2000A1BEC12480BE000069DC000E21000000FEBE010110CA00010809800024CAFF3E000DFF0300000E0061D71E00010020902081004780BE00FF00800000000001FF018200000000820018300E0061D71F020100920087BF0A6A00D7081902000B7C20D58012AA01000052DC0A007C0000499EBE00030C7E040052DC08007C00004780BE00FF00800000000001FF018200000000090087BF00499EBE004780BE00FF00800000000001FF018200000000000D004A000056DC0D000001004780BE00FF00800000000001FF0182000000001F0060D70E0301001E0060D70E0101002100A0BE000052DC0C000003F70789BF000052DC01007C01F70389BF000055D60007060400006ADC0A007C00C12480BE000051DC0000210E0000FEBE0500A1BEF70389BF1E4880BE000080BF000080BF000080BF000080BF000004F4000000F807FC89BF000100F4000000F807FC89BF048104BF0E00A2BF800085BE000182BE810100F4000000F8028402800380038204C1048107FC89BF0602027E000069DC0001050005840581048007BFF4FFA2BF800004F40C0000F8004784BE04FF04800000000005FF058200000000800022CA8200000107FC89BF02820784039F06860403028005060382000051DC00000702000046DC01000201F70389BF0203024A00006ADC000100000000B0BF000089BF000052DC00007C04800082BE7E0081BEF70389BF8008827D1500A5BF010110CA00010203200083BE000052DC02007C05C108084A026A00D702090100910187BF037C20D58006AA0100004AD480080200F70389BF000069DC00050300038403810002028C090087BF7E027E91EEFFA6BF7E017E8C0C0056DC00007C02004780BE00FF00800000000001FF018200000000F70389BF9F060834050046D602058100026A00D700060200C10087BF037C20D50108AA01000051DC0500FC04000046DC02007C02FF3E0636FF03000082060630910087BF006A00D700070200017C20D58002AA01F70389BF0405044A00006ADC00027C001E4880BE00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF00009FBF
  - Name:            .rodata
    Type:            SHT_PROGBITS
    Flags:           [ SHF_ALLOC ]
    AddressAlign:    0x40
    Content:         0000000010000000080000000000000000000000000000000000000000000000000000000000000000000000200000000100AFE09F000000080400000000000000000000A4000000080000000000000000000000000000000000000000000000000000000000000000000000200000000000AFE09F00000008040000000000000000000001000000040000000900000010000000190000002400000031000000
  - Name:            .AMDGPU.gpr_maximums
    Type:            SHT_PROGBITS
    AddressAlign:    0x1
  - Name:            .data
    Type:            SHT_PROGBITS
    Flags:           [ SHF_WRITE, SHF_ALLOC ]
    AddressAlign:    0x8
    Content:         '0500000000000000000000000000000003000000'
  - Name:            .bss
    Type:            SHT_NOBITS
    Flags:           [ SHF_WRITE, SHF_ALLOC ]
    AddressAlign:    0x4
    Size:            0x100
  - Name:            .rodata.cst16
    Type:            SHT_PROGBITS
    Flags:           [ SHF_ALLOC, SHF_MERGE ]
    AddressAlign:    0x4
    EntSize:         0x10
    Content:         '09000000080000000700000006000000'
  - Name:            .rodata.str1.1
    Type:            SHT_PROGBITS
    Flags:           [ SHF_ALLOC, SHF_MERGE, SHF_STRINGS ]
    AddressAlign:    0x1
    EntSize:         0x1
    Content:         '6120737472696E6700'
  - Name:            .note.GNU-stack
    Type:            SHT_PROGBITS
    AddressAlign:    0x1
  - Name:            .note
    Type:            SHT_NOTE
    Flags:           [ SHF_ALLOC ]
    AddressAlign:    0x4
    Notes:
      - Name:            AMDGPU
        Desc:            83AE616D646873612E6B65726E656C7392DE0011A52E617267739185AE2E616464726573735F7370616365A6676C6F62616CA72E6F666673657400A52E73697A6508AA2E747970655F6E616D65A4696E742AAB2E76616C75655F6B696E64AD676C6F62616C5F627566666572B92E67726F75705F7365676D656E745F66697865645F73697A6500B62E6B65726E6172675F7365676D656E745F616C69676E08B52E6B65726E6172675F7365676D656E745F73697A6508A92E6C616E6775616765A84F70656E434C2043B12E6C616E67756167655F76657273696F6E920200B82E6D61785F666C61745F776F726B67726F75705F73697A65CD0100A52E6E616D65A56669727374BB2E707269766174655F7365676D656E745F66697865645F73697A6510AB2E736770725F636F756E7422B12E736770725F7370696C6C5F636F756E7400A72E73796D626F6CA866697273742E6B64B32E757365735F64796E616D69635F737461636BC2AB2E766770725F636F756E740AB12E766770725F7370696C6C5F636F756E7400AF2E7761766566726F6E745F73697A6520B92E776F726B67726F75705F70726F636573736F725F6D6F646501DE0011A52E617267739185AE2E616464726573735F7370616365A6676C6F62616CA72E6F666673657400A52E73697A6508AA2E747970655F6E616D65A4696E742AAB2E76616C75655F6B696E64AD676C6F62616C5F627566666572B92E67726F75705F7365676D656E745F66697865645F73697A6500B62E6B65726E6172675F7365676D656E745F616C69676E08B52E6B65726E6172675F7365676D656E745F73697A6508A92E6C616E6775616765A84F70656E434C2043B12E6C616E67756167655F76657273696F6E920200B82E6D61785F666C61745F776F726B67726F75705F73697A65CD0100A52E6E616D65A67365636F6E64BB2E707269766174655F7365676D656E745F66697865645F73697A65CCA4AB2E736770725F636F756E7408B12E736770725F7370696C6C5F636F756E7400A72E73796D626F6CA97365636F6E642E6B64B32E757365735F64796E616D69635F737461636BC2AB2E766770725F636F756E7403B12E766770725F7370696C6C5F636F756E7400AF2E7761766566726F6E745F73697A6520B92E776F726B67726F75705F70726F636573736F725F6D6F646501AD616D646873612E746172676574BA616D6467636E2D616D642D616D646873612D2D67667831313030AE616D646873612E76657273696F6E920102
        Type:            NT_AMDGPU_METADATA
  - Name:            .symtab
    Type:            SHT_SYMTAB
    Link:            .strtab
    AddressAlign:    0x8
  - Name:            .rela.text
    Type:            SHT_RELA
    Flags:           [ SHF_INFO_LINK ]
    Link:            .symtab
    AddressAlign:    0x8
    Info:            .text
    Relocations:
      - Offset:          0x14
        Symbol:          weights
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x1C
        Symbol:          weights
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x28
        Symbol:          .data
        Type:            R_AMDGPU_REL32_LO
        Addend:          20
      - Offset:          0x30
        Symbol:          .data
        Type:            R_AMDGPU_REL32_HI
        Addend:          28
      - Offset:          0x9C
        Symbol:          .text
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0xA4
        Symbol:          .text
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0xC8
        Symbol:          squares
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0xD0
        Symbol:          squares
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x218
        Symbol:          score
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x220
        Symbol:          score
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x24C
        Symbol:          .text
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x254
        Symbol:          .text
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x268
        Symbol:          counter_address
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x270
        Symbol:          counter_address
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x288
        Symbol:          zeros
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x290
        Symbol:          zeros
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x304
        Symbol:          score
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x30C
        Symbol:          score
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x350
        Symbol:          .text
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x358
        Symbol:          .text
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x36C
        Symbol:          counter_address
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x374
        Symbol:          counter_address
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x38C
        Symbol:          zeros
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x394
        Symbol:          zeros
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x468
        Symbol:          .L.str
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x470
        Symbol:          .L.str
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
      - Offset:          0x53C
        Symbol:          .L.str
        Type:            R_AMDGPU_REL32_LO
        Addend:          4
      - Offset:          0x544
        Symbol:          .L.str
        Type:            R_AMDGPU_REL32_HI
        Addend:          12
  - Name:            .rela.rodata
    Type:            SHT_RELA
    Flags:           [ SHF_INFO_LINK ]
    Link:            .symtab
    AddressAlign:    0x8
    Info:            .rodata
    Relocations:
      - Offset:          0x10
        Symbol:          first
        Type:            R_AMDGPU_REL64
        Addend:          16
      - Offset:          0x50
        Symbol:          second
        Type:            R_AMDGPU_REL64
        Addend:          16
  - Name:            .rela.data
    Type:            SHT_RELA
    Flags:           [ SHF_INFO_LINK ]
    Link:            .symtab
    AddressAlign:    0x8
    Info:            .data
    Relocations:
      - Offset:          0x8
        Symbol:          counter
        Type:            R_AMDGPU_ABS64
  - Name:            .llvm_addrsig
    Type:            SHT_LLVM_ADDRSIG
    Flags:           [ SHF_EXCLUDE ]
    Link:            .symtab
    AddressAlign:    0x1
    Symbols:         [ counter ]
  - Name:            .strtab
    Type:            SHT_STRTAB
    AddressAlign:    0x1
  - Type:            SectionHeaderTable
    Sections:
      - Name:            .strtab
      - Name:            .text
      - Name:            .rela.text
      - Name:            .rodata
      - Name:            .rela.rodata
      - Name:            .AMDGPU.gpr_maximums
      - Name:            .data
      - Name:            .rela.data
      - Name:            .bss
      - Name:            .rodata.cst16
      - Name:            .rodata.str1.1
      - Name:            .note.GNU-stack
      - Name:            .note
      - Name:            .llvm_addrsig
      - Name:            .symtab
Symbols:
  - Name:            .text
    StName:          0
    Type:            STT_SECTION
    Section:         .text
  - Name:            weigh
    Type:            STT_FUNC
    Section:         .text
    Size:            0x6C
  - Name:            weights
    Type:            STT_OBJECT
    Section:         .rodata.cst16
    Size:            0x10
  - Name:            calls
    Type:            STT_OBJECT
    Section:         .data
    Value:           0x10
    Size:            0x4
  - Name:            first.private_seg_size
    Index:           SHN_ABS
    Value:           0x10
  - Name:            first.num_agpr
    Index:           SHN_ABS
  - Name:            first.num_vgpr
    Index:           SHN_ABS
    Value:           0xA
  - Name:            first.has_dyn_sized_stack
    Index:           SHN_ABS
  - Name:            first.has_recursion
    Index:           SHN_ABS
  - Name:            .L.str
    Type:            STT_OBJECT
    Section:         .rodata.str1.1
    Size:            0x9
  - Name:            second.private_seg_size
    Index:           SHN_ABS
    Value:           0xA4
  - Name:            second.num_agpr
    Index:           SHN_ABS
  - Name:            second.num_vgpr
    Index:           SHN_ABS
    Value:           0x3
  - Name:            second.has_dyn_sized_stack
    Index:           SHN_ABS
  - Name:            second.has_recursion
    Index:           SHN_ABS
  - Name:            .data
    StName:          0
    Type:            STT_SECTION
    Section:         .data
  - Name:            score
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x6C
    Size:            0xAC
    Other:           [ STV_HIDDEN ]
  - Name:            squares
    Type:            STT_OBJECT
    Section:         .rodata
    Binding:         STB_GLOBAL
    Value:           0x80
    Size:            0x20
    Other:           [ STV_HIDDEN ]
  - Name:            first
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x200
    Size:            0xC0
    Other:           [ STV_PROTECTED ]
  - Name:            counter_address
    Type:            STT_OBJECT
    Section:         .data
    Binding:         STB_GLOBAL
    Value:           0x8
    Size:            0x8
    Other:           [ STV_HIDDEN ]
  - Name:            zeros
    Type:            STT_OBJECT
    Section:         .bss
    Binding:         STB_GLOBAL
    Size:            0x100
    Other:           [ STV_HIDDEN ]
  - Name:            first.kd
    Type:            STT_OBJECT
    Section:         .rodata
    Binding:         STB_GLOBAL
    Size:            0x40
    Other:           [ STV_PROTECTED ]
  - Name:            __clang_ocl_kern_imp_first
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x2C0
    Size:            0x130
    Other:           [ STV_PROTECTED ]
  - Name:            second
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x400
    Size:            0xB4
    Other:           [ STV_PROTECTED ]
  - Name:            second.kd
    Type:            STT_OBJECT
    Section:         .rodata
    Binding:         STB_GLOBAL
    Value:           0x40
    Size:            0x40
    Other:           [ STV_PROTECTED ]
  - Name:            __clang_ocl_kern_imp_second
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x4B4
    Size:            0xFC
    Other:           [ STV_PROTECTED ]
  - Name:            counter
    Type:            STT_OBJECT
    Section:         .data
    Binding:         STB_GLOBAL
    Size:            0x4
    Other:           [ STV_HIDDEN ]
...
