--- !dxcontainer
Parts:
  - Name:            SFI0
    Flags:
      MinimumPrecision: true
  - Name:            ISG1
    Signature:
      Parameters:
        - { Name: SV_Position, Index: 0, SystemValue: Position, CompType: Float32, Register: 0, Mask: 15, ExclusiveMask: 15 }
        - { Name: TEXCOORD, Index: 0, CompType: Float32, Register: 1, Mask: 3, ExclusiveMask: 3 }
        - { Name: TEXCOORD, Index: 1, CompType: Float32, Register: 2, Mask: 3, ExclusiveMask: 3 }
        - { Name: COLOR, Index: 0, CompType: Float16, Register: 3, Mask: 7, ExclusiveMask: 7, MinPrecision: Float16 }
        - { Name: SV_CullDistance, Index: 0, SystemValue: CullDistance, CompType: Float32, Register: 4, Mask: 1, ExclusiveMask: 1 }
  - Name:            OSG1
    Signature:
      Parameters:
        - { Name: SV_Position, Index: 0, SystemValue: Position, CompType: Float32, Register: 0, Mask: 15, ExclusiveMask: 0 }
        - { Name: TEXCOORD, Index: 0, CompType: Float32, Register: 1, Mask: 3, ExclusiveMask: 12 }
        - { Name: TEXCOORD, Index: 1, CompType: Float32, Register: 2, Mask: 3, ExclusiveMask: 12 }
        - { Name: COLOR, Index: 0, CompType: Float16, Register: 3, Mask: 7, ExclusiveMask: 8, MinPrecision: Float16 }
        - { Name: SV_CullDistance, Index: 0, SystemValue: CullDistance, CompType: Float32, Register: 4, Mask: 1, ExclusiveMask: 14 }
  - Name:            PSG1
    Signature:
      Parameters:
        - { Name: SV_TessFactor, Index: 0, SystemValue: FinalTriEdgeTessfactor, CompType: Float32, Register: 0, Mask: 8, ExclusiveMask: 7 }
        - { Name: CENTER, Index: 0, CompType: Float32, Register: 0, Mask: 7, ExclusiveMask: 8 }
        - { Name: SV_TessFactor, Index: 1, SystemValue: FinalTriEdgeTessfactor, CompType: Float32, Register: 1, Mask: 8, ExclusiveMask: 7 }
        - { Name: SV_TessFactor, Index: 2, SystemValue: FinalTriEdgeTessfactor, CompType: Float32, Register: 2, Mask: 8, ExclusiveMask: 7 }
        - { Name: SV_InsideTessFactor, Index: 0, SystemValue: FinalTriInsideTessfactor, CompType: Float32, Register: 3, Mask: 1, ExclusiveMask: 14 }
      NameOrder:       [ SV_TessFactor, SV_InsideTessFactor, CENTER ]
  - Name:            PSV0
    PSVInfo:
      Version:         3
      ShaderStage:     Hull
      InputControlPointCount: 3
      OutputControlPointCount: 3
      TessellatorDomain: Tri
      TessellatorOutputPrimitive: TriangleCW
      SigPatchConstOrPrimVectors: 4
      SigInputVectors: 5
      SigOutputVectors: [ 5, 0, 0, 0 ]
      EntryName:       hullMain
      Resources:
        - { Type: CBV, Space: 0, LowerBound: 0, UpperBound: 0, Kind: CBuffer }
      SigInputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 4, Kind: Position, ComponentType: Float32, Interpolation: LinearNoperspective }
        - { Name: TEXCOORD, Indices: [ 0, 1 ], StartRow: 1, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: COLOR, Indices: [ 0 ], StartRow: 3, Cols: 3, ComponentType: Float16, Interpolation: Linear }
        - { Indices: [ 0 ], StartRow: 4, Cols: 1, Kind: CullDistance, ComponentType: Float32, Interpolation: Linear }
      SigOutputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 4, Kind: Position, ComponentType: Float32, Interpolation: LinearNoperspective }
        - { Name: TEXCOORD, Indices: [ 0, 1 ], StartRow: 1, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: COLOR, Indices: [ 0 ], StartRow: 3, Cols: 3, ComponentType: Float16, Interpolation: Linear }
        - { Indices: [ 0 ], StartRow: 4, Cols: 1, Kind: CullDistance, ComponentType: Float32, Interpolation: Linear }
      SigPatchOrPrimElements:
        - { Indices: [ 0, 1, 2 ], StartRow: 0, Cols: 1, StartCol: 3, Kind: TessFactor, ComponentType: Float32 }
        - { Indices: [ 0 ], StartRow: 3, Cols: 1, Kind: InsideTessFactor, ComponentType: Float32 }
        - { Name: CENTER, Indices: [ 0 ], StartRow: 0, Cols: 3, ComponentType: Float32 }
      InputOutputMap:
        - [ 0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x0, 0x0, 0x100, 0x200, 0x0, 0x0, 0x1000, 0x2000, 0x4000,
            0x0, 0x10000, 0x0, 0x0, 0x0 ]
      InputPatchMap:   [ 0x1, 0x2, 0x4, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x1, 0x2, 0x4, 0x0,
                         0x0, 0x0, 0x0, 0x0 ]
      NameLayout:      DXC
  - Name:            HASH
    Hash:            {}
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    0
      ShaderKind:      Hull
      Code:            |
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"

        %dx.types.Handle = type { i8* }
        %dx.types.CBufRet.f32 = type { float, float, float, float }
        %hostlayout.View = type { [2 x [4 x <4 x float>]], float }

        define void @"\01?patchMain@@YA?AUPatch@@V?$InputPatch@UVertex@@$02@@V?$OutputPatch@UVertex@@$02@@I@Z"() {
          %1 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)  ; CreateHandle(resourceClass,rangeId,index,nonUniformIndex)
          %2 = call i32 @dx.op.primitiveID.i32(i32 108)  ; PrimitiveID()
          %3 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %1, i32 8)  ; CBufferLoadLegacy(handle,regIndex)
          %4 = extractvalue %dx.types.CBufRet.f32 %3, 0
          %5 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 %2)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %6 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 %2)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %7 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2, i32 %2)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %8 = call half @dx.op.loadOutputControlPoint.f16(i32 103, i32 2, i32 0, i8 0, i32 2)  ; LoadOutputControlPoint(inputSigId,row,col,index)
          %9 = call half @dx.op.loadOutputControlPoint.f16(i32 103, i32 2, i32 0, i8 1, i32 2)  ; LoadOutputControlPoint(inputSigId,row,col,index)
          %10 = call half @dx.op.loadOutputControlPoint.f16(i32 103, i32 2, i32 0, i8 2, i32 2)  ; LoadOutputControlPoint(inputSigId,row,col,index)
          %11 = fpext half %8 to float
          %12 = fpext half %9 to float
          %13 = fpext half %10 to float
          %14 = fadd fast float %11, %5
          %15 = fadd fast float %12, %6
          %16 = fadd fast float %13, %7
          call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 0, i8 0, float %4)  ; StorePatchConstant(outputSigID,row,col,value)
          call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 1, i8 0, float %4)  ; StorePatchConstant(outputSigID,row,col,value)
          call void @dx.op.storePatchConstant.f32(i32 106, i32 0, i32 2, i8 0, float %4)  ; StorePatchConstant(outputSigID,row,col,value)
          call void @dx.op.storePatchConstant.f32(i32 106, i32 1, i32 0, i8 0, float %4)  ; StorePatchConstant(outputSigID,row,col,value)
          call void @dx.op.storePatchConstant.f32(i32 106, i32 2, i32 0, i8 0, float %14)  ; StorePatchConstant(outputSigID,row,col,value)
          call void @dx.op.storePatchConstant.f32(i32 106, i32 2, i32 0, i8 1, float %15)  ; StorePatchConstant(outputSigID,row,col,value)
          call void @dx.op.storePatchConstant.f32(i32 106, i32 2, i32 0, i8 2, float %16)  ; StorePatchConstant(outputSigID,row,col,value)
          ret void
        }

        define void @hullMain() {
          %1 = call i32 @dx.op.outputControlPointID.i32(i32 107)  ; OutputControlPointID()
          %2 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %3 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %4 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %5 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 3, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %2)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %3)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %4)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %5)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          %6 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %7 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 1, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float %6)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 1, float %7)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          %8 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 1, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %9 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 1, i8 1, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 1, i8 0, float %8)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 1, i8 1, float %9)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          %10 = call half @dx.op.loadInput.f16(i32 4, i32 2, i32 0, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %11 = call half @dx.op.loadInput.f16(i32 4, i32 2, i32 0, i8 1, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %12 = call half @dx.op.loadInput.f16(i32 4, i32 2, i32 0, i8 2, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 0, half %10)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 1, half %11)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 2, half %12)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          %13 = call float @dx.op.loadInput.f32(i32 4, i32 3, i32 0, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f32(i32 5, i32 3, i32 0, i8 0, float %13)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          ret void
        }

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.outputControlPointID.i32(i32) #0

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.primitiveID.i32(i32) #0

        ; Function Attrs: nounwind readnone
        declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #0

        ; Function Attrs: nounwind readnone
        declare half @dx.op.loadInput.f16(i32, i32, i32, i8, i32) #0

        ; Function Attrs: nounwind
        declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #1

        ; Function Attrs: nounwind
        declare void @dx.op.storeOutput.f16(i32, i32, i32, i8, half) #1

        ; Function Attrs: nounwind
        declare void @dx.op.storePatchConstant.f32(i32, i32, i32, i8, float) #1

        ; Function Attrs: nounwind readnone
        declare half @dx.op.loadOutputControlPoint.f16(i32, i32, i32, i8, i32) #0

        ; Function Attrs: nounwind readonly
        declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32) #2

        ; Function Attrs: nounwind readonly
        declare %dx.types.Handle @dx.op.createHandle(i32, i8, i32, i32, i1) #2

        attributes #0 = { nounwind readnone }
        attributes #1 = { nounwind }
        attributes #2 = { nounwind readonly }

        !llvm.ident = !{!0}
        !dx.version = !{!1}
        !dx.valver = !{!2}
        !dx.shaderModel = !{!3}
        !dx.resources = !{!4}
        !dx.viewIdState = !{!7}
        !dx.entryPoints = !{!8}

        !0 = !{!"dxc(private) 1.9.0.0 (private, 00000000)"}
        !1 = !{i32 1, i32 0}
        !2 = !{i32 1, i32 9}
        !3 = !{!"hs", i32 6, i32 0}
        !4 = !{null, null, !5, null}
        !5 = !{!6}
        !6 = !{i32 0, %hostlayout.View* undef, !"", i32 0, i32 0, i32 1, i32 132, null}
        !7 = !{[37 x i32] [i32 17, i32 17, i32 1, i32 2, i32 4, i32 8, i32 16, i32 32, i32 0, i32 0, i32 256, i32 512, i32 0, i32 0, i32 4096, i32 8192, i32 16384, i32 0, i32 65536, i32 13, i32 1, i32 2, i32 4, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 1, i32 2, i32 4, i32 0, i32 0]}
        !8 = !{void ()* @hullMain, !"hullMain", !9, !4, !26}
        !9 = !{!10, !10, !21}
        !10 = !{!11, !14, !17, !19}
        !11 = !{i32 0, !"SV_Position", i8 9, i8 3, !12, i8 4, i32 1, i8 4, i32 0, i8 0, !13}
        !12 = !{i32 0}
        !13 = !{i32 3, i32 15}
        !14 = !{i32 1, !"TEXCOORD", i8 9, i8 0, !15, i8 2, i32 2, i8 2, i32 1, i8 0, !16}
        !15 = !{i32 0, i32 1}
        !16 = !{i32 3, i32 3}
        !17 = !{i32 2, !"COLOR", i8 8, i8 0, !12, i8 2, i32 1, i8 3, i32 3, i8 0, !18}
        !18 = !{i32 3, i32 7}
        !19 = !{i32 3, !"SV_CullDistance", i8 9, i8 7, !12, i8 2, i32 1, i8 1, i32 4, i8 0, !20}
        !20 = !{i32 3, i32 1}
        !21 = !{!22, !24, !25}
        !22 = !{i32 0, !"SV_TessFactor", i8 9, i8 25, !23, i8 0, i32 3, i8 1, i32 0, i8 3, !20}
        !23 = !{i32 0, i32 1, i32 2}
        !24 = !{i32 1, !"SV_InsideTessFactor", i8 9, i8 26, !12, i8 0, i32 1, i8 1, i32 3, i8 0, !20}
        !25 = !{i32 2, !"CENTER", i8 9, i8 0, !12, i8 0, i32 1, i8 3, i32 0, i8 0, !18}
        !26 = !{i32 0, i64 32, i32 3, !27}
        !27 = !{void ()* @"\01?patchMain@@YA?AUPatch@@V?$InputPatch@UVertex@@$02@@V?$OutputPatch@UVertex@@$02@@I@Z", i32 3, i32 3, i32 2, i32 3, i32 3, float 6.400000e+01}
      Encoding:
        MetadataKinds:   [ dx.temp, dx.dbg.varlayout ]
