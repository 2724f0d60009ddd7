--- !dxcontainer
Parts:
  - Name:            SFI0
    Flags:
      MinimumPrecision: true
      ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer: true
      ViewID:          true
  - Name:            ISG1
    Signature:
      Parameters:
        - { Name: POSITION, Index: 0, CompType: Float32, Register: 0, Mask: 7, ExclusiveMask: 7 }
        - { Name: FRAME, Index: 0, CompType: Float32, Register: 1, Mask: 7, ExclusiveMask: 7 }
        - { Name: FRAME, Index: 1, CompType: Float32, Register: 2, Mask: 7, ExclusiveMask: 7 }
        - { Name: SV_InstanceID, Index: 0, SystemValue: InstanceID, CompType: UInt32, Register: 3, Mask: 1, ExclusiveMask: 1 }
  - Name:            OSG1
    Signature:
      Parameters:
        - { Name: SV_Position, Index: 0, SystemValue: Position, CompType: Float32, Register: 0, Mask: 15, ExclusiveMask: 0 }
        - { Name: TEXCOORD, Index: 0, CompType: Float32, Register: 1, Mask: 3, ExclusiveMask: 12 }
        - { Name: A, Index: 0, CompType: Float32, Register: 1, Mask: 12, ExclusiveMask: 3 }
        - { Name: TEXCOORD, Index: 1, CompType: Float32, Register: 2, Mask: 3, ExclusiveMask: 12 }
        - { Name: A, Index: 1, CompType: Float32, Register: 2, Mask: 12, ExclusiveMask: 3 }
        - { Name: COLOR, Index: 0, CompType: Float16, Register: 3, Mask: 7, ExclusiveMask: 8, MinPrecision: Float16 }
        - { Name: B, Index: 0, CompType: Float32, Register: 3, Mask: 8, ExclusiveMask: 7 }
        - { Name: SV_CullDistance, Index: 0, SystemValue: CullDistance, CompType: Float32, Register: 4, Mask: 1, ExclusiveMask: 14 }
        - { Name: A, Index: 2, CompType: Float32, Register: 5, Mask: 3, ExclusiveMask: 12 }
        - { Name: A, Index: 3, CompType: Float32, Register: 5, Mask: 12, ExclusiveMask: 3 }
        - { Name: A, Index: 5, CompType: Float32, Register: 6, Mask: 12, ExclusiveMask: 3 }
        - { Name: A, Index: 4, CompType: Float32, Register: 6, Mask: 3, ExclusiveMask: 12 }
        - { Name: A, Index: 6, CompType: Float32, Register: 7, Mask: 3, ExclusiveMask: 12 }
        - { Name: A, Index: 7, CompType: Float32, Register: 7, Mask: 12, ExclusiveMask: 3 }
        - { Name: B, Index: 1, CompType: Float32, Register: 8, Mask: 1, ExclusiveMask: 14 }
        - { Name: B, Index: 2, CompType: Float32, Register: 8, Mask: 2, ExclusiveMask: 13 }
        - { Name: B, Index: 3, CompType: Float32, Register: 8, Mask: 4, ExclusiveMask: 11 }
        - { Name: B, Index: 4, CompType: Float32, Register: 8, Mask: 8, ExclusiveMask: 7 }
        - { Name: B, Index: 5, CompType: Float32, Register: 9, Mask: 1, ExclusiveMask: 14 }
        - { Name: SV_RenderTargetArrayIndex, Index: 0, SystemValue: RenderTargetArrayIndex, CompType: UInt32, Register: 10, Mask: 1, ExclusiveMask: 14 }
      NameOrder:       [ SV_Position, TEXCOORD, COLOR, SV_CullDistance, A, B, SV_RenderTargetArrayIndex ]
  - Name:            PSV0
    PSVInfo:
      Version:         3
      ShaderStage:     Vertex
      OutputPositionPresent: 1
      UsesViewID:      1
      SigInputVectors: 4
      SigOutputVectors: [ 11, 0, 0, 0 ]
      EntryName:       vertexMain
      Resources:
        - { Type: CBV, Space: 0, LowerBound: 0, UpperBound: 0, Kind: CBuffer }
      SigInputElements:
        - { Name: POSITION, Indices: [ 0 ], StartRow: 0, Cols: 3, ComponentType: Float32 }
        - { Name: FRAME, Indices: [ 0, 1 ], StartRow: 1, Cols: 3, ComponentType: Float32 }
        - { Indices: [ 0 ], StartRow: 3, Cols: 1, Kind: InstanceID, ComponentType: UInt32 }
      SigOutputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 4, Kind: Position, ComponentType: Float32, Interpolation: LinearNoperspective }
        - { Name: TEXCOORD, Indices: [ 0, 1 ], StartRow: 1, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: COLOR, Indices: [ 0 ], StartRow: 3, Cols: 3, ComponentType: Float16, Interpolation: Linear }
        - { Indices: [ 0 ], StartRow: 4, Cols: 1, Kind: CullDistance, ComponentType: Float32, Interpolation: Linear }
        - { Name: A, Indices: [ 0 ], StartRow: 1, Cols: 2, StartCol: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: A, Indices: [ 1 ], StartRow: 2, Cols: 2, StartCol: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: A, Indices: [ 2 ], StartRow: 5, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: A, Indices: [ 3 ], StartRow: 5, Cols: 2, StartCol: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: A, Indices: [ 4 ], StartRow: 6, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: A, Indices: [ 5 ], StartRow: 6, Cols: 2, StartCol: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: A, Indices: [ 6 ], StartRow: 7, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: A, Indices: [ 7 ], StartRow: 7, Cols: 2, StartCol: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: B, Indices: [ 0 ], StartRow: 3, Cols: 1, StartCol: 3, ComponentType: Float32, Interpolation: Linear }
        - { Name: B, Indices: [ 1 ], StartRow: 8, Cols: 1, ComponentType: Float32, Interpolation: Linear }
        - { Name: B, Indices: [ 2 ], StartRow: 8, Cols: 1, StartCol: 1, ComponentType: Float32, Interpolation: Linear }
        - { Name: B, Indices: [ 3 ], StartRow: 8, Cols: 1, StartCol: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: B, Indices: [ 4 ], StartRow: 8, Cols: 1, StartCol: 3, ComponentType: Float32, Interpolation: Linear }
        - { Name: B, Indices: [ 5 ], StartRow: 9, Cols: 1, ComponentType: Float32, Interpolation: Linear }
        - { Indices: [ 0 ], StartRow: 10, Cols: 1, Kind: RenderTargetArrayIndex, ComponentType: UInt32, Interpolation: Constant }
      OutputVectorMasks:
        - [ 0xF, 0x0 ]
      InputOutputMap:
        - [ 0xF, 0x0, 0xF, 0x0, 0xF, 0x0, 0x0, 0x0, 0x300, 0x0, 0x300, 0x0, 0x300, 0x0, 0x0, 0x0, 0x300,
            0x0, 0x300, 0x0, 0x300, 0x0, 0x0, 0x0, 0xFFF1FFF0, 0x11F, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0 ]
      NameLayout:      DXC
  - Name:            RTS0
    RootSignature:
      Version:         2
      Parameters:
        - ParameterType:   CBV
          Descriptor:      { ShaderRegister: 0 }
      Samplers:
        - { ShaderRegister: 0 }
      AllowInputAssemblerInputLayout: true
  - Name:            HASH
    Hash:            {}
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    1
      ShaderKind:      Vertex
      Code:            |
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"

        %dx.types.Handle = type { i8* }
        %dx.types.CBufRet.f32 = type { float, float, float, float }
        %hostlayout.View = type { [2 x [4 x <4 x float>]], float }

        define void @vertexMain() {
          %1 = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 2, i32 0, i32 0, i1 false)  ; CreateHandle(resourceClass,rangeId,index,nonUniformIndex)
          %2 = call i32 @dx.op.loadInput.i32(i32 4, i32 2, i32 0, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %3 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %4 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 1, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %5 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 2, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %6 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 1, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %7 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 1, i8 1, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %8 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 1, i8 2, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %9 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %10 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 1, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %11 = call float @dx.op.loadInput.f32(i32 4, i32 0, i32 0, i8 2, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %12 = call i32 @dx.op.viewID.i32(i32 138)  ; ViewID()
          %13 = alloca [6 x float], align 4
          %14 = uitofp i32 %2 to float
          %15 = uitofp i32 %2 to half
          %16 = shl i32 %12, 2
          %17 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %1, i32 %16)  ; CBufferLoadLegacy(handle,regIndex)
          %18 = extractvalue %dx.types.CBufRet.f32 %17, 0
          %19 = extractvalue %dx.types.CBufRet.f32 %17, 1
          %20 = extractvalue %dx.types.CBufRet.f32 %17, 2
          %21 = extractvalue %dx.types.CBufRet.f32 %17, 3
          %22 = or i32 %16, 1
          %23 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %1, i32 %22)  ; CBufferLoadLegacy(handle,regIndex)
          %24 = extractvalue %dx.types.CBufRet.f32 %23, 0
          %25 = extractvalue %dx.types.CBufRet.f32 %23, 1
          %26 = extractvalue %dx.types.CBufRet.f32 %23, 2
          %27 = extractvalue %dx.types.CBufRet.f32 %23, 3
          %28 = add nsw i32 %22, 1
          %29 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %1, i32 %28)  ; CBufferLoadLegacy(handle,regIndex)
          %30 = extractvalue %dx.types.CBufRet.f32 %29, 0
          %31 = extractvalue %dx.types.CBufRet.f32 %29, 1
          %32 = extractvalue %dx.types.CBufRet.f32 %29, 2
          %33 = extractvalue %dx.types.CBufRet.f32 %29, 3
          %34 = or i32 %16, 3
          %35 = call %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32 59, %dx.types.Handle %1, i32 %34)  ; CBufferLoadLegacy(handle,regIndex)
          %36 = extractvalue %dx.types.CBufRet.f32 %35, 0
          %37 = extractvalue %dx.types.CBufRet.f32 %35, 1
          %38 = extractvalue %dx.types.CBufRet.f32 %35, 2
          %39 = extractvalue %dx.types.CBufRet.f32 %35, 3
          %40 = fmul fast float %18, %9
          %41 = call float @dx.op.tertiary.f32(i32 46, float %24, float %10, float %40)  ; FMad(a,b,c)
          %42 = call float @dx.op.tertiary.f32(i32 46, float %30, float %11, float %41)  ; FMad(a,b,c)
          %43 = fadd fast ninf nsz arcp float %42, %36
          %44 = fmul fast float %19, %9
          %45 = call float @dx.op.tertiary.f32(i32 46, float %25, float %10, float %44)  ; FMad(a,b,c)
          %46 = call float @dx.op.tertiary.f32(i32 46, float %31, float %11, float %45)  ; FMad(a,b,c)
          %47 = fadd fast ninf nsz arcp float %46, %37
          %48 = fmul fast float %20, %9
          %49 = call float @dx.op.tertiary.f32(i32 46, float %26, float %10, float %48)  ; FMad(a,b,c)
          %50 = call float @dx.op.tertiary.f32(i32 46, float %32, float %11, float %49)  ; FMad(a,b,c)
          %51 = fadd fast ninf nsz arcp float %50, %38
          %52 = fmul fast float %21, %9
          %53 = call float @dx.op.tertiary.f32(i32 46, float %27, float %10, float %52)  ; FMad(a,b,c)
          %54 = call float @dx.op.tertiary.f32(i32 46, float %33, float %11, float %53)  ; FMad(a,b,c)
          %55 = fadd fast ninf nsz arcp float %54, %39
          %56 = add i32 %2, 3
          %57 = getelementptr [6 x float], [6 x float]* %13, i32 0, i32 0
          store float %3, float* %57, align 4
          %58 = getelementptr [6 x float], [6 x float]* %13, i32 0, i32 1
          store float %4, float* %58, align 4
          %59 = getelementptr [6 x float], [6 x float]* %13, i32 0, i32 2
          store float %5, float* %59, align 4
          %60 = getelementptr [6 x float], [6 x float]* %13, i32 0, i32 3
          store float %6, float* %60, align 4
          %61 = getelementptr [6 x float], [6 x float]* %13, i32 0, i32 4
          store float %7, float* %61, align 4
          %62 = getelementptr [6 x float], [6 x float]* %13, i32 0, i32 5
          store float %8, float* %62, align 4
          %63 = getelementptr [6 x float], [6 x float]* %13, i32 0, i32 %2
          %64 = load float, float* %63, align 4
          %65 = getelementptr [6 x float], [6 x float]* %13, i32 0, i32 %56
          %66 = load float, float* %65, align 4
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %43)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 1, float %47)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 2, float %51)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 3, float %55)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 1, i8 0, float %64)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 1, i32 1, i8 1, float %66)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 0, half %15)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 1, half %15)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f16(i32 5, i32 2, i32 0, i8 2, half %15)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 3, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 4, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 4, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 5, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 5, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 6, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 6, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 7, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 7, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 8, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 8, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 9, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 9, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 10, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 10, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 11, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 11, i32 0, i8 1, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 12, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 13, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 14, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 15, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 16, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.f32(i32 5, i32 17, i32 0, i8 0, float %14)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          call void @dx.op.storeOutput.i32(i32 5, i32 18, i32 0, i8 0, i32 %2)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          ret void
        }

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.viewID.i32(i32) #0

        ; Function Attrs: nounwind readnone
        declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32) #0

        ; Function Attrs: nounwind readnone
        declare i32 @dx.op.loadInput.i32(i32, i32, i32, i8, i32) #0

        ; Function Attrs: nounwind
        declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float) #1

        ; Function Attrs: nounwind
        declare void @dx.op.storeOutput.f16(i32, i32, i32, i8, half) #1

        ; Function Attrs: nounwind
        declare void @dx.op.storeOutput.i32(i32, i32, i32, i8, i32) #1

        ; Function Attrs: nounwind readonly
        declare %dx.types.CBufRet.f32 @dx.op.cbufferLoadLegacy.f32(i32, %dx.types.Handle, i32) #2

        ; Function Attrs: nounwind readnone
        declare float @dx.op.tertiary.f32(i32, float, float, float) #0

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
        !1 = !{i32 1, i32 1}
        !2 = !{i32 1, i32 9}
        !3 = !{!"vs", i32 6, i32 1}
        !4 = !{null, null, !5, null}
        !5 = !{!6}
        !6 = !{i32 0, %hostlayout.View* undef, !"", i32 0, i32 0, i32 1, i32 132, null}
        !7 = !{[30 x i32] [i32 13, i32 41, i32 15, i32 0, i32 15, i32 0, i32 15, i32 0, i32 15, i32 0, i32 0, i32 0, i32 768, i32 0, i32 768, i32 0, i32 768, i32 0, i32 0, i32 0, i32 768, i32 0, i32 768, i32 0, i32 768, i32 0, i32 0, i32 0, i32 -917520, i32 287]}
        !8 = !{void ()* @vertexMain, !"vertexMain", !9, !4, !47}
        !9 = !{!10, !18, null}
        !10 = !{!11, !14, !16}
        !11 = !{i32 0, !"POSITION", i8 9, i8 0, !12, i8 0, i32 1, i8 3, i32 0, i8 0, !13}
        !12 = !{i32 0}
        !13 = !{i32 3, i32 7}
        !14 = !{i32 1, !"FRAME", i8 9, i8 0, !15, i8 0, i32 2, i8 3, i32 1, i8 0, !13}
        !15 = !{i32 0, i32 1}
        !16 = !{i32 2, !"SV_InstanceID", i8 5, i8 2, !12, i8 0, i32 1, i8 1, i32 3, i8 0, !17}
        !17 = !{i32 3, i32 1}
        !18 = !{!19, !21, !23, !24, !25, !26, !28, !30, !32, !34, !36, !38, !40, !41, !42, !43, !44, !45, !46}
        !19 = !{i32 0, !"SV_Position", i8 9, i8 3, !12, i8 4, i32 1, i8 4, i32 0, i8 0, !20}
        !20 = !{i32 3, i32 15}
        !21 = !{i32 1, !"TEXCOORD", i8 9, i8 0, !15, i8 2, i32 2, i8 2, i32 1, i8 0, !22}
        !22 = !{i32 3, i32 3}
        !23 = !{i32 2, !"COLOR", i8 8, i8 0, !12, i8 2, i32 1, i8 3, i32 3, i8 0, !13}
        !24 = !{i32 3, !"SV_CullDistance", i8 9, i8 7, !12, i8 2, i32 1, i8 1, i32 4, i8 0, !17}
        !25 = !{i32 4, !"A", i8 9, i8 0, !12, i8 2, i32 1, i8 2, i32 1, i8 2, !22}
        !26 = !{i32 5, !"A", i8 9, i8 0, !27, i8 2, i32 1, i8 2, i32 2, i8 2, !22}
        !27 = !{i32 1}
        !28 = !{i32 6, !"A", i8 9, i8 0, !29, i8 2, i32 1, i8 2, i32 5, i8 0, !22}
        !29 = !{i32 2}
        !30 = !{i32 7, !"A", i8 9, i8 0, !31, i8 2, i32 1, i8 2, i32 5, i8 2, !22}
        !31 = !{i32 3}
        !32 = !{i32 8, !"A", i8 9, i8 0, !33, i8 2, i32 1, i8 2, i32 6, i8 0, !22}
        !33 = !{i32 4}
        !34 = !{i32 9, !"A", i8 9, i8 0, !35, i8 2, i32 1, i8 2, i32 6, i8 2, !22}
        !35 = !{i32 5}
        !36 = !{i32 10, !"A", i8 9, i8 0, !37, i8 2, i32 1, i8 2, i32 7, i8 0, !22}
        !37 = !{i32 6}
        !38 = !{i32 11, !"A", i8 9, i8 0, !39, i8 2, i32 1, i8 2, i32 7, i8 2, !22}
        !39 = !{i32 7}
        !40 = !{i32 12, !"B", i8 9, i8 0, !12, i8 2, i32 1, i8 1, i32 3, i8 3, !17}
        !41 = !{i32 13, !"B", i8 9, i8 0, !27, i8 2, i32 1, i8 1, i32 8, i8 0, !17}
        !42 = !{i32 14, !"B", i8 9, i8 0, !29, i8 2, i32 1, i8 1, i32 8, i8 1, !17}
        !43 = !{i32 15, !"B", i8 9, i8 0, !31, i8 2, i32 1, i8 1, i32 8, i8 2, !17}
        !44 = !{i32 16, !"B", i8 9, i8 0, !33, i8 2, i32 1, i8 1, i32 8, i8 3, !17}
        !45 = !{i32 17, !"B", i8 9, i8 0, !35, i8 2, i32 1, i8 1, i32 9, i8 0, !17}
        !46 = !{i32 18, !"SV_RenderTargetArrayIndex", i8 5, i8 4, !12, i8 1, i32 1, i8 1, i32 10, i8 0, !17}
        !47 = !{i32 0, i64 2097696}
      Encoding:
        MetadataKinds:   [ dx.temp, dx.dbg.varlayout ]
