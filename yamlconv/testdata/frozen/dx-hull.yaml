--- !dxcontainer
Header:
  Unsigned:        true
Parts:
  - Name:            PSG1
    Signature:
      Parameters:
        - { Name: SV_TessFactor, Index: 0, SystemValue: FinalTriEdgeTessfactor, CompType: Float32, Register: 0, Mask: 8, ExclusiveMask: 0 }
        - { Name: SV_TessFactor, Index: 1, SystemValue: FinalTriEdgeTessfactor, CompType: Float32, Register: 1, Mask: 8, ExclusiveMask: 0 }
  - Name:            PSV0
    PSVInfo:
      Version:         2
      ShaderStage:     Hull
      InputControlPointCount: 3
      OutputControlPointCount: 4
      TessellatorDomain: Tri
      TessellatorOutputPrimitive: TriangleCW
      MinimumWaveLaneCount: 16
      UsesViewID:      1
      SigPatchConstOrPrimVectors: 2
      SigInputVectors: 1
      SigOutputVectors: [ 1, 0, 0, 0 ]
      SigInputElements:
        - { Name: P, Indices: [ 0 ], StartRow: 0, Cols: 3, ComponentType: Float32 }
      SigOutputElements:
        - { Name: P, Indices: [ 1 ], StartRow: 0, Cols: 3, ComponentType: Float32 }
      SigPatchOrPrimElements:
        - { Indices: [ 0, 1 ], StartRow: 0, Cols: 1, StartCol: 3, Kind: TessFactor, ComponentType: Float32, DynamicMask: 0x1 }
      OutputVectorMasks:
        - [ 0x1 ]
      PatchOrPrimMasks: [ 0x80 ]
      InputOutputMap:
        - [ 0x1, 0x2, 0x4, 0x0 ]
      InputPatchMap:   [ 0x8, 0x80, 0x0, 0x0 ]
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    1
      ShaderKind:      Hull
      DXIL:            ''
