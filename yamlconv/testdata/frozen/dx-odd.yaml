--- !dxcontainer
Header:
  Version:
    Major:           1
    Minor:           2
Parts:
  - Name:            ISG1
    Signature:
      Parameters:
        - { Name: UV, Index: 1, CompType: Float32, Register: 1, Mask: 3, ExclusiveMask: 0, Reserved: 0xCDCD, NameCopy: 1 }
        - { Name: UV, Index: 0, CompType: Float32, Register: 0, Mask: 3, ExclusiveMask: 0 }
      NameOrder:       [ UNUSED, UV, UV ]
      KeepOrder:       true
    Fill:            Nothing
  - Name:            PSV0
    Gap:             ABABAB
    PSVInfo:
      Version:         4
      ShaderStage:     Mesh
      GroupSharedBytesUsed: 0
      PayloadSizeInBytes: 0
      MaxOutputVertices: 64
      MaxOutputPrimitives: 0
      UsesViewID:      1
      SigPrimVectors:  1
      MeshOutputTopology: Triangle
      EntryName:       meshMain
      NumBytesGroupSharedMemory: 256
      SigPatchOrPrimElements:
        - { Name: A, Indices: [ 0 ], StartRow: 0, Cols: 1, ComponentType: Unknown }
        - { Name: A, Indices: [ 1 ], StartRow: 0, Cols: 1, StartCol: 1, ComponentType: Unknown }
      PatchOrPrimMasks: [ 0x2 ]
      NameLayout:      DXC
      IndexTable:      [ 0, 1, 2 ]
  - Name:            SFI0
    Flags:
      OtherFlags:      0x1000000000000000
    Padding:         '01'
  - Name:            PRIV
    PrivateData:     DEADBEEF42
  - Name:            PRIV
    PrivateData:     ''
  - Name:            XYZW
    Content:         '0000' # this part is not known
Trailer:         FF00
Overlay:         EE
