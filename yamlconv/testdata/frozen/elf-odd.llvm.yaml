--- !ELF
FileHeader: { Class: ELFCLASS64, Data: ELFDATA2LSB, Type: ET_DYN, Machine: EM_X86_64, EPhEntSize: 56, EPhNum: 1, EPhOff: 64, EShEntSize: 64, EShNum: 3, EShOff: 0x200, EShStrNdx: 1 }
ProgramHeaders: [ { Type: PT_LOAD, VAddr: 0x1000, PAddr: 0x2000 } ]
Sections:
  - { Name: .a, Type: SHT_PROGBITS, ContentArray: [ 1, 2 ], ShAddrAlign: 3, ShFlags: 4, ShName: 5, ShOffset: 6, ShSize: 7, ShType: SHT_NOTE }
  - { Type: Fill, Pattern: AABB, Size: 5 }
  - { Name: .deplibs, Type: SHT_LLVM_DEPENDENT_LIBRARIES, Libraries: [ m ] }
  - { Name: .group, Type: SHT_GROUP, Members: [ { SectionOrType: GRP_COMDAT }, { SectionOrType: .a } ] }
DWARF:
  debug_str: [ one, two ]
  debug_ranges: [ { AddrSize: 8, Entries: [ { LowOffset: 1, HighOffset: 2 } ] } ]
  debug_aranges: [ { Version: 2, CuOffset: 0, Descriptors: [ { Address: 16, Length: 4 } ] } ]
  debug_addr: [ { Version: 5, AddressSize: 8, Entries: [ { Address: 16 } ] } ]
