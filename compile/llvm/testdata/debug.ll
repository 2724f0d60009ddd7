target triple = "dxil-ms-dx"

define float @scale(float %x) {
  call void @llvm.dbg.value(metadata float %y, i64 0, metadata !11, metadata !12), !dbg !13 ; line:4 col:9
  %y = fmul fast ninf nsz arcp float %x, 2.000000e+00, !dbg !13 ; line:4 col:9
  fence singlethread acquire, !dbg !15 ; line:2 col:1
  ret float %y, !dbg !13 ; line:4 col:9
}

declare void @llvm.dbg.value(metadata, i64, metadata, metadata)

!llvm.dbg.cu = !{!0}

!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, producer: "test", isOptimized: false, runtimeVersion: 0, emissionKind: 1, retainedTypes: !2, subprograms: !9)
!1 = !DIFile(filename: "scale.hlsl", directory: "")
!2 = !{!3}
!3 = !DICompositeType(tag: DW_TAG_class_type, name: "S", file: !1, line: 1, size: 64, align: 32, elements: !4)
!4 = !{!5, !7, !8}
!5 = !DIDerivedType(tag: DW_TAG_member, name: "x", scope: !3, baseType: !6, size: 32, offset: 32, flags: DIFlagPublic | DIFlagArtificial)
!6 = !DIBasicType(name: "float", size: 32, align: 32, encoding: DW_ATE_float)
!7 = !DISubrange(count: -1, lowerBound: -2)
!8 = !DIEnumerator(name: "Least", value: -9223372036854775808)
!9 = !{!10}
!10 = !DISubprogram(name: "scale", scope: !1, file: !1, line: 3, isLocal: false, isDefinition: true, isOptimized: false, function: float (float)* @scale)
!11 = !DILocalVariable(tag: DW_TAG_auto_variable, name: "y", scope: !10, line: 4, type: !6)
!12 = !DIExpression(DW_OP_bit_piece, 6, 34)
!13 = !DILocation(line: 4, column: 9, scope: !14)
!14 = distinct !DILexicalBlock(scope: !10, file: !1, line: 3, column: 22)
!15 = !DILocation(line: 2, column: 1, scope: !10, inlinedAt: !16)
!16 = distinct !DILocation(line: 5, scope: !14)
