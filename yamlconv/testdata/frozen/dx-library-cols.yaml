--- !dxcontainer
Parts:
  - Name:            VERS
    CompilerVersion:
      Major:           1
      Minor:           8
      IsValidated:     true
      CommitCount:     7
      CommitSha:       abcdef12
      CustomVersionString: one
  - Name:            RDAT
    RuntimeData:
      Revision:        Nodes
      Resources:
        - { Name: scene, Class: SRV, Kind: RTAccelerationStructure, ID: 0, Space: 0, LowerBound: 0, UpperBound: 0 }
        - { Name: hits, Class: UAV, Kind: StructuredBuffer, ID: 0, Space: 0, LowerBound: 2, UpperBound: 2, Flags: [ HasCounter ] }
      Functions:
        - Name:            "\u0001?hit@@YAXXZ"
          UnmangledName:   hit
          ShaderKind:      ClosestHit
          Resources:       [ 0, 1 ]
          Dependencies:    [ shade, fetch ]
          PayloadSizeInBytes: 16
          Features:        [ WaveOps, UsesDerivatives ]
          Stages:          [ ClosestHit ]
          MinShaderTarget: { ShaderKind: ClosestHit, MajorVersion: 6, MinorVersion: 3 }
        - Name:            split
          ShaderKind:      Node
          Stages:          []
          MinShaderTarget: { ShaderKind: Pixel, MajorVersion: 0, MinorVersion: 0 }
          Flags:           [ NodeProgramEntry ]
          Node:
            Launch:          Broadcasting
            Attributes:
              - { Kind: ID, Name: split }
              - { Kind: NumThreads, Sizes: [ 8, 1, 1 ] }
              - { Kind: MaxRecursionDepth, Value: 2 }
            Inputs:
              - Flags:           [ Input, GroupRecord ]
                Attributes:
                  - { Kind: RecordDispatchGrid, Offset: 4, Components: 2, ComponentType: U16 }
            Outputs:
              - Flags:           [ Output ]
                Attributes:
                  - { Kind: OutputID, Name: join, Index: 1 }
                  - { Kind: MaxRecords, Value: 4 }
        - Name:            vertex
          ShaderKind:      Vertex
          Stages:          []
          MinShaderTarget: { ShaderKind: Pixel, MajorVersion: 0, MinorVersion: 0 }
          Entry:
            SigOutputElements:
              - { Name: SV_Position, Indices: [ 0 ], StartRow: 0, Cols: 4, Kind: Position, ComponentType: F32, UsageMask: 0xF }
            OutputVectorMasks: 0F000000
      Subobjects:
        - Name:            config
          Kind:            StateObjectConfig
          Flags:           [ AllowStateObjectAdditions ]
        - Name:            root
          Kind:            LocalRootSignature
          RootSignature:
            Version:         3
            Parameters:
              - ParameterType:   SRV
                Descriptor:      { ShaderRegister: 0 }
            Samplers:
              - { ShaderRegister: 1, SAMPLER_FLAG_UINT_BORDER_COLOR: true }
            LocalRootSignature: true
        - Name:            link
          Kind:            SubobjectToExportsAssociation
          Subobject:       root
          Exports:         [ hit ]
        - Name:            sizes
          Kind:            RaytracingShaderConfig
          MaxPayloadSizeInBytes: 16
          MaxAttributeSizeInBytes: 8
        - Name:            depth
          Kind:            RaytracingPipelineConfig1
          MaxTraceRecursionDepth: 2
          Flags:           [ SkipTriangles ]
        - Name:            group
          Kind:            HitGroup
          Type:            Triangle
          ClosestHit:      hit
      ImportOrder:     [ fetch, shade ]
