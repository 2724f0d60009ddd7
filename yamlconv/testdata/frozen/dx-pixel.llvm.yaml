--- !dxcontainer
Header:
  Hash:            [ 0x53, 0x7D, 0x3A, 0xB5, 0x73, 0xA6, 0x82, 0x77, 0xF8, 
                     0x67, 0xF, 0xB6, 0x66, 0xFF, 0x1F, 0xAD ]
  Version:
    Major:           1
    Minor:           0
  FileSize:        1440
  PartCount:       7
  PartOffsets:     [ 60, 76, 216, 316, 580, 756, 784 ]
Parts:
  - Name:            SFI0
    Size:            8
    Flags:
      Doubles:         false
      ComputeShadersPlusRawAndStructuredBuffers: false
      UAVsAtEveryStage: false
      Max64UAVs:       false
      MinimumPrecision: false
      DX11_1_DoubleExtensions: false
      DX11_1_ShaderExtensions: false
      LEVEL9ComparisonFiltering: false
      TiledResources:  false
      StencilRef:      false
      InnerCoverage:   false
      TypedUAVLoadAdditionalFormats: false
      ROVs:            false
      ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer: false
      WaveOps:         true
      Int64Ops:        false
      ViewID:          false
      Barycentrics:    false
      NativeLowPrecision: false
      ShadingRate:     false
      Raytracing_Tier_1_1: false
      SamplerFeedback: false
      AtomicInt64OnTypedResource: false
      AtomicInt64OnGroupShared: false
      DerivativesInMeshAndAmpShaders: false
      ResourceDescriptorHeapIndexing: false
      SamplerDescriptorHeapIndexing: false
      RESERVED:        false
      AtomicInt64OnHeapResource: false
      AdvancedTextureOps: false
      WriteableMSAATextures: false
      SampleCmpWithGradientOrBias: false
      ExtendedCommandInfo: false
      NextUnusedBit:   false
  - Name:            ISG1
    Size:            132
    Signature:
      Parameters:
        - Stream:          0
          Name:            SV_Position
          Index:           0
          SystemValue:     Position
          CompType:        Float32
          Register:        0
          Mask:            15
          ExclusiveMask:   0
          MinPrecision:    Default
        - Stream:          0
          Name:            TEXCOORD
          Index:           0
          SystemValue:     Undefined
          CompType:        Float32
          Register:        1
          Mask:            3
          ExclusiveMask:   1
          MinPrecision:    Default
        - Stream:          0
          Name:            COORD
          Index:           0
          SystemValue:     Undefined
          CompType:        Float32
          Register:        1
          Mask:            4
          ExclusiveMask:   0
          MinPrecision:    Float16
  - Name:            OSG1
    Size:            92
    Signature:
      Parameters:
        - Stream:          0
          Name:            SV_Target
          Index:           0
          SystemValue:     Target
          CompType:        Float32
          Register:        0
          Mask:            1
          ExclusiveMask:   0
          MinPrecision:    Default
        - Stream:          0
          Name:            SV_Depth
          Index:           0
          SystemValue:     Depth
          CompType:        Float32
          Register:        4294967295
          Mask:            1
          ExclusiveMask:   0
          MinPrecision:    Default
  - Name:            PSV0
    Size:            256
    PSVInfo:
      Version:         3
      ShaderStage:     0
      DepthOutput:     1
      SampleFrequency: 0
      MinimumWaveLaneCount: 0
      MaximumWaveLaneCount: 4294967295
      UsesViewID:      0
      SigInputVectors: 2
      SigOutputVectors: [ 1, 0, 0, 0 ]
      NumThreadsX:     0
      NumThreadsY:     0
      NumThreadsZ:     0
      EntryName:       main
      ResourceStride:  24
      Resources:
        - Type:            CBV
          Space:           0
          LowerBound:      0
          UpperBound:      0
          Kind:            CBuffer
          Flags:
            UsedByAtomic64:  false
        - Type:            UAVTyped
          Space:           2
          LowerBound:      3
          UpperBound:      4294967295
          Kind:            Texture2D
          Flags:
            UsedByAtomic64:  true
      SigInputElements:
        - Name:            ''
          Indices:         [ 0 ]
          StartRow:        0
          Cols:            4
          StartCol:        0
          Allocated:       true
          Kind:            Position
          ComponentType:   Float32
          Interpolation:   LinearNoperspective
          DynamicMask:     0x0
          Stream:          0
        - Name:            TEXCOORD
          Indices:         [ 0 ]
          StartRow:        1
          Cols:            2
          StartCol:        0
          Allocated:       true
          Kind:            Arbitrary
          ComponentType:   Float32
          Interpolation:   Linear
          DynamicMask:     0x0
          Stream:          0
        - Name:            COORD
          Indices:         [ 0 ]
          StartRow:        1
          Cols:            1
          StartCol:        2
          Allocated:       true
          Kind:            Arbitrary
          ComponentType:   Float16
          Interpolation:   Linear
          DynamicMask:     0x0
          Stream:          0
      SigOutputElements:
        - Name:            ''
          Indices:         [ 0 ]
          StartRow:        0
          Cols:            1
          StartCol:        0
          Allocated:       true
          Kind:            Target
          ComponentType:   Float32
          Interpolation:   Undefined
          DynamicMask:     0x0
          Stream:          0
        - Name:            ''
          Indices:         [ 0 ]
          StartRow:        255
          Cols:            1
          StartCol:        0
          Allocated:       false
          Kind:            Depth
          ComponentType:   Float32
          Interpolation:   Undefined
          DynamicMask:     0x0
          Stream:          0
      SigPatchOrPrimElements: []
      InputOutputMap:
        - [ 0x0, 0x0, 0x0, 0x0, 0x1, 0x0, 0x0, 0x0 ]
        - [  ]
        - [  ]
        - [  ]
  - Name:            RTS0
    Size:            168
    RootSignature:
      Version:         2
      NumRootParameters: 3
      RootParametersOffset: 24
      NumStaticSamplers: 1
      StaticSamplersOffset: 116
      Parameters:
        - ParameterType:   CBV
          ShaderVisibility: All
          Descriptor:
            RegisterSpace:   0
            ShaderRegister:  0
            DATA_STATIC:     true
        - ParameterType:   Constants32Bit
          ShaderVisibility: All
          Constants:
            Num32BitValues:  2
            RegisterSpace:   4
            ShaderRegister:  1
        - ParameterType:   DescriptorTable
          ShaderVisibility: Pixel
          Table:
            NumRanges:       1
            RangesOffset:    92
            Ranges:
              - RangeType:       UAV
                NumDescriptors:  -1
                BaseShaderRegister: 3
                RegisterSpace:   2
                OffsetInDescriptorsFromTableStart: 4294967295
                DESCRIPTORS_VOLATILE: true
      Samplers:
        - Filter:          MinimumMinMagMipLinear
          AddressU:        Wrap
          AddressV:        Clamp
          AddressW:        Wrap
          MipLODBias:      -0.5
          MaxAnisotropy:   16
          ComparisonFunc:  LessEqual
          BorderColor:     OpaqueWhite
          MinLOD:          0
          MaxLOD:          8
          ShaderRegister:  2
          RegisterSpace:   0
          ShaderVisibility: All
      DenyHullShaderRootAccess: true
  - Name:            HASH
    Size:            20
    Hash:
      IncludesSource:  false
      Digest:          [ 0xAE, 0x6F, 0x48, 0x9A, 0x3C, 0xE6, 0x2A, 0x77, 
                         0xA0, 0x95, 0xDF, 0x4, 0x7F, 0x7B, 0xBF, 0x1E ]
  - Name:            DXIL
    Size:            648
    Program:
      MajorVersion:    6
      MinorVersion:    0
      ShaderKind:      0
      Size:            162
      DXILMajorVersion: 1
      DXILMinorVersion: 0
      DXILSize:        624
      DXIL:            [ 0x42, 0x43, 0xC0, 0xDE, 0x21, 0xC, 0x0, 0x0, 0x99, 
                         0x0, 0x0, 0x0, 0xB, 0x82, 0x20, 0x0, 0x2, 0x0, 
                         0x0, 0x0, 0x13, 0x0, 0x0, 0x0, 0x7, 0x81, 0x23, 
                         0x91, 0x41, 0xC8, 0x4, 0x49, 0x6, 0x10, 0x32, 
                         0x39, 0x92, 0x1, 0x84, 0xC, 0x25, 0x5, 0x8, 0x19, 
                         0x1E, 0x4, 0x8B, 0x62, 0x80, 0x10, 0x45, 0x2, 
                         0x42, 0x92, 0xB, 0x42, 0x84, 0x10, 0x32, 0x14, 
                         0x38, 0x8, 0x18, 0x4B, 0xA, 0x32, 0x42, 0x88, 
                         0x48, 0x90, 0x14, 0x20, 0x43, 0x46, 0x88, 0xA5, 
                         0x0, 0x19, 0x32, 0x42, 0xE4, 0x48, 0xE, 0x90, 
                         0x11, 0x22, 0xC4, 0x50, 0x41, 0x51, 0x81, 0x8C, 
                         0xE1, 0x83, 0xE5, 0x8A, 0x4, 0x21, 0x46, 0x6, 
                         0x89, 0x20, 0x0, 0x0, 0xF, 0x0, 0x0, 0x0, 0x32, 
                         0x22, 0x8, 0x9, 0x20, 0x64, 0x85, 0x4, 0x13, 0x22, 
                         0xA4, 0x84, 0x4, 0x13, 0x22, 0xE3, 0x84, 0xA1, 
                         0x90, 0x14, 0x12, 0x4C, 0x88, 0x8C, 0xB, 0x84, 
                         0x84, 0x4C, 0x10, 0x2C, 0x23, 0x0, 0x25, 0x0, 
                         0x8A, 0x19, 0x80, 0x39, 0x2, 0x30, 0x98, 0x23, 
                         0x40, 0x8A, 0x31, 0x44, 0x54, 0x44, 0x56, 0xC, 
                         0x20, 0xA2, 0x1A, 0xC2, 0x81, 0x0, 0x0, 0x0, 0x0, 
                         0x0, 0x13, 0x14, 0x72, 0xC0, 0x87, 0x74, 0x60, 
                         0x87, 0x36, 0x68, 0x87, 0x79, 0x68, 0x3, 0x72, 
                         0xC0, 0x87, 0x21, 0x4F, 0x0, 0x0, 0x0, 0x0, 0x0, 
                         0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x43, 0x1E, 0x3, 
                         0x8, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 0x0, 
                         0x86, 0x3C, 0x8, 0x10, 0x0, 0x0, 0x0, 0x0, 0x0, 
                         0x0, 0x0, 0x0, 0x0, 0xE4, 0x61, 0x0, 0x0, 0x42, 
                         0x0, 0x0, 0x0, 0x33, 0x8, 0x80, 0x1C, 0xC4, 0xE1, 
                         0x1C, 0x66, 0x14, 0x1, 0x3D, 0x88, 0x43, 0x38, 
                         0x84, 0xC3, 0x8C, 0x42, 0x80, 0x7, 0x79, 0x78, 
                         0x7, 0x73, 0x98, 0x71, 0xC, 0xE6, 0x0, 0xF, 0xED, 
                         0x10, 0xE, 0xF4, 0x80, 0xE, 0x33, 0xC, 0x42, 0x1E, 
                         0xC2, 0xC1, 0x1D, 0xCE, 0xA1, 0x1C, 0x66, 0x30, 
                         0x5, 0x3D, 0x88, 0x43, 0x38, 0x84, 0x83, 0x1B, 
                         0xCC, 0x3, 0x3D, 0xC8, 0x43, 0x3D, 0x8C, 0x3, 
                         0x3D, 0xCC, 0x78, 0x8C, 0x74, 0x70, 0x7, 0x7B, 
                         0x8, 0x7, 0x79, 0x48, 0x87, 0x70, 0x70, 0x7, 0x7A, 
                         0x70, 0x3, 0x76, 0x78, 0x87, 0x70, 0x20, 0x87, 
                         0x19, 0xCC, 0x11, 0xE, 0xEC, 0x90, 0xE, 0xE1, 
                         0x30, 0xF, 0x6E, 0x30, 0xF, 0xE3, 0xF0, 0xE, 0xF0, 
                         0x50, 0xE, 0x33, 0x10, 0xC4, 0x1D, 0xDE, 0x21, 
                         0x1C, 0xD8, 0x21, 0x1D, 0xC2, 0x61, 0x1E, 0x66, 
                         0x30, 0x89, 0x3B, 0xBC, 0x83, 0x3B, 0xD0, 0x43, 
                         0x39, 0xB4, 0x3, 0x3C, 0xBC, 0x83, 0x3C, 0x84, 
                         0x3, 0x3B, 0xCC, 0xF0, 0x14, 0x76, 0x60, 0x7, 
                         0x7B, 0x68, 0x7, 0x37, 0x68, 0x87, 0x72, 0x68, 
                         0x7, 0x37, 0x80, 0x87, 0x70, 0x90, 0x87, 0x70, 
                         0x60, 0x7, 0x76, 0x28, 0x7, 0x76, 0xF8, 0x5, 0x76, 
                         0x78, 0x87, 0x77, 0x80, 0x87, 0x5F, 0x8, 0x87, 
                         0x71, 0x18, 0x87, 0x72, 0x98, 0x87, 0x79, 0x98, 
                         0x81, 0x2C, 0xEE, 0xF0, 0xE, 0xEE, 0xE0, 0xE, 
                         0xF5, 0xC0, 0xE, 0xEC, 0x30, 0x3, 0x62, 0xC8, 
                         0xA1, 0x1C, 0xE4, 0xA1, 0x1C, 0xCC, 0xA1, 0x1C, 
                         0xE4, 0xA1, 0x1C, 0xDC, 0x61, 0x1C, 0xCA, 0x21, 
                         0x1C, 0xC4, 0x81, 0x1D, 0xCA, 0x61, 0x6, 0xD6, 
                         0x90, 0x43, 0x39, 0xC8, 0x43, 0x39, 0x98, 0x43, 
                         0x39, 0xC8, 0x43, 0x39, 0xB8, 0xC3, 0x38, 0x94, 
                         0x43, 0x38, 0x88, 0x3, 0x3B, 0x94, 0xC3, 0x2F, 
                         0xBC, 0x83, 0x3C, 0xFC, 0x82, 0x3B, 0xD4, 0x3, 
                         0x3B, 0xB0, 0x3, 0x0, 0x0, 0x71, 0x20, 0x0, 0x0, 
                         0xB, 0x0, 0x0, 0x0, 0x16, 0x30, 0xD, 0x97, 0xEF, 
                         0x3C, 0xFE, 0xE2, 0x0, 0x83, 0xD8, 0x3C, 0xD4, 
                         0xE4, 0x17, 0xB7, 0x6D, 0x2, 0xD5, 0x70, 0xF9, 
                         0xCE, 0xE3, 0x4B, 0x93, 0x13, 0x11, 0x28, 0x35, 
                         0x3D, 0xD4, 0xE4, 0x17, 0xB7, 0x6D, 0x0, 0x4, 
                         0x3, 0x20, 0xD, 0x0, 0x0, 0x0, 0x0, 0x61, 0x20, 
                         0x0, 0x0, 0x10, 0x0, 0x0, 0x0, 0x13, 0x4, 0x41, 
                         0x2C, 0x10, 0x0, 0x0, 0x0, 0x6, 0x0, 0x0, 0x0, 
                         0x54, 0x23, 0x0, 0x44, 0x23, 0x0, 0x85, 0x50, 
                         0x2, 0x33, 0x0, 0xA5, 0x40, 0x33, 0x46, 0x0, 0x82, 
                         0x20, 0x88, 0x7E, 0x0, 0x0, 0x0, 0x0, 0x23, 0x6, 
                         0x9, 0x0, 0x82, 0x60, 0x60, 0x24, 0x5, 0x61, 0x1C, 
                         0x83, 0x5, 0x82, 0x7C, 0x46, 0xC, 0x12, 0x0, 0x4, 
                         0xC1, 0x0, 0x51, 0x8, 0x4, 0x49, 0x2, 0x4, 0x0, 
                         0x0, 0x0, 0x0 ]
...
