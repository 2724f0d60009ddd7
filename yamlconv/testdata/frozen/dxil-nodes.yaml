--- !dxcontainer
Parts:
  - Name:            SFI0
    Flags:           {}
  - Name:            VERS
    CompilerVersion:
      Major:           1
      Minor:           9
      CommitCount:     0
      CommitSha:       ''
      CustomVersionString: '1.9.0.0'
  - Name:            RDAT
    RuntimeData:
      Revision:        Nodes
      Functions:
        - Name:            split
          ShaderKind:      Node
          Stages:          [ Node ]
          MinShaderTarget: { ShaderKind: Node, MajorVersion: 6, MinorVersion: 8 }
          Flags:           [ NodeProgramEntry ]
          Node:
            Launch:          Broadcasting
            Attributes:
              - { Kind: ID, Name: split }
              - { Kind: NumThreads, Sizes: [ 2, 1, 1 ] }
              - { Kind: MaxDispatchGrid, Sizes: [ 4, 1, 1 ] }
            Inputs:
              - Flags:           [ Input, ThreadRecord, GroupRecord ]
                Attributes:
                  - { Kind: RecordSizeInBytes, Value: 16 }
                  - { Kind: RecordDispatchGrid, Offset: 0, Components: 3, ComponentType: U32 }
                  - { Kind: RecordAlignmentInBytes, Value: 4 }
            Outputs:
              - Flags:           [ Output, ReadWrite ]
                Attributes:
                  - { Kind: OutputID, Name: items }
                  - { Kind: OutputArraySize, Value: 0 }
                  - { Kind: MaxRecords, Value: 2 }
                  - { Kind: RecordSizeInBytes, Value: 4 }
                  - { Kind: RecordAlignmentInBytes, Value: 4 }
      Subobjects:
        - Name:            root
          Kind:            GlobalRootSignature
          RootSignature:
            Version:         2
            Parameters:
              - ParameterType:   UAV
                Descriptor:      { ShaderRegister: 0 }
        - Name:            group
          Kind:            HitGroup
          Type:            Triangle
          ClosestHit:      hit
        - Name:            config
          Kind:            RaytracingShaderConfig
          MaxPayloadSizeInBytes: 16
          MaxAttributeSizeInBytes: 8
        - Name:            pipeline
          Kind:            RaytracingPipelineConfig1
          MaxTraceRecursionDepth: 1
          Flags:           [ SkipTriangles ]
        - Name:            state
          Kind:            StateObjectConfig
          Flags:           [ AllowLocalDependenciesOnExternalDefinitions ]
        - Name:            link
          Kind:            SubobjectToExportsAssociation
          Subobject:       config
          Exports:         [ hit ]
  - Name:            HASH
    Hash:            {}
  - Name:            DXIL
    Program:
      MajorVersion:    6
      MinorVersion:    8
      ShaderKind:      Library
      Code:            |
        target datalayout = "e-m:e-p:32:32-i1:32-i8:32-i16:32-i32:32-i64:64-f16:32-f32:32-f64:64-n8:16:32:64"
        target triple = "dxil-ms-dx"

        define void @split() {
          ret void
        }

        !llvm.ident = !{!0}
        !dx.version = !{!1}
        !dx.valver = !{!2}
        !dx.shaderModel = !{!3}
        !dx.typeAnnotations = !{!4}
        !dx.entryPoints = !{!8, !9}

        !0 = !{!"dxc(private) 1.9.0.0 (private, 00000000)"}
        !1 = !{i32 1, i32 8}
        !2 = !{i32 1, i32 9}
        !3 = !{!"lib", i32 6, i32 8}
        !4 = !{i32 1, void ()* @split, !5}
        !5 = !{!6}
        !6 = !{i32 0, !7, !7}
        !7 = !{}
        !8 = !{null, !"", null, null, null}
        !9 = !{void ()* @split, !"split", null, null, !10}
        !10 = !{i32 8, i32 15, i32 13, i32 1, i32 14, i1 true, i32 15, !11, i32 16, i32 -1, i32 22, !12, i32 20, !13, i32 21, !17, i32 4, !21, i32 5, !22}
        !11 = !{!"split", i32 0}
        !12 = !{i32 4, i32 1, i32 1}
        !13 = !{!14}
        !14 = !{i32 1, i32 97, i32 2, !15}
        !15 = !{i32 0, i32 16, i32 1, !16, i32 2, i32 4}
        !16 = !{i32 0, i32 5, i32 3}
        !17 = !{!18}
        !18 = !{i32 1, i32 6, i32 2, !19, i32 3, i32 2, i32 0, !20}
        !19 = !{i32 0, i32 4, i32 2, i32 4}
        !20 = !{!"items", i32 0}
        !21 = !{i32 2, i32 1, i32 1}
        !22 = !{i32 0}
      Encoding:
        MetadataKinds:   [ dx.dbg.varlayout, dx.temp ]
