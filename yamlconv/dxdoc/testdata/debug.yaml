--- !pdb
Container:
  Header:
    Unsigned:        true
  Parts:
    - Name:            ILDN
      DebugName:
        DebugName:       shader.pdb
    - Name:            HASH
      Hash:
        Digest:          00112233445566778899AABBCCDDEEFF
    - Name:            SRCI
      SourceInfo:
        Names:
          Entries:
            - FileName:        main.hlsl
            - FileName:        common.hlsli
        Contents:
          Header:
            Type:            Zlib
          Entries:
            - FileContent:     | # main.hlsl
                #include "common.hlsli"
                float main() : SV_Target { return GAIN; }
            - FileContent:     "\
                #define GAIN 2\r\n" # common.hlsli
        Args:
          Args:
            - { Arg: T, Value: ps_6_0 }
            - { Arg: Zs }
            - { Value: main.hlsl }
Streams:
  - Index:           7
    Content:         CAFE
