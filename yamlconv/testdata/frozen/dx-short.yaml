--- !dxcontainer
Signatures:
  Stage: Hull
  Domain: Tri
  Inputs: [ &position { Name: SV_Position }, { Name: TEXCOORD, Index: 1, Rows: 2, Cols: 2 } ]
  Outputs: [ *position ]
  Patch:
    - { Name: SV_TessFactor, Rows: 3, Cols: 1 }
    - { Name: SV_InsideTessFactor, Cols: 1 }
Parts:
  - { Name: SFI0, Flags: { RequiresGroup: true } }
  - Name: RTS0
    RootSignature:
      Version: 3
      AllowStreamOutput: true
      CBVSRVUAVHeapDirectlyIndexed: true
      SamplerHeapDirectlyIndexed: true
      DenyVertexShaderRootAccess: true
      DenyDomainShaderRootAccess: true
      DenyGeometryShaderRootAccess: true
      DenyPixelShaderRootAccess: true
      DenyAmplificationShaderRootAccess: true
      DenyMeshShaderRootAccess: true
      Parameters:
        - { ParameterType: CBV, Descriptor: { DATA_VOLATILE: true } }
        - { ParameterType: SRV, Descriptor: { DATA_STATIC_WHILE_SET_AT_EXECUTE: true } }
        - ParameterType: DescriptorTable
          Table: { Ranges: [ { RangeType: UAV, DESCRIPTORS_STATIC_KEEPING_BUFFER_BOUNDS_CHECKS: true } ] }
      Samplers: [ { SAMPLER_FLAG_NON_NORMALIZED_COORDINATES: true } ]
  - Name: HASH
  - Name: DXIL
    Program:
      ShaderKind: Hull
      Code: |
        define void @main() {
          ret void
        }
