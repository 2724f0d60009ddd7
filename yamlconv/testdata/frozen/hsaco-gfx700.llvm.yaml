--- !ELF
FileHeader:
  Class:           ELFCLASS64
  Data:            ELFDATA2LSB
  OSABI:           ELFOSABI_AMDGPU_HSA
  ABIVersion:      0x2
  Type:            ET_DYN
  Machine:         EM_AMDGPU
  Flags:           [ EF_AMDGPU_MACH_AMDGCN_GFX700, EF_AMDGPU_FEATURE_XNACK_UNSUPPORTED_V4, 
                     EF_AMDGPU_FEATURE_SRAMECC_UNSUPPORTED_V4 ]
ProgramHeaders:
  - Type:            PT_PHDR
    Flags:           [ PF_R ]
    VAddr:           0x40
    Align:           0x8
    FileSize:        0x1C0
    MemSize:         0x1C0
    Offset:          0x40
  - Type:            PT_LOAD
    Flags:           [ PF_R ]
    FirstSec:        .note
    LastSec:         .rodata
    Align:           0x1000
    Offset:          0x0
  - Type:            PT_LOAD
    Flags:           [ PF_X, PF_R ]
    FirstSec:        .text
    LastSec:         .text
    VAddr:           0x1500
    Align:           0x1000
    Offset:          0x500
  - Type:            PT_LOAD
    Flags:           [ PF_W, PF_R ]
    FirstSec:        .dynamic
    LastSec:         .relro_padding
    VAddr:           0x2570
    Align:           0x1000
    Offset:          0x570
  - Type:            PT_DYNAMIC
    Flags:           [ PF_W, PF_R ]
    FirstSec:        .dynamic
    LastSec:         .dynamic
    VAddr:           0x2570
    Offset:          0x570
  - Type:            PT_GNU_RELRO
    Flags:           [ PF_R ]
    FirstSec:        .dynamic
    LastSec:         .relro_padding
    VAddr:           0x2570
    Align:           0x1
    Offset:          0x570
  - Type:            PT_GNU_STACK
    Flags:           [ PF_W, PF_R ]
    Align:           0x0
    Offset:          0x0
  - Type:            PT_NOTE
    Flags:           [ PF_R ]
    FirstSec:        .note
    LastSec:         .note
    VAddr:           0x200
    Offset:          0x200
