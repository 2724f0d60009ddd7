--- !pdb
Container:
  Header:
    Unsigned:        true
  Parts:
    - Name:            ILDN
      DebugName:
        DebugName:       pdb-slim.bin
    - Name:            HASH
      Hash:
        Digest:          CDFD1C9F6BAC26A125F32C96E8333CCF
    - Name:            SRCI
      SourceInfo:
        Names:
          Entries:
            - FileName:        tint.hlsl
        Contents:
          Header:
            AlignedSizeInBytes: 0
            Type:            Zlib
          Entries:
            - FileContent:     | # tint.hlsl
                // The source of tint.dxil:
                //   gpuobj dxc -T ps_6_0 -Qstrip_reflect tint.hlsl -Fo tint.dxil
                float main(float level : LEVEL) : SV_Target
                {
                    return level * 0.5;
                }
          Original:        |
            7801454D4B0AC23014EC3AA798A50AFD6C7451D775D58D58BA0DB57D6D23B129
            C9AB14C4F378010F682082030303F3FB44016FCF344535129C596C4B303D584D
            9C74ABD2B9F01E30CC8BB9DED0AD2DE20AB3930799213E3BB66A96967A4D2D87
            D2A89D467C32FF09D16BD330EE8D9A36416A7A90468EB2A88B72EBC5A5965563
            0762F114FE0D9678B1D32FB74396EC8FE225A2E80B31E536B2
        Args:
          Args:
            - { Arg: E, Value: main }
            - { Arg: T, Value: ps_6_0 }
            - { Arg: Zs }
            - { Arg: Fd, Value: pdb-slim.bin }
            - { Arg: Fo, Value: '/dev/null' }
    - Name:            STAT
      Program:
        MajorVersion:    6
        MinorVersion:    0
        ShaderKind:      Pixel
        Code:            |
          target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
          target triple = "dxil-ms-dx"

          declare void @main()

          ; Function Attrs: nounwind readnone
          declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #0

          ; Function Attrs: nounwind
          declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #1

          attributes #0 = { nounwind readnone }
          attributes #1 = { nounwind }

          !llvm.ident = !{!0}
          !dx.version = !{!1}
          !dx.valver = !{!2}
          !dx.shaderModel = !{!3}
          !dx.typeAnnotations = !{!4}
          !dx.viewIdState = !{!8}
          !dx.entryPoints = !{!9}
          !dx.counters = !{!17}

          !0 = !{!"dxc(private) 1.9.0.0 (private, 00000000)"}
          !1 = !{i32 1, i32 0}
          !2 = !{i32 0, i32 0}
          !3 = !{!"ps", i32 6, i32 0}
          !4 = !{i32 1, void ()* @main, !5}
          !5 = !{!6}
          !6 = !{i32 0, !7, !7}
          !7 = !{}
          !8 = !{[3 x i32] [i32 1, i32 1, i32 1]}
          !9 = !{void ()* @main, !"main", !10, null, null}
          !10 = !{!11, !15, null}
          !11 = !{!12}
          !12 = !{i32 0, !"LEVEL", i8 9, i8 0, !13, i8 2, i32 1, i8 1, i32 0, i8 0, !14}
          !13 = !{i32 0}
          !14 = !{i32 3, i32 1}
          !15 = !{!16}
          !16 = !{i32 0, !"SV_Target", i8 9, i8 16, !13, i8 0, i32 1, i8 1, i32 0, i8 0, !14}
          !17 = !{!"floats", i32 1, !"insts", i32 4, !"sig_ld", i32 1, !"sig_st", i32 1}
        Encoding:
          MetadataKinds:   [ dx.temp, dx.dbg.varlayout ]
    - Name:            VERS
      CompilerVersion:
        Major:           1
        Minor:           9
        CommitCount:     0
        CommitSha:       ''
        CustomVersionString: '1.9.0.0'
