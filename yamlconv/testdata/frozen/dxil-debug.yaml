--- !dxcontainer
Parts:
  - Name:            SFI0
    Flags:           {}
  - Name:            ISG1
    Signature:
      Parameters:
        - { Name: LEVEL, Index: 0, CompType: Float32, Register: 0, Mask: 1, ExclusiveMask: 1 }
  - Name:            OSG1
    Signature:
      Parameters:
        - { Name: SV_Target, Index: 0, SystemValue: Target, CompType: Float32, Register: 0, Mask: 1, ExclusiveMask: 14 }
  - Name:            PSV0
    PSVInfo:
      Version:         3
      ShaderStage:     Pixel
      SigInputVectors: 1
      SigOutputVectors: [ 1, 0, 0, 0 ]
      EntryName:       main
      SigInputElements:
        - { Name: LEVEL, Indices: [ 0 ], StartRow: 0, Cols: 1, ComponentType: Float32, Interpolation: Linear }
      SigOutputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 1, Kind: Target, ComponentType: Float32 }
      InputOutputMap:
        - [ 0x1, 0x0, 0x0, 0x0 ]
      NameLayout:      DXC
  - Name:            ILDB
    Program:
      MajorVersion:    6
      MinorVersion:    0
      ShaderKind:      Pixel
      Code:            |
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"

        define void @main() {
          %1 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef), !dbg !29 ; line:3 col:18  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @llvm.dbg.value(metadata float %1, i64 0, metadata !30, metadata !31), !dbg !29 ; line:3 col:18
          %2 = fmul fast float %1, 5.000000e-01, !dbg !32 ; line:5 col:18
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %2), !dbg !33 ; line:5 col:5  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          ret void, !dbg !33 ; line:5 col:5
        }

        ; Function Attrs: nounwind readnone
        declare void @llvm.dbg.value(metadata, i64, metadata, metadata) #0

        ; Function Attrs: nounwind readnone
        declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #0

        ; Function Attrs: nounwind
        declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #1

        attributes #0 = { nounwind readnone }
        attributes #1 = { nounwind }

        !llvm.dbg.cu = !{!0}
        !llvm.module.flags = !{!8, !9}
        !llvm.ident = !{!10}
        !dx.source.contents = !{!11}
        !dx.source.defines = !{!2}
        !dx.source.mainFileName = !{!12}
        !dx.source.args = !{!13}
        !dx.version = !{!14}
        !dx.valver = !{!15}
        !dx.shaderModel = !{!16}
        !dx.typeAnnotations = !{!17}
        !dx.viewIdState = !{!20}
        !dx.entryPoints = !{!21}

        !0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, producer: "dxc(private) 1.9.0.0 (private, 00000000)", isOptimized: false, runtimeVersion: 0, emissionKind: 1, enums: !2, subprograms: !3)
        !1 = !DIFile(filename: "tint.hlsl", directory: "")
        !2 = !{}
        !3 = !{!4}
        !4 = !DISubprogram(name: "main", scope: !1, file: !1, line: 3, type: !5, isLocal: false, isDefinition: true, scopeLine: 4, flags: DIFlagPrototyped, isOptimized: false, function: void ()* @main)
        !5 = !DISubroutineType(types: !6)
        !6 = !{!7, !7}
        !7 = !DIBasicType(name: "float", size: 32, align: 32, encoding: DW_ATE_float)
        !8 = !{i32 2, !"Dwarf Version", i32 4}
        !9 = !{i32 2, !"Debug Info Version", i32 3}
        !10 = !{!"dxc(private) 1.9.0.0 (private, 00000000)"}
        !11 = !{!"tint.hlsl", !"// The source of tint.dxil:\0A//   gpuobj dxc -T ps_6_0 -Qstrip_reflect tint.hlsl -Fo tint.dxil\0Afloat main(float level : LEVEL) : SV_Target\0A{\0A    return level * 0.5;\0A}\0A"}
        !12 = !{!"tint.hlsl"}
        !13 = !{!"-E", !"main", !"-T", !"ps_6_0", !"-Zi", !"-Qembed_debug", !"-Fo", !"dxil-debug.bin"}
        !14 = !{i32 1, i32 0}
        !15 = !{i32 1, i32 9}
        !16 = !{!"ps", i32 6, i32 0}
        !17 = !{i32 1, void ()* @main, !18}
        !18 = !{!19}
        !19 = !{i32 0, !2, !2}
        !20 = !{[3 x i32] [i32 1, i32 1, i32 1]}
        !21 = !{void ()* @main, !"main", !22, null, null}
        !22 = !{!23, !27, null}
        !23 = !{!24}
        !24 = !{i32 0, !"LEVEL", i8 9, i8 0, !25, i8 2, i32 1, i8 1, i32 0, i8 0, !26}
        !25 = !{i32 0}
        !26 = !{i32 3, i32 1}
        !27 = !{!28}
        !28 = !{i32 0, !"SV_Target", i8 9, i8 16, !25, i8 0, i32 1, i8 1, i32 0, i8 0, !26}
        !29 = !DILocation(line: 3, column: 18, scope: !4)
        !30 = !DILocalVariable(tag: DW_TAG_arg_variable, name: "level", arg: 1, scope: !4, file: !1, line: 3, type: !7)
        !31 = !DIExpression()
        !32 = !DILocation(line: 5, column: 18, scope: !4)
        !33 = !DILocation(line: 5, column: 5, scope: !4)
      Encoding:
        MetadataKinds:   [ dx.temp, dx.dbg.varlayout ]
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
  - Name:            ILDN
    DebugName:
      DebugName:       cdfd1c9f6bac26a125f32c96e8333ccf.pdb
  - Name:            HASH
    Hash:            {}
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    0
      ShaderKind:      Pixel
      Code:            |
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"

        define void @main() {
          %1 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %2 = fmul fast float %1, 5.000000e-01
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %2)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          ret void
        }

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
        !dx.viewIdState = !{!4}
        !dx.entryPoints = !{!5}

        !0 = !{!"dxc(private) 1.9.0.0 (private, 00000000)"}
        !1 = !{i32 1, i32 0}
        !2 = !{i32 1, i32 9}
        !3 = !{!"ps", i32 6, i32 0}
        !4 = !{[3 x i32] [i32 1, i32 1, i32 1]}
        !5 = !{void ()* @main, !"main", !6, null, null}
        !6 = !{!7, !11, null}
        !7 = !{!8}
        !8 = !{i32 0, !"LEVEL", i8 9, i8 0, !9, i8 2, i32 1, i8 1, i32 0, i8 0, !10}
        !9 = !{i32 0}
        !10 = !{i32 3, i32 1}
        !11 = !{!12}
        !12 = !{i32 0, !"SV_Target", i8 9, i8 16, !9, i8 0, i32 1, i8 1, i32 0, i8 0, !10}
      Encoding:
        MetadataKinds:   [ dx.temp, dx.dbg.varlayout ]