Sections:
  - Name:            .note
    Type:            SHT_NOTE
    Flags:           [ SHF_ALLOC ]
    Address:         0x200
    AddressAlign:    0x4
    Notes:
      - Name:            AMDGPU
        Desc:            83AE616D646873612E6B65726E656C73918FA52E617267739185AE2E616464726573735F7370616365A6676C6F62616CA72E6F666673657400A52E73697A6508AA2E747970655F6E616D65A6666C6F61742AAB2E76616C75655F6B696E64AD676C6F62616C5F627566666572B92E67726F75705F7365676D656E745F66697865645F73697A6500B62E6B65726E6172675F7365676D656E745F616C69676E08B52E6B65726E6172675F7365676D656E745F73697A6508A92E6C616E6775616765A84F70656E434C2043B12E6C616E67756167655F76657273696F6E920200B82E6D61785F666C61745F776F726B67726F75705F73697A65CD0100A52E6E616D65A57477696365BB2E707269766174655F7365676D656E745F66697865645F73697A6500AB2E736770725F636F756E7408B12E736770725F7370696C6C5F636F756E7400A72E73796D626F6CA874776963652E6B64AB2E766770725F636F756E7403B12E766770725F7370696C6C5F636F756E7400AF2E7761766566726F6E745F73697A6540AD616D646873612E746172676574B9616D6467636E2D616D642D616D646873612D2D676678373030AE616D646873612E76657273696F6E920101
        Type:            NT_AMDGPU_METADATA
  - Name:            .dynsym
    Type:            SHT_DYNSYM
    Flags:           [ SHF_ALLOC ]
    Address:         0x3D8
    Link:            .dynstr
    AddressAlign:    0x8
  - Name:            .gnu.hash
    Type:            SHT_GNU_HASH
    Flags:           [ SHF_ALLOC ]
    Address:         0x438
    Link:            .dynsym
    AddressAlign:    0x8
    Header:
      SymNdx:          0x1
      Shift2:          0x1A
    BloomFilter:     [ 0x4010002000080012 ]
    HashBuckets:     [ 0x1 ]
    HashValues:      [ 0x10752780, 0x4DFF55BE, 0x969E6575 ]
  - Name:            .hash
    Type:            SHT_HASH
    Flags:           [ SHF_ALLOC ]
    Address:         0x460
    Link:            .dynsym
    AddressAlign:    0x4
    Bucket:          [ 2, 3, 0, 0 ]
    Chain:           [ 0, 0, 0, 1 ]
  - Name:            .dynstr
    Type:            SHT_STRTAB
    Flags:           [ SHF_ALLOC ]
    Address:         0x488
    AddressAlign:    0x1
    Packing:         InOrder
  - Name:            .rodata
    Type:            SHT_PROGBITS
    Flags:           [ SHF_ALLOC ]
    Address:         0x4C0
    AddressAlign:    0x40
    Content:         0000000000000000080000000000000040100000000000000000000000000000000000000000000000000000000000000000AC008C0000000900000000000000
  - Name:            .text
    Type:            SHT_PROGBITS
    Flags:           [ SHF_ALLOC, SHF_EXECINSTR ]
    Address:         0x1500
    AddressAlign:    0x100
    Content:         000540C0820000347F008CBF0102027E0000004A80020250000030DC00000002700F8CBF02050406000070DC00020000000081BF00008CBFFF3E0436FF030000820404340005004A80020250000030DC00000002700F8CBF02050406000070DC00020000700F8CBF1E2080BE
  - Name:            .dynamic
    Type:            SHT_DYNAMIC
    Flags:           [ SHF_WRITE, SHF_ALLOC ]
    Address:         0x2570
    Link:            .dynstr
    AddressAlign:    0x8
    Entries:
      - Tag:             DT_SYMTAB
        Value:           0x3D8
      - Tag:             DT_SYMENT
        Value:           0x18
      - Tag:             DT_STRTAB
        Value:           0x488
      - Tag:             DT_STRSZ
        Value:           0x2B
      - Tag:             DT_GNU_HASH
        Value:           0x438
      - Tag:             DT_HASH
        Value:           0x460
      - Tag:             DT_NULL
        Value:           0x0
  - Name:            .relro_padding
    Type:            SHT_NOBITS
    Flags:           [ SHF_WRITE, SHF_ALLOC ]
    Address:         0x25E0
    AddressAlign:    0x1
    Size:            0xA20
  - Name:            .AMDGPU.gpr_maximums
    Type:            SHT_PROGBITS
    AddressAlign:    0x1
  - Name:            .comment
    Type:            SHT_PROGBITS
    Flags:           [ SHF_MERGE, SHF_STRINGS ]
    AddressAlign:    0x1
    EntSize:         0x1
    Content:         4C696E6B65723A2044656269616E204C4C442032322E312E3800
  - Name:            .symtab
    Type:            SHT_SYMTAB
    Link:            .strtab
    AddressAlign:    0x8
  - Name:            .shstrtab
    Type:            SHT_STRTAB
    AddressAlign:    0x1
    Packing:         InOrder
  - Name:            .strtab
    Type:            SHT_STRTAB
    AddressAlign:    0x1
    Strings:
      - twice.private_seg_size
      - twice.num_agpr
      - twice.num_vgpr
      - twice.numbered_sgpr
      - twice.uses_vcc
      - twice.uses_flat_scratch
      - twice.has_dyn_sized_stack
      - twice.has_recursion
      - twice
      - twice.kd
      - __clang_ocl_kern_imp_twice
      - _DYNAMIC
Symbols:
  - Name:            twice.private_seg_size
    Index:           SHN_ABS
  - Name:            twice.num_agpr
    Index:           SHN_ABS
  - Name:            twice.num_vgpr
    Index:           SHN_ABS
    Value:           0x3
  - Name:            twice.numbered_sgpr
    Index:           SHN_ABS
    Value:           0x6
  - Name:            twice.uses_vcc
    Index:           SHN_ABS
    Value:           0x1
  - Name:            twice.uses_flat_scratch
    Index:           SHN_ABS
  - Name:            twice.has_dyn_sized_stack
    Index:           SHN_ABS
  - Name:            twice.has_recursion
    Index:           SHN_ABS
  - Name:            _DYNAMIC
    Section:         .dynamic
    Value:           0x2570
    Other:           [ STV_HIDDEN ]
  - Name:            twice
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x1500
    Size:            0x34
    Other:           [ STV_PROTECTED ]
  - Name:            twice.kd
    Type:            STT_OBJECT
    Section:         .rodata
    Binding:         STB_GLOBAL
    Value:           0x4C0
    Size:            0x40
    Other:           [ STV_PROTECTED ]
  - Name:            __clang_ocl_kern_imp_twice
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x1534
    Size:            0x38
    Other:           [ STV_PROTECTED ]
DynamicSymbols:
  - Name:            twice
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x1500
    Size:            0x34
    Other:           [ STV_PROTECTED ]
  - Name:            twice.kd
    Type:            STT_OBJECT
    Section:         .rodata
    Binding:         STB_GLOBAL
    Value:           0x4C0
    Size:            0x40
    Other:           [ STV_PROTECTED ]
  - Name:            __clang_ocl_kern_imp_twice
    Type:            STT_FUNC
    Section:         .text
    Binding:         STB_GLOBAL
    Value:           0x1534
    Size:            0x38
    Other:           [ STV_PROTECTED ]
...
