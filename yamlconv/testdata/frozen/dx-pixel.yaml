--- !dxcontainer
Parts:
  - Name:            SFI0
    Flags:
      WaveOps:         true
  - Name:            ISG1
    Signature:
      Parameters:
        - { Name: SV_Position, Index: 0, SystemValue: Position, CompType: Float32, Register: 0, Mask: 15, ExclusiveMask: 0 }
        - { Name: TEXCOORD, Index: 0, CompType: Float32, Register: 1, Mask: 3, ExclusiveMask: 1 }
        - { Name: COORD, Index: 0, CompType: Float32, Register: 1, Mask: 4, ExclusiveMask: 0, MinPrecision: Float16 }
  - Name:            OSG1
    Signature:
      Parameters:
        - { Name: SV_Target, Index: 0, SystemValue: Target, CompType: Float32, Register: 0, Mask: 1, ExclusiveMask: 0 }
        - { Name: SV_Depth, Index: 0, SystemValue: Depth, CompType: Float32, Register: -1, Mask: 1, ExclusiveMask: 0 }
  - Name:            PSV0
    PSVInfo:
      Version:         3
      ShaderStage:     Pixel
      DepthOutput:     1
      SigInputVectors: 2
      SigOutputVectors: [ 1, 0, 0, 0 ]
      EntryName:       main
      Resources:
        - { Type: CBV, Space: 0, LowerBound: 0, UpperBound: 0, Kind: CBuffer }
        - { Type: UAVTyped, Space: 2, LowerBound: 3, UpperBound: -1, Kind: Texture2D, Flags: { UsedByAtomic64: true } }
      SigInputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 4, Kind: Position, ComponentType: Float32, Interpolation: LinearNoperspective }
        - { Name: TEXCOORD, Indices: [ 0 ], StartRow: 1, Cols: 2, ComponentType: Float32, Interpolation: Linear }
        - { Name: COORD, Indices: [ 0 ], StartRow: 1, Cols: 1, StartCol: 2, ComponentType: Float16, Interpolation: Linear }
      SigOutputElements:
        - { Indices: [ 0 ], StartRow: 0, Cols: 1, Kind: Target, ComponentType: Float32 }
        - { Indices: [ 0 ], StartRow: 255, Cols: 1, Allocated: false, Kind: Depth, ComponentType: Float32 }
      InputOutputMap:
        - [ 0x0, 0x0, 0x0, 0x0, 0x1, 0x0, 0x0, 0x0 ]
  - Name:            RTS0
    RootSignature:
      Version:         2
      Parameters:
        - ParameterType:   CBV
          Descriptor:      { ShaderRegister: 0, DATA_STATIC: true }
        - ParameterType:   Constants32Bit
          Constants:       { Num32BitValues: 2, RegisterSpace: 4, ShaderRegister: 1 }
        - ParameterType:   DescriptorTable
          ShaderVisibility: Pixel
          Table:
            Ranges:
              - { RangeType: UAV, NumDescriptors: -1, BaseShaderRegister: 3, RegisterSpace: 2, DESCRIPTORS_VOLATILE: true }
      Samplers:
        - { Filter: MinimumMinMagMipLinear, AddressV: Clamp, MipLODBias: -0.5, MaxLOD: 8, ShaderRegister: 2 }
      DenyHullShaderRootAccess: true
  - Name:            HASH
    Hash:            {}
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    0
      ShaderKind:      Pixel
      Code:            |
        target triple = "dxil-ms-dx"

        define void @main() {
          %1 = call float @dx.op.loadInput.f32(i32 4, i32 1, i32 0, i8 0, i32 undef)  ; LoadInput(inputSigId,rowIndex,colIndex,gsVertexAxis)
          %2 = fmul fast float %1, 2.500000e-01
          call void @dx.op.storeOutput.f32(i32 5, i32 0, i32 0, i8 0, float %2)  ; StoreOutput(outputSigId,rowIndex,colIndex,value)
          ret void
        }

        declare float @dx.op.loadInput.f32(i32, i32, i32, i8, i32)

        declare void @dx.op.storeOutput.f32(i32, i32, i32, i8, float)
