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
        - { Name: SV_PrimitiveID, Index: 0, SystemValue: PrimitiveID, CompType: UInt32, Register: -1, Mask: 1, ExclusiveMask: 0 }
  - Name:            OSG1
    Signature:
      Parameters:
        - { Name: SV_Position, Index: 0, SystemValue: Position, CompType: Float32, Register: 0, Mask: 15, ExclusiveMask: 0 }
        - { Name: TEXCOORD, Index: 0, CompType: Float32, Register: 1, Mask: 3, ExclusiveMask: 12 }
        - { Name: TEXCOORD, Index: 1, CompType: Float32, Register: 2, Mask: 3, ExclusiveMask: 12 }
        - { Name: COLOR, Index: 0, CompType: Float16, Register: 3, Mask: 7, ExclusiveMask: 8, MinPrecision: Float16 }
        - { Name: SV_CullDistance, Index: 0, SystemValue: CullDistance, CompType: Float32, Register: 4, Mask: 1, ExclusiveMask: 14 }
        - { Stream: 1, Name: MARK, Index: 0, CompType: Float32, Register: 0, Mask: 1, ExclusiveMask: 14 }
  - Name:            PSV0
    PSVInfo:
      Version:         3
      ShaderStage:     Geometry
      InputPrimitive:  Triangle
      OutputTopology:  PointList
      OutputStreamMask: 3
      OutputPositionPresent: 1
      MaxVertexCount:  3
      SigInputVectors: 5
      SigOutputVectors: [ 5, 1, 0, 0 ]
      EntryName:       geometryMain
      SigInputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 4, Kind: Position, ComponentType: Float32, Interpolation: LinearNoperspective }
        - { Name: TEXCOORD, Indices: [ 0, 1 ], StartRow: 1, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: COLOR, Indices: [ 0 ], StartRow: 3, Cols: 3, ComponentType: Float16, Interpolation: Linear }
        - { Indices: [ 0 ], StartRow: 4, Cols: 1, Kind: CullDistance, ComponentType: Float32, Interpolation: Linear }
        - { Indices: [ 0 ], StartRow: 0, Cols: 1, Allocated: false, Kind: PrimitiveID, ComponentType: UInt32 }
      SigOutputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 4, Kind: Position, ComponentType: Float32, Interpolation: LinearNoperspective }
        - { Name: TEXCOORD, Indices: [ 0, 1 ], StartRow: 1, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: COLOR, Indices: [ 0 ], StartRow: 3, Cols: 3, ComponentType: Float16, Interpolation: Linear }
        - { Indices: [ 0 ], StartRow: 4, Cols: 1, Kind: CullDistance, ComponentType: Float32, Interpolation: Linear }
        - { Name: MARK, Indices: [ 0 ], StartRow: 0, Cols: 1, ComponentType: Float32, Interpolation: Linear, Stream: 1 }
      InputOutputMap:
        - [ 0x1, 0x2, 0x4, 0x8, 0x10, 0x20, 0x0, 0x0, 0x100, 0x200, 0x0, 0x0, 0x1000, 0x2000, 0x4000,
            0x0, 0x10000, 0x0, 0x0, 0x0 ]
        - [ 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0,
            0x0, 0x0 ]
      NameLayout:      DXC
  - Name:            HASH
    Hash:            {}
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    0
      ShaderKind:      Geometry
      Code:            |
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"

        define void @geometryMain() {
          %1 = call i32 @dx.op.gsInstanceID.i32(i32 100)  ; GSInstanceID()
          %2 = call i32 @dx.op.primitiveID.i32(i32 108)  ; PrimitiveID()
          %3 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %4 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %5 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %6 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 3, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %3)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %4)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %5)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %6)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          %7 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %8 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 1, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float %7)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 1, float %8)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          %9 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 1, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %10 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 1, i8 1, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 1, i8 0, float %9)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 1, i8 1, float %10)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          %11 = call half @dx.op.loadInput.f16(i32 4, i32 2, i32 0, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %12 = call half @dx.op.loadInput.f16(i32 4, i32 2, i32 0, i8 1, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %13 = call half @dx.op.loadInput.f16(i32 4, i32 2, i32 0, i8 2, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 0, half %11)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 1, half %12)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 2, half %13)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          %14 = call float @dx.op.loadInput.f32(i32 4, i32 3, i32 0, i8 0, i32 %1)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          call void @dx.op.storeOutput.f32(i32 5, i32 3, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.emitStream(i32 97, i8 0)  ; EmitStream(streamId)
          call void @dx.op.cutStream(i32 98, i8 0)  ; CutStream(streamId)
          %15 = uitofp i32 %2 to float
          call void @dx.op.storeOutput.f32(i32 5, i32 4, i32 0, i8 0, float %15)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.emitStream(i32 97, i8 1)  ; EmitStream(streamId)
          ret void
        }

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.primitiveID.i32(i32) #0

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.gsInstanceID.i32(i32) #0

        ; Function Attrs: nounwind readnone
        declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #0

        ; Function Attrs: nounwind readnone
        declare half @dx.op.loadInput.f16(i32, i32, i32, i8, i32) #0

        ; Function Attrs: nounwind
        declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #1

        ; Function Attrs: nounwind
        declare void @dx.op.storeOutput.f16(i32, i32, i32, i8, half) #1

        ; Function Attrs: nounwind
        declare void @dx.op.cutStream(i32, i8) #1

        ; Function Attrs: nounwind
        declare void @dx.op.emitStream(i32, i8) #1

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
        !3 = !{!"gs", i32 6, i32 0}
        !4 = !{[39 x i32] [i32 17, i32 17, i32 1, i32 2, i32 4, i32 8, i32 16, i32 32, i32 0, i32 0, i32 256, i32 512, i32 0, i32 0, i32 4096, i32 8192, i32 16384, i32 0, i32 65536, i32 1, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0]}
        !5 = !{void ()* @geometryMain, !"geometryMain", !6, null, !22}
        !6 = !{!7, !19, null}
        !7 = !{!8, !11, !14, !16, !18}
        !8 = !{i32 0, !"SV_Position", i8 9, i8 3, !9, i8 4, i32 1, i8 4, i32 0, i8 0, !10}
        !9 = !{i32 0}
        !10 = !{i32 3, i32 15}
        !11 = !{i32 1, !"TEXCOORD", i8 9, i8 0, !12, i8 2, i32 2, i8 2, i32 1, i8 0, !13}
        !12 = !{i32 0, i32 1}
        !13 = !{i32 3, i32 3}
        !14 = !{i32 2, !"COLOR", i8 8, i8 0, !9, i8 2, i32 1, i8 3, i32 3, i8 0, !15}
        !15 = !{i32 3, i32 7}
        !16 = !{i32 3, !"SV_CullDistance", i8 9, i8 7, !9, i8 2, i32 1, i8 1, i32 4, i8 0, !17}
        !17 = !{i32 3, i32 1}
        !18 = !{i32 4, !"SV_PrimitiveID", i8 5, i8 10, !9, i8 0, i32 1, i8 1, i32 -1, i8 -1, null}
        !19 = !{!8, !11, !14, !16, !20}
        !20 = !{i32 4, !"MARK", i8 9, i8 0, !9, i8 2, i32 1, i8 1, i32 0, i8 0, !21}
        !21 = !{i32 0, i32 1, i32 3, i32 1}
        !22 = !{i32 0, i64 32, i32 1, !23}
        !23 = !{i32 3, i32 3, i32 3, i32 1, i32 2}
      Encoding:
        MetadataKinds:   [ dx.temp, dx.dbg.varlayout ]
