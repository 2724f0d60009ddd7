--- !dxcontainer
Parts:
  - Name:            SFI0
    Flags:           {}
  - Name:            ISG1
    Signature:
      Parameters:      []
  - Name:            OSG1
    Signature:
      Parameters:
        - { Name: SV_Position, Index: 0, SystemValue: Position, CompType: Float32, Register: 0, Mask: 15, ExclusiveMask: 0 }
        - { Name: FRAME, Index: 0, CompType: Float32, Register: 1, Mask: 3, ExclusiveMask: 12 }
        - { Name: FRAME, Index: 1, CompType: Float32, Register: 2, Mask: 3, ExclusiveMask: 12 }
  - Name:            PSG1
    Signature:
      Parameters:
        - { Name: SV_ShadingRate, Index: 0, SystemValue: ShadingRate, CompType: UInt32, Register: 0, Mask: 1, ExclusiveMask: 14 }
        - { Name: SV_CullPrimitive, Index: 0, SystemValue: CullPrimitive, CompType: UInt32, Register: -1, Mask: 1, ExclusiveMask: 14 }
      NameOrder:       [ SV_CullPrimitive, SV_ShadingRate ]
  - Name:            PSV0
    PSVInfo:
      Version:         3
      ShaderStage:     Mesh
      GroupSharedBytesUsed: 0
      PayloadSizeInBytes: 60
      MaxOutputVertices: 32
      MaxOutputPrimitives: 16
      SigPrimVectors:  1
      MeshOutputTopology: Triangle
      SigOutputVectors: [ 3, 0, 0, 0 ]
      NumThreadsX:     32
      NumThreadsY:     1
      NumThreadsZ:     1
      EntryName:       meshMain
      SigOutputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 4, Kind: Position, ComponentType: Float32, Interpolation: LinearNoperspective }
        - { Name: FRAME, Indices: [ 0, 1 ], StartRow: 1, Cols: 2, ComponentType: Float32, Interpolation: Linear }
      SigPatchOrPrimElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 1, Allocated: false, Kind: CullPrimitive, ComponentType: UInt32, Interpolation: Constant }
        - { Indices: [ 0 ], StartRow: 0, Cols: 1, Kind: ShadingRate, ComponentType: UInt32, Interpolation: Constant }
      NameLayout:      DXC
  - Name:            HASH
    Hash:            {}
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    6
      ShaderKind:      Mesh
      Code:            |
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"

        %struct.Payload.0 = type { i32, [4 x [3 x float]], [2 x i32] }

        define void @meshMain() {
          %1 = call i32 @dx.op.flattenedThreadIdInGroup.i32(i32 96)  ; FlattenedThreadIdInGroup()
          %2 = call %struct.Payload.0* @dx.op.getMeshPayload.struct.Payload.0(i32 170)  ; GetMeshPayload()
          %3 = getelementptr %struct.Payload.0, %struct.Payload.0* %2, i32 0, i32 0
          %4 = load i32, i32* %3, align 4, !tbaa !21
          call void @dx.op.setMeshOutputCounts(i32 168, i32 32, i32 %4)  ; SetMeshOutputCounts(numVertices,numPrimitives)
          %5 = getelementptr inbounds %struct.Payload.0, %struct.Payload.0* %2, i32 0, i32 1, i32 %1, i32 0
          %6 = load float, float* %5, align 4
          %7 = getelementptr inbounds %struct.Payload.0, %struct.Payload.0* %2, i32 0, i32 1, i32 %1, i32 1
          %8 = load float, float* %7, align 4
          %9 = getelementptr inbounds %struct.Payload.0, %struct.Payload.0* %2, i32 0, i32 1, i32 %1, i32 2
          %10 = load float, float* %9, align 4
          call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 0, float %6, i32 %1)  ; StoreVertexOutput(outputSigId,rowIndex,colIndex,value,vertexIndex)
          call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 1, float %8, i32 %1)  ; StoreVertexOutput(outputSigId,rowIndex,colIndex,value,vertexIndex)
          call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 2, float %10, i32 %1)  ; StoreVertexOutput(outputSigId,rowIndex,colIndex,value,vertexIndex)
          call void @dx.op.storeVertexOutput.f32(i32 171, i32 0, i32 0, i8 3, float 1.000000e+00, i32 %1)  ; StoreVertexOutput(outputSigId,rowIndex,colIndex,value,vertexIndex)
          %11 = uitofp i32 %1 to float
          call void @dx.op.storeVertexOutput.f32(i32 171, i32 1, i32 0, i8 0, float %11, i32 %1)  ; StoreVertexOutput(outputSigId,rowIndex,colIndex,value,vertexIndex)
          call void @dx.op.storeVertexOutput.f32(i32 171, i32 1, i32 0, i8 1, float %11, i32 %1)  ; StoreVertexOutput(outputSigId,rowIndex,colIndex,value,vertexIndex)
          call void @dx.op.storeVertexOutput.f32(i32 171, i32 1, i32 1, i8 0, float %11, i32 %1)  ; StoreVertexOutput(outputSigId,rowIndex,colIndex,value,vertexIndex)
          call void @dx.op.storeVertexOutput.f32(i32 171, i32 1, i32 1, i8 1, float %11, i32 %1)  ; StoreVertexOutput(outputSigId,rowIndex,colIndex,value,vertexIndex)
          %12 = getelementptr inbounds %struct.Payload.0, %struct.Payload.0* %2, i32 0, i32 2, i32 1
          %13 = load i32, i32* %12, align 4
          %14 = icmp ne i32 %13, 0
          %15 = zext i1 %14 to i32
          call void @dx.op.storePrimitiveOutput.i32(i32 172, i32 0, i32 0, i8 0, i32 %15, i32 %1)  ; StorePrimitiveOutput(outputSigId,rowIndex,colIndex,value,primitiveIndex)
          call void @dx.op.storePrimitiveOutput.i32(i32 172, i32 1, i32 0, i8 0, i32 0, i32 %1)  ; StorePrimitiveOutput(outputSigId,rowIndex,colIndex,value,primitiveIndex)
          %16 = add i32 %1, 1
          %17 = add i32 %1, 2
          call void @dx.op.emitIndices(i32 169, i32 %1, i32 %1, i32 %16, i32 %17)  ; EmitIndices(PrimitiveIndex,VertexIndex0,VertexIndex1,VertexIndex2)
          ret void
        }

        ; Function Attrs: nounwind
        declare void @dx.op.emitIndices(i32, i32, i32, i32, i32) #0

        ; Function Attrs: nounwind readonly
        declare %struct.Payload.0* @dx.op.getMeshPayload.struct.Payload.0(i32) #1

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.flattenedThreadIdInGroup.i32(i32) #2

        ; Function Attrs: nounwind
        declare void @dx.op.storeVertexOutput.f32(i32, i32, i32, i8, float, i32) #0

        ; Function Attrs: nounwind
        declare void @dx.op.storePrimitiveOutput.i32(i32, i32, i32, i8, i32, i32) #0

        ; Function Attrs: nounwind
        declare void @dx.op.setMeshOutputCounts(i32, i32, i32) #0

        attributes #0 = { nounwind }
        attributes #1 = { nounwind readonly }
        attributes #2 = { nounwind readnone }

        !llvm.ident = !{!0}
        !dx.version = !{!1}
        !dx.valver = !{!2}
        !dx.shaderModel = !{!3}
        !dx.viewIdState = !{!4}
        !dx.entryPoints = !{!5}

        !0 = !{!"dxc(private) 1.9.0.0 (private, 00000000)"}
        !1 = !{i32 1, i32 6}
        !2 = !{i32 1, i32 9}
        !3 = !{!"ms", i32 6, i32 6}
        !4 = !{[3 x i32] [i32 0, i32 10, i32 1]}
        !5 = !{void ()* @meshMain, !"meshMain", !6, null, !18}
        !6 = !{null, !7, !14}
        !7 = !{!8, !11}
        !8 = !{i32 0, !"SV_Position", i8 9, i8 3, !9, i8 4, i32 1, i8 4, i32 0, i8 0, !10}
        !9 = !{i32 0}
        !10 = !{i32 3, i32 15}
        !11 = !{i32 1, !"FRAME", i8 9, i8 0, !12, i8 2, i32 2, i8 2, i32 1, i8 0, !13}
        !12 = !{i32 0, i32 1}
        !13 = !{i32 3, i32 3}
        !14 = !{!15, !17}
        !15 = !{i32 0, !"SV_CullPrimitive", i8 1, i8 30, !9, i8 1, i32 1, i8 1, i32 -1, i8 -1, !16}
        !16 = !{i32 3, i32 1}
        !17 = !{i32 1, !"SV_ShadingRate", i8 5, i8 29, !9, i8 1, i32 1, i8 1, i32 0, i8 0, !16}
        !18 = !{i32 9, !19}
        !19 = !{!20, i32 32, i32 16, i32 2, i32 60}
        !20 = !{i32 32, i32 1, i32 1}
        !21 = !{!22, !22, i64 0}
        !22 = !{!"int", !23, i64 0}
        !23 = !{!"omnipotent char", !24, i64 0}
        !24 = !{!"Simple C/C++ TBAA"}
      Encoding:
        MetadataKinds:   [ dx.temp, dx.dbg.varlayout ]
